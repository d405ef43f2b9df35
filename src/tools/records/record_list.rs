use std::ops::ControlFlow;

use super::filter::{Condition, words};
use crate::catalog::Entity;
use crate::grocy::not_done;
use crate::grocy::{Row, directory};
use crate::model::{Label, Table};
use crate::rules::fields::{self, AnyField, Shown};
use crate::rules::lookup;
use crate::tools::page::text_part;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordList {
    /// The kind of record: tasks, chores, products, locations.
    entity: String,
    /// Give this one in full: name or "#id".
    record: Option<String>,
    search: Option<String>,
    /// Conditions that must all hold.
    #[serde(default, rename = "where")]
    conditions: Batch<Condition>,
    /// The fields to show.
    #[serde(default)]
    columns: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
    /// Where to go on in a long text that was cut.
    text_offset: Option<i64>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Found {
    One(Shown),
    Many(Listing),
}

impl ReadTool for RecordList {
    const NAME: &'static str = "record_list";
    const DESCRIPTION: &'static str = "List or search tasks, chores, equipment or any records. \
        {entity:\"tasks\",where:[{field:\"done\",op:\"=\",value:\"false\"}]}.";
    type Data = Found;
    type Answer = Found;

    /// A table can be far larger than a page, so rows are filtered and cut as they come.
    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Found)> {
        let notes = &grocy.call.notes;
        let page = notes.check(self.paging.start());
        let names_records = self.record.is_some() || !self.conditions.is_empty();
        let tables = if names_records { lookup::tables_to_find } else { lookup::tables_to_show };
        let mut household = grocy.household(&tables(&self.entity)).await?;
        let records = lookup::records_named(&household, &self.entity)?;
        let named = self
            .columns
            .iter()
            .flat_map(|names| names.split(','))
            .filter(|name| !name.trim().eq_ignore_ascii_case("id"));
        let chosen: Vec<_> =
            named.filter_map(|name| notes.check(fields::named(&records, name))).collect();
        let tests = self
            .conditions
            .lines(notes)
            .into_iter()
            .filter_map(|(notes, it)| notes.check(it.prepare(&household, &records)));
        let tests: Vec<_> = tests.collect();
        notes.checked()?;
        let is_filtered = self.search.is_some() || !tests.is_empty();
        if let Some(reference) = &self.record {
            if is_filtered {
                return Err(invalid("record names one record, so leave out search and where."));
            }
            let row = lookup::find(grocy, &household, &records, reference).await?;
            let shown = self.in_full(&household, &records, &row, chosen)?;
            return Ok((household, Found::One(shown)));
        }
        let mut page = page.ok_or_else(|| notes.refusal())?;
        let is_wanted = |row: &Row| {
            let mentions = |search| {
                fields::all(&records)
                    .any(|it| names::contains(&words(&fields::value(&household, row, it)), search))
            };
            !records.hides(&household, row)
                && tests.iter().all(|test| test.passes(&household, row))
                && self.search.as_deref().is_none_or(mentions)
        };
        let query = match is_filtered || records.hides_some() {
            true => tests
                .iter()
                .fold(records.query().in_parallel(), |all, it| it.narrowing(&records, all)),
            false => records.query().skip(page.take_offset()).page_size(page.rows_wanted()),
        };
        let offer = |row: Row| match is_wanted(&row) {
            true => page.offer(|| fields::summary(&household, &records, &row, &chosen)),
            false => ControlFlow::Continue(()),
        };
        records.scan(grocy, query, offer).await?;
        if self.search.is_some() && page.is_empty() {
            offer_names(grocy, &mut household, records.entity).await?;
        }
        Ok((household, Found::Many(page.finish())))
    }

    fn answer(&self, _: &Household, found: Found) -> Result<Found> {
        Ok(found)
    }
}

/// The search may have been in another language.
async fn offer_names(
    grocy: Loader<'_>,
    household: &mut Household,
    entity: &'static Entity,
) -> Result<()> {
    if *entity == catalog::TASKS {
        let open = grocy.all::<Label>(not_done(entity)).await?;
        household.notes.offer(Table::new(entity.kind, open).offered_names());
    } else if directory(household, entity.name).is_some() {
        grocy.add_tables(household, &[entity]).await?;
        directory(household, entity.name).inspect(|it| household.notes.offer(it.offered()));
    }
    Ok(())
}

impl RecordList {
    /// Every field, unless some are chosen. Long texts continue at `text_offset`.
    fn in_full<'a>(
        &self,
        household: &Household,
        records: &'a Records,
        row: &Row,
        mut chosen: Vec<AnyField<'a>>,
    ) -> Result<Shown> {
        text_part("", self.text_offset)?;
        if chosen.is_empty() {
            chosen.extend(fields::all(records));
        }
        let mut continues = None;
        let mut shown =
            fields::shown(household, records, row, &chosen, |text| match text_part(text, None) {
                Ok((_, Some(_))) => {
                    let (part, next) = text_part(text, self.text_offset).unwrap_or_default();
                    continues = continues.or(next);
                    part
                }
                _ => text.to_owned(),
            });
        shown.insert("text_offset".into(), continues.into());
        Ok(shown)
    }
}

use std::ops::ControlFlow;

use super::filter::{Condition, words};
use crate::grocy::Row;
use crate::rules::fields::{self, AnyField, Shown};
use crate::rules::lookup;
use crate::tools::page::text_part;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordList {
    entity: String,
    record: Option<String>,
    search: Option<String>,
    #[serde(default, rename = "where")]
    conditions: Batch<Condition>,
    #[serde(default)]
    columns: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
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
        {entity:\"tasks\",where:[{field:\"done\",op:\"=\",value:\"false\"}]}. record gives one in full.";
    type Answer = Found;

    async fn read(&self, home: &mut Home<'_>) -> Result<Found> {
        let notes = home.notes();
        let page = notes.check(self.paging.start());
        if self.record.is_some() {
            lookup::narrow_to_one(home, &self.entity).await?;
        }
        let records = lookup::open(home, &self.entity).await?;
        let named = self
            .columns
            .iter()
            .flat_map(|names| names.split(','))
            .filter(|name| !name.trim().eq_ignore_ascii_case("id"));
        let chosen: Vec<_> =
            named.filter_map(|name| notes.check(fields::named(&records, name))).collect();
        let prepare = |master: &mut Master| {
            Ok(self
                .conditions
                .lines(&notes)
                .filter_map(|(notes, it)| notes.check(it.prepare(master, &records)))
                .collect())
        };
        let tests: Vec<_> = home.work_out(prepare).await?;
        notes.checked()?;
        let is_filtered = self.search.is_some() || !tests.is_empty();
        if let Some(reference) = &self.record {
            if is_filtered {
                return Err(invalid("record names one record, so leave out search and where."));
            }
            let row = lookup::find(home, &records, reference).await?;
            return self.in_full(home.master(), &records, &row, chosen).map(Found::One);
        }
        let (mut page, master) = (page.ok_or_else(|| notes.refusal())?, home.master());
        let is_wanted = |row: &Row| {
            let mentions = |search| {
                fields::all(&records)
                    .any(|it| names::contains(&words(&fields::value(master, row, it)), search))
            };
            !records.hides(master, row)
                && tests.iter().all(|test| test.passes(master, row))
                && self.search.as_deref().is_none_or(mentions)
        };
        let query = match is_filtered || records.hides_some() {
            true => {
                tests.iter().fold(records.query().abreast(), |all, it| it.narrowing(&records, all))
            }
            false => records.query().skip(page.take_offset()).page_size(page.rows_wanted()),
        };
        let offer = |row: Row| match is_wanted(&row) {
            true => page.offer(|| fields::summary(master, &records, &row, &chosen)),
            false => ControlFlow::Continue(()),
        };
        records.scan(home.grocy, query, offer).await?;
        Ok(Found::Many(page.finish()))
    }
}

impl RecordList {
    /// Every field, unless some are chosen. Long texts continue at `text_offset`.
    fn in_full<'a>(
        &self,
        master: &Master,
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
            fields::shown(master, records, row, &chosen, |text| match text_part(text, None) {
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

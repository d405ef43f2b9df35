use std::collections::BTreeMap;

use super::batch::{self, Name};
use super::claims::Claims;
use crate::catalog::{FileGroup, Kind, OnDelete};
use crate::grocy::Row;
use crate::rules::deletion::{self, Dependents, History};
use crate::rules::lookup;
use crate::tools::answers::Answers;
use crate::tools::input::required;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordDelete {
    items: Batch<RecordDeleteItem>,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct RecordDeleteItem {
    /// Name or "#id". Required.
    #[schemars(transform = Rule::NeverDropped)]
    record: Option<String>,
    /// The kind of record: tasks, chores, products, locations. Required.
    entity: Option<String>,
    /// Also lose its stock, history and dependent rows.
    #[serde(default)]
    delete_dependents: bool,
}

#[derive(Serialize)]
pub struct Deleted {
    #[serde(flatten)]
    record: Brief,
    entity: String,
    deleted_with_it: Tally,
    cleared: Tally,
    files_kept: Vec<File>,
    no_undo: Option<&'static str>,
}

type Tally = BTreeMap<String, Count>;

#[derive(Serialize)]
#[serde(untagged)]
enum Count {
    Rows(usize),
    /// For history, which is not counted.
    Any(bool),
}

#[derive(Serialize)]
struct File {
    group: FileGroup,
    name: String,
}

impl WriteTool for RecordDelete {
    const NAME: &'static str = "record_delete";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Delete records, with their own parts. \
        {entity:\"tasks\",items:[{record:\"Paint\"}]}. \
        IN_USE if one has stock, history or dependent rows. Prefer setting active to false.";
    type Data = Vec<Result<(Row, Vec<Dependents>)>>;
    type Answer = Answers<Deleted>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let lines = self.items.lines(&grocy.call.notes);
        let entities = lines.iter().filter_map(|(_, line)| line.entity.as_deref());
        let mut household =
            grocy.household(&Vec::from_iter(entities.flat_map(lookup::tables_to_find))).await?;
        let entities = lines.iter().filter_map(|(_, line)| line.records(&household).ok());
        let tables = Vec::from_iter(entities.flat_map(|records| deletion::tables(records.entity)));
        grocy.add_tables(&mut household, &tables).await?;
        let loaded =
            batch::load_each(lines.iter().map(|(_, line)| line.load(grocy, &household)).collect())
                .await?;
        Ok((household, loaded))
    }

    fn plan(&self, household: &mut Household, loaded: Self::Data) -> Result<Planned<Self::Answer>> {
        let (mut claims, mut deletions) = (Claims::default(), Vec::new());
        for ((notes, line), loaded) in self.items.lines(&household.notes).into_iter().zip(loaded) {
            let check = |household: &mut Household| {
                line.check(household, loaded?, notes.line(), &mut claims)
            };
            deletions.extend(batch::plan_alone(household, &notes, check)?);
        }
        let loses_history = deletions.iter().any(|it| it.deleted.no_undo.is_some());
        let mut plan = if loses_history { Plan::without_undo() } else { Plan::default() };
        let mut lines = Vec::new();
        for Deletion { line, op, along, dependents, mut deleted } in deletions {
            let by_hand = dependents.into_iter().filter(|group| !group.cleanups.is_empty());
            let mut steps: Vec<_> =
                by_hand.map(|it| plan.step(line, it.what, it.cleanups)).collect();
            let step = plan.step(line, &deleted.record.name, [op]);
            plan.takes_along(step, along);
            steps.push(step);
            let shared_fate =
                "Another item loses its history, so nothing of this call can be undone.";
            deleted.no_undo = deleted.no_undo.or(loses_history.then_some(shared_fate));
            lines.push((steps, deleted));
        }
        let is_batch = self.items.is_listed();
        Ok(plan.answer(move |report| Answers::new(report, is_batch, lines)))
    }
}

struct Deletion {
    line: Option<usize>,
    op: Op,
    along: Vec<(&'static catalog::Entity, Id)>,
    dependents: Vec<Dependents>,
    deleted: Deleted,
}

impl RecordDeleteItem {
    fn records(&self, household: &Household) -> Result<Records> {
        batch::records(household, &self.entity, Name::Of(self.record.as_deref()))
    }

    async fn load(
        &self,
        grocy: Loader<'_>,
        household: &Household,
    ) -> Result<(Row, Vec<Dependents>)> {
        let records = self.records(household)?;
        deletion::require_deletable(&records)?;
        let row =
            lookup::find_strictly(grocy, household, &records, required("record", &self.record)?)
                .await?;
        let dependents =
            deletion::dependents(grocy, household, records.entity, &row, History::Any).await?;
        Ok((row, dependents))
    }

    fn check(
        &self,
        household: &mut Household,
        (row, mut dependents): (Row, Vec<Dependents>),
        line: Option<usize>,
        claims: &mut Claims,
    ) -> Result<Deletion> {
        let records = self.records(household)?;
        claims.require_free(records.entity, row.id())?;
        dependents.extend(deletion::products_needing(household, records.entity, &row));
        if *records.entity == catalog::CONVERSIONS && row.get(columns::PRODUCT).is_some() {
            household.notes.warn("Its inverse goes too. If the product still uses that unit, Grocy adds a 1:1 placeholder at its next edit.");
        }
        let dependents: Vec<_> = dependents
            .into_iter()
            .filter_map(|it| it.without(|entity, id| claims.is_gone(entity, id)))
            .collect();
        let record = lookup::brief(household, &records, &row);
        self.refuse_if_in_use(&records, &record, &dependents)?;
        let files = records.entity.fields.iter().filter_map(|field| match field.kind {
            Kind::File(group) => Some(File { group, name: row.text(field.name)? }),
            _ => None,
        });
        let loses_history = dependents.iter().any(Dependents::is_lost_history);
        let deleted = Deleted {
            no_undo: loses_history.then_some("Its history goes with it, so this cannot be undone."),
            record,
            entity: records.name().to_owned(),
            deleted_with_it: tally(&dependents, &[OnDelete::Part, OnDelete::Remove]),
            cleared: tally(&dependents, &[OnDelete::Clear]),
            files_kept: files.collect(),
        };
        let mut along: Vec<_> = dependents.iter().flat_map(Dependents::taken_along).collect();
        // They come back in reverse, and the others may need a conversion.
        along
            .sort_by_key(|(entity, id)| (**entity == catalog::CONVERSIONS, std::cmp::Reverse(*id)));
        along.dedup();
        let cleanups = dependents.iter().flat_map(|it| &it.cleanups);
        claims.deleting(line, (records.entity, &row), &along, cleanups)?;
        if line.is_some() {
            batch::hide_from_later_lines(household, &records, &row);
        }
        Ok(Deletion { line, op: Op::Delete(records.entity, row.id()), along, dependents, deleted })
    }

    fn refuse_if_in_use(
        &self,
        records: &Records,
        Brief { id, name }: &Brief,
        dependents: &[Dependents],
    ) -> Result<()> {
        let has = |fate: OnDelete| dependents.iter().any(|group| group.fate == fate);
        let way_out = match has(OnDelete::Block) {
            true => "It can only be deleted once nothing, history included, refers to it",
            false if (has(OnDelete::Remove) || has(OnDelete::Clear)) && !self.delete_dependents => {
                "Repeat with delete_dependents: true to lose those"
            }
            false => return Ok(()),
        };
        let keep = records
            .entity
            .field(columns::ACTIVE.0)
            .map_or("", |_| ". To retire it, set active to false with record_update");
        Err(Code::InUse
            .because(format!("{name} (#{id}) is in use; see used_by. {way_out}{keep}."))
            .with(
                "used_by",
                tally(dependents, &[OnDelete::Block, OnDelete::Remove, OnDelete::Clear]),
            ))
    }
}

fn tally(dependents: &[Dependents], fates: &[OnDelete]) -> Tally {
    let mut counts: BTreeMap<&str, Option<usize>> = BTreeMap::new();
    for group in dependents.iter().filter(|group| fates.contains(&group.fate)) {
        let count = counts.entry(&group.what).or_default();
        *count = group.count.map(|rows| rows + count.unwrap_or(0));
    }
    counts
        .into_iter()
        .map(|(what, count)| (what.to_owned(), count.map_or(Count::Any(true), Count::Rows)))
        .collect()
}

#[cfg(test)]
#[path = "record_delete_test.rs"]
mod tests;

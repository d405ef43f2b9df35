use std::collections::BTreeMap;

use crate::catalog::{FileGroup, Kind, OnDelete};
use crate::rules::deletion::{self, Dependents, History};
use crate::rules::lookup;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordDelete {
    entity: String,
    record: String,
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
    const DESCRIPTION: &'static str = "Delete one record, with its own parts. \
        IN_USE if it has stock, history or dependent rows; delete_dependents loses those too. Prefer setting active to false.";
    type Answer = Deleted;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Deleted>> {
        let records = lookup::open(home, &self.entity).await?;
        deletion::require_deletable(&records)?;
        let row = lookup::find_strictly(home, &records, &self.record).await?;
        let dependents = deletion::dependents(home, records.entity, &row, History::Any).await?;
        let record = lookup::brief(home.master(), &records, &row);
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
        let mut plan = if loses_history { Plan::without_undo() } else { Plan::default() };
        let along =
            dependents.iter().filter(|group| group.cleanups.is_empty()).flat_map(|it| &it.rows);
        let mut along: Vec<_> = along.map(|(entity, _, id)| (*entity, *id)).collect();
        // They come back in reverse, and the others may need a conversion.
        along
            .sort_by_key(|(entity, id)| (**entity == catalog::CONVERSIONS, std::cmp::Reverse(*id)));
        along.dedup();
        for group in dependents.into_iter().filter(|group| !group.cleanups.is_empty()) {
            plan.step(None, group.what, group.cleanups);
        }
        let step = plan.step(None, &deleted.record.name, [Op::Delete(records.entity, row.id())]);
        plan.takes_along(step, along);
        Ok(plan.answer(|_| deleted))
    }
}

impl RecordDelete {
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

use crate::grocy::Row;
use crate::rules::lookup;
use crate::rules::merge::Facts;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordMerge {
    entity: Mergeable,
    /// Whole name or "#id". It gets the other's stock and history.
    keep: String,
    /// Whole name or "#id". It is deleted.
    remove: String,
    /// Merge although values of remove are lost.
    #[serde(default)]
    confirmed: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mergeable {
    Products,
    Chores,
}

#[derive(Serialize)]
pub struct Merged {
    kept: Brief,
    removed: Brief,
    in_stock: Option<Exact>,
    unit: Option<String>,
    taken_over: Vec<String>,
    no_undo: &'static str,
}

impl WriteTool for RecordMerge {
    const NAME: &'static str = "record_merge";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Merge two duplicate products or chores. No undo.";
    type Data = (Row, Row, Facts);
    type Answer = Merged;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let household = grocy.household(&lookup::tables_to_find(self.entity().name)).await?;
        let (records, notes) =
            (lookup::records_named(&household, self.entity().name)?, &grocy.call.notes);
        let find = |reference| lookup::find_strictly(grocy, &household, &records, reference);
        let (keep, remove) = tokio::join!(find(&self.keep), find(&self.remove));
        let (keep, remove) =
            notes.check(keep).zip(notes.check(remove)).ok_or_else(|| notes.refusal())?;
        let facts = read_if(
            self.entity == Mergeable::Products,
            Facts::load(grocy, &household, keep.id(), remove.id()),
        )
        .await?;
        Ok((household, (keep, remove, facts)))
    }

    fn plan(
        &self,
        household: &mut Household,
        (keep, remove, facts): Self::Data,
    ) -> Result<Planned<Merged>> {
        let records = lookup::records_named(household, self.entity().name)?;
        let merger =
            rules::merge::plan(household, &records, &keep, &remove, &facts, self.confirmed)?;
        let [kept, removed] = [&keep, &remove].map(|row| lookup::brief(household, &records, row));
        let unit = household.units.name_of(keep.get(columns::STOCK_UNIT));
        let (what, mut plan) = (merger.what(), Plan::on(merger.shelf));
        plan.step(None, what, merger.ops);
        Ok(plan.answer(|report| Merged {
            in_stock: report.in_stock(kept.id.cast()).filter(|_| unit.is_some()),
            kept,
            removed,
            unit,
            taken_over: merger.taken_over,
            no_undo: "A merge cannot be undone.",
        }))
    }
}

impl RecordMerge {
    fn entity(&self) -> &'static catalog::Entity {
        match self.entity {
            Mergeable::Products => &catalog::PRODUCTS,
            Mergeable::Chores => &catalog::CHORES,
        }
    }
}

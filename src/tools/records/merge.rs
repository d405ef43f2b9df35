use crate::rules::lookup;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordMerge {
    entity: Mergeable,
    keep: String,
    remove: String,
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
    no_undo: &'static str,
}

impl WriteTool for RecordMerge {
    const NAME: &'static str = "record_merge";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Merge two duplicate products or chores. \
        Give whole names or \"#id\". remove is deleted; its stock and history go to keep. No undo.";
    type Answer = Merged;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Merged>> {
        let entity =
            if self.entity == Mergeable::Products { &catalog::PRODUCTS } else { &catalog::CHORES };
        let (records, notes) = (lookup::open(home, entity.name).await?, home.notes());
        let keep = notes.check(lookup::find_strictly(home, &records, &self.keep).await);
        let remove = notes.check(lookup::find_strictly(home, &records, &self.remove).await);
        let (Some(keep), Some(remove)) = (keep, remove) else { return Err(notes.refusal()) };
        let merger = rules::merge::plan(home, &records, &keep, &remove).await?;
        let [kept, removed] =
            [&keep, &remove].map(|row| lookup::brief(home.master(), &records, row));
        let unit = home.master().units.name_of(keep.get(columns::STOCK_UNIT));
        let (what, mut plan) = (merger.what(), Plan::on(merger.shelf));
        plan.step(None, what, merger.ops);
        Ok(plan.answer(|report| Merged {
            in_stock: report.in_stock(kept.id.cast()).filter(|_| unit.is_some()),
            kept,
            removed,
            unit,
            no_undo: "A merge cannot be undone.",
        }))
    }
}

use super::assign::{self, Assignment};
use super::saved::Saved;
use crate::rules::{Revision, lookup};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordUpdate {
    entity: String,
    record: String,
    #[serde(default)]
    fields: Batch<Assignment>,
    #[serde(default)]
    clear_fields: Vec<String>,
}

impl WriteTool for RecordUpdate {
    const NAME: &'static str = "record_update";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Edit, rename, reschedule or deactivate any record. \
        Only these fields change. {entity:\"chores\",record:\"Mop\",fields:[{name:\"rescheduled_date\",value:\"+2d\"}]}. \
        Move a meal: meal_plan, day. Also stock_entries, user fields and a product's qu_id_stock.";
    type Answer = Saved;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Saved>> {
        let records = lookup::open(home, &self.entity).await?;
        let row = lookup::find(home, &records, &self.record).await?;
        let draft = home
            .work_out(|master| {
                let mut draft = Draft::edit(records.clone(), row.clone());
                assign::assign(master, &mut draft, &self.fields);
                for name in &self.clear_fields {
                    master.notes.check(assign::clear(&mut draft, name));
                }
                Ok(draft)
            })
            .await?;
        assign::finish(home, &draft).await?;
        if draft.is_untouched() {
            return Err(invalid(
                "Nothing to change. Give fields with values, or empty some with clear_fields.",
            ));
        }
        let Revision { draft, ops, shelf } = rules::revise(home, draft).await?;
        let mut plan = Plan::on(shelf);
        plan.step(None, lookup::label(home.master(), &records, &draft.row), ops);
        Ok(plan.answer(move |report| Saved::of(&draft, report)))
    }
}

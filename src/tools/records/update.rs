use super::draft::Assignment;
use super::stock_unit::UnitChange;
use super::{Draft, Store, chore_rules, entry_edit, product_rules, rules};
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

impl Tool for RecordUpdate {
    const NAME: &'static str = "record_update";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Edit, rename, reschedule or deactivate any record. \
        Only these fields change. {entity:\"chores\",record:\"Mop\",fields:[{name:\"rescheduled_date\",value:\"+2d\"}]}. \
        Move a meal: meal_plan, day. Also stock_entries, user fields and a product's qu_id_stock.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let store = Store::open(call, &self.entity).await?;
        let mut draft = Draft::new(&store, Some(store.find(&self.record).await?));
        draft.assign(&self.fields).await;
        for name in &self.clear_fields {
            call.check(draft.clear(name));
        }
        call.checked()?;
        if !draft.changes_columns() && draft.user_values.is_empty() {
            return Err(invalid(
                "Nothing to change. Give fields with values, or empty some with clear_fields.",
            ));
        }
        let record = save(draft).await?;
        Ok(json!({"entity": store.name(), "id": record.get("id"), "record": record}))
    }
}

async fn save(mut draft: Draft<'_>) -> Result<Value> {
    let (store, call, id) = (draft.store, draft.store.call, draft.row.id());
    let unit_change =
        if store.entity.name == "products" { UnitChange::plan(&mut draft).await? } else { None };
    rules::apply(&mut draft).await?;
    call.checked()?;
    if store.entity.name == "stock_entries" {
        return entry_edit::write(&draft).await;
    }
    let conversions = product_rules::missing_multiples(&draft).await?;

    call.begin_one(store.label(&draft.row))?;
    product_rules::write_conversions(call, id, &conversions).await?;
    match unit_change {
        Some(change) => change.write(&draft).await?,
        None => draft.write_changes().await?,
    }
    chore_rules::assign_next(&draft, id).await?;
    Ok(draft.confirm(id).await)
}

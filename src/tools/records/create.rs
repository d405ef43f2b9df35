use super::copy::{self, Parts};
use super::draft::Assignment;
use super::{Draft, Store, chore_rules, product_rules, rules};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordCreate {
    entity: String,
    #[serde(default)]
    fields: Batch<Assignment>,
    copy_from: Option<String>,
}

impl Tool for RecordCreate {
    const NAME: &'static str = "record_create";
    const EFFECT: Effect = Effect::Adds { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Create or copy a task, chore, location or any record. \
        {entity:\"tasks\",fields:[{name:\"name\",value:\"Call plumber\"},{name:\"due_date\",value:\"friday\"}]}. \
        Id fields take names; amounts take a unit (\"2 kg\"). See record_fields.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let store = Store::open(call, &self.entity).await?;
        if store.entity.name == "stock_entries" {
            return Err(invalid("Stock entries are made by stock_add or stock_count."));
        }
        let mut draft = Draft::new(&store, None);
        let source = match &self.copy_from {
            Some(reference) => Some(store.find(reference).await?),
            None => None,
        };
        source.iter().for_each(|source| copy::prefill(&mut draft, source));
        draft.assign(&self.fields).await;
        let mut parts = Parts::default();
        if let Some(source) = &source {
            call.check(copy::adopt(&mut draft, source));
            parts = Parts::of(&store, source.id()).await?;
        }
        if !draft.changes_columns() && draft.user_values.is_empty() && store.custom.is_some() {
            call.checked()?;
            call.refuse(invalid(format!(
                "Give at least one field. record_fields shows those of {}.",
                store.name()
            )));
        }
        rules::apply(&mut draft).await?;
        call.checked()?;
        parts.conversions.extend(product_rules::missing_multiples(&draft).await?);

        call.begin_one(draft.row.text("name").unwrap_or_else(|| store.entity.singular.to_owned()))?;
        let owner = json!({"userentity_id": store.custom.as_ref().map(|custom| custom.id)});
        let id = call.create(store.entity.table, joined(draft.request_body(), owner)).await?;
        draft.write_user_values(id, |_| true).await?;
        product_rules::write_conversions(call, id, &parts.conversions).await?;
        parts.write_recipe_lines(call, id).await?;
        chore_rules::assign_next(&draft, id).await?;
        if store.entity.name == "recipes"
            && draft.changes("desired_servings")
            && draft.row.number("desired_servings") != draft.row.number("base_servings")
        {
            // Grocy overwrites this on creation.
            call.update(
                "recipes",
                id,
                json!({"desired_servings": number::sent(draft.row.amount("desired_servings"))}),
            )
            .await?;
        }
        Ok(json!({"entity": store.name(), "id": id, "record": draft.confirm(id).await}))
    }
}

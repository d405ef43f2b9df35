use super::assign::{self, Assignment};
use super::saved::Saved;
use crate::rules::copy::Source;
use crate::rules::{Revision, lookup};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordCreate {
    entity: String,
    #[serde(default)]
    fields: Batch<Assignment>,
    copy_from: Option<String>,
}

impl WriteTool for RecordCreate {
    const NAME: &'static str = "record_create";
    const EFFECT: Effect = Effect::Adds { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Create or copy a task, chore, location or any record. \
        {entity:\"tasks\",fields:[{name:\"name\",value:\"Call plumber\"},{name:\"due_date\",value:\"friday\"}]}. \
        Id fields take names; amounts take a unit (\"2 kg\"). See record_fields.";
    type Answer = Saved;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Saved>> {
        let (records, notes) = (lookup::open(home, &self.entity).await?, home.notes());
        if *records.entity == catalog::ENTRIES {
            return Err(invalid("Stock entries are made by stock_add or stock_count."));
        }
        let source = match &self.copy_from {
            Some(reference) => Some(
                Source::read(home.grocy, &records, lookup::find(home, &records, reference).await?)
                    .await?,
            ),
            None => None,
        };
        let (draft, parts) = home
            .work_out(|master| {
                let mut draft = Draft::new(records.clone());
                let parts = source
                    .as_ref()
                    .map(|source| source.prefill(master, &mut draft))
                    .unwrap_or_default();
                assign::assign(master, &mut draft, &self.fields);
                notes.check(source.as_ref().map_or(Ok(()), |source| source.adopt(&mut draft)));
                Ok((draft, parts))
            })
            .await?;
        assign::finish(home, &draft).await?;
        if draft.is_untouched() && records.custom.is_some() {
            return Err(invalid(format!(
                "Give at least one field. record_fields shows those of {}.",
                records.name()
            )));
        }
        let Revision { draft, ops, .. } = rules::saved(home, &draft).await?;
        let mut plan = Plan::default();
        let name =
            draft.row.get(columns::NAME).unwrap_or_else(|| records.entity.singular.to_owned());
        plan.step(None, name, ops.into_iter().chain(parts));
        Ok(plan.answer(move |report| Saved::of(&draft, report)))
    }
}

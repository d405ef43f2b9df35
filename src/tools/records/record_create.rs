use super::assign::FileChecks;
use super::assign::{self, Fields};
use super::batch::{self, Name};
use super::claims::Claims;
use super::saved::Saved;
use crate::rules::copy::Source;
use crate::rules::new_things::NewThings;
use crate::rules::{Revision, lookup};
use crate::tools::answers::Answers;
use crate::tools::inheritance;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordCreate {
    items: Batch<RecordCreateItem>,
    /// Create what the fields name and Grocy lacks.
    #[serde(default)]
    create_missing: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct RecordCreateItem {
    /// The kind of record: tasks, chores, products, locations. Required.
    entity: Option<String>,
    #[serde(flatten)]
    fields: Fields,
    /// A record to copy: name or "#id".
    #[schemars(transform = Rule::NeverDropped)]
    copy_from: Option<String>,
    /// It is a new record, not the similar one.
    #[serde(default)]
    new: bool,
}

pub struct Loaded {
    /// What `copy_from` names.
    source: Option<Source>,
    files: FileChecks,
}

impl WriteTool for RecordCreate {
    const NAME: &'static str = "record_create";
    const EFFECT: Effect = Effect::Adds { settled_by: "record_list" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Create or copy tasks, chores, locations or any records. \
        {entity:\"tasks\",items:[{fields:[{name:\"name\",value:\"Call plumber\"},{name:\"due\",value:\"friday\"},{name:\"assigned_to\",value:\"Ben\"}]}]}. \
        Chores also: period_type (daily, weekly, monthly), period_interval, period_config (weekdays); several assigned_to take turns.";
    type Data = Vec<Result<Loaded>>;
    type Answer = Answers<Saved>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        let lines = self.items.lines(&grocy.call.notes);
        let mut tables = NewThings::tables(self.create_missing);
        tables.extend(
            lines
                .iter()
                .filter_map(|(_, line)| line.entity.as_deref())
                .flat_map(lookup::tables_to_change),
        );
        let household = grocy.household(&tables).await?;
        let loaded =
            batch::load_each(lines.iter().map(|(_, line)| line.load(grocy, &household)).collect())
                .await?;
        Ok((household, loaded))
    }

    fn plan(&self, household: &mut Household, loaded: Self::Data) -> Result<Planned<Self::Answer>> {
        let overriding = self.items.each(|line| line.fields.overrides(columns::NAME.0));
        if overriding.contains(&true) && !overriding.contains(&false) {
            household.notes.refuse(inheritance::dropped("The field name"));
        }
        let (mut plan, mut claims, mut made) = (Plan::default(), Claims::default(), Vec::new());
        for ((notes, line), loaded) in self.items.lines(&household.notes).into_iter().zip(loaded) {
            let create = |household: &mut Household| {
                line.create(
                    household,
                    loaded,
                    (notes.line(), self.create_missing),
                    &mut plan,
                    &mut claims,
                )
            };
            made.extend(batch::plan_alone(household, &notes, create)?);
        }
        let is_batch = self.items.is_listed();
        Ok(plan.answer(move |report| {
            let saved =
                made.into_iter().map(|(step, draft)| (vec![step], Saved::of(&draft, report)));
            Answers::new(report, is_batch, saved.collect())
        }))
    }
}

impl RecordCreateItem {
    fn records(&self, household: &Household) -> Result<Records> {
        batch::records(
            household,
            &self.entity,
            Name::New(self.fields.has(columns::NAME.0) || self.copy_from.is_some()),
        )
    }

    async fn load(&self, grocy: Loader<'_>, household: &Household) -> Result<Loaded> {
        let draft = Draft::new(self.records(household)?);
        let files = FileChecks::load(grocy, &self.fields.given(&draft, &[])).await;
        let Some(reference) = &self.copy_from else { return Ok(Loaded { source: None, files }) };
        let row = lookup::find(grocy, household, &draft.records, reference).await?;
        Ok(Loaded { source: Some(Source::read(grocy, &draft.records, row).await?), files })
    }

    fn create(
        &self,
        household: &mut Household,
        loaded: Result<Loaded>,
        (line, create_missing): (Option<usize>, bool),
        plan: &mut Plan,
        claims: &mut Claims,
    ) -> Result<(StepId, Draft)> {
        let (records, notes) = (self.records(household)?, household.notes.clone());
        if *records.entity == catalog::ENTRIES {
            return Err(invalid("Stock entries are made by stock_add or stock_count."));
        }
        if records.custom.as_ref().is_some_and(|it| it.id.is_planned()) {
            return Err(Code::Conflict.because(
                "An earlier item creates that entity. Send its records in a second call.",
            ));
        }
        let Loaded { source, files } = loaded?;
        let mut new = NewThings::new(create_missing);
        let records = self.fields.provide_own(household, records, &mut new);
        let mut draft = Draft::new(records.clone());
        let parts =
            source.as_ref().map(|source| source.prefill(household, &mut draft)).unwrap_or_default();
        self.fields.provide(household, &draft, &[], &mut new);
        assign::assign(household, &mut draft, &self.fields, &[]);
        notes.check(source.as_ref().map_or(Ok(()), |source| source.adopt(&mut draft)));
        assign::finish(household, &draft, &files)?;
        if draft.is_untouched() && records.custom.is_some() {
            return Err(invalid(format!(
                "Give at least one field. record_fields shows those of {}.",
                records.name()
            )));
        }
        if let Some(name) = draft.row.get(columns::NAME).filter(|_| !self.new && source.is_none()) {
            rules::new_things::require_no_twin(household, records.entity, &name)?;
        }
        if draft.is_of(&catalog::PRODUCTS) {
            notes.check(household.require_names_seen());
        }
        let Revision { draft, ops, .. } = rules::saved(household, draft);
        notes.checked()?;
        claims.saving(line, &draft, &ops)?;
        if line.is_some() {
            batch::show_to_later_lines(household, &draft);
        }
        new.add_steps(plan);
        let name = draft.row.get(columns::NAME).unwrap_or_else(|| records.entity.kind.to_string());
        Ok((plan.step(line, name, ops.into_iter().chain(parts)), draft))
    }
}

#[cfg(test)]
#[path = "record_create_test.rs"]
mod tests;

use super::assign::{self, Fields};
use super::batch::{self, Name, Turn};
use super::claims::Claims;
use super::saved::Saved;
use crate::rules::copy::Source;
use crate::rules::new_things::NewThings;
use crate::rules::{Revision, lookup};
use crate::tools::lines::{Answers, Inherit, Lines};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordCreate {
    #[serde(flatten)]
    lines: Lines<Line>,
    #[serde(default)]
    create_missing: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct Line {
    #[serde(flatten)]
    fields: Fields,
    entity: Option<String>,
    copy_from: Option<String>,
}

impl Inherit for Line {
    fn or(self, top: Self) -> Self {
        Self {
            fields: self.fields.or(top.fields),
            entity: self.entity.or(top.entity),
            copy_from: self.copy_from.or(top.copy_from),
        }
    }
}

impl WriteTool for RecordCreate {
    const NAME: &'static str = "record_create";
    const EFFECT: Effect = Effect::Adds { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Create or copy tasks, chores, locations or any records. \
        {entity:\"tasks\",items:[{fields:[{name:\"name\",value:\"Call plumber\"},{name:\"due\",value:\"friday\"},{name:\"assigned_to\",value:\"Ben\"}]}]}. \
        Chores also: period_type (daily, weekly, monthly), period_interval, period_config (weekdays); several assigned_to take turns. \
        Id fields take names, with create_missing new ones too; amounts take a unit (\"2 kg\"). See record_fields.";
    type Answer = Answers<Saved>;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Self::Answer>> {
        let (mut plan, mut claims, mut made) = (Plan::default(), Claims::default(), Vec::new());
        for (notes, line) in self.lines.all(&home.notes()) {
            let turn = Turn::begin(&notes);
            let outcome = line
                .create(home, (notes.line(), self.create_missing), &mut plan, &mut claims)
                .await;
            made.extend(turn.end(outcome)?);
        }
        let is_batch = self.lines.is_batch();
        Ok(plan.answer(move |report| {
            let saved =
                made.into_iter().map(|(step, draft)| (vec![step], Saved::of(&draft, report)));
            Answers::new(report, is_batch, saved.collect())
        }))
    }
}

impl Line {
    async fn create(
        &self,
        home: &mut Home<'_>,
        (line, create_missing): (Option<usize>, bool),
        plan: &mut Plan,
        claims: &mut Claims,
    ) -> Result<(StepId, Draft)> {
        let name = Name::New(self.fields.has(columns::NAME.0) || self.copy_from.is_some());
        let (records, notes) = (batch::open(home, &self.entity, name).await?, home.notes());
        if *records.entity == catalog::ENTRIES {
            return Err(invalid("Stock entries are made by stock_add or stock_count."));
        }
        if records.custom.as_ref().is_some_and(|it| it.id.is_planned()) {
            return Err(Code::Conflict.because(
                "An earlier item creates that entity. Send its records in a second call.",
            ));
        }
        let source = match &self.copy_from {
            Some(reference) => Some(
                Source::read(home.grocy, &records, lookup::find(home, &records, reference).await?)
                    .await?,
            ),
            None => None,
        };
        let (draft, parts, mut new) = home
            .work_out(|master| {
                let mut draft = Draft::new(records.clone());
                let parts = source
                    .as_ref()
                    .map(|source| source.prefill(master, &mut draft))
                    .unwrap_or_default();
                let mut new = NewThings::new(create_missing);
                self.fields.provide(master, &draft, &[], &mut new);
                assign::assign(master, &mut draft, &self.fields, &[]);
                notes.check(source.as_ref().map_or(Ok(()), |source| source.adopt(&mut draft)));
                Ok((draft, parts, new))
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
        notes.checked()?;
        claims.saving(line, &draft, &ops)?;
        if line.is_some() {
            batch::show_to_later_lines(home, &draft).await?;
        }
        new.add_steps(plan);
        let name =
            draft.row.get(columns::NAME).unwrap_or_else(|| records.entity.singular.to_owned());
        Ok((plan.step(line, name, ops.into_iter().chain(parts)), draft))
    }
}

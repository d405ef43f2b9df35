use super::assign::{self, Fields};
use super::batch::{self, Name, Turn};
use super::claims::Claims;
use super::saved::Saved;
use crate::model::stock::Entry;
use crate::rules::new_things::NewThings;
use crate::rules::{Revision, lookup};
use crate::tools::lines::{Answers, Inherit, Lines, required};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordUpdate {
    #[serde(flatten)]
    lines: Lines<Line>,
    #[serde(default)]
    create_missing: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct Line {
    record: Option<String>,
    entity: Option<String>,
    #[serde(flatten)]
    fields: Fields,
    #[serde(default)]
    clear_fields: Vec<String>,
    /// The top level's, which give way to what the line sets.
    #[serde(skip)]
    shared_clear_fields: Vec<String>,
}

impl Inherit for Line {
    fn or(self, top: Self) -> Self {
        Self {
            record: self.record.or(top.record),
            entity: self.entity.or(top.entity),
            fields: self.fields.or(top.fields),
            shared_clear_fields: if self.clear_fields.is_empty() {
                top.clear_fields
            } else {
                Vec::new()
            },
            clear_fields: self.clear_fields,
        }
    }
}

impl WriteTool for RecordUpdate {
    const NAME: &'static str = "record_update";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const DESCRIPTION: &'static str = "Edit, rename, reschedule or deactivate any records. \
        {entity:\"products\",fields:[{name:\"min_stock\",value:\"1\"}],items:[{record:\"Cumin\"},{record:\"Salt\"}]}. \
        Only these fields change. Put off a chore or task: due. Move a meal: meal_plan, day (+2d counts from today). Also stock_entries (\"newest Bread\", \"oldest Bread\"), user fields and stock_unit.";
    type Answer = Answers<Saved>;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Self::Answer>> {
        let mut edits = Edits { create_missing: self.create_missing, ..Edits::default() };
        let lines = self.lines.all(&home.notes());
        if let [(_, Line { entity: Some(entity), .. })] = lines.as_slice() {
            lookup::narrow_to_one(home, entity).await?;
        }
        for (notes, line) in lines {
            let turn = Turn::begin(&notes);
            turn.end(edits.add(home, notes.line(), &line).await)?;
        }
        let (Edits { plan, drafts, .. }, is_batch) = (edits, self.lines.is_batch());
        for (_, draft) in drafts.iter().filter(|(_, it)| it.is_of(&catalog::ENTRIES)) {
            let shelf = &plan.shelf;
            home.look(|master| rules::stock_entry::warn_of_the_rest(master, draft, shelf)).await?;
        }
        Ok(plan.answer(move |report| {
            let shown = if is_batch { Saved::changes_of } else { Saved::of };
            let saved = drafts.iter().map(|(step, draft)| (vec![*step], shown(draft, report)));
            Answers::new(report, is_batch, saved.collect())
        }))
    }
}

#[derive(Default)]
struct Edits {
    create_missing: bool,
    plan: Plan,
    claims: Claims,
    drafts: Vec<(StepId, Draft)>,
}

impl Edits {
    async fn add(&mut self, home: &mut Home<'_>, number: Option<usize>, line: &Line) -> Result<()> {
        let records = batch::open(home, &line.entity, Name::Of(line.record.as_deref())).await?;
        let reference = required("record", &line.record)?;
        // Grocy does not know a name yet that an earlier line gives.
        for (_, earlier) in self.drafts.iter().filter(|(_, it)| it.is_of(records.entity)) {
            if earlier.changes(columns::NAME.0)
                && names::fold(&earlier.row.value(columns::NAME)) == names::fold(reference)
            {
                self.claims.require_free(records.entity, earlier.id())?;
            }
        }
        let row = lookup::find(home, &records, reference).await?;
        self.claims.require_free(records.entity, row.id())?;
        let (draft, mut new) = home
            .work_out(|master| {
                let mut draft = Draft::edit(records.clone(), row.clone());
                let mut new = NewThings::new(self.create_missing);
                line.fields.provide(master, &draft, &line.clear_fields, &mut new);
                assign::assign(master, &mut draft, &line.fields, &line.clear_fields);
                let shared = line.shared_clear_fields.iter();
                let shared: Vec<_> = shared.filter(|it| !line.fields.sets(&draft, it)).collect();
                for name in line.clear_fields.iter().chain(shared) {
                    master.notes.check(assign::clear(&mut draft, name));
                }
                Ok((draft, new))
            })
            .await?;
        assign::finish(home, &draft).await?;
        if draft.is_untouched() {
            return Err(invalid(
                "Nothing to change. Give fields with values, or empty some with clear_fields.",
            ));
        }
        let Revision { draft, ops, shelf } = rules::revise(home, draft).await?;
        home.notes().checked()?;
        home.look(|master| lookup::look_at(master, &records, &draft.row)).await?;
        self.claims.saving(number, &draft, &ops)?;
        self.follow_stock(&draft, shelf)?;
        if number.is_some() {
            batch::show_to_later_lines(home, &draft).await?;
        }
        new.add_steps(&mut self.plan);
        let step = self.plan.step(number, lookup::label(home.master(), &records, &draft.row), ops);
        self.drafts.push((step, draft));
        Ok(())
    }

    /// `shelf` knows nothing of earlier lines, whose edits may have merged this entry with another.
    fn follow_stock(&mut self, draft: &Draft, shelf: Shelf) -> Result<()> {
        let known = self.plan.shelf.products();
        if !shelf.products().iter().any(|product| known.contains(product)) {
            self.plan.shelf.adopt(shelf);
            return Ok(());
        }
        let (before, after) =
            (Entry::from(draft.before.clone().unwrap_or_default()), draft.typed());
        let mut rows = self.plan.shelf.rows(before.product).iter();
        if !rows.any(|it| (it.id, it.amount) == (before.id, before.amount))
            || !draft.user_values().is_empty()
        {
            return Err(Code::Conflict.because(
                "An earlier item may merge this entry with another. Send this item in a second call.",
            ));
        }
        self.plan.shelf.edit(&after);
        Ok(())
    }
}

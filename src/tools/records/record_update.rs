use super::assign::FileChecks;
use super::assign::{self, Fields};
use super::batch::{self, Name};
use super::claims::Claims;
use super::saved::Saved;
use crate::catalog::Access;
use crate::grocy::Row;
use crate::model::stock::{Action, Entry, Lot};
use crate::rules::correction::Correction;
use crate::rules::new_things::NewThings;
use crate::rules::{Revision, lookup};
use crate::rules::{StockFacts, fields};
use crate::tools::answers::Answers;
use crate::tools::input::required;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct RecordUpdate {
    items: Batch<RecordUpdateItem>,
    /// Create what the fields name and Grocy lacks.
    #[serde(default)]
    create_missing: bool,
    /// Settles CHECK_NEEDED.
    #[serde(default)]
    confirmed: bool,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct RecordUpdateItem {
    /// Name or "#id". A meal by its day; a stock entry as "newest Bread", "oldest Bread". Required.
    #[schemars(transform = Rule::NeverDropped)]
    record: Option<String>,
    /// The kind of record: tasks, chores, products, locations. Required.
    entity: Option<String>,
    #[serde(flatten)]
    fields: Fields,
    /// Fields to empty.
    #[serde(default)]
    #[schemars(transform = Rule::SharedApart, transform = Rule::GivesWayTo("clear_fields"))]
    clear_fields: Vec<String>,
    /// The top level's, which give way to what the line sets.
    #[serde(default)]
    #[schemars(skip)]
    shared_clear_fields: Vec<String>,
}

impl WriteTool for RecordUpdate {
    const NAME: &'static str = "record_update";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Edit, rename, reschedule or deactivate any records. \
        {entity:\"products\",fields:[{name:\"min_stock\",value:\"1\"}],items:[{record:\"Cumin\"},{record:\"Salt\"}]}. \
        Only these fields change. Put off a chore or task: due. Move a meal: meal_plan, day (+2d counts from today). A store's walking order: stores, aisles (its product groups). Also stock_entries, user fields and stock_unit.";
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
        let mut edits = Edits {
            create_missing: self.create_missing,
            is_confirmed: self.confirmed,
            ..Edits::default()
        };
        for ((notes, line), loaded) in self.items.lines(&household.notes).into_iter().zip(loaded) {
            batch::plan_alone(household, &notes, |household| {
                edits.add(household, notes.line(), line, loaded)
            })?;
        }
        let (Edits { plan, drafts, .. }, is_batch) = (edits, self.items.is_listed());
        Ok(plan.answer(move |report| {
            let shown = if is_batch { Saved::changes_of } else { Saved::of };
            let saved = drafts.iter().map(|(step, draft)| (vec![*step], shown(draft, report)));
            Answers::new(report, is_batch, saved.collect())
        }))
    }
}

pub struct Loaded {
    row: Row,
    files: FileChecks,
    stock: StockFacts,
}

impl RecordUpdateItem {
    fn records(&self, household: &Household) -> Result<Records> {
        batch::records(household, &self.entity, Name::Of(self.record.as_deref()))
    }

    async fn load(&self, grocy: Loader<'_>, household: &Household) -> Result<Loaded> {
        let records = self.records(household)?;
        let row =
            lookup::find_to_edit(grocy, household, &records, required("record", &self.record)?)
                .await?;
        let draft = Draft::edit(records.clone(), row.clone());
        let given = self.fields.given(&draft, &self.clear_fields);
        let cleared = self.clear_fields.iter().chain(&self.shared_clear_fields);
        let cleared =
            cleared.filter_map(|name| fields::named_for(&records, name, Access::Update).ok());
        let changed: Vec<&str> =
            given.iter().map(|(field, _)| *field).chain(cleared).map(|it| it.name()).collect();
        let stock =
            StockFacts::load(grocy, &records, &row, |column| changed.contains(&column)).await?;
        Ok(Loaded { files: FileChecks::load(grocy, &given).await, row, stock })
    }
}

#[derive(Default)]
struct Edits {
    create_missing: bool,
    is_confirmed: bool,
    plan: Plan,
    claims: Claims,
    drafts: Vec<(StepId, Draft)>,
}

impl Edits {
    fn add(
        &mut self,
        household: &mut Household,
        number: Option<usize>,
        line: &RecordUpdateItem,
        loaded: Result<Loaded>,
    ) -> Result<()> {
        let records = line.records(household)?;
        let reference = required("record", &line.record)?;
        // Grocy does not know a name yet that an earlier line gives.
        for (_, earlier) in self.drafts.iter().filter(|(_, it)| it.is_of(records.entity)) {
            if earlier.changes(columns::NAME.0)
                && names::fold(&earlier.row.value(columns::NAME)) == names::fold(reference)
            {
                self.claims.require_free(records.entity, earlier.id())?;
            }
        }
        let Loaded { row, files, mut stock } = loaded?;
        stock.is_by_age = rules::by_age::read(reference).is_some();
        self.claims.require_free(records.entity, row.id())?;
        let mut new = NewThings::new(self.create_missing);
        let records = line.fields.provide_own(household, records, &mut new);
        let mut draft = Draft::edit(records.clone(), row);
        line.fields.provide(household, &draft, &line.clear_fields, &mut new);
        assign::assign(household, &mut draft, &line.fields, &line.clear_fields);
        let shared = line.shared_clear_fields.iter();
        let shared: Vec<_> = shared.filter(|it| !line.fields.sets(&draft, it)).collect();
        for name in line.clear_fields.iter().chain(shared) {
            household.notes.check(assign::clear(&mut draft, name));
        }
        assign::finish(household, &draft, &files)?;
        if draft.is_untouched() {
            return Err(invalid(
                "Nothing to change. Give fields with values, or empty some with clear_fields.",
            ));
        }
        let given = line.fields.given(&draft, &line.clear_fields);
        let typed = |column| given.iter().find(|it| it.0.name() == column).map(|it| it.1);
        if draft.is_of(&catalog::ENTRIES) {
            let (price, has_due) = (typed(columns::PRICE.0), typed(columns::DUE.0).is_some());
            let said = Correction { price, has_due, is_confirmed: self.is_confirmed };
            said.check(household, &draft, &stock)?;
        } else if draft.is_of(&catalog::SHOPPING_ITEMS) && !self.is_confirmed {
            rules::shopping_item::keep_name(&draft)?;
        }
        let Revision { draft, mut ops, shelf } = rules::revise(household, draft, &stock)?;
        household.notes.checked()?;
        self.claims.saving(number, &draft, &ops)?;
        self.follow_stock(&draft, shelf, &mut ops)?;
        if number.is_some() {
            batch::show_to_later_lines(household, &draft);
        }
        new.add_steps(&mut self.plan);
        let step = self.plan.step(number, lookup::label(household, &records, &draft.row), ops);
        self.drafts.push((step, draft));
        Ok(())
    }

    /// `shelf` knows nothing of earlier lines, whose edits may have merged this entry with another.
    fn follow_stock(&mut self, draft: &Draft, shelf: Shelf, ops: &mut Vec<Op>) -> Result<()> {
        let known = self.plan.shelf.products();
        if !shelf.products().iter().any(|product| known.contains(product)) {
            self.plan.shelf.adopt(shelf);
            return Ok(());
        }
        let (before, after): (Entry, Entry) = (draft.stored(), draft.typed());
        let holds = |shelf: &Shelf, entry: &Entry| {
            let is_it = |it: &Entry| (it.id, it.amount) == (entry.id, entry.amount);
            shelf.rows(entry.product).iter().any(|it| is_it(it) && Lot::from(it) == entry.into())
        };
        let mut edits = vec![(before, after)];
        edits.extend(ops.iter().filter_map(|op| match op {
            Op::Stock(Action::Edit(edit)) => Some((edit.before.clone(), edit.after.clone())),
            _ => None,
        }));
        let has_values = !draft.user_values().is_empty();
        // An earlier item has corrected the same purchase in the same way.
        if !has_values && edits.iter().all(|(_, after)| holds(&self.plan.shelf, after)) {
            ops.clear();
            return Ok(());
        }
        for (before, after) in &edits {
            if has_values || !holds(&self.plan.shelf, before) {
                return Err(Code::Conflict.because(
                    "An earlier item may change this entry, or merge it with another. Send this item in a second call.",
                ));
            }
            self.plan.shelf.edit(after);
        }
        Ok(())
    }
}

#[cfg(test)]
#[path = "record_update_test.rs"]
mod tests;

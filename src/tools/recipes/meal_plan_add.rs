use std::collections::BTreeSet;

use super::meal_copy::{Shift, copied};
use crate::grocy::columns::{DAY, MEAL_SERVINGS, NOTE, PRODUCT, RECIPE, SECTION};
use crate::grocy::{Row, not_done};
use crate::model::kitchen::{Meal, ShownMeal};
use crate::model::quantity::Said;
use crate::problem::Problem;
use crate::rules::new_things::NewThings;
use crate::tools::new_product::NewProduct;
use crate::tools::prelude::*;
use crate::values::Period;
use crate::values::dates::PlannedDays;

const FEW_MEALS: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct MealPlanAdd {
    #[serde(default)]
    items: Batch<MealItem>,
    /// The week to copy: "last week", or its first day.
    copy_from: Option<String>,
    /// Where to: "next week", or its first day. A line takes the place of its day's copy.
    copy_to: Option<String>,
    /// Create new sections and products.
    #[serde(default)]
    create_missing: bool,
}

#[derive(Deserialize, JsonSchema)]
struct MealItem {
    /// A date, +3d or friday.
    #[schemars(transform = Rule::NeverDropped)]
    day: String,
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("product"))]
    recipe: Option<String>,
    /// In place of recipe, with amount and unit.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("recipe"))]
    product: Option<String>,
    /// With copy_from, in place of recipe: the day whose meals to take.
    #[schemars(transform = Rule::NeverShared)]
    meal: Option<String>,
    /// Alone, a dish with no recipe.
    #[schemars(transform = Rule::Verbatim)]
    note: Option<String>,
    /// Of a recipe.
    #[schemars(transform = Rule::ZeroIsAbsent, transform = Rule::GivesWayTo("product"))]
    servings: Option<Number>,
    /// Of a product. Bare, it counts stock units, even packs. Weights and volumes need unit.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::ZeroMayBeFiller)]
    #[schemars(transform = Rule::GivesWayTo("recipe"))]
    amount: Option<Number>,
    #[schemars(transform = Rule::GivesWayTo("recipe"))]
    unit: Option<String>,
    /// What one unit holds: "400 g".
    #[schemars(transform = Rule::GivesWayTo("unit"), transform = Rule::GivesWayTo("recipe"))]
    each: Option<String>,
    /// Of the day, if household lists any.
    section: Option<String>,
    #[serde(flatten)]
    details: NewProduct,
}

impl WriteTool for MealPlanAdd {
    const NAME: &'static str = "meal_plan_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "overview" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Plan one meal or a week of meals, or copy a week. \
        {items:[{day:\"friday\",recipe:\"Pizza\",servings:4},{day:\"saturday\",note:\"Eating out\"}]}. \
        With two days swapped: {copy_from:\"last week\",copy_to:\"next week\",items:[{day:\"tuesday\",meal:\"wednesday\"},{day:\"wednesday\",meal:\"tuesday\"}]}.";
    /// The meals to come, and those of the days that are copied from and to.
    type Data = Vec<Row>;
    type Answer = Items<Undoable<ShownMeal>>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Vec<Row>)> {
        let lines = self.items.each(|line| line);
        let names = Names {
            products: lines.iter().filter_map(|line| line.product.as_deref()).collect(),
            recipes: lines.iter().filter_map(|line| line.recipe.as_deref()).collect(),
            ..Names::default()
        };
        let mut tables = NewThings::tables(
            self.create_missing || lines.iter().any(|it| it.details.new || it.each.is_some()),
        );
        tables.push(&catalog::SECTIONS);
        // Today is not known before the first answer, and most plans have few open meals.
        let open = not_done(&catalog::MEALS);
        together!(
            naming = grocy.household_naming(&names, &tables),
            latest = grocy.all::<Row>(open.clone().newest_first().at_most(FEW_MEALS)),
        );
        let (mut household, named) = naming;
        let today = household.clock.today();
        let coming = (latest.len() == FEW_MEALS).then(|| open.filter(DAY, ">=", today));
        let periods = self.shift(&household)?.into_iter().flat_map(|it| [it.source, it.target]);
        let of_days = |days: Period| {
            catalog::MEALS.rows().filter(DAY, ">=", days.from).filter(DAY, "<=", days.to)
        };
        together!(
            rows = grocy.all_of::<Row>(periods.map(of_days).chain(coming).collect()),
            _named = grocy.add_products(&mut household, named)
        );
        rows.extend(latest.into_iter().filter(|row| row.get(DAY) >= Some(today)));
        rows.sort_by_key(|row| (row.get(DAY), row.id::<Meal>()));
        rows.dedup_by_key(|row| row.id::<Meal>());
        if self.copy_from.is_some() {
            let meals: Vec<Meal> = rows.iter().cloned().map(Meal::from).collect();
            grocy.add_dishes(&mut household, &meals).await?;
        }
        Ok((household, rows))
    }

    fn plan(&self, household: &mut Household, rows: Vec<Row>) -> Result<Planned<Self::Answer>> {
        let (shift, mut plan, mut drafts) = (self.shift(household)?, Plan::default(), Vec::new());
        let (mut things, mut swapped) = (NewThings::new(self.create_missing), Vec::new());
        let mut days = shift.map(|it| PlannedDays::starting(it.target.from)).unwrap_or_default();
        for (notes, line) in self.items.lines(&household.notes) {
            line.provide(household, &notes, &mut things);
            things.add_steps(&mut plan);
            let own = match line.meal {
                None => Vec::from_iter(line.draft(household, &notes, &mut days)),
                Some(_) => {
                    notes.check(line.copies(household, shift, &rows, &mut days)).unwrap_or_default()
                }
            };
            let takes_the_day = line.meal.is_some() && line.section.is_none();
            swapped.extend(own.iter().filter(|_| takes_the_day).filter_map(|it| it.row.get(DAY)));
            drafts.extend(own.into_iter().map(|draft| (notes.clone(), draft)));
        }
        if let Some(shift) = shift {
            add_copies(household, (shift, &swapped), &rows, &mut drafts)?;
        }
        let stored: Vec<Meal> = rows.into_iter().map(Meal::from).collect();
        let mut items = Vec::new();
        for (notes, mut draft) in drafts {
            let ops = rules::save(household, &notes, &mut draft);
            let meal = draft.typed::<Meal>();
            if let Some(planned) = stored.iter().find(|it| it.is_same_as(&meal)) {
                let is_copy = shift.is_some() && notes.line().is_none();
                if !is_copy && !planned.size().is_same_as(meal.size()) {
                    notes.refuse(ask_about_size(household, planned));
                }
                let cause = "Planned for that day already, and not added again";
                household.notes.warn_of(cause, meal.name(household));
                continue;
            }
            let meal = meal.shown(household);
            items.push((plan.step(notes.line(), &meal.name, ops), meal));
        }
        Ok(plan.answer(|report| Items { items: report.undoable(items) }))
    }
}

impl MealPlanAdd {
    fn shift(&self, household: &Household) -> Result<Option<Shift>> {
        match Shift::read(&household.clock, self.copy_from.as_deref(), self.copy_to.as_deref())? {
            None if self.items.is_empty() => Err(invalid("day is required.")),
            shift => Ok(shift),
        }
    }
}

/// Adds the copies that no line replaces. The `swapped` days have got all the meals of another.
fn add_copies(
    household: &Household,
    (shift, swapped): (Shift, &[Date]),
    rows: &[Row],
    drafts: &mut Vec<(Diagnostics, Draft)>,
) -> Result<()> {
    let notes = &household.notes;
    let stored: Vec<Meal> = rows.iter().cloned().map(Meal::from).collect();
    if stored.iter().all(|meal| shift.new_day(meal).is_none()) {
        return Err(Code::NotFound.because(format!("Nothing is planned from {}.", shift.source)));
    }
    let lines: Vec<Meal> = drafts.iter().map(|(_, draft)| draft.typed()).collect();
    for (notes, draft) in drafts.iter() {
        let line = draft.typed::<Meal>();
        if line.section.is_none() && line.day.is_some_and(|day| !swapped.contains(&day)) {
            let of_its_day = stored.iter().filter(|it| shift.new_day(it) == line.day);
            notes.check(require_one_section(household, &Vec::from_iter(of_its_day)));
        }
    }
    for (row, meal) in rows.iter().zip(&stored) {
        let Some(day) = shift.new_day(meal) else { continue };
        let replaces =
            |it: &Meal| it.day == Some(day) && (it.section.is_none() || it.section == meal.section);
        if day < household.clock.today() {
            notes.warn("Days that are past were not copied to.");
        } else if meal.name(household).is_empty() {
            notes.warn("A meal whose recipe or product is gone was not copied.");
        } else if !swapped.contains(&day) && !lines.iter().any(replaces) {
            drafts.push((notes.clone(), copied(row, day)));
        }
    }
    drafts.sort_by_key(|(_, draft)| draft.row.get(DAY));
    Ok(())
}

/// "Pizza on Friday, we'll be six" may change Friday's pizza, or add to it.
fn ask_about_size(household: &Household, planned: &Meal) -> Problem {
    Code::CheckNeeded
        .because(format!("{} is planned for that day already.", planned.name(household)))
        .with_advice("To change that meal's servings or amount, use record_update.")
        .with("planned", planned.shown(household))
}

/// "But pizza on Friday" does not say whether Friday's lunch goes too.
fn require_one_section(household: &Household, meals: &[&Meal]) -> Result<()> {
    let sections = meals.iter().filter_map(|it| household.sections.name_of(it.section));
    let sections = Vec::from_iter(BTreeSet::from_iter(sections));
    if sections.len() < 2 {
        return Ok(());
    }
    Err(Code::AmbiguousName
        .because(format!("The copy has several meals on that day: {}.", sections.join(", ")))
        .with_advice("Give the section that this line replaces, or a line for each."))
}

impl MealItem {
    fn provide(&self, household: &mut Household, notes: &Diagnostics, things: &mut NewThings) {
        things.named(household, notes, &catalog::SECTIONS, self.section.as_deref());
        if let Some(product) = self.product.as_deref() {
            things.line(
                household,
                notes,
                self.details.wanted(product, self.unit.as_deref(), self.each.as_deref()),
            );
        }
    }

    /// The meals of one of the copied days, on this line's day.
    fn copies(
        &self,
        household: &Household,
        shift: Option<Shift>,
        rows: &[Row],
        days: &mut PlannedDays,
    ) -> Result<Vec<Draft>> {
        let (clock, is_alone) = (&household.clock, self.recipe.is_none() && self.product.is_none());
        let Some((shift, typed)) = shift.zip(self.meal.as_deref()).filter(|_| is_alone) else {
            return Err(invalid("meal goes with copy_from, and in place of recipe or product."));
        };
        let (day, from) = (
            days.read(clock, "day", &self.day)?,
            PlannedDays::starting(shift.source.from).read(clock, "meal", typed)?,
        );
        let section = household.sections.find_optional(self.section.as_deref())?.map(|it| it.id);
        let servings = input::positive("servings", self.servings.as_ref())?;
        let is_meant = |row: &&Row| {
            let meal = Meal::from((*row).clone());
            (meal.day == Some(from) || shift.new_day(&meal) == Some(from))
                && shift.source.contains(meal.day)
                && (section.is_none() || meal.section == section)
        };
        let copy = |row| match (copied(row, day), servings) {
            (draft, Some(servings)) if !draft.lacks(RECIPE.0) => {
                draft.with(MEAL_SERVINGS, servings)
            }
            (draft, _) => draft,
        };
        let copies: Vec<Draft> = rows.iter().filter(is_meant).map(copy).collect();
        match copies.is_empty() {
            true => Err(Code::NotFound.because(format!("The copied days have no meal on {from}."))),
            false => Ok(copies),
        }
    }

    fn draft(
        &self,
        household: &Household,
        notes: &Diagnostics,
        days: &mut PlannedDays,
    ) -> Option<Draft> {
        let day = notes.check(days.read(&household.clock, "day", &self.day));
        // In January, last year's number is an easy slip.
        if let Some(day) = day.filter(|day| *day < household.clock.in_days(-31)) {
            notes.warn(format!("{day} is over a month ago. Today is {}.", household.clock.today()));
        }
        let section = notes.check(household.sections.find_optional(self.section.as_deref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let dish = notes.check(self.dish(household, notes))?;
        Some(
            dish.with(DAY, day?)
                .with(SECTION, section?.map(|it| it.id))
                .with(NOTE, note?.map(String::from)),
        )
    }

    fn dish(&self, household: &Household, notes: &Diagnostics) -> Result<Draft> {
        let servings = notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        let amount = notes.check(input::positive("amount", self.amount.as_ref())).flatten();
        let has_amount = self.amount.is_some() || self.unit.is_some() || self.each.is_some();
        let mut draft = Draft::new(Records::plain(&catalog::MEALS));
        match (&self.recipe, &self.product) {
            (Some(recipe), None) if !has_amount => {
                let recipe = household.recipes.find(recipe).map_err(|problem| {
                    problem.advising(Code::NoMatch, "A dish with no recipe is planned as a note.")
                })?;
                draft.set(RECIPE, recipe.id);
                draft.set(MEAL_SERVINGS, servings.unwrap_or(recipe.servings));
            }
            (None, Some(product)) if self.servings.is_none() => {
                let picked = products::find_active(household, product)?;
                let said = Said {
                    unit: self.unit.as_deref(),
                    each: self.each.as_deref(),
                    ..Said::default()
                };
                let quantity = match said.each {
                    None => quantity::measure_or_one(household, &picked, amount, said.unit)?,
                    Some(_) => quantity::measure_as_said(
                        household,
                        &picked,
                        amount.unwrap_or(Exact::ONE),
                        said,
                        Purpose::Other,
                    )?,
                };
                draft.set(PRODUCT, picked.product.id);
                rules::amounts::set(household, &mut draft, picked.product, &quantity);
            }
            (None, None) if self.note.is_some() && !has_amount && self.servings.is_none() => {}
            _ => {
                return Err(invalid(
                    "Give one of: recipe (with servings), product (with amount and unit), or a note alone.",
                ));
            }
        }
        Ok(draft)
    }
}

#[cfg(test)]
#[path = "meal_plan_add_test.rs"]
mod tests;

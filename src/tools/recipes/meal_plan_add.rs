use crate::grocy::columns::{DAY, MEAL_SERVINGS, NOTE, PRODUCT, RECIPE, SECTION};
use crate::model::kitchen::{Meal, ShownMeal};
use crate::model::quantity::Said;
use crate::rules::new_things::NewThings;
use crate::tools::new_product::NewProduct;
use crate::tools::prelude::*;
use crate::values::dates::PlannedDays;

#[derive(Deserialize, JsonSchema)]
pub struct MealPlanAdd {
    items: Batch<MealItem>,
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
    /// Alone, a dish with no recipe.
    #[schemars(transform = Rule::Verbatim)]
    note: Option<String>,
    /// Of a recipe.
    #[schemars(transform = Rule::ZeroIsAbsent, transform = Rule::GivesWayTo("product"))]
    servings: Option<Number>,
    /// Of a product. A bare number counts things. What is weighed or measured needs unit.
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
    const DESCRIPTION: &'static str = "Plan one meal or a week of meals. \
        {items:[{day:\"friday\",recipe:\"Pizza\",servings:4},{day:\"saturday\",note:\"Eating out\"}]}.";
    type Data = ();
    type Answer = Items<Undoable<ShownMeal>>;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, ())> {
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
        let (mut household, named) = grocy.household_naming(&names, &tables).await?;
        grocy.add_products(&mut household, named).await?;
        Ok((household, ()))
    }

    fn plan(&self, household: &mut Household, (): ()) -> Result<Planned<Self::Answer>> {
        let (mut plan, mut items) = (Plan::default(), Vec::new());
        let mut things = NewThings::new(self.create_missing);
        let mut days = PlannedDays::default();
        for (notes, line) in self.items.lines(&household.notes) {
            line.provide(household, &notes, &mut things);
            things.add_steps(&mut plan);
            let Some(mut draft) = line.draft(household, &notes, &mut days) else { continue };
            let ops = rules::save(household, &notes, &mut draft);
            let meal = draft.typed::<Meal>().shown(household);
            items.push((plan.step(notes.line(), &meal.name, ops), meal));
        }
        Ok(plan.answer(|report| Items { items: report.undoable(items) }))
    }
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
                let said =
                    Said { unit: self.unit.as_deref(), each: self.each.as_deref(), stock: None };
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

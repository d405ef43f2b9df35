use crate::grocy::columns::{DAY, MEAL_SERVINGS, NOTE, PRODUCT, RECIPE, SECTION};
use crate::model::kitchen::{Meal, ShownMeal};
use crate::model::quantity::Said;
use crate::rules::new_things::{NewThings, Wanted};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct MealPlanAdd {
    items: Batch<Line>,
    #[serde(default)]
    create_missing: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    day: String,
    recipe: Option<String>,
    product: Option<String>,
    note: Option<String>,
    servings: Option<Number>,
    amount: Option<Number>,
    unit: Option<String>,
    each: Option<String>,
    section: Option<String>,
    #[serde(default)]
    new: bool,
}

impl WriteTool for MealPlanAdd {
    const NAME: &'static str = "meal_plan_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "overview" };
    const DESCRIPTION: &'static str = "Plan one meal or a week of meals. \
        Item: {day:\"friday\",recipe:\"Pizza\",servings:4}; or a product with amount and unit; or a note, for a dish with no recipe. day: also a date, +3d.";
    type Answer = Items<Undoable<ShownMeal>>;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Self::Answer>> {
        home.narrow();
        home.work_out(|master| {
            let (mut plan, mut items) = (Plan::default(), Vec::new());
            let mut things = NewThings::new(self.create_missing);
            for (notes, line) in self.items.lines(&master.notes) {
                line.provide(master, &notes, &mut things);
                things.add_steps(&mut plan);
                let Some(mut draft) = line.draft(master, &notes) else { continue };
                let ops = rules::save(master, &notes, &mut draft);
                let meal = draft.typed::<Meal>().shown(master);
                items.push((plan.step(notes.line(), &meal.name, ops), meal));
            }
            Ok(plan.answer(|report| Items { items: report.undoable(items) }))
        })
        .await
    }
}

impl Line {
    fn provide(&self, master: &mut Master, notes: &Notes, things: &mut NewThings) {
        things.named(master, notes, &catalog::SECTIONS, self.section.as_deref());
        if let Some(product) = self.product.as_deref() {
            let (unit, each, is_new) = (self.unit.as_deref(), self.each.as_deref(), self.new);
            things.line(master, notes, Wanted { product, unit, each, is_new, ..Wanted::default() });
        }
    }

    fn draft(&self, master: &Master, notes: &Notes) -> Option<Draft> {
        let day = notes.check(master.when("day", &self.day, Looking::Ahead)).map(|(day, _)| day);
        let section = notes.check(master.sections.find_optional(self.section.as_deref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let dish = notes.check(self.dish(master, notes))?;
        Some(
            dish.with(DAY, day?)
                .with(SECTION, section?.map(|it| it.id))
                .with(NOTE, note?.map(String::from)),
        )
    }

    fn dish(&self, master: &Master, notes: &Notes) -> Result<Draft> {
        let servings = notes.check(input::positive("servings", self.servings.as_ref())).flatten();
        let amount = notes.check(input::positive("amount", self.amount.as_ref())).flatten();
        let has_amount = self.amount.is_some() || self.unit.is_some() || self.each.is_some();
        let mut draft = Draft::new(Records::plain(&catalog::MEALS));
        match (&self.recipe, &self.product) {
            (Some(recipe), None) if !has_amount => {
                let recipe = master.recipes.find(recipe).map_err(|problem| {
                    problem.advising(Code::NoMatch, "A dish with no recipe is planned as a note.")
                })?;
                draft.set(RECIPE, recipe.id);
                draft.set(MEAL_SERVINGS, servings.unwrap_or(recipe.servings));
            }
            (None, Some(product)) if self.servings.is_none() => {
                let picked = products::find_active(master, product)?;
                let said =
                    Said { unit: self.unit.as_deref(), each: self.each.as_deref(), stock: None };
                let typed = self.amount.as_ref().map_or("", Number::as_typed);
                quantity::warn_of_thousands(master, picked.product, typed, said);
                let quantity = match said.each {
                    None => quantity::measure_or_one(master, &picked, amount, said.unit)?,
                    Some(_) => quantity::measure_as_said(
                        master,
                        &picked,
                        amount.unwrap_or(Exact::ONE),
                        said,
                        Purpose::Other,
                    )?,
                };
                draft.set(PRODUCT, picked.product.id);
                rules::amounts::set(master, &mut draft, picked.product, &quantity);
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

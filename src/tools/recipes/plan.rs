use super::{Meal, Recipe, recipes};
use crate::tools::household::Table;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct MealPlanAdd {
    items: Batch<Line>,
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
    section: Option<String>,
}

impl Tool for MealPlanAdd {
    const NAME: &'static str = "meal_plan_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "overview" };
    const DESCRIPTION: &'static str = "Plan one meal or a week of meals. \
        Item: {day:\"friday\",recipe:\"Pizza\",servings:4}; or a product with amount and unit; or a note. day: YYYY-MM-DD, tomorrow, +3d, weekday.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(clock = call.clock(), recipes = recipes(call));
        let mut planned = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            if let Some((meal, fields)) = line.resolve(call, clock, &recipes).await {
                planned.push((
                    Step::new(number, meal.name(call, &recipes).await?),
                    meal.shown(call, &recipes).await?,
                    meal,
                    fields,
                ));
            }
        }

        call.begin(planned.iter().map(|(step, ..)| Step::new(step.line, &step.what)))?;
        let mut ids = Vec::new();
        for (.., fields) in &planned {
            ids.push(call.create("meal_plan", fields.clone()).await?);
            call.step_done();
        }

        if let Some(stored) =
            call.read_back(call.grocy.among::<Meal>(table("meal_plan"), "id", &ids).await)
        {
            let gist = |meal: &Meal| (meal.day, meal.recipe, meal.product, meal.section);
            call.verify(planned.iter().zip(&ids).all(|((_, _, meant, _), id)| {
                stored.iter().any(|meal| meal.id == *id && gist(meal) == gist(meant))
            }));
        }
        Ok(
            json!({"items": planned.into_iter().zip(ids).map(|((_, shown, ..), id)| joined(shown, json!({"id": id}))).collect::<Value>()}),
        )
    }
}

impl Line {
    async fn resolve(
        &self,
        call: &Call,
        clock: &Clock,
        recipes: &Table<Recipe>,
    ) -> Option<(Meal, Value)> {
        let day = call.check(clock.day("day", &self.day, Looking::Ahead));
        let section = call.check(call.optional(call.sections(), self.section.as_deref()).await);
        let note = call.check(Plain::optional("note", self.note.as_deref()));
        let dish = call.check(self.dish(call, recipes).await)?;
        let note = note?;
        let fields = joined(
            dish,
            json!({"day": day?.to_string(), "section_id": section?.map(|section| section.id)}),
        );
        let meal = Meal::from(Row::of(joined(
            fields.clone(),
            json!({"note": note.as_ref().map(Plain::as_str)}),
        ))?);
        Some((meal, joined(fields, json!({"note": note.as_ref().map(Plain::sent)}))))
    }

    async fn dish(&self, call: &Call, recipes: &Table<Recipe>) -> Result<Value> {
        let servings = call.check(input::positive("servings", self.servings.as_ref())).flatten();
        let amount = call.check(input::positive("amount", self.amount.as_ref())).flatten();
        let has_amount = self.amount.is_some() || self.unit.is_some();
        match (&self.recipe, &self.product) {
            (Some(recipe), None) if !has_amount => {
                let recipe = recipes.find(recipe)?;
                Ok(
                    json!({"type": "recipe", "recipe_id": recipe.id, "recipe_servings": number::sent(servings.unwrap_or(recipe.servings))}),
                )
            }
            (None, Some(product)) if self.servings.is_none() => {
                let picked = call.active_product(product).await?;
                let quantity = call.measure_or_one(&picked, amount, self.unit.as_deref()).await?;
                Ok(json!({
                    "type": "product",
                    "product_id": picked.product.id,
                    "product_amount": number::sent(quantity.in_stock_units()),
                    "product_qu_id": call.display_unit(picked.product, &quantity).await?,
                }))
            }
            (None, None) if self.note.is_some() && !has_amount && self.servings.is_none() => {
                Ok(json!({"type": "note"}))
            }
            _ => Err(invalid(
                "Give one of: recipe (with servings), product (with amount and unit), or a note alone.",
            )),
        }
    }
}

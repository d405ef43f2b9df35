//! An entry of the meal plan.

use super::{Cookbook, Need, Recipe};
use crate::tools::household::Table;
use crate::tools::prelude::*;

pub struct Meal {
    pub id: Id,
    pub day: Option<Date>,
    pub recipe: Option<Id>,
    pub servings: Decimal,
    pub product: Option<Id>,
    /// In stock units.
    pub amount: Decimal,
    pub note: Option<String>,
    pub section: Option<Id>,
    pub is_done: bool,
}

impl From<Row> for Meal {
    fn from(row: Row) -> Self {
        let is = |kind: &str| row.get("type") == kind;
        Self {
            id: row.id(),
            day: row.date("day"),
            recipe: row.integer("recipe_id").filter(|_| is("recipe")),
            servings: row
                .number("recipe_servings")
                .filter(|servings| *servings > Decimal::ZERO)
                .unwrap_or(Decimal::ONE),
            product: row.integer("product_id").filter(|_| is("product")),
            amount: row.amount("product_amount"),
            note: row.text("note"),
            section: row.integer("section_id").filter(|section| *section > 0),
            is_done: row.flag("done"),
        }
    }
}

impl Meal {
    pub async fn between(call: &Call, from: Date, to: Date) -> Result<Vec<Self>> {
        let mut meals: Vec<Self> = call
            .grocy
            .all(table("meal_plan").filter("day", ">=", from).filter("day", "<=", to))
            .await?;
        meals.sort_by_key(|meal| (meal.day, meal.section));
        Ok(meals)
    }

    /// For its own servings unless others are given.
    pub fn needs(&self, cookbook: &Cookbook, servings: Option<Decimal>) -> Vec<Need> {
        match (cookbook.recipes.by_id(self.recipe), self.product) {
            (Some(recipe), _) => cookbook.needs(recipe, servings.unwrap_or(self.servings)),
            (None, Some(product)) => vec![Need { product, amount: self.amount, ..Need::default() }],
            (None, None) => Vec::new(),
        }
    }

    pub async fn name(&self, call: &Call, recipes: &Table<Recipe>) -> Result<String> {
        let product = if self.product.is_some() {
            call.products().await?.name_of(self.product)
        } else {
            None
        };
        let note = || self.note.as_deref().map(|note| text::clipped(note, 500));
        Ok(recipes.name_of(self.recipe).or(product).or_else(note).unwrap_or_default())
    }

    pub async fn shown(&self, call: &Call, recipes: &Table<Recipe>) -> Result<Value> {
        let mut shown = json!({
            "id": (self.id != 0).then_some(self.id),
            "day": self.day.map(|day| day.to_string()),
            "name": self.name(call, recipes).await?,
            "servings": self.recipe.map(|_| figure(self.servings)),
            "note": self.note.as_deref().filter(|_| self.recipe.or(self.product).is_some()).map(|note| text::clipped(note, 200)),
            "done": when_true(self.is_done),
        });
        if self.product.is_some() {
            let unit = call.products().await?.by_id(self.product).map(|product| product.stock_unit);
            shown = joined(
                shown,
                json!({"amount": figure(self.amount), "unit": call.units().await?.name_of(unit)}),
            );
        }
        if self.section.is_some() {
            shown = joined(shown, json!({"section": call.sections().await?.name_of(self.section)}));
        }
        Ok(shown)
    }
}

use super::*;
use crate::tools::fixture::*;

impl InMemory<(Recipe, Row, Shelf)> for RecipeGet {
    fn data(&self, home: &Home, household: &Household) -> Result<(Recipe, Row, Shelf)> {
        let recipe = household.recipes.find(&self.recipe)?;
        Ok((recipe.clone(), home.row(&catalog::RECIPES, recipe.id), home.shelf()))
    }
}

#[test]
fn a_recipe_is_scaled_with_its_included_recipe() {
    Home::seeded().read::<RecipeGet>(json!({"recipe": "pizza", "servings": 4})).has(json!({
        "cookable": false, "instructions": "…2. Bake it hot.",
        "lacks": [{"name": "Mozzarella", "amount": 4}],
        "includes": [{"name": "Pizza dough", "servings": 4}],
    }));
}

#[test]
fn cost_and_calories_come_from_the_stock() {
    Home::seeded()
        .read::<RecipeGet>(json!({"recipe": "Omelette"}))
        .has(json!({"cost": 0.75, "calories_per_serving": 210}));
}

#[test]
fn a_recipe_whose_product_is_inactive_is_not_cookable() {
    Home::seeded()
        .changed("products", 27, json!({"active": 0}))
        .read::<RecipeGet>(json!({"recipe": "Fresh pesto"}))
        .has(json!({"cookable": false}))
        .warns("Pesto, which is inactive");
}

#[test]
fn long_instructions_continue_at_an_offset() {
    let home = Home::seeded().changed(
        "recipes",
        1,
        json!({"description": format!("{}The end.", "a".repeat(6000))}),
    );
    home.read::<RecipeGet>(json!({"recipe": "Omelette"})).has(json!({"text_offset": 6000}));
    home.read::<RecipeGet>(json!({"recipe": "Omelette", "text_offset": 6000}))
        .has(json!({"instructions": "The end.", "text_offset": null}));
}

#[test]
fn a_parent_has_the_calories_of_the_child_in_stock() {
    Home::seeded()
        .changed("products", 18, json!({"calories": 550}))
        .with("recipes", json!({"name": "Mousse"}))
        .with("recipes_pos", json!({"recipe_id": 6, "product_id": "<Chocolate>", "amount": 2}))
        .read::<RecipeGet>(json!({"recipe": "Mousse"}))
        .has(json!({"calories_per_serving": 1100}));
}

#[test]
fn amounts_that_are_kept_as_written_scale_too() {
    let texts = "<p><b>Other ingredients</b></p><ul><li>2 cups <b>water</b></li></ul>";
    Home::seeded()
        .changed("recipes", 1, json!({"description": texts}))
        .changed("recipes_pos", 1, json!({"variable_amount": "3-4"}))
        .read::<RecipeGet>(json!({"recipe": "Omelette", "servings": 2}))
        .has(json!({
            "ingredients": {"items": [{"amount": 6, "amount_text": "6-8"}]},
            "text_ingredients": [{"amount_text": "4 cups"}], "warnings": null,
        }));
}

use super::*;
use crate::tools::fixture::*;

impl InMemory<Shelf> for RecipeList {
    fn data(&self, home: &Home, _: &Household) -> Result<Shelf> {
        Ok(home.shelf())
    }
}

#[test]
fn a_product_that_is_listed_twice_is_needed_twice() {
    let line = |amount: i64| json!({"recipe_id": 6, "product_id": "<Eggs>", "amount": amount});
    Home::seeded()
        .with("recipes", json!({"name": "Egg on egg"}))
        .with("recipes_pos", line(3))
        .with("recipes_pos", line(2))
        .read::<RecipeList>(json!({"search": "Egg on egg"}))
        .has(json!({"items": [{"cookable": false, "lacks": [{"name": "Eggs", "amount": 1}]}]}));
}

#[test]
fn recipes_are_picked_by_an_ingredient_and_by_what_can_be_cooked() {
    Home::seeded()
        .read::<RecipeList>(json!({"ingredient": "Yeast", "cookable": true}))
        .lists(&["Pizza dough"]);
}

#[test]
fn an_ingredient_finds_every_recipe_with_any_such_thing() {
    let texts = "<p><b>Other ingredients</b></p><ul><li><b>pine nuts</b></li></ul>";
    let home = Home::seeded()
        .with_product("Chopped nuts", "Pack")
        .with_product("Cashew nuts", "Pack")
        .with("recipes_pos", json!({"recipe_id": 1, "product_id": "<Chopped nuts>", "amount": 1}))
        .with("recipes_pos", json!({"recipe_id": 2, "product_id": "<Cashew nuts>", "amount": 1}))
        .changed("recipes", 5, json!({"description": texts}));
    home.read::<RecipeList>(json!({"ingredient": "nuts"})).has(json!({"items": [
        {"with": ["pine nuts"]}, {"with": ["Chopped nuts"]}, {"with": ["Cashew nuts"]},
    ]}));
    home.read::<RecipeList>(json!({"ingredient": "quince"})).is_refused("NO_MATCH", "quince");
}

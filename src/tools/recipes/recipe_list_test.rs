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

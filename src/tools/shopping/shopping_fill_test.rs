use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for ShoppingFill {
    fn data(&self, home: &Home, household: &Household) -> Result<Data> {
        self.check_arguments(&household.notes);
        let (list, mut items) =
            (shopping::list(household, self.list.as_deref())?.clone(), home.open_items());
        items.retain(|item| item.list == list.id);
        let meals = if matches!(self.source, Source::MealPlan) {
            home.all(&catalog::MEALS)
        } else {
            Vec::new()
        };
        Ok(Data { list, items, meals, shelf: home.shelf(), usage: None })
    }
}

#[test]
fn a_list_is_filled_with_what_is_really_lacking() {
    Home::seeded()
        .write::<ShoppingFill>(json!({"source": "low_stock"}))
        .writes(&["PUT /objects/shopping_list/1 amount=2"]);
    Home::seeded()
        .write::<ShoppingFill>(json!({"source": "expired"}))
        .writes(&["POST /objects/shopping_list product_id=20; amount=1; shopping_list_id=1"]);
    Home::seeded()
        .write::<ShoppingFill>(json!({"source": "recipe", "recipe": "Pizza", "servings": 8}))
        .writes(&[
            "POST /objects/shopping_list product_id=10; amount=2; shopping_list_id=1",
            "POST /objects/shopping_list product_id=24; amount=8; shopping_list_id=1",
            "POST /objects/shopping_list product_id=3; amount=500; shopping_list_id=1",
            "POST /objects/shopping_list product_id=25; amount=1; shopping_list_id=1",
        ]);
}

#[test]
fn a_listed_child_counts_toward_its_parent_in_a_recipe() {
    Home::seeded()
        .with("recipes", json!({"name": "Mousse"}))
        .with(
            "recipes_pos",
            json!({"recipe_id": "<Mousse>", "product_id": "<Chocolate>", "amount": 9}),
        )
        .with("shopping_list", json!({"product_id": "<Dark chocolate>", "amount": 3}))
        .write::<ShoppingFill>(json!({"source": "recipe", "recipe": "Mousse"}))
        .writes(&["POST /objects/shopping_list product_id=17; amount=1"]);
}

#[test]
fn two_planned_meals_share_the_eggs_in_stock() {
    let planned = |home: Home, day: &str| {
        home.with("meal_plan", json!({"day": day, "type": "recipe", "recipe_id": "<Omelette>"}))
    };
    ["<+1>", "<+2>"]
        .into_iter()
        .fold(Home::seeded(), planned)
        .write::<ShoppingFill>(json!({"source": "meal_plan"}))
        .writes(&["POST /objects/shopping_list product_id=1; amount=2"]);
}

#[test]
fn a_recipe_must_be_named() {
    Home::seeded()
        .write::<ShoppingFill>(json!({"source": "recipe"}))
        .is_refused("INVALID_ARGUMENT", "recipe");
}

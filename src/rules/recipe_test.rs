use crate::tools::fixture::*;

#[test]
fn an_ingredient_whose_unit_is_cleared_is_shown_in_the_stock_unit() {
    Home::seeded()
        .changed("recipes_pos", 3, json!({"qu_id": "<Kilogram>"}))
        .clear("recipe_ingredients", "#3", &["qu_id"])
        .writes(&["PUT /objects/recipes_pos/3 qu_id=4"])
        .has(json!({"record": {"amount": 400}}));
}

#[test]
fn an_included_recipe_brings_its_servings_and_is_included_once() {
    let include = |outer: &str, inner: &str| {
        Home::seeded()
            .create("recipe_includes", json!({"recipe_id": outer, "includes_recipe_id": inner}))
    };
    include("Pizza", "Fresh pesto").writes(&["POST /objects/recipes_nestings servings=2"]);
    include("Pizza", "Pizza dough").is_refused("CONFLICT", "included already");
    include("Pizza dough", "Pizza").is_refused("INVALID_ARGUMENT", "include itself");
}

#[test]
fn the_bare_column_of_servings_cannot_say_whether_to_scale() {
    Home::seeded()
        .update("recipes", "Pancakes", json!({"base_servings": 6}))
        .is_refused("CHECK_NEEDED", "recipe_save");
}

#[test]
fn a_new_amount_replaces_the_words_that_stood_for_the_old_one() {
    Home::seeded()
        .changed("recipes_pos", 1, json!({"variable_amount": "3-4"}))
        .update("recipe_ingredients", "#1", json!({"amount": 5}))
        .writes(&["PUT /objects/recipes_pos/1 amount=5; variable_amount=null"]);
}

use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for RecipeList {
    fn data(&self, home: &Home, _: &Household) -> Result<Data> {
        Ok(Data { shelf: home.shelf(), served: BTreeMap::new(), last: home.last_bought() })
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

#[test]
fn tags_pick_recipes_and_without_looks_into_included_ones() {
    let tagged =
        |home: Home, (id, tags)| home.changed("recipes", id, json!({"userfields": {"tags": tags}}));
    let home = [(1, "Vegetarian, nut-free"), (4, "vegetarian"), (5, "vegetarian,nuts")]
        .into_iter()
        .fold(Home::seeded(), tagged)
        .with_product("Peanut oil", "Bottle")
        .with(
            "recipes_pos",
            json!({"recipe_id": "<Pizza dough>", "product_id": "<Peanut oil>", "amount": 1}),
        );
    home.read::<RecipeList>(json!({"tags": ["vegetarian"], "without": ["nuts"]})).has(json!({
        "items": [{"name": "Omelette", "cost": 0.75, "ingredients": ["Eggs"]}],
        "left_out": {"items": [{"ingredients": ["Peanut oil"]}, {"ingredients": ["nuts"]}]},
    }));
    home.read::<RecipeList>(json!({"tags": ["vegan"]}))
        .warns("Tags in use")
        .has(json!({"items": [], "untagged": {"items": [{"name": "Pancakes"}, {"name": "Pizza dough"}]}}));
}

#[test]
fn without_takes_several_words_in_one_text_and_the_name_of_a_group() {
    let without = |words| Home::seeded().read::<RecipeList>(json!({"without": [words]}));
    without("eggs, flour").lists(&["Fresh pesto"]);
    without("dairy").has(
        json!({"left_out": {"items": [{}, {"ingredients": ["Eggs", "Milk"]}, {"name": "Pizza"}]}}),
    );
}

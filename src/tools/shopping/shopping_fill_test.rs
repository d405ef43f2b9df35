use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for ShoppingFill {
    fn data(&self, home: &Home, household: &Household) -> Result<Data> {
        self.check_arguments(&household.notes);
        let (list, mut items) = (
            shopping::list(household, self.list.as_deref())?.clone(),
            home.all::<Item>(&catalog::SHOPPING_ITEMS),
        );
        items.retain(|item| item.list == list.id);
        let meals = if self.has_dishes() { home.all(&catalog::MEALS) } else { Vec::new() };
        let has_staples = matches!(self.source, Source::Usual | Source::All);
        let habits = if has_staples { home.habits() } else { Habits::default() };
        Ok(Data {
            list,
            items,
            cart: Vec::new(),
            meals,
            cooked: Vec::new(),
            shelf: home.shelf(),
            usage: None,
            habits,
        })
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

fn fill(home: &Home, recipe: &str) -> Outcome {
    home.write::<ShoppingFill>(json!({"source": "recipe", "recipe": recipe}))
}

#[test]
fn a_text_item_that_is_only_short_for_a_product_stays_as_it_is() {
    let home = Home::seeded()
        .with("recipes_pos", json!({"recipe_id": 1, "product_id": "<Olive oil>", "amount": 1}))
        .with("shopping_list", json!({"note": "oil"}));
    fill(&home, "Omelette").writes(&["POST /objects/shopping_list product_id=7; amount=1"]);
}

#[test]
fn a_recipe_that_lacks_nothing_holds_its_ingredients_for_a_week_or_until_it_is_cooked() {
    let note = "Nothing more to buy\nfor Omelette (serves 1)";
    fill(&Home::seeded(), "Omelette")
        .writes(&[&format!("POST /objects/shopping_list note={note}; done=1")]);
    let listed = |day: &str| {
        let row =
            json!({"note": note, "done": 1, "row_created_timestamp": format!("{day} 09:00:00")});
        Home::seeded().with("shopping_list", row)
    };
    let home = listed("<-1>");
    fill(&home, "Omelette").writes(&[]);
    fill(&home, "Pancakes").has(json!({"items": [{"amount": 3}], "also_for": ["Omelette"]}));
    fill(&listed("<-8>"), "Pancakes").lists(&[]);
    let arguments = json!({"source": "recipe", "recipe": "Pancakes"});
    home.write_with::<ShoppingFill>(arguments, |tool, household| {
        let (recipe, booked_at) = (Some(Id::stored(1)), Some(TODAY.at(8, 0, 0, 0)));
        let cooked = vec![Booking { recipe, booked_at, ..home.purchases().remove(0) }];
        Ok(Data { cooked, ..tool.data(&home, household)? })
    })
    .lists(&[]);
}

#[test]
fn a_recipe_and_the_meal_plan_do_not_count_on_the_same_eggs() {
    let meal = json!({"day": "<+1>", "type": "recipe", "recipe_id": 1, "recipe_servings": 2});
    let home = Home::seeded().with("meal_plan", meal);
    fill(&home, "Omelette").has(json!({"items": [{"name": "Eggs", "amount": 2}]}));
    fill(&home, "Pancakes").has(json!({"items": [{"name": "Eggs", "amount": 6}]}));
    let eggs = json!({"product_id": 1, "amount": 4, "note": "for Pancakes (serves 4)"});
    home.with("shopping_list", eggs)
        .write::<ShoppingFill>(json!({"source": "meal_plan"}))
        .writes(&["PUT /objects/shopping_list/3 amount=6"]);
}

#[test]
fn expired_stock_covers_neither_a_meal_nor_a_minimum() {
    let meal = json!({"day": "<+1>", "type": "product", "product_id": 20, "product_amount": 10});
    let home = Home::seeded()
        .with("meal_plan", meal)
        .changed("products", 20, json!({"min_stock_amount": 10}))
        .changed("products", 21, json!({"min_stock_amount": 0}));
    for source in ["meal_plan", "low_stock"] {
        home.write::<ShoppingFill>(json!({"source": source}))
            .writes(&["POST /objects/shopping_list product_id=20; amount=1"]);
    }
}

#[test]
fn a_range_that_was_kept_as_written_counts_as_its_lower_end() {
    let line = json!({
        "recipe_id": 1, "product_id": "<Tomato>", "amount": 0, "variable_amount": "8-10",
        "only_check_single_unit_in_stock": 1,
    });
    fill(&Home::seeded().with("recipes_pos", line), "Omelette")
        .writes(&["POST /objects/shopping_list product_id=9; amount=2"]);
}

#[test]
fn the_usual_shop_is_what_most_weeks_held_and_is_due_again() {
    let home = Home::seeded()
        .bought_before("Pesto", 2, &[34, 27, 20, 13, 6])
        .bought_before("Mozzarella", 1, &[34, 20, 6])
        .bought_before("Rice", 1, &[20]);
    home.write::<ShoppingFill>(json!({"source": "usual"}))
        .writes(&["POST /objects/shopping_list product_id=27; amount=2"])
        .has(json!({"items": [{"reason": "…5 of the last"}]}))
        .warns("suggestion");
    home.write::<ShoppingFill>(json!({"source": "usual", "to": "+10d"}))
        .lists(&["Mozzarella", "Pesto"]);
    let listed = home.with("shopping_list", json!({"product_id": "<Pesto>", "amount": 2}));
    listed.write::<ShoppingFill>(json!({"source": "usual"})).writes(&[]);
}

#[test]
fn forty_pints_in_three_weeks_make_a_weeks_worth() {
    Home::seeded()
        .with_product("Whole milk", "Bottle")
        .bought_before("Whole milk", 7, &[21, 18, 14, 11, 7, 4])
        .write::<ShoppingFill>(json!({"source": "all"}))
        .has(json!({"items": [{"name": "Butter"}, {"name": "Whole milk", "amount": 14}]}));
}

#[test]
fn next_weeks_meals_do_not_count_on_what_this_weeks_will_use() {
    let meal = |day: &str| json!({"day": day, "type": "recipe", "recipe_id": "<Pancakes>", "recipe_servings": 4});
    Home::seeded()
        .with("meal_plan", meal("<+1>"))
        .with("meal_plan", meal("<+5>"))
        .write::<ShoppingFill>(json!({"source": "meal_plan", "from": "next week"}))
        .has(json!({"items": [{"name": "Eggs", "amount": 4}], "also_for": ["Pancakes"]}));
}

#[test]
fn an_amount_that_cannot_be_held_against_the_stock_is_named() {
    let with = |text: &str| {
        let line = json!({"recipe_id": 1, "product_id": "<Tomato>", "amount": 0, "variable_amount": text, "only_check_single_unit_in_stock": 1});
        fill(&Home::seeded().with("recipes_pos", line), "Omelette")
    };
    with("2 kg").warns("enough for: 2 kg Tomato");
    with("1 tbsp").has(json!({"warnings": null}));
}

#[test]
fn an_item_with_a_note_is_named_where_a_dish_counts_on_it() {
    let item = json!({"product_id": "<Mozzarella>", "amount": 2, "note": "for Grandma"});
    fill(&Home::seeded().with("shopping_list", item), "Pizza").warns("Mozzarella (for Grandma)");
}

#[test]
fn what_was_listed_for_more_servings_or_a_far_meal_is_not_counted_again() {
    let planned = |day| {
        let meal =
            json!({"day": day, "type": "recipe", "recipe_id": "<Omelette>", "recipe_servings": 2});
        Home::seeded().with("meal_plan", meal)
    };
    planned("<+9>")
        .write::<ShoppingFill>(json!({"source": "meal_plan", "to": "+10d"}))
        .has(json!({"items": [{"name": "Eggs", "note": "for Omelette (serves 2)"}]}));
    // Four eggs are in stock, an omelette takes three, and pancakes for two take two.
    let listed = json!({"product_id": "<Eggs>", "amount": 8, "note": "for Omelette (serves 4)"});
    planned("<+2>")
        .with("shopping_list", listed)
        .write::<ShoppingFill>(json!({"source": "recipe", "recipe": "Pancakes", "servings": 2}))
        .writes(&["PUT /objects/shopping_list/3 amount=10"]);
}

#[test]
fn what_was_ticked_in_the_shop_counts_in_the_packs_that_the_list_said_to_buy() {
    let ticked = json!({"product_id": "<Eggs>", "amount": 1, "done": 1});
    let home = Home::seeded().with("shopping_list", ticked);
    let arguments = json!({"source": "recipe", "recipe": "Omelette", "servings": 4});
    let lists_eggs = |outcome: &Outcome| outcome.json["items"].to_string().contains("Eggs");
    assert!(lists_eggs(&home.write::<ShoppingFill>(arguments.clone())));
    let outcome = home.write_with::<ShoppingFill>(arguments, |tool, household| {
        let data = tool.data(&home, household)?;
        Ok(Data { cart: data.items.iter().filter(|it| it.is_done).cloned().collect(), ..data })
    });
    assert!(!lists_eggs(outcome.warns("counted as bought: Eggs")));
}

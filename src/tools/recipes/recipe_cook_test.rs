use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for RecipeCook {
    fn data(&self, home: &Home, _: &Household) -> Result<Data> {
        let (meals, counted) = (home.all(&catalog::MEALS), BTreeMap::new());
        Ok(Data {
            meals,
            shelf: home.shelf(),
            auto_listing: None,
            counted,
            last: home.last_bought(),
            unbooked: Vec::new(),
        })
    }
}

#[test]
fn cooking_for_two_uses_the_amounts_for_two() {
    Home::seeded().write::<RecipeCook>(json!({"recipe": "Pancakes", "servings": 2})).writes(&[
        "POST /stock/products/1/consume amount=2; recipe_id=2",
        "POST /stock/products/3/consume amount=200; recipe_id=2",
        "POST /stock/products/11/consume amount=0.5; recipe_id=2",
    ]);
}

#[test]
fn a_short_ingredient_stops_the_cooking_unless_that_is_allowed() {
    Home::seeded()
        .write::<RecipeCook>(json!({"recipe": "Pizza"}))
        .is_refused("INSUFFICIENT_STOCK", "Mozzarella");
    Home::seeded()
        .write::<RecipeCook>(json!({"recipe": "Pizza", "allow_partial": true}))
        .has(json!({"lacked": [{"name": "Mozzarella", "amount": 2}]}))
        .leaves("Flour", "1000")
        .leaves("Sieved tomatoes", "1");
}

#[test]
fn an_included_recipes_eggs_are_rounded_up_only_once_they_are_scaled() {
    Home::seeded()
        .with("recipes", json!({"name": "Batter"}))
        .with(
            "recipes_pos",
            json!({"recipe_id": 6, "product_id": "<Eggs>", "amount": 3, "round_up": 1}),
        )
        .with("recipes", json!({"name": "Waffles", "base_servings": 6}))
        .with("recipes_nestings", json!({"recipe_id": 7, "includes_recipe_id": 6, "servings": 1}))
        .write::<RecipeCook>(json!({"recipe": "Waffles", "servings": 4}))
        .leaves("Eggs", "2");
}

#[test]
fn cooking_a_meal_of_another_day_says_which_day_it_was_planned_for() {
    Home::seeded()
        .with("meal_plan", json!({"day": "<+6>", "type": "recipe", "recipe_id": "<Omelette>"}))
        .write::<RecipeCook>(json!({"meal": "Omelette"}))
        .warns("planned for 2026-03-12")
        .leaves("Eggs", "1");
}

#[test]
fn a_recipe_whose_product_is_inactive_is_not_cooked() {
    Home::seeded()
        .changed("products", 27, json!({"active": 0}))
        .write::<RecipeCook>(json!({"recipe": "Fresh pesto"}))
        .is_refused("CONFLICT", "inactive");
}

#[test]
fn of_a_recipe_that_makes_a_product_only_the_leftovers_are_stocked() {
    Home::seeded()
        .write::<RecipeCook>(
            json!({"recipe": "Fresh pesto", "leftovers": {"amount": 1, "location": "Freezer", "due": "+90d"}}),
        )
        .writes(&[
            "POST /stock/products/26/consume amount=1",
            "POST /stock/products/27/add amount=1; price=1; location_id=4",
            "PUT /objects/meal_plan/1 done=1",
        ]);
}

#[test]
fn cooking_by_name_takes_todays_planned_servings() {
    let planned = |home: Home, servings: i64| {
        let meal =
            json!({"day": "<+0>", "type": "recipe", "recipe_id": 2, "recipe_servings": servings});
        home.with("meal_plan", meal)
    };
    let home = planned(Home::seeded(), 2);
    home.write::<RecipeCook>(json!({"recipe": "Pancakes"}))
        .has(json!({"servings": 2, "meal_done": 2, "warnings": null}))
        .leaves("Eggs", "2");
    let home = planned(home, 3);
    home.write::<RecipeCook>(json!({"recipe": "Pancakes"})).is_refused("AMBIGUOUS_NAME", "today");
    home.write::<RecipeCook>(json!({"recipe": "Pancakes", "servings": 3}))
        .has(json!({"meal_done": 3}));
}

#[test]
fn cooking_leaves_what_has_expired() {
    let home = Home::seeded()
        .with("recipes", json!({"name": "Raita"}))
        .with("recipes_pos", json!({"recipe_id": 6, "product_id": "<Yoghurt>", "amount": 2}));
    home.write::<RecipeCook>(json!({"recipe": "Raita"}))
        .writes(&["POST /stock/products/20/consume amount=2; stock_entry_id=s20"]);
    home.write::<RecipeCook>(json!({"recipe": "Raita", "servings": 5}))
        .is_refused("INSUFFICIENT_STOCK", "has expired");
}

#[test]
fn a_recipe_that_is_written_for_grams_asks_about_two_servings() {
    let home = Home::seeded().changed("recipes", 5, json!({"product_id": 5, "base_servings": 800}));
    home.write::<RecipeCook>(json!({"recipe": "Fresh pesto", "servings": 2}))
        .is_refused("UNIT_NEEDED", "makes 800 Gram");
}

#[test]
fn an_amount_that_was_kept_as_written_counts_once_a_purchase_has_given_the_size() {
    let written = json!({"recipe_id": "<Sauce>", "product_id": "<Sieved tomatoes>", "amount": 0, "only_check_single_unit_in_stock": 1, "variable_amount": "400 g"});
    let home =
        Home::seeded().with("recipes", json!({"name": "Sauce"})).with("recipes_pos", written);
    home.write::<StockAdd>(
        json!({"product": "Sieved tomatoes", "amount": 1, "unit": "pack", "each": "400 g"}),
    )
    .writes(&["SET conversion Pack=400 Gram", "POST /stock/products/10/add amount=1"]);
    let size = json!({"product_id": "<Sieved tomatoes>", "from_qu_id": "<Pack>", "to_qu_id": "<Gram>", "factor": 400});
    home.with("quantity_unit_conversions", size)
        .write::<RecipeCook>(json!({"recipe": "Sauce"}))
        .leaves("Sieved tomatoes", "1");
}

#[test]
fn several_dishes_share_the_stock_and_each_keeps_its_day() {
    let planned =
        json!({"day": "<-3>", "type": "recipe", "recipe_id": "<Pancakes>", "recipe_servings": 1});
    let home = Home::seeded().with("meal_plan", planned);
    let both = |servings| json!({"items": [{"meal": "tuesday"}, {"recipe": "Omelette", "when": "monday", "servings": servings}]});
    home.write::<RecipeCook>(both(1))
        .writes(&[
            "POST /stock/products/1/consume amount=1",
            "POST /stock/products/3/consume amount=100",
            "POST /stock/products/11/consume amount=0.25",
            "PUT /objects/meal_plan/2 done=1",
            "POST /stock/products/1/consume amount=3",
            "POST /objects/meal_plan day=2026-03-02; done=1",
        ])
        .has(json!({"items": [{"when": "2026-03-03", "meal_done": 2}, {"when": "2026-03-02"}]}));
    home.write::<RecipeCook>(both(2)).is_refused("INSUFFICIENT_STOCK", "Item 2");
}

#[test]
fn a_past_day_dates_the_leftovers_and_is_not_booked_twice() {
    let leftovers = json!({"amount": 1, "location": "Fridge", "shelf_life_days": 3});
    Home::seeded()
        .write::<RecipeCook>(json!({"recipe": "Omelette", "when": "-2d", "leftovers": leftovers}))
        .has(json!({"produced": {"due": "2026-03-07"}}));
    let done = json!({"day": "<-2>", "type": "recipe", "recipe_id": "<Omelette>", "done": 1});
    let home = Home::seeded().with("meal_plan", done);
    let cook = |when| home.write::<RecipeCook>(json!({"recipe": "Omelette", "when": when}));
    cook("-2d").is_refused("CHECK_NEEDED", "already");
    cook("tomorrow").is_refused("INVALID_ARGUMENT", "still to come");
}

#[test]
fn changes_replace_add_and_skip_for_this_once() {
    let home =
        Home::seeded().with_product("Spelt", "Gram").stocked("Spelt", json!({"amount": 500}));
    let cook = |changes| {
        home.write::<RecipeCook>(json!({"recipe": "Pancakes", "servings": 2, "changes": changes}))
    };
    cook(json!([{"product": "flour", "use": "Spelt"}, {"product": "Milk", "skip": true}, {"product": "Eggs", "amount": 3}, {"product": "Tomato", "amount": 1}]))
        .has(json!({"used": [{"name": "Spelt", "amount": 200}, {"name": "Eggs", "amount": 3}, {"name": "Tomato", "amount": 1}]}));
    cook(json!([{"product": "Rice", "skip": true}])).is_refused("NO_MATCH", "no one ingredient");
    cook(json!([{"product": "Eggs", "use": "Spelt"}])).is_refused("UNIT_NEEDED", "stood for 2");
    cook(json!([{"product": "Milk", "amount": 0, "use": ""}]))
        .is_refused("INVALID_ARGUMENT", "skip");
    cook(json!([{"product": "Tomato"}])).is_refused("INVALID_ARGUMENT", "amount of Tomato");
}

#[test]
fn a_bare_change_of_what_the_recipe_weighs_is_asked_about() {
    let sugar = json!({"recipe_id": 1, "product_id": "<Sugar>", "amount": 0.1, "qu_id": "<Gram>"});
    let home = Home::seeded().with("recipes_pos", sugar);
    let cook =
        |change| home.write::<RecipeCook>(json!({"recipe": "Omelette", "changes": [change]}));
    cook(json!({"product": "Sugar", "amount": 150})).is_refused("UNIT_NEEDED", "unit");
    cook(json!({"product": "Sugar", "amount": 150, "unit": "g"})).leaves("Sugar", "1.85");
    cook(json!({"product": "Eggs", "amount": 1})).leaves("Eggs", "3");
}

#[test]
fn a_weekday_whose_coming_meal_is_nearer_than_its_last_is_asked_about() {
    let cook = |meal: &str, days: [&str; 2]| {
        let planned = |home: Home, day| {
            home.with("meal_plan", json!({"day": day, "type": "recipe", "recipe_id": "<Omelette>"}))
        };
        days.into_iter().fold(Home::seeded(), planned).write::<RecipeCook>(json!({"meal": meal}))
    };
    cook("saturday", ["<-6>", "<+1>"]).is_refused("DATE_NEEDED", "2026-02-28 or of 2026-03-07");
    cook("saturday", ["<-1>", "<+1>"]).warns("planned for 2026-03-07");
    cook("thursday", ["<-1>", "<+6>"]).has(json!({"when": "2026-03-05"}));
}

#[test]
fn leftovers_for_a_few_days_do_not_follow_the_last_ones_into_the_freezer() {
    let product = json!({"name": "Omelette", "location_id": "<Freezer>", "qu_id_stock": "<Portion>", "default_best_before_days_after_freezing": 90});
    let home =
        Home::seeded().with("quantity_units", json!({"name": "Portion"})).with("products", product);
    let keep = |days: i64| {
        home.write::<RecipeCook>(
            json!({"recipe": "Omelette", "leftovers": {"amount": 1, "shelf_life_days": days}}),
        )
    };
    keep(3).is_refused("DETAILS_NEEDED", "Freezer");
    keep(60).has(json!({"status": "preview"}));
}

#[test]
fn what_a_recipe_makes_needs_a_place_only_if_it_was_never_stocked() {
    let unplaced =
        json!({"location_id": 3, "default_consume_location_id": 3, "default_best_before_days": 30});
    let home = Home::seeded().with_product("Jam", "Piece").changed("products", 31, unplaced);
    let home = home.changed("recipes", 1, json!({"product_id": 31}));
    home.write::<RecipeCook>(json!({"recipe": "#1"})).is_refused("DETAILS_NEEDED", "no place yet");
    home.stocked("Jam", json!({"amount": 1}))
        .write::<RecipeCook>(
            json!({"recipe": "#1", "leftovers": {"amount": 1, "location": "Cellar"}}),
        )
        .writes(&["POST /stock/products/1/consume", "POST /stock/products/31/add"]);
}

#[test]
fn leftovers_that_need_no_names_do_not_excuse_another_line() {
    let own = json!({"amount": 1, "location": "Fridge", "shelf_life_days": 3});
    let other =
        json!({"product": "Huevos", "amount": 1, "location": "Fridge", "shelf_life_days": 3});
    let items = [own, other].map(|it| json!({"recipe": "Omelette", "leftovers": it}));
    Home::seeded()
        .write::<RecipeCook>(json!({"items": items, "allow_partial": true, "names_seen": "old"}))
        .is_refused("NAMES_NOT_SEEN", "");
}

#[test]
fn a_meal_that_is_told_late_takes_first_what_was_there_on_its_day() {
    let bought = |day, place| json!({"amount": 1, "purchased_date": day, "location_id": place});
    let home = Home::seeded()
        .with_product("Mince", "Pack")
        .stocked("Mince", bought("<-20>", "<Freezer>"))
        .stocked("Mince", bought("<+0>", "<Fridge>"))
        .with("recipes", json!({"name": "Ragout"}))
        .with("recipes_pos", json!({"recipe_id": 6, "product_id": "<Mince>", "amount": 1}));
    let cook = |when, servings| {
        home.write::<RecipeCook>(json!({"recipe": "Ragout", "when": when, "servings": servings}))
    };
    cook("-2d", 1).has(json!({"used": [{"taken_from": ["Freezer"]}], "warnings": null}));
    cook("today", 1).has(json!({"used": [{"taken_from": ["Fridge"]}]}));
    cook("-2d", 2).warns("for a later day");
}

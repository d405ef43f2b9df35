use super::*;
use crate::tools::fixture::*;

impl InMemory<Vec<Row>> for MealPlanAdd {
    fn data(&self, home: &Home, _: &Household) -> Result<Vec<Row>> {
        Ok(home.all(&catalog::MEALS))
    }
}

#[test]
fn a_recipe_a_product_and_a_note_are_planned_in_one_call() {
    Home::seeded()
        .write::<MealPlanAdd>(json!({"items": [
            {"day": "monday", "recipe": "Pizza", "section": "dinner"},
            {"day": "+1d", "product": "Flour", "amount": 0.2, "unit": "kg"},
            {"day": "+2d", "note": "Out"},
        ]}))
        .writes(&[
            "POST /objects/meal_plan day=2026-03-09; type=recipe; recipe_servings=2; section_id=2",
            "POST /objects/meal_plan day=2026-03-07; type=product; product_amount=200",
            "POST /objects/meal_plan day=2026-03-08; type=note; note=Out",
        ]);
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (json!({"day": "today", "product": "Coffee beans"}), "UNIT_NEEDED", "no usual pack size"),
        (json!({"day": "03/04/2027", "note": "Out"}), "DATE_NEEDED", "day first or month first"),
    ] {
        Home::seeded().write::<MealPlanAdd>(arguments).is_refused(code, saying);
    }
}

/// Today is Friday 6 March.
fn with_last_week() -> Home {
    let planned = |home: Home, (day, recipe): (i64, &str)| {
        let (day, recipe) = (format!("<{day:+}>"), format!("<{recipe}>"));
        home.with(
            "meal_plan",
            json!({"day": day, "type": "recipe", "recipe_id": recipe, "recipe_servings": 3, "done": 1}),
        )
    };
    [(-11, "Pizza"), (-10, "Omelette"), (-9, "Pancakes")].into_iter().fold(Home::seeded(), planned)
}

#[test]
fn a_week_is_copied_with_two_days_swapped_and_one_replaced() {
    with_last_week()
        .write::<MealPlanAdd>(json!({"copy_from": "last week", "copy_to": "next week", "items": [
            {"day": "wednesday", "meal": "tuesday"},
            {"day": "tuesday", "meal": "wednesday"},
            {"day": "friday", "note": "Out"},
        ]}))
        .has(json!({"items": [
            {"day": "2026-03-09", "name": "Pizza", "servings": 3, "done": null},
            {"day": "2026-03-10", "name": "Pancakes"},
            {"day": "2026-03-11", "name": "Omelette"},
            {"day": "2026-03-13", "name": "Out"},
        ]}));
}

#[test]
fn a_copy_adds_nothing_twice_and_nothing_to_the_past() {
    let pizza = json!({"day": "<+3>", "type": "recipe", "recipe_id": "<Pizza>", "section_id": -1});
    let home = with_last_week().with("meal_plan", pizza);
    let copy = |from, to| home.write::<MealPlanAdd>(json!({"copy_from": from, "copy_to": to}));
    copy("2026-02-23", "monday").lists(&["Omelette", "Pancakes"]).warns("not added again");
    copy("2026-02-24", "tomorrow").lists(&["Omelette"]);
    copy("last week", "this week").writes(&[]).warns("past");
    copy("this week", "last week").is_refused("INVALID_ARGUMENT", "past");
    copy("2026-01-05", "next week").is_refused("NOT_FOUND", "Nothing is planned");
}

#[test]
fn a_swap_takes_every_section_of_a_day() {
    let soup = json!({"day": "<-9>", "type": "note", "note": "Soup", "section_id": 1});
    let home =
        with_last_week().with("meal_plan", soup).changed("meal_plan", 3, json!({"section_id": 2}));
    let swap =
        json!([{"day": "tuesday", "meal": "wednesday"}, {"day": "wednesday", "meal": "tuesday"}]);
    home.write::<MealPlanAdd>(
        json!({"copy_from": "last week", "copy_to": "next week", "items": swap}),
    )
    .lists(&["Pizza", "Pancakes", "Soup", "Omelette"]);
}

#[test]
fn a_line_says_which_of_a_copied_days_meals_it_replaces() {
    let soup = json!({"day": "<-9>", "type": "note", "note": "Soup", "section_id": 1});
    let home =
        with_last_week().with("meal_plan", soup).changed("meal_plan", 4, json!({"section_id": 2}));
    let copy = |line| {
        home.write::<MealPlanAdd>(
            json!({"copy_from": "last week", "copy_to": "next week", "items": [line]}),
        )
    };
    copy(json!({"day": "wednesday", "note": "Out"})).is_refused("AMBIGUOUS_NAME", "Dinner, Lunch");
    copy(json!({"day": "wednesday", "note": "Out", "section": "Dinner"}))
        .lists(&["Pizza", "Omelette", "Out", "Soup"]);
}

#[test]
fn a_dish_that_its_day_has_already_is_not_planned_twice() {
    let pizza = json!({"day": "<+3>", "type": "recipe", "recipe_id": "<Pizza>", "recipe_servings": 2, "section_id": 2});
    let home = Home::seeded().with("meal_plan", pizza);
    let plan = |servings: Option<i64>, section: Option<&str>| {
        home.write::<MealPlanAdd>(
            json!({"day": "+3d", "recipe": "Pizza", "servings": servings, "section": section}),
        )
    };
    plan(None, None).writes(&[]).warns("not added again");
    plan(Some(2), Some("Dinner")).writes(&[]).warns("not added again");
    plan(Some(6), None).is_refused("CHECK_NEEDED", "planned for that day already");
    plan(Some(6), Some("Lunch")).lists(&["Pizza"]);
}

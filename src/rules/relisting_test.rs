use super::*;
use crate::catalog;
use crate::model::fixture::warnings;
use crate::tools::fixture::*;

/// The number of steps and the warnings, when 3 Butter become 2 and the minimum is 3.
fn run_low(item: serde_json::Value, in_stock: i64) -> (usize, String) {
    let home = Home::seeded().changed("shopping_list", 1, item);
    let shelf = |amount: i64| home.clone().changed("stock", 21, json!({"amount": amount})).shelf();
    let mut household = home.household();
    household.settings.self_filling_list = household.default_list;
    let listing =
        AutoListing { lists: household.lists.clone(), items: home.all(&catalog::SHOPPING_ITEMS) };
    let steps = steps(&mut household, Some(&listing), &shelf(in_stock), &shelf(in_stock - 1));
    (steps.len(), warnings(&household))
}

#[test]
fn only_a_ticked_product_that_has_just_run_low_is_listed_again() {
    for (item, in_stock, steps, warning) in [
        (json!({"done": 1}), 3, 1, "Low, so it is on Groceries again: Butter."),
        (json!({"done": 1}), 4, 0, ""),
        (json!({"done": 1}), 2, 0, ""),
        (json!({"done": 0}), 3, 0, ""),
        (json!({"product_id": "<Rice>"}), 3, 0, "Low, so Grocy puts it on Groceries: Butter."),
    ] {
        assert_eq!(run_low(item, in_stock), (steps, warning.to_owned()));
    }
}

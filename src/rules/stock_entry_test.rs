use crate::tools::fixture::*;

#[test]
fn an_entry_is_not_edited_away() {
    Home::seeded()
        .update("stock_entries", "#1", json!({"amount": 0}))
        .is_refused("INVALID_ARGUMENT", "stock_consume");
}

#[test]
fn a_corrected_price_is_that_of_a_pack() {
    for price in [json!(2.29), json!("$2.29 per pack"), json!("4.58/kg")] {
        Home::seeded()
            .update("stock_entries", "#5", json!({"price": price}))
            .writes(&["PUT /stock/entry/5 amount=1000; price=0.00458"])
            .has(json!({"record": {"price": 2.29, "price_unit": "Pack"}}));
    }
}

/// Entry #27 is opened, and #28 is the sealed rest.
fn split_purchase(product: &str, opened_due: &str) -> Home {
    Home::seeded()
        .stocked(product, json!({"amount": 1, "best_before_date": opened_due, "open": 1}))
        .stocked(product, json!({"amount": 3, "best_before_date": "<+20>"}))
}

#[test]
fn the_opened_part_of_a_purchase_with_no_price_is_named_though_it_is_due_sooner() {
    split_purchase("Mozzarella", "<+3>")
        .update("stock_entries", "#28", json!({"price": 2}))
        .warns("needs its own edit");
}

#[test]
fn a_corrected_due_date_names_the_opened_part_but_not_the_sealed_rest() {
    let home = split_purchase("Rice", "<+20>");
    home.update("stock_entries", "#28", json!({"best_before_date": "+15d"}))
        .warns("purchase: #27.");
    home.update("stock_entries", "#27", json!({"best_before_date": "+5d"}))
        .has(json!({"warnings": null}));
}

#[test]
fn with_no_price_a_frozen_part_is_of_the_purchase_and_one_due_later_elsewhere_is_not() {
    let bought = |home: Home, (amount, place, due): (i64, &str, &str)| {
        home.stocked(
            "Mozzarella",
            json!({"amount": amount, "location_id": place, "best_before_date": due}),
        )
    };
    [(6, "<Pantry>", "<+1>"), (7, "<Fridge>", "<+9>"), (2, "<Freezer>", "<+90>")]
        .into_iter()
        .fold(Home::seeded(), bought)
        .update("stock_entries", "#27", json!({"price": 2}))
        .warns("purchase: #29.");
}

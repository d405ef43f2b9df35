use super::*;
use crate::tools::fixture::*;

impl InMemory<(Shelf, Option<AutoListing>)> for StockOpen {
    fn data(&self, home: &Home, _: &Household) -> Result<(Shelf, Option<AutoListing>)> {
        Ok((home.shelf(), None))
    }
}

#[test]
fn opening_shortens_the_due_date_of_the_opened_bottle() {
    Home::seeded()
        .write::<StockOpen>(json!({"product": "Milk", "amount": 1}))
        .writes(&["POST /stock/products/11/open amount=1"])
        .has(json!({"due": "2026-03-09", "opened": 1, "in_stock": 7}));
}

#[test]
fn opening_something_that_is_weighed_opens_a_pack_of_it() {
    Home::seeded()
        .write::<StockOpen>(json!({"product": "Pasta"}))
        .writes(&["POST /stock/products/5/open amount=500"])
        .has(json!({"opened": 500}));
}

#[test]
fn a_parent_with_its_own_stock_stands_for_its_children_only_if_asked_to() {
    let home = Home::seeded().changed("products", 12, json!({"parent_product_id": "<Milk>"}));
    home.write::<StockOpen>(json!({"product": "Milk", "amount": 8}))
        .is_refused("INSUFFICIENT_STOCK", "substitute");
    home.write::<StockOpen>(json!({"product": "Milk", "amount": 8, "substitute": true}))
        .has(json!({"items": [{"name": "Milk", "amount": 7}, {"name": "Oat milk", "amount": 1}]}));
}

#[test]
fn nothing_is_opened_that_grocy_would_then_fail_to_move() {
    for (place, saying) in [(5, "Cellar is inactive"), (3, "Pantry is inactive")] {
        Home::seeded()
            .changed("products", 5, json!({"default_consume_location_id": 5, "move_on_open": 1}))
            .changed("locations", place, json!({"active": 0}))
            .write::<StockOpen>(json!({"product": "Pasta"}))
            .is_refused("CONFLICT", saying);
    }
}

#[test]
fn a_tare_product_is_not_opened() {
    Home::seeded()
        .write::<StockOpen>(json!({"product": "Coffee beans"}))
        .is_refused("INVALID_ARGUMENT", "tare weight");
}

#[test]
fn a_unit_that_does_not_convert_is_named_beside_another_problem() {
    let refusal = Home::seeded()
        .write::<StockOpen>(json!({"product": "Milk", "amount": 1, "unit": "cup", "due": "blah"}))
        .json;
    assert!(
        refusal["problems"].as_array().unwrap().iter().any(|it| it["code"] == "NO_CONVERSION"),
        "{refusal}"
    );
}

#[test]
fn with_no_amount_the_products_quick_amount_is_opened() {
    Home::seeded()
        .stocked("Mozzarella", json!({"amount": 20}))
        .changed("products", 24, json!({"quick_open_amount": 8}))
        .write::<StockOpen>(json!({"product": "Mozzarella"}))
        .has(json!({"amount": 8, "filled_in": ["amount: the quick open amount"]}))
        .writes(&["POST /stock/products/24/open amount=8"]);
}

#[test]
fn a_quick_amount_of_one_is_not_set() {
    Home::seeded()
        .changed("products", 5, json!({"quick_open_amount": 1}))
        .write::<StockOpen>(json!({"product": "Pasta"}))
        .writes(&["POST /stock/products/5/open amount=500"]);
}

#[test]
fn what_is_opened_out_of_the_freezer_needs_its_days() {
    let mince =
        json!({"name": "Mince", "location_id": 2, "qu_id_stock": 3, "default_best_before_days": 2});
    let home = Home::seeded().with("products", mince).stocked(
        "Mince",
        json!({"amount": 1, "location_id": "<Freezer>", "best_before_date": "<+180>"}),
    );
    let open = |days: Option<i64>| {
        home.write::<StockOpen>(
            json!({"product": "Mince", "to_location": "Fridge", "shelf_life_days": days}),
        )
    };
    open(None).is_refused("DETAILS_NEEDED", "once thawed");
    open(Some(1)).has(json!({"due": "2026-03-07", "location": "Fridge"}));
}

#[test]
fn an_estimate_on_opening_never_puts_the_date_off() {
    let home = Home::seeded().stocked("Pesto", json!({"amount": 1, "best_before_date": "<+4>"}));
    let open = |days| home.write::<StockOpen>(json!({"product": "Pesto", "shelf_life_days": days}));
    open(9).has(json!({"due": day(4)}));
    open(2).has(json!({"due": day(2)}));
}

#[test]
fn no_amount_is_a_pack_that_was_bought_and_never_an_ounce() {
    let bottle = json!({"product_id": "<Olive oil>", "from_qu_id": "<Bottle>", "to_qu_id": "<Litre>", "factor": 0.25});
    Home::seeded()
        .with("quantity_unit_conversions", bottle)
        .stocked("Olive oil", json!({"amount": 1}))
        .write::<StockOpen>(json!({"product": "Olive oil"}))
        .has(json!({"amount": 0.25}));
    let home = Home::seeded()
        .with("quantity_units", json!({"name": "Ounce"}))
        .with_product("Cereal", "Ounce");
    home.write::<StockAdd>(
        json!({"product": "Cereal", "amount": "18 oz", "unit_price": 3.49, "due": "+9d"}),
    )
    .is_refused("CHECK_NEEDED", "per 18 Ounce");
    home.stocked("Cereal", json!({"amount": 18}))
        .write::<StockOpen>(json!({"product": "Cereal"}))
        .is_refused("UNIT_NEEDED", "pack size");
}

#[test]
fn what_has_expired_is_opened_only_for_want_of_anything_else() {
    let open = |amount: i64| {
        Home::seeded().write::<StockOpen>(json!({"product": "Yoghurt", "amount": amount}))
    };
    open(1).has(json!({"due": "2026-03-18"}));
    open(10).has(json!({"opened": 10}));
}

#[test]
fn a_whole_pack_is_opened_or_moved_and_not_the_rest_of_an_old_one() {
    let home = Home::seeded()
        .changed("stock", 5, json!({"amount": 200, "best_before_date": "<+5>"}))
        .stocked("Pasta", json!({"amount": 500}));
    home.write::<StockOpen>(json!({"product": "Pasta"}))
        .writes(&["POST /stock/products/5/open amount=500; stock_entry_id=s27"]);
    home.write::<StockMove>(
        json!({"product": "Pasta", "amount": 1, "unit": "pack", "to_location": "Cellar"}),
    )
    .writes(&["POST /stock/products/5/transfer amount=500; stock_entry_id=s27"]);
}

#[test]
fn what_is_long_past_its_best_is_not_opened_or_frozen_beside_a_fresh_one() {
    for (due, taken) in [("<-2>", "2026-03-04"), ("<-20>", "2026-03-12")] {
        let old = json!({"amount": 1, "purchased_date": "<-30>", "best_before_date": due});
        let home = Home::seeded().with_product("Houmous", "Pot").stocked("Houmous", old);
        let home = home.stocked("Houmous", json!({"amount": 2, "best_before_date": "<+6>"}));
        home.write::<StockOpen>(json!({"product": "Houmous"})).has(json!({"due": taken}));
        let frozen = json!({"product": "Houmous", "amount": 1, "to_location": "Freezer", "shelf_life_days": 90});
        home.write::<StockMove>(frozen).has(json!({"due_was": taken}));
    }
}

#[test]
fn what_is_frozen_is_opened_last() {
    let butter = |place, due| json!({"amount": 1, "location_id": place, "best_before_date": due});
    Home::seeded()
        .with_product("Ghee", "Pack")
        .stocked("Ghee", butter("<Freezer>", "<+5>"))
        .stocked("Ghee", butter("<Fridge>", "<+9>"))
        .write::<StockOpen>(json!({"product": "Ghee"}))
        .writes(&["POST /stock/products/31/open amount=1; stock_entry_id=s28"]);
}

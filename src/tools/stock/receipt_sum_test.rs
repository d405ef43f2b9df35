use crate::tools::fixture::*;

fn receipt(total: f64, extras: serde_json::Value) -> Outcome {
    Home::seeded().write::<StockAdd>(json!({"receipt_total": total, "extras": extras, "items": [
        {"product": "Pesto", "amount": 2, "total_price": 5},
        {"product": "Rice", "amount": 1, "total_price": 2.5},
        {"product": "Potatoes", "amount": 1.234, "unit": "kg", "unit_price": 1.99},
    ]}))
}

#[test]
fn a_discount_is_spread_to_the_cent_and_other_extras_only_enter_the_sum() {
    let extras = json!([{"kind": "discount", "amount": -1}, {"kind": "deposit", "amount": 0.5},
        {"kind": "deposit", "amount": -0.25}, {"kind": "tax", "amount": 0.6}]);
    receipt(9.81, extras).has(json!({"spent": 8.96, "discount": 1, "not_booked": 0.85,
        "items": [{"unit_price": 2.25}, {"unit_price": 2.25}, {"price": null}]}));
}

#[test]
fn a_total_catches_a_misread_line_but_not_a_tills_rounding_or_tax_that_is_included() {
    receipt(9.95, json!([])).has(json!({"spent": 9.95}));
    receipt(9.96, json!([{"kind": "tax", "amount": 0.65}]))
        .has(json!({"spent": 9.96, "not_booked": null}));
    receipt(10.96, json!([])).has(json!({"code": "CHECK_NEEDED", "difference": 1}));
    receipt(1.0, json!([{"kind": "discount", "amount": 20}]))
        .is_refused("INVALID_ARGUMENT", "more than");
}

#[test]
fn a_negative_line_is_sent_to_extras() {
    Home::seeded()
        .write::<StockAdd>(json!({"product": "Coupon", "amount": 1, "total_price": "-$2"}))
        .is_refused("INVALID_ARGUMENT", "extras");
}

#[test]
fn a_discount_is_not_spread_over_only_some_of_the_lines() {
    let items = json!([{"product": "Butter", "amount": 2, "unit_price": 1.99}, {"product": "Pesto", "amount": 4}]);
    Home::seeded()
        .write::<StockAdd>(json!({"items": items, "extras": [{"kind": "discount", "amount": 2}]}))
        .is_refused("CHECK_NEEDED", "have no price");
}

#[test]
fn a_price_that_comes_from_the_total_is_checked_like_any_other() {
    let home = Home::seeded().stocked("Milk", json!({"amount": 1, "price": 1.19}));
    home.write::<StockAdd>(json!({"product": "Milk", "amount": 1, "receipt_total": 119}))
        .is_refused("CHECK_NEEDED", "That makes 119");
}

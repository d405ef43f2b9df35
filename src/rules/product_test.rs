use crate::tools::fixture::*;

#[test]
fn a_purchase_unit_needs_a_conversion() {
    let bought_by = |unit: &str| json!({"name": "A", "location": "Pantry", "stock_unit": "g", "qu_id_purchase": unit});
    Home::seeded()
        .create("products", bought_by("Pack"))
        .is_refused("NO_CONVERSION", "product_create");
    Home::seeded()
        .create("products", bought_by("kg"))
        .writes(&["POST /objects/products qu_id_stock=4; qu_id_purchase=5"]);
}

#[test]
fn a_family_has_one_level_and_says_who_does_not_count() {
    Home::seeded()
        .update("products", "Eggs", json!({"parent_product_id": "Dark chocolate"}))
        .is_refused("INVALID_ARGUMENT", "one level");
    Home::seeded()
        .update("products", "Rice", json!({"parent_product_id": "Chocolate"}))
        .warns("Rice does not count as Chocolate");
}

#[test]
fn days_in_place_of_never_date_the_stock() {
    Home::seeded()
        .changed("products", 1, json!({"default_best_before_days": -1}))
        .stocked("Eggs", json!({"amount": 1, "best_before_date": "2999-12-31"}))
        .update("products", "Eggs", json!({"default_best_before_days": 7}))
        .writes(&["PUT /objects/products/1", "PUT /stock/entry/27"]);
}

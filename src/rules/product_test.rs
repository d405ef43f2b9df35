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

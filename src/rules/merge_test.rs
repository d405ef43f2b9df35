use super::*;
use crate::tools::fixture::*;

fn merge(home: &Home, remove: &str, keep: &str) -> Outcome {
    merge_if(home, remove, keep, false)
}

fn merge_if(home: &Home, remove: &str, keep: &str, confirmed: bool) -> Outcome {
    let arguments =
        json!({"entity": "products", "keep": keep, "remove": remove, "confirmed": confirmed});
    home.write_with::<RecordMerge>(arguments, |_, household| {
        let find = |name| home.find(household, &Records::plain(&catalog::PRODUCTS), name);
        let (keep, remove) = (find(keep)?, find(remove)?);
        let shelf = home.shelf().only(&[keep.id(), remove.id()]);
        let is_unplaced = Product::from(keep.clone()).may_be_unplaced();
        Ok((keep, remove, Facts { shelf, is_unplaced, ..Facts::default() }))
    })
}

#[test]
fn a_merge_adds_up_the_stock() {
    merge_if(&Home::seeded(), "Oat milk", "Milk", true)
        .writes(&["POST /stock/products/11/merge/12"])
        .has(json!({"in_stock": 8, "no_undo": "A merge cannot be undone."}));
}

#[test]
fn products_of_different_units_are_not_merged_nor_one_with_itself() {
    merge(&Home::seeded(), "Potatoes", "Flour").is_refused("CONFLICT", "stocked in Gram");
    merge(&Home::seeded(), "Milk", "Milk").is_refused("INVALID_ARGUMENT", "the same record");
}

#[test]
fn a_merge_may_not_change_what_a_crate_of_either_product_is() {
    let fizzy =
        json!({"name": "Fizzy lemon", "location_id": 3, "qu_id_stock": 8, "qu_id_purchase": 10});
    let home = Home::seeded()
        .with("quantity_units", json!({"name": "Crate"}))
        .with("products", fizzy)
        .with("quantity_unit_conversions", json!({"from_qu_id": 10, "to_qu_id": 8, "factor": 12}));
    for (remove, keep) in [("Fizzy lemon", "Lemonade"), ("Lemonade", "Fizzy lemon")] {
        merge(&home, remove, keep).is_refused("CONFLICT", "1 Crate is 12 Bottle for Lemonade");
    }
}

#[test]
fn a_blank_product_takes_over_the_settings_of_the_one_that_is_merged_into_it() {
    let settings = json!({"description": "<p>Salted</p>", "picture_file_name": "butter.png"});
    let home = Home::seeded()
        .with_product("Spread", "Pack")
        .without_shelf_life("Spread")
        .changed("products", 21, settings);
    merge(&home, "Butter", "Spread").writes(&[
        "POST /stock/products/31/merge/21",
        "PUT /objects/products/31 description=<p>Salted</p>; picture_file_name=butter.png; \
         min_stock_amount=3; product_group_id=1; default_best_before_days=30",
    ]);
}

#[test]
fn a_merge_that_would_lose_a_value_asks() {
    merge(&Home::seeded(), "Oat milk", "Milk").has(json!({
        "code": "CHECK_NEEDED",
        "lost": [{"field": "default_best_before_days", "kept": 10, "removed": 120}],
    }));
}

#[test]
fn a_stand_in_for_a_place_is_no_setting() {
    let listed = json!({"name": "Spelt", "qu_id_stock": "<Gram>", "location_id": "<Fridge>", "default_consume_location_id": "<Fridge>"});
    let home = Home::seeded().with("products", listed).with_product("Rye", "Gram");
    merge(&home, "Spelt", "Rye").writes(&["POST /stock/products/32/merge/31"]);
    merge(&home, "Rye", "Spelt").writes(&[
        "POST /stock/products/31/merge/32",
        "PUT /objects/products/31 location_id=3; default_consume_location_id=null",
    ]);
}

use super::*;
use crate::tools::fixture::*;

impl InMemory<()> for ProductCreate {
    fn data(&self, _: &Home, _: &Household) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_new_product_gets_its_pack_size_and_a_minimum_in_packs() {
    let oats = json!({
        "name": "Quinoa", "stock_unit": "g", "location": "Pantry", "purchase_unit": "Pack",
        "stock_units_per_purchase_unit": 500, "min_stock": "2 packs",
    });
    Home::seeded().write::<ProductCreate>(oats).writes(&[
        "POST /objects/products name=Quinoa; qu_id_purchase=3; min_stock_amount=1000",
        "SET conversion of=Quinoa; Pack=500 Gram",
    ]);
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (
            json!({"name": "#1", "stock_unit": "Pack", "location": "Pantry"}),
            "INVALID_ARGUMENT",
            "taken for an id",
        ),
        (
            json!({"name": "Quinoa", "stock_unit": "g", "location": "Pantry", "min_stock": 1}),
            "UNIT_NEEDED",
            "min_stock_unit",
        ),
        (
            json!({"name": "Lentils", "location": "Pantry", "stock_unit": "g", "purchase_unit": "Pack"}),
            "NO_CONVERSION",
            "How many Gram",
        ),
        (
            json!({"name": "Egg", "stock_unit": "piece", "location": "Fridge"}),
            "NO_MATCH",
            "much like",
        ),
        (
            json!({"name": "Egg", "stock_unit": "piece", "create_missing": true}),
            "NO_MATCH",
            "much like",
        ),
        (
            json!({"name": "Mozarella", "stock_unit": "g", "create_missing": true}),
            "NO_MATCH",
            "new: true",
        ),
    ] {
        Home::seeded().write::<ProductCreate>(arguments).is_refused(code, saying);
    }
}

#[test]
fn a_near_twin_is_made_when_it_is_called_new() {
    let arguments = json!({
        "name": "Mozarella", "stock_unit": "g", "location": "Fridge",
        "new": true, "create_missing": true,
    });
    Home::seeded()
        .write::<ProductCreate>(arguments)
        .writes(&["POST /objects/products name=Mozarella; location_id=2"]);
}

#[test]
fn a_parent_may_be_set_up_after_its_child_in_the_same_call() {
    Home::seeded()
        .write::<ProductCreate>(json!({"items": [
            {"name": "Cashews", "location": "Pantry", "parent": "nut"},
            {"name": "Nuts", "location": "Pantry", "min_stock": 2},
        ]}))
        .lists(&["Cashews", "Nuts"])
        .writes(&[
            "POST /objects/products name=Nuts; min_stock_amount=2",
            "POST /objects/products name=Cashews; parent_product_id=31",
        ]);
}

#[test]
fn a_wrong_unit_does_not_hide_a_taken_barcode_or_a_name_given_twice() {
    Home::seeded().write::<ProductCreate>(json!({"items": [
    {"name": "Cola", "stock_unit": "Flagon", "location": "Pantry", "barcodes": "2000000000060"},
    {"name": "cola", "stock_unit": "Bottle", "location": "Pantry"},
]})).has(json!({"code": "CONFLICT", "problems": [
    {"item": 1, "code": "NO_MATCH"}, {"item": 1, "code": "CONFLICT"}, {"item": 2, "code": "CONFLICT"},
]}));
}

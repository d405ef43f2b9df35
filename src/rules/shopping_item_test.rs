use crate::tools::fixture::*;

#[test]
fn an_item_is_one_purchase_unit_on_the_usual_list() {
    Home::seeded()
        .create("shopping_items", json!({"product_id": "Eggs"}))
        .writes(&["POST /objects/shopping_list shopping_list_id=1; amount=10; qu_id=3"]);
}

#[test]
fn an_item_keeps_its_product_or_has_a_note() {
    Home::seeded()
        .clear("shopping_items", "#1", &["product_id"])
        .is_refused("INVALID_ARGUMENT", "shopping_add");
    Home::seeded()
        .clear("shopping_items", "#2", &["note"])
        .is_refused("INVALID_ARGUMENT", "product_id or a note");
}

#[test]
fn a_note_does_not_replace_the_name_of_a_text_item() {
    let home = Home::seeded().changed("shopping_list", 2, json!({"note": "Candles"}));
    let edit = |note| home.update("shopping_items", "#2", json!({"note": note}));
    edit("the red ones").is_refused("CHECK_NEEDED", "rename");
    edit("Red candles").writes(&["PUT /objects/shopping_list/2 note=Red candles"]);
}

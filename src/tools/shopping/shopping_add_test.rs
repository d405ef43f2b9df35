use super::*;
use crate::tools::fixture::*;

impl InMemory<Vec<Item>> for ShoppingAdd {
    fn data(&self, home: &Home, _: &Household) -> Result<Vec<Item>> {
        Ok(home.open_items())
    }
}

#[test]
fn half_a_pack_stays_half_a_pack() {
    Home::seeded()
        .write::<ShoppingAdd>(json!({"product": "Sugar", "amount": "0.5"}))
        .writes(&["POST /objects/shopping_list product_id=2; amount=0.5; shopping_list_id=1"]);
}

#[test]
fn with_no_amount_it_is_one_purchase_unit_and_other_things_go_on_as_text() {
    Home::seeded()
        .write::<ShoppingAdd>(
            json!({"items": [{"product": "Eggs"}, {"text": "Candles", "amount": 12, "note": "red"}]}),
        )
        .writes(&[
            "POST /objects/shopping_list product_id=1; amount=10; qu_id=3",
            "POST /objects/shopping_list note=Candles\nred; amount=12",
        ]);
}

#[test]
fn adding_again_keeps_the_note() {
    Home::seeded()
        .write::<ShoppingAdd>(json!({"product": "Butter", "amount": 2}))
        .writes(&["PUT /objects/shopping_list/1 amount=3"])
        .has(json!({"items": [{"amount": 3, "added": 2, "note": "salted"}]}));
}

#[test]
fn a_ticked_item_is_not_added_to() {
    Home::seeded()
        .changed("shopping_list", 1, json!({"done": 1}))
        .write::<ShoppingAdd>(json!({"product": "Butter", "amount": 2}))
        .writes(&["POST /objects/shopping_list product_id=21; amount=2"]);
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (json!({"product": "Potatoes", "amount": 2}), "UNIT_NEEDED", "in Kilogram"),
        (json!({"product": "12 Eggs"}), "NO_MATCH", ""),
        (json!({"product": "Milk 2l"}), "NO_MATCH", ""),
        (json!({"product": "Mozarella"}), "NO_MATCH", ""),
        (json!({"product": "4099999999990"}), "NO_MATCH", ""),
        (json!({"product": "Rice", "list": "Party"}), "NO_MATCH", "create_missing"),
    ] {
        Home::seeded().write::<ShoppingAdd>(arguments).is_refused(code, saying);
    }
}

#[test]
fn a_spoonful_of_what_is_stocked_in_litres_goes_in_the_note() {
    let listed = |amount: f64, unit: &str| {
        Home::seeded()
            .write::<ShoppingAdd>(json!({"product": "Olive oil", "amount": amount, "unit": unit}))
    };
    listed(20.0, "ml").has(json!({"items": [{"amount": null, "note": "0.02 Litre needed"}]}));
    listed(0.5, "l").has(json!({"items": [{"amount": 0.5, "unit": "Litre"}]}));
}

#[test]
fn a_new_wish_does_not_spread_to_what_is_listed() {
    Home::seeded()
        .write::<ShoppingAdd>(json!({"product": "Butter", "note": "unsalted"}))
        .writes(&["POST /objects/shopping_list note=unsalted"]);
}

#[test]
fn a_plain_loaf_is_not_lost_in_a_gluten_free_one() {
    let items = json!([{"product": "Bread", "note": "gluten free"}, {"product": "Bread"}]);
    Home::seeded().write::<ShoppingAdd>(json!({"items": items})).lists(&["Bread", "Bread"]);
    let butter = json!({"product": "Butter"});
    Home::seeded().write::<ShoppingAdd>(butter.clone()).warns("with the note \"salted\"");
    Home::seeded()
        .with("shopping_list", json!({"product_id": "<Butter>"}))
        .write::<ShoppingAdd>(butter)
        .writes(&["PUT /objects/shopping_list/3 amount=2"]);
}

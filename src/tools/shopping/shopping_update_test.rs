use super::*;
use crate::tools::fixture::*;
use crate::tools::shopping::shopping_remove::ShoppingRemove;

impl InMemory<Lists> for ShoppingUpdate {
    fn data(&self, home: &Home, household: &Household) -> Result<Lists> {
        Lists::new(household, self.list.as_deref(), home.all(&catalog::SHOPPING_ITEMS))
    }
}

#[test]
fn an_item_is_found_on_whichever_list_has_it_unless_a_list_is_named() {
    Home::seeded()
        .write::<ShoppingUpdate>(json!({"item": "light bulb", "done": true}))
        .writes(&["PUT /objects/shopping_list/2 done=1"])
        .has(json!({"list": "Hardware store"}));
    Home::seeded()
        .write::<ShoppingUpdate>(json!({"item": "light bulbs", "done": true, "list": "Groceries"}))
        .is_refused("NO_MATCH", "");
}

#[test]
fn setting_an_item_to_what_is_shown_changes_nothing() {
    Home::seeded()
        .with("shopping_list", json!({"product_id": "<Flour>", "amount": 333.333333333333}))
        .write::<ShoppingUpdate>(json!({"item": "Flour", "amount": "0.333333 kg"}))
        .writes(&[]);
}

#[test]
fn a_unit_that_does_not_convert_is_refused_with_advice() {
    Home::seeded()
        .write::<ShoppingUpdate>(json!({"item": "Butter", "amount": 3, "unit": "cup"}))
        .is_refused("NO_CONVERSION", "with each");
}

#[test]
fn a_note_is_text_even_if_it_reads_as_the_same_number() {
    Home::seeded()
        .changed("shopping_list", 1, json!({"note": "1.10"}))
        .write::<ShoppingUpdate>(json!({"item": "Butter", "amount": 1, "note": "1.1"}))
        .writes(&["PUT /objects/shopping_list/1 note=1.1"]);
}

#[test]
fn an_amount_that_only_the_note_holds_is_kept_and_not_added_to() {
    let note = "2 kg\nfor Pizza (serves 6)\nsmall";
    let home = Home::seeded()
        .with("shopping_list", json!({"product_id": "<Tomato>", "amount": 1, "note": note}));
    let noted = |note: &str| json!({"items": [{"amount": 1, "note": note}]});
    home.write::<ShoppingUpdate>(json!({"item": "Tomato", "amount": 3}))
        .is_refused("UNIT_NEEDED", "2 kg");
    home.write::<ShoppingUpdate>(json!({"item": "Tomato", "note": "ripe"}))
        .has(noted("2 kg\nfor Pizza (serves 6)\nripe"));
    home.write::<ShoppingUpdate>(json!({"item": "Tomato", "note": "3 kg"}))
        .has(noted("for Pizza (serves 6)\n3 kg"));
    home.write::<ShoppingAdd>(json!({"product": "Tomato", "amount": 3}))
        .writes(&["POST /objects/shopping_list amount=3"]);
    home.write::<ShoppingAdd>(json!({"product": "Tomato", "amount": "1 kg"}))
        .has(noted("3 kg\nfor Pizza (serves 6)\nsmall"));
    home.write::<ShoppingAdd>(json!({"product": "Tomato", "amount": "1 lb"}))
        .has(noted(&format!("{note}\n1 lb")));
    home.write::<ShoppingUpdate>(json!({"item": "Tomato", "amount": 1, "unit": "piece"}))
        .has(noted("for Pizza (serves 6)\nsmall"));
}

#[test]
fn a_false_that_may_be_filler_opens_an_item_only_where_it_is_all_that_is_said() {
    let filled = |note: &str| json!({"item": "Butter", "done": false, "amount": 0, "unit": "", "note": note});
    let ticked = Home::seeded().changed("shopping_list", 1, json!({"done": 1}));
    ticked.write::<ShoppingUpdate>(filled("")).writes(&["PUT /objects/shopping_list/1 done=0"]);
    ticked.write::<ShoppingUpdate>(filled("big")).is_refused("CHECK_NEEDED", "done: true");
    ticked
        .write::<ShoppingUpdate>(
            json!({"item": "", "done": false, "items": [{"item": "Butter", "note": "big"}]}),
        )
        .is_refused("CHECK_NEEDED", "done: true");
    Home::seeded()
        .write::<ShoppingUpdate>(filled("big"))
        .writes(&["PUT /objects/shopping_list/1 note=big"]);
}

#[test]
fn a_products_own_name_is_no_key_word_for_another() {
    let home = Home::seeded()
        .with("shopping_list", json!({"product_id": "<Sieved tomatoes>", "amount": 1}));
    let tick = |item: &str| home.write::<ShoppingUpdate>(json!({"item": item, "done": true}));
    tick("Tomato").is_refused("NO_MATCH", "Tomato is not listed").offers(&["Sieved tomatoes"]);
    tick("tomatoes").is_refused("NO_MATCH", "Tomato is not listed");
    tick("sieved").writes(&["PUT /objects/shopping_list/3 done=1"]);
}

#[test]
fn many_of_a_text_item_that_is_listed_in_kilograms_are_asked_about() {
    let home = Home::seeded()
        .with("shopping_list", json!({"note": "Mince", "amount": 1, "qu_id": "<Kilogram>"}));
    let update =
        |amount: i64| home.write::<ShoppingUpdate>(json!({"item": "Mince", "amount": amount}));
    update(750).is_refused("UNIT_NEEDED", "750 Kilogram");
    update(2).writes(&["PUT /objects/shopping_list/3 amount=2"]);
    Home::seeded()
        .with("shopping_list", json!({"note": "6 bananas", "amount": 1}))
        .write::<ShoppingUpdate>(json!({"item": "6 bananas", "amount": 8}))
        .is_refused("INVALID_ARGUMENT", "begins with its amount");
}

#[test]
fn a_key_word_ticks_only_as_it_is_written_and_removes_nothing() {
    let home = Home::seeded().with("shopping_list", json!({"note": "orange juice", "amount": 1}));
    let tick = |item: &str| home.write::<ShoppingUpdate>(json!({"item": item, "done": true}));
    tick("oranges").is_refused("NO_MATCH", "oranges is not listed");
    tick("juice").writes(&["PUT /objects/shopping_list/3 done=1"]);
    home.write::<ShoppingRemove>(json!({"item": "juice"})).offers(&["orange juice"]);
}

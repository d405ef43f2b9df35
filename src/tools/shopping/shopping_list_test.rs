use super::*;
use crate::tools::fixture::*;

impl InMemory<(Lists, LastBought, Vec<Aisles>)> for ShoppingList {
    fn data(&self, home: &Home, household: &Household) -> Result<(Lists, LastBought, Vec<Aisles>)> {
        Ok((
            Lists::new(household, self.list.as_deref(), home.open_items())?,
            home.last_bought(),
            home.all(&catalog::STORES),
        ))
    }
}

#[test]
fn a_list_is_priced_by_the_last_purchases_and_names_the_other_lists() {
    let home =
        Home::seeded().with("shopping_list", json!({"product_id": "<Flour>", "amount": 2000}));
    home.read::<ShoppingList>(json!({})).has(json!({
    "estimated_total": 2, "not_in_total": ["Butter"],
    "items": [{"name": "Flour", "amount": 2, "unit": "Kilogram", "cost": 2}, {"name": "Butter"}],
    "other_lists": [{"name": "Hardware store", "open": 1}],
}));
}

#[test]
fn an_unknown_store_is_refused() {
    Home::seeded()
        .read::<ShoppingList>(json!({"store": "Harrods"}))
        .is_refused("NO_MATCH", "Harrods");
}

#[test]
fn a_list_says_what_to_buy_in_whole_purchase_units() {
    for (product, amount, packs, pack) in [
        ("Coffee beans", 52.5, 53, "Gram"),
        ("Pasta", 998.0, 2, "Pack"),
        ("Pesto", 0.1, 1, "Pot"),
        ("Potatoes", 1.2, 2, "Kilogram"),
    ] {
        let home = Home::seeded()
            .changed("shopping_list", 1, json!({"done": 1}))
            .with("shopping_list", json!({"product_id": format!("<{product}>"), "amount": amount}));
        home.read_with::<ShoppingList>(json!({}), |tool, household| {
            household.settings.rounds_list_up = true;
            tool.data(&home, household)
        })
        .has(json!({"items": [{"name": product, "buy": {"amount": packs, "unit": pack}}]}));
    }
}

#[test]
fn rows_of_one_product_share_their_packs() {
    let row = |home: Home, amount: i64| {
        home.with("shopping_list", json!({"product_id": "<Eggs>", "amount": amount, "qu_id": 2}))
    };
    [2, 3, 6].into_iter().fold(Home::seeded(), row).read::<ShoppingList>(json!({})).has(json!({
        "estimated_total": 5,
        "items": [
            {"name": "Butter"},
            {"amount": 2, "buy": {"amount": 1}, "cost": 2.5},
            {"amount": 3, "buy": {"amount": 0}, "cost": 0},
            {"amount": 6, "buy": {"amount": 1}, "cost": 2.5},
        ],
    }));
}

#[test]
fn the_whole_list_follows_a_stores_aisles_as_a_person_has_typed_them() {
    let listed =
        |home: Home, name| home.with("shopping_list", json!({"product_id": format!("<{name}>")}));
    let home = ["Rice", "Yeast", "Tomato"].into_iter().fold(Home::seeded(), listed);
    let aisles = json!({"userfields": {"Aisles": "vegetables, Sweets\r\nDairy"}});
    let home = home.changed("shopping_locations", 1, aisles);
    for arguments in [json!({"store": "Corner shop"}), json!({})] {
        home.read::<ShoppingList>(arguments).lists(&["Tomato", "Butter", "Yeast", "Rice"]);
    }
}

#[test]
fn a_spoonful_is_shown_as_a_pack_or_else_in_the_note() {
    let home = Home::seeded()
        .changed("shopping_list", 1, json!({"done": 1}))
        .with("quantity_units", json!({"name": "Tablespoon"}))
        .with_product("Soy sauce", "Tablespoon")
        .with("shopping_list", json!({"product_id": "<Soy sauce>", "amount": 2}));
    let shown = |amount, unit| json!({"items": [{"amount": amount, "unit": unit, "note": "2 Tablespoon needed"}]});
    home.read::<ShoppingList>(json!({})).has(shown(None, None));
    let bottle = json!({"product_id": "<Soy sauce>", "from_qu_id": "<Bottle>", "to_qu_id": "<Tablespoon>", "factor": 16});
    home.with("quantity_unit_conversions", bottle)
        .read::<ShoppingList>(json!({}))
        .has(shown(Some(1), Some("Bottle")));
}

#[test]
fn an_amount_that_only_the_note_holds_is_not_priced_as_one() {
    Home::seeded()
        .with("shopping_list", json!({"product_id": "<Flour>", "amount": 2000}))
        .with("shopping_list", json!({"product_id": "<Eggs>", "amount": 1, "note": "2 kg"}))
        .read::<ShoppingList>(json!({}))
        .has(json!({"estimated_total": 2, "not_in_total": ["Butter", "Eggs"]}));
}

use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for StockCount {
    fn data(&self, home: &Home, _: &Household) -> Result<Data> {
        Ok(Data {
            shelf: home.shelf(),
            past: home.past(),
            unpriced: Vec::new(),
            auto_listing: None,
            habits: home.habits(),
        })
    }
}

#[test]
fn counting_one_place_books_only_its_difference() {
    Home::seeded()
        .write::<StockCount>(json!({"product": "Milk", "amount": 3, "location": "Pantry"}))
        .writes(&[
            "POST /stock/products/11/consume amount=2; transaction_type=inventory-correction",
        ])
        .has(json!({"items": [{"amount": 3, "was": 5, "in_stock": 5}]}));
}

#[test]
fn counting_what_is_shown_changes_nothing() {
    Home::seeded()
        .changed("stock", 21, json!({"amount": 0.666666666667}))
        .write::<StockCount>(json!({"product": "Butter", "amount": "0.666667"}))
        .writes(&[]);
}

#[test]
fn a_bare_number_of_what_is_weighed_is_asked_about_unless_it_is_zero() {
    Home::seeded()
        .write::<StockCount>(json!({"product": "Pasta", "amount": 2}))
        .is_refused("UNIT_NEEDED", "")
        .offers(&["Pack", "Gram"]);
    Home::seeded()
        .write::<StockCount>(json!({"product": "Potatoes", "amount": 0}))
        .leaves("Potatoes", "0");
}

#[test]
fn the_code_of_one_entry_is_not_counted() {
    Home::seeded()
        .write::<StockCount>(json!({"product": "grcy:p:11:abc", "amount": 1}))
        .is_refused("INVALID_ARGUMENT", "one entry");
}

#[test]
fn a_first_shelf_life_dates_the_stock_that_has_no_date() {
    let rice =
        json!({"amount": 2, "purchased_date": "2026-03-01", "best_before_date": "2999-12-31"});
    let home = Home::seeded().without_shelf_life("Rice").stocked("Rice", rice);
    let counted =
        home.write::<StockCount>(json!({"product": "Rice", "amount": 2, "shelf_life_days": 30}));
    assert!(
        counted.writes[1].1.contains(&"best_before_date=2026-03-31".to_owned()),
        "{:?}",
        counted.writes
    );
}

#[test]
fn all_else_in_the_place_is_gone_and_other_places_stay() {
    let home = Home::seeded().stocked("Milk", json!({"amount": 1, "location_id": "<Cellar>"}));
    let home = home.stocked("Rice", json!({"amount": 2, "location_id": "<Cellar>"}));
    let count = |mut arguments: serde_json::Value| {
        arguments["rest"] = "gone".into();
        home.write::<StockCount>(arguments)
    };
    count(json!({"location": "Cellar", "product": "Rice", "amount": 2}))
        .writes(&["POST /stock/products/11/consume amount=1; location_id=5"])
        .leaves("Milk", "7");
    count(json!({"location": "Cellar"})).lists(&["Milk", "Rice"]);
    count(json!({"product": "Rice", "amount": 2})).is_refused("INVALID_ARGUMENT", "needs location");
}

#[test]
fn a_doubt_that_a_count_settles_is_noted_on_the_product() {
    Home::seeded()
        .bought_before("Rice", 1, &[90])
        .write::<StockCount>(json!({"product": "Rice", "amount": 1}))
        .writes(&[
            "POST /objects/userfields entity=products; name=last_checked",
            "PUT /userfields/products/23 last_checked=2026-03-06",
        ]);
}

#[test]
fn what_turns_up_in_another_place_may_have_moved() {
    let count = |amount: i64, confirmed: bool| {
        let line = json!({"product": "Äpfel", "amount": amount, "location": "Fridge", "confirmed": confirmed});
        Home::seeded().write::<StockCount>(line)
    };
    count(8, false).is_refused("CHECK_NEEDED", "8 Piece of Äpfel in Pantry");
    let both = json!([{"amount": 5, "location": "Pantry"}, {"amount": 3, "location": "Fridge"}]);
    Home::seeded()
        .write::<StockCount>(json!({"product": "Äpfel", "items": both}))
        .is_refused("CHECK_NEEDED", "less in Pantry");
    count(8, true).leaves("Äpfel", "16");
    count(3, false).leaves("Äpfel", "11").warns("8 Piece of Äpfel in Pantry");
}

#[test]
fn a_count_that_chooses_among_places_says_where_the_rest_is() {
    Home::seeded()
        .write::<StockCount>(json!({"product": "Milk", "amount": 3}))
        .has(json!({"items": [{"locations": [{"amount": 3}]}]}));
}

#[test]
fn the_pack_of_the_size_that_is_named_is_the_one_that_is_meant() {
    let large = json!({"amount": 750, "note": "1 Pack = 750 Gram", "best_before_date": "<+5>"});
    let home = Home::seeded().stocked("Pasta", large);
    home.write::<StockCount>(
        json!({"product": "Pasta", "amount": 1, "unit": "pack", "each": "750 g"}),
    )
    .writes(&["POST /stock/products/5/consume amount=1000; stock_entry_id=s5"]);
    home.write::<StockConsume>(
        json!({"product": "Pasta", "amount": 0.5, "unit": "pack", "each": "500 g"}),
    )
    .writes(&["POST /stock/products/5/consume amount=250; stock_entry_id=s5"]);
}

#[test]
fn what_is_missing_or_thrown_away_is_the_stale_pack_and_not_the_fresh_open_one() {
    let home = Home::seeded()
        .stocked(
            "Mozzarella",
            json!({"amount": 1, "purchased_date": "<-50>", "best_before_date": "<-40>"}),
        )
        .stocked("Mozzarella", json!({"amount": 1, "open": 1, "best_before_date": "<+5>"}));
    let stale = ["POST /stock/products/24/consume amount=1; stock_entry_id=s27"];
    home.write::<StockCount>(json!({"product": "Mozzarella", "amount": 1})).writes(&stale);
    home.write::<StockConsume>(json!({"product": "Mozzarella", "amount": 1, "spoiled": true}))
        .writes(&stale);
}

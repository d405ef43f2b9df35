use super::*;
use crate::tools::fixture::*;
use crate::tools::stock::stock_count::StockCount;

impl InMemory<Data> for StockAdd {
    fn data(&self, home: &Home, _: &Household) -> Result<Data> {
        let booked =
            home.purchases().into_iter().filter(|it| it.purchased == Some(TODAY)).collect();
        let earlier = Earlier { booked, ..Earlier::default() };
        Ok(Data { shelf: home.shelf(), past: home.past(), earlier, open_items: home.open_items() })
    }
}

fn buy(arguments: serde_json::Value) -> Outcome {
    Home::seeded().write::<StockAdd>(arguments)
}

#[test]
fn packs_are_booked_as_pieces_at_the_price_of_a_piece() {
    buy(json!({"product": "Eggs", "amount": 2, "unit": "packs", "unit_price": "3.00"}))
        .writes(&["POST /stock/products/1/add amount=20; price=0.3; best_before_date=2026-03-27"])
        .has(json!({"items": [{"asked": "2 Pack", "in_stock": 24}]}));
}

#[test]
fn an_amount_may_hold_its_unit_and_a_price_its_currency() {
    buy(json!({"items": [
        {"product": "Flour", "amount": "2 kg", "unit_price": "$1.50"},
        {"product": "Eggs", "amount": "2 packs", "total_price": "6 USD"},
    ]}))
    .has(json!({"items": [{"amount": 2000, "unit_price": 0.0015}, {"amount": 20, "unit_price": 0.3}]}));
}

#[test]
fn beside_a_conversion_each_holds_for_its_line_alone() {
    buy(json!({"product": "Eggs", "amount": 1, "unit": "pack", "each": "6 pieces"}))
        .writes(&["POST /stock/products/1/add amount=6"]);
    buy(json!({"product": "Eggs", "amount": 1, "unit": "pack"})).leaves("Eggs", "14");
}

#[test]
fn a_unit_that_grocy_lacks_still_books_by_its_each() {
    buy(json!({"product": "Eggs", "amount": 1, "unit": "tray", "each": "30 pieces"}))
        .leaves("Eggs", "34")
        .warns("for this line alone");
}

#[test]
fn an_abbreviation_of_two_units_means_the_one_that_the_product_has() {
    Home::seeded()
        .with("quantity_units", json!({"name": "Packet"}))
        .write::<StockAdd>(json!({"product": "Eggs", "amount": 1, "unit": "pkg"}))
        .leaves("Eggs", "14");
}

#[test]
fn a_pound_is_sixteen_ounces_whatever_grocys_placeholder_says() {
    let cheddar = json!({"name": "Cheddar", "location_id": 2, "qu_id_stock": 10, "qu_id_purchase": 11, "default_best_before_days": 60});
    Home::seeded()
        .with("quantity_units", json!({"name": "Ounce"}))
        .with("quantity_units", json!({"name": "Pound", "name_plural": "Pounds"}))
        .with("products", cheddar)
        .write::<StockAdd>(json!({"product": "Cheddar", "amount": 2, "unit": "pounds"}))
        .leaves("Cheddar", "32");
}

#[test]
fn a_products_own_pack_size_beats_the_general_one() {
    let own = json!({"product_id": 7, "from_qu_id": "<Bottle>", "to_qu_id": "<Millilitre>", "factor": 250});
    let general = json!({"from_qu_id": "<Bottle>", "to_qu_id": "<Litre>", "factor": 0.75});
    Home::seeded()
        .with("quantity_units", json!({"name": "Millilitre"}))
        .with("quantity_unit_conversions", general)
        .with("quantity_unit_conversions", own)
        .write::<StockAdd>(json!({"product": "Olive oil", "amount": 2, "unit": "bottles"}))
        .leaves("Olive oil", "0.5");
}

#[test]
fn a_factor_of_one_that_may_be_a_placeholder_is_asked_about() {
    let placeholder = json!({"product_id": 9, "from_qu_id": 3, "to_qu_id": 2, "factor": 1});
    let home = Home::seeded()
        .changed("products", 9, json!({"qu_id_purchase": "<Pack>"}))
        .with("quantity_unit_conversions", placeholder);
    let buy = |each: Option<&str>| {
        home.write::<StockAdd>(
            json!({"product": "Tomato", "amount": 1, "unit": "pack", "each": each}),
        )
    };
    buy(None).is_refused("UNIT_NEEDED", "may be its placeholder");
    buy(Some("1 piece")).leaves("Tomato", "7");
    buy(Some("6 pieces")).leaves("Tomato", "12");
}

#[test]
fn a_crates_price_is_not_booked_for_one_bottle() {
    let water = json!({
        "name": "Water", "location_id": 5,
        "qu_id_stock": "<Bottle>", "qu_id_purchase": "<Crate>",
    });
    let home = Home::seeded()
        .with("quantity_units", json!({"name": "Crate"}))
        .with("products", water)
        .with_factor(11, 12.0)
        .stocked("Water", json!({"amount": 1, "price": 0.62}));
    let one_for = |price: f64| {
        home.write::<StockAdd>(json!({"product": "Water", "amount": 1, "total_price": price}))
    };
    one_for(7.49).is_refused("CHECK_NEEDED", "89.88 per Crate");
    one_for(0.89).writes(&["POST /stock/products/31/add amount=1; price=0.89"]);
}

#[test]
fn a_gs1_string_gives_the_date_and_the_weight() {
    buy(json!({"product": "(01)02000000000251(17)301231(3103)000750", "amount": 1}))
        .has(json!({"items": [{"name": "Flour", "amount": 750, "due": "2030-12-31"}]}));
}

#[test]
fn with_no_due_date_the_shelf_life_decides() {
    buy(json!({"product": "Bread", "amount": 1, "location": "Freezer"})).writes(&[
        "POST /stock/products/22/add purchased_date=2026-03-06; best_before_date=2026-06-04",
    ]);
}

#[test]
fn a_weekday_looks_back_for_the_purchase_and_ahead_for_the_due_date() {
    buy(json!({"product": "Rice", "amount": 1, "due": "Wednesday", "purchased": "wednesday"}))
        .writes(&[
            "POST /stock/products/23/add purchased_date=2026-03-04; best_before_date=2026-03-11",
        ]);
}

fn with_lookalikes() -> Home {
    Home::seeded()
        .with_product("Peanut butter", "Pot")
        .with_product("Kerrygold cheddar", "Pack")
        .with_product("Apple juice", "Bottle")
}

#[test]
fn another_food_is_only_a_candidate() {
    for (product, saying) in [
        ("apples", "candidate"),
        ("peanut", "candidate"),
        ("beans", "candidate"),
        ("Egs", "candidate"),
        ("Caviar", "create it"),
    ] {
        with_lookalikes()
            .write::<StockAdd>(json!({"product": product, "amount": 1}))
            .is_refused("NO_MATCH", saying);
    }
}

#[test]
fn a_label_from_the_shops_scale_offers_its_product() {
    Home::seeded()
        .with_product("Ham", "Gram")
        .with("product_barcodes", json!({"product_id": "<Ham>", "barcode": "2312345000000"}))
        .write::<StockAdd>(json!({"product": "2312345004996", "amount": 1}))
        .is_refused("NO_MATCH", "scale")
        .offers(&["Ham"]);
}

#[test]
fn lines_with_one_cause_share_its_message() {
    let items =
        ["Caviar", "egg", "Lobster"].map(|product| json!({"product": product, "amount": 1}));
    buy(json!({"items": items})).has(
        json!({"code": "NO_MATCH", "message": "…create", "matched": {"egg": "Eggs"}, "problems": [
            {"item": 1, "code": "NO_MATCH", "message": null},
            {"item": 3, "code": "NO_MATCH", "message": "…As for item 1"},
        ]}),
    );
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (
            json!({"product": "Saffron", "amount": 1, "unit": "pack"}),
            "NO_CONVERSION",
            "placeholder",
        ),
        (json!({"product": "Milk", "amount": -2}), "INVALID_ARGUMENT", "negative"),
        (
            json!({"product": "Milk", "amount": 1, "due": "2027-02-30"}),
            "INVALID_ARGUMENT",
            "not a day in the calendar",
        ),
        (json!({"product": "Pasta", "amount": 2}), "UNIT_NEEDED", "may be packs or pieces"),
        (json!({"product": "2000000000060", "amount": 1}), "UNIT_NEEDED", "pack of 6 Bottle"),
        (json!({"product": "Chocolate", "amount": 1}), "INVALID_ARGUMENT", "no stock of its own"),
        (json!({"product": "Old cereal", "amount": 1}), "CONFLICT", "inactive"),
        (json!({"product": "#999", "amount": 1}), "NOT_FOUND", "no product #999"),
        (
            json!({"product": "Milk", "amount": 2, "unit_price": 1, "total_price": 5}),
            "INVALID_ARGUMENT",
            "total_price",
        ),
        (
            json!({"product": "Milk", "amount": 1, "purchased": "tomorrow"}),
            "INVALID_ARGUMENT",
            "future",
        ),
        (
            json!({"product": "Milk", "amount": 1, "total_price": "3,49 €"}),
            "INVALID_ARGUMENT",
            "currency is USD",
        ),
        (
            json!({"product": "Eggs", "amount": 6, "unit_price": 2.29}),
            "UNIT_NEEDED",
            "per Pack or per",
        ),
        (json!({"product": "4006381333931", "amount": 1, "create_missing": true}), "NO_MATCH", ""),
    ] {
        Home::seeded().write::<StockAdd>(arguments).is_refused(code, saying);
    }
}

#[test]
fn without_create_missing_the_refusal_names_it_once_for_each_new_name() {
    buy(json!({"store": "Farm stand", "items": [
        {"product": "Honey", "amount": 1, "unit": "jar"},
        {"product": "honey", "amount": 1, "unit": "jar"},
        {"product": "Eggs", "amount": 6},
    ]}))
    .has(json!({"code": "NO_MATCH", "message": "…Farm stand", "problems": [
        {"item": null, "message": null},
        {"item": 1, "message": "…Honey"},
    ]}));
}

#[test]
fn a_text_item_on_another_list_is_ticked_off_only_by_the_very_thing() {
    let listed = |home: Home, note: &str| {
        home.with("shopping_list", json!({"shopping_list_id": 2, "note": note}))
    };
    ["oil", "basil\nseeds", "Rice"]
        .into_iter()
        .fold(Home::seeded(), listed)
        .write::<StockAdd>(json!({"tick_off": true, "items": [
            {"product": "Olive oil", "amount": "1 l"},
            {"product": "Basil", "amount": 1},
            {"product": "Rice", "amount": 1, "due": "never"},
        ]}))
        .writes(&[
            "POST /stock/products/7/add",
            "POST /stock/products/26/add",
            "POST /stock/products/23/add",
            "PUT /objects/shopping_list/5 done=1",
        ]);
}

#[test]
fn a_purchase_takes_the_barcodes_store_else_the_products_and_never_a_price() {
    let usual = json!({"shopping_location_id": "<Corner shop>"});
    let home = Home::seeded()
        .changed("products", 27, usual.clone())
        .changed("products", 1, usual)
        .changed(
            "product_barcodes",
            1,
            json!({"shopping_location_id": "<Market>", "last_price": 4}),
        );
    let outcome = home.write::<StockAdd>(json!({"items": [
        {"product": "Pesto", "amount": 1},
        {"product": "Eggs", "amount": 1, "unit": "pack"},
        {"product": "2000000000060", "amount": 1, "unit": "barcode"},
        {"product": "Rice", "amount": 1, "due": "never"},
    ]}));
    outcome.has(json!({"items": [
    {"store": "Corner shop", "filled_in": ["store: the product's usual one"], "unit_price": null},
    {"store": "Corner shop", "unit_price": null}, {"store": "Market", "filled_in": ["store: the barcode's"], "unit_price": null},
    {"store": null, "filled_in": null, "unit_price": null},
]}));
    outcome.writes(&[
        "POST /stock/products/27/add shopping_location_id=1",
        "POST /stock/products/1/add shopping_location_id=1",
        "POST /stock/products/28/add shopping_location_id=2",
        "POST /stock/products/23/add",
    ]);
}

#[test]
fn a_barcode_stands_for_its_pack_in_the_unit_that_is_stored_with_it() {
    Home::seeded()
        .with(
            "product_barcodes",
            json!({"product_id": "<Pasta>", "barcode": "2000000000992", "amount": 2, "qu_id": "<Pack>"}),
        )
        .write::<StockAdd>(json!({"product": "2000000000992", "amount": 1, "unit": "barcode"}))
        .leaves("Pasta", "2000");
}

#[test]
fn a_piece_of_what_is_bought_by_the_six_pack_is_asked_about() {
    Home::seeded()
        .with_six_pack("Cola")
        .write::<StockAdd>(json!({"product": "Cola", "amount": 1, "unit": "piece"}))
        .is_refused("UNIT_NEEDED", "whole Pack");
}

#[test]
fn a_new_six_pack_is_stocked_in_bottles() {
    buy(
        json!({"product": "Cola", "amount": 1, "unit": "pack", "each": "6 bottles", "create_missing": true, "location": "Cellar", "due": "+1y"}),
    )
    .writes(&[
        "POST /objects/products name=Cola; qu_id_stock=8; qu_id_purchase=3",
        "SET conversion of=Cola; Pack=6 Bottle",
        "POST /stock/products/31/add amount=6",
    ]);
}

#[test]
fn a_loose_name_is_taken_and_the_answer_says_so() {
    with_lookalikes()
        .write::<StockAdd>(json!({"product": "cheddar", "amount": 1}))
        .has(json!({"matched": {"cheddar": "Kerrygold cheddar"}}));
}

#[test]
fn what_is_no_flag_is_not_taken_for_a_missing_one() {
    for value in [json!([true]), json!(2), json!([]), json!({})] {
        buy(json!({"items": [{"product": "Pesto", "amount": 1}], "dry_run": value}))
            .is_refused("INVALID_ARGUMENT", "dry_run must be");
    }
}

#[test]
fn a_price_far_from_the_last_is_checked() {
    let at = |price: f64, confirmed: bool| {
        buy(
            json!({"product": "Eggs", "amount": 1, "unit": "piece", "total_price": price, "confirmed": confirmed}),
        )
    };
    at(1.01, false).is_refused("CHECK_NEEDED", "10.1 per Pack of Eggs, which last cost 2.5");
    at(0.06, false).is_refused("CHECK_NEEDED", "confirmed: true");
    at(1.0, false).leaves("Eggs", "5");
    at(9.0, true).leaves("Eggs", "5");
}

#[test]
fn a_receipt_that_is_booked_already_is_checked() {
    let home = Home::seeded()
        .stocked("Pesto", json!({"amount": 2, "price": 1.5, "shopping_location_id": "<Market>"}));
    let at = |store: &str| {
        home.write::<StockAdd>(
            json!({"product": "Pesto", "amount": 2, "total_price": 3, "store": store}),
        )
    };
    at("Market").is_refused("CHECK_NEEDED", "booked already");
    at("Corner shop").leaves("Pesto", "4");
    home.write::<StockAdd>(json!({"product": "Pesto", "amount": 2, "total_price": 2.6}))
        .is_refused("CHECK_NEEDED", "booked already");
    let one = json!({"product": "Pesto", "amount": 1, "total_price": 1.5});
    home.write::<StockAdd>(json!({"items": [one, one]}))
        .is_refused("CHECK_NEEDED", "This is booked already");
    let items = json!([{"product": "Pesto", "amount": 2, "total_price": 3}, {"product": "Yeast", "amount": 1}]);
    home.write::<StockAdd>(json!({"store": "Market", "items": items}))
        .is_refused("CHECK_NEEDED", "Some of this is booked already (Pesto)");
}

#[test]
fn the_price_per_pack_is_that_of_the_pack_that_was_bought() {
    buy(json!({"product": "Pasta", "amount": 1, "unit": "pack", "each": "750 g", "total_price": 5.25}))
        .has(json!({"items": [{"amount": 750, "price": 5.25, "price_unit": "Pack"}]}));
}

#[test]
fn a_first_price_is_not_taken_to_be_that_of_one_gram() {
    let home = Home::seeded().with_product("Quinoa", "Gram");
    let buy = |price| {
        home.write::<StockAdd>(
            json!({"product": "Quinoa", "amount": "500 g", "unit_price": price, "due": "+9d"}),
        )
    };
    buy("2.49").is_refused("CHECK_NEEDED", "2.49 per 500");
    buy("2.49 per 500 g").has(json!({"items": [{"unit_price": 0.00498}]}));
    buy("0.005").has(json!({"items": [{"unit_price": 0.005}]}));
}

#[test]
fn a_weight_with_no_unit_is_no_fraction_of_a_piece() {
    buy(json!({"product": "Tomato", "amount": 0.642})).is_refused("UNIT_NEEDED", "0.642 Piece");
    buy(json!({"product": "Tomato", "amount": 0.5})).leaves("Tomato", "6.5");
}

#[test]
fn a_first_price_per_small_unit_is_checked_whatever_the_stock_counts() {
    for (amount, unit) in [(750, "ml"), (75, "cl"), (16, "fl oz")] {
        buy(json!({"product": "Olive oil", "amount": amount, "unit": unit, "unit_price": 8.99}))
            .is_refused("CHECK_NEEDED", &format!("8.99 for 1 {unit}"));
    }
    buy(json!({"product": "Olive oil", "amount": 2, "unit": "l", "unit_price": 8.99}))
        .leaves("Olive oil", "2");
}

#[test]
fn a_piece_of_quite_another_size_counts_by_that_size() {
    for (unit, each, booked) in
        [("<Gram>", "250 g", 1.0), ("<Gram>", "500 g", 2.5), ("<Litre>", "250 l", 1.25)]
    {
        let size = json!({"product_id": "<Mozzarella>", "from_qu_id": "<Piece>", "to_qu_id": unit, "factor": 200});
        Home::seeded()
            .with("quantity_unit_conversions", size)
            .write::<StockAdd>(
                json!({"product": "Mozzarella", "amount": 1, "unit": "piece", "each": each}),
            )
            .has(json!({"items": [{"amount": booked}]}));
    }
}

#[test]
fn a_piece_that_is_known_as_a_part_of_a_pack_may_be_the_pack_on_a_receipt() {
    let bag = json!({"product_id": "<Pasta>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 100});
    Home::seeded()
        .with("quantity_unit_conversions", bag)
        .write::<StockAdd>(json!({"product": "Pasta", "amount": 2, "unit": "szt."}))
        .is_refused("UNIT_NEEDED", "may be a whole Pack");
}

#[test]
fn a_piece_that_holds_more_than_the_usual_pack_keeps_its_size() {
    Home::seeded()
        .write::<StockAdd>(json!({"product": "Eggs", "amount": 1, "unit": "piece", "each": "20 pieces", "total_price": 5}))
        .writes(&["POST /stock/products/1/add amount=20; note=1 Pack = 20 Piece"])
        .has(json!({"items": [{"price": 5, "price_unit": "Pack"}]}));
}

#[test]
fn a_bag_that_a_till_calls_a_piece_says_nothing_of_one_potato() {
    let piece = json!({"product_id": "<Potatoes>", "from_qu_id": "<Piece>", "to_qu_id": "<Kilogram>", "factor": 0.15});
    let bought = Home::seeded().with("quantity_unit_conversions", piece).write::<StockAdd>(
        json!({"product": "Potatoes", "amount": 2, "unit": "piece", "each": "2 kg"}),
    );
    bought.writes(&["POST /stock/products/6/add amount=4"]);
    assert!(!format!("{:?}", bought.writes).contains("note="));
}

#[test]
fn a_known_label_notes_the_size_of_a_large_one_but_calls_no_loose_one_a_pack() {
    let bought = |home: Home, product: &str, label: &str, amount: i64| {
        let code = json!({"product_id": format!("<{product}>"), "barcode": label, "amount": amount, "qu_id": "<Piece>"});
        let line = json!({"label": label, "amount": 1});
        format!("{:?}", home.with("product_barcodes", code).write::<StockAdd>(line).writes)
    };
    let loose = bought(Home::seeded(), "Eggs", "EGG LOOSE", 1);
    assert!(loose.contains("amount=1") && !loose.contains("note="), "{loose}");
    let weight = json!({"product_id": "<Mozzarella>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 125});
    let reverse = json!({"product_id": "<Mozzarella>", "from_qu_id": "<Gram>", "to_qu_id": "<Piece>", "factor": 0.008});
    let home = Home::seeded()
        .with("quantity_unit_conversions", weight)
        .with("quantity_unit_conversions", reverse);
    let large = bought(home, "Mozzarella", "MOZZ 250G", 2);
    assert!(large.contains("note=1 Piece = 250 Gram"), "{large}");
}

#[test]
fn a_lighter_piece_is_one_piece_and_the_answer_says_so() {
    let size = json!({"product_id": "<Bread>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 800});
    Home::seeded()
        .with("quantity_unit_conversions", size)
        .write::<StockAdd>(
            json!({"product": "Bread", "amount": 1, "unit": "piece", "each": "600 g"}),
        )
        .writes(&["POST /stock/products/22/add amount=1"])
        .warns("not of the usual weight: Bread");
}

#[test]
fn a_bare_first_amount_does_not_count_a_recipes_spoons_or_cloves() {
    for unit in ["Tablespoon", "Clove"] {
        let product = json!({"name": "Garlic", "location_id": 3, "qu_id_stock": 10, "qu_id_purchase": 10, "default_best_before_days": 30});
        let home =
            Home::seeded().with("quantity_units", json!({"name": unit})).with("products", product);
        let line = json!({"product": "Garlic", "amount": 1});
        home.write::<StockAdd>(line.clone()).is_refused("UNIT_NEEDED", "never stocked");
        home.write::<StockCount>(line).is_refused("UNIT_NEEDED", "never stocked");
    }
}

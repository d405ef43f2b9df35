use crate::tools::fixture::*;

/// As a recipe leaves it: by the piece, with a stand-in for its place.
fn with_swedes() -> Home {
    let row = json!({"name": "Swedes", "location_id": 2, "default_consume_location_id": 2, "qu_id_stock": "<Piece>"});
    Home::seeded()
        .without_shelf_life("Rice")
        .with("products", row)
        .with("recipes_pos", json!({"recipe_id": 1, "product_id": "<Swedes>", "amount": 4}))
}

#[test]
fn no_place_or_date_is_guessed() {
    let items = json!([{"product": "Mussels"}, {"product": "Chicken breast", "due": "+2d"}, {"product": "Swedes", "location": "Cellar"}, {"product": "Rice"}]);
    let lacks = |item: usize, fields: &[&str]| json!({"code": "DETAILS_NEEDED", "item": item, "fields": fields});
    with_swedes().write::<StockAdd>(json!({"items": items, "amount": 1, "create_missing": true})).has(json!({
        "code": "DETAILS_NEEDED", "status": "needs_input", "message": "…do not ask the person",
        "problems": [lacks(1, &["location", "shelf_life_days"]), lacks(2, &["location"]), lacks(3, &["shelf_life_days"]), lacks(4, &["shelf_life_days"])],
    }));
}

#[test]
fn nothing_is_asked_that_grocy_does_not_track() {
    let (home, arguments) =
        (Home::seeded(), json!({"product": "Mussels", "amount": 1, "create_missing": true}));
    let bought = home.write_with::<StockAdd>(arguments, |tool, household| {
        (household.features.ignores_locations, household.features.ignores_due_dates) = (true, true);
        tool.data(&home, household)
    });
    bought.leaves("Mussels", "1");
}

#[test]
fn an_answer_is_kept_on_the_product() {
    let buy = |product, location| {
        with_swedes().write::<StockAdd>(
            json!({"product": product, "amount": 1, "location": location, "shelf_life_days": 30}),
        )
    };
    buy("Swedes", "Cellar").writes(&[
        "PUT /objects/products/31 location_id=5; default_consume_location_id=null; default_best_before_days=30",
        "POST /stock/products/31/add location_id=5; best_before_date=2026-04-05",
    ]);
    buy("Milk", "Freezer").writes(&[
        "PUT /objects/products/11 default_best_before_days_after_freezing=30",
        "POST /stock/products/11/add",
    ]);
}

#[test]
fn a_stated_shelf_life_wins_for_its_line() {
    Home::seeded()
        .write::<StockAdd>(json!({"product": "Yoghurt", "amount": 1, "shelf_life_days": 3}))
        .writes(&["POST /stock/products/20/add best_before_date=2026-03-09"]);
}

#[test]
fn what_is_frozen_or_thawed_needs_its_days() {
    let mince = json!({"name": "Mince", "location_id": 2, "qu_id_stock": 3, "default_best_before_days": 2, "default_best_before_days_after_freezing": 180});
    let home = Home::seeded().with("products", mince).stocked(
        "Mince",
        json!({"amount": 2, "location_id": "<Freezer>", "best_before_date": "<+180>"}),
    );
    let thaw = |days: Option<i64>| {
        home.write::<StockMove>(json!({"product": "Mince", "amount": 1, "to_location": "Fridge", "shelf_life_days": days}))
    };
    thaw(None).is_refused("DETAILS_NEEDED", "once thawed");
    thaw(Some(1))
        .writes(&[
            "PUT /objects/products/31 default_best_before_days_after_thawing=1",
            "POST /stock/products/31/transfer",
        ])
        .has(json!({"due": "2026-03-07"}));
    home.write::<StockMove>(json!({"product": "Butter", "amount": 1, "to_location": "Freezer"}))
        .is_refused("DETAILS_NEEDED", "frozen");
}

#[test]
fn a_product_that_was_never_stocked_takes_the_unit_of_its_first_purchase() {
    let bag = json!({"product": "Swedes", "amount": 1, "unit": "bag", "each": "2.5 kg", "location": "Cellar", "due": "+30d"});
    with_swedes().write::<StockAdd>(bag).leaves("Swedes", "2.5").writes(&[
        "POST /objects/quantity_units name=Bag",
        "SET conversion Bag=2.5 Kilogram",
        "PUT /objects/products/31 qu_id_stock=5; qu_id_purchase=10",
        "PUT /objects/recipes_pos/10 variable_amount=4 Piece; amount=0",
        "PUT /objects/products/31 location_id=5",
        "POST /stock/products/31/add amount=2.5",
    ]);
}

#[test]
fn what_is_stocked_by_the_piece_is_bought_in_whole_pieces() {
    let weight = json!({"product_id": "<Äpfel>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 160});
    Home::seeded()
        .with("quantity_unit_conversions", weight)
        .write::<StockAdd>(json!({"product": "Äpfel", "amount": 1, "unit": "kg", "unit_price": 3}))
        .has(json!({"items": [{"amount": 6, "unit_price": 0.5}]}));
}

#[test]
fn the_last_store_is_no_evidence() {
    Home::seeded()
        .write::<StockAdd>(json!({"product": "Eggs", "amount": 6}))
        .has(json!({"items": [{"store": null}]}));
}

#[test]
fn days_that_were_given_for_no_place_do_not_hold_in_the_freezer() {
    let home = with_swedes().changed("products", 31, json!({"default_best_before_days": 2}));
    let buy = |days: Option<i64>| {
        home.write::<StockAdd>(json!({"product": "Swedes", "amount": 1, "location": "Freezer", "shelf_life_days": days}))
    };
    buy(None).is_refused("DETAILS_NEEDED", "in Freezer");
    buy(Some(120)).writes(&[
        "PUT /objects/products/31 default_best_before_days_after_freezing=120",
        "POST /stock/products/31/add",
    ]);
}

#[test]
fn a_size_of_one_that_grocy_did_not_insert_is_real() {
    let litre = json!({"product_id": "<Milk>", "from_qu_id": "<Bottle>", "to_qu_id": "<Litre>", "factor": 1});
    Home::seeded()
        .with("quantity_unit_conversions", litre)
        .write::<StockAdd>(
            json!({"product": "Milk", "amount": 1, "unit": "bottle", "each": "500 ml"}),
        )
        .writes(&["POST /stock/products/11/add amount=0.5"]);
}

#[test]
fn a_price_per_pack_is_for_the_pack_that_was_bought() {
    let eggs = json!({"product": "Eggs", "amount": 1, "unit": "pack", "each": "18 pieces", "unit_price": "4.50 per pack"});
    Home::seeded()
        .write::<StockAdd>(eggs)
        .writes(&["POST /stock/products/1/add amount=18; price=0.25"]);
}

#[test]
fn frozen_food_that_goes_into_the_fridge_does_not_keep_its_months() {
    let peas = json!({"name": "Peas", "location_id": "<Freezer>", "qu_id_stock": "<Pack>", "default_best_before_days": 300});
    let home = Home::seeded().with("products", peas);
    let mut line = json!({"product": "Peas", "amount": 1, "location": "Fridge"});
    home.write::<StockAdd>(line.clone()).is_refused("DETAILS_NEEDED", "in Fridge");
    line["shelf_life_days"] = 2.into();
    home.write::<StockAdd>(line).writes(&[
        "PUT /objects/products/31 default_best_before_days_after_thawing=2",
        "POST /stock/products/31/add best_before_date=2026-03-08",
    ]);
}

#[test]
fn first_days_for_the_freezer_date_what_lies_there() {
    let undated =
        json!({"amount": 1, "location_id": "<Freezer>", "best_before_date": "2999-12-31"});
    Home::seeded()
        .with_product("Samosas", "Pack")
        .without_shelf_life("Samosas")
        .stocked("Samosas", undated)
        .write::<StockAdd>(
            json!({"product": "Samosas", "amount": 2, "location": "Freezer", "shelf_life_days": 240}),
        )
        .writes(&["PUT /objects/products/31", "PUT /stock/entry/27", "POST /stock/products/31/add"]);
}

#[test]
fn the_first_pack_is_what_a_product_is_bought_by() {
    Home::seeded()
        .with_product("Lentils", "Gram")
        .write::<StockAdd>(json!({"product": "Lentils", "amount": 1, "unit": "pack", "each": "500 g", "total_price": 2}))
        .writes(&[
            "SET conversion Pack=500 Gram",
            "PUT /objects/products/31 qu_id_purchase=3; qu_id_price=3",
            "POST /stock/products/31/add amount=500",
        ])
        .has(json!({"items": [{"price": 2, "price_unit": "Pack"}]}));
}

use crate::tools::fixture::*;

fn labelled(product: &str, label: &str, size: Option<i64>) -> Home {
    Home::seeded().with(
        "product_barcodes",
        json!({"product_id": format!("<{product}>"), "barcode": label, "amount": size}),
    )
}

#[test]
fn one_label_on_two_things_books_both_and_is_not_kept() {
    let items = json!([{"product": "Ciabatta", "amount": 1, "label": "BAKERY"}, {"product": "Croissants", "amount": 4, "label": "BAKERY"}]);
    let bought = Home::seeded().write::<StockAdd>(
        json!({"items": items, "create_missing": true, "location": "Pantry", "shelf_life_days": 3}),
    );
    bought
        .leaves("Ciabatta", "1")
        .leaves("Croissants", "4")
        .has(json!({"created": [{"name": "Ciabatta"}, {"name": "Croissants"}]}));
}

#[test]
fn the_product_wins_and_the_label_is_learnt_anew() {
    let buy = |line| labelled("Eggs", "FARM BOX", Some(10)).write::<StockAdd>(line);
    buy(json!({"product": "Tomato", "amount": 2, "label": "FARM BOX"})).writes(&[
        "POST /stock/products/9/add amount=2",
        "PUT /objects/product_barcodes/4 product_id=9; amount=1",
    ]);
    buy(json!({"amount": 1, "unit": "pack", "each": "12 pieces", "label": "FARM BOX"})).writes(&[
        "POST /stock/products/1/add amount=12",
        "PUT /objects/product_barcodes/4 amount=12",
    ]);
}

#[test]
fn a_labels_size_counts_only_where_it_is_given_as_a_label() {
    let home = labelled("Äpfel", "MANZANA", Some(6));
    home.write::<ShoppingAdd>(json!({"product": "manzana", "amount": 4}))
        .writes(&["POST /objects/shopping_list amount=4"]);
    home.write::<StockAdd>(json!({"label": "MANZANA", "amount": 2})).leaves("Äpfel", "20");
    home.write::<StockAdd>(json!({"product": "MANZANA", "amount": 2}))
        .is_refused("UNIT_NEEDED", "a pack of 6");
}

#[test]
fn a_label_that_may_be_a_multipack_is_asked_about() {
    Home::seeded()
        .write::<StockAdd>(json!({"product": "Milk", "amount": 6, "label": "LECHE P6"}))
        .writes(&[
            "POST /stock/products/11/add amount=6",
            "POST /objects/product_barcodes barcode=LECHE P6",
        ])
        .has(json!({"warnings": null}));
    labelled("Milk", "LECHE P6", None)
        .write::<StockAdd>(json!({"label": "LECHE P6", "amount": 1}))
        .is_refused("UNIT_NEEDED", "several");
    // An earlier release kept a size of 1, and then the price gives it away.
    labelled("Milk", "LECHE P6", Some(1))
        .stocked("Milk", json!({"amount": 6, "price": 0.88}))
        .write::<StockAdd>(json!({"label": "LECHE P6", "amount": 1, "total_price": 5.28}))
        .is_refused("CHECK_NEEDED", "last cost 0.88");
}

#[test]
fn a_label_with_another_size_than_the_usual_pack_is_asked_about() {
    let buy = |label| {
        Home::seeded().write::<StockAdd>(
            json!({"product": "Pasta", "amount": 1, "unit": "pack", "label": label}),
        )
    };
    buy("BRAND 400G").is_refused("UNIT_NEEDED", "holds 500 Gram");
    buy("BRAND 500G").leaves("Pasta", "1500");
}

#[test]
fn a_label_is_held_against_the_usual_pack_whatever_it_counts() {
    let buy = |product, label| {
        Home::seeded().write::<StockAdd>(
            json!({"product": product, "amount": 1, "unit": "pack", "label": label}),
        )
    };
    for label in ["LG EGGS 18CT", "EIER 6 STK", "OEUFS X6", "UOVA PZ.6", "HUEVOS DOCENA"] {
        buy("Eggs", label).is_refused("UNIT_NEEDED", "holds 10");
    }
    for label in ["PASTA 2X500G", "PASTA 250GR", "PASTA 3PK", "PASTA GR.1000", "PENNE KG 1"] {
        buy("Pasta", label).is_refused("UNIT_NEEDED", "holds 500");
    }
    for label in ["PASTA 2X250G", "PASTA 100% DURUM", "PASTA 12% 500G", "PASTA GR.500"] {
        buy("Pasta", label).leaves("Pasta", "1500");
    }
    buy("Eggs", "EIER 10ER").has(json!({"items": [{"amount": 10}]}));
}

#[test]
fn a_weighed_line_teaches_its_label_no_size() {
    let bought = Home::seeded().write::<StockAdd>(
        json!({"product": "Potatoes", "amount": 1.2, "unit": "kg", "label": "POTATO LOOSE"}),
    );
    assert_eq!(bought.writes[1].1, ["barcode=POTATO LOOSE", "product_id=6"]);
}

#[test]
fn a_label_alone_holds_only_in_its_own_store() {
    let home = Home::seeded().with("shopping_locations", json!({"name": "Kiosk"})).with(
        "product_barcodes",
        json!({"product_id": "<Milk>", "barcode": "ORGANIC", "shopping_location_id": "<Kiosk>"}),
    );
    let buy =
        |store| home.write::<StockAdd>(json!({"store": store, "label": "ORGANIC", "amount": 1}));
    buy("Kiosk").leaves("Milk", "8");
    buy("1").is_refused("NO_MATCH", "another store");
}

#[test]
fn one_of_a_multipack_is_not_booked_as_one_thing() {
    let buy = |amount: i64, unit: Option<&str>, label: &str| {
        let line = json!({"product": "Tomato", "amount": amount, "unit": unit, "label": label});
        Home::seeded().write::<StockAdd>(line)
    };
    for (unit, label) in
        [(None, "TOMATO 4X125G"), (None, "TOMATO 4PK"), (Some("piece"), "POMIDOR 4SZT")]
    {
        buy(1, unit, label).is_refused("UNIT_NEEDED", "more or less than 1 Piece");
    }
    buy(4, None, "TOMATO 4PK").has(json!({"items": [{"amount": 4}]}));
    buy(4, Some("piece"), "POMIDOR 4SZT").has(json!({"items": [{"amount": 4}]}));
    buy(1, None, "TOMATEN 500G").is_refused("UNIT_NEEDED", "more or less than 1 Piece");
    buy(1, Some("piece"), "TOMATO 125G").has(json!({"items": [{"amount": 1}]}));
    Home::seeded()
        .write::<StockAdd>(json!({"product": "Butter", "amount": 1, "label": "BUTTER 2X250G"}))
        .is_refused("UNIT_NEEDED", "more or less than 1 Pack");
}

#[test]
fn a_labels_size_is_held_against_whatever_the_stock_counts() {
    let conversion = |from: &str, to: &str, factor: i64| json!({"product_id": "<Squash>", "from_qu_id": format!("<{from}>"), "to_qu_id": format!("<{to}>"), "factor": factor});
    for (stocked, (to, factor), other, same) in [
        ("Pint", ("Pint", 4), "SQUASH 2PT", "SQUASH 4PT"),
        ("Pack", ("Gram", 500), "SQUASH 1KG", "SQUASH 500G"),
    ] {
        let home = Home::seeded()
            .with("quantity_units", json!({"name": "Pint"}))
            .with_product("Squash", stocked)
            .with("quantity_unit_conversions", conversion("Pack", to, factor));
        let buy = |label| {
            home.write::<StockAdd>(json!({"product": "Squash", "amount": 1, "unit": "pack", "label": label, "due": "+9d"}))
        };
        buy(other).is_refused("UNIT_NEEDED", "usual pack");
        buy(same).has(json!({"status": "preview"}));
    }
}

#[test]
fn one_of_a_label_at_the_price_of_four_is_asked_about() {
    let home =
        labelled("Milk", "MILK BOX", Some(1)).stocked("Milk", json!({"amount": 4, "price": 0.5}));
    let buy = |paid: f64| {
        home.write::<StockAdd>(json!({"label": "MILK BOX", "amount": 1, "total_price": paid}))
    };
    buy(1.9).is_refused("CHECK_NEEDED", "bought 4");
    buy(0.6).has(json!({"status": "preview"}));
}

#[test]
fn a_piece_of_a_known_label_is_that_article() {
    let home = labelled("Tomato", "POMIDOR 3SZT", Some(3));
    for (amount, booked) in [(1, 3), (2, 6), (3, 3)] {
        home.write::<StockAdd>(json!({"label": "POMIDOR 3SZT", "amount": amount, "unit": "szt."}))
            .has(json!({"items": [{"amount": booked}]}));
    }
    let buy = |unit| {
        labelled("Tomato", "TOMATOES", Some(4)).write::<StockAdd>(
            json!({"product": "Tomato", "label": "TOMATOES", "amount": 2, "unit": unit}),
        )
    };
    buy("piece").is_refused("UNIT_NEEDED", "may be loose");
    buy("barcode").has(json!({"items": [{"amount": 8}]}));
}

#[test]
fn a_tills_piece_is_not_kept_as_the_products() {
    let buy = |product, each, label: Option<&str>| {
        Home::seeded().write::<StockAdd>(
            json!({"product": product, "amount": 1, "unit": "szt.", "each": each, "label": label}),
        )
    };
    buy("Potatoes", "2 kg", Some("ZIEMNIAKI 2KG")).writes(&[
        "POST /stock/products/6/add amount=2",
        "POST /objects/product_barcodes amount=2",
    ]);
    buy("Lemonade", "6 bottles", None).writes(&["POST /stock/products/28/add amount=6"]);
}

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
        "PUT /objects/product_barcodes/4 product_id=9; amount=1",
        "POST /stock/products/9/add amount=2",
    ]);
    buy(json!({"amount": 1, "unit": "pack", "each": "12 pieces", "label": "FARM BOX"})).writes(&[
        "PUT /objects/product_barcodes/4 amount=12",
        "POST /stock/products/1/add amount=12",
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
            "POST /objects/product_barcodes barcode=LECHE P6",
            "POST /stock/products/11/add amount=6",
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

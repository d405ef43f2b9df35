use crate::tools::fixture::*;

#[test]
fn an_entry_is_not_edited_away() {
    Home::seeded()
        .update("stock_entries", "#1", json!({"amount": 0}))
        .is_refused("INVALID_ARGUMENT", "stock_consume");
}

#[test]
fn a_corrected_price_is_that_of_a_pack() {
    for price in [json!(2.29), json!("$2.29 per pack"), json!("4.58/kg")] {
        Home::seeded()
            .update("stock_entries", "#5", json!({"price": price}))
            .writes(&["PUT /stock/entry/5 amount=1000; price=0.00458"])
            .has(json!({"record": {"price": 2.29, "price_unit": "Pack"}}));
    }
}

/// Entry #27 is opened, #28 is the sealed rest, and #29 is another purchase at the same price.
fn split_purchase() -> Home {
    let part = |amount: i64, open: i64, stock_id: &str, due: &str| json!({"amount": amount, "open": open, "stock_id": stock_id, "price": 11.9, "best_before_date": due});
    [part(1, 1, "a", "<+3>"), part(3, 0, "a", "<+20>"), part(2, 0, "b", "<+9>")]
        .into_iter()
        .fold(Home::seeded(), |home, it| home.stocked("Mozzarella", it))
}

#[test]
fn a_corrected_price_holds_for_every_part_of_the_purchase_and_a_due_date_for_one() {
    split_purchase()
        .update("stock_entries", "#28", json!({"price": 1.19}))
        .writes(&["PUT /stock/entry/28 price=1.19", "PUT /stock/entry/27 price=1.19; open=true"])
        .has(json!({"warnings": null}));
    split_purchase()
        .update("stock_entries", "#28", json!({"best_before_date": "+15d"}))
        .writes(&["PUT /stock/entry/28"]);
}

#[test]
fn a_batch_that_names_each_part_corrects_each_once() {
    let items = json!([{"record": "#27"}, {"record": "#28"}]);
    split_purchase()
        .write::<RecordUpdate>(
            json!({"entity": "stock_entries", "fields": {"price": 2}, "items": items}),
        )
        .writes(&["PUT /stock/entry/27 price=2", "PUT /stock/entry/28 price=2"]);
}

#[test]
fn a_corrected_price_that_is_far_too_high_is_checked() {
    let correct = |price: f64, confirmed: bool| {
        let fields = json!({"price": price});
        split_purchase().write::<RecordUpdate>(
            json!({"entity": "stock_entries", "record": "#29", "fields": fields, "confirmed": confirmed}),
        )
    };
    correct(1190.0, false).is_refused("CHECK_NEEDED", "which last cost 11.9");
    correct(1190.0, true).writes(&["PUT /stock/entry/29 price=1190"]);
}

#[test]
fn an_edit_freezes_goods_only_with_their_new_date() {
    let edit = |fields| Home::seeded().update("stock_entries", "#1", fields);
    edit(json!({"location": "Freezer"})).is_refused("DETAILS_NEEDED", "stock_move");
    edit(json!({"location": "Freezer", "due": "+60d"})).has(json!({"status": "preview"}));
    edit(json!({"location": "Cellar"})).has(json!({"status": "preview"}));
}

#[test]
fn a_date_that_came_from_the_shelf_life_follows_the_day_of_purchase() {
    let bought_earlier = |columns| {
        let home = Home::seeded().stocked("Milk", columns);
        home.update("stock_entries", "#27", json!({"purchased_date": "-4d"}))
    };
    bought_earlier(json!({"amount": 1}))
        .writes(&["PUT /stock/entry/27 best_before_date=2026-03-12"]);
    bought_earlier(json!({"amount": 1, "best_before_date": "<+7>"}))
        .writes(&["PUT /stock/entry/27 best_before_date=2026-03-13"]);
}

#[test]
fn a_corrected_number_of_packs_counts_those_that_were_bought() {
    Home::seeded()
        .changed("stock", 5, json!({"note": "1 Pack = 1000 Gram"}))
        .update("stock_entries", "#5", json!({"amount": "2 packs"}))
        .writes(&["PUT /stock/entry/5 amount=2000"]);
}

#[test]
fn an_edit_keeps_the_size_of_a_pack_unless_it_says_another() {
    for (fields, note) in [
        (json!({"note": "organic"}), json!("organic\n1 Pack = 1000 Gram")),
        (json!({"note": "1 Pack = 250 Gram"}), json!("1 Pack = 250 Gram")),
        (json!({"amount": "2 kg"}), json!("1 Pack = 1000 Gram")),
        (json!({"amount": "750 g"}), json!(null)),
    ] {
        Home::seeded()
            .changed("stock", 5, json!({"note": "1 Pack = 1000 Gram"}))
            .update("stock_entries", "#5", fields)
            .has(json!({"record": {"note": note}}));
    }
}

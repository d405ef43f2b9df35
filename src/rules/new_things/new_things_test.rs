use crate::tools::fixture::*;

#[test]
fn a_new_unit_and_a_new_place_are_made_before_the_product() {
    let arguments = json!({
        "product": "Honey", "amount": 2, "unit": "jars",
        "location": "Larder", "shelf_life_days": -1, "create_missing": true,
    });
    Home::seeded().write::<StockAdd>(arguments).writes(&[
        "POST /objects/locations name=Larder",
        "POST /objects/quantity_units name=Jar",
        "POST /objects/products location_id=6; qu_id_stock=10",
        "POST /stock/products/31/add amount=2",
    ]);
}

fn new_purchase(product: &str) -> serde_json::Value {
    json!({"product": product, "amount": 1, "location": "Fridge", "shelf_life_days": 5, "create_missing": true})
}

#[test]
fn a_product_is_created_only_by_a_caller_who_has_seen_the_names() {
    let with_mark = |mark: String| {
        let mut arguments = new_purchase("huevos");
        arguments["names_seen"] = mark.into();
        arguments
    };
    let (home, mark) = (Home::seeded(), crate::model::names::seen_mark);
    for stale in [String::new(), mark(day(-2)), mark(day(1))] {
        home.write::<StockAdd>(with_mark(stale)).has(json!({
            "code": "NAMES_NOT_SEEN", "status": "needs_input", "names_seen": mark(TODAY), "names": {"product": "…Eggs, Sugar"},
        }));
    }
    home.write::<StockAdd>(with_mark(mark(day(-1))))
        .has(json!({"created": [{"name": "huevos", "unit": "Piece"}]}));
    let fields = json!({"name": "Huevos", "location": "Fridge", "stock_unit": "Piece"});
    home.write::<RecordCreate>(json!({"entity": "products", "fields": fields, "names_seen": ""}))
        .is_refused("NAMES_NOT_SEEN", "create");
}

#[test]
fn a_miss_and_an_empty_search_carry_the_names() {
    let home = Home::seeded().with_product("Śmietana", "Pot");
    let names = json!({"product": "…Śmietana"});
    home.read::<StockList>(json!({"search": "sour cream"})).has(json!({"names": names}));
    home.read::<StockList>(json!({"search": "smietana"})).has(json!({"names": null}));
    let miss = home.write::<StockConsume>(
        json!({"items": [{"product": "kwaśna", "amount": 1}, {"product": "xyz", "amount": 1}]}),
    );
    miss.has(json!({"code": "NO_MATCH", "names": names}));
    assert_eq!(miss.json.to_string().matches("Dishwasher tabs").count(), 1);
}

#[test]
fn where_a_product_may_be_created_only_its_very_name_books() {
    for (stored, typed) in [
        ("Shoe Cream", "cream"),
        ("Yogur sabor fresa", "Fresas"),
        ("Pepper", "Peppers"),
        ("Egg white", "Egg whites"),
        ("Ogórek", "Ogórki"),
        ("Plums", "12 Plums"),
        ("Kefir", "Kefir 2l"),
        ("2% Kefir", "kefir"),
    ] {
        let (home, mut arguments) =
            (Home::seeded().with_product(stored, "Piece"), new_purchase(typed));
        let asked = home.write::<StockAdd>(arguments.clone());
        assert_eq!(
            (&asked.json["code"], &asked.json["candidates"][0]["name"]),
            (&json!("NO_MATCH"), &json!(stored))
        );
        arguments["new"] = true.into();
        home.write::<StockAdd>(arguments).has(json!({"created": [{"name": typed}]}));
    }
}

#[test]
fn another_accent_is_another_product() {
    let home = Home::seeded()
        .with_product("Bò", "Piece")
        .with_product("Mak", "Gram")
        .with_product("Mąka pszenna", "Gram");
    home.write::<StockConsume>(json!({"product": "Bơ", "amount": 1}))
        .is_refused("NO_MATCH", "Bơ")
        .offers(&["Bò"]);
    let mut arguments = new_purchase("Bơ");
    arguments["new"] = true.into();
    home.write::<StockAdd>(arguments).has(json!({"created": [{"name": "Bơ"}]}));
    home.write::<StockAdd>(json!({"product": "mąki", "amount": 500}))
        .offers(&["Mąka pszenna", "Mak"]);
}

#[test]
fn a_store_follows_the_same_rule_and_null_is_none() {
    let buy = |store| {
        Home::seeded().write::<StockAdd>(
            json!({"product": "Milk", "amount": 1, "store": store, "create_missing": true}),
        )
    };
    buy("corner").is_refused("NO_MATCH", "much like").offers(&["Corner shop"]);
    buy("null").has(json!({"created": null, "store": null}));
}

#[test]
fn piece_and_pack_find_the_households_own_units() {
    let home = Home::seeded()
        .changed("quantity_units", 2, json!({"name": "szt.", "name_plural": null}))
        .changed("quantity_units", 3, json!({"name": "opak.", "name_plural": null}));
    home.write::<StockConsume>(json!({"product": "Eggs", "amount": 2, "unit": "piece"}))
        .leaves("Eggs", "2");
    let mut arguments = new_purchase("Twaróg");
    arguments["unit"] = "pack".into();
    home.write::<StockAdd>(arguments)
        .has(json!({"created": [{"name": "Twaróg", "unit": "opak."}]}));
}

#[test]
fn each_is_an_estimate_on_a_use_and_the_real_size_on_a_purchase() {
    let spoon = json!({"product_id": "<Flour>", "from_qu_id": "<łyżka>", "to_qu_id": "<Gram>", "factor": 12});
    let home = Home::seeded()
        .with("quantity_units", json!({"name": "łyżka"}))
        .with("quantity_unit_conversions", spoon);
    home.write::<StockConsume>(
        json!({"product": "Flour", "amount": 3, "unit": "łyżka", "each": "13 g"}),
    )
    .leaves("Flour", "1464");
    let beer = json!({"name": "Beer", "location_id": 3, "qu_id_stock": "<Bottle>", "qu_id_purchase": "<Pack>", "default_best_before_days": 90});
    let items = json!([{"amount": 1, "each": "6 bottles"}, {"amount": 2}]);
    home.with("products", beer)
        .write::<StockAdd>(json!({"product": "Beer", "unit": "pack", "items": items}))
        .leaves("Beer", "18");
}

#[test]
fn a_place_that_is_named_as_a_freezer_is_one() {
    for (name, is_one) in
        [("Garage freezer", true), ("Zamrażarka", true), ("冷凍庫", true), ("Garage", false)]
    {
        let made = Home::seeded()
            .write::<RecordCreate>(json!({"entity": "locations", "fields": {"name": name}}));
        assert_eq!(made.json.to_string().contains("\"is_freezer\":true"), is_one, "{}", made.json);
    }
}

#[test]
fn one_call_makes_no_twins_unasked() {
    let items = json!([{"product": "Onion"}, {"product": "onions"}, {"product": "Red onion"}]);
    Home::seeded().write::<ShoppingAdd>(json!({"items": items, "create_missing": true})).has(
        json!({"code": "NO_MATCH", "candidates": [{"name": "Onion"}], "problems": [{"item": 2}]}),
    );
}

#[test]
fn a_plural_of_what_the_call_creates_is_asked_about_among_foreign_names_too() {
    let names = ["Żurek", "Pączki", "Łosoś", "Gołąbki", "Leek", "leeks"];
    let items = names.map(|name| json!({"product": name}));
    Home::seeded()
        .write::<ShoppingAdd>(json!({"items": items, "create_missing": true}))
        .is_refused("NO_MATCH", "\"leeks\" is much like");
}

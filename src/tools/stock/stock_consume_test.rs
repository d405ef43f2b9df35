use super::*;
use crate::model::{Coverage, RecordKind, Table};
use crate::tools::fixture::*;
use crate::tools::stock::stock_count::StockCount;
use crate::tools::stock::stock_open::StockOpen;

impl InMemory<Data> for StockConsume {
    fn data(&self, home: &Home, household: &Household) -> Result<Data> {
        let list = (shopping::list(household, None)?.clone(), home.open_items());
        Ok(Data {
            shelf: home.shelf(),
            list: Some(list),
            auto_listing: None,
            last: home.last_bought(),
        })
    }
}

#[test]
fn an_amount_is_converted_to_the_stock_unit() {
    Home::seeded()
        .write::<StockConsume>(json!({"product": "Sugar", "amount": "250", "unit": "g"}))
        .writes(&["POST /stock/products/2/consume amount=0.25"])
        .has(json!({"items": [{"asked": "250 Gram", "in_stock": 1.75}]}))
        .leaves("Sugar", "1.75");
}

#[test]
fn built_in_units_convert_and_then_follow_the_products_conversions() {
    Home::seeded()
        .stocked("Olive oil", json!({"amount": 1}))
        .write::<StockConsume>(json!({"items": [
            {"product": "Potatoes", "amount": 1, "unit": "lb"},
            {"product": "Olive oil", "amount": 2, "unit": "EL"},
            {"product": "Sugar", "amount": 8, "unit": "oz"},
            {"product": "Eggs", "amount": 0.25, "unit": "dozen"},
            {"product": "Lemonade", "amount": 50, "unit": "%"},
        ]}))
        .has(json!({"created": null, "items": [
            {"asked": "1 lb", "amount": 0.453592},
            {"asked": "2 EL", "amount": 0.029574},
            {"asked": "8 oz", "amount": 0.226796},
            {"asked": "0.25 dozen", "amount": 3},
            {"asked": "50%", "amount": 2},
        ]}))
        .writes(&[
            "POST /stock/products/6/consume",
            "POST /stock/products/7/consume",
            "POST /stock/products/2/consume",
            "POST /stock/products/1/consume amount=3",
            "POST /stock/products/28/consume amount=2",
        ]);
}

#[test]
fn a_loose_name_is_taken_and_the_answer_says_so() {
    let one = |product: &str| {
        Home::seeded().write::<StockConsume>(json!({"product": product, "amount": 1}))
    };
    one("egg").has(json!({"matched": {"egg": "Eggs"}})).leaves("Eggs", "3");
    one("yogurt").has(json!({"matched": {"yogurt": "Yoghurt"}}));
    one("EGGS").has(json!({"matched": null})).leaves("Eggs", "3");
}

#[test]
fn another_word_for_a_kind_of_food_only_offers_candidates() {
    Home::seeded()
        .with_product("Kerrygold cheddar", "Pack")
        .write::<StockConsume>(json!({"product": "cheese", "amount": 1}))
        .is_refused("NO_MATCH", "")
        .offers(&["Mozzarella", "Kerrygold cheddar"]);
}

#[test]
fn a_bare_number_of_many_grams_is_booked() {
    Home::seeded()
        .write::<StockConsume>(json!({"product": "Pasta", "amount": 25}))
        .leaves("Pasta", "975");
}

#[test]
fn a_piece_of_a_six_pack_is_a_bottle() {
    Home::seeded()
        .with_six_pack("Cola")
        .stocked("Cola", json!({"amount": 6}))
        .write::<StockConsume>(json!({"product": "Cola", "amount": 2, "unit": "pieces"}))
        .leaves("Cola", "4");
}

#[test]
fn a_parent_with_no_stock_of_its_own_stands_for_its_children() {
    Home::seeded()
        .write::<StockConsume>(json!({"product": "Chocolate", "amount": 4}))
        .writes(&[
            "POST /stock/products/18/consume amount=3",
            "POST /stock/products/19/consume amount=1",
        ])
        .leaves("Dark chocolate", "0")
        .leaves("White chocolate", "1");
}

#[test]
fn children_stand_in_for_any_other_parent_only_when_asked_to() {
    let home = Home::seeded().changed("products", 12, json!({"parent_product_id": "<Milk>"}));
    home.write::<StockConsume>(json!({"product": "Milk", "amount": 8}))
        .is_refused("INSUFFICIENT_STOCK", "substitute");
    home.write::<StockConsume>(json!({"product": "Milk", "amount": 8, "substitute": true}))
        .leaves("Oat milk", "0")
        .leaves("Milk", "0");
}

#[test]
fn each_child_gives_in_its_own_unit() {
    let size = json!({"product_id": "<Chips>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 100});
    Home::seeded()
        .with_product("Chips", "Gram")
        .changed("products", 31, json!({"parent_product_id": "<Chocolate>"}))
        .with("quantity_unit_conversions", size)
        .stocked("Chips", json!({"amount": 150, "best_before_date": "<+1>"}))
        .write::<StockConsume>(json!({"product": "Chocolate", "amount": 2, "substitute": true}))
        .has(json!({"items": [
            {"name": "Chips", "amount": 150, "unit": "Gram"},
            {"name": "Dark chocolate", "amount": 0.5, "unit": "Piece"},
        ]}))
        .writes(&[
            "POST /stock/products/31/consume amount=150",
            "POST /stock/products/18/consume amount=0.5",
        ]);
}

#[test]
fn two_lines_of_one_product_draw_on_the_same_stock() {
    let items = json!([{"product": "Eggs", "amount": 3}, {"product": "Eggs", "amount": 2}]);
    Home::seeded()
        .write::<StockConsume>(json!({"items": items}))
        .is_refused("INSUFFICIENT_STOCK", "Item 2");
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    let works = "These work: Gram, Kilogram, any weight. Or say how much one cup is, with each";
    for (arguments, code, saying) in [
        (json!({"product": "Flour", "amount": 1, "unit": "cup"}), "NO_CONVERSION", works),
        (
            json!({"product": "Eggs", "amount": 100, "unit": "g"}),
            "NO_CONVERSION",
            "no conversion from Gram",
        ),
        (json!({"product": "Butter", "amount": 1, "unit": "piece"}), "NO_CONVERSION", ""),
        (json!({"product": "Potatoes", "amount": 2}), "UNIT_NEEDED", "in Kilogram"),
        (json!({"product": "Flour", "amount": 1}), "UNIT_NEEDED", "in Gram"),
        (json!({"product": "Flour", "amount": "1.000", "unit": "g"}), "UNIT_NEEDED", "could mean"),
        (
            json!({"product": "Flour", "amount": "2kg", "unit": "g"}),
            "INVALID_ARGUMENT",
            "Give one unit",
        ),
        (
            json!({"product": "Milk", "amount": 4, "location": "Fridge"}),
            "INSUFFICIENT_STOCK",
            "2 Bottle in Fridge",
        ),
        (json!({"product": "Milk", "amount": 1, "entry": "1"}), "NOT_FOUND", "no such stock entry"),
        (
            json!({"product": "Milk", "amount": 3, "entry": "10"}),
            "INSUFFICIENT_STOCK",
            "in that entry",
        ),
        (json!({"product": "Milk"}), "INVALID_ARGUMENT", "amount or all"),
    ] {
        Home::seeded().write::<StockConsume>(arguments).is_refused(code, saying);
    }
}

#[test]
fn a_look_at_what_was_not_loaded_stops_the_call_and_names_the_table() {
    type Unload = fn(&mut Household);
    let unloadings: [(Unload, &str); 3] = [
        (|it| it.locations = Table::unloaded(RecordKind::Location), "looked at location rows"),
        (|it| it.products.coverage = Coverage::default(), "looked at product rows"),
        (|it| it.conversions.coverage = Coverage::default(), "looked at conversion rows"),
    ];
    let home = Home::seeded();
    for (unload, saying) in unloadings {
        let arguments = json!({"product": "Sugar", "amount": "250 g", "location": "Pantry"});
        home.write_with::<StockConsume>(arguments, |tool, household| {
            unload(household);
            tool.data(&home, household)
        })
        .is_refused("INTERNAL", saying);
    }
}

#[test]
fn with_no_amount_the_products_quick_amount_is_used() {
    Home::seeded()
        .stocked("Mozzarella", json!({"amount": 20}))
        .changed("products", 24, json!({"quick_consume_amount": 2}))
        .write::<StockConsume>(json!({"product": "Mozzarella"}))
        .leaves("Mozzarella", "18");
}

#[test]
fn stock_that_is_taken_from_an_unusual_place_is_named() {
    Home::seeded()
        .write::<StockConsume>(json!({"product": "Milk", "amount": 3}))
        .has(json!({"items": [{"taken_from": ["Fridge", "Pantry"]}]}));
}

#[test]
fn a_figure_that_is_shown_in_another_unit_can_be_sent_back() {
    Home::seeded()
        .changed("stock", 5, json!({"amount": 666.666666666667}))
        .write::<StockConsume>(json!({"product": "Pasta", "amount": "1.333333", "unit": "packs"}))
        .writes(&["POST /stock/products/5/consume amount=666.666666666667"])
        .leaves("Pasta", "0");
}

#[test]
fn what_is_thawed_is_used_before_what_is_frozen() {
    let portions = |place: &str, due: &str| json!({"amount": 2, "stock_id": "a", "location_id": place, "best_before_date": due});
    Home::seeded()
        .stocked("Pesto", portions("<Freezer>", "<+5>"))
        .stocked("Pesto", portions("<Fridge>", "<+9>"))
        .write::<StockConsume>(json!({"product": "Pesto", "amount": 2}))
        .writes(&["POST /stock/products/27/consume amount=2; location_id=2"]);
}

#[test]
fn a_refund_lowers_the_latest_purchase_and_books_no_use() {
    let bought = |days: &str| json!({"amount": 2, "price": 2.5, "purchased_date": days});
    let home = Home::seeded().stocked("Pesto", bought("<-1>")).stocked("Pesto", bought("<-9>"));
    home.write::<StockConsume>(json!({"product": "Pesto", "amount": 1, "returned": true}))
        .writes(&["PUT /stock/entry/27 amount=1"])
        .has(json!({"items": [{"amount": 1, "refund": 2.5, "in_stock": 3}]}));
    home.write::<StockConsume>(json!({"product": "Pesto", "all": true, "returned": true}))
        .has(json!({"items": [{"amount": 2, "refund": 5, "in_stock": 2}]}));
    home.write::<StockConsume>(json!({"product": "Rice", "returned": true}))
        .is_refused("INSUFFICIENT_STOCK", "undo that first");
}

#[test]
fn another_size_for_a_pack_is_asked_about() {
    let take = |each: &str| {
        Home::seeded().write::<StockConsume>(
            json!({"product": "Pasta", "amount": 1, "unit": "pack", "each": each}),
        )
    };
    take("750 g").is_refused("UNIT_NEEDED", "holds 500 Gram");
    take("0.5 kg").leaves("Pasta", "500");
}

#[test]
fn a_use_says_if_it_took_what_had_expired() {
    Home::seeded()
        .write::<StockConsume>(json!({"product": "Yoghurt", "amount": 1}))
        .warns("had expired: Yoghurt (1 Pot)");
}

/// Each way to take or count one pack of it.
fn by_the_pack(home: &Home, product: &str) -> [Outcome; 5] {
    let with = |name: &str, value: serde_json::Value| json!({"product": product, "amount": 1, "unit": "pack", name: value});
    [
        home.write::<StockConsume>(with("spoiled", true.into())),
        home.write::<StockConsume>(with("returned", true.into())),
        home.write::<StockCount>(with("location", "Pantry".into())),
        home.write::<StockMove>(with("to_location", "Cellar".into())),
        home.write::<StockOpen>(json!({"product": product})),
    ]
}

#[test]
fn one_pack_is_the_pack_that_is_in_stock() {
    let bought = Home::seeded().write::<StockAdd>(
        json!({"product": "Pasta", "amount": 2, "unit": "pack", "each": "750 g", "note": "penne"}),
    );
    let note = "penne\n1 Pack = 750 Gram";
    bought.writes(&[&format!("POST /stock/products/5/add note={note}")]);
    let large = json!({"amount": 1500, "note": note});
    for outcome in by_the_pack(&Home::seeded().changed("stock", 5, large.clone()), "Pasta") {
        let answer = outcome.json.get("items").map_or(&outcome.json, |it| &it[0]);
        assert_eq!(answer["amount"], 750, "{answer}");
    }
    let mixed = Home::seeded().stocked("Pasta", large);
    let take = |each: Option<&str>| {
        mixed.write::<StockConsume>(
            json!({"product": "Pasta", "amount": 1, "unit": "pack", "each": each}),
        )
    };
    take(None).is_refused("UNIT_NEEDED", "1 Pack = 750 Gram");
    take(Some("750 g")).writes(&["POST /stock/products/5/consume amount=750; stock_entry_id=s27"]);
    take(Some("500 g")).leaves("Pasta", "2000");
}

#[test]
fn a_piece_that_came_in_another_size_is_not_taken_as_the_usual_one() {
    let piece = json!({"product_id": "<Potatoes>", "from_qu_id": "<Piece>", "to_qu_id": "<Kilogram>", "factor": 0.4});
    let home = Home::seeded().with("quantity_unit_conversions", piece);
    let one = |each: Option<&str>| json!({"product": "Potatoes", "amount": 1, "unit": "piece", "each": each});
    let note = "1 Piece = 0.75 Kilogram";
    home.write::<StockAdd>(one(Some("750 g")))
        .writes(&[&format!("POST /stock/products/6/add note={note}")]);
    let home = home.stocked("Potatoes", json!({"amount": 0.75, "note": note}));
    home.write::<StockConsume>(one(None)).is_refused("UNIT_NEEDED", note);
    home.write::<StockConsume>(one(Some("750 g")))
        .writes(&["POST /stock/products/6/consume amount=0.75; stock_entry_id=s27"]);
}

#[test]
fn one_pack_is_asked_about_while_a_larger_purchase_by_weight_is_in_stock() {
    for outcome in by_the_pack(&Home::seeded().stocked("Pasta", json!({"amount": 900})), "Pasta") {
        outcome.is_refused("UNIT_NEEDED", "was 900 Gram");
    }
}

#[test]
fn stock_that_is_counted_in_packs_asks_about_a_pack_of_another_size() {
    let line = json!({"product": "Sugar", "amount": 1, "unit": "pack", "each": "2 kg"});
    Home::seeded()
        .write::<StockAdd>(line)
        .writes(&["POST /stock/products/2/add amount=2; note=1 Pack = 2000 Gram"]);
    let litre = json!({"product_id": "<Lemonade>", "from_qu_id": "<Bottle>", "to_qu_id": "<Litre>", "factor": 1});
    let home = Home::seeded().with("quantity_unit_conversions", litre);
    for (each, note) in [("2 l", true), ("2 x 1 l", false)] {
        let bought =
            home.write::<StockAdd>(json!({"product": "Lemonade", "amount": 1, "each": each}));
        assert_eq!(bought.writes[0].1.contains(&"note=1 Bottle = 2 Litre".into()), note, "{each}");
    }
    Home::seeded()
        .stocked("Sugar", json!({"amount": 2, "note": "1 Pack = 2000 Gram"}))
        .write::<StockConsume>(json!({"product": "Sugar", "amount": 1, "returned": true}))
        .is_refused("UNIT_NEEDED", "1 Pack = 2000 Gram");
}

#[test]
fn a_knob_is_not_taken_for_the_whole_piece_that_the_household_knows() {
    let size = json!({"product_id": "<Bread>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 800});
    Home::seeded()
        .with("quantity_unit_conversions", size)
        .write::<StockConsume>(
            json!({"product": "Bread", "amount": 2, "unit": "piece", "each": "35 g"}),
        )
        .is_refused("UNIT_NEEDED", "holds 800 Gram");
    let size = json!({"product_id": "<Flour>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 500});
    let home = Home::seeded().with("quantity_unit_conversions", size);
    let take = |each| {
        home.write::<StockConsume>(
            json!({"product": "Flour", "amount": 1, "unit": "piece", "each": each}),
        )
    };
    take("40 g").is_refused("UNIT_NEEDED", "holds 500 Gram");
    take("400 g").leaves("Flour", "1000");
}

#[test]
fn a_bare_number_of_what_comes_in_known_pieces_is_asked_about() {
    let size = json!({"product_id": "<Ben’s tea>", "from_qu_id": "<Pack>", "to_qu_id": "<Piece>", "factor": 20});
    Home::seeded()
        .with("quantity_unit_conversions", size)
        .write::<StockConsume>(json!({"product": "Ben’s tea", "amount": 2}))
        .is_refused("UNIT_NEEDED", "may be pieces");
}

#[test]
fn one_pack_beside_a_started_one_is_that_one_if_the_next_is_opened() {
    let home = Home::seeded().stocked("Pasta", json!({"amount": 100, "open": 1}));
    let with = |flag: &str| {
        home.write::<StockConsume>(
            json!({"product": "Pasta", "amount": 1, "unit": "pack", flag: true}),
        )
    };
    with("open_next").leaves("Pasta", "1000");
    with("substitute").is_refused("UNIT_NEEDED", "has 100 Gram left");
}

#[test]
fn a_whole_refund_is_of_all_lines_of_that_shop_unless_their_prices_differ() {
    let refund = |price: f64| {
        let tray = |amount: i64, price| json!({"amount": amount, "price": price, "purchased_date": "<+0>"});
        let home =
            Home::seeded().with_product("Chicken", "Gram").stocked("Chicken", tray(600, 0.024));
        home.stocked("Chicken", tray(450, price))
            .write::<StockConsume>(json!({"product": "Chicken", "returned": true}))
    };
    refund(0.02402).has(json!({"items": [{"amount": 1050}]}));
    refund(0.012).is_refused("AMBIGUOUS_NAME", "#28 (450 Gram for 5.4)");
}

#[test]
fn what_is_eaten_is_the_fresh_pack_and_not_one_that_is_long_past_its_date() {
    Home::seeded()
        .stocked(
            "Mozzarella",
            json!({"amount": 1, "purchased_date": "<-50>", "best_before_date": "<-40>"}),
        )
        .stocked("Mozzarella", json!({"amount": 1, "best_before_date": "<+5>"}))
        .write::<StockConsume>(json!({"product": "Mozzarella", "amount": 1}))
        .writes(&["POST /stock/products/24/consume amount=1; stock_entry_id=s28"]);
}

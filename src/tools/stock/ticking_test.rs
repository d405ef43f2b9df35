use crate::tools::fixture::*;

fn buy(home: &Home, lines: &[(&str, i64)]) -> Outcome {
    let line = |(product, amount): &(&str, i64)| json!({"product": product, "amount": amount});
    home.write::<StockAdd>(
        json!({"tick_off": true, "items": Vec::from_iter(lines.iter().map(line))}),
    )
}

#[test]
fn a_purchase_ticks_as_much_as_was_bought() {
    let home =
        Home::seeded().with("shopping_list", json!({"product_id": "<Lemonade>", "amount": 24}));
    buy(&home, &[("Lemonade", 6)])
        .writes(&["POST /stock/products/28/add", "PUT /objects/shopping_list/3 amount=18"])
        .has(json!({"still_open": {"items": [{"amount": null}, {"name": "Lemonade", "amount": 18}]}}));
    buy(&home, &[("Lemonade", 6), ("Lemonade", 18)]).writes(&[
        "POST /stock/products/28/add",
        "POST /stock/products/28/add",
        "PUT /objects/shopping_list/3 amount=18",
        "PUT /objects/shopping_list/3 done=1",
    ]);
}

#[test]
fn a_text_item_is_counted_in_its_own_unit() {
    let home = Home::seeded()
        .with("shopping_list", json!({"note": "eggs", "amount": 3, "qu_id": "<Pack>"}));
    buy(&home, &[("Eggs", 10)])
        .writes(&["POST /stock/products/1/add", "PUT /objects/shopping_list/3 amount=2"]);
}

#[test]
fn a_text_item_is_not_ticked_by_a_product_that_it_is_only_short_for() {
    for note in ["tabs\nfor the washing machine", "tabs"] {
        buy(
            &Home::seeded().with("shopping_list", json!({"note": note})),
            &[("Dishwasher tabs", 1)],
        )
        .writes(&["POST /stock/products/29/add"]);
    }
}

#[test]
fn an_amount_in_the_note_is_ticked_by_quantity_too() {
    let oil = |note: &str, bought: &str| {
        let item = json!({"product_id": "<Olive oil>", "amount": 0, "note": note});
        Home::seeded()
            .with("shopping_list", item)
            .write::<StockAdd>(json!({"tick_off": true, "product": "Olive oil", "amount": bought}))
    };
    let added = "POST /stock/products/7/add";
    oil("3 l\nmild", "1 l").has(json!({"still_open": {"items": [{}, {"note": "2 l"}]}}));
    oil("3 l", "3 l").writes(&[added, "PUT /objects/shopping_list/3 done=1"]);
    oil("3 flasks", "1 l")
        .writes(&[added])
        .warns("cannot be compared with it: Olive oil (3 flasks)");
    for little in ["1 flask", "3 tbsp"] {
        oil(little, "1 l").writes(&[added, "PUT /objects/shopping_list/3 done=1"]);
    }
}

#[test]
fn of_several_sorts_only_the_one_that_was_bought_is_ticked() {
    let listed = |note: &str| json!({"product_id": "<Bread>", "note": note});
    let home = Home::seeded()
        .with("shopping_list", listed("gluten free"))
        .with("shopping_list", listed("rye"));
    let buy = |amount: i64, note: Option<&str>| {
        home.write::<StockAdd>(
            json!({"product": "Bread", "amount": amount, "note": note, "tick_off": true}),
        )
    };
    let [added, first, second] = [
        "POST /stock/products/22/add",
        "PUT /objects/shopping_list/3",
        "PUT /objects/shopping_list/4",
    ];
    buy(1, Some("dark rye")).writes(&[added, second]);
    buy(2, Some("rye")).writes(&[added, second]);
    buy(1, None).writes(&[added]).warns("its sort: gluten free; rye");
    Home::seeded()
        .with("shopping_list", listed("gluten free"))
        .write::<StockAdd>(
            json!({"product": "Bread", "amount": 1, "note": "wheat", "tick_off": true}),
        )
        .writes(&[added])
        .warns("its sort: gluten free");
    buy(2, None).writes(&[added, first, second]);
}

#[test]
fn listed_packs_are_ticked_by_as_many_smaller_ones_unless_a_recipe_needs_more() {
    for (note, each, write) in [
        (None, "6 pieces", "done=1"),
        (None, "4 pieces", "amount=12"),
        (Some("for Omelette (serves 9)"), "6 pieces", "amount=8"),
    ] {
        let item = json!({"product_id": "<Eggs>", "amount": 20, "qu_id": "<Pack>", "note": note});
        let line =
            json!({"product": "Eggs", "amount": 2, "unit": "pack", "each": each, "tick_off": true});
        Home::seeded().with("shopping_list", item).write::<StockAdd>(line).writes(&[
            "POST /stock/products/1/add",
            &format!("PUT /objects/shopping_list/3 {write}"),
        ]);
    }
}

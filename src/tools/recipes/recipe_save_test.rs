use super::*;
use crate::tools::fixture::*;

impl InMemory<(Row, Vec<Meal>)> for RecipeSave {
    fn data(&self, home: &Home, household: &Household) -> Result<(Row, Vec<Meal>)> {
        let row = self.existing(household)?.map(|it| home.row(&catalog::RECIPES, it.id));
        Ok((row.unwrap_or_default(), Vec::new()))
    }
}

#[test]
fn a_recipe_is_saved_with_its_lines() {
    Home::seeded()
        .write::<RecipeSave>(
            json!({"name": "Shortbread", "ingredients": [{"product": "Butter", "amount": 2}]}),
        )
        .writes(&[
            "POST /objects/recipes name=Shortbread",
            "POST /objects/recipes_pos recipe_id=6; product_id=21; amount=2",
        ]);
}

#[test]
fn a_bare_amount_for_a_line_in_another_unit_is_asked_about() {
    Home::seeded()
        .with(
            "recipes_pos",
            json!({"recipe_id": 1, "product_id": "<Sugar>", "amount": 0.01, "qu_id": "<Gram>"}),
        )
        .write::<RecipeSave>(
            json!({"recipe": "Omelette", "ingredients": [{"product": "Sugar", "amount": 15}]}),
        )
        .is_refused("UNIT_NEEDED", "")
        .offers(&["Gram", "Pack"]);
}

#[test]
fn an_amount_takes_the_place_of_an_amount_text() {
    Home::seeded()
        .changed("recipes_pos", 3, json!({"variable_amount": "some"}))
        .write::<RecipeSave>(
            json!({"recipe": "Pancakes", "ingredients": [{"product": "Flour", "amount": 30, "unit": "g"}]}),
        )
        .writes(&["PUT /objects/recipes_pos/3 amount=30; variable_amount=null"]);
}

#[test]
fn of_several_products_a_loose_name_means_the_one_that_the_recipe_has() {
    let home = Home::seeded()
        .with("recipes", json!({"name": "Bark"}))
        .with("recipes_pos", json!({"recipe_id": 6, "product_id": "<Dark chocolate>", "amount": 2}))
        .changed("products", 17, json!({"name": "Sweets"}));
    home.write::<RecipeSave>(
        json!({"recipe": "bark", "ingredients": [{"product": "chocolate", "amount": 3}]}),
    )
    .writes(&["PUT /objects/recipes_pos/10 amount=3"]);
    home.write::<RecipeSave>(json!({"recipe": "bark", "remove": "chocolate"}))
        .writes(&["DELETE /objects/recipes_pos/10"]);
}

#[test]
fn a_taken_name_is_the_first_thing_that_is_wrong() {
    Home::seeded().write::<RecipeSave>(json!({"name": "pancakes", "servings": -1})).has(
        json!({"code": "CONFLICT", "problems": [{"code": "CONFLICT"}, {"code": "INVALID_ARGUMENT"}]}),
    );
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (json!({"name": "#2"}), "INVALID_ARGUMENT", "taken for an id"),
        (
            json!({"recipe": "Pizza dough", "includes": [{"recipe": "Pizza"}]}),
            "INVALID_ARGUMENT",
            "include itself",
        ),
        (json!({"recipe": "Pizza", "remove": ["Eggs"]}), "NO_MATCH", "Eggs"),
        (
            json!({"recipe": "Omelette", "ingredients": [{"product": "Potatoes", "amount": 2}]}),
            "UNIT_NEEDED",
            "in Kilogram",
        ),
    ] {
        Home::seeded().write::<RecipeSave>(arguments).is_refused(code, saying);
    }
}

#[test]
fn new_servings_ask_whether_to_scale() {
    let home = Home::seeded().changed("recipes_pos", 8, json!({"variable_amount": "2-3"}));
    let save = |scale: Option<bool>| {
        home.write::<RecipeSave>(json!({
            "recipe": "Pizza", "servings": 3, "scale": scale,
            "ingredients": [{"product": "Sieved tomatoes", "amount": 2}],
        }))
    };
    save(None).is_refused("CHECK_NEEDED", "scale: true");
    let given = ["PUT /objects/recipes/4 base_servings=3", "PUT /objects/recipes_pos/7 amount=2"];
    save(Some(false)).writes(&given);
    let scaled = [
        "PUT /objects/recipes_pos/8 amount=3; variable_amount=3-4.5",
        "PUT /objects/recipes_nestings/1 servings=3",
    ];
    save(Some(true)).writes(&[given, scaled].concat());
}

#[test]
fn a_range_is_saved_as_its_lower_end_and_shown_as_written() {
    Home::seeded()
        .write::<RecipeSave>(
            json!({"recipe": "Omelette", "ingredients": [{"product": "Tomato", "amount": "6-8"}]}),
        )
        .writes(&["POST /objects/recipes_pos amount=6; variable_amount=6-8"])
        .has(json!({"warnings": null}));
}

#[test]
fn changed_instructions_keep_their_picture_and_their_link() {
    let html = |heat| {
        format!(
            r#"<p>Bake at {heat}, as <a href="https://example.org">Jo</a> does.<img src="a.png" /></p>"#
        )
    };
    let home = Home::seeded().changed("recipes", 1, json!({"description": html(180)}));
    let (typed, write) =
        ("Bake at 200, as Jo does.", format!("PUT /objects/recipes/1 description={}", html(200)));
    home.write::<RecipeSave>(json!({"recipe": "Omelette", "instructions": typed}))
        .writes(&[&write]);
    home.update("recipes", "Omelette", json!({"description": typed})).writes(&[&write]);
}

#[test]
fn tags_are_added_and_removed_in_a_user_field_that_is_made_once() {
    Home::seeded()
        .write::<RecipeSave>(json!({"recipe": "Pizza", "tags": ["quick, Vegetarian"]}))
        .writes(&[
            "POST /objects/userfields entity=recipes; name=tags; show_as_column_in_tables=1",
            "PUT /userfields/recipes/4 tags=quick, Vegetarian",
        ]);
    Home::seeded()
        .with(
            "userfields",
            json!({"entity": "recipes", "name": "Tags", "type": "text-single-line"}),
        )
        .changed("recipes", 4, json!({"userfields": {"Tags": "quick,kids"}}))
        .write::<RecipeSave>(
            json!({"recipe": "Pizza", "tags": ["Kids", "cheap"], "remove": ["quick"]}),
        )
        .writes(&["PUT /userfields/recipes/4 Tags=kids, cheap"]);
}

#[test]
fn a_bare_amount_keeps_the_unit_that_was_written_or_asks() {
    let water = "<p><b>Other ingredients</b></p><ul><li>100 ml <b>water</b>, Dough</li></ul>";
    let milk = json!({"recipe_id": 1, "product_id": "<Oat milk>", "only_check_single_unit_in_stock": 1, "variable_amount": "200 ml"});
    let home = Home::seeded().with("recipes_pos", milk).changed(
        "recipes",
        1,
        json!({"description": water}),
    );
    let save =
        |line| home.write::<RecipeSave>(json!({"recipe": "Omelette", "ingredients": [line]}));
    save(json!({"product": "Oat milk", "amount": 300})).is_refused("UNIT_NEEDED", "200 ml");
    save(json!({"text": "water", "amount": 150}))
        .has(json!({"text_ingredients": [{"amount_text": "150 ml"}]}));
    save(json!({"text": "water", "amount": "1 tbsp", "group": "Icing"}))
        .has(json!({"text_ingredients": [{"amount_text": "100 ml"}, {"amount_text": "1 tbsp"}]}));
}

#[test]
fn another_amount_under_a_new_heading_does_not_replace_the_old_one() {
    let save = |lines| {
        Home::seeded().write::<RecipeSave>(json!({"recipe": "Pancakes", "ingredients": lines}))
    };
    let topping = json!({"product": "Flour", "amount": "50 g", "group": "Topping"});
    save(json!([topping])).is_refused("AMBIGUOUS_NAME", "give both lines");
    save(json!([{"product": "Flour", "amount": "400 g"}, topping]))
        .has(json!({"ingredients": [{}, {"amount": 400}, {}, {"amount": 50, "group": "Topping"}]}));
    save(json!([{"product": "Flour", "amount": "400 g", "group": "Batter"}]))
        .has(json!({"status": "preview"}));
}

#[test]
fn a_figure_within_a_text_ingredient_scales_by_a_factor_before_it() {
    let mut lemon = TextIngredient { text: "juice of 1 lemon".into(), ..TextIngredient::default() };
    lemon.scale(exact("2"));
    lemon.scale(exact("1.5"));
    assert_eq!(lemon.amount_text.as_deref(), Some("3 ×"));
}

#[test]
fn a_filled_scale_is_no_answer_until_it_is_confirmed() {
    let save = |confirmed: bool| {
        Home::seeded().write::<RecipeSave>(json!({
            "recipe": "Pizza", "name": "", "servings": 3, "scale": false, "confirmed": confirmed,
        }))
    };
    save(false).is_refused("CHECK_NEEDED", "confirmed: true");
    save(true).writes(&["PUT /objects/recipes/4 base_servings=3"]);
}

#[test]
fn a_filled_optional_makes_nothing_required_unasked() {
    let home = Home::seeded().changed("recipes_pos", 7, json!({"not_check_stock_fulfillment": 1}));
    let save = |confirmed: bool| {
        let line =
            json!({"product": "Sieved tomatoes", "amount": 0, "note": "", "optional": false});
        home.write::<RecipeSave>(
            json!({"recipe": "Pizza", "ingredients": [line], "confirmed": confirmed}),
        )
    };
    save(false).is_refused("CHECK_NEEDED", "optional: true");
    save(true).writes(&["PUT /objects/recipes_pos/7 not_check_stock_fulfillment=0"]);
}

#[test]
fn a_text_ingredient_with_its_amount_in_its_name_is_changed_and_not_doubled() {
    let description = "<p><b>Other ingredients</b></p><ul><li><b>1 tsp salt</b></li></ul>";
    Home::seeded()
        .changed("recipes", 4, json!({"description": description}))
        .write::<RecipeSave>(json!({"recipe": "Pizza", "ingredients": [{"text": "2 tsp salt"}]}))
        .has(json!({"text_ingredients": [{"text": "2 tsp salt"}], "before": {"text_ingredients": [{}]}}));
}

#[test]
fn a_second_use_of_an_ingredient_neither_replaces_nor_doubles_the_first() {
    let save = |recipe: &str, line: serde_json::Value, confirmed: bool| {
        Home::seeded().write::<RecipeSave>(
            json!({"recipe": recipe, "ingredients": [line], "confirmed": confirmed}),
        )
    };
    let dusting = json!({"product": "Flour", "amount": 20, "unit": "g", "note": "for dusting"});
    save("Pizza dough", dusting.clone(), false).is_refused("CHECK_NEEDED", "both lines");
    let spare = json!({"product": "Flour", "note": "for dusting", "optional": true});
    save("Pizza dough", spare, false).is_refused("CHECK_NEEDED", "both lines");
    save("Pizza", dusting.clone(), false).is_refused("CHECK_NEEDED", "through Pizza dough");
    save("Pizza", dusting, true).writes(&["POST /objects/recipes_pos amount=20"]);
}

#[test]
fn a_text_ingredient_that_stands_twice_is_asked_about() {
    let lines = "<li>500 ml <b>water</b></li><li>2 tbsp <b>water</b></li><li><b>2 onions</b></li>";
    let description = format!("<p><b>Other ingredients</b></p><ul>{lines}</ul>");
    let home = Home::seeded().changed("recipes", 4, json!({"description": description}));
    let save = |line: serde_json::Value| {
        home.write::<RecipeSave>(json!({"recipe": "Pizza", "ingredients": [line]}))
    };
    save(json!({"text": "water", "amount": 3, "unit": "tbsp"}))
        .is_refused("AMBIGUOUS_NAME", "2 times");
    save(json!({"text": "onions", "amount": 1, "note": "to garnish"}))
        .is_refused("CHECK_NEEDED", "both lines");
    save(json!({"text": "3 onions"}))
        .has(json!({"text_ingredients": [{}, {}, {"text": "3 onions"}]}));
}

#[test]
fn the_unit_of_the_shown_amount_holds_for_its_figure() {
    let save = |product: &str, text: &str| {
        let line = json!({"product": product, "amount": 2, "amount_text": text});
        Home::seeded().write::<RecipeSave>(json!({"name": "Dip", "ingredients": [line]}))
    };
    save("Yoghurt", "2 tbsp").warns("Kept as written");
    save("Eggs", "2 large").has(json!({"warnings": null}));
}

#[test]
fn a_swap_needs_the_amount_of_the_new_ingredient() {
    Home::seeded()
        .write::<RecipeSave>(json!({"recipe": "Pancakes", "remove": ["Milk"], "ingredients": [{"product": "Oat milk"}]}))
        .is_refused("DETAILS_NEEDED", "no amount over");
}

#[test]
fn corrected_servings_change_no_amount_of_a_recipe_that_includes_it() {
    Home::seeded()
        .write::<RecipeSave>(json!({"recipe": "Pizza dough", "servings": 4, "scale": false}))
        .writes(&[
            "PUT /objects/recipes/3 base_servings=4",
            "PUT /objects/recipes_nestings/1 servings=4",
        ]);
}

#[test]
fn a_text_ingredient_is_removed_by_whole_words_only() {
    let texts = "<p><b>Other ingredients</b></p><ul><li><b>boiling water</b></li></ul>";
    let home = Home::seeded().changed("recipes", 4, json!({"description": texts}));
    let remove = |name| home.write::<RecipeSave>(json!({"recipe": "Pizza", "remove": [name]}));
    remove("boil").is_refused("NO_MATCH", "boil");
    remove("water").writes(&["PUT /objects/recipes/4"]);
}

#[test]
fn a_product_is_bought_by_a_recipes_can_but_not_by_its_slice() {
    for (unit, bought_by) in [("slice", "qu_id_purchase=4"), ("pack", "qu_id_purchase=3")] {
        let bacon =
            json!({"product": "Bacon", "new": true, "amount": 4, "unit": unit, "each": "25 g"});
        let saved = Home::seeded()
            .with("quantity_units", json!({"name": "Slice"}))
            .write::<RecipeSave>(json!({"recipe": "Pizza", "ingredients": [bacon]}));
        saved.writes(&[
            &format!("POST /objects/products qu_id_stock=4; {bought_by}"),
            "SET conversion",
            "POST /objects/recipes_pos amount=100",
        ]);
    }
}

#[test]
fn a_piece_of_another_size_counts_by_that_size() {
    let size = json!({"product_id": "<Bread>", "from_qu_id": "<Piece>", "to_qu_id": "<Gram>", "factor": 400});
    let home = Home::seeded().with("quantity_unit_conversions", size);
    for (each, amount) in [("800 g", 2), ("450 g", 1)] {
        let line = json!({"product": "Bread", "amount": 1, "unit": "piece", "each": each});
        home.write::<RecipeSave>(json!({"name": "Pudding", "ingredients": [line]}))
            .has(json!({"ingredients": [{"amount": amount}]}));
    }
}

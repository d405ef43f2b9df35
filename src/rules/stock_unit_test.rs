use super::*;
use crate::tools::fixture::*;

/// Grocy's factors are those that it stores for the product, from its stock unit.
fn change(home: &Home, product: &str, unit: &str) -> Outcome {
    let arguments =
        json!({"entity": "products", "record": product, "fields": {"qu_id_stock": unit}});
    home.write_with::<RecordUpdate>(arguments, |tool, household| {
        let product = household.products.find(product)?;
        let own =
            household.conversions.of(Some(product.id)).iter().chain(household.conversions.of(None));
        let mut ingredients: Vec<Ingredient> = home.all(&catalog::INGREDIENTS);
        ingredients.retain(|it| it.product == product.id);
        let mut makers: Vec<Row> = home.all(&catalog::RECIPES);
        makers.retain(|it| it.get(PRODUCT) == Some(product.id));
        let mut meals: Vec<Meal> = home.all(&catalog::MEALS);
        meals.retain(|meal| {
            meal.product == Some(product.id) || makers.iter().any(|it| meal.recipe == Some(it.id()))
        });
        let facts = Facts {
            factors: own
                .filter(|it| it.from == product.stock_unit)
                .map(|it| (it.to, it.factor))
                .collect(),
            ingredients,
            makers,
            inclusions: Vec::new(),
            meals,
            has_amounts: home.shelf().has_any(product.id),
        };
        let mut stock = StockFacts::of(home.shelf());
        stock.unit_change = Some(facts);
        Ok(vec![tool.data(home, household)?.remove(0).map(|line| line.with_stock(stock))])
    })
}

#[test]
fn the_minimum_is_converted_along_with_the_stock() {
    change(&Home::seeded(), "Potatoes", "g")
        .has(json!({"record": {"min_stock_amount": 2000}}))
        .leaves("Potatoes", "3000");
}

#[test]
fn with_only_a_placeholder_the_stock_unit_is_not_changed() {
    let home = Home::seeded().with(
        "quantity_unit_conversions",
        json!({"product_id": 6, "from_qu_id": 5, "to_qu_id": 4, "factor": 1}),
    );
    for (product, unit) in [("Saffron", "Pack"), ("Potatoes", "Gram")] {
        change(&home, product, unit).is_refused("NO_CONVERSION", "placeholder");
    }
}

#[test]
fn recipes_take_and_make_as_much_in_the_new_stock_unit() {
    let home = Home::seeded().with(
        "quantity_unit_conversions",
        json!({"product_id": "<Pesto>", "from_qu_id": "<Pot>", "to_qu_id": "<Gram>", "factor": 190}),
    );
    change(&home, "Eggs", "Pack")
        .writes(&["PUT /objects/products/1", "PUT /objects/recipes_pos/2 round_up=0"]);
    change(&home, "Pesto", "Gram").warns("Fresh pesto makes 380 Gram").writes(&[
        "PUT /objects/products/27",
        "PUT /objects/recipes/5 base_servings=380",
        "PUT /objects/meal_plan/1 recipe_servings=380",
    ]);
}

#[test]
fn a_planned_product_is_written_again_so_that_grocy_sums_it_anew() {
    let meal = json!({"day": "<+1>", "type": "product", "product_id": 2, "product_amount": 0.5});
    change(&Home::seeded().with("meal_plan", meal), "Sugar", "Gram")
        .writes(&["PUT /objects/products/2", "PUT /objects/meal_plan/2 product_amount=500"]);
}

#[test]
fn a_change_of_unit_that_parts_a_family_says_so() {
    change(&Home::seeded(), "Chocolate", "Gram")
        .warns("Dark chocolate does not count as Chocolate");
}

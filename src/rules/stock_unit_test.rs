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
        let facts = Facts {
            factors: own
                .filter(|it| it.from == product.stock_unit)
                .map(|it| (it.to, it.factor))
                .collect(),
            ingredients,
            recipes: home.all(&catalog::RECIPES),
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
fn a_new_stock_unit_names_the_recipes_that_now_book_something_else() {
    let home = Home::seeded().with(
        "quantity_unit_conversions",
        json!({"product_id": "<Pesto>", "from_qu_id": "<Pot>", "to_qu_id": "<Gram>", "factor": 190}),
    );
    change(&home, "Eggs", "Pack").warns("Pancakes rounds it up");
    change(&home, "Pesto", "Gram").warns("Fresh pesto produces 1 Gram of it");
}

#[test]
fn a_change_of_unit_that_parts_a_family_says_so() {
    change(&Home::seeded(), "Chocolate", "Gram")
        .warns("Dark chocolate does not count as Chocolate");
}

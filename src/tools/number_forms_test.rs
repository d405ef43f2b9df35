//! Every tool reads a number in the same way.

use serde_json::Value;

use super::fixture::*;
use super::recipes::meal_plan_add::MealPlanAdd;
use super::recipes::recipe_cook::RecipeCook;
use super::recipes::recipe_get::RecipeGet;
use super::recipes::recipe_save::RecipeSave;
use super::shopping::shopping_add::ShoppingAdd;
use super::shopping::shopping_fill::ShoppingFill;
use super::shopping::shopping_update::ShoppingUpdate;
use super::stock::product_create::ProductCreate;
use super::stock::stock_consume::StockConsume;
use super::stock::stock_count::StockCount;
use super::stock::stock_list::StockList;
use super::stock::stock_move::StockMove;
use super::stock::stock_open::StockOpen;

fn calls_with(home: &Home, n: &Value) -> Vec<Outcome> {
    vec![
        home.write::<StockAdd>(json!({"product": "Sugar", "amount": n, "unit_price": n})),
        home.write::<StockAdd>(json!({"product": "Sugar", "amount": 1, "total_price": n})),
        home.write::<StockConsume>(json!({"product": "Sugar", "amount": n})),
        home.write::<StockOpen>(json!({"product": "Sugar", "amount": n})),
        home.write::<StockMove>(json!({"product": "Sugar", "amount": n, "to_location": "Cellar"})),
        home.write::<StockCount>(json!({"product": "Sugar", "amount": n})),
        home.write::<ProductCreate>(json!({
            "name": "A", "stock_unit": "l", "location": "Pantry",
            "purchase_unit": "Bottle", "stock_units_per_purchase_unit": n,
        })),
        home.write::<ShoppingAdd>(json!({"product": "Sugar", "amount": n})),
        home.write::<ShoppingUpdate>(json!({"item": "Butter", "amount": n})),
        home.write::<ShoppingFill>(json!({"source": "recipe", "recipe": "Pizza", "servings": n})),
        home.read::<RecipeGet>(json!({"recipe": "Pizza", "servings": n})),
        home.write::<RecipeCook>(json!({"recipe": "Pancakes", "servings": n})),
        home.write::<RecipeSave>(json!({
            "recipe": "Omelette", "scale": false, "servings": n, "ingredients": [{"product": "Eggs", "amount": n}],
        })),
        home.write::<MealPlanAdd>(json!({"recipe": "Pizza", "day": "today", "servings": n})),
        home.update("products", "Rice", json!({"calories": n, "min_stock_amount": n})),
        home.create("shopping_items", json!({"product_id": "Rice", "amount": n})),
    ]
}

#[test]
fn every_form_of_a_number_gives_the_same_result() {
    let home = Home::seeded();
    for (clean, forms) in
        [(1.5, &["1.5", " 1,5 ", "3/2", "1 1/2", "1½"][..]), (0.5, &["½", "1/2", "0,500"])]
    {
        let expected = calls_with(&home, &json!(clean));
        for form in forms {
            for (outcome, expected) in calls_with(&home, &json!(form)).iter().zip(&expected) {
                outcome.is_like(expected);
            }
        }
    }
}

#[test]
fn a_comma_that_may_separate_thousands_is_refused() {
    let (home, n) = (Home::seeded(), json!("1,500"));
    let others = [
        home.write::<StockAdd>(json!({"product": "Sugar", "amount": n})),
        home.write::<ProductCreate>(
            json!({"name": "A", "stock_unit": "g", "location": "Pantry", "min_stock": n}),
        ),
        home.write::<RecipeSave>(
            json!({"name": "A", "ingredients": [{"product": "Eggs", "amount": n}]}),
        ),
        home.write::<MealPlanAdd>(json!({"product": "Rice", "day": "today", "amount": n})),
        home.update("products", "Rice", json!({"calories": n})),
        home.read::<StockList>(json!({"offset": n})),
    ];
    for outcome in calls_with(&home, &n).iter().chain(&others) {
        outcome.is_refused("INVALID_ARGUMENT", "could mean 1.500 or 1500");
    }
}

#[test]
fn a_dot_that_may_separate_thousands_is_asked_about() {
    let home = Home::seeded();
    for outcome in [
        home.update("stock_entries", "Flour", json!({"amount": "1.000 g"})),
        home.write::<ProductCreate>(
            json!({"name": "Quinoa", "stock_unit": "g", "location": "Pantry", "min_stock": "1.000"}),
        ),
        home.write::<ProductCreate>(json!({
            "name": "Quinoa", "stock_unit": "g", "location": "Pantry",
            "purchase_unit": "Pack", "stock_units_per_purchase_unit": "2.500",
        })),
        home.create(
            "product_barcodes",
            json!({"product_id": "Flour", "barcode": "77", "amount": "1.000 g"}),
        ),
        home.write::<StockConsume>(json!({"product": "Flour", "amount": "1.000", "unit": "g"})),
        home.write::<StockAdd>(
            json!({"product": "Pasta", "amount": 1, "unit": "pack", "each": "2.500 g"}),
        ),
        home.update("quantity_unit_conversions", "#5", json!({"factor": "2.500"})),
    ] {
        outcome.is_refused("UNIT_NEEDED", "could mean");
    }
}

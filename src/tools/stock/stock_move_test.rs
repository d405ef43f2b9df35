use super::*;
use crate::tools::fixture::*;

impl InMemory<Shelf> for StockMove {
    fn data(&self, home: &Home, _: &Household) -> Result<Shelf> {
        Ok(home.shelf())
    }
}

#[test]
fn freezing_reports_the_new_due_date() {
    Home::seeded()
        .write::<StockMove>(json!({"product": "Bread", "amount": 1, "to_location": "Freezer"}))
        .writes(&[
            "POST /stock/products/22/transfer amount=1; location_id_from=3; location_id_to=4",
        ])
        .has(json!({"from": "Pantry", "due": "2026-06-04", "due_was": "2026-03-08"}));
}

#[test]
fn what_cannot_be_right_is_refused_with_its_cause() {
    for (arguments, code, saying) in [
        (
            json!({"product": "Bread", "amount": -2, "to_location": "Freezer"}),
            "INVALID_ARGUMENT",
            "negative",
        ),
        (
            json!({"product": "Milk", "amount": 1, "to_location": "Cellar"}),
            "AMBIGUOUS_NAME",
            "from_location",
        ),
        (json!({"all": true, "to_location": "Cellar"}), "INVALID_ARGUMENT", "product is required"),
        (
            json!({"all": true, "from_location": "Cellar", "to_location": "Freezer"}),
            "INSUFFICIENT_STOCK",
            "no stock in Cellar",
        ),
        (
            json!({"all": true, "from_location": "Fridge", "to_location": "Fridge"}),
            "INVALID_ARGUMENT",
            "already",
        ),
        (
            json!({"all": true, "group": "Dairy", "to_location": "Rack"}),
            "NO_MATCH",
            "create_missing",
        ),
    ] {
        Home::seeded().write::<StockMove>(arguments).is_refused(code, saying);
    }
}

#[test]
fn a_batch_is_checked_whole() {
    Home::seeded()
        .write::<StockMove>(json!({"to_location": "Cellar", "items": [
            {"product": "Bread", "amount": 1},
            {"product": "Bread", "amount": 2},
            {"product": "Caviar", "amount": 1},
            {"amount": 1},
            {"product": "Bread", "amount": 1, "due": "+9d"},
        ]}))
        .has(json!({"code": "INSUFFICIENT_STOCK", "problems": [
            {"item": 2, "code": "INSUFFICIENT_STOCK"},
            {"item": 3, "code": "NO_MATCH"},
            {"item": 4, "code": "INVALID_ARGUMENT", "message": "…product is required"},
            {"item": 5, "code": "CONFLICT", "message": "…a second call"},
        ]}));
}

#[test]
fn a_unit_that_does_not_convert_is_named_beside_another_problem() {
    for (product, from) in [("Milk", Some("Attic")), ("Rice", None)] {
        let arguments = json!({
            "product": product, "amount": 1, "unit": "cup",
            "from_location": from, "to_location": "Freezer",
        });
        let refusal = Home::seeded().write::<StockMove>(arguments).json;
        assert!(
            refusal["problems"].as_array().unwrap().iter().any(|it| it["code"] == "NO_CONVERSION"),
            "{refusal}"
        );
    }
}

#[test]
fn what_has_expired_is_not_frozen_unasked() {
    let cream = json!({"name": "Cream", "location_id": 2, "qu_id_stock": 3, "due_type": 2, "default_best_before_days_after_freezing": 100});
    Home::seeded()
        .with("products", cream)
        .stocked("Cream", json!({"amount": 2, "location_id": 2, "best_before_date": "2026-03-01"}))
        .write::<StockMove>(json!({"product": "Cream", "amount": 1, "to_location": "Freezer"}))
        .is_refused("CONFLICT", "has expired");
}

#[test]
fn a_whole_pack_that_is_frozen_is_a_sealed_one() {
    let home = Home::seeded().with_product("Sausages", "Pack");
    let home =
        home.stocked("Sausages", json!({"amount": 1, "open": 1, "best_before_date": "<+2>"}));
    home.stocked("Sausages", json!({"amount": 1, "best_before_date": "<+9>"}))
        .write::<StockMove>(json!({"product": "Sausages", "amount": 1, "to_location": "Freezer", "shelf_life_days": 60}))
        .has(json!({"due_was": "2026-03-15"}));
}

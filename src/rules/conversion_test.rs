use crate::tools::fixture::*;

fn declare(from: &str, factor: i64, to: &str) -> Outcome {
    let fields =
        json!({"product_id": "Eggs", "from_qu_id": from, "to_qu_id": to, "factor": factor});
    Home::seeded().create("quantity_unit_conversions", fields)
}

#[test]
fn a_conversion_is_stored_as_it_is_stated() {
    declare("Piece", 60, "Gram").writes(&[
        "POST /objects/quantity_unit_conversions product_id=1; from_qu_id=2; to_qu_id=4; factor=60",
    ]);
}

#[test]
fn one_that_exists_or_cannot_be_true_is_refused() {
    declare("Pack", 6, "Piece").is_refused("CONFLICT", "factor 10");
    declare("Pack", 2, "Pack").is_refused("INVALID_ARGUMENT", "must differ");
    declare("Kilogram", 100, "Gram").is_refused("INVALID_ARGUMENT", "Check the factor");
}

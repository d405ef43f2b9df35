use crate::tools::fixture::*;

#[test]
fn a_name_is_required_and_unique() {
    Home::seeded()
        .create("locations", json!({"name": "fridge "}))
        .is_refused("CONFLICT", "exists already");
    Home::seeded()
        .create("locations", json!({"description": "nameless"}))
        .is_refused("INVALID_ARGUMENT", "name is required");
    Home::seeded()
        .clear("products", "Eggs", &["name"])
        .is_refused("INVALID_ARGUMENT", "cannot be cleared");
    Home::seeded()
        .update("locations", "Cellar", json!({"name": "cellar"}))
        .writes(&["PUT /objects/locations/5 name=cellar"]);
}

#[test]
fn nothing_is_created_under_a_word_for_nothing() {
    Home::seeded()
        .create("stores", json!({"name": "null"}))
        .is_refused("INVALID_ARGUMENT", "no name");
}

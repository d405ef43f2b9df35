use crate::tools::fixture::*;

#[test]
fn a_custom_entity_is_captioned_by_its_name_which_must_be_free() {
    Home::seeded()
        .create("custom entity", json!({"name": "books"}))
        .writes(&["POST /objects/userentities name=books; caption=books"]);
    Home::seeded()
        .create("custom entity", json!({"name": "products"}))
        .is_refused("CONFLICT", "There is an entity");
}

#[test]
fn a_user_field_belongs_to_grocys_table_and_needs_a_free_name() {
    let field = |name: &str, kind: &str| {
        Home::seeded().create("userfields", json!({"entity": "stores", "name": name, "type": kind}))
    };
    field("phone", "text-single-line")
        .writes(&["POST /objects/userfields entity=shopping_locations; caption=phone"]);
    field("description", "text-single-line").is_refused("CONFLICT", "has a field");
    field("size", "preset-list").is_refused("INVALID_ARGUMENT", "needs its options");
}

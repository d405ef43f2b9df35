use crate::tools::fixture::*;

#[test]
fn a_typed_value_is_stored_in_its_fields_own_form() {
    for (entity, fields, stored) in [
        ("locations", json!({"name": "Chest", "is_freezer": "yes"}), "locations is_freezer=1"),
        (
            "meal_plan_sections",
            json!({"name": "Tea", "time_info": "16:00:00"}),
            "meal_plan_sections time_info=16:00",
        ),
        ("tasks", json!({"name": "Pay", "due_date": "2099-02"}), "tasks due_date=2099-02-28"),
        ("tasks", json!({"name": "Vet", "due_date": "24 Dec 2099"}), "tasks due_date=2099-12-24"),
    ] {
        Home::seeded().create(entity, fields).writes(&[&format!("POST /objects/{stored}")]);
    }
}

#[test]
fn a_stored_value_is_shown_as_people_read_it() {
    Home::seeded().update("recipes", "Pizza", json!({"product_id": "pesto"})).has(
        json!({"record": {
            "description": "## Steps\n1. Roll the dough.\n2. Bake it hot.",
            "product_id": {"id": 27, "name": "Pesto"},
        }}),
    );
}

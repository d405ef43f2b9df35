use crate::tools::fixture::*;

#[test]
fn the_fields_of_a_meal_decide_its_type() {
    for (fields, stored) in [
        (json!({"day": "today", "recipe_id": "Pancakes"}), "type=recipe; recipe_servings=4"),
        (json!({"day": "today", "product_id": "Rice"}), "type=product; product_amount=1"),
        (json!({"day": "today", "note": "Picnic"}), "type=note"),
    ] {
        Home::seeded()
            .create("meal_plan", fields)
            .writes(&[&format!("POST /objects/meal_plan {stored}")]);
    }
}

#[test]
fn a_meal_is_of_one_kind() {
    for fields in [
        json!({"day": "today"}),
        json!({"day": "today", "recipe_id": "Pizza", "product_id": "Rice"}),
    ] {
        Home::seeded().create("meal_plan", fields).is_refused("INVALID_ARGUMENT", "needs one of");
    }
}

use super::*;
use crate::tools::fixture::*;

impl Source {
    pub fn of(row: Row) -> Self {
        Self { row, recipe_lines: Vec::new() }
    }
}

fn copy(product: &str, fields: Value) -> Outcome {
    Home::seeded().write::<RecordCreate>(
        json!({"entity": "products", "copy_from": product, "fields": fields}),
    )
}

#[test]
fn a_copied_product_has_its_sources_settings_and_conversions() {
    copy("Eggs", json!({"name": "Quail eggs"})).writes(&[
        "POST /objects/products name=Quail eggs; default_best_before_days=21; product_group_id=1",
        "SET conversion of=Quail eggs; Pack=10 Piece",
    ]);
}

#[test]
fn a_copy_takes_over_neither_a_placeholder_nor_amounts_in_another_unit() {
    copy("Saffron", json!({"name": "Sumac"}))
        .is_refused("NO_CONVERSION", "of the product that is copied");
    copy("Potatoes", json!({"qu_id_stock": "g"})).is_refused("INVALID_ARGUMENT", "Copy it first");
}

#[test]
fn a_copy_of_a_recipe_takes_no_other_servings() {
    let fields = json!({"name": "Pancakes for 8", "servings": 8});
    Home::seeded()
        .write::<RecordCreate>(
            json!({"entity": "recipes", "copy_from": "Pancakes", "fields": fields}),
        )
        .is_refused("CHECK_NEEDED", "recipe_save");
}

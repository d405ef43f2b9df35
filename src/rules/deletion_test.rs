use super::*;
use crate::tools::fixture::*;

impl Home {
    /// The rows that refer to this one. There is no history in memory.
    pub fn dependents(
        &self,
        household: &Household,
        target: &'static Entity,
        row: &Row,
    ) -> Vec<Dependents> {
        let mut found = Vec::new();
        for entity in ENTITIES {
            for field in entity.fields {
                if let Kind::Reference(name, fate) = field.kind
                    && name == target.name
                {
                    let mut rows: Vec<Row> = self.all(entity);
                    rows.retain(|it| it.cell::<Id>(field.name) == Some(row.id()));
                    let rows = rows.iter().map(|it| (it.id(), it.get(RECIPE))).collect();
                    found.extend(
                        Reference { entity, field, target, fate }.dependents(household, rows),
                    );
                }
            }
        }
        found
    }
}

fn delete(entity: &str, record: &str) -> Outcome {
    Home::seeded().write::<RecordDelete>(
        json!({"entity": entity, "record": record, "delete_dependents": true}),
    )
}

#[test]
fn a_location_or_unit_in_use_is_never_deleted() {
    for (entity, record) in [("locations", "Fridge"), ("quantity_units", "Pot")] {
        delete(entity, record).is_refused("IN_USE", "set active to false");
    }
}

#[test]
fn a_general_conversion_that_a_product_is_bought_by_is_not_deleted() {
    delete("quantity_unit_conversions", "#1")
        .has(json!({"code": "IN_USE", "used_by": {"products": 1}}));
}

#[test]
fn what_refers_to_a_deleted_record_is_cleared_first() {
    delete("products", "Chocolate").writes(&[
        "PUT /objects/products/18 parent_product_id=null",
        "PUT /objects/products/19 parent_product_id=null",
        "DELETE /objects/products/17",
    ]);
}

#[test]
fn a_stock_entry_is_used_and_not_deleted() {
    delete("stock_entries", "#1").is_refused("INVALID_ARGUMENT", "stock_consume");
}

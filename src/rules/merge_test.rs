use super::*;
use crate::tools::fixture::*;

fn merge(home: &Home, remove: &str, keep: &str) -> Outcome {
    let arguments = json!({"entity": "products", "keep": keep, "remove": remove});
    home.write_with::<RecordMerge>(arguments, |_, household| {
        let find = |name| home.find(household, &Records::plain(&catalog::PRODUCTS), name);
        let (keep, remove) = (find(keep)?, find(remove)?);
        let shelf = home.shelf().only(&[keep.id(), remove.id()]);
        Ok((keep, remove, Facts { shelf, ..Facts::default() }))
    })
}

#[test]
fn a_merge_adds_up_the_stock() {
    merge(&Home::seeded(), "Oat milk", "Milk")
        .writes(&["POST /stock/products/11/merge/12"])
        .has(json!({"in_stock": 8, "no_undo": "A merge cannot be undone."}));
}

#[test]
fn products_of_different_units_are_not_merged_nor_one_with_itself() {
    merge(&Home::seeded(), "Potatoes", "Flour").is_refused("CONFLICT", "stocked in Gram");
    merge(&Home::seeded(), "Milk", "Milk").is_refused("INVALID_ARGUMENT", "the same record");
}

#[test]
fn a_merge_may_not_change_what_a_crate_of_either_product_is() {
    let fizzy =
        json!({"name": "Fizzy lemon", "location_id": 3, "qu_id_stock": 8, "qu_id_purchase": 10});
    let home = Home::seeded()
        .with("quantity_units", json!({"name": "Crate"}))
        .with("products", fizzy)
        .with("quantity_unit_conversions", json!({"from_qu_id": 10, "to_qu_id": 8, "factor": 12}));
    for (remove, keep) in [("Fizzy lemon", "Lemonade"), ("Lemonade", "Fizzy lemon")] {
        merge(&home, remove, keep).is_refused("CONFLICT", "1 Crate is 12 Bottle for Lemonade");
    }
}

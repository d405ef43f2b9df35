use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for ProductGet {
    fn data(&self, home: &Home, household: &Household) -> Result<Data> {
        let product = products::find(household, &self.product)?.product.clone();
        let (row, shelf) = (
            home.row(&catalog::PRODUCTS, product.id),
            home.shelf().only(&products::with_children(household, product.id)),
        );
        Ok(Data {
            product,
            row,
            shelf,
            barcodes: Vec::new(),
            prices: Vec::new(),
            past: TrackRecord::default(),
        })
    }
}

#[test]
fn a_product_shows_its_settings_and_its_entries() {
    Home::seeded().read::<ProductGet>(json!({"product": "eggs"})).has(json!({
        "amount": 4, "purchase_unit": "Pack", "group": "Dairy", "shelf_life_days": 21, "value": 1,
        "entries": {"items": [{"entry": 1, "due": "2026-03-16", "store": "Market"}]},
    }));
}

#[test]
fn a_parent_shows_the_sum_of_its_children() {
    Home::seeded().read::<ProductGet>(json!({"product": "Chocolate"})).has(json!({
        "amount": 5, "sum_of_children": true,
        "entries": {"items": [{"product": "Dark chocolate"}, {"product": "White chocolate"}]},
    }));
}

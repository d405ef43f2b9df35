use crate::tools::fixture::*;

#[test]
fn a_new_product_is_kept_where_its_kind_usually_is() {
    let items =
        ["Honey", "Ham", "Frozen peas"].map(|product| json!({"product": product, "amount": 1}));
    Home::seeded()
        .write::<StockAdd>(json!({"items": items, "create_missing": true}))
        .warns("kept in Pantry")
        .has(json!({"created": [
            {"name": "Honey", "location": "Pantry"},
            {"name": "Ham", "location": "Fridge"},
            {"name": "Frozen peas", "location": "Freezer"},
        ]}));
}

#[test]
fn a_new_product_follows_the_persons_presets() {
    let home = Home::seeded();
    let arguments = json!({
        "product": "Jam", "amount": 1,
        "create_missing": true,
    });
    home.write_with::<StockAdd>(arguments, |tool, household| {
let presets = &mut household.settings.presets;
presets.location = Some(household.locations.find("Cellar")?.id);
presets.group = Some(household.groups.find("Baking")?.id);
presets.shelf_life_days = Some(30);
tool.data(&home, household)
}).has(json!({
    "created": [{"name": "Jam", "location": "Cellar", "group": "Baking", "shelf_life_days": 30}],
    "items": [{"due": "2026-04-05"}],
}));
}

#[test]
fn a_new_unit_and_a_new_place_are_made_before_the_product() {
    let arguments = json!({
        "product": "Honey", "amount": 2, "unit": "jars",
        "location": "Larder", "create_missing": true,
    });
    Home::seeded().write::<StockAdd>(arguments).writes(&[
        "POST /objects/locations name=Larder",
        "POST /objects/quantity_units name=Jar",
        "POST /objects/products location_id=6; qu_id_stock=10",
        "POST /stock/products/31/add amount=2",
    ]);
}

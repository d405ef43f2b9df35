use super::*;
use crate::tools::fixture::*;

impl InMemory<Data> for ShoppingRemove {
    fn data(&self, home: &Home, household: &Household) -> Result<Data> {
        let lists =
            Lists::new(household, self.list.as_deref(), home.all(&catalog::SHOPPING_ITEMS))?;
        Ok(Data { lists, rows: home.all(&catalog::SHOPPING_ITEMS) })
    }
}

#[test]
fn an_item_is_removed_by_its_name() {
    Home::seeded()
        .write::<ShoppingRemove>(json!({"item": "butter"}))
        .writes(&["DELETE /objects/shopping_list/1"])
        .has(json!({"list": "Groceries", "removed": 1, "left": 0}));
}

#[test]
fn clearing_names_its_list_to_grocy() {
    Home::seeded()
        .write::<ShoppingRemove>(json!({"clear": "all", "list": "Hardware store"}))
        .writes(&["POST /stock/shoppinglist/clear list_id=2; done_only=false"]);
}

#[test]
fn an_id_on_another_list_is_not_found() {
    Home::seeded()
        .write::<ShoppingRemove>(json!({"item": "#1", "list": "Hardware store"}))
        .is_refused("NOT_FOUND", "");
}

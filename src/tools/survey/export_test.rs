use super::*;
use crate::tools::fixture::*;

impl InMemory<Content> for Export {
    fn data(&self, home: &Home, household: &Household) -> Result<Content> {
        let (list, mut items) =
            (shopping::list(household, self.list.as_deref())?, home.open_items());
        items.retain(|item| item.list == list.id);
        Ok(Content::ShoppingList(list.name.clone(), items))
    }
}

#[test]
fn a_list_is_exported_by_group_and_in_whole_packs() {
    let home = Home::seeded()
        .with("shopping_list", json!({"product_id": "<Eggs>", "amount": 6, "qu_id": "<Piece>"}));
    let markdown = "# Groceries\n\n## Dairy\n- [ ] 1 Pack Butter (salted)\n- [ ] 1 Pack Eggs (6 Piece needed)\n";
    for (format, media_type, document) in [
        ("markdown", "text/markdown", markdown),
        ("text", "text/plain", "…1 Pack Butter (salted)"),
        ("csv", "text/csv", "…Butter,"),
    ] {
        home.read::<Export>(json!({"what": "shopping_list", "format": format}))
            .has(json!({"media_type": media_type, "document": document}));
    }
}

use super::*;
use crate::tools::fixture::*;

impl InMemory<Content> for Export {
    fn data(&self, home: &Home, household: &Household) -> Result<Content> {
        let (list, mut items) =
            (shopping::list(household, self.list.as_deref())?, home.open_items());
        items.retain(|item| item.list == list.id);
        Ok(Content::ShoppingList(list.name.clone(), items, home.all(&catalog::STORES)))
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

#[test]
fn no_cell_is_a_formula_whichever_separator_the_reader_takes() {
    for note in ["x;=1+1", "x\t@A1", "x, y; \"+1", "x\n-1", " =1"] {
        let export = Home::seeded()
            .changed("shopping_list", 1, json!({"note": note}))
            .read::<Export>(json!({"what": "shopping_list", "format": "csv"}));
        let document = export.json["document"].as_str().unwrap();
        assert!(
            document.starts_with("name,amount,unit,group,note\r\n") && document.ends_with("\r\n")
        );
        let mut cells = document.split([',', ';', '\t', '\n']);
        let is_formula =
            |it: &str| it.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        assert!(document.contains('\'') && !cells.any(is_formula), "{document}");
    }
}

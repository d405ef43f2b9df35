//! The recipes that a list was filled for. Grocy has no column for that, so an item's note says it.

use super::Item;
use crate::model::Household;
use crate::model::kitchen::Recipe;
use crate::values::{Exact, number};

/// A stored format: lists that an earlier release filled hold it.
pub fn remark(recipe: &Recipe, servings: Exact) -> String {
    format!("for {} (serves {servings})", recipe.name)
}

fn read(line: &str) -> Option<(&str, Exact)> {
    let (name, servings) =
        line.strip_prefix("for ")?.strip_suffix(')')?.rsplit_once(" (serves ")?;
    Some((name, number::positive("servings", servings).ok()?))
}

/// The recipes' names and servings that the open items' notes hold.
pub fn noted(items: &[Item]) -> Vec<(&str, Exact)> {
    let remarks = items.iter().filter(|item| !item.is_done).filter_map(Item::remark);
    remarks.flat_map(str::lines).map(str::trim).filter_map(read).collect()
}

/// Each recipe that an open item is for, once, with the most servings noted.
pub fn recipes<'a>(household: &'a Household, items: &[Item]) -> Vec<(&'a Recipe, Exact)> {
    let noted = noted(items);
    let most_servings = |recipe: &Recipe| {
        noted.iter().filter(|(name, _)| *name == recipe.name).map(|(_, servings)| *servings).max()
    };
    household
        .recipes
        .loaded()
        .iter()
        .filter_map(|recipe| Some((recipe, most_servings(recipe)?)))
        .collect()
}

#[test]
fn only_a_line_in_the_stored_format_names_a_recipe() {
    for (line, expected) in [
        ("for Pizza (serves 4)", Some(("Pizza", 4))),
        ("for Stew (serves many) (serves 2)", Some(("Stew (serves many)", 2))),
        ("for Pizza", None),
        ("for Pizza (serves 0)", None),
    ] {
        assert_eq!(read(line), expected.map(|(name, servings)| (name, Exact::whole(servings))));
    }
}

//! The recipes that a list was filled for. Grocy has no column for that, so an item's note says it.

use super::{Item, cart};
use crate::model::Household;
use crate::model::kitchen::Recipe;
use crate::model::stock::Booking;
use crate::values::{Exact, number};

/// What every note that names a recipe holds.
pub const KEY_WORD: &str = "serves";

/// A stored format: lists that an earlier release filled hold it.
pub fn remark(recipe: &Recipe, servings: Exact) -> String {
    format!("for {} (serves {servings})", recipe.name)
}

/// For a recipe that lacks nothing, and so has no item to note it on. It is listed as ticked.
pub fn all_there(recipe: &Recipe, servings: Exact) -> String {
    format!("Nothing more to buy\n{}", remark(recipe, servings))
}

pub(super) fn read(line: &str) -> Option<(&str, Exact)> {
    let (name, servings) =
        line.strip_prefix("for ")?.strip_suffix(')')?.rsplit_once(" (serves ")?;
    Some((name, number::positive("servings", servings).ok()?))
}

/// The recipes' names and servings that an item's note holds, unless it is ticked and old.
pub fn noted<'a>(household: &Household, item: &'a Item) -> Vec<(&'a str, Exact)> {
    let remark = item.remark().filter(|_| !item.is_done || cart::is_recent(household, item));
    remark.unwrap_or_default().lines().map(str::trim).filter_map(read).collect()
}

/// Each recipe that has a claim on the stock, once, with the most servings noted. A ticked item's
/// claim ends when the recipe is `cooked`.
pub fn recipes<'a>(
    household: &'a Household,
    items: &[Item],
    cooked: &[Booking],
) -> Vec<(&'a Recipe, Exact)> {
    let noted = items.iter().flat_map(|it| noted(household, it).into_iter().map(move |n| (it, n)));
    let noted: Vec<_> = noted.collect();
    let most_servings = |recipe: &Recipe| {
        let is_settled = |item: &Item| {
            let is_since =
                |it: &Booking| it.recipe == Some(recipe.id) && it.booked_at >= item.listed_at;
            item.is_done && cooked.iter().any(is_since)
        };
        let own =
            noted.iter().filter(|(item, (name, _))| *name == recipe.name && !is_settled(item));
        own.map(|(_, (_, servings))| *servings).max()
    };
    let recipes = household.recipes.loaded().iter();
    recipes.filter_map(|recipe| Some((recipe, most_servings(recipe)?))).collect()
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

//! What the stories call the values and the lists in a tool's answer.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::Value;

use super::cells::{self, Table};

/// Headings that are the answer's own names, with spaces for underscores.
const AS_THEY_ARE: &str = "access, action, added, amount, asked, bought, by, changed, \
    check with, chores, code, cookable, cost, cost incomplete, currency, custom entities, date, description, \
    document, due, due date, due was, entry, fate, from, from recipe, group, id, in stock, \
    instructions, item, location, message, missing, name, note, opened, operation, overdue, \
    purchase unit, read only, section, servings, shelf life days, skipped, spent, spoiled, \
    spoiled value, status, stock, stock units, store, text offset, ticked off, to, type, undo, \
    undone, unit, unit price, used, username, verified, warnings";

const RENAMED: &[(&str, &str)] = &[
    ("advice", "instead"),
    ("old amount", "before/amount"),
    ("old minimum", "before/min_stock_amount"),
    ("once empty", "before/empty"),
    ("reason for no undo", "no_undo"),
    ("assigned to", "assigned_to/name"),
    ("assignee id", "assigned_to/id"),
    ("assignee username", "assigned_to/username"),
    ("calorie count per serving", "calories_per_serving"),
    ("next date", "next"),
    ("category", "category_id/name"),
    ("category id", "category_id/id"),
    ("default list", "default_list/name"),
    ("recipe", "recipe_id/name"),
    ("produce", "produced/name"),
    ("amount produced", "produced/amount"),
    ("pieces bought", "bought/Piece"),
    ("litres bought", "bought/Litre"),
    ("ingredients deleted", "deleted_with_it/recipe_ingredients"),
    ("included recipes deleted", "deleted_with_it/recipe_includes"),
    ("used by stock entries", "used_by/stock_entries"),
    ("used by history", "used_by/history"),
    ("used by chores", "used_by/chores.product_id"),
    ("used by products", "used_by/products"),
];

const LISTS: &[(&str, &str)] = &[
    ("items", "items"),
    ("problems", "problems"),
    ("candidates", "candidates"),
    ("fields", "fields"),
    ("unlinked records", "unlinked"),
    ("kept records", "kept"),
    ("used supplies", "stock_used"),
    // The household and its day
    ("locations", "locations/items"),
    ("people", "people/items"),
    ("expired products", "stock/expired/items"),
    ("overdue products", "stock/overdue/items"),
    ("products due soon", "stock/due_soon/items"),
    ("low products", "stock/low/items"),
    ("chores", "chores/items"),
    ("tasks", "tasks/items"),
    ("batteries", "batteries/items"),
    ("meals", "meals/items"),
    // A product
    ("amounts by location", "locations"),
    ("entries", "entries/items"),
    ("conversions", "conversions/items"),
    ("prices", "prices/items"),
    // A recipe
    ("ingredients", "ingredients/items"),
    ("former ingredients", "before/ingredients"),
    ("included recipes", "includes"),
    ("shortages", "lacks"),
    ("first recipe's shortages", "items/0/lacks"),
    ("skipped ingredients", "lacked"),
];

/// The path and the value that a cell stands for. A heading in quotes is a user field.
pub fn entry(heading: &str, cell: &str) -> Result<(String, Value)> {
    let value = cells::read(cell)?;
    let path = if heading.starts_with('"') {
        ensure!(!value.is_null(), "a misspelt {heading} would be absent too");
        heading.trim_matches('"').to_owned()
    } else if AS_THEY_ARE.split(", ").any(|known| known == heading) {
        heading.replace(' ', "_")
    } else {
        path_in(RENAMED, heading)?.to_owned()
    };
    Ok((path, value))
}

pub fn rows(table: &Table) -> Result<Vec<Value>> {
    cells::objects(table, entry)
}

pub fn list(name: &str) -> Result<&'static str> {
    path_in(LISTS, name)
}

fn path_in(paths: &[(&str, &'static str)], words: &str) -> Result<&'static str> {
    let found = paths.iter().find(|(known, _)| *known == words);
    found.map(|(_, path)| *path).with_context(|| format!("\"{words}\" is not in words/headings.rs"))
}

/// Reads "Basil, 2 Pot of Pesto due 2027-01-01 and Butter short by 2", or "nothing".
pub fn things(text: &str) -> Result<Vec<Value>> {
    static THING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"^(?:(?<amount>[\d.]+) (?:(?<unit>\S+) of )?)?(?<name>.+?)(?: due (?<due>\S+))?(?: short by (?<missing>\S+))?$",
        )
        .expect("a pattern")
    });
    let thing = |words| {
        let found = THING.captures(words).context("a name is missing")?;
        let parts = THING.capture_names().flatten();
        parts.filter_map(|part| Some(entry(part, found.name(part)?.as_str()))).collect()
    };
    match text {
        "nothing" => Ok(Vec::new()),
        _ => cells::split(text, &[", ", " and "]).into_iter().map(thing).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn things_have_names_and_perhaps_amounts() {
        assert_eq!(
            things("Basil and 0.5 Pot of Fresh pesto").unwrap(),
            [
                json!({"name": "Basil"}),
                json!({"amount": 0.5, "unit": "Pot", "name": "Fresh pesto"})
            ]
        );
    }

    #[test]
    fn an_unknown_heading_cannot_pass_as_absent() {
        assert_eq!(entry("in stock", "none").unwrap(), ("in_stock".into(), Value::Null));
        assert!(entry("in stok", "none").is_err());
        assert!(entry("\"in_stok\"", "none").is_err());
    }
}

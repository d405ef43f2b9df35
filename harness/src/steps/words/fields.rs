//! The fields of records, as the headings of a table or in a description such as
//! `"Salt", kept in the Pantry, with a minimum of 2`.

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::cells::{self, Table};
use Holds::{Flag, List, Person, Plain, Reference};

/// A record looks a little different from each side.
#[derive(Clone, Copy)]
pub enum Side {
    /// As a tool is given it.
    Sent,
    /// As a tool shows it.
    Shown,
    /// As Grocy stores it.
    Stored,
}

#[derive(Clone, Copy)]
enum Holds {
    Plain,
    Flag,
    List,
    /// Another record, by name or as `#id`.
    Reference,
    Person,
}

/// The heading, Grocy's column, what it holds, and a phrase for it other than "with HEADING _".
const FIELDS: &[(&str, &str, Holds, &str)] = &[
    ("id", "id", Plain, ""),
    ("name", "name", Plain, "named _"),
    ("description", "description", Plain, "described as _"),
    ("note", "note", Plain, ""),
    ("type", "type", Plain, ""),
    ("active", "active", Flag, ""),
    ("done", "done", Flag, ""),
    ("undone", "undone", Flag, ""),
    ("product", "product_id", Reference, "of _"),
    ("amount", "amount", Plain, ""),
    ("amount unit", "amount_unit", Plain, "counted in _"),
    ("unit", "qu_id", Reference, "written in _"),
    // Products, places and units
    ("location", "location_id", Reference, "kept in _"),
    ("stock unit", "qu_id_stock", Reference, "stocked in _"),
    ("purchase unit", "qu_id_purchase", Reference, "bought by _"),
    ("product group", "product_group_id", Reference, "in the group _"),
    ("parent", "parent_product_id", Reference, ""),
    ("minimum", "min_stock_amount", Plain, ""),
    ("shelf life", "default_best_before_days", Plain, ""),
    ("due type", "due_type", Plain, ""),
    ("shelf life after thawing", "default_best_before_days_after_thawing", Plain, ""),
    ("usual place of use", "default_consume_location_id", Reference, ""),
    ("move on opening", "move_on_open", Flag, ""),
    ("quick open amount", "quick_open_amount", Plain, ""),
    ("quick consume amount", "quick_consume_amount", Plain, ""),
    ("price unit", "qu_id_price", Reference, ""),
    ("last price", "last_price", Plain, ""),
    ("calories", "calories", Plain, ""),
    ("picture", "picture_file_name", Plain, ""),
    ("manual", "instruction_manual_file_name", Plain, ""),
    ("code", "barcode", Plain, ""),
    ("freezer", "is_freezer", Flag, ""),
    ("plural", "name_plural", Plain, ""),
    ("from", "from_qu_id", Reference, "from _"),
    ("to", "to_qu_id", Reference, "to _"),
    ("factor", "factor", Plain, ""),
    // Stock and shopping
    ("price", "price", Plain, "priced at _"),
    ("best before", "best_before_date", Plain, "best before _"),
    ("purchase date", "purchased_date", Plain, "bought on _"),
    ("store", "shopping_location_id", Reference, "bought at _"),
    ("open", "open", Flag, ""),
    ("spoiled", "spoiled", Flag, ""),
    ("booked as", "transaction_type", Plain, "booked as _"),
    ("list", "shopping_list_id", Reference, "on _ list"),
    // Recipes and meals
    ("recipe", "recipe_id", Reference, "for the recipe _"),
    ("included recipe", "includes_recipe_id", Reference, "bringing in _"),
    ("servings", "servings", Plain, "serving _"),
    ("base servings", "base_servings", Plain, "written for _"),
    ("ingredient group", "ingredient_group", Plain, "under _"),
    ("amount text", "variable_amount", Plain, ""),
    ("rounded up", "round_up", Flag, ""),
    ("any will do", "only_check_single_unit_in_stock", Flag, ""),
    ("day", "day", Plain, "planned for _"),
    ("planned servings", "recipe_servings", Plain, "to serve _"),
    ("product amount", "product_amount", Plain, "using _"),
    ("section", "section_id", Reference, "in the section _"),
    ("time", "time_info", Plain, "at _"),
    ("position", "sort_number", Plain, ""),
    // Chores, tasks and batteries
    ("schedule", "period_type", Plain, "repeating _"),
    ("interval", "period_interval", Plain, ""),
    ("weekdays", "period_config", Plain, "every _"),
    ("day of the month", "period_days", Plain, "on day _"),
    ("start", "start_date", Plain, "starting _"),
    ("next date", "next_date", Plain, "next due _"),
    ("rota", "assignment_type", Plain, "handed out at _"),
    ("people", "assignment_config", List, "shared by _"),
    ("turn", "next_execution_assigned_to_user_id", Person, "on _'s turn"),
    ("date only", "track_date_only", Flag, ""),
    ("using stock", "consume_product_on_execution", Flag, ""),
    ("chore", "chore_id", Reference, "for the chore _"),
    ("done by", "done_by_user_id", Person, "done by _"),
    ("skipped", "skipped", Flag, ""),
    ("due date", "due_date", Plain, "due _"),
    ("finished", "done_timestamp", Plain, "finished _"),
    ("category", "category_id", Reference, "in the category _"),
    ("assignee", "assigned_to_user_id", Person, "assigned to _"),
    ("used in", "used_in", Plain, "used in _"),
    ("charge interval", "charge_interval_days", Plain, "charged every _ days"),
    ("charged", "tracked_time", Plain, "made _"),
    // User fields and custom entities
    ("entity", "entity", Plain, "for all _"),
    ("caption", "caption", Plain, ""),
    ("options", "config", Plain, "offering _"),
    ("default", "default_value", Plain, ""),
    ("required", "input_required", Flag, ""),
];

/// The column for a heading. A heading in quotes, such as a user field's, stands for itself.
pub fn column(heading: &str) -> Result<&str> {
    lookup(heading).map(|(column, _)| column)
}

fn lookup(heading: &str) -> Result<(&str, Holds)> {
    if heading.starts_with('"') {
        return Ok((heading.trim_matches('"'), Plain));
    }
    let found = FIELDS.iter().find(|(known, ..)| *known == heading);
    let (_, column, holds, _) =
        found.with_context(|| format!("\"{heading}\" is not in words/fields.rs"))?;
    Ok((column, *holds))
}

/// The id of someone in the seed household.
pub fn person(name: &str) -> Result<u64> {
    match name {
        "Alex" => Ok(1),
        "Ben" => Ok(2),
        _ => bail!("nobody is called {name}"),
    }
}

/// The path and the value that a cell stands for. A reference by name is `{"name": …}` on both
/// sides that are checked.
pub fn entry(side: Side, heading: &str, cell: &str) -> Result<(String, Value)> {
    let ((column, holds), value) = (lookup(heading)?, cells::read(cell)?);
    let id = cell.strip_prefix('#').and_then(|id| id.parse::<i64>().ok());
    let value = match (side, holds) {
        (Side::Shown | Side::Stored, _) if heading.starts_with('"') && value.is_null() => {
            bail!("a misspelt {heading} would be absent too")
        }
        (Side::Stored, _) if heading.starts_with('"') => {
            return Ok((format!("userfields/{column}"), value));
        }
        _ if value.is_null() => value,
        (Side::Sent | Side::Shown, List) => cells::read_list(cell)?.into(),
        (Side::Stored, Flag) => u8::from(value.as_bool().context("a flag is yes or no")?).into(),
        (Side::Stored, Person) => person(cell)?.into(),
        (Side::Stored, Reference) if let Some(id) = id => id.into(),
        (Side::Stored | Side::Shown, Reference | Person) => json!({"name": value}),
        _ => value,
    };
    Ok((column.into(), value))
}

pub fn rows(side: Side, table: &Table) -> Result<Vec<Value>> {
    cells::objects(table, |heading, cell| entry(side, heading, cell))
}

/// The fields in a description, which may be empty.
pub fn described(side: Side, description: &str) -> Result<Value> {
    let mut fields = json!({});
    for detail in cells::split(description, &[", "]).into_iter().map(str::trim) {
        if !detail.is_empty() {
            let (heading, cell) = heading_and_cell(detail)
                .with_context(|| format!("\"{detail}\" is not in words/fields.rs"))?;
            let (path, value) = entry(side, heading, cell)?;
            *cells::place(&mut fields, &path) = value;
        }
    }
    Ok(fields)
}

fn heading_and_cell(detail: &str) -> Option<(&str, &str)> {
    fn bare(words: &str) -> &str {
        ["a ", "an ", "the "]
            .iter()
            .find_map(|article| words.strip_prefix(article))
            .unwrap_or(words)
    }
    let after = |start: &str| detail.strip_prefix(start).map(bare);
    match detail {
        _ if detail.starts_with('"') => Some(("name", detail)),
        _ if let Some(heading) = after("marked as ").or(after("marked ")) => Some((heading, "yes")),
        _ if let Some(heading) = after("not marked as ").or(after("not marked ")) => {
            Some((heading, "no"))
        }
        _ if let Some(heading) = after("without ") => Some((heading, "none")),
        _ if let Some(rest) = after("with ") => {
            let heading = FIELDS
                .iter()
                .map(|(heading, ..)| *heading)
                .chain(cells::split(rest, &[" "]).into_iter().take(1))
                .filter(|heading| rest.starts_with(&format!("{heading} ")))
                .max_by_key(|heading| heading.len())?;
            let cell = &rest[heading.len() + 1..];
            Some((heading, cell.strip_prefix("of ").unwrap_or(cell)))
        }
        _ => FIELDS
            .iter()
            .filter_map(|(heading, _, _, phrase)| {
                let (before, behind) = phrase.split_once('_')?;
                Some((phrase.len(), *heading, after(before)?.strip_suffix(behind)?))
            })
            .max()
            .map(|(_, heading, cell)| (heading, cell)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_reads_from_each_side() {
        let fields = |side| {
            described(side, r#" "A, B", kept in the Pantry, marked open, without a note"#).unwrap()
        };
        let (name, pantry) = ("A, B", json!({"name": "Pantry"}));
        assert_eq!(
            [fields(Side::Sent), fields(Side::Shown), fields(Side::Stored)],
            [
                json!({"name": name, "location_id": "Pantry", "open": true, "note": null}),
                json!({"name": name, "location_id": pantry, "open": true, "note": null}),
                json!({"name": name, "location_id": pantry, "open": 1, "note": null}),
            ]
        );
        assert_eq!(
            described(Side::Stored, "of #3, with a shelf life after thawing of 2").unwrap(),
            json!({"product_id": 3, "default_best_before_days_after_thawing": 2})
        );
    }

    #[test]
    fn an_unknown_field_is_refused() {
        for unknown in ["without a colour", "without \"colour\"", "with a colour of 3", "purple"] {
            assert!(described(Side::Shown, unknown).is_err(), "{unknown}");
        }
    }
}

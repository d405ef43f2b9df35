//! The records that Grocy holds, read past the server.

use anyhow::{Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;
use serde_json::{Value, json};

use super::words::cells;
use super::words::fields::{self, Side};
use super::words::kinds::{self, Kind};
use super::{Story, matches};
use crate::stage::Stage;

/// The columns that a story may give by name, and the table with the names.
const NAMED: [(&str, &str); 7] = [
    ("product_id", "products"),
    ("location_id", "locations"),
    ("qu_id", "quantity_units"),
    ("qu_id_stock", "quantity_units"),
    ("shopping_location_id", "shopping_locations"),
    ("shopping_list_id", "shopping_lists"),
    ("recipe_id", "recipes"),
];

/// A table's rows, with `{"name": …}` for an id wherever one of `patterns` gives a name.
async fn rows(stage: &Stage, table: &str, patterns: &[&Value]) -> Result<Vec<Value>> {
    let mut rows = stage.rows(table).await?;
    let wanted: Vec<_> = patterns.iter().filter_map(|row| row.as_object()).flatten().collect();
    for (column, value) in &wanted {
        ensure!(
            rows.first().is_none_or(|row| row.get(column).is_some()),
            "{table} has no column {column}"
        );
        ensure!(
            value.get("name").is_none() || NAMED.iter().any(|(named, _)| named == column),
            "give {column} as #id"
        );
    }
    for (column, names) in NAMED {
        if patterns.iter().any(|pattern| pattern[column].is_object()) {
            let names = stage.rows(names).await?;
            for row in &mut rows {
                if let Some(named) = names.iter().find(|named| named["id"] == row[column]) {
                    row[column] = json!({"name": named["name"]});
                }
            }
        }
    }
    Ok(rows)
}

/// The kind and the fields in "stock entries of Milk, marked open".
async fn described(story: &Story, words: &str) -> Result<(&'static Kind, Value)> {
    let (kind, description) = kinds::leading(words)?;
    Ok((kind, fields::described(Side::Stored, &story.fill(description).await?)?))
}

#[then(regex = r"^there (?:is|are) (no|one|\d+) (.+)$")]
async fn are_so_many(story: &mut Story, count: String, words: String) -> Result<()> {
    let expected =
        ["no", "one"].iter().position(|word| *word == count).map_or_else(|| count.parse(), Ok)?;
    let (kind, filter) = described(story, &words).await?;
    let all = rows(&story.stage(), kind.table, &[&filter]).await?;
    let found = all.iter().filter(|row| matches(&filter, row)).count();
    ensure!(
        found == expected,
        "{found} rows match {filter}; the newest are {}",
        Value::from(&all[all.len().saturating_sub(3)..])
    );
    Ok(())
}

#[then(regex = r"^(.+) is (ticked off|still to buy)$")]
async fn is_ticked(story: &mut Story, product: String, state: String) -> Result<()> {
    let mark = if state == "ticked off" { "marked" } else { "not marked" };
    are_so_many(story, "one".into(), format!("list item of {product}, {mark} done")).await
}

/// All that fit the description, in the order of their ids.
#[then(regex = r"^the (.+) are:$")]
async fn are_these(story: &mut Story, step: &Step, words: String) -> Result<()> {
    let (kind, filter) = described(story, &words).await?;
    let expected = fields::rows(Side::Stored, &story.table(step).await?)?;
    let patterns: Vec<&Value> = expected.iter().chain([&filter]).collect();
    let all = rows(&story.stage(), kind.table, &patterns).await?;
    let found: Value = all.into_iter().filter(|row| matches(&filter, row)).collect();
    let expected = Value::from(expected);
    ensure!(matches(&expected, &found), "expected {expected} in {found}");
    Ok(())
}

#[then(regex = r"^(.+) (?:is|are) (stocked|listed|booked) as:$")]
async fn product_is(story: &mut Story, step: &Step, product: String, how: String) -> Result<()> {
    let kind = match how.as_str() {
        "stocked" => "stock entries",
        "listed" => "list items",
        _ => "bookings",
    };
    are_these(story, step, format!("{kind} of {product}")).await
}

#[then(regex = r"^the recipe (.+) calls for:$")]
async fn calls_for(story: &mut Story, step: &Step, recipe: String) -> Result<()> {
    are_these(story, step, format!("ingredients for the recipe {recipe}")).await
}

/// Returns what Grocy serves at `path`.
async fn serves(story: &Story, path: &str, expected: &Value) -> Result<Value> {
    let found = story.stage().ask("GET", &story.fill(path).await?, None).await?;
    ensure!(*expected != json!({}), "the step expects nothing");
    ensure!(matches(expected, &found), "expected {expected} in {found}");
    Ok(found)
}

#[then(regex = r"^Grocy holds the ([a-z ]+) #(\S+) (.+)$")]
async fn holds(story: &mut Story, noun: String, id: String, description: String) -> Result<()> {
    let expected = fields::described(Side::Stored, &story.fill(&description).await?)?;
    serves(story, &kinds::named(&noun)?.route(&id), &expected).await.map(drop)
}

#[then(regex = r#"^Grocy keeps (.+) as the "(\w+)" of the ([a-z ]+) #(\d+)$"#)]
async fn keeps(
    story: &mut Story,
    cell: String,
    field: String,
    noun: String,
    id: String,
) -> Result<()> {
    let cell = story.fill(&cell).await?;
    let (kind, mut expected) = (kinds::named(&noun)?, json!({&field: cells::read(&cell)?}));
    // A stock entry's user fields are not kept under its id, so they are read with the entry.
    let (path, within) = match kind.table {
        "stock" => {
            expected = json!({"userfields": expected});
            (kind.route(&id), "/userfields")
        }
        table => (format!("/userfields/{table}/{id}"), ""),
    };
    let found = serves(story, &path, &expected).await?;
    ensure!(found.pointer(&format!("{within}/{field}")).is_some(), "no such field in {found}");
    Ok(())
}

#[then(regex = r"^Grocy has the chore #(\d+) next due (.+?)(?:, on (\w+)'s turn)?$")]
async fn chore_is_due(story: &mut Story, id: String, time: String, person: String) -> Result<()> {
    let mut expected = json!({"next_estimated_execution_time": story.fill(&time).await?});
    if !person.is_empty() {
        expected["next_execution_assigned_user"] = json!({"id": fields::person(&person)?});
    }
    serves(story, &format!("/chores/{id}"), &expected).await.map(drop)
}

#[then(regex = r"^Grocy's (/\S+) has (.+)$")]
async fn route_has(story: &mut Story, path: String, expected: String) -> Result<()> {
    serves(story, &path, &story.json(&expected).await?).await.map(drop)
}

//! Grocy's own state, read and arranged past the server.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::Value;

use super::matching::text_of;
use super::{Story, matches};
use crate::grocy::generator;
use crate::stage::Stage;

/// A column that scenarios may name, the id behind it, and the table with its name.
const NAMES: [(&str, &str, &str); 7] = [
    ("product", "product_id", "products"),
    ("location", "location_id", "locations"),
    ("unit", "qu_id", "quantity_units"),
    ("stock_unit", "qu_id_stock", "quantity_units"),
    ("store", "shopping_location_id", "shopping_locations"),
    ("list", "shopping_list_id", "shopping_lists"),
    ("recipe", "recipe_id", "recipes"),
];

/// A table's rows, with names for those of `columns` that stand for an id.
async fn rows(stage: &Stage, table: &str, columns: &[String]) -> Result<Vec<Value>> {
    let mut rows = stage.rows(table).await?;
    for (column, id, names) in
        NAMES.into_iter().filter(|(column, ..)| columns.iter().any(|wanted| wanted == column))
    {
        let names = stage.rows(names).await?;
        for row in &mut rows {
            row[column] = names
                .iter()
                .find(|named| named["id"] == row[id])
                .map_or(Value::Null, |named| named["name"].clone());
        }
    }
    for column in columns {
        ensure!(
            rows.first().is_none_or(|row| row.get(column).is_some()),
            "{table} has no column {column}"
        );
    }
    Ok(rows)
}

async fn selected(
    story: &Story,
    table: &str,
    filter: &str,
    more_columns: &[String],
) -> Result<Vec<Value>> {
    let filter = story.json(if filter.is_empty() { "{}" } else { filter }).await?;
    let columns: Vec<String> =
        filter.as_object().context("a filter")?.keys().chain(more_columns).cloned().collect();
    Ok(rows(&story.stage(), table, &columns)
        .await?
        .into_iter()
        .filter(|row| matches(&filter, row))
        .collect())
}

#[then(regex = r"^Grocy has (\d[\d.]*) ([^{]+?)(?: in the (\w+))?$")]
async fn has_stock(
    story: &mut Story,
    expected: f64,
    product: String,
    location: String,
) -> Result<()> {
    let stage = story.stage();
    let id_of = async |table: &str, name: &str| {
        let named = percent_encoding::utf8_percent_encode(
            name.split(|c: char| !c.is_alphanumeric() && c != ' ').next().unwrap_or(name),
            percent_encoding::NON_ALPHANUMERIC,
        );
        let rows =
            stage.ask("GET", &format!("/objects/{table}?query[]=name~{named}"), None).await?;
        rows.as_array()
            .into_iter()
            .flatten()
            .find(|row| row["name"] == name)
            .map(|row| row["id"].clone())
            .with_context(|| format!("Grocy knows no {name}"))
    };
    let mut path =
        format!("/objects/stock?query[]=product_id={}", id_of("products", &product).await?);
    if !location.is_empty() {
        path += &format!("&query[]=location_id={}", id_of("locations", &location).await?);
    }
    let entries = stage.ask("GET", &path, None).await?;
    let total: f64 =
        entries.as_array().into_iter().flatten().filter_map(|entry| entry["amount"].as_f64()).sum();
    ensure!((total - expected).abs() < 1e-9, "Grocy has {total}: {entries}");
    Ok(())
}

#[then(regex = r"^Grocy has (no|one|\d+) (\w+) rows? with (\{.*)$")]
async fn has_rows(story: &mut Story, count: String, table: String, filter: String) -> Result<()> {
    let expected =
        ["no", "one"].iter().position(|word| *word == count).map_or_else(|| count.parse(), Ok)?;
    let found = selected(story, &table, &filter, &[]).await?;
    if found.len() != expected {
        let all = story.stage().rows(&table).await?;
        anyhow::bail!(
            "{} rows match; the newest are {}",
            found.len(),
            Value::from(&all[all.len().saturating_sub(3)..])
        );
    }
    Ok(())
}

#[then(regex = r"^Grocy's (\w+) rows(?: with (\{.*\}))? are:$")]
async fn rows_are(story: &mut Story, step: &Step, table: String, filter: String) -> Result<()> {
    let (header, expected) = step
        .table
        .as_ref()
        .and_then(|table| table.rows.split_first())
        .context("the step needs a table")?;
    let found = selected(story, &table, &filter, header).await?;
    let found: Vec<String> = found
        .iter()
        .map(|row| {
            header.iter().map(|column| text_of(&row[column])).collect::<Vec<_>>().join(" | ")
        })
        .collect();
    let expected = story
        .fill(&expected.iter().map(|row| row.join(" | ")).collect::<Vec<_>>().join("\n"))
        .await?;
    ensure!(
        found.join("\n") == expected,
        "they are:\n{}\ninstead of:\n{expected}",
        found.join("\n")
    );
    Ok(())
}

#[then(regex = r"^Grocy's (/\S+) has (.+)$")]
async fn route_has(story: &mut Story, path: String, expected: String) -> Result<()> {
    let found = story.stage().ask("GET", &story.fill(&path).await?, None).await?;
    ensure!(matches(&story.json(&expected).await?, &found), "{found}");
    Ok(())
}

/// Without ids, since undoing a use makes a new row.
async fn state_of(stage: &Stage, table: &str) -> Result<String> {
    let mut rows: Vec<String> = Vec::new();
    for mut row in stage.rows(table).await? {
        row.as_object_mut()
            .context("a row")?
            .retain(|column, _| column != "id" && column != "row_created_timestamp");
        rows.push(row.to_string());
    }
    rows.sort();
    Ok(rows.join("\n"))
}

#[given(regex = r"^I note Grocy's (\w+) table$")]
async fn notes(story: &mut Story, table: String) -> Result<()> {
    let state = state_of(&story.stage(), &table).await?;
    story.remembered.insert(format!("the {table} table"), state);
    Ok(())
}

#[then(regex = r"^Grocy's (\w+) table is as it was$")]
async fn is_as_it_was(story: &mut Story, table: String) -> Result<()> {
    let (now, before) = (
        state_of(&story.stage(), &table).await?,
        story.remembered.get(&format!("the {table} table")).context("it was not noted")?,
    );
    ensure!(
        now == *before,
        "these rows are new or changed: {:?}",
        now.lines().filter(|row| !before.contains(row)).collect::<Vec<_>>()
    );
    Ok(())
}

#[given(regex = r"^someone sends Grocy (POST|PUT|DELETE) (\S+) ?(.*)$")]
#[when(regex = r"^someone sends Grocy (POST|PUT|DELETE) (\S+) ?(.*)$")]
async fn someone_sends(
    story: &mut Story,
    method: String,
    path: String,
    body: String,
) -> Result<()> {
    let body = if body.is_empty() { None } else { Some(story.json(&body).await?) };
    story.stage().ask(&method, &story.fill(&path).await?, body).await.map(drop)
}

#[given(regex = r"^Grocy's database was changed by:? ?(.*)$")]
#[when(regex = r"^Grocy's database is changed by:? ?(.*)$")]
async fn database_changed(story: &mut Story, step: &Step, inline: String) -> Result<()> {
    story.stage().upstream.sql(step.docstring.as_deref().unwrap_or(&inline)).await
}

#[given(regex = r"^the household has grown to (\d+) products and (\d+) journal rows$")]
async fn has_grown(story: &mut Story, products: usize, journal_rows: usize) -> Result<()> {
    generator::grow(
        story.stage().upstream.live().context("tag this scenario @live")?,
        products,
        journal_rows,
    )
    .await
}

#[then(regex = r"^Grocy's own answer to (\S+) is over 2 MiB$")]
async fn is_large(story: &mut Story, path: String) -> Result<()> {
    let bytes = story.stage().ask("GET", &path, None).await?.to_string().len();
    ensure!(bytes > 2 << 20, "it has only {bytes} bytes");
    Ok(())
}

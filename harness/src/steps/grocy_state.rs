//! Grocy's stock and tables as a whole, read past the server.

use anyhow::{Context, Result, ensure};
use cucumber::{given, then};

use super::Story;
use crate::stage::Stage;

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

#[then(regex = r"^Grocy's own answer to (\S+) is over 2 MiB$")]
async fn is_large(story: &mut Story, path: String) -> Result<()> {
    let bytes = story.stage().ask("GET", &path, None).await?.to_string().len();
    ensure!(bytes > 2 << 20, "it has only {bytes} bytes");
    Ok(())
}

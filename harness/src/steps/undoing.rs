//! Whether an undo leaves the household as it was.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::{given, then, when};
use serde_json::{Value, json};

use super::variations::{request_in, requests_in};
use super::words::kinds;
use super::words::requests::Request;
use super::{Story, answers};
use crate::stage::Stage;

const OF_A_LOT: [&str; 7] = [
    "product_id",
    "location_id",
    "best_before_date",
    "price",
    "shopping_location_id",
    "open",
    "note",
];

/// Amounts by what the goods are like, however they are split into entries.
async fn stock(stage: &Stage) -> Result<BTreeSet<String>> {
    let mut amounts: BTreeMap<String, f64> = BTreeMap::new();
    for entry in stage.rows("stock").await? {
        let lot = Value::from_iter(OF_A_LOT.map(|column| entry[column].clone()));
        *amounts.entry(lot.to_string()).or_default() +=
            entry["amount"].as_f64().context("an amount")?;
    }
    Ok(amounts.into_iter().map(|(lot, amount)| format!("{amount:.6} of {lot}")).collect())
}

/// The stock, and every record that is no journal row and none of the meal plan's hidden ones.
async fn household(stage: &Stage) -> Result<BTreeSet<String>> {
    let mut state = stock(stage).await?;
    for table in kinds::record_tables() {
        for mut row in stage.rows(table).await? {
            let recipe = if table == "recipes" { &row["id"] } else { &row["recipe_id"] };
            if recipe.as_i64().is_none_or(|id| id > 0) {
                // Grocy makes and numbers half of these itself.
                let is_noise = |column: &str| column == "id" || column == "row_created_timestamp";
                let fields = row.as_object_mut().context("a row")?;
                fields
                    .retain(|column, _| table != "quantity_unit_conversions" || !is_noise(column));
                state.insert(format!("{table} {row}"));
            }
        }
    }
    Ok(state)
}

fn require_same(before: &BTreeSet<String>, now: &BTreeSet<String>) -> Result<()> {
    let (gone, new): (Vec<_>, Vec<_>) =
        (before.difference(now).collect(), now.difference(before).collect());
    ensure!(gone.is_empty() && new.is_empty(), "gone: {gone:#?}\nnew: {new:#?}");
    Ok(())
}

async fn state(story: &Story, which: &str) -> Result<BTreeSet<String>> {
    if which == "stock" { stock(&story.stage()).await } else { household(&story.stage()).await }
}

#[given(regex = r"^I note the (stock|household)$")]
#[when(regex = r"^I note the (stock|household)$")]
async fn notes(story: &mut Story, which: String) -> Result<()> {
    let noted = json!(state(story, &which).await?).to_string();
    story.remembered.insert(format!("the noted {which}"), noted);
    Ok(())
}

#[then(regex = r"^the (stock|household) is as it was$")]
async fn is_as_it_was(story: &mut Story, which: String) -> Result<()> {
    let noted = story.remembered.get(&format!("the noted {which}")).context("it was not noted")?;
    require_same(&serde_json::from_str(noted)?, &state(story, &which).await?)
}

#[then(regex = r"^each of these changes the (stock|household), and is undone exactly, once:$")]
async fn each_is_undone(story: &mut Story, step: &Step, which: String) -> Result<()> {
    let before = state(story, &which).await?;
    for row in requests_in(story, step, &[]).await? {
        let Request { tool, arguments } = request_in(&row, &Value::Null)?;
        let tried = async {
            story.call(&tool, arguments).await?;
            answers::is_done(story)?;
            let undo = json!({"handle": story.answer.get("undo").context("there is no handle")?});
            ensure!(state(story, &which).await? != before, "nothing changed");
            story.call("undo", undo.clone()).await?;
            answers::is_done(story)?;
            require_same(&before, &state(story, &which).await?)?;
            story.call("undo", undo).await?;
            answers::is_refused(story, "CONFLICT".into(), "undone already".into()).await
        };
        tried.await.map_err(|error| anyhow::anyhow!("{row}: {error:#}"))?;
    }
    Ok(())
}

#[when("the server is started afresh")]
async fn restarts(story: &mut Story) -> Result<()> {
    story.server.take().context("no server runs")?.finish().await.map(drop)
}

#[then(
    regex = r"^Grocy's own pages show (\S+) spent on (.+), at (\S+) on average, and (\d+)% spoiled$"
)]
async fn own_figures(
    story: &mut Story,
    spent: String,
    product: String,
    average: String,
    spoiled: String,
) -> Result<()> {
    let stage = story.stage();
    let shown = stage.upstream.live().context("tag this scenario @live")?.figures(&product).await?;
    ensure!(
        shown.replace("-0;", "0;") == format!("{spent} {average} {spoiled};"),
        "they show {shown}"
    );
    Ok(())
}

//! Everyday stock actions in a person's words.

use anyhow::{Context, Result};
use cucumber::gherkin::Step;
use cucumber::{given, when};
use serde_json::{Value, json};

use super::Story;
use super::calls::table_rows;

/// Reads "2 packs of Eggs at 3.00 each, due +3w" and "4 Milk from the Fridge".
fn item(phrase: &str) -> Result<Value> {
    let grammar = regex::Regex::new(
        r"^(?<amount>\S+) (?:(?<unit>\S+) of )?(?<product>.+?)(?: at (?<unit_price>\S+) each)?(?: (?:in|from|for) the (?<location>\w+))?(?:, due (?<due>\S+))?$",
    )?;
    let found = grammar.captures(phrase).with_context(|| format!("cannot read \"{phrase}\""))?;
    Ok(grammar
        .capture_names()
        .flatten()
        .filter_map(|name| Some((name.to_owned(), json!(found.name(name)?.as_str()))))
        .collect())
}

#[when(regex = r"^I (buy|use|count|list) (-?\d.+)$")]
async fn acts(story: &mut Story, verb: String, phrase: String) -> Result<()> {
    let tool = match verb.as_str() {
        "buy" | "bought" => "stock_add",
        "use" | "used" => "stock_consume",
        "count" => "stock_count",
        _ => "shopping_add",
    };
    story.call(tool, json!({"items": [item(&story.fill(&phrase).await?)?]})).await
}

#[given(regex = r"^I have (bought|used|listed) (\d.+)$")]
async fn has_acted(story: &mut Story, verb: String, phrase: String) -> Result<()> {
    acts(story, verb, phrase).await?;
    super::answers::is_done(story)
}

#[when(regex = r"^I open (\d.+)$")]
async fn opens(story: &mut Story, phrase: String) -> Result<()> {
    story.call("stock_open", item(&phrase)?).await
}

#[when(regex = r"^I move (\d.+) to the (\w+)$")]
async fn moves(story: &mut Story, phrase: String, to: String) -> Result<()> {
    let item = item(&phrase)?;
    story.call("stock_move", json!({"product": item["product"], "amount": item["amount"], "unit": item["unit"], "from_location": item["location"], "to_location": to})).await
}

#[when(regex = r"^I book this receipt from the (.+):$")]
async fn books_receipt(story: &mut Story, step: &Step, store: String) -> Result<()> {
    story.call("stock_add", json!({"store": store, "items": table_rows(story, step).await?})).await
}

//! What an answer holds.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::then;
use serde_json::{Value, json};

use super::calls::arguments;
use super::words::fields::{self, Side};
use super::words::{cells, headings};
use super::{Story, matches};

fn holds(story: &Story, expected: &Value) -> Result<()> {
    ensure!(
        expected.as_object().is_some_and(|fields| !fields.is_empty()),
        "the step expects nothing"
    );
    ensure!(matches(expected, &story.answer), "expected {expected} in {}", story.answer);
    Ok(())
}

fn holds_at(story: &Story, path: &str, expected: Value) -> Result<()> {
    let mut whole = Value::Null;
    *cells::place(&mut whole, path) = expected;
    holds(story, &whole)
}

fn holds_among(story: &Story, path: &str, expected: &Value) -> Result<()> {
    let list = story.answer.pointer(&format!("/{path}")).and_then(Value::as_array);
    ensure!(
        list.is_some_and(|list| list.iter().any(|item| matches(expected, item))),
        "expected {expected} among the {path} of {}",
        story.answer
    );
    Ok(())
}

#[then("the answer shows:")]
async fn shows(story: &mut Story, step: &Step) -> Result<()> {
    holds(story, &cells::only_row(headings::rows(&story.table(step).await?)?)?)
}

#[then(regex = r#"^its ([a-z ]+|"\w+") (?:is|read) (.+)$"#)]
async fn value_is(story: &mut Story, heading: String, cell: String) -> Result<()> {
    let (path, value) = headings::entry(&heading, &story.fill(&cell).await?)?;
    holds_at(story, &path, value)
}

#[then(regex = r#"^its user field "(\w+)" is (.+)$"#)]
async fn user_field_is(story: &mut Story, name: String, cell: String) -> Result<()> {
    let (path, value) = headings::entry(&format!("\"{name}\""), &story.fill(&cell).await?)?;
    holds_at(story, &format!("user_fields/{path}"), value)
}

/// The whole list, in its order: as a table, or in the sentence.
#[then(regex = r"^its ([a-z' ]+) are(?::| (.+))$")]
async fn list_is(story: &mut Story, step: &Step, list: String, things: String) -> Result<()> {
    let expected = match things.as_str() {
        "" => headings::rows(&story.table(step).await?)?,
        things => headings::things(&story.fill(things).await?)?,
    };
    holds_at(story, headings::list(&list)?, expected.into())
}

#[then(regex = r"^the answer lists(?::| (.+))$")]
async fn items_are(story: &mut Story, step: &Step, things: String) -> Result<()> {
    list_is(story, step, "items".into(), things).await
}

#[then(regex = r"^its ([a-z' ]+) include:$")]
async fn list_includes(story: &mut Story, step: &Step, list: String) -> Result<()> {
    let path = headings::list(&list)?;
    let rows = headings::rows(&story.table(step).await?)?;
    rows.iter().try_for_each(|expected| holds_among(story, path, expected))
}

#[then(regex = r"^(no|another) page(?: of (\w+))? follows$")]
fn page_follows(story: &mut Story, which: String, list: String) -> Result<()> {
    let items = headings::list(if list.is_empty() { "items" } else { &list })?;
    let page = items.strip_suffix("items").context("that list has no pages")?;
    holds_at(story, &format!("{page}has_more"), json!(which == "another"))
}

#[then(regex = r"^it has no ([a-z ]+)$")]
async fn lacks(story: &mut Story, heading: String) -> Result<()> {
    value_is(story, heading, "none".into()).await
}

#[then(regex = r#"^it took "(.+)" for (.+)$"#)]
fn took_for(story: &mut Story, typed: String, name: String) -> Result<()> {
    holds(story, &json!({"matched": {typed: name}}))
}

#[then("it says that nothing changed")]
fn denies_change(story: &mut Story) -> Result<()> {
    holds(story, &json!({"changed": false}))
}

#[then("nothing needed changing")]
fn is_unchanged(story: &mut Story) -> Result<()> {
    holds(story, &json!({"status": "done", "changed": false}))
}

#[then(regex = r"^(I see it|it is saved) (.+)$")]
async fn record_is(story: &mut Story, how: String, description: String) -> Result<()> {
    let expected = fields::described(Side::Shown, &story.fill(&description).await?)?;
    if how == "I see it" { holds(story, &expected) } else { holds_at(story, "record", expected) }
}

#[then(regex = r"^the answer has:? ?(.*)$")]
async fn has(story: &mut Story, step: &Step, inline: String) -> Result<()> {
    holds(story, &arguments(story, &inline, step).await?)
}

#[then(regex = r"^its (\S+) include (\{.+\})$")]
async fn includes(story: &mut Story, path: String, expected: String) -> Result<()> {
    holds_among(story, &path, &story.json(&expected).await?)
}

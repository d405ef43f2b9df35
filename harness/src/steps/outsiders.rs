//! Changes that reach Grocy past the server.

use anyhow::{Context, Result};
use cucumber::gherkin::Step;
use cucumber::{given, when};
use serde_json::{Value, json};

use super::Story;
use super::words::fields::{self, Side};
use super::words::kinds;
use crate::grocy::{Exchange, OWNER_KEY, generator};
use crate::proxy::{Fault, Target};
use crate::stage::Stage;

async fn send(story: &Story, method: &str, path: &str, body: Value) -> Result<()> {
    story.stage().ask(method, path, Some(body)).await.map(drop)
}

#[given(regex = r"^someone else has set the (.+) of the ([a-z ]+) #(\d+) to (.+)$")]
async fn sets(
    story: &mut Story,
    heading: String,
    noun: String,
    id: String,
    cell: String,
) -> Result<()> {
    let (column, value) = fields::entry(Side::Stored, &heading, &cell)?;
    send(story, "PUT", &kinds::named(&noun)?.route(&id), json!({column: value})).await
}

#[given(regex = r"^someone else has created an? (.+)$")]
async fn creates(story: &mut Story, words: String) -> Result<()> {
    let (kind, description) = kinds::leading(&words)?;
    let fields = fields::described(Side::Stored, description)?;
    send(story, "POST", &format!("/objects/{}", kind.table), fields).await
}

#[given(regex = r"^someone else has undone the booking #(\d+)$")]
async fn undoes(story: &mut Story, id: u64) -> Result<()> {
    send(story, "POST", &format!("/stock/bookings/{id}/undo"), json!({})).await
}

#[given(regex = r"^someone else has bought (\d+) of the product #(\d+)$")]
async fn has_bought(story: &mut Story, amount: u64, id: u64) -> Result<()> {
    send(story, "POST", &format!("/stock/products/{id}/add"), json!({"amount": amount})).await
}

#[when(regex = r"^someone else uses (\d+) of the product #(\d+)$")]
async fn uses(story: &mut Story, amount: u64, id: u64) -> Result<()> {
    send(story, "POST", &format!("/stock/products/{id}/consume"), json!({"amount": amount})).await
}

#[given(
    regex = r#"^someone else (buys|uses) (\d+) of the product #(\d+) just before (the next|the second) "(.+)"$"#
)]
fn overtakes(
    story: &mut Story,
    verb: String,
    amount: u64,
    id: u64,
    which: String,
    request: String,
) {
    let action = if verb == "buys" { "add" } else { "consume" };
    let body = json!({"amount": amount, "exact_amount": true});
    let other =
        Exchange::new("POST", &format!("/stock/products/{id}/{action}"), OWNER_KEY, Some(body));
    story
        .stage()
        .proxy
        .inject(Target::Once(request, usize::from(which != "the next")), Fault::Overtaken(other));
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

#[given(regex = r"^the household has (\d+) products and five years behind it$")]
async fn has_aged(story: &mut Story, products: usize) -> Result<()> {
    let stage = story.stage();
    let live = stage.upstream.live().context("tag this scenario @live")?;
    generator::age(live, products, generator::FIVE_YEARS).await
}

/// Grocy's API books a use only for today. The stock is left as it is.
#[given(regex = r"^we have used ([\d.]+) (.+) every (?:day|(\d+) days) for (\d+) days$")]
async fn has_used(
    story: &mut Story,
    amount: f64,
    product: String,
    gap: String,
    days: u32,
) -> Result<()> {
    let gap = gap.parse().unwrap_or(1);
    let statement = format!(
        "WITH RECURSIVE ago(n) AS (SELECT {days} UNION ALL SELECT n - {gap} FROM ago WHERE n >= {gap}), \
         days(day) AS (SELECT date('now', 'localtime', -n || ' days') FROM ago) \
         INSERT INTO stock_log (product_id, amount, used_date, stock_id, transaction_type, transaction_id, location_id, user_id, row_created_timestamp) \
         SELECT id, -{amount}, day, 'past', 'consume', 'past', location_id, 1, day || ' 00:00:00' FROM days, products WHERE name = '{product}'"
    );
    story.stage().upstream.sql(&statement).await
}

#[given(regex = r"^we have had (.+) every day for (\d+) days$")]
async fn has_had(story: &mut Story, recipe: String, days: u32) -> Result<()> {
    let statement = format!(
        "WITH RECURSIVE ago(n) AS (SELECT {days} UNION ALL SELECT n - 1 FROM ago WHERE n > 1) \
         INSERT INTO meal_plan (day, type, recipe_id, recipe_servings, done) \
         SELECT date('now', 'localtime', -n || ' days'), 'recipe', id, 2, 1 FROM ago, recipes WHERE name = '{recipe}'"
    );
    story.stage().upstream.sql(&statement).await
}

#[given(regex = r"^the key's user may only do what (\w+) allows$")]
async fn may_only(story: &mut Story, permission: String) -> Result<()> {
    let statement = format!(
        "UPDATE user_permissions SET permission_id = (SELECT id FROM permission_hierarchy WHERE name = '{permission}') WHERE user_id = 1"
    );
    story.stage().upstream.sql(&statement).await
}

#[given("Grocy is new and empty")]
async fn is_new(story: &mut Story) -> Result<()> {
    empty_grocy(&story.stage()).await
}

/// Takes out all that the seed put in. The Fridge, Piece, Pack and list 1 come with Grocy.
pub async fn empty_grocy(stage: &Stage) -> Result<()> {
    let unseeded = [("locations", 2), ("quantity_units", 3), ("shopping_lists", 1)];
    let kept = |table| unseeded.iter().find(|(name, _)| *name == table).map_or(0, |(_, id)| *id);
    let tables = ["stock", "stock_log", "meal_plan"].into_iter().chain(kinds::record_tables());
    let deletes = tables.map(|table| format!("DELETE FROM {table} WHERE id > {};", kept(table)));
    stage.upstream.sql(&deletes.collect::<String>()).await
}

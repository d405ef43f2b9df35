//! Ten everyday tasks, each by the shortest route from names, and each checked.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use jiff::ToSpan;
use serde_json::{Value, json};

use crate::proxy::Seen;
use crate::server::Server;
use crate::stage::Stage;
use crate::steps::matches;

pub struct Score {
    pub name: &'static str,
    pub verdict: Result<()>,
    pub calls: usize,
    pub bytes: usize,
    pub requests: usize,
    pub time: Duration,
    /// For each call, its time while no request was with Grocy.
    pub overheads: Vec<Duration>,
}

pub struct Meter<'a> {
    stage: &'a Stage,
    server: &'a mut Server,
    scores: Vec<Score>,
}

/// The time during which at least one of these was under way.
fn time_in_grocy(requests: &[Seen]) -> Duration {
    let (mut total, mut covered_until) = (Duration::ZERO, None::<Instant>);
    for (start, length) in requests.iter().map(|seen| seen.span) {
        let (from, end) = (covered_until.map_or(start, |until| until.max(start)), start + length);
        total += end.saturating_duration_since(from);
        covered_until = Some(from.max(end));
    }
    total
}

impl Meter<'_> {
    async fn call(&mut self, tool: &str, arguments: Value) -> Result<Value> {
        let (first, started) = (self.stage.proxy.record().requests.len(), Instant::now());
        let result = self.server.call(tool, &arguments).await?;
        let (elapsed, requests) = (started.elapsed(), self.stage.proxy.requests_since(first));
        let score = self.scores.last_mut().expect("calls belong to a task");
        score.calls += 1;
        score.time += elapsed;
        score.bytes += result["content"][0]["text"].as_str().map_or(0, str::len);
        score.requests += requests.len();
        score.overheads.push(elapsed.saturating_sub(time_in_grocy(&requests)));
        self.stage.answer_in(&result)
    }

    async fn task(&mut self, name: &'static str, work: impl AsyncFnOnce(&mut Self) -> Result<()>) {
        self.scores.push(Score {
            name,
            verdict: Ok(()),
            calls: 0,
            bytes: 0,
            requests: 0,
            time: Duration::ZERO,
            overheads: Vec::new(),
        });
        let verdict = work(self).await;
        self.scores.last_mut().expect("just pushed").verdict = verdict;
    }

    async fn expect_row(&self, table: &str, expected: Value) -> Result<()> {
        ensure!(
            self.stage.rows(table).await?.iter().filter(|row| matches(&expected, row)).count() == 1,
            "{table} has not exactly one {expected}"
        );
        Ok(())
    }
}

fn expect(answer: &Value, expected: Value) -> Result<()> {
    ensure!(matches(&expected, answer), "{answer}");
    Ok(())
}

fn named(names: &[&str]) -> Value {
    json!({"items": names.iter().map(|name| json!({"name": name})).collect::<Value>()})
}

pub async fn run_all(stage: &Stage, server: &mut Server) -> Result<Vec<Score>> {
    let today = stage.today().await?;
    let day = |days: i32| (today + days.days()).to_string();
    let mut meter = Meter { stage, server, scores: Vec::new() };
    meter.task("What is in stock?", stock_is_listed).await;
    meter.task("What is expired, due soon or low?", async |meter| {
        let stock = json!({"expired": {"items": [{"name": "Yoghurt", "amount": 1}]}, "overdue": named(&["Crème fraîche"]), "due_soon": named(&["Basil", "Bread", "Tomato"]), "low": named(&["Butter"])});
        expect(&meter.call("overview", json!({"include": ["stock"]})).await?, json!({"stock": stock}))
    }).await;
    meter.task("Two packs of eggs at 3.00, due in three weeks", async |meter| {
        meter.call("stock_add", json!({"items": [{"product": "eggs", "amount": 2, "unit": "pack", "unit_price": 3, "due": "+3w"}]})).await?;
        meter.expect_row("stock", json!({"product_id": 1, "amount": 20, "price": 0.3, "best_before_date": day(21)})).await
    }).await;
    meter
        .task("I used 250 g of sugar", async |meter| {
            meter
                .call(
                    "stock_consume",
                    json!({"items": [{"product": "sugar", "amount": 250, "unit": "g"}]}),
                )
                .await?;
            meter.expect_row("stock", json!({"product_id": 2, "amount": 1.75})).await
        })
        .await;
    meter.task("Four products and one other thing on the list", async |meter| {
        let items = json!([{"product": "milk"}, {"product": "flour"}, {"product": "mozzarella", "amount": 2}, {"product": "rice"}, {"text": "Candles"}]);
        meter.call("shopping_add", json!({"items": items})).await?;
        let rows = json!([{}, {}, {"product_id": 11, "amount": 1}, {"product_id": 3, "amount": 1000}, {"product_id": 24, "amount": 2}, {"product_id": 23}, {"note": "Candles"}]);
        expect(&meter.stage.rows("shopping_list").await?.into(), rows)
    }).await;
    meter
        .task("Show the list", async |meter| {
            expect(
                &meter.call("shopping_list", json!({})).await?,
                named(&["Flour", "Butter", "Milk", "Mozzarella", "Candles", "Rice"]),
            )
        })
        .await;
    meter.task("What can I cook, and what does the pizza lack?", async |meter| {
        let can = |name: &str| json!({"name": name, "cookable": true});
        let pizza = json!({"name": "Pizza", "cookable": false, "lacks": [{"name": "Mozzarella", "amount": 2}]});
        expect(&meter.call("recipe_list", json!({})).await?, json!({"items": [can("Fresh pesto"), can("Omelette"), can("Pancakes"), can("Pizza dough"), pizza]}))
    }).await;
    meter
        .task("I mopped the floor. No, undo that", async |meter| {
            let done =
                meter.call("mark_done", json!({"kind": "chore", "name": "mop the floor"})).await?;
            meter.call("undo", json!({"handle": done["undo"]})).await?;
            meter.expect_row("chores_log", json!({"chore_id": 1, "undone": 1})).await
        })
        .await;
    meter.task("Save a recipe and plan it for tomorrow", async |meter| {
        let ingredients = json!([{"product": "pasta", "amount": 250, "unit": "g"}, {"product": "eggs", "amount": 2}, {"product": "butter", "amount": 0.25}, {"product": "basil", "amount": 1}]);
        let saved = meter.call("recipe_save", json!({"name": "Egg pasta", "servings": 2, "ingredients": ingredients})).await?;
        meter.call("meal_plan_add", json!({"items": [{"day": "tomorrow", "recipe": "Egg pasta"}]})).await?;
        for (product, amount) in [(5, 250.0), (1, 2.0), (21, 0.25), (26, 1.0)] {
            meter.expect_row("recipes_pos", json!({"recipe_id": saved["id"], "product_id": product, "amount": amount})).await?;
        }
        meter.expect_row("meal_plan", json!({"recipe_id": saved["id"], "day": day(1)})).await
    }).await;
    meter
        .task("What needs attention this morning?", async |meter| {
            let expected = json!({
                "stock": {"expired": named(&["Yoghurt"]), "low": named(&["Butter"])},
                "chores": named(&["Mop the floor"]),
                "tasks": named(&["Call the plumber"]),
                "batteries": named(&["Smoke alarm"]),
                "meals": named(&["Fresh pesto"]),
            });
            expect(&meter.call("overview", json!({})).await?, expected)
        })
        .await;
    Ok(meter.scores)
}

async fn stock_is_listed(meter: &mut Meter<'_>) -> Result<()> {
    let (answer, grocys) =
        (meter.call("stock_list", json!({})).await?, meter.stage.ask("GET", "/stock", None).await?);
    let (items, units) = (
        answer["items"].as_array().cloned().unwrap_or_default(),
        meter.stage.rows("quantity_units").await?,
    );
    let stocked: Vec<&Value> =
        grocys.as_array().into_iter().flatten().filter(|row| row["amount"] != 0).collect();
    for row in &stocked {
        let unit = units
            .iter()
            .find(|unit| unit["id"] == row["product"]["qu_id_stock"])
            .map(|unit| &unit["name"]);
        let expected =
            json!({"name": row["product"]["name"], "amount": row["amount"], "unit": unit});
        ensure!(items.iter().any(|item| matches(&expected, item)), "{expected} is not listed");
    }
    ensure!(!items.is_empty() && items.len() == stocked.len(), "{answer}");
    Ok(())
}

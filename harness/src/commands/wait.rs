//! How long the ten tasks wait on a slow link, with this server and with `grocy-mcp` in turn.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use jiff::ToSpan;
use jiff::civil::Date;
use serde_json::{Value, json};
use tokio::process::Command;

use super::bench::{NETWORK_DELAY, median, row};
use super::tasks;
use crate::proxy::{Fault, Seen, Target};
use crate::server::{HERMES_PROTOCOL, Server};
use crate::stage::Stage;

const ROUNDS: usize = 3;

#[derive(Default)]
struct Run {
    time: Duration,
    calls: usize,
    bytes: usize,
}

/// The peer's cheapest route, from its tool list alone. It is excused what it cannot do: units, a
/// price, a due date, and what a recipe lacks. Each name ends in `_tool`.
fn peers_route(today: Date) -> Vec<(&'static str, Value)> {
    let listed = ["Milk", "Flour", "Mozzarella", "Rice"]
        .map(|product| ("shopping_list_add", json!({"product": product})));
    let fulfilled = ["Omelette", "Pancakes", "Pizza dough", "Pizza", "Fresh pesto"]
        .map(|recipe| ("recipe_fulfillment", json!({"recipe": recipe})));
    let ingredients = [("Pasta", 250.0), ("Eggs", 2.0), ("Butter", 0.25), ("Basil", 1.0)]
        .map(|(product, amount)| json!({"product": product, "amount": amount}));
    let (mop, candles) =
        (json!({"chore": "Mop the floor"}), json!({"note": "Candles"}).to_string());
    let stock = vec![
        ("stock_overview", json!({})),
        ("stock_expiring", json!({})),
        ("stock_add", json!({"product": "Eggs", "amount": 20})),
        ("stock_consume", json!({"product": "Sugar", "amount": 0.25})),
    ];
    let list = vec![
        ("entity_create", json!({"entity": "shopping_list", "data": candles})),
        ("shopping_list_view", json!({})),
        ("recipes_list", json!({})),
    ];
    let rest = vec![
        ("chore_execute", mop.clone()),
        ("chore_undo", mop),
        (
            "recipe_create_by_name",
            json!({"name": "Egg pasta", "ingredients": json!(ingredients).to_string()}),
        ),
        ("meal_plan_add", json!({"day": today + 1.day(), "recipe": "Egg pasta"})),
        ("stock_expiring", json!({})),
        ("calendar_summary", json!({"start_date": today, "end_date": today})),
    ];
    [stock, listed.into(), list, fulfilled.into(), rest].concat()
}

async fn ours(stage: &Stage) -> Result<Run> {
    let (mut server, mut run) = (stage.serve().await?, Run::default());
    server.tools().await?;
    for score in tasks::run_all(stage, &mut server).await? {
        score.verdict.context(score.name)?;
        run = Run {
            time: run.time + score.time,
            calls: run.calls + score.calls,
            bytes: run.bytes + score.bytes,
        };
    }
    Ok(run)
}

async fn theirs(stage: &Stage, command: Command) -> Result<Run> {
    let (mut server, mut run) = (Server::start(command, HERMES_PROTOCOL).await?, Run::default());
    server.tools().await?;
    for (tool, arguments) in peers_route(stage.today().await?) {
        let started = Instant::now();
        let result = server.call(&format!("{tool}_tool"), &arguments).await?;
        ensure!(result["isError"] != true, "{tool}: {result}");
        let bytes = result["content"][0]["text"].as_str().map_or(0, str::len);
        run = Run {
            time: run.time + started.elapsed(),
            calls: run.calls + 1,
            bytes: run.bytes + bytes,
        };
    }
    Ok(run)
}

/// From the seed, with every reply held back in that way. Also returns the requests.
async fn on_link(stage: &Stage, link: Fault, peer: Option<Command>) -> Result<(Run, Vec<Seen>)> {
    stage.upstream.live().context("this needs a live Grocy")?.reset().await?;
    stage.proxy.inject(Target::Each(String::new()), link);
    let first = stage.proxy.record().requests.len();
    let run = match peer {
        Some(command) => theirs(stage, command).await,
        None => ours(stage).await,
    };
    stage.proxy.mend().await;
    Ok((run?, stage.proxy.requests_since(first)))
}

pub async fn compare(
    stage: &Stage,
    peer: Option<&dyn Fn() -> Command>,
    shows_requests: bool,
) -> Result<()> {
    let sides = [("This server", None)].into_iter().chain(peer.map(|it| ("grocy-mcp", Some(it))));
    let mut sides: Vec<_> = sides.map(|(name, command)| (name, command, Vec::new())).collect();
    for _ in 0..ROUNDS {
        for (_, command, times) in &mut sides {
            let link = Fault::Late(NETWORK_DELAY);
            times.push(on_link(stage, link, command.map(|it| it())).await?.0.time);
        }
    }
    for (name, command, times) in sides {
        let (Run { calls, bytes, .. }, seen) =
            on_link(stage, Fault::InLockstep, command.map(|it| it())).await?;
        let rounds = BTreeSet::from_iter(seen.iter().map(|it| it.round));
        let (requests, round_trips) = (seen.len(), rounds.len());
        if shows_requests {
            super::costs::show(&seen);
        }
        row(
            &format!("{name}: the ten tasks at 100 ms a request"),
            format!(
                "{:.2} s, {calls} calls, {bytes} bytes, {requests} requests, {round_trips} round trips",
                median(times) / 1000.0
            ),
        );
    }
    Ok(())
}

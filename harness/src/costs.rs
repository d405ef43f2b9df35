//! What everyday calls cost on a lived-in Grocy, in round trips and bytes, and their ceilings.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::grocy::generator::{self, FIVE_YEARS};
use crate::proxy::{Fault, Seen, Target};
use crate::stage::Stage;

pub const ONE_MONTH: usize = 30;
/// The bytes after five years, against those after a month.
const MOST_GROWTH: f64 = 1.2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    tool: String,
    /// `<undo>` is the handle of the case before.
    arguments: Value,
    /// Leaves out the writes after the first, which cannot be sent together.
    round_trips: usize,
    kilobytes: usize,
    #[serde(default)]
    pub asks_about_the_past: bool,
    /// Its own ceiling, if it cannot keep the usual one.
    growth: Option<f64>,
}

pub struct Cost {
    pub requests: Vec<Seen>,
    pub answer: Value,
    pub time: Duration,
}

#[derive(Clone, Copy)]
pub enum Way {
    Serve,
    /// A process for each call.
    Call,
}

pub fn cases() -> Result<Vec<Case>> {
    let read = |line: &str| serde_json::from_str(line).with_context(|| line.to_owned());
    include_str!("cost_cases.jsonl").lines().map(read).collect()
}

impl Cost {
    pub fn writes(&self) -> usize {
        self.requests.iter().filter(|seen| seen.exchange.is_write()).count()
    }

    pub fn round_trips(&self) -> usize {
        self.requests.iter().filter_map(|seen| seen.round).collect::<BTreeSet<_>>().len()
    }

    pub fn kilobytes(&self) -> f64 {
        self.requests.iter().map(|seen| seen.bytes).sum::<usize>() as f64 / 1000.0
    }
}

/// Makes every call in a fresh household of that size and age. `network` delays each reply.
pub async fn measure(
    stage: &Stage,
    (products, days): (usize, usize),
    network: Option<Fault>,
    way: Way,
) -> Result<Vec<Cost>> {
    let live = stage.upstream.live().context("this needs a live Grocy")?;
    live.reset().await?;
    generator::age(live, products, days).await?;
    network.into_iter().for_each(|it| stage.proxy.inject(Target::Each(String::new()), it));
    let (mut server, mut costs) = (stage.serve().await?, Vec::<Cost>::new());
    for case in cases()? {
        let handle = costs.last().and_then(|last| last.answer["undo"].as_str());
        let arguments = case.arguments.to_string().replace("<undo>", handle.unwrap_or_default());
        let arguments =
            stage.with_names_seen(&case.tool, serde_json::from_str(&arguments)?).await?;
        let (first, started) = (stage.proxy.record().requests.len(), Instant::now());
        let answer = match way {
            Way::Serve => stage.answer_in(&server.call(&case.tool, &arguments).await?)?,
            Way::Call => {
                let mut call = stage.product(&["call", &case.tool, &arguments.to_string()]);
                serde_json::from_slice(&call.output().await?.stdout)?
            }
        };
        let time = started.elapsed();
        let is_sound = answer.get("code").is_none() && answer["verified"] != false;
        ensure!(is_sound, "{}: {answer}", case.name);
        costs.push(Cost { requests: stage.proxy.requests_since(first), answer, time });
    }
    stage.proxy.mend().await;
    server.finish().await?;
    Ok(costs)
}

/// For each case, its cost after five years and after one month.
pub async fn old_and_young(stage: &Stage, products: usize) -> Result<Vec<(Case, Cost, Cost)>> {
    let old = measure(stage, (products, FIVE_YEARS), Some(Fault::InLockstep), Way::Serve).await?;
    let young = measure(stage, (products, ONE_MONTH), None, Way::Serve).await?;
    Ok(cases()?
        .into_iter()
        .zip(old)
        .zip(young)
        .map(|((it, old), young)| (it, old, young))
        .collect())
}

impl Case {
    pub fn excess(&self, old: &Cost, young: &Cost) -> Option<String> {
        let round_trips = old.round_trips() - old.writes().saturating_sub(1);
        let (kilobytes, growth) = (old.kilobytes(), old.kilobytes() / young.kilobytes());
        let is_within = (1..=self.round_trips).contains(&round_trips)
            && kilobytes <= self.kilobytes as f64
            && (self.asks_about_the_past || growth <= self.growth.unwrap_or(MOST_GROWTH));
        (!is_within).then(|| {
            format!(
                "{}: {round_trips} round trips, {kilobytes:.0} KB, {growth:.2} times a month's",
                self.name
            )
        })
    }
}

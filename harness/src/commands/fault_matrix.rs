//! Every fault, at every request, of every write tool. The requests come from a clean run, so a
//! tool that changes is covered without a change here.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{given_or_built, live_stage};
use crate::grocy::container::Container;
use crate::grocy::live::Live;
use crate::proxy::{Fault, Seen, Target};
use crate::server::Server;
use crate::stage::Stage;
use crate::wallets::Bus;

const REFUSED: &str = "a refused connection";
const TIMEOUT: &str = "a held reply";
const FAULTS: [&str; 9] = [
    REFUSED,
    "a dropped reply",
    "a reply cut short",
    "a 502",
    "a 504",
    "a login page",
    "an empty 200",
    "a redirect",
    "a 400 after commit",
];

#[derive(clap::Args)]
pub struct Options {
    /// Only the cases whose name holds this
    filter: Option<String>,
    /// Only the faults whose name holds this
    #[arg(long, default_value = "")]
    fault: String,
    /// Send an interrupted undo again to a new server, where its handle outlives the first
    #[arg(long)]
    restart: bool,
    /// Try this executable instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
}

/// One line of fault_cases.jsonl.
#[derive(Deserialize)]
struct Case {
    name: String,
    tool: String,
    arguments: Value,
    /// Calls that prepare the household. An undo with no handle takes that of one of these.
    #[serde(default)]
    before: Vec<(String, Value)>,
    /// Which one, counted from 0.
    #[serde(default)]
    undoes: usize,
}

/// What the call does when nothing goes wrong.
struct Baseline {
    requests: Vec<Seen>,
    before: String,
    after: String,
    /// For an undo: what it must come to, also if it is interrupted and sent again.
    outcome: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Check,
    Write,
    /// A read that a later write depends on.
    Between,
    Readback,
}

impl Baseline {
    fn phase(&self, index: usize) -> Phase {
        let has_write = |requests: &[Seen]| requests.iter().any(|seen| seen.exchange.is_write());
        match (
            has_write(&self.requests[..index]),
            self.requests[index].exchange.is_write(),
            has_write(&self.requests[index..]),
        ) {
            (_, true, _) => Phase::Write,
            (false, ..) => Phase::Check,
            (true, _, true) => Phase::Between,
            (true, _, false) => Phase::Readback,
        }
    }
}

struct Matrix<'a> {
    stage: &'a Stage,
    live: &'a Live,
    server: Server,
    restarts: bool,
    is_dirty: bool,
    handle: Value,
    /// Runs by the phase that was struck and by what the call reported.
    totals: BTreeMap<(Phase, String), usize>,
    failures: Vec<String>,
}

pub async fn run(options: Options) -> Result<()> {
    let filter = options.filter.as_deref().unwrap_or_default();
    let png = BASE64_STANDARD.encode(crate::steps::samples::png());
    let cases = include_str!("fault_cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str(&line.replace("{png}", &png)))
        .collect::<Result<Vec<Case>, _>>()?;
    let binary = given_or_built(options.binary.as_deref(), false).await?;
    let container = Container::start().await?;
    let stage = live_stage(&container, &binary, false, Bus::BuiltIn).await?;
    let mut matrix = Matrix {
        stage: &stage,
        live: &container.live,
        server: stage.serve().await?,
        restarts: options.restart,
        is_dirty: true,
        handle: Value::Null,
        totals: BTreeMap::new(),
        failures: Vec::new(),
    };
    for tool in matrix
        .server
        .tools()
        .await?
        .iter()
        .filter(|tool| tool["annotations"]["readOnlyHint"] == false)
    {
        ensure!(
            cases.iter().any(|case| tool["name"] == case.tool),
            "{} has no line in fault_cases.jsonl",
            tool["name"]
        );
    }
    let chosen: Vec<&Case> = cases.iter().filter(|case| case.name.contains(filter)).collect();
    ensure!(!chosen.is_empty(), "no case has \"{filter}\" in its name");
    for (number, case) in chosen.iter().enumerate() {
        let baseline = matrix.baseline(case).await.with_context(|| case.name.clone())?;
        let indices = 0..baseline.requests.len();
        let mut strikes: Vec<(usize, &str)> =
            indices.clone().flat_map(|index| FAULTS.map(|fault| (index, fault))).collect();
        strikes.retain(|(_, fault)| fault.contains(&options.fault));
        // A timeout takes 30 s, so it is tried once for each phase.
        if number == 0 && filter.is_empty() {
            strikes.extend([Phase::Check, Phase::Write, Phase::Readback].iter().filter_map(
                |phase| {
                    Some((indices.clone().find(|index| baseline.phase(*index) == *phase)?, TIMEOUT))
                },
            ));
        }
        for &(index, fault) in &strikes {
            if let Err(error) = matrix.strike(case, &baseline, index, fault).await {
                matrix.failures.push(format!(
                    "{}: {fault} at {}: {error:#}",
                    case.name,
                    baseline.requests[index].exchange.operation()
                ));
            }
        }
        println!(
            "{:<44} {:>2} requests, {:>3} runs",
            case.name,
            baseline.requests.len(),
            strikes.len()
        );
    }
    println!("\nOn {}:", container.live.describe());
    matrix.totals.iter().for_each(|((phase, outcome), runs)| {
        println!("  {:<9} {outcome:<22} {runs:>4}", format!("{phase:?}"))
    });
    println!("{} passed, {} failed", matrix.totals.values().sum::<usize>(), matrix.failures.len());
    ensure!(matrix.failures.is_empty(), "\n{}", matrix.failures.join("\n"));
    ensure!(matrix.server.finish().await?.is_empty(), "the server wrote to stderr");
    stage.strike().await
}

/// Transaction ids differ between runs.
fn general(text: &str) -> String {
    text.split(['/', '=', '&'])
        .map(|part| {
            if part.len() == 13 && part.chars().all(|c| c.is_ascii_hexdigit()) { "*" } else { part }
        })
        .collect::<Vec<_>>()
        .join("/")
}

fn writes(requests: &[Seen]) -> Vec<String> {
    requests
        .iter()
        .filter(|seen| seen.exchange.is_write())
        .map(|seen| general(&seen.exchange.operation()))
        .collect()
}

/// Whether that request filtered by a name's pattern, and its table was then read whole.
fn was_read_another_way(requests: &[Seen], index: usize) -> bool {
    let Some((struck, later)) = requests.get(index..).and_then(<[Seen]>::split_first) else {
        return false;
    };
    let path =
        |seen: &Seen| percent_decode_str(&seen.exchange.path).decode_utf8_lossy().into_owned();
    let is_whole = |seen: &Seen| {
        seen.exchange.operation() == struck.exchange.operation() && !path(seen).contains('§')
    };
    path(struck).contains("§(?im)") && later.iter().any(is_whole)
}

/// A call that stopped must name, among its unfinished steps, only writes that reached Grocy, and
/// must not call every step done unless they are.
fn check_fates(answer: &Value, requests: &[Seen], is_complete: bool) -> Result<()> {
    let Some(steps) = answer["items"].as_array().filter(|_| answer["status"] == "error") else {
        return Ok(());
    };
    let reached = requests.iter().filter(|seen| seen.reached_grocy && seen.exchange.is_write());
    let mut reached = reached.map(|seen| seen.exchange.operation());
    for written in steps.iter().filter_map(|step| step["written"].as_array()).flatten() {
        let written = written.as_str().unwrap_or_default().split(" created").next();
        ensure!(
            reached.any(|it| Some(it.as_str()) == written),
            "{written:?} was not sent: {answer}"
        );
    }
    ensure!(
        is_complete || steps.iter().any(|step| step["fate"] != "done"),
        "all is said to be done: {answer}"
    );
    Ok(())
}

impl Matrix<'_> {
    async fn prepare(&mut self, case: &Case) -> Result<()> {
        if std::mem::take(&mut self.is_dirty) {
            self.live.reset().await?;
            for (index, (tool, arguments)) in case.before.iter().enumerate() {
                let mut arguments = self.stage.with_names_seen(tool, arguments.clone()).await?;
                self.stage.complete_handle(&mut arguments).await?;
                let answer = self.stage.answer_in(&self.server.call(tool, &arguments).await?)?;
                ensure!(answer["status"] == "done", "preparing failed: {answer}");
                if index == case.undoes {
                    self.handle = answer["undo"].clone();
                }
            }
        }
        Ok(())
    }

    async fn call(&mut self, case: &Case) -> Result<(Value, Vec<Seen>)> {
        let mut arguments = self.stage.with_names_seen(&case.tool, case.arguments.clone()).await?;
        if case.tool == "undo" && arguments.get("handle").is_none() {
            arguments["handle"] = self.handle.clone();
        }
        self.stage.complete_handle(&mut arguments).await?;
        let start = self.stage.proxy.record().requests.len();
        let result = self.server.call(&case.tool, &arguments).await;
        self.stage.proxy.mend().await;
        let requests = self.stage.proxy.requests_since(start);
        self.is_dirty = requests.iter().any(|seen| seen.exchange.is_write() && seen.reached_grocy);
        Ok((self.stage.answer_in(&result?)?, requests))
    }

    async fn baseline(&mut self, case: &Case) -> Result<Baseline> {
        (self.is_dirty, self.handle) = (true, Value::Null);
        self.prepare(case).await?;
        let before = self.live.digest().await?;
        let (answer, requests) = self.call(case).await?;
        let after = self.live.digest().await?;
        ensure!(
            answer["status"] == "done" && answer["verified"] == true && after != before,
            "without a fault it gives {answer}"
        );
        let outcome = if case.tool == "undo" { Some(self.outcome().await?) } else { None };
        Ok(Baseline { requests, before, after, outcome })
    }

    /// With the server's own totals, which show whether it knows its corrections for what they are.
    async fn outcome(&mut self) -> Result<String> {
        let totals = self.server.call("history", &json!({"group_by": "product"})).await?;
        Ok(format!("{} {}", self.live.outcome().await?, self.stage.answer_in(&totals)?))
    }

    /// Sends an interrupted undo again.
    async fn finish(&mut self, case: &Case, clean: &str) -> Result<()> {
        let handle = self.handle.as_str().unwrap_or_default();
        let is_remembered = ["change:", "new:", "once:"].iter().any(|it| handle.contains(it));
        if self.restarts && !is_remembered {
            self.server = self.stage.serve().await?;
        }
        let (answer, _) = self.call(case).await?;
        self.is_dirty = true;
        let is_spent = answer["message"].as_str().is_some_and(|it| it.contains("undone already"));
        ensure!(answer["verified"] == true || is_spent, "sent again, it gives {answer}");
        let outcome = self.outcome().await?;
        let parts = |text: &str| BTreeSet::from_iter(text.split([';', '{']).map(String::from));
        let (found, clean) = (parts(&outcome), parts(clean));
        let (extra, lacking) = (found.difference(&clean), clean.difference(&found));
        ensure!(
            found == clean,
            "sent again, it leaves {:?}, not {:?}",
            Vec::from_iter(extra),
            Vec::from_iter(lacking)
        );
        Ok(())
    }

    async fn strike(
        &mut self,
        case: &Case,
        baseline: &Baseline,
        index: usize,
        fault: &str,
    ) -> Result<()> {
        self.prepare(case).await?;
        match fault {
            REFUSED => self.stage.proxy.refuse_after(index).await,
            // Parallel reads arrive in any order, but always before or after the same writes.
            _ => self.stage.proxy.inject(
                Target::Once(String::new(), index),
                fault.parse::<Fault>().map_err(anyhow::Error::msg)?,
            ),
        }
        let (answer, requests) = self.call(case).await?;
        let (phase, sent) = (baseline.phase(index), writes(&requests));
        ensure!(writes(&baseline.requests).starts_with(&sent), "it sent {sent:?}");
        // Only a write that reached Grocy can have changed it.
        let state = if self.is_dirty { self.live.digest().await? } else { baseline.before.clone() };
        // After an unclear reply to a merge, the server looks whether the removed record is gone.
        let is_merge = baseline.requests[index].exchange.path.contains("/merge/");
        let outcome = match (answer["status"].as_str(), &answer["changed"]) {
            (Some("done"), _) if state == baseline.after && answer["verified"] == false => {
                "done, not verified"
            }
            // The call's own writes are made, but it could not look at Grocy's spending figures.
            (Some("done"), _) if phase == Phase::Between && answer["verified"] == false => {
                "done, not verified"
            }
            (Some("done"), _) if state == baseline.after && is_merge => "done",
            (Some("done"), _)
                if state == baseline.after && was_read_another_way(&requests, index) =>
            {
                "read another way"
            }
            (Some("error"), Value::Bool(false)) if state == baseline.before => "nothing changed",
            (Some("error"), changed) if changed == "partly" && state != baseline.before => "partly",
            (Some("error"), changed) if changed == "unknown" && answer["operation"].is_string() => {
                "unknown"
            }
            _ => bail!("Grocy's state contradicts {answer}"),
        };
        check_fates(&answer, &requests, state == baseline.after)?;
        let allowed: &[&str] = match phase {
            Phase::Check => &["nothing changed", "read another way"],
            Phase::Write if fault == REFUSED => &["nothing changed", "partly"],
            Phase::Write => &["unknown", "done"],
            Phase::Between => &["partly", "done, not verified"],
            Phase::Readback => &["done, not verified"],
        };
        ensure!(
            allowed.contains(&outcome),
            "a fault in this phase ({phase:?}) must not give {answer}"
        );
        if let Some(clean) = baseline.outcome.as_ref().filter(|_| self.is_dirty) {
            self.finish(case, clean).await?;
        }
        *self.totals.entry((phase, outcome.into())).or_default() += 1;
        Ok(())
    }
}

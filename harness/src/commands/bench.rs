//! What the server costs its user: round trips, tokens, start-up time and memory.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{given_or_built, live_stage, tasks, wait};
use crate::costs::{self, Way};
use crate::grocy::container::Container;
use crate::grocy::generator::FIVE_YEARS;
use crate::grocy::{OWNER_KEY, generator};
use crate::server::{HERMES_PROTOCOL, Server};
use crate::stage::Stage;
use crate::wallets::real::{self, Keyring, Running};
use crate::wallets::{APPLICATION, Bus};

const SAMPLES: usize = 9;
pub const NETWORK_DELAY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Options {
    /// Another stdio server to time, as NAME=SHELL_COMMAND. The command finds a loopback Grocy in
    /// $GROCY_URL and its key in $GROCY_API_KEY. The one named grocy-mcp also does the ten tasks
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
    /// Leave out the large households
    #[arg(long)]
    quick: bool,
    /// Show the requests of the ten tasks, by round trip
    #[arg(long)]
    requests: bool,
    /// Measure this executable instead of building a release
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub fn median(mut samples: Vec<Duration>) -> f64 {
    samples.sort();
    samples[samples.len() / 2].as_secs_f64() * 1000.0
}

pub fn row(measure: &str, figure: String) {
    println!("| {measure:<62} | {figure:<52} |");
}

pub async fn run(options: Options) -> Result<()> {
    ensure!(
        ["gnome-keyring-daemon", "dbus-daemon"]
            .iter()
            .all(|program| crate::on_path(program).is_some()),
        "install gnome-keyring and dbus-daemon"
    );
    let binary = given_or_built(options.binary.as_deref(), true).await?;
    let container = Container::start().await?;
    let peers = options.peer.iter().map(|it| it.split_once('=').context("a peer is NAME=COMMAND"));
    let peers = peers.collect::<Result<Vec<_>>>()?;
    println!(
        "{}, with GNOME Keyring, on {} cores\n",
        container.live.describe(),
        std::thread::available_parallelism()?
    );
    row("Measure", "Result".into());
    row("---", "---".into());

    // The peers know no private CA, so this part goes without TLS.
    let (stage, keyring) = with_keyring(&container, &binary, false).await?;
    let peer = |line: &str| {
        let mut shell = stage.desktop.command("sh");
        shell.args(["-c", &format!("exec env {line}")]).env("GROCY_API_KEY", OWNER_KEY);
        shell.env("GROCY_URL", stage.proxy.base.trim_end_matches("/api"));
        shell
    };
    let ours = start_up("This server", None, || stage.product(&["serve"])).await?;
    row("Stripped binary", format!("{:.1} MB", binary.metadata()?.len() as f64 / 1e6));
    for (name, line) in &peers {
        start_up(name, Some(ours), || peer(line)).await.with_context(|| name.to_string())?;
    }
    let rival = peers.iter().find(|(name, _)| *name == "grocy-mcp").map(|(_, line)| || peer(line));
    wait::compare(&stage, rival.as_ref().map(|it| it as _), options.requests).await?;
    drop((keyring, stage));

    let (stage, _keyring) = with_keyring(&container, &binary, true).await?;
    let all_right = ten_tasks(&stage).await?;
    if !options.quick {
        reports(&stage, &container).await?;
        lived_in(&stage).await?;
    }
    ensure!(all_right, "a task went wrong");
    stage.strike().await
}

async fn with_keyring(
    container: &Container,
    binary: &Path,
    is_tls: bool,
) -> Result<(Stage, Running)> {
    let stage = live_stage(container, binary, is_tls, Bus::Daemon).await?;
    let keyring = Running::gnome(&stage.desktop, Keyring::Protected).await?;
    real::put(&stage.desktop, APPLICATION, "default", &stage.profile(&json!({}))).await?;
    stage.desktop.prefer("default", &json!({"provider": "gnome"}))?;
    Ok((stage, keyring))
}

async fn ten_tasks(stage: &Stage) -> Result<bool> {
    let mut server = stage.serve().await?;
    server.tools().await?;
    let scores = tasks::run_all(stage, &mut server).await?;
    let cost = |calls: usize, bytes: usize, requests: usize| {
        format!("calls {calls}, bytes {bytes}, requests {requests}")
    };
    for (number, score) in scores.iter().enumerate() {
        let verdict = score
            .verdict
            .as_ref()
            .map_or_else(|error| format!("WRONG ({error})"), |()| "right".into());
        row(
            &format!("{}. {}", number + 1, score.name),
            format!("{verdict}: {}", cost(score.calls, score.bytes, score.requests)),
        );
    }
    let sum = |part: fn(&tasks::Score) -> usize| scores.iter().map(part).sum::<usize>();
    let right = sum(|score| score.verdict.is_ok().into());
    row(
        "Ten tasks",
        format!(
            "{right} right: {}",
            cost(sum(|score| score.calls), sum(|score| score.bytes), sum(|score| score.requests))
        ),
    );
    row("Most requests at one time", stage.proxy.record().most_at_once.to_string());
    let overheads: Vec<Duration> =
        scores.iter().flat_map(|score| score.overheads.iter().copied()).collect();
    let slowest = overheads.iter().max().map_or(0.0, Duration::as_secs_f64) * 1000.0;
    row(
        "Time per call outside Grocy",
        format!("{:.1} ms median, {slowest:.1} ms at most", median(overheads)),
    );
    let (resident, own) = (server.megabytes("VmRSS")?, server.megabytes("RssAnon")?);
    row(
        "Resident memory after the tasks",
        format!("{resident:.1} MB, {own:.1} MB of it no file's"),
    );
    Ok(right == scores.len())
}

/// Returns the median time from spawning to the tool list, in ms.
async fn start_up(name: &str, ours: Option<f64>, command: impl Fn() -> Command) -> Result<f64> {
    let (mut times, mut last) = (Vec::new(), None);
    for _ in 0..SAMPLES {
        drop(last.take());
        let started = Instant::now();
        let mut server = Server::start(command(), HERMES_PROTOCOL).await?;
        let tools = server.tools().await?;
        times.push(started.elapsed());
        last = Some((server.megabytes("VmRSS")?, tools));
        server.finish().await?;
    }
    let ((resident, tools), time) = (last.context("no sample")?, median(times));
    let as_read: Value = tools.iter().map(|tool| json!({"name": tool["name"], "description": tool["description"], "inputSchema": tool["inputSchema"]})).collect();
    let ratio = ours.map(|ours| format!(" ({:.0} times ours)", time / ours)).unwrap_or_default();
    row(&format!("{name}: spawn to tool list"), format!("{time:.1} ms{ratio}"));
    row(&format!("{name}: resident memory at start"), format!("{resident:.1} MB"));
    row(
        &format!("{name}: tool list"),
        format!(
            "{} tools, {} bytes ({} on the wire)",
            tools.len(),
            as_read.to_string().len(),
            json!(tools).to_string().len()
        ),
    );
    Ok(time)
}

/// Each over all five years where it takes a period, with a chart where it has one.
async fn reports(stage: &Stage, container: &Container) -> Result<()> {
    container.live.reset().await?;
    generator::age(&container.live, 3_000, FIVE_YEARS).await?;
    let mut server = stage.serve().await?;
    server.asks_for_progress = true;
    for about in ["value", "spending", "waste", "prices", "chores", "run_out", "tidy", "meals"] {
        let from = (!["value", "run_out", "tidy", "meals"].contains(&about)).then_some("-60m");
        server.progress.clear();
        let started = Instant::now();
        let result =
            server.call("report", &json!({"about": about, "from": from, "chart": true})).await?;
        let (seconds, answer) = (started.elapsed().as_secs_f64(), stage.answer_in(&result)?);
        ensure!(answer.get("code").is_none(), "{about} failed: {answer}");
        let (bytes, notices) = (answer.to_string().len(), server.progress.len());
        row(
            &format!("Five years and 3,000 products: report {about}"),
            format!("{seconds:.1} s, {bytes} bytes, {notices} notices of progress"),
        );
    }
    row("Peak memory after those reports", format!("{:.1} MB", server.megabytes("VmHWM")?));
    Ok(())
}

/// Every everyday call, once each way in a small young household and in a large old one.
async fn lived_in(stage: &Stage) -> Result<()> {
    let mut columns = Vec::new();
    for household in [(300, costs::ONE_MONTH), (3_000, FIVE_YEARS)] {
        for way in [Way::Serve, Way::Call] {
            columns.push(costs::measure(stage, household, None, way).await?);
        }
    }
    row("Milliseconds through serve and through call", "300 products; 3,000 and five years".into());
    for (index, case) in costs::cases()?.iter().enumerate() {
        let times = Vec::from_iter(columns.iter().map(|it| it[index].time.as_millis()));
        row(&case.name, format!("{} and {}; {} and {}", times[0], times[1], times[2], times[3]));
    }
    Ok(())
}

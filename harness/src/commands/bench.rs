//! What the server costs its user: round trips, tokens, start-up time and memory.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{build_server, live_stage, tasks};
use crate::costs;
use crate::grocy::container::Container;
use crate::grocy::generator::FIVE_YEARS;
use crate::grocy::{OWNER_KEY, generator};
use crate::proxy::Fault;
use crate::server::{HERMES_PROTOCOL, Server};
use crate::stage::Stage;
use crate::wallets::real::{self, Keyring, Running};
use crate::wallets::{APPLICATION, Bus};

const SAMPLES: usize = 9;
const NETWORK_DELAY: Duration = Duration::from_millis(100);
/// Products, and journal rows.
const SIZES: [(usize, usize); 2] = [(300, 10_000), (3_000, 100_000)];

#[derive(clap::Args)]
pub struct Options {
    /// Another stdio server to time, as NAME=SHELL_COMMAND. The command finds a loopback Grocy in
    /// $GROCY_URL and its key in $GROCY_API_KEY
    #[arg(long, value_name = "NAME=COMMAND")]
    peer: Vec<String>,
}

fn median(mut samples: Vec<Duration>) -> f64 {
    samples.sort();
    samples[samples.len() / 2].as_secs_f64() * 1000.0
}

fn row(measure: &str, figure: String) {
    println!("| {measure:<62} | {figure:<52} |");
}

pub async fn run(options: Options) -> Result<()> {
    ensure!(
        ["gnome-keyring-daemon", "dbus-daemon"]
            .iter()
            .all(|program| crate::on_path(program).is_some()),
        "install gnome-keyring and dbus-daemon"
    );
    eprintln!("Building the release binary");
    let binary = build_server(true).await?;
    let container = Container::start().await?;
    let stage = live_stage(&container, &binary, true, Bus::Daemon).await?;
    let _keyring = Running::gnome(&stage.desktop, Keyring::Protected).await?;
    real::put(&stage.desktop, APPLICATION, "default", &stage.profile(&json!({}))).await?;
    stage.desktop.prefer("default", &json!({"provider": "gnome"}))?;
    println!(
        "{}, behind TLS, with GNOME Keyring, on {} cores\n",
        container.live.describe(),
        std::thread::available_parallelism()?
    );
    row("Measure", "Result".into());
    row("---", "---".into());

    let all_right = ten_tasks(&stage).await?;
    let ours = start_up("This server", None, || stage.product(&["serve"])).await?;
    row("Stripped binary", format!("{:.1} MB", binary.metadata()?.len() as f64 / 1e6));
    for peer in &options.peer {
        let (name, line) = peer.split_once('=').context("a peer is NAME=COMMAND")?;
        let command = || {
            let mut shell = stage.desktop.command("sh");
            shell
                .args(["-c", &format!("exec env {line}")])
                .env("GROCY_URL", format!("http://127.0.0.1:{}", container.live.port))
                .env("GROCY_API_KEY", OWNER_KEY);
            shell
        };
        start_up(name, Some(ours), command).await.with_context(|| name.to_owned())?;
    }
    growth(&stage, &container).await?;
    reports(&stage, &container).await?;
    lived_in(&stage).await?;
    ensure!(all_right, "a task went wrong");
    stage.strike().await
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
    row("Resident memory after the tasks", format!("{:.1} MB", server.megabytes("VmRSS")?));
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

async fn growth(stage: &Stage, container: &Container) -> Result<()> {
    let reads = [
        ("overview", json!({})),
        ("household", json!({})),
        ("stock_list", json!({})),
        ("product_get", json!({"product": "Product 200"})),
        ("history", json!({})),
        ("history", json!({"group_by": "month", "from": "-1m"})),
        ("shopping_list", json!({})),
        ("recipe_list", json!({})),
        ("recipe_get", json!({"recipe": "Recipe 200"})),
        ("record_list", json!({"entity": "products", "search": "Product 299"})),
        ("record_fields", json!({"entity": "products"})),
        ("export", json!({"what": "calendar"})),
    ];
    let (mut times, mut peak) = (vec![Vec::new(); reads.len()], 0.0);
    for (products, journal_rows) in SIZES {
        container.live.reset().await?;
        generator::grow(&container.live, products, journal_rows).await?;
        let mut server = stage.serve().await?;
        for ((tool, arguments), medians) in reads.iter().zip(&mut times) {
            let mut samples = Vec::new();
            for _ in 0..SAMPLES {
                let started = Instant::now();
                let result = server.call(tool, arguments).await?;
                samples.push(started.elapsed());
                ensure!(stage.answer_in(&result)?.get("code").is_none(), "{tool} failed: {result}");
            }
            medians.push(median(samples));
        }
        peak = server.megabytes("VmHWM")?;
    }
    for ((tool, arguments), medians) in reads.iter().zip(times) {
        let grouped = if arguments.get("group_by").is_some() { ", grouped" } else { "" };
        row(
            &format!("300 and 3,000 products: {tool}{grouped}"),
            format!(
                "{:.0} ms and {:.0} ms ({:.1} times)",
                medians[0],
                medians[1],
                medians[1] / medians[0]
            ),
        );
    }
    row("Peak memory with 3,000 products", format!("{peak:.1} MB"));
    Ok(())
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

async fn lived_in(stage: &Stage) -> Result<()> {
    for (products, _) in SIZES {
        let network = Some(Fault::Late(NETWORK_DELAY));
        let timed = costs::measure(stage, (products, FIVE_YEARS), network).await?;
        let counted = costs::old_and_young(stage, products).await?;
        for ((case, old, young), timed) in counted.into_iter().zip(timed) {
            let (round_trips, kilobytes) = (old.round_trips(), old.kilobytes());
            let growth = Some(kilobytes / young.kilobytes()).filter(|_| !case.asks_about_the_past);
            row(
                &format!("Five years and {products} products: {}", case.name),
                format!(
                    "{round_trips} round trips, {} writes, {kilobytes:.0} KB{}, {:.1} s",
                    old.writes(),
                    growth.map(|it| format!(" ({it:.2} times a month's)")).unwrap_or_default(),
                    timed.time.as_secs_f64()
                ),
            );
        }
    }
    Ok(())
}

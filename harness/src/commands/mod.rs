//! The harness's own command line.

mod bench;
mod costs;
pub mod demo;
mod e2e;
mod fault_matrix;
mod growth;
mod record;
mod sandbox;
pub mod tasks;
mod trials;
mod wait;
mod walk;

use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tokio::process::Command;

use crate::grocy::container::Container;
use crate::stage::{Run, Script, Stage};
use crate::wallets::Bus;

/// Runs hermes-grocy-mcp against a throwaway Grocy, a recording proxy and a private wallet.
///
/// GROCY_IMAGE selects another image than the one pinned in compose/compose.yaml.
#[derive(Parser)]
#[command(name = "cargo harness", bin_name = "cargo harness")]
enum Action {
    /// A household's first day; live if Docker has the image, otherwise from the recordings
    Demo {
        /// Use the recordings even if Grocy could run
        #[arg(long)]
        replay: bool,
    },
    /// Run the scenarios against a real Grocy, under /api and under a deeper prefix
    E2e(e2e::Options),
    /// Run the scenarios against a real Grocy and replace their recordings
    Record(record::Options),
    /// Inject every fault at every request of every write tool, against a real Grocy
    Faults(fault_matrix::Options),
    /// Make random calls and undos on a real Grocy, and check that the books stay right
    Walk(walk::Options),
    /// Judge a model's calls for everyday messages by Grocy's database, live or as recorded
    Trials(trials::Options),
    /// Count the round trips and bytes of everyday calls in a five-year household
    Costs(costs::Options),
    /// Measure the release binary with a real Grocy and a real GNOME Keyring
    Bench(bench::Options),
    /// Measure time and memory at a usual size and at ten times that
    Growth(growth::Options),
    /// Open a shell with a seeded Grocy and a private wallet that is already enrolled
    Sandbox(sandbox::Options),
    /// Print the Grocy image that would be used
    Image,
    /// Wait for the end of input, then remove what one run made
    #[command(hide = true)]
    Reap { folder: PathBuf },
}

pub fn run_command() -> ExitCode {
    let action = Action::parse();
    let work = async {
        match action {
            Action::Demo { replay } => demo::run(replay).await,
            Action::E2e(options) => e2e::run(options).await,
            Action::Record(options) => record::run(options).await,
            Action::Faults(options) => fault_matrix::run(options).await,
            Action::Walk(options) => walk::run(options).await,
            Action::Trials(options) => trials::run(options).await,
            Action::Costs(options) => costs::run(options).await,
            Action::Bench(options) => bench::run(options).await,
            Action::Growth(options) => growth::run(options).await,
            Action::Sandbox(options) => sandbox::run(options).await,
            Action::Image => {
                println!("{}", crate::grocy::container::image());
                Ok(())
            }
            Action::Reap { folder } => crate::grocy::reaper::reap(&folder).await,
        }
    };
    // Dropping the work on Ctrl-C cleans up before the prompt returns.
    let outcome = crate::runtime().block_on(async {
        tokio::select! {
            outcome = work => outcome,
            _ = tokio::signal::ctrl_c() => Err(anyhow::anyhow!("interrupted")),
        }
    });
    outcome.map_or_else(
        |error| {
            eprintln!("Error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` sets these for us, and build scripts that watch them would run again.
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        })
    }) {
        cargo.env_remove(name);
    }
    cargo.current_dir(crate::repository()).kill_on_drop(true);
    cargo
}

/// The release build is of the server alone, so it has none of the harness's crate features.
async fn build_server(is_release: bool) -> Result<PathBuf> {
    let flags: &[&str] =
        if is_release { &["--release", "--package", "hermes-grocy-mcp"] } else { &[] };
    let mut build = cargo();
    build
        .args([
            "build",
            "--quiet",
            "--locked",
            "--bin",
            "hermes-grocy-mcp",
            "--message-format",
            "json-render-diagnostics",
        ])
        .args(flags);
    let output = build.stdout(Stdio::piped()).spawn()?.wait_with_output().await?;
    ensure!(output.status.success(), "the server does not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<serde_json::Value>()
        .flatten();
    messages
        .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
        .last()
        .context("cargo named no executable")
}

async fn given_or_built(given: Option<&Path>, is_release: bool) -> Result<PathBuf> {
    match given {
        Some(binary) => binary.canonicalize().with_context(|| binary.display().to_string()),
        None => build_server(is_release).await,
    }
}

fn run_on(container: &Container, prefix: &str) -> Run {
    Run {
        live: container.live.clone(),
        folder: container.folder.clone(),
        prefix: prefix.into(),
        is_recording: false,
    }
}

async fn live_stage(
    container: &Container,
    binary: &std::path::Path,
    is_tls: bool,
    bus: Bus,
) -> Result<Stage> {
    Stage::set(Script { story: None, run: Some(run_on(container, "/api")), binary, is_tls, bus })
        .await
}

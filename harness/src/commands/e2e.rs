//! Starts one Grocy and runs the scenarios on it. nextest gives each test its own process, so they
//! cannot start it themselves.

use anyhow::{Result, ensure};

use super::{build_server, cargo, run_on};
use crate::grocy::container::Container;
use crate::scenarios::missing_programs;
use crate::stage::{RUN_VARIABLE, Run};
use crate::steps::Inventory;

#[derive(clap::Args)]
pub struct Options {
    /// Only the scenarios whose name holds one of these, such as "stock::"
    filters: Vec<String>,
    /// The API prefixes to run under
    #[arg(long, default_values = ["/api", "/home/grocy/index.php/api"])]
    prefix: Vec<String>,
    /// Test the release binary, and refuse to skip a scenario for lack of a program
    #[arg(long)]
    release: bool,
}

pub async fn run(options: Options) -> Result<()> {
    let missing = missing_programs();
    ensure!(
        !options.release || missing.is_empty(),
        "a release needs every scenario. Install {}; .ci/install shows how",
        missing.join(", ")
    );
    ensure!(
        options.prefix.iter().all(|prefix| prefix.starts_with('/') && prefix.ends_with("/api")),
        "a prefix starts with / and ends with /api"
    );
    let container = Container::start().await?;
    let binary = if options.release { Some(build_server(true).await?) } else { None };
    for prefix in &options.prefix {
        println!("Scenarios under {prefix}, on {}", container.live.describe());
        let environment = binary.iter().map(|binary| ("GROCY_HARNESS_BINARY", binary.as_os_str()));
        nextest(&run_on(&container, prefix), &options.filters, environment).await?;
    }
    if options.filters.is_empty() {
        let claims = Inventory::read()?
            .check_called(&std::fs::read_to_string(run_on(&container, "").operations())?)?;
        println!(
            "All {claims} operations and entities that docs/coverage.md claims were called, and no other."
        );
    }
    if !missing.is_empty() {
        println!("Some scenarios were ignored, for lack of: {}", missing.join(", "));
    }
    println!("Passed on {}.", container.live.describe());
    Ok(())
}

pub async fn nextest(
    run: &Run,
    filters: &[String],
    environment: impl IntoIterator<Item = (&str, &std::ffi::OsStr)>,
) -> Result<()> {
    ensure!(
        cargo().args(["nextest", "--version"]).output().await?.status.success(),
        "cargo-nextest is missing. Run `cargo install cargo-nextest --locked`"
    );
    let mut tests = cargo();
    tests
        .args(["nextest", "run", "--locked", "--profile", "live", "--test", "scenarios"])
        .args(filters)
        .envs(environment);
    // Scratch homes go into the run's folder, which is removed even if a test is killed.
    tests.env(RUN_VARIABLE, serde_json::to_string(run)?).env("TMPDIR", &run.folder);
    ensure!(tests.status().await?.success(), "scenarios failed on {}", run.live.describe());
    Ok(())
}

//! Lets a model attempt a trial, or makes the recorded calls of the trials again.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{given_or_built, live_stage};
use crate::trials::session::Session;
use crate::trials::{Tally, Trial, loopback, recording};
use crate::wallets::Bus;

#[derive(clap::Args)]
pub struct Options {
    /// Replay only this trial: a folder in harness/trials, or a path
    name: Option<String>,
    /// Serve this folder's trial to a model, and save its calls there
    #[arg(long, value_name = "FOLDER", requires = "port", conflicts_with = "name")]
    attempt: Option<PathBuf>,
    /// The port on loopback for that model
    #[arg(long, requires = "attempt")]
    port: Option<u16>,
    /// Try this executable instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub async fn run(options: Options) -> Result<()> {
    let binary = given_or_built(options.binary.as_deref(), false).await?;
    if let Some((folder, port)) = options.attempt.zip(options.port) {
        return attempt(&Trial::read(&folder)?, port, &binary).await;
    }
    let trials = match options.name {
        Some(name) => vec![Trial::named(&name)?],
        None => Trial::all()?,
    };
    ensure!(!trials.is_empty(), "there are no trials");
    let mut failed = Vec::new();
    for trial in &trials {
        if !replay(trial, &binary).await?.passes() {
            failed.push(trial.name());
        }
    }
    ensure!(failed.is_empty(), "a wrong booking, or too few right, in {}", failed.join(", "));
    Ok(())
}

async fn attempt(trial: &Trial, port: u16, binary: &Path) -> Result<()> {
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    let listener = listener.with_context(|| format!("port {port}"))?;
    let container = trial.start_grocy().await?;
    let stage = live_stage(&container, binary, false, Bus::BuiltIn).await?;
    let skill = stage.product(&["print-skill"]).output().await?;
    ensure!(skill.status.success(), "the executable prints no skill");
    let mut session = Session::start(trial, &container.live, &stage).await?;
    eprintln!("{} is ready at http://{}", trial.name(), listener.local_addr()?);
    // A model's calls are costly to get again, so they are saved after a failure too.
    let outcome = loopback::serve(listener, &mut session, &String::from_utf8(skill.stdout)?).await;
    session.save_calls()?;
    session.report();
    outcome?;
    stage.strike().await
}

async fn replay(trial: &Trial, binary: &Path) -> Result<Tally> {
    let calls = recording::read(trial)?;
    let container = trial.start_grocy().await?;
    let stage = live_stage(&container, binary, false, Bus::BuiltIn).await?;
    let mut session = Session::start(trial, &container.live, &stage).await?;
    session.replay(&calls).await?;
    let tally = session.report();
    stage.strike().await?;
    Ok(tally)
}

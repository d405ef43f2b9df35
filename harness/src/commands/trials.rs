//! Lets a model attempt a trial, or makes the recorded calls of the trials again.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{given_or_built, live_stage};
use crate::hermes::Endpoint;
use crate::trials::session::Session;
use crate::trials::{Tally, Trial, loopback, own_model, recording};
use crate::wallets::Bus;

#[derive(clap::Args)]
pub struct Options {
    /// Only this trial: a folder in harness/trials, or a path
    name: Option<String>,
    /// Serve this folder's trial to a model, and save its calls there
    #[arg(long, value_name = "FOLDER", requires = "port", conflicts_with = "name")]
    attempt: Option<PathBuf>,
    /// The port on loopback for that model
    #[arg(long, requires = "attempt")]
    port: Option<u16>,
    /// Have this OpenAI-compatible model make the calls, through Hermes. Its key, if it needs one,
    /// is taken from $TRIAL_MODEL_KEY
    #[arg(long, value_name = "URL", conflicts_with = "attempt")]
    model: Option<String>,
    /// The name that the model's server knows it by
    #[arg(long, value_name = "NAME", default_value = "default", requires = "model")]
    model_name: String,
    /// The model's context, in tokens
    #[arg(long, default_value_t = 128_000, requires = "model")]
    context: u32,
    /// How often the model goes through each trial
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..), requires = "model")]
    tries: u8,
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
    if let Some(url) = options.model {
        let key = std::env::var("TRIAL_MODEL_KEY").unwrap_or_else(|_| "none".into());
        let model = Endpoint { url, name: options.model_name, key, context: options.context };
        for trial in &trials {
            let worst = by_model(trial, &binary, &model, options.tries).await?;
            println!("{}, on every one of {} tries: {worst}", trial.name(), options.tries);
        }
        return Ok(());
    }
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
    let skill = crate::trials::skill(&stage).await?;
    let mut session = Session::start(trial, &container.live, &stage).await?;
    eprintln!("{} is ready at http://{}", trial.name(), listener.local_addr()?);
    // A model's calls are costly to get again, so they are saved after a failure too.
    let outcome = loopback::serve(listener, &mut session, &skill).await;
    session.save_calls()?;
    session.report();
    outcome?;
    stage.strike().await
}

async fn by_model(trial: &Trial, binary: &Path, model: &Endpoint, tries: u8) -> Result<Tally> {
    let (container, mut tallies) = (trial.start_grocy().await?, Vec::new());
    println!("{}, on {}", trial.name(), container.live.describe());
    for _ in 0..tries {
        let stage = live_stage(&container, binary, false, Bus::BuiltIn).await?;
        tallies.push(own_model::attempt(trial, &container.live, &stage, model).await?);
        stage.strike().await?;
    }
    tallies.into_iter().reduce(|worst, next| worst.worst_with(&next)).context("no try")
}

async fn replay(trial: &Trial, binary: &Path) -> Result<Tally> {
    let calls = recording::read(trial)?;
    let container = trial.start_grocy().await?;
    println!("{}, on {}", trial.name(), container.live.describe());
    let stage = live_stage(&container, binary, false, Bus::BuiltIn).await?;
    let mut session = Session::start(trial, &container.live, &stage).await?;
    session.replay(&calls).await?;
    let tally = session.report();
    stage.strike().await?;
    Ok(tally)
}

//! Makes the trials' first calls again, and counts those that get the right answer.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{given_or_built, live_stage};
use crate::steps::matches;
use crate::trials::{self, Call, Trial, Verdict};
use crate::wallets::Bus;

#[derive(clap::Args)]
pub struct Options {
    /// Only the trials whose name holds this
    filter: Option<String>,
    /// Try this executable instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
}

pub async fn run(options: Options) -> Result<()> {
    let binary = given_or_built(options.binary.as_deref(), false).await?;
    let mut trials = trials::all()?;
    trials.retain(|trial| trial.name.contains(options.filter.as_deref().unwrap_or_default()));
    ensure!(!trials.is_empty(), "no trial has such a name");
    let mut lost = 0;
    for trial in &trials {
        lost += replay(trial, &binary).await?;
    }
    ensure!(lost == 0, "{lost} first calls that were right are so no longer");
    Ok(())
}

/// Returns how many first calls were right in the trial, and are not now.
async fn replay(trial: &Trial, binary: &Path) -> Result<usize> {
    let container = trial.household.start().await?;
    let stage = live_stage(&container, binary, false, Bus::BuiltIn).await?;
    let (today, mut server) = (stage.today().await?, stage.serve().await?);
    let mut send = async |call: &Call, answers: &[Value]| {
        stage.answer_in(&server.call(&call.tool, &call.arguments(today, answers)?).await?)
    };
    let (mut answers, mut right_then, mut right_now, mut lost) = (Vec::new(), 0, 0, 0);
    for (number, attempt) in (1..).zip(&trial.attempts) {
        let answer = send(&attempt.first, &answers).await?;
        let was_right = matches!(attempt.verdict, Verdict::Right | Verdict::Asked);
        let is_right = attempt.expect.as_ref().is_some_and(|it| matches(it, &answer));
        right_then += usize::from(was_right);
        right_now += usize::from(is_right);
        if was_right && !is_right && attempt.expect.is_some() {
            lost += 1;
            println!("{} {number}: {:?}\n  {answer}", trial.name, attempt.message);
        }
        answers.push(answer);
        // A miss that is mended needs no second try.
        if was_right || !is_right {
            for call in &attempt.then {
                answers[number - 1] = send(call, &answers).await?;
            }
        }
    }
    let (name, size) = (&trial.name, trial.attempts.len());
    println!("{name}: {right_then} of {size} were right when first tried, {right_now} are now");
    stage.strike().await?;
    Ok(lost)
}

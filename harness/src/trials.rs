//! First-attempt trials: everyday messages, each with the call that a model made first.

use anyhow::{Context, Result};
use jiff::ToSpan;
use jiff::civil::Date;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use crate::grocy::container::Container;

/// Where a trial starts from.
#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Household {
    /// A new, empty Grocy in US dollars
    Us,
    /// A lived-in German one, in euros
    De,
    /// A second German one
    De2,
    /// A third
    De3,
}

impl Household {
    pub async fn start(self) -> Result<Container> {
        let (currency, household) = match self {
            Self::Us => ("USD", ""),
            Self::De => ("EUR", include_str!("../trials/household_de.txt")),
            Self::De2 => ("EUR", include_str!("../trials/household_de2.txt")),
            Self::De3 => ("EUR", include_str!("../trials/household_de3.txt")),
        };
        Container::start_in(currency, household).await
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attempt {
    pub message: String,
    /// How the first call was judged when it was made.
    pub verdict: Verdict,
    pub first: Call,
    /// The part of an answer that makes it the right one. None where that call cannot be enough.
    pub expect: Option<Value>,
    /// The calls that finish the job, so that later messages find the household as they expect.
    #[serde(default)]
    pub then: Vec<Call>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Right,
    /// It asked what a person would also have to ask.
    Asked,
    Missed,
    Wrong,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub tool: String,
    arguments: Value,
}

impl Call {
    /// `<+3>` is a date, and `<12/items/0/undo>` a part of the last answer to the 12th message.
    pub fn arguments(&self, today: Date, answers: &[Value]) -> Result<Value> {
        let meaning = |found: &Captures| match found[1].split_once('/') {
            Some((number, path)) => {
                let answer = answers.get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
                answer.pointer(&format!("/{path}"))?.as_str().map(str::to_owned)
            }
            None => Some((today + found[1].parse::<i32>().ok()?.days()).to_string()),
        };
        let (text, placeholder) =
            (self.arguments.to_string(), Regex::new(r"<([+-]\d+|\d+/[\w/]+)>")?);
        let filled = placeholder
            .replace_all(&text, |found: &Captures| meaning(found).unwrap_or(found[0].to_owned()));
        Ok(serde_json::from_str(&filled)?)
    }
}

pub struct Trial {
    pub name: String,
    pub household: Household,
    pub attempts: Vec<Attempt>,
}

/// A trial is `trials/HOUSEHOLD_NUMBER.jsonl`.
pub fn all() -> Result<Vec<Trial>> {
    let files = std::fs::read_dir(crate::repository().join("harness/trials"))?;
    let mut paths = files.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "jsonl"));
    paths.sort();
    let read = |path: &std::path::PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let household = serde_json::from_value(name.split('_').next().into())?;
        let text = std::fs::read_to_string(path)?;
        let attempts = text.lines().map(serde_json::from_str).collect::<Result<_, _>>();
        Ok(Trial { household, attempts: attempts.with_context(|| name.clone())?, name })
    };
    paths.iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_trial_has_its_sixty_messages() {
        let sizes: Vec<_> = all().unwrap().iter().map(|trial| trial.attempts.len()).collect();
        assert!(sizes.len() >= 2 && sizes.iter().all(|size| *size == 60), "{sizes:?}");
    }

    #[test]
    fn a_call_gets_this_run_s_dates_and_handles() {
        let arguments = json!({"due": "<+3>", "handle": "<2/items/0/undo>", "note": "<3"});
        let call = Call { tool: "undo".into(), arguments };
        let answers = [json!({}), json!({"items": [{"undo": "stock:7"}]})];
        assert_eq!(
            call.arguments(jiff::civil::date(2027, 2, 27), &answers).unwrap(),
            json!({"due": "2027-03-02", "handle": "stock:7", "note": "<3"})
        );
    }
}

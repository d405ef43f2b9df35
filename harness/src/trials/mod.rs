//! Trials: everyday messages, each with what Grocy must hold afterwards. A model makes the calls,
//! and the harness judges them. `trials/README.md` has the format.

mod changes;
mod facts;
mod judge;
pub mod loopback;
pub mod own_model;
mod pattern;
pub mod recording;
pub mod session;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::grocy::container::Container;
pub use judge::Tally;
use pattern::{Pattern, Text};

pub struct Trial {
    pub folder: PathBuf,
    settings: Settings,
    household: String,
    messages: Vec<Message>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    language: String,
    currency: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    #[serde(rename = "message")]
    text: String,
    #[serde(default)]
    must: Vec<Pattern>,
    #[serde(default)]
    may: Vec<Pattern>,
    #[serde(default)]
    tells: Vec<Text>,
    /// A person would also have to ask, so changing nothing is right.
    #[serde(default)]
    may_ask: bool,
}

impl Trial {
    pub fn read(folder: &Path) -> Result<Self> {
        let settings = folder.join("trial.json");
        let trial = Self {
            folder: folder.into(),
            settings: serde_json::from_str(&text_of(&settings)?)
                .with_context(|| settings.display().to_string())?,
            household: text_of(&folder.join("household.txt"))?,
            messages: json_lines(&folder.join("messages.jsonl"))?,
        };
        ensure!(!trial.messages.is_empty(), "{} has no messages", folder.display());
        Ok(trial)
    }

    /// One of the repository's, or else the folder at that path.
    pub fn named(name: &str) -> Result<Self> {
        let kept = kept_folder().join(name);
        Self::read(if kept.is_dir() { &kept } else { Path::new(name) })
    }

    pub fn all() -> Result<Vec<Self>> {
        let entries = std::fs::read_dir(kept_folder())?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().filter(|path| path.is_dir()).map(|folder| Self::read(folder)).collect()
    }

    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub async fn start_grocy(&self) -> Result<Container> {
        let Settings { language, currency } = &self.settings;
        Container::start_in(language, currency, &self.household).await
    }
}

pub async fn skill(stage: &crate::stage::Stage) -> Result<String> {
    let printed = stage.product(&["print-skill"]).output().await?;
    ensure!(printed.status.success(), "the executable prints no skill");
    Ok(String::from_utf8(printed.stdout)?)
}

fn kept_folder() -> PathBuf {
    crate::repository().join("harness/trials")
}

fn text_of(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| path.display().to_string())
}

fn json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let parse = |(number, line)| {
        serde_json::from_str(line).with_context(|| format!("{}:{number}", path.display()))
    };
    (1..)
        .zip(text_of(path)?.lines())
        .filter(|(_, line)| !line.trim().is_empty())
        .map(parse)
        .collect()
}

#[test]
fn every_kept_trial_can_be_read_with_its_calls() {
    for trial in Trial::all().unwrap() {
        recording::read(&trial).unwrap();
    }
}

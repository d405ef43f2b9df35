//! Grocy's recorded answers, and the server's. `just record` writes them; nothing else may.
//!
//! A `tape` becomes text in `transcript`. `ids` and `clock` take out what differs from run to
//! run, `bodies` shares what repeats, and `shelf` keeps the files.

mod bodies;
mod clock;
mod ids;
mod privacy;
mod recorder;
mod shelf;
mod snapshot;
mod tape;
mod transcript;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use recorder::Recorder;
pub use shelf::Changes;
use shelf::Shelf;
pub use tape::{Call, Player, Sender};

/// A story as the recordings know it.
#[derive(Clone)]
pub struct Title {
    pub name: String,
    /// Its steps, which tell a date that it names from one that follows from today.
    pub words: String,
}

/// One story's recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Recording {
    /// The same for every run in which the same things happened.
    text: String,
    /// The Grocy that answered.
    source: String,
    /// What the marks in `text` stood for in this run.
    readings: String,
}

fn folder() -> PathBuf {
    crate::repository().join("harness/recordings")
}

/// What a story was recorded from.
pub fn source(story: &str) -> Result<String> {
    Ok(Shelf::read(&folder(), Some(story))?.recording(story)?.source)
}

pub fn load(story: &str) -> Result<Player> {
    let recording = Shelf::read(&folder(), Some(story))?.recording(story)?;
    let tape = clock::unmask(&recording.text, &recording.readings)
        .and_then(|text| transcript::parse(&text))
        .with_context(|| shelf::damaged(story))?;
    Ok(Player::new(story, tape))
}

/// Puts what a run handed in on the shelf. `stories` are all that exist, `passed` those that must be in it.
pub fn publish(handed_in: &Path, stories: &[&str], passed: &[&str]) -> Result<Changes> {
    let mut fresh = std::collections::HashMap::new();
    for file in std::fs::read_dir(handed_in)? {
        let (story, recording): (String, Recording) =
            serde_json::from_slice(&std::fs::read(file?.path())?)?;
        fresh.insert(story, recording);
    }
    for story in passed {
        anyhow::ensure!(fresh.contains_key(*story), "\"{story}\" did not run");
    }
    shelf::update(&folder(), stories, fresh)
}

//! The files: one for each feature, and two in `shared/` that all of them draw on.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};

use super::bodies::Bodies;
use super::{Recording, clock};

const BODIES: &str = "shared/bodies.txt";
/// A line for each story: its name, its source and its readings, between tabs.
const RUNS: &str = "shared/runs.tsv";
const HEADING: &str = "## ";

pub struct Shelf {
    transcripts: HashMap<String, String>,
    bodies: Bodies,
    runs: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    pub replaced: usize,
    pub dropped: usize,
    /// Stories that exist and still have no recording.
    pub lacking: Vec<String>,
    pub bytes: usize,
}

fn file_of(story: &str) -> String {
    format!("{}.txt", story.split("::").next().unwrap_or(story))
}

pub fn damaged(story: &str) -> String {
    format!("the recording of \"{story}\" is damaged. Run `just record {story:?}`")
}

fn read_if_there(file: &Path) -> Result<String> {
    match std::fs::read_to_string(file) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        text => text.with_context(|| file.display().to_string()),
    }
}

impl Shelf {
    /// With `only`, just the file that holds that story.
    pub fn read(folder: &Path, only: Option<&str>) -> Result<Self> {
        let mut transcripts: HashMap<String, String> = HashMap::new();
        for file in std::fs::read_dir(folder).into_iter().flatten() {
            let file = file?.path();
            if !file.is_file() || only.is_some_and(|story| !file.ends_with(file_of(story))) {
                continue;
            }
            let text = format!("\n{}", read_if_there(&file)?);
            for section in text.split(&format!("\n{HEADING}")).skip(1) {
                let (story, transcript) = section.split_once('\n').unwrap_or((section, ""));
                transcripts.insert(story.into(), transcript.trim_matches('\n').into());
            }
        }
        let bodies = Bodies::parse(&read_if_there(&folder.join(BODIES))?);
        Ok(Self { transcripts, bodies, runs: read_if_there(&folder.join(RUNS))? })
    }

    pub fn recording(&self, story: &str) -> Result<Recording> {
        let transcript = self.transcripts.get(story).with_context(|| {
            format!("\"{story}\" has no recording. Run `just record {story:?}`")
        })?;
        let run = self.runs.lines().find_map(|line| line.strip_prefix(story)?.strip_prefix('\t'));
        let (source, readings) =
            run.and_then(|run| run.split_once('\t')).with_context(|| damaged(story))?;
        let text = self.bodies.expand(transcript).with_context(|| damaged(story))?;
        Ok(Recording { text, source: source.into(), readings: readings.into() })
    }
}

/// Rewrites the folder for exactly these `stories`, so that nothing unused is left in it.
pub fn update(
    folder: &Path,
    stories: &[&str],
    mut fresh: HashMap<String, Recording>,
) -> Result<Changes> {
    let shelf = Shelf::read(folder, None)?;
    let dropped = shelf.transcripts.keys().filter(|old| !stories.contains(&old.as_str())).count();
    let mut changes = Changes { dropped, ..Changes::default() };
    let (mut files, mut bodies) = (BTreeMap::<String, String>::new(), Bodies::default());
    for &story in stories {
        let recording = match (fresh.remove(story), shelf.recording(story)) {
            // Only the clock differs, and new readings would be a diff with nothing to review.
            (Some(new), Ok(old))
                if new.text == old.text && clock::unmask(&old.text, &old.readings).is_ok() =>
            {
                old
            }
            (Some(new), _) => {
                changes.replaced += 1;
                new
            }
            (None, Ok(old)) => old,
            (None, Err(_)) => {
                changes.lacking.push(story.into());
                continue;
            }
        };
        let file = files.entry(file_of(story)).or_default();
        let gap = if file.is_empty() { "" } else { "\n" };
        let text = bodies.share(&recording.text)?;
        *file += &format!("{gap}{HEADING}{story}\n{text}");
        *files.entry(RUNS.into()).or_default() +=
            &format!("{story}\t{}\t{}\n", recording.source, recording.readings);
    }
    files.insert(BODIES.into(), bodies.text());
    changes.bytes = files.values().map(String::len).sum();
    swap_in(folder, &files)?;
    Ok(changes)
}

/// Writes beside the folder first, so that a full disk leaves the old recordings whole.
fn swap_in(folder: &Path, files: &BTreeMap<String, String>) -> Result<()> {
    let scratch = tempfile::tempdir_in(folder.parent().context("a parent folder")?)?;
    let new = scratch.path().join("new");
    std::fs::create_dir_all(new.join("shared"))?;
    for (name, text) in files {
        std::fs::write(new.join(name), text)?;
    }
    if folder.exists() {
        std::fs::rename(folder, scratch.path().join("old"))?;
    }
    Ok(std::fs::rename(new, folder)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recording(word: &str, readings: &str) -> Recording {
        let text = format!("  GET /a → 200 [\"‹hh:mm› {}\"]\n", word.repeat(30));
        Recording { text, source: "Grocy".into(), readings: readings.into() }
    }

    fn fresh<const N: usize>(runs: [(&str, &Recording); N]) -> HashMap<String, Recording> {
        runs.into_iter().map(|(story, run)| (story.into(), run.clone())).collect()
    }

    fn on_shelf(folder: &Path, story: &str) -> Option<Recording> {
        Shelf::read(folder, Some(story)).unwrap().recording(story).ok()
    }

    #[test]
    fn only_stories_in_which_something_else_happened_are_replaced() {
        let scratch = tempfile::tempdir().unwrap();
        let (folder, stories) = (&scratch.path().join("r"), ["a::1", "a::2", "a::3", "b::1"]);
        let old = recording("old", "2026-12-24,21:41");
        let silent = Recording { text: String::new(), ..recording("", "2026-12-24") };
        update(folder, &stories, fresh([("a::1", &old), ("a::2", &silent), ("a::3", &old)]))
            .unwrap();
        let (later, new) =
            (recording("old", "2027-01-01,04:00"), recording("new", "2027-01-01,04:00"));
        let changes = update(folder, &stories, fresh([("a::1", &later), ("a::3", &new)])).unwrap();
        assert_eq!((changes.replaced, changes.lacking), (1, vec!["b::1".to_owned()]));
        let found = stories.map(|story| on_shelf(folder, story));
        assert_eq!(found, [Some(old), Some(silent), Some(new), None]);
    }

    #[test]
    fn a_story_that_is_gone_takes_its_file_and_its_bodies_along() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = &scratch.path().join("r");
        let (kept, gone) = (recording("kept", "2026-12-24"), recording("gone", "2026-12-24"));
        update(folder, &["a::1", "b::1"], fresh([("a::1", &kept), ("b::1", &gone)])).unwrap();
        assert_eq!(update(folder, &["a::1"], fresh([])).unwrap().dropped, 1);
        let bodies = std::fs::read_to_string(folder.join(BODIES)).unwrap();
        assert!(bodies.contains("kept") && !bodies.contains("gone"));
        assert!(!folder.join("b.txt").exists());
    }
}

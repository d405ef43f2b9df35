//! Runs stories on a real Grocy and replaces their recordings.

use anyhow::{Result, ensure};

use super::{build_server, demo, e2e, run_on};
use crate::grocy::container::Container;
use crate::grocy::recordings;
use crate::scenarios::{self, Listed, missing_programs};
use crate::stage::Run;

#[derive(clap::Args)]
pub struct Options {
    /// Only the scenarios whose name holds one of these, such as "stock::" or "demo"
    filters: Vec<String>,
}

pub async fn run(Options { filters }: Options) -> Result<()> {
    let mut stories = scenarios::list();
    stories.push(Listed { name: demo::STORY.into(), tags: Vec::new() });
    let chosen = choose(&stories, &filters)?;
    let mut missing = missing_programs();
    missing.retain(|program| chosen.iter().any(|story| story.needs(program)));
    ensure!(
        missing.is_empty(),
        "some of these scenarios need {}. Name others, or install that; .ci/install shows how",
        missing.join(", ")
    );
    let played: Vec<&str> = chosen.iter().map(|story| story.name.as_str()).collect();
    let container = Container::start().await?;
    let run = Run { is_recording: true, ..run_on(&container, "/api") };
    std::fs::create_dir(run.tapes())?;
    // One failure does not cost the recordings of those that passed.
    let mut outcome = Ok(());
    if played != [demo::STORY] {
        outcome = e2e::nextest(&run, &filters, []).await;
    }
    if played.contains(&demo::STORY) {
        let binary = build_server(false).await?;
        outcome = outcome.and(demo::play(Some(run.clone()), &binary, &mut std::io::sink()).await);
    }
    let recordable = stories.iter().filter(|story| !story.has("live"));
    let names: Vec<&str> = recordable.map(|story| story.name.as_str()).collect();
    let expected = if outcome.is_ok() { &played[..] } else { &[] };
    let changes = recordings::publish(&run.tapes(), &names, expected)?;
    println!(
        "Played {} on {}: {} changed, {} dropped, {} bytes in all.",
        played.len(),
        container.live.describe(),
        changes.replaced,
        changes.dropped,
        changes.bytes
    );
    for story in changes.lacking {
        println!("Still to be recorded: {story}");
    }
    outcome
}

fn choose<'a>(stories: &'a [Listed], filters: &[String]) -> Result<Vec<&'a Listed>> {
    for filter in filters {
        let mut named = stories.iter().filter(|story| story.name.contains(filter)).peekable();
        ensure!(named.peek().is_some(), "no scenario's name holds \"{filter}\"");
        ensure!(
            named.any(|story| !story.has("live")),
            "\"{filter}\" names only @live scenarios, which are never recorded"
        );
    }
    let is_named = |story: &Listed| {
        filters.is_empty() || filters.iter().any(|filter| story.name.contains(filter))
    };
    Ok(stories.iter().filter(|story| is_named(story) && !story.has("live")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_must_choose_something_to_record() {
        let stories = [("stock::Buy", ""), ("stock::Race", "live"), ("undo::Buy", "")]
            .map(|(name, tag)| Listed { name: name.into(), tags: vec![tag.into()] });
        let count = |filters: &[&str]| {
            let filters: Vec<String> = filters.iter().map(|filter| filter.to_string()).collect();
            choose(&stories, &filters).ok().map(|chosen| chosen.len())
        };
        assert_eq!((count(&[]), count(&["stock::"])), (Some(2), Some(1)));
        assert_eq!((count(&["Buy", "Sell"]), count(&["Race"])), (None, None));
    }
}

//! Runs the walk for some seeds, and tells what it found.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;

use super::{given_or_built, live_stage};
use crate::grocy::container::Container;
use crate::walk::{Catalog, Generator, Step, Tally, Walker, shrink, start_grocy};
use crate::wallets::Bus;

/// Short enough to shrink quickly, and long enough for a product to gather a history.
const EPISODE: usize = 50;

#[derive(clap::Args)]
pub struct Options {
    /// The seeds to walk; a random one if there is none
    seeds: Vec<u64>,
    /// Steps for each seed
    #[arg(long, default_value_t = 2000)]
    steps: usize,
    /// How many Grocys walk at once
    #[arg(long, default_value = "2")]
    jobs: NonZeroUsize,
    /// Walk only this episode of each seed, and print all of it
    #[arg(long)]
    episode: Option<usize>,
    /// Count violations by kind, without stopping or shrinking
    #[arg(long)]
    count: bool,
    /// Go on after a violation, and shrink the first one of each kind
    #[arg(long, conflicts_with = "count")]
    keep_going: bool,
    /// Try this executable instead of building one
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Build the release binary
    #[arg(long, conflicts_with = "binary")]
    release: bool,
}

/// What the walkers share. They take turns on one task.
struct Progress {
    /// Seeds and episodes that nobody has begun.
    waiting: VecDeque<(u64, usize)>,
    tally: Tally,
    shrunk: BTreeSet<&'static str>,
}

pub async fn run(mut options: Options) -> Result<()> {
    let binary = given_or_built(options.binary.as_deref(), options.release).await?;
    if options.seeds.is_empty() {
        options.seeds.push(fastrand::u64(..1_000_000));
    }
    let episodes = options.episode.map_or(1..=options.steps.div_ceil(EPISODE), |only| only..=only);
    let waiting: VecDeque<_> =
        options.seeds.iter().flat_map(|seed| episodes.clone().map(|it| (*seed, it))).collect();
    ensure!(!waiting.is_empty(), "there is no step to take");
    let starts = (0..waiting.len().min(options.jobs.get())).map(|_| start_grocy());
    let containers = try_join_all(starts).await?;
    println!("{}; seeds {:?}", containers[0].live.describe(), options.seeds);

    let progress =
        RefCell::new(Progress { waiting, tally: Tally::default(), shrunk: BTreeSet::new() });
    let started = Instant::now();
    try_join_all(containers.iter().map(|it| walk(it, &binary, &options, &progress))).await?;
    let Progress { tally, .. } = progress.into_inner();
    let seconds = started.elapsed().as_secs_f64();
    println!("\n{tally}\n{seconds:.0} s, {:.1} steps a second", tally.steps as f64 / seconds);
    ensure!(tally.violations() == 0, "the walk found violations");
    Ok(())
}

/// Walks episodes on one Grocy until none is waiting.
async fn walk(
    container: &Container,
    binary: &Path,
    options: &Options,
    progress: &RefCell<Progress>,
) -> Result<()> {
    let catalog = Catalog::read(&container.live).await?;
    let set_out = async || {
        Walker::set_out(live_stage(container, binary, false, Bus::BuiltIn).await?, &catalog).await
    };
    let replay = async |steps: &[Step]| {
        let mut walker = set_out().await?;
        for step in steps {
            walker.take(step).await?;
        }
        walker.finish().await
    };
    let next = || progress.borrow_mut().waiting.pop_front();
    while let Some((seed, episode)) = next() {
        let (mut generator, mut steps) = (Generator::new(&catalog, seed, episode), Vec::new());
        let mut walker = set_out().await?;
        while steps.len() < EPISODE && walker.can_go_on() {
            let step = generator.step(steps.len(), walker.books(), walker.deeds());
            walker.take(&step).await.with_context(|| format!("seed {seed}, episode {episode}"))?;
            steps.push(step);
        }
        let outcome = walker.finish().await?;
        progress.borrow_mut().tally.add(&outcome.tally);
        if options.episode.is_some() {
            println!("{}", outcome.story());
        }
        for violation in &outcome.violations {
            let place = format!("seed {seed}, episode {episode}, step {}", violation.label);
            if !options.count && progress.borrow_mut().takes_up(violation.rule, options.keep_going)
            {
                println!("{place}: shrinking");
                let story = shrink(&steps, &outcome, violation, &replay).await?;
                println!("\n{place}, shrunk:\n{story}");
            } else {
                println!("{place}: {}: {}", violation.rule, violation.detail);
            }
        }
    }
    Ok(())
}

impl Progress {
    /// Whether this violation is one to shrink.
    fn takes_up(&mut self, rule: &'static str, keeps_going: bool) -> bool {
        if !keeps_going {
            self.waiting.clear();
        }
        (keeps_going || self.shrunk.is_empty()) && self.shrunk.insert(rule)
    }
}

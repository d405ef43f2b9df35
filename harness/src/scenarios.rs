//! Makes one test of each scenario, for `cargo test` and for nextest alike.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use cucumber::feature::Ext;
use cucumber::gherkin::{Feature, GherkinEnv, Scenario};
use cucumber::writer::{Basic, Coloring, Stats};
use cucumber::{World, WriterExt, event, parser};
use futures_util::{FutureExt, stream};
use libtest_mimic::{Arguments, Trial};

use crate::commands::demo;
use crate::grocy::Upstream;
use crate::grocy::recordings::Title;
use crate::stage::{Run, Script, Stage};
use crate::steps::Story;
use crate::wallets::Bus;

/// A tag, and the programs without which its scenarios are ignored.
const NEEDS: [(&str, &[&str]); 6] = [
    ("gnome", &["dbus-daemon", "gnome-keyring-daemon"]),
    ("kwallet", &["dbus-daemon", "kwalletd5"]),
    ("keepassxc", &["dbus-daemon", "keepassxc", "keepassxc-cli"]),
    ("hermes", &["hermes"]),
    ("nginx", &["nginx", "openssl"]),
    ("ssh", &["sshd", "ssh", "ssh-keygen"]),
];

/// The programs that some scenarios need and this machine lacks.
pub fn missing_programs() -> Vec<&'static str> {
    let mut missing: Vec<&str> = NEEDS
        .iter()
        .flat_map(|(_, programs)| programs.iter().copied())
        .filter(|program| crate::on_path(program).is_none())
        .collect();
    missing.sort_unstable();
    missing.dedup();
    missing
}

/// A scenario, by the name of its test.
pub struct Listed {
    pub name: String,
    pub tags: Vec<String>,
}

impl Listed {
    pub fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|found| found == tag)
    }

    pub fn needs(&self, program: &str) -> bool {
        NEEDS.iter().any(|(tag, programs)| self.has(tag) && programs.contains(&program))
    }
}

pub fn list() -> Vec<Listed> {
    every_scenario().into_iter().map(|(listed, _)| listed).collect()
}

/// Listing the tests starts nothing.
pub fn run_scenarios(binary: &Path) -> ExitCode {
    let binary =
        std::env::var_os("GROCY_HARNESS_BINARY").map_or_else(|| binary.to_owned(), PathBuf::from);
    let (missing, is_live) =
        (missing_programs(), Run::inherited().is_some_and(|run| !run.is_recording));
    let trial = |(listed, alone): (Listed, Feature)| {
        let is_ignored =
            (listed.has("live") && !is_live) || missing.iter().any(|program| listed.needs(program));
        let binary = binary.clone();
        Trial::test(listed.name.clone(), move || {
            crate::runtime()
                .block_on(play(alone, &listed, &binary))
                .map_err(|error| format!("{error:#}").into())
        })
        .with_ignored_flag(is_ignored)
    };
    let trials = every_scenario().into_iter().map(trial).chain([demo_trial(&binary)]).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// The README shows the demo's calls. Recording plays the demo by itself, so it is left out then.
fn demo_trial(binary: &Path) -> Trial {
    let (binary, run) = (binary.to_owned(), Run::inherited());
    let is_recording = run.as_ref().is_some_and(|run| run.is_recording);
    Trial::test("manual::The README's demo", move || {
        crate::runtime()
            .block_on(demo::play(run, &binary, &mut std::io::sink()))
            .map_err(|error| format!("{error:#}").into())
    })
    .with_ignored_flag(is_recording)
}

/// Each with a feature that holds it alone.
fn every_scenario() -> Vec<(Listed, Feature)> {
    let mut files: Vec<PathBuf> = std::fs::read_dir(crate::repository().join("features"))
        .expect("the features folder")
        .flatten()
        .map(|file| file.path())
        .collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "feature"));
    files.sort();
    files.iter().flat_map(|file| scenarios_of(file)).collect()
}

fn scenarios_of(file: &Path) -> Vec<(Listed, Feature)> {
    let parsed = Feature::parse_path(file, GherkinEnv::default())
        .unwrap_or_else(|error| panic!("{}: {error:?}", file.display()));
    let mut feature =
        parsed.expand_examples().unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    assert!(feature.rules.is_empty(), "{}: scenarios under a Rule would not run", file.display());
    let scenarios = std::mem::take(&mut feature.scenarios);
    let listed = |(index, scenario): (usize, &Scenario)| {
        let tags = feature.tags.iter().chain(&scenario.tags).cloned().collect();
        let namesakes =
            |among: &[Scenario]| among.iter().filter(|other| other.name == scenario.name).count();
        let number = if namesakes(&scenarios) > 1 {
            format!(" ({})", namesakes(&scenarios[..=index]))
        } else {
            String::new()
        };
        let name = format!(
            "{}::{}{number}",
            file.file_stem().unwrap_or_default().display(),
            scenario.name
        );
        (Listed { name, tags }, Feature { scenarios: vec![scenario.clone()], ..feature.clone() })
    };
    scenarios.iter().enumerate().map(listed).collect()
}

/// The text of every step, with its block and its table.
fn words_of(feature: &Feature) -> String {
    let background = feature.background.iter().flat_map(|background| &background.steps);
    let steps = background.chain(feature.scenarios.iter().flat_map(|scenario| &scenario.steps));
    let words = steps.flat_map(|step| {
        let cells = step.table.iter().flat_map(|table| table.rows.iter().flatten());
        [&step.value].into_iter().chain(&step.docstring).chain(cells)
    });
    words.map(|text| format!("{text}\n")).collect()
}

async fn play(feature: Feature, listed: &Listed, binary: &Path) -> Result<()> {
    let has = |tag: &str| listed.has(tag);
    let title = Title { name: listed.name.clone(), words: words_of(&feature) };
    let bus = if listed.needs("dbus-daemon") { Bus::Daemon } else { Bus::BuiltIn };
    let stage = Arc::new(
        Stage::set(Script {
            story: (!has("live")).then_some(title),
            run: Run::inherited(),
            binary,
            is_tls: has("tls"),
            bus,
        })
        .await?,
    );
    let (transcript, shared) = (Transcript::default(), Arc::clone(&stage));
    // Only on a live Grocy, since it would double the recordings.
    let previews_each_write = has("previewed") && matches!(*stage.upstream, Upstream::Live(_));
    let report = Story::cucumber::<PathBuf>()
        .with_parser(OneFeature)
        .with_writer(Basic::new(transcript.clone(), Coloring::Never, 0).summarized())
        .before(move |_, _, _, story| {
            story.stage = Some(Arc::clone(&shared));
            story.previews_each_write = previews_each_write;
            async {}.boxed_local()
        })
        .after(|_, _, _, finished, story| end(finished, story).boxed_local())
        .fail_on_skipped()
        .with_default_cli()
        .run(feature)
        .await;
    let violations = stage.proxy.record().violations.join("\n");
    ensure!(
        !report.execution_has_failed() && report.passed_steps() > 0,
        "{}{violations}",
        String::from_utf8_lossy(&transcript.0.lock().unwrap())
    );
    stage.strike().await
}

async fn end(finished: &event::ScenarioFinished, story: Option<&mut Story>) {
    if let (event::ScenarioFinished::StepPassed, Some(story)) = (finished, story) {
        story.end().await.expect("the story's closing checks");
    }
}

struct OneFeature;

impl cucumber::Parser<Feature> for OneFeature {
    type Cli = cucumber::cli::Empty;
    type Output = stream::Iter<std::iter::Once<parser::Result<Feature>>>;

    fn parse(self, feature: Feature, _: Self::Cli) -> Self::Output {
        stream::iter(std::iter::once(Ok(feature)))
    }
}

/// Cucumber's report, shown only if the scenario fails.
#[derive(Clone, Default)]
struct Transcript(Arc<Mutex<Vec<u8>>>);

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

//! What a call has sent, kept outside its future so that even a panic can say what happened.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::undo::handle::Handle;
use crate::values::text::clipped;

const HEADINGS: [(&str, &str); 5] = [
    ("failed", "Failed"),
    ("unknown", "Unknown"),
    ("partly", "Partly done"),
    ("not_tried", "Not tried"),
    ("done", "Done"),
];

#[derive(Default)]
pub struct Ledger {
    /// Each step's line and name. A step that was only taken on the way counts for no line.
    pub(super) steps: Vec<(Option<usize>, String)>,
    pub(super) finished_steps: usize,
    pub(super) stopped_between_steps: bool,
    /// The writes that Grocy confirmed, each with the index of its step.
    pub(super) confirmed: Vec<(usize, String)>,
    /// A write that was sent and got no clear answer.
    pub uncertain: Option<String>,
    pub undo: Handle,
    /// Whether the same call carries on where this one stops.
    pub can_be_repeated: bool,
    /// Whether Grocy was read back and holds what was meant.
    pub is_verified: bool,
}

#[derive(Serialize)]
pub struct Fate<'a> {
    item: Option<usize>,
    name: &'a str,
    pub fate: &'static str,
    written: Vec<&'a str>,
}

impl Ledger {
    pub fn has_written(&self) -> bool {
        !self.confirmed.is_empty()
    }

    /// How far a call that failed has come, worst first and short enough for a host that cuts errors.
    pub fn summary(&self) -> String {
        let (fates, mut sentences) = (self.fates(), Vec::new());
        let of_line = |line| fates.iter().filter(move |it| it.item == Some(line)).map(|it| it.fate);
        // A line of several steps is done only once all are, and partly done before that.
        let fate_of =
            |step: &Fate<'_>| match step.item.map(|line| BTreeSet::from_iter(of_line(line))) {
                Some(all) if all.contains("unknown") => "unknown",
                Some(all) if all.len() > 1 && (all.contains("done") || all.contains("partly")) => {
                    "partly"
                }
                Some(all) if all.contains("failed") => "failed",
                _ => step.fate,
            };
        for (fate, heading) in HEADINGS {
            let steps = || fates.iter().filter(|it| fate_of(it) == fate);
            let lines = Vec::from_iter(BTreeSet::from_iter(steps().filter_map(|it| it.item)));
            let others = Vec::from_iter(steps().filter(|it| it.item.is_none()).map(|it| it.name));
            let parts = [ranges(&lines), clipped(&others.join(", "), 120)];
            let parts = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty()));
            sentences
                .extend((!parts.is_empty()).then(|| format!("{heading}: {}.", parts.join("; "))));
        }
        sentences.join(" ")
    }

    /// What became of each step of a call that failed.
    pub fn fates(&self) -> Vec<Fate<'_>> {
        let fates = self.steps.iter().enumerate().map(|(index, (item, name))| {
            let is_open = |(at, _): &&(usize, String)| *at == index && index >= self.finished_steps;
            let written: Vec<&str> =
                self.confirmed.iter().filter(is_open).map(|(_, it)| it.as_str()).collect();
            let fate = match index.cmp(&self.finished_steps) {
                std::cmp::Ordering::Less => "done",
                std::cmp::Ordering::Greater => "not_tried",
                _ if self.stopped_between_steps => "not_tried",
                _ if self.uncertain.is_some() => "unknown",
                _ if written.is_empty() => "failed",
                _ => "partly",
            };
            Fate { item: *item, name, fate, written }
        });
        fates.collect()
    }
}

/// "items 1 to 4, 7".
fn ranges(lines: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run.iter().map(usize::to_string).collect(),
    };
    let runs = Vec::from_iter(lines.chunk_by(|one, next| one + 1 == *next).map(run)).join(", ");
    match lines.len() {
        0 => runs,
        1 => format!("item {runs}"),
        _ => format!("items {}", clipped(&runs, 200)),
    }
}

#[test]
fn a_summary_gives_what_is_left_first_and_counts_a_line_by_all_its_steps() {
    let steps = |lines: &[usize]| {
        lines.iter().map(|it| (Some(*it).filter(|it| *it > 0), "keep a label".into())).collect()
    };
    let summary = |lines: &[usize], finished_steps| {
        Ledger { steps: steps(lines), finished_steps, ..Ledger::default() }.summary()
    };
    assert_eq!(
        summary(&[1, 2, 3, 4, 5, 0], 2),
        "Failed: item 3. Not tried: items 4 to 5; keep a label. Done: items 1 to 2."
    );
    assert_eq!(summary(&[1, 1, 2, 2], 1), "Partly done: item 1. Not tried: item 2.");
    assert_eq!(summary(&[1, 1], 0), "Failed: item 1.");
}

//! What a call has sent, kept outside its future so that even a panic can say what happened.

use serde::Serialize;

use crate::undo::handle::Handle;

#[derive(Default)]
pub struct Ledger {
    /// Each step's line and name.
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
    fate: &'static str,
    written: Vec<&'a str>,
}

impl Ledger {
    pub fn has_written(&self) -> bool {
        !self.confirmed.is_empty()
    }

    /// The lines of the steps that were not begun, if the call stopped between two steps.
    pub fn lines_left(&self) -> Option<Vec<Option<usize>>> {
        let left = self.steps.iter().skip(self.finished_steps).map(|(line, _)| *line);
        self.stopped_between_steps.then(|| left.collect())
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

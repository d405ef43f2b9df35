//! What a call finds on its way: problems, which stop it before any write, and warnings.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::problem::{Code, OfferedNames, Problem, Result};
use crate::warning::Warning;

#[derive(Clone, Default)]
pub struct Noted {
    pub problems: Vec<Problem>,
    pub warnings: Vec<Warning>,
    /// What was typed, and the name that a loose step took it for.
    pub matched: Vec<(String, String)>,
    /// For a search that found nothing.
    pub names: Vec<Arc<OfferedNames>>,
    /// What a result that shows the products gives as `names_seen`.
    pub names_mark: Option<String>,
}

/// Clones write to the same notes, so these outlive a call that panics.
#[derive(Clone, Default)]
pub struct Diagnostics {
    shared: Arc<Mutex<Noted>>,
    progress: Arc<Mutex<String>>,
    line: Option<usize>,
}

impl Diagnostics {
    /// The same notes, for problems that belong to one line of a batch.
    pub fn for_line(&self, number: usize) -> Self {
        Self { line: Some(number), ..self.clone() }
    }

    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Notes a problem and goes on, so that one answer lists everything that is wrong.
    pub fn check<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|problem| self.refuse(problem)).ok()
    }

    pub fn refuse(&self, problem: Problem) {
        let item = problem.item.or(self.line.filter(|_| problem.code.is_refusal()));
        push_once(&mut self.shared.lock().problems, Problem { item, ..problem });
    }

    pub fn warn(&self, warning: impl Into<Warning>) {
        push_once(&mut self.shared.lock().warnings, warning.into());
    }

    /// For what may hold of several products. They are listed after the cause.
    pub fn warn_of(&self, cause: impl Into<String>, name: impl Into<String>) {
        self.warn(Warning::Product { cause: cause.into(), name: name.into() });
    }

    pub fn matched(&self, typed: &str, name: &str) {
        push_once(&mut self.shared.lock().matched, (typed.to_owned(), name.to_owned()));
    }

    pub fn offer(&self, names: Arc<OfferedNames>) {
        self.shared.lock().names.push(names);
    }

    pub fn mark_names_with(&self, mark: String) {
        self.shared.lock().names_mark = Some(mark);
    }

    /// Says how far the call is, for a host that asked. Hosts may log it, so it names no record.
    pub fn report_progress(&self, stage: impl Into<String>) {
        *self.progress.lock() = stage.into();
    }

    pub fn progress(&self) -> String {
        self.progress.lock().clone()
    }

    /// Stops the call if any problem was noted.
    pub fn checked(&self) -> Result<()> {
        self.shared.lock().problems.first().cloned().map_or(Ok(()), Err)
    }

    /// The error for a call that cannot go on after [`Diagnostics::check`] gave nothing.
    pub fn refusal(&self) -> Problem {
        self.checked().err().unwrap_or_else(|| Code::bug("The call stopped without a cause."))
    }

    pub fn so_far(&self) -> Noted {
        self.shared.lock().clone()
    }
}

fn push_once<T: PartialEq>(list: &mut Vec<T>, new: T) {
    if !list.contains(&new) {
        list.push(new);
    }
}

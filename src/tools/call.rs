//! One tool call: its client, and what it has found, written and warned of so far.

use parking_lot::{Mutex, MutexGuard};

use super::handle::Handle;
use super::household::Lookups;
use super::writes::Progress;
use crate::client::Client;
use crate::problem::{Code, Problem, Result};
use crate::values::names::Id;

/// Runs before each write, and can still stop the first.
pub type WriteGate = Box<dyn Fn() -> Result<()> + Send + Sync>;

pub struct Call {
    pub grocy: Client,
    pub default_list: Option<Id>,
    pub(super) lookups: Lookups,
    /// `None` for a read or a preview, which then cannot write.
    pub(super) gate: Option<WriteGate>,
    record: Mutex<Record>,
}

#[derive(Default)]
pub struct Record {
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    pub progress: Progress,
    pub undo: Handle,
    pub verified: Option<bool>,
    pub attachment: Option<Attachment>,
    line: Option<usize>,
}

pub struct Attachment {
    pub name: String,
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Call {
    /// `problems` are those already found in the arguments.
    pub fn new(
        grocy: Client,
        default_list: Option<Id>,
        gate: Option<WriteGate>,
        problems: Vec<Problem>,
    ) -> Self {
        let record = Mutex::new(Record::with(problems));
        Self { grocy, default_list, lookups: Lookups::default(), gate, record }
    }

    pub fn into_record(self) -> Record {
        self.record.into_inner()
    }

    pub(super) fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock()
    }

    pub fn is_preview(&self) -> bool {
        self.gate.is_none()
    }

    /// Problems noted from now on belong to this line of the batch.
    pub fn at_line(&self, line: impl Into<Option<usize>>) {
        self.record().line = line.into();
    }

    /// Notes a problem and goes on, so that one answer lists everything that is wrong.
    pub fn check<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|problem| self.refuse(problem)).ok()
    }

    pub fn refuse(&self, problem: Problem) {
        let mut record = self.record();
        let item = record.line.filter(|_| problem.code.is_refusal());
        record.note(Problem { item, ..problem });
    }

    /// The error for a call that cannot go on after [`Call::check`] gave nothing.
    pub fn refusal(&self) -> Problem {
        let first = self.record().problems.first().cloned();
        first.unwrap_or_else(|| {
            Code::Internal.because("The call stopped without a cause. Please report this.")
        })
    }

    /// Stops the call if any problem was noted.
    pub fn checked(&self) -> Result<()> {
        self.at_line(None);
        self.record().problems.first().cloned().map_or(Ok(()), Err)
    }

    pub fn warn(&self, warning: impl Into<String>) {
        let (warning, mut record) = (warning.into(), self.record());
        if !record.warnings.contains(&warning) {
            record.warnings.push(warning);
        }
    }

    pub fn attach(&self, attachment: Attachment) {
        self.record().attachment = Some(attachment);
    }
}

impl Record {
    pub fn with(problems: Vec<Problem>) -> Self {
        Self { problems, ..Self::default() }
    }

    pub fn note(&mut self, problem: Problem) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}

/// Runs independent reads in parallel and binds each result. All of them finish even if one
/// fails, so the requests that a call makes do not depend on timing.
macro_rules! together {
    ($($name:ident = $read:expr),+ $(,)?) => {
        let ($($name,)+) = tokio::join!($($read),+);
        $(let $name = $name?;)+
    };
}
pub(crate) use together;

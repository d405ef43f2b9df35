//! The write rules: check everything first, send each write once, stop at the first failure, and
//! keep enough on record to say exactly what happened.

use serde_json::{Value, json};

use super::Call;
use super::handle::Part;
use crate::catalog::routes;
use crate::client::{Receipt, Request, Row};
use crate::problem::{Code, Result};
use crate::values::names::Id;

/// One thing that the caller asked for. It may take several writes.
pub struct Step {
    pub line: Option<usize>,
    pub what: String,
}

impl Step {
    pub fn new(line: impl Into<Option<usize>>, what: impl Into<String>) -> Self {
        Self { line: line.into(), what: what.into() }
    }
}

#[derive(Default)]
pub struct Progress {
    steps: Vec<Step>,
    finished_steps: usize,
    /// The writes that Grocy confirmed, each with the index of its step.
    confirmed: Vec<(usize, String)>,
    /// A write that was sent and got no clear answer.
    pub uncertain: Option<String>,
}

impl Progress {
    pub fn has_written(&self) -> bool {
        !self.confirmed.is_empty()
    }

    /// What became of each step of a call that failed.
    pub fn fates(&self) -> Vec<Value> {
        let fate = |(index, step): (usize, &Step)| {
            let done: Vec<&String> = self
                .confirmed
                .iter()
                .filter(|(at, _)| *at == index)
                .map(|(_, write)| write)
                .collect();
            let fate = match index.cmp(&self.finished_steps) {
                std::cmp::Ordering::Less => "done",
                std::cmp::Ordering::Greater => "not_tried",
                _ if self.uncertain.is_some() => "unknown",
                _ if done.is_empty() => "failed",
                _ => "partly",
            };
            json!({"item": step.line, "name": step.what, "fate": fate, "written": (fate != "done").then_some(done)})
        };
        self.steps.iter().enumerate().map(fate).collect()
    }
}

struct Created(Id);

impl Receipt for Created {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        // Grocy answers "0" when it created nothing.
        Row::of(json?)?.integer("created_object_id").filter(|id| *id != 0).map(Self)
    }
}

/// A journal row, as chores and batteries answer.
impl Receipt for Row {
    fn from_reply(json: Option<Value>) -> Option<Self> {
        Row::of(json?).filter(|row| row.integer("id").is_some())
    }
}

impl Call {
    /// Ends the checks, and announces the steps in the order in which they will be written.
    pub fn begin(&self, steps: impl IntoIterator<Item = Step>) -> Result<()> {
        self.checked()?;
        let steps: Vec<Step> = steps.into_iter().collect();
        self.record().progress.steps = steps;
        Ok(())
    }

    pub fn begin_one(&self, what: impl Into<String>) -> Result<()> {
        self.begin([Step::new(None, what)])
    }

    pub fn step_done(&self) {
        self.record().progress.finished_steps += 1;
    }

    pub async fn write<T: Receipt>(&self, request: Request) -> Result<T> {
        self.checked()?;
        let gate = self.gate.as_ref().ok_or_else(|| {
            Code::Internal.because("A preview tried to write. Please report this.")
        })?;
        gate()?;
        let operation = request.describe();
        // On record before it is sent, so that even a panic reports it.
        self.record().progress.uncertain = Some(operation.clone());
        let outcome = self.grocy.write(request).await;
        let progress = &mut self.record().progress;
        match outcome {
            Ok(receipt) => {
                progress.uncertain = None;
                progress.confirmed.push((progress.finished_steps, operation));
                Ok(receipt)
            }
            Err(failure) => {
                progress.uncertain.take_if(|_| !failure.may_have_applied);
                Err(failure.problem)
            }
        }
    }

    pub async fn create(&self, table: &'static str, fields: Value) -> Result<Id> {
        let Created(id) = self.write(routes::CREATE_OBJECT.at(table).body(fields)).await?;
        if let Some((_, write)) = self.record().progress.confirmed.last_mut() {
            write.push_str(&format!(" created #{id}"));
        }
        Ok(id)
    }

    /// Changes only the given fields; a null is left alone.
    pub async fn update(&self, table: &'static str, id: Id, fields: Value) -> Result<()> {
        self.write(routes::UPDATE_OBJECT.at(table).at(id).body(fields)).await
    }

    pub async fn delete(&self, table: &'static str, id: Id) -> Result<()> {
        self.write(routes::DELETE_OBJECT.at(table).at(id)).await
    }

    pub fn undo_by(&self, part: Part, ids: impl IntoIterator<Item = Id>) {
        self.record().undo.add(part, ids);
    }

    /// A failed readback leaves the call `done`: reporting an error would invite a repeat.
    pub fn read_back<T>(&self, read: Result<T>) -> Option<T> {
        read.map_err(|problem| {
            self.record().verified = Some(false);
            self.warn(format!(
                "Written, but reading it back failed ({}). Do not repeat the call.",
                problem.code
            ));
        })
        .ok()
    }

    /// Whether Grocy's state after the writes is what was meant.
    pub fn verify(&self, is_as_meant: bool) {
        if !is_as_meant {
            self.warn("Written, but Grocy now shows something else; another client may have changed it. Read it before any correction.");
        }
        let verified = &mut self.record().verified;
        *verified = Some(verified.unwrap_or(true) && is_as_meant);
    }
}

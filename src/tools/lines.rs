//! For a tool that takes one thing at its top level, or several as `items`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::input::Batch;
use crate::catalog::Entity;
use crate::diagnostics::Diagnostics;
use crate::grocy::{Draft, Op, Records, lay_over};
use crate::model::Household;
use crate::plan::{Report, StepId};
use crate::problem::{Result, invalid};
use crate::values::Id;

pub trait Inherit: Clone {
    /// This line, with what it leaves out taken from the top level.
    fn or(self, top: Self) -> Self;
}

#[derive(Deserialize, JsonSchema)]
pub struct Lines<Line> {
    #[serde(flatten)]
    top: Line,
    items: Option<Batch<Line>>,
}

impl<Line: Inherit> Lines<Line> {
    /// Each sound line, with the notes for its problems. Without `items`, the top level is the line.
    pub fn all(&self, notes: &Diagnostics) -> Vec<(Diagnostics, Line)> {
        let Some(items) = &self.items else { return vec![(notes.clone(), self.top.clone())] };
        items.lines(notes).map(|(notes, line)| (notes, line.clone().or(self.top.clone()))).collect()
    }

    pub fn is_batch(&self) -> bool {
        self.items.is_some()
    }
}

/// For what a line must have, and the schema cannot demand because the top level may give it.
pub fn required<'a>(name: &str, given: &'a Option<String>) -> Result<&'a str> {
    given.as_deref().ok_or_else(|| invalid(format!("{name} is required.")))
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answers<T> {
    One(T),
    Several { items: Vec<Item<T>> },
}

#[derive(Serialize)]
pub struct Item<T> {
    #[serde(flatten)]
    line: T,
    undo: String,
}

impl<T> Answers<T> {
    /// `items` if the call had those, or if its one line came to several things.
    pub fn new(report: &Report, is_batch: bool, mut lines: Vec<(Vec<StepId>, T)>) -> Self {
        if !is_batch
            && lines.len() == 1
            && let Some((_, only)) = lines.pop()
        {
            return Self::One(only);
        }
        let item = |(steps, line)| Item { line, undo: report.undo(steps) };
        Self::Several { items: lines.into_iter().map(item).collect() }
    }
}

/// The household data as a readback needs it: those of these rows that the call has created are also
/// there under Grocy's ids.
pub fn with_new_rows(
    report: &Report,
    rows: impl IntoIterator<Item = (&'static Entity, Id)>,
) -> Household {
    let mut household = report.household.clone();
    for (entity, id) in rows.into_iter().filter(|(_, id)| id.is_planned()) {
        if let Some(stored) = report.row(entity, id).filter(|row| row.id() != id) {
            lay_over(
                &mut household,
                &Op::Create(Draft::again(Records::plain(entity), stored.clone())),
            );
        }
    }
    household
}

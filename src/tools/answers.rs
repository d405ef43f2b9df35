//! The answer of a batch tool that answers one line without `items`.

use serde::Serialize;

use crate::catalog::Entity;
use crate::grocy::{Draft, Op, Records, lay_over};
use crate::model::Household;
use crate::plan::{Report, StepId};
use crate::values::Id;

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

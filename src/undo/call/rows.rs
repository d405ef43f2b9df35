//! The part of an undo that takes back creations, edits and deletions.

use serde::Serialize;

use crate::grocy::{Loader, Op};
use crate::model::{Brief, Household};
use crate::plan::Plan;
use crate::problem::Result;
use crate::undo::handle::{Handle, HandleSection};
use crate::undo::memory::{CALLS_REMEMBERED, Recalled, RowChange};
use crate::undo::restore::{self, LoadedChanges, Restoration, Restored, StockEffect};
use crate::values::Id;

#[derive(Default)]
pub struct RowUndo {
    restoration: Restoration,
    numbers: Vec<Id<RowChange>>,
    pub has_forgotten: bool,
}

#[derive(Serialize)]
pub struct Undone {
    undone: &'static str,
    entity: String,
    #[serde(flatten)]
    record: Brief,
}

#[derive(Serialize)]
pub struct Kept {
    entity: String,
    #[serde(flatten)]
    record: Brief,
    used_by: Vec<String>,
}

pub fn recall(grocy: Loader<'_>, number: Id<RowChange>) -> Recalled {
    grocy.call.memory.map_or(Recalled::Forgotten, |memory| memory.recall(number))
}

pub fn forgotten() -> String {
    format!(
        "That call's edits, creations and deletions stay. Only a running server remembers them, for its last \
         {CALLS_REMEMBERED} calls. Change the records back by hand."
    )
}

pub struct Remembered {
    changes: LoadedChanges,
    has_forgotten: bool,
}

fn numbers(handle: &Handle) -> Vec<Id<RowChange>> {
    let mut numbers = [handle.ids(HandleSection::Change), handle.ids(HandleSection::New)].concat();
    numbers.sort();
    numbers
}

impl Remembered {
    pub async fn load(
        grocy: Loader<'_>,
        household: &mut Household,
        handle: &Handle,
    ) -> Result<Self> {
        let (mut changes, mut has_forgotten) = (Vec::new(), handle.has(HandleSection::Unkept));
        for number in numbers(handle).into_iter().rev() {
            match recall(grocy, number) {
                Recalled::NotUndone(made) => {
                    changes.extend(made.into_iter().rev().map(|it| (number, it)))
                }
                Recalled::Spent => {}
                Recalled::Forgotten => has_forgotten = true,
            }
        }
        let undone = handle.ids::<()>(HandleSection::Stock).into_iter().collect();
        Ok(Self {
            changes: LoadedChanges::load(grocy, household, changes, &undone).await?,
            has_forgotten,
        })
    }
}

impl RowUndo {
    pub fn of(
        household: &mut Household,
        handle: &Handle,
        Remembered { changes, has_forgotten }: Remembered,
        stock_effect: &StockEffect,
    ) -> Result<Self> {
        let restoration =
            restore::plan(household, &changes, &handle.ids(HandleSection::New), stock_effect)?;
        let mut numbers = numbers(handle);
        numbers.retain(|number| !restoration.not_undone.contains(number));
        Ok(Self { restoration, numbers, has_forgotten })
    }

    pub fn is_empty(&self) -> bool {
        self.restoration.restored.iter().all(|it| it.ops.is_empty())
    }

    pub fn kept(&self) -> Vec<Kept> {
        let shown = |(it, used_by): &(Restored, Vec<String>)| Kept {
            entity: it.entity.clone(),
            record: it.record.clone(),
            used_by: used_by.clone(),
        };
        self.restoration.kept.iter().map(shown).collect()
    }

    /// Returns a line for each record.
    pub fn plan(self, plan: &mut Plan) -> Vec<Undone> {
        // The restored rows were planned on today's stock, so the stock that undoing the bookings
        // leaves takes precedence.
        let undone = std::mem::replace(&mut plan.shelf, self.restoration.shelf);
        plan.shelf.adopt(undone);
        let (mut lines, mut unspent) = (Vec::<Undone>::new(), self.numbers);
        let mut restored =
            self.restoration.restored.into_iter().filter(|it| !it.ops.is_empty()).peekable();
        while let Some(Restored { number, was, entity, record, mut ops }) = restored.next() {
            // Each change is marked as undone right after its own writes, so that an undo that
            // fails part way can be sent again.
            let next = restored.peek().map(|next| next.number);
            let is_spent = |it: &mut Id<_>| next.is_none_or(|next| *it == number && next != number);
            ops.extend(unspent.extract_if(.., is_spent).map(Op::Spend));
            plan.step(None, format!("{was} {}", record.name), ops);
            lines.retain(|it| (&it.entity, it.record.id) != (&entity, record.id));
            lines.push(Undone { undone: was, entity, record });
        }
        lines
    }
}

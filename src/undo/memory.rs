//! What `serve` remembers of its last calls, so that they can be undone. None of it goes to disk.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::catalog::FileGroup;
use crate::grocy::{DoneMark, Draft, Records, Row};
use crate::model::kinds::Store;
use crate::model::stock::Booking;
use crate::model::{Product, Unit};
use crate::undo::reversal::{Goal, Reversal};
use crate::values::{Exact, Id};

pub const CALLS_REMEMBERED: usize = 100;

/// A write that Grocy keeps no journal of.
#[derive(Clone)]
pub enum RowChange {
    Made(Records, Row),
    Edited(Draft),
    Removed(Records, Row),
    Uploaded(Upload),
    /// A done mark. Setting the same mark again cancels this entry, so that an old handle leaves
    /// the new mark alone.
    Marked(DoneMark, Id),
    /// Not a write, but a fact that must still hold for the changes beside it to be undone.
    Assumed(Precondition),
}

#[derive(Clone, Copy)]
pub enum Precondition {
    StockUnit(Id<Product>, Id<Unit>),
    /// The factor by which a change of stock unit converted all amounts.
    Factor {
        product: Id<Product>,
        from: Id<Unit>,
        to: Id<Unit>,
        factor: Option<Exact>,
    },
}

#[derive(Clone, PartialEq)]
pub struct Upload {
    pub group: FileGroup,
    pub name: String,
    digest: [u8; 32],
}

impl Upload {
    pub fn of(group: FileGroup, name: &str, bytes: &[u8]) -> Self {
        Self { group, name: name.to_owned(), digest: Sha256::digest(bytes).into() }
    }
}

/// Facts about a booking that its call knew, and that Grocy's journal leaves out.
pub struct Witness {
    pub row: Id<Booking>,
    pub transaction: Option<String>,
    pub store: Option<Id<Store>>,
    pub is_open: bool,
    pub counts_one_place: bool,
}

/// What the memory holds under the number in a handle.
pub enum Recalled {
    NotUndone(Vec<RowChange>),
    /// It has been undone already.
    Spent,
    Forgotten,
}

pub struct Memory(Mutex<Kept>);

struct Kept {
    /// The count starts at a random number, so that a handle from before a restart names nothing.
    next: i64,
    changes: Recent<(Id<RowChange>, Option<Vec<RowChange>>)>,
    /// Each with the number of its call.
    witnesses: Recent<(u64, Witness)>,
    calls: u64,
    /// What undos have begun. Grocy's own undo leaves no sign of what was still to follow it.
    unfinished: BTreeMap<Id<Product>, Reversal>,
}

/// Entries grouped by call, oldest first. The last group belongs to the call that is writing.
struct Recent<T>(VecDeque<Vec<T>>);

impl<T> Recent<T> {
    fn begin_call(&mut self) {
        if self.0.back().is_none_or(|call| !call.is_empty()) {
            self.0.push_back(Vec::new());
        }
    }

    fn push(&mut self, kept: T) {
        if let Some(call) = self.0.back_mut() {
            call.push(kept);
        }
        if self.0.len() > CALLS_REMEMBERED {
            self.0.pop_front();
        }
    }
}

impl Default for Memory {
    fn default() -> Self {
        let next =
            100_000_000 + i64::try_from(RandomState::new().hash_one(0) % 800_000_000).unwrap_or(0);
        let (changes, witnesses) = (Recent(VecDeque::new()), Recent(VecDeque::new()));
        Self(Mutex::new(Kept { next, changes, witnesses, calls: 0, unfinished: BTreeMap::new() }))
    }
}

impl Memory {
    /// Only one call writes at a time, so everything remembered from here on belongs to this call.
    pub fn begin_call(&self) {
        let mut kept = self.0.lock();
        kept.calls += 1;
        kept.changes.begin_call();
        kept.witnesses.begin_call();
    }

    /// Returns the number that a handle names them by.
    pub fn remember(&self, changes: Vec<RowChange>) -> Id<RowChange> {
        let mut kept = self.0.lock();
        kept.next += 1;
        let number = Id::stored(kept.next);
        kept.changes.push((number, Some(changes)));
        number
    }

    pub fn remember_mark(&self, mark: DoneMark, id: Id) -> Id<RowChange> {
        for (_, earlier) in self.0.lock().changes.0.iter_mut().flatten() {
            earlier.take_if(
                |it| matches!(it[..], [RowChange::Marked(kind, row)] if (kind, row) == (mark, id)),
            );
        }
        self.remember(vec![RowChange::Marked(mark, id)])
    }

    /// Replaces the fields that this call sent for each new row by the whole row as Grocy stored
    /// it.
    pub fn complete(&self, stored: impl Fn(&Records, Id) -> Option<Row>) {
        let mut kept = self.0.lock();
        let changes = kept.changes.0.back_mut().into_iter().flatten();
        for change in changes.flat_map(|(_, changes)| changes.iter_mut().flatten()) {
            if let RowChange::Made(records, row) = change
                && let Some(whole) = stored(records, row.id())
            {
                *row = whole;
            }
        }
    }

    pub fn recall(&self, number: Id<RowChange>) -> Recalled {
        match self.0.lock().changes.0.iter().flatten().find(|(known, _)| *known == number) {
            Some((_, Some(changes))) => Recalled::NotUndone(changes.clone()),
            Some((_, None)) => Recalled::Spent,
            None => Recalled::Forgotten,
        }
    }

    pub fn spend(&self, number: Id<RowChange>) {
        let mut kept = self.0.lock();
        let named = kept.changes.0.iter_mut().flatten().filter(|(known, _)| *known == number);
        named.for_each(|(_, changes)| *changes = None);
    }

    pub fn begin(&self, undo: Reversal) {
        self.0.lock().unfinished.insert(undo.goal.product.id, undo);
    }

    /// Just before a correction, which should make the rows `sent`.
    pub fn advance(&self, goal: &Goal, newest: Id<Booking>, sent: Vec<Booking>) {
        let mut kept = self.0.lock();
        if let Some(it) = kept.unfinished.get_mut(&goal.product.id) {
            (it.goal, it.newest, it.sent) = (goal.clone(), newest, sent);
        }
    }

    pub fn finish(&self, product: Id<Product>) {
        self.0.lock().unfinished.remove(&product);
    }

    pub fn unfinished(&self) -> Vec<Reversal> {
        self.0.lock().unfinished.values().cloned().collect()
    }

    pub fn witness(&self, witness: Witness) {
        let Kept { witnesses, calls, .. } = &mut *self.0.lock();
        witnesses.push((*calls, witness));
    }

    /// The call that made this row, or the other half of it.
    pub fn call_of(&self, row: &Booking) -> Option<u64> {
        let kept = self.0.lock();
        let mut witnesses = kept.witnesses.0.iter().flatten();
        witnesses.find(|(_, seen)| seen.transaction == row.transaction).map(|(call, _)| *call)
    }

    /// Adds to journal rows what their calls knew about them.
    pub fn fill_in(&self, rows: &mut [Booking]) {
        for (call, seen) in self.0.lock().witnesses.0.iter().flatten() {
            let Ok(index) = rows.binary_search_by_key(&seen.row, |row| row.id) else { continue };
            if let Some(row) = rows.get_mut(index).filter(|it| it.transaction == seen.transaction) {
                (row.store, row.is_open) = (seen.store, seen.is_open);
                (row.counts_one_place, row.call) = (seen.counts_one_place, Some(*call));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_hundred_calls_that_changed_rows_are_remembered_and_each_is_spent_once() {
        let memory = Memory::default();
        let call = || {
            memory.begin_call();
            memory.begin_call();
            memory.remember(Vec::new())
        };
        let numbers: Vec<_> = (0..=CALLS_REMEMBERED).map(|_| call()).collect();
        memory.spend(numbers[2]);
        assert!(matches!(memory.recall(numbers[0]), Recalled::Forgotten));
        assert!(matches!(memory.recall(numbers[1]), Recalled::NotUndone(_)));
        assert!(matches!(memory.recall(numbers[2]), Recalled::Spent));
    }
}

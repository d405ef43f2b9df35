//! Undo handles, such as `stock:41-43,50;meal:7`. They list Grocy's own ids, so they need no storage.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::grocy::{Mark, Op, Tracking};
use crate::model::chores::{DutyKind, Execution};
use crate::model::stock::Booking;
use crate::problem::{Result, invalid};
use crate::values::Id;
use crate::values::text::quoted;

const MOST_IDS: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Rows of the stock journal.
    Stock,
    /// Rows of the chore journal.
    Chore,
    /// Rows of the charge journal.
    Battery,
    /// Tasks that were completed.
    Task,
    /// Meal-plan entries that were marked done.
    Meal,
    /// Shopping items that were ticked off.
    Ticked,
    /// The person whom a chore had been handed to for once, which Grocy's journal does not keep.
    Assignee,
    /// Rows of the chore journal that cleared a rescheduled date.
    Rescheduled,
}

const WORDS: [(Part, &str); 8] = [
    (Part::Stock, "stock"),
    (Part::Chore, "chore"),
    (Part::Battery, "battery"),
    (Part::Task, "task"),
    (Part::Meal, "meal"),
    (Part::Ticked, "ticked"),
    (Part::Assignee, "assignee"),
    (Part::Rescheduled, "rescheduled"),
];

impl From<DutyKind> for Part {
    fn from(kind: DutyKind) -> Self {
        match kind {
            DutyKind::Chore => Self::Chore,
            DutyKind::Task => Self::Task,
            DutyKind::Battery => Self::Battery,
        }
    }
}

impl From<Mark> for Part {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::Meal => Self::Meal,
            Mark::Item => Self::Ticked,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Handle(BTreeMap<Part, BTreeSet<i64>>);

impl Handle {
    pub fn of<T>(part: Part, id: Id<T>) -> String {
        let mut handle = Self::default();
        handle.add(part, [id]);
        handle.to_string()
    }

    fn add<T>(&mut self, part: Part, ids: impl IntoIterator<Item = Id<T>>) {
        for number in ids.into_iter().filter_map(Id::number) {
            self.0.entry(part).or_default().insert(number);
        }
    }

    pub fn add_bookings(&mut self, bookings: &[Booking]) {
        self.add(Part::Stock, bookings.iter().map(|row| row.id));
    }

    /// Adds what takes back an operation that Grocy answered with these rows. Every kind is named,
    /// so that a new one cannot be forgotten.
    pub(super) fn add_inverse(&mut self, op: &Op, booked: &[Booking], logged: Option<&Execution>) {
        match op {
            Op::Stock(_) | Op::EditEntry(_) => self.add_bookings(booked),
            Op::MarkDone(mark, id) => self.add((*mark).into(), [*id]),
            Op::Track(Tracking { duty, .. }) => {
                let id = logged.map_or(duty.id.cast(), |logged| logged.id);
                self.add(duty.kind.into(), [id]);
                self.add(Part::Assignee, duty.handed_to);
                self.add(
                    Part::Rescheduled,
                    duty.fixed_date.filter(|_| duty.kind == DutyKind::Chore).map(|_| id),
                );
            }
            // Part of the undo of the tracking that it follows.
            Op::FollowUp(..) => {}
            // A handle lists ids only, which cannot bring back what these overwrite or remove.
            Op::Create(_)
            | Op::Update(_)
            | Op::Delete(..)
            | Op::SetUserValues(..)
            | Op::SetConversion(_) => {}
            Op::ClearList { .. }
            | Op::Merge { .. }
            | Op::AssignChore(_)
            | Op::Upload { .. }
            | Op::DeleteFile { .. } => {}
            Op::UndoStock(_) | Op::Untrack(..) => {}
        }
    }

    pub fn ids<T>(&self, part: Part) -> Vec<Id<T>> {
        self.0.get(&part).into_iter().flatten().copied().map(Id::stored).collect()
    }

    pub fn without(mut self, part: Part) -> Self {
        self.0.remove(&part);
        self
    }

    pub fn parse(typed: &str) -> Result<Self> {
        let text: String = typed.to_lowercase().split_whitespace().collect();
        Self::read(&text).ok_or_else(|| {
            invalid(format!("{} is not an undo handle. Pass the `undo` value of a result or a history row unchanged.", quoted(typed)))
        })
    }

    fn read(text: &str) -> Option<Self> {
        let mut handle = Self::default();
        for section in text.split(';') {
            let (word, runs) = section.split_once(':')?;
            let (part, _) = WORDS.into_iter().find(|(_, known)| *known == word)?;
            for run in runs.split(',') {
                let (first, last) = run.split_once('-').unwrap_or((run, run));
                let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
                let known = handle.0.get(&part).map_or(0, BTreeSet::len);
                if known + usize::try_from(last.checked_sub(first)?).ok()? >= MOST_IDS {
                    return None;
                }
                handle.add(part, (first..=last).map(|id| Id::<()>::stored(id.into())));
            }
        }
        Some(handle)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section = |(part, word): (Part, &str)| {
            let ids: Vec<i64> = self.0.get(&part)?.iter().copied().collect();
            let runs = ids.chunk_by(|left, right| left + 1 == *right).map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run.iter().map(i64::to_string).collect(),
            });
            Some(format!("{word}:{}", runs.collect::<Vec<_>>().join(",")))
        };
        formatter.write_str(&WORDS.into_iter().filter_map(section).collect::<Vec<_>>().join(";"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn released_handles_read_and_write_the_same() {
        let all =
            "stock:41-43,50;chore:1;battery:2;task:3;meal:7;ticked:8;assignee:2;rescheduled:1";
        assert_eq!(Handle::parse(all).unwrap().to_string(), all);
        assert_eq!(Handle::parse(" Meal: 7; stock:2,1").unwrap().to_string(), "stock:1-2;meal:7");
        for wrong in ["", "stock", "stock:", "stock:3-1", "stock:1-9999", "cake:1"] {
            assert!(Handle::parse(wrong).is_err(), "{wrong}");
        }
    }
}

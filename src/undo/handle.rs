//! Undo handles, such as `stock:41-43,50;meal:7`. Most sections list Grocy's own ids, so they need
//! no storage and outlive the server.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::DateTime;

use crate::grocy::DoneMark;
use crate::model::chores::{DutyKind, Execution};
use crate::model::kinds::Person;
use crate::model::stock::Booking;
use crate::problem::{Result, invalid};
use crate::values::text::quoted;
use crate::values::{Id, Runs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HandleSection {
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
    /// To whom chores had been handed for one turn, which Grocy's journal does not keep. See
    /// [`Handle::turn`].
    Assignee,
    /// Only in handles of release 0.2.0, and not needed: the chore journal has the date.
    Rescheduled,
    /// When the tasks were completed, so that an old handle does not undo a later completion.
    DoneAt,
    /// Creations, edits and deletions that the server remembers.
    Change,
    /// Remembered records that a call created only because it needed them, such as a new product.
    New,
    /// The numbers under which the server remembers done marks, so that an old handle does not
    /// clear a mark that was set again later.
    Once,
}

/// A turn keeps its person in the last three digits.
const PEOPLE: i64 = 1_000;

const WORDS: [(HandleSection, &str); 12] = [
    (HandleSection::Stock, "stock"),
    (HandleSection::Chore, "chore"),
    (HandleSection::Battery, "battery"),
    (HandleSection::Task, "task"),
    (HandleSection::Meal, "meal"),
    (HandleSection::Ticked, "ticked"),
    (HandleSection::Assignee, "assignee"),
    (HandleSection::Rescheduled, "rescheduled"),
    (HandleSection::DoneAt, "at"),
    (HandleSection::Change, "change"),
    (HandleSection::New, "new"),
    (HandleSection::Once, "once"),
];

impl From<DutyKind> for HandleSection {
    fn from(kind: DutyKind) -> Self {
        match kind {
            DutyKind::Chore => Self::Chore,
            DutyKind::Task => Self::Task,
            DutyKind::Battery => Self::Battery,
        }
    }
}

impl From<DoneMark> for HandleSection {
    fn from(mark: DoneMark) -> Self {
        match mark {
            DoneMark::Meal => Self::Meal,
            DoneMark::Item => Self::Ticked,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Handle(BTreeMap<HandleSection, Runs>);

impl Handle {
    pub fn of<T>(section: HandleSection, id: Id<T>) -> String {
        let mut handle = Self::default();
        handle.add(section, [id]);
        handle.to_string()
    }

    /// The number by which a handle names a moment.
    pub fn occurrence(moment: DateTime) -> Id {
        let seconds = moment.duration_since(DateTime::constant(2000, 1, 1, 0, 0, 0, 0)).as_secs();
        Id::stored(seconds.rem_euclid(1 << 32))
    }

    /// The number by which a handle names a row of the chore journal and the person whose turn it was.
    pub fn turn(row: Id<Execution>, person: Id<Person>) -> Option<Id> {
        Some(Id::stored(row.number()? * PEOPLE + person.number().filter(|it| *it < PEOPLE)?))
    }

    /// A bare person is from release 0.2.0, whose handles had only one chore in that case.
    pub fn handed_to(&self, row: Id<Execution>) -> Option<Id<Person>> {
        let mut turns = self.ids::<()>(HandleSection::Assignee).into_iter().filter_map(Id::number);
        let turn = turns.find(|it| *it < PEOPLE || Some(it / PEOPLE) == row.number())?;
        Some(Id::stored(turn % PEOPLE))
    }

    pub fn add<T>(&mut self, section: HandleSection, ids: impl IntoIterator<Item = Id<T>>) {
        self.0.entry(section).or_default().add(ids);
        self.0.retain(|_, runs| !runs.is_empty());
    }

    pub fn add_bookings(&mut self, bookings: &[Booking]) {
        self.add(HandleSection::Stock, bookings.iter().map(|row| row.id));
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|(section, runs)| self.add(*section, runs.ids::<()>()));
    }

    pub fn has(&self, section: HandleSection) -> bool {
        self.0.contains_key(&section)
    }

    pub fn ids<T>(&self, section: HandleSection) -> Vec<Id<T>> {
        self.0.get(&section).into_iter().flat_map(Runs::ids).collect()
    }

    pub fn parse(typed: &str) -> Result<Self> {
        let text: String = typed.to_lowercase().split_whitespace().collect();
        Self::read(&text).ok_or_else(|| {
            invalid(format!("{} is not an undo handle. Pass the `undo` value of a result or a history row unchanged.", quoted(typed)))
        })
    }

    fn read(text: &str) -> Option<Self> {
        let mut handle = Self::default();
        for written in text.split(';') {
            let (word, runs) = written.split_once(':')?;
            let (section, _) = WORDS.into_iter().find(|(_, known)| *known == word)?;
            handle.0.entry(section).or_default().read(runs)?;
        }
        Some(handle)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |(section, word): (HandleSection, &str)| {
            Some(format!("{word}:{}", self.0.get(&section)?))
        };
        formatter.write_str(&WORDS.into_iter().filter_map(written).collect::<Vec<_>>().join(";"))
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

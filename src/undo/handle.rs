//! Undo handles, such as `stock:41-43,50;meal:7;check:482913`. Most sections list Grocy's own ids,
//! so they need no storage and outlive the server. Every Grocy has rows with those ids, so the check
//! is made from what never changes in these rows, and is the same in no others.

use std::collections::BTreeMap;
use std::fmt;

use jiff::civil::DateTime;
use sha2::{Digest, Sha256};

use crate::grocy::DoneMark;
use crate::model::chores::{DutyKind, Execution};
use crate::model::kinds::Person;
use crate::model::stock::Booking;
use crate::problem::{Code, Result, invalid};
use crate::values::text::quoted;
use crate::values::{Id, Runs, dates};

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
    /// That the call also changed records, and had no server to remember them.
    Unkept,
}

/// A turn keeps its person in the last three digits.
const PEOPLE: i64 = 1_000;

const WORDS: [(HandleSection, &str); 13] = [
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
    (HandleSection::Unkept, "unkept"),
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
pub struct Handle {
    sections: BTreeMap<HandleSection, Runs>,
    /// A number for each journal row. Their sum is the check, so handles can be joined.
    prints: BTreeMap<(HandleSection, Id), u64>,
    /// The check that it came with, if it was read from text.
    given_check: Option<u64>,
}

impl Handle {
    pub fn of_bookings<'a>(rows: impl IntoIterator<Item = &'a Booking>) -> Self {
        let mut handle = Self::default();
        for row in rows {
            let transaction = row.transaction.as_deref().unwrap_or_default();
            handle.add_row(HandleSection::Stock, row.id.cast(), row.booked_at, transaction);
        }
        handle
    }

    /// A task has no journal. Its handle names the second of its completion instead.
    pub fn of_execution(kind: DutyKind, row: &Execution) -> Self {
        let mut handle = Self::default();
        if kind != DutyKind::Task {
            handle.add_row(kind.into(), row.id.cast(), row.booked_at, &row.duty.to_string());
        }
        handle
    }

    fn add_row(&mut self, section: HandleSection, id: Id, booked: Option<DateTime>, of: &str) {
        let booked = booked.map(dates::stamp).unwrap_or_default();
        let digest = Sha256::digest(format!("{id} {booked} {of}"));
        let print = digest.iter().take(4).fold(0, |print, byte| (print << 8) | u64::from(*byte));
        self.add(section, [id]);
        self.prints.extend(id.number().map(|_| ((section, id), print)));
    }

    fn check(&self) -> Option<u64> {
        let own = (!self.prints.is_empty()).then(|| self.prints.values().sum::<u64>() % 1_000_000);
        own.or(self.given_check)
    }

    /// `found` is the handle of the rows that this one names, as this Grocy has them.
    pub fn require_fit(&self, found: &Self) -> Result<()> {
        let advice = "Nothing was undone. Take a new handle from history.";
        match (self.check(), found.check()) {
            (given, own) if given == own => Ok(()),
            (None, _) => Err(invalid(format!("That handle lacks its check. {advice}"))),
            _ => Err(Code::NotFound
                .because(format!("That handle is of another Grocy, or was changed. {advice}"))),
        }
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

    pub fn handed_to(&self, row: Id<Execution>) -> Option<Id<Person>> {
        let mut turns = self.ids::<()>(HandleSection::Assignee).into_iter().filter_map(Id::number);
        let turn = turns.find(|it| Some(it / PEOPLE) == row.number())?;
        Some(Id::stored(turn % PEOPLE))
    }

    pub fn add<T>(&mut self, section: HandleSection, ids: impl IntoIterator<Item = Id<T>>) {
        self.sections.entry(section).or_default().add(ids);
        self.sections.retain(|_, runs| !runs.is_empty());
    }

    pub fn join(&mut self, other: &Self) {
        other.sections.iter().for_each(|(section, runs)| self.add(*section, runs.ids::<()>()));
        self.prints.extend(&other.prints);
    }

    pub fn has(&self, section: HandleSection) -> bool {
        self.sections.contains_key(&section)
    }

    pub fn ids<T>(&self, section: HandleSection) -> Vec<Id<T>> {
        self.sections.get(&section).into_iter().flat_map(Runs::ids).collect()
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
            if word == "check" {
                handle.given_check = Some(runs.parse().ok()?);
                continue;
            }
            let (section, _) = WORDS.into_iter().find(|(_, known)| *known == word)?;
            handle.sections.entry(section).or_default().read(runs)?;
        }
        Some(handle)
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A done mark is cleared only with its bookings, or by a server that remembers it.
        let needs_bookings = [HandleSection::Meal, HandleSection::Ticked, HandleSection::Unkept];
        if self.sections.keys().all(|it| needs_bookings.contains(it)) {
            return Ok(());
        }
        let written = |(section, word): (HandleSection, &str)| {
            Some(format!("{word}:{}", self.sections.get(&section)?))
        };
        let check = self.check().map(|check| format!("check:{check:06}"));
        let parts: Vec<_> = WORDS.into_iter().filter_map(written).chain(check).collect();
        formatter.write_str(&parts.join(";"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_fits_only_the_rows_that_it_was_made_from() {
        let row = |id, transaction: &str| Booking {
            id: Id::stored(id),
            transaction: Some(transaction.into()),
            ..Booking::default()
        };
        let (own, others) = ([row(27, "a"), row(28, "b")], [row(27, "a"), row(28, "c")]);
        let mut joined = Handle::of_bookings(&own[..1]);
        joined.join(&Handle::of_bookings(&own));
        let refusal = |text: &str, rows: &[Booking]| {
            let fit = Handle::parse(text).unwrap().require_fit(&Handle::of_bookings(rows));
            fit.err().map(|it| it.code)
        };
        assert_eq!(refusal(&joined.to_string(), &own), None);
        assert_eq!(refusal(&joined.to_string(), &others), Some(Code::NotFound));
        assert_eq!(refusal("stock:27-28", &own), Some(Code::InvalidArgument));
    }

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

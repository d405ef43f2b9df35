//! The edit that a chore needs after it is done or undone, where Grocy leaves it wrong.

use jiff::civil::DateTime;

use super::schedule::latest;
use super::{Due, Duty, Execution, Logbook, Period};
use crate::model::kinds::Person;
use crate::values::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FollowUp {
    pub date: Option<DateTime>,
    pub person: Option<Id<Person>>,
}

/// What doing a chore cleared and Grocy's journal does not keep. Only an undo handle remembers it.
#[derive(Clone, Copy, Default)]
pub struct Cleared {
    pub handed_to: Option<Id<Person>>,
    pub was_rescheduled: bool,
}

impl FollowUp {
    /// Whether the functions below would look at the chore's journal.
    pub fn needs_journal(chore: &Duty, cleared: Cleared) -> bool {
        chore.period == Period::Weekly || cleared.handed_to.is_some() || cleared.was_rescheduled
    }

    /// Grocy counts a weekly chore on from its latest execution, even one that was undone.
    pub fn after_doing(Logbook { duty: chore, journal }: &Logbook, when: DateTime) -> Self {
        let next_after =
            |last: Option<DateTime>| chore.next_weekly(last.map_or(when, |last| last.max(when)));
        let right = next_after(latest(journal.iter().filter(|row| !row.is_undone)));
        Self { date: unless_same_day(right, next_after(latest(journal))), person: None }
    }

    /// `going` are all the executions that this undo takes back, `logged` among them.
    pub fn after_undoing(
        Logbook { duty: chore, journal }: &Logbook,
        logged: &Execution,
        going: &[Id<Execution>],
        cleared: Cleared,
    ) -> Self {
        // A date or a person that somebody has chosen since stands. A date that merely follows
        // from this execution was set by an earlier follow-up.
        let person = cleared.handed_to.filter(|_| chore.handed_to.is_none());
        let follows = logged.when.and_then(|when| chore.next_weekly(when));
        let is_date_free = unless_same_day(chore.fixed_date, follows).is_none();
        let standing = || journal.iter().filter(|row| !row.is_undone && !going.contains(&row.id));
        let is_done_again = standing().any(|row| row.id > logged.id);
        let is_earlier_undone =
            journal.iter().any(|row| row.id < logged.id && row.undone_at >= logged.booked_at);
        let was_due = logged
            .was_due
            .filter(|_| cleared.was_rescheduled && !is_done_again && !is_earlier_undone);
        let weekly = || {
            let (right, grocys) = match latest(standing()) {
                Some(last) => (chore.next_weekly(last), chore.next_weekly(latest(journal)?)),
                None => (chore.start, chore.start),
            };
            unless_same_day(right, chore.fixed_date.or(grocys))
                .filter(|_| chore.period == Period::Weekly)
        };
        Self {
            date: was_due.or_else(weekly).filter(|_| is_date_free),
            person: person.filter(|_| !is_done_again),
        }
    }

    pub fn is_needed(self) -> bool {
        self != Self::default()
    }

    pub fn apply(self, chore: &mut Duty) {
        chore.fixed_date = self.date.or(chore.fixed_date);
        chore.handed_to = self.person.or(chore.handed_to);
        chore.assignee = self.person.or(chore.assignee);
    }

    pub fn shows_in(self, chore: &Duty, due: &Due) -> bool {
        let assignee = due.assignee.as_ref().map(|person| person.id.cast());
        (self.person.is_none() || assignee == self.person)
            && (chore.rolls_over || unless_same_day(self.date, due.next).is_none())
    }
}

fn unless_same_day(moment: Option<DateTime>, other: Option<DateTime>) -> Option<DateTime> {
    moment.filter(|moment| Some(moment.date()) != other.map(|other| other.date()))
}

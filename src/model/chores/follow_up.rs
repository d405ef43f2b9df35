//! The edit that a chore needs after it is done or undone, where Grocy leaves it wrong.

use jiff::civil::DateTime;

use super::schedule::latest;
use super::{Due, Duty, Execution, Logbook, Period};
use crate::model::kinds::Person;
use crate::values::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FollowUp {
    pub date: Option<DateTime>,
    /// The date that an earlier follow-up set goes, since Grocy is right without one.
    pub clears_date: bool,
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
        chore.has_rhythm() || cleared.handed_to.is_some() || cleared.was_rescheduled
    }

    /// With the time to log. Like Grocy's page, that is the coming occurrence's if it was done
    /// early and `logs_it_so`.
    pub fn after_doing(
        Logbook { duty: chore, journal }: &Logbook,
        done: DateTime,
        logs_it_so: bool,
    ) -> (DateTime, Self) {
        if !chore.has_rhythm() {
            return (done, Self::default());
        }
        let last = latest(journal.iter().filter(|row| !row.is_undone));
        let beat = chore.beat(chore.fixed_date, last, done);
        let when = beat.counts_for.filter(|_| logs_it_so).unwrap_or(done);
        // Grocy counts a weekly chore on from its latest execution, even one that was undone.
        let last = if chore.period == Period::Weekly { latest(journal) } else { last };
        let grocys = chore.following(last.unwrap_or(when).max(when));
        (when, Self { date: unless_same_day(beat.next, grocys), ..Self::default() })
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
        let is_date_free =
            unless_same_day(chore.fixed_date, next_after(chore, journal, logged)).is_none();
        let not_undone = || journal.iter().filter(|row| !row.is_undone && !going.contains(&row.id));
        let is_done_again = not_undone().any(|row| row.id > logged.id);
        let is_earlier_undone =
            journal.iter().any(|row| row.id < logged.id && row.undone_at >= logged.booked_at);
        let was_due = logged
            .was_due
            .filter(|_| cleared.was_rescheduled && !is_done_again && !is_earlier_undone);
        let last = not_undone().max_by_key(|row| row.id);
        let right = was_due.or_else(|| match last {
            _ if !chore.has_rhythm() => None,
            Some(last) => next_after(chore, not_undone(), last),
            None => chore.start,
        });
        let grocys = match latest(not_undone()) {
            Some(_) if chore.period == Period::Weekly => {
                latest(journal).and_then(|it| chore.following(it))
            }
            Some(last) => chore.following(last),
            None => chore.start,
        };
        let date = was_due.or(unless_same_day(right, grocys)).filter(|_| is_date_free);
        Self {
            date,
            clears_date: is_date_free && date.is_none() && chore.fixed_date.is_some(),
            person: person.filter(|_| !is_done_again),
        }
    }

    pub fn is_needed(self) -> bool {
        self != Self::default()
    }

    pub fn apply(self, chore: &mut Duty) {
        chore.fixed_date = self.date.or(chore.fixed_date.filter(|_| !self.clears_date));
        chore.handed_to = self.person.or(chore.handed_to);
        chore.assignee = self.person.or(chore.assignee);
    }

    pub fn shows_in(self, chore: &Duty, due: &Due) -> bool {
        let assignee = due.assignee.as_ref().map(|person| person.id.cast());
        (self.person.is_none() || assignee == self.person)
            && (chore.rolls_over || unless_same_day(self.date, due.next).is_none())
    }
}

/// The next date that doing it left, going by the rows that stood then.
fn next_after<'a>(
    chore: &Duty,
    journal: impl IntoIterator<Item = &'a Execution>,
    logged: &Execution,
) -> Option<DateTime> {
    let stood = |row: &&Execution| {
        row.id < logged.id && (!row.is_undone || row.undone_at > logged.booked_at)
    };
    chore.beat(logged.was_due, latest(journal.into_iter().filter(stood)), logged.when?).next
}

fn unless_same_day(moment: Option<DateTime>, other: Option<DateTime>) -> Option<DateTime> {
    moment.filter(|moment| Some(moment.date()) != other.map(|other| other.date()))
}

//! The edit that a chore needs after it is done or undone, where Grocy leaves it wrong.

use jiff::civil::DateTime;

use super::{Beat, Due, Duty, Execution, Logbook, Period};
use crate::model::kinds::Person;
use crate::values::Id;
use crate::values::dates::Clock;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FollowUp {
    pub date: Option<DateTime>,
    /// The date that an earlier follow-up set goes, since Grocy is right without one.
    pub clears_date: bool,
    pub person: Option<Id<Person>>,
    /// Up to 4.7.1 Grocy takes a chore's stock for a skip too, so that is paused around one.
    pub pauses_supply: Option<bool>,
}

impl Logbook {
    /// Logs it, and leaves the chore as the follow-up that is returned will.
    pub fn carry_out(
        &mut self,
        clock: &Clock,
        when: DateTime,
        by: Option<Id<Person>>,
        is_skipped: bool,
    ) -> (Beat, FollowUp) {
        let (beat, before) = (self.beat(clock, when, is_skipped), self.duty.clone());
        self.log(clock, Execution { when: Some(when), by, is_skipped, ..Execution::default() });
        // Grocy clears what was chosen for the coming turn, whichever turn is logged.
        let date = match before.has_rhythm() {
            true => unless_same_day(beat.next, self.scheduled()),
            false => before.fixed_date.filter(|_| beat.is_extra),
        };
        // Work that is told late was done before the chore was put off, and does not bring it forward.
        let is_later = |it: &DateTime| {
            beat.next.is_some_and(|next| it.date() > next.date().max(clock.today()))
        };
        let date =
            before.fixed_date.filter(|it| when.date() < clock.today() && is_later(it)).or(date);
        let person = before.handed_to.filter(|_| beat.is_extra);
        let follow_up = FollowUp { date, person, ..FollowUp::default() };
        follow_up.apply(&mut self.duty);
        (beat, follow_up)
    }
}

impl FollowUp {
    /// `going` are all the executions that this undo takes back, `logged` among them. `handed_to`
    /// is who had that turn for once, which Grocy's journal does not keep.
    pub fn after_undoing(
        book: &Logbook,
        clock: &Clock,
        logged: &Execution,
        going: &[Id<Execution>],
        handed_to: Option<Id<Person>>,
    ) -> Self {
        let (chore, mut after) = (&book.duty, book.clone());
        after.journal.iter_mut().for_each(|row| row.is_undone |= going.contains(&row.id));
        // A date or a person that somebody has chosen since stands. A date that merely follows
        // from the journal was set by an earlier follow-up.
        let is_done_again = after.journal.iter().any(|row| row.id > logged.id && !row.is_undone);
        let person = handed_to.filter(|_| chore.handed_to.is_none() && !is_done_again);
        if unless_same_day(chore.fixed_date, book.due_without(clock, &[])).is_some() {
            return Self { person, ..Self::default() };
        }
        let (right, grocys) = (book.due_without(clock, going), after.scheduled());
        let date = match chore.period {
            Period::Hourly | Period::Daily if !chore.tracks_date_only => {
                right.filter(|_| right != grocys)
            }
            _ => unless_same_day(right, grocys),
        };
        let clears_date = date.is_none() && chore.fixed_date.is_some();
        Self { date, clears_date, person, pauses_supply: None }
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

fn unless_same_day(moment: Option<DateTime>, other: Option<DateTime>) -> Option<DateTime> {
    moment.filter(|moment| Some(moment.date()) != other.map(|other| other.date()))
}

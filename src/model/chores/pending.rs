//! When a chore is rightly due, worked out by going through its journal.
//!
//! Grocy counts on from the logged time, so an early chore stays due and a late one slips. Here a
//! weekly, monthly or yearly chore counts for its nearest occurrence, and keeps its days.

use std::collections::BTreeMap;

use jiff::civil::{Date, DateTime};

use super::rhythm::{Rhythm, days_between};
use super::{Duty, Execution, Logbook};
use crate::values::Id;
use crate::values::dates::Clock;

/// Work on an overdue chore stands for a coming turn only this close to it.
const MOST_DAYS_EARLY: i64 = 7;

/// What doing a chore comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Beat {
    /// Only a chore with a rhythm has occurrences.
    pub counts_for: Option<Date>,
    /// It belongs to a turn that is past, so the coming one stays as it is.
    pub is_extra: bool,
    pub next: Option<DateTime>,
}

/// The turn that a chore is waiting for, at one point of its journal.
struct Pending<'a> {
    chore: &'a Duty,
    rhythm: Option<Rhythm<'a>>,
    due: Option<DateTime>,
    /// Its own day. That differs from `due` if it was put off or brought forward.
    occurrence: Option<Date>,
    /// The day on which the turn before it was due.
    previous: Option<Date>,
    latest_logged: Option<DateTime>,
}

impl<'a> Pending<'a> {
    fn first(chore: &'a Duty, clock: &Clock) -> Self {
        let (rhythm, due) = (chore.rhythm(clock), chore.first_due());
        let occurrence = rhythm.zip(due).and_then(|(it, start)| it.closest_to(start.date()));
        Self { chore, rhythm, due, occurrence, previous: None, latest_logged: None }
    }

    /// A date on one of the chore's days is an occurrence. Any other moves just this turn.
    fn move_to(&mut self, due: Option<DateTime>) {
        let day = due.map(|it| it.date());
        let is_occurrence = |day: &Date| self.rhythm.is_some_and(|it| it.falls_on(*day));
        (self.occurrence, self.due) = (day.filter(is_occurrence).or(self.occurrence), due);
    }

    /// For an overdue chore that rolls over, Grocy logs the day of the booking as its due date.
    fn has_rolled_to(&self, row: &Execution) -> bool {
        let (Some(due), Some(logged)) = (self.due, row.was_due) else { return false };
        let keeps_its_time = self.rhythm.is_none() && !self.chore.tracks_date_only;
        self.chore.rolls_over
            && due < logged
            && row.booked_at.is_some_and(|it| it.date() == logged.date())
            && (!keeps_its_time || due.time() == logged.time())
    }

    fn pass(&mut self, when: DateTime, is_skipped: bool) -> Beat {
        let is_backdated = self.latest_logged > Some(when);
        self.latest_logged = self.latest_logged.max(Some(when));
        let beat = match self.rhythm {
            Some(rhythm) => self.pass_occurrence(rhythm, when.date(), is_skipped),
            None if is_backdated => Some(Beat { counts_for: None, is_extra: true, next: self.due }),
            None => Some(Beat { next: self.chore.counted_on_from(when), ..Beat::default() }),
        };
        let beat = beat.unwrap_or_default();
        if !beat.is_extra {
            self.previous = self.due.map(|it| it.date());
            self.move_to(beat.next);
        }
        beat
    }

    fn pass_occurrence(&self, rhythm: Rhythm<'_>, day: Date, is_skipped: bool) -> Option<Beat> {
        let own = self.occurrence.or_else(|| rhythm.closest_to(day))?;
        let due = self.due.map_or(own, |it| it.date());
        // A turn that was moved is on time on its own day, on the chosen one and between them.
        let (from, to) = (own.min(due), own.max(due));
        let distance = |other: Date| days_between(other, day).abs();
        let (nearest, to_pending) = (rhythm.nearest(own, day)?, distance(day.clamp(from, to)));
        let past = self.previous.into_iter().chain([nearest]).filter(|it| *it < from);
        if let Some(past) =
            past.filter(|it| distance(*it) <= to_pending).min_by_key(|it| distance(*it))
        {
            return Some(Beat { counts_for: Some(past), is_extra: true, next: self.due });
        }
        // Skipping an overdue chore never gives up a turn that is still to come.
        let is_near =
            distance(nearest) < to_pending && days_between(day, nearest) <= MOST_DAYS_EARLY;
        let is_later = nearest > to && is_near && !is_skipped;
        let counted = if is_later || nearest <= to { own.max(nearest) } else { own };
        Some(Beat {
            counts_for: Some(if counted == own { due } else { counted }),
            is_extra: false,
            next: rhythm.after(own, counted.max(day)).map(|it| rhythm.moment_on(it)),
        })
    }
}

impl Logbook {
    /// What it would come to if the chore were logged at that time.
    pub fn beat(&self, clock: &Clock, when: DateTime, is_skipped: bool) -> Beat {
        let mut pending = self.replay(clock, &[], |_, _| {});
        pending.move_to(self.duty.fixed_date.or_else(|| self.scheduled()));
        pending.pass(self.duty.as_logged(when), is_skipped)
    }

    /// The date that its journal leads to without these rows.
    pub(super) fn due_without(&self, clock: &Clock, going: &[Id<Execution>]) -> Option<DateTime> {
        self.replay(clock, going, |_, _| {}).due
    }

    /// When each execution was really due.
    pub fn due_dates(&self, clock: &Clock) -> BTreeMap<Id<Execution>, DateTime> {
        let mut dates = BTreeMap::new();
        self.replay(clock, &[], |row, due| dates.extend(due.map(|due| (row.id, due))));
        dates
    }

    /// The journal may lack its older rows, since each row says when it was due.
    fn replay(
        &self,
        clock: &Clock,
        going: &[Id<Execution>],
        mut visit: impl FnMut(&Execution, Option<DateTime>),
    ) -> Pending<'_> {
        let mut rows: Vec<&Execution> = self.journal.iter().collect();
        rows.sort_by_key(|row| row.id);
        let mut pending = Pending::first(&self.duty, clock);
        // A row that was booked while a row that is now gone stood has a due date that rests on that.
        let mut is_stale_until = None;
        for row in rows {
            let is_stale = is_stale_until.is_some() && is_stale_until >= row.booked_at;
            if row.was_due.is_some() && !is_stale && !pending.has_rolled_to(row) {
                pending.move_to(row.was_due);
            }
            if going.contains(&row.id) {
                is_stale_until = Some(DateTime::MAX);
            } else if row.is_undone {
                is_stale_until = is_stale_until.max(row.undone_at);
            } else if let Some(when) = row.when {
                visit(row, pending.due);
                pending.pass(when, row.is_skipped);
            }
        }
        pending
    }
}

#[cfg(test)]
#[path = "pending_test.rs"]
mod tests;

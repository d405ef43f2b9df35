//! Grocy's rules for a duty's next date and for whose turn it is.

use jiff::civil::{Date, DateTime, Time, time};
use jiff::{SignedDuration, Span};

use super::{Due, Duty, DutyKind, Execution, Period, Rotation};
use crate::model::kinds::Person;
use crate::model::{Household, Named};
use crate::values::Id;
use crate::values::dates::{self, Clock};

const END_OF_DAY: Time = time(23, 59, 59, 0);

/// A duty with its journal, undone rows included.
#[derive(Clone)]
pub struct Logbook {
    pub duty: Duty,
    pub journal: Vec<Execution>,
}

impl Duty {
    /// Grocy counts its hours from midnight, so doing it leaves it due.
    pub fn never_gets_past_today(&self) -> bool {
        self.period == Period::Hourly && self.tracks_date_only && self.interval < Some(24)
    }

    pub(super) fn as_logged(&self, when: DateTime) -> DateTime {
        if self.tracks_date_only { when.date().into() } else { when }
    }

    pub(super) fn first_due(&self) -> Option<DateTime> {
        self.start.filter(|_| self.period != Period::Manually)
    }

    /// Grocy's next date after `last`, unless that takes the whole journal.
    pub(super) fn counted_on_from(&self, last: DateTime) -> Option<DateTime> {
        let add =
            |moment: DateTime, span: Result<Span, jiff::Error>| moment.checked_add(span.ok()?).ok();
        let days = |moment, days| add(moment, Span::new().try_days(days));
        let interval = self.interval?;
        match self.period {
            Period::Manually | Period::Unknown | Period::Adaptive => None,
            Period::Hourly => add(last, Span::new().try_hours(interval)),
            Period::Daily => {
                let start = self.start.filter(|_| !self.has_bare_start)?;
                Some(days(last, interval)?.date().to_datetime(start.time()))
            }
            Period::AfterCharge => days(last, interval).filter(|_| interval != 0),
            _ if interval < 1 => None,
            Period::Weekly => {
                let first = days(add(last, Span::new().try_weeks(interval))?, -6)?;
                first.series(Span::new().days(1)).take(7).find(|day| self.is_on(day.weekday()))
            }
            // A day that the month lacks runs over into the next.
            Period::Monthly => {
                let first =
                    add(last.date().first_of_month().into(), Span::new().try_months(interval));
                days(first?, self.day_of_month? - 1)
            }
            Period::Yearly => {
                let (year, start) =
                    (add(last, Span::new().try_years(interval))?.year(), self.start?);
                let first = Date::new(year, start.month(), 1).ok()?;
                days(first.to_datetime(last.time()), i64::from(start.day()) - 1)
            }
        }
    }
}

fn latest<'a>(executions: impl IntoIterator<Item = &'a Execution>) -> Option<DateTime> {
    executions.into_iter().filter_map(|execution| execution.when).max()
}

impl Logbook {
    fn not_undone(&self) -> impl Iterator<Item = &Execution> {
        self.journal.iter().filter(|execution| !execution.is_undone)
    }

    /// Neither undone nor skipped.
    pub fn done(&self) -> impl Iterator<Item = &Execution> {
        self.not_undone().filter(|execution| !execution.is_skipped)
    }

    pub fn last_done(&self) -> Option<DateTime> {
        latest(self.done())
    }

    /// Does it once more, and returns the journal's new row.
    pub fn track(
        &mut self,
        household: &Household,
        when: DateTime,
        by: Option<Id<Person>>,
    ) -> Execution {
        let row = Execution { when: Some(when), by, ..Execution::default() };
        let execution = self.log(&household.clock, row);
        self.assign(household);
        execution
    }

    /// Completes the row as Grocy does, and adds it.
    pub(super) fn log(&mut self, clock: &Clock, row: Execution) -> Execution {
        let execution = Execution {
            id: Id::planned(),
            duty: self.duty.id,
            when: row.when.map(|when| self.duty.as_logged(when)),
            was_due: self.next(clock).filter(|_| self.duty.kind == DutyKind::Chore),
            booked_at: Some(clock.now),
            ..row
        };
        self.journal.push(execution.clone());
        (self.duty.fixed_date, self.duty.handed_to) = (None, None);
        self.duty.is_current &= self.duty.kind != DutyKind::Task;
        execution
    }

    pub fn undo(&mut self, household: &Household, execution: Id<Execution>) {
        if self.duty.kind == DutyKind::Task {
            self.duty.is_current = true;
            return;
        }
        for row in self.journal.iter_mut().filter(|row| row.id == execution) {
            (row.is_undone, row.undone_at) = (true, Some(household.clock.now));
        }
        self.assign(household);
    }

    /// Works out whose turn it is. Who wins a draw among several cannot be known.
    pub fn assign(&mut self, household: &Household) {
        let mut people: Vec<_> =
            self.duty.people.iter().filter_map(|id| household.people.by_id(*id)).collect();
        people.sort_by_key(|person| person.id);
        let next = match self.duty.rotation {
            Rotation::Nobody => None,
            Rotation::Random => people.first().filter(|_| people.len() == 1),
            Rotation::Alphabetical => {
                people.sort_by_key(|person| person.name.clone());
                let last = self.not_undone().max_by_key(|it| (it.when, it.id)).and_then(|it| it.by);
                people.iter().skip_while(|person| Some(person.id) != last).nth(1).or(people.first())
            }
            Rotation::WhoDidLeast => people.iter().min_by_key(|person| {
                self.not_undone().filter(|it| it.by == Some(person.id)).count()
            }),
        };
        self.duty.assignee = self.duty.handed_to.or(next.map(|person| person.id));
    }

    /// Its line of the schedule, unless it is inactive or done.
    pub fn due(&self, household: &Household) -> Option<Due> {
        self.duty.is_current.then(|| Due {
            id: self.duty.id,
            name: self.duty.name.clone(),
            next: self.next(&household.clock).filter(|next| next.date() < dates::NEVER),
            last: latest(self.not_undone()),
            assignee: household.people.by_id(self.duty.assignee).map(Named::brief),
        })
    }

    /// The date that Grocy shows.
    pub fn next(&self, clock: &Clock) -> Option<DateTime> {
        let duty = &self.duty;
        let mut next = duty.fixed_date.or_else(|| self.scheduled())?;
        if duty.rolls_over && clock.now > next {
            next = clock.today().to_datetime(next.time());
        }
        Some(if duty.tracks_date_only { next.date().to_datetime(END_OF_DAY) } else { next })
    }

    /// The date that Grocy works out from the journal alone.
    pub(super) fn scheduled(&self) -> Option<DateTime> {
        let Some(last) = latest(self.not_undone()) else { return self.duty.first_due() };
        match self.duty.period {
            // Here alone, Grocy counts on from undone rows too.
            Period::Weekly => self.duty.counted_on_from(latest(&self.journal)?),
            Period::Adaptive => last.checked_add(self.usual_gap()).ok(),
            _ => self.duty.counted_on_from(last),
        }
    }

    /// The mean of the whole hours from each execution back to the one before it.
    fn usual_gap(&self) -> SignedDuration {
        let mut times: Vec<DateTime> = self.not_undone().filter_map(|it| it.when).collect();
        times.sort_by_key(|it| *it);
        let gap = |when: &DateTime| {
            let before = times.get(times.partition_point(|other| other < when).checked_sub(1)?)?;
            Some(when.duration_since(*before).as_hours())
        };
        let (count, hours) =
            times.iter().filter_map(gap).fold((0, 0), |(count, sum), gap| (count + 1, sum + gap));
        SignedDuration::from_secs(hours * 3_600 / count.max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    fn book(duty: Duty) -> Logbook {
        let start = Some(moment("2025-06-15 08:00"));
        Logbook { duty: Duty { is_current: true, start, ..duty }, journal: Vec::new() }
    }

    fn every(interval: i64, period: Period) -> Duty {
        Duty { period, interval: Some(interval), ..Duty::default() }
    }

    #[test]
    fn the_next_date_follows_grocys_rules() {
        use Period::*;
        for (duty, next) in [
            (every(1, Manually), None),
            (every(5, Hourly), Some("2026-01-10 17:00")),
            (every(7, Daily), Some("2026-01-17 08:00")),
            (Duty { has_bare_start: true, ..every(7, Daily) }, None),
            (Duty { tracks_date_only: true, ..every(7, Daily) }, Some("2026-01-17 23:59:59")),
            (Duty { rolls_over: true, ..every(7, Daily) }, Some("2026-03-06 08:00")),
            (
                Duty { weekdays: "monday,friday".into(), ..every(1, Weekly) },
                Some("2026-01-12 12:00"),
            ),
            (Duty { weekdays: "saturday".into(), ..every(2, Weekly) }, Some("2026-01-24 12:00")),
            (Duty { day_of_month: Some(31), ..every(1, Monthly) }, Some("2026-03-03 00:00")),
            (every(1, Yearly), Some("2027-06-15 12:00")),
            (every(1, Adaptive), Some("2026-01-10 12:00")),
            (every(30, AfterCharge), Some("2026-02-09 12:00")),
            (every(0, AfterCharge), None),
        ] {
            let (household, mut book) = (household(), book(duty));
            book.track(&household, moment("2026-01-10 12:00"), None);
            assert_eq!(
                book.due(&household).unwrap().next,
                next.map(moment),
                "{:?}",
                book.duty.period
            );
        }
    }

    #[test]
    fn an_adaptive_chore_follows_its_mean_gap() {
        let (household, mut book) = (household(), book(every(1, Period::Adaptive)));
        for when in ["2026-01-01 10:00", "2026-01-02 10:00", "2026-01-04 11:30"] {
            book.track(&household, moment(when), None);
        }
        assert_eq!(book.due(&household).unwrap().next, Some(moment("2026-01-06 00:00")));
    }

    /// Person 1 is Cleo, 2 is Alex and 3 is Ben.
    #[test]
    fn the_turn_passes_on() {
        use Rotation::*;
        for (rotation, people, done_by, next) in [
            (Alphabetical, vec![1, 2, 3], vec![2], Some("Ben")),
            (Alphabetical, vec![1, 2, 3], vec![2, 1], Some("Alex")),
            (Alphabetical, vec![1, 3], vec![2], Some("Ben")),
            (WhoDidLeast, vec![1, 2, 3], vec![1, 3, 1], Some("Alex")),
            (Random, vec![3], vec![1], Some("Ben")),
            (Random, vec![1, 3], vec![1], None),
            (Nobody, vec![1, 3], vec![1], None),
        ] {
            let (household, mut book) = (
                household(),
                book(Duty {
                    rotation,
                    people: people.into_iter().map(Id::stored).collect(),
                    ..Duty::default()
                }),
            );
            for (days, by) in (1..).zip(&done_by) {
                book.track(&household, day(days).into(), Some(Id::stored(*by)));
            }
            assert_eq!(
                book.due(&household).unwrap().assignee.map(|it| it.name).as_deref(),
                next,
                "{rotation:?} {done_by:?}"
            );
        }
    }
}

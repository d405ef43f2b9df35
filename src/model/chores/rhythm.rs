//! The days on which a weekly, monthly or yearly chore occurs, whenever it is really done.

use jiff::Span;
use jiff::civil::{Date, DateTime, Weekday, date};

use super::{Duty, Period};
use crate::values::dates::{self, Clock};

/// With an interval above 1, only a `known` occurrence tells which weeks, months or years count.
#[derive(Clone, Copy)]
pub struct Rhythm<'a> {
    chore: &'a Duty,
    interval: i64,
    /// The first day of some week.
    epoch: Date,
}

impl Duty {
    pub fn has_rhythm(&self) -> bool {
        matches!(self.period, Period::Weekly | Period::Monthly | Period::Yearly)
    }

    pub fn rhythm(&self, clock: &Clock) -> Option<Rhythm<'_>> {
        let interval = self.interval.filter(|it| *it > 0 && self.has_rhythm())?;
        // "Every other weekend" is one weekend, also where the week starts on Sunday.
        let is_weekend = self.is_on(Weekday::Saturday) && self.is_on(Weekday::Sunday);
        let first = clock.week_start.calendar.filter(|_| !is_weekend).unwrap_or(Weekday::Monday);
        Some(Rhythm { chore: self, interval, epoch: date(2000, 1, 1).nth_weekday(1, first).ok()? })
    }

    pub(super) fn is_on(&self, weekday: Weekday) -> bool {
        self.weekdays.contains(dates::weekday_name(weekday))
    }
}

pub(super) fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

impl Rhythm<'_> {
    pub fn falls_on(self, day: Date) -> bool {
        self.days_in(self.period_of(day)).contains(&day)
    }

    /// The first of its days from `day` on, in whichever week, month or year.
    pub fn first_from(self, day: Date) -> Option<Date> {
        Self { interval: 1, ..self }.around(day, day).find(|it| *it >= day)
    }

    /// The nearest of its days, in whichever week, month or year.
    pub fn closest_to(self, day: Date) -> Option<Date> {
        Self { interval: 1, ..self }.nearest(day, day)
    }

    pub fn after(self, known: Date, day: Date) -> Option<Date> {
        self.around(known, day).find(|it| *it > day)
    }

    /// The first of its days from `day` on, but in no week, month or year before that of `known`.
    pub fn in_or_after(self, known: Date, day: Date) -> Option<Date> {
        let is_in_time = |it: &Date| *it >= day && self.period_of(*it) >= self.period_of(known);
        self.around(known, day.max(known)).find(is_in_time)
    }

    /// Of two that are as near it is the earlier, so that no coming turn is lost on a tie.
    pub fn nearest(self, known: Date, day: Date) -> Option<Date> {
        self.around(known, day).min_by_key(|it| days_between(*it, day).abs())
    }

    /// That day, at the time of day of the chore's start.
    pub fn moment_on(self, day: Date) -> DateTime {
        day.to_datetime(self.chore.start.unwrap_or_default().time())
    }

    /// In order, with at least one on each side of `day`.
    fn around(self, known: Date, day: Date) -> impl Iterator<Item = Date> {
        let period = self.period_of(day);
        let own = period - (period - self.period_of(known)).rem_euclid(self.interval);
        let periods = [own.saturating_sub(self.interval), own, own.saturating_add(self.interval)];
        periods.into_iter().flat_map(move |period| self.days_in(period))
    }

    /// The running number of its week, month or year.
    fn period_of(self, day: Date) -> i64 {
        match self.chore.period {
            Period::Weekly => days_between(self.epoch, day).div_euclid(7),
            Period::Monthly => i64::from(day.year()) * 12 + i64::from(day.month()) - 1,
            _ => day.year().into(),
        }
    }

    fn days_in(self, period: i64) -> Vec<Date> {
        // A day that the month lacks is its last.
        let day_of = |year: i64, month: i64, day: i64| {
            let first = Date::new(year.try_into().ok()?, month.try_into().ok()?, 1).ok()?;
            first.with().day(day.min(first.days_in_month().into()).try_into().ok()?).build().ok()
        };
        let Duty { day_of_month, start, .. } = self.chore;
        match self.chore.period {
            Period::Weekly => {
                let weeks = Span::new().try_weeks(period);
                let first = weeks.and_then(|weeks| self.epoch.checked_add(weeks));
                let week = first.into_iter().flat_map(|it| it.series(Span::new().days(1)).take(7));
                week.filter(|day| self.chore.is_on(day.weekday())).collect()
            }
            Period::Monthly => {
                Vec::from_iter(day_of_month.and_then(|it| day_of(period / 12, period % 12 + 1, it)))
            }
            _ => Vec::from_iter(
                start.and_then(|it| day_of(period, it.month().into(), it.day().into())),
            ),
        }
    }
}

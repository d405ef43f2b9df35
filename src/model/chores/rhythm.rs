//! Keeps a weekly, monthly or yearly chore on its days, whenever it is done. Grocy alone counts on
//! from the logged time, so an early one stays due and a late one slips or skips an occurrence.

use jiff::Span;
use jiff::civil::{Date, DateTime};

use super::{Duty, Period};
use crate::values::dates;

/// What doing a chore comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beat {
    /// The occurrence that was coming, if it was done early.
    pub counts_for: Option<DateTime>,
    pub next: Option<DateTime>,
}

impl Duty {
    pub fn has_rhythm(&self) -> bool {
        matches!(self.period, Period::Weekly | Period::Monthly | Period::Yearly)
    }

    /// Grocy's next date for such a chore.
    pub(super) fn following(&self, last: DateTime) -> Option<DateTime> {
        let days =
            |moment: DateTime, days| moment.checked_add(Span::new().try_days(days).ok()?).ok();
        let later = |moment: DateTime| moment.checked_add(self.span()?).ok();
        match self.period {
            Period::Weekly => {
                let week = days(later(last)?, -6)?.series(Span::new().days(1));
                week.take(7).find(|day| self.falls_on(day.date()))
            }
            // A day that the month lacks runs over into the next.
            Period::Monthly => {
                days(later(last.date().first_of_month().into())?, self.day_of_month? - 1)
            }
            _ => {
                let month = Date::new(later(last)?.year(), self.start?.month(), 1).ok()?;
                days(month.to_datetime(last.time()), i64::from(self.start?.day()) - 1)
            }
        }
    }

    fn span(&self) -> Option<Span> {
        let interval = self.interval.filter(|interval| *interval > 0)?;
        match self.period {
            Period::Weekly => Span::new().try_weeks(interval).ok(),
            Period::Monthly => Span::new().try_months(interval).ok(),
            Period::Yearly => Span::new().try_years(interval).ok(),
            _ => None,
        }
    }

    fn falls_on(&self, day: Date) -> bool {
        match self.period {
            Period::Weekly => self.weekdays.contains(dates::weekday_name(day.weekday())),
            Period::Monthly => self.day_of_month == Some(day.day().into()),
            _ => self.start.is_some_and(|it| (it.month(), it.day()) == (day.month(), day.day())),
        }
    }

    /// `chosen` is the date that it was rescheduled to, and `last` its latest logged time.
    pub fn beat(&self, chosen: Option<DateTime>, last: Option<DateTime>, done: DateTime) -> Beat {
        let scheduled = last.map_or(self.start, |last| self.following(last));
        let plain = Beat { counts_for: None, next: self.following(last.unwrap_or(done).max(done)) };
        // Putting it off by some days moves one occurrence, and not the rhythm.
        let occurrence = chosen.filter(|it| self.falls_on(it.date())).or(scheduled);
        let (Some(due), Some(occurrence)) = (chosen.or(scheduled), occurrence) else {
            return plain;
        };
        let day = done.date();
        if due.date() > day && last.is_some_and(|last| last.date() >= day) {
            return Beat { counts_for: None, next: Some(due) };
        }
        if occurrence.date() <= day {
            let onward = |at: &DateTime| self.following(*at).filter(|next| next > at);
            let next = std::iter::successors(Some(occurrence), onward).find(|it| it.date() > day);
            return Beat { counts_for: None, next };
        }
        match self.span().and_then(|span| day.checked_add(span).ok()) {
            Some(limit) if occurrence.date() <= limit => {
                Beat { counts_for: Some(occurrence), next: self.following(occurrence) }
            }
            _ => plain,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::moment;

    /// 2026-01-06 is a Tuesday.
    #[test]
    fn a_chore_keeps_its_days() {
        let on = |day: &str| {
            Some(day).filter(|it| !it.is_empty()).map(|it| moment(&format!("2026-{it}")))
        };
        let every = |interval, period| Duty {
            period,
            interval: Some(interval),
            weekdays: "tuesday".into(),
            day_of_month: Some(28),
            start: on("01-06"),
            ..Duty::default()
        };
        let (fortnightly, monthly) = (every(2, Period::Weekly), every(1, Period::Monthly));
        #[rustfmt::skip]
        let table = [
            ("on time", &fortnightly, "", "01-06", "01-20", "", "02-03"),
            ("a day early", &fortnightly, "", "01-06", "01-19", "01-20", "02-03"),
            ("before its start", &fortnightly, "", "", "01-05", "01-06", "01-20"),
            ("again that day", &fortnightly, "", "01-20", "01-19", "", "02-03"),
            ("twice on its day", &fortnightly, "", "01-20", "01-20", "", "02-03"),
            ("a week late", &fortnightly, "", "01-06", "01-28", "", "02-03"),
            ("again after that", &fortnightly, "02-03", "01-28", "01-28", "", "02-03"),
            ("early after that", &fortnightly, "02-03", "01-28", "02-02", "02-03", "02-17"),
            ("five weeks late", &fortnightly, "", "01-06", "02-25", "", "03-03"),
            ("put off for eight days", &fortnightly, "01-28", "01-06", "01-28", "", "02-03"),
            ("brought forward", &fortnightly, "01-19", "01-06", "01-19", "01-20", "02-03"),
            ("put off for months", &fortnightly, "05-05", "01-06", "01-20", "", "02-03"),
            ("in the next month", &monthly, "", "01-28", "03-02", "", "03-28"),
            ("in the month before", &Duty { day_of_month: Some(1), ..monthly.clone() }, "", "01-01", "01-30", "02-01", "03-01"),
        ];
        for (name, chore, chosen, last, done, counts_for, next) in table {
            let beat = chore.beat(on(chosen), on(last), on(done).unwrap());
            assert_eq!(beat, Beat { counts_for: on(counts_for), next: on(next) }, "{name}");
        }
    }
}

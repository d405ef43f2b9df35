//! The days that a question is about.

use std::fmt;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Period {
    pub from: Date,
    pub to: Date,
}

impl Period {
    pub fn day(day: Date) -> Self {
        Self { from: day, to: day }
    }

    /// How many days lie between a day and the nearer end, or 0 for a day within.
    pub fn days_from(self, day: Date) -> i64 {
        day.clamp(self.from, self.to).duration_since(day).as_hours().abs() / 24
    }

    pub fn contains(self, day: Option<Date>) -> bool {
        day.is_some_and(|day| (self.from..=self.to).contains(&day))
    }

    pub fn months(self) -> impl Iterator<Item = Date> {
        self.from.first_of_month().series(1.month()).take_while(move |first| *first <= self.to)
    }

    /// The same days of as many years before.
    pub fn years_before(self) -> Self {
        let years = (self.to.year() - self.from.year() + 1).years();
        Self { from: self.from.saturating_sub(years), to: self.to.saturating_sub(years) }
    }

    /// As many days just before it, or if it starts a month, the same days of the months before.
    pub fn before(self) -> Self {
        let eve = self.from.saturating_sub(1.day());
        if self.from.day() > 1 {
            return Self { from: eve.saturating_sub(self.to.duration_since(self.from)), to: eve };
        }
        let months = (self.months().count() as i64).months();
        let is_whole = self.to == self.to.last_of_month();
        Self {
            from: self.from.saturating_sub(months),
            to: if is_whole { eve } else { self.to.saturating_sub(months) },
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} to {}", self.from, self.to)
    }
}

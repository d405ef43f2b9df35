//! Dates and times as people say them, read against Grocy's clock.
//!
//! Text is parsed to an expression, which needs no clock (`expression.rs`, `calendar_forms.rs`).
//! `resolve.rs` says which days an expression can mean and which is the likeliest. `day.rs` and
//! `range.rs` build on that, and hold what the tools call.

mod calendar_forms;
mod day;
mod expression;
mod planned_days;
mod range;
mod resolve;

use jiff::Span;
use jiff::civil::{Date, DateTime, Time, Weekday, date};
use jiff::tz::TimeZone;

pub use expression::names_a_year;
pub use planned_days::PlannedDays;
pub use range::Bound;

/// Grocy's due date for things that keep for ever.
pub const NEVER: Date = date(2999, 12, 31);

/// Grocy uses open entries first and then the earliest due, so an open entry with this due date is
/// taken first.
pub const LONG_AGO: Date = date(1970, 1, 1);

pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Where a field's days usually lie. It decides what a weekday means, or a day with no year.
#[derive(Clone, Copy, PartialEq)]
pub enum Looking {
    /// What has happened, such as a purchase.
    Back,
    /// What is due or planned, which may also be just past.
    Ahead,
    /// A weekday looks back, but a day with no year may lie on either side.
    Around,
}

/// The first day of a week, where Grocy sets one.
#[derive(Clone, Copy, Debug, Default)]
pub struct WeekStart {
    pub calendar: Option<Weekday>,
    pub meal_plan: Option<Weekday>,
    /// Grocy can start the meal plan's week on whatever day it is.
    pub meal_plan_starts_today: bool,
}

#[derive(Clone, Debug)]
pub struct Clock {
    pub now: DateTime,
    pub zone: TimeZone,
    pub week_start: WeekStart,
}

impl Default for Clock {
    fn default() -> Self {
        Self { now: date(2000, 1, 1).into(), zone: TimeZone::UTC, week_start: WeekStart::default() }
    }
}

impl Clock {
    pub fn today(&self) -> Date {
        self.now.date()
    }

    /// This clock as it reads on another day.
    pub fn on(&self, day: Date) -> Self {
        Self { now: day.to_datetime(self.now.time()), ..self.clone() }
    }

    pub fn in_days(&self, days: i64) -> Date {
        let later = Span::new().try_days(days).and_then(|span| self.today().checked_add(span));
        later.unwrap_or(NEVER).min(NEVER)
    }

    /// Moves a time that the clocks skip forward by the gap. Grocy would log it as "now".
    pub fn existing(&self, moment: DateTime) -> DateTime {
        self.zone.to_timestamp(moment).map_or(moment, |instant| self.zone.to_datetime(instant))
    }
}

pub fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

pub fn weekday(text: &str) -> Option<Weekday> {
    let text = text.trim().to_lowercase();
    let index = WEEKDAYS.iter().position(|name| text.len() >= 3 && name.starts_with(&text))?;
    Weekday::from_monday_zero_offset(i8::try_from(index).ok()?).ok()
}

pub fn weekday_name(day: Weekday) -> &'static str {
    WEEKDAYS.get(usize::from(day.to_monday_zero_offset().unsigned_abs())).unwrap_or(&"")
}

pub fn time_of_day(text: &str) -> Option<Time> {
    let parts: Option<Vec<i8>> = text.trim().split(':').map(|part| part.parse().ok()).collect();
    match *parts?.as_slice() {
        [hour, minute] => Time::new(hour, minute, 0, 0).ok(),
        [hour, minute, second] => Time::new(hour, minute, second, 0).ok(),
        _ => None,
    }
}

/// The only form that every Grocy route reads; anything else silently becomes "now".
pub fn stamp(moment: DateTime) -> String {
    moment.strftime("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn shown_due(due: Option<Date>) -> Option<String> {
    due.map(|day| if day == NEVER { "never".to_owned() } else { day.to_string() })
}

/// Grocy pads a bare date with one of these two times.
pub fn is_whole_day(moment: DateTime) -> bool {
    matches!((moment.hour(), moment.minute(), moment.second()), (0, 0, 0) | (23, 59, 59))
}

pub fn shown_moment(moment: DateTime) -> String {
    moment.strftime(if is_whole_day(moment) { "%Y-%m-%d" } else { "%Y-%m-%d %H:%M" }).to_string()
}

#[cfg(test)]
mod day_test;
#[cfg(test)]
mod range_test;

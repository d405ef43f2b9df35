//! What a typed date says, before a clock decides which days that is.

use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};

use super::{calendar_forms, time_of_day, weekday};
use crate::problem::{Code, Problem, Result};
use crate::values::text::quoted;

#[derive(Clone, Copy, Debug)]
pub enum Expression {
    Never,
    Now,
    /// RFC 3339 with an offset.
    Instant(Timestamp),
    Day(Date),
    /// "today", "+3d", "2 weeks ago".
    FromToday(Span),
    Weekday(Weekday, Option<Which>),
    /// A month and a day with no year.
    DayOfYear(i8, i8),
    /// "1/28" is the 28th of that month in some year, or the month that starts on this date.
    DayOrMonth(i8, Date),
    /// "november", "last december".
    MonthOfYear(i8, Option<Which>),
    /// A month with its year, by its first day.
    Month(Date),
    /// By its first day.
    Year(Date),
    /// "this week", "last month".
    Calendar(Which, Unit),
    /// "last 30 days" ends today.
    Past(Span),
    /// "next 10 days" starts today.
    Coming(Span),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Which {
    Last = -1,
    This = 0,
    Next = 1,
}

#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Week,
    Month,
    Year,
}

#[derive(Clone, Copy)]
pub enum Unreadable {
    NotADate,
    NoSuchDay,
    ShortYear,
    DayOrMonthFirst,
}

/// An argument's expression, with its words for messages.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    field: &'a str,
    text: &'a str,
    pub expression: Expression,
    pub time: Option<Time>,
}

impl<'a> Typed<'a> {
    pub fn parse(field: &'a str, text: &'a str) -> Result<Self> {
        let typed = Self { field, text, expression: Expression::Now, time: None };
        let plain = text.replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ");
        match with_time(&plain.to_lowercase()) {
            Ok((expression, time)) => Ok(Self { expression, time, ..typed }),
            Err(Unreadable::NotADate) => Err(typed.refusal(
                "is not a date. Use YYYY-MM-DD, today, tomorrow, yesterday, +3d, -2w or a weekday.",
            )),
            Err(Unreadable::NoSuchDay) => Err(typed.refusal("is not a day in the calendar.")),
            Err(Unreadable::ShortYear) => {
                Err(typed.refusal("needs a four-digit year. Use YYYY-MM-DD."))
            }
            Err(Unreadable::DayOrMonthFirst) => Err(typed
                .problem(Code::DateNeeded, "could be day first or month first. Use YYYY-MM-DD.")),
        }
    }

    pub fn refuse_never(&self) -> Result<()> {
        match self.expression {
            Expression::Never => {
                Err(self.refusal("is only for the due date of stock. Give a day."))
            }
            _ => Ok(()),
        }
    }

    pub fn refusal(&self, cause: &str) -> Problem {
        self.problem(Code::InvalidArgument, cause)
    }

    /// Each reading is written so that it can be sent back as it is.
    pub fn question(&self, one: impl ToString, other: impl ToString) -> Problem {
        let (one, other) = (one.to_string(), other.to_string());
        self.problem(Code::DateNeeded, &format!("could be {one} or {other}. Send the one meant."))
    }

    pub fn problem(&self, code: Code, cause: &str) -> Problem {
        code.because(format!("{} {} {cause}", self.field, quoted(self.text)))
    }
}

impl Expression {
    pub fn lacks_its_year(self) -> bool {
        matches!(self, Self::DayOfYear(..) | Self::MonthOfYear(..))
    }

    /// Whether it names several days.
    pub fn is_period(self) -> bool {
        use Expression::*;
        matches!(self, MonthOfYear(..) | Month(_) | Year(_) | Calendar(..) | Past(_) | Coming(_))
    }
}

/// As "2026" and "this year" do.
pub fn names_a_year(text: &str) -> bool {
    Typed::parse("", text).is_ok_and(|typed| {
        matches!(typed.expression, Expression::Year(_) | Expression::Calendar(_, Unit::Year))
    })
}

fn with_time(text: &str) -> std::result::Result<(Expression, Option<Time>), Unreadable> {
    if let Ok(instant) = text.parse::<Timestamp>() {
        // Programs write a bare day as midnight UTC, which is the day before in the west.
        let utc = TimeZone::UTC.to_datetime(instant);
        let is_bare_day = utc.time() == Time::midnight()
            && text.replace(' ', "t").starts_with(&format!("{}t00", utc.date()));
        return Ok(match is_bare_day {
            true => (Expression::Day(utc.date()), None),
            false => (Expression::Instant(instant), None),
        });
    }
    if let Ok(local) = text.parse::<DateTime>()
        && text.contains(':')
    {
        return Ok((Expression::Day(local.date()), Some(local.time())));
    }
    let (day, last_word) = text.rsplit_once(' ').unwrap_or(("today", text));
    match time_of_day(last_word) {
        Some(time) => Ok((without_time(day)?, Some(time))),
        None => Ok((without_time(text)?, None)),
    }
}

fn without_time(text: &str) -> std::result::Result<Expression, Unreadable> {
    let (first_word, rest) = text.split_once(' ').unwrap_or((text, ""));
    let expression = match (first_word, rest) {
        ("never", "") => Some(Expression::Never),
        ("now", "") => Some(Expression::Now),
        ("today", "") => Some(Expression::FromToday(0.days())),
        ("tomorrow", "") => Some(Expression::FromToday(1.day())),
        ("yesterday", "") => Some(Expression::FromToday(-1.day())),
        ("last" | "past", _) => relative(Which::Last, rest),
        ("this", _) => relative(Which::This, rest),
        ("next", _) => relative(Which::Next, rest),
        ("in", _) => span(rest).map(Expression::FromToday),
        _ if let Some(back) = text.strip_suffix(" ago") => {
            span(back).map(|span| Expression::FromToday(-span))
        }
        _ if text.starts_with(['+', '-']) => span(text).map(Expression::FromToday),
        _ if let Some(day) = weekday(text) => Some(Expression::Weekday(day, None)),
        _ => return calendar_forms::parse(text),
    };
    expression.ok_or(Unreadable::NotADate)
}

/// What follows "last", "this" or "next".
fn relative(which: Which, text: &str) -> Option<Expression> {
    Some(match (text, which) {
        ("week", _) => Expression::Calendar(which, Unit::Week),
        ("month", _) => Expression::Calendar(which, Unit::Month),
        ("year", _) => Expression::Calendar(which, Unit::Year),
        _ if let Some(day) = weekday(text) => Expression::Weekday(day, Some(which)),
        _ if let Ok(Expression::MonthOfYear(month, _)) = calendar_forms::parse(text) => {
            Expression::MonthOfYear(month, Some(which))
        }
        (_, Which::Last) => Expression::Past(span(text).filter(|it| it.is_positive())?),
        (_, Which::Next) => Expression::Coming(span(text).filter(|it| it.is_positive())?),
        (_, Which::This) => return None,
    })
}

fn span(text: &str) -> Option<Span> {
    let text = text.replace(' ', "");
    let (count, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let count: i64 = count.parse().ok()?;
    match unit.trim_end_matches('s') {
        "d" | "day" => Span::new().try_days(count).ok(),
        "w" | "week" => Span::new().try_weeks(count).ok(),
        "m" | "month" => Span::new().try_months(count).ok(),
        "y" | "year" => Span::new().try_years(count).ok(),
        _ => None,
    }
}

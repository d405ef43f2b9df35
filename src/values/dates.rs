//! Dates and times as people say them, read against Grocy's clock.

use jiff::civil::{Date, DateTime, Time, Weekday, date};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::months;
use super::text::quoted;
use crate::problem::{Problem, Result, invalid};

/// Grocy's due date for things that keep for ever.
pub const NEVER: Date = date(2999, 12, 31);

pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Which way a bare weekday points, or a day with no year.
#[derive(Clone, Copy, PartialEq)]
pub enum Looking {
    Back,
    Ahead,
}

#[derive(Clone, Debug)]
pub struct Clock {
    pub now: DateTime,
    pub zone: TimeZone,
}

impl Default for Clock {
    fn default() -> Self {
        Self { now: date(2000, 1, 1).into(), zone: TimeZone::UTC }
    }
}

impl Clock {
    pub fn today(&self) -> Date {
        self.now.date()
    }

    /// This clock as it reads on another day.
    pub fn on(&self, day: Date) -> Self {
        Self { now: day.to_datetime(self.now.time()), zone: self.zone.clone() }
    }

    pub fn in_days(&self, days: i64) -> Date {
        let later = Span::new().try_days(days).and_then(|span| self.today().checked_add(span));
        later.unwrap_or(NEVER).min(NEVER)
    }

    pub fn day(&self, field: &str, typed: &str, looking: Looking) -> Result<Date> {
        Ok(self.read(field, typed, looking)?.0)
    }

    pub fn optional_day(
        &self,
        field: &str,
        typed: Option<&str>,
        looking: Looking,
    ) -> Result<Option<Date>> {
        typed.map(|typed| self.day(field, typed, looking)).transpose()
    }

    pub fn due(&self, field: &str, typed: &str) -> Result<Date> {
        if typed.trim().eq_ignore_ascii_case("never") {
            return Ok(NEVER);
        }
        self.deadline(field, typed)
    }

    /// A day, or as on a label a month, which stands for its last day.
    pub fn deadline(&self, field: &str, typed: &str) -> Result<Date> {
        match months::month_alone(typed) {
            None => self.day(field, typed, Looking::Ahead),
            Some(month) if month.has_short_year && month.first.year() < self.today().year() => {
                Err(invalid(format!(
                    "{field} {} could be a past month, or a day with no year. Use YYYY-MM-DD.",
                    quoted(typed)
                )))
            }
            Some(month) => Ok(month.first.last_of_month()),
        }
    }

    /// The day from last week to a month from now that a due date such as 12/28 could also mean.
    pub fn as_a_near_day(&self, typed: &str) -> Option<Date> {
        let first = months::month_alone(typed).filter(|it| it.has_short_year)?.first;
        let fits = |day: &Date| {
            (day.month(), i16::from(day.day())) == (first.month(), first.year() % 100)
                && day.year() != first.year()
        };
        (-7..31).map(|days| self.in_days(days)).find(fits)
    }

    /// The day within a month of today, before or after, that a day with no year names.
    pub fn in_the_near_year(&self, typed: &str) -> Option<Date> {
        let with_time = typed.trim().rsplit_once(' ').filter(|it| time_of_day(it.1).is_some());
        let (None, month, day) = months::named_day(with_time.map_or(typed, |it| it.0))? else {
            return None;
        };
        (-31..=31).map(|days| self.in_days(days)).find(|it| (it.month(), it.day()) == (month, day))
    }

    pub fn is_soon_to_come(&self, typed: &str) -> bool {
        self.in_the_near_year(typed).is_some_and(|day| day > self.today())
    }

    /// The end of a range in the past. A weekday or a day with no year that would lie before
    /// `from` follows it instead, as the range has not ended yet, unless the two look swapped.
    pub fn end_after(&self, from: Option<Date>, typed: &str) -> Result<Date> {
        let to = self.day("to", typed, Looking::Back)?;
        let looks_swapped = |from: Date| {
            weekday(typed).is_none() && from.year() == to.year() && from.month() - to.month() < 6
        };
        match from.filter(|from| *from > to && follows_the_start(typed) && !looks_swapped(*from)) {
            Some(from) => self.on(from).day("to", typed, Looking::Ahead),
            None => Ok(to),
        }
    }

    /// `from` defaults to today and `to` to `days` after `from`. A weekday in `to`, or a day
    /// with no year, follows `from`. Such a day in `from` may be in the month just gone.
    pub fn range(&self, from: Option<&str>, to: Option<&str>, days: i64) -> Result<(Date, Date)> {
        let ahead = self.optional_day("from", from, Looking::Ahead)?.unwrap_or(self.today());
        let fixed_end = to.filter(|to| !follows_the_start(to));
        let fixed_end = self.optional_day("to", fixed_end, Looking::Ahead)?;
        let near = from.and_then(|it| self.in_the_near_year(it));
        let from = near.filter(|_| fixed_end.is_none_or(|end| end < ahead)).unwrap_or(ahead);
        let start = self.on(from);
        // An end just before the start is a slip, unless it closes the year or twelve whole months.
        let closes_a_year =
            |end: Date| end == end.last_of_year() || (from.day() == 1 && end == start.in_days(-1));
        let swapped_end = to.and_then(|it| start.in_the_near_year(it));
        let swapped_end = swapped_end.filter(|end| *end < from && !closes_a_year(*end));
        let to = match (fixed_end.or(swapped_end), to) {
            (Some(end), _) => end,
            (None, Some(to)) => start.day("to", to, Looking::Ahead)?,
            (None, None) => start.in_days(days),
        };
        ordered(from, to)?;
        Ok((from, to))
    }

    /// The day, and the time if one was given.
    pub fn read(&self, field: &str, typed: &str, looking: Looking) -> Result<(Date, Option<Time>)> {
        let text = typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let refuse = |cause: &str| invalid(format!("{field} {} {cause}", quoted(typed)));
        let (day, time) = if text == "now" {
            (self.today(), Some(self.now.time()))
        } else if let Ok(instant) = text.parse::<Timestamp>() {
            let local = self.zone.to_datetime(instant);
            (local.date(), Some(local.time()))
        } else if let Ok(local) = text.parse::<DateTime>()
            && text.contains(':')
        {
            (local.date(), Some(local.time()))
        } else if let Some(time) = time_of_day(&text) {
            (self.today(), Some(time))
        } else if let Some((day, time)) = text.rsplit_once(' ')
            && let Some(time) = time_of_day(time)
        {
            (self.day_alone(day, looking).map_err(refuse)?, Some(time))
        } else {
            (self.day_alone(&text, looking).map_err(refuse)?, None)
        };
        if day.year() < 1900 || day > NEVER {
            return Err(refuse("is out of range. Use a year from 1900 to 2999."));
        }
        Ok((day, time))
    }

    fn day_alone(&self, text: &str, looking: Looking) -> std::result::Result<Date, &'static str> {
        match text {
            "today" => return Ok(self.today()),
            "tomorrow" => return Ok(self.in_days(1)),
            "yesterday" => return Ok(self.in_days(-1)),
            "never" => return Err("is only for the due date of stock. Give a day."),
            _ => {}
        }
        if let Some(wanted) = weekday(text) {
            let today = self.today().weekday();
            return Ok(match looking {
                Looking::Ahead => self.in_days(wanted.since(today).into()),
                Looking::Back => self.in_days((-today.since(wanted)).into()),
            });
        }
        if let Some((word, rest)) = text.split_once(' ') {
            match word {
                "this" if weekday(rest).is_some() => return self.day_alone(rest, looking),
                "next" if weekday(rest).is_some() => {
                    return self.on(self.in_days(1)).day_alone(rest, Looking::Ahead);
                }
                "last" if weekday(rest).is_some() => {
                    return self.on(self.in_days(-1)).day_alone(rest, Looking::Back);
                }
                _ => {}
            }
        }
        let distance = match (text.strip_prefix("in "), text.strip_suffix(" ago")) {
            (Some(ahead), _) => Some(offset(ahead)),
            (_, Some(back)) => Some(offset(back).map(Span::negate)),
            _ => text.starts_with(['+', '-']).then(|| offset(text)),
        };
        if let Some(span) = distance {
            return span.and_then(|span| self.today().checked_add(span).ok()).ok_or(NOT_A_DATE);
        }
        match months::named_day(text) {
            Some((Some(year), month, day)) => Date::new(year, month, day).map_err(|_| NO_SUCH_DAY),
            Some((None, month, day)) => self.nearest(month, day, looking).ok_or(NO_SUCH_DAY),
            None if months::month_alone(text).is_some() => Err("is no single day. Use YYYY-MM-DD."),
            None => calendar_date(text),
        }
    }

    /// Leap days can lie eight years apart.
    fn nearest(&self, month: i8, day: i8, looking: Looking) -> Option<Date> {
        let (today, step) = (self.today(), if looking == Looking::Ahead { 1 } else { -1 });
        let mut days =
            (0..=8).filter_map(|it| Date::new(today.year() + it * step, month, day).ok());
        days.find(|day| if looking == Looking::Ahead { *day >= today } else { *day <= today })
    }
}

const NO_SUCH_DAY: &str = "is not a day in the calendar.";
const NOT_A_DATE: &str =
    "is not a date. Use YYYY-MM-DD, today, tomorrow, yesterday, +3d, -2w or a weekday.";

fn follows_the_start(to: &str) -> bool {
    weekday(to).is_some() || matches!(months::named_day(to), Some((None, ..)))
}

pub fn ordered(from: Date, to: Date) -> std::result::Result<(), Problem> {
    if from > to {
        return Err(invalid(format!(
            "from ({from}) is after to ({to}). Swap them, or give both as YYYY-MM-DD."
        )));
    }
    Ok(())
}

pub fn weekday(text: &str) -> Option<Weekday> {
    let text = text.trim().to_lowercase();
    let index = WEEKDAYS.iter().position(|name| text.len() >= 3 && name.starts_with(&text))?;
    Weekday::from_monday_zero_offset(i8::try_from(index).ok()?).ok()
}

pub fn weekday_name(day: Weekday) -> &'static str {
    WEEKDAYS.get(usize::from(day.to_monday_zero_offset().unsigned_abs())).unwrap_or(&"")
}

fn offset(text: &str) -> Option<Span> {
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

fn calendar_date(text: &str) -> std::result::Result<Date, &'static str> {
    let parts: Vec<&str> = text.split(['-', '.', '/']).map(str::trim).collect();
    let numbers: Vec<i16> = parts.iter().filter_map(|part| part.parse().ok()).collect();
    let (&[first, _, last], &[a, b, c]) = (parts.as_slice(), numbers.as_slice()) else {
        return Err(NOT_A_DATE);
    };
    let (year, month, day) = match (first.len(), last.len()) {
        (4, _) => (a, b, c),
        // Only the dotted form is day-first everywhere.
        (_, 4) if text.contains('.') || a > 12 || a == b => (c, b, a),
        (_, 4) if b > 12 => (c, a, b),
        (_, 4) => return Err("could be day first or month first. Use YYYY-MM-DD."),
        _ => return Err("needs a four-digit year. Use YYYY-MM-DD."),
    };
    let small = |number: i16| i8::try_from(number).unwrap_or(0);
    Date::new(year, small(month), small(day)).map_err(|_| NO_SUCH_DAY)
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
mod tests {
    use super::*;

    /// A Friday.
    fn clock() -> Clock {
        Clock { now: date(2026, 3, 6).into(), ..Clock::default() }
    }

    #[test]
    fn a_day_in_words_looks_the_way_that_its_field_does() {
        for (typed, ahead, back) in [
            ("24 Dec 2027", "2027-12-24", "2027-12-24"),
            ("December 24th, 2027", "2027-12-24", "2027-12-24"),
            ("24-DEC-27", "2027-12-24", "2027-12-24"),
            ("Dec 24", "2026-12-24", "2025-12-24"),
            ("the 2nd of Sept.", "2026-09-02", "2025-09-02"),
            ("6. März", "2026-03-06", "2026-03-06"),
            ("1er août", "2026-08-01", "2025-08-01"),
            ("5 mrt 18:30", "2027-03-05", "2026-03-05"),
            ("Feb 29", "2028-02-29", "2024-02-29"),
            ("12/24/2027", "2027-12-24", "2027-12-24"),
            ("this Friday", "2026-03-06", "2026-03-06"),
            ("next friday", "2026-03-13", "2026-03-13"),
            ("next sat", "2026-03-07", "2026-03-07"),
            ("last friday", "2026-02-27", "2026-02-27"),
            ("in 3 days", "2026-03-09", "2026-03-09"),
            ("2 weeks ago", "2026-02-20", "2026-02-20"),
        ] {
            let read = |looking| clock().day("day", typed, looking).unwrap().to_string();
            assert_eq!([read(Looking::Ahead), read(Looking::Back)], [ahead, back], "{typed}");
        }
    }

    #[test]
    fn only_a_due_date_can_be_a_month() {
        for typed in ["2028-02", "02/28", "2/2028", "02.2028", "Feb 2028", "février 2028"] {
            assert_eq!(clock().due("due", typed), Ok(date(2028, 2, 29)), "{typed}");
            assert!(clock().day("day", typed, Looking::Ahead).is_err(), "{typed}");
        }
    }

    #[test]
    fn a_month_may_also_be_a_day_that_is_near() {
        let clock = clock().on(jiff::civil::date(2026, 12, 26));
        let near = |typed| clock.as_a_near_day(typed).map(|day| day.to_string());
        assert_eq!(near("12/28").as_deref(), Some("2026-12-28"));
        assert_eq!([near("03/27"), near("12/2028"), near("12/26")], [None, None, None]);
    }

    #[test]
    fn a_day_with_no_year_may_be_near_on_either_side() {
        let clock = clock().on(date(2027, 1, 1));
        for (typed, near) in [
            ("Dec 29", Some(date(2026, 12, 29))),
            ("29 Dec 18:30", Some(date(2026, 12, 29))),
            ("Jan 2", Some(date(2027, 1, 2))),
            ("Nov 15", None),
            ("Dec 29 2027", None),
            ("monday", None),
        ] {
            assert_eq!(clock.in_the_near_year(typed), near, "{typed}");
        }
    }

    #[test]
    fn what_could_mean_two_days_or_none_is_refused() {
        for typed in [
            "12/24",
            "3/4",
            "24.12.",
            "10.27",
            "13/27",
            "03/04/2027",
            "3 jui",
            "31 Feb",
            "Dec",
            "Dec 24 27 1",
            "27 Dec 24 Jan",
            "next week",
            "1 marmot",
            "3000-01",
        ] {
            assert!(clock().due("due", typed).is_err(), "{typed}");
        }
    }
}

//! The days that a question is about.

use std::fmt;

use jiff::civil::Date;
use jiff::{Span, ToSpan};
use serde::Serialize;

use super::dates::{self, Clock, Looking};
use super::months;
use crate::problem::Result;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Period {
    pub from: Date,
    pub to: Date,
}

impl Period {
    /// Either end may be a day or a named period, and a named `from` alone is all of that period.
    /// `usual` gives the first day from the last.
    pub fn past(
        clock: &Clock,
        (from, to): (Option<&str>, Option<&str>),
        usual: impl Fn(Date) -> Date,
    ) -> Result<Self> {
        let today = clock.today();
        let read = |field, typed: &str, latest| match Self::named(today, typed, latest) {
            Some(named) => Ok((named.from, named.to, true)),
            None => clock.day(field, typed, Looking::Back).map(|day| (day, day, false)),
        };
        let last_day = to.filter(|it| Self::named(today, it, today).is_none());
        let to = to.map(|it| read("to", it, today)).transpose()?;
        let is_running = last_day.is_some_and(|it| clock.is_soon_to_come(it));
        let latest = to.filter(|_| !is_running).map_or(today, |(_, last, _)| last.min(today));
        let from = from.map(|it| read("from", it, latest)).transpose()?;
        let end = to.or(from.filter(|(.., is_named)| *is_named)).map_or(today, |(_, last, _)| last);
        let start = from.map_or_else(|| usual(end.min(today)), |(first, ..)| first);
        let end = last_day.map_or(Ok(end), |typed| clock.end_after(Some(start), typed))?;
        dates::ordered(start, end)?;
        // Days that are still to come would make the period before look dearer.
        Ok(Self { from: start, to: end.min(today.max(start)) })
    }

    /// A week from today unless told otherwise.
    pub fn ahead(clock: &Clock, from: Option<&str>, to: Option<&str>) -> Result<Self> {
        // The month that is nearest, and for `to` the first that does not end before the start.
        let today = clock.today();
        let start = from.and_then(|it| Self::named(today, it, today.saturating_add(6.months())));
        let first = start.map(|it| it.from).or_else(|| clock.in_the_near_year(from?));
        let latest = first.unwrap_or(today).saturating_add(11.months());
        let end = to.and_then(|it| Self::named(today, it, latest));
        let from = start.map(|it| it.from.to_string()).or(from.map(str::to_owned));
        let to = end
            .or(start.filter(|_| to.is_none()))
            .map(|it| it.to.to_string())
            .or(to.map(str::to_owned));
        let (from, to) = clock.range(from.as_deref(), to.as_deref(), 6)?;
        Ok(Self { from, to })
    }

    /// "last month", "this week", "last 30 days", "november", "2026-11" or "2026". Weeks start on
    /// Monday. A month's name is the last such month that has begun by `latest`.
    fn named(today: Date, typed: &str, latest: Date) -> Option<Self> {
        let text = typed.to_lowercase().replace('_', " ");
        let year = |year: i16| Some((Date::new(year, 1, 1).ok()?, 1.year()));
        let (from, span): (Date, Span) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [which, unit @ ("week" | "month" | "year")] => {
                let steps = (-1..).zip(["last", "this", "next"]).find(|(_, it)| *it == which)?.0;
                let (start, span) = match unit {
                    "week" => (today - today.weekday().to_monday_zero_offset().days(), 1.week()),
                    "month" => (today.first_of_month(), 1.month()),
                    _ => year(today.year())?,
                };
                (start.checked_add(span * steps).ok()?, span)
            }
            [which @ ("last" | "past" | "next"), count, unit] => {
                let span: Span =
                    format!("{count} {unit}").parse().ok().filter(|it: &Span| it.is_positive())?;
                let eve = if which == "next" { today.yesterday() } else { today.checked_sub(span) };
                let from = eve.and_then(Date::tomorrow).ok()?;
                let to = if which == "next" { today.checked_add(span).ok()? } else { today };
                return Some(Self { from, to });
            }
            [digits] if let Ok(number @ 1900..=2998) = digits.parse() => year(number)?,
            _ if let Some(month) = months::month_name(&text) => (
                Date::new(latest.year() - i16::from(month > latest.month()), month, 1).ok()?,
                1.month(),
            ),
            _ => (months::month_alone(&text).filter(|it| !it.has_short_year)?.first, 1.month()),
        };
        Some(Self { from, to: from.checked_add(span).ok()?.yesterday().ok()? })
    }

    pub fn contains(self, day: Option<Date>) -> bool {
        day.is_some_and(|day| (self.from..=self.to).contains(&day))
    }

    pub fn months(self) -> impl Iterator<Item = Date> {
        self.from.first_of_month().series(1.month()).take_while(move |first| *first <= self.to)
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

#[test]
fn periods_are_read_as_people_mean_them() {
    // A Friday.
    let clock = Clock::default().on(Date::constant(2026, 3, 6));
    #[rustfmt::skip]
    let table = [
        ("", "", "2026-02-05 to 2026-03-06", "2026-01-06 to 2026-02-04"),
        ("last month", "", "2026-02-01 to 2026-02-28", "2026-01-01 to 2026-01-31"),
        ("This Month", "", "2026-03-01 to 2026-03-06", "2026-02-01 to 2026-02-06"),
        ("last week", "", "2026-02-23 to 2026-03-01", "2026-02-16 to 2026-02-22"),
        ("november", "2026-01", "2025-11-01 to 2026-01-31", "2025-08-01 to 2025-10-31"),
        ("2025", "", "2025-01-01 to 2025-12-31", "2024-01-01 to 2024-12-31"),
        ("last 30 days", "", "2026-02-05 to 2026-03-06", "2026-01-06 to 2026-02-04"),
        ("past 2 weeks", "", "2026-02-21 to 2026-03-06", "2026-02-07 to 2026-02-20"),
        ("february", "april", "2025-02-01 to 2025-04-30", "2024-11-01 to 2025-01-31"),
        ("monday", "", "2026-03-02 to 2026-03-06", "2026-02-25 to 2026-03-01"),
        ("", "2026-01-30", "2026-01-01 to 2026-01-30", "2025-12-01 to 2025-12-30"),
    ];
    let past = |from: &str, to: &str| {
        let [from, to] = [from, to].map(|it| Some(it).filter(|it| !it.is_empty()));
        Period::past(&clock, (from, to), |last| last - 29.days())
    };
    for (from, to, period, before) in table {
        let found = past(from, to).unwrap();
        assert_eq!([found, found.before()].map(|it| it.to_string()), [period, before], "{from}");
    }
    assert!(
        past("tomorrow", "").is_err() && past("soon", "").is_err() && past("2026", "2025").is_err()
    );
    for (from, to, period) in [
        (Some("next week"), None, "2026-03-09 to 2026-03-15"),
        (Some("april"), None, "2026-04-01 to 2026-04-30"),
        (Some("december"), None, "2025-12-01 to 2025-12-31"),
        (None, Some("january"), "2026-03-06 to 2027-01-31"),
        (None, Some("next 10 days"), "2026-03-06 to 2026-03-16"),
    ] {
        assert_eq!(Period::ahead(&clock, from, to).unwrap().to_string(), period);
    }
}

#[test]
fn a_range_may_have_begun_and_not_ended() {
    // A Friday.
    let clock = Clock::default().on(Date::constant(2027, 1, 1));
    for (from, to, past, ahead) in [
        ("Dec 28", "Jan 3", "2026-12-28 to 2027-01-01", "2026-12-28 to 2027-01-03"),
        ("2026-12-28", "Jan 3", "2026-12-28 to 2027-01-01", "2026-12-28 to 2027-01-03"),
        ("Dec 28", "Dec 30", "2026-12-28 to 2026-12-30", "2026-12-28 to 2026-12-30"),
        ("december", "Jan 3", "2026-12-01 to 2027-01-01", "2026-12-01 to 2027-01-03"),
        ("monday", "sunday", "2026-12-28 to 2027-01-01", "2027-01-04 to 2027-01-10"),
        ("Jan 1", "Dec 31", "2027-01-01 to 2027-01-01", "2027-01-01 to 2027-12-31"),
        ("Oct 1", "Oct 3", "2026-10-01 to 2026-10-03", "2027-10-01 to 2027-10-03"),
    ] {
        let found = [
            Period::past(&clock, (Some(from), Some(to)), |last| last),
            Period::ahead(&clock, Some(from), Some(to)),
        ];
        assert_eq!(found.map(|it| it.unwrap().to_string()), [past, ahead], "{from} to {to}");
    }
    for (from, to) in [("today", "yesterday"), ("Dec 30", "Dec 28"), ("Dec 20", "Oct 1")] {
        assert!(Period::past(&clock, (Some(from), Some(to)), |last| last).is_err(), "{from}");
    }
    for (from, to, ahead) in [
        ("Dec 15", "december", "2026-12-15 to 2026-12-31"),
        ("Dec 15", "january", "2026-12-15 to 2027-01-31"),
        ("Dec 20", "Oct 1", "2026-12-20 to 2027-10-01"),
        ("Mar 1", "Feb 29", "2027-03-01 to 2028-02-29"),
        ("Jan 4", "Dec 31", "2027-01-04 to 2027-12-31"),
        ("Apr 1", "Mar 31", "2027-04-01 to 2028-03-31"),
        ("Dec 20", "+1w", "2026-12-20 to 2027-01-08"),
        ("Dec 20", "2027-12-27", "2027-12-20 to 2027-12-27"),
        ("Dec 20", "27 Dec 2027", "2027-12-20 to 2027-12-27"),
    ] {
        assert_eq!(Period::ahead(&clock, Some(from), Some(to)).unwrap().to_string(), ahead);
    }
}

#[test]
fn an_end_just_before_the_start_is_not_put_off_by_a_year() {
    let clock = Clock::default().on(Date::constant(2026, 12, 31));
    for (from, to) in [
        (Some("Dec 30"), "Dec 28"),
        (Some("Jan 5"), "Jan 2"),
        (Some("Jan 3"), "Dec 28"),
        (Some("June 9"), "June 2"),
        (Some("monday"), "Jan 3"),
        (None, "Dec 30"),
    ] {
        assert!(Period::ahead(&clock, from, Some(to)).is_err(), "{from:?} to {to}");
    }
}

#[test]
fn a_month_runs_up_to_a_day_that_is_soon_to_come() {
    let clock = Clock::default().on(Date::constant(2026, 12, 31));
    for (from, period) in
        [("december", "2026-12-01 to 2026-12-31"), ("january", "2026-01-01 to 2026-01-03")]
    {
        let found = Period::past(&clock, (Some(from), Some("Jan 3")), |last| last);
        assert_eq!(found.unwrap().to_string(), period);
    }
}

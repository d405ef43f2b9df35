//! Takes Grocy's clock out of a transcript, and puts it back byte for byte.
//!
//! `‹today+3›` is counted from the day of the run. Every other `‹mark›` takes the next of the run's
//! readings, which are kept apart so that a diff shows what happened and not when.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use regex::{Captures, Regex};

/// The days that stories count from today. Beyond them lie fixed dates, such as 2999-12-31.
const NEAR: RangeInclusive<i32> = -200..=1000;

static CANDIDATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?<week>"name":"\d{4}-\d\d","description")
        | (?<utc>"time_utc":"[^"]+")
        | (?<unix>"timestamp":\d+)
        | (?<weekday>"weekday":"[a-z]+")
        | (?<zone>Etc\\?/GMT[+-]\d+)
        | (?<stamp>\d{8}T\d{6}Z)
        | (?<date>\d{4}-\d\d-\d\d)
        | (?<time>\d\d:\d\d(?::\d\d)?)
        | (?<compact>DATE:\d{8})
        | (?<names>"names_seen":"n[0-9a-f]{6}")
        | (?<quote>‹)"#;
    Regex::new(&pattern.replace(r"\d", "[0-9]")).expect("a pattern")
});

pub struct Clock<'a> {
    pub zone: TimeZone,
    /// In Unix seconds: when Grocy was seeded, and when the story ran.
    pub spans: [RangeInclusive<i64>; 2],
    /// The story's steps.
    pub words: &'a str,
}

impl Clock<'_> {
    fn local(&self, second: i64) -> DateTime {
        self.zone.to_datetime(Timestamp::from_second(second).expect("a time of the run"))
    }

    fn today(&self) -> Date {
        self.local(*self.spans[1].start()).date()
    }

    fn day_mark(&self, date: Date) -> Option<String> {
        // A yearly chore comes back on the anniversaries of the date that the story names.
        let named = if self.words.contains("yearly") { "-%m-%d" } else { "%F" };
        let days = (date - self.today()).get_days();
        (NEAR.contains(&days) && !self.words.contains(&date.strftime(named).to_string()))
            .then(|| if days == 0 { "today".into() } else { format!("today{days:+}") })
    }

    /// `time` is HH:MM or HH:MM:SS.
    fn time_mark(&self, time: &str) -> Option<String> {
        let mut seconds = self.spans.iter().cloned().flatten();
        let is_read = seconds.any(|second| self.local(second).time().to_string().starts_with(time));
        is_read.then(|| if time.len() == 5 { "hh:mm" } else { "hh:mm:ss" }.into())
    }

    /// A calendar's times are in UTC, so they are marked as what they are in Grocy's zone.
    fn stamp_mark(&self, stamp: &str) -> Option<String> {
        let local = self.zone.to_datetime(stamp.parse().ok()?);
        let (date, time) = (local.date(), local.time().to_string());
        let day = self.day_mark(date).unwrap_or(date.to_string());
        Some(format!("UTC of {day} {}", self.time_mark(&time).unwrap_or(time)))
    }

    /// The text with marks, and the readings that [`unmask`] needs.
    pub fn mask(&self, text: &str) -> (String, String) {
        let mut readings: Vec<(String, usize)> = Vec::new();
        let mut times = std::collections::HashMap::new();
        let masked = CANDIDATE.replace_all(text, |found: &Captures| {
            let (whole, is) = (&found[0], |name| found.name(name).is_some());
            let between = |start: &str, end: &str| &whole[start.len()..whole.len() - end.len()];
            let (value, mark) = match () {
                _ if is("date") => {
                    let mark = whole.parse().ok().and_then(|date| self.day_mark(date));
                    return mark.map_or(whole.to_owned(), |mark| format!("‹{mark}›"));
                }
                _ if is("time") => {
                    let known = times.entry(whole.to_owned());
                    (whole, known.or_insert_with(|| self.time_mark(whole)).clone())
                }
                _ if is("compact") => {
                    let day = between("DATE:", "");
                    let mark = day.parse().ok().and_then(|date| self.day_mark(date));
                    (day, mark.map(|mark| format!("digits of {mark}")))
                }
                _ if is("stamp") => (whole, self.stamp_mark(whole)),
                _ if is("week") => {
                    (between(r#""name":""#, r#"","description""#), Some("week".into()))
                }
                _ if is("utc") => (between(r#""time_utc":""#, "\""), Some("UTC".into())),
                _ if is("unix") => (between(r#""timestamp":"#, ""), Some("Unix time".into())),
                _ if is("weekday") => {
                    let day = between(r#""weekday":""#, "\"");
                    let is_today =
                        self.today().strftime("%A").to_string().eq_ignore_ascii_case(day);
                    (day, is_today.then(|| "weekday of today".into()))
                }
                _ if is("names") => {
                    (between(r#""names_seen":""#, "\""), Some("the day's mark".into()))
                }
                _ if is("zone") => (whole, Some("zone".into())),
                _ => (whole, Some("quote".into())),
            };
            let Some(mark) = mark else { return whole.to_owned() };
            match readings.last_mut() {
                Some((last, count)) if last == value => *count += 1,
                _ => readings.push((value.to_owned(), 1)),
            }
            whole.replacen(value, &format!("‹{mark}›"), 1)
        });
        let runs = readings.iter().map(|(value, count)| match count {
            1 => format!(",{value}"),
            _ => format!(",{value}*{count}"),
        });
        (masked.into_owned(), self.today().to_string() + &runs.collect::<String>())
    }
}

pub fn unmask(text: &str, readings: &str) -> Result<String> {
    let mut runs = readings.split(',');
    let today: Date = runs.next().unwrap_or_default().parse()?;
    let mut values = runs.flat_map(|run| {
        let (value, count) = run.split_once('*').unwrap_or((run, "1"));
        std::iter::repeat_n(value, count.parse().unwrap_or(0))
    });
    let mut pieces = text.split('‹');
    let mut real = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (mark, rest) = piece.split_once('›').context("a mark has no end")?;
        match mark.strip_prefix("today") {
            Some("") => real += &today.to_string(),
            Some(days) => real += &(today + days.parse::<i16>()?.days()).to_string(),
            None => real += values.next().context("there are more marks than readings")?,
        }
        real += rest;
    }
    ensure!(values.next().is_none(), "there are more readings than marks");
    Ok(real)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(zone: i8, start: &str, words: &str, text: &str) -> String {
        let start = start.parse::<Timestamp>().unwrap().as_second();
        let zone = TimeZone::fixed(jiff::tz::offset(zone));
        let clock = Clock { zone, spans: [start - 60..=start - 50, start..=start + 2], words };
        let (masked, readings) = clock.mask(text);
        assert_eq!(unmask(&masked, &readings).unwrap(), text);
        masked
    }

    #[test]
    fn another_day_hour_and_zone_give_the_same_text() {
        let first = masked(
            -12,
            "2026-12-25T09:41:00Z",
            "",
            r#"2026-12-24 21:40:05, 21:40:05, 21:41, 2026-12-27 09:00:00, 20261225T210000Z DATE:20261223 "weekday":"thursday"
               Etc\/GMT+12 "time_utc":"2026-12-25 09:41:01","timestamp":1798191661 "name":"2026-51","description""#,
        );
        let second = masked(
            14,
            "2027-03-01T14:00:00Z",
            "",
            r#"2027-03-02 03:59:01, 03:59:02, 04:00, 2027-03-05 09:00:00, 20270302T190000Z DATE:20270301 "weekday":"tuesday"
               Etc\/GMT-14 "time_utc":"2027-03-01 14:00:00","timestamp":1803909600 "name":"2027-09","description""#,
        );
        assert_eq!(first, second);
        assert!(first.starts_with(
            "‹today› ‹hh:mm:ss›, ‹hh:mm:ss›, ‹hh:mm›, ‹today+3› 09:00:00, ‹UTC of today+1 09:00:00›"
        ));
    }

    #[test]
    fn dates_that_do_not_follow_from_today_stay() {
        let text = "2999-12-31 2026-01-05 2027-02-30 2027-12-24";
        assert_eq!(masked(0, "2026-12-25T09:41:00Z", "due on 2027-12-24", text), text);
        assert_eq!(masked(0, "2026-12-25T09:41:00Z", "yearly from 2025-12-24", text), text);
    }

    #[test]
    fn household_text_that_looks_like_a_mark_survives() {
        masked(0, "2026-12-25T09:41:00Z", "", "‹today› ‹‹ ›");
    }

    #[test]
    fn readings_of_another_text_are_refused() {
        assert!(unmask("‹hh:mm› ‹hh:mm›", "2026-12-24,21:41").is_err());
        assert!(unmask("‹hh:mm›", "2026-12-24,21:41*2").is_err());
    }
}

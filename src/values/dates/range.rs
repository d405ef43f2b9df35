//! The days that a question is about. Each end may be a day or a period.

use jiff::civil::{Date, Time};

use super::expression::{Expression, Typed};
use super::resolve::{NEAR_DAYS, Reading};
use super::{Clock, Looking};
use crate::problem::{Problem, Result, invalid};
use crate::values::Period;

/// Which end of a range a date is.
#[derive(Clone, Copy, PartialEq)]
pub enum Bound {
    From,
    To,
}

impl Clock {
    /// A range of what is due or planned. It starts today and ends `usual_days` after its start,
    /// unless told otherwise.
    pub fn days_ahead(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        usual_days: i64,
    ) -> Result<Period> {
        let (from, to) = self.range(from.or(Some("today")), to, Looking::Ahead)?;
        let from = from.unwrap_or(self.today());
        Ok(Period { from, to: to.unwrap_or(self.on(from).in_days(usual_days)) })
    }

    /// A range of what has happened. `usual_start` gives the first day from the last.
    pub fn days_back(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        usual_start: impl Fn(Date) -> Date,
    ) -> Result<Period> {
        let (today, (from, to)) = (self.today(), self.range(from, to, Looking::Back)?);
        let to = to.unwrap_or(today);
        let from = from.unwrap_or_else(|| usual_start(to.min(today)));
        if from > to {
            return Err(reversed(from, to));
        }
        // Days that are still to come would make the period before look dearer.
        Ok(Period { from, to: to.min(today.max(from)) })
    }

    /// The first and the last day, as far as they are given. A period in `from` alone gives both.
    pub fn range(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        looking: Looking,
    ) -> Result<(Option<Date>, Option<Date>)> {
        let parse = |field, text| {
            let typed = self.parse((field, text), looking, true)?;
            typed.refuse_never().map(|()| typed)
        };
        let from = from.map(|text| parse("from", text)).transpose()?;
        let to = to.map(|text| parse("to", text)).transpose()?;
        Ok(match (from, to) {
            (None, None) => (None, None),
            (None, Some(to)) => (None, Some(self.alone(&to, Bound::To, looking)?.to)),
            (Some(from), None) => {
                let days = self.alone(&from, Bound::From, looking)?;
                (Some(days.from), from.expression.is_period().then_some(days.to))
            }
            (Some(from), Some(to)) => {
                let first = self.start(&from, &to, looking)?;
                (Some(first), Some(self.end(first, &to, looking)?))
            }
        })
    }

    /// The days that a filter compares with, and the time if one was given.
    pub fn bound(
        &self,
        (field, text): (&str, &str),
        bound: Bound,
        looking: Looking,
    ) -> Result<(Period, Option<Time>)> {
        let typed = self.parse((field, text), looking, true)?;
        Ok((self.alone(&typed, bound, looking)?, typed.time))
    }

    /// One end, read without regard to the other.
    fn alone(&self, typed: &Typed, bound: Bound, looking: Looking) -> Result<Period> {
        match (self.reading(typed, looking)?, bound) {
            (Reading::Plain(days), _) | (Reading::Either { next: days, .. }, Bound::To) => Ok(days),
            // Nothing has happened since a day that is still to come.
            (Reading::Either { last, .. }, Bound::From) if looking == Looking::Back => Ok(last),
            (Reading::Either { last, next }, Bound::From) => {
                Err(typed.question(last.from, next.from))
            }
        }
    }

    /// A start that recurs is the last one before the end, where the end is fixed and gives it its
    /// year, or has passed before the start's usual reading.
    fn start(&self, from: &Typed, to: &Typed, looking: Looking) -> Result<Date> {
        let usual = self.alone(from, Bound::From, looking).map(|days| days.from);
        let end = self.alone(to, Bound::To, looking)?.to;
        let end_can_follow =
            self.occurrences(to.expression, looking, self.today()).iter().any(|it| it.to > end);
        let is_pulled = match looking {
            Looking::Back => !end_can_follow && usual.as_ref().is_ok_and(|usual| *usual > end),
            _ => from.expression.lacks_its_year() && matches!(to.expression, Expression::Day(_)),
        };
        let all = self.occurrences(from.expression, looking, end);
        let Some(before) = all.iter().rfind(|it| it.from <= end).filter(|_| is_pulled) else {
            return usual;
        };
        let just_after = |it: &&Period| it.from > end && it.days_from(end) <= NEAR_DAYS;
        match all.iter().find(just_after).filter(|_| from.expression.lacks_its_year()) {
            Some(after) if !is_rest_of_a_year(before.from, end) => Err(reversed(after.from, end)),
            _ => Ok(before.from),
        }
    }

    /// An end that recurs follows the start, unless the two look swapped.
    fn end(&self, first: Date, to: &Typed, looking: Looking) -> Result<Date> {
        let (today, usual) = (self.today(), self.alone(to, Bound::To, looking)?.to);
        if usual >= first && !to.expression.lacks_its_year() {
            return Ok(usual);
        }
        let all = self.occurrences(to.expression, looking, first);
        let following =
            all.iter().find(|it| it.to >= first).ok_or_else(|| reversed(first, usual))?;
        let looks_meant = |earlier: &&Period| {
            to.expression.lacks_its_year()
                && earlier.days_from(today) < following.days_from(today)
                && (looking == Looking::Back || earlier.days_from(first) <= NEAR_DAYS)
        };
        match all.iter().rfind(|it| it.to < first).filter(looks_meant) {
            Some(earlier) if !is_rest_of_a_year(first, following.to) => {
                Err(reversed(first, earlier.to))
            }
            _ => Ok(following.to),
        }
    }
}

/// Up to 31 December, or twelve whole months. Such a long range is no slip.
fn is_rest_of_a_year(from: Date, to: Date) -> bool {
    let closes_twelve_months =
        to.tomorrow().is_ok_and(|it| it.day() == 1 && it.month() == from.month());
    to == from.last_of_year() || (from.day() == 1 && closes_twelve_months)
}

fn reversed(from: Date, to: Date) -> Problem {
    invalid(format!("from ({from}) is after to ({to}). Swap them, or give both as YYYY-MM-DD."))
}

//! The days of one plan, in the order given. Weekdays run forward from the first weekday, so a plan
//! for Monday to Sunday that is made on a Saturday lies wholly in the week to come.

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};

use super::expression::{Expression, Which};
use super::{Clock, Looking, days_between};
use crate::problem::Result;

/// A plan may leave out a day and still be one run of days.
const LONGEST_STEP: i64 = 2;

#[derive(Default)]
pub struct PlannedDays {
    first: Option<Date>,
    /// The call has named the week, so no weekday is in doubt.
    is_named: bool,
    /// The days that weekdays with no "next" have stood for.
    plain: Vec<Date>,
    latest: Option<Date>,
}

impl PlannedDays {
    pub fn starting(first: Date) -> Self {
        Self { first: Some(first), is_named: true, ..Self::default() }
    }

    pub fn read(&mut self, clock: &Clock, field: &str, text: &str) -> Result<Date> {
        let typed = clock.parse((field, text), Looking::Ahead, false)?;
        let alone = clock.one_day(&typed, Looking::Ahead)?;
        let Expression::Weekday(weekday, which) = typed.expression else { return Ok(alone) };
        let first = match which {
            Some(Which::Last) => return Ok(alone),
            _ => *self.first.get_or_insert(alone),
        };
        let in_run = first.saturating_add(weekday.since(first.weekday()).days());
        let day = match which {
            None => in_run,
            Some(Which::Next) if self.plain.contains(&in_run.max(alone)) => {
                in_run.max(alone).saturating_add(1.week())
            }
            Some(Which::Next) => in_run.max(alone),
            _ => alone,
        };
        if day == in_run && day != alone && self.jumps_to(day, first) {
            return Err(typed.question(alone, day));
        }
        self.plain.extend(Some(day).filter(|_| which != Some(Which::Next)));
        self.latest = self.latest.max(Some(day));
        Ok(day)
    }

    /// "Friday and Thursday" may be said in any order, unlike "Friday, Sunday and Tuesday".
    fn jumps_to(&self, day: Date, first: Date) -> bool {
        let goes_back = |start: Weekday| day.weekday().since(start) < first.weekday().since(start);
        !self.is_named
            && goes_back(Weekday::Monday)
            && goes_back(Weekday::Sunday)
            && self.latest.is_some_and(|latest| days_between(latest, day) > LONGEST_STEP)
    }
}

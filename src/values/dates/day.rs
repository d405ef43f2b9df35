//! One day to store. It is the day that was meant, or a question.

use jiff::civil::{Date, Time};

use super::expression::{Expression, Typed};
use super::resolve::Reading;
use super::{Clock, Looking, NEVER};
use crate::problem::{Code, Result};

impl Clock {
    pub fn day(&self, field: &str, text: &str, looking: Looking) -> Result<Date> {
        Ok(self.day_and_time(field, text, looking)?.0)
    }

    /// The day, and the time if one was given.
    pub fn day_and_time(
        &self,
        field: &str,
        text: &str,
        looking: Looking,
    ) -> Result<(Date, Option<Time>)> {
        let typed = self.parse((field, text), looking, false)?;
        Ok(self.on_the_clocks(self.one_day(&typed, looking)?, typed.time))
    }

    /// The due date of stock, which is a [deadline](Self::deadline) or "never".
    pub fn due(&self, field: &str, text: &str) -> Result<Date> {
        match Typed::parse(field, text)?.expression {
            Expression::Never => Ok(NEVER),
            _ => self.deadline(field, text),
        }
    }

    /// A day, or as on a label a month with its year, which stands for its last day.
    pub fn deadline(&self, field: &str, text: &str) -> Result<Date> {
        let mut typed = self.parse((field, text), Looking::Ahead, true)?;
        if let Expression::Month(first) = typed.expression {
            typed.expression = Expression::Day(first.last_of_month());
        }
        self.one_day(&typed, Looking::Ahead)
    }

    pub(super) fn one_day(&self, typed: &Typed, looking: Looking) -> Result<Date> {
        if typed.expression.is_period() {
            return Err(typed.refusal("is a period, not a date. Give one day, as YYYY-MM-DD."));
        }
        typed.refuse_never()?;
        match self.reading(typed, looking)? {
            Reading::Plain(day) => Ok(day.from),
            Reading::Either { last, next } if looking == Looking::Back => {
                let cause = format!(
                    "is still to come ({}), or almost a year ago ({}). Send the day as YYYY-MM-DD.",
                    next.from, last.from
                );
                Err(typed.problem(Code::DateNeeded, &cause))
            }
            Reading::Either { last, next } => Err(typed.question(last.from, next.from)),
        }
    }
}

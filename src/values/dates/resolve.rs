//! Which days an expression can mean on Grocy's clock, and which of them is the likeliest.

use jiff::civil::{Date, Time, Weekday};
use jiff::{Span, ToSpan};

use super::expression::{Expression, Typed, Unit, Which};
use super::{Clock, Looking, NEVER};
use crate::problem::Result;
use crate::values::Period;

/// A day this close to today is plainly likelier than the same day in another year.
pub const NEAR_DAYS: i64 = 31;
const HALF_A_YEAR: i64 = 182;
/// Leap days can lie eight years apart.
const YEARS_AROUND: i16 = 8;

/// What a typed date means. A single day is a period of one day.
pub enum Reading {
    Plain(Period),
    /// A day with no year whose last and next occurrence are both plausible.
    Either {
        last: Period,
        next: Period,
    },
}

impl Clock {
    /// Parses an argument, and leaves no expression that is an instant or may be a day or a month.
    pub(super) fn parse<'a>(
        &self,
        (field, text): (&'a str, &'a str),
        looking: Looking,
        takes_month: bool,
    ) -> Result<Typed<'a>> {
        let mut typed = Typed::parse(field, text)?;
        match typed.expression {
            Expression::Now => typed.time = Some(self.now.time()),
            Expression::Instant(instant) => {
                let local = self.zone.to_datetime(instant);
                (typed.expression, typed.time) =
                    (Expression::Day(local.date()), Some(local.time()));
            }
            Expression::DayOrMonth(day, first) => {
                typed.expression = Expression::DayOfYear(first.month(), day);
                let could_be_month = takes_month
                    && first.year() >= self.today().year() - 1
                    && (looking != Looking::Back || first <= self.today());
                if could_be_month {
                    let day = match self.reading(&typed, looking)? {
                        Reading::Plain(day) | Reading::Either { next: day, .. } => day.from,
                    };
                    let month = first.strftime("%Y-%m");
                    return Err(typed.question(day, format!("the month {month}")));
                }
            }
            _ => {}
        }
        Ok(typed)
    }

    pub(super) fn reading(&self, typed: &Typed, looking: Looking) -> Result<Reading> {
        let today = self.today();
        let all = self.occurrences(typed.expression, looking, today);
        let last = all.iter().rfind(|it| it.from <= today).copied();
        let next = all.iter().find(|it| it.to >= today).copied();
        let (last, next) = match (last, next) {
            (Some(last), Some(next)) if last != next => (last, next),
            _ => {
                let only = last.or(next).filter(|it| it.from.year() >= 1900 && it.to <= NEVER);
                let refusal = || typed.refusal("is out of range. Use a year from 1900 to 2999.");
                return only.map(Reading::Plain).ok_or_else(refusal);
            }
        };
        let (ago, ahead) = (last.days_from(today), next.days_from(today));
        let either = Reading::Either { last, next };
        Ok(Reading::Plain(match (typed.expression, looking) {
            (Expression::Weekday(..), Looking::Ahead) => next,
            (Expression::Weekday(..), _) => last,
            // The nearer day has not come yet, and the other is almost a year ago.
            (Expression::DayOfYear(..), Looking::Back) if ahead <= NEAR_DAYS => return Ok(either),
            (_, Looking::Back) => last,
            // "Oct 3" on a pack in January may be long past, or may be next autumn.
            (Expression::DayOfYear(..), Looking::Ahead) if ago > NEAR_DAYS => match ago {
                ..=HALF_A_YEAR => return Ok(either),
                _ => next,
            },
            _ if ago < ahead => last,
            _ => next,
        }))
    }

    /// All that an expression can mean in the weeks or years around a day, the earliest first.
    pub(super) fn occurrences(
        &self,
        expression: Expression,
        looking: Looking,
        around: Date,
    ) -> Vec<Period> {
        let today = self.today();
        let years = (-YEARS_AROUND..=YEARS_AROUND).map(|step| around.year() + step);
        let (mut all, which): (Vec<Period>, _) = match expression {
            Expression::Weekday(weekday, which) => {
                let days = (-7..=7).map(|step| around.saturating_add(step.days()));
                (days.filter(|day| day.weekday() == weekday).map(Period::day).collect(), which)
            }
            Expression::DayOfYear(month, day) => {
                let days = years.filter_map(|year| Date::new(year, month, day).ok());
                (days.map(Period::day).collect(), None)
            }
            Expression::MonthOfYear(month, which) => {
                let firsts = years.filter_map(|year| Date::new(year, month, 1).ok());
                (firsts.filter_map(|first| starting(first, 1.month())).collect(), which)
            }
            _ => (Vec::from_iter(self.fixed(expression, looking)), None),
        };
        all.retain(|it| match which {
            Some(Which::Last) => it.to < today,
            Some(Which::Next) => it.from > today,
            Some(Which::This) | None => true,
        });
        all
    }

    /// For an expression that does not recur.
    fn fixed(&self, expression: Expression, looking: Looking) -> Option<Period> {
        let today = self.today();
        match expression {
            Expression::Never => Some(Period::day(NEVER)),
            Expression::Now => Some(Period::day(today)),
            Expression::Day(day) => Some(Period::day(day)),
            Expression::FromToday(span) => today.checked_add(span).ok().map(Period::day),
            Expression::Month(first) => starting(first, 1.month()),
            Expression::Year(first) => starting(first, 1.year()),
            Expression::Calendar(which, unit) => {
                let (first, span) = match unit {
                    Unit::Week => (self.start_of_week(today, looking), 1.week()),
                    Unit::Month => (today.first_of_month(), 1.month()),
                    Unit::Year => (today.first_of_year(), 1.year()),
                };
                starting(first.checked_add(span * which as i64).ok()?, span)
            }
            Expression::Past(span) => {
                Some(Period { from: today.checked_sub(span).ok()?.tomorrow().ok()?, to: today })
            }
            Expression::Coming(span) => {
                Some(Period { from: today, to: today.checked_add(span).ok()? })
            }
            _ => None,
        }
    }

    pub fn start_of_week(&self, day: Date, looking: Looking) -> Date {
        day.saturating_sub(day.weekday().since(self.first_weekday(looking)).days())
    }

    /// Where Grocy sets both, plans follow its meal plan and the past follows its calendar.
    fn first_weekday(&self, looking: Looking) -> Weekday {
        let start = self.week_start;
        let set = match looking {
            Looking::Ahead if start.meal_plan_starts_today => Some(self.today().weekday()),
            Looking::Ahead => start.meal_plan.or(start.calendar),
            _ => start.calendar.or(start.meal_plan),
        };
        set.unwrap_or(Weekday::Monday)
    }

    /// The time that was typed, as the clocks show it on that day.
    pub(super) fn on_the_clocks(&self, day: Date, time: Option<Time>) -> (Date, Option<Time>) {
        let moment = time.map(|time| self.existing(day.to_datetime(time)));
        moment.map_or((day, None), |moment| (moment.date(), Some(moment.time())))
    }
}

fn starting(first: Date, length: Span) -> Option<Period> {
    Some(Period { from: first, to: first.checked_add(length).ok()?.yesterday().ok()? })
}

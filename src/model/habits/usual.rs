//! The usual shop: what most recent weeks held.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ToSpan;
use jiff::civil::Date;

use super::{Habits, median};
use crate::model::{Household, Product};
use crate::values::Exact;
use crate::values::dates::days_between;

const WEEKS: usize = 8;
/// A forecast takes so many booked uses.
const LEAST_USES: usize = 4;

pub struct Staple<'a> {
    pub product: &'a Product,
    /// What a week that held it usually held, in stock units.
    pub amount: Exact,
    /// When it would usually be bought again.
    pub due: Date,
    /// Its uses are booked, so a forecast knows better.
    pub is_logged: bool,
    pub reason: String,
}

impl Staple<'_> {
    /// Far enough ahead for next week's shop, and not so far as to take what is bought every other week.
    pub const DUE_WITHIN_DAYS: i64 = 4;
}

impl Habits {
    /// Weeks are compared, not shops, since a quick trip for milk says nothing about the rest. A
    /// week with no purchase, such as a holiday, does not count.
    pub fn staples<'a>(&self, household: &'a Household) -> Vec<Staple<'a>> {
        let days: BTreeSet<Date> =
            self.0.values().flat_map(|it| it.bought.keys().copied()).collect();
        let Some(&latest) = days.last() else { return Vec::new() };
        // A weekly shop that comes a day early or late stays in its own week.
        let week_of = |day: Date| (days_between(day, latest) + 3) / 7;
        let weeks: BTreeSet<i64> = days.into_iter().map(week_of).collect();
        let weeks: Vec<i64> = weeks.into_iter().take(WEEKS).collect();
        let staples = self.0.iter().filter_map(|(id, habit)| {
            let product = household.products.by_id(*id).filter(|it| it.is_current)?;
            let mut by_week: BTreeMap<i64, Exact> = BTreeMap::new();
            for (day, amount) in
                habit.bought.iter().filter(|(day, _)| weeks.contains(&week_of(**day)))
            {
                *by_week.entry(week_of(*day)).or_default() += *amount;
            }
            let (held, last, gap) = (by_week.len(), *habit.bought.keys().last()?, habit.gap()?);
            // What has missed several turns is no longer bought.
            let is_dropped = days_between(last, latest) > (3 * gap).max(21);
            if held < 2 || 2 * held < weeks.len() || is_dropped {
                return None;
            }
            Some(Staple {
                product,
                amount: median(by_week.into_values())?,
                due: last.saturating_add(gap.days()),
                is_logged: habit.logs_uses() && habit.used.1 >= LEAST_USES,
                reason: format!(
                    "bought in {held} of the last {} weeks with a shop, last on {last}",
                    weeks.len()
                ),
            })
        });
        staples.collect()
    }
}

//! What was spent, beside the period before.

use std::collections::BTreeMap;

use jiff::ToSpan;

use super::Question;
use super::charts;
use super::question::Scope;
use super::question::{ROWS, currency, twelve_months_to};
use crate::chart::Chart;
use crate::grocy::arrivals;
use crate::model::prices::{money, percent};
use crate::model::stock::{Booking, BookingKind, GroupBy, Key};
use crate::tools::prelude::*;
use crate::values::Period;

#[derive(Serialize)]
pub struct Spending {
    total: Exact,
    currency: String,
    #[serde(flatten)]
    period: Period,
    before: Before,
    change_percent: Option<Exact>,
    unpriced_purchases: Option<usize>,
    /// Grocy's own report takes the surplus of a count as spent.
    found_by_counts: Option<Exact>,
    #[serde(flatten)]
    rows: Listing,
}

#[derive(Serialize)]
struct Before {
    total: Exact,
    #[serde(flatten)]
    period: Period,
}

#[derive(Serialize)]
struct SpendingRow {
    name: String,
    spent: Exact,
    before: Option<Exact>,
}

#[derive(Clone, Copy, Default)]
struct Spent {
    now: Exact,
    before: Exact,
}

pub struct Data {
    scope: Scope,
    period: Period,
    group_by: GroupBy,
    all: Spent,
    rows: Vec<(Key, Spent)>,
    unpriced: usize,
    counted: Exact,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    let household = asked.household(grocy).await?;
    let (scope, mut period) = (asked.scope(&household)?, asked.period(&household, 30.days())?);
    if asked.group_by().is_none() && asked.from.is_none() {
        period.from = twelve_months_to(period.to);
    }
    let usual = if period.months().count() > 2 { GroupBy::Month } else { GroupBy::Store };
    let (group_by, before) = (asked.group_by().unwrap_or(usual), asked.period_before(period));
    let (mut all, mut sums) = (Spent::default(), BTreeMap::<Key, Spent>::new());
    let (mut unpriced, mut counted) = (0, Exact::ZERO);
    let add = |row: Booking| {
        let (key, is_now) =
            (group_by.key(&row, household.products.by_id(row.product)), period.contains(row.day()));
        match row.kind {
            _ if !scope.covers(&row) => {}
            BookingKind::Count if period.contains(row.purchased) => counted += row.value(),
            BookingKind::Purchase if is_now => {
                unpriced += usize::from(row.known_price().is_none() && row.amount >= Exact::CRUMB);
                all.now += row.value();
                sums.entry(key).or_default().now += row.value();
            }
            BookingKind::Purchase if before.contains(row.day()) => {
                all.before += row.value();
                if group_by != GroupBy::Month {
                    sums.entry(key).or_default().before += row.value();
                }
            }
            _ => {}
        }
    };
    let rows = (arrivals(), Some(before.from));
    grocy.not_undone(rows, scope.products.as_deref(), add).await?;
    let mut rows: Vec<_> =
        sums.into_iter().filter(|(_, it)| !(it.now + it.before).is_zero()).collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.sort_by_key(|(_, it)| (-it.now, -it.before)),
    }
    Ok((household, Data { scope, period, group_by, all, rows, unpriced, counted }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<(Spending, Chart)> {
    let Data { scope, period, group_by, all, rows, unpriced, counted } = data;
    let (currency, total) = (currency(household), money(all.now));
    let chart = Chart {
        title: format!("Spending by {}, in {currency}{}", group_by.word(), scope.words),
        caption: format!(
            "{}: {} in all",
            charts::days(period),
            charts::in_money(total.float(), &currency)
        ),
        plot: charts::of_money(
            household,
            asked,
            (group_by, period),
            rows.iter().map(|(key, it)| (*key, it.now)),
        ),
    };
    let line = |(key, it): &(Key, Spent)| SpendingRow {
        name: key.name(household),
        spent: money(it.now),
        before: money(it.before).unless_zero(),
    };
    let spending = Spending {
        total,
        currency,
        period,
        before: Before { total: money(all.before), period: asked.period_before(period) },
        change_percent: percent(all.now - all.before, all.before),
        unpriced_purchases: Some(unpriced).filter(|count| *count > 0),
        found_by_counts: money(counted).unless_zero(),
        rows: asked.page(ROWS)?.fill(&rows, line),
    };
    Ok((spending, chart))
}

#[cfg(test)]
#[path = "spending_test.rs"]
mod tests;

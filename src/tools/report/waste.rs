//! What was thrown away, and what will be at today's rate.

use std::collections::BTreeMap;

use jiff::ToSpan;

use super::Question;
use super::charts;
use super::question::{Scope, currency};
use crate::catalog::routes::stock_journal;
use crate::chart::Chart;
use crate::model::forecast::{self, Usage};
use crate::model::prices::{money, percent};
use crate::model::stock::totals::{Amounts, Sums};
use crate::model::stock::{Booking, Entry, GroupBy, Key};
use crate::tools::page::brief_group;
use crate::tools::prelude::*;
use crate::values::Period;

/// Three lists share the answer.
const ROOM: [usize; 3] = [680, 460, 340];
/// How far ahead stock with no known rate of use is named.
const NEAR_DAYS: i64 = 14;

#[derive(Serialize)]
pub struct Waste {
    total: Exact,
    currency: String,
    #[serde(flatten)]
    period: Period,
    percent_of_bought: Option<Exact>,
    unpriced_bookings: Option<usize>,
    #[serde(flatten)]
    rows: Listing,
    will_spoil: Option<Listing>,
    due_soon_with_no_rate: Option<Listing>,
}

#[derive(Serialize)]
struct WasteRow {
    name: String,
    cost: Option<Exact>,
    amount: Option<Exact>,
    unit: Option<String>,
    percent_of_bought: Option<Exact>,
}

#[derive(Serialize)]
struct AtRisk {
    #[serde(flatten)]
    left: Measured,
    due: Option<Date>,
    cost: Option<Exact>,
}

fn total(amounts: &Amounts) -> Exact {
    amounts.values().copied().sum()
}

/// One product's goes by amount, and so needs no price.
fn share(key: Key, sums: &Sums) -> Option<Exact> {
    match key {
        Key::Product(_) => percent(total(&sums.spoiled), total(&sums.bought)),
        _ => percent(sums.spoiled_value.unless_zero()?, sums.spent),
    }
}

pub struct Data {
    scope: Scope,
    period: Period,
    group_by: GroupBy,
    all: Sums,
    rows: Vec<(Key, Sums)>,
    unpriced: usize,
    shelf: Shelf,
    usage: Usage,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    together!(shelf = grocy.whole_shelf(), household = asked.household(grocy));
    let (scope, period) = (asked.scope(&household)?, asked.period(&household, 1.year())?);
    let group_by = asked.group_by().unwrap_or(GroupBy::Product);
    let (mut all, mut sums, mut unpriced) = (Sums::default(), BTreeMap::<Key, Sums>::new(), 0);
    let mut usage = Usage::default();
    let add = |row: Booking| {
        usage.add(&row);
        if period.contains(row.day()) {
            let product = household.products.by_id(row.product);
            all.add(&row, product);
            sums.entry(group_by.key(&row, product)).or_default().add(&row, product);
            unpriced += usize::from(row.is_spoiled && row.known_price().is_none());
        }
    };
    let since = period.from.min(household.clock.in_days(-forecast::HISTORY_DAYS));
    grocy.not_undone((stock_journal(), Some(since)), scope.products.as_deref(), add).await?;
    let mut rows: Vec<_> = sums.into_iter().filter(|(_, it)| !it.spoiled.is_empty()).collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.sort_by_key(|(key, it)| std::cmp::Reverse((it.spoiled_value, share(*key, it)))),
    }
    Ok((household, Data { scope, period, group_by, all, rows, unpriced, shelf, usage }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<(Waste, Chart)> {
    let Data { scope, period, group_by, all, rows, unpriced, shelf, usage } = data;
    let (currency, cost) = (currency(household), money(all.spoiled_value));
    let costs = rows.iter().map(|(key, it)| (*key, it.spoiled_value));
    let chart = Chart {
        title: format!("Thrown away by {}, in {currency}{}", group_by.word(), scope.words),
        caption: format!(
            "{}: {} in all",
            charts::days(period),
            charts::in_money(cost.float(), &currency)
        ),
        plot: charts::of_money(household, asked, (group_by, period), costs),
    };
    let line = |(key, it): &(Key, Sums)| WasteRow {
        name: key.name(household),
        cost: money(it.spoiled_value).unless_zero(),
        amount: (group_by == GroupBy::Product).then(|| total(&it.spoiled)),
        unit: key.unit(household),
        percent_of_bought: share(*key, it),
    };
    let [will_spoil, no_rate] = at_risk(household, &scope, &shelf, &usage);
    let [past, foreseen, near] = ROOM;
    let more = if asked.paging.limit().is_some() { 8 } else { 1 };
    let waste = Waste {
        total: cost,
        currency,
        period,
        percent_of_bought: share(Key::None, &all),
        unpriced_bookings: Some(unpriced).filter(|count| *count > 0),
        rows: asked.page(past)?.fill(&rows, line),
        will_spoil: brief_group(foreseen * more, will_spoil),
        due_soon_with_no_rate: brief_group(near * more, no_rate),
    };
    Ok((waste, chart))
}

/// What will be left on its due date, and what is due soon with no rate to go by. Each soonest first.
fn at_risk(household: &Household, scope: &Scope, shelf: &Shelf, usage: &Usage) -> [Vec<AtRisk>; 2] {
    let (mut foreseen, mut near, mut rated) = (Vec::new(), Vec::new(), Vec::new());
    for forecast in usage.forecasts(household, shelf) {
        if let Some(left) = forecast.left_to_spoil(household, shelf) {
            foreseen.extend(left);
            rated.extend(
                products::stood_for(household, forecast.product).into_iter().map(|(it, _)| it.id),
            );
        }
    }
    for product in household.products.current().filter(|it| !rated.contains(&it.id)) {
        near.extend(shelf.entries(product.id).cloned());
    }
    let soon = Period { from: household.clock.today(), to: household.clock.in_days(NEAR_DAYS) };
    near.retain(|entry| soon.contains(entry.due));
    [foreseen, near].map(|mut entries| {
        entries.retain(|it| scope.has(it.product) && !household.features.ignores_due_dates);
        entries.sort_by_key(|entry| (entry.due, entry.product));
        let shown = |alike: &[Entry]| {
            let (first, cost) =
                (alike.first()?, alike.iter().map(|it| it.amount * it.price.unwrap_or_default()));
            let left =
                Measured::new(household, first.product, alike.iter().map(|it| it.amount).sum());
            Some(AtRisk { left, due: first.due, cost: money(cost.sum()).unless_zero() })
        };
        entries
            .chunk_by(|one, other| (one.due, one.product) == (other.due, other.product))
            .filter_map(shown)
            .collect()
    })
}

#[cfg(test)]
#[path = "waste_test.rs"]
mod tests;

//! What was thrown away, and what will be at today's rate.

use std::collections::BTreeMap;

use jiff::ToSpan;

use super::charts;
use super::question::{Question, Scope, currency};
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
struct Line {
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

pub async fn answer(home: &mut Home<'_>, asked: &Question) -> Result<(Waste, Chart)> {
    let grocy = home.grocy;
    together!(
        _read = home.read(|it| [&it.products, &it.units, &it.features, &it.clock]),
        shelf = grocy.whole_shelf()
    );
    let read = |master: &mut Master| Ok((asked.scope(master)?, asked.period(master, 1.year())?));
    let (scope, period) = home.work_out(read).await?;
    let (group_by, master) = (asked.group_by().unwrap_or(GroupBy::Product), home.master());
    let (mut all, mut sums, mut unpriced) = (Sums::default(), BTreeMap::<Key, Sums>::new(), 0);
    let mut usage = Usage::default();
    let add = |row: Booking| {
        usage.add(&row);
        if period.contains(row.day()) {
            let product = master.products.by_id(row.product);
            all.add(&row, product);
            sums.entry(group_by.key(&row, product)).or_default().add(&row, product);
            unpriced += usize::from(row.is_spoiled && row.known_price().is_none());
        }
    };
    let since = period.from.min(master.clock.in_days(-forecast::HISTORY_DAYS));
    grocy
        .standing(&master.notes, (stock_journal(), Some(since)), scope.products.as_deref(), add)
        .await?;
    let mut rows: Vec<_> = sums.into_iter().filter(|(_, it)| !it.spoiled.is_empty()).collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.order_by(|(key, it)| std::cmp::Reverse((it.spoiled_value, share(*key, it)))),
    }
    home.work_out(|master| {
        let (currency, cost) = (currency(master), money(all.spoiled_value));
        let costs = rows.iter().map(|(key, it)| (*key, it.spoiled_value));
        let chart = Chart {
            title: format!("Thrown away by {}, in {currency}{}", group_by.word(), scope.words),
            caption: format!(
                "{}: {} in all",
                charts::days(period),
                charts::in_money(cost.float(), &currency)
            ),
            plot: charts::of_money(master, asked, (group_by, period), costs),
        };
        let line = |(key, it): &(Key, Sums)| Line {
            name: key.name(master),
            cost: money(it.spoiled_value).unless_zero(),
            amount: (group_by == GroupBy::Product).then(|| total(&it.spoiled)),
            unit: key.unit(master),
            percent_of_bought: share(*key, it),
        };
        let [will_spoil, no_rate] = at_risk(master, &scope, &shelf, &usage);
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
    })
    .await
}

/// What will be left on its due date, and what is due soon with no rate to go by. Each soonest first.
fn at_risk(master: &Master, scope: &Scope, shelf: &Shelf, usage: &Usage) -> [Vec<AtRisk>; 2] {
    let (mut foreseen, mut near, mut rated) = (Vec::new(), Vec::new(), Vec::new());
    for forecast in usage.forecasts(master, shelf) {
        if let Some(left) = forecast.left_to_spoil(master, shelf) {
            foreseen.extend(left);
            rated.extend(
                products::stood_for(master, forecast.product).into_iter().map(|(it, _)| it.id),
            );
        }
    }
    for product in master.products.current().filter(|it| !rated.contains(&it.id)) {
        near.extend(shelf.entries(product.id).cloned());
    }
    let soon = Period { from: master.clock.today(), to: master.clock.in_days(NEAR_DAYS) };
    near.retain(|entry| soon.contains(entry.due));
    [foreseen, near].map(|mut entries| {
        entries.retain(|it| scope.has(it.product) && !master.features.ignores_due_dates);
        entries.order_by(|entry| (entry.due, entry.product));
        let shown = |alike: &[Entry]| {
            let (first, cost) =
                (alike.first()?, alike.iter().map(|it| it.amount * it.price.unwrap_or_default()));
            let left = Measured::new(master, first.product, alike.iter().map(|it| it.amount).sum());
            Some(AtRisk { left, due: first.due, cost: money(cost.sum()).unless_zero() })
        };
        entries
            .chunk_by(|one, other| (one.due, one.product) == (other.due, other.product))
            .filter_map(shown)
            .collect()
    })
}

//! What was spent, beside the period before.

use std::collections::BTreeMap;

use jiff::ToSpan;

use super::charts;
use super::question::{Question, ROWS, currency, twelve_months_to};
use crate::chart::Chart;
use crate::grocy::arrivals;
use crate::model::prices::{money, percent};
use crate::model::stock::{Booking, GroupBy, Key, Kind};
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
struct Line {
    name: String,
    spent: Exact,
    before: Option<Exact>,
}

#[derive(Clone, Copy, Default)]
struct Spent {
    now: Exact,
    before: Exact,
}

pub async fn answer(home: &mut Home<'_>, asked: &Question) -> Result<(Spending, Chart)> {
    home.read(|it| [&it.products, &it.features, &it.clock]).await?;
    let read = |master: &mut Master| Ok((asked.scope(master)?, asked.period(master, 30.days())?));
    let (scope, mut period) = home.work_out(read).await?;
    if asked.group_by().is_none() && asked.from.is_none() {
        period.from = twelve_months_to(period.to);
    }
    let usual = if period.months().count() > 2 { GroupBy::Month } else { GroupBy::Store };
    let (group_by, before, master) =
        (asked.group_by().unwrap_or(usual), period.before(), home.master());
    let (mut all, mut sums) = (Spent::default(), BTreeMap::<Key, Spent>::new());
    let (mut unpriced, mut counted) = (0, Exact::ZERO);
    let add = |row: Booking| {
        let (key, is_now) =
            (group_by.key(&row, master.products.by_id(row.product)), period.contains(row.day()));
        match row.kind {
            _ if !scope.covers(&row) => {}
            Kind::Count if period.contains(row.purchased) => counted += row.value(),
            Kind::Purchase if is_now => {
                unpriced += usize::from(row.known_price().is_none());
                all.now += row.value();
                sums.entry(key).or_default().now += row.value();
            }
            Kind::Purchase if before.contains(row.day()) => {
                all.before += row.value();
                if group_by != GroupBy::Month {
                    sums.entry(key).or_default().before += row.value();
                }
            }
            _ => {}
        }
    };
    let rows = (arrivals(), Some(before.from));
    home.grocy.standing(&master.notes, rows, scope.products.as_deref(), add).await?;
    let mut rows: Vec<_> =
        sums.into_iter().filter(|(_, it)| !(it.now + it.before).is_zero()).collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.order_by(|(_, it)| (-it.now, -it.before)),
    }
    home.work_out(|master| {
        let (currency, total) = (currency(master), money(all.now));
        let chart = Chart {
            title: format!("Spending by {}, in {currency}{}", group_by.word(), scope.words),
            caption: format!(
                "{}: {} in all",
                charts::days(period),
                charts::in_money(total.float(), &currency)
            ),
            plot: charts::of_money(
                master,
                asked,
                (group_by, period),
                rows.iter().map(|(key, it)| (*key, it.now)),
            ),
        };
        let line = |(key, it): &(Key, Spent)| Line {
            name: key.name(master),
            spent: money(it.now),
            before: money(it.before).unless_zero(),
        };
        let spending = Spending {
            total,
            currency,
            period,
            before: Before { total: money(all.before), period: before },
            change_percent: percent(all.now - all.before, all.before),
            unpriced_purchases: Some(unpriced).filter(|count| *count > 0),
            found_by_counts: money(counted).unless_zero(),
            rows: asked.page(ROWS)?.fill(&rows, line),
        };
        Ok((spending, chart))
    })
    .await
}

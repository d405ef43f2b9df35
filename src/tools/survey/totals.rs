//! The stock journal summed by product, group, store, month or location.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::grocy::Query;
use crate::model::prices;
use crate::model::stock::totals::{Amounts, Sums, Totals};
use crate::model::stock::undo::Mark;
use crate::model::stock::{Booking, GroupBy, Key};
use crate::tools::page::Page;
use crate::tools::prelude::*;

#[derive(Serialize)]
struct Line {
    id: Option<Id>,
    name: String,
    unit: Option<String>,
    bought: Option<Sum>,
    spent: Option<Exact>,
    unpriced_purchases: Option<usize>,
    used: Option<Sum>,
    spoiled: Option<Sum>,
    spoiled_value: Option<Exact>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Sum {
    OfProduct(Exact),
    ByUnit(BTreeMap<String, Exact>),
}

/// Months newest first; the others by what was spent.
pub async fn list(
    home: &mut Home<'_>,
    (query, marks): (Query, Mark),
    counts: impl Fn(&Booking) -> bool + Send + Sync,
    group_by: GroupBy,
    page: Page,
) -> Result<Listing> {
    home.read(|it| [&it.products, &it.units]).await?;
    let key =
        |row: &Booking, product: Option<&Product>| counts(row).then(|| group_by.key(row, product));
    let (mut totals, master) = (Totals::new(marks), home.master());
    let add = |row| {
        totals.add(master, row, key);
        ControlFlow::Continue(())
    };
    home.grocy.scan(query, add).await?;
    let mut rows: Vec<_> = totals.sums.into_iter().collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.order_by(|(_, sums)| -sums.spent),
    }
    let lines = home.work_out(|master| {
        Ok(rows.iter().map(|(key, sums)| line(master, *key, sums)).collect::<Vec<_>>())
    });
    Ok(page.fill(lines.await?, |line| line))
}

fn line(master: &Master, key: Key, sums: &Sums) -> Line {
    let sum = |amounts: &Amounts| match key {
        Key::Product(_) => amounts.values().next().copied().map(Sum::OfProduct),
        _ => {
            let named = amounts.iter().map(|(unit, amount)| {
                (master.units.name_of(*unit).unwrap_or_else(|| "?".into()), *amount)
            });
            Some(Sum::ByUnit(named.collect()))
        }
    };
    let money = |value: Exact| value.unless_zero().map(prices::money);
    Line {
        id: key.id(),
        name: key.name(master),
        unit: key.unit(master),
        bought: sum(&sums.bought),
        spent: money(sums.spent),
        unpriced_purchases: Some(sums.unpriced_purchases).filter(|count| *count > 0),
        used: sum(&sums.used),
        spoiled: sum(&sums.spoiled),
        spoiled_value: money(sums.spoiled_value),
    }
}

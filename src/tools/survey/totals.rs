//! The stock journal summed by product, group, store, month or location.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::grocy::RowsOfDays;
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

/// Months newest first; the others by what was spent. The rows of a period that `is_short` fit
/// into memory, so that only their products need be read.
pub async fn list(
    home: &mut Home<'_>,
    (RowsOfDays { late: mut held, rest }, marks, is_short): (RowsOfDays, Mark, bool),
    counts: impl Fn(&Booking) -> bool + Send + Sync,
    group_by: GroupBy,
    page: Page,
) -> Result<Listing> {
    let grocy = home.grocy;
    if is_short {
        held.extend(grocy.all::<Booking>(rest.clone()).await?);
        home.look(|master| held.iter().for_each(|row| _ = master.products.by_id(row.product)))
            .await?;
    } else {
        home.read(|it| [&it.products]).await?;
    }
    let key =
        |row: &Booking, product: Option<&Product>| counts(row).then(|| group_by.key(row, product));
    let (mut totals, master) = (Totals::new(marks), home.master());
    held.into_iter().for_each(|row| totals.add(master, row, key));
    let add = |row| {
        totals.add(master, row, key);
        ControlFlow::Continue(())
    };
    if !is_short {
        grocy.scan(rest.abreast(), add).await?;
    }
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
            Some(Sum::ByUnit(tree_of(named)))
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

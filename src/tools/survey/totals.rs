//! The stock journal summed by product, group, store, month or location.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::grocy::RowsOfDays;
use crate::model::prices;
use crate::model::stock::totals::{Amounts, Sums, Totals};
use crate::model::stock::{Booking, GroupBy, Key};
use crate::tools::prelude::*;
use crate::undo::mark::UndoMark;

#[derive(Serialize)]
pub struct TotalsRow {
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
pub async fn load(
    grocy: Loader<'_>,
    household: &mut Household,
    (RowsOfDays { late: mut held, rest }, marks, is_short): (RowsOfDays, UndoMark, bool),
    counts: impl Fn(&Booking) -> bool + Send + Sync,
    group_by: GroupBy,
) -> Result<Vec<(Key, Sums)>> {
    if is_short {
        held.extend(grocy.all::<Booking>(rest.clone()).await?);
        grocy.add_products(household, Vec::from_iter(held.iter().map(|row| row.product))).await?;
    } else {
        grocy.add_tables(household, &[&catalog::PRODUCTS]).await?;
    }
    let key =
        |row: &Booking, product: Option<&Product>| counts(row).then(|| group_by.key(row, product));
    let (mut totals, household) = (Totals::new(marks), &*household);
    held.into_iter().for_each(|row| totals.add(household, row, key));
    let add = |row| {
        totals.add(household, row, key);
        ControlFlow::Continue(())
    };
    if !is_short {
        grocy.scan(rest.in_parallel(), add).await?;
    }
    let mut rows: Vec<_> = totals.sums.into_iter().collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.sort_by_key(|(_, sums)| -sums.spent),
    }
    Ok(rows)
}

pub fn line(household: &Household, key: Key, sums: &Sums) -> TotalsRow {
    let sum = |amounts: &Amounts| match key {
        Key::Product(_) => amounts.values().next().copied().map(Sum::OfProduct),
        _ => {
            let named = amounts.iter().map(|(unit, amount)| {
                (household.units.name_of(*unit).unwrap_or_else(|| "?".into()), *amount)
            });
            Some(Sum::ByUnit(named.collect()))
        }
    };
    let money = |value: Exact| value.unless_zero().map(prices::money);
    TotalsRow {
        id: key.id(),
        name: key.name(household),
        unit: key.unit(household),
        bought: sum(&sums.bought),
        spent: money(sums.spent),
        unpriced_purchases: Some(sums.unpriced_purchases).filter(|count| *count > 0),
        used: sum(&sums.used),
        spoiled: sum(&sums.spoiled),
        spoiled_value: money(sums.spoiled_value),
    }
}

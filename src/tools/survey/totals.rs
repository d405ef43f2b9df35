//! The stock journal summed by product, group, store or month.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};

use crate::grocy::Query;
use crate::model::kinds::{Group, Store};
use crate::model::stock::Booking;
use crate::model::stock::totals::{Amounts, Sums, Totals};
use crate::model::stock::undo::Mark;
use crate::tools::page::Page;
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GroupBy {
    Product,
    Group,
    Store,
    Month,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Product(Id<Product>),
    Group(Id<Group>),
    Store(Id<Store>),
    /// Its first day.
    Month(Date),
}

#[derive(Serialize)]
struct Line {
    id: Option<Id>,
    name: Option<String>,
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
    days: RangeInclusive<Option<Date>>,
    group_by: GroupBy,
    page: Page,
) -> Result<Listing> {
    home.read(|it| [&it.products, &it.units]).await?;
    let key = |row: &Booking, product: Option<&Product>| match group_by {
        GroupBy::Product => Some(Key::Product(row.product)),
        GroupBy::Group => product?.group.map(Key::Group),
        GroupBy::Store => row.store.map(Key::Store),
        GroupBy::Month => row.day().map(|day| Key::Month(day.first_of_month())),
    };
    let (mut totals, master) = (Totals::new(days, marks), home.master());
    let add = |row| {
        totals.add(master, row, key);
        ControlFlow::Continue(())
    };
    home.grocy.scan(query, add).await?;
    let mut rows: Vec<_> = totals.sums.into_iter().collect();
    match group_by {
        GroupBy::Month => rows.reverse(),
        _ => rows.sort_by_key(|(_, sums)| -sums.spent),
    }
    let lines = home.work_out(|master| {
        Ok(rows.iter().map(|(key, sums)| line(master, *key, sums)).collect::<Vec<_>>())
    });
    Ok(page.fill(lines.await?, |line| line))
}

fn line(master: &Master, key: Option<Key>, sums: &Sums) -> Line {
    let (id, name, unit) = match key {
        None => (None, Some("(none)".into()), None),
        Some(Key::Month(day)) => (None, Some(day.strftime("%Y-%m").to_string()), None),
        Some(Key::Group(id)) => (Some(id.cast()), master.groups.name_of(id), None),
        Some(Key::Store(id)) => (Some(id.cast()), master.stores.name_of(id), None),
        Some(Key::Product(id)) => (
            Some(id.cast()),
            master.products.name_of(id),
            Measured::new(master, id, Exact::ZERO).unit,
        ),
    };
    let sum = |amounts: &Amounts| match key {
        Some(Key::Product(_)) => amounts.values().next().copied().map(Sum::OfProduct),
        _ => {
            let named = amounts.iter().map(|(unit, amount)| {
                (master.units.name_of(*unit).unwrap_or_else(|| "?".into()), *amount)
            });
            Some(Sum::ByUnit(named.collect()))
        }
    };
    let money = |value: Exact| value.unless_zero().map(|value| value.rounded(2));
    Line {
        id,
        name,
        unit,
        bought: sum(&sums.bought),
        spent: money(sums.spent),
        unpriced_purchases: Some(sums.unpriced_purchases).filter(|count| *count > 0),
        used: sum(&sums.used),
        spoiled: sum(&sums.spoiled),
        spoiled_value: money(sums.spoiled_value),
    }
}

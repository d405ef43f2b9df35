//! What the stock is worth.

use std::collections::BTreeMap;

use super::Question;
use super::charts;
use super::question::Scope;
use super::question::{ROWS, currency};
use crate::chart::Chart;
use crate::model::prices::LastBought;
use crate::model::prices::money;
use crate::model::stock::{Booking, BookingKind, GroupBy, Key};
use crate::tools::prelude::*;

#[derive(Serialize)]
pub struct Value {
    total: Exact,
    currency: String,
    estimated: Option<Exact>,
    total_with_estimated: Option<Exact>,
    entries_never_priced: Option<usize>,
    #[serde(flatten)]
    rows: Listing,
}

#[derive(Serialize)]
struct ValueRow {
    name: String,
    value: Exact,
    estimated: Option<Exact>,
    entries_never_priced: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Worth {
    priced: Exact,
    estimated: Exact,
    unknown: usize,
}

pub struct Data {
    scope: Scope,
    /// Each as if it had just been bought.
    entries: Vec<Booking>,
    last: LastBought,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    together!(shelf = grocy.whole_shelf(), household = asked.household(grocy));
    let scope = asked.scope(&household)?;
    if let Some(product) = scope.named.as_ref().filter(|it| !it.is_current) {
        household
            .notes
            .warn(format!("{} is inactive, so like Grocy this leaves it out.", product.name));
    }
    let entries = household.products.current().flat_map(|product| shelf.entries(product.id));
    let mut entries: Vec<_> =
        entries.map(|it| Booking::of(BookingKind::Purchase, it, it.amount)).collect();
    entries.retain(|entry| scope.covers(entry));
    let unpriced: Vec<_> =
        entries.iter().filter(|it| it.known_price().is_none()).map(|it| it.product).collect();
    let last = grocy.last_bought(&unpriced, true).await?;

    Ok((household, Data { scope, entries, last }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<(Value, Chart)> {
    let Data { scope, entries, last } = data;
    let group_by = asked.group_by().unwrap_or(match scope.products {
        Some(_) => GroupBy::Product,
        None => GroupBy::Group,
    });
    let (mut all, mut sums) = (Worth::default(), BTreeMap::<Key, Worth>::new());
    for entry in &entries {
        let product = household.products.by_id(entry.product);
        for worth in [&mut all, sums.entry(group_by.key(entry, product)).or_default()] {
            match (entry.known_price(), product.and_then(|it| last.price(household, it))) {
                (Some(_), _) => worth.priced += entry.value(),
                (None, Some(price)) => worth.estimated += entry.amount * price,
                (None, None) => worth.unknown += 1,
            }
        }
    }
    let mut rows: Vec<_> = sums.into_iter().map(|(key, it)| (key.name(household), it)).collect();
    rows.sort_by_key(|(_, it)| -(it.priced + it.estimated));
    let (currency, estimated) = (currency(household), money(all.estimated).unless_zero());
    let bar = |(name, it): &(String, Worth)| {
        (name.clone(), money(it.priced + it.estimated).float(), it.estimated.float())
    };
    let estimate = estimated.map(|it| {
        format!(
            " Orange, and not in that: {}, estimated from last prices.",
            charts::in_money(it.float(), &currency)
        )
    });
    let chart = Chart {
        title: format!("Stock value by {}{}", group_by.word(), scope.words),
        caption: format!(
            "{} on {}.{}",
            charts::in_money(money(all.priced).float(), &currency),
            charts::day(household.clock.today()),
            estimate.unwrap_or_default()
        ),
        plot: charts::bars(asked, rows.iter().map(bar).collect(), |it, _| {
            charts::in_money(it, &currency)
        }),
    };
    let line = |(name, it): (String, Worth)| ValueRow {
        name,
        value: money(it.priced),
        estimated: money(it.estimated).unless_zero(),
        entries_never_priced: Some(it.unknown).filter(|count| *count > 0),
    };
    let value = Value {
        total: money(all.priced),
        currency,
        estimated,
        total_with_estimated: estimated.map(|it| money(all.priced) + it),
        entries_never_priced: Some(all.unknown).filter(|count| *count > 0),
        rows: asked.page(ROWS)?.fill(rows, line),
    };
    Ok((value, chart))
}

#[cfg(test)]
#[path = "value_test.rs"]
mod tests;

//! One product's price by store and over time, or what rose most.

use std::collections::BTreeMap;

use jiff::ToSpan;

use super::Question;
use super::charts;
use super::question::{ROWS, Scope, currency};
use crate::chart::{Bar, Chart, MOST_SERIES, Plot, Scale, ScaleKind, Series};
use crate::grocy::arrivals;
use crate::model::prices::{PriceUnit, other_pack, percent};
use crate::model::stock::{Booking, BookingKind, GroupBy, Key};
use crate::tools::page::brief_group;
use crate::tools::prelude::*;
use crate::values::Period;

/// A product's stores or months, and its purchases.
const ROOM: [usize; 2] = [820, 500];
const NO_STORE: &str = "No store given";

#[derive(Serialize)]
pub struct Prices {
    name: Option<String>,
    cheapest: Option<String>,
    #[serde(flatten)]
    trend: Option<Trend>,
    currency: String,
    #[serde(flatten)]
    period: Period,
    #[serde(flatten)]
    rows: Listing,
    purchases: Option<Listing>,
}

#[derive(Default, Serialize)]
struct Trend {
    price: Exact,
    price_unit: Option<String>,
    date: Option<Date>,
    store: Option<String>,
    /// The child that was bought.
    product: Option<String>,
    was: Option<Exact>,
    was_on: Option<Date>,
    change_percent: Option<Exact>,
}

#[derive(Serialize)]
struct PriceRow {
    name: String,
    #[serde(flatten)]
    trend: Option<Trend>,
}

/// Per stock unit.
#[derive(Clone, Copy)]
struct Paid {
    product: Id<Product>,
    day: Date,
    store: Key,
    price: Exact,
    amount: Exact,
}

/// Each product's, oldest first.
type Purchases = BTreeMap<Id<Product>, Vec<Paid>>;

/// The latest price against that product's first, which is the same store's if it can be.
fn trend(unit: &PriceUnit, paid: &[Paid]) -> Option<Trend> {
    let last = paid.last()?;
    let earlier = || paid.iter().filter(|it| it.day < last.day && it.product == last.product);
    let first = earlier().find(|it| it.store == last.store).or(earlier().next());
    Some(Trend {
        price: unit.figure(last.price),
        date: Some(last.day),
        was: first.map(|it| unit.figure(it.price)),
        was_on: first.map(|it| it.day),
        change_percent: first.and_then(|it| percent(last.price - it.price, it.price)),
        ..Trend::default()
    })
}

pub struct Data {
    scope: Scope,
    period: Period,
    all: Purchases,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    let household = asked.household(grocy).await?;
    let usual = if asked.name.is_some() { 3.years() } else { 1.year() };
    let (scope, period) = (asked.scope(&household)?, asked.period(&household, usual)?);
    let (mut all, mut odd) = (Purchases::new(), None);
    let add = |row: Booking| {
        if let (BookingKind::Purchase, Some(price), Some(day)) =
            (row.kind, row.known_price(), row.day())
            && scope.covers(&row)
            && period.contains(Some(day))
            && !row.amount.is_zero()
        {
            if scope.named.is_some() && odd.is_none() {
                odd = other_pack(&household, &row);
            }
            let paid = Paid {
                product: row.product,
                day,
                store: GroupBy::Store.key(&row, None),
                price,
                amount: row.amount,
            };
            all.entry(row.product).or_default().push(paid);
        }
    };
    grocy.not_undone((arrivals(), Some(period.from)), scope.products.as_deref(), add).await?;
    odd.inspect(|it| household.notes.warn(it));
    for paid in all.values_mut() {
        paid.reverse();
        paid.sort_by_key(|it| it.day);
    }
    Ok((household, Data { scope, period, all }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<(Prices, Chart)> {
    let Data { scope, period, all } = data;
    match &scope.named {
        Some(product) => of_one(household, asked, (product, &scope, period), &all),
        None => rises(household, asked, (&scope, period), &all),
    }
}

fn of_one(
    household: &Household,
    asked: &Question,
    (product, scope, period): (&Product, &Scope, Period),
    all: &Purchases,
) -> Result<(Prices, Chart)> {
    let mut paid = Vec::new();
    for (member, ratio) in products::family(household, product) {
        let own = all.get(&member.id).into_iter().flatten();
        paid.extend(own.map(|it| Paid {
            price: it.price * ratio,
            amount: it.amount / ratio,
            ..*it
        }));
    }
    paid.sort_by_key(|it| it.day);
    if paid.is_empty() {
        household.notes.warn(format!("No purchase of {} in that time has a price.", product.name));
    }
    let (unit, currency) = (PriceUnit::of(household, product), currency(household));
    let child =
        |it: &Paid| household.products.name_of(Some(it.product).filter(|id| *id != product.id));
    let trend_of =
        |paid: &[Paid]| Some(Trend { product: child(paid.last()?), ..trend(&unit, paid)? });
    let bought_at = split(&paid, |it| it.store);
    let mut stores: Vec<_> =
        bought_at.iter().map(|(key, paid)| (*key, cheapest_sort(paid))).collect();
    stores.sort_by_key(|(_, paid)| paid.last().map(|it| it.price));
    let rows: Vec<PriceRow> = match asked.group_by() {
        Some(GroupBy::Month) => {
            let months = split(&paid, |it| Key::Month(it.day.first_of_month()));
            let mean = |paid: &[Paid]| {
                paid.iter().map(|it| it.price * it.amount).sum::<Exact>()
                    / paid.iter().map(|it| it.amount).sum()
            };
            let trend =
                |paid: &[Paid]| Some(Trend { price: unit.figure(mean(paid)), ..Trend::default() });
            months
                .iter()
                .rev()
                .map(|(key, paid)| PriceRow { name: key.name(household), trend: trend(paid) })
                .collect()
        }
        _ => stores
            .iter()
            .map(|(key, paid)| PriceRow { name: key.name(household), trend: trend_of(paid) })
            .collect(),
    };
    let store_of = |it: &Paid| (it.store != Key::None).then(|| it.store.name(household));
    let purchase = |it: &Paid| Trend {
        price: unit.figure(it.price),
        date: Some(it.day),
        store: store_of(it),
        product: child(it),
        ..Trend::default()
    };
    let prices = Prices {
        name: Some(product.name.clone()),
        cheapest: stores.iter().find_map(|(_, paid)| store_of(paid.last()?)),
        trend: trend_of(&paid).map(|it| Trend {
            price_unit: unit.name.clone(),
            store: paid.last().and_then(store_of),
            ..it
        }),
        currency: currency.clone(),
        period,
        rows: asked.page(ROOM[0])?.fill(rows, |line| line),
        purchases: brief_group(ROOM[1], paid.iter().rev().map(purchase)),
    };
    let per = unit.name.as_deref().unwrap_or("unit");
    let (caption, plot) = if (stores.len() > 1 || paid.len() == 1)
        && asked.group_by() != Some(GroupBy::Month)
    {
        let bar = |(_, paid): &(Key, Vec<Paid>)| Some(store_bar(purchase(paid.last()?), &currency));
        let bars = stores.iter().filter_map(bar).take(charts::room(asked)).collect();
        (format!("The latest price per {per}, by store"), Plot::Bars(bars))
    } else {
        let lines = by_store(household, &unit, bought_at, currency);
        (format!("Per {per}, {}", charts::days(period)), lines)
    };
    Ok((prices, Chart { title: format!("Price{}", scope.words), caption, plot }))
}

fn store_bar(latest: Trend, currency: &str) -> Bar {
    let store = latest.store.or(Some(NO_STORE.into()));
    let name: Vec<_> =
        [store, latest.product, latest.date.map(charts::day)].into_iter().flatten().collect();
    let figure = charts::price(latest.price, currency);
    Bar { name: name.join(", "), value: latest.price.float(), marked: 0.0, figure }
}

/// The purchases of the child whose latest price is lowest.
fn cheapest_sort(paid: &[Paid]) -> Vec<Paid> {
    let sorts = split(paid, |it| Key::Product(it.product)).into_iter().map(|(_, paid)| paid);
    sorts.min_by_key(|paid| paid.last().map(|it| it.price)).unwrap_or_default()
}

fn split(paid: &[Paid], key: impl Fn(&Paid) -> Key) -> Vec<(Key, Vec<Paid>)> {
    let mut parts: BTreeMap<Key, Vec<Paid>> = BTreeMap::new();
    paid.iter().for_each(|it| parts.entry(key(it)).or_default().push(*it));
    parts.into_iter().collect()
}

/// The stores with the fewest purchases share the last colour.
fn by_store(
    household: &Household,
    unit: &PriceUnit,
    mut stores: Vec<(Key, Vec<Paid>)>,
    currency: String,
) -> Plot {
    stores.sort_by_key(|(_, paid)| std::cmp::Reverse(paid.len()));
    let name = |key: Key| if key == Key::None { NO_STORE.into() } else { key.name(household) };
    let mut stores: Vec<_> = stores.into_iter().map(|(key, paid)| (name(key), paid)).collect();
    if stores.len() > MOST_SERIES {
        let rest = stores.split_off(MOST_SERIES - 1);
        stores.push((
            format!("{} others", rest.len()),
            rest.into_iter().flat_map(|it| it.1).collect(),
        ));
    }
    let series = |(name, mut paid): (String, Vec<Paid>)| {
        paid.sort_by_key(|it| it.day);
        Series {
            name,
            points: paid.iter().map(|it| (it.day, unit.figure(it.price).float())).collect(),
        }
    };
    Plot::Lines(
        stores.into_iter().map(series).collect(),
        Scale { kind: ScaleKind::DailyPrices, currency },
    )
}

fn rises(
    household: &Household,
    asked: &Question,
    (scope, period): (&Scope, Period),
    all: &Purchases,
) -> Result<(Prices, Chart)> {
    let change = |(id, paid): (&Id<Product>, &Vec<Paid>)| {
        let product = household.products.by_id(*id)?;
        let unit = PriceUnit::of(household, product);
        let trend = trend(&unit, paid).filter(|it| it.was.is_some_and(|was| was != it.price))?;
        Some((product.name.clone(), Trend { price_unit: unit.name, ..trend }))
    };
    let mut rows: Vec<_> = all.iter().filter_map(change).collect();
    rows.sort_by_key(|(_, it)| std::cmp::Reverse(it.change_percent));
    let currency = currency(household);
    let bar = |(name, it): &(String, Trend)| {
        let (rise, unit) =
            (it.change_percent.filter(|it| *it > Exact::ZERO)?, it.price_unit.as_deref()?);
        let [was, is] = [it.was?, it.price].map(|it| charts::price(it, &currency));
        let name = format!("{}: {was} → {is} per {unit}", text::clipped(name, 50));
        Some(Bar { name, value: rise.float(), marked: 0.0, figure: format!("+{rise}%") })
    };
    let chart = Chart {
        title: format!("Prices that rose most, in {currency}{}", scope.words),
        caption: charts::days(period),
        plot: Plot::Bars(rows.iter().filter_map(bar).take(charts::room(asked)).collect()),
    };
    let rows = asked.page(ROWS)?.fill(rows, |(name, trend)| PriceRow { name, trend: Some(trend) });
    Ok((
        Prices { name: None, cheapest: None, trend: None, currency, period, rows, purchases: None },
        chart,
    ))
}

#[cfg(test)]
#[path = "prices_test.rs"]
mod tests;

//! Figures as a chart: months along a line, and anything else as bars.

use std::collections::BTreeMap;

use super::Question;
use crate::chart::{self, Bar, Plot, Scale, ScaleKind, Series};
use crate::model::stock::{GroupBy, Key};
use crate::tools::prelude::*;
use crate::values::Period;

const USUAL_BARS: usize = 12;
const MOST_BARS: usize = 100;

pub fn in_money(value: f64, currency: &str) -> String {
    chart::money(value, chart::usual_places(currency), currency)
}

/// The price of a small unit keeps all its places.
pub fn price(price: Exact, currency: &str) -> String {
    let places = chart::usual_places(currency).max(price.places() as usize);
    chart::money(price.float(), places, currency)
}

pub fn day(day: Date) -> String {
    day.strftime(chart::DAY_FORMAT).to_string()
}

pub fn days(period: Period) -> String {
    format!("{} to {}", day(period.from), day(period.to))
}

/// How many bars the question asks for.
pub fn room(asked: &Question) -> usize {
    asked.paging.limit().unwrap_or(USUAL_BARS).min(MOST_BARS)
}

/// Each with a name, a value and the part of that to mark. Those that have no room share one bar.
pub fn bars(
    asked: &Question,
    mut rows: Vec<(String, f64, f64)>,
    figure: impl Fn(f64, f64) -> String,
) -> Plot {
    rows.retain(|(_, value, _)| *value > 0.0);
    if rows.len() > room(asked) + 1 {
        let rest = rows.split_off(room(asked));
        let (value, marked) = rest.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.1, sum.1 + it.2));
        rows.push((format!("{} others", rest.len()), value, marked));
    }
    let bar = |(name, value, marked)| Bar { name, value, marked, figure: figure(value, marked) };
    Plot::Bars(rows.into_iter().map(bar).collect())
}

/// From the first month that has a figure, with a 0 for each that has none.
pub fn months(period: Period, name: &str, figures: &BTreeMap<Date, f64>) -> Series {
    let months = period.months().skip_while(|month| !figures.contains_key(month));
    let points = months.map(|month| (month, figures.get(&month).copied().unwrap_or_default()));
    Series { name: name.into(), points: points.collect() }
}

pub const BY_MONTH: Scale = Scale { kind: ScaleKind::MonthlyTotals, currency: String::new() };

pub fn of_money(
    household: &Household,
    asked: &Question,
    (group_by, period): (GroupBy, Period),
    sums: impl Iterator<Item = (Key, Exact)>,
) -> Plot {
    let currency = household.features.currency.as_deref().unwrap_or_default();
    if group_by == GroupBy::Month {
        let month = |(key, sum): (Key, Exact)| match key {
            Key::Month(first) if sum > Exact::ZERO => Some((first, sum.float())),
            _ => None,
        };
        let series = months(period, "", &sums.filter_map(month).collect());
        return Plot::Lines(vec![series], Scale { currency: currency.into(), ..BY_MONTH });
    }
    let rows = sums.map(|(key, sum)| (key.name(household), sum.rounded(2).float(), 0.0));
    bars(asked, rows.collect(), |value, _| in_money(value, currency))
}

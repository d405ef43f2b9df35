//! The sizes and counts that a receipt's label states.

use crate::model::{Dimension, Known};
use crate::tools::prelude::*;
use crate::values::number;

pub fn is_measure(unit: &str) -> bool {
    Known::named(unit).and_then(Known::measure).is_some()
}

/// Each figure in a label with the letters after it: "2.5 KG", "24CT", "10ER".
pub fn stated(label: &str) -> impl Iterator<Item = (Exact, &str)> {
    let is_of_figure = |it: char| it.is_ascii_digit() || ".,".contains(it);
    let starts = label.char_indices().filter(move |(at, it)| {
        let front = label.get(..*at).unwrap_or_default().trim_end_matches(['.', ',']);
        it.is_ascii_digit() && !front.ends_with(|it: char| it.is_ascii_digit())
    });
    starts.filter_map(move |(at, _)| {
        let text = label.get(at..)?;
        let (figure, rest) = text.split_at(text.find(|it| !is_of_figure(it)).unwrap_or(text.len()));
        let rest = Some(rest.trim_start()).filter(|it| !it.starts_with('%'))?;
        let unit = rest.split(|it: char| !it.is_alphabetic()).next()?;
        let unit = if unit.eq_ignore_ascii_case("er") { "piece" } else { unit };
        // Italian tills put the unit first: "GR.500", "PZ 6".
        let front = label.get(..at)?.trim_end_matches([' ', '.']);
        let before = front.rsplit(|it: char| !it.is_alphabetic()).next()?;
        let is_own = !front.strip_suffix(before)?.ends_with(char::is_numeric);
        let leads = unit.is_empty() && is_own && is_measure(&before.to_lowercase());
        Some((number::positive("label", figure).ok()?, if leads { before } else { unit }))
    })
}

/// The sizes that a label states, in stock units.
pub fn sizes(household: &Household, label: &str, product: &Product) -> Vec<Exact> {
    let in_stock_units = |(figure, unit): (Exact, &str)| {
        let unit = Some(unit.to_lowercase()).filter(|it| is_measure(it))?;
        let size =
            quantity::measure(household, &product.into(), figure, Some(&unit), Purpose::Other);
        Some(size.ok()?.in_stock_units())
    };
    let dozens = label
        .split_whitespace()
        .filter(|it| Known::named(&it.to_lowercase()) == Known::named("dozen"));
    let dozens = dozens.filter(|_| stated(label).next().is_none()).map(|it| (Exact::ONE, it));
    stated(label).chain(dozens).filter_map(in_stock_units).collect()
}

/// The figures in a label that may count the things in a pack: the 6 of "LECHE P6".
pub fn counts(label: &str) -> impl Iterator<Item = Exact> {
    let has_size = |unit: &str| {
        Known::named(&unit.to_lowercase())
            .and_then(Known::measure)
            .is_some_and(|it| it.dimension != Dimension::Count)
    };
    let figures = stated(label)
        .filter(move |(_, unit)| !has_size(unit) && label.contains(char::is_alphabetic));
    figures.map(|(figure, _)| figure).filter(|it| (2..=100).contains(&it.as_whole().unwrap_or(0)))
}

/// All that one of the label may hold by its own words, in stock units.
pub fn readings(household: &Household, label: &str, product: &Product) -> Vec<Exact> {
    let (sizes, counts) = (sizes(household, label, product), Vec::from_iter(counts(label)));
    if counts.is_empty() {
        return sizes;
    }
    let is_counted = household.units.counts_things(product.stock_unit);
    let weights = sizes.iter().filter(|size| !is_counted || !counts.contains(size));
    let multipacks = weights.flat_map(|size| counts.iter().map(|it| *it * *size));
    multipacks.chain(counts.iter().copied().filter(|_| is_counted)).collect()
}

//! Amounts that a recipe keeps in its own words: "6-8", "2 knobs" or "to taste".

use crate::model::quantity::{self, Purpose, TypedAmount};
use crate::model::{Dimension, Household, Known, Product};
use crate::values::{Exact, number};

const RANGE_SIGNS: [&str; 9] = ["-", "–", "—", "~", "to ", "or ", "bis ", "à ", "a "];

/// The figure that a text starts with, and what follows it.
fn figure(text: &str) -> Option<(Exact, &str)> {
    let end = text.find(|it: char| !it.is_numeric() && !".,/⁄ ".contains(it));
    let digits = text.get(..end.unwrap_or(text.len()))?.trim_end_matches(['.', ',', ' ']);
    Some((number::positive("amount", digits).ok()?, text.get(digits.len()..)?))
}

/// What follows the figure in "200 ml", with its space.
pub fn unit_of(text: &str) -> Option<&str> {
    let rest = range(text).map(|(.., rest)| rest).or(figure(text).map(|(_, rest)| rest))?;
    rest.contains(char::is_alphabetic).then_some(rest)
}

/// The two ends of the range that a text starts with, and what follows. "1-1/2" is none.
pub fn range(text: &str) -> Option<(Exact, Exact, &str)> {
    let (lower, rest) = figure(text)?;
    let (upper, rest) =
        figure(RANGE_SIGNS.iter().find_map(|sign| rest.trim_start().strip_prefix(sign))?)?;
    (upper > lower).then_some((lower, upper, rest))
}

/// In stock units, if it is one figure or a range, in a unit that converts.
pub fn counted(household: &Household, product: &Product, text: &str) -> Option<Exact> {
    let (amount, rest) = range(text).map(|(lower, _, rest)| (lower, rest)).or(figure(text))?;
    let typed = format!("1{rest}");
    let TypedAmount { figure: "1", unit } = TypedAmount::split(&typed) else { return None };
    let quantity = quantity::measure(household, &product.into(), amount, unit, Purpose::Other);
    Some(quantity.ok()?.in_stock_units())
}

/// Whether any purchase covers it: spoons, cups, or one thing such as a bunch.
pub fn is_little(text: &str) -> bool {
    figure(text).is_some_and(|(amount, unit)| match Known::named(unit).and_then(Known::measure) {
        Some(measure) if measure.dimension != Dimension::Count => measure.is_for_cooking(),
        _ => amount <= Exact::ONE,
    })
}

/// Whether the rest of a pack may be too little for it, as for "2 kg" or "1 stick (113 g)".
pub fn may_exceed_a_rest(text: &str) -> bool {
    let is_sized = text.split_once(" (").is_some_and(|(amount, _)| !is_spooned(amount));
    text.contains(char::is_numeric) && (is_sized || !is_little(text))
}

/// Spoons or cups, which one pack covers.
pub fn is_spooned(text: &str) -> bool {
    let measure = unit_of(text).and_then(Known::named).and_then(Known::measure);
    measure.is_some_and(|it| it.is_for_cooking())
}

/// "3 bag" of "2 bag" and "1 bag". `None` unless both are one figure before the same words.
pub fn sum(one: &str, other: &str) -> Option<String> {
    let plain = |text| figure(text).filter(|_| range(text).is_none());
    let ((one, unit), (other, other_unit)) = (plain(one)?, plain(other)?);
    (unit == other_unit).then(|| format!("{}{unit}", one + other))
}

/// A name without the amount that leads it: "salt" of "1 tsp salt", and "onions" of "2 onions".
pub fn without_amount(text: &str) -> &str {
    let Some(rest) = figure(text).map(|(_, rest)| rest.trim_start()) else { return text };
    let after_measure = rest.split_once(' ').filter(|_| leads_with_a_measure(text));
    after_measure.map_or(rest, |(_, name)| name)
}

/// Where it is not plain which of several figures is the amount, the factor stands before them all.
pub fn scaled(text: &str, factor: Exact) -> String {
    if factor == Exact::ONE || !text.contains(char::is_numeric) {
        return text.to_owned();
    }
    let times = |it: Exact| (it * factor).rounded(2).unless_zero().unwrap_or(it * factor);
    let is_plain = |rest: &str| {
        rest.starts_with(" × ") || !(rest.contains(char::is_numeric) || rest.starts_with('-'))
    };
    // "1.000 ml" is a litre in German.
    let is_grouped = |word: &str| {
        let parts = word.split_once('.').filter(|(whole, _)| !["", "0"].contains(whole));
        parts.is_some_and(|(_, rest)| rest.chars().take_while(char::is_ascii_digit).count() == 3)
    };
    match (range(text), figure(text)) {
        (_, Some((amount, rest))) if rest.starts_with(" × ") => format!("{}{rest}", times(amount)),
        _ if text.split([' ', '-']).any(is_grouped) => format!("{} × {text}", times(Exact::ONE)),
        (Some((lower, upper, rest)), _) if is_plain(rest) => {
            format!("{}-{}{rest}", times(lower), times(upper))
        }
        (_, Some((amount, rest))) if is_plain(rest) => format!("{}{rest}", times(amount)),
        _ => format!("{} × {text}", times(Exact::ONE)),
    }
}

/// Whether a name starts with an amount, as "1 cup water" does and "5 spice" does not.
pub(super) fn leads_with_a_measure(text: &str) -> bool {
    let word = figure(text).and_then(|(_, rest)| rest.split_whitespace().next());
    word.and_then(Known::named).is_some()
}

#[test]
fn one_thing_with_a_size_is_more_than_a_little() {
    for text in ["1 stick (113 g)", "2 kg", "4 stick"] {
        assert!(may_exceed_a_rest(text), "{text}");
    }
    for text in ["1 bunch", "1 tbsp (15 g)", "to taste (optional)"] {
        assert!(!may_exceed_a_rest(text), "{text}");
    }
}

#[test]
fn written_amounts_scale() {
    for (text, doubled) in [
        ("6-8", "12-16"),
        ("2 to 3 cloves", "4-6 cloves"),
        ("1½ knobs", "3 knobs"),
        ("1 1/2 cups, heaped", "3 cups, heaped"),
        ("200g", "400g"),
        ("1.000 ml", "2 × 1.000 ml"),
        ("2 × 1.000 ml", "4 × 1.000 ml"),
        ("to taste", "to taste"),
        ("1-1/2 cups", "2 × 1-1/2 cups"),
        ("1 lb 4 oz", "2 × 1 lb 4 oz"),
        ("2 × 1 lb 4 oz", "4 × 1 lb 4 oz"),
        ("juice of 1", "2 × juice of 1"),
    ] {
        assert_eq!(scaled(text, Exact::whole(2)), doubled);
    }
}

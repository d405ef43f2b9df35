//! Decimal numbers, read as people type them and written without float noise.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::text::quoted;
use crate::problem::{Result, invalid};

/// Grocy adds binary floats, so amounts closer than this are the same amount.
pub const CRUMB: Decimal = Decimal::from_parts(1, 0, 0, false, 8);
pub const LARGEST: Decimal = Decimal::from_parts(1_000_000_000, 0, 0, false, 0);
const BOOKED_PLACES: u32 = 12;
const SHOWN_PLACES: u32 = 6;

/// Reads `2`, `1.5`, `1,5`, `1/2`, `1 1/2` and `1½`.
pub fn parse(field: &str, typed: &str) -> Result<Decimal> {
    let text = spell_out_fractions(typed.trim());
    let (negative, digits) = match text.strip_prefix(['-', '−']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(&text)),
    };
    if let Some((whole, tail)) = digits.split_once(',')
        && is_thousands_group(whole, tail)
    {
        return Err(invalid(format!(
            "{field} {} could mean {whole}.{tail} or {whole}{tail}. Send one of those.",
            quoted(typed)
        )));
    }
    let value = if digits.contains('/') { fraction(digits) } else { decimal(digits) };
    match value {
        Some(value) if value > LARGEST => {
            Err(invalid(format!("{field} may be {LARGEST} at most.")))
        }
        Some(value) => Ok(if negative && !value.is_zero() { -value } else { value }),
        None => Err(invalid(format!(
            "{field} {} is not a number. Send digits alone, such as 2, 1.5 or 1/2.",
            quoted(typed)
        ))),
    }
}

pub fn whole(field: &str, typed: &str) -> Result<i64> {
    let value = parse(field, typed)?;
    value
        .to_i64()
        .filter(|_| value.is_integer())
        .ok_or_else(|| invalid(format!("{field} must be a whole number, not {}.", shown(value))))
}

/// `1½` becomes `1 1/2`; compatibility folding alone would make it `11/2`.
fn spell_out_fractions(text: &str) -> String {
    let mut spelled = String::new();
    for character in text.chars() {
        let folded: String = character.nfkc().collect();
        if folded.len() > '⁄'.len_utf8() && folded.contains('⁄') {
            if spelled.ends_with(|last: char| last.is_ascii_digit()) {
                spelled.push(' ');
            }
            spelled.push_str(&folded);
        } else if character.is_whitespace() {
            spelled.push(' ');
        } else {
            spelled.push(character);
        }
    }
    spelled.replace('⁄', "/")
}

fn is_thousands_group(whole: &str, tail: &str) -> bool {
    let all_digits = whole.bytes().chain(tail.bytes()).all(|byte| byte.is_ascii_digit());
    all_digits && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && tail.len() == 3
}

fn decimal(text: &str) -> Option<Decimal> {
    let starts_well =
        text.starts_with(|first: char| first.is_ascii_digit() || ".,".contains(first));
    if !starts_well || text.contains('_') {
        return None;
    }
    exact(&text.replacen(',', ".", 1))
}

fn fraction(text: &str) -> Option<Decimal> {
    let (above, below) = text.split_once('/')?;
    let (whole, above) = above.trim().rsplit_once(' ').unwrap_or(("0", above));
    let part = |digits: &str| digits.trim().parse::<u32>().ok().map(Decimal::from);
    Some(part(whole)? + part(above)?.checked_div(part(below)?)?)
}

fn exact(text: &str) -> Option<Decimal> {
    if text.contains(['e', 'E']) {
        // A float keeps 2.8e-17 readable, where a decimal's scale would overflow.
        return Decimal::try_from(text.parse::<f64>().ok()?).ok();
    }
    text.parse().ok()
}

/// A number from Grocy, which may hold any text in any column.
pub fn stored(value: &Value) -> Option<Decimal> {
    let number = match value {
        Value::Number(number) => exact(&number.to_string()),
        Value::String(text) => exact(text.trim()).or_else(|| parse("", text).ok()),
        _ => None,
    }?;
    (number.abs() <= LARGEST * Decimal::ONE_THOUSAND).then(|| booked(number))
}

/// The precision that is sent to Grocy.
pub fn booked(value: Decimal) -> Decimal {
    value.round_dp(BOOKED_PLACES).normalize()
}

/// For a request body. Grocy cuts JSON numbers to 14 digits but keeps strings whole.
pub fn sent(value: Decimal) -> Value {
    booked(value).to_string().into()
}

pub fn shown(value: Decimal) -> Decimal {
    value.round_dp(SHOWN_PLACES).normalize()
}

/// For a result.
pub fn figure(value: Decimal) -> Value {
    let value = shown(value);
    match value.to_i64() {
        Some(whole) if value.is_integer() => whole.into(),
        _ => float(value).into(),
    }
}

/// The float that PHP makes of this number when it is sent.
pub fn float(value: Decimal) -> f64 {
    booked(value).to_string().parse().unwrap_or_default()
}

pub fn same(left: Decimal, right: Decimal) -> bool {
    (left - right).abs() < CRUMB
}

pub fn exceeds(left: Decimal, right: Decimal) -> bool {
    left - right >= CRUMB
}

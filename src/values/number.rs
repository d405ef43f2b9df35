//! Reading numbers, as people type them and as Grocy stores them.

use rust_decimal::Decimal;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::Exact;
use super::text::quoted;
use crate::problem::{Result, invalid};

/// Reads `2`, `1.5`, `1,5`, `1/2`, `1 1/2` and `1½`.
pub fn parse(field: &str, typed: &str) -> Result<Exact> {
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
        Some(value) if value > Exact::LARGEST => {
            Err(invalid(format!("{field} may be {} at most.", Exact::LARGEST)))
        }
        Some(value) => Ok(if negative { -value } else { value }),
        None => Err(invalid(format!(
            "{field} {} is not a number. Send digits alone, such as 2, 1.5 or 1/2.",
            quoted(typed)
        ))),
    }
}

pub fn whole(field: &str, typed: &str) -> Result<i64> {
    let value = parse(field, typed)?;
    value.as_whole().ok_or_else(|| invalid(format!("{field} must be a whole number, not {value}.")))
}

pub fn not_negative(field: &str, typed: &str) -> Result<Exact> {
    let value = parse(field, typed)?;
    if value < Exact::ZERO {
        return Err(invalid(format!("{field} may not be negative, but is {}.", value.sent())));
    }
    Ok(value)
}

pub fn positive(field: &str, typed: &str) -> Result<Exact> {
    let value = Some(not_negative(field, typed)?).filter(|value| *value >= Exact::CRUMB);
    value.ok_or_else(|| invalid(format!("{field} must be more than 0.")))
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

pub fn is_thousands_group(whole: &str, tail: &str) -> bool {
    let all_digits = whole.bytes().chain(tail.bytes()).all(|byte| byte.is_ascii_digit());
    all_digits && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && tail.len() == 3
}

fn decimal(text: &str) -> Option<Exact> {
    let starts_well =
        text.starts_with(|first: char| first.is_ascii_digit() || ".,".contains(first));
    if !starts_well || text.contains('_') {
        return None;
    }
    exact(&text.replacen(',', ".", 1))
}

fn fraction(text: &str) -> Option<Exact> {
    let (above, below) = text.split_once('/')?;
    let (whole, above) = above.trim().rsplit_once(' ').unwrap_or(("0", above));
    let part =
        |digits: &str| digits.trim().parse::<u32>().ok().map(|whole| Exact::whole(whole.into()));
    Some(part(whole)? + part(above)? / part(below)?.unless_zero()?)
}

fn exact(text: &str) -> Option<Exact> {
    if text.contains(['e', 'E']) {
        // A float keeps 2.8e-17 readable, where a decimal's scale would overflow.
        return Decimal::try_from(text.parse::<f64>().ok()?).ok().map(Exact::from);
    }
    text.parse::<Decimal>().ok().map(Exact::from)
}

/// A number from Grocy, which may hold any text in any column. It has no upper limit, since a
/// barcode that was scanned into an amount has to be seen before it can be corrected.
pub fn stored(value: &Value) -> Option<Exact> {
    let number = match value {
        Value::Number(number) if let Some(whole) = number.as_i64() => Some(Exact::whole(whole)),
        Value::Number(number) => exact(&number.to_string()),
        Value::String(text) => exact(text.trim()).or_else(|| parse("", text).ok()),
        _ => None,
    }?;
    Some(number.booked())
}

//! Finding the one record that a reference means. Near misses are only ever candidates.

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::text::quoted;
use crate::problem::{Code, Problem, Result};

const MOST_CANDIDATES: usize = 8;

pub type Id = i64;

pub trait Named {
    fn id(&self) -> Id;
    fn name(&self) -> &str;

    /// Open and active records are tried first.
    fn is_current(&self) -> bool {
        true
    }

    fn brief(&self) -> Value {
        json!({"id": self.id(), "name": self.name()})
    }
}

/// Drops case, accents, spacing and quote style.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for character in name.replace('´', "'").nfkd().flat_map(char::to_lowercase) {
        match character {
            // Only these marks are accents; others, such as Japanese voicing, change the word.
            '\u{300}'..='\u{36f}'
            | '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{fe0f}'
            | '\u{feff}' => {}
            '‘' | '’' | '‚' | '`' | 'ʼ' | '′' | '"' | '“' | '”' | '„' | '«' | '»' => {
                folded.push('\'')
            }
            '‐'..='―' => folded.push('-'),
            'ß' => folded.push_str("ss"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ if character.is_whitespace() => {}
            _ => folded.push(character),
        }
    }
    folded
}

pub fn contains(haystack: &str, needle: &str) -> bool {
    fold(haystack).contains(&fold(needle))
}

/// The id in `#12`.
pub fn explicit_id(reference: &str) -> Option<Id> {
    reference.trim().strip_prefix('#')?.trim().parse().ok()
}

pub fn bare_id(reference: &str) -> Option<Id> {
    let digits = reference.trim();
    // "007" is a code of some kind, not record 7.
    digits.parse().ok().filter(|id: &Id| *id > 0 && id.to_string() == digits)
}

pub fn find<'a, T: Named>(kind: &str, reference: &str, records: &'a [T]) -> Result<&'a T> {
    if let Some(record) = by_id_or_name(kind, reference, records)? {
        return Ok(record);
    }
    let id = bare_id(reference);
    records
        .iter()
        .find(|record| Some(record.id()) == id)
        .ok_or_else(|| no_match(kind, reference, records))
}

/// `None` leaves the caller to try its other kinds of reference.
pub fn by_id_or_name<'a, T: Named>(
    kind: &str,
    reference: &str,
    records: &'a [T],
) -> Result<Option<&'a T>> {
    if let Some(id) = explicit_id(reference) {
        let record = records.iter().find(|record| record.id() == id);
        return record.map(Some).ok_or_else(|| missing(kind, id));
    }
    let (exact, folded) = (reference.trim(), fold(reference));
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == reference, &|name| name.trim().nfc().eq(exact.nfc()), &|name| {
            fold(name) == folded
        }];
    for current in [true, false] {
        for test in tests {
            let found = records
                .iter()
                .filter(|record| record.is_current() == current && test(record.name()));
            if let Some(record) = only(kind, reference, found.collect())? {
                return Ok(Some(record));
            }
        }
    }
    Ok(None)
}

pub fn only<'a, T: Named>(kind: &str, reference: &str, found: Vec<&'a T>) -> Result<Option<&'a T>> {
    if found.len() > 1 {
        let message = format!(
            "More than one {kind} matches {}. Ask which, then use its \"#id\".",
            quoted(reference)
        );
        return Err(Code::AmbiguousName.because(message).with("candidates", briefs(found)));
    }
    Ok(found.first().copied())
}

pub fn missing(kind: &str, id: Id) -> Problem {
    Code::NotFound.because(format!("There is no {kind} #{id}. Look it up again."))
}

/// Records with a similar name, the likeliest first.
pub fn near<'a, T: Named>(reference: &str, records: &'a [T]) -> Vec<&'a T> {
    let wanted = fold(reference);
    let mut near: Vec<(f64, &T)> = records
        .iter()
        .map(|record| (likeness(&wanted, record.name()), record))
        .filter(|(score, _)| *score >= 0.66)
        .collect();
    // Beside Tomato, Potatoes are no candidate for "tomatoes".
    let best = near.iter().map(|(score, _)| *score).fold(0.0, f64::max);
    near.retain(|(score, _)| *score >= best - 0.1);
    near.sort_by(|a, b| b.1.is_current().cmp(&a.1.is_current()).then(b.0.total_cmp(&a.0)));
    near.into_iter().map(|(_, record)| record).collect()
}

pub fn no_match<T: Named>(kind: &str, reference: &str, records: &[T]) -> Problem {
    let mut candidates = near(reference, records);
    if candidates.is_empty() && records.len() <= MOST_CANDIDATES {
        candidates = records.iter().filter(|record| record.is_current()).collect();
    }
    let advice = if candidates.is_empty() {
        "Check the name, or create it first."
    } else {
        "Ask if a candidate is meant."
    };
    Code::NoMatch
        .because(format!("No {kind} is named {}. {advice}", quoted(reference)))
        .with("candidates", briefs(candidates))
}

fn likeness(wanted: &str, name: &str) -> f64 {
    let whole = fold(name);
    let spelling = |other: &str| strsim::normalized_damerau_levenshtein(wanted, other);
    let holds = |outer: &str, inner: &str| inner.len() >= 3 && outer.contains(inner);
    if holds(&whole, wanted) || holds(wanted, &whole) {
        return 0.9;
    }
    // Comparing spellings takes quadratic time, and no typo is this long.
    if wanted.len().max(whole.len()) > 120 {
        return 0.0;
    }
    name.split_whitespace().map(|word| spelling(&fold(word)) * 0.9).fold(spelling(&whole), f64::max)
}

fn briefs<T: Named>(records: Vec<&T>) -> Vec<Value> {
    records.into_iter().take(MOST_CANDIDATES).map(Named::brief).collect()
}

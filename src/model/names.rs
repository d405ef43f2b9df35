//! Comparing names as people write them.

use unicode_normalization::UnicodeNormalization;

use super::{Label, Table};
use crate::problem::{Code, Problem};
use crate::values::Id;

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
pub fn explicit_id<T>(reference: &str) -> Option<Id<T>> {
    reference.trim().strip_prefix('#')?.trim().parse().ok().map(Id::stored)
}

pub fn bare_id<T>(reference: &str) -> Option<Id<T>> {
    let digits = reference.trim();
    // "007" is a code of some kind, not record 7.
    digits.parse().ok().filter(|id: &i64| *id > 0 && id.to_string() == digits).map(Id::stored)
}

pub fn any_id<T>(reference: &str) -> Option<Id<T>> {
    explicit_id(reference).or(bare_id(reference))
}

pub fn missing<T>(kind: &str, id: Id<T>) -> Problem {
    Code::NotFound.because(format!("There is no {kind} #{id}. Look it up again."))
}

/// The words of a vocabulary that are like this one, the likeliest first.
pub fn near_words<'a>(typed: &str, words: &[&'a str]) -> Vec<&'a str> {
    let labels =
        (0..).zip(words).map(|(index, word)| Label::<()>::new(Id::stored(index), *word, true));
    let table = Table::new("word", labels);
    let word = |label: &Label| words.iter().copied().find(|word| *word == label.name);
    table.near(typed).into_iter().filter_map(word).collect()
}

/// From 0 to 1. `wanted` is folded, and `whole` is `name` folded.
pub(super) fn likeness(wanted: &str, whole: &str, name: &str) -> f64 {
    let spelling = |other: &str| strsim::normalized_damerau_levenshtein(wanted, other);
    let holds = |outer: &str, inner: &str| inner.len() >= 3 && outer.contains(inner);
    if holds(whole, wanted) || holds(wanted, whole) {
        return 0.9;
    }
    // Comparing spellings takes quadratic time, and no typo is this long.
    if wanted.len().max(whole.len()) > 120 {
        return 0.0;
    }
    name.split_whitespace().map(|word| spelling(&fold(word)) * 0.9).fold(spelling(whole), f64::max)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn a_name_folds_alike_in_any_case_form_and_spacing(name in "[a-zäéîñøß' ]{1,12}") {
            let typed: String = name.to_uppercase().replace(' ', "\u{a0}").replace('\'', "’").nfd().collect();
            prop_assert_eq!(fold(&format!(" {typed} ")), fold(&name));
        }
    }
}

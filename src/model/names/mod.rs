//! Comparing names as people write them.

mod compounds;
mod keeping;
mod likeness;
#[cfg(test)]
mod pairs_test;
mod part;
mod phrase;
mod search;
mod synonyms;
mod vocabulary;

use unicode_normalization::UnicodeNormalization;

pub use self::keeping::{Keeping, keeping_of_food, keeping_of_place};
pub(super) use self::likeness::{is_typo, only_adds_the_food, rank};
pub(super) use self::part::{Fit, fit};
pub(super) use self::phrase::{Naming, Phrase};
pub use self::search::contains;
pub(super) use self::synonyms::rewordings;
use super::{Label, Table};
use crate::model::RecordKind;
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

/// Whether all of its letters fold to ASCII ones.
pub fn is_latin(name: &str) -> bool {
    name.is_ascii() || fold(name).chars().all(|it| it.is_ascii() || !it.is_alphabetic())
}

/// Whether two names differ at most in order, punctuation and number, or in what [`fold`] drops.
pub fn same_words(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| Phrase::new(name, Naming::Food));
    one.folded == other.folded || one.has_same_words(&other)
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

pub fn missing<T>(kind: impl std::fmt::Display, id: Id<T>) -> Problem {
    Code::NotFound.because(format!("There is no {kind} #{id}. Look it up again."))
}

/// The words of a vocabulary that are like this one, the likeliest first.
pub fn near_words<'a>(typed: &str, words: &[&'a str]) -> Vec<&'a str> {
    let labels =
        (0..).zip(words).map(|(index, word)| Label::<()>::new(Id::stored(index), *word, true));
    let table = Table::new(RecordKind::Word, labels);
    let word = |label: &Label| words.iter().copied().find(|word| *word == label.name);
    table.near(typed).into_iter().filter_map(word).collect()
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

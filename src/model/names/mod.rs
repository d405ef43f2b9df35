//! Comparing names as people write them. `certainty` says what may book, and `likeness` what is offered.

mod certainty;
mod cold;
mod likeness;
#[cfg(test)]
mod pairs_test;
mod phrase;
mod search;
mod synonyms;
mod vocabulary;

use jiff::civil::Date;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

pub(super) use self::certainty::is_short_for;
pub use self::cold::says_freezer;
pub(super) use self::likeness::{is_nearly, is_slip_for, is_twin, rank};
pub(super) use self::phrase::{Naming, Phrase};
pub use self::search::{contains, has_each_word};
pub(super) use self::synonyms::rewordings;
use super::{Label, Table};
use crate::model::RecordKind;
use crate::problem::{Code, Problem};
use crate::values::Id;

/// Drops case, spacing and quote style.
fn fold_but_accents(name: &str) -> String {
    let name = name.replace('´', "'").replace(['İ', 'ı'], "i");
    let mut folded = String::with_capacity(name.len());
    for character in name.nfkd().flat_map(char::to_lowercase) {
        match character {
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => {}
            '‘' | '’' | '‚' | '`' | 'ʼ' | '′' | '"' | '“' | '”' | '„' | '«' | '»' => {
                folded.push('\'')
            }
            '‐'..='―' => folded.push('-'),
            'ß' => folded.push_str("ss"),
            'ς' => folded.push('σ'),
            _ if character.is_whitespace() => {}
            _ => folded.push(character),
        }
    }
    folded
}

/// Drops case, accents, spacing and quote style.
pub fn fold(name: &str) -> String {
    let unaccented = |character| match character {
        // Only these marks are accents; others, such as Japanese voicing, change the word.
        '\u{300}'..='\u{36f}' => None,
        'ø' => Some('o'),
        'ł' => Some('l'),
        'đ' => Some('d'),
        _ => Some(character),
    };
    fold_but_accents(name).chars().filter_map(unaccented).collect()
}

/// For two names that fold alike. A word may be typed with no accents, but "Bơ" is not Bò.
pub(super) fn has_typed_accents(stored: &str, typed: &str) -> bool {
    typed.split_whitespace().all(|word| {
        let composed = |text: &str| fold_but_accents(text).nfc().collect::<String>();
        fold_but_accents(word) == fold(word) || composed(stored).contains(&composed(word))
    })
}

/// Whether all of its letters fold to ASCII ones.
pub fn is_latin(name: &str) -> bool {
    name.is_ascii() || fold(name).chars().all(|it| it.is_ascii() || !it.is_alphabetic())
}

/// Whether two names differ at most in order, punctuation and number, or in accents that one lacks.
pub fn same_words(one: &str, other: &str) -> bool {
    let is_it = |typed: &str, stored: &str| {
        let [words, others] = [typed, stored].map(|name| Phrase::new(name, Naming::Food));
        (words.folded == others.folded && has_typed_accents(stored, typed))
            || words.has_same_words(&others)
    };
    is_it(one, other) || is_it(other, one)
}

/// For a list with commas between its names.
pub fn listed(name: &str) -> String {
    if name.contains(", ") { format!("“{name}”") } else { name.to_owned() }
}

/// `names_seen`: it shows that a caller was given the household's names on that day.
pub fn seen_mark(day: Date) -> String {
    let digest = Sha256::digest(format!("names seen {day}"));
    digest.iter().take(3).fold("n".into(), |mark, byte| format!("{mark}{byte:02x}"))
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

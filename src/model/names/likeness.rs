//! How alike two names are that do not match. This only ever offers candidates.

use super::part::{Fit, fit};
use super::phrase::{Naming, Phrase, Word};
use super::vocabulary::{Role, VOCABULARY};

/// Comparing spellings takes quadratic time, and no typo is this long.
const LONGEST_TYPO: usize = 120;

/// Higher is likelier, and `None` is unrelated.
pub fn rank(typed: &Phrase, name: &Phrase, naming: Naming) -> Option<u8> {
    let has = |test: fn(&Word, &Word) -> bool| {
        move |word: &Word| name.words.iter().any(|other| test(word, other))
    };
    let telling = || typed.words.iter().filter(|it| it.role != Some(Role::Variety));
    let is_akin = has(|word, other| {
        word.is(other)
            || is_misspelt(word, other)
            || is_inside(word, other)
            || word.lists(&VOCABULARY.sorts, other)
    });
    if !typed.words.iter().any(is_akin) {
        return is_spelt_alike(typed, name).then_some(5);
    }
    match fit(typed, name, naming) {
        Some(Fit::Same) => Some(9),
        _ if is_typo(typed, name) => Some(8),
        Some(Fit::Unsure) => Some(7),
        _ if fit(name, typed, naming) == Some(Fit::Same) => Some(7),
        Some(Fit::Other) => Some(4),
        None if typed.has_letters() && typed.words.iter().all(is_akin) => Some(6),
        None if telling().next_back().is_some_and(has(Word::is)) => Some(3),
        None => telling().any(is_akin).then_some(2),
    }
}

/// The same words but for a slip in one of them.
pub fn is_typo(typed: &Phrase, name: &Phrase) -> bool {
    if typed.words.len() != name.words.len() {
        // A slip beside a missing space. A number or a letter more is another name.
        let is_short = |word: &Word| word.is_number() || word.text.len() < 3;
        return is_within(1, &typed.folded, &name.folded)
            && !typed.words.iter().chain(&name.words).any(is_short);
    }
    let words = only_stray(typed, name).zip(only_stray(name, typed));
    words.is_some_and(|(word, other)| is_misspelt(word, other))
}

/// Oatly Barista says no food, so "Oatly oat Barista" may well be the same.
pub fn only_adds_the_food(typed: &Phrase, name: &Phrase) -> bool {
    let says_none = name.words.iter().all(|it| !matches!(it.role, Some(Role::Food(_))));
    says_none
        && name.words.iter().any(|it| it.role == Some(Role::Brand))
        && name.places_in(typed).is_some()
}

/// The one word that the other name lacks.
fn only_stray<'a>(one: &'a Phrase, other: &Phrase) -> Option<&'a Word> {
    let mut strays = one.words.iter().filter(|it| !other.words.iter().any(|word| word.is(it)));
    strays.next().filter(|_| strays.next().is_none())
}

/// Beer is no misspelt Beef: both are words.
fn is_misspelt(word: &Word, other: &Word) -> bool {
    let allowed = match word.text.len().max(other.text.len()) {
        0..4 => return false,
        4..8 => 1,
        _ => 2,
    };
    let are_both_words = word.role.is_some() && other.role.is_some();
    if are_both_words || word.is_number() || (word.letters ^ other.letters).count_ones() > 4 {
        return false;
    }
    // "bananna" is a slip away from Bananas only in the singular.
    let is_near_a_base = |one: &Word, two: &Word| {
        two.forms().skip(1).any(|form| form.len() >= 5 && is_within(1, &one.text, form))
    };
    is_within(allowed, &word.text, &other.text)
        || is_near_a_base(word, other)
        || is_near_a_base(other, word)
}

/// The start of a word, or either end of a compound: Mil and Milk, Öl and Olivenöl.
fn is_inside(word: &Word, other: &Word) -> bool {
    let holds = |outer: &Word, inner: &Word| {
        let (text, piece) = (&outer.text, inner.text.as_str());
        let is_at_an_end = text.starts_with(piece) || text.ends_with(piece);
        is_at_an_end
            && !inner.is_number()
            && match inner.role {
                Some(role) if role.ends_compounds() => text.len() >= piece.len() + 3,
                // Pea is not short for Peanut, nor is rice the end of Licorice.
                Some(_) => piece.len() >= 4 && outer.role.is_none(),
                None => piece.len() >= 3,
            }
    };
    holds(other, word) || holds(word, other)
}

/// For what has no words in common, such as a name that was typed without its spaces.
fn is_spelt_alike(typed: &Phrase, name: &Phrase) -> bool {
    let (one, two) = (&typed.folded, &name.folded);
    let is_known = |phrase: &Phrase| phrase.words.iter().all(|word| word.role.is_some());
    let is_near = is_within((one.len().max(two.len()) / 3).min(3), one, two);
    // Some scripts have no spaces between their words.
    let is_unspaced =
        !one.is_ascii() && (two.contains(one) || one.contains(two)) && !two.is_empty();
    (is_near || is_unspaced) && !(is_known(typed) && is_known(name))
}

/// Whether at most so many letters are wrong, missing, added or swapped.
fn is_within(slips: usize, one: &str, two: &str) -> bool {
    let strays = || one.chars().filter(|letter| !two.contains(*letter)).take(slips + 1).count();
    one.len().abs_diff(two.len()) <= slips
        && one.len() <= LONGEST_TYPO
        && strays() <= slips
        && strsim::osa_distance(one, two) <= slips
}

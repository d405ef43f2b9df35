//! Records that may be one thing entered twice.

use std::collections::BTreeMap;

use super::Table;
use crate::model::Named;
use crate::model::names::{self, Phrase};

impl<T: Named> Table<T> {
    /// The pairs of active records with the same words, but for a typo or a synonym. The older comes first.
    pub fn twins(&self) -> Vec<(&T, &T)> {
        // Comparing all with all takes seconds in a large table. Twins have the same digits, and
        // nearly the same letters.
        let mut by_digits: BTreeMap<Vec<char>, Vec<(&T, &Phrase, u32)>> = BTreeMap::new();
        for (record, phrase) in self.with_phrases().filter(|(it, _)| it.is_current()) {
            let mut digits: Vec<char> =
                phrase.folded.chars().filter(char::is_ascii_digit).collect();
            digits.sort_by_key(|it| *it);
            let letters = phrase.folded.chars().filter(|it| it.is_alphabetic());
            let letters = letters.fold(0, |set, letter| set | 1 << (u32::from(letter) % 32));
            by_digits.entry(digits).or_default().push((record, phrase, letters));
        }
        let mut twins = Vec::new();
        for alike in by_digits.values() {
            for (index, (older, one, letters)) in alike.iter().enumerate() {
                let near = alike
                    .iter()
                    .skip(index + 1)
                    .filter(|(.., its)| (its ^ letters).count_ones() <= 3);
                let same = near.filter(|(_, other, _)| {
                    one.folded == other.folded
                        || one.has_same_words(other)
                        || names::is_typo(one, other)
                });
                twins.extend(same.map(|(newer, ..)| (*older, *newer)));
            }
        }
        twins.extend(self.synonyms());
        twins
    }

    /// Such as Aubergine and Eggplant, which need not share a letter.
    fn synonyms(&self) -> Vec<(&T, &T)> {
        let current = || self.with_phrases().filter(|(it, _)| it.is_current());
        let mut pairs = Vec::new();
        for (older, phrase) in current() {
            for reworded in names::rewordings(phrase) {
                let same = current().filter(|(it, other)| {
                    it.id() > older.id()
                        && other.words.len() == reworded.words.len()
                        && reworded.words.iter().zip(&other.words).all(|(one, it)| one.is(it))
                });
                pairs.extend(same.map(|(newer, _)| (older, newer)));
            }
        }
        pairs
    }
}

#[test]
fn twins_are_the_same_words_or_a_slip_apart() {
    let table = super::table(&[
        "Tomato",
        "Tomatoes",
        "Tomato paste",
        "Linsen, rot",
        "Rote Linsen",
        "Mozzarella",
        "Mozarella",
        "Beer",
        "Beef",
        "Milk 1%",
        "Milk 2%",
        "Egg",
        "-Eggs",
        "Aubergine",
        "Eggplant",
    ]);
    let twins: Vec<_> = table.twins().into_iter().map(|(_, newer)| newer.name.as_str()).collect();
    assert_eq!(twins, ["Tomatoes", "Rote Linsen", "Mozarella", "Eggplant"]);
}

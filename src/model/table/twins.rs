//! Records that may be one thing entered twice.

use std::collections::BTreeMap;

use super::Table;
use crate::model::Named;
use crate::model::names::{self, Phrase};

impl<T: Named> Table<T> {
    /// The pairs of active records with the same words, but for a typo or a synonym. The older comes first.
    pub fn twins(&self) -> Vec<(&T, &T)> {
        // Comparing all with all takes seconds in a large table. Twins have the same figures, and
        // their words start alike.
        let mut by_starts: BTreeMap<Vec<String>, Vec<(&T, &Phrase)>> = BTreeMap::new();
        for (record, phrase) in self.with_phrases().filter(|(it, _)| it.is_current()) {
            let starts = phrase.words.iter().map(|word| match word.is_number() {
                true => word.text.clone(),
                false => word.text.chars().take(2).collect(),
            });
            let mut starts: Vec<String> = starts.collect();
            starts.sort();
            by_starts.entry(starts).or_default().push((record, phrase));
        }
        let mut twins = Vec::new();
        for alike in by_starts.values() {
            for (index, (older, one)) in alike.iter().enumerate() {
                let same =
                    alike.iter().skip(index + 1).filter(|(_, other)| names::is_twin(one, other));
                twins.extend(same.map(|(newer, _)| (*older, *newer)));
            }
        }
        twins.sort_by_key(|(_, newer)| newer.id());
        twins.extend(self.synonyms());
        twins
    }

    /// Such as Aubergine and Eggplant, which need not share a letter.
    fn synonyms(&self) -> Vec<(&T, &T)> {
        let current = || self.with_phrases().filter(|(it, _)| it.is_current());
        let mut pairs = Vec::new();
        for (older, phrase) in current() {
            for reworded in names::rewordings(phrase) {
                let same = current()
                    .filter(|(it, other)| it.id() > older.id() && reworded.has_same_words(other));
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
        "Oil, olive",
        "Olive oil",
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
    assert_eq!(twins, ["Tomatoes", "Olive oil", "Mozarella", "Eggplant"]);
}

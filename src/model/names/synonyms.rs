//! Other words for the same thing in the same language: Karotten for Möhren.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::phrase::{Naming, Phrase};
use super::vocabulary::VOCABULARY;

/// One way to call a thing, with the other ways.
type Ways = (Phrase, Vec<Phrase>);

/// By the first word of the one way.
static OTHERS: LazyLock<HashMap<String, Vec<Ways>>> = LazyLock::new(|| {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for line in &VOCABULARY.synonyms {
        let ways: Vec<_> = line.iter().map(|way| Phrase::new(way, Naming::Food)).collect();
        for (at, way) in ways.iter().enumerate() {
            let mut others = ways.clone();
            others.remove(at);
            for form in way.words.iter().take(1).flat_map(|word| word.forms()) {
                index.entry(form.clone()).or_default().push((way.clone(), others.clone()));
            }
        }
    }
    index
});

/// What was typed, each time with one thing in it called otherwise.
pub fn rewordings(typed: &Phrase) -> Vec<Phrase> {
    let listed = typed.words.iter().filter_map(|word| word.forms().find_map(|it| OTHERS.get(it)));
    let found = listed.flatten().filter_map(|(way, others)| Some((way.places_in(typed)?, others)));
    let mut all = Vec::new();
    for (places, others) in found {
        for other in others {
            let words =
                typed.words.iter().enumerate().flat_map(|(at, word)| match places.first() {
                    Some(first) if *first == at => other.words.clone(),
                    _ if places.contains(&at) => Vec::new(),
                    _ => vec![word.clone()],
                });
            all.push(Phrase { words: words.collect(), ..typed.clone() });
        }
    }
    all
}

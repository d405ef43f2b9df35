//! Whether some words of a name are certain to mean that name.

use super::cold::is_as_cold;
use super::phrase::{Naming, Phrase, Word};
use super::vocabulary::VOCABULARY;

pub fn is_short_for(typed: &Phrase, name: &Phrase) -> bool {
    let Some(places) = typed.places_in(name).filter(|_| typed.has_letters()) else { return false };
    match name.naming {
        Naming::Food => drops_only_harmless_words(typed, name, &places),
        // "Arca da garagem" is something in the garage, whatever an arca is.
        Naming::Place => {
            let is_of_it = |at: &usize| name.words.get(*at).is_some_and(|it| it.is_linked);
            is_as_cold(&typed.folded, &name.folded) && !places.iter().min().is_some_and(is_of_it)
        }
        Naming::Activity | Naming::Person | Naming::Thing => true,
    }
}

/// A word that no list has may make it another thing: Shoe cream is no cream.
fn drops_only_harmless_words(typed: &Phrase, name: &Phrase, places: &[usize]) -> bool {
    let nouns: Vec<&Word> = typed.words.iter().filter(|it| !it.is_harmless).collect();
    let is_brand = |word: &Word| nouns.iter().any(|it| it.lists(&VOCABULARY.brands_of, word));
    // Only beside the noun alone, since "skimmed milk" is no Semi-skimmed milk.
    let is_variety =
        |word: &Word| matches!(*nouns, [noun] if noun.lists(&VOCABULARY.varieties_of, word));
    // Beer 0.0% lacks what makes beer.
    let is_harmless = |word: &Word| word.is_harmless && word.text.contains(|it| !"0.".contains(it));
    let mut dropped = name.words.iter().enumerate().filter(|(at, _)| !places.contains(at));
    !nouns.is_empty()
        && typed.keeps_order_of(name)
        && dropped.all(|(_, word)| is_harmless(word) || is_brand(word) || is_variety(word))
}

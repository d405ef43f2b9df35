//! How cold a thing is kept, and how cold a place is, by their names alone.

use super::fold;
use super::phrase::{Naming, Phrase, Word};
use super::vocabulary::{Role, VOCABULARY};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keeping {
    Frozen,
    Chilled,
    Dry,
}

const FREEZERS: [&str; 6] =
    ["freezer", "gefrier", "tiefkuhl", "congelateur", "vriezer", "diepvries"];
const FRIDGES: [&str; 5] = ["fridge", "refrigerat", "frigo", "kuhlschrank", "koelkast"];

pub fn keeping_of_place(name: &str) -> Keeping {
    let name = fold(name);
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match (says(&FREEZERS), says(&FRIDGES)) {
        (true, _) => Keeping::Frozen,
        (_, true) => Keeping::Chilled,
        _ => Keeping::Dry,
    }
}

/// Every food in the name must be a chilled one: Peanut butter and Chicken broth are not.
pub fn keeping_of_food(name: &str) -> Keeping {
    let words = Phrase::new(name, Naming::Food).words;
    let is_chilled = |word: &Word| {
        let ends_in = |end: &String| end.len() >= 4 && word.forms().any(|it| it.ends_with(end));
        word.is_in(&VOCABULARY.chilled) || VOCABULARY.chilled.iter().any(ends_in)
    };
    let keeps = |word: &Word| matches!(word.role, Some(Role::Food(_))) && !is_chilled(word);
    let is_frozen = |word: &Word| {
        word.is_in(&VOCABULARY.frozen)
            || word.text.get(..8).is_some_and(|it| VOCABULARY.frozen.contains(it))
    };
    if words.iter().any(is_frozen) {
        Keeping::Frozen
    } else if words.iter().any(is_chilled) && !words.iter().any(keeps) {
        Keeping::Chilled
    } else {
        Keeping::Dry
    }
}

#[test]
fn a_name_says_how_cold_a_thing_is_kept() {
    for (expected, names) in [
        (
            Keeping::Frozen,
            "Frozen peas, TK Erbsen, Tiefkühlpizza, Vanilla ice cream, Épinards surgelés",
        ),
        (Keeping::Chilled, "Greek yogurt, Chicken breasts, Hirtenkäse, Heidelbeeren, Karnemelk"),
        (Keeping::Dry, "Peanut butter, Chicken broth, Milk chocolate, Spülmittel, Salz, Reis"),
    ] {
        for name in names.split(", ") {
            assert_eq!(keeping_of_food(name), expected, "{name}");
        }
    }
}

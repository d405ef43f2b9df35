//! Whether a text holds what is searched for. A search writes nothing, so it may be generous.

use super::fold;
use super::phrase::{Naming, Phrase, Word};
use super::synonyms::rewordings;
use super::vocabulary::VOCABULARY;

/// The text holds it as it is, or each of its words in any order and number, or other words for it.
pub fn contains(text: &str, search: &str) -> bool {
    let folded = fold(text);
    if folded.contains(&fold(search)) {
        return true;
    }
    let search = Phrase::new(search, Naming::Thing);
    let holds = |search: &Phrase| has_words(text, &folded, search);
    search.has_letters() && (holds(&search) || rewordings(&search).iter().any(holds))
}

/// Whole words only, in any order and number: "mince" is in Beef mince, and "egg" not in Eggplant.
pub fn has_each_word(name: &str, words: &str) -> bool {
    let [name, words] = [name, words].map(|it| Phrase::new(it, Naming::Thing));
    words.has_letters() && words.words.iter().all(|word| name.words.iter().any(|it| word.is(it)))
}

fn has_words(text: &str, folded: &str, search: &Phrase) -> bool {
    // Taking every long text of a table apart would be slow, and an inflected word starts alike.
    let may_be_there = |word: &Word| {
        let mut sorts = word.forms().filter_map(|form| VOCABULARY.sorts.get(form)).flatten();
        word.forms().any(|form| folded.contains(form.get(..2).unwrap_or(form)))
            || sorts.any(|sort| folded.contains(sort))
            || !folded.is_ascii()
    };
    if !search.words.iter().all(may_be_there) {
        return false;
    }
    let text = Phrase::new(text, Naming::Thing);
    search.words.iter().all(|word| {
        let is_piece = |other: &Word| {
            let mut forms = word.forms().filter(|form| form.len() >= 4 && !word.is_number());
            forms.any(|form| other.text.starts_with(form) || other.text.ends_with(form))
        };
        let is_sort = |other: &Word| word.lists(&VOCABULARY.sorts, other);
        text.words.iter().any(|other| word.is(other) || is_piece(other) || is_sort(other))
    })
}

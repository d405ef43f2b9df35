//! A name taken apart into its words, and whether two names have the same ones.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::vocabulary::{Pairs, VOCABULARY};
use super::{fold, fold_but_accents};
use crate::model::Known;

/// What the names in a table are names of, which decides how loosely they are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// Another word, or another order, can make it another thing.
    Food,
    /// Named by verbs: "vacuum" is Vacuuming.
    Activity,
    /// Never inflected: Simon is not Simone.
    Person,
    Place,
    Thing,
}

#[derive(Clone)]
pub struct Word {
    /// Folded.
    pub text: String,
    /// As it was written, in lower case.
    pub lower: String,
    pub has_capital: bool,
    /// A figure, its unit, or a listed word that leaves any food what it is.
    pub is_harmless: bool,
    /// It follows "of" or "with".
    pub is_linked: bool,
    /// It follows a comma or a bracket, and so describes what came before.
    is_afterthought: bool,
    /// Its other spelling, and what it could be an inflected form of.
    bases: Vec<String>,
}

impl Word {
    pub fn new(written: &str, naming: Naming) -> Self {
        let (lower, text) = (written.replace('İ', "i").to_lowercase(), plain(written));
        let mut bases = Vec::new();
        if lower.contains(['ä', 'ö', 'ü']) {
            bases.push(plain(&lower.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue")));
        }
        if naming != Naming::Person {
            let spellings = [&text].into_iter().chain(&bases);
            let found = spellings.flat_map(|it| VOCABULARY.bases(it, naming == Naming::Activity));
            bases.extend(found.collect::<Vec<_>>());
        }
        let is_harmless =
            text.trim_start_matches('x').starts_with(|first: char| first.is_ascii_digit())
                || [&text].into_iter().chain(&bases).any(|form| VOCABULARY.harmless.contains(form));
        let has_capital = written.starts_with(char::is_uppercase);
        Self {
            text,
            lower,
            has_capital,
            is_harmless,
            is_linked: false,
            is_afterthought: false,
            bases,
        }
    }

    /// The word itself first.
    pub fn forms(&self) -> impl Iterator<Item = &String> {
        [&self.text].into_iter().chain(&self.bases)
    }

    /// Whether this typed word is the stored one, in either number.
    pub fn is(&self, stored: &Self) -> bool {
        // Inflection keeps the first letter, and this spares most of a large table the rest.
        self.text.as_bytes().first() == stored.text.as_bytes().first()
            && self.forms().any(|form| stored.forms().any(|it| it == form))
            && self.has_accents_of(stored)
    }

    /// None at all will do. An umlaut may come with the plural, but "Küchen" are no Kuchen.
    fn has_accents_of(&self, stored: &Self) -> bool {
        let is_inflected =
            self.text != stored.text || VOCABULARY.irregular.contains_key(&self.text);
        let accents = |word: &Self, with_umlauts: bool| -> String {
            let letters = word.lower.chars().filter(|it| with_umlauts || !"äöü".contains(*it));
            let has_accent = |letter: &String| fold(letter) != fold_but_accents(letter);
            letters.filter(|it| !it.is_ascii()).map(String::from).filter(has_accent).collect()
        };
        accents(self, true).is_empty()
            || accents(self, !is_inflected) == accents(stored, !is_inflected)
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    /// Whether the line of this word in a section gives the other.
    pub fn lists(&self, pairs: &Pairs, other: &Self) -> bool {
        let line = self.forms().find_map(|form| pairs.get(form));
        line.is_some_and(|line| other.forms().any(|form| line.contains(form)))
    }
}

/// The words of a name that carry meaning.
#[derive(Clone)]
pub struct Phrase {
    pub folded: String,
    pub words: Vec<Word>,
    pub naming: Naming,
}

impl Phrase {
    pub fn new(name: &str, naming: Naming) -> Self {
        let (pieces, mut words) = (pieces(name), Vec::<Word>::new());
        let (mut is_linked, mut is_afterthought) = (false, false);
        for (index, (written, gap)) in pieces.iter().enumerate() {
            let word = Word::new(written, naming);
            is_afterthought |=
                gap.contains([',', ';', ':', '(', '[', '|', '–', '—']) || gap == " - ";
            // The A of Shelf A and Vitamin A drops is no article.
            let is_label = index + 1 == pieces.len() || (index > 0 && written == "A");
            if !is_label && VOCABULARY.particles.contains(&word.lower) {
                is_linked = index > 0;
                continue;
            }
            let is_unit =
                words.last().is_some_and(|it| it.is_number()) && Known::named(written).is_some();
            let is_harmless = word.is_harmless || is_unit;
            // In the languages with no list, such a short word is mostly "of" or "with".
            let may_link =
                index > 0 && !word.has_capital && !is_harmless && word.text.chars().count() <= 2;
            words.push(Word { is_harmless, is_linked, is_afterthought, ..word });
            is_linked = may_link;
        }
        Self { folded: fold(name), words, naming }
    }

    /// Whether it has a Latin letter that none of the languages with a word list has.
    pub fn looks_foreign(&self) -> bool {
        let is_foreign =
            |it: char| ('\u{c0}'..='\u{24f}').contains(&it) && !"àâäæçèéêëîïôöœùûüÿß×".contains(it);
        self.words.iter().any(|word| word.lower.contains(is_foreign))
    }

    /// Whether each of its words is in the name in that very form.
    pub fn is_uninflected_in(&self, name: &Self) -> bool {
        self.words.iter().all(|word| name.words.iter().any(|it| it.text == word.text))
    }

    /// Digits alone are an id or a code.
    pub fn has_letters(&self) -> bool {
        self.words.iter().any(|word| !word.is_number())
    }

    /// For each of its words the place of that word in `name`, if all are there.
    pub fn places_in(&self, name: &Self) -> Option<Vec<usize>> {
        let mut places: Vec<usize> = Vec::new();
        for word in &self.words {
            let mut unused = name.words.iter().enumerate().filter(|(at, _)| !places.contains(at));
            places.push(unused.find(|(_, other)| word.is(other))?.0);
        }
        // Shelf 1 box 2 is not Shelf 2 box 1.
        let labels = self.words.iter().zip(&places).filter(|(it, _)| it.is_number());
        labels.map(|(_, at)| at).is_sorted().then_some(places)
    }

    pub fn has_same_words(&self, stored: &Self) -> bool {
        self.words.len() == stored.words.len()
            && self.has_letters()
            && self.places_in(stored).is_some()
            && (stored.naming != Naming::Food || self.keeps_order_of(stored))
    }

    /// Chocolate milk is no Milk chocolate, so only what is known to describe a food may move.
    pub fn keeps_order_of(&self, stored: &Self) -> bool {
        let mut others = stored.nouns().into_iter();
        self.nouns().into_iter().all(|word| others.any(|other| word.is(other)))
    }

    /// Its words but for the descriptions, with "Milk, chocolate" read as Chocolate milk.
    fn nouns(&self) -> Vec<&Word> {
        let describes = |word: &Word| {
            let sections = [&VOCABULARY.brands_of, &VOCABULARY.varieties_of];
            word.is_harmless
                || self.words.iter().any(|it| sections.iter().any(|pairs| it.lists(pairs, word)))
        };
        let mut nouns: Vec<&Word> = self.words.iter().filter(|word| !describes(word)).collect();
        nouns.sort_by_key(|word| !word.is_afterthought);
        nouns
    }
}

/// A word as the word files are compared with it.
pub fn plain(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return word.to_ascii_lowercase();
    }
    fold(word).replace('œ', "oe").replace('æ', "ae").replace('\'', "")
}

/// Words and figures, each with what stands before it. B12 is one word, and 500g two.
fn pieces(name: &str) -> Vec<(String, String)> {
    let characters: Vec<char> = name.replace(['’', '´', '`', 'ʼ'], "'").nfc().collect();
    let (mut pieces, mut piece, mut gap) = (Vec::new(), String::new(), String::new());
    let mut finish = |piece: &mut String, gap: &mut String| {
        if !piece.is_empty() {
            pieces.push((std::mem::take(piece), std::mem::take(gap)));
        }
    };
    for (index, &character) in characters.iter().enumerate() {
        let in_number = piece.starts_with(|first: char| first.is_ascii_digit());
        let before_digit = characters.get(index + 1).is_some_and(char::is_ascii_digit);
        match character {
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => {}
            '.' | ',' if in_number && before_digit => piece.push('.'),
            '/' if in_number && before_digit => piece.push('/'),
            // Ben's is one word, and d'olive two.
            '\'' if !matches!(piece.as_str(), "d" | "D" | "l" | "L") => {}
            _ if character.is_alphanumeric() || is_combining_mark(character) => {
                if in_number && !character.is_ascii_digit() {
                    finish(&mut piece, &mut gap);
                }
                piece.push(character);
            }
            _ => {
                finish(&mut piece, &mut gap);
                gap.push(character);
            }
        }
    }
    finish(&mut piece, &mut gap);
    pieces
}

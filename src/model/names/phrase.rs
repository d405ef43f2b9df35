//! A name taken apart into its words, and whether two names have the same ones.

use std::collections::HashSet;

use snowball_stemmers_rs::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::fold;
use super::vocabulary::{Pairs, Particle, Role, VOCABULARY};

/// What the names in a table are names of, which decides how loosely they are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// Other words can make it another food.
    Food,
    Dish,
    /// Named by verbs: "vacuum" is Vacuuming.
    Activity,
    /// Never inflected: Simon is not Simone.
    Person,
    Thing,
}

/// What stands between a word and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Hyphen,
    Space,
    /// "of", "with", "and"
    Link,
    /// A comma, a bracket or a dash: what follows describes what came before.
    Break,
}

#[derive(Clone)]
pub struct Word {
    /// Folded.
    pub text: String,
    /// In lower case, if it has accents.
    pub accented: Option<String>,
    pub gap: Gap,
    pub has_capital: bool,
    pub role: Option<Role>,
    /// A bit for each letter in it, to rule out a typo cheaply.
    pub letters: u64,
    /// Its other spelling, and what it could be an inflected form of.
    bases: Vec<String>,
}

impl Word {
    pub fn new(written: &str, gap: Gap, naming: Naming) -> Self {
        let (lower, text) = (written.to_lowercase(), plain(written));
        let accented = lower.nfd().any(is_combining_mark).then(|| lower.clone());
        let mut bases = Vec::new();
        if lower.contains(['ä', 'ö', 'ü']) {
            bases.push(plain(&lower.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue")));
        }
        if naming != Naming::Person {
            let spellings = [&text].into_iter().chain(&bases);
            bases.extend(spellings.flat_map(|it| VOCABULARY.bases(it)).collect::<Vec<_>>());
        }
        if naming == Naming::Activity {
            let languages =
                [Algorithm::English, Algorithm::French, Algorithm::German, Algorithm::DutchPorter];
            let stems = languages.map(|language| plain(&Stemmer::create(language).stem(&lower)));
            bases.extend(stems.into_iter().filter(|stem| stem.len() >= 3));
        }
        let listed = [&text].into_iter().chain(&bases).find_map(|form| VOCABULARY.role(form));
        let role = listed.or_else(|| is_size_or_lack(&text).then_some(Role::Variety));
        let (has_capital, letters) = (written.starts_with(char::is_uppercase), letters(&text));
        Self { text, accented, gap, has_capital, role, letters, bases }
    }

    /// The word itself first.
    pub fn forms(&self) -> impl Iterator<Item = &String> {
        [&self.text].into_iter().chain(&self.bases)
    }

    pub fn is(&self, other: &Self) -> bool {
        // Inflection keeps the first letter, and this spares most of a large table the rest.
        self.text.as_bytes().first() == other.text.as_bytes().first()
            && self.forms().any(|form| other.forms().any(|it| it == form))
            && self.accents().zip(other.accents()).is_none_or(|(own, others)| own == others)
    }

    /// Its accented letters, which tell pâte from pâté. Umlauts come and go with the plural.
    fn accents(&self) -> Option<String> {
        let is_accented = |letter: &char| !letter.is_ascii() && !"äöüß".contains(*letter);
        Some(self.accented.as_ref()?.chars().filter(is_accented).collect())
    }

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn is_in(&self, section: &HashSet<String>) -> bool {
        self.forms().any(|form| section.contains(form))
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
}

impl Phrase {
    pub fn new(name: &str, naming: Naming) -> Self {
        let pieces = pieces(name);
        let (mut words, mut pending) = (Vec::<Word>::new(), Gap::Hyphen);
        for (index, (written, gap)) in pieces.iter().enumerate() {
            let lower = written.to_lowercase();
            pending = pending.max(*gap);
            // The A of Shelf A and Vitamin A drops is no article.
            let is_label = index + 1 == pieces.len() || (index > 0 && written == "A");
            match VOCABULARY.particles.get(&lower).filter(|_| !is_label) {
                Some(Particle::Link) if pending < Gap::Link => pending = Gap::Link,
                Some(_) => {}
                None => {
                    // Sugar-free has no sugar in it.
                    let lacked =
                        words.pop_if(|_| *gap < Gap::Link && VOCABULARY.lacking.contains(&lower));
                    words.push(match lacked {
                        Some(word) => Word::new(&(word.text + &lower), word.gap, naming),
                        None => Word::new(written, pending, naming),
                    });
                    pending = Gap::Hyphen;
                }
            }
        }
        Self { folded: fold(name), words }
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
        (labels.map(|(_, at)| at).is_sorted() && !self.is_reverse_of(name)).then_some(places)
    }

    pub fn has_same_words(&self, other: &Self) -> bool {
        self.words.len() == other.words.len()
            && self.has_letters()
            && self.places_in(other).is_some()
    }

    /// Chocolate milk and Milk chocolate, or Riz au lait and Lait de riz.
    fn is_reverse_of(&self, other: &Self) -> bool {
        self.words.iter().any(|one| {
            self.words.iter().any(|two| {
                one.lists(&VOCABULARY.reversible, two)
                    && self
                        .ends_on(one, two)
                        .zip(other.ends_on(one, two))
                        .is_some_and(|(a, b)| a != b)
            })
        })
    }

    /// Whether `one` comes after `two`, once "Milk, chocolate" is read as Chocolate milk.
    fn ends_on(&self, one: &Word, two: &Word) -> Option<bool> {
        let place = |word: &Word| self.words.iter().position(|it| it.is(word));
        let (one, two) = (place(one)?, place(two)?);
        let between = self.words.get(one.min(two) + 1..=one.max(two))?;
        Some((one > two) != between.iter().any(|word| word.gap >= Gap::Link))
    }
}

/// 500, sugarfree or laktosefreie.
fn is_size_or_lack(text: &str) -> bool {
    let ends_in = |ending: &String| {
        text.rfind(ending).is_some_and(|at| at > 1 && at + ending.len() + 2 >= text.len())
    };
    text.starts_with(|first: char| first.is_ascii_digit()) || VOCABULARY.lacking.iter().any(ends_in)
}

fn letters(text: &str) -> u64 {
    text.bytes().fold(0, |set, byte| set | 1 << (byte % 64))
}

/// A word as the word files are compared with it.
pub fn plain(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return word.to_ascii_lowercase();
    }
    fold(word).replace('œ', "oe").replace('æ', "ae").replace('\'', "")
}

/// Runs of letters or of digits, each with the gap before it.
fn pieces(name: &str) -> Vec<(String, Gap)> {
    let characters: Vec<char> = name.replace(['’', '´', '`', 'ʼ'], "'").nfc().collect();
    let (mut pieces, mut piece, mut gap) = (Vec::new(), String::new(), String::new());
    let mut finish = |piece: &mut String, gap: &mut String| {
        if !piece.is_empty() {
            pieces.push((std::mem::take(piece), gap_of(&std::mem::take(gap))));
        }
    };
    for (index, &character) in characters.iter().enumerate() {
        let in_number = piece.ends_with(|last: char| last.is_ascii_digit());
        let before_digit = characters.get(index + 1).is_some_and(char::is_ascii_digit);
        match character {
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => {}
            '.' | ',' if in_number && before_digit => piece.push('.'),
            '/' if in_number && before_digit => piece.push('/'),
            // Ben's is one word, and d'olive two.
            '\'' if !matches!(piece.as_str(), "d" | "D" | "l" | "L") => {}
            _ if character.is_alphanumeric() || is_combining_mark(character) => {
                if in_number != character.is_ascii_digit() && !piece.ends_with(['.', '/']) {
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

fn gap_of(between: &str) -> Gap {
    match between {
        "-" | "‐" | "‑" => Gap::Hyphen,
        _ if between.contains(['&', '+', '/']) => Gap::Link,
        _ if between.contains([',', ';', ':', '(', '[', '|', '-', '–', '—']) => Gap::Break,
        _ => Gap::Space,
    }
}

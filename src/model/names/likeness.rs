//! How alike two names are, in any language. This offers candidates and stops twins, and never books.

use snowball_stemmers_rs::{Algorithm, Stemmer};
use unicode_script::{Script, UnicodeScript};

use super::certainty::is_short_for;
use super::phrase::{Naming, Phrase, Word};
use super::vocabulary::VOCABULARY;

/// Comparing spellings takes quadratic time, and no typo is this long.
const LONGEST_TYPO: usize = 120;
/// From here up, two words may be forms or spellings of one.
const AKIN: i32 = 72;
const SAME_STEM: i32 = 90;

/// Higher is likelier, and `None` is unrelated.
pub fn rank(typed: &Phrase, name: &Phrase) -> Option<i32> {
    let best =
        |word: &Word| name.words.iter().map(|other| likeness(word, other)).max().unwrap_or(0);
    let count = i32::try_from(typed.words.len()).ok().filter(|_| typed.has_letters())?;
    let by_words = typed.words.iter().map(best).sum::<i32>() / count;
    // People differ on where the spaces go.
    let joined = typed.words.get(1).map_or(0, |_| best(&Word::new(&typed.folded, Naming::Person)));
    let score = by_words.max(joined).max(spelling(&typed.folded, &name.folded) - 5);
    if score < 25 {
        return None;
    }
    let is_typed = |word: &&Word| typed.words.iter().any(|it| likeness(it, word) >= 50);
    let others: Vec<&Word> = name.words.iter().filter(|word| !is_typed(word)).collect();
    let doubt = match others.is_empty() || is_short_for(typed, name) {
        true => 0,
        false => 3 + others.into_iter().map(doubt_of).sum::<i32>().clamp(-2, 14),
    };
    // The rice of "Vinagre de arroz" is only what it is made of.
    let doubt =
        doubt + name.words.iter().find(is_typed).map_or(0, |it| 10 * i32::from(it.is_linked));
    Some(score - doubt + i32::from(name.words.first().is_some_and(|it| is_typed(&it))))
}

/// How likely a word that was not typed makes it another thing. Names with sizes are of plain goods.
fn doubt_of(word: &Word) -> i32 {
    match word {
        _ if word.is_number() => -5,
        _ if word.is_harmless => 0,
        _ if word.is_linked => 8,
        _ if word.has_capital => 2,
        _ => 3,
    }
}

/// Whether a new name may be that stored one: each word that matters is like one of its words.
pub fn is_nearly(typed: &Phrase, name: &Phrase) -> bool {
    // Shelf 2 is a new place beside Shelf 1, but "12 Eggs" are no new food.
    let matters =
        |word: &&Word| !word.is_harmless || (word.is_number() && name.naming != Naming::Food);
    let mut words = typed.words.iter().filter(matters).peekable();
    let is_there = |word: &Word| name.words.iter().any(|other| likeness(word, other) >= AKIN);
    let is_split_otherwise = typed.words.len() != name.words.len()
        && !typed.words.iter().chain(&name.words).any(|word| word.text.len() < 3)
        && slips(&typed.folded, &name.folded, 1).is_some();
    (words.peek().is_some() && words.all(is_there)) || is_split_otherwise
}

/// For two stored names, of which few are twins. So Beer and Beef are too short to count.
pub fn is_twin(one: &Phrase, other: &Phrase) -> bool {
    let is_alike = |(one, other): (&Word, &Word)| {
        let score = likeness(one, other);
        score >= SAME_STEM
            || (one.text.chars().count() >= 7 && slips(&one.text, &other.text, 1).is_some())
    };
    one.has_same_words(other)
        || (one.words.len() == other.words.len()
            && one.words.iter().zip(&other.words).all(is_alike))
}

/// Whether typed words are that name but for an amount or a typo.
pub fn is_slip_for(typed: &Phrase, name: &Phrase) -> bool {
    let mut bare = typed.clone();
    if typed.words.iter().any(Word::is_number) {
        bare.words.retain(|word| !word.is_harmless);
    }
    bare.has_letters() && is_twin(&bare, name)
}

/// From 0 to 100.
fn likeness(typed: &Word, stored: &Word) -> i32 {
    if typed.is(stored) {
        return 100;
    }
    if typed.is_number() || stored.is_number() {
        return 0;
    }
    let start = shared_start(&typed.text, &stored.text);
    // "mąki" is nearer to Mąka than to Mak.
    let has_other_accent = !typed.lower.is_ascii()
        && typed
            .lower
            .chars()
            .zip(stored.lower.chars())
            .zip(0..start)
            .any(|((own, its), _)| own != its && !own.is_ascii());
    let score = match start {
        2.. if has_same_stem(typed, stored) => {
            SAME_STEM + inflection(&typed.text, &stored.text) / 10
        }
        _ if typed.lists(&VOCABULARY.sorts, stored) => 60,
        _ => inflection(&typed.text, &stored.text).max(spelling(&typed.text, &stored.text)),
    };
    let score = score.max(compounding(typed, stored));
    if has_other_accent && score > AKIN { AKIN + (score - AKIN) / 4 } else { score }
}

fn shared_start(one: &str, other: &str) -> i32 {
    one.chars().zip(other.chars()).map_while(|(one, other)| (one == other).then_some(1)).sum()
}

fn length(text: &str) -> i32 {
    text.chars().map(|_| 1).sum()
}

/// The same start and short ends, which also holds for plurals that no stemmer knows: ogórek, ogórki.
fn inflection(one: &str, other: &str) -> i32 {
    let start = shared_start(one, other);
    let [short, long] =
        [length(one).min(length(other)), length(one).max(length(other))].map(|it| it - start);
    // Two letters say little: tea is no form of teff.
    let most = if start == 2 && short > 0 { 1 } else { 4.min(start + 1) };
    let is_inflected = start >= 2 && short <= 3.min(start - 1) && long <= most && !is_unspaced(one);
    if is_inflected { (88 - 3 * long - short).max(AKIN) } else { 0 }
}

fn spelling(one: &str, other: &str) -> i32 {
    let longer = length(one).max(length(other));
    match (slips(one, other, 3), longer) {
        (Some(0), _) => 85,
        (Some(1), 4..) => 80,
        (Some(2), 7..) => AKIN,
        (Some(slips), _) if slips * 5 <= longer * 2 => 55 - 5 * slips,
        _ => 0,
    }
}

/// The end of a compound says what it is: Vollmilch is milk, and Milchreis is not.
fn compounding(typed: &Word, stored: &Word) -> i32 {
    let least = if is_unspaced(&typed.text) { 1 } else { 3 };
    let whole = stored.text.as_str();
    // A case ending may follow what was typed.
    let cut = typed
        .text
        .char_indices()
        .rev()
        .take(2)
        .map(|(at, _)| at)
        .filter_map(|at| typed.text.get(..at));
    let pieces = typed.forms().map(String::as_str).chain(cut.filter(|it| length(it) >= 4));
    let score = |piece: &str| match () {
        () if length(piece) < least && !(piece.len() == 2 && whole.ends_with(piece)) => 0,
        () if whole.ends_with(piece) => 70,
        () if whole.starts_with(piece) => 56 - (length(whole) - length(piece)).min(6),
        () if whole.contains(piece) && (least == 1 || length(piece) >= 4) => 50,
        () if length(whole) >= least.max(2)
            && piece.contains(whole)
            && (least == 1 || length(whole) >= 4) =>
        {
            40
        }
        () => 0,
    };
    let shared = typed.text.chars().filter(|it| whole.contains(*it)).collect::<String>();
    let by_characters =
        if least == 1 { 48 * length(&shared) / length(&typed.text).max(1) } else { 0 };
    pieces.map(score).max().unwrap_or(0).max(by_characters)
}

/// Written with no spaces, where one character can be a word.
fn is_unspaced(text: &str) -> bool {
    let scripts = [Script::Han, Script::Hiragana, Script::Katakana, Script::Hangul, Script::Thai];
    !text.is_ascii() && text.chars().any(|it| scripts.contains(&it.script()))
}

/// How many letters are wrong, missing, added or swapped, if it is no more than `most`.
fn slips(one: &str, other: &str, most: usize) -> Option<i32> {
    let strays = || one.chars().filter(|letter| !other.contains(*letter)).take(most + 1).count();
    let is_near = one.len() <= LONGEST_TYPO
        && one.len().abs_diff(other.len()) <= most * 3
        && strays() <= most;
    is_near.then(|| strsim::osa_distance(one, other)).filter(|it| *it <= most)?.try_into().ok()
}

/// A household's language is not known for certain, so each one with the word's script is tried.
fn has_same_stem(one: &Word, other: &Word) -> bool {
    use Algorithm::*;
    let languages: &[Algorithm] = match one.lower.chars().next().map(|it| it.script()) {
        Some(Script::Latin) => &[
            Catalan, Czech, Danish, Estonian, Finnish, Hungarian, Italian, Lithuanian, Norwegian,
            Polish, Portuguese, Romanian, Spanish, Swedish, Turkish,
        ],
        Some(Script::Cyrillic) => &[Russian, Ukrainian],
        Some(Script::Greek) => &[Greek],
        Some(Script::Tamil) => &[Tamil],
        _ => &[],
    };
    // A stem is never much shorter than its word, and stemming is the slow part.
    one.lower.len().max(other.lower.len()) <= LONGEST_TYPO
        && length(&one.text).min(length(&other.text)) <= 3 + shared_start(&one.text, &other.text)
        && languages
            .iter()
            .map(|it| Stemmer::create(*it))
            .any(|it| it.stem(&one.lower) == it.stem(&other.lower))
}

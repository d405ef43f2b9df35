//! The units that are known without Grocy: their words and their sizes, from `known.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::model::names;
use crate::values::{Exact, number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dimension {
    Mass,
    Volume,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    pub dimension: Dimension,
    /// In grams, millilitres or pieces.
    size: Exact,
    /// The countries in which it has another size, such as "USD 236.5882365 JPY 200".
    sizes_by_currency: &'static str,
    pub is_metric: bool,
}

impl Measure {
    /// How many of `other` make one of these. Grocy knows no country, so its currency stands for one.
    pub fn ratio_to(self, other: Self, currency: Option<&str>) -> Option<Exact> {
        (self.dimension == other.dimension)
            .then(|| self.size_in(currency) / other.size_in(currency))
    }

    fn size_in(self, currency: Option<&str>) -> Exact {
        let mut from_there =
            self.sizes_by_currency.split(' ').skip_while(|it| Some(*it) != currency);
        from_there.nth(1).and_then(|size| number::parse("", size).ok()).unwrap_or(self.size)
    }

    /// Whether so many of these are under 100 ml, and so no amount to ask a shop for.
    pub fn is_a_splash(self, amount: Exact) -> bool {
        self.dimension == Dimension::Volume
            && !self.is_tiny()
            && amount * self.size < Exact::whole(100)
    }

    /// A spoon or a cup, and no millilitre or pint.
    pub fn is_for_cooking(self) -> bool {
        self.dimension == Dimension::Volume && !self.is_metric && self.size <= Exact::whole(250)
    }

    /// An ounce, a centilitre or the like: nobody opens or lists just one.
    pub fn is_small(self) -> bool {
        self.dimension != Dimension::Count && self.size <= Exact::whole(100)
    }

    /// A gram, a millilitre or less: no pack or piece is exactly one of these.
    pub fn is_tiny(self) -> bool {
        self.is_metric && self.size <= Exact::ONE
    }

    fn read(text: &'static str) -> Option<Self> {
        let mut words = text.splitn(3, ' ');
        let dimension = match words.next()? {
            "mass" => Dimension::Mass,
            "volume" => Dimension::Volume,
            "count" => Dimension::Count,
            _ => return None,
        };
        let (size, rest) =
            (number::parse("", words.next()?).ok()?, words.next().unwrap_or_default());
        Some(Self { dimension, size, sizes_by_currency: rest, is_metric: rest == "metric" })
    }
}

/// One line of words.
struct Spelling {
    unit: &'static str,
    language: &'static str,
    words: Vec<&'static str>,
}

impl Spelling {
    fn has(&self, word: &str) -> bool {
        let word = key(word);
        self.words.iter().any(|it| key(it) == word)
    }
}

#[derive(Default)]
struct Lexicon {
    measures: HashMap<&'static str, Measure>,
    spellings: Vec<Spelling>,
    units_by_word: HashMap<String, &'static str>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    lines().for_each(|line| _ = lexicon.learn(line));
    lexicon
});

fn lines() -> impl Iterator<Item = &'static str> {
    include_str!("known.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

impl Lexicon {
    fn learn(&mut self, line: &'static str) -> Option<()> {
        if let Some((unit, measure)) = line.split_once(" = ") {
            self.measures.insert(unit, Measure::read(measure)?);
            return Some(());
        }
        let (head, words) = line.split_once(": ")?;
        let ((unit, language), words) = (head.split_once(' ')?, Vec::from_iter(words.split(", ")));
        self.units_by_word.extend(words.iter().map(|word| (key(word), unit)));
        self.spellings.push(Spelling { unit, language, words });
        Some(())
    }
}

/// In a recipe, T is a tablespoon and t a teaspoon.
fn key(word: &str) -> String {
    match word.trim().trim_end_matches('.') {
        letter if letter.len() == 1 => letter.to_owned(),
        word => names::fold(word).replace(['.', '-'], "").replace("(s)", ""),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Known(&'static str);

impl Known {
    pub const PIECE: Self = Self("piece");

    pub fn named(word: &str) -> Option<Self> {
        LEXICON.units_by_word.get(&key(word)).copied().map(Self)
    }

    /// What a household's unit is, which may be called "Gram (g)". Its "T" or "C" can be anything.
    pub(super) fn of_stored(name: &str) -> Option<Self> {
        let parts = name.trim().strip_suffix(')').and_then(|rest| rest.split_once('('));
        let twice = || {
            let (word, symbol) = parts?;
            Self::named(word).filter(|known| Self::named(symbol) == Some(*known))
        };
        let known = Self::named(name).or_else(twice)?;
        (key(name).len() > 1 || known.measure().is_some_and(|it| it.is_metric)).then_some(known)
    }

    /// A container has none.
    pub fn measure(self) -> Option<Measure> {
        LEXICON.measures.get(self.0).copied()
    }

    /// Stock in one of these is weighed or poured, and nobody counts it.
    pub(super) fn is_bulk(self) -> bool {
        self.measure().is_some_and(|it| it.is_metric)
            || ["ounce", "pound", "fluid-ounce", "gallon", "quart"].contains(&self.0)
    }

    /// What shops sell food in, as they do not by the slice or the clove.
    pub fn is_packaging(self) -> bool {
        ["pack", "bottle", "can", "jar", "bag", "box", "carton", "tub", "pot"].contains(&self.0)
    }

    /// What a cook takes of something that is sold whole.
    pub(in crate::model) fn is_a_part(self) -> bool {
        ["clove", "slice", "pinch"].contains(&self.0)
    }

    /// What is used whole, one at a time.
    pub(in crate::model) fn is_single(self) -> bool {
        ["bottle", "can", "pot", "roll", "bar", "portion", "slice"].contains(&self.0)
    }

    /// Whether one of these can be one of the other, as a fluid ounce of water weighs an ounce.
    /// `None` if only the product can tell.
    pub fn may_equal(self, other: Self) -> Option<bool> {
        let (one, another) = (self.measure()?, other.measure()?);
        let are_ounces = [self, other].iter().all(|it| it.0.ends_with("ounce"));
        let is_counted = |it: Measure| it.dimension == Dimension::Count;
        (is_counted(one) == is_counted(another)).then(|| {
            are_ounces
                || [None, Some("USD")].iter().any(|it| one.size_in(*it) == another.size_in(*it))
        })
    }

    fn spellings(self) -> impl Iterator<Item = &'static Spelling> {
        LEXICON.spellings.iter().filter(move |it| it.unit == self.0)
    }

    /// The name and plural to store it under: in the household's language, or else as it was typed.
    pub fn stored_names(self, typed: &str, language: &str) -> Option<(&'static str, &'static str)> {
        let own = self
            .spellings()
            .filter(|it| language.starts_with(it.language))
            .max_by_key(|it| it.language.len());
        let spelling = own.or_else(|| self.spellings().find(|it| it.has(typed)))?;
        Some((spelling.words.first()?, spelling.words.get(1)?))
    }
}

/// The language that has most of these unit names, or Grocy's where they do not tell.
pub(super) fn language_of<'a>(names: &[&str], grocys: &'a str) -> &'a str {
    // Every new Grocy has these two in English, and a symbol is of no language.
    let is_symbol = |name: &str| name.len() <= 2 && Known::named(name).is_some_and(Known::is_bulk);
    let telling =
        || names.iter().filter(|name| !["Piece", "Pack"].contains(name) && !is_symbol(name));
    let merit = |language: &&str| {
        let words = || LEXICON.spellings.iter().filter(|it| it.language == *language);
        (
            telling().filter(|name| words().any(|it| it.has(name))).count(),
            grocys.starts_with(language),
            *language == "en",
        )
    };
    let languages = Known::PIECE.spellings().map(|it| it.language);
    // Grocy's own may say more, as en_GB does.
    languages.max_by_key(merit).filter(|it| !grocys.starts_with(it)).unwrap_or(grocys)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::exact;

    #[test]
    fn every_line_is_read_and_no_word_has_two_meanings() {
        let mut lexicon = Lexicon::default();
        lines().for_each(|line| assert!(lexicon.learn(line).is_some(), "{line}"));
        for Spelling { unit, words, .. } in &lexicon.spellings {
            assert!(words.len() >= 2, "{unit} lacks a plural");
            words
                .iter()
                .for_each(|word| assert_eq!(Known::named(word), Some(Known(unit)), "{word}"));
        }
    }

    /// The definitions are those of NIST Handbook 44, appendix C, and the UK's Weights and Measures Act 1985.
    #[test]
    fn sizes_are_exactly_as_defined() {
        for (one, other, in_the_us, elsewhere) in [
            ("lb", "oz", "16", "16"),
            ("lb", "kg", "0.45359237", "0.45359237"),
            ("kg", "mg", "1000000", "1000000"),
            ("gallon", "cups", "16", "18.18436"),
            ("gallon", "l", "3.785411784", "4.54609"),
            ("gal", "qt", "4", "4"),
            ("quart", "pints", "2", "2"),
            ("pint", "fl. oz.", "16", "20"),
            ("cup", "Tbsp", "16", "50/3"),
            ("T", "t", "3", "3"),
            ("EL", "ml", "14.78676478125", "15"),
            ("c. à s.", "càc", "3", "3"),
            ("dl", "cl", "10", "10"),
            ("dozen", "Stk.", "12", "12"),
            ("Pfund", "Gramm", "500", "500"),
        ] {
            let [from, to] = [one, other].map(|it| Known::named(it).unwrap().measure().unwrap());
            let ratios = ["USD", "EUR"].map(|currency| from.ratio_to(to, Some(currency)).unwrap());
            assert_eq!(ratios, [in_the_us, elsewhere].map(exact), "{one} in {other}");
        }
    }

    #[test]
    fn a_measure_has_the_size_of_its_country() {
        for (one, currency, other, expected) in [
            ("tbsp", "AUD", "ml", "20"),
            ("tbsp", "NZD", "ml", "15"),
            ("pinte", "CAD", "ml", "1136.5225"),
            ("livre", "CAD", "g", "453.59237"),
            ("livre", "EUR", "g", "500"),
            ("cup", "JPY", "ml", "200"),
            ("dag", "PLN", "g", "10"),
        ] {
            let [from, to] = [one, other].map(|it| Known::named(it).unwrap().measure().unwrap());
            assert_eq!(
                from.ratio_to(to, Some(currency)),
                Some(exact(expected)),
                "{one} {currency}"
            );
        }
    }

    #[test]
    fn a_stored_unit_is_known_only_by_a_name_that_leaves_no_doubt() {
        for (name, expected) in [
            ("Gramm (g)", Some("gram")),
            ("L", Some("litre")),
            ("Грамм", Some("gram")),
            ("毫升", Some("millilitre")),
            ("Cup (rice cooker)", None),
            ("T", None),
        ] {
            assert_eq!(Known::of_stored(name), expected.map(Known), "{name}");
        }
    }

    #[test]
    fn a_new_unit_is_named_in_the_language_at_hand() {
        for (typed, units, grocys, expected) in [
            ("g", &["Piece", "Pack"][..], "en", "Gram"),
            ("g", &["Stück", "Pack"], "en", "Gramm"),
            ("EL", &["Piece", "Pack"], "en", "Tablespoon"),
            ("pack", &["szt.", "g"], "en", "Opakowanie"),
            ("gram", &["Piece", "Pack"], "ru", "Грамм"),
            ("bottle", &["Unidad", "Paquete"], "en", "Botella"),
            ("ml", &["Piece", "Pack"], "en_GB", "Millilitre"),
            ("Prise", &["Piece", "Pack"], "ta", "Prise"),
        ] {
            let names =
                Known::named(typed).unwrap().stored_names(typed, language_of(units, grocys));
            assert_eq!(names.unwrap().0, expected);
        }
    }
}

//! The household's units, and finding the one that a word means.

mod known;

pub use known::{Dimension, Known, Measure};

use super::named::named;
use super::{Named, Table, names};
use crate::problem::{Code, Problem, Result};
use crate::values::{Exact, Id};

#[derive(Clone)]
pub struct Unit {
    pub id: Id<Self>,
    pub name: String,
    pub is_current: bool,
    pub known: Option<Known>,
    plurals: Vec<String>,
}

named!(Unit);

impl Unit {
    pub fn new(
        id: Id<Self>,
        name: String,
        plurals: impl IntoIterator<Item = String>,
        is_current: bool,
    ) -> Self {
        let plurals = Vec::from_iter(plurals);
        let known = [&name].into_iter().chain(&plurals).find_map(|it| Known::of_stored(it));
        Self { id, name, is_current, known, plurals }
    }

    pub fn measure(&self) -> Option<Measure> {
        self.known?.measure()
    }

    /// "Pck" and "Fl." are abbreviations. "Can" is a word, and so is not short for Carton.
    fn is_abbreviated_as(&self, typed: &str) -> bool {
        let (short, name) = (names::fold(typed), names::fold(&self.name));
        let looks_short = short.ends_with('.') || !short.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let (short, mut letters) = (short.trim_end_matches('.'), name.chars());
        looks_short
            && short.is_ascii()
            && short.len() >= 2
            && short.chars().next() == name.chars().next()
            && short.chars().all(|letter| letters.any(|it| it == letter))
    }
}

impl Table<Unit> {
    /// Asks which of these units a bare number counts.
    pub fn ask_which(&self, ids: &[Id<Unit>], message: impl Into<String>) -> Problem {
        let candidates = ids.iter().filter_map(|id| self.by_id(*id)).map(Named::brief);
        Code::UnitNeeded.because(message).with("candidates", candidates.collect::<Vec<_>>())
    }

    pub fn find_unit(&self, reference: &str) -> Result<&Unit> {
        self.look_up_unit(reference)?.ok_or_else(|| self.no_match(reference))
    }

    /// By name, plural, known word or abbreviation. Never by a part: an ounce is no Fluid ounce.
    pub fn look_up_unit(&self, reference: &str) -> Result<Option<&Unit>> {
        self.look_up_among(reference, |_| false)
    }

    /// "Pck" is short for both Packung and Päckchen. It is the one that `works`, or else the older.
    pub fn look_up_among(
        &self,
        reference: &str,
        works: impl Fn(&Unit) -> bool,
    ) -> Result<Option<&Unit>> {
        if let Some(unit) = self.by_name_or_plural(reference)? {
            return Ok(Some(unit));
        }
        let known = Known::named(reference);
        if let Some(known) = known.filter(|it| it.measure().is_some()) {
            return Ok(self.known_as(known));
        }
        if let Some(unit) = self.by_same_words(reference)? {
            return Ok(Some(unit));
        }
        let fits = |unit: &&Unit| match known {
            Some(_) => unit.known == known,
            None => unit.measure().is_none() && unit.is_abbreviated_as(reference),
        };
        let mut found: Vec<_> = self.current().filter(fits).collect();
        if found.len() > 1 && found.iter().any(|unit| works(unit)) {
            found.retain(|unit| works(unit));
        } else if known.is_some() {
            found.truncate(1);
        }
        Ok(self.only(reference, found)?.or_else(|| self.by_id(names::bare_id(reference))))
    }

    /// For deleting. A unit's plural and symbol are its own names, but other words are not.
    pub fn find_unit_strictly(&self, reference: &str) -> Result<&Unit> {
        let is_measure = Known::named(reference).and_then(Known::measure).is_some();
        let is_reworded = !is_measure && !self.with_words_of(reference).is_empty();
        match self.by_name_or_plural(reference)? {
            None if is_reworded => self.find_strictly(reference),
            _ => self.find_unit(reference),
        }
    }

    fn by_name_or_plural(&self, reference: &str) -> Result<Option<&Unit>> {
        if let Some(unit) = self.by_id_or_name(reference)? {
            return Ok(Some(unit));
        }
        let folded = names::fold(reference);
        let has_plural = |unit: &&Unit| unit.plurals.iter().any(|it| names::fold(it) == folded);
        self.only(reference, self.iter().filter(has_plural).collect())
    }

    /// Two names for one measure are one unit, so either will do.
    pub fn known_as(&self, known: Known) -> Option<&Unit> {
        self.iter().filter(|unit| unit.known == Some(known)).min_by_key(|unit| !unit.is_current)
    }

    /// The one in which a unit that has to be created is named. `grocys` is a locale such as pt_BR.
    pub fn language<'a>(&self, grocys: &'a str) -> &'a str {
        let names: Vec<&str> = self.current().map(Named::name).collect();
        known::language_of(&names, grocys)
    }

    pub fn measure_of(&self, unit: Id<Unit>) -> Option<Measure> {
        self.by_id(unit)?.measure()
    }

    /// What holds for every product: a unit is itself, and metric multiples are exact.
    pub fn fixed_ratio(&self, from: Id<Unit>, to: Id<Unit>) -> Option<Exact> {
        let metric = |unit| self.measure_of(unit).filter(|it| it.is_metric);
        if from == to { Some(Exact::ONE) } else { metric(from)?.ratio_to(metric(to)?, None) }
    }

    /// Weight or volume, as opposed to things that are counted.
    pub fn is_measure(&self, unit: Id<Unit>) -> bool {
        self.by_id(unit).and_then(|it| it.known).is_some_and(Known::is_bulk)
    }

    /// Pieces, packs and the like: not even a spoon or a cup.
    pub fn counts_things(&self, unit: Id<Unit>) -> bool {
        self.measure_of(unit).is_none_or(|it| it.dimension == Dimension::Count)
    }

    /// Spoons and cups, which recipes use and shops do not.
    pub fn is_spoon(&self, unit: Id<Unit>) -> bool {
        self.measure_of(unit).is_some_and(Measure::is_for_cooking) && !self.is_measure(unit)
    }

    pub fn is_small(&self, unit: Id<Unit>) -> bool {
        self.is_measure(unit) && self.measure_of(unit).is_some_and(Measure::is_small)
    }

    pub fn is_tiny(&self, unit: Id<Unit>) -> bool {
        self.measure_of(unit).is_some_and(Measure::is_tiny)
    }

    /// "2 Pack", for messages and for showing what was asked.
    pub fn spell(&self, amount: Exact, unit: Id<Unit>) -> String {
        format!("{amount} {}", self.name_of(unit).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::RecordKind;

    #[test]
    fn a_unit_is_found_by_the_words_that_people_use() {
        let stored = ["Stück", "Packung", "Flasche", "Carton", "Fluid ounce", "Kilogramy", "Glas"];
        let units =
            (1..).zip(stored).map(|(id, it)| Unit::new(Id::stored(id), it.into(), None, true));
        let units = Table::new(RecordKind::Unit, units);
        for (typed, expected) in [
            ("Stk", Some("Stück")),
            ("pieces", Some("Stück")),
            ("Pck", Some("Packung")),
            ("Päckchen", Some("Packung")),
            ("Fl.", Some("Flasche")),
            ("bottles", Some("Flasche")),
            ("ctn", Some("Carton")),
            ("Gläser", Some("Glas")),
            ("kg", Some("Kilogramy")),
            ("fl oz", Some("Fluid ounce")),
            ("can", None),
            ("ounce", None),
            ("gl", Some("Glas")),
            ("g", None),
        ] {
            let found = units.look_up_unit(typed).unwrap().map(|it| it.name.as_str());
            assert_eq!(found, expected, "{typed}");
        }
    }
}

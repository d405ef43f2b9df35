//! Finding the record that a reference means.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use super::Table;
use crate::model::Named;
use crate::model::codes::Grocycode;
use crate::model::names::{self, Fit, Phrase};
use crate::problem::Result;
use crate::values::Id;

/// A record, and how it was found.
pub struct Match<'a, T> {
    pub record: &'a T,
    /// By other words than its id or its name.
    pub is_loose: bool,
}

impl<T: Named> Table<T> {
    /// As [`Table::search`]. A loose match also appears in the result's `matched`.
    pub fn find(&self, reference: &str) -> Result<&T> {
        let Match { record, is_loose } = self.search(reference)?;
        if is_loose {
            self.note(reference, record);
        }
        Ok(record)
    }

    /// By id or name, then by the same words, then by part of the name.
    pub fn search(&self, reference: &str) -> Result<Match<'_, T>> {
        if let Some(record) = self.as_given(reference)? {
            return Ok(Match { record, is_loose: false });
        }
        let record = self.loosely(reference)?.ok_or_else(|| self.no_match(reference))?;
        Ok(Match { record, is_loose: true })
    }

    /// The only loaded record that has this name, apart from case.
    pub fn only_named(&self, name: &str) -> Option<&T> {
        let name = name.trim().to_lowercase();
        let mut named = self.loaded().iter().filter(|it| it.name().to_lowercase() == name);
        named.next().filter(|_| named.next().is_none())
    }

    /// With no loose step, for what deletes or merges.
    pub fn find_strictly(&self, reference: &str) -> Result<&T> {
        self.as_given(reference)?.ok_or_else(|| self.no_strict_match(reference))
    }

    /// As [`Table::find`], but never by part of the name.
    pub fn by_same_words(&self, reference: &str) -> Result<Option<&T>> {
        if let Some(record) = self.as_given(reference)? {
            return Ok(Some(record));
        }
        let found = self.only(reference, self.with_same_words(&self.phrase(reference)))?;
        Ok(found.inspect(|record| self.note(reference, record)))
    }

    pub(super) fn as_given(&self, reference: &str) -> Result<Option<&T>> {
        match (self.by_id_or_name(reference)?, Grocycode::read(reference)) {
            (None, Some(code)) if code.kind == self.kind => {
                self.stored(Id::stored(code.id)).map(Some)
            }
            (found, _) => Ok(found.or_else(|| self.by_id(names::bare_id(reference)))),
        }
    }

    pub(in crate::model) fn stored(&self, id: Id<T::Of>) -> Result<&T> {
        self.by_id(id).ok_or_else(|| names::missing(self.kind, id))
    }

    /// The loose steps alone. Nothing is noted.
    pub(in crate::model) fn loosely(&self, reference: &str) -> Result<Option<&T>> {
        let typed = self.phrase(reference);
        if let Some(record) = self.only(reference, self.with_same_words(&typed))? {
            return Ok(Some(record));
        }
        let wholes = self.wholes_in_any_words(&typed);
        if wholes.iter().all(|(_, fit)| *fit == Fit::Unsure) {
            return Ok(None);
        }
        self.only(reference, wholes.into_iter().map(|(record, _)| record).collect())
    }

    pub(in crate::model) fn note(&self, reference: &str, record: &T) {
        if let Some(notes) = &self.notes {
            notes.matched(reference.trim(), record.name());
        }
    }

    /// Tells of a name whether it lacks an accent that was typed, and that an active name has in
    /// that very word: beside Pâte feuilletée, "pâte" is not Pâté.
    fn accent_rule(&self, typed: &Phrase) -> impl Fn(&Phrase) -> bool + use<T> {
        let has = |name: &Phrase, word: &String| {
            name.words.iter().any(|it| it.accented.as_ref() == Some(word))
        };
        let is_taken = |word: &String| {
            self.with_phrases().any(|(it, name)| it.is_current() && has(name, word))
        };
        let accented = typed.words.iter().filter(|it| it.accented.as_ref().is_some_and(is_taken));
        let taken: Vec<_> = accented.cloned().collect();
        move |name| {
            taken.iter().any(|word| {
                name.words.iter().any(|it| it.text == word.text && it.accented != word.accented)
            })
        }
    }

    /// The active records that a loose step may give.
    fn eligible(&self, typed: &Phrase) -> impl Iterator<Item = (&T, &Phrase)> {
        let lacks_accent = self.accent_rule(typed);
        self.with_phrases().filter(move |(it, name)| it.is_current() && !lacks_accent(name))
    }

    /// The active records that have the same words as this name.
    pub fn with_words_of(&self, name: &str) -> Vec<&T> {
        self.with_same_words(&self.phrase(name))
    }

    fn with_same_words(&self, typed: &Phrase) -> Vec<&T> {
        let same = self.eligible(typed).filter(|(_, name)| typed.has_same_words(name));
        same.map(|(record, _)| record).collect()
    }

    /// Those that it is, or may be, short for, the likeliest first. What this call creates is left
    /// out: a receipt with "Whole milk" and then "Milk" lists two things.
    fn wholes(&self, typed: &Phrase) -> Vec<(&T, Fit)> {
        let (naming, stored) =
            (self.kind.naming(), self.eligible(typed).filter(|(it, _)| !it.id().is_planned()));
        let fits = stored.filter_map(|(it, name)| Some((it, names::fit(typed, name, naming)?)));
        let mut wholes: Vec<_> = fits.filter(|(_, fit)| *fit != Fit::Other).collect();
        wholes.sort_by_key(|(_, fit)| Reverse(*fit));
        wholes
    }

    /// Other words for it count only where the typed ones lead nowhere.
    fn wholes_in_any_words(&self, typed: &Phrase) -> Vec<(&T, Fit)> {
        let wholes = self.wholes(typed);
        if !wholes.is_empty() {
            return wholes;
        }
        let meant = |other: &Phrase| {
            let mut same = self.with_same_words(other);
            same.retain(|it| !it.id().is_planned());
            match same.is_empty() {
                true => self.wholes(other),
                false => same.into_iter().map(|it| (it, Fit::Same)).collect(),
            }
        };
        let mut wholes: Vec<_> = names::rewordings(typed).iter().flat_map(meant).collect();
        wholes.sort_by_key(|(record, _)| record.id());
        wholes.dedup_by_key(|(record, _)| record.id());
        wholes
    }

    /// The active records that a new name is nearly: a typo of one, or part of several or of one
    /// that may be the same food. One with more words, or another food, is nearly none.
    pub fn nearly(&self, name: &str) -> Vec<&T> {
        let typed = self.phrase(name);
        let mut wholes = self.wholes_in_any_words(&typed);
        if let [(_, Fit::Same)] = wholes.as_slice() {
            wholes.clear();
        }
        let typos = self.with_phrases().filter(|(it, other)| {
            let is_near =
                || names::is_typo(&typed, other) || names::only_adds_the_food(&typed, other);
            it.is_current() && !it.id().is_planned() && is_near()
        });
        typos.map(|(it, _)| it).chain(wholes.into_iter().map(|(it, _)| it)).collect()
    }

    /// [`Table::find_active`] for an argument that may be left out.
    pub fn find_optional(&self, reference: Option<&str>) -> Result<Option<&T>> {
        reference.map(|reference| self.find_active(reference)).transpose()
    }

    pub fn find_active(&self, reference: &str) -> Result<&T> {
        self.active(self.find(reference)?)
    }

    /// `None` leaves the caller to try its other kinds of reference.
    pub fn by_id_or_name(&self, reference: &str) -> Result<Option<&T>> {
        if let Some(id) = names::explicit_id(reference) {
            return self.stored(id).map(Some);
        }
        let namesakes = self.namesakes(reference);
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|name| name == reference,
            &|name| name.trim().nfc().eq(reference.trim().nfc()),
            &|name| {
                reference.is_ascii()
                    || name.to_lowercase() == reference.trim().to_lowercase()
                    || !self.accent_rule(&self.phrase(reference))(&self.phrase(name))
            },
        ];
        for (is_current, test) in
            [true, false].into_iter().flat_map(|it| tests.map(|test| (it, test)))
        {
            let found =
                namesakes.iter().filter(|it| it.is_current() == is_current && test(it.name()));
            if let Some(record) = self.only(reference, found.copied().collect())? {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostics::Diagnostics;
    use crate::model::Label;
    use crate::model::table::table;
    use crate::problem::Code;

    #[test]
    fn a_reference_finds_one_record_or_none() {
        let things =
            table(&["Milk", "milk", "Äpfel", "-Tea", "tea ", "-Rye", "3", "Crème fraîche"]);
        for (reference, expected) in [
            ("Milk", Ok(1)),
            (" milk ", Ok(2)),
            ("MILK", Err(Code::AmbiguousName)),
            ("apfel", Ok(3)),
            ("CREMEFRAICHE", Ok(8)),
            ("Tea", Ok(5)),
            ("rye", Ok(6)),
            ("#4", Ok(4)),
            ("3", Ok(7)),
            ("8", Ok(8)),
            ("08", Err(Code::NoMatch)),
            ("#9", Err(Code::NotFound)),
            ("Mil", Err(Code::NoMatch)),
        ] {
            let found = things.find(reference).map(|it| it.id).map_err(|it| it.code);
            assert_eq!(found, expected.map(Id::stored), "{reference}");
        }
        assert_eq!(things.find_active("rye").err().unwrap().code, Code::Conflict);
    }

    #[test]
    fn a_loose_name_needs_exactly_one_active_record() {
        let (ambiguous, none) = (Err(Code::AmbiguousName), Err(Code::NoMatch));
        for (names, typed, expected) in [
            (&["Quail eggs", "Large eggs", "Eggs"][..], "egg", Ok(3)),
            (&["Milk chocolate", "2% Milk"], "milk", Ok(2)),
            (&["Whole milk", "2% Milk"], "milk", ambiguous),
            (&["H-Milch", "Vollmilch"], "Milch", ambiguous),
            (&["-Whole milk", "2% Milk"], "milk", Ok(2)),
            (&["-Eggs"], "egg", none),
            // Either could be a brand of butter.
            (&["Salted butter", "Butter Plugra"], "butter", ambiguous),
            (&["Tea", "Rice", "2% Milk"], "2", Ok(2)),
            (&["7 Up"], "7", none),
            (&["Pâté", "Pâte feuilletée"], "pâte", Ok(2)),
            (&["Pâté", "Pâte feuilletée", "Pâte brisée"], "pâte", ambiguous),
            (&["Pâté", "Pâte feuilletée"], "pate", Ok(1)),
            (&["Pâté", "-Pâte feuilletée"], "pâte", Ok(1)),
            (&["Jalapeno", "Rice"], "Jalapeño", Ok(1)),
            (&["Milk"], "?!", none),
        ] {
            let found = table(names).find(typed).map(|it| it.id).map_err(|it| it.code);
            assert_eq!(found, expected.map(Id::stored), "{typed} among {names:?}");
        }
    }

    #[test]
    fn only_loose_matches_are_noted_and_none_is_strict() {
        let notes = Diagnostics::default();
        let things = table(&["Eggs", "2% Milk"]).noting(&notes);
        assert!(things.find_strictly("egg").is_err() && things.find_strictly("EGGS").is_ok());
        assert!(things.by_same_words("milk").unwrap().is_none());
        assert!(["eggs", "egg", " milk"].iter().all(|typed| things.find(typed).is_ok()));
        let expected = [("egg", "Eggs"), ("milk", "2% Milk")].map(|(a, b)| (a.into(), b.into()));
        assert_eq!(notes.so_far().matched, expected);
    }

    #[test]
    fn what_the_call_creates_is_found_by_the_same_words_only() {
        let mut things = table(&["Rice"]);
        assert!(things.find("milk").is_err());
        things.put(Label::new(Id::planned(), "Whole milk", true));
        assert!(things.find("milk, whole").is_ok() && things.find("milk").is_err());
    }

    #[test]
    fn a_new_name_is_nearly_a_typo_or_part_of_several() {
        let things = table(&[
            "Peanut butter",
            "Peas",
            "Lemon",
            "Beef",
            "Whole milk",
            "2% Milk",
            "Bananas",
            "Shelf 1",
            "Vitamin C",
            "-Mozzarella",
        ]);
        let nearly =
            |name| things.nearly(name).iter().map(|it| it.name.as_str()).collect::<Vec<_>>();
        assert_eq!(nearly("milk"), ["Whole milk", "2% Milk"]);
        assert_eq!(nearly("bananna"), ["Bananas"]);
        assert_eq!(nearly("Penut butter"), ["Peanut butter"]);
        assert_eq!(nearly("peanutbuter"), ["Peanut butter"]);
        for new in [
            "butter",
            "pear",
            "lime",
            "beer",
            "Lemon juice",
            "Shelf 2",
            "Vitamin D",
            "1% Milk",
            "Mozarella",
        ] {
            assert_eq!(nearly(new), [""; 0], "{new}");
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn a_planned_record_is_found_beside_the_stored_ones(names in prop::collection::btree_set("[a-c]{1,3}", 2..9)) {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let (mut things, id) = (table(&names[1..]), Id::planned());
            prop_assert!(things.find(names[0]).is_err());
            things.put(Label::new(id, names[0], true));
            prop_assert_eq!(things.find(&names[0].to_uppercase()).unwrap().id, id);
            for name in names {
                prop_assert_eq!(&things.find(name).unwrap().name, name);
            }
        }
    }
}

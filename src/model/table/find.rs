//! Finding the record that a reference means.

use unicode_normalization::UnicodeNormalization;

use super::Table;
use crate::model::Named;
use crate::model::codes::Grocycode;
use crate::model::names::{self, Phrase};
use crate::problem::Result;
use crate::values::Id;

type Fits = fn(&Phrase, &Phrase) -> bool;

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

    /// By id or name, then by the same words, then by a part that is certain.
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

    /// By id or name, with no loose step.
    pub fn as_given(&self, reference: &str) -> Result<Option<&T>> {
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
        let reworded = names::rewordings(&typed);
        let (as_typed, has_same_words) = (std::slice::from_ref(&typed), Phrase::has_same_words);
        // Other words for it count only where the typed ones lead nowhere.
        let steps: [(&[Phrase], Fits); 3] = [
            (as_typed, names::is_short_for),
            (&reworded, has_same_words),
            (&reworded, names::is_short_for),
        ];
        let (mut found, knows_endings) = (self.with_same_words(&typed), self.knows_endings());
        for (ways, fits) in steps {
            if found.is_empty() {
                let fits = |way: &Phrase, name: &Phrase| {
                    fits(way, name) && (knows_endings || way.is_uninflected_in(name))
                };
                found = self.stored_where(|name| ways.iter().any(|way| fits(way, name)));
                // A room is not its freezer, whatever that is called.
                found.retain(|it| !it.is_freezer() || names::says_freezer(it.name()));
            }
        }
        self.only(reference, found)
    }

    pub(in crate::model) fn note(&self, reference: &str, record: &T) {
        if let Some(notes) = &self.notes {
            notes.matched(reference.trim(), record.name());
        }
    }

    /// The active records that have the same words as this name.
    pub fn with_words_of(&self, name: &str) -> Vec<&T> {
        self.with_same_words(&self.phrase(name))
    }

    fn with_same_words(&self, typed: &Phrase) -> Vec<&T> {
        let same =
            self.with_phrases().filter(|(it, name)| it.is_current() && typed.has_same_words(name));
        let same = same.filter(|(_, name)| typed.is_uninflected_in(name) || self.knows_endings());
        same.map(|(record, _)| record).collect()
    }

    /// The listed endings are of four languages. In Hungarian, bors is no plural of bor.
    fn knows_endings(&self) -> bool {
        self.with_phrases().filter(|(_, name)| name.looks_foreign()).count() * 10 < self.len()
    }

    /// What this call creates is left out: a receipt with "Whole milk" and then "Milk" lists two things.
    fn stored_where(&self, fits: impl Fn(&Phrase) -> bool) -> Vec<&T> {
        let stored = self.with_phrases().filter(|(it, _)| it.is_current() && !it.id().is_planned());
        stored.filter(|(_, name)| fits(name)).map(|(record, _)| record).collect()
    }

    /// The active records that a new name may be, the likeliest first. Of what this call creates, only the same words count.
    pub fn nearly(&self, name: &str) -> Vec<&T> {
        let typed = self.phrase(name);
        let ways: Vec<Phrase> = names::rewordings(&typed).into_iter().chain([typed]).collect();
        let mut near =
            self.stored_where(|other| ways.iter().any(|way| names::is_nearly(way, other)));
        let planned = self.with_phrases().filter(|(it, _)| it.id().is_planned());
        let same =
            planned.filter(|(_, other)| ways.last().is_some_and(|it| it.has_same_words(other)));
        near.extend(same.map(|(record, _)| record));
        let likeliest = if near.len() > 1 { self.near(name) } else { Vec::new() };
        near.sort_by_cached_key(|it| {
            likeliest.iter().take_while(|other| other.id() != it.id()).count()
        });
        near
    }

    /// Whether this is an active record's name, but for an amount or a typo.
    pub fn has_slip(&self, name: &str) -> bool {
        let typed = self.phrase(name);
        !self.stored_where(|other| names::is_slip_for(&typed, other)).is_empty()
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
            &|_| true,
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
            (&["-Whole milk", "2% Milk"], "milk", Ok(2)),
            (&["-Eggs"], "egg", none),
            (&["Butter Xyzzy"], "butter", none),
            (&["Semi-skimmed milk"], "skimmed milk", none),
            (&["Tea", "Rice", "2% Milk"], "2", Ok(2)),
            (&["7 Up"], "7", none),
            (&["Pâté", "Pâte feuilletée"], "pâte", none),
            (&["Pâté", "Pâte feuilletée"], "pate", Ok(1)),
            (&["Bò", "Bơ"], "bo", ambiguous),
            (&["Bò"], "Bơ", none),
            (&["Ispanak"], "ıspanak", Ok(1)),
            (&["Succo di limone"], "limone", none),
            (&["Lait demi-écrémé"], "lait écrémé", none),
            (&["Olej rzepakowy", "Śledzie w oleju"], "oleju", none),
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
    fn a_new_name_is_nearly_a_typo_or_a_part_of_another() {
        let things = table(&[
            "Peanut butter",
            "Peas",
            "Lemon",
            "Beef",
            "Whole milk",
            "2% Milk",
            "Bananas",
            "Vitamin C",
            "-Mozzarella",
        ]);
        let nearly =
            |name| things.nearly(name).iter().map(|it| it.name.as_str()).collect::<Vec<_>>();
        assert_eq!(nearly("milk").len(), 2);
        assert_eq!(nearly("bananna"), ["Bananas"]);
        assert_eq!(nearly("Penut butter"), ["Peanut butter"]);
        assert_eq!(nearly("peanutbuter"), ["Peanut butter"]);
        assert_eq!(nearly("butter"), ["Peanut butter"]);
        assert_eq!(nearly("12 bananas"), ["Bananas"]);
        for new in ["lime", "Lemon juice", "Vitamin D", "Mozarella"] {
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

//! A whole table of named records, and finding the one that a reference means.

use std::ops::Deref;
use std::sync::OnceLock;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::names;
use crate::problem::{Code, Problem, Result};
use crate::values::Id;
use crate::values::text::quoted;

const MOST_CANDIDATES: usize = 8;

/// What the ids of records with little but a name refer to.
pub mod kinds {
    pub enum Category {}
    pub enum CustomEntity {}
    pub enum Group {}
    pub enum List {}
    pub enum Person {}
    pub enum Section {}
    pub enum Store {}
}

pub trait Named {
    /// What its id is the id of.
    type Of;

    fn id(&self) -> Id<Self::Of>;
    fn name(&self) -> &str;

    /// Open and active records are tried first.
    fn is_current(&self) -> bool {
        true
    }

    fn brief(&self) -> Brief {
        Brief { id: self.id().cast(), name: self.name().to_owned() }
    }
}

/// A record as results name it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Brief {
    pub id: Id,
    pub name: String,
}

/// Implements [`Named`] for a struct with `id`, `name` and `is_current`.
macro_rules! named {
    ($record:ty) => {
        $crate::model::table::named!($record, Self);
    };
    ($record:ty, $of:ty $(, $parameter:ident)?) => {
        impl$(<$parameter>)? $crate::model::Named for $record {
            type Of = $of;

            fn id(&self) -> $crate::values::Id<$of> {
                self.id
            }

            fn name(&self) -> &str {
                &self.name
            }

            fn is_current(&self) -> bool {
                self.is_current
            }
        }
    };
}
pub(super) use named;

/// A `K` of which only the name matters.
pub struct Label<K = ()> {
    pub id: Id<K>,
    pub name: String,
    pub is_current: bool,
}

named!(Label<K>, K, K);

impl<K> Label<K> {
    pub fn new(id: Id<K>, name: impl Into<String>, is_current: bool) -> Self {
        Self { id, name: name.into(), is_current }
    }
}

impl<K> Clone for Label<K> {
    fn clone(&self) -> Self {
        Self::new(self.id, &self.name, self.is_current)
    }
}

#[derive(Clone)]
pub struct Location {
    pub id: Id<Self>,
    pub name: String,
    pub is_current: bool,
    pub is_freezer: bool,
}

named!(Location);

#[derive(Clone)]
pub struct Table<T> {
    kind: &'static str,
    /// In id order.
    records: Vec<T>,
    /// Their folded names: a receipt looks through them once a line.
    folded: OnceLock<Vec<String>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { kind: "record", records: Vec::new(), folded: OnceLock::new() }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.records
    }
}

impl<T: Named> Table<T> {
    /// `kind` is what messages call a record.
    pub fn new(kind: &'static str, records: impl IntoIterator<Item = T>) -> Self {
        let mut records: Vec<T> = records.into_iter().collect();
        records.sort_by_key(Named::id);
        Self { kind, records, folded: OnceLock::new() }
    }

    /// Adds a record, or replaces the one with its id.
    pub fn put(&mut self, record: T) {
        let start = self.partition_point(|other| other.id() < record.id());
        let replaced = start..self.partition_point(|other| other.id() <= record.id());
        if let Some(folded) = self.folded.get_mut() {
            folded.splice(replaced.clone(), [names::fold(record.name())]);
        }
        self.records.splice(replaced, [record]);
    }

    pub fn by_id(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<&T> {
        self.get(self.binary_search_by_key(&id.into()?, Named::id).ok()?)
    }

    /// Grocy has no foreign keys, so an id can outlive its record.
    pub fn name_of(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<String> {
        let id = id.into()?;
        Some(self.by_id(id).map_or_else(|| format!("#{id} (unknown)"), |it| it.name().to_owned()))
    }

    pub fn current(&self) -> impl Iterator<Item = &T> {
        self.iter().filter(|record| record.is_current())
    }

    fn with_folded_names(&self) -> impl Iterator<Item = (&T, &String)> {
        let fold = || self.iter().map(|record| names::fold(record.name())).collect();
        self.iter().zip(self.folded.get_or_init(fold))
    }

    /// The records whose name differs from this at most in case, accents, spacing and quote style.
    pub fn namesakes(&self, name: &str) -> Vec<&T> {
        let wanted = names::fold(name);
        self.with_folded_names().filter(|(_, name)| **name == wanted).map(|(it, _)| it).collect()
    }

    pub fn find(&self, reference: &str) -> Result<&T> {
        let found =
            self.by_id_or_name(reference)?.or_else(|| self.by_id(names::bare_id(reference)));
        found.ok_or_else(|| self.no_match(reference))
    }

    pub fn find_active(&self, reference: &str) -> Result<&T> {
        self.active(self.find(reference)?)
    }

    /// `None` leaves the caller to try its other kinds of reference.
    pub fn by_id_or_name(&self, reference: &str) -> Result<Option<&T>> {
        if let Some(id) = names::explicit_id(reference) {
            return self.by_id(id).map(Some).ok_or_else(|| names::missing(self.kind, id));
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

    pub fn only<'a>(&self, reference: &str, found: Vec<&'a T>) -> Result<Option<&'a T>> {
        if found.len() > 1 {
            let (kind, reference) = (self.kind, quoted(reference));
            let message = format!(
                "More than one {kind} matches {reference}. Ask which, then use its \"#id\"."
            );
            return Err(Code::AmbiguousName.because(message).with("candidates", briefs(found)));
        }
        Ok(found.first().copied())
    }

    pub fn active<'a>(&self, record: &'a T) -> Result<&'a T> {
        if !record.is_current() {
            let (kind, name, id) = (self.kind, record.name(), record.id());
            return Err(Code::Conflict.because(format!(
                "The {kind} {name} (#{id}) is inactive. Set active to true with record_update first."
            )));
        }
        Ok(record)
    }

    /// Records with a similar name, the likeliest first. They are only ever candidates.
    pub fn near(&self, reference: &str) -> Vec<&T> {
        let wanted = names::fold(reference);
        let scored = self
            .with_folded_names()
            .map(|(it, name)| (names::likeness(&wanted, name, it.name()), it));
        let mut near: Vec<(f64, &T)> = scored.filter(|(score, _)| *score >= 0.66).collect();
        // Beside Tomato, Potatoes are no candidate for "tomatoes".
        let best = near.iter().map(|(score, _)| *score).fold(0.0, f64::max);
        near.retain(|(score, _)| *score >= best - 0.1);
        near.sort_by(|a, b| b.1.is_current().cmp(&a.1.is_current()).then(b.0.total_cmp(&a.0)));
        near.into_iter().map(|(_, record)| record).collect()
    }

    pub fn no_match(&self, reference: &str) -> Problem {
        let mut candidates = self.near(reference);
        if candidates.is_empty() && self.len() <= MOST_CANDIDATES {
            candidates = self.current().collect();
        }
        let advice = if candidates.is_empty() {
            "Check the name, or create it first."
        } else {
            "Ask if a candidate is meant."
        };
        Code::NoMatch
            .because(format!("No {} is named {}. {advice}", self.kind, quoted(reference)))
            .with("candidates", briefs(candidates))
    }
}

fn briefs<T: Named>(records: Vec<&T>) -> Vec<Brief> {
    records.into_iter().take(MOST_CANDIDATES).map(Named::brief).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn table(names: &[&str]) -> Table<Label> {
        let label = |(id, name): (i64, &&str)| {
            Label::new(Id::stored(id), name.trim_start_matches('-'), !name.starts_with('-'))
        };
        Table::new("thing", (1..).zip(names).map(label))
    }

    /// A name with a dash before it is inactive.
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
    fn candidates_are_the_likeliest_names() {
        let things = table(&["Potatoes", "Tomato", "Sieved tomatoes", "Rice", "-Old rice"]);
        for (typed, expected) in
            [("tomatoes", vec![2, 3]), ("rcie", vec![4, 5]), ("Caviar", vec![1, 2, 3, 4])]
        {
            assert_eq!(things.no_match(typed).candidate_ids(), expected, "{typed}");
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

//! A table of named records.

mod find;
mod refusals;
mod twins;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Named;
use super::coverage::{self, Coverage};
use super::names::{self, Phrase};
use crate::diagnostics::Diagnostics;
use crate::model::RecordKind;
use crate::problem::OfferedNames;
use crate::values::Id;

/// In bytes.
const LONGEST_NAME: usize = 4_000;

#[derive(Clone)]
pub struct Table<T> {
    kind: RecordKind,
    /// In id order.
    records: Vec<T>,
    pub coverage: Coverage,
    /// Their folded names: a receipt looks through them once a line.
    folded: OnceLock<Vec<String>>,
    /// Their words, once a name was not found as it is.
    phrases: OnceLock<Vec<Phrase>>,
    /// The active ones, which every miss in a call offers.
    offered: OnceLock<Arc<OfferedNames>>,
    /// Where loose matches are noted.
    notes: Option<Diagnostics>,
}

/// A table that is not loaded.
impl<T> Default for Table<T> {
    fn default() -> Self {
        let (coverage, folded, phrases, offered) = Default::default();
        Self {
            kind: RecordKind::Unknown,
            records: Vec::new(),
            coverage,
            folded,
            phrases,
            offered,
            notes: None,
        }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        coverage::require(self.coverage.is_whole(), self.kind);
        &self.records
    }
}

impl<T: Named> Table<T> {
    pub fn new(kind: RecordKind, records: impl IntoIterator<Item = T>) -> Self {
        let mut records: Vec<T> = records.into_iter().collect();
        records.sort_by_key(Named::id);
        Self { kind, records, coverage: Coverage::Whole, ..Self::default() }
    }

    /// A table to which a loader will add some rows.
    pub fn unloaded(kind: RecordKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// The rows that are loaded, which need not be all.
    pub fn loaded(&self) -> &[T] {
        &self.records
    }

    /// Takes in the rows that it lacks.
    pub fn extend(&mut self, records: impl IntoIterator<Item = T>) {
        self.records.extend(records);
        self.records.sort_by_key(Named::id);
        self.records.dedup_by_key(|record| record.id());
        (self.folded, self.phrases, self.offered) = Default::default();
    }

    /// Makes what it finds by a loose step appear in the result's `matched`.
    pub fn noting(self, notes: &Diagnostics) -> Self {
        Self { notes: Some(notes.clone()), ..self }
    }

    /// Adds a record, or replaces the one with its id.
    pub fn put(&mut self, record: T) {
        let start = self.records.partition_point(|other| other.id() < record.id());
        let replaced = start..self.records.partition_point(|other| other.id() <= record.id());
        if let Some(folded) = self.folded.get_mut() {
            folded.splice(replaced.clone(), [names::fold(record.name())]);
        }
        if let Some(phrases) = self.phrases.get_mut() {
            phrases.splice(replaced.clone(), [Phrase::new(record.name(), self.kind.naming())]);
        }
        self.records.splice(replaced, [record]);
    }

    pub fn by_id(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<&T> {
        let id = id.into()?;
        let index = self.records.binary_search_by_key(&id, Named::id).ok();
        coverage::require(index.is_some() || self.coverage.has_id(id), self.kind);
        self.records.get(index?)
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
        let fold = || self.records.iter().map(|record| names::fold(record.name())).collect();
        self.records.iter().zip(self.folded.get_or_init(fold))
    }

    /// The records that have this name, apart from case, spacing, quote style and accents left off.
    pub fn namesakes(&self, name: &str) -> Vec<&T> {
        coverage::require(self.coverage.has_name(name), self.kind);
        let wanted = names::fold(name);
        let alike = self.with_folded_names().filter(|(_, name)| **name == wanted).map(|(it, _)| it);
        alike.filter(|it| names::has_typed_accents(it.name(), name)).collect()
    }

    fn phrase(&self, name: &str) -> Phrase {
        // A page of text on a list is no name, and taking it apart is slow.
        Phrase::new(if name.len() > LONGEST_NAME { "" } else { name }, self.kind.naming())
    }

    fn with_phrases(&self) -> impl Iterator<Item = (&T, &Phrase)> + Clone {
        coverage::require(self.coverage.is_whole(), self.kind);
        let take_apart = || self.records.iter().map(|record| self.phrase(record.name())).collect();
        self.records.iter().zip(self.phrases.get_or_init(take_apart))
    }
}

/// A name with a dash before it is inactive.
#[cfg(test)]
fn table(names: &[&str]) -> Table<super::Label> {
    let label = |(id, name): (i64, &&str)| {
        super::Label::new(Id::stored(id), name.trim_start_matches('-'), !name.starts_with('-'))
    };
    Table::new(RecordKind::Product, (1..).zip(names).map(label))
}

//! The look-ups that need only some rows of a table. Each gives what it would on the whole table.

use super::Table;
use crate::model::codes::Grocycode;
use crate::model::{Demand, Gather, Named, OnDemand, Part, names};
use crate::problem::Result;
use crate::values::{Id, Order};

impl<T: Named> Gather for Table<T> {
    fn gather(&mut self, mut read: Self) {
        self.records.append(&mut read.records);
        self.records.order_by(Named::id);
        self.records.dedup_by_key(|record| record.id());
        (self.folded, self.phrases) = Default::default();
    }
}

impl<T: Named> OnDemand<Table<T>> {
    pub fn by_id(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<&T> {
        let id = id.into()?;
        self.at_hand().by_id(id).or_else(|| self.part(Part::Id(id.cast())).by_id(id))
    }

    pub fn name_of(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<String> {
        let id = id.into()?;
        self.by_id(id);
        self.at_hand().name_of(id)
    }

    pub fn namesakes(&self, name: &str) -> Vec<&T> {
        match names::is_latin(name) {
            true => self.part(Part::Name(names::fold(name))).namesakes(name),
            false => Table::namesakes(self, name),
        }
    }

    pub fn by_id_or_name(&self, reference: &str) -> Result<Option<&T>> {
        self.naming(reference).by_id_or_name(reference)
    }

    pub fn find(&self, reference: &str) -> Result<&T> {
        self.by_id(id_in(reference).map(Id::cast));
        match self.naming(reference).as_given(reference)? {
            Some(record) => Ok(record),
            None => Table::find(self, reference),
        }
    }

    pub fn find_optional(&self, reference: Option<&str>) -> Result<Option<&T>> {
        reference.map(|reference| self.active(self.find(reference)?)).transpose()
    }

    pub fn active<'a>(&self, record: &'a T) -> Result<&'a T> {
        self.at_hand().active(record)
    }

    /// Holds the records of that name or with the same words, but not all that it is a part of.
    pub(in crate::model) fn worded_like(&self, name: &str) -> &Table<T> {
        self.naming(name);
        self.part(Part::Words(names::beginnings(name)))
    }

    /// Holds all that [`Table::by_id_or_name`] chooses among.
    fn naming(&self, reference: &str) -> &Table<T> {
        if let Some(id) = names::explicit_id(reference) {
            self.by_id(id);
            return self.at_hand();
        }
        let table = self.part(name_part(reference));
        // Whether a typed accent rules a name out depends on all the other names.
        if !reference.is_ascii()
            && !table
                .namesakes(reference)
                .iter()
                .any(|it| it.is_current() && settles(it.name(), reference))
        {
            self.want();
        }
        table
    }
}

fn id_in(reference: &str) -> Option<Id> {
    names::bare_id(reference).or_else(|| Some(Id::stored(Grocycode::read(reference)?.id)))
}

fn name_part(reference: &str) -> Part {
    Part::Name(if names::is_latin(reference) { names::fold(reference) } else { reference.into() })
}

/// Whether no name outside [`name_part`] can beat this one or be ruled out beside it.
fn settles(name: &str, reference: &str) -> bool {
    match names::is_latin(reference) {
        true => name.to_lowercase() == reference.trim().to_lowercase(),
        false => name == reference,
    }
}

impl<T: Named + Clone> OnDemand<Table<T>> {
    pub fn put(&mut self, record: T) {
        self.at_hand_mut().put(record);
    }

    pub fn take_in(&mut self, records: Vec<T>) {
        self.at_hand_mut().gather(Table::new("record", records));
    }
}

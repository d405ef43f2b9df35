//! A whole table of named records.

use std::ops::Deref;

use crate::client::Row;
use crate::problem::{Code, Result};
use crate::values::names::{self, Id, Named};

pub struct Table<T> {
    kind: &'static str,
    /// In id order.
    records: Vec<T>,
}

impl<T: Named> Table<T> {
    pub fn new(kind: &'static str, mut records: Vec<T>) -> Self {
        records.sort_by_key(Named::id);
        Self { kind, records }
    }

    pub fn by_id(&self, id: impl Into<Option<Id>>) -> Option<&T> {
        let index = self.records.binary_search_by_key(&id.into()?, Named::id).ok()?;
        self.records.get(index)
    }

    /// Grocy has no foreign keys, so an id can outlive its record.
    pub fn name_of(&self, id: impl Into<Option<Id>>) -> Option<String> {
        let id = id.into()?;
        Some(
            self.by_id(id)
                .map_or_else(|| format!("#{id} (unknown)"), |record| record.name().to_owned()),
        )
    }

    pub fn find(&self, reference: &str) -> Result<&T> {
        names::find(self.kind, reference, &self.records)
    }

    pub fn find_active(&self, reference: &str) -> Result<&T> {
        self.active(self.find(reference)?)
    }

    pub fn find_optional(&self, reference: Option<&str>) -> Result<Option<&T>> {
        reference.map(|reference| self.find_active(reference)).transpose()
    }

    pub fn active<'a>(&self, record: &'a T) -> Result<&'a T> {
        if !record.is_current() {
            let (kind, name, id) = (self.kind, record.name(), record.id());
            return Err(Code::Conflict
                .because(format!("The {kind} {name} (#{id}) is inactive. Set active to true with record_update first.")));
        }
        Ok(record)
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.records
    }
}

/// A record of which little but the name matters.
#[derive(Clone)]
pub struct Label {
    pub id: Id,
    pub name: String,
    pub is_current: bool,
    pub is_freezer: bool,
}

impl Label {
    pub fn new(id: Id, name: impl Into<String>, is_current: bool) -> Self {
        Self { id, name: name.into(), is_current, is_freezer: false }
    }
}

impl From<Row> for Label {
    fn from(row: Row) -> Self {
        let name = row.text("name").or_else(|| row.text("display_name")).unwrap_or_default();
        Self {
            is_freezer: row.flag("is_freezer"),
            ..Self::new(row.id(), name, row.is_active() && !row.flag("done"))
        }
    }
}

/// Implements [`Named`] for a struct with `id`, `name` and `is_current`.
macro_rules! named {
    ($record:ty) => {
        impl $crate::values::names::Named for $record {
            fn id(&self) -> $crate::values::names::Id {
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

named!(Label);

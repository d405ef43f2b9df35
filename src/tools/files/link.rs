//! The field through which a record names a file.

use crate::catalog::{FileGroup, Kind};
use crate::tools::prelude::*;
use crate::tools::records::user_values::{UserField, file_value, stored_file_name};
use crate::tools::records::{Draft, Store};

pub enum Slot {
    Own(&'static str, FileGroup),
    User(UserField),
}

impl Slot {
    pub fn all(store: &Store<'_>) -> Vec<Self> {
        let own = store.entity.fields.iter().filter_map(|field| match field.kind {
            Kind::File(group) => Some(Self::Own(field.name, group)),
            _ => None,
        });
        own.chain(
            store.user_fields.iter().filter(|field| field.holds_file()).cloned().map(Self::User),
        )
        .collect()
    }

    /// The record's own picture or manual, unless `group` or `field` say otherwise.
    pub fn choose(
        store: &Store<'_>,
        group: Option<FileGroup>,
        field: Option<&str>,
    ) -> Result<Self> {
        let field = field.map(|typed| store.column(typed)).transpose()?;
        let mut slots = Self::all(store);
        let names: Vec<String> =
            slots.iter().map(|slot| format!("{} ({})", slot.name(), slot.group())).collect();
        slots.retain(|slot| {
            group.is_none_or(|group| group == slot.group())
                && field.is_none_or(|field| field.name() == slot.name())
        });
        match slots.as_slice() {
            [Self::Own(..), ..] | [_] => Ok(slots.remove(0)),
            _ if names.is_empty() => Err(invalid(format!(
                "{} has no field for a file. Add a user field of type file first.",
                store.name()
            ))),
            _ => Err(invalid(format!(
                "Choose a file field of {} with field, and its group: {}.",
                store.name(),
                names.join(", ")
            ))),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Own(name, _) => name,
            Self::User(field) => &field.name,
        }
    }

    pub fn group(&self) -> FileGroup {
        match self {
            Self::Own(_, group) => *group,
            Self::User(_) => FileGroup::UserFiles,
        }
    }

    pub fn file_of(&self, row: &Row) -> Option<String> {
        match self {
            Self::Own(name, _) => row.text(name),
            Self::User(field) => stored_file_name(&row.nested("userfields").text(&field.name)?),
        }
    }

    /// The edit that makes the record name `file`, or none.
    pub fn edit<'a>(&self, store: &'a Store<'a>, row: Row, file: Option<&str>) -> Draft<'a> {
        let mut draft = Draft::new(store, Some(row));
        match self {
            Self::Own(name, _) => draft.set(name, file),
            Self::User(field) => {
                drop(draft.user_values.insert(field.name.clone(), file.map(file_value).into()))
            }
        }
        draft
    }
}

//! The field through which a record names a file.

use crate::catalog::FileGroup;
use crate::grocy::{Row, files};
use crate::rules::fields::{self, AnyField};
use crate::rules::lookup;
use crate::tools::prelude::*;

#[derive(Clone)]
pub struct Slot {
    pub name: String,
    pub group: FileGroup,
    is_user_field: bool,
}

/// One record, and one of its slots.
pub struct Link {
    pub records: Records,
    pub slot: Slot,
    pub row: Row,
}

impl Slot {
    pub fn all(records: &Records) -> Vec<Self> {
        let slot = |field: AnyField<'_>| {
            let (group, is_user_field) = (field.file_group()?, matches!(field, AnyField::User(_)));
            Some(Self { name: field.name().to_owned(), group, is_user_field })
        };
        fields::all(records).filter_map(slot).collect()
    }

    /// The record's own picture or manual, unless `group` or `field` say otherwise.
    fn choose(records: &Records, group: Option<FileGroup>, field: Option<&str>) -> Result<Self> {
        let field = field.map(|typed| fields::named(records, typed)).transpose()?;
        let (mut slots, entity) = (Self::all(records), records.name());
        let names: Vec<String> =
            slots.iter().map(|slot| format!("{} ({})", slot.name, slot.group)).collect();
        slots.retain(|slot| {
            group.is_none_or(|it| it == slot.group) && field.is_none_or(|it| it.name() == slot.name)
        });
        match slots.as_slice() {
            [Self { is_user_field: false, .. }, ..] | [_] => Ok(slots.remove(0)),
            _ if names.is_empty() => Err(invalid(format!(
                "{entity} has no field for a file. Add a user field of type file first."
            ))),
            _ => Err(invalid(format!(
                "Choose a file field of {entity} with field, and its group: {}.",
                names.join(", ")
            ))),
        }
    }

    pub fn file_of(&self, row: &Row) -> Option<String> {
        match self.is_user_field {
            true => files::name_in_field(&row.value(columns::USER_VALUES).text(&self.name)?),
            false => row.text(&self.name),
        }
    }

    /// The edit that makes the record name `file`, or none.
    pub fn edit(&self, records: &Records, row: &Row, file: Option<&str>) -> Draft {
        let mut draft = Draft::edit(records.clone(), row.clone());
        match self.is_user_field {
            true => draft.set_user_value(&self.name, file.map(files::field_value)),
            false => draft.set_raw(&self.name, file.into()),
        }
        draft
    }
}

impl Link {
    pub async fn find(
        grocy: Loader<'_>,
        household: &Household,
        records: Records,
        record: &str,
        group: Option<FileGroup>,
        field: Option<&str>,
    ) -> Result<Self> {
        let slot = Slot::choose(&records, group, field)?;
        Ok(Self { row: lookup::find(grocy, household, &records, record).await?, records, slot })
    }

    pub fn record(&self, household: &Household) -> Brief {
        lookup::brief(household, &self.records, &self.row)
    }
}

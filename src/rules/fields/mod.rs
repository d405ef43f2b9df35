//! A record's fields, its own and its user fields: finding one, reading a value, and showing it.

mod parse;
mod show;

pub use parse::{looking, parse, parse_user_value};
pub use show::{Shown, before, has_user_values, named_summary, shown, summary, user_values, value};

use crate::catalog::{Access, Field, Write};
use crate::catalog::{FileGroup, Kind};
use crate::grocy::Records;
use crate::model::{UserField, names};
use crate::problem::{Result, invalid};
use crate::values::text::{keyword, quoted};

#[derive(Clone, Copy)]
pub enum AnyField<'a> {
    Own(&'static Field),
    User(&'a UserField),
}

impl<'a> AnyField<'a> {
    /// Where its file is stored, if it names one.
    pub fn file_group(self) -> Option<FileGroup> {
        match self {
            Self::Own(own) if let Kind::File(group) = own.kind => Some(group),
            Self::User(user) if user.holds_file() => Some(FileGroup::UserFiles),
            _ => None,
        }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Own(field) => field.name,
            Self::User(field) => &field.name,
        }
    }
}

pub fn all(records: &Records) -> impl Iterator<Item = AnyField<'_>> {
    let own = records.entity.fields.iter().map(AnyField::Own);
    own.chain(records.user_fields.iter().map(AnyField::User))
}

pub fn named<'a>(records: &'a Records, typed: &str) -> Result<AnyField<'a>> {
    named_for(records, typed, Access::Read)
}

/// An alias comes last, so a user field that is called `location` keeps its name.
pub fn named_for<'a>(records: &'a Records, typed: &str, access: Access) -> Result<AnyField<'a>> {
    let word = keyword(typed);
    let tests: [&dyn Fn(&UserField) -> bool; 3] =
        [&|it| it.name == typed, &|it| keyword(&it.name) == word, &|it| {
            keyword(&it.caption) == word
        }];
    let of_user =
        || tests.into_iter().find_map(|test| records.user_fields.iter().find(|it| test(it)));
    records
        .entity
        .field(&word)
        .map(AnyField::Own)
        .or_else(|| of_user().map(AnyField::User))
        .or_else(|| records.entity.field_by_alias(&word, access).map(AnyField::Own))
        .ok_or_else(|| {
            let is_usable = |field: &AnyField<'_>| {
                access == Access::Read
                    || !matches!(field, AnyField::Own(it) if it.write == Write::Never)
            };
            let known: Vec<&str> = all(records).filter(is_usable).map(AnyField::name).collect();
            let offered = Some(names::near_words(typed, &known))
                .filter(|near| !near.is_empty())
                .unwrap_or(known);
            invalid(format!(
                "{} has no field {}. Try: {}.",
                records.name(),
                quoted(typed),
                offered.join(", ")
            ))
        })
}

#[cfg(test)]
#[path = "fields_test.rs"]
mod tests;

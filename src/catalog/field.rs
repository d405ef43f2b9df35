//! The vocabulary in which the catalog describes entities.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::client::Query;
use crate::model::RecordKind;

pub struct Entity {
    /// As the tools call it.
    pub name: &'static str,
    /// As Grocy calls it.
    pub table: &'static str,
    pub kind: RecordKind,
    /// A record goes by the first of these fields that has a value.
    pub known_by: &'static [&'static str],
    pub fields: &'static [Field],
}

impl PartialEq for Entity {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Entity {
    pub fn rows(&self) -> Query {
        super::routes::table(self.table)
    }

    pub fn field(&self, name: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One line that no other record of the entity may match.
    Name,
    /// One line.
    Line,
    /// Letters, digits and underscores.
    Word,
    Text,
    Html,
    Flag,
    Integer(i64, i64),
    /// Zero or more.
    Number,
    Positive,
    Money,
    /// Stored per stock unit, but shown and taken per the product's price unit.
    Price,
    /// Above zero, and stored as given, in the unit that the named field holds.
    Size(&'static str),
    /// Stored in the product's stock unit, and shown in the unit that the named field holds.
    Amount(Option<&'static str>),
    Date,
    /// A date, or "never".
    Due,
    Moment,
    TimeOfDay,
    Choice(&'static [&'static str]),
    Weekdays,
    Reference(&'static str, OnDelete),
    Person,
    People,
    File(FileGroup),
}

impl Kind {
    /// "1.10" and "1.1" are two values of such a field.
    pub fn is_text(self) -> bool {
        matches!(
            self,
            Self::Name | Self::Line | Self::Word | Self::Text | Self::Html | Self::File(_)
        )
    }
}

/// What deleting the record that a field refers to does to the record that has the field.
#[derive(Clone, Copy, PartialEq)]
pub enum OnDelete {
    /// It is a part of that record and always goes with it.
    Part,
    /// It is deleted too, if the caller allows that.
    Remove,
    /// The field is emptied, if the caller allows that.
    Clear,
    /// The delete is refused.
    Block,
}

/// Grocy's `userpictures` is left out on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileGroup {
    ProductPictures,
    RecipePictures,
    EquipmentManuals,
    UserFiles,
}

impl std::fmt::Display for FileGroup {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Write {
    Always,
    OnCreate,
    Never,
}

pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
    pub write: Write,
    /// As Grocy stores it.
    pub default: Option<&'static str>,
    pub note: &'static str,
}

pub const fn field(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, is_required: false, write: Write::Always, default: None, note: "" }
}

impl Field {
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    pub const fn note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    pub const fn fixed(self) -> Self {
        Self { write: Write::OnCreate, ..self }
    }

    pub const fn read_only(self) -> Self {
        Self { write: Write::Never, ..self }
    }
}

//! Argument types that several tools share.

use std::borrow::Cow;

use rust_decimal::Decimal;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use crate::problem::{Result, invalid};
use crate::values::number;

/// A number as it was typed. The tool reads it, so that its problems join those of the names.
#[derive(Clone, Deserialize)]
pub struct Number(String);

impl From<&str> for Number {
    fn from(typed: &str) -> Self {
        Self(typed.to_owned())
    }
}

impl Number {
    pub fn positive(&self, field: &str) -> Result<Decimal> {
        let value = self.not_negative(field)?;
        if value < number::CRUMB {
            return Err(invalid(format!("{field} must be more than 0.")));
        }
        Ok(value)
    }

    pub fn not_negative(&self, field: &str) -> Result<Decimal> {
        let value = number::parse(field, &self.0)?;
        if value < Decimal::ZERO {
            return Err(invalid(format!("{field} may not be negative, but is {value}.")));
        }
        Ok(value)
    }
}

pub fn positive(field: &str, typed: Option<&Number>) -> Result<Option<Decimal>> {
    typed.map(|typed| typed.positive(field)).transpose()
}

pub fn not_negative(field: &str, typed: Option<&Number>) -> Result<Option<Decimal>> {
    typed.map(|typed| typed.not_negative(field)).transpose()
}

impl JsonSchema for Number {
    fn schema_name() -> Cow<'static, str> {
        "Number".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number"})
    }
}

/// A list of lines. A malformed line is a gap, and its problem is on record already.
#[derive(Deserialize)]
pub struct Batch<T>(Vec<Option<T>>);

impl<T> Batch<T> {
    /// Each sound line with its number, counted from 1.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &T)> {
        self.0.iter().enumerate().filter_map(|(index, line)| Some((index + 1, line.as_ref()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: JsonSchema> JsonSchema for Batch<T> {
    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}

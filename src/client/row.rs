//! One row from Grocy. Any column may be null or hold text, so every reading is lenient.

use jiff::civil::{Date, DateTime};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Map, Value};

use crate::values::names::Id;
use crate::values::number;

#[derive(Clone, Debug, Default)]
pub struct Row(pub Map<String, Value>);

impl Row {
    pub fn of(json: Value) -> Option<Self> {
        match json {
            Value::Object(columns) => Some(Self(columns)),
            _ => None,
        }
    }

    /// An array of rows that each have an id.
    pub fn list(json: Value) -> Option<Vec<Self>> {
        let Value::Array(rows) = json else { return None };
        rows.into_iter()
            .map(|row| Self::of(row).filter(|row| row.integer("id").is_some()))
            .collect()
    }

    pub fn has(&self, column: &str) -> bool {
        self.0.contains_key(column)
    }

    pub fn get(&self, column: &str) -> &Value {
        self.0.get(column).unwrap_or(&Value::Null)
    }

    pub fn set(&mut self, column: &str, value: impl Into<Value>) {
        self.0.insert(column.to_owned(), value.into());
    }

    pub fn id(&self) -> Id {
        self.integer("id").unwrap_or_default()
    }

    pub fn integer(&self, column: &str) -> Option<i64> {
        self.get(column).as_i64().or_else(|| self.number(column)?.to_i64())
    }

    pub fn number(&self, column: &str) -> Option<Decimal> {
        number::stored(self.get(column))
    }

    pub fn amount(&self, column: &str) -> Decimal {
        self.number(column).unwrap_or_default()
    }

    pub fn flag(&self, column: &str) -> bool {
        match self.get(column) {
            Value::Bool(flag) => *flag,
            Value::String(text) if text.eq_ignore_ascii_case("true") => true,
            _ => self.integer(column).is_some_and(|number| number != 0),
        }
    }

    /// Tables without the column have only active rows.
    pub fn is_active(&self) -> bool {
        !self.has("active") || self.flag("active")
    }

    pub fn text(&self, column: &str) -> Option<String> {
        match self.get(column) {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    pub fn moment(&self, column: &str) -> Option<DateTime> {
        self.get(column).as_str()?.parse().ok()
    }

    pub fn date(&self, column: &str) -> Option<Date> {
        self.moment(column).map(|moment| moment.date())
    }

    pub fn nested(&self, column: &str) -> Self {
        Self::of(self.get(column).clone()).unwrap_or_default()
    }
}

//! One row from Grocy. Any column may be null or hold text, so every reading is lenient.

use std::marker::PhantomData;

use jiff::civil::{Date, DateTime};
use serde_json::{Map, Value};

use crate::values::{Exact, Id, dates, number};

#[derive(Clone, Debug, Default)]
pub struct Row(pub Map<String, Value>);

/// A column that holds a `V`.
pub struct Column<V>(pub &'static str, PhantomData<V>);

impl<V> Column<V> {
    pub const fn named(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

/// A value that a column can hold.
pub trait Cell: Sized {
    fn read(stored: &Value) -> Option<Self>;
    fn write(self) -> Value;
}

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
        rows.into_iter().map(|row| Self::of(row).filter(Self::has_id)).collect()
    }

    pub fn has_id(&self) -> bool {
        self.cell::<i64>("id").is_some()
    }

    pub fn id<T>(&self) -> Id<T> {
        self.cell("id").unwrap_or_default()
    }

    pub fn get<V: Cell>(&self, column: Column<V>) -> Option<V> {
        self.cell(column.0)
    }

    /// An empty cell is zero, false or no text.
    pub fn value<V: Cell + Default>(&self, column: Column<V>) -> V {
        self.get(column).unwrap_or_default()
    }

    pub fn set<V: Cell>(&mut self, column: Column<V>, value: impl Into<Option<V>>) {
        self.set_raw(column.0, value.into().map(Cell::write).into());
    }

    pub fn with<V: Cell>(mut self, column: Column<V>, value: impl Into<Option<V>>) -> Self {
        self.set(column, value);
        self
    }

    /// This and what follows are for columns that are known only at run time, or used only once.
    pub fn cell<V: Cell>(&self, name: &str) -> Option<V> {
        V::read(self.raw(name))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.cell(name)
    }

    pub fn raw(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    pub fn set_raw(&mut self, name: &str, value: Value) {
        self.0.insert(name.to_owned(), value);
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

macro_rules! cells {
    ($($kind:ty: |$stored:ident| $read:expr, |$value:ident| $write:expr;)+) => {$(
        impl Cell for $kind {
            fn read($stored: &Value) -> Option<Self> {
                $read
            }

            fn write(self) -> Value {
                let $value = self;
                $write.into()
            }
        }
    )+};
}

cells! {
    Exact: |stored| number::stored(stored), |number| number.sent();
    i64: |stored| stored.as_i64().or_else(|| Exact::read(stored)?.whole_part()), |whole| whole;
    bool: |stored| flag(stored), |flag| u8::from(flag);
    String: |stored| text(stored), |text| text;
    DateTime: |stored| stored.as_str()?.parse().ok(), |moment| dates::stamp(moment);
    Date: |stored| DateTime::read(stored).map(DateTime::date), |day| day.to_string();
    Row: |stored| Row::of(stored.clone()), |row| row.0;
}

impl<T> Cell for Id<T> {
    fn read(stored: &Value) -> Option<Self> {
        i64::read(stored).map(Self::stored).or_else(|| Self::planned_in(stored))
    }

    fn write(self) -> Value {
        self.into()
    }
}

fn flag(stored: &Value) -> Option<bool> {
    match stored {
        Value::Null => None,
        Value::Bool(flag) => Some(*flag),
        Value::String(text) if text.eq_ignore_ascii_case("true") => Some(true),
        _ => Some(i64::read(stored).is_some_and(|number| number != 0)),
    }
}

fn text(stored: &Value) -> Option<String> {
    match stored {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

//! Argument types that several tools share.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::argument_rule::{RULES, Rule};
use super::inheritance::ITEMS;
use crate::diagnostics::Diagnostics;
use crate::model::quantity::TypedAmount;
use crate::problem::{Result, invalid};
use crate::values::{Exact, number};

/// A number as it was typed. The tool reads it, so that its problems join those of the names.
#[derive(Clone, Deserialize)]
pub struct Number(String);

impl Number {
    pub fn as_typed(&self) -> &str {
        &self.0
    }

    /// Also "-$2" and "$-2", but not a range or the "2.-" of a price tag.
    pub fn is_negative(&self) -> bool {
        self.0.split(char::is_numeric).next().is_some_and(|front| front.contains(['-', '−']))
    }

    pub fn positive(&self, field: &str) -> Result<Exact> {
        number::positive(field, &self.0)
    }

    pub fn not_negative(&self, field: &str) -> Result<Exact> {
        number::not_negative(field, &self.0)
    }
}

pub fn positive(field: &str, typed: Option<&Number>) -> Result<Option<Exact>> {
    typed.map(|typed| typed.positive(field)).transpose()
}

pub fn not_negative(field: &str, typed: Option<&Number>) -> Result<Option<Exact>> {
    typed.map(|typed| typed.not_negative(field)).transpose()
}

/// Turns `amount: "2 kg"` into `amount: "2", unit: "kg"`, so that a tool sees one form.
pub fn separate_units(
    properties: &Map<String, Value>,
    line: &mut Map<String, Value>,
) -> Result<()> {
    // An ingredient's amount may be words, such as "2 heaped", which its tool keeps as written.
    if properties.contains_key("amount_text") {
        return Ok(());
    }
    for (amount, unit) in [("amount", "unit"), ("min_stock", "min_stock_unit")] {
        let text = |name: &str| line.get(name)?.as_str().map(str::to_owned);
        let (typed, beside) = (text(amount), text(unit));
        if let Some(typed) = typed.filter(|_| properties.contains_key(unit)) {
            let read = TypedAmount::read(amount, &typed, beside.as_deref())?;
            // Split in two, an item could take one half and not the other.
            if line.contains_key(ITEMS) && beside.is_none() && read.unit.is_some() {
                return Err(invalid(format!("Beside items, give {amount} and {unit} apart.")));
            }
            line.insert(amount.into(), read.figure.into());
            line.extend(read.unit.map(|it| (unit.into(), it.into())));
        }
    }
    Ok(())
}

/// `None` for `all`.
pub fn amount_or_all(
    amount: Option<&Number>,
    all: bool,
    may_be_zero: bool,
) -> Result<Option<Exact>> {
    match (amount, all) {
        (Some(amount), false) if may_be_zero => amount.not_negative("amount").map(Some),
        (Some(amount), false) => amount.positive("amount").map(Some),
        (None, true) => Ok(None),
        _ => Err(invalid("Give either amount or all: true.")),
    }
}

impl JsonSchema for Number {
    fn schema_name() -> Cow<'static, str> {
        "Number".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number"})
    }
}

/// A flag whose `false` says something, and so must be told from a host's filler.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Flag {
    Said(bool),
    /// A `false` beside filler.
    MaybeFiller,
    #[default]
    #[serde(skip)]
    Absent,
}

impl Flag {
    /// `is_meant`: a `false` was confirmed, or is all that its line says.
    pub fn said(self, is_meant: bool) -> Option<bool> {
        match self {
            Self::Said(flag) => Some(flag),
            Self::MaybeFiller if is_meant => Some(false),
            _ => None,
        }
    }
}

impl JsonSchema for Flag {
    fn schema_name() -> Cow<'static, str> {
        "Flag".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "boolean", RULES: [Rule::FalseIsMeant]})
    }
}

/// For what a line must have, where its other problems are worth listing too.
pub fn required<'a>(name: &str, given: &'a Option<String>) -> Result<&'a str> {
    given.as_deref().ok_or_else(|| invalid(format!("{name} is required.")))
}

/// A list of lines. A tool whose `items` has this type also takes one line at its top level.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Batch<T> {
    /// A malformed line is a gap, and its problem is on record already.
    Listed(Vec<Option<T>>),
    TopLevel(Option<T>),
}

impl<T> Batch<T> {
    /// Each sound line, with the notes for its problems. The top level's line has no number.
    pub fn lines(&self, notes: &Diagnostics) -> Vec<(Diagnostics, &T)> {
        let notes_of =
            |number| if self.is_listed() { notes.for_line(number) } else { notes.clone() };
        let numbered = (1..).zip(self.slots());
        numbered.filter_map(|(number, line)| Some((notes_of(number), line.as_ref()?))).collect()
    }

    /// One thing from each sound line.
    pub fn each<'a, Part>(&'a self, part: impl Fn(&'a T) -> Part) -> Vec<Part> {
        self.slots().iter().flatten().map(part).collect()
    }

    /// Malformed lines count too.
    pub fn len(&self) -> usize {
        self.slots().len()
    }

    pub fn is_empty(&self) -> bool {
        self.slots().is_empty()
    }

    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Listed(_))
    }

    fn slots(&self) -> &[Option<T>] {
        match self {
            Self::Listed(lines) => lines,
            Self::TopLevel(line) => std::slice::from_ref(line),
        }
    }
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self::Listed(Vec::new())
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

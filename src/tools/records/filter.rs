//! `where` and `search`, applied here: Grocy's filters cut values, fold only ASCII and skip user fields.

use std::cmp::Ordering;

use super::store::{Column, Store};
use crate::catalog::Kind;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct Condition {
    field: String,
    op: Option<Operator>,
    value: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
enum Operator {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "!=")]
    Unequal,
    #[serde(rename = "<")]
    Less,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    More,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "contains")]
    Contains,
}

pub struct Test<'a> {
    /// `None` is the id.
    column: Option<Column<'a>>,
    operator: Operator,
    /// As Grocy would store it; `None` is empty.
    wanted: Option<String>,
    is_textual: bool,
}

impl Condition {
    pub async fn prepare<'a>(&self, store: &'a Store<'a>) -> Result<Test<'a>> {
        let column = if self.field.trim().eq_ignore_ascii_case("id") {
            None
        } else {
            Some(store.column(&self.field)?)
        };
        let operator = self.op.unwrap_or(Operator::Equal);
        let is_textual = operator == Operator::Contains
            || match column {
                Some(Column::Own(field)) => matches!(
                    field.kind,
                    Kind::Name | Kind::Line | Kind::Word | Kind::Text | Kind::Html | Kind::File(_)
                ),
                Some(Column::User(field)) => {
                    field.kind.starts_with("text")
                        || field.kind.starts_with("link")
                        || field.holds_file()
                }
                None => false,
            };
        let wanted = match (&self.value, column) {
            (None, _) if matches!(operator, Operator::Equal | Operator::Unequal) => None,
            (None, _) => return Err(invalid("That op needs a value.")),
            (Some(typed), _) if is_textual => Some(typed.clone()),
            (Some(typed), None) => {
                Some(number::whole("id", typed.trim().trim_start_matches('#'))?.to_string())
            }
            (Some(typed), Some(Column::User(field))) => Some(field.parse(store.call, typed).await?),
            (Some(typed), Some(Column::Own(field))) => {
                match (field.kind, store.parse(field, typed).await) {
                    // A bound may lie outside what the field can hold.
                    (
                        Kind::Integer(..)
                        | Kind::Number
                        | Kind::Positive
                        | Kind::Size(_)
                        | Kind::Amount(_),
                        Err(_),
                    ) => Some(number::parse(field.name, typed)?.to_string()),
                    (_, value) => {
                        Row::of(json!({"value": value?})).and_then(|row| row.text("value"))
                    }
                }
            }
        };
        // A bare date stands for its whole day.
        let wanted = wanted.map(|wanted| {
            wanted
                .strip_suffix(" 00:00:00")
                .filter(|_| !is_textual)
                .map_or_else(|| wanted.clone(), str::to_owned)
        });
        Ok(Test { column, operator, wanted, is_textual })
    }
}

impl Test<'_> {
    pub fn passes(&self, store: &Store<'_>, row: &Row) -> bool {
        let actual = match self.column {
            None => row.text("id"),
            Some(column) if self.is_textual => {
                Some(words(&store.value(row, column))).filter(|text| !text.is_empty())
            }
            Some(Column::Own(field)) if field.kind == Kind::Flag => {
                Some(u8::from(row.flag(field.name)).to_string())
            }
            Some(Column::Own(field))
                if matches!(field.kind, Kind::Reference(..))
                    && store.value(row, Column::Own(field)).is_null() =>
            {
                None
            }
            Some(Column::Own(field)) => row.text(field.name),
            Some(Column::User(field)) => row
                .nested("userfields")
                .text(&field.name)
                .or((field.kind == "checkbox").then(|| "0".into())),
        };
        let order = match (&actual, &self.wanted) {
            (Some(actual), Some(wanted)) if self.operator == Operator::Contains => {
                return names::contains(actual, wanted);
            }
            (Some(actual), Some(wanted)) => self.compare(actual, wanted),
            (None, None) => Some(Ordering::Equal),
            _ => None,
        };
        match self.operator {
            Operator::Unequal => order != Some(Ordering::Equal),
            Operator::Equal | Operator::Contains => order == Some(Ordering::Equal),
            Operator::Less => order.is_some_and(Ordering::is_lt),
            Operator::AtMost => order.is_some_and(Ordering::is_le),
            Operator::More => order.is_some_and(Ordering::is_gt),
            Operator::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }

    /// `None` where the stored value is junk of another type.
    fn compare(&self, actual: &str, wanted: &str) -> Option<Ordering> {
        if self.is_textual {
            return Some(names::fold(actual).cmp(&names::fold(wanted)));
        }
        if let Ok(wanted) = wanted.parse::<Decimal>() {
            return number::stored(&actual.into())
                .map(|actual| number::shown(actual).cmp(&number::shown(wanted)));
        }
        match (wanted.parse::<Date>(), actual.parse::<Date>()) {
            (Ok(_), Err(_)) => None,
            (Ok(wanted_day), Ok(day)) if !wanted.contains(':') => Some(day.cmp(&wanted_day)),
            _ => Some(actual.cmp(wanted)),
        }
    }
}

/// The text in a shown value, without its ids.
pub fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(parts) => parts.iter().map(words).collect::<Vec<_>>().join(", "),
        Value::Object(fields) => {
            fields.values().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
        }
        _ => String::new(),
    }
}

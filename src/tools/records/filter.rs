//! `where` and `search`, applied here: Grocy's filters cut values, fold only ASCII and skip user fields.

use std::cmp::Ordering;

use rust_decimal::Decimal;
use serde_json::Value;

use crate::catalog::Kind;
use crate::grocy::{Cell, Column, Query, Row};
use crate::rules::fields::{self, AnyField};
use crate::tools::prelude::*;
use crate::values::number;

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
    column: Option<AnyField<'a>>,
    operator: Operator,
    /// As Grocy would store it; `None` is empty.
    wanted: Option<String>,
    is_textual: bool,
}

impl Condition {
    pub fn prepare<'a>(&self, household: &Household, records: &'a Records) -> Result<Test<'a>> {
        let column = if self.field.trim().eq_ignore_ascii_case("id") {
            None
        } else {
            Some(fields::named(records, &self.field)?)
        };
        let operator = self.op.unwrap_or(Operator::Equal);
        let is_textual = operator == Operator::Contains
            || match column {
                Some(AnyField::Own(field)) => field.kind.is_text(),
                Some(AnyField::User(field)) => {
                    field.kind.starts_with("text")
                        || field.kind.starts_with("link")
                        || field.holds_file()
                }
                None => false,
            };
        let dated = self.value.as_deref().filter(|_| !is_textual);
        let dated = dated.and_then(|typed| with_its_year(household, column?, typed));
        let value = dated.or_else(|| self.value.clone());
        let wanted = match (&value, column) {
            (None, _) if matches!(operator, Operator::Equal | Operator::Unequal) => None,
            (None, _) => return Err(invalid("That op needs a value.")),
            (Some(typed), _) if is_textual => Some(typed.clone()),
            (Some(typed), None) => {
                Some(number::whole("id", typed.trim().trim_start_matches('#'))?.to_string())
            }
            (Some(typed), Some(AnyField::User(field))) => {
                Some(fields::parse_user_value(household, field, typed)?)
            }
            (Some(typed), Some(AnyField::Own(field))) => {
                match (field.kind, fields::parse(household, field, typed)) {
                    // A bound may lie outside what the field can hold.
                    (
                        Kind::Integer(..)
                        | Kind::Number
                        | Kind::Money
                        | Kind::Price
                        | Kind::Positive
                        | Kind::Size(_)
                        | Kind::Amount(_),
                        Err(_),
                    ) => Some(number::parse(field.name, typed)?.sent()),
                    (_, value) => String::read(&value?),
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

/// A near day with no year. Plans and due dates are also asked about once they are past.
fn with_its_year(household: &Household, column: AnyField, typed: &str) -> Option<String> {
    let looking = match column {
        AnyField::Own(field) if matches!(field.kind, Kind::Date | Kind::Due | Kind::Moment) => {
            fields::looking(field)
        }
        AnyField::User(field) if field.kind.starts_with("date") => Looking::Ahead,
        _ => return None,
    };
    let near = household.clock.in_the_near_year(typed)?;
    let (usual, time) = household.clock.read("value", typed, looking).ok()?;
    let (day, other) = (near.min(usual), near.max(usual));
    if day != other {
        let typed = typed.trim();
        household
            .notes
            .warn(format!("{typed} was taken as {day}. If {other} was meant, send that."));
    }
    Some(time.map_or_else(|| day.to_string(), |time| dates::stamp(day.to_datetime(time))))
}

impl Test<'_> {
    /// Lets Grocy leave out rows that cannot pass, where its filters are sure to agree.
    pub fn narrowing(&self, records: &Records, query: Query) -> Query {
        let (Some(AnyField::Own(field)), Some(wanted)) = (self.column, &self.wanted) else {
            return query;
        };
        let column = Column::<String>::named(field.name);
        let is_from = matches!(self.operator, Operator::Equal | Operator::AtLeast | Operator::More);
        match (field.name, self.operator, wanted.as_str()) {
            ("done", Operator::Equal, "0") | ("done", Operator::Unequal, "1")
                if records.can_be_done() =>
            {
                query.filter(column, "!=", 1)
            }
            ("day", ..) if is_from && let Ok(day) = wanted.parse::<Date>() => {
                query.filter(column, ">=", day)
            }
            (_, Operator::Equal, _)
                if matches!(field.kind, Kind::Reference(..))
                    && let Ok(id) = wanted.parse::<i64>() =>
            {
                query.is(column, id)
            }
            _ => query,
        }
    }

    pub fn passes(&self, household: &Household, row: &Row) -> bool {
        let actual = match self.column {
            None => row.text("id"),
            Some(column) if self.is_textual => {
                Some(words(&fields::value(household, row, column))).filter(|text| !text.is_empty())
            }
            Some(AnyField::Own(field)) if field.kind == Kind::Flag => {
                Some(u8::from(row.cell(field.name) == Some(true)).to_string())
            }
            Some(AnyField::Own(field))
                if matches!(field.kind, Kind::Reference(..))
                    && fields::value(household, row, AnyField::Own(field)).is_null() =>
            {
                None
            }
            Some(AnyField::Own(field)) => row.text(field.name),
            Some(AnyField::User(field)) => row
                .value(columns::USER_VALUES)
                .text(&field.name)
                .or((field.kind == "checkbox").then(|| "0".into())),
        };
        let order = match (&actual, &self.wanted) {
            (Some(actual), Some(wanted)) if self.operator == Operator::Contains => {
                return names::fold(actual).contains(&names::fold(wanted));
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
        if let Ok(wanted) = wanted.parse::<Decimal>().map(Exact::from) {
            return number::stored(&actual.into())
                .map(|actual| actual.shown().cmp(&wanted.shown()));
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

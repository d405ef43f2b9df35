//! `where` and `search`, applied here: Grocy's filters cut values, fold only ASCII and skip user fields.

use std::cmp::Ordering;

use jiff::civil::Time;
use rust_decimal::Decimal;
use serde_json::Value;

use crate::catalog::Kind;
use crate::grocy::{Cell, Column, Query, Row};
use crate::rules::fields::{self, AnyField};
use crate::tools::prelude::*;
use crate::values::dates::{Bound, Clock};
use crate::values::{Period, number};

#[derive(Deserialize, JsonSchema)]
pub struct Condition {
    field: String,
    op: Option<Operator>,
    #[schemars(transform = Rule::Verbatim, transform = Rule::AnyShape)]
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
    /// All the days that count as equal, of which `wanted` is the first.
    days: Option<Period>,
    is_textual: bool,
}

impl Condition {
    pub fn prepare<'a>(&self, household: &Household, records: &'a Records) -> Result<Test<'a>> {
        let column = if self.field.trim().eq_ignore_ascii_case("id") {
            None
        } else {
            Some(fields::named(records, &self.field)?)
        };
        text::require_within(
            "value",
            self.value.as_deref().unwrap_or_default(),
            text::LONGEST_WORDS,
        )?;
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
        if let (Some(typed), Some(column), false) = (&self.value, column, is_textual)
            && let Some(test) = date_test(&household.clock, column, operator, typed)?
        {
            return Ok(test);
        }
        let wanted = match (&self.value, column) {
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
        Ok(Test { column, operator, wanted, days: None, is_textual })
    }
}

/// `None` for a column that holds no dates. A day or a period stands for all of its time.
fn date_test<'a>(
    clock: &Clock,
    column: AnyField<'a>,
    operator: Operator,
    typed: &str,
) -> Result<Option<Test<'a>>> {
    let (name, has_time, looking) = match column {
        AnyField::Own(field) if matches!(field.kind, Kind::Date | Kind::Due | Kind::Moment) => {
            (field.name, field.kind == Kind::Moment, fields::looking(field))
        }
        AnyField::User(field) if field.kind.starts_with("date") => {
            (field.name.as_str(), field.kind == "datetime", Looking::Ahead)
        }
        _ => return Ok(None),
    };
    let is_upper = matches!(operator, Operator::Less | Operator::AtMost);
    let bound = if is_upper { Bound::To } else { Bound::From };
    let (days, time) = clock.bound((name, typed), bound, looking)?;
    let (wanted, days) = match time.filter(|time| has_time && *time != Time::midnight()) {
        Some(time) => (dates::stamp(clock.existing(days.from.to_datetime(time))), None),
        None => (days.from.to_string(), Some(days)),
    };
    Ok(Some(Test { column: Some(column), operator, wanted: Some(wanted), days, is_textual: false }))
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
        let own = if let Some(AnyField::Own(field)) = self.column { Some(field) } else { None };
        let order = match (&actual, &self.wanted) {
            (Some(actual), Some(wanted)) if self.operator == Operator::Contains => {
                return names::fold(actual).contains(&names::fold(wanted));
            }
            // A rota is Ben's also where he shares it.
            (Some(actual), Some(wanted)) if own.is_some_and(|it| it.kind == Kind::People) => {
                let has = |person| actual.split(',').any(|it| it == person);
                wanted.split(',').all(has).then_some(Ordering::Equal)
            }
            (Some(actual), Some(wanted)) => self.compare(actual, wanted),
            // What was never done was not done lately.
            (None, Some(_)) if own.is_some_and(|it| it.name == columns::LAST_DONE.0) => {
                Some(Ordering::Less)
            }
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
        match (self.days, actual.parse::<Date>()) {
            (Some(days), Ok(day)) => Some(day.cmp(&day.clamp(days.from, days.to))),
            (_, Err(_)) if wanted.parse::<Date>().is_ok() => None,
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

#[cfg(test)]
#[path = "filter_test.rs"]
mod tests;

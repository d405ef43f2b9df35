//! Reads a field's value as typed into what Grocy should store. Grocy itself checks none of this.

use jiff::civil::Time;

use super::directory::PEOPLE;
use super::store::Store;
use crate::catalog::{Field, Kind};
use crate::tools::arguments::{flag, keyword};
use crate::tools::files;
use crate::tools::prelude::*;

impl Store<'_> {
    /// Amounts are read as plain numbers here; a draft converts them once it knows the product.
    pub(super) async fn parse(&self, field: &Field, typed: &str) -> Result<Value> {
        let name = field.name;
        let looking =
            if matches!(name, "purchased_date" | "opened_date" | "done_timestamp" | "last_done") {
                Looking::Back
            } else {
                Looking::Ahead
            };
        match field.kind {
            Kind::Reference("products", _) => Ok(self.call.product(typed).await?.product.id.into()),
            Kind::Reference("quantity_units", _) => {
                Ok(self.call.units().await?.find_unit(typed)?.id.into())
            }
            Kind::Reference(target, _) => Ok(self.directory.table(target)?.find(typed)?.id.into()),
            Kind::Person => Ok(self.directory.table(PEOPLE)?.find(typed)?.id.into()),
            Kind::People => {
                let people = self.directory.table(PEOPLE)?;
                let mut ids = parts(typed)
                    .map(|person| Ok(people.find(person)?.id))
                    .collect::<Result<Vec<Id>>>()?;
                ids.sort_unstable();
                ids.dedup();
                Ok(ids.iter().map(Id::to_string).collect::<Vec<_>>().join(",").into())
            }
            kind => plain_value(self.call, name, kind, typed, looking).await,
        }
    }
}

pub fn parts(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([',', '\n']).map(str::trim).filter(|part| !part.is_empty())
}

/// The kinds that refer to no other record; user fields have these too.
pub async fn plain_value(
    call: &Call,
    name: &str,
    kind: Kind,
    typed: &str,
    looking: Looking,
) -> Result<Value> {
    let refuse =
        |wanted: &str| invalid(format!("{name} must be {wanted}, not {}.", text::quoted(typed)));
    Ok(match kind {
        Kind::Name | Kind::Line => Plain::name(name, typed)?.as_str().into(),
        Kind::Word => {
            let is_word = typed.trim().len() <= 64
                && typed.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            is_word
                .then(|| typed.trim())
                .ok_or_else(|| refuse("letters, digits and _ only (a caption takes any text)"))?
                .into()
        }
        Kind::Html => text::to_html(name, typed)?.into(),
        Kind::Flag => u8::from(flag(typed).ok_or_else(|| refuse("true or false"))?).into(),
        Kind::Integer(-1, _) if keyword(typed) == "never" => (-1).into(),
        Kind::Integer(least, most) => {
            let whole = number::whole(name, typed)?;
            (least..=most)
                .contains(&whole)
                .then_some(whole)
                .ok_or_else(|| refuse(&format!("from {least} to {most}")))?
                .into()
        }
        Kind::Number | Kind::Amount(_) => number::sent(Number::from(typed).not_negative(name)?),
        Kind::Positive | Kind::Size(_) => number::sent(Number::from(typed).positive(name)?),
        Kind::Date => call.clock().await?.day(name, typed, looking)?.to_string().into(),
        Kind::Due => call.clock().await?.due(name, typed)?.to_string().into(),
        Kind::Moment => {
            // One bare date where Grocy expects a time breaks its whole calendar feed.
            let (day, time) = call.clock().await?.read(name, typed, looking)?;
            dates::stamp(day.to_datetime(time.unwrap_or(Time::midnight()))).into()
        }
        Kind::TimeOfDay => dates::time_of_day(typed)
            .ok_or_else(|| refuse("a time such as 18:30"))?
            .strftime("%H:%M")
            .to_string()
            .into(),
        Kind::Choice(choices) => {
            let choice = choices.iter().find(|choice| keyword(choice) == keyword(typed));
            (*choice.ok_or_else(|| refuse(&format!("one of {}", choices.join(", "))))?).into()
        }
        Kind::Weekdays => {
            let days: Option<Vec<&str>> =
                parts(typed).map(|day| dates::weekday(day).map(dates::weekday_name)).collect();
            let days = days
                .filter(|days| !days.is_empty())
                .ok_or_else(|| refuse("weekdays such as \"monday, friday\""))?;
            dates::WEEKDAYS
                .into_iter()
                .filter(|day| days.contains(day))
                .collect::<Vec<_>>()
                .join(",")
                .into()
        }
        Kind::File(group) => files::existing(call, group, typed.trim()).await?.into(),
        Kind::Text | Kind::Reference(..) | Kind::Person | Kind::People => {
            Plain::new(name, typed)?.as_str().into()
        }
    })
}

/// The request value that makes Grocy store `stored`.
pub fn sent(kind: Kind, stored: &Value) -> Value {
    match (kind, stored) {
        (Kind::Html, Value::String(html)) => text::escape_html(html).into(),
        (_, Value::String(plain)) => text::escape(plain).into(),
        // As a JSON number it would be cut to 14 digits.
        (_, Value::Number(number)) if number.is_f64() => number.to_string().into(),
        _ => stored.clone(),
    }
}

//! Reads a field's value as typed into what Grocy should store. Grocy itself checks none of this.

use jiff::civil::Time;
use serde_json::{Value, json};

use crate::catalog::{self, Field, Kind};
use crate::grocy::{Row, directory, files};
use crate::model::{Household, UserField, names, products, quantity};
use crate::problem::{Code, Result, invalid};
use crate::values::dates::{self, Looking};
use crate::values::number;
use crate::values::text::{self, Plain, flag, keyword, parts};

const OF_THE_PAST: [&str; 4] = ["purchased_date", "opened_date", "done_timestamp", "last_done"];

/// Amounts are read as plain numbers here; a draft converts them once it knows the product.
pub fn parse(household: &Household, field: &Field, typed: &str) -> Result<Value> {
    if matches!(field.kind, Kind::Reference(..) | Kind::Person | Kind::People) {
        text::require_within(field.name, typed, text::LONGEST_WORDS)?;
    }
    Ok(match field.kind {
        Kind::Reference(target, _) if target == catalog::PRODUCTS.name => {
            products::find(household, typed)?.product.id.into()
        }
        Kind::Reference(target, _) if target == catalog::UNITS.name => {
            household.units.find_unit(typed)?.id.into()
        }
        Kind::Reference(target, _) => {
            let unknown = || Code::bug("The catalog names an unknown entity.");
            directory(household, target).ok_or_else(unknown)?.id_of(typed)?.into()
        }
        Kind::Person => household.people.find(typed)?.id.into(),
        Kind::People => {
            let mut ids = parts(typed)
                .map(|it| Ok(household.people.find(it)?.id))
                .collect::<Result<Vec<_>>>()?;
            // The order stays, since a rota starts with the first.
            let mut seen = std::collections::BTreeSet::new();
            ids.retain(|id| seen.insert(*id));
            ids.iter().map(ToString::to_string).collect::<Vec<_>>().join(",").into()
        }
        kind => plain_value(household, field.name, kind, typed, looking(field))?,
    })
}

pub fn looking(field: &Field) -> Looking {
    if OF_THE_PAST.contains(&field.name) { Looking::Back } else { Looking::Ahead }
}

/// The kinds that refer to no other record; user fields have these too.
fn plain_value(
    household: &Household,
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
        Kind::Number | Kind::Amount(_) => number::not_negative(name, typed)?.sent().into(),
        Kind::Money | Kind::Price => {
            number::not_negative(name, quantity::money(household, name, typed)?)?.sent().into()
        }
        Kind::Size(_) => number::positive(name, typed)?.sent().into(),
        Kind::Positive => {
            quantity::refuse_thousands(name, typed, None)?;
            number::positive(name, typed)?.sent().into()
        }
        Kind::Date if name == "due_date" => {
            household.clock.deadline(name, typed)?.to_string().into()
        }
        Kind::Date => household.clock.day(name, typed, looking)?.to_string().into(),
        Kind::Due => household.clock.due(name, typed)?.to_string().into(),
        Kind::Moment => {
            // One bare date where Grocy expects a time breaks its whole calendar feed.
            let (day, time) = household.clock.day_and_time(name, typed, looking)?;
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
        Kind::File(_) => typed.trim().into(),
        Kind::Text | Kind::Reference(..) | Kind::Person | Kind::People => {
            Plain::new(name, typed)?.as_str().into()
        }
    })
}

pub fn parse_user_value(household: &Household, field: &UserField, typed: &str) -> Result<String> {
    let name = &field.name;
    let kind = match field.kind.as_str() {
        "checkbox" => Kind::Flag,
        "date" => Kind::Date,
        "datetime" => Kind::Moment,
        "text-single-line" => Kind::Line,
        "number-integral" => return Ok(number::whole(name, typed)?.to_string()),
        "number-decimal" => return Ok(number::parse(name, typed)?.sent()),
        "number-currency" => {
            return Ok(number::parse(name, quantity::money(household, name, typed)?)?.sent());
        }
        "preset-list" => return option(field, typed),
        "preset-checklist" => {
            return Ok(parts(typed)
                .map(|part| option(field, part))
                .collect::<Result<Vec<_>>>()?
                .join(","));
        }
        "link" => return link(name, typed),
        "link-with-title" => {
            let (title, target) =
                link_with_title(typed).unwrap_or_else(|| (None, typed.to_owned()));
            let title = Plain::name(name, title.as_ref().unwrap_or(&target))?;
            return Ok(json!({"title": title.as_str(), "link": link(name, &target)?}).to_string());
        }
        "file" | "image" => return Ok(files::field_value(typed.trim())),
        _ => Kind::Text,
    };
    let value = plain_value(household, name, kind, typed, Looking::Ahead)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn option(UserField { name, options, .. }: &UserField, typed: &str) -> Result<String> {
    let mut folded = options.iter().filter(|option| names::fold(option) == names::fold(typed));
    let exact = options.iter().find(|option| *option == typed.trim());
    exact.or_else(|| folded.next().filter(|_| folded.next().is_none())).cloned().ok_or_else(|| {
        invalid(format!(
            "{name} must be among {}, not {}.",
            options.join(", "),
            text::quoted(typed)
        ))
    })
}

/// Grocy makes it clickable, so a script address would run.
fn link(name: &str, typed: &str) -> Result<String> {
    let link = String::from(Plain::new(name, typed.trim())?);
    if !["https://", "http://", "mailto:"]
        .iter()
        .any(|scheme| link.to_lowercase().starts_with(scheme))
        || link.contains(char::is_whitespace)
    {
        return Err(invalid(format!(
            "{name} must be a link that starts with https://, http:// or mailto:."
        )));
    }
    Ok(link)
}

pub(super) fn link_with_title(json: &str) -> Option<(Option<String>, String)> {
    let pair = Row::of(serde_json::from_str(json).ok()?)?;
    Some((pair.text("title"), pair.text("link")?))
}

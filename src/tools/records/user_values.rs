//! User fields: their definitions, and reading and writing values of each type.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::parse::{parts, plain_value};
use crate::catalog::{FileGroup, Kind};
use crate::tools::files;
use crate::tools::prelude::*;

#[derive(Clone)]
pub struct UserField {
    pub id: Id,
    pub owner: String,
    pub name: String,
    pub caption: String,
    pub kind: String,
    pub options: Vec<String>,
    pub is_required: bool,
    pub default: Option<String>,
}

impl From<Row> for UserField {
    fn from(row: Row) -> Self {
        let text = |column| row.text(column).unwrap_or_default();
        Self {
            id: row.id(),
            owner: text("entity"),
            name: text("name"),
            caption: text("caption"),
            kind: text("type"),
            options: text("config")
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(str::to_owned)
                .collect(),
            is_required: row.flag("input_required"),
            default: row.text("default_value"),
        }
    }
}

/// The user fields of a row that was read with them.
pub async fn of_row(call: &Call, owner: &str, row: &Row) -> Result<Value> {
    let values = row.nested("userfields");
    if values.0.values().all(Value::is_null) {
        return Ok(Value::Null);
    }
    let clipped = |value: Value| {
        value.as_str().map_or_else(|| value.clone(), |long| text::clipped(long, 500).into())
    };
    Ok(UserField::of(call, owner)
        .await?
        .iter()
        .map(|field| (field.name.clone(), clipped(field.shown(&values))))
        .collect())
}

impl UserField {
    pub async fn of(call: &Call, owner: &str) -> Result<Vec<Self>> {
        let mut fields: Vec<Self> = call.grocy.all(table("userfields")).await?;
        fields.retain(|field| field.owner == owner);
        Ok(fields)
    }

    pub fn holds_file(&self) -> bool {
        matches!(self.kind.as_str(), "file" | "image")
    }

    /// Grocy keeps every value as a string.
    pub fn shown(&self, values: &Row) -> Value {
        let Some(stored) = values.text(&self.name) else { return Value::Null };
        let typed = match self.kind.as_str() {
            "checkbox" => Some(values.flag(&self.name).into()),
            "number-integral" | "number-decimal" | "number-currency" => {
                values.number(&self.name).map(figure)
            }
            "preset-checklist" => Some(stored.split(',').collect()),
            "link-with-title" => {
                link_with_title(&stored).map(|(title, link)| json!({"title": title, "link": link}))
            }
            "file" | "image" => stored_file_name(&stored).map(Value::from),
            _ => None,
        };
        typed.unwrap_or_else(|| stored.into())
    }

    pub async fn parse(&self, call: &Call, typed: &str) -> Result<String> {
        let name = &self.name;
        let kind = match self.kind.as_str() {
            "checkbox" => Kind::Flag,
            "date" => Kind::Date,
            "datetime" => Kind::Moment,
            "text-single-line" => Kind::Line,
            "number-integral" => return Ok(number::whole(name, typed)?.to_string()),
            "number-decimal" | "number-currency" => {
                return Ok(number::booked(number::parse(name, typed)?).to_string());
            }
            "preset-list" => return self.option(typed).cloned(),
            "preset-checklist" => {
                return Ok(parts(typed)
                    .map(|part| self.option(part).cloned())
                    .collect::<Result<Vec<_>>>()?
                    .join(","));
            }
            "link" => return self.link(typed),
            "link-with-title" => {
                let (title, link) =
                    link_with_title(typed).unwrap_or_else(|| (None, typed.to_owned()));
                let title = Plain::name(name, title.as_ref().unwrap_or(&link))?;
                return Ok(json!({"title": title.as_str(), "link": self.link(&link)?}).to_string());
            }
            "file" | "image" => {
                return Ok(file_value(
                    &files::existing(call, FileGroup::UserFiles, typed.trim()).await?,
                ));
            }
            _ => Kind::Text,
        };
        let value = plain_value(call, name, kind, typed, Looking::Ahead).await?;
        Ok(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn option(&self, typed: &str) -> Result<&String> {
        let mut folded =
            self.options.iter().filter(|option| names::fold(option) == names::fold(typed));
        let found = self
            .options
            .iter()
            .find(|option| *option == typed.trim())
            .or_else(|| folded.next().filter(|_| folded.next().is_none()));
        found.ok_or_else(|| {
            invalid(format!(
                "{} must be among {}, not {}.",
                self.name,
                self.options.join(", "),
                text::quoted(typed)
            ))
        })
    }

    /// Grocy makes it clickable, so a script address would run.
    fn link(&self, typed: &str) -> Result<String> {
        let link = Plain::new(&self.name, typed.trim())?.as_str().to_owned();
        if !["https://", "http://", "mailto:"]
            .iter()
            .any(|scheme| link.to_lowercase().starts_with(scheme))
            || link.contains(char::is_whitespace)
        {
            return Err(invalid(format!(
                "{} must be a link that starts with https://, http:// or mailto:.",
                self.name
            )));
        }
        Ok(link)
    }
}

fn link_with_title(json: &str) -> Option<(Option<String>, String)> {
    let pair = Row::of(serde_json::from_str(json).ok()?)?;
    Some((pair.text("title"), pair.text("link")?))
}

/// A file field holds the stored name and the name to show, each in base64.
pub fn file_value(name: &str) -> String {
    format!("{0}_{0}", BASE64_STANDARD.encode(name))
}

pub fn stored_file_name(value: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(value.split('_').next()?).ok()?).ok()
}

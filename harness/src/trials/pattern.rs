//! What a trial expects of a change.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use fancy_regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::changes::Change;

const KINDS: [(&str, &str); 8] = [
    ("stock", "product place unit change opened due_in spent store spoiled new"),
    ("list", "list item unit change new"),
    ("chore", "chore by day skipped change"),
    ("task", "task due_in done for"),
    ("meal", "meal day servings change"),
    ("recipe", "recipe servings ingredients new_products tags"),
    ("store", "store aisles"),
    ("product", "product min_stock new"),
];
/// A change leaves these out where they are 0.
const AMOUNTS: [&str; 5] = ["change", "opened", "spent", "spoiled", "min_stock"];
const OTHER_FIGURES: [&str; 3] = ["due_in", "day", "servings"];
const FLAGS: [&str; 3] = ["new", "skipped", "done"];

#[derive(Deserialize)]
#[serde(try_from = "Map<String, Value>")]
pub struct Pattern {
    written: Value,
    fields: Vec<(String, Expected)>,
}

enum Expected {
    Absent,
    Flag(bool),
    Text(Text),
    Figure(Range),
    ByUnit(Vec<(Text, Range)>),
}

impl TryFrom<Map<String, Value>> for Pattern {
    type Error = String;

    fn try_from(written: Map<String, Value>) -> Result<Self, String> {
        Self::parse(written).map_err(|error| format!("{error:#}"))
    }
}

impl Pattern {
    fn parse(mut given: Map<String, Value>) -> Result<Self> {
        let written = json!(given);
        let (kind, known) =
            KINDS.iter().find(|(kind, _)| written["kind"] == *kind).context("an unknown kind")?;
        let has = |field: &str| known.split(' ').any(|it| it == field);
        given.remove("kind");
        for (field, default) in [("new", json!(false)), ("spoiled", json!(0))] {
            if has(field) {
                given.entry(field).or_insert(default);
            }
        }
        let mut fields = Vec::new();
        for (field, value) in given {
            ensure!(has(&field), "a change of the kind {kind} has no {field}");
            let expected = Expected::parse(&field, &value).with_context(|| field.clone())?;
            fields.push((field, expected));
        }
        Ok(Self { written, fields })
    }

    pub fn fits(&self, change: &Change) -> bool {
        let unit = change.get("unit").and_then(Value::as_str);
        let holds = |(field, expected): &(String, Expected)| match change.get(field) {
            // Goods can come in under several dates, or from several stores.
            Some(Value::Array(values)) => values.iter().all(|it| expected.fits(it, unit)),
            Some(value) => expected.fits(value, unit),
            None if matches!(expected, Expected::Absent) => true,
            None => AMOUNTS.contains(&field.as_str()) && expected.fits(&json!(0), unit),
        };
        change.get("kind") == self.written.get("kind") && self.fields.iter().all(holds)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.written.fmt(out)
    }
}

impl Expected {
    fn parse(field: &str, value: &Value) -> Result<Self> {
        Ok(match value {
            Value::Null => Self::Absent,
            Value::Bool(flag) if FLAGS.contains(&field) => Self::Flag(*flag),
            Value::Object(figures) if ["change", "opened", "spoiled"].contains(&field) => {
                let parse = |(unit, figure): (&String, _)| {
                    anyhow::Ok((Text::try_from(unit.clone())?, Range::parse(figure)?))
                };
                Self::ByUnit(figures.iter().map(parse).collect::<Result<_>>()?)
            }
            _ if AMOUNTS.contains(&field) || OTHER_FIGURES.contains(&field) => {
                Self::Figure(Range::parse(value)?)
            }
            _ => Self::Text(Text::deserialize(value)?),
        })
    }

    fn fits(&self, value: &Value, unit: Option<&str>) -> bool {
        match self {
            Self::Absent => *value == false,
            Self::Flag(flag) => value == flag,
            Self::Text(text) => text.is_in(value.as_str().unwrap_or(&value.to_string())),
            Self::Figure(range) => range.holds(value),
            // A text item on a list may have no unit, and then any of the figures will do.
            Self::ByUnit(figures) => figures
                .iter()
                .any(|(name, range)| unit.is_none_or(|it| name.is_in(it)) && range.holds(value)),
        }
    }
}

struct Range(std::ops::RangeInclusive<f64>);

impl Range {
    fn parse(value: &Value) -> Result<Self> {
        if let Some(figure) = value.as_f64() {
            let margin = figure.abs() / 100.0;
            return Ok(Self(figure - margin..=figure + margin));
        }
        match <[f64; 2]>::deserialize(value) {
            Ok([low, high]) if low <= high => Ok(Self(low..=high)),
            _ => bail!("{value} is neither a number nor [low, high]"),
        }
    }

    fn holds(&self, value: &Value) -> bool {
        value.as_f64().is_some_and(|it| self.0.contains(&it))
    }
}

/// A regex that is searched for, in any case.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Text {
    pub written: String,
    regex: Regex,
}

impl TryFrom<String> for Text {
    type Error = anyhow::Error;

    fn try_from(written: String) -> Result<Self> {
        let regex = Regex::new(&format!("(?i){written}"));
        Ok(Self { regex: regex.map_err(|error| anyhow::anyhow!("{written}: {error}"))?, written })
    }
}

impl Text {
    pub fn is_in(&self, text: &str) -> bool {
        self.regex.is_match(text).unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stock(fields: Value) -> Change {
        let mut fields: Change = serde_json::from_value(fields).unwrap();
        fields.entry("kind").or_insert(json!("stock"));
        fields
    }

    fn fits(pattern: Value, change: Value) -> bool {
        let mut change = stock(change);
        change.entry("new").or_insert(json!(false));
        Pattern::parse(stock(pattern)).unwrap().fits(&change)
    }

    #[test]
    fn each_form_of_a_field_fits_one_change_and_not_another() {
        let by_unit = json!({"change": {"^g": 500, "^k": [0.4, 0.6]}});
        for (pattern, fitting, other) in [
            (json!({}), json!({"change": 7}), json!({"kind": "list"})),
            (json!({}), json!({}), json!({"new": true})),
            (json!({}), json!({}), json!({"spoiled": 1})),
            (json!({"new": true}), json!({"new": true}), json!({})),
            (json!({"new": "true|false"}), json!({"new": true}), json!({"spoiled": 1})),
            (json!({"spoiled": 2}), json!({"spoiled": 2}), json!({})),
            (
                json!({"product": "żur"}),
                json!({"product": "Biały Żurek"}),
                json!({"product": "Zur"}),
            ),
            (
                json!({"place": "^(?!.*freez)"}),
                json!({"place": "Box"}),
                json!({"place": "Freezer"}),
            ),
            (json!({"store": "aldi"}), json!({"store": ["Aldi"]}), json!({})),
            (json!({"store": null}), json!({}), json!({"store": ["Aldi"]})),
            (json!({"change": -100}), json!({"change": -100.9}), json!({"change": -101.1})),
            (json!({"change": 1}), json!({"change": 1}), json!({"change": -1})),
            (json!({"change": 0}), json!({}), json!({"change": 0.001})),
            (json!({"due_in": 0}), json!({"due_in": [0]}), json!({})),
            (json!({"due_in": null}), json!({}), json!({"due_in": [0]})),
            (json!({"due_in": [1, 5]}), json!({"due_in": [1, 5]}), json!({"due_in": [3, 6]})),
            (
                by_unit.clone(),
                json!({"unit": "kg", "change": 0.5}),
                json!({"unit": "kg", "change": 500}),
            ),
            (
                by_unit.clone(),
                json!({"unit": "g", "change": 500}),
                json!({"unit": "Pack", "change": 500}),
            ),
            (by_unit, json!({"change": 500}), json!({"change": 1})),
        ] {
            assert!(fits(pattern.clone(), fitting.clone()), "{pattern} should fit {fitting}");
            assert!(!fits(pattern.clone(), other.clone()), "{pattern} should not fit {other}");
        }
    }

    #[test]
    fn a_pattern_that_could_never_fit_is_refused() {
        for pattern in [
            json!({"kind": "stok"}),
            json!({"item": "milk"}),
            json!({"product": "("}),
            json!({"product": 3}),
            json!({"change": "2"}),
            json!({"change": [-1, -2]}),
            json!({"due_in": {"g": 1}}),
            json!({"new": 1}),
        ] {
            assert!(Pattern::parse(stock(pattern.clone())).is_err(), "{pattern}");
        }
    }
}

//! Lenient in form, strict in meaning: fits a call's arguments to the tool's schema.

use serde_json::{Map, Value, json};

use super::argument_rule::Rule;
use super::filler::without_filler;
use super::inheritance::{self, ITEMS};
use super::input;
use super::schema::{is_required, kind, properties, property};
use crate::problem::{Problem, invalid};
use crate::values::number;
use crate::values::text::{LONGEST_WORDS, flag, keyword, quoted, require_within};

pub const LARGEST_BATCH: usize = 100;
pub const LONGEST_TEXT: usize = 100_000;
/// Beside those that are verbatim, these are never compared with names, and so may be long.
const FREE_TEXTS: [&str; 3] = ["note", "description", "handle"];

pub struct Fitted {
    /// `None` if the tool cannot even start. A broken line of a batch is only a null here, so that
    /// the tool can still report what is wrong with the other lines.
    pub arguments: Option<Value>,
    pub problems: Vec<Problem>,
}

/// `schema` is the one with the rules.
pub fn fit(schema: &Value, arguments: Value) -> Fitted {
    let mut fitter = Fitter::default();
    let arguments = fitter.object("The arguments", schema, arguments).and_then(|fitted| {
        let Value::Object(fitted) = fitted else { return None };
        let lacking = std::mem::take(&mut fitter.lacking)
            .into_iter()
            .filter(|(_, name)| !fitted.contains_key(name));
        fitter.problems.extend(lacking.map(|(item, name)| inheritance::required(item, &name)));
        let mut arguments = inheritance::gather_lines(schema, fitted, &mut fitter.problems)?;
        inheritance::normalize(schema, &mut arguments);
        Some(arguments.into())
    });
    fitter.problems.sort_by_key(|problem| problem.item);
    Fitted { arguments, problems: fitter.problems }
}

/// The texts in fitted arguments that are short enough to be names.
pub fn words_in(arguments: &Value) -> Vec<String> {
    match arguments {
        Value::String(text) if text.len() <= LONGEST_WORDS => vec![text.clone()],
        Value::Array(elements) => elements.iter().flat_map(words_in).collect(),
        Value::Object(fields) => fields.values().flat_map(words_in).collect(),
        _ => Vec::new(),
    }
}

#[derive(Default)]
struct Fitter {
    /// The required fields that a broken line lacks, unless the top level gives them.
    lacking: Vec<(Option<usize>, String)>,
    problems: Vec<Problem>,
    item: Option<usize>,
}

impl Fitter {
    fn refuse(&mut self, problem: Problem) -> Option<Value> {
        self.problems.push(Problem { item: self.item, ..problem });
        None
    }

    fn value(&mut self, name: &str, schema: &Value, given: Value) -> Option<Value> {
        let kind = kind(schema);
        match kind {
            "object" => return self.object(&format!("Each of {name}"), schema, given),
            "array" => return self.array(name, schema, given),
            _ => {}
        }
        let text =
            if Rule::AnyShape.holds_for(schema) { field_text(&given) } else { scalar_text(&given) };
        let Some(text) = text else {
            return self
                .refuse(invalid(format!("{name} must be one {kind}, not a list or an object.")));
        };
        let is_free_text = Rule::Verbatim.holds_for(schema) || FREE_TEXTS.contains(&name);
        let limit = if is_free_text { LONGEST_TEXT } else { LONGEST_WORDS };
        if !Rule::Unlimited.holds_for(schema)
            && let Err(problem) = require_within(name, &text, limit)
        {
            return self.refuse(problem);
        }
        match (kind, schema.get("enum").and_then(Value::as_array)) {
            ("boolean", _) => match flag(&text) {
                Some(flag) => Some(flag.into()),
                None => self.refuse(invalid(format!(
                    "{name} must be true or false, not {}.",
                    quoted(&text)
                ))),
            },
            ("integer", _) => match number::whole(name, &text) {
                Ok(whole) => Some(whole.into()),
                Err(problem) => self.refuse(problem),
            },
            (_, Some(choices)) => match choices.iter().find(|choice| **choice == keyword(&text)) {
                Some(choice) => Some(choice.clone()),
                None => {
                    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
                    self.refuse(invalid(format!(
                        "{name} must be one of {}, not {}.",
                        choices.join(", "),
                        quoted(&text)
                    )))
                }
            },
            // Numbers stay text until the tool reads them, beside the names on the same line.
            _ => Some(text.into()),
        }
    }

    fn object(&mut self, what: &str, schema: &Value, given: Value) -> Option<Value> {
        let properties = schema.get("properties")?.as_object()?;
        let known = || properties.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let given = match unpack(given) {
            Value::Object(given) => given,
            // ["Milk"] for [{"item": "Milk"}], where the first property can say it all.
            text @ (Value::String(_) | Value::Number(_))
                if self.item.is_some() && takes_bare_text(schema) =>
            {
                properties.keys().take(1).map(|key| (key.clone(), text.clone())).collect()
            }
            _ => {
                return self.refuse(invalid(format!("{what} must be an object with {}.", known())));
            }
        };
        let (mut fitted, mut seen, mut is_sound) = (Map::new(), Vec::new(), true);
        for (typed, value) in without_filler(schema, given) {
            let name = keyword(&typed);
            let outcome = match properties.get(&name) {
                None if properties.is_empty() => self.refuse(invalid(format!(
                    "Unknown argument {}. This tool takes none.",
                    quoted(&typed)
                ))),
                None => self.refuse(invalid(format!(
                    "Unknown argument {}. Use: {}.",
                    quoted(&typed),
                    known()
                ))),
                Some(_) if seen.contains(&name) => {
                    self.refuse(invalid(format!("{name} is given twice. Give it once.")))
                }
                Some(_) if value.is_null() => Some(value),
                Some(property) => self.value(&name, property, value),
            };
            is_sound &= outcome.is_some();
            fitted.extend(outcome.map(|value| (name.clone(), value)));
            seen.push(name);
        }
        let required = schema
            .get("required")
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        for name in required.filter(|name| !seen.iter().any(|seen| seen == name)) {
            is_sound = self.refuse(invalid(format!("{name} is required."))).is_some();
        }
        if let Err(problem) = input::separate_units(properties, &mut fitted) {
            is_sound = self.refuse(problem).is_some();
        }
        if !is_sound && self.item.is_some() {
            let lacking = properties.iter().filter(|(name, field)| {
                Rule::RequiredOfLine.holds_for(field) && !seen.contains(name)
            });
            self.lacking.extend(lacking.map(|(name, _)| (self.item, name.clone())));
        }
        // A fixed order makes two spellings of one call the same call.
        fitted.sort_keys();
        is_sound.then(|| fitted.into())
    }

    fn array(&mut self, name: &str, schema: &Value, given: Value) -> Option<Value> {
        let element = schema.get("items")?;
        let elements = match unwrap_item(unpack(given), Value::is_array) {
            Value::Array(elements) => elements,
            Value::Object(plain) if Rule::Pairs.holds_for(schema) && !is_pair(&plain) => plain
                .into_iter()
                .map(|(name, value)| json!({"name": name, "value": value}))
                .collect(),
            Value::String(words) if element.get("enum").is_some() => {
                words.split(',').map(Value::from).collect()
            }
            one => vec![one],
        };
        if elements.len() > LARGEST_BATCH {
            let count = elements.len();
            return self.refuse(invalid(format!(
                "{name} holds {count}, over the limit of {LARGEST_BATCH}. Split the call."
            )));
        }
        let is_batch = element.get("properties").is_some();
        let (outer, mut fitted, mut is_sound) = (self.item, Vec::new(), true);
        for (index, given) in elements.into_iter().enumerate() {
            // The fields of a line belong to that line.
            if is_batch && outer.is_none() && !Rule::OfLine.holds_for(schema) {
                self.item = Some(index + 1);
            }
            let given = unwrap_item(given, |inner| {
                inner.is_object() || property(element, "item").is_none()
            });
            let value = match self.value(name, element, given) {
                // It would repeat the top level's line.
                Some(line) if name == ITEMS && line == json!({}) => {
                    self.refuse(invalid("This item is empty. Fill it in, or leave it out."))
                }
                value => value,
            };
            is_sound &= is_batch || value.is_some();
            fitted.push(value.unwrap_or_default());
        }
        self.item = outer;
        is_sound.then(|| fitted.into())
    }
}

/// Some models send a list or an object as JSON text.
fn unpack(given: Value) -> Value {
    let packed = given
        .as_str()
        .filter(|text| text.len() <= LONGEST_TEXT && text.trim_start().starts_with(['[', '{']));
    packed.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(given)
}

fn takes_bare_text(schema: &Value) -> bool {
    properties(schema).count() == 1
        || !properties(schema)
            .any(|(name, it)| is_required(schema, name) || Rule::RequiredOfLine.holds_for(it))
}

/// Some hosts wrap a list, or each of its elements, as `{item: …}`.
fn unwrap_item(given: Value, is_wrapped: impl Fn(&Value) -> bool) -> Value {
    let inner = given.as_object().filter(|it| it.len() == 1).and_then(|it| it.get("item"));
    inner.filter(|inner| is_wrapped(inner)).cloned().unwrap_or(given)
}

fn is_pair(object: &Map<String, Value>) -> bool {
    object.len() == 2 && object.keys().all(|key| matches!(keyword(key).as_str(), "name" | "value"))
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        // A barcode may arrive as 4006381333931.0; this form has no fraction and no exponent.
        Value::Number(number) if number.is_f64() => number.as_f64().map(|float| float.to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn field_text(value: &Value) -> Option<String> {
    match value {
        Value::Array(parts) => {
            parts.iter().map(scalar_text).collect::<Option<Vec<_>>>().map(|parts| parts.join(", "))
        }
        Value::Object(_) => Some(value.to_string()),
        _ => scalar_text(value),
    }
}

#[cfg(test)]
#[path = "arguments_test.rs"]
mod tests;

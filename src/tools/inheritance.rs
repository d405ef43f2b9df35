//! The one batch shape. A call has one line at its top level, or `items`, whose lines take what they
//! leave out from the top level. A tool sees only the finished lines.

use serde_json::{Map, Value, json};

use super::argument_rule::Rule;
use super::schema::{properties, property};
use crate::problem::{Problem, invalid};

pub const ITEMS: &str = "items";

type Object = Map<String, Value>;

/// Moves the top level's line fields into `items`, which becomes an object for one line and stays a
/// list for several. `None` if the tool cannot start.
pub fn gather_lines(
    schema: &Value,
    arguments: Object,
    problems: &mut Vec<Problem>,
) -> Option<Object> {
    let Some(items) = property(schema, ITEMS) else { return Some(arguments) };
    let line_schema = items.get("items")?;
    let is_of_line =
        |name: &str| property(schema, name).is_some_and(|it| Rule::OfLine.holds_for(it));
    let (top, mut own): (Object, Object) =
        arguments.into_iter().partition(|(name, _)| is_of_line(name));
    let lines = match own.remove(ITEMS) {
        Some(Value::Array(lines)) => {
            let unclear = top.keys().filter_map(|name| {
                unclear_sharing(property(line_schema, name)?, name, &top, &lines)
            });
            let unclear: Vec<Problem> = unclear.collect();
            if !unclear.is_empty() {
                problems.extend(unclear);
                return None;
            }
            let finished = (1..).zip(&lines).map(|(number, line)| {
                let line = inherit(line_schema, line.as_object()?, &top)?;
                finish(line_schema, line, Some(number), problems)
            });
            finished.map(Option::unwrap_or_default).collect()
        }
        _ if top.values().all(super::filler::says_no) && !Rule::RequiredOfLine.holds_for(items) => {
            return Some(own);
        }
        _ => finish(line_schema, top, None, problems)?,
    };
    own.insert(ITEMS.into(), lines);
    Some(own)
}

/// One line at the top level books the same as that line in `items`, so the two are the same call.
pub fn with_lines_as_list(arguments: &Value) -> Value {
    let mut arguments = arguments.clone();
    if let Some(line) = arguments.get_mut(ITEMS).filter(|items| items.is_object()) {
        *line = json!([line.take()]);
    }
    arguments
}

fn gives_way(field: &Value, line: &Object) -> bool {
    line.iter().any(|(name, value)| *value != false && Rule::GivesWayTo(name).holds_for(field))
}

fn inherit(schema: &Value, own: &Object, top: &Object) -> Option<Object> {
    let mut line = own.clone();
    for (name, value) in top {
        let field = property(schema, name)?;
        if !gives_way(field, own) {
            let is_apart = Rule::SharedApart.holds_for(field);
            let name = if is_apart { format!("shared_{name}") } else { name.clone() };
            line.entry(name).or_insert_with(|| value.clone());
        }
    }
    Some(line)
}

/// A top level that was meant as one more line, or as a total, would otherwise be lost or multiplied.
fn unclear_sharing(field: &Value, name: &str, top: &Object, lines: &[Value]) -> Option<Problem> {
    let value = top.get(name)?;
    if Rule::NeverShared.holds_for(field) {
        return Some(invalid(format!(
            "{name} belongs to one line, so it cannot stand beside items. Give it in its own item."
        )));
    }
    // A broken line has its problem already, and may be the one that takes the value.
    let lines: Vec<&Object> = lines.iter().map(Value::as_object).collect::<Option<_>>()?;
    let takers = || lines.iter().filter(|line| !line.contains_key(name) && !gives_way(field, line));
    let mut partners = top.iter().filter(|(other, _)| Rule::GoesWith(other).holds_for(field));
    if let Some((other, _)) = partners.find(|(other, shared)| {
        takers().any(|line| line.get(*other).is_some_and(|own| own != *shared))
    }) {
        return Some(invalid(format!(
            "{name} beside items is for the {other} given there, and an item has another {other}. Give {name} in each item."
        )));
    }
    let is_used =
        takers().next().is_some() || lines.iter().all(|line| line.get(name) == Some(value));
    (!is_used && (*value == true || Rule::NeverDropped.holds_for(field))).then(|| dropped(name))
}

pub fn dropped(name: &str) -> Problem {
    invalid(format!(
        "{name} is given beside items, but each item has its own. Put every line in items, and at the top level only what they share."
    ))
}

pub fn required(item: Option<usize>, name: &str) -> Problem {
    Problem { item, ..invalid(format!("{name} is required.")) }
}

fn finish(
    schema: &Value,
    mut line: Object,
    item: Option<usize>,
    problems: &mut Vec<Problem>,
) -> Option<Value> {
    let missing = properties(schema)
        .filter(|(name, field)| Rule::RequiredOfLine.holds_for(field) && !line.contains_key(*name))
        .map(|(name, _)| required(item, name));
    let before = problems.len();
    problems.extend(missing);
    normalize(schema, &mut line);
    (problems.len() == before).then(|| line.into())
}

/// Makes two spellings of one call the same call.
pub fn normalize(schema: &Value, object: &mut Object) {
    let is_meant =
        |name: &str| property(schema, name).is_some_and(|it| Rule::FalseIsMeant.holds_for(it));
    object.retain(|name, value| *value != false || is_meant(name));
    object.sort_keys();
}

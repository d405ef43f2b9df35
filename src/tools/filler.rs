//! Some hosts fill every optional argument with "", 0, false or {}. This takes out what was not meant.

use serde_json::{Map, Value};

use super::argument_rule::Rule;
use super::inheritance::ITEMS;
use super::schema::{is_required, kind, property};
use crate::values::text::{self, keyword};

/// The members of an object that say something. Unknown ones stay, to be refused. A `false` that
/// may be meant or filler becomes null, which is read as [`Flag::MaybeFiller`](super::input::Flag).
pub fn without_filler(schema: &Value, given: Map<String, Value>) -> Vec<(String, Value)> {
    let known = given.iter().filter_map(|(typed, value)| {
        let name = keyword(typed);
        Some((property(schema, &name)?, name, value))
    });
    let (blank, said): (Vec<_>, Vec<_>) =
        known.partition(|(property, _, value)| is_blank(property, value));
    let may_be_filler = |property: &Value| {
        Rule::ZeroIsAbsent.holds_for(property) || Rule::ZeroMayBeFiller.holds_for(property)
    };
    // A null is no sign of filler: a host that sends nulls sends them for numbers too.
    let fillers = blank.iter().filter(|(.., value)| !value.is_null()).count()
        + said
            .iter()
            .filter(|(property, _, value)| is_zero(value) && may_be_filler(property))
            .count();
    let has_items = said.iter().any(|(_, name, _)| name == ITEMS);
    let gives_way = |property: &Value| {
        let mut others = said.iter().filter(|(.., value)| **value != false);
        others.any(|(_, other, _)| Rule::GivesWayTo(other).holds_for(property))
    };
    let is_absent = |name: &str, value: &Value| {
        let Some(property) = property(schema, name) else { return false };
        let is_shared = has_items && Rule::OfLine.holds_for(property);
        let is_optional =
            is_shared || !(is_required(schema, name) || Rule::RequiredOfLine.holds_for(property));
        let is_beside_filler = fillers > usize::from(may_be_filler(property));
        let zero_is_filler = Rule::ZeroIsAbsent.holds_for(property)
            || Rule::ZeroMayBeFiller.holds_for(property)
                && (is_beside_filler || gives_way(property))
            || is_shared && is_beside_filler && matches!(kind(property), "number" | "integer");
        is_blank(property, value)
            || is_zero(value) && zero_is_filler
            || is_optional && is_word_for_nothing(property, value)
    };
    let kept = given.iter().filter(|(typed, value)| !is_absent(&keyword(typed), value));
    let is_in_doubt = |typed: &str, value: &Value| {
        let may_be_meant = |it| Rule::FalseIsMeant.holds_for(it);
        fillers > 0
            && *value == false
            && property(schema, &keyword(typed)).is_some_and(may_be_meant)
    };
    kept.map(|(typed, value)| {
        (typed.clone(), if is_in_doubt(typed, value) { Value::Null } else { value.clone() })
    })
    .collect()
}

fn is_blank(schema: &Value, value: &Value) -> bool {
    let element = schema.get("items").unwrap_or(schema);
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        // A garbled dry_run would write.
        _ if kind(schema) == "boolean" => false,
        Value::Array(elements) => elements.iter().all(|value| is_blank(element, value)),
        Value::Object(members) => {
            // A host must fill a choice with one of its values.
            let lacks_required = members.iter().any(|it| it.1 == "" && is_required(element, it.0));
            let is_filler = |(name, value): (&String, &Value)| {
                property(element, name).is_some_and(|it| {
                    let is_choice = lacks_required && it.get("enum").is_some();
                    is_blank(it, value) || says_no(value) || is_choice
                })
            };
            members.is_empty()
                || members.values().any(|value| value == "") && members.iter().all(is_filler)
        }
        _ => false,
    }
}

pub fn says_no(value: &Value) -> bool {
    is_zero(value) || *value == false
}

fn is_zero(value: &Value) -> bool {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()) == Some(0.0)
}

fn is_word_for_nothing(schema: &Value, value: &Value) -> bool {
    kind(schema) != "boolean"
        && !Rule::Verbatim.holds_for(schema)
        && value.as_str().is_some_and(text::is_word_for_nothing)
}

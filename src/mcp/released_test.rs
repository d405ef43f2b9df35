//! A program or prompt written against the last release keeps working: its tools, less their
//! descriptions, are a subset of today's.

use serde_json::{Value, json};

use super::definitions;
use crate::tools::TOOLS;

/// The definitions of commit 2c1e834, a line each.
const RELEASED: &str = include_str!("samples/released-tools.jsonl");

fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// What `released` admits and `today` does not.
fn losses(path: &str, released: &Value, today: &Value) -> Vec<String> {
    if released["type"] != today["type"] {
        return vec![format!("{path} is gone or has another type")];
    }
    let mut lost = Vec::new();
    let admits = |choice: &Value| today["enum"].is_null() || list(&today["enum"]).contains(choice);
    if !list(&released["enum"]).iter().all(admits)
        || (released["enum"].is_null() && today["enum"].is_array())
    {
        lost.push(format!("{path} has fewer choices"));
    }
    let newly_required =
        list(&today["required"]).iter().filter(|it| !list(&released["required"]).contains(it));
    lost.extend(newly_required.map(|name| format!("{path} now requires {name}")));
    for (name, property) in released["properties"].as_object().into_iter().flatten() {
        lost.extend(losses(&format!("{path}.{name}"), property, &today["properties"][name]));
    }
    if released["type"] == "array" {
        lost.extend(losses(&format!("{path}[]"), &released["items"], &today["items"]));
    }
    lost
}

#[test]
fn the_released_tools_are_a_subset_of_todays() {
    let today = json!(definitions(TOOLS, None));
    assert_eq!(RELEASED.lines().count(), 33);
    for released in RELEASED.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let name = released["name"].as_str().unwrap();
        let tool = list(&today).iter().find(|tool| tool["name"] == name).expect(name);
        assert_eq!(losses(name, &released["inputSchema"], &tool["inputSchema"]), [""; 0]);
        assert_eq!(released["annotations"], tool["annotations"], "{name}");
    }
}

#[test]
fn each_kind_of_loss_is_noticed_and_an_addition_is_not() {
    let schema = |line: Value, required: Value| json!({"type": "object", "properties": {"items": {"type": "array", "items": {"type": "object", "properties": line, "required": required}}}});
    let choice = |choices: Value| json!({"type": "string", "enum": choices});
    let text = json!({"type": "string"});
    let released = schema(json!({"a": text, "b": choice(json!(["x", "y"]))}), json!(["a"]));
    for (line, required, count) in [
        (json!({"a": text, "b": choice(json!(["x", "y", "z"])), "c": text}), json!([]), 0),
        (json!({"a": text}), json!(["a"]), 1),
        (json!({"a": {"type": "number"}, "b": text}), json!(["a"]), 1),
        (json!({"a": choice(json!(["x"])), "b": choice(json!(["x"]))}), json!(["a"]), 2),
        (json!({"a": text, "b": text}), json!(["a", "b"]), 1),
    ] {
        assert_eq!(
            losses("tool", &released, &schema(line.clone(), required)).len(),
            count,
            "{line}"
        );
    }
}

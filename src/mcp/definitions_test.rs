//! The tool definitions are the public interface: each has a snapshot and passes a lint.

use serde_json::{Value, json};

use super::definitions;
use crate::credentials::Access;
use crate::tools::{Effect, TOOLS};

#[test]
fn each_definition_matches_its_snapshot() {
    for tool in definitions(TOOLS, None) {
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(tool.name.to_string(), serde_json::to_string_pretty(&tool).unwrap());
        });
    }
}

#[test]
fn a_read_only_profile_lists_exactly_the_tools_annotated_so() {
    let names =
        |tools: Vec<rmcp::model::Tool>| tools.into_iter().map(|tool| tool.name).collect::<Vec<_>>();
    let mut annotated = definitions(TOOLS, Some(Access::Full));
    annotated.retain(|tool| tool.annotations.as_ref().unwrap().read_only_hint == Some(true));
    assert_eq!(annotated.len(), 13);
    assert_eq!(names(definitions(TOOLS, Some(Access::ReadOnly))), names(annotated));
}

fn breaches(schema: &Value) -> Vec<String> {
    let allowed: &[&str] = match schema["type"].as_str() {
        Some("object") => &["type", "properties", "required", "additionalProperties"],
        Some("array") => &["type", "items"],
        Some("string") => &["type", "enum"],
        Some("number" | "integer" | "boolean") => &["type"],
        _ => return vec![format!("not one plain type: {schema}")],
    };
    let mut found: Vec<String> = schema
        .as_object()
        .unwrap()
        .keys()
        .filter(|key| *key != "description" && !allowed.contains(&key.as_str()))
        .cloned()
        .collect();
    if schema
        .get("enum")
        .is_some_and(|choices| !choices.as_array().unwrap().iter().all(Value::is_string))
    {
        found.push("an enum of other than strings".into());
    }
    if schema["type"] == "array" {
        found.extend(breaches(&schema["items"]));
    }
    if schema["type"] == "object" {
        found.extend((schema["additionalProperties"] != false).then(|| "an open object".into()));
        for (name, property) in schema["properties"].as_object().unwrap() {
            // Hermes mistakes these for schema keywords.
            found.extend(
                ["required", "properties"]
                    .contains(&name.as_str())
                    .then(|| format!("a property called {name}")),
            );
            found.extend(breaches(property));
        }
    }
    found
}

#[test]
fn every_definition_passes_the_lint() {
    for tool in TOOLS {
        assert_eq!(breaches(&tool.schema()), [""; 0], "{}", tool.name);
        assert_eq!(
            tool.schema()["properties"]["dry_run"].is_object(),
            tool.effect != Effect::Reads,
            "{}",
            tool.name
        );
        let description = tool.description();
        let first_sentence = description.split_inclusive(". ").next().unwrap().trim();
        assert!(first_sentence.len() <= 60, "{}: {first_sentence}", tool.name);
        assert_eq!(
            description.contains("UNKNOWN_WRITE_OUTCOME"),
            tool.effect != Effect::Reads,
            "{}",
            tool.name
        );
    }
}

#[test]
fn the_lint_catches_what_hosts_trip_over() {
    for property in [
        json!({"$ref": "#/a"}),
        json!({"type": ["string", "null"]}),
        json!({"type": "string", "format": "date"}),
        json!({"type": "object", "properties": {}}),
    ] {
        assert!(!breaches(&json!({"type": "object", "properties": {"a": property}, "additionalProperties": false})).is_empty());
    }
}

#[test]
fn the_tool_list_stays_small() {
    let bytes = serde_json::to_string(&definitions(TOOLS, None)).unwrap().len();
    assert!(bytes <= 46_000, "{bytes} bytes");
}

/// The outermost `{…}` of a text, whose keys need no quotes.
fn examples(text: &str) -> Vec<Value> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, brace) in text.match_indices(['{', '}']) {
        if depth == 0 {
            start = at;
        }
        depth += if brace == "{" { 1 } else { -1 };
        if depth == 0 {
            found.push(json5::from_str(&text[start..=at]).expect(text));
        }
    }
    found
}

/// Hermes checks a call against the schema before the server sees it.
#[test]
fn every_example_in_a_description_or_the_skill_is_valid() {
    let mut calls = Vec::new();
    for tool in TOOLS {
        calls.extend(examples(&tool.description()).into_iter().map(|it| (tool, it)));
    }
    let in_descriptions = calls.len();
    for code in include_str!("../setup/SKILL.md").split('`') {
        let Some((name, _)) = code.split_once(" {\"") else { continue };
        let tool = TOOLS.iter().find(|tool| tool.name == name).expect(name);
        calls.extend(examples(code).into_iter().map(|it| (tool, it)));
    }
    assert!(in_descriptions >= 20 && calls.len() >= in_descriptions + 5);
    for (tool, example) in calls {
        let checked = jsonschema::validate(&tool.schema(), &example).map_err(|it| it.to_string());
        assert_eq!(checked, Ok(()), "{} {example}", tool.name);
        assert_eq!(tool.fit(example).problems, [], "{}", tool.name);
    }
}

fn argument_rows(prefix: &str, schema: &Value) -> String {
    let mut rows = String::new();
    for (name, property) in schema["properties"].as_object().unwrap() {
        let is_required =
            schema["required"].as_array().is_some_and(|required| required.contains(&json!(name)));
        let element = property.get("items").unwrap_or(property);
        let kind = match element["enum"].as_array() {
            Some(choices) => choices
                .iter()
                .map(|choice| format!("`{}`", choice.as_str().unwrap()))
                .collect::<Vec<_>>()
                .join(", "),
            None => element["type"].as_str().unwrap().to_owned(),
        };
        let list = if property["type"] == "array" { "list of " } else { "" };
        rows += &format!(
            "| `{prefix}{name}` | {list}{kind} | {} | {} |\n",
            if is_required { "yes" } else { "" },
            property["description"].as_str().unwrap_or_default().replace('_', "\\_")
        );
        // The fields of a line are listed at the top level.
        if element["type"] == "object" && name != "items" {
            rows += &argument_rows(&format!("{prefix}{name}[]."), element);
        }
    }
    rows
}

#[test]
fn the_tool_reference_is_current() {
    let mut page = "# Tool reference\n\n<!-- Generated from src/tools by `just docs`. -->\n\n\
        Each tool as a model sees it. See also [Names, amounts and dates](input.md) and [Calls and results](tools.md).\n"
        .to_owned();
    for tool in TOOLS {
        let effect = match tool.effect {
            Effect::Reads => "Read",
            Effect::Adds { .. } => "Write",
            Effect::Destroys { .. } => "Destructive write",
        };
        page += &format!(
            "\n## {}\n\n*{effect}.* {}\n",
            tool.name,
            tool.description().replace('_', "\\_")
        );
        let rows = argument_rows("", &tool.schema());
        if !rows.is_empty() {
            page += &format!(
                "\n| Argument | Type | Required | Meaning |\n| --- | --- | --- | --- |\n{rows}"
            );
        }
    }
    crate::generated_docs::assert_current("tool-reference.md", &page);
}

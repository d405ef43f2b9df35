//! Finds the calls that the documents and the tools' descriptions show, so that scenarios can make them.

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::Value;

#[derive(Debug, PartialEq)]
pub enum Call {
    /// With the code of the refusal, if the page says that there is one.
    Tool { name: String, arguments: Value, refusal: Option<String> },
    /// A line for a shell.
    Command(String),
}

pub struct Example {
    /// Where it stands, for a failure to name.
    pub place: String,
    pub call: Call,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a pattern")
}

static TOOL_CALL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"`([a-z_]+) (\{[^`]*)`(?: is `([A-Z_]+)`)?"));
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(hermes-grocy-mcp|\{program\}) (call|upload|download)\b.*"));
/// The start of an object, but not a shell's `${NAME:-default}`.
static ARGUMENTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(^|[^$])\{\s*("|'|\w+\s*:|$)|\w \{\}"#));
/// A shape with a gap in it, such as `{"item": …}`.
static SKETCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"`\{[^`]*…[^`]*`"));

/// The calls of a Markdown file, by its path in the repository.
pub fn examples_in_file(path: &str) -> Result<Vec<Example>> {
    let text = std::fs::read_to_string(crate::repository().join(path)).context(path.to_owned())?;
    examples_in_page(path, &text)
}

fn examples_in_page(path: &str, text: &str) -> Result<Vec<Example>> {
    let (mut examples, mut is_in_block, mut is_in_table_of_calls) = (Vec::new(), false, false);
    for (line, number) in text.lines().zip(1..) {
        let place = format!("{path}:{number}");
        is_in_block ^= line.trim_start().starts_with("```");
        let calls = if is_in_block && COMMAND.is_match(line) {
            vec![Call::Command(line.trim().to_owned())]
        } else {
            calls_in_line(line).with_context(|| format!("{place}: {line}"))?
        };
        is_in_table_of_calls &= line.starts_with('|');
        ensure!(
            !is_in_table_of_calls || line.starts_with("| ---") || !calls.is_empty(),
            "{place}: this row stands under \"The call\" and shows none: {line}"
        );
        is_in_table_of_calls |= line.ends_with("| The call |");
        examples.extend(calls.into_iter().map(|call| Example { place: place.clone(), call }));
    }
    Ok(examples)
}

/// Fails on whatever looks like a call and is not in the regular form, since it would never run.
fn calls_in_line(line: &str) -> Result<Vec<Call>> {
    let rest = TOOL_CALL.replace_all(line, "");
    ensure!(
        !ARGUMENTS.is_match(&SKETCH.replace_all(&rest, "")),
        "these arguments belong to no tool. Write `tool {{…}}`, on one line"
    );
    ensure!(!COMMAND.is_match(&rest), "this command is not in a fenced block");
    let call = |found: regex::Captures| {
        Ok(Call::Tool {
            name: found[1].to_owned(),
            arguments: serde_json::from_str(&found[2])?,
            refusal: found.get(3).map(|code| code.as_str().to_owned()),
        })
    };
    TOOL_CALL.captures_iter(line).map(call).collect()
}

/// The calls in a tool's definition, as `tools/list` gives it.
pub fn examples_in_definition(tool: &Value) -> Result<Vec<Example>> {
    let name = tool["name"].as_str().context("a tool has no name")?;
    let place = format!("the description of {name}");
    let mut calls = Vec::new();
    for text in descriptions_in(tool) {
        for object in outermost_objects(text).with_context(|| place.clone())? {
            let arguments =
                json5::from_str(object).with_context(|| format!("{place}: {object}"))?;
            calls.push(Call::Tool { name: name.to_owned(), arguments, refusal: None });
        }
        // A description has no fenced blocks, so a command there ends with its first flag.
        let commands = COMMAND.find_iter(text).map(|found| {
            let words: Vec<&str> = found.as_str().split(' ').take(3).collect();
            Call::Command(words.join(" "))
        });
        calls.extend(commands);
    }
    Ok(calls.into_iter().map(|call| Example { place: place.clone(), call }).collect())
}

/// The tool's own, and those of its arguments at any depth.
fn descriptions_in(definition: &Value) -> Vec<&str> {
    let parts = definition.as_object().into_iter().flat_map(|object| object.values());
    definition["description"].as_str().into_iter().chain(parts.flat_map(descriptions_in)).collect()
}

fn outermost_objects(text: &str) -> Result<Vec<&str>> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, brace) in text.match_indices(['{', '}']) {
        if depth == 0 {
            start = at;
        }
        depth += if brace == "{" { 1 } else { -1 };
        if depth == 0 {
            found.push(&text[start..=at]);
        }
    }
    ensure!(depth == 0, "a brace is not closed: {text}");
    Ok(found)
}

//! What the stories call the values and the lists in a tool's answer.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::Value;

use super::cells::{self, Table};
use super::phrasebook::{self, Topic};

/// The path and the value that a cell stands for. A heading in quotes is a user field.
pub fn entry(heading: &str, cell: &str) -> Result<(String, Value)> {
    let value = cells::read(cell)?;
    let path = if heading.starts_with('"') {
        ensure!(!value.is_null(), "a misspelt {heading} would be absent too");
        heading.trim_matches('"').to_owned()
    } else if phrasebook::is_plain_heading(heading) {
        heading.replace(' ', "_")
    } else {
        path_in(|topic| topic.headings, heading)?.to_owned()
    };
    Ok((path, value))
}

pub fn rows(table: &Table) -> Result<Vec<Value>> {
    cells::objects(table, entry)
}

pub fn list(name: &str) -> Result<&'static str> {
    path_in(|topic| topic.lists, name)
}

fn path_in(
    paths: fn(&Topic) -> &'static [(&'static str, &'static str)],
    words: &str,
) -> Result<&'static str> {
    let found = phrasebook::all(paths).find(|(known, _)| *known == words);
    found.map(|(_, path)| path).with_context(|| format!("\"{words}\" is not in the phrasebook"))
}

/// Reads "Basil, 2 Pot of Pesto due 2027-01-01 and Butter short by 2", or "nothing".
pub fn things(text: &str) -> Result<Vec<Value>> {
    static THING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"^(?:(?<amount>[\d.]+) (?:(?<unit>\S+) of )?)?(?<name>.+?)(?: due (?<due>\S+))?(?: short by (?<missing>\S+))?$",
        )
        .expect("a pattern")
    });
    let thing = |words| {
        let found = THING.captures(words).context("a name is missing")?;
        let parts = THING.capture_names().flatten();
        parts.filter_map(|part| Some(entry(part, found.name(part)?.as_str()))).collect()
    };
    match text {
        "nothing" => Ok(Vec::new()),
        _ => cells::split(text, &[", ", " and "]).into_iter().map(thing).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn things_have_names_and_perhaps_amounts() {
        assert_eq!(
            things("Basil and 0.5 Pot of Fresh pesto").unwrap(),
            [
                json!({"name": "Basil"}),
                json!({"amount": 0.5, "unit": "Pot", "name": "Fresh pesto"})
            ]
        );
    }

    #[test]
    fn an_unknown_heading_cannot_pass_as_absent() {
        assert_eq!(entry("in stock", "none").unwrap(), ("in_stock".into(), Value::Null));
        assert!(entry("in stok", "none").is_err());
        assert!(entry("\"in_stok\"", "none").is_err());
    }
}

//! Keeps the household's stories readable: few of their steps may hold JSON.

use cucumber::feature::Ext;
use cucumber::gherkin::{Feature, GherkinEnv, Step};
use regex::Regex;

const HOUSEHOLD: &[&str] = &[
    "stock",
    "names",
    "amounts",
    "measures",
    "new_things",
    "families",
    "undo",
    "undo_records",
    "shopping",
    "recipes",
    "chores",
    "reading",
    "reports",
    "parity",
    "records",
    "custom_data",
    "files",
    "both_ways",
    "previews",
    "logging_little",
];
const MOST_PERCENT: usize = 15;

/// How many steps hold JSON, and how many there are. A step of an outline counts once, and holds
/// JSON if it does so in any example.
fn count(text: &str) -> (usize, usize) {
    // A key, an empty object, or a list. Not `{today}`, and not Markdown's `[ ]`.
    let json =
        Regex::new(r#""[^"]+"\s*:\s*\S|\{\s*["}]|\[\]|\[\s*(["{\d-]|true|false|null)"#).unwrap();
    let holds_json = |step: &Step| {
        let cells = step.table.iter().flat_map(|table| table.rows.iter().flatten());
        cells.chain(&step.docstring).chain([&step.value]).any(|text| json.is_match(text))
    };
    let feature = Feature::parse(text, GherkinEnv::default()).unwrap().expand_examples().unwrap();
    let background = feature.background.iter().flat_map(|background| &background.steps);
    let mut by_line = std::collections::HashMap::new();
    for step in feature.scenarios.iter().flat_map(|scenario| &scenario.steps).chain(background) {
        *by_line.entry(step.position.line).or_default() |= holds_json(step);
    }
    (by_line.values().filter(|holds: &&bool| **holds).count(), by_line.len())
}

#[test]
fn few_household_steps_hold_json() {
    for name in HOUSEHOLD {
        let file = crate::repository().join(format!("features/{name}.feature"));
        let (with_json, all) = count(&std::fs::read_to_string(file).unwrap());
        assert!(
            all > 0 && with_json * 100 <= all * MOST_PERCENT,
            "{with_json} of the {all} steps in {name}.feature hold JSON"
        );
    }
}

#[test]
fn json_is_found_wherever_it_stands() {
    let counted = |steps: &str| count(&format!("Feature: A\nScenario Outline: B\n{steps}\n"));
    for step in [
        r#"When I send {"a": 1}"#,
        "When I send {}",
        "When I send [1, 2]",
        "When I send:\n\"\"\"\n{\"a\": 1}\n\"\"\"",
        "When I send:\n| a |\n| [\"b\"] |",
        "When I send <a>\nExamples:\n| a |\n| 1 |\n| \"b\": 2 |",
        "When I send:\n| a |\n| <a> |\nExamples:\n| a |\n| [] |",
    ] {
        assert_eq!(counted(step), (1, 1), "{step}");
    }
    for step in [
        r#"When I buy "Eggs", due {today+3}"#,
        "When I read \"Pizza\":\n\"\"\"\n- [ ] Flour\n\"\"\"",
        "When I send <a>\nExamples:\n| a | unused |\n| 1 | {} |",
    ] {
        assert_eq!(counted(step), (0, 1), "{step}");
    }
}

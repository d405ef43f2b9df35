use cucumber::gherkin::{Feature, GherkinEnv};
use serde_json::json;

use super::*;

/// The first two are for contributors. The third is made from the descriptions, which have a scenario.
const NOT_THE_MANUAL: [&str; 3] =
    ["docs/architecture.md", "docs/benchmarks.md", "docs/tool-reference.md"];

fn pages_in(folder: &str) -> Vec<String> {
    let files = std::fs::read_dir(crate::repository().join(folder)).unwrap();
    let paths = files.map(|file| format!("{folder}{}", file.unwrap().file_name().display()));
    paths.filter(|path| path.ends_with(".md") && !NOT_THE_MANUAL.contains(&path.as_str())).collect()
}

#[test]
fn every_page_that_shows_a_call_has_a_scenario() {
    let file = crate::repository().join("features/manual.feature");
    let feature = Feature::parse_path(file, GherkinEnv::default()).unwrap();
    let has_step = |text: &str| {
        // A tag can have a scenario ignored.
        let always_run = feature.scenarios.iter().filter(|scenario| scenario.tags.is_empty());
        feature.tags.is_empty()
            && always_run.flat_map(|scenario| &scenario.steps).any(|step| step.value == text)
    };
    assert!(has_step("each call in the tools' descriptions works"));
    for page in ["", "docs/", "src/setup/"].into_iter().flat_map(pages_in) {
        assert!(
            examples_in_file(&page).unwrap().is_empty()
                || has_step(&format!("each call in {page} works")),
            "{page} shows a call, and needs a scenario in features/manual.feature"
        );
    }
}

fn calls(examples: Result<Vec<Example>>) -> Vec<Call> {
    examples.unwrap().into_iter().map(|example| example.call).collect()
}

fn tool(name: &str, arguments: Value, refusal: Option<&str>) -> Call {
    Call::Tool { name: name.into(), arguments, refusal: refusal.map(Into::into) }
}

#[test]
fn a_page_gives_its_calls_in_order() {
    let page = "Try `overview {}`, but `undo {\"handle\": \"x\"}` is `NOT_FOUND`.\n\
        ```sh\nhermes-grocy-mcp setup\nhermes-grocy-mcp call report '{\"about\": \"value\"}'\n```";
    let expected = [
        tool("overview", json!({}), None),
        tool("undo", json!({"handle": "x"}), Some("NOT_FOUND")),
        Call::Command(r#"hermes-grocy-mcp call report '{"about": "value"}'"#.into()),
    ];
    assert_eq!(calls(examples_in_page("a.md", page)), expected);
}

#[test]
fn what_looks_like_a_call_and_cannot_run_is_an_error() {
    for page in [
        r#"Send `{"amount": 2}`."#,
        r#"Send stock_add {amount: 2}."#,
        "Send overview {}.",
        r#"Send `stock_add {"amount": two}`."#,
        "Send `stock_add {\"amount\": 2,\n\"unit\": \"g\"}`.",
        "```json\n{\n  \"amount\": 2\n}\n```",
        "Run `hermes-grocy-mcp call household`.",
        "| You say | The call |\n| --- | --- |\n| Undo that. | `undo` with its handle |",
    ] {
        assert!(examples_in_page("a.md", page).is_err(), "{page}");
    }
}

#[test]
fn fragments_and_placeholders_are_no_calls() {
    let page = "`\"amount\": 2`, `{}`, `{\"item\": …}`, `GET /objects/{entity}` and `${HOME:-/}`";
    assert_eq!(calls(examples_in_page("a.md", page)), []);
}

#[test]
fn a_definition_gives_the_calls_of_all_its_descriptions() {
    let definition = json!({
        "name": "file_read",
        "description": "Read. {a:{b:1}}, or run: hermes-grocy-mcp download -h and see.",
        "inputSchema": {"properties": {"a": {"description": "Such as {a:2}."}}},
    });
    let expected = [
        tool("file_read", json!({"a": {"b": 1}}), None),
        Call::Command("hermes-grocy-mcp download -h".into()),
        tool("file_read", json!({"a": 2}), None),
    ];
    assert_eq!(calls(examples_in_definition(&definition)), expected);
    assert!(examples_in_definition(&json!({"name": "a", "description": "{a:{b:1}"})).is_err());
}

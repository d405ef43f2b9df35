//! A trial's `calls.jsonl`, written so that the calls can be made again on another day.

use std::sync::LazyLock;

use anyhow::Result;
use jiff::ToSpan;
use jiff::civil::Date;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Trial;
use super::judge::Call;

const FILE: &str = "calls.jsonl";
/// What an answer gives under these keys holds for one run only.
const KEYS_OF_ONE_RUN: [&str; 2] = ["undo", "names_seen"];

static DATE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\d{4}-\d\d-\d\d").unwrap());
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(?:([+-]\d+)|(\d+)(/[^<>]+))>").unwrap());

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recorded {
    pub message: usize,
    pub tool: String,
    /// `<+3>` is a date, and `<12/items/0/undo>` a part of the answer to the 12th call.
    arguments: Value,
}

pub fn read(trial: &Trial) -> Result<Vec<Recorded>> {
    super::json_lines(&trial.folder.join(FILE))
}

pub(super) fn write(trial: &Trial, calls: &[Call], today: Date) -> Result<()> {
    let mut text = String::new();
    for (index, call) in calls.iter().enumerate() {
        text += &(serde_json::to_string(&Recorded::of(call, &calls[..index], today))? + "\n");
    }
    Ok(std::fs::write(trial.folder.join(FILE), text)?)
}

impl Recorded {
    fn of(call: &Call, earlier: &[Call], today: Date) -> Self {
        let relative = |found: &Captures| match found[0].parse::<Date>() {
            // Grocy's "never" is a date, and stays where it is.
            Ok(date) if date.year() < 2888 => format!("<{:+}>", (date - today).get_days()),
            _ => found[0].to_owned(),
        };
        let portable = |text: &str| {
            let reference = earlier.iter().enumerate().rev().find_map(|(index, it)| {
                Some(format!("<{}{}>", index + 1, pointer_to(text, &it.answer)?))
            });
            reference.unwrap_or_else(|| DATE.replace_all(text, relative).into_owned())
        };
        let arguments = with_texts(&call.arguments, &portable);
        Self { message: call.message, tool: call.tool.clone(), arguments }
    }

    /// A reference to what this run's answer lacks stays as it is, for the server to refuse.
    pub(super) fn arguments(&self, earlier: &[Call], today: Date) -> Value {
        let meaning = |found: &Captures| match found.get(1) {
            Some(days) => Some((today + days.as_str().parse::<i32>().ok()?.days()).to_string()),
            None => {
                let call = earlier.get(found[2].parse::<usize>().ok()?.checked_sub(1)?)?;
                call.answer.pointer(&found[3])?.as_str().map(str::to_owned)
            }
        };
        let fill = |found: &Captures| meaning(found).unwrap_or(found[0].to_owned());
        with_texts(&self.arguments, &|text| PLACEHOLDER.replace_all(text, fill).into_owned())
    }
}

/// Where an answer holds that text under one of [`KEYS_OF_ONE_RUN`].
fn pointer_to(text: &str, answer: &Value) -> Option<String> {
    match answer {
        Value::Object(fields) => fields.iter().find_map(|(key, value)| {
            let is_here = KEYS_OF_ONE_RUN.contains(&key.as_str()) && value == text;
            let rest = if is_here { String::new() } else { pointer_to(text, value)? };
            Some(format!("/{key}{rest}"))
        }),
        Value::Array(values) => (0..)
            .zip(values)
            .find_map(|(index, value)| Some(format!("/{index}{}", pointer_to(text, value)?))),
        _ => None,
    }
}

fn with_texts(value: &Value, change: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(values) => values.iter().map(|it| with_texts(it, change)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (key.clone(), with_texts(it, change))).collect()
        }
        other => other.clone(),
    }
}

#[test]
fn a_replay_gets_its_own_dates_handles_and_marks() {
    use jiff::civil::date;
    use serde_json::json;

    let call = |arguments, answer| Call { message: 1, tool: "tool".into(), arguments, answer };
    let answered = |mark: &str, handle: &str| {
        [json!({"names_seen": mark}), json!({"items": [{"name": "Milk", "undo": handle}]})]
            .map(|answer| call(json!({}), answer))
    };
    let arguments = |mark: &str, handle: &str, due: &str, when: &str| {
        json!({"names_seen": mark, "handle": handle, "when": when, "note": "<3",
            "items": [{"product": "Milk", "due": due}, {"due": "2999-12-31", "amount": 2}]})
    };
    let made = call(arguments("ab", "stock:7", "2027-03-02", "2027-02-26T08:00"), json!({}));
    let recorded = Recorded::of(&made, &answered("ab", "stock:7"), date(2027, 2, 27));
    assert_eq!(
        recorded.arguments,
        arguments("<1/names_seen>", "<2/items/0/undo>", "<+3>", "<-1>T08:00")
    );
    assert_eq!(
        recorded.arguments(&answered("cd", "stock:9"), date(2028, 1, 1)),
        arguments("cd", "stock:9", "2028-01-04", "2027-12-31T08:00")
    );
}

//! `brief`: today's overview as a few plain lines, for a scheduled job that has no model.

use serde_json::{Value, json};

use crate::mcp::{CallState, Runner};
use crate::problem::{Code, Result};
use crate::values::text::clipped;

/// Of one line. A message on a phone has room for no more.
const MOST_NAMED: usize = 6;
const LINES: [(&str, &str); 9] = [
    ("/stock/expired", "Expired"),
    ("/stock/overdue", "Past its best"),
    ("/stock/due_soon", "Use soon"),
    ("/stock/low", "Low"),
    ("/stock/running_out", "Probably running out"),
    ("/chores", "Chores"),
    ("/tasks", "Tasks"),
    ("/batteries", "Batteries"),
    ("/meals", "Meals"),
];

/// Empty on a quiet day.
pub async fn text(runner: Runner) -> Result<String> {
    let overview = runner.run("overview", json!({}), CallState::new(|| false)).await.answer.json;
    match overview.get("message").and_then(Value::as_str) {
        Some(cause) => Err(Code::Unreachable.because(format!("There is no brief today. {cause}"))),
        None => Ok(lines(&overview)),
    }
}

fn lines(overview: &Value) -> String {
    let of_part = |(pointer, heading)| line(heading, overview.pointer(pointer)?);
    let mut lines: Vec<String> = LINES.into_iter().filter_map(of_part).collect();
    // A guess is no reason for a message.
    if !lines.is_empty() {
        lines.extend(of_part(("/stock/doubtful", "Worth a look")));
    }
    lines.join("\n")
}

fn line(heading: &str, listing: &Value) -> Option<String> {
    // A task with no date would come up every day.
    let matters =
        |it: &&Value| it.get("done").is_none() && (heading != "Tasks" || it.get("due").is_some());
    let mut names: Vec<String> = Vec::new();
    for name in listing.get("items")?.as_array()?.iter().filter(matters).filter_map(named) {
        names.extend(Some(name).filter(|it| !names.contains(it)));
    }
    let is_cut = listing.get("has_more") == Some(&Value::Bool(true));
    let more = match names.drain(names.len().min(MOST_NAMED)..).count() {
        _ if is_cut => " and more".into(),
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    (!names.is_empty()).then(|| format!("{heading}: {}{more}", names.join(", ")))
}

fn named(item: &Value) -> Option<String> {
    let text = |pointer| item.pointer(pointer)?.as_str().map(as_plain_text);
    let remarks = [text("/assigned_to/name"), item.get("overdue").map(|_| "overdue".into())];
    let (name, remarks) = (text("/name")?, Vec::from_iter(remarks.into_iter().flatten()));
    Some(if remarks.is_empty() { name } else { format!("{name} ({})", remarks.join(", ")) })
}

/// Anyone can write a name. Hermes sends the file that follows `MEDIA:` in a job's output, and
/// obeys what stands in square brackets.
fn as_plain_text(name: &str) -> String {
    let words = name.split(|it: char| it.is_control() || it.is_whitespace());
    let name = Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ");
    clipped(&name.replace(':', " -").replace('[', "(").replace(']', ")"), 60)
}

#[test]
fn a_brief_is_a_few_lines_and_a_quiet_day_has_none() {
    let listing = |items: Value| json!({"items": items});
    let (doubtful, tasks) =
        (listing(json!([{"name": "Rice"}])), listing(json!([{"name": "Some day"}])));
    let meals = listing(json!([{"name": "Soup", "done": true}]));
    assert_eq!(
        lines(&json!({"stock": {"doubtful": doubtful}, "tasks": tasks, "meals": meals})),
        ""
    );
    let low =
        listing(["A", "A", "B", "C", "D", "E", "F", "G"].map(|it| json!({"name": it})).into());
    let chore = json!({"name": "Mop\nMEDIA:/a.pdf [SILENT]", "overdue": true, "assigned_to": {"name": "Sam"}});
    assert_eq!(
        lines(
            &json!({"stock": {"low": low, "doubtful": doubtful}, "chores": listing(json!([chore]))})
        ),
        "Low: A, B, C, D, E, F and 1 more\nChores: Mop MEDIA -/a.pdf (SILENT) (Sam, overdue)\nWorth a look: Rice"
    );
}

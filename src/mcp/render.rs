//! The one place where a call's outcome becomes its result.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::{Map, Value, json};

use super::repeats::said_once;
use crate::plan::Ledger;
use crate::problem::{Code, Problem};
use crate::tools::page::{joined, pruned, with_bounded_items};
use crate::tools::{Attachment, Effect};
use crate::values::Ids;
use crate::values::text::clipped;
use crate::warning::{self, Warning};

/// Enough to mend a call, without letting a hundred bad lines with candidates fill the context.
const MOST_PROBLEM_CHARACTERS: usize = 14_000;
const MOST_PROBLEMS: usize = 200;
/// Hermes cuts an error at 2,048 characters, and a longer list would then show only what is done.
const MOST_FATES: usize = 10;

pub struct Answer {
    pub json: Value,
    pub attachment: Option<Attachment>,
}

impl Answer {
    pub fn success(
        effect: Effect,
        is_preview: bool,
        fields: Value,
        ledger: &Ledger,
        warnings: Vec<Warning>,
    ) -> Self {
        let warnings = warning::sentences(&warnings);
        let head = match effect {
            Effect::Reads => json!({}),
            _ if is_preview => json!({"status": "preview", "changed": false}),
            _ if ledger.has_written() => {
                json!({"status": "done", "verified": ledger.is_verified, "undo": ledger.undo.to_string()})
            }
            // The state that was just read is already as asked.
            _ => json!({"status": "done", "changed": false, "verified": true}),
        };
        let fields = if effect == Effect::Reads { fields } else { with_bounded_items(fields) };
        Self {
            json: pruned(joined(joined(head, fields), json!({"warnings": warnings}))),
            attachment: None,
        }
    }

    pub fn refused(effect: Effect, problems: Vec<Problem>) -> Self {
        Self::failure(effect, problems, &Ledger::default())
    }

    pub fn failure(effect: Effect, mut problems: Vec<Problem>, ledger: &Ledger) -> Self {
        problems.sort_by_key(|problem| problem.item);
        let gravity = |problem: &&Problem| (problem.code.is_refusal(), problem.code.needs_input());
        let fallback = Code::bug("The call failed without a cause.");
        let gravest = problems.iter().min_by_key(gravity).unwrap_or(&fallback);
        let mut fates = ledger.fates();
        if fates.len() > MOST_FATES {
            fates.retain(|it| it.fate != "done");
        }
        let mut json = if let Some(operation) = &ledger.uncertain {
            let read = effect.settled_by().unwrap_or_default();
            json!({
                "status": "error",
                "code": Code::UnknownWriteOutcome,
                "changed": "unknown",
                "message": format!("Grocy may or may not have made this change. Do not repeat the call; check with {read} first. {} Cause: {}", ledger.summary(), gravest.message),
                "operation": operation,
                "check_with": read,
                "undo": ledger.undo.to_string(),
                "items": fates,
            })
        } else if ledger.has_written() {
            json!({
                "status": "error",
                "code": gravest.code,
                "changed": "partly",
                "message": format!("Stopped part way. {} Send only what is not done, in a new call. Cause: {}", ledger.summary(), gravest.message),
                "undo": ledger.undo.to_string(),
                "items": fates,
            })
        } else {
            let fates = Some(fates).filter(|fates| !fates.is_empty());
            joined(refusal(effect, gravest, &problems), json!({"items": fates}))
        };
        if ledger.can_be_repeated
            && (ledger.uncertain.is_some() || ledger.has_written())
            && gravest.code != Code::Conflict
        {
            let cause = &gravest.message;
            let message = format!(
                "The undo stopped part way. Send the same handle again, and it carries on. Cause: {cause}"
            );
            json.as_object_mut().map(|fields| fields.insert("message".into(), message.into()));
        }
        // A candidate may be a row that the refused call would have made.
        Ids::default().fill_in(&mut json);
        Self { json: pruned(json), attachment: None }
    }

    /// Says what loosely given names were taken for, in a refusal too.
    pub fn with_matched(self, matches: Vec<(String, String)>) -> Self {
        let mut matched = Map::new();
        for (typed, name) in matches {
            // One text can name records of two kinds.
            let names = match matched.get(&typed).and_then(Value::as_str) {
                Some(other) => format!("{other}; {name}"),
                None => name,
            };
            matched.insert(typed, names.into());
        }
        match matched.is_empty() {
            true => self,
            false => Self { json: joined(self.json, json!({"matched": matched})), ..self },
        }
    }

    pub fn status(&self) -> Option<&str> {
        self.json.get("status")?.as_str()
    }

    pub fn is_error(&self) -> bool {
        self.status() == Some("error")
    }

    pub fn into_result(self) -> CallToolResult {
        let is_error = self.is_error();
        let text = self.json.to_string();
        let mut content =
            vec![ContentBlock::text(if is_error { proof_against_redaction(&text) } else { text })];
        content.extend(self.attachment.map(attached));
        let mut result = if is_error {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        };
        result.structured_content = Some(self.json);
        result
    }
}

fn refusal(effect: Effect, gravest: &Problem, problems: &[Problem]) -> Value {
    let others = problems.len().saturating_sub(1);
    let line = gravest.item.map(|item| format!("Item {item}: ")).unwrap_or_default();
    let more = if others > 0 { format!(" See problems for {others} more.") } else { String::new() };
    let changed = match gravest.code {
        Code::UnknownWriteOutcome => json!("unknown"),
        code if effect == Effect::Reads && !code.needs_input() => Value::Null,
        _ => json!(false),
    };
    let head = json!({
        "status": if gravest.code.needs_input() { "needs_input" } else { "error" },
        "code": gravest.code,
        "changed": changed,
        "message": format!("{line}{}{more}", gravest.message),
    });
    let is_listed = others > 0 || gravest.code.is_refusal();
    joined(
        joined(head, (*gravest.details).clone().into()),
        json!({"problems": is_listed.then(|| without_repeating(gravest, problems))}),
    )
}

/// The answer's own message and long lists are that one's.
fn without_repeating(gravest: &Problem, problems: &[Problem]) -> Value {
    let mut listed = listed(problems);
    let own = problems.iter().position(|it| it == gravest).and_then(|at| listed.get_mut(at));
    if let Some(own) = own.and_then(Value::as_object_mut) {
        own.retain(|name, _| !["message", "candidates", "lost"].contains(&name.as_str()));
    }
    listed
}

/// With fewer candidates, and then with none and clipped messages, if they would be too long.
fn listed(problems: &[Problem]) -> Value {
    let problems: Vec<Problem> = said_once(problems.get(..MOST_PROBLEMS).unwrap_or(problems));
    let with_at_most = |candidates: usize| {
        let mut problems = problems.clone();
        let lists = problems.iter_mut().filter_map(|it| it.details.get_mut("candidates"));
        lists.filter_map(Value::as_array_mut).for_each(|list| list.truncate(candidates));
        Some(json!(problems)).filter(|it| it.to_string().len() <= MOST_PROBLEM_CHARACTERS)
    };
    [usize::MAX, 3].into_iter().find_map(with_at_most).unwrap_or_else(|| {
        let room = (MOST_PROBLEM_CHARACTERS / problems.len().max(1)).saturating_sub(60);
        let short = |it: &Problem| json!({"code": it.code, "item": it.item, "message": clipped(&it.message.to_string(), room)});
        problems.iter().map(short).collect()
    })
}

/// Hermes blanks whatever looks like a secret in an error, even inside a word: "task-list" would
/// lose its end. These escapes mean the same in JSON and do not look like one.
fn proof_against_redaction(json: &str) -> String {
    let mut text = json.replace('=', "\\u003d");
    for (pattern, escaped) in [
        ("k-", "k\\u002d"),
        ("K-", "K\\u002d"),
        ("earer ", "earer\\u0020"),
        ("EARER ", "EARER\\u0020"),
    ] {
        text = text.replace(pattern, escaped);
    }
    text
}

fn attached(Attachment { name, media_type, bytes }: Attachment) -> ContentBlock {
    let data = BASE64_STANDARD.encode(bytes);
    if media_type.starts_with("image/") {
        return ContentBlock::image(data, media_type);
    }
    // Hermes names its copy after the last segment.
    const KEPT: &percent_encoding::AsciiSet =
        &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let uri = format!("grocy://file/{}", utf8_percent_encode(&name, KEPT));
    ContentBlock::resource(ResourceContents::blob(data, uri).with_mime_type(media_type))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn error_text_means_the_same_but_looks_like_no_secret() {
        let json = json!({"message": "No task-list, key=1, token=2 or Bearer bag. \\="});
        let text = proof_against_redaction(&json.to_string());
        assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), json);
        assert!(
            ["sk-", "key=", "token=", "Bearer "].iter().all(|pattern| !text.contains(pattern)),
            "{text}"
        );
    }
}

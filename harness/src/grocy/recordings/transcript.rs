//! A tape as lines that a person can read.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::{Captures, Regex};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::privacy;
use super::tape::{Event, Sender};
use crate::grocy::{Answer, Exchange, GUEST_KEY, OWNER_KEY};

/// Between a request and its status.
pub const ARROW: &str = " → ";
/// Starts a line that continues an answer.
const CONTINUED: &str = "    ";
const LONGEST_ANSWER_LINE: usize = 120;
const LONGEST_LABEL: usize = 1_000;
const LONGEST_PARSED: usize = 100_000;
/// What thousands of requests have in common, and what stands for it.
const REFRAINS: [(&str, &str); 2] = [
    ("order=id&limit=500", "…"),
    ("a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t|u|v|w|x|y|z|0|1|2|3|4|5|6|7|8|9", "a…9"),
];

static STRING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""((?:[^"\\]|\\.)*)""#).expect("a pattern"));

/// The start of the SHA-256, in hex.
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..5].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn stand_in(bytes: &[u8]) -> String {
    format!("({} bytes, sha256 {})", bytes.len(), fingerprint(bytes))
}

/// Only long strings are hashed, so that the ids and dates around them can still be found.
fn shortened(json: &str) -> String {
    let shorten = |found: &Captures| {
        if found[1].len() < 300 { found[0].to_owned() } else { stand_in(found[1].as_bytes()) }
    };
    STRING.replace_all(json, shorten).into_owned()
}

fn one_line(text: &str) -> String {
    let plain = |letter: char| match letter {
        _ if letter.is_control() || letter == '→' => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(plain).collect::<String>().trim_end().to_owned()
}

/// A request as it is written down and looked up.
pub fn request_of(exchange: &Exchange) -> String {
    let who = match exchange.key.as_str() {
        OWNER_KEY => "",
        GUEST_KEY => " as the guest",
        _ => " with a wrong key",
    };
    let body = match serde_json::from_slice::<&RawValue>(&exchange.body) {
        Ok(json) => shortened(json.get()),
        Err(_) if exchange.body.is_empty() => String::new(),
        Err(_) => stand_in(&exchange.body),
    };
    let path = percent_encoding::percent_decode_str(&exchange.path).decode_utf8_lossy();
    let path =
        REFRAINS.iter().fold(path.into_owned(), |path, (long, short)| path.replace(long, short));
    one_line(&format!("{} {path}{who} {body}", exchange.method))
}

/// For the reader only, so it may be cut.
pub fn call_label(params: &str) -> String {
    let call = Some(params).filter(|params| params.len() < LONGEST_PARSED);
    let Some(call) = call.and_then(|call| serde_json::from_str::<Value>(call).ok()) else {
        return format!("(an outsize call of {} bytes)", params.len());
    };
    let (tool, arguments) = (call["name"].as_str().unwrap_or("?"), call["arguments"].to_string());
    let label = one_line(&format!("{tool} {}", shortened(&arguments)));
    match label.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}

fn usual_headers() -> Vec<(String, String)> {
    vec![("content-type".into(), "application/json".into())]
}

fn reply_text(answer: &Answer) -> String {
    let mut text = answer.status.to_string();
    if answer.headers != usual_headers() {
        text += &format!(" headers:{}", json!(answer.headers));
    }
    match serde_json::from_slice::<&RawValue>(&answer.body).map(RawValue::get) {
        Ok(json) if json.len() == answer.body.len() && !json.contains(['\n', '\r']) => {
            format!("{text} {json}")
        }
        _ if answer.body.is_empty() => text,
        _ => format!("{text} base64:{}", BASE64_STANDARD.encode(&answer.body)),
    }
}

fn parse_reply(text: &str) -> Result<Answer> {
    let (status, mut rest) = text.split_once(' ').unwrap_or((text, ""));
    let mut headers = usual_headers();
    if let Some(json) = rest.strip_prefix("headers:") {
        let mut values = serde_json::Deserializer::from_str(json).into_iter();
        headers = values.next().context("no headers")??;
        rest = json[values.byte_offset()..].trim_start();
    }
    let body = match rest.strip_prefix("base64:") {
        Some(encoded) => BASE64_STANDARD.decode(encoded)?,
        None => rest.into(),
    };
    Ok(Answer { status: status.parse()?, headers, body })
}

/// A long answer gets a line for each field and each item, so that a diff points at the change.
fn answer_text(value: &Value, depth: usize) -> String {
    let compact = value.to_string();
    let (open, parts, close): (_, Vec<String>, _) = match value {
        _ if compact.len() <= LONGEST_ANSWER_LINE => return compact,
        Value::Object(fields) => {
            let field =
                |(name, value)| format!("{}:{}", json!(name), answer_text(value, depth + 1));
            ('{', fields.iter().map(field).collect(), '}')
        }
        Value::Array(items) => ('[', items.iter().map(Value::to_string).collect(), ']'),
        _ => return compact,
    };
    let indent = format!("\n{CONTINUED}{}", "  ".repeat(depth));
    format!("{open}{indent}{}{close}", parts.join(&format!(",{indent}")))
}

pub fn write(tape: &[Event]) -> String {
    let line = |event: &Event| match event {
        Event::Call(label) => format!("call {}\n", privacy::redacted(label)),
        Event::Request(sender, request, answer) => {
            let start = if *sender == Sender::Server { "  " } else { "harness " };
            format!("{start}{request}{ARROW}{}\n", reply_text(answer))
        }
        Event::Sql(statements) => {
            let words: Vec<&str> = statements.split_whitespace().collect();
            format!("sql {}\n", privacy::redacted(&one_line(&words.join(" "))))
        }
        Event::Answer(answer) => format!("answer {}\n", answer_text(answer, 0)),
    };
    tape.iter().map(line).collect()
}

pub fn parse(text: &str) -> Result<Vec<Event>> {
    let request = |sender, text: &str| -> Result<Event> {
        let (request, reply) = text.split_once(ARROW).context("no status")?;
        Ok(Event::Request(sender, request.into(), parse_reply(reply)?))
    };
    let event = |line: &str| match line.split_once(' ') {
        Some(("call", label)) => Ok(Event::Call(label.into())),
        Some(("sql", statements)) => Ok(Event::Sql(statements.into())),
        Some(("answer", json)) => Ok(Event::Answer(serde_json::from_str(json)?)),
        Some(("harness", rest)) => request(Sender::Harness, rest),
        _ => request(Sender::Server, line.trim_start()),
    };
    let joined = text.replace(&format!("\n{CONTINUED}"), "");
    joined.lines().map(|line| event(line).with_context(|| line.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(method: &str, path: &str, status: u16, body: &[u8]) -> Event {
        let answer = Answer { status, headers: usual_headers(), body: body.into() };
        let exchange = Exchange::new(method, path, OWNER_KEY, None);
        Event::Request(Sender::Server, request_of(&exchange), answer)
    }

    #[test]
    fn a_story_reads_in_order() {
        let tape = [
            Event::Call(call_label(r#"{"name":"undo","arguments":{"handle":"task:1"}}"#)),
            request("GET", "/tasks?query%5B%5D=id=1", 200, b"[]"),
            request("POST", "/tasks/1/undo", 204, b""),
            Event::Answer(json!({"status": "done"})),
            Event::Sql("DELETE FROM tasks;\n  DELETE FROM chores;".into()),
        ];
        assert_eq!(
            write(&tape),
            "call undo {\"handle\":\"task:1\"}\n  GET /tasks?query[]=id=1 → 200 []\n  \
             POST /tasks/1/undo → 204\nanswer {\"status\":\"done\"}\n\
             sql DELETE FROM tasks; DELETE FROM chores;\n"
        );
    }

    #[test]
    fn every_reply_and_answer_comes_back_exactly() {
        let headers = vec![("content-disposition".into(), "a ] → \"b\"".into())];
        let download = Answer { status: 200, headers, body: vec![0, 255] };
        let tape = vec![
            request(
                "GET",
                "/a%0A%20%E2%86%92%20b",
                200,
                "[0.30000000000000004,\" → \"]".as_bytes(),
            ),
            request("GET", "/b", 200, b" [1,\n2] "),
            Event::Request(Sender::Harness, "GET /c".into(), download),
            Event::Answer(json!({"record": {"items": vec![json!({"note": "a\n    → b"}); 9]}})),
        ];
        assert_eq!(write(&tape).lines().count(), 3 + 3 + 9);
        assert_eq!(parse(&write(&tape)).unwrap(), tape);
    }

    #[test]
    fn a_long_string_is_hashed_and_still_tells_requests_apart() {
        let put = |letter: &str| {
            let body = json!({"id": 1, "text": letter.repeat(400)});
            request_of(&Exchange::new("PUT", "/a", GUEST_KEY, Some(body)))
        };
        assert!(put("a").starts_with("PUT /a as the guest {\"id\":1,\"text\":(400 bytes, sha256 "));
        assert_ne!(put("a"), put("b"));
    }
}

//! Grocy's recorded answers. `just record` writes them; nothing else may.
//!
//! `parts.jsonl` holds each distinct row, body and request once, a line each. `stories.jsonl` holds
//! a line per scenario, which refers to parts by their line number.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Answer, Exchange, GUEST_KEY, OWNER_KEY};

const MOST_BYTES: usize = 3_000_000;

fn folder() -> PathBuf {
    crate::repository().join("harness/recordings")
}

/// What the recordings were made from.
pub fn source() -> Result<String> {
    Ok(std::fs::read_to_string(folder().join("source.txt"))?.trim().to_owned())
}

/// `Text` is the text of a part while recording, and its line number when stored.
#[derive(Clone, Serialize, Deserialize)]
struct Take<Text>(
    /// How many changes came before. Parallel reads have no order, but reads and writes do.
    usize,
    /// The request.
    Text,
    /// The status, the headers and how the body is stored.
    Text,
    Vec<Text>,
);

#[derive(Serialize, Deserialize)]
struct Head(u16, Vec<(String, String)>, Shape);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Rows,
    Json,
    Base64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tape {
    story: String,
    takes: Vec<Take<String>>,
    #[serde(skip)]
    changes: usize,
    #[serde(skip)]
    played: HashMap<(usize, String), usize>,
}

fn request_of(exchange: &Exchange) -> String {
    let who = match exchange.key.as_str() {
        OWNER_KEY => "",
        GUEST_KEY => " as the guest",
        _ => " with a wrong key",
    };
    let body = match std::str::from_utf8(&exchange.body) {
        Ok(text) if text.len() < 400 => text.to_owned(),
        _ => format!("sha256:{}", BASE64_STANDARD.encode(Sha256::digest(&exchange.body))),
    };
    let path = percent_encoding::percent_decode_str(&exchange.path).decode_utf8_lossy();
    json!(format!("{} {path}{who} {body}", exchange.method).trim_end()).to_string()
}

/// Drops what describes the machine rather than the household.
fn scrubbed(exchange: &Exchange, body: &[u8]) -> Vec<u8> {
    let Ok(Value::Object(mut fields)) = serde_json::from_slice(body) else { return body.to_vec() };
    let before = fields.len();
    fields.retain(|name, _| match exchange.path.as_str() {
        "/system/info" => name != "os" && name != "client",
        "/system/config" => {
            ["CURRENCY", "ENERGY_UNIT", "LDAP_BIND_PW"].contains(&name.as_str())
                || name.starts_with("FEATURE_FLAG_")
        }
        _ => name != "error_details",
    });
    if fields.len() == before {
        body.to_vec()
    } else {
        Value::from(fields).to_string().into_bytes()
    }
}

impl Tape {
    pub fn blank(story: &str) -> Self {
        Self { story: story.into(), ..Self::default() }
    }

    pub fn load(story: &str) -> Result<Self> {
        let (parts, stories) = (
            std::fs::read_to_string(folder().join("parts.jsonl"))?,
            std::fs::read_to_string(folder().join("stories.jsonl"))?,
        );
        let start = format!("[{},", json!(story));
        let line = stories
            .lines()
            .find(|line| line.starts_with(&start))
            .with_context(|| format!("\"{story}\" has no recording. Run `just record`"))?;
        let (_, takes): (String, Vec<Take<usize>>) = serde_json::from_str(line)?;
        let parts: Vec<&str> = parts.lines().collect();
        let text = |number: usize| parts[number - 1].to_owned();
        let takes = takes.into_iter().map(|Take(changes, request, head, body)| {
            Take(changes, text(request), text(head), body.into_iter().map(text).collect())
        });
        Ok(Self { takes: takes.collect(), ..Self::blank(story) })
    }

    pub fn note_change(&mut self) {
        self.changes += 1;
    }

    pub fn record(&mut self, exchange: &Exchange, answer: &Answer) {
        let body = scrubbed(exchange, &answer.body);
        let text = std::str::from_utf8(&body).ok().filter(|text| !text.contains('\n'));
        let (shape, parts) = match text {
            Some(text) if let Ok(rows) = serde_json::from_str::<Vec<&RawValue>>(text) => {
                (Shape::Rows, rows.iter().map(|row| row.get().to_owned()).collect())
            }
            Some(text) if serde_json::from_str::<&RawValue>(text).is_ok() => {
                (Shape::Json, vec![text.to_owned()])
            }
            _ => (Shape::Base64, vec![json!(BASE64_STANDARD.encode(&body)).to_string()]),
        };
        self.takes.push(Take(
            self.changes,
            request_of(exchange),
            json!(Head(answer.status, answer.headers.clone(), shape)).to_string(),
            parts,
        ));
        self.changes += usize::from(exchange.is_write());
    }

    pub fn play(&mut self, exchange: &Exchange) -> Result<Answer> {
        let request = request_of(exchange);
        let takes: Vec<&Take<String>> =
            self.takes.iter().filter(|take| take.0 == self.changes && take.1 == request).collect();
        let played = self.played.entry((self.changes, request.clone())).or_default();
        // The clock answers differently each time; any other read that is repeated has one answer.
        let Take(_, _, head, parts) = takes.get(*played).or(takes.last()).with_context(|| {
            format!("{request} was not recorded at this point. Run `just record`")
        })?;
        *played += 1;
        self.changes += usize::from(exchange.is_write());
        let Head(status, headers, shape) = serde_json::from_str(head)?;
        let body = match shape {
            Shape::Rows => format!("[{}]", parts.join(",")).into_bytes(),
            Shape::Json => parts.concat().into_bytes(),
            Shape::Base64 => BASE64_STANDARD.decode(parts.concat().trim_matches('"'))?,
        };
        Ok(Answer { status, headers, body })
    }

    /// Leaves it in a run's folder, for [`publish`].
    pub fn hand_in(&self, tapes: &Path) -> Result<()> {
        Ok(serde_json::to_writer(
            std::io::BufWriter::new(tempfile::NamedTempFile::new_in(tapes)?.keep()?.0),
            self,
        )?)
    }
}

/// Replaces the recordings with the tapes of a whole run. Returns their size in bytes.
pub fn publish(tapes: &Path, source: &str) -> Result<usize> {
    let mut by_story = BTreeMap::new();
    for file in std::fs::read_dir(tapes)? {
        let mut tape: Tape = serde_json::from_slice(&std::fs::read(file?.path())?)?;
        tape.takes.sort_by(|left, right| (left.0, &left.1).cmp(&(right.0, &right.1)));
        by_story.insert(tape.story, tape.takes);
    }
    let (mut parts, mut stories, mut numbers) = (String::new(), String::new(), HashMap::new());
    let mut number = |text: String| {
        let next = numbers.len() + 1;
        *numbers.entry(text).or_insert_with_key(|text| {
            parts += &format!("{text}\n");
            next
        })
    };
    for (story, takes) in by_story {
        let takes: Vec<Take<usize>> = takes
            .into_iter()
            .map(|Take(changes, request, head, body)| {
                Take(
                    changes,
                    number(request),
                    number(head),
                    body.into_iter().map(&mut number).collect(),
                )
            })
            .collect();
        stories += &format!("{}\n", json!((story, takes)));
    }
    let bytes = parts.len() + stories.len();
    ensure!(
        bytes < MOST_BYTES,
        "the recordings would take {bytes} bytes. Tag the largest scenario @live"
    );
    for private in [OWNER_KEY, GUEST_KEY, "127.0.0.1", "stack_trace", ".php", "\"openapi\""] {
        ensure!(
            !parts.contains(private),
            "the recordings would hold {private}. Tag that scenario @live"
        );
    }
    std::fs::create_dir_all(folder())?;
    for (name, text) in
        [("parts.jsonl", parts), ("stories.jsonl", stories), ("source.txt", format!("{source}\n"))]
    {
        std::fs::write(folder().join(name), text)?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tape_plays_only_what_was_recorded_at_that_point() {
        let (read, write) = (
            Exchange::new("GET", "/a", OWNER_KEY, None),
            Exchange::new("POST", "/a", OWNER_KEY, Some(json!({"n": 1}))),
        );
        let mut tape = Tape::blank("story");
        for (exchange, body) in
            [(&read, "[{\"n\":0.30000000000000004},2]"), (&write, ""), (&read, "[]")]
        {
            tape.record(exchange, &Answer { status: 200, headers: Vec::new(), body: body.into() });
        }
        tape.changes = 0;
        assert_eq!(tape.play(&read).unwrap().body, b"[{\"n\":0.30000000000000004},2]");
        assert!(tape.play(&Exchange::new("POST", "/a", OWNER_KEY, Some(json!({"n": 2})))).is_err());
        assert!(tape.play(&write).is_ok());
        assert!(tape.play(&write).is_err());
        assert_eq!(tape.play(&read).unwrap().body, b"[]");
    }
}

//! Keeps each of Grocy's longer bodies, and each row of them, once, under a hash of its content.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::value::RawValue;

use super::transcript::{ARROW, fingerprint};

const LONGEST_INLINE: usize = 60;

/// A list is kept as the keys of its rows, such as `#0123456789 #abcdef0123`. A row is kept as
/// `@`, the key of its column names, and its text with a tab in the place of each name.
#[derive(Default)]
pub struct Bodies(BTreeMap<String, String>);

impl Bodies {
    pub fn parse(text: &str) -> Self {
        let entries = text.lines().filter_map(|line| line.split_once(' '));
        Self(entries.map(|(key, body)| (key.into(), body.into())).collect())
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(key, body)| format!("{key} {body}\n")).collect()
    }

    fn keep(&mut self, body: &str) -> Result<String> {
        let key = format!("#{}", fingerprint(body.as_bytes()));
        let kept = self.0.entry(key.clone()).or_insert_with(|| body.into());
        ensure!(kept == body, "two bodies have the key {key}");
        Ok(key)
    }

    fn keep_row(&mut self, row: &str) -> Result<String> {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""(\w+)":"#).expect("a pattern"));
        let names: Vec<_> =
            NAME.captures_iter(row).map(|found| found.extract::<1>().1[0]).collect();
        if names.is_empty() || row.contains('\t') {
            return self.keep(row);
        }
        let columns = self.keep(&names.join(","))?;
        self.keep(&format!("@{columns} {}", NAME.replace_all(row, "\t")))
    }

    fn row(&self, key: &str) -> Result<String> {
        let kept = self.get(key)?;
        let Some((columns, values)) = kept.strip_prefix('@').and_then(|it| it.split_once(' '))
        else {
            return Ok(kept.into());
        };
        let names = self.get(columns)?.split(',').map(|name| format!("\"{name}\":"));
        let parts = values.split('\t').zip(names.chain([String::new()]));
        Ok(parts.map(|(text, name)| format!("{text}{name}")).collect())
    }

    fn get(&self, key: &str) -> Result<&str> {
        self.0.get(key).map(String::as_str).with_context(|| format!("the body {key} is missing"))
    }

    /// The transcript with keys in place of its longer bodies.
    pub fn share(&mut self, transcript: &str) -> Result<String> {
        with_bodies(transcript, |body| {
            if body.len() <= LONGEST_INLINE {
                return Ok(body.into());
            }
            let rows: Vec<&RawValue> = serde_json::from_str(body).unwrap_or_default();
            let rows: Vec<&str> = rows.into_iter().map(RawValue::get).collect();
            if format!("[{}]", rows.join(",")) != body {
                return self.keep_row(body);
            }
            let keys =
                rows.into_iter().map(|row| self.keep_row(row)).collect::<Result<Vec<_>>>()?;
            self.keep(&keys.join(" "))
        })
    }

    pub fn expand(&self, transcript: &str) -> Result<String> {
        with_bodies(transcript, |body| {
            let body = if body.starts_with('#') { self.row(body)? } else { body.into() };
            if !body.starts_with('#') {
                return Ok(body);
            }
            let rows = body.split(' ').map(|key| self.row(key)).collect::<Result<Vec<_>>>()?;
            Ok(format!("[{}]", rows.join(",")))
        })
    }
}

/// Replaces whatever follows the status on each request's line.
fn with_bodies(
    transcript: &str,
    mut replace: impl FnMut(&str) -> Result<String>,
) -> Result<String> {
    let mut text = String::new();
    for line in transcript.lines() {
        let is_request = line.starts_with("harness ")
            || line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with(' '));
        let reply = line.split_once(ARROW).filter(|_| is_request);
        match reply.and_then(|(_, reply)| reply.split_once(' ')) {
            Some((_, body)) => text.extend([&line[..line.len() - body.len()], &replace(body)?]),
            None => text += line,
        }
        text.push('\n');
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_kept_once_under_keys_that_do_not_depend_on_order() {
        let row = format!("{{\"name\":\"{}\"}}", "x".repeat(60));
        let (first, second) =
            (format!("  GET /a → 200 [{row},2]\n"), format!("harness GET /b → 200 [{row}]\n"));
        let (mut bodies, mut reversed) = (Bodies::default(), Bodies::default());
        let shared = bodies.share(&format!("{first}{second}")).unwrap();
        reversed.share(&format!("{second}{first}")).unwrap();
        assert_eq!(bodies.text(), reversed.text());
        let value = "x".repeat(60);
        assert_eq!((shared.matches(&value).count(), bodies.text().matches(&value).count()), (0, 1));
        assert_eq!(Bodies::parse(&bodies.text()).expand(&shared).unwrap(), first + &second);
        assert!(Bodies::default().expand(&shared).is_err());
    }

    #[test]
    fn short_bodies_and_answers_stay_in_place() {
        let text =
            format!("  GET /a → 200 []\nanswer {{\n    \"a\":\" → 200 {}\"}}\n", "x".repeat(99));
        assert_eq!(Bodies::default().share(&text).unwrap(), text);
    }
}

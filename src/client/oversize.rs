//! Replies that pass a limit. Grocy's editor stores a pasted photo in the description, so a few rows
//! can fill a reply, and one row can be megabytes.

use serde_json::{Deserializer, Value};

use super::{LARGEST_ROW, Row};
use crate::problem::{Code, Problem};
use crate::values::text::quoted;

/// The id and the name come before any long text.
const HEAD: usize = 8 << 10;

pub fn too_large(limit: usize) -> Problem {
    Code::ResponseTooLarge
        .because(format!("Grocy's reply is over the limit of {} MiB.", limit >> 20))
        .with_advice("Ask for less, or shrink the file or pasted pictures in Grocy.")
}

/// The rows that are whole in the start of a list. `None` if it is no list of rows.
pub fn whole_rows(start: &[u8]) -> Option<Vec<Row>> {
    let mut rest = start.trim_ascii_start().strip_prefix(b"[")?;
    let mut rows = Vec::new();
    loop {
        let mut values = Deserializer::from_slice(rest).into_iter::<Value>();
        let Some(Ok(value)) = values.next() else { return Some(rows) };
        rows.push(Row::of(value).filter(Row::has_id)?);
        let after = rest.get(values.byte_offset()..)?.trim_ascii_start();
        rest = after.strip_prefix(b",").unwrap_or_default();
    }
}

/// The columns before the long one, from the start of a row or of a list with just that row.
pub fn head_of(start: &[u8]) -> Option<Row> {
    let text = String::from_utf8_lossy(start.get(..HEAD).unwrap_or(start));
    let row = text.trim_start().trim_start_matches('[');
    let closed = |(at, _)| serde_json::from_str(&format!("{}}}", row.get(..at)?)).ok();
    row.rmatch_indices(',').find_map(closed).and_then(Row::of).filter(Row::has_id)
}

/// Names the row, so that the person can find it.
pub fn too_large_row(head: Option<&Row>) -> Problem {
    let Some(row) = head else { return too_large(LARGEST_ROW) };
    let name = row.text("name").map(|name| format!("{} ", quoted(&name))).unwrap_or_default();
    Code::ResponseTooLarge
        .because(format!(
            "The record {name}(#{}) is over the limit of {} MiB, so it was not read.",
            row.id::<()>(),
            LARGEST_ROW >> 20
        ))
        .with_advice("Shrink or remove the pictures that are pasted into its description in Grocy.")
}

#[cfg(test)]
#[path = "oversize_test.rs"]
mod tests;

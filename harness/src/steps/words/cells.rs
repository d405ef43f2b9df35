//! The one way of reading a value, in a table's cell or in a sentence.

use anyhow::{Context, Result, ensure};
use serde_json::{Number, Value, json};

/// A table as it is written, with its headings first.
pub type Table = [Vec<String>];

/// Text in quotes, as a pattern.
pub const QUOTED: &str = r#""(?:[^"\\]|\\.)*""#;

pub fn read(cell: &str) -> Result<Value> {
    Ok(match cell {
        "none" => Value::Null,
        "yes" => true.into(),
        "no" => false.into(),
        _ if cell.starts_with('"') => serde_json::from_str::<String>(cell)
            .with_context(|| format!("{cell} is not quoted text"))?
            .into(),
        _ if let Some(members) = cell.strip_prefix("just ") => read_list(members)?.into(),
        _ if let Some((link, title)) =
            cell.strip_prefix("a link to ").and_then(|rest| rest.split_once(" titled ")) =>
        {
            json!({"title": title, "link": link})
        }
        _ => cell.parse::<Number>().map_or_else(|_| cell.into(), Value::Number),
    })
}

/// Reads "red, green and blue".
pub fn read_list(text: &str) -> Result<Vec<Value>> {
    split(text, &[", ", " and "]).into_iter().map(read).collect()
}

/// Splits at the separators that stand outside quotes.
pub fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut is_quoted, mut is_escaped) = (Vec::new(), 0, false, false);
    for (at, letter) in text.char_indices() {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if !is_quoted
            && at >= start
            && let Some(separator) = separators.iter().find(|mark| text[at..].starts_with(**mark))
        {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// The place that a path such as `items/0/name` leads to, made if need be.
pub fn place<'a>(whole: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('/').fold(whole, |parent, name| {
        if name == "0" && parent.is_null() {
            *parent = json!([null]);
        }
        let Value::Array(items) = parent else { return &mut parent[name] };
        let index = name.parse().unwrap_or(0);
        items.resize(items.len().max(index + 1), Value::Null);
        &mut items[index]
    })
}

/// Each row as an object. `entry` turns a heading and its cell into a path and a value. A blank cell
/// says nothing, but a whole table, row or column may not be silent.
pub fn objects(
    table: &Table,
    entry: impl Fn(&str, &str) -> Result<(String, Value)>,
) -> Result<Vec<Value>> {
    let (headings, rows) = table.split_first().context("the step needs a table")?;
    for (column, heading) in headings.iter().enumerate() {
        ensure!(rows.iter().any(|row| !row[column].is_empty()), "nothing stands under {heading}");
        ensure!(!headings[..column].contains(heading), "there are two columns for {heading}");
    }
    let object = |row: &Vec<String>| {
        let mut object = Value::Null;
        for (heading, cell) in headings.iter().zip(row).filter(|(_, cell)| !cell.is_empty()) {
            let (path, value) = entry(heading, cell)?;
            *place(&mut object, &path) = value;
        }
        ensure!(object.is_object(), "a row is blank");
        Ok(object)
    };
    rows.iter().map(object).collect()
}

pub fn only_row(mut rows: Vec<Value>) -> Result<Value> {
    ensure!(rows.len() == 1, "this table takes one row");
    Ok(rows.remove(0))
}

/// A table from lines such as "name | amount".
#[cfg(test)]
pub fn table(lines: &[&str]) -> Vec<Vec<String>> {
    lines.iter().map(|line| line.split('|').map(|cell| cell.trim().into()).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_numbers_and_text_apart() {
        for (cell, value) in [
            ("none", json!(null)),
            ("yes", json!(true)),
            ("-1.5", json!(-1.5)),
            ("\"-1.5\"", json!("-1.5")),
            ("0012", json!("0012")),
            ("2 Pack", json!("2 Pack")),
            (r#""no\nway""#, json!("no\nway")),
            ("just Eggs", json!(["Eggs"])),
            (r#"just 1, "a, \" and b" and c"#, json!([1, "a, \" and b", "c"])),
        ] {
            assert_eq!(read(cell).unwrap(), value, "{cell}");
        }
    }

    #[test]
    fn a_table_that_says_nothing_is_refused() {
        let rows = |lines| objects(&table(lines), |name, cell| Ok((name.into(), read(cell)?)));
        assert_eq!(
            rows(&["a | b/c", "1 |", "| no"]).unwrap(),
            [json!({"a": 1}), json!({"b": {"c": false}})]
        );
        for silent in
            [&[][..], &["a"], &["a | b", "1 |"], &["a", "1", ""], &["a | a", "1 | 2"]] as [&[_]; 5]
        {
            assert!(rows(silent).is_err(), "{silent:?}");
        }
    }
}

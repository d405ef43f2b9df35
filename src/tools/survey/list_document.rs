//! A shopping list as text, Markdown or CSV. Names stay text in each.

use crate::model::shopping::ShownItem;
use crate::tools::prelude::*;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Text,
    Markdown,
    Csv,
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Text => "text/plain",
            Self::Markdown => "text/markdown",
            Self::Csv => "text/csv",
        }
    }
}

/// `items` come sorted by group.
pub fn write(format: Format, title: &str, items: &[ShownItem]) -> Result<String> {
    let (escape, [title_mark, group_mark, item_mark]): (fn(&str) -> String, _) = match format {
        Format::Csv => {
            return table_of(items).ok_or_else(|| Code::bug("The CSV could not be written."));
        }
        Format::Text => (one_line, ["", "", "- "]),
        Format::Markdown => (markdown_text, ["# ", "## ", "- [ ] "]),
    };
    let mut lines = vec![format!("{title_mark}{}", escape(title))];
    let has_groups = items.iter().any(|item| item.group.is_some());
    for section in items.chunk_by(|left, right| left.group == right.group) {
        lines.push(String::new());
        if let Some(ShownItem { group, .. }) = section.first().filter(|_| has_groups) {
            lines.push(format!("{group_mark}{}", escape(group.as_deref().unwrap_or("Other"))));
        }
        for item in section {
            let amount =
                [amount(item), item.unit.as_deref().map(escape).unwrap_or_default()].join(" ");
            let note = if item.note.is_empty() {
                String::new()
            } else {
                format!(" ({})", escape(&item.note))
            };
            lines.push(format!(
                "{item_mark}{}",
                format!("{} {}{note}", amount.trim(), escape(&item.name)).trim_start()
            ));
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn amount(item: &ShownItem) -> String {
    item.amount.map(|amount| amount.to_string()).unwrap_or_default()
}

fn one_line(text: &str) -> String {
    text.lines().collect::<Vec<_>>().join("; ")
}

fn markdown_text(text: &str) -> String {
    one_line(text)
        .chars()
        .flat_map(|c| "\\`*_[]<>&#|~!$".contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

/// A spreadsheet would run a cell that starts like a formula; an apostrophe marks it as text. One that
/// splits at semicolons or tabs ignores our quotes, so for it a cell also starts after those.
fn cell(text: Option<&str>) -> String {
    let (mut cell, mut is_at_start) = (String::new(), true);
    for character in text.unwrap_or_default().chars() {
        if is_at_start && "=+-@＝＋－＠".contains(character) {
            cell.push('\'');
        }
        cell.push(character);
        let is_skipped = character.is_whitespace() || character == '"';
        is_at_start = ";\t\r\n".contains(character) || (is_at_start && is_skipped);
    }
    cell
}

fn table_of(items: &[ShownItem]) -> Option<String> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    writer.write_record(["name", "amount", "unit", "group", "note"]).ok()?;
    for item in items {
        writer
            .write_record([
                cell(Some(&item.name)),
                amount(item),
                cell(item.unit.as_deref()),
                cell(item.group.as_deref()),
                cell(Some(&item.note)),
            ])
            .ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok()
}

//! A shopping list as text, Markdown or CSV. Names stay text in each.

use crate::tools::prelude::*;
use crate::tools::shopping::Shown;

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
pub fn write(format: Format, title: &str, items: &[(Option<String>, Shown)]) -> Result<String> {
    let (escape, [title_mark, group_mark, item_mark]): (fn(&str) -> String, _) = match format {
        Format::Csv => {
            return table_of(items).ok_or_else(|| {
                Code::Internal.because("The CSV could not be written. Please report this.")
            });
        }
        Format::Text => (one_line, ["", "", "- "]),
        Format::Markdown => (markdown_text, ["# ", "## ", "- [ ] "]),
    };
    let mut lines = vec![format!("{title_mark}{}", escape(title))];
    let has_groups = items.iter().any(|(group, _)| group.is_some());
    for section in items.chunk_by(|left, right| left.0 == right.0) {
        lines.push(String::new());
        if let Some((group, _)) = section.first().filter(|_| has_groups) {
            lines.push(format!("{group_mark}{}", escape(group.as_deref().unwrap_or("Other"))));
        }
        for (_, item) in section {
            let amount =
                [amount(item), item.unit.as_deref().map(escape).unwrap_or_default()].join(" ");
            let note =
                item.note.as_deref().map(|note| format!(" ({})", escape(note))).unwrap_or_default();
            lines.push(format!(
                "{item_mark}{}",
                format!("{} {}{note}", amount.trim(), escape(&item.name)).trim_start()
            ));
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn amount(item: &Shown) -> String {
    if item.amount.is_zero() { String::new() } else { number::shown(item.amount).to_string() }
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

fn table_of(items: &[(Option<String>, Shown)]) -> Option<String> {
    // A spreadsheet would run a cell that starts like a formula; an apostrophe marks it as text.
    let cell = |text: Option<&str>| {
        let text = text.unwrap_or_default();
        if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
            format!("'{text}")
        } else {
            text.to_owned()
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["name", "amount", "unit", "group", "note"]).ok()?;
    for (group, item) in items {
        writer
            .write_record([
                cell(Some(&item.name)),
                amount(item),
                cell(item.unit.as_deref()),
                cell(group.as_deref()),
                cell(item.note.as_deref()),
            ])
            .ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok()
}

//! Carrying text through Grocy's HTML sanitiser unharmed, in both directions.

use html2text::render::TrivialDecorator;

use crate::problem::{Result, invalid};

const LONGEST_NAME: usize = 500;
/// For a text that is compared with every stored name, which takes its length times theirs.
pub const LONGEST_WORDS: usize = 1_000;

pub fn require_within(field: &str, typed: &str, most: usize) -> Result<()> {
    match typed.chars().nth(most) {
        Some(_) => Err(invalid(format!("{field} is over the limit of {most} characters."))),
        None => Ok(()),
    }
}

/// The caller's own words in a message, cut so that a huge argument cannot fill the reply.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clipped(text.trim(), 80))
}

pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text.get(..end).unwrap_or(text)),
        None => text.to_owned(),
    }
}

/// The elements of a list that is written with commas or line breaks.
pub fn parts(typed: &str) -> impl Iterator<Item = &str> {
    typed.split([',', '\n']).map(str::trim).filter(|part| !part.is_empty())
}

/// An argument's name or a fixed choice, in its one spelling.
pub fn keyword(typed: &str) -> String {
    typed.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase().replace('-', "_")
}

pub fn flag(typed: &str) -> Option<bool> {
    match keyword(typed).as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Text that Grocy will store, and show, as it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Plain(String);

impl Plain {
    pub fn new(field: &str, typed: &str) -> Result<Self> {
        let text = printable(field, typed)?;
        if text.contains("&lt;") || text.contains("&gt;") {
            return Err(invalid(format!(
                "{field} holds \"&lt;\" or \"&gt;\", which Grocy cannot store. Write < or > instead."
            )));
        }
        if has_markup(&text) {
            return Err(invalid(format!(
                "{field} looks like HTML, which Grocy's pages would run. Remove the tag, or put a space after the <."
            )));
        }
        Ok(Self(text))
    }

    pub fn name(field: &str, typed: &str) -> Result<Self> {
        let name = typed.trim();
        if name.is_empty() || name.contains(['\n', '\r']) || name.chars().count() > LONGEST_NAME {
            return Err(invalid(format!(
                "{field} must be one line of 1 to {LONGEST_NAME} characters."
            )));
        }
        Self::new(field, name)
    }

    pub fn optional(field: &str, typed: Option<&str>) -> Result<Option<Self>> {
        typed.map(|typed| Self::new(field, typed)).transpose()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<Plain> for String {
    fn from(plain: Plain) -> Self {
        plain.0
    }
}

/// Grocy parses every string as HTML, then decodes these three entities before storing it.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Grocy would drop control characters without a word.
pub(super) fn printable(field: &str, typed: &str) -> Result<String> {
    let text = typed.replace("\r\n", "\n").replace('\r', "\n");
    let is_lost = |c: char| {
        (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    if text.contains(is_lost) {
        return Err(invalid(format!(
            "{field} holds a control character, which Grocy cannot store. Remove it."
        )));
    }
    Ok(text)
}

/// Grocy prints some plain fields, such as list notes, unescaped. `<tom@example.com>`, `<3` and
/// `a<b` do nothing there; an element, an attribute or a comment would.
fn has_markup(text: &str) -> bool {
    const SWALLOW_THE_PAGE: [&str; 12] = [
        "script",
        "style",
        "iframe",
        "textarea",
        "title",
        "plaintext",
        "xmp",
        "noscript",
        "noembed",
        "noframes",
        "template",
        "svg",
    ];
    // Each stretch up to a `>`, and each word of it, is looked at once, however many `<` it has.
    text.split_inclusive('>').any(|stretch| {
        let inside = stretch.strip_suffix('>');
        let (is_closed, inside) = (inside.is_some(), inside.unwrap_or(stretch));
        let (last_equals, mut end) = (inside.rfind('='), 0);
        inside.match_indices('<').any(|(at, _)| {
            let rest = inside.get(at + 1..).unwrap_or_default();
            if !rest.starts_with(|first: char| first.is_ascii_alphabetic()) {
                return rest.starts_with("!--")
                    || (rest.starts_with('/') && !rest.starts_with("/3"));
            }
            if end <= at {
                let length = rest.find(|c: char| c.is_whitespace() || c == '/');
                end = at + 1 + length.unwrap_or(rest.len());
            }
            let tag = inside.get(at + 1..end).unwrap_or_default();
            last_equals > Some(end)
                || (is_closed && tag.chars().all(|c| c.is_ascii_alphanumeric()))
                || SWALLOW_THE_PAGE.iter().any(|it| it.eq_ignore_ascii_case(tag))
        })
    })
}

/// Plain text as it is stored in one of Grocy's HTML fields. Only numeric references survive the
/// sanitiser as text.
pub fn to_html(field: &str, typed: &str) -> Result<String> {
    Ok(format!("<p>{}</p>", inline_html(&printable(field, typed)?)))
}

pub(super) fn inline_html(text: &str) -> String {
    let mut html = String::new();
    for character in text.chars() {
        match character {
            '&' | '<' | '>' => html.push_str(&format!("&#{};", u32::from(character))),
            '\n' => html.push_str("<br />"),
            _ => html.push(character),
        }
    }
    html
}

/// The request value that makes Grocy store this HTML.
pub fn escape_html(stored: &str) -> String {
    stored.replace('&', "&amp;")
}

pub fn from_html(html: &str) -> String {
    // What `to_html` wrote is decoded exactly, since rendering it would tidy its spaces.
    if let Some(inner) = html.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>")) {
        let text = inner.replace("<br />", "\n");
        if !text.contains('<') {
            return text.replace("&#60;", "<").replace("&#62;", ">").replace("&#38;", "&");
        }
    }
    // List markers carry meaning in instructions; other decoration would only cost tokens.
    let rendered = if html.contains("<li") {
        html2text::config::plain_no_decorate()
            .raw_mode(true)
            .string_from_read(html.as_bytes(), 100_000)
    } else {
        html2text::config::with_decorator(TrivialDecorator::new())
            .raw_mode(true)
            .string_from_read(html.as_bytes(), 100_000)
    };
    rendered.map_or_else(|_| "(unreadable HTML)".to_owned(), |text| text.trim().to_owned())
}

/// What a model writes where it has nothing to say.
pub fn is_word_for_nothing(text: &str) -> bool {
    ["null", "none", "n/a"].iter().any(|it| text.trim().eq_ignore_ascii_case(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_page_would_run_is_markup() {
        for plain in ["<tom@example.com>", "<3 </3", "a<b", "a<b=c", "x < y = z", "<a@<a@ b>"] {
            assert!(!has_markup(plain), "{plain}");
        }
        for markup in ["<b>", "<a@<b>", "<img src=x", "<a@ <a@/x=1", "<SVG", "</p>", "><!--"] {
            assert!(has_markup(markup), "{markup}");
        }
    }

    /// In quadratic time each of these would take hours.
    #[test]
    fn a_long_text_is_checked_in_one_pass() {
        for part in ["<a@", "<a@ ", "<a@=", "<a@>"] {
            assert!(!has_markup(&part.repeat(300_000)), "{part}");
        }
    }
}

//! A recipe's description: its ingredients that are no product, and then its instructions.
//!
//! Each of Grocy's ingredient rows needs a product. Its page prints the description right below them.

use serde::Serialize;

use super::amount_text;
use crate::problem::Result;
use crate::values::{Exact, text};

/// A stored format. Instructions never start so, since their tags are stored as text.
const OPENING: &str = "<p><b>Other ingredients</b></p><ul>";
const CLOSING: &str = "</ul>";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TextIngredient {
    pub text: String,
    pub amount_text: Option<String>,
    pub note: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Description {
    pub ingredients: Vec<TextIngredient>,
    /// As HTML.
    pub instructions: String,
}

impl Description {
    pub fn read(html: &str) -> Self {
        let parts = html.strip_prefix(OPENING).and_then(|rest| rest.split_once(CLOSING));
        let read = parts.and_then(|(list, instructions)| {
            let entries = list.split_terminator("</li>").map(TextIngredient::read);
            Some(Self {
                ingredients: entries.collect::<Option<_>>()?,
                instructions: instructions.into(),
            })
        });
        // What Grocy's editor has reshaped counts as instructions, so that none of it is lost.
        read.unwrap_or_else(|| Self { ingredients: Vec::new(), instructions: html.into() })
    }

    pub fn html(&self) -> Result<String> {
        if self.ingredients.is_empty() {
            return Ok(self.instructions.clone());
        }
        let list = self.ingredients.iter().map(TextIngredient::html).collect::<Result<String>>()?;
        Ok(format!("{OPENING}{list}{CLOSING}{}", self.instructions))
    }
}

impl TextIngredient {
    pub fn scale(&mut self, factor: Exact) {
        match &mut self.amount_text {
            Some(amount) => *amount = amount_text::scaled(amount, factor),
            None if amount_text::leads_with_a_measure(&self.text) => {
                self.text = amount_text::scaled(&self.text, factor)
            }
            // In "2 onions" and "5 spice", nothing tells an amount from a name.
            None if self.text.contains(char::is_numeric) && factor != Exact::ONE => {
                self.amount_text = Some(amount_text::scaled("1 ×", factor))
            }
            None => {}
        }
    }

    fn read(entry: &str) -> Option<Self> {
        let (amount, rest) = entry.strip_prefix("<li>")?.split_once("<b>")?;
        let (name, note) = rest.split_once("</b>")?;
        let plain = |html: &str| {
            Some(text::from_html(&format!("<p>{}</p>", html.trim()))).filter(|it| !it.is_empty())
        };
        let note = plain(note.strip_prefix(',').unwrap_or(note));
        Some(Self { text: plain(name)?, amount_text: plain(amount), note })
    }

    fn html(&self) -> Result<String> {
        let inline = |plain: &str| -> Result<String> {
            Ok(text::to_html("text", plain)?.replace("<p>", "").replace("</p>", ""))
        };
        let amount = self.amount_text.as_deref().map(inline).transpose()?.map(|it| it + " ");
        let note = self.note.as_deref().map(inline).transpose()?.map(|it| format!(", {it}"));
        let [amount, note] = [amount, note].map(Option::unwrap_or_default);
        Ok(format!("<li>{amount}<b>{}</b>{note}</li>", inline(&self.text)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_format_reads_and_writes_the_same() {
        let stored = "<p><b>Other ingredients</b></p><ul><li>2 cups <b>water</b>, &#60; 40 °C</li>\
            <li><b>salt &#38; pepper</b></li></ul><p>Stir.</p>";
        let water = TextIngredient {
            text: "water".into(),
            amount_text: Some("2 cups".into()),
            note: Some("< 40 °C".into()),
        };
        let salt = TextIngredient { text: "salt & pepper".into(), ..TextIngredient::default() };
        let description =
            Description { ingredients: vec![water, salt], instructions: "<p>Stir.</p>".into() };
        assert_eq!(Description::read(stored), description);
        assert_eq!(description.html().unwrap(), stored);
    }

    #[test]
    fn any_other_description_is_all_instructions() {
        for html in [
            "",
            "<ul><li><b>Stir</b></li></ul>",
            "<p><b>Other ingredients</b></p><ul><li><b>ice</b></li><li>water</li></ul>",
        ] {
            let read = Description::read(html);
            assert!(read.ingredients.is_empty() && read.instructions == html, "{html}");
        }
    }
}

//! Cleaning, measuring and wrapping text. SVG does none of these itself.

use resvg::usvg::Node;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::{Fonts, is_built_in};
use super::svg;

/// More than fits on any line. It bounds the work that a huge name causes.
const MOST_LETTERS_ON_A_LINE: usize = 100;

#[derive(Clone, Copy)]
pub struct Style {
    pub size: f64,
    pub weight: u16,
    pub colour: &'static str,
}

pub const TITLE: Style = Style { size: 34.0, weight: 700, colour: "#141820" };
pub const BODY: Style = Style { size: 26.0, weight: 400, colour: "#141820" };
pub const FIGURE: Style = Style { weight: 700, ..BODY };
pub const FAINT: Style = Style { size: 24.0, weight: 400, colour: "#58606c" };

impl Style {
    pub fn line_height(self) -> f64 {
        (self.size * 1.4).round()
    }
}

impl Fonts {
    pub fn width(&self, text: &str, style: Style) -> f64 {
        script_runs(text).iter().map(|run| self.run_width(run, style)).sum()
    }

    fn run_width(&self, run: &str, style: Style) -> f64 {
        let document = svg::document(1.0, &svg::text_element((0.0, 0.0), run, style));
        let Ok(tree) = svg::parse(&document, self) else { return 0.0 };
        let area = tree.root().children().first().and_then(Node::bounding_box);
        area.map_or(0.0, |it| it.width().into())
    }

    /// Breaks `text` into at most `most_lines` lines. If it is longer, the last ends in an ellipsis.
    pub fn wrap(&self, text: &str, style: Style, room: f64, most_lines: usize) -> Vec<String> {
        let text = cleaned(text);
        let (mut rest, mut lines) = (text.as_str(), Vec::new());
        loop {
            let fits = self.fitting_start(rest, style, room);
            if fits == rest {
                lines.push(rest.to_owned());
                return lines;
            }
            if lines.len() + 1 >= most_lines {
                let fits = self.fitting_start(fits, style, room - self.width("…", style));
                lines.push(format!("{}…", fits.trim_end()));
                return lines;
            }
            let space = fits.rfind(' ').filter(|at| *at > fits.len() / 3);
            let (line, more) = rest.split_at(space.unwrap_or(fits.len()));
            lines.push(line.to_owned());
            rest = more.trim_start();
        }
    }

    /// Measuring is slow, so each try is shortened by the share that it was too wide.
    fn fitting_start<'a>(&self, text: &'a str, style: Style, room: f64) -> &'a str {
        let mut count = text.graphemes(true).take(MOST_LETTERS_ON_A_LINE).count();
        loop {
            let (start, _) = text.split_at(text.graphemes(true).take(count).map(str::len).sum());
            let width = self.width(start, style);
            if width <= room || count == 0 {
                return start;
            }
            count = ((count as f64 * room / width) as usize).min(count - 1);
        }
    }
}

/// One line, without control characters, direction overrides, what XML forbids, and emoji,
/// whose fonts hold bitmaps that this build of resvg cannot draw.
pub fn cleaned(text: &str) -> String {
    let is_dropped = |it: char| {
        it.is_control()
            || (matches!(it, '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1faff}')
                && !is_built_in(it))
            || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let words = text.split_whitespace().map(|word| word.replace(is_dropped, ""));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// resvg shapes a text by the rules of its first script and mixes fonts badly, so each script that
/// needs another font is drawn apart. Arabic and Hebrew stay with their digits, to keep the order.
pub fn script_runs(text: &str) -> Vec<String> {
    use Script::{Arabic, Common, Cyrillic, Greek, Hebrew, Latin};
    let script = |text: &str| match text.chars().next().map(|it| it.script()) {
        Some(Common | Latin | Greek | Cyrillic | Arabic | Hebrew) => None,
        other => other,
    };
    let mut runs: Vec<String> = Vec::new();
    for letter in text.graphemes(true) {
        match runs.last_mut() {
            // A space stays with what it follows, because resvg gives a lone one no width.
            Some(run) if letter == " " || script(run) == script(letter) => run.push_str(letter),
            _ => runs.push(letter.to_owned()),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_wrapped_at_spaces_and_cut_with_an_ellipsis() {
        let fonts = Fonts::for_text("");
        for (text, lines) in [
            ("", vec![""]),
            ("Corner shop", vec!["Corner shop"]),
            ("The market on the old town square", vec!["The market", "on the old t…"]),
            ("Donaudampfschifffahrt", vec!["Donaudampf", "schifffahrt"]),
            ("Сметана домашняя", vec!["Сметана", "домашняя"]),
        ] {
            assert_eq!(fonts.wrap(text, BODY, 180.0, 2), lines);
        }
    }

    #[test]
    fn control_characters_direction_overrides_and_emoji_are_dropped() {
        assert_eq!(cleaned("🥛 Oat\n\tmilk \u{0} \u{1b}\u{202e}1\u{ffff} l "), "Oat milk 1 l");
    }

    #[test]
    fn scripts_that_need_another_font_are_drawn_apart() {
        assert_eq!(script_runs("Fish น้ำปลา 2 豆腐"), ["Fish ", "น้ำปลา ", "2 ", "豆腐"]);
        assert_eq!(script_runs("पनीर ताज़ा 김치"), ["पनीर ताज़ा ", "김치"]);
        assert_eq!(script_runs("חלב 3% תנובה"), ["חלב 3% תנובה"]);
    }
}

//! Text in GNU Unifont, which is built in and has every script, smoothed as it is enlarged.

use unicode_bidi::{BidiInfo, Level};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unifont_bitmap::Unifont;

use super::canvas::{Canvas, Colour};

/// Pixels for one of the font's.
const SCALE: i32 = 2;
pub const LINE: i32 = 18 * SCALE;

pub struct Lettering(Box<Unifont>);

impl Lettering {
    pub fn new() -> Self {
        Self(Box::new(Unifont::open()))
    }

    fn advance(&mut self, letter: char) -> i32 {
        match self.0.load_bitmap(letter.into()).is_wide() {
            _ if is_combining_mark(letter) => 0,
            true => 16 * SCALE,
            false => 8 * SCALE,
        }
    }

    pub fn width(&mut self, text: &str) -> i32 {
        as_drawn(text).chars().map(|letter| self.advance(letter)).sum()
    }

    /// At most so many lines of that width. What does not fit even so ends in an ellipsis.
    pub fn wrap(&mut self, text: &str, width: i32, most: usize) -> Vec<String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (mut rest, mut lines) = (text.as_str(), Vec::new());
        while self.width(rest) > width {
            let is_last = lines.len() + 1 >= most;
            let mut room = width - if is_last { self.width("…") } else { 0 };
            let over = rest.char_indices().find(|(_, letter)| {
                room -= self.advance(*letter);
                room < 0
            });
            let (fits, _) = rest.split_at(over.map_or(rest.len(), |(at, _)| at));
            if is_last {
                lines.push(format!("{}…", fits.trim_end()));
                return lines;
            }
            let (line, more) = rest
                .split_at(fits.rfind(' ').filter(|at| *at > fits.len() / 2).unwrap_or(fits.len()));
            lines.push(line.to_owned());
            rest = more.trim_start();
        }
        lines.push(rest.to_owned());
        lines
    }

    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        (mut left, top): (i32, i32),
        text: &str,
        colour: Colour,
    ) {
        let mut last = left;
        for letter in as_drawn(text).chars() {
            let advance = self.advance(letter);
            // A mark stands over the letter before it.
            (last, left) = (if advance == 0 { last } else { left }, left + advance);
            let glyph = self.0.load_bitmap(letter.into());
            let (bytes, columns) = (glyph.get_bytes(), if glyph.is_wide() { 16 } else { 8 });
            let bit = |x: i32, y: i32| {
                let at = usize::try_from((y * columns + x) / 8)
                    .ok()
                    .filter(|_| y >= 0 && (0..columns).contains(&x));
                f64::from(at.and_then(|at| bytes.get(at)).map_or(0, |byte| byte >> (7 - x % 8) & 1))
            };
            for (x, y) in (0..columns * SCALE).flat_map(|x| (0..16 * SCALE).map(move |y| (x, y))) {
                canvas.blend((last + x, top + SCALE + y), colour, 3.0 * between(bit, x, y) - 0.65);
            }
        }
    }
}

/// The font's ink at an enlarged pixel, taken from the four around it.
fn between(bit: impl Fn(i32, i32) -> f64, x: i32, y: i32) -> f64 {
    let [(x, right), (y, down)] = [x, y].map(|at| {
        let at = (f64::from(at) + 0.5) / f64::from(SCALE) - 0.5;
        (at.floor() as i32, at - at.floor())
    });
    let row = |y| bit(x, y) * (1.0 - right) + bit(x + 1, y) * right;
    row(y) * (1.0 - down) + row(y + 1) * down
}

/// From left to right, with Arabic joined and without what has no shape.
fn as_drawn(text: &str) -> String {
    let is_unseen = |it: &char| {
        it.is_control()
            || matches!(it, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
    };
    let mut text: String = text.nfc().filter(|it| !is_unseen(it)).collect();
    if text.contains(|it| ('\u{600}'..='\u{6ff}').contains(&it)) {
        text = ar_reshaper::reshape_line(&text);
    }
    let order = BidiInfo::new(&text, Some(Level::ltr()));
    order.paragraphs.iter().map(|it| order.reorder_line(it, it.range.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_wrapped_within_its_width() {
        for (text, lines) in [
            ("Corner shop", vec!["Corner shop"]),
            ("The market on the square", vec!["The market", "on the squa…"]),
            ("Donaudampfschifffahrt", vec!["Donaudampfsc", "hifffahrt"]),
            ("北海道産の有機絹ごし豆腐です", vec!["北海道産の有", "機絹ごし豆…"]),
        ] {
            assert_eq!(Lettering::new().wrap(text, 12 * 8 * SCALE, 2), lines);
        }
    }

    #[test]
    fn scripts_that_run_from_the_right_are_turned_and_joined() {
        assert_eq!(as_drawn("2 חלב"), "2 בלח");
        assert_eq!(as_drawn("لبن"), "\u{fee6}\u{fe92}\u{fedf}");
    }
}

//! A bar for each thing, under its name, so that a long name has the whole width.

use super::lettering::LINE;
use super::{Bar, INK, MARGIN, PALE, PALETTE, Sheet, WIDTH};

const THICKNESS: i32 = 20;
const GAP: i32 = 18;

/// Each bar's name, in the room that its figure leaves.
pub fn names(lettering: &mut super::Lettering, bars: &[Bar]) -> Vec<Vec<String>> {
    let name = |bar: &Bar| {
        let room = WIDTH - 3 * MARGIN - lettering.width(&bar.figure).min(WIDTH / 2);
        lettering.wrap(&bar.name, room, 3)
    };
    bars.iter().map(name).collect()
}

pub fn height(names: &[Vec<String>]) -> i32 {
    names.iter().map(|lines| lines.len() as i32 * LINE + THICKNESS + GAP).sum()
}

pub fn draw(sheet: &mut Sheet, mut top: i32, bars: &[Bar], names: &[Vec<String>]) {
    let (largest, room) = (bars.iter().map(|it| it.value).fold(1e-9, f64::max), WIDTH - 2 * MARGIN);
    let length = |value: f64| (value / largest * f64::from(room)).ceil() as i32;
    for (bar, lines) in bars.iter().zip(names) {
        top = sheet.lines((MARGIN, top), lines, INK);
        let figure = sheet.lettering.wrap(&bar.figure, WIDTH / 2, 1).concat();
        sheet.ending_at((WIDTH - MARGIN, top - LINE), &figure, INK);
        sheet.canvas.fill((MARGIN, top), (room, THICKNESS), PALE);
        for (value, colour) in [bar.value, bar.marked].into_iter().zip(PALETTE) {
            sheet.canvas.fill((MARGIN, top), (length(value).min(room), THICKNESS), colour);
        }
        top += THICKNESS + GAP;
    }
}

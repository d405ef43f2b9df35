//! A bar for each thing. Its name and figure stand above it, so that a long name has room.

use super::svg::Picture;
use super::text::{BODY, FIGURE};
use super::{LEFT, PALE, PALETTE, RIGHT};

const THICKNESS: f64 = 22.0;
const GAP: f64 = 18.0;

pub struct Bar {
    pub name: String,
    pub value: f64,
    /// The part of it that is drawn in orange.
    pub marked: f64,
    /// The value in words, such as "$2.50".
    pub figure: String,
}

pub fn draw(picture: &mut Picture, bars: &[Bar]) {
    let largest = bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
    let room = RIGHT - LEFT;
    for bar in bars {
        picture.top += GAP;
        let figure = picture.fonts.wrap(&bar.figure, FIGURE, room / 2.0, 1).concat();
        let figure_left = RIGHT - picture.fonts.width(&figure, FIGURE);
        picture.paragraph(LEFT..figure_left - GAP, &bar.name, BODY, 3);
        let top = picture.top;
        picture.text((figure_left, top - BODY.line_height()), &figure, FIGURE);
        picture.rectangle((LEFT, top), (room, THICKNESS), PALE);
        for (value, colour) in [bar.value, bar.marked].into_iter().zip(PALETTE) {
            if value > 0.0 {
                // A tiny share still shows.
                let length = (value / largest * room).clamp(3.0, room);
                picture.rectangle((LEFT, top), (length, THICKNESS), colour);
            }
        }
        picture.top += THICKNESS;
    }
}

//! Charts for a phone's screen. Each is laid out as SVG, which resvg draws as a PNG.

mod bars;
#[cfg(test)]
mod chart_test;
mod fonts;
mod lines;
mod money;
mod svg;
mod text;

use crate::problem::{Code, Result};
pub use bars::Bar;
use fonts::Fonts;
pub use lines::{Scale, ScaleKind, Series};
pub use money::{money, usual_places};
use svg::Picture;

const WIDTH: f64 = 800.0;
const MARGIN: f64 = 32.0;
const LEFT: f64 = MARGIN;
const RIGHT: f64 = WIDTH - MARGIN;
const PALE: &str = "#e8ebef";
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const PALETTE: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
pub const MOST_SERIES: usize = PALETTE.len();
/// As in "3 Mar 2026".
pub const DAY_FORMAT: &str = "%-d %b %Y";

pub struct Chart {
    pub title: String,
    /// The period, and what the figures count.
    pub caption: String,
    pub plot: Plot,
}

pub enum Plot {
    Bars(Vec<Bar>),
    Lines(Vec<Series>, Scale),
}

impl Chart {
    pub fn is_empty(&self) -> bool {
        match &self.plot {
            Plot::Bars(bars) => bars.is_empty(),
            Plot::Lines(series, _) => series.iter().all(|it| it.points.is_empty()),
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let names: String = match &self.plot {
            Plot::Bars(bars) => bars.iter().flat_map(|it| [&*it.name, &it.figure]).collect(),
            Plot::Lines(series, scale) => {
                series.iter().flat_map(|it| [&*it.name, &scale.currency]).collect()
            }
        };
        let fonts =
            Fonts::for_text(&text::cleaned(&format!("{}{}{names}", self.title, self.caption)));
        self.lay_out(fonts).png().ok_or_else(|| Code::bug("The chart could not be drawn."))
    }

    fn lay_out(&self, fonts: Fonts) -> Picture {
        let mut picture = Picture::new(fonts, MARGIN);
        picture.paragraph(LEFT..RIGHT, &self.title, text::TITLE, 3);
        picture.paragraph(LEFT..RIGHT, &self.caption, text::FAINT, 4);
        match &self.plot {
            Plot::Bars(bars) => bars::draw(&mut picture, bars),
            Plot::Lines(series, scale) => lines::draw(&mut picture, series, scale),
        }
        picture.top += MARGIN;
        picture
    }
}

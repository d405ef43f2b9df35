//! Charts as PNG, upright and lettered for a phone. They need no font on the machine.

mod bars;
mod canvas;
mod lettering;
mod lines;

use jiff::civil::Date;

use crate::problem::{Code, Result};
use canvas::{Canvas, Colour};
use lettering::{LINE, Lettering};
pub use lines::Scale;

const WIDTH: i32 = 800;
const MARGIN: i32 = 28;
const INK: Colour = [20, 24, 32];
const FAINT: Colour = [88, 96, 108];
const PALE: Colour = [232, 235, 239];
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const PALETTE: [Colour; 6] =
    [[0, 114, 178], [230, 159, 0], [0, 158, 115], [204, 121, 167], [86, 180, 233], [213, 94, 0]];
pub const MOST_SERIES: usize = PALETTE.len();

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

pub struct Bar {
    pub name: String,
    pub value: f64,
    /// The part of it that is drawn in orange.
    pub marked: f64,
    pub figure: String,
}

pub struct Series {
    /// Empty for the only one.
    pub name: String,
    /// Oldest first.
    pub points: Vec<(Date, f64)>,
}

struct Sheet {
    canvas: Canvas,
    lettering: Lettering,
}

impl Sheet {
    /// Returns where the next line would start.
    fn lines(&mut self, (left, mut top): (i32, i32), lines: &[String], colour: Colour) -> i32 {
        for line in lines {
            self.lettering.draw(&mut self.canvas, (left, top), line, colour);
            top += LINE;
        }
        top
    }

    fn ending_at(&mut self, (right, top): (i32, i32), text: &str, colour: Colour) {
        let left = right - self.lettering.width(text);
        self.lettering.draw(&mut self.canvas, (left, top), text, colour);
    }
}

impl Chart {
    pub fn is_empty(&self) -> bool {
        match &self.plot {
            Plot::Bars(bars) => bars.is_empty(),
            Plot::Lines(series, _) => series.iter().all(|it| it.points.is_empty()),
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut lettering = Lettering::new();
        let [title, caption] =
            [&self.title, &self.caption].map(|it| lettering.wrap(it, WIDTH - 2 * MARGIN, 4));
        let top = MARGIN + (title.len() + caption.len()) as i32 * LINE + LINE / 2;
        let names = match &self.plot {
            Plot::Bars(bars) => bars::names(&mut lettering, bars),
            Plot::Lines(series, _) => lines::names(&mut lettering, series),
        };
        let height = match &self.plot {
            Plot::Bars(_) => bars::height(&names),
            Plot::Lines(..) => lines::height(&names),
        };
        let mut sheet = Sheet { canvas: Canvas::white(WIDTH, top + height + MARGIN), lettering };
        // Drawn twice, a pixel apart, it is bold.
        sheet.lines((MARGIN + 1, MARGIN), &title, INK);
        let below = sheet.lines((MARGIN, MARGIN), &title, INK);
        sheet.lines((MARGIN, below), &caption, FAINT);
        match &self.plot {
            Plot::Bars(bars) => bars::draw(&mut sheet, top, bars, &names),
            Plot::Lines(series, scale) => lines::draw(&mut sheet, top, series, &names, scale),
        }
        sheet.canvas.png().map_err(|_| Code::bug("The chart could not be encoded."))
    }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    /// The canvas asserts that nothing is drawn outside it.
    #[test]
    fn awkward_names_and_figures_leave_the_margin_white() {
        let long = "Extra virgin olive oil from the hills, cold pressed ".repeat(9);
        let names = [&long, "豆腐", "Сметана", "حليب كامل الدسم", "น้ำปลา", "\u{301}🥕\n", ""];
        for (count, size) in [(1, 0.0), (1, 2.5), (2, 1e-7), (7, 1e15), (100, 31.0)] {
            let value = |index: i32| size * f64::from(index % 9 + 1);
            let bar = |(index, name): (i32, &&str)| Bar {
                name: name.to_string(),
                value: value(index),
                marked: size,
                figure: format!("{} USD", value(index)),
            };
            let points = (0..count).map(|it| (Date::constant(2026, 1, 1) + it.days(), value(it)));
            let series =
                |name: &&str| Series { name: name.to_string(), points: points.clone().collect() };
            let scale = Scale { date_format: "%F", starts_at_zero: false };
            for plot in [
                Plot::Bars((0..count).zip(&names).map(bar).collect()),
                Plot::Lines(names.iter().take(2).map(series).collect(), scale),
            ] {
                let png =
                    Chart { title: long.clone(), caption: "豆腐".repeat(30), plot }.png().unwrap();
                let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
                let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
                reader.next_frame(&mut pixels).unwrap();
                let is_white = |edge: &[u8]| edge.iter().all(|it| *it == 255);
                let mut rows = pixels.chunks(3 * WIDTH as usize);
                assert!(rows.all(|row| is_white(&row[..60]) && is_white(&row[row.len() - 60..])));
                assert!(!is_white(&pixels));
            }
        }
    }
}

//! An SVG picture that grows downwards, and its rendering as a PNG.

use std::ops::Range;

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, Options, Resolvers, Tree};

use super::WIDTH;
use super::fonts::{FAMILY, Fonts};
use super::text::{Style, script_runs};

pub type Point = (f64, f64);

pub struct Picture {
    pub fonts: Fonts,
    /// The top of what is drawn next.
    pub top: f64,
    elements: String,
}

impl Picture {
    pub fn new(fonts: Fonts, top: f64) -> Self {
        Self { fonts, top, elements: String::new() }
    }

    /// One line, from its top left corner.
    pub fn text(&mut self, (mut left, top): Point, text: &str, style: Style) {
        for run in script_runs(text) {
            self.elements += &text_element((left, top + style.size), &run, style);
            left += self.fonts.width(&run, style);
        }
    }

    /// Wraps `text` between two edges, and moves `top` below it.
    pub fn paragraph(&mut self, edges: Range<f64>, text: &str, style: Style, most_lines: usize) {
        for line in self.fonts.wrap(text, style, edges.end - edges.start, most_lines) {
            self.text((edges.start, self.top), &line, style);
            self.top += style.line_height();
        }
    }

    pub fn rectangle(&mut self, (x, y): Point, (width, height): (f64, f64), colour: &str) {
        self.elements += &format!(
            r#"<rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" rx="4" fill="{colour}"/>"#
        );
    }

    pub fn dot(&mut self, (x, y): Point, radius: f64, colour: &str) {
        self.elements +=
            &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{colour}"/>"#);
    }

    pub fn line(&mut self, points: &[Point], thickness: f64, colour: &str) {
        let points: String = points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
        self.elements += &format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{thickness}" stroke-linejoin="round"/>"#
        );
    }

    pub fn svg(&self) -> String {
        document(self.top, &self.elements)
    }

    pub fn png(&self) -> Option<Vec<u8>> {
        let tree = parse(&self.svg(), &self.fonts).ok()?;
        let mut pixels = Pixmap::new(WIDTH as u32, self.top as u32)?;
        pixels.fill(Color::WHITE);
        resvg::render(&tree, Transform::identity(), &mut pixels.as_mut());
        pixels.encode_png().ok()
    }
}

pub fn document(height: f64, elements: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="{FAMILY}">{elements}</svg>"#
    )
}

pub fn text_element((x, baseline): Point, text: &str, style: Style) -> String {
    let Style { size, weight, colour } = style;
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(
        r#"<text x="{x:.1}" y="{baseline:.0}" font-size="{size}" font-weight="{weight}" fill="{colour}" xml:space="preserve">{text}</text>"#
    )
}

pub fn parse(document: &str, fonts: &Fonts) -> Result<Tree, usvg::Error> {
    let resolvers = Resolvers { font: &fonts.0, ..Resolvers::default() };
    Tree::from_str(document, &Options::default(), &resolvers)
}

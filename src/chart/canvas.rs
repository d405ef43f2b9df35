//! Pixels, and the few shapes that a chart is made of.

pub type Colour = [u8; 3];

pub struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<Colour>,
}

impl Canvas {
    pub fn white(width: i32, height: i32) -> Self {
        Self { width, height, pixels: vec![[255; 3]; (width * height).unsigned_abs() as usize] }
    }

    /// `cover` is how much of the pixel the colour hides.
    pub fn blend(&mut self, (x, y): (i32, i32), colour: Colour, cover: f64) {
        let cover = cover.clamp(0.0, 1.0);
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        debug_assert!(is_inside || cover == 0.0, "{x}, {y} is clipped");
        let index = usize::try_from(y * self.width + x).ok().filter(|_| is_inside);
        let Some(pixel) = index.and_then(|index| self.pixels.get_mut(index)) else { return };
        for (old, new) in pixel.iter_mut().zip(colour) {
            *old = (f64::from(*old) * (1.0 - cover) + f64::from(new) * cover).round() as u8;
        }
    }

    pub fn fill(&mut self, (left, top): (i32, i32), (width, height): (i32, i32), colour: Colour) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.blend((x, y), colour, 1.0));
        }
    }

    /// With round ends, so one of no length is a dot.
    pub fn stroke(&mut self, from: (f64, f64), to: (f64, f64), radius: f64, colour: Colour) {
        let span = |one: f64, other: f64| {
            (one.min(other) - radius) as i32 - 1..=(one.max(other) + radius) as i32 + 1
        };
        let way = (to.0 - from.0, to.1 - from.1);
        let length = (way.0 * way.0 + way.1 * way.1).max(1e-9);
        for y in span(from.1, to.1) {
            for x in span(from.0, to.0) {
                let off = (f64::from(x) - from.0, f64::from(y) - from.1);
                let along = ((off.0 * way.0 + off.1 * way.1) / length).clamp(0.0, 1.0);
                let distance = (off.0 - along * way.0).hypot(off.1 - along * way.1);
                self.blend((x, y), colour, radius + 0.5 - distance);
            }
        }
    }

    pub fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder =
            png::Encoder::new(&mut bytes, self.width.unsigned_abs(), self.height.unsigned_abs());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

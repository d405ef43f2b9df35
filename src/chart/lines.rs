//! Figures over time, a line for each series, with round numbers up the side.

use jiff::civil::Date;

use super::lettering::LINE;
use super::{FAINT, INK, MARGIN, PALE, PALETTE, Series, Sheet, WIDTH};

const PLOT: i32 = 460;
/// The width of a series' sample in the key.
const SAMPLE: i32 = 44;

pub struct Scale {
    pub date_format: &'static str,
    pub starts_at_zero: bool,
}

pub fn names(lettering: &mut super::Lettering, series: &[Series]) -> Vec<Vec<String>> {
    let named = series.iter().filter(|it| !it.name.is_empty());
    named.map(|it| lettering.wrap(&it.name, WIDTH - 2 * MARGIN - SAMPLE, 2)).collect()
}

pub fn height(names: &[Vec<String>]) -> i32 {
    PLOT + 3 * LINE + names.iter().map(|lines| lines.len() as i32 * LINE).sum::<i32>()
}

/// Round figures that span these, each with its label.
fn ticks(least: f64, most: f64) -> Vec<(f64, String)> {
    let span = (most - least).max(most.abs() / 5.0).max(1e-6);
    let span = if most == 0.0 && least == 0.0 { 4.0 } else { span };
    let size = 10_f64.powf((span / 5.0).log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|it| it * size)
        .into_iter()
        .find(|it| span / it <= 5.0)
        .unwrap_or(10.0 * size);
    let places = match (-step.log10().floor()).max(0.0) as usize {
        1 => 2,
        places => places,
    };
    let first = (least / step + 1e-9).floor();
    let count = ((most / step - 1e-9).ceil() - first).max(1.0) as i32;
    let tick = |index| (first + f64::from(index)) * step;
    (0..=count).map(tick).map(|it| (it, format!("{it:.places$}"))).collect()
}

pub fn draw(sheet: &mut Sheet, top: i32, series: &[Series], names: &[Vec<String>], scale: &Scale) {
    let points = || series.iter().flat_map(|it| &it.points);
    let least = points().map(|it| it.1).fold(f64::MAX, f64::min);
    let most = points().map(|it| it.1).fold(least, f64::max);
    let ticks = match scale.starts_at_zero {
        // Any less, and a count would have fractions up its side.
        true => ticks(0.0, most.max(4.0)),
        false if least == most => ticks(least * 0.9, most * 1.1),
        false => ticks(least, most),
    };
    let (Some(&(low, _)), Some(&(high, _))) = (ticks.first(), ticks.last()) else { return };
    let mut days: Vec<Date> = points().map(|it| it.0).collect();
    days.sort_by_key(|it| *it);
    days.dedup();
    let (Some(&first), Some(&last)) = (days.first(), days.last()) else { return };
    let labels =
        ticks.iter().map(|(_, label)| sheet.lettering.width(label)).max().unwrap_or_default();
    let (left, right, bottom) =
        (MARGIN + labels.min(WIDTH / 2) + 12, WIDTH - MARGIN, top + LINE + PLOT);
    let y = |value: f64| f64::from(bottom) - (value - low) / (high - low) * f64::from(PLOT);
    let x = |day: Date| {
        let share = day.duration_since(first).div_duration_f64(last.duration_since(first));
        f64::from(left + 16)
            + if first == last { 0.5 } else { share } * f64::from(right - left - 32)
    };
    for (value, label) in &ticks {
        sheet.canvas.fill((left, y(*value) as i32 - 1), (right - left, 2), PALE);
        let label = sheet.lettering.wrap(label, WIDTH / 2, 1).concat();
        sheet.ending_at((left - 12, y(*value) as i32 - LINE / 2), &label, FAINT);
    }
    // The last day is always named, and earlier ones where there is room.
    let mut taken = WIDTH + 24;
    for day in days.iter().rev() {
        let label = day.strftime(scale.date_format).to_string();
        let width = sheet.lettering.width(&label);
        let end = (x(*day) as i32 + width / 2).clamp(MARGIN + width, right);
        let leaves_first = *day == first || *day == last || end - width >= x(first) as i32 + width;
        if end + 24 <= taken && leaves_first {
            sheet.canvas.fill((x(*day) as i32 - 1, bottom), (2, 12), FAINT);
            sheet.ending_at((end, bottom + 14), &label, FAINT);
            taken = end - width;
        }
    }
    let dot = if points().count() > 40 { 4.0 } else { 7.0 };
    for (series, colour) in series.iter().zip(PALETTE) {
        let spots: Vec<_> = series.points.iter().map(|(day, value)| (x(*day), y(*value))).collect();
        spots
            .iter()
            .zip(spots.iter().skip(1))
            .for_each(|(from, to)| sheet.canvas.stroke(*from, *to, 2.0, colour));
        spots.iter().for_each(|spot| sheet.canvas.stroke(*spot, *spot, dot, colour));
    }
    let mut top = bottom + 2 * LINE;
    for (lines, colour) in names.iter().zip(PALETTE) {
        sheet.canvas.fill((MARGIN, top + LINE / 2 - 6), (SAMPLE - 14, 12), colour);
        top = sheet.lines((MARGIN + SAMPLE, top), lines, INK);
    }
}

#[test]
fn ticks_are_round_and_span_the_figures() {
    for (least, most, labels) in [
        (0.0, 312.0, "0 100 200 300 400"),
        (1.99, 2.49, "1.80 2.00 2.20 2.40 2.60"),
        (2.0, 2.0, "2.00 2.10"),
        (0.0, 0.0, "0 1"),
    ] {
        let found: Vec<_> = ticks(least, most).into_iter().map(|it| it.1).collect();
        assert_eq!(found.join(" "), labels);
    }
}

//! Figures over time, a line for each series, with round numbers up the side.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::money::money;
use super::svg::Picture;
use super::text::{BODY, FAINT};
use super::{DAY_FORMAT, LEFT, PALE, PALETTE, RIGHT};

const HEIGHT: f64 = 440.0;
const GAP: f64 = 16.0;
/// The width of a series' colour in the legend.
const SWATCH: f64 = 30.0;

pub struct Series {
    /// Empty for the only one.
    pub name: String,
    /// Oldest first.
    pub points: Vec<(Date, f64)>,
}

pub struct Scale {
    pub kind: ScaleKind,
    /// Empty for counts.
    pub currency: String,
}

#[derive(Clone, Copy)]
pub enum ScaleKind {
    /// The figures start at zero.
    MonthlyTotals,
    /// The figures span only what was paid, so that a small change shows.
    DailyPrices,
}

pub fn draw(picture: &mut Picture, series: &[Series], scale: &Scale) {
    let points = || series.iter().flat_map(|it| &it.points);
    let days: BTreeSet<Date> = points().map(|(day, _)| *day).collect();
    let least = points().map(|(_, value)| *value).fold(f64::MAX, f64::min);
    let most = points().map(|(_, value)| *value).fold(least, f64::max);
    let (Some(&first), Some(&last)) = (days.first(), days.last()) else { return };
    let (ticks, date_format) = match scale.kind {
        // Any less, and a count would have fractions up its side.
        ScaleKind::MonthlyTotals => (ticks(0.0, most.max(4.0), &scale.currency), "%b %Y"),
        ScaleKind::DailyPrices if least == most => {
            (ticks(least * 0.9, most * 1.1, &scale.currency), DAY_FORMAT)
        }
        ScaleKind::DailyPrices => (ticks(least, most, &scale.currency), DAY_FORMAT),
    };
    let (Some(&(low, _)), Some(&(high, _))) = (ticks.first(), ticks.last()) else { return };

    let bottom = picture.top + 2.5 * GAP + HEIGHT;
    let y = |value: f64| bottom - (value - low) / (high - low) * HEIGHT;
    let left = draw_grid(picture, &ticks, y) + GAP;
    let x = |day: Date| {
        let share = day.duration_since(first).div_duration_f64(last.duration_since(first));
        left + if first == last { 0.5 } else { share } * (RIGHT - GAP - left)
    };
    picture.top = bottom;
    let dates: Vec<_> =
        days.iter().map(|it| (x(*it), it.strftime(date_format).to_string())).collect();
    draw_dates(picture, &dates);

    let radius = if points().count() > 40 { 4.0 } else { 7.0 };
    for (series, colour) in series.iter().zip(PALETTE) {
        let spots: Vec<_> = series.points.iter().map(|(day, value)| (x(*day), y(*value))).collect();
        picture.line(&spots, radius / 2.0, colour);
        spots.iter().for_each(|spot| picture.dot(*spot, radius, colour));
        if !series.name.is_empty() {
            picture.rectangle((LEFT, picture.top + 11.0), (SWATCH, 12.0), colour);
            picture.paragraph(LEFT + SWATCH + GAP..RIGHT, &series.name, BODY, 2);
        }
    }
}

/// Returns the left edge of the grid, which the widest label sets.
fn draw_grid(picture: &mut Picture, ticks: &[(f64, String)], y: impl Fn(f64) -> f64) -> f64 {
    let fonts = &picture.fonts;
    let measure = |(value, label): &(f64, String)| {
        let label = fonts.wrap(label, FAINT, (RIGHT - LEFT) / 2.0, 1).concat();
        (y(*value), fonts.width(&label, FAINT), label)
    };
    let labels: Vec<_> = ticks.iter().map(measure).collect();
    let edge = LEFT + labels.iter().map(|(_, width, _)| *width).fold(0.0, f64::max);
    for (y, width, label) in labels {
        picture.text((edge - width, y - FAINT.size * 0.65), &label, FAINT);
        picture.line(&[(edge + GAP, y), (RIGHT, y)], 2.0, PALE);
    }
    edge + GAP
}

/// The last and the first date are labelled, and then those between for which there is room.
fn draw_dates(picture: &mut Picture, dates: &[(f64, String)]) {
    let top = picture.top;
    let mut taken: Vec<(f64, f64)> = Vec::new();
    for (x, label) in dates.last().into_iter().chain(dates) {
        // Checked before measuring, since there may be thousands of days.
        if taken.iter().any(|(left, right)| (left..=right).contains(&x)) {
            continue;
        }
        let width = picture.fonts.width(label, FAINT);
        let left = (x - width / 2.0).min(RIGHT - width).max(LEFT);
        if taken.iter().all(|(start, end)| left > *end || left + width < *start) {
            picture.line(&[(*x, top), (*x, top + 12.0)], 2.0, FAINT.colour);
            picture.text((left, top + GAP), label, FAINT);
            taken.push((left - 1.5 * GAP, left + width + 1.5 * GAP));
        }
    }
    picture.top += 2.0 * GAP + FAINT.line_height();
}

/// Round figures that span these, each with its label.
fn ticks(least: f64, most: f64, currency: &str) -> Vec<(f64, String)> {
    let span = (most - least).max(most.abs() / 5.0).max(1e-6);
    let size = 10_f64.powf((span / 5.0).log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|it| it * size);
    let step = steps.into_iter().find(|it| span / it <= 5.0).unwrap_or(10.0 * size);
    let places = match (-step.log10().floor()).max(0.0) as usize {
        1 => 2,
        places => places,
    };
    let first = (least / step + 1e-9).floor();
    let count = ((most / step - 1e-9).ceil() - first).max(1.0) as i32;
    let tick = |index| (first + f64::from(index)) * step;
    (0..=count).map(tick).map(|it| (it, money(it, places, currency))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_span_the_figures() {
        for (least, most, currency, labels) in [
            (0.0, 4.0, "", "0 1 2 3 4"),
            (0.0, 3120.0, "EUR", "€0 €1,000 €2,000 €3,000 €4,000"),
            (1.99, 2.49, "USD", "$1.80 $2.00 $2.20 $2.40 $2.60"),
        ] {
            let found: Vec<_> = ticks(least, most, currency).into_iter().map(|it| it.1).collect();
            assert_eq!(found.join(" "), labels);
        }
    }
}

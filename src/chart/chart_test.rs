//! Whole charts, laid out with the built-in font alone.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use resvg::usvg::{Node, Rect};

use super::*;

const LONG: &str = "Extra virgin olive oil from the hills above the old town, cold pressed, \
    unfiltered, in the large green tin with the handle that Grandmother likes best";
const NAMES: [&str; 8] =
    [LONG, "Сметана", "Φέτα", "حليب كامل الدسم", "חלב 3%", "豆腐 น้ำปลา", "\u{301}🥕\n", ""];

fn chart(plot: Plot) -> Chart {
    Chart { title: "Spending".into(), caption: "In all".into(), plot }
}

fn bar(name: &str, value: f64) -> Bar {
    Bar { name: name.into(), value, marked: 0.0, figure: money(value, 2, "EUR") }
}

fn lines(kind: ScaleKind, name: &str, points: Vec<(Date, f64)>) -> Plot {
    Plot::Lines(vec![Series { name: name.into(), points }], Scale { kind, currency: "USD".into() })
}

fn svg_of(chart: &Chart) -> String {
    chart.lay_out(Fonts::for_text("")).svg()
}

/// Each text as resvg reads it, with the box that it fills.
fn texts(chart: &Chart) -> Vec<(String, Rect)> {
    let tree = svg::parse(&svg_of(chart), &Fonts::for_text("")).unwrap();
    let text = |node: &Node| match node {
        Node::Text(text) => Some((text.chunks()[0].text().to_owned(), text.bounding_box())),
        _ => None,
    };
    tree.root().children().iter().filter_map(text).collect()
}

fn words(chart: &Chart) -> Vec<String> {
    texts(chart).into_iter().map(|(text, _)| text).collect()
}

#[test]
fn each_bar_has_its_name_its_figure_and_a_length_in_proportion() {
    let chart = chart(Plot::Bars(vec![bar("Aldi", 10.0), bar("Bakery", 2.5), bar("Kiosk", 0.0)]));
    assert_eq!(words(&chart)[2..], ["Aldi", "€10.00", "Bakery", "€2.50", "Kiosk", "€0.00"]);
    let svg = svg_of(&chart);
    let blue = svg.split('<').filter(|it| it.contains(PALETTE[0]));
    let widths: Vec<_> = blue.map(|it| it.split(' ').nth(3).unwrap()).collect();
    assert_eq!(widths, [r#"width="736""#, r#"width="184""#]);
}

#[test]
fn markup_in_a_name_is_shown_as_text() {
    let name = "M&M's </text><rect/> &amp; ]]>";
    assert_eq!(words(&chart(Plot::Bars(vec![bar(name, 1.0)])))[2], name);
}

#[test]
fn lines_have_month_names_and_the_currencys_symbol() {
    let points = vec![(date(2025, 12, 1), 0.0), (date(2026, 1, 1), 15.0), (date(2026, 2, 1), 8.0)];
    assert_eq!(
        words(&chart(lines(ScaleKind::MonthlyTotals, "", points)))[2..],
        ["$0", "$5", "$10", "$15", "Feb 2026", "Dec 2025", "Jan 2026"]
    );
    let one_price = lines(ScaleKind::DailyPrices, "Aldi", vec![(date(2026, 3, 4), 2.0)]);
    assert!(words(&chart(one_price)).ends_with(&["4 Mar 2026".into(), "Aldi".into()]));
}

#[test]
fn no_text_overlaps_another_or_leaves_the_margins() {
    for (count, size) in [(1, 0.0), (1, 2.5), (2, 1e-7), (8, 1e30), (100, 31.0)] {
        let value = |index: i32| size * f64::from(index % 9 + 1);
        let points = || (0..count).map(|it| (date(2026, 1, 1) + it.months(), value(it))).collect();
        for plot in [
            Plot::Bars((0..count).zip(NAMES).map(|(it, name)| bar(name, value(it))).collect()),
            lines(ScaleKind::MonthlyTotals, "", points()),
            lines(ScaleKind::DailyPrices, "Aldi", points()),
        ] {
            let mut chart = chart(plot);
            if count == 8 {
                (chart.title, chart.caption) = (LONG.into(), NAMES.join(" "));
            }
            assert!(!svg_of(&chart).contains("NaN"));
            let texts = texts(&chart);
            for (index, (text, area)) in texts.iter().enumerate() {
                let is_inside =
                    area.left() > LEFT as f32 - 1.0 && area.right() < RIGHT as f32 + 1.0;
                assert!(is_inside, "{text} is at {area:?}");
                for (other, other_area) in &texts[..index] {
                    let shared = area.intersect(other_area);
                    assert!(shared.is_none_or(|it| it.width() < 1.0), "{text} covers {other}");
                }
            }
        }
    }
}

#[test]
fn the_png_is_800_pixels_wide_and_grows_with_its_bars() {
    for (count, height) in [(1, 222), (3, 374)] {
        let png = chart(Plot::Bars((0..count).map(|_| bar("Eggs", 1.0)).collect())).png().unwrap();
        let size = imagesize::blob_size(&png).unwrap();
        assert_eq!((size.width, size.height), (800, height));
    }
}

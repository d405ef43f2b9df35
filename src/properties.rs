//! Seeded property tests of the shared pieces that every tool depends on.

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rust_decimal::Decimal;
use serde_json::json;

use crate::catalog::routes;
use crate::client::ApiBase;
use crate::values::dates::{self, Clock, Looking};
use crate::values::{Exact, number, text};

pub fn seeded() -> Config {
    Config {
        cases: 512,
        rng_seed: RngSeed::Fixed(20_261_225),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Strings put together from the pieces that break parsers.
fn assembled(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..7).prop_map(|pieces| pieces.concat())
}

const PATH_PIECES: &[&str] = &[
    "/",
    "/",
    "grocy",
    "api",
    "index.php",
    "ü",
    ".",
    "..",
    "%2e",
    "%2F",
    "%5c",
    "%25",
    "%20",
    "%",
    "\\",
    "?",
    "#",
    "@",
    ";",
    " ",
    "\t",
];
const TEXT_PIECES: &[&str] = &[
    "a", "b", " ", "  ", "\n", "<", ">", "&", "amp;", "lt;", "#60;", "<br />", "</p>", "\"", "’",
    "🍵", "=", "@",
];

fn any_day() -> impl Strategy<Value = Date> {
    (0..73_000).prop_map(|days| date(1950, 1, 1) + jiff::Span::new().days(days))
}

fn any_amount() -> impl Strategy<Value = Decimal> {
    (1..100_000_000_i64, 0..5_u32).prop_map(|(digits, scale)| Decimal::new(digits, scale))
}

fn clock_on(day: Date) -> Clock {
    Clock {
        now: day.at(12, 0, 0, 0),
        zone: TimeZone::fixed(jiff::tz::offset(14)),
        ..Clock::default()
    }
}

/// What Grocy's last step does to every string that it stores.
fn decoded_by_grocy(sent: &str) -> String {
    sent.replace("&amp;", "&").replace("&gt;", ">").replace("&lt;", "<")
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_accepted_address_keeps_its_host_and_its_path_as_typed(path in assembled(PATH_PIECES)) {
        if let Ok(base) = ApiBase::parse(&format!("https://host.example/{path}")) {
            let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
            let typed = decode(&format!("https://host.example/{path}")).trim_end_matches('/').to_owned();
            let kept = decode(base.as_str());
            prop_assert!(kept.ends_with("/api") && (kept == typed || kept == format!("{typed}/api")), "{}", kept);
            prop_assert_eq!(ApiBase::parse(base.as_str()).unwrap(), base);
        }
    }

    #[test]
    fn no_parameter_leaves_its_segment(parameter in assembled(PATH_PIECES), other in ".*") {
        let base = ApiBase::parse("https://host.example/grocy").unwrap();
        if let Ok(url) = routes::GET_FILE.at(&parameter).at(&other).url(&base) {
            let segments: Vec<&str> = url.path_segments().unwrap().collect();
            prop_assert!(url.as_str().starts_with("https://host.example/grocy/api/files/") && url.query().is_none() && url.fragment().is_none());
            prop_assert_eq!(segments.len(), 5);
            let once = percent_encoding::percent_decode_str(segments[3]).decode_utf8().unwrap();
            prop_assert!(!once.contains('/'));
            prop_assert_eq!(percent_encoding::percent_decode_str(&once).decode_utf8().unwrap(), parameter);
        }
    }

    #[test]
    fn an_amount_reads_the_same_with_a_point_or_a_comma(amount in any_amount()) {
        let typed = amount.to_string();
        prop_assert_eq!(number::parse("amount", &typed).unwrap(), amount.into());
        prop_assert_eq!(number::stored(&json!(Exact::from(amount))), Some(amount.into()));
        let could_be_thousands = amount.scale() == 3 && amount >= Decimal::ONE && amount < Decimal::ONE_THOUSAND;
        prop_assert_eq!(number::parse("amount", &typed.replace('.', ",")).ok(), (!could_be_thousands).then_some(amount.into()));
    }

    #[test]
    fn no_text_makes_a_parser_panic(typed in "[-+ 0-9,./:eEdwTZ½é]{0,24}|.{0,12}") {
        let read = clock_on(date(2026, 1, 31)).day("day", &typed, Looking::Ahead);
        prop_assert!(read.is_err() || (date(1900, 1, 1)..=dates::NEVER).contains(&read.unwrap()));
        prop_assert!(number::parse("amount", &typed).ok().is_none_or(|amount| amount.abs() <= Exact::LARGEST));
    }

    #[test]
    fn every_spelling_of_a_day_is_that_day(today in any_day(), day in any_day()) {
        let read = |typed: &str| clock_on(today).day("day", typed, Looking::Ahead).ok();
        for form in ["%Y-%m-%d", "%d.%m.%Y", "%-d.%-m.%Y", "%Y-%m-%d 23:59", "%Y-%m-%dT09:59:00Z"] {
            prop_assert_eq!(read(&day.strftime(form).to_string()), Some(day), "{}", form);
        }
        prop_assert_eq!(read(&format!("{day}T10:00:00Z")), day.tomorrow().ok());
        prop_assert_eq!(read(&format!("{:+}d", (day - today).get_days())), Some(day));
        let is_plain = day.day() > 12 || day.day() == day.month();
        prop_assert_eq!(read(&day.strftime("%d/%m/%Y").to_string()), is_plain.then_some(day));
    }

    #[test]
    fn a_weekday_is_within_a_week_on_the_right_side(today in any_day(), name in prop::sample::select(&dates::WEEKDAYS[..])) {
        for (looking, range) in [(Looking::Ahead, 0..=6), (Looking::Back, -6..=0)] {
            let day = clock_on(today).day("day", name, looking).unwrap();
            prop_assert!(day.strftime("%A").to_string().eq_ignore_ascii_case(name) && range.contains(&(day - today).get_days()));
        }
    }

    #[test]
    fn plain_text_is_stored_as_it_is_or_refused(typed in assembled(TEXT_PIECES)) {
        if let Ok(plain) = text::Plain::new("note", &typed) {
            prop_assert!(!text::escape(plain.as_str()).contains(['<', '>']));
            prop_assert_eq!(decoded_by_grocy(&text::escape(plain.as_str())), typed);
        }
    }

    #[test]
    fn text_in_an_html_field_stays_text_and_comes_back(typed in assembled(TEXT_PIECES)) {
        let stored = decoded_by_grocy(&text::escape_html(&text::to_html("instructions", &typed).unwrap()));
        prop_assert_eq!(stored.matches('<').count(), 2 + typed.matches('\n').count());
        prop_assert_eq!(text::from_html(&stored), typed);
    }
}

//! Dates that name their month, or that are only a month.

use jiff::civil::Date;

/// In English, German, French and Dutch. Three letters or more of a word will do, if they fit one month.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier januari",
    "february februar février fevrier februari",
    "march märz maerz marz mrz mars maart mrt",
    "april avril",
    "may mai mei",
    "june juni juin",
    "july juli juillet",
    "august août aout augustus",
    "september septembre",
    "october oktober octobre",
    "november novembre",
    "december dezember décembre decembre",
];

const FILLERS: [&str; 3] = ["the", "of", "le"];
const ORDINAL_ENDINGS: [&str; 8] = ["", "st", "nd", "rd", "th", "er", "e", "ste"];

#[derive(Clone, Copy)]
enum Part {
    Month(i8),
    /// With its count of digits.
    Number(i16, usize),
}

use Part::{Month, Number};

fn parts(text: &str) -> Option<Vec<Part>> {
    let text = text.to_lowercase();
    let words = text.split([' ', ',', '.', '-', '/']);
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).take(4).map(part).collect()
}

fn part(word: &str) -> Option<Part> {
    let (digits, ending) =
        word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()));
    if !digits.is_empty() {
        return ORDINAL_ENDINGS
            .contains(&ending)
            .then_some(Number(digits.parse().ok()?, digits.len()));
    }
    let fits =
        |names: &str| word.chars().count() >= 3 && names.split(' ').any(|it| it.starts_with(word));
    let mut months = (1..).zip(MONTHS).filter(|(_, names)| fits(names));
    months.next().filter(|_| months.next().is_none()).map(|(month, _)| Month(month))
}

/// The year if there is one, the month and the day.
pub fn named_day(text: &str) -> Option<(Option<i16>, i8, i8)> {
    let (year, month, day) = match parts(text)?[..] {
        [Number(day, ..=2), Month(month)] | [Month(month), Number(day, ..=2)] => (None, month, day),
        [Number(day, ..=2), Month(month), Number(year, digits @ (2 | 4))]
        | [Month(month), Number(day, ..=2), Number(year, digits @ (2 | 4))]
        | [Number(year, digits @ 4), Month(month), Number(day, ..=2)] => {
            (Some(if digits == 2 { 2000 + year } else { year }), month, day)
        }
        _ => return None,
    };
    Some((year, month, day.try_into().ok()?))
}

pub struct WholeMonth {
    pub first: Date,
    /// As in 03/27, which could also be a day.
    pub has_short_year: bool,
}

pub fn month_alone(text: &str) -> Option<WholeMonth> {
    let (year, month, has_short_year) = match parts(text)?[..] {
        [Month(month), Number(year, 4)] => (year, month.into(), false),
        [Number(year, 4), Number(month, ..=2)] | [Number(month, ..=2), Number(year, 4)] => {
            (year, month, false)
        }
        [Number(month, ..=2), Number(year, 2)] if text.contains('/') => (2000 + year, month, true),
        _ => return None,
    };
    let first = Date::new(year, month.try_into().ok()?, 1).ok()?;
    (1900..=2999).contains(&year).then_some(WholeMonth { first, has_short_year })
}

pub fn month_name(text: &str) -> Option<i8> {
    match parts(text)?[..] {
        [Month(month)] => Some(month),
        _ => None,
    }
}

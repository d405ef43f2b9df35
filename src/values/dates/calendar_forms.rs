//! Days, months and years as a calendar or a label writes them: 24.12.2027, Dec 24, 03/27.

use jiff::civil::Date;

use super::expression::{Expression, Unreadable};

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

/// It has every day that any year has.
const LEAP_YEAR: i16 = 2000;
const FILLERS: [&str; 3] = ["the", "of", "le"];
const ORDINAL_ENDINGS: [&str; 8] = ["", "st", "nd", "rd", "th", "er", "e", "ste"];

#[derive(Clone, Copy)]
enum Part {
    Month(i8),
    /// With its count of digits.
    Number(i16, usize),
}

use Part::{Month, Number};

pub fn parse(text: &str) -> Result<Expression, Unreadable> {
    let words = text.split([' ', ',', '.', '-', '/']);
    let words = words.filter(|word| !word.is_empty() && !FILLERS.contains(word));
    let parts: Option<Vec<Part>> = words.take(4).map(part).collect();
    // Only the dotted form has the day first everywhere.
    let (is_dotted, is_slashed) = (text.contains('.'), text.contains('/'));
    match parts.ok_or(Unreadable::NotADate)?[..] {
        [Month(month)] => Ok(Expression::MonthOfYear(month, None)),
        [Number(year @ 1900..=2998, 4)] => Ok(Expression::Year(date(year, 1, 1)?)),

        [Month(month), Number(year, 4)] => Ok(Expression::Month(date(year, month.into(), 1)?)),
        [Number(year, 4), Number(month, ..=2)] | [Number(month, ..=2), Number(year, 4)] => {
            Ok(Expression::Month(date(year, month, 1)?))
        }
        [Number(day, ..=2), Month(month)] | [Month(month), Number(day, ..=2)] => {
            day_of_year(month.into(), day)
        }
        [Number(day, ..=2), Number(month, ..=2)] if is_dotted => day_of_year(month, day),
        [Number(month @ ..=12, _), Number(number @ 13.., 2)] if is_slashed => {
            let first = date(2000 + number, month, 1)?;
            Ok(match date(LEAP_YEAR, month, number) {
                Ok(day) => Expression::DayOrMonth(day.day(), first),
                Err(_) => Expression::Month(first),
            })
        }
        [Number(a, ..=2), Number(b, ..=2)] if is_slashed => {
            month_and_day(a, b).and_then(|(month, day)| day_of_year(month, day))
        }

        [Number(day, ..=2), Month(month), Number(year, 2 | 4)]
        | [Month(month), Number(day, ..=2), Number(year, 2 | 4)]
        | [Number(year, 4), Month(month), Number(day, ..=2)] => full_day(year, month.into(), day),
        [Number(year, 4), Number(month, ..=2), Number(day, ..=2)] => full_day(year, month, day),
        [Number(day, ..=2), Number(month, ..=2), Number(year, 2 | 4)] if is_dotted => {
            full_day(year, month, day)
        }
        [Number(a, ..=2), Number(b, ..=2), Number(year, 4)] => {
            month_and_day(a, b).and_then(|(month, day)| full_day(year, month, day))
        }
        [Number(..), Number(..), Number(..)] => Err(Unreadable::ShortYear),
        _ => Err(Unreadable::NotADate),
    }
}

fn month_and_day(a: i16, b: i16) -> Result<(i16, i16), Unreadable> {
    match (a, b) {
        _ if a > 12 || a == b => Ok((b, a)),
        (_, 13..) => Ok((a, b)),
        _ => Err(Unreadable::DayOrMonthFirst),
    }
}

fn full_day(year: i16, month: i16, day: i16) -> Result<Expression, Unreadable> {
    date(if year < 100 { 2000 + year } else { year }, month, day).map(Expression::Day)
}

fn day_of_year(month: i16, day: i16) -> Result<Expression, Unreadable> {
    date(LEAP_YEAR, month, day).map(|it| Expression::DayOfYear(it.month(), it.day()))
}

fn date(year: i16, month: i16, day: i16) -> Result<Date, Unreadable> {
    let small = |number: i16| i8::try_from(number).unwrap_or(0);
    Date::new(year, small(month), small(day)).map_err(|_| Unreadable::NoSuchDay)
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

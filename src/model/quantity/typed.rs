//! Reads an amount as it was typed: "2", "2 kg" or "1½lb". Every tool's amounts pass through here.

use crate::model::{Dimension, Known, names};
use crate::problem::{Code, Problem, Result, invalid};
use crate::values::number;
use crate::values::text::quoted;

/// An amount's two parts. The figure is still text, since each argument has its own range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TypedAmount<'a> {
    pub figure: &'a str,
    pub unit: Option<&'a str>,
}

impl<'a> TypedAmount<'a> {
    /// `beside` is the unit that the line gives in an argument of its own.
    pub fn read(field: &str, typed: &'a str, beside: Option<&'a str>) -> Result<Self> {
        let Self { figure, unit } = Self::split(typed);
        if let Some((own, beside)) = unit.zip(beside)
            && !is_same_unit(own, beside)
        {
            return Err(two_units(field, typed, beside));
        }
        let unit = beside.or(unit);
        refuse_thousands(field, figure, unit)?;
        Ok(Self { figure, unit })
    }

    /// Text that is not a number and then a unit, such as "2-3 cans" or "1 lb 4 oz", is all figure.
    pub fn split(typed: &'a str) -> Self {
        let typed = typed.trim();
        let start = typed.find(|it: char| it.is_alphabetic() || it == '%');
        let parts = start.map(|at| typed.split_at(at)).filter(|(figure, unit)| {
            let is_range =
                figure.trim_start_matches(['-', '+']).contains(['-', '–', '—', '~', '+']);
            figure.contains(char::is_numeric)
                && !is_range
                && !unit.contains(|it: char| it.is_ascii_digit())
        });
        match parts {
            Some((figure, unit)) => Self { figure: figure.trim(), unit: Some(unit) },
            None => Self { figure: typed, unit: None },
        }
    }
}

pub fn is_same_unit(one: &str, other: &str) -> bool {
    match (Known::named(one), Known::named(other)) {
        (Some(one), Some(other)) => one == other,
        _ => names::fold(one) == names::fold(other) || names::same_words(one, other),
    }
}

pub fn two_units(field: &str, typed: &str, beside: &str) -> Problem {
    let (typed, beside) = (quoted(typed), quoted(beside));
    invalid(format!("{field} is {typed}, but the unit beside it is {beside}. Give one unit."))
}

/// In much of Europe, "1.000 g" is a kilogram. Nobody means a thousand kilograms or pounds.
pub fn refuse_thousands(field: &str, figure: &str, unit: Option<&str>) -> Result<()> {
    let measure = unit.and_then(Known::named).and_then(Known::measure);
    let is_large = measure.is_some_and(|it| it.dimension != Dimension::Count && !it.is_tiny());
    match figure.trim().split_once('.') {
        // Only text can end in a zero, so a JSON number such as 1.125 is never asked about.
        Some((whole, tail))
            if number::is_thousands_group(whole, tail) && tail.ends_with('0') && !is_large =>
        {
            let decimal = number::parse(field, figure)?;
            Err(Code::UnitNeeded.because(format!(
                "{field} {} could mean {decimal} or {whole}{tail}. Send one of those.",
                quoted(figure)
            )))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_may_hold_its_unit_if_it_has_one_meaning() {
        for (typed, beside, expected) in [
            ("2", None, Ok(("2", None))),
            ("2 kg", None, Ok(("2", Some("kg")))),
            ("1½lb", None, Ok(("1½", Some("lb")))),
            ("50%", None, Ok(("50", Some("%")))),
            ("2 fl oz", None, Ok(("2", Some("fl oz")))),
            ("1e3", None, Ok(("1e3", None))),
            ("1 lb 4 oz", None, Ok(("1 lb 4 oz", None))),
            ("2 kg", Some("Kilogram"), Ok(("2", Some("Kilogram")))),
            ("2 scoops", Some("Scoop"), Ok(("2", Some("Scoop")))),
            ("2 kg", Some("g"), Err(Code::InvalidArgument)),
            ("2 T", Some("t"), Err(Code::InvalidArgument)),
            ("500 g", Some("pack"), Err(Code::InvalidArgument)),
            ("1.000", None, Err(Code::UnitNeeded)),
            ("1.000 g", None, Err(Code::UnitNeeded)),
            ("2.500", Some("pieces"), Err(Code::UnitNeeded)),
            ("1.250 kg", None, Ok(("1.250", Some("kg")))),
            ("0.500 g", None, Ok(("0.500", Some("g")))),
            ("1.125", Some("g"), Ok(("1.125", Some("g")))),
        ] {
            let read = TypedAmount::read("amount", typed, beside);
            assert_eq!(
                read.map(|it| (it.figure, it.unit)).map_err(|it| it.code),
                expected,
                "{typed}"
            );
        }
    }
}

//! An ingredient's amount as recipes write it: "2", "2 tbsp", "2-3" or "to taste".

use crate::model::Known;
use crate::model::kitchen::amount_text;
use crate::model::quantity::{TypedAmount, is_same_unit};
use crate::tools::prelude::*;
use crate::values::number;

#[derive(Debug, Default, PartialEq)]
pub struct Written {
    /// If it is one figure, or the lower end of a range.
    pub amount: Option<Exact>,
    pub unit: Option<String>,
    /// All of it, to be kept if it cannot be counted.
    pub words: Option<String>,
    /// The words are a range or were given beside a figure, and are shown in its place.
    pub shows_words: bool,
    pub is_range: bool,
}

impl Written {
    pub fn read(
        amount: Option<&str>,
        amount_text: Option<&str>,
        unit: Option<&str>,
    ) -> Result<Self> {
        // 2 that is shown as "2 tbsp" is not 2 of what the stock counts.
        let unit_shown = || {
            let word = amount_text?.trim().strip_prefix(amount?.trim())?.split_whitespace().next();
            word.filter(|it| Known::named(it).is_some())
        };
        let (given, unit) = (unit.map(str::trim), unit.map(str::trim).or_else(unit_shown));
        let mut written = match amount.or(amount_text).map(str::trim) {
            Some(typed) => Self::of(typed, unit)?,
            None => {
                Self { unit: unit.map(Into::into), words: unit.map(Into::into), ..Self::default() }
            }
        };
        if let Some(text) = amount.and(amount_text).map(str::trim) {
            let figure = written.words.filter(|_| written.amount != Some(Exact::ZERO));
            let words = match figure {
                _ if text.contains(char::is_numeric) => with_unit(text, given),
                Some(figure) => format!("{figure} ({text})"),
                None => text.to_owned(),
            };
            (written.words, written.shows_words) = (Some(words), true);
        }
        let words =
            written.words.as_deref().map(|words| Plain::name("amount", words)).transpose()?;
        Ok(Self { words: words.map(String::from), ..written })
    }

    fn of(typed: &str, unit: Option<&str>) -> Result<Self> {
        if let Some((lower, _, rest)) = amount_text::range(typed)
            && !rest.contains(char::is_numeric)
        {
            let lower = Self::of(&format!("{lower}{rest}"), unit)?;
            let words = Some(with_unit(typed, unit));
            return Ok(Self { words, shows_words: true, is_range: true, ..lower });
        }
        let TypedAmount { figure, unit: own } = TypedAmount::split(typed);
        // Beside the unit tbsp, "2 heaped" names no second unit.
        let is_remark = own
            .zip(unit)
            .is_some_and(|(own, unit)| Known::named(own).is_none() && !is_same_unit(own, unit));
        let is_wordy =
            typed.split_whitespace().nth(1).is_some() || !typed.contains(char::is_numeric);
        let is_wordy = own.is_some() || (is_wordy && typed.contains(char::is_alphabetic));
        let is_rough = typed.trim_start_matches(['-', '+']).contains(['-', '–', '—', '~', '+']);
        match number::not_negative("amount", figure) {
            Ok(amount) if !is_remark => {
                let read = TypedAmount::read("amount", typed, unit)?;
                let words = Some(with_unit(typed, unit.filter(|_| own.is_none())));
                let (amount, unit) = (Some(amount), read.unit.map(Into::into));
                Ok(Self { amount, unit, words, ..Self::default() })
            }
            Err(problem) if typed.starts_with(['-', '−']) || !(is_wordy || is_rough) => {
                Err(problem)
            }
            _ => {
                let words = Some(with_unit(typed, unit));
                Ok(Self { unit: unit.map(Into::into), words, ..Self::default() })
            }
        }
    }
}

fn with_unit(typed: &str, unit: Option<&str>) -> String {
    match unit.filter(|unit| !typed.split_whitespace().any(|word| word == *unit)) {
        Some(unit) => format!("{typed} {unit}"),
        None => typed.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::exact;

    #[test]
    fn one_plain_figure_counts_and_so_does_the_lower_end_of_a_range() {
        for (typed, unit, amount, counted_in, words) in [
            ("1½", Some("cup"), Some("1.5"), Some("cup"), "1½ cup"),
            ("200g", None, Some("200"), Some("g"), "200g"),
            ("1 1/2 cups", None, Some("1.5"), Some("cups"), "1 1/2 cups"),
            ("2 kg", Some("Kilogram"), Some("2"), Some("Kilogram"), "2 kg"),
            ("2-3", Some("cloves"), Some("2"), Some("cloves"), "2-3 cloves"),
            ("2–3 cloves", Some("cloves"), Some("2"), Some("cloves"), "2–3 cloves"),
            ("2 to 3", None, Some("2"), None, "2 to 3"),
            ("2 heaped", Some("tbsp"), None, Some("tbsp"), "2 heaped tbsp"),
            ("2 x 400 g", None, None, None, "2 x 400 g"),
            ("1,500 g", None, None, None, "1,500 g"),
            ("to taste", None, None, None, "to taste"),
        ] {
            let read = Written::read(Some(typed), None, unit).unwrap();
            let found = (read.amount, read.unit.as_deref(), read.words.as_deref());
            assert_eq!(found, (amount.map(exact), counted_in, Some(words)), "{typed}");
        }
    }

    #[test]
    fn words_beside_a_figure_never_hide_it() {
        for (amount, text, words) in [
            ("2", "2-3", "2-3 tsp"),
            ("2", "heaped", "2 tsp (heaped)"),
            ("0", "to taste", "to taste"),
        ] {
            let read = Written::read(Some(amount), Some(text), Some("tsp")).unwrap();
            assert_eq!((read.amount, read.words.as_deref()), (Some(exact(amount)), Some(words)));
        }
    }

    #[test]
    fn a_figure_that_is_wrong_is_not_taken_for_words() {
        for typed in ["-2", "-2 g", "1,500", "1/0", "1e99", "1.2.3", "1.000 g"] {
            assert!(Written::read(Some(typed), None, None).is_err(), "{typed}");
        }
        assert!(Written::read(Some("2 kg"), None, Some("g")).is_err());
    }
}

//! Reads a price as it was typed: "3.49", "$3.49", "3,49 €" or "2.29 per pack".

use iso_currency::Currency;

use super::typed::{TypedAmount, is_same_unit, refuse_thousands};
use super::{Purpose, measure};
use crate::model::prices::PriceUnit;
use crate::model::stock::Entry;
use crate::model::{Household, Known, Picked, Product, Unit};
use crate::problem::{Code, Result, invalid};
use crate::values::text::quoted;
use crate::values::{Exact, number};

#[derive(Clone, Copy)]
pub struct TypedPrice<'a> {
    figure: Exact,
    /// What it is the price of, such as "pack" or "100 g".
    per: Option<&'a str>,
    says_each: bool,
}

impl<'a> TypedPrice<'a> {
    pub fn read(household: &Household, field: &str, typed: &'a str) -> Result<Self> {
        let says_each = typed.trim_end().ends_with(" each");
        let typed = typed.trim_end().trim_end_matches(" each");
        let mut parts = [" per ", "/"].into_iter().filter_map(|word| typed.split_once(word));
        let parts = parts.find(|(_, per)| per.contains(char::is_alphabetic));
        let (sum, per) = parts.map_or((typed, None), |(sum, per)| (sum, Some(per.trim())));
        Ok(Self {
            figure: number::not_negative(field, money(household, field, sum)?)?,
            per,
            says_each,
        })
    }

    /// Then it is no total.
    pub fn names_a_unit(self) -> bool {
        self.per.is_some() || self.says_each
    }

    /// Whether it is for so much, as "per 750 g" and "per piece" are and "per pack" is not.
    /// Nor is "per piece", if that is the unit whose size is `in_doubt`.
    pub fn names_an_amount_beside(self, in_doubt: Option<Known>) -> bool {
        self.per.is_some_and(|per| {
            let unit = Known::named(per).filter(|it| Some(*it) != in_doubt);
            per.contains(char::is_numeric) || unit.and_then(Known::measure).is_some()
        })
    }

    /// For a first price, which no other can check. Nobody prices one gram or ounce so high without
    /// saying so. `unit` is that of the price's line.
    pub fn require_likely(
        self,
        household: &Household,
        product: &Product,
        entry: &Entry,
        unit: Option<&str>,
    ) -> Result<()> {
        let units = &household.units;
        let of_stock = units.by_id(product.stock_unit).filter(|_| entry.price == Some(self.figure));
        let one = unit.or(of_stock.map(|it| it.name.as_str())).unwrap_or_default();
        let measure =
            Known::named(one).and_then(Known::measure).or(of_stock.and_then(Unit::measure));
        let Some(measure) = measure.filter(|it| it.is_small() && self.per.is_none()) else {
            return Ok(());
        };
        let most = if measure.is_tiny() { Exact::one_in(10) } else { Exact::ONE };
        if self.figure < most || !entry.value().exceeds(self.figure) {
            return Ok(());
        }
        let all = units.spell(entry.amount, product.stock_unit);
        Err(Code::CheckNeeded
            .because(format!("That makes {} for 1 {one} of {}.", self.figure, product.name))
            .with_advice(format!("Say what it is for, as in \"{} per {all}\".", self.figure)))
    }

    /// "Per pack" on a line of packs is per one of those, which need not be the usual pack.
    pub fn on_a_line_in(self, unit: Option<&str>) -> Self {
        let per = self.per.filter(|per| !unit.is_some_and(|it| is_same_unit(per, it)));
        Self { per, ..self }
    }

    /// `usual` gives the stock units that a price is for if it names none.
    pub fn per_stock_unit(
        self,
        household: &Household,
        picked: &Picked<'_>,
        usual: impl FnOnce() -> Result<Exact>,
    ) -> Result<Exact> {
        let Some(per) = self.per else { return Ok(self.figure / usual()?) };
        let (amount, unit) = match TypedAmount::read("The price's amount", per, None)? {
            TypedAmount { figure, unit: Some(unit) } => (number::positive("per", figure)?, unit),
            _ => (Exact::ONE, per),
        };
        let size = measure(household, picked, amount, Some(unit), Purpose::Other)?;
        Ok(self.figure / size.in_stock_units())
    }
}

/// The stock units that a `unit_price` is for where no unit is given. That of one egg is as likely
/// as that of the pack in which results show it, but nobody prices one gram.
pub fn size_of_unit_price(household: &Household, product: &Product) -> Result<Exact> {
    let shown = PriceUnit::of(household, product);
    if shown.size == Exact::ONE || household.units.is_tiny(product.stock_unit) {
        return Ok(shown.size);
    }
    let units = [shown.id, product.stock_unit];
    let [pack, one] = units.map(|unit| household.units.name_of(unit).unwrap_or_default());
    let message = format!(
        "unit_price of {} may be per {pack} or per {one}. Give the amount's unit, or write \"… per {one}\".",
        product.name
    );
    Err(household.units.ask_which(&units, message))
}

/// The figure of a sum of money, which may have Grocy's currency before or after it.
pub fn money<'a>(household: &Household, field: &str, typed: &'a str) -> Result<&'a str> {
    let is_of_mark = |it: char| !it.is_numeric() && !"+-−.,".contains(it);
    let front = typed.trim_start_matches(is_of_mark);
    let figure = front.trim_end_matches(|it: char| !it.is_numeric());
    if figure.is_empty() {
        return Ok(typed);
    }
    let marks = [typed.strip_suffix(front), front.strip_prefix(figure)].into_iter().flatten();
    let mut marks = marks.map(|it| it.trim().trim_end_matches('.')).filter(|it| !it.is_empty());
    if typed.contains(" per ") || typed.contains(" each") {
        return Err(invalid(format!(
            "{field} is for the whole amount. Give a price per unit as unit_price."
        )));
    }
    let code = household.features.currency.as_deref().unwrap_or_default();
    if let Some(other) = marks.find(|mark| !is_mark_of(code, mark)) {
        return Err(invalid(format!(
            "{field} has {}, but Grocy's currency is {}, and nothing is converted. Send the figure in that currency.",
            quoted(other),
            if code.is_empty() { "not set" } else { code }
        )));
    }
    // On an American shelf, "2/5" is two for five dollars.
    let parts = figure.split('/').map(|it| it.trim().parse::<f64>().unwrap_or_default());
    if matches!(Vec::from_iter(parts)[..], [count, sum] if count > 1.0 && sum >= count) {
        return Err(invalid(format!("{field} {} is no one sum of money.", quoted(typed)))
            .with_advice("For a multi-buy, give what the line cost as total_price."));
    }
    refuse_thousands(field, figure, None)?;
    Ok(figure)
}

/// Whether it is the currency's code, its symbol, or the last word of its English name.
fn is_mark_of(code: &str, mark: &str) -> bool {
    let mark = mark.to_lowercase();
    let is_known_as = |currency: Currency| {
        let name = currency.name().to_lowercase();
        currency.symbol().symbol.to_lowercase().trim_end_matches('.') == mark
            || name.rsplit(' ').next() == Some(mark.trim_end_matches('s'))
    };
    code.to_lowercase() == mark || Currency::from_code(code).is_some_and(is_known_as)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Features;
    use crate::model::fixture::*;
    use crate::problem::Code;

    fn paying_in(currency: &str) -> Household {
        let features = Features { currency: Some(currency.into()), ..Features::default() };
        Household { features, ..household() }
    }

    #[test]
    fn only_grocys_currency_is_taken() {
        for (currency, typed, figure) in [
            ("USD", "3.49", Some("3.49")),
            ("USD", "$3.49", Some("3.49")),
            ("USD", "$.99", Some(".99")),
            ("USD", "usd 3.49", Some("3.49")),
            ("USD", "3 dollars", Some("3")),
            ("EUR", "3,49 €", Some("3,49")),
            ("PLN", "3,49zł", Some("3,49")),
            ("DKK", "12 kr.", Some("12")),
            ("USD", "3,49 €", None),
            ("USD", "$3 CAD", None),
            ("USD", "99¢", None),
            ("EUR", "$3.49", None),
        ] {
            match (money(&paying_in(currency), "price", typed), figure) {
                (Err(problem), None) => {
                    assert!(problem.message.to_string().contains(currency), "{typed}")
                }
                (read, _) => assert_eq!(read.ok(), figure, "{typed}"),
            }
        }
    }

    #[test]
    fn a_unit_price_is_per_what_it_names_or_else_per_the_unit_that_results_show() {
        let household = paying_in("USD");
        for (id, typed, per_stock_unit) in [
            (FLOUR, "2.29", Ok("0.00229")),
            (FLOUR, "$2.29/kg", Ok("0.00229")),
            (FLOUR, "0.5 per 100 g", Ok("0.005")),
            (POTATOES, "2/5", Err(Code::InvalidArgument)),
            (EGGS, "2.29 per pack", Ok("0.229")),
            (EGGS, "0.3 per piece", Ok("0.3")),
            (EGGS, "2.29", Err(Code::UnitNeeded)),
            (FLOUR, "1.500", Err(Code::UnitNeeded)),
            (FLOUR, "2 per litre", Err(Code::NoConversion)),
            (FLOUR, "$-2", Err(Code::InvalidArgument)),
            (FLOUR, "cheap", Err(Code::InvalidArgument)),
        ] {
            let it = product(&household, id);
            let read = TypedPrice::read(&household, "unit_price", typed).and_then(|price| {
                price.per_stock_unit(&household, &(&it).into(), || {
                    size_of_unit_price(&household, &it)
                })
            });
            assert_eq!(read.map_err(|it| it.code), per_stock_unit.map(exact), "{typed}");
        }
    }
}

//! Turns an amount and a unit, as asked, into stock units.

mod bare;
mod each;
mod packs;
mod pieces;
mod price;
mod refusals;
mod typed;
mod usual;

pub use bare::{FEWEST_GRAMS, counts_grams, require_sold_unit};
pub use each::{Each, Lesson};
pub use packs::{StockedPacks, note_after_edit, noted_size};
pub use pieces::{in_whole_pieces, is_by_the_piece};
pub use price::{TypedPrice, money, size_of_unit_price};
pub use refusals::no_conversion;
pub use typed::{TypedAmount, is_same_unit, refuse_thousands, two_units};
pub use usual::{measure_or_one, usual_opening, usual_use};

use self::pieces::{is_part_of_a_pack, stands_for_singles};
use super::conversions::{Path, Source};
use super::{Household, Known, Picked, Product, Unit, names};
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Buying or listing, where a bare number often means packs.
    Buying,
    /// A scale reading, which is in the stock unit unless it names another.
    Weighing,
    Counting,
    /// Taking from stock, where `each` is only an estimate.
    Using,
    Other,
}

impl Purpose {
    pub fn or_weighing(self, is_gross: bool) -> Self {
        if is_gross { Self::Weighing } else { self }
    }
}

/// What a line says about its amount, besides the number.
#[derive(Clone, Copy, Default)]
pub struct Said<'a> {
    pub unit: Option<&'a str>,
    /// How much one `unit` is.
    pub each: Option<&'a str>,
    /// The stock in question, of which "%" is a share.
    pub stock: Option<Exact>,
    /// Its packs, where a line takes from it or counts it.
    pub packs: Option<&'a StockedPacks>,
}

/// An amount that has been converted to the product's stock unit. Only this module makes one.
#[derive(Clone, Debug)]
pub struct Quantity {
    stock: Exact,
    /// Stock units in one of the given unit.
    pub ratio: Exact,
    /// The household's unit that it was given in, if any.
    unit: Option<Id<Unit>>,
    /// It counts the packs of a code or a label.
    is_of_packs: bool,
    /// As it was asked, if that was not in stock units.
    pub asked: Option<String>,
}

impl Quantity {
    fn new(product: &Product, amount: Exact, ratio: Exact, asked: Option<String>) -> Result<Self> {
        let stock = amount * ratio;
        if !amount.is_zero() && !(Exact::CRUMB..=Exact::LARGEST).contains(&stock) {
            return Err(invalid(format!(
                "That amount of {} is too small or too large for its stock unit. Check the unit.",
                product.name
            )));
        }
        Ok(Self { stock, ratio, unit: None, is_of_packs: false, asked })
    }

    pub fn in_stock_units(&self) -> Exact {
        self.stock
    }

    /// The same amount as one pack, which is then what a unit price is for.
    pub fn into_pack(self) -> Self {
        Self { ratio: self.stock, unit: None, is_of_packs: true, ..self }
    }

    /// The stock units in one `unit`, if this very pack was counted in that.
    pub fn size_of(&self, household: &Household, unit: Id<Unit>) -> Option<Exact> {
        let is_counted = self.unit == Some(unit) || self.is_of_packs;
        (is_counted && !household.units.is_measure(unit)).then_some(self.ratio)
    }

    /// In stock units, but exactly `known` if this is how that is shown in the unit given.
    pub fn or_exactly(&self, known: Exact) -> Exact {
        let is_as_shown = (known / self.ratio).shown() == self.stock / self.ratio;
        let is_meant = is_as_shown || known.is_same_as(self.stock);
        // 0 always means none, and nothing else does.
        if is_meant && known.is_zero() == self.stock.is_zero() { known } else { self.stock }
    }

    /// The unit to store beside it: the one it was given in, if Grocy's pages convert that alike.
    pub fn display_unit(&self, household: &Household, product: &Product) -> Id<Unit> {
        let is_understood = |unit: &Id<Unit>| {
            *unit != product.stock_unit
                && household.conversions.grocy_agrees(product, *unit, self.ratio)
        };
        self.unit.filter(is_understood).unwrap_or(product.stock_unit)
    }
}

pub fn measure(
    household: &Household,
    picked: &Picked<'_>,
    amount: Exact,
    unit: Option<&str>,
    purpose: Purpose,
) -> Result<Quantity> {
    measure_as_said(household, picked, amount, Said { unit, ..Said::default() }, purpose)
}

pub fn measure_as_said(
    household: &Household,
    picked: &Picked<'_>,
    amount: Exact,
    said: Said<'_>,
    purpose: Purpose,
) -> Result<Quantity> {
    let quantity = measure_usual(household, picked, amount, said, purpose)?;
    let is_all = said.unit.is_none() && said.stock.is_some_and(|it| it.is_same_as(quantity.stock));
    match said.packs.filter(|_| said.each.is_none() && !is_all && purpose != Purpose::Weighing) {
        Some(packs) => quantity.in_packs_of(household, picked.product, packs),
        None => Ok(quantity),
    }
}

fn measure_usual(
    household: &Household,
    picked: &Picked<'_>,
    amount: Exact,
    said: Said<'_>,
    purpose: Purpose,
) -> Result<Quantity> {
    let (product, unit) = (picked.product, said.unit.map(str::trim));
    match (unit, said.each) {
        (Some(typed), None) if is_share(household, typed) => share(product, amount, said.stock),
        (Some(typed), Some(_)) if is_figurative(household, typed) => {
            Err(invalid(format!("each does not go with the unit {typed}. Leave one of them out.")))
        }
        (_, Some(each)) => {
            let each = Each::read(each)?;
            let is_real = purpose == Purpose::Using
                && said.packs.is_some_and(|it| each.is_of(household, product, unit, it));
            each.measure(
                household,
                product,
                (amount, unit),
                if is_real { Purpose::Counting } else { purpose },
            )
        }
        (Some(typed), _) if typed.eq_ignore_ascii_case("barcode") => {
            packs(household, picked, amount)
        }
        (Some(typed), _)
            if purpose == Purpose::Buying && is_part_of_a_pack(household, product, typed) =>
        {
            Err(bare::ask_about_pieces(household, product))
        }
        (Some(typed), _) => match source(household, product, typed)? {
            Some(Source::Stored(unit)) if said.stock.is_some() && !amount.is_zero() => {
                refusals::doubt_placeholder(household, product, unit)?;
                measure_in(household, product, amount, unit)
            }
            Some(Source::Stored(unit)) => measure_in(household, product, amount, unit),
            Some(built_in) => {
                let ratio = trusted(household, product, built_in, product.stock_unit)
                    .ok_or_else(|| refusals::unconverted(household, product, typed))?;
                Quantity::new(product, amount, ratio, Some(format!("{amount} {typed}")))
            }
            None => Err(refusals::unknown_unit(household, product, typed)),
        },
        (None, _) if purpose == Purpose::Weighing => {
            Quantity::new(product, amount, Exact::ONE, None)
        }
        (None, _) => {
            bare::check(household, picked, amount)?;
            if purpose == Purpose::Using {
                bare::require_no_pieces(household, product, amount)?;
            }
            Quantity::new(product, amount, Exact::ONE, None)
        }
    }
}

/// For a line that has another problem, so that one about its unit comes in the same answer.
pub fn check_unit(
    household: &Household,
    picked: &Picked<'_>,
    unit: Option<&str>,
    each: Option<&str>,
) -> Result<()> {
    let said = Said { unit, each, stock: Some(Exact::whole(100)), packs: None };
    match unit.or(each) {
        Some(_) => measure_as_said(household, picked, Exact::ONE, said, Purpose::Other).map(drop),
        None => Ok(()),
    }
}

/// The household's unit of that name, or else a built-in one.
fn source(household: &Household, product: &Product, typed: &str) -> Result<Option<Source>> {
    if stands_for_singles(household, product, typed) {
        return Ok(Some(product.stock_unit.into()));
    }
    let works = |unit: &Unit| path(household, product, unit.id, product.stock_unit).is_some();
    let stored = household.units.look_up_among(typed, works)?.map(|unit| unit.id.into());
    Ok(stored.or_else(|| Known::named(typed)?.measure().map(Source::BuiltIn)))
}

pub fn is_share(household: &Household, unit: &str) -> bool {
    ["%", "percent", "prozent", "pourcent", "procent"].contains(&names::fold(unit).as_str())
        && household.units.namesakes(unit).is_empty()
}

/// "%" and "barcode" stand for an amount, and are never stored as units.
pub fn is_figurative(household: &Household, unit: &str) -> bool {
    is_share(household, unit) || unit.trim().eq_ignore_ascii_case("barcode")
}

fn share(product: &Product, percent: Exact, stock: Option<Exact>) -> Result<Quantity> {
    let stock = stock.ok_or_else(|| {
        invalid("\"%\" is a share of what is in stock, which does not apply here. Name a unit.")
    })?;
    if percent > Exact::whole(100) {
        return Err(invalid(format!("A share is 100% at most, not {percent}%.")));
    }
    let asked = Some(format!("{percent}%"));
    Quantity::new(product, stock * percent * Exact::one_in(100), Exact::ONE, asked)
}

fn packs(household: &Household, picked: &Picked<'_>, amount: Exact) -> Result<Quantity> {
    let (size, unit) = picked.barcode.and_then(|it| it.pack(picked.product)).ok_or_else(|| {
        invalid("unit \"barcode\" needs the product given by a barcode that has a pack size. Name a unit instead.")
    })?;
    let (product, asked) =
        (picked.product, format!("{amount} × {}", household.units.spell(size, unit)));
    let ratio = size * ratio(household, product, unit, product.stock_unit)?;
    Ok(Quantity { is_of_packs: true, ..Quantity::new(product, amount, ratio, Some(asked))? })
}

pub fn measure_in(
    household: &Household,
    product: &Product,
    amount: Exact,
    unit: Id<Unit>,
) -> Result<Quantity> {
    let ratio = ratio(household, product, unit, product.stock_unit)?;
    let asked = (unit != product.stock_unit).then(|| household.units.spell(amount, unit));
    Ok(Quantity { unit: Some(unit), ..Quantity::new(product, amount, ratio, asked)? })
}

/// The pack that its barcode names, or else one purchase unit.
pub fn one_pack(household: &Household, picked: &Picked<'_>) -> Result<Quantity> {
    match picked.pack() {
        Some(_) => packs(household, picked, Exact::ONE),
        None => measure_in(household, picked.product, Exact::ONE, picked.product.purchase_unit),
    }
}

/// Warns of a 1:1 factor, and refuses one that cannot be true.
pub fn ratio(
    household: &Household,
    product: &Product,
    from: Id<Unit>,
    to: Id<Unit>,
) -> Result<Exact> {
    trusted(household, product, from.into(), to)
        .ok_or_else(|| no_conversion(household, product, from, to))
}

fn trusted(household: &Household, product: &Product, from: Source, to: Id<Unit>) -> Option<Exact> {
    let path = path(household, product, from, to)?;
    if let Some((one, other)) = path.doubtful {
        let [one, other] = [one, other].map(|unit| household.units.spell(Exact::ONE, unit));
        household.notes.warn_of(
            "Grocy's conversion may be its placeholder, and each on a purchase gives the real size",
            format!("{} ({one} = {other})", product.name),
        );
    }
    Some(path.ratio)
}

/// Metric multiples are exact, whatever the conversions say.
pub fn path(
    household: &Household,
    product: &Product,
    from: impl Into<Source>,
    to: Id<Unit>,
) -> Option<Path> {
    let from = from.into();
    let fixed = match from {
        Source::Stored(from) => household.units.fixed_ratio(from, to),
        Source::BuiltIn(_) => None,
    };
    if let Some(ratio) = fixed {
        return Some(Path { ratio, doubtful: None });
    }
    let path = household.conversions.path(household, Some(product.id), from, to)?;
    // Grocy puts placeholders only between the units that are set on the product.
    let own = [
        Some(product.stock_unit),
        Some(product.purchase_unit),
        product.consume_unit,
        product.price_unit,
    ];
    let is_own = |unit: Id<Unit>| own.contains(&Some(unit));
    Some(Path {
        doubtful: path.doubtful.filter(|(one, other)| is_own(*one) && is_own(*other)),
        ..path
    })
}

/// An amount of stock in the unit wanted. Without a real conversion, only the stock unit tells the truth.
pub fn expressed(
    household: &Household,
    product: &Product,
    stock: Exact,
    unit: Id<Unit>,
) -> (Exact, Id<Unit>) {
    let path = path(household, product, product.stock_unit, unit);
    path.map_or((stock, product.stock_unit), |path| (stock * path.ratio, unit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;
    use crate::model::{Features, products};
    use crate::problem::Code;

    fn measured(
        amount: &str,
        unit: Option<&str>,
        reference: &str,
        purpose: Purpose,
    ) -> std::result::Result<Exact, Code> {
        let household = household();
        let picked = products::find(&household, reference).unwrap();
        measure(&household, &picked, exact(amount), unit, purpose)
            .map(|it| it.in_stock_units())
            .map_err(|it| it.code)
    }

    #[test]
    fn an_amount_is_converted_to_the_stock_unit() {
        for (amount, unit, reference, expected) in [
            ("250", "g", "Sugar", Ok("0.25")),
            ("0.5", "kg", "Sugar", Ok("0.5")),
            ("2", "kg", "Flour", Ok("2000")),
            ("500", "grams", "Potatoes", Ok("0.5")),
            ("750", "ml", "Olive oil", Ok("0.75")),
            ("1/3", "packs", "Eggs", Ok("10/3")),
            ("2", "barcode", "2000000000251", Ok("5000")),
            ("1", "barcode", "Flour", Err(Code::InvalidArgument)),
            ("1", "pack", "Saffron", Err(Code::NoConversion)),
            ("1", "ml", "Flour", Err(Code::NoConversion)),
            ("1", "lb", "Potatoes", Ok("0.45359237")),
            ("8", "oz", "Sugar", Ok("0.226796185")),
            ("2", "EL", "Olive oil", Ok("0.03")),
            ("1/2", "dozen", "Eggs", Ok("6")),
            ("1", "dozen", "Sugar", Err(Code::NoConversion)),
            ("1", "cup", "Flour", Err(Code::NoConversion)),
            ("50", "%", "Flour", Err(Code::InvalidArgument)),
            ("1", "bushel", "Flour", Err(Code::NoMatch)),
            ("1000000000", "kg", "Flour", Err(Code::InvalidArgument)),
        ] {
            assert_eq!(
                measured(amount, Some(unit), reference, Purpose::Other),
                expected.map(exact),
                "{amount} {unit} {reference}"
            );
        }
    }

    #[test]
    fn the_currency_decides_the_size_of_a_cup() {
        for (currency, litres) in [("USD", "0.2365882365"), ("EUR", "0.25")] {
            let features = Features { currency: Some(currency.into()), ..Features::default() };
            let household = Household { features, ..household() };
            let oil = products::find(&household, "Olive oil").unwrap();
            let cup = measure(&household, &oil, Exact::ONE, Some("cup"), Purpose::Other).unwrap();
            assert_eq!(cup.in_stock_units(), exact(litres));
        }
    }

    #[test]
    fn a_bare_number_counts_stock_units_unless_packs_are_likely() {
        for (reference, purpose, is_asked_about) in [
            ("Eggs", Purpose::Buying, false),
            ("Flour", Purpose::Other, true),
            ("Flour", Purpose::Weighing, false),
            ("Potatoes", Purpose::Weighing, false),
            ("Flour", Purpose::Buying, true),
            ("2000000000251", Purpose::Other, true),
        ] {
            let expected = if is_asked_about { Err(Code::UnitNeeded) } else { Ok(exact("2")) };
            assert_eq!(measured("2", None, reference, purpose), expected, "{reference}");
        }
    }

    #[test]
    fn no_amount_is_one_but_never_one_gram() {
        let household = household();
        for (id, expected) in [(EGGS, Some("1")), (FLOUR, Some("1000")), (CHIPS, None)] {
            let one = measure_or_one(&household, &(&product(&household, id)).into(), None, None);
            assert_eq!(one.ok().map(|it| it.in_stock_units()), expected.map(exact));
        }
    }

    #[test]
    fn a_unit_is_kept_for_display_only_if_grocy_converts_it() {
        let household = household();
        for (id, unit, shown_in) in [(EGGS, PACK, PACK), (FLOUR, KILOGRAM, GRAM)] {
            let it = product(&household, id);
            assert_eq!(
                measure_in(&household, &it, Exact::ONE, unit)
                    .unwrap()
                    .display_unit(&household, &it),
                shown_in
            );
        }
    }
}

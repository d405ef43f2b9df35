//! Turns an amount and a unit, as asked, into stock units.

use serde::Serialize;

use super::conversions::Path;
use super::units::Metric;
use super::{Master, Picked, Product, Unit};
use crate::problem::{Code, Problem, Result, invalid};
use crate::values::{Exact, Id};

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Buying or listing, where a bare number often means packs.
    Buying,
    Other,
}

/// An amount that has been converted to the product's stock unit. Only this module makes one.
#[derive(Clone, Debug)]
pub struct Quantity {
    stock: Exact,
    /// Stock units in one of the given unit.
    pub ratio: Exact,
    /// The household's unit that it was given in, if any.
    unit: Option<Id<Unit>>,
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
        Ok(Self { stock, ratio, unit: None, asked })
    }

    pub fn in_stock_units(&self) -> Exact {
        self.stock
    }

    /// In stock units, but exactly `known` if this is how that is shown in the unit given.
    pub fn or_exactly(&self, known: Exact) -> Exact {
        let is_as_shown = (known / self.ratio).shown() == self.stock / self.ratio;
        let is_meant = is_as_shown || known.is_same_as(self.stock);
        // 0 always means none, and nothing else does.
        if is_meant && known.is_zero() == self.stock.is_zero() { known } else { self.stock }
    }

    /// The unit to store beside it: the one it was given in, if Grocy's pages convert that alike.
    pub fn display_unit(&self, master: &Master, product: &Product) -> Id<Unit> {
        let is_understood = |unit: &Id<Unit>| {
            *unit != product.stock_unit
                && master.conversions.grocy_agrees(product, *unit, self.ratio)
        };
        self.unit.filter(is_understood).unwrap_or(product.stock_unit)
    }
}

pub fn measure(
    master: &Master,
    picked: &Picked<'_>,
    amount: Exact,
    unit: Option<&str>,
    purpose: Purpose,
) -> Result<Quantity> {
    let (product, units) = (picked.product, &master.units);
    let Some(typed) = unit.map(str::trim) else {
        if !amount.is_zero() {
            refuse_bare_number(master, picked, purpose)?;
        }
        return Quantity::new(product, amount, Exact::ONE, None);
    };
    let to_stock = |unit| ratio(master, product, unit, product.stock_unit);
    if typed.eq_ignore_ascii_case("barcode") {
        let (size, unit) = picked.pack().ok_or_else(|| {
            invalid("unit \"barcode\" needs the product given by a barcode that has a pack size. Name a unit instead.")
        })?;
        let asked = format!("{amount} × {}", units.spell(size, unit));
        return Quantity::new(product, amount, size * to_stock(unit)?, Some(asked));
    }
    match (units.find_unit(typed), Metric::named(typed)) {
        (Ok(unit), _) => measure_in(master, product, amount, unit.id),
        // A metric unit that the household lacks converts through one that it has.
        (Err(_), Some(metric)) => {
            let kin = units.iter().find_map(|unit| Some((unit.id, metric.ratio_to(unit.metric?)?)));
            let (unit, multiple) =
                kin.ok_or_else(|| no_conversion_from(master, product, typed, product.stock_unit))?;
            Quantity::new(
                product,
                amount,
                multiple * to_stock(unit)?,
                Some(format!("{amount} {typed}")),
            )
        }
        (Err(problem), None) => Err(problem),
    }
}

pub fn measure_in(
    master: &Master,
    product: &Product,
    amount: Exact,
    unit: Id<Unit>,
) -> Result<Quantity> {
    let ratio = ratio(master, product, unit, product.stock_unit)?;
    let asked = (unit != product.stock_unit).then(|| master.units.spell(amount, unit));
    Ok(Quantity { unit: Some(unit), ..Quantity::new(product, amount, ratio, asked)? })
}

/// The pack that its barcode names, or else one purchase unit.
pub fn one_pack(master: &Master, picked: &Picked<'_>) -> Result<Quantity> {
    match picked.pack() {
        Some(_) => measure(master, picked, Exact::ONE, Some("barcode"), Purpose::Buying),
        None => measure_in(master, picked.product, Exact::ONE, picked.product.purchase_unit),
    }
}

/// For a call that may leave the amount out. Nobody means one gram: then one is a pack of it.
pub fn measure_or_one(
    master: &Master,
    picked: &Picked<'_>,
    amount: Option<Exact>,
    unit: Option<&str>,
) -> Result<Quantity> {
    let (product, units) = (picked.product, &master.units);
    if amount.is_some() || unit.is_some() || !units.is_measure(product.stock_unit) {
        return measure(master, picked, amount.unwrap_or(Exact::ONE), unit, Purpose::Other);
    }
    if picked.pack().is_none()
        && units.metric_of(product.purchase_unit).is_some_and(Metric::is_tiny)
    {
        let message =
            format!("{} has no pack size. Say how much, with amount and unit.", product.name);
        return Err(units.ask_which(&[product.stock_unit], message));
    }
    one_pack(master, picked)
}

/// Warns of a 1:1 factor, and refuses one that cannot be true.
pub fn ratio(master: &Master, product: &Product, from: Id<Unit>, to: Id<Unit>) -> Result<Exact> {
    let path =
        path(master, product, from, to).ok_or_else(|| no_conversion(master, product, from, to))?;
    if let Some((one, other)) = path.doubtful {
        let [one, other] = [one, other].map(|unit| master.units.spell(Exact::ONE, unit));
        master.notes.warn(format!(
            "{}: Grocy says {one} = {other}, which may be its placeholder. Check that.",
            product.name
        ));
    }
    Ok(path.ratio)
}

/// Looks at the conversions only where the units themselves do not settle it.
pub fn path(master: &Master, product: &Product, from: Id<Unit>, to: Id<Unit>) -> Option<Path> {
    match master.units.fixed_ratio(from, to) {
        Some(ratio) => Some(Path { ratio, doubtful: None }),
        None => master.conversions.path(&master.units, Some(product.id), from, to),
    }
}

/// An amount of stock in the unit wanted. Without a real conversion, only the stock unit tells the truth.
pub fn expressed(
    master: &Master,
    product: &Product,
    stock: Exact,
    unit: Id<Unit>,
) -> (Exact, Id<Unit>) {
    let path = path(master, product, product.stock_unit, unit);
    path.map_or((stock, product.stock_unit), |path| (stock * path.ratio, unit))
}

pub fn no_conversion(master: &Master, product: &Product, from: Id<Unit>, to: Id<Unit>) -> Problem {
    no_conversion_from(master, product, &master.units.name_of(from).unwrap_or_default(), to)
}

fn no_conversion_from(master: &Master, product: &Product, from: &str, to: Id<Unit>) -> Problem {
    let name = |unit: Id<Unit>| master.units.name_of(unit).unwrap_or_default();
    let (of, to) = (&product.name, name(to));
    Code::NoConversion.because(match master.conversions.placeholder(&master.units, product) {
        Some(row) => format!(
            "{of} has no real conversion from {from} to {to}: \"1 {} = 1 {}\" is Grocy's placeholder. Ask for the true \
             factor and set it with record_update (quantity_unit_conversions {}).",
            name(row.from),
            name(row.to),
            if row.id.is_planned() { "of the product that is copied".into() } else { row.id.reference() }
        ),
        None => format!(
            "{of} has no conversion from {from} to {to}. Give the amount in {to}, or add one with record_create \
             (quantity_unit_conversions)."
        ),
    })
}

fn refuse_bare_number(master: &Master, picked: &Picked<'_>, purpose: Purpose) -> Result<()> {
    #[derive(Serialize)]
    struct Reading {
        id: Option<Id<Unit>>,
        name: String,
    }
    let (product, units) = (picked.product, &master.units);
    let (cause, other) = match picked.pack() {
        Some((size, unit)) if (size, unit) != (Exact::ONE, product.stock_unit) => {
            (format!("That barcode is a pack of {}", units.spell(size, unit)), "barcode".to_owned())
        }
        _ if purpose == Purpose::Buying
            && product.purchase_unit != product.stock_unit
            && units.is_measure(product.stock_unit) =>
        {
            let purchase_unit = units.name_of(product.purchase_unit).unwrap_or_default();
            (format!("{} is bought by the {purchase_unit}", product.name), purchase_unit)
        }
        _ => return Ok(()),
    };
    let name = units.name_of(product.stock_unit).unwrap_or_default();
    let message = format!("{cause}, but stock is counted in {name}. Say which with unit.");
    let readings =
        [Reading { id: None, name: other }, Reading { id: Some(product.stock_unit), name }];
    Err(Code::UnitNeeded.because(message).with("candidates", readings))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;
    use crate::model::products;

    fn measured(
        amount: &str,
        unit: Option<&str>,
        reference: &str,
        purpose: Purpose,
    ) -> std::result::Result<Exact, Code> {
        let master = household();
        let picked = products::find(&master, reference).unwrap();
        measure(&master, &picked, exact(amount), unit, purpose)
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
    fn a_bare_number_counts_stock_units_unless_packs_are_likely() {
        for (reference, purpose, is_asked_about) in [
            ("Eggs", Purpose::Buying, false),
            ("Flour", Purpose::Other, false),
            ("Flour", Purpose::Buying, true),
            ("2000000000251", Purpose::Other, true),
        ] {
            let expected = if is_asked_about { Err(Code::UnitNeeded) } else { Ok(exact("2")) };
            assert_eq!(measured("2", None, reference, purpose), expected, "{reference}");
        }
    }

    #[test]
    fn no_amount_is_one_but_never_one_gram() {
        let master = household();
        for (id, expected) in [(EGGS, Some("1")), (FLOUR, Some("1000")), (CHIPS, None)] {
            let one = measure_or_one(&master, &(&product(&master, id)).into(), None, None);
            assert_eq!(one.ok().map(|it| it.in_stock_units()), expected.map(exact));
        }
    }

    #[test]
    fn a_unit_is_kept_for_display_only_if_grocy_converts_it() {
        let master = household();
        for (id, unit, shown_in) in [(EGGS, PACK, PACK), (FLOUR, KILOGRAM, GRAM)] {
            let it = product(&master, id);
            assert_eq!(
                measure_in(&master, &it, Exact::ONE, unit).unwrap().display_unit(&master, &it),
                shown_in
            );
        }
    }
}

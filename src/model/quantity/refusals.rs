//! Refusals about a unit. Each says which units would work, and how `each` teaches another.

use super::path;
use crate::model::{Dimension, Household, Known, Named, Product, Unit};
use crate::problem::{Code, Problem, Result};
use crate::values::text::{clipped, quoted};
use crate::values::{Exact, Id};

fn working_units<'a>(household: &'a Household, product: &Product) -> Vec<&'a Unit> {
    let works = |unit: &&Unit| path(household, product, unit.id, product.stock_unit).is_some();
    household.units.iter().filter(works).collect()
}

fn has_dimension(units: &[&Unit], dimension: Dimension) -> bool {
    units.iter().any(|unit| unit.measure().is_some_and(|it| it.dimension == dimension))
}

fn ways_out(household: &Household, product: &Product, from: &str) -> String {
    let units = working_units(household, product);
    let any = [(Dimension::Mass, "any weight"), (Dimension::Volume, "any volume")];
    let any = any.into_iter().filter(|(dimension, _)| has_dimension(&units, *dimension));
    let names = units.iter().map(|unit| unit.name.as_str()).chain(any.map(|(_, words)| words));
    let working = format!("These work: {}.", names.collect::<Vec<_>>().join(", "));
    if !household.arguments.each {
        return working;
    }
    let (from, to) =
        (clipped(from, 40), household.units.name_of(product.stock_unit).unwrap_or_default());
    format!("{working} Or say how much one {from} is, with each: \"… {to}\".")
}

pub(super) fn unknown_unit(household: &Household, product: &Product, typed: &str) -> Problem {
    let candidates: Vec<_> =
        working_units(household, product).into_iter().map(Named::brief).collect();
    let (name, ways) = (&product.name, ways_out(household, product, typed));
    Code::NoMatch
        .because(format!("No unit is named {}, for {name}.", quoted(typed)))
        .with_advice(ways)
        .with("candidates", candidates)
}

pub fn no_conversion(
    household: &Household,
    product: &Product,
    from: Id<Unit>,
    to: Id<Unit>,
) -> Problem {
    let name = |unit: Id<Unit>| household.units.name_of(unit).unwrap_or_default();
    match to == product.stock_unit {
        true => unconverted(household, product, &name(from)),
        false => Code::NoConversion.because(cause(household, product, &name(from), &name(to))),
    }
}

/// For a unit that has no way to the stock unit.
pub(super) fn unconverted(household: &Household, product: &Product, from: &str) -> Problem {
    let to = household.units.name_of(product.stock_unit).unwrap_or_default();
    let (cause, ways) = (cause(household, product, from, &to), ways_out(household, product, from));
    let is_ounce = Known::named(from) == Known::named("oz");
    let takes_volumes = has_dimension(&working_units(household, product), Dimension::Volume);
    let liquid = if is_ounce && takes_volumes { "For a liquid, say fl oz." } else { "" };
    Code::NoConversion.because(cause).with_advice(ways).with_advice(liquid)
}

fn cause(household: &Household, product: &Product, from: &str, to: &str) -> String {
    let (of, name) = (&product.name, |unit| household.units.name_of(unit).unwrap_or_default());
    match household.conversions.placeholder(&household.units, product) {
        Some(row) => format!(
            "{of} has no real conversion from {from} to {to}: \"1 {} = 1 {}\" is Grocy's placeholder. \
             record_update (quantity_unit_conversions {}) sets the true factor.",
            name(row.from),
            name(row.to),
            if row.id.is_planned() {
                "of the product that is copied".into()
            } else {
                row.id.reference()
            }
        ),
        None => format!(
            "{of} has no conversion from {from} to {to}; record_create (quantity_unit_conversions) adds one."
        ),
    }
}

/// Grocy makes any pack hold one by itself, so stock is not booked by that factor alone.
pub(super) fn doubt_placeholder(
    household: &Household,
    product: &Product,
    unit: Id<Unit>,
) -> Result<()> {
    let way = path(household, product, unit, product.stock_unit);
    let Some((one, other)) = way.and_then(|it| it.doubtful) else { return Ok(()) };
    let [one, other] = [one, other].map(|unit| household.units.spell(Exact::ONE, unit));
    Err(Code::UnitNeeded
        .because(format!(
            "{}: Grocy has {one} = {other}, which may be its placeholder.",
            product.name
        ))
        .with_advice("Say with each what one really holds, or give the amount in the stock unit."))
}

//! Refusals about a unit. Each says which units would work, and how `each` teaches another.

use super::path;
use crate::model::{Dimension, Known, Master, Named, Product, Unit};
use crate::problem::{Code, Problem};
use crate::values::Id;
use crate::values::text::{clipped, quoted};

fn working_units<'a>(master: &'a Master, product: &Product) -> Vec<&'a Unit> {
    let works = |unit: &&Unit| path(master, product, unit.id, product.stock_unit).is_some();
    master.units.iter().filter(works).collect()
}

fn ways_out(master: &Master, product: &Product, from: &str) -> String {
    let units = working_units(master, product);
    let any = [(Dimension::Mass, "any weight"), (Dimension::Volume, "any volume")];
    let any = any.into_iter().filter(|(dimension, _)| {
        units.iter().any(|unit| unit.measure().is_some_and(|it| it.dimension == *dimension))
    });
    let names = units.iter().map(|unit| unit.name.as_str()).chain(any.map(|(_, words)| words));
    let working = format!("These work: {}.", names.collect::<Vec<_>>().join(", "));
    if !master.may_advise("each") {
        return working;
    }
    let (from, to) =
        (clipped(from, 40), master.units.name_of(product.stock_unit).unwrap_or_default());
    format!("{working} Or say how much one {from} is, with each: \"… {to}\".")
}

pub(super) fn unknown_unit(master: &Master, product: &Product, typed: &str) -> Problem {
    let candidates: Vec<_> = working_units(master, product).into_iter().map(Named::brief).collect();
    let (name, ways) = (&product.name, ways_out(master, product, typed));
    Code::NoMatch
        .because(format!("No unit is named {}, for {name}. {ways}", quoted(typed)))
        .with("candidates", candidates)
}

pub fn no_conversion(master: &Master, product: &Product, from: Id<Unit>, to: Id<Unit>) -> Problem {
    let name = |unit: Id<Unit>| master.units.name_of(unit).unwrap_or_default();
    match to == product.stock_unit {
        true => unconverted(master, product, &name(from)),
        false => Code::NoConversion.because(cause(master, product, &name(from), &name(to))),
    }
}

/// For a unit that has no way to the stock unit.
pub(super) fn unconverted(master: &Master, product: &Product, from: &str) -> Problem {
    let to = master.units.name_of(product.stock_unit).unwrap_or_default();
    let (cause, ways) = (cause(master, product, from, &to), ways_out(master, product, from));
    let is_ounce = Known::named(from) == Known::named("oz");
    let liquid =
        if is_ounce && ways.contains("any volume") { " For a liquid, say fl oz." } else { "" };
    Code::NoConversion.because(format!("{cause} {ways}{liquid}"))
}

fn cause(master: &Master, product: &Product, from: &str, to: &str) -> String {
    let (of, name) = (&product.name, |unit| master.units.name_of(unit).unwrap_or_default());
    match master.conversions.about(product.id).placeholder(&master.units, product) {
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

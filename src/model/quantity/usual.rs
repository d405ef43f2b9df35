//! The amounts that Grocy's pages offer, for a line that gives none.

use super::{Purpose, Quantity, measure, measure_in, one_pack};
use crate::model::{Household, Picked, Product};
use crate::problem::Result;
use crate::values::Exact;

/// An amount, and the setting that gave it.
pub type Usual = (Quantity, &'static str);

/// Never more than is `there`.
fn quick(product: &Product, amount: Exact, there: Exact) -> Result<Quantity> {
    Quantity::new(product, there.unless_zero().unwrap_or(amount).min(amount), Exact::ONE, None)
}

/// `None` if all is as Grocy comes, since one stock unit would be a guess.
pub fn usual_use(household: &Household, product: &Product, there: Exact) -> Result<Option<Usual>> {
    if let Some(amount) = product.quick_consume {
        return Ok(Some((quick(product, amount, there)?, "amount: the quick consume amount")));
    }
    let unit = product.consume_unit.unwrap_or(product.stock_unit);
    let amount = Some(household.settings.consume_amount).filter(|it| *it > Exact::ZERO);
    let Some(amount) = amount.filter(|it| (*it, unit) != (Exact::ONE, product.stock_unit)) else {
        return Ok(None);
    };
    Ok(Some((
        measure_in(household, product, amount, unit)?,
        "amount: the default, in the consume unit",
    )))
}

/// A barcode's own pack comes first.
pub fn usual_opening(picked: &Picked<'_>, closed: Exact) -> Result<Option<Usual>> {
    let Some(amount) = picked.product.quick_open.filter(|_| picked.pack().is_none()) else {
        return Ok(None);
    };
    Ok(Some((quick(picked.product, amount, closed)?, "amount: the quick open amount")))
}

/// For a call that may leave the amount out. Nobody means one gram: then one is a pack of it.
pub fn measure_or_one(
    household: &Household,
    picked: &Picked<'_>,
    amount: Option<Exact>,
    unit: Option<&str>,
) -> Result<Quantity> {
    let (product, units) = (picked.product, &household.units);
    // A pint is one thing, unless it comes by the bottle.
    let is_poured = units.is_measure(product.stock_unit)
        || !units.counts_things(product.stock_unit) && units.counts_things(product.purchase_unit);
    if amount.is_some() || unit.is_some() || !is_poured {
        return measure(household, picked, amount.unwrap_or(Exact::ONE), unit, Purpose::Other);
    }
    if picked.pack().is_some() || !units.is_measure(product.purchase_unit) {
        return one_pack(household, picked);
    }
    let own = household.conversions.of(Some(product.id)).iter().map(|row| row.from);
    let mut packs = Vec::from_iter(own.filter(|unit| units.measure_of(*unit).is_none()));
    packs.sort_by_key(|it| *it);
    packs.dedup();
    match packs[..] {
        [pack] => measure_in(household, product, Exact::ONE, pack),
        [] if !units.is_small(product.purchase_unit) => one_pack(household, picked),
        _ => {
            let message = format!(
                "{} has no usual pack size. Say how much, with amount and unit.",
                product.name
            );
            Err(units.ask_which(&[packs, vec![product.stock_unit]].concat(), message))
        }
    }
}

//! What a number with no unit counts, and when it is asked about.

use serde::Serialize;

use super::path;
use super::pieces::piece_of;
use crate::model::{Dimension, Household, Known, Picked, Product, Unit};
use crate::problem::{Code, Problem, Result};
use crate::values::{Exact, Id};

/// Below this, a number is as likely to count packs or pieces as grams or millilitres.
pub const FEWEST_GRAMS: Exact = Exact::whole(25);

/// From here on, a number is as likely to be grams or millilitres as packs.
const MOST_PACKS: Exact = Exact::whole(50);

/// Whether a number with no unit is taken as that many grams or millilitres.
pub fn counts_grams(household: &Household, product: &Product, amount: Exact) -> bool {
    household.units.is_tiny(product.stock_unit) && amount >= FEWEST_GRAMS
}

/// Passes if the number counts stock units. "2 bananas" are not 2 kg, and "1 flour" is not 1 g.
pub(super) fn check(household: &Household, picked: &Picked<'_>, amount: Exact) -> Result<()> {
    let (product, units) = (picked.product, &household.units);
    match picked.pack() {
        _ if amount.is_zero() => Ok(()),
        Some((size, unit)) if (size, unit) != (Exact::ONE, product.stock_unit) => {
            let cause = format!("That barcode is a pack of {}", units.spell(size, unit));
            Err(ask(household, product, &cause, Some("barcode".into())))
        }
        _ if !units.is_measure(product.stock_unit) && may_be_grams(household, product, amount) => {
            Err(ask(
                household,
                product,
                &format!("{amount} of {} may be grams or millilitres", product.name),
                None,
            ))
        }
        _ if !units.is_measure(product.stock_unit) || counts_grams(household, product, amount) => {
            Ok(())
        }
        _ => {
            let cause = format!("{amount} of {} may be packs or pieces", product.name);
            Err(ask(household, product, &cause, units.name_of(pack_of(household, product))))
        }
    }
}

/// Two tea bags are used, and not two boxes, where the household has said what a box holds.
pub(super) fn require_no_pieces(
    household: &Household,
    product: &Product,
    amount: Exact,
) -> Result<()> {
    let piece = piece_of(household, product, product.stock_unit);
    let is_whole = amount.as_whole().is_some() && household.units.counts_things(product.stock_unit);
    let Some(piece) = piece.filter(|_| is_whole) else { return Ok(()) };
    let cause = format!("{amount} of {} may be pieces", product.name);
    Err(ask(household, product, &cause, Some(piece.name.clone())))
}

/// For the first goods that come in. A recipe may have made the product by the spoon or the clove.
pub fn require_sold_unit(household: &Household, product: &Product) -> Result<()> {
    let known = household.units.by_id(product.stock_unit).and_then(|it| it.known);
    if !household.units.is_spoon(product.stock_unit) && !known.is_some_and(Known::is_a_part) {
        return Ok(());
    }
    Err(ask(household, product, &format!("{} was never stocked", product.name), None))
}

/// 250 of milk are no bottles, but 100 dishwasher tabs are pieces.
fn may_be_grams(household: &Household, product: &Product, amount: Exact) -> bool {
    let units = &household.units;
    let is_by_the_piece =
        units.measure_of(product.stock_unit).is_some_and(|it| it.dimension == Dimension::Count);
    let mut own = household.conversions.of(Some(product.id)).iter();
    amount >= MOST_PACKS && (!is_by_the_piece || own.any(|row| units.is_measure(row.from)))
}

/// The purchase unit, or else the first other unit that the product converts.
fn pack_of(household: &Household, product: &Product) -> Option<Id<Unit>> {
    let own = household.conversions.of(Some(product.id)).iter().map(|row| row.from);
    let counted = own.filter(|unit| !household.units.is_measure(*unit));
    let units = [product.purchase_unit].into_iter().chain(counted);
    units
        .filter(|unit| *unit != product.stock_unit)
        .find(|unit| path(household, product, *unit, product.stock_unit).is_some())
}

/// On a receipt, a piece is as likely the whole pack.
pub(super) fn ask_about_pieces(household: &Household, product: &Product) -> Problem {
    let pack = household.units.name_of(product.purchase_unit).unwrap_or_default();
    ask(
        household,
        product,
        &format!("A piece of {} may be a whole {pack}", product.name),
        Some(pack),
    )
}

fn ask(household: &Household, product: &Product, cause: &str, other: Option<String>) -> Problem {
    #[derive(Serialize)]
    struct Reading {
        id: Option<Id<Unit>>,
        name: String,
    }
    let name = household.units.name_of(product.stock_unit).unwrap_or_default();
    let advice = match household.arguments.each {
        true => "Say which with unit, or how much one is with each.".into(),
        false => format!("Write the unit with the amount, as in \"2 {name}\"."),
    };
    let message = format!("{cause}, but stock is counted in {name}. {advice}");
    let other = other.map(|name| Reading { id: None, name });
    let readings = other.into_iter().chain([Reading { id: Some(product.stock_unit), name }]);
    Code::UnitNeeded.because(message).with("candidates", readings.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn a_bare_number_counts_things_and_many_grams_and_nothing_else() {
        let household = household();
        for (id, amount, is_taken) in [
            (EGGS, "2", true),
            (EGGS, "120", true),
            (SUGAR, "0.5", true),
            (SUGAR, "500", false),
            (FLOUR, "25", true),
            (FLOUR, "24.9", false),
            (FLOUR, "1", false),
            (CHIPS, "0.5", false),
            (POTATOES, "2", false),
            (POTATOES, "500", false),
            (FLOUR, "0", true),
            (POTATOES, "0", true),
        ] {
            let it = product(&household, id);
            let checked = check(&household, &(&it).into(), exact(amount)).map_err(|it| it.code);
            let expected = if is_taken { Ok(()) } else { Err(Code::UnitNeeded) };
            assert_eq!(checked, expected, "{amount} of {}", it.name);
        }
    }
}

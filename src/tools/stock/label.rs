//! How much one of a receipt's label is: learning that, and counting by it next time.

use crate::model::quantity::{Quantity, Said};
use crate::model::{Known, Picked};
use crate::tools::prelude::*;

/// Fewer grams than this are no purchase, but a number of packs.
const MOST_PACKS: Exact = Exact::whole(12);

fn is_measure(unit: &str) -> bool {
    Known::named(unit).and_then(Known::measure).is_some()
}

/// In stock units. 500 g of "MEHL 500G" is one pack, and 480 g of "HACK" says nothing of the next.
pub fn size(
    master: &Master,
    label: &str,
    product: &Product,
    (amount, said): (Exact, Said<'_>),
    bought: &Quantity,
) -> Option<Exact> {
    let figures = label.split(|it: char| !it.is_ascii_digit() && !".,".contains(it));
    let is_stated = figures.map(|it| it.replace(',', ".")).any(|it| it == amount.to_string());
    if is_stated && said.each.is_none() && said.unit.is_some_and(is_measure) {
        return Some(bought.in_stock_units());
    }
    let is_one_gram = match said.unit.and_then(Known::named).and_then(Known::measure) {
        Some(measure) => measure.is_tiny(),
        None => master.units.is_tiny(product.stock_unit) && bought.ratio == Exact::ONE,
    };
    (!is_one_gram).then_some(bought.ratio)
}

/// Whether a line's amount counts its known label. `is_alone` if the line names no product.
pub fn is_counted(
    master: &Master,
    picked: &Picked<'_>,
    (amount, said): (Exact, Said<'_>),
    is_alone: bool,
) -> Result<bool> {
    let (product, units) = (picked.product, &master.units);
    match (picked.pack(), said.unit) {
        _ if said.each.is_some() => Ok(false),
        // This article's pack, which need not be the product's usual one.
        (Some(pack), Some(unit)) => Ok(pack != (Exact::ONE, product.stock_unit)
            && !is_measure(unit)
            && units.look_up_unit(unit)?.is_some_and(|it| {
                it.id == product.purchase_unit
                    && it.id != product.stock_unit
                    && it.measure().is_none()
            })),
        // "24" beside EGGS 24CT is asked about.
        (Some((size, _)), None) => Ok(is_alone && (amount != size || size == Exact::ONE)),
        (None, None) if units.is_tiny(product.stock_unit) && amount <= MOST_PACKS => {
            let message = format!(
                "That label has no pack size. Say how much {} it was, with unit or each.",
                product.name
            );
            Err(units.ask_which(&[product.stock_unit], message))
        }
        (None, _) => Ok(false),
    }
}

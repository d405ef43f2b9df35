//! How much one of a receipt's label is: learning that, and counting by it next time.

use crate::model::quantity::{Quantity, Said};
use crate::model::{Known, Picked};
use crate::tools::prelude::*;
use crate::values::number;

fn is_measure(unit: &str) -> bool {
    Known::named(unit).and_then(Known::measure).is_some()
}

/// Each figure in a label with the letters after it: "2.5 KG", "24CT", "10ER".
fn stated(label: &str) -> impl Iterator<Item = (Exact, &str)> {
    let is_of_figure = |it: char| it.is_ascii_digit() || ".,".contains(it);
    let starts = label.char_indices().filter(move |(at, it)| {
        it.is_ascii_digit() && !label.get(..*at).is_some_and(|front| front.ends_with(is_of_figure))
    });
    starts.filter_map(move |(at, _)| {
        let text = label.get(at..)?;
        let (figure, rest) = text.split_at(text.find(|it| !is_of_figure(it))?);
        let unit = rest.trim_start().split(|it: char| !it.is_alphabetic()).next()?;
        let unit = if unit.eq_ignore_ascii_case("er") { "piece" } else { unit };
        Some((number::positive("label", figure).ok()?, unit))
    })
}

/// In stock units. 1 kg of "MEHL 500G" is two packs, and 480 g of "HACK" says nothing of the next.
pub fn size(
    household: &Household,
    label: &str,
    product: &Product,
    said: Said<'_>,
    bought: &Quantity,
) -> Option<Exact> {
    let in_stock_units = |(figure, unit): (Exact, &str)| {
        let unit = Some(unit.to_lowercase()).filter(|it| is_measure(it))?;
        let size =
            quantity::measure(household, &product.into(), figure, Some(&unit), Purpose::Other);
        Some(size.ok()?.in_stock_units())
    };
    let fits = |size: &Exact| (bought.in_stock_units() / *size).shown().as_whole() > Some(0);
    if said.each.is_none()
        && said.unit.is_none_or(is_measure)
        && let Some(size) = stated(label).filter_map(in_stock_units).find(fits)
    {
        return Some(size);
    }
    let is_one_gram = match said.unit.and_then(Known::named).and_then(Known::measure) {
        Some(measure) => measure.is_tiny(),
        None => household.units.is_tiny(product.stock_unit) && bought.ratio == Exact::ONE,
    };
    (!is_one_gram).then_some(bought.ratio)
}

/// Whether a line's amount counts its known label. `is_alone` if the line names no product.
pub fn is_counted(
    household: &Household,
    picked: &Picked<'_>,
    (amount, said): (Exact, Said<'_>),
    is_alone: bool,
) -> Result<bool> {
    let (product, units) = (picked.product, &household.units);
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
        (None, _) => Ok(false),
    }
}

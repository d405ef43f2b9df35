//! How much one of a receipt's label is: learning that, and counting by it next time.

use super::label_text::{counts, is_measure, readings, sizes, stated};
use crate::model::quantity::{Quantity, Said};
use crate::model::{Dimension, Known, Picked};
use crate::tools::prelude::*;

/// Whether the label says, or has been told, that it holds something else than `usual` stock units.
fn contradicts(household: &Household, label: &str, picked: &Picked<'_>, usual: Exact) -> bool {
    let product = picked.product;
    let learnt = quantity::measure(household, picked, Exact::ONE, Some("barcode"), Purpose::Other);
    // A box of "TEA 80 BAGS" is a box, unless a size tells otherwise.
    let is_one = usual == Exact::ONE && !household.units.is_measure(product.stock_unit);
    let readings = match learnt.ok().map(|it| it.ratio).filter(|it| *it != Exact::ONE) {
        _ if is_one && sizes(household, label, product).is_empty() => return false,
        Some(size) if !is_one => vec![size],
        _ => readings(household, label, product),
    };
    (!readings.is_empty() || counts(label).next().is_some())
        && !readings.iter().any(|size| usual.is_about(*size))
}

/// Whether so many things are no whole number of what the label holds, as 1 of "JOGURT 4X125G".
fn is_odd_count(household: &Household, label: &str, product: &Product, amount: Exact) -> bool {
    let units = &household.units;
    let is_pack =
        units.by_id(product.stock_unit).is_some_and(|it| it.known == Known::named("pack"));
    let is_multipack = stated(label).any(|(_, unit)| unit.eq_ignore_ascii_case("x"));
    let is_silent = is_pack && !is_multipack && sizes(household, label, product).is_empty();
    // The 2 of "TOMATO CLASS 2" may count nothing.
    let names_a_count = stated(label).any(|(_, unit)| Known::named(&unit.to_lowercase()).is_some());
    let fits = |size: &Exact| {
        amount > *size && !names_a_count
            || Exact::ONE.is_about(*size)
            || amount.is_about(*size)
            || *size > Exact::ONE && amount.is_multiple_of(*size)
    };
    let readings = readings(household, label, product);
    !(units.is_measure(product.stock_unit)
        || is_silent
        || readings.is_empty()
        || readings.iter().any(fits))
}

/// "TOMATEN 500G" is no one tomato, and only a known weight could tell it from "BROT 500G".
fn may_be_a_bag(household: &Household, label: &str, product: &Product) -> bool {
    let is_weight = |(_, unit): (Exact, &str)| {
        let measure = Known::named(&unit.to_lowercase()).and_then(Known::measure);
        measure.is_some_and(|it| it.dimension == Dimension::Mass)
    };
    quantity::is_by_the_piece(household, product)
        && !product.id.is_planned()
        && stated(label).any(is_weight)
        && readings(household, label, product).is_empty()
}

/// For a line that does not count its label. `is_alone` if it names no product.
pub fn require_clear(
    household: &Household,
    label: &str,
    picked: &Picked<'_>,
    (amount, unit): (Exact, Option<&str>),
    is_alone: bool,
) -> Result<()> {
    let (product, units) = (picked.product, &household.units);
    let one = units.spell(Exact::ONE, product.stock_unit);
    let ask = |finding: String| {
        Err(Code::UnitNeeded
            .because(finding)
            .with_advice(format!("Say what one holds, with unit and each, such as \"{one}\".")))
    };
    let quoted = text::quoted(label);
    let counts_things = unit.is_none_or(|it| Known::named(it) == Some(Known::PIECE));
    match unit.filter(|unit| !is_measure(unit) && !quantity::is_figurative(household, unit)) {
        Some(unit) => {
            match quantity::measure(household, picked, Exact::ONE, Some(unit), Purpose::Other) {
                Ok(usual) if contradicts(household, label, picked, usual.ratio) => ask(format!(
                    "{quoted} may not be the usual pack of {}, which holds {}.",
                    product.name,
                    units.spell(usual.ratio, product.stock_unit)
                )),
                _ => Ok(()),
            }
        }
        None if picked.pack().is_some() => Ok(()),
        None if unit.is_none() && is_alone && counts(label).next().is_some() => {
            ask(format!("{quoted} may be a pack of several {}.", product.name))
        }
        None if counts_things && is_odd_count(household, label, product, amount)
            || unit.is_none() && may_be_a_bag(household, label, product) =>
        {
            ask(format!("{quoted} may hold more or less than {one} of {}.", product.name))
        }
        None => Ok(()),
    }
}

/// In stock units. 1 kg of "MEHL 500G" is two packs, and 480 g of "HACK" says nothing of the next.
pub fn size(
    household: &Household,
    label: &str,
    product: &Product,
    (amount, said): (Exact, Said<'_>),
    bought: &Quantity,
) -> Option<Exact> {
    if said.each.is_none() {
        let fits = |size: &Exact| bought.in_stock_units().is_multiple_of(*size);
        let stated = sizes(household, label, product).into_iter().find(fits);
        // Six of "LECHE P6" may be one pack or six.
        let is_unsure = counts(label).any(|count| amount.is_multiple_of(count));
        match stated.filter(|_| said.unit.is_none_or(is_measure)) {
            Some(size) if !is_unsure || size != Exact::ONE => return Some(size),
            _ if is_unsure => return None,
            _ => {}
        }
    }
    let is_weighed = match said.unit.and_then(Known::named).and_then(Known::measure) {
        Some(measure) => measure.dimension != Dimension::Count,
        None => {
            let is_bare = said.unit.is_none() && said.each.is_none();
            is_bare && household.units.is_measure(product.stock_unit) && bought.ratio == Exact::ONE
        }
    };
    (!is_weighed).then_some(bought.ratio)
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
        // A till counts every article in pieces, and sells no part of one.
        (Some((size, unit)), Some(typed)) if Known::named(typed) == Some(Known::PIECE) => {
            let is_counted = !units.counts_things(unit) || !amount.is_multiple_of(size);
            let is_silent = picked.barcode.is_some_and(|it| stated(&it.code).next().is_none());
            if is_counted && is_silent && units.counts_things(unit) && size != Exact::ONE {
                let (pack, name) = (units.spell(size, unit), &product.name);
                return Err(Code::UnitNeeded
                    .because(format!("That label was {pack} of {name}, and these may be loose."))
                    .with_advice("For such packs, give the unit \"barcode\". For loose ones, leave the label out."));
            }
            Ok(is_counted)
        }
        // This article's pack, which need not be the product's usual one.
        (Some(pack), Some(unit)) => Ok(pack != (Exact::ONE, product.stock_unit)
            && !is_measure(unit)
            && units.look_up_unit(unit)?.is_some_and(|it| {
                it.id == product.purchase_unit
                    && it.id != product.stock_unit
                    && it.measure().is_none()
            })),
        // "2" cannot be the pieces of EGGS 24CT, but "24" may be, and so may "48" beside the product's name.
        (Some((size, _)), None) => {
            Ok(size == Exact::ONE || amount < size || (is_alone && amount != size))
        }
        (None, _) => Ok(false),
    }
}

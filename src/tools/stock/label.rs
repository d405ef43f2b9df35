//! How much one of a receipt's label is: learning that, and counting by it next time.

use crate::model::quantity::{Quantity, Said};
use crate::model::{Dimension, Known, Picked};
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
        let (figure, rest) = text.split_at(text.find(|it| !is_of_figure(it)).unwrap_or(text.len()));
        let rest = Some(rest.trim_start()).filter(|it| !it.starts_with('%'))?;
        let unit = rest.split(|it: char| !it.is_alphabetic()).next()?;
        let unit = if unit.eq_ignore_ascii_case("er") { "piece" } else { unit };
        Some((number::positive("label", figure).ok()?, unit))
    })
}

/// The sizes that a label states, in stock units.
fn sizes(household: &Household, label: &str, product: &Product) -> Vec<Exact> {
    let in_stock_units = |(figure, unit): (Exact, &str)| {
        let unit = Some(unit.to_lowercase()).filter(|it| is_measure(it))?;
        let size =
            quantity::measure(household, &product.into(), figure, Some(&unit), Purpose::Other);
        Some(size.ok()?.in_stock_units())
    };
    stated(label).filter_map(in_stock_units).collect()
}

/// The figures in a label that may count the things in a pack: the 6 of "LECHE P6".
fn counts(label: &str) -> impl Iterator<Item = Exact> {
    let has_size = |unit: &str| {
        Known::named(&unit.to_lowercase())
            .and_then(Known::measure)
            .is_some_and(|it| it.dimension != Dimension::Count)
    };
    let figures = stated(label)
        .filter(move |(_, unit)| !has_size(unit) && label.contains(char::is_alphabetic));
    figures.map(|(figure, _)| figure).filter(|it| (2..=100).contains(&it.as_whole().unwrap_or(0)))
}

fn is_multiple(amount: Exact, of: Exact) -> bool {
    (amount / of).shown().as_whole() > Some(0)
}

/// Whether the label says, or has been told, that it holds something else than `usual` stock units.
fn contradicts(household: &Household, label: &str, picked: &Picked<'_>, usual: Exact) -> bool {
    let (sizes, counts) = (sizes(household, label, picked.product), Vec::from_iter(counts(label)));
    let learnt = quantity::measure(household, picked, Exact::ONE, Some("barcode"), Purpose::Other);
    let learnt = learnt.ok().map(|it| it.ratio).filter(|it| *it != Exact::ONE);
    let readings: Vec<Exact> = match (learnt, household.units.is_measure(picked.product.stock_unit))
    {
        (_, false) if usual == Exact::ONE => return false,
        (Some(size), _) => vec![size],
        (None, false) => counts.clone(),
        (None, true) if counts.is_empty() => sizes,
        (None, true) => sizes.iter().flat_map(|size| counts.iter().map(|it| *it * *size)).collect(),
    };
    // A label rounds.
    !(readings.is_empty() && counts.is_empty())
        && readings.iter().all(|size| (usual / *size).rounded(1) != Exact::ONE)
}

/// For a line that does not count its label. `is_alone` if it names no product.
pub fn require_clear(
    household: &Household,
    label: &str,
    picked: &Picked<'_>,
    (unit, is_alone): (Option<&str>, bool),
) -> Result<()> {
    let product = picked.product;
    let ask = |finding: String| {
        Err(Code::UnitNeeded
            .because(finding)
            .with_advice("Say what one holds, with unit and each."))
    };
    let quoted = text::quoted(label);
    match unit.filter(|unit| !is_measure(unit) && !quantity::is_figurative(household, unit)) {
        Some(unit) => {
            match quantity::measure(household, picked, Exact::ONE, Some(unit), Purpose::Other) {
                Ok(usual) if contradicts(household, label, picked, usual.ratio) => ask(format!(
                    "{quoted} may not be the usual pack of {}, which holds {}.",
                    product.name,
                    household.units.spell(usual.ratio, product.stock_unit)
                )),
                _ => Ok(()),
            }
        }
        None if unit.is_none()
            && is_alone
            && picked.pack().is_none()
            && counts(label).next().is_some() =>
        {
            ask(format!("{quoted} may be a pack of several {}.", product.name))
        }
        _ => Ok(()),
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
        let fits = |size: &Exact| is_multiple(bought.in_stock_units(), *size);
        let stated = sizes(household, label, product).into_iter().find(fits);
        // Six of "LECHE P6" may be one pack or six.
        let is_unsure = counts(label).any(|count| is_multiple(amount, count));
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

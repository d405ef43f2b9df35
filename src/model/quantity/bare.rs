//! A number with no unit counts stock units. These are the cases in which it was hardly meant so.

use serde::Serialize;

use super::{Purpose, Said, Source, path, source};
use crate::model::{Household, Picked, Product, Unit};
use crate::problem::{Code, Problem, Result};
use crate::values::{Exact, Id};

/// People count things up to about a dozen.
const MOST_COUNTED: Exact = Exact::whole(12);
const TRIFLE: Exact = Exact::one_in(50);
const STEEP_RISE: Exact = Exact::whole(5);

/// A receipt counts its labels, and "2" cannot be the pieces of an 18-pack. "36" could be either.
pub(super) fn counts_labels(picked: &Picked<'_>, amount: Exact) -> bool {
    picked.pack().is_some_and(|(size, unit)| unit == picked.product.stock_unit && amount < size)
        && picked.barcode.is_some_and(|it| it.code.contains(char::is_alphabetic))
}

pub(super) fn check(
    household: &Household,
    picked: &Picked<'_>,
    amount: Exact,
    stock: Option<Exact>,
    purpose: Purpose,
) -> Result<()> {
    let (product, units) = (picked.product, &household.units);
    match picked.pack() {
        _ if amount.is_zero() => Ok(()),
        Some((size, unit)) if (size, unit) != (Exact::ONE, product.stock_unit) => {
            let cause = format!("That barcode is a pack of {}", units.spell(size, unit));
            Err(ask(household, product, &cause, Some("barcode".into())))
        }
        _ if purpose == Purpose::Buying
            && product.purchase_unit != product.stock_unit
            && units.is_measure(product.stock_unit) =>
        {
            let purchase_unit = units.name_of(product.purchase_unit).unwrap_or_default();
            let cause = format!("{} is bought by the {purchase_unit}", product.name);
            Err(ask(household, product, &cause, Some(purchase_unit)))
        }
        _ => check_trifle(household, product, amount, stock, purpose),
    }
}

fn check_trifle(
    household: &Household,
    product: &Product,
    amount: Exact,
    stock: Option<Exact>,
    purpose: Purpose,
) -> Result<()> {
    let units = &household.units;
    let is_whole = amount.as_whole().is_some();
    // "1.5 left" may be packs too, but half a gram can be meant.
    let is_counted = is_whole || purpose == Purpose::Counting;
    if !units.is_tiny(product.stock_unit) || !is_counted || amount > MOST_COUNTED {
        return Ok(());
    }
    let pack = pack_of(household, product);
    let sizes = pack.map(|(_, size)| size).into_iter().chain(stock);
    if !sizes.into_iter().any(|size| amount < size * TRIFLE) {
        return Ok(());
    }
    let (name, taken) = (&product.name, units.spell(amount, product.stock_unit));
    // A figure that was shown can always be sent back.
    let confirms_stock = stock.is_some_and(|stock| stock.is_same_as(amount));
    if purpose == Purpose::Counting && is_whole && !confirms_stock {
        let cause = format!("{taken} of {name} would be next to nothing");
        return Err(ask(household, product, &cause, units.name_of(pack.map(|(unit, _)| unit))));
    }
    if purpose == Purpose::Counting && confirms_stock {
        household
            .notes
            .warn(format!("{name}: {amount} was taken as {taken}, which is what Grocy has."));
        return Ok(());
    }
    let other = match pack {
        Some((unit, _)) => units.spell(amount, unit),
        None => format!("{amount} packs or pieces"),
    };
    household.notes.warn(format!(
        "{name}: {amount} was taken as {taken}. If {other} was meant, undo this and give the unit."
    ));
    Ok(())
}

/// The purchase unit and its size, or else the first other unit that the product converts.
fn pack_of(household: &Household, product: &Product) -> Option<(Id<Unit>, Exact)> {
    let own = household.conversions.of(Some(product.id)).iter().map(|row| row.from);
    let counted = own.filter(|unit| !household.units.is_measure(*unit));
    let units = [product.purchase_unit].into_iter().chain(counted);
    units
        .filter(|unit| *unit != product.stock_unit)
        .find_map(|unit| Some((unit, path(household, product, unit, product.stock_unit)?.ratio)))
}

/// Whether [`doubt_price`] can object to a bare number of this product.
pub fn may_mean_packs(household: &Household, product: &Product) -> bool {
    product.purchase_unit != product.stock_unit && !household.units.is_measure(product.stock_unit)
}

/// Both prices are per stock unit. A crate's price for one bottle shows that the crate was meant.
pub fn doubt_price(
    household: &Household,
    product: &Product,
    price: Exact,
    usual: Exact,
) -> Result<()> {
    let fits =
        |pack: Exact| (usual / Exact::whole(2)..=usual * Exact::whole(2)).contains(&(price / pack));
    let pack = || path(household, product, product.purchase_unit, product.stock_unit);
    if price < usual * STEEP_RISE || !pack().is_some_and(|pack| fits(pack.ratio)) {
        return Ok(());
    }
    let unit = household.units.name_of(product.purchase_unit).unwrap_or_default();
    let cause = format!("{price} is about the price of one {unit} of {}", product.name);
    Err(ask(household, product, &cause, Some(unit)))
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

/// In much of Europe, "1.000 g" is a kilogram.
pub fn warn_of_thousands(household: &Household, product: &Product, typed: &str, said: Said<'_>) {
    if let Some((each, at)) = said.each.and_then(|it| Some((it, it.find(char::is_alphabetic)?))) {
        let (figure, unit) = each.split_at(at);
        warn_of_thousands(household, product, figure, Said { unit: Some(unit), ..Said::default() });
    }
    let unit = || match said.unit {
        Some(unit) => source(household, product, unit).ok()?,
        None => Some(product.stock_unit.into()),
    };
    warn_of_a_dot(household, &product.name, typed, unit);
}

/// The same for a figure of a record, whose unit is looked at only if it matters.
pub fn warn_of_a_dot(
    household: &Household,
    what: &str,
    typed: &str,
    unit: impl Fn() -> Option<Source>,
) {
    let Some((whole, tail)) = typed.trim().split_once('.') else { return };
    // Only text can end in a zero; a JSON number has none to spare.
    if whole.starts_with('0')
        || !(1..=3).contains(&whole.len())
        || tail.len() != 3
        || !tail.ends_with('0')
    {
        return;
    }
    if unit().and_then(|unit| unit.measure(household)).is_some_and(|it| it.is_tiny()) {
        household.notes.warn(format!(
            "{what}: the dot in {whole}.{tail} was taken as a decimal point. If {whole}{tail} was meant, undo this and send that."
        ));
    }
}

fn ask(household: &Household, product: &Product, cause: &str, other: Option<String>) -> Problem {
    #[derive(Serialize)]
    struct Reading {
        id: Option<Id<Unit>>,
        name: String,
    }
    let name = household.units.name_of(product.stock_unit).unwrap_or_default();
    let message = format!(
        "{cause}, but stock is counted in {name}. Say which with unit, or how much one is with each."
    );
    let other = other.map(|name| Reading { id: None, name });
    let readings = other.into_iter().chain([Reading { id: Some(product.stock_unit), name }]);
    Code::UnitNeeded.because(message).with("candidates", readings.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn a_few_grams_are_doubted_beside_a_pack_or_a_stock_of_many() {
        for (id, amount, stock, is_doubted) in [
            (FLOUR, "2", "0", true),
            (FLOUR, "13", "5000", false),
            (FLOUR, "2.5", "5000", false),
            (CHIPS, "2", "100", false),
            (CHIPS, "2", "101", true),
            (EGGS, "1", "500", false),
        ] {
            let household = household();
            let it = product(&household, id);
            let check = |purpose| {
                check(&household, &(&it).into(), exact(amount), Some(exact(stock)), purpose)
            };
            assert_eq!(check(Purpose::Other), Ok(()));
            assert_eq!(warnings(&household).contains("was taken as"), is_doubted);
            assert_eq!(check(Purpose::Counting).is_err(), is_doubted, "{amount} of {stock}");
        }
    }

    #[test]
    fn a_count_that_confirms_a_few_grams_is_only_warned_of() {
        for (amount, stock, is_refused) in
            [("2", "2", false), ("2", "2.0000001", false), ("2", "3", true), ("3", "2", true)]
        {
            let household = household();
            let flour = product(&household, FLOUR);
            let stock = Some(exact(stock));
            let count =
                check(&household, &(&flour).into(), exact(amount), stock, Purpose::Counting);
            assert_eq!(count.is_err(), is_refused, "{amount} of {stock:?}");
            assert_eq!(warnings(&household).contains("was taken as"), !is_refused);
        }
    }

    #[test]
    fn a_price_is_doubted_only_if_it_is_that_of_a_pack() {
        let household = household();
        for (price, is_doubted) in [("0.4", false), ("1.4", false), ("2.9", true), ("30", false)] {
            let doubt =
                doubt_price(&household, &product(&household, EGGS), exact(price), exact("0.3"));
            assert_eq!(doubt.is_err(), is_doubted, "{price}");
        }
    }
}

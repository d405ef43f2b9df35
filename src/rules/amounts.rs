//! Amounts in records. Grocy stores them in stock units, beside a unit that is only for display.

use crate::catalog::{self, Field, Kind};
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{AMOUNT, ANY_AMOUNT, PRODUCT, STOCK_UNIT};
use crate::grocy::{Cell, Draft, Row};
use crate::model::quantity::{self, Purpose, Quantity, Said};
use crate::model::{Household, Picked, Product, Unit};
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

/// A bare number that would make an ingredient this many times larger is hardly meant so.
const MOST_GROWTH: Exact = Exact::whole(20);

/// What a number with no unit counts, on a record that is shown in another unit than its stock.
#[derive(Clone, Copy, PartialEq)]
pub enum Bare {
    /// As on a list, where "2 Pack" is changed to 3.
    ShownUnit,
    /// As in the record tools, which show and take what Grocy stores.
    StockUnit,
    Ask,
}

pub struct Given<'a> {
    pub amount: Exact,
    /// The figure as it was typed.
    pub typed: &'a str,
    pub unit: Option<&'a str>,
    pub each: Option<&'a str>,
    /// If the call named the product: a barcode says more than its id.
    pub picked: Option<Picked<'a>>,
    pub bare: Bare,
}

impl Given<'_> {
    pub fn bare(amount: Exact, bare: Bare) -> Self {
        Self { amount, typed: "", unit: None, each: None, picked: None, bare }
    }
}

/// The product whose stock unit this record's amounts count.
pub fn product_of(household: &Household, draft: &Draft) -> Option<Product> {
    if draft.is_of(&catalog::PRODUCTS) {
        return draft.row.get(STOCK_UNIT).map(|_| draft.typed());
    }
    household.products.by_id(draft.row.get(PRODUCT)).cloned()
}

fn amount_field(draft: &Draft) -> Option<&'static Field> {
    draft.records.entity.fields.iter().find(|field| matches!(field.kind, Kind::Amount(_)))
}

/// The column of the unit that the record's amount is shown in.
fn unit_column(draft: &Draft) -> Option<&'static str> {
    amount_field(draft)
        .and_then(|field| if let Kind::Amount(unit) = field.kind { unit } else { None })
}

/// Sets the column `name`, and the unit beside it. A unit that the draft has just been given counts as said.
pub fn assign(
    household: &Household,
    draft: &mut Draft,
    name: &str,
    given: Given<'_>,
) -> Result<()> {
    let column = unit_column(draft);
    let beside = column
        .filter(|it| draft.changes(it))
        .and_then(|it| draft.row.cell(it))
        .map(Id::<Unit>::reference);
    let unit = given.unit.or(beside.as_deref());
    let Some(product) = product_of(household, draft).filter(|_| !draft.row.value(ANY_AMOUNT))
    else {
        if let Some(unit) = unit {
            let no_product = || {
                invalid(format!("{name} has a unit, but there is no product to convert it for."))
            };
            draft.set_raw(
                column.ok_or_else(no_product)?,
                household.units.find_unit(unit)?.id.write(),
            );
        }
        draft.set_raw(name, given.amount.write());
        return Ok(());
    };
    let purpose =
        if draft.is_of(&catalog::SHOPPING_ITEMS) { Purpose::Buying } else { Purpose::Other };
    let picked = given.picked.unwrap_or((&product).into());
    let said = Said { unit, each: given.each, stock: None };
    let measure = || {
        quantity::warn_of_thousands(household, &product, given.typed, said);
        quantity::measure_as_said(household, &picked, given.amount, said, purpose)
    };
    let is_bare = unit.is_none() && given.each.is_none();
    let shown_in =
        column.filter(|_| is_bare && !draft.changes(PRODUCT.0)).and_then(|it| draft.row.cell(it));
    let (quantity, keeps_unit) = match (shown_in, given.bare) {
        (_, Bare::ShownUnit) if is_bare => {
            let shown_in = shown_in.unwrap_or(product.purchase_unit);
            let (_, unit) = quantity::expressed(household, &product, Exact::ONE, shown_in);
            let name = household.units.name_of(unit);
            let said = Said { unit: name.as_deref(), ..said };
            quantity::warn_of_thousands(household, &product, given.typed, said);
            (quantity::measure_in(household, &product, given.amount, unit)?, false)
        }
        (Some(shown_in), bare) if shown_in != product.stock_unit => {
            let old: Exact = draft.row.cell(name).unwrap_or_default();
            let is_leap = draft.is_of(&catalog::INGREDIENTS)
                && !old.is_zero()
                && given.amount > old * MOST_GROWTH;
            if bare == Bare::Ask || (is_leap && !draft.changes(ANY_AMOUNT.0)) {
                let message = format!(
                    "The recipe has {} in another unit than its stock. Say which with unit.",
                    product.name
                );
                return Err(household.units.ask_which(&[shown_in, product.stock_unit], message));
            }
            let quantity = measure()?;
            warn_of_other_reading(household, &product, given.amount, shown_in);
            (quantity, true)
        }
        _ => (measure()?, shown_in.is_some()),
    };
    if let Some(column) = column.filter(|_| !keeps_unit) {
        draft.set_raw(column, quantity.display_unit(household, &product).write());
    }
    let old = draft.row.cell(name).unwrap_or_default();
    draft.set_raw(name, quantity.or_exactly(old).write());
    Ok(())
}

/// For the one amount of an item, an ingredient or a meal, once it is measured.
pub fn set(household: &Household, draft: &mut Draft, product: &Product, quantity: &Quantity) {
    if let (Some(field), Some(column)) = (amount_field(draft), unit_column(draft)) {
        draft.set_raw(field.name, quantity.in_stock_units().write());
        draft.set_raw(column, quantity.display_unit(household, product).write());
    }
}

fn warn_of_other_reading(
    household: &Household,
    product: &Product,
    amount: Exact,
    shown_in: Id<Unit>,
) {
    let (shown, unit) = quantity::expressed(household, product, amount, shown_in);
    if shown != amount {
        let spell = |amount, unit| household.units.spell(amount, unit);
        household.notes.warn(format!(
            "{amount} was taken as {}, the stock unit, which is {}. If \"{}\" was meant, send that.",
            spell(amount, product.stock_unit),
            spell(shown, unit),
            spell(amount, unit)
        ));
    }
}

/// The everyday tools refuse it; the record tools store it.
pub(super) fn warn_of_zero(notes: &Diagnostics, draft: &Draft) {
    if draft.changes(AMOUNT.0) && draft.row.get(AMOUNT).is_some_and(Exact::is_zero) {
        notes.warn("Its amount is 0, so it counts for nothing. record_delete removes it.");
    }
}

/// An amount whose unit is cleared still counts stock units, and has to say so.
pub(super) fn keep_a_unit(household: &Household, draft: &mut Draft) {
    if let Some(column) =
        unit_column(draft).filter(|it| draft.loses(it) && !draft.row.value(ANY_AMOUNT))
        && let Some(product) = product_of(household, draft)
    {
        draft.set_raw(column, product.stock_unit.write());
    }
}

/// 500 of flour must not become 500 of eggs.
pub(super) fn keep_meaning(draft: &Draft, before: &Row) -> Result<()> {
    let is_left = |it: &&Field| {
        !draft.changes(it.name) && before.cell(it.name).and_then(Exact::unless_zero).is_some()
    };
    let has_changed = |name: &&str| before.text(name) != draft.row.text(name) && !draft.lacks(name);
    match (
        amount_field(draft).filter(is_left),
        [PRODUCT.0, ANY_AMOUNT.0].into_iter().find(has_changed),
    ) {
        (Some(Field { name, .. }), Some(column)) => {
            Err(invalid(format!("Changing {column} changes what {name} counts. Give {name} too.")))
        }
        _ => Ok(()),
    }
}

/// Grocy's pages would show the amount unconverted beside a unit that they cannot convert to.
pub(super) fn require_convertible(
    household: &Household,
    draft: &Draft,
    column: &str,
) -> Result<()> {
    let unit = draft.row.cell(column).filter(|_| draft.changes_any(&[column, PRODUCT.0]));
    let Some((unit, product)) = unit.and_then(|unit| Some((unit, product_of(household, draft)?)))
    else {
        return Ok(());
    };
    let ratio = quantity::ratio(household, &product, unit, product.stock_unit)?;
    if unit != product.stock_unit && !household.conversions.grocy_agrees(&product, unit, ratio) {
        return Err(quantity::no_conversion(household, &product, unit, product.stock_unit));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grocy::Records;
    use crate::grocy::columns::UNIT;
    use crate::model::Conversion;
    use crate::model::fixture::*;
    use crate::problem::Code;

    /// Each record has 0.4 kg of Potatoes, shown as 400 g. The outcome is the stock amount, the
    /// unit shown, and whether the other reading is named.
    #[test]
    fn a_bare_number_on_a_record_that_is_shown_in_another_unit() {
        use catalog::{INGREDIENTS, SHOPPING_ITEMS};
        for (entity, amount, unit, bare, outcome) in [
            (&INGREDIENTS, "450", None, Bare::Ask, None),
            (&INGREDIENTS, "0.45", None, Bare::Ask, None),
            (&INGREDIENTS, "450", None, Bare::StockUnit, None),
            (&INGREDIENTS, "8.01", None, Bare::StockUnit, None),
            (&INGREDIENTS, "8", None, Bare::StockUnit, Some(("8", GRAM, true))),
            (&INGREDIENTS, "450", Some("kg"), Bare::StockUnit, Some(("450", KILOGRAM, false))),
            (&SHOPPING_ITEMS, "450", None, Bare::ShownUnit, Some(("0.45", GRAM, false))),
            (&SHOPPING_ITEMS, "450", None, Bare::StockUnit, Some(("450", GRAM, true))),
        ] {
            let mut household = household();
            household.conversions.put(Conversion::planned(None, (KILOGRAM, GRAM), exact("1000")));
            let row =
                Row::default().with(PRODUCT, POTATOES).with(AMOUNT, exact("0.4")).with(UNIT, GRAM);
            let mut draft = Draft::edit(Records::plain(entity), row);
            let set = assign(
                &household,
                &mut draft,
                AMOUNT.0,
                Given { unit, ..Given::bare(exact(amount), bare) },
            );
            let found = set.map(|()| {
                (
                    draft.row.value(AMOUNT),
                    draft.row.value(UNIT),
                    warnings(&household).contains("was meant"),
                )
            });
            let expected =
                outcome.map(|(amount, unit, is_warned)| (exact(amount), unit, is_warned));
            assert_eq!(
                found.map_err(|it| it.code),
                expected.ok_or(Code::UnitNeeded),
                "{amount} in {}",
                entity.name
            );
        }
    }
}

//! Amounts in records. Grocy stores them in stock units, beside a unit that is only for display.

use crate::catalog::{self, Entity, Field, Kind};
use crate::grocy::columns::{ANY_AMOUNT, PRODUCT, STOCK_UNIT, UNIT};
use crate::grocy::{Cell, Draft, Row};
use crate::model::quantity::{self, Purpose, Quantity, Said, StockedPacks};
use crate::model::stock::Entry;
use crate::model::{Household, Picked, Product, Unit};
use crate::problem::{Result, invalid};
use crate::values::{Exact, Id};

/// From here on, a number beside "1 Pack" of eggs is as likely to count eggs.
const FEWEST_PIECES: Exact = Exact::whole(5);

pub struct Given<'a> {
    pub amount: Exact,
    pub unit: Option<&'a str>,
    pub each: Option<&'a str>,
    /// If the call named the product: a barcode says more than its id.
    pub picked: Option<Picked<'a>>,
}

impl Given<'_> {
    pub fn bare(amount: Exact) -> Self {
        Self { amount, unit: None, each: None, picked: None }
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
    let must_count = draft.is_of(&catalog::SHOPPING_ITEMS) || draft.is_of(&catalog::INGREDIENTS);
    if given.amount.is_zero() && must_count && !draft.row.value(ANY_AMOUNT) {
        return Err(invalid(format!(
            "{name} must be more than 0. record_delete removes a record."
        )));
    }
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
        let listed_in = draft.row.get(UNIT).filter(|it| household.units.is_measure(*it));
        if let Some(listed_in) =
            listed_in.filter(|_| unit.is_none() && draft.is_of(&catalog::SHOPPING_ITEMS))
            && household.units.is_tiny(listed_in) != (given.amount >= quantity::FEWEST_GRAMS)
        {
            let read = household.units.spell(given.amount, listed_in);
            let message = format!("That would be {read}. Give the amount's unit.");
            return Err(household.units.ask_which(&[listed_in], message));
        }
        draft.set_raw(name, given.amount.write());
        return Ok(());
    };
    let purpose =
        if draft.is_of(&catalog::SHOPPING_ITEMS) { Purpose::Buying } else { Purpose::Other };
    let picked = given.picked.unwrap_or((&product).into());
    let entry = (draft.is_of(&catalog::ENTRIES) && unit.is_some()).then(|| draft.stored::<Entry>());
    let packs = entry.map(|it| StockedPacks::of(household, &product, [&it].into_iter()));
    let said = Said { unit, each: given.each, stock: None, packs: packs.as_ref() };
    let is_bare = unit.is_none() && given.each.is_none() && !given.amount.is_zero();
    let shown_in = column.filter(|_| is_bare && !draft.changes(PRODUCT.0)).and_then(|it| {
        draft.row.cell(it).or(listed_pack(household, draft.records.entity, &draft.row))
    });
    let quantity = match shown_in.filter(|unit| *unit != product.stock_unit) {
        Some(unit) => measure_beside(household, draft, &product, given.amount, unit)?,
        None => quantity::measure_as_said(household, &picked, given.amount, said, purpose)?,
    };
    if let Some(column) = column.filter(|_| shown_in.is_none()) {
        draft.set_raw(column, quantity.display_unit(household, &product).write());
    }
    let old = draft.row.cell(name).unwrap_or_default();
    draft.set_raw(name, quantity.or_exactly(old).write());
    Ok(())
}

/// A number with no unit, on a record that is shown in another unit than its stock.
fn measure_beside(
    household: &Household,
    draft: &Draft,
    product: &Product,
    amount: Exact,
    shown_in: Id<Unit>,
) -> Result<Quantity> {
    let pack = listed_pack(household, draft.records.entity, &draft.row);
    let may_be_pieces = |pack| {
        let size = quantity::path(household, product, pack, product.stock_unit).map(|it| it.ratio);
        !household.units.is_measure(product.stock_unit)
            && size.is_some_and(|size| size > Exact::ONE && amount >= size.min(FEWEST_PIECES))
    };
    // On "2 Pack" of pasta, 3 is packs, but 300 is more likely grams.
    match (pack, quantity::counts_grams(household, product, amount)) {
        (Some(pack), false) if !may_be_pieces(pack) => {
            quantity::measure_in(household, product, amount, pack)
        }
        (None, true) if household.units.is_measure(shown_in) => {
            quantity::measure_in(household, product, amount, product.stock_unit)
        }
        _ => {
            let message = format!(
                "That record shows {} in another unit than its stock. Give the amount's unit.",
                product.name
            );
            Err(household.units.ask_which(&[shown_in, product.stock_unit], message))
        }
    }
}

/// The counted unit that a list shows this row in, if it is a list item.
pub fn listed_pack(household: &Household, entity: &Entity, row: &Row) -> Option<Id<Unit>> {
    let product = row.get(PRODUCT).filter(|_| *entity == catalog::SHOPPING_ITEMS);
    let product = household.products.by_id(product)?;
    let unit = row.get(UNIT).unwrap_or(product.purchase_unit);
    let (_, unit) = quantity::expressed(household, product, Exact::ONE, unit);
    (!household.units.is_measure(unit)).then_some(unit)
}

/// For the one amount of an item, an ingredient or a meal, once it is measured.
pub fn set(household: &Household, draft: &mut Draft, product: &Product, quantity: &Quantity) {
    if let (Some(field), Some(column)) = (amount_field(draft), unit_column(draft)) {
        draft.set_raw(field.name, quantity.in_stock_units().write());
        draft.set_raw(column, quantity.display_unit(household, product).write());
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
    use crate::grocy::columns::AMOUNT;
    use crate::model::Conversion;
    use crate::model::fixture::*;
    use crate::problem::Code;

    /// The outcome is the stock amount and the unit shown.
    #[test]
    fn a_number_on_a_record_that_is_shown_in_some_unit() {
        use catalog::{INGREDIENTS, SHOPPING_ITEMS};
        const ASKS: Code = Code::UnitNeeded;
        for (entity, (product, shown_in), amount, unit, outcome) in [
            (&INGREDIENTS, (POTATOES, GRAM), "450", None, Err(ASKS)),
            (&INGREDIENTS, (POTATOES, KILOGRAM), "2", None, Err(ASKS)),
            (&INGREDIENTS, (POTATOES, GRAM), "450", Some("g"), Ok(("0.45", GRAM))),
            (&INGREDIENTS, (FLOUR, GRAM), "450", None, Ok(("450", GRAM))),
            (&INGREDIENTS, (FLOUR, KILOGRAM), "450", None, Ok(("450", KILOGRAM))),
            (&INGREDIENTS, (EGGS, PACK), "3", None, Err(ASKS)),
            (&INGREDIENTS, (EGGS, PIECE), "0", None, Err(Code::InvalidArgument)),
            (&SHOPPING_ITEMS, (EGGS, PACK), "3", None, Ok(("30", PACK))),
            (&SHOPPING_ITEMS, (EGGS, PACK), "6", None, Err(ASKS)),
            (&SHOPPING_ITEMS, (EGGS, PIECE), "3", None, Ok(("3", PIECE))),
            (&SHOPPING_ITEMS, (CHIPS, PIECE), "3", None, Ok(("300", PIECE))),
            (&SHOPPING_ITEMS, (CHIPS, PIECE), "300", None, Err(ASKS)),
            (&SHOPPING_ITEMS, (FLOUR, KILOGRAM), "2", None, Err(ASKS)),
            (&SHOPPING_ITEMS, (EGGS, PACK), "0", None, Err(Code::InvalidArgument)),
        ] {
            let mut household = household();
            household.conversions.put(Conversion::planned(None, (KILOGRAM, GRAM), exact("1000")));
            let row =
                Row::default().with(PRODUCT, product).with(AMOUNT, Exact::ONE).with(UNIT, shown_in);
            let mut draft = Draft::edit(Records::plain(entity), row);
            let given = Given { unit, ..Given::bare(exact(amount)) };
            let set = assign(&household, &mut draft, AMOUNT.0, given).map_err(|it| it.code);
            assert_eq!(
                set.map(|()| (draft.row.value(AMOUNT), draft.row.value(UNIT))),
                outcome.map(|(amount, unit)| (exact(amount), unit)),
                "{amount} of {product} in {}",
                entity.name
            );
        }
    }
}

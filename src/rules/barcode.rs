//! A barcode. Unlike other amounts, its pack size counts the unit beside it.

use super::amounts;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{AMOUNT, BARCODE, UNIT};
use crate::grocy::{Draft, Op};
use crate::model::{Household, codes, names};
use crate::problem::{Code, Result, invalid};

pub(super) fn save(household: &Household, _: &Diagnostics, draft: &mut Draft) -> Result<Vec<Op>> {
    require_new_code(household, draft)?;
    let has_size = !draft.lacks(AMOUNT.0);
    if has_size && draft.loses(UNIT.0) && !draft.changes(AMOUNT.0) {
        return Err(invalid(
            "Without qu_id, the pack size would count stock units. Give amount too, or clear it.",
        ));
    }
    let stock_unit = amounts::product_of(household, draft).map(|product| product.stock_unit);
    if let (Some(unit), Some(stock_unit)) = (draft.row.get(UNIT), stock_unit)
        && has_size
        && unit != stock_unit
        && draft.changes(AMOUNT.0)
        && !draft.changes(UNIT.0)
    {
        let message =
            "That pack size is in another unit than the stock. Write the unit with the amount.";
        return Err(household.units.ask_which(&[unit, stock_unit], message));
    }
    amounts::require_convertible(household, draft, UNIT.0)?;
    draft.foresee(UNIT, stock_unit);
    Ok(draft.ops())
}

/// Scanners differ in which form of a UPC or EAN code they send.
fn require_new_code(household: &Household, draft: &Draft) -> Result<()> {
    let Some(code) = draft.row.get(BARCODE).filter(|_| draft.changes(BARCODE.0)) else {
        return Ok(());
    };
    let Some(gtin) = codes::gtin(&code) else { return Ok(()) };
    // The very same code has been refused as a name that is taken.
    let twin = household.barcodes.iter().find(|other| {
        other.id != draft.id()
            && codes::gtin(&other.code).as_ref() == Some(&gtin)
            && names::fold(&other.code) != names::fold(&code)
    });
    twin.map_or(Ok(()), |twin| {
        Err(Code::Conflict.because(format!(
            "The barcode {code} exists already as {} (#{}), and belongs to {}.",
            twin.code,
            twin.id,
            household.products.name_of(twin.product).unwrap_or_default()
        )))
    })
}

#[cfg(test)]
#[path = "barcode_test.rs"]
mod tests;

//! Refuses to restore a row if later changes around it would give it another meaning.

use crate::catalog;
use crate::grocy::{Draft, Records, Row, directory};
use crate::model::{Conversion, Household, quantity};
use crate::problem::{Code, Problem, Result};
use crate::rules::{common, lookup};
use crate::undo::memory::Precondition;
use crate::values::{Exact, Id};

pub(super) fn changed_since(records: &Records, name: &str, what: &str) -> Problem {
    Code::Conflict.because(format!(
        "The {} {name} {what} since, so nothing was undone. Look at it, and change it by hand if need be.",
        records.entity.kind
    ))
}

/// A deleted product passes this check. [`require_room`] refuses it, unless the undo restores it
/// too.
pub(super) fn require_precondition(
    household: &Household,
    precondition: Precondition,
) -> Result<()> {
    let (Precondition::StockUnit(id, _) | Precondition::Factor { product: id, .. }) = precondition;
    let Some(product) = household.products.by_id(id) else { return Ok(()) };
    let change = match precondition {
        Precondition::StockUnit(_, unit) if unit != product.stock_unit => {
            "has had its stock unit changed"
        }
        Precondition::Factor { from, to, factor, .. } => {
            let now = quantity::path(household, product, from, to).map(|path| path.ratio);
            if now.zip(factor).map_or(now == factor, |(now, then)| now.agrees_with(then)) {
                return Ok(());
            }
            "has had its conversion changed"
        }
        _ => return Ok(()),
    };
    Err(changed_since(&Records::plain(&catalog::PRODUCTS), &product.name, change))
}

/// Refuses if another record has taken the name, or if a record that it refers to was deleted.
/// `going` are the rows that the same undo removes.
pub(super) fn require_room(
    household: &Household,
    draft: &Draft,
    going: &[(&Records, &Row)],
) -> Result<()> {
    let name = lookup::label(household, &draft.records, &draft.row);
    let is_gone = |(target, id): (&str, Id)| {
        id > Id::default() && directory(household, target).is_some_and(|table| !table.has(id))
    };
    let obstacle = if common::unique_name(household, draft).is_err() {
        "has had its name taken"
    } else if common::references(draft).any(is_gone) {
        "refers to a record that was deleted"
    } else if draft.is_new()
        && draft.is_of(&catalog::CONVERSIONS)
        && is_replaced(household, &draft.typed(), going)
    {
        "has been made anew"
    } else {
        return Ok(());
    };
    Err(changed_since(&draft.records, &name, obstacle))
}

/// Whether a deleted conversion is there again with its old factor, under whichever id.
pub(super) fn is_made_again(
    household: &Household,
    draft: &Draft,
    going: &[(&Records, &Row)],
) -> bool {
    let old: Conversion = draft.typed();
    draft.is_of(&catalog::CONVERSIONS)
        && is_replaced(household, &old, going)
        && (household.conversions.stated(old.product, old.from, old.to))
            .is_some_and(|new| new.factor.agrees_with(old.factor))
}

/// Whether a new conversion joins the same units. Grocy's own 1:1 placeholder does not count.
fn is_replaced(household: &Household, old: &Conversion, going: &[(&Records, &Row)]) -> bool {
    let goes = |(records, row): &(&Records, &Row)| {
        let other = Conversion::from((*row).clone());
        *records.entity == catalog::CONVERSIONS
            && other.product == old.product
            && other.joins_same_units(old)
    };
    let new = household.conversions.stated(old.product, old.from, old.to);
    new.is_some_and(|new| new.product.is_none() || new.factor != Exact::ONE)
        && !going.iter().any(goes)
}

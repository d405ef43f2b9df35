//! A conversion between two units.

use crate::diagnostics::Diagnostics;
use crate::grocy::{Draft, Op};
use crate::model::{Conversion, Household};
use crate::problem::{Code, Result, invalid};
use crate::values::Exact;

pub(super) fn save(household: &Household, _: &Diagnostics, draft: &mut Draft) -> Result<Vec<Op>> {
    let new: Conversion = draft.typed();
    if new.from == new.to {
        return Err(invalid("from_qu_id and to_qu_id must differ."));
    }
    require_possible(household, &new)?;
    match household.conversions.stated(new.product, new.from, new.to).filter(|_| draft.is_new()) {
        Some(old) => Err(Code::Conflict.because(format!(
            "That conversion exists, with factor {}. Change it with record_update, record \"#{}\".",
            old.factor, old.id
        ))),
        None => Ok(draft.ops()),
    }
}

pub(super) fn require_possible(household: &Household, row: &Conversion) -> Result<()> {
    let spell = |amount, unit| household.units.spell(amount, unit);
    let (one, stated) = (spell(Exact::ONE, row.from), spell(row.factor, row.to));
    let fixed = household.units.fixed_ratio(row.from, row.to);
    match fixed.filter(|fixed| !fixed.agrees_with(row.factor)) {
        Some(fixed) => Err(invalid(format!(
            "{one} is {}, not {}. Check the factor.",
            spell(fixed, row.to),
            row.factor
        ))),
        None if row.cannot_be_true(&household.units) => {
            Err(invalid(format!("{one} cannot be {stated}. Check the factor.")))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
#[path = "conversion_test.rs"]
mod tests;

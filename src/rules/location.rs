//! A location that is named as a freezer is one, unless the call says otherwise.

use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{IS_FREEZER, NAME};
use crate::grocy::{Draft, Op};
use crate::model::{Household, names};
use crate::problem::Result;

pub(super) fn save(_: &Household, _: &Diagnostics, draft: &mut Draft) -> Result<Vec<Op>> {
    if draft.is_new() && names::says_freezer(&draft.row.value(NAME)) {
        draft.set_if_lacking(IS_FREEZER, true);
    }
    Ok(draft.ops())
}

//! The definitions of custom entities and of user fields.

use super::lookup;
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{CAPTION, NAME, OPTIONS, OWNER, TYPE};
use crate::grocy::{Draft, Op, Records};
use crate::model::{Household, UserField};
use crate::problem::{Code, Result, invalid};
use crate::values::text;

pub(super) fn save_entity(
    household: &Household,
    _: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let name = draft.row.value(NAME);
    let is_taken = || {
        catalog::entity(&name.to_lowercase()).is_some()
            || !household.custom_entities.namesakes(&name).is_empty()
    };
    if draft.is_new() && is_taken() {
        return Err(Code::Conflict
            .because(format!("There is an entity {name} already. Choose another name.")));
    }
    draft.set_if_lacking(CAPTION, name);
    Ok(draft.ops())
}

pub(super) fn save_field(
    household: &Household,
    _: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let name = draft.row.value(NAME);
    if draft.changes(NAME.0) {
        let typed = draft.row.value(OWNER);
        let stored = (!draft.is_new()).then(|| Records::owned_by(household, &typed)).flatten();
        let owner = stored
            .map_or_else(|| lookup::entity_named(household, &typed), Ok)?
            .with_user_fields(household);
        if owner
            .user_fields
            .iter()
            .any(|other| other.id != draft.id() && other.name.eq_ignore_ascii_case(&name))
            || name.eq_ignore_ascii_case("id")
            || owner.entity.field(&name.to_lowercase()).is_some()
        {
            return Err(Code::Conflict
                .because(format!("{typed} has a field {name} already. Choose another name.")));
        }
        let others = owner.user_fields.iter().filter(|other| other.id != draft.id());
        if let Some(twin) = same_number(&name, others) {
            return Err(Code::Conflict.because(format!(
                "{typed} has a field {twin}, and Grocy reads {name} as the same number. Choose another name."
            )));
        }
        draft.set(OWNER, owner.owner());
    }
    draft.set_if_lacking(CAPTION, name);
    if draft.row.value(TYPE).starts_with("preset") && (draft.is_new() || draft.changes(OPTIONS.0)) {
        let options = draft
            .row
            .get(OPTIONS)
            .ok_or_else(|| invalid("A preset needs its options in config."))?;
        // Grocy joins the ticked options with commas, so an option cannot hold one.
        draft.set(OPTIONS, text::parts(&options).collect::<Vec<_>>().join("\n"));
    }
    Ok(draft.ops())
}

/// For fields that were named in Grocy itself, which allows it.
pub(super) fn check_values_stay_apart(draft: &Draft) -> Result<()> {
    for (name, _) in draft.user_values().iter().filter(|(_, value)| !value.is_null()) {
        let others = draft.records.user_fields.iter().filter(|other| other.name != *name);
        if let Some(twin) = same_number(name, others) {
            return Err(Code::Conflict.because(format!(
                "Grocy reads the field names {name} and {twin} as the same number, and shows one value for both. Rename one in userfields first."
            )));
        }
    }
    Ok(())
}

/// Grocy finds a value by its field's name with PHP's `==`, for which "7", "007" and "7e0" are equal.
fn same_number<'a>(name: &str, mut others: impl Iterator<Item = &'a UserField>) -> Option<&'a str> {
    let number = |name: &str| name.trim().parse::<f64>().ok().filter(|it| it.is_finite());
    let own = number(name)?;
    others.find(|other| number(&other.name) == Some(own)).map(|other| other.name.as_str())
}

#[cfg(test)]
#[path = "custom_data_test.rs"]
mod tests;

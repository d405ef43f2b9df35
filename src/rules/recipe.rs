//! A recipe, its ingredients and the recipes that it includes.

use super::amounts;
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op};
use crate::model::Household;
use crate::model::kitchen::{Inclusion, Recipe};
use crate::problem::{Code, Result, invalid};
use crate::values::{Exact, text};

pub(super) fn save(_: &Household, _: &Diagnostics, draft: &mut Draft) -> Result<Vec<Op>> {
    if !draft.is_new() {
        return Ok(draft.ops());
    }
    // Grocy overwrites the desired servings on creation.
    let base = draft.typed::<Recipe>().servings;
    let desired = draft.row.get(DESIRED_SERVINGS).filter(|desired| *desired != base);
    let again = Draft::at(&catalog::RECIPES, draft.id::<Recipe>()).with(DESIRED_SERVINGS, desired);
    draft.foresee(DESIRED_SERVINGS, base);
    Ok(draft.ops().into_iter().chain(again.ops()).collect())
}

pub(super) fn save_ingredient(
    household: &Household,
    notes: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let product = amounts::product_of(household, draft);
    if draft.is_new() {
        if draft.lacks(AMOUNT.0) && draft.lacks(UNIT.0) {
            draft.set_if_lacking(ANY_AMOUNT, true);
        }
        // Grocy's form inherits this from the product; its API does not.
        draft.set_if_lacking(
            UNCHECKED,
            product.as_ref().and_then(|it| it.unchecked_in_recipes.then_some(true)),
        );
    }
    if !draft.row.value(ANY_AMOUNT) {
        if draft.lacks(AMOUNT.0) {
            return Err(invalid(
                "amount is required, unless only_check_single_unit_in_stock is true.",
            ));
        }
        amounts::require_convertible(household, draft, UNIT.0)?;
    }
    if let Some(text) = draft.row.get(AMOUNT_TEXT)
        && draft.changes(AMOUNT.0)
        && !draft.changes(AMOUNT_TEXT.0)
    {
        notes.warn(format!(
            "Grocy still shows {} in place of the amount. Clear variable_amount to change that.",
            text::quoted(&text)
        ));
    }
    draft.foresee(UNIT, product.map(|product| product.stock_unit));
    draft.foresee(AMOUNT, Exact::ZERO);
    Ok(draft.ops())
}

pub(super) fn save_inclusion(
    household: &Household,
    _: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let new: Inclusion = draft.typed();
    let outer =
        household.recipes.by_id(new.recipe).filter(|_| draft.changes_any(&[RECIPE.0, INCLUDES.0]));
    let siblings = outer.map(|outer| outer.inclusions(household)).unwrap_or_default();
    if let Some((old, _)) =
        siblings.iter().find(|(old, _)| old.id != new.id && old.includes == new.includes)
    {
        return Err(Code::Conflict.because(format!(
            "That recipe is included already. Change its servings with record_update, record \"#{}\".",
            old.id
        )));
    }
    if let Some(inner) = household.recipes.by_id(new.includes) {
        inner.refuse_loop(household, new.recipe)?;
        draft.set_if_lacking(SERVINGS, draft.is_new().then_some(inner.servings));
    }
    Ok(draft.ops())
}

#[cfg(test)]
#[path = "recipe_test.rs"]
mod tests;

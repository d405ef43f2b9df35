//! Completes a new product as Grocy's form would, from the presets of the key's user.

use super::place;
use crate::grocy::Draft;
use crate::grocy::columns::{GROUP, LOCATION, NAME, OPENED_IS_GONE, SHELF_LIFE_DAYS};
use crate::model::Location;
use crate::model::{Household, Unit};
use crate::problem::Result;
use crate::values::Id;

pub const UNIT_SOURCE: &str = "unit: preset";

pub fn unit(household: &Household) -> Option<Id<Unit>> {
    household
        .units
        .by_id(household.settings.presets.unit)
        .filter(|it| it.is_current)
        .map(|it| it.id)
}

/// Says what it filled in. `may_choose` a place by the product's name, if no preset gives one.
pub fn complete(
    household: &Household,
    draft: &mut Draft,
    may_choose: bool,
) -> Result<Vec<&'static str>> {
    let (presets, given) = (&household.settings.presets, draft.clone());
    let group = household.groups.by_id(presets.group.filter(|id| *id > Id::default()));

    draft.set_if_lacking(GROUP, group.filter(|it| it.is_current).map(|it| it.id));
    draft.set_if_lacking(LOCATION, preset_place(household));
    draft.set_if_lacking(SHELF_LIFE_DAYS, presets.shelf_life_days);
    draft.set_if_lacking(OPENED_IS_GONE, presets.opened_counts_as_gone.filter(|is_on| !is_on));
    let sources = [
        (LOCATION.0, "location: preset"),
        (GROUP.0, "group: preset"),
        (SHELF_LIFE_DAYS.0, "shelf_life_days: preset"),
        (OPENED_IS_GONE.0, "treat_opened_as_out_of_stock: preset"),
    ];
    let filled =
        sources.into_iter().filter(|(column, _)| given.lacks(column) && !draft.lacks(column));
    let filled_in = filled.map(|(_, source)| source).collect();
    if draft.lacks(LOCATION.0) {
        draft.set(LOCATION, place(household, &draft.row.value(NAME), may_choose)?);
    }
    Ok(filled_in)
}

fn preset_place(household: &Household) -> Option<Id<Location>> {
    household
        .locations
        .by_id(household.settings.presets.location)
        .filter(|it| it.is_current)
        .map(|it| it.id)
}

pub fn place(household: &Household, product: &str, may_choose: bool) -> Result<Id<Location>> {
    preset_place(household)
        .map_or_else(|| Ok(place::default(household, product, may_choose)?.id), Ok)
}

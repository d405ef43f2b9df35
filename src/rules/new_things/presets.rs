//! Completes a new product with what the call need not say.

use crate::catalog;
use crate::grocy::Draft;
use crate::grocy::columns::{
    CONSUME_LOCATION, FREEZER_DAYS, GROUP, LOCATION, OPENED_IS_GONE, SHELF_LIFE_DAYS,
};
use crate::model::Household;
use crate::model::stock::freezes;
use crate::problem::{Result, invalid};
use crate::values::Id;

/// Says what the presets of the key's user gave. `days` are those that it keeps in its place.
pub fn complete(
    household: &Household,
    draft: &mut Draft,
    days: Option<i64>,
) -> Result<Vec<&'static str>> {
    let (presets, given) = (&household.settings.presets, draft.clone());
    let group = household.groups.by_id(presets.group.filter(|id| *id > Id::default()));
    draft.set_if_lacking(GROUP, group.filter(|it| it.is_current).map(|it| it.id));
    draft.set_if_lacking(OPENED_IS_GONE, presets.opened_counts_as_gone.filter(|is_on| !is_on));
    draft.set(
        if freezes(household, draft.row.get(LOCATION)) { FREEZER_DAYS } else { SHELF_LIFE_DAYS },
        days,
    );
    if draft.lacks(LOCATION.0) {
        // See `Product::may_be_unplaced`.
        let stand_in = household.locations.current().min_by_key(|it| it.is_freezer);
        let stand_in = stand_in.ok_or_else(|| invalid("Grocy has no location yet. Give one."))?;
        draft.set(LOCATION, stand_in.id);
        draft.set(
            CONSUME_LOCATION,
            Some(stand_in.id).filter(|_| !household.features.ignores_locations),
        );
    }
    let sources =
        [(GROUP.0, "group: preset"), (OPENED_IS_GONE.0, "treat_opened_as_out_of_stock: preset")];
    let filled =
        sources.into_iter().filter(|(column, _)| given.lacks(column) && !draft.lacks(column));
    Ok(filled.map(|(_, source)| source).collect())
}

pub fn check_days(days: Option<i64>) -> Result<Option<i64>> {
    match days.is_none_or(|days| catalog::SHELF_LIFE.contains(&days)) {
        true => Ok(days),
        false => Err(invalid("shelf_life_days must be a number of days, or -1 for never.")),
    }
}

//! The settings of the key's user, by Grocy's names for them.

use super::{Cell, Reader, together};
use crate::catalog::routes;
use crate::model::Presets;
use crate::model::kinds::List;
use crate::problem::Result;
use crate::values::Id;

async fn optional<T: Cell>(grocy: Reader<'_>, name: &str) -> Result<Option<T>> {
    Ok(grocy.0.row(routes::OWN_SETTING.at(name), "value").await?.cell("value"))
}

/// A flag that was switched off is stored as no text at all.
pub async fn read<T: Cell>(grocy: Reader<'_>, name: &str, if_empty: T) -> Result<T> {
    Ok(optional(grocy, name).await?.unwrap_or(if_empty))
}

pub async fn self_filling_list(grocy: Reader<'_>) -> Result<Option<Id<List>>> {
    const SETTING: &str = "shopping_list_auto_add_below_min_stock_amount";
    match read(grocy, SETTING, false).await? {
        true => optional(grocy, &format!("{SETTING}_list_id")).await,
        false => Ok(None),
    }
}

pub async fn presets(grocy: Reader<'_>) -> Result<Presets> {
    together!(
        location = optional(grocy, "product_presets_location_id"),
        group = optional(grocy, "product_presets_product_group_id"),
        unit = optional(grocy, "product_presets_qu_id"),
        days = optional(grocy, "product_presets_default_due_days"),
        is_gone = read(grocy, "product_presets_treat_opened_as_out_of_stock", false),
    );
    let shelf_life_days = days.filter(|days| *days != 0);
    Ok(Presets { location, group, unit, shelf_life_days, opened_counts_as_gone: Some(is_gone) })
}

//! The settings of the key's user, by Grocy's names for them. Only those that are honoured are kept.

use super::Loader;
use crate::catalog::routes;
use crate::model::{Presets, Settings};
use crate::problem::Result;
use crate::values::Exact;

pub async fn read(grocy: Loader<'_>) -> Result<Settings> {
    let all = grocy.client.row(routes::OWN_SETTINGS.request(), "stock_due_soon_days").await?;
    // A flag that was switched off is stored as no text at all.
    let is_on = |name: &str| all.cell(name) == Some(true);
    Ok(Settings {
        due_soon_days: all.cell("stock_due_soon_days").unwrap_or(5),
        language: all.text("locale"),
        presets: Presets {
            group: all.cell("product_presets_product_group_id"),
            opened_counts_as_gone: Some(is_on("product_presets_treat_opened_as_out_of_stock")),
        },
        warns_of_earlier_due: is_on("show_warning_on_purchase_when_due_date_is_earlier_than_next"),
        consume_amount: all.cell("stock_default_consume_amount").unwrap_or(Exact::ONE),
        rounds_list_up: is_on("shopping_list_round_up"),
        self_filling_list: is_on("shopping_list_auto_add_below_min_stock_amount").then(|| {
            all.cell("shopping_list_auto_add_below_min_stock_amount_list_id").unwrap_or_default()
        }),
    })
}

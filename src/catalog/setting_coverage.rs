//! One verdict for every setting that Grocy's pages go by, as a part of the coverage page.

use Verdict::{Honoured, Ignored, PagesOnly};

#[derive(Clone, Copy)]
enum Verdict {
    Honoured,
    /// It could bear on a call, and the reason says why it does not.
    Ignored,
    PagesOnly,
}

/// Names with spaces between them, their verdict, and how or why.
type Settings = &'static [(&'static str, Verdict, &'static str)];

#[rustfmt::skip]
const OF_PRODUCTS: Settings = &[
    ("active", Honoured, "an inactive product takes no bookings, and is in no stock list or value"),
    ("location_id", Honoured, "where a purchase or a count's surplus goes"),
    ("default_consume_location_id move_on_open", Honoured, "stock there goes first, and what is opened moves there"),
    ("shopping_location_id", Honoured, "a purchase's store, after the barcode's; a list item's usual store"),
    ("product_group_id", Honoured, "lists and reports group by it"),
    ("qu_id_stock qu_id_purchase", Honoured, "the unit of a bare number; the pack that a list says to buy"),
    ("qu_id_consume", Honoured, "the unit of a use that gives no amount. A bare number is never read in it"),
    ("qu_id_price", Honoured, "`price` and `price_unit` in results"),
    ("quick_consume_amount quick_open_amount", Honoured, "the amount of a use or an opening that gives none. 1 is Grocy's default, and counts as not set"),
    ("min_stock_amount cumulate_min_stock_amount_of_sub_products treat_opened_as_out_of_stock", Honoured, "what is low"),
    ("due_type", Honoured, "expired or overdue; a purchase with no date says that it needs one"),
    ("default_best_before_days default_best_before_days_after_open default_best_before_days_after_freezing default_best_before_days_after_thawing", Honoured, "due dates; a warning says where one is lacking"),
    ("should_not_be_frozen", Honoured, "a warning"),
    ("enable_tare_weight_handling tare_weight", Honoured, "`gross` takes a scale reading"),
    ("parent_product_id no_own_stock", Honoured, "a parent stands for its children"),
    ("disable_open", Honoured, "opening is refused"),
    ("not_check_stock_fulfillment_for_recipes", Honoured, "the default of a new ingredient"),
    ("calories", Honoured, "recipes and the meals report"),
    ("default_purchase_price_type", Ignored, "a line says `unit_price` or `total_price`"),
    ("hide_on_stock_overview", Ignored, "it tidies one page; \"do we have any?\" must still find the product"),
    ("default_stock_label_type auto_reprint_stock_label", Ignored, "no call asks for a label"),
];

#[rustfmt::skip]
const OF_BARCODES: Settings = &[
    ("amount qu_id", Honoured, "the pack size"),
    ("shopping_location_id note", Honoured, "filled into a purchase that gives none"),
    ("last_price", Honoured, "kept from each priced purchase, and never filled in: nobody would check it against the receipt"),
];

#[rustfmt::skip]
const OF_CHORES: Settings = &[
    ("period_type period_interval period_config period_days start_date rescheduled_date rollover", Honoured, "the next date; an early or late weekly, monthly or yearly chore keeps its rhythm"),
    ("track_date_only", Honoured, "no time is logged; a chore that repeats within a day gets a warning"),
    ("assignment_type assignment_config next_execution_assigned_to_user_id rescheduled_next_execution_assigned_to_user_id", Honoured, "whose turn it is, and who did it if the call does not say"),
    ("consume_product_on_execution product_id product_amount", Honoured, "the stock is checked, used and reported"),
];

#[rustfmt::skip]
const OF_THE_USER: Settings = &[
    ("product_presets_product_group_id product_presets_treat_opened_as_out_of_stock", Honoured, "a new product starts with them"),
    ("product_presets_location_id product_presets_default_due_days product_presets_qu_id", Ignored, "a form shows them for a person to correct; here they would be booked unseen, so the call gives the place, the days and the unit"),
    ("stock_due_soon_days", Honoured, "what is due soon"),
    ("stock_default_consume_amount", Honoured, "the amount of a use that gives none, after the product's quick amount"),
    ("show_warning_on_purchase_when_due_date_is_earlier_than_next", Honoured, "a warning"),
    ("shopping_list_round_up", Honoured, "`buy` rounds up kilograms and litres too"),
    ("shopping_list_auto_add_below_min_stock_amount shopping_list_auto_add_below_min_stock_amount_list_id", Honoured, "a warning names what Grocy lists, and a ticked item is listed again; if that list is gone, a use is refused with the cause"),
    ("chores_overview_swap_tracking_buttons", Ignored, "a chore is always logged when it was done"),
    ("stock_default_consume_amount_use_quick_consume_amount", Ignored, "the quick amount always holds, as on the stock overview's button"),
    ("stock_default_purchase_amount shopping_list_to_stock_workflow_auto_submit_when_prefilled", Ignored, "a purchase must state its amount, and its price is never made up"),
    ("stock_decimal_places_amounts stock_decimal_places_prices_input stock_decimal_places_prices_display", Ignored, "amounts keep six places, so that a shown figure can be sent back, and sums of money two"),
    ("chores_due_soon_days tasks_due_soon_days batteries_due_soon_days", Ignored, "they colour rows; `overview` takes the days that it is asked for"),
    ("stock_overview_show_all_out_of_stock_products", Ignored, "a search of the stock finds what has run out"),
    ("product_presets_default_stock_label_type", Ignored, "no call asks for a label"),
    ("scan_mode_consume_enabled scan_mode_purchase_enabled show_purchased_date_on_purchase stock_auto_decimal_separator_prices", PagesOnly, "how a form is filled in"),
    ("shopping_list_print_show_header shopping_list_print_group_by_product_group shopping_list_print_layout_type shopping_list_show_calendar show_icon_on_stock_overview_page_when_product_is_on_shopping_list", PagesOnly, "how a list is laid out"),
];

#[rustfmt::skip]
const OF_THE_INSTALLATION: Settings = &[
    ("CURRENCY ENERGY_UNIT", Honoured, "named beside the figures"),
    ("CALENDAR_FIRST_DAY_OF_WEEK MEAL_PLAN_FIRST_DAY_OF_WEEK", Honoured, "where `this week` starts; Monday if neither is set"),
    ("FEATURE_FLAG_STOCK FEATURE_FLAG_CHORES FEATURE_FLAG_TASKS FEATURE_FLAG_BATTERIES FEATURE_FLAG_RECIPES FEATURE_FLAG_RECIPES_MEALPLAN", Honoured, "`overview` leaves out what is off"),
    ("FEATURE_FLAG_STOCK_LOCATION_TRACKING", Honoured, "off: a new product needs no location"),
    ("FEATURE_FLAG_STOCK_BEST_BEFORE_DATE_TRACKING", Honoured, "off: no word of missing dates, and nothing is due in `overview`"),
    ("FEATURE_FLAG_STOCK_PRICE_TRACKING", Honoured, "off: no store is filled in, and a report in money says that it is off"),
    ("FEATURE_FLAG_STOCK_PRODUCT_FREEZING", Honoured, "off: a freezer changes no date"),
    ("FEATURE_FLAG_SHOPPINGLIST FEATURE_FLAG_SHOPPINGLIST_MULTIPLE_LISTS FEATURE_FLAG_STOCK_PRODUCT_OPENED_TRACKING FEATURE_FLAG_CHORES_ASSIGNMENTS FEATURE_FLAG_EQUIPMENT FEATURE_FLAG_CALENDAR", Ignored, "they hide pages and fields, and a call that asks for one still works"),
    ("FEATURE_FLAG_LABEL_PRINTER FEATURE_FLAG_THERMAL_PRINTER", Ignored, "no call asks for a print"),
];

const INTRODUCTION: &str = "
## Settings

These are the settings behind Grocy's purchase, consume, transfer, inventory, product, list and chore pages. The user's
are those of the user whose key the server has. `filled_in` in a result names what a setting filled in.
";

pub fn section() -> String {
    let mut text = INTRODUCTION.to_owned();
    for (owner, settings) in [
        ("a product", OF_PRODUCTS),
        ("a barcode", OF_BARCODES),
        ("a chore", OF_CHORES),
        ("the user", OF_THE_USER),
        ("the installation", OF_THE_INSTALLATION),
    ] {
        text += &format!("\n| Of {owner} | Verdict | How, or why |\n| --- | --- | --- |\n");
        for (names, verdict, why) in settings {
            let verdict = match verdict {
                Honoured => "honoured",
                Ignored => "ignored",
                PagesOnly => "pages only",
            };
            text += &format!("| `{}` | {verdict} | {why} |\n", names.replace(' ', "`, `"));
        }
    }
    text
}

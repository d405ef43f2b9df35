//! The tables of Grocy's that are no entities.

/// Journal, column and the entity that it refers to. Journals cannot be edited.
pub const JOURNALS: &[(&str, &str, &str)] = &[
    ("stock_log", "product_id", "products"),
    ("stock_log", "location_id", "locations"),
    ("stock_log", "shopping_location_id", "stores"),
    ("stock_log", "recipe_id", "recipes"),
    ("chores_log", "chore_id", "chores"),
    ("battery_charge_cycles", "battery_id", "batteries"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    ReadOnly,
    AnotherWay,
    Excluded,
}

/// The tables that Grocy exposes and the record tools do not.
pub const OTHER_TABLES: &[(&str, Reach, &str)] = &[
    ("stock_log", Reach::ReadOnly, "history and report read it"),
    ("chores_log", Reach::ReadOnly, "history and report read it"),
    ("battery_charge_cycles", Reach::ReadOnly, "history reads it"),
    (
        "quantity_unit_conversions_resolved",
        Reach::ReadOnly,
        "product_get shows the factors; a stock-unit change checks against it",
    ),
    (
        "stock_current_locations",
        Reach::AnotherWay,
        "product_get and stock_list sum the entries by location",
    ),
    (
        "products_last_purchased",
        Reach::AnotherWay,
        "it outlives an undone purchase; product_get gives the price history",
    ),
    (
        "products_average_price",
        Reach::AnotherWay,
        "it outlives an undone purchase; history totals what was spent",
    ),
    (
        "recipes_pos_resolved",
        Reach::AnotherWay,
        "it scales by a shared setting; recipe_get scales to the servings asked for",
    ),
    (
        "product_barcodes_view",
        Reach::AnotherWay,
        "every product reference takes barcodes and Grocycodes",
    ),
    (
        "uihelper_shopping_list",
        Reach::AnotherWay,
        "only after Grocy 4.6; shopping_list gives the items with their prices",
    ),
    ("api_keys", Reach::Excluded, "keys are never reachable"),
    ("permission_hierarchy", Reach::Excluded, "permissions are never reachable"),
];

//! One verdict for every operation in Grocy's API document, and the page that shows them.
//!
//! A live scenario holds that page against the document that the running Grocy serves.

use super::entities::{CUSTOM, ENTITIES};
use super::other_tables::{OTHER_TABLES, Reach};
use super::routes::*;
use crate::client::{Method, Route};

const USED: &[(Route, &str)] = &[
    (SYSTEM_INFO, "household"),
    (SYSTEM_TIME, "household, and every date"),
    (
        SYSTEM_CONFIG,
        "language, currency, energy unit, first day of the week and feature flags only",
    ),
    (USERS, "people, as id and display name only"),
    (OWN_USER, "the same, for a key without USERS_READ; whose turn a previewed chore passes on"),
    (OWN_SETTINGS, "only the [settings](#settings) that are honoured"),
    (LIST_OBJECTS, "record_list, and every look-up"),
    (GET_OBJECT, "product_get, recipe_get"),
    (
        CREATE_OBJECT,
        "record_create, product_create, recipe_save, meal_plan_add, shopping_add, shopping_fill",
    ),
    (UPDATE_OBJECT, "record_update, recipe_save, shopping_update"),
    (DELETE_OBJECT, "record_delete, shopping_remove"),
    (GET_USER_FIELDS, "record_list, for custom entities"),
    (SET_USER_FIELDS, "record_create, record_update"),
    (GET_FILE, "file_read"),
    (UPLOAD_FILE, "file_upload"),
    (DELETE_FILE, "file_delete"),
    (PRICE_HISTORY, "product_get"),
    (ADD_STOCK, "stock_add, recipe_cook"),
    (CONSUME_STOCK, "stock_consume, stock_count, recipe_cook"),
    (TRANSFER_STOCK, "stock_move"),
    (COUNT_STOCK, "stock_count"),
    (OPEN_STOCK, "stock_open"),
    (EDIT_ENTRY, "record_update on stock_entries"),
    (UNDO_BOOKING, "undo"),
    (MERGE_PRODUCTS, "record_merge"),
    (CLEAR_LIST, "shopping_remove"),
    (OPEN_TASKS, "overview, export"),
    (COMPLETE_TASK, "mark_done"),
    (UNDO_TASK, "undo"),
    (CHORE_DATES, "overview, record_list, export"),
    (DO_CHORE, "mark_done"),
    (UNDO_CHORE, "undo"),
    (ASSIGN_CHORE, "record_create, record_update"),
    (MERGE_CHORES, "record_merge"),
    (BATTERY_DATES, "overview, record_list, export"),
    (CHARGE_BATTERY, "mark_done"),
    (UNDO_CHARGE, "undo"),
];

const ANOTHER_WAY: &[(&[&str], &str)] = &[
    (
        &["GET /stock"],
        "it cannot page and passes 2 MiB near 1,800 products; stock_list sums the entries",
    ),
    (
        &["GET /stock/volatile"],
        "it reports a product's whole stock as expired; overview reads the entries",
    ),
    (
        &[
            "GET /stock/products/{productId}",
            "GET /stock/products/{productId}/entries",
            "GET /stock/products/{productId}/locations",
            "GET /stock/entry/{entryId}",
        ],
        "product_get reads the same rows, for inactive products too",
    ),
    (&["GET /stock/locations/{locationId}/entries"], "stock_list with location"),
    (
        &["GET /stock/bookings/{bookingId}", "GET /stock/transactions/{transactionId}"],
        "history reads the journal",
    ),
    (
        &["POST /stock/transactions/{transactionId}/undo"],
        "it can stop half way without saying where; undo goes booking by booking",
    ),
    (
        &[
            "GET /stock/products/by-barcode/{barcode}",
            "POST /stock/products/by-barcode/{barcode}/add",
            "POST /stock/products/by-barcode/{barcode}/consume",
            "POST /stock/products/by-barcode/{barcode}/transfer",
            "POST /stock/products/by-barcode/{barcode}/inventory",
            "POST /stock/products/by-barcode/{barcode}/open",
        ],
        "it ignores the pack size and decodes the code twice; every stock tool takes barcodes",
    ),
    (
        &["POST /stock/shoppinglist/add-product"],
        "it cuts decimals and erases the note; shopping_add writes the row",
    ),
    (
        &["POST /stock/shoppinglist/remove-product"],
        "it ignores which list was named; shopping_remove deletes the row",
    ),
    (
        &["POST /stock/shoppinglist/add-missing-products"],
        "it moves items from other lists; shopping_fill does not",
    ),
    (
        &[
            "POST /stock/shoppinglist/add-overdue-products",
            "POST /stock/shoppinglist/add-expired-products",
        ],
        "it adds one stock unit, such as 1 g; shopping_fill adds the amount affected",
    ),
    (
        &["POST /recipes/{recipeId}/add-not-fulfilled-products-to-shoppinglist"],
        "it always fills list 1; shopping_fill fills the one named",
    ),
    (
        &["GET /recipes/{recipeId}/fulfillment", "GET /recipes/fulfillment"],
        "it checks a repeated product line by line; recipe_list and recipe_get sum it",
    ),
    (
        &["POST /recipes/{recipeId}/consume"],
        "it takes whatever is there, for the stored servings; recipe_cook checks, then books each ingredient",
    ),
    (
        &["POST /stock/products/{productId}/copy"],
        "only after Grocy 4.6; record_create with copy_from copies a product",
    ),
    (
        &["POST /recipes/{recipeId}/copy"],
        "it loses round_up and user fields; record_create with copy_from keeps them",
    ),
    (
        &["GET /chores/{choreId}", "GET /batteries/{batteryId}"],
        "record_list and history give the same facts",
    ),
    (
        &["GET /calendar/ical"],
        "it has no range, holds the address and fails on one bad date; export writes the calendar",
    ),
];

const EXCLUDED: &[(&[&str], &str)] = &[
    (&["POST /users", "PUT /users/{userId}", "DELETE /users/{userId}"], "account administration"),
    (
        &[
            "GET /users/{userId}/permissions",
            "POST /users/{userId}/permissions",
            "PUT /users/{userId}/permissions",
        ],
        "permissions",
    ),
    (
        &[
            "GET /user/settings/{settingKey}",
            "PUT /user/settings/{settingKey}",
            "DELETE /user/settings/{settingKey}",
        ],
        "personal settings of Grocy's pages",
    ),
    (
        &["GET /system/localization-strings", "POST /system/log-missing-localization"],
        "translations of Grocy's pages",
    ),
    (&["GET /system/db-changed-time"], "a file time in whole seconds, which is no revision"),
    (&["GET /stock/barcodes/external-lookup/{barcode}"], "calls an outside service"),
    (&["GET /calendar/ical/sharing-link"], "creates a public key"),
    (
        &[
            "GET /stock/products/{productId}/printlabel",
            "GET /stock/entry/{entryId}/printlabel",
            "GET /recipes/{recipeId}/printlabel",
            "GET /chores/{choreId}/printlabel",
            "GET /batteries/{batteryId}/printlabel",
            "GET /print/shoppinglist/thermal",
        ],
        "drives a printer",
    ),
];

const INTRODUCTION: &str = "\
# Coverage

<!-- Generated from src/catalog by `just docs`. -->

Every operation in the API document of Grocy 4.6.0, and every entity that it exposes, has one verdict.
`just e2e` checks this page against the document that the running Grocy serves, and fails unless each
operation marked *tool* or *read-only* was called during the run.
";

fn page() -> String {
    let row =
        |subject: &str, verdict: &str, why: &str| format!("| `{subject}` | {verdict} | {why} |\n");
    let mut page = format!(
        "{INTRODUCTION}\n## Operations\n\n| Operation | Verdict | By what, or why |\n| --- | --- | --- |\n"
    );
    for (route, tools) in USED {
        let verdict = if route.method == Method::Get { "read-only" } else { "tool" };
        page += &row(&route.request().describe(), verdict, tools);
    }
    for (verdict, groups) in [("another way", ANOTHER_WAY), ("excluded", EXCLUDED)] {
        for (operations, why) in groups {
            page.extend(operations.iter().map(|operation| row(operation, verdict, why)));
        }
    }
    page += "\n## Entities\n\n| Entity | Verdict | By what, or why |\n| --- | --- | --- |\n";
    for entity in ENTITIES {
        let limit = if entity.table == "stock" { " (read and update only)" } else { "" };
        page +=
            &row(entity.table, "tool", &format!("the record tools, as `{}`{limit}", entity.name));
    }
    page += &row(CUSTOM.table, "tool", "the record tools, by the custom entity's own name");
    for (table, reach, why) in OTHER_TABLES {
        let verdict = match reach {
            Reach::ReadOnly => "read-only",
            Reach::AnotherWay => "another way",
            Reach::Excluded => "excluded",
        };
        page += &row(table, verdict, why);
    }
    page + "\nAlso out of reach: the `userpictures` file group, user fields of users, and a product's label-printer settings.\n"
        + &super::setting_coverage::section()
}

#[test]
fn the_coverage_page_is_current() {
    crate::generated_docs::assert_current("coverage.md", &page());
}

#[test]
fn every_route_of_the_program_has_its_verdict() {
    let declared = include_str!("routes.rs").matches(": Route =").count();
    assert_eq!(declared, USED.len(), "add the new route to USED");
}

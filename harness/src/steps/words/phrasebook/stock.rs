//! Buying, using and counting, and new products.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[
        (
            "stock_add",
            &[
                "buy these",
                "book this receipt from the {store}",
                "buy AMOUNT{.product}[ at {.unit_price} each][ for {.total_price} in all][ for the {.location}]",
            ],
        ),
        (
            "stock_consume",
            &[
                "use these",
                "take [AMOUNT]{.product} back for a refund{.returned=yes}",
                "(use|throw out{.spoiled=yes}) all the {.only:word} {.product}{.all=yes}",
                "(use|throw out{.spoiled=yes}) [AMOUNT]{.product}[ from the {.location}]",
            ],
        ),
        (
            "stock_count",
            &["count these[ in the {location}]", "count AMOUNT{.product}[ in the {.location}]"],
        ),
        (
            "product_create",
            &[
                "set up these products",
                "set up {.name} in {.stock_unit} (for the{.shelf_life_days=-1}) {.location}",
            ],
        ),
        ("undo", &["undo \"{handle}\""]),
    ],
    clauses: &[
        "due {.due}",
        "bought by the {.purchase_unit}[ of {.stock_units_per_purchase_unit}]",
        "keeping {shelf_life_days} days",
        "confirmed{confirmed=yes}",
        "each {.each}",
        "labelled {.label}",
        "as a new product{.new=yes}",
        "under the parent {.parent}",
        "bought {purchased}",
        "and nothing else is there{rest=gone}",
        "paying {receipt_total}",
        "less a coupon of {extras/0/amount}{extras/0/kind=discount}",
        "with {extras/1/amount} in tax{extras/1/kind=tax}",
        "with a deposit of {extras/2/amount}{extras/2/kind=deposit}",
        "less empties for {extras/3/amount}{extras/3/kind=deposit}",
        "weighed in the container{.gross=yes}",
        "or a substitute{.substitute=yes}",
        "opening the next{.open_next=yes}",
        "putting it on the list{.to_list=yes}",
        "ticking it off{tick_off=yes}",
        "on the {list} list",
        "with the note {.note}",
        "with the barcode {.barcodes}",
        "with a minimum of {.min_stock}",
        "creating what is missing{create_missing=yes}",
    ],
    batches: &[
        ("stock_add", "items"),
        ("stock_consume", "items"),
        ("stock_count", "items"),
        ("product_create", "items"),
    ],
    plain_headings: "to list, listed on, discount, not booked, difference, refund, probably left",
    headings: &[
        ("advice", "instead"),
        ("old amount", "before/amount"),
        ("kind", "entity"),
        ("freezer", "is_freezer"),
    ],
    lists: &[
        ("kept records", "kept"),
        ("new things", "created"),
        ("amounts by location", "locations"),
        ("entries", "entries/items"),
        ("conversions", "conversions/items"),
        ("prices", "prices/items"),
    ],
};

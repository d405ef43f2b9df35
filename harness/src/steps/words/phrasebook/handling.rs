//! Opening and moving stock.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[
        ("stock_open", &["open these", "open [AMOUNT]{product}[ for the {to_location}]"]),
        (
            "stock_move",
            &[
                "move these[ to the {to_location}]",
                "move everything{all=yes}[ of {group}][ from the {from_location}] to the {to_location}",
                "move (AMOUNT|all the {all=yes}){product}[ from the {from_location}] to the {to_location}",
            ],
        ),
    ],
    clauses: &[],
    batches: &[],
    plain_headings: "instead of, reason",
    headings: &[],
    lists: &[("things left behind", "left")],
};

//! Opening and moving stock.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[
        ("stock_open", &["open [AMOUNT]{product}"]),
        (
            "stock_move",
            &[
                "move (AMOUNT|all the {all=yes}){product}[ from the {from_location}] to the {to_location}",
            ],
        ),
    ],
    clauses: &[],
    batches: &[],
    plain_headings: "",
    headings: &[],
    lists: &[],
};

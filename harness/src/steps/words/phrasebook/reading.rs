//! Questions about the household, and what all answers share.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[
        (
            "stock_list",
            &[
                "look at the stock[ of {group}][ that is (due soon{status=due_soon}|{status})]",
                "search the stock for {search}[ in the {location}]",
            ],
        ),
        ("product_get", &["look up {product}"]),
        ("history", &["look at the [{kind:word} ]history[ of {name}]"]),
        ("household", &["ask about the household"]),
        ("overview", &["ask for the overview[ of {include}]"]),
    ],
    clauses: &[
        "as a preview{dry_run=yes}",
        "{limit:number} at a time",
        "skipping {offset}",
        "continuing at {text_offset}",
        "out of entry {.entry}",
        "from {from}",
        "until {to}",
        "totalled by {group_by}",
        "for the transaction {transaction}",
        "showing the {columns/0:field}",
    ],
    batches: &[],
    plain_headings: "access, action, added, amount, asked, bought, by, changed, \
    check with, chores, code, cookable, cost, cost incomplete, currency, custom entities, date, description, \
    document, due, due date, due was, entry, fate, from, from recipe, group, id, in stock, \
    instructions, item, location, matched, message, missing, name, note, opened, operation, overdue, \
    product, purchase unit, read only, section, servings, shelf life days, skipped, spent, spoiled, \
    spoiled value, status, stock, stock units, store, sum of children, text offset, ticked off, to, type, undo, \
    undone, unit, unit price, used, username, verified, warnings",
    headings: &[("pieces bought", "bought/Piece"), ("litres bought", "bought/Litre")],
    lists: &[
        ("items", "items"),
        ("problems", "problems"),
        ("candidates", "candidates"),
        ("locations", "locations/items"),
        ("people", "people/items"),
        ("expired products", "stock/expired/items"),
        ("overdue products", "stock/overdue/items"),
        ("products due soon", "stock/due_soon/items"),
        ("doubts", "stock/doubtful/items"),
        ("low products", "stock/low/items"),
        ("chores", "chores/items"),
        ("tasks", "tasks/items"),
        ("batteries", "batteries/items"),
        ("meals", "meals/items"),
    ],
};

//! Reports, and what the other answers say of prices, settings and forecasts.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[(
        "report",
        &[
            "ask what (the stock|{name}) is worth{about=value}",
            "ask what we spent[ on {name}]{about=spending}",
            "ask what (we waste|will spoil first){about=waste}",
            "ask (where {name} is cheapest|what has gone up){about=prices}",
            "ask when (things run|{name} runs) out{about=run_out}",
            "ask what I can tidy up{about=tidy}",
            "ask who did (the chores|{name}){about=chores}",
            "ask what the planned meals come to{about=meals}",
        ],
    )],
    clauses: &["as a chart{chart=yes}", "only at the {store}", "only what was {action}"],
    batches: &[],
    plain_headings: "average price, calories, calories per person, change percent, chart, cheapest, \
        counts for, done, earliest, estimated, estimated total, filled in, found by counts, \
        items with no store, last cooked, last price, late, latest, meals, no date, not in total, \
        per day, percent of bought, price, price unit, runs out, spoiled percent, taken from, total, \
        total with estimated, unpriced purchases, value, was, whole list total, why",
    headings: &[
        ("spent before", "before"),
        ("total before", "before/total"),
        ("finding", "kind"),
        ("sort bought", "product"),
        ("used for", "recipe"),
        ("mended by", "call/tool"),
    ],
    lists: &[
        ("things that will spoil", "will_spoil/items"),
        ("things due soon with no rate of use", "due_soon_with_no_rate/items"),
        ("products running out", "stock/running_out/items"),
        ("purchases", "purchases/items"),
        ("recipes", "recipes/items"),
        ("costs by store", "by_store"),
    ],
};

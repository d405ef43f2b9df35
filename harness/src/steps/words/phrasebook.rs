//! Every request that a story can make, and the tool that it calls.
//!
//! | In a phrase | Means |
//! | --- | --- |
//! | `[a]`, `(a\|b)` | Optional words, and a choice |
//! | `{name}`, `"{name}"` | The value of that argument, perhaps only in quotes |
//! | `{.name}` | The same, in the one line of a batch. A step's table gives several lines. |
//! | `{name=value}` | No words; the argument has that value |
//! | `{name:reader}` | A value in the household's words; see `requests.rs` |
//! | `AMOUNT` | "2 " or "2 packs of " |

/// A tool and its phrases. The first phrase that fits is taken.
pub const PHRASES: &[(&str, &[&str])] = &[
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
            "(use|throw out{.spoiled=yes}) all the {.only:word} {.product}{.all=yes}",
            "use [AMOUNT]{.product}[ from the {.location}]",
        ],
    ),
    ("stock_count", &["count AMOUNT{.product}[ in the {.location}]"]),
    ("stock_open", &["open [AMOUNT]{product}"]),
    (
        "stock_move",
        &[
            "move (AMOUNT|all the {all=yes}){product}[ from the {from_location}] to the {to_location}",
        ],
    ),
    (
        "product_create",
        &["set up these products", "set up {.name} in {.stock_unit} for the {.location}"],
    ),
    (
        "stock_list",
        &[
            "look at the stock[ of {group}][ that is (due soon{status=due_soon}|{status})]",
            "search the stock for {search}[ in the {location}]",
        ],
    ),
    ("product_get", &["look up {product}"]),
    ("history", &["look at the [{kind:word} ]history[ of {name}]"]),
    ("undo", &["undo \"{handle}\""]),
    ("household", &["ask about the household"]),
    ("overview", &["ask for the overview[ of {include}]"]),
    ("shopping_list", &["look at the list"]),
    ("shopping_add", &["list these", "list [AMOUNT]{.product}"]),
    (
        "shopping_update",
        &[
            "tick off {.item}{.done=yes}[ on the {list} list]",
            "change {.item} on the list to {.amount}",
        ],
    ),
    (
        "shopping_remove",
        &["take {.item} off the [{list} ]list", "clear {clear} items from the [{list} ]list"],
    ),
    (
        "shopping_fill",
        &[
            "fill the [{list} ]list with what is (low{source=low_stock}|{source})",
            "fill the [{list} ]list for the meal plan{source=meal_plan}",
            "fill the [{list} ]list to cook {recipe}[ for {servings}]{source=recipe}",
        ],
    ),
    (
        "recipe_list",
        &[
            "ask which recipes [with {ingredient} ](there are|I can cook{cookable=yes}|I cannot cook{cookable=no})",
        ],
    ),
    ("recipe_get", &["read the recipe {recipe}[ for {servings}]"]),
    (
        "recipe_save",
        &[
            "(write down the recipe {name}|revise the recipe {recipe})[ for {servings}][ with these]",
        ],
    ),
    ("recipe_cook", &["cook (the planned {meal}|{recipe})[ for {servings}]"]),
    (
        "meal_plan_add",
        &[
            "plan these meals",
            "plan (a snack of [AMOUNT]{.product}|the note {.note}|{.recipe}) for {.day}",
        ],
    ),
    (
        "mark_done",
        &[
            "(do|skip{skip=yes}) the chore \"{name}\"[ [on ]{when}]{kind=chore}",
            "finish the task \"{name}\"[ [on ]{when}]{kind=task}",
            "charge the battery \"{name}\"[ [on ]{when}]{kind=battery}",
        ],
    ),
    (
        "record_create",
        &[
            "create (a|an) {entity:kind}{fields:description}",
            "copy the {entity:kind} \"{copy_from}\"[ as]{fields:description}",
            // `=none` holds a place: fields reach Grocy in the order given, and replay compares bytes.
            "declare that [for {fields/product_id} ]1 {fields/from_qu_id} is {fields/to_qu_id=none}{fields/factor:number} {fields/to_qu_id}{entity=quantity_unit_conversions}",
            "give {fields/entity:kind} a field \"{fields/name}\" of type {fields/type:word}{fields:description}{entity=userfields}",
        ],
    ),
    (
        "record_update",
        &[
            "set the {*:field} of the {entity:kind} \"{record}\" to {fields/*}",
            "change the {entity:kind} \"{record}\" to[ one{fields:description}]",
            "clear the {clear_fields/0:field} and the {clear_fields/1:field} of the {entity:kind} \"{record}\"",
            "clear (just the {clear_fields/0:field}|the {clear_fields:field}) of the {entity:kind} \"{record}\"",
            "put off the chore \"{record}\" until {fields/rescheduled_date}[ and hand it to {fields/rescheduled_next_execution_assigned_to_user_id}]{entity=chores}",
        ],
    ),
    (
        "record_delete",
        &[
            "remove the {entity:kind} \"{record}\"",
            "delete the {entity:kind} \"{record}\"( with its dependents{delete_dependents=yes}|{delete_dependents=no})",
        ],
    ),
    ("record_merge", &["merge the {entity:kind} \"{remove}\" into \"{keep}\""]),
    (
        "record_list",
        &[
            "look at (all {entity:kind}|the {entity:kind} \"{record}\")",
            "look for {entity:kind} whose {where:conditions}",
            "search the {entity:kind} for {search}",
        ],
    ),
    ("record_fields", &["ask which (fields {entity:kind} have|kinds of record there are)"]),
    (
        "file_upload",
        &[
            "upload {content_base64} as \"{name}\" (to the {group:folder}|for the {entity:kind} \"{record}\")",
        ],
    ),
    (
        "file_read",
        &["fetch (\"{name}\" from the {group:folder}|the file of the {entity:kind} \"{record}\")"],
    ),
    ("file_delete", &["delete \"{name}\" from the {group:folder}"]),
    (
        "export",
        &[
            "export the calendar{what=calendar}",
            "export the [{list} ]list[ as {format}]{what=shopping_list}",
        ],
    ),
];

/// What may follow any phrase, each after a comma.
pub const CLAUSES: &[&str] = &[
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
    // Stock and shopping
    "due {.due}",
    "bought by the {.purchase_unit}[ of {.stock_units_per_purchase_unit}]",
    "bought {purchased}",
    "weighed in the container{.gross=yes}",
    "or a substitute{.substitute=yes}",
    "ticking it off{tick_off=yes}",
    "on the {list} list",
    "with the note {.note}",
    "with the barcode {.barcodes}",
    "with a minimum of {.min_stock}",
    // Recipes and meals
    "with whatever there is{allow_partial=yes}",
    "with the instructions {instructions}",
    "using [AMOUNT]{.product}[ under {.group}]",
    "including [{includes/0/servings} serving of ]{includes/0/recipe}",
    "dropping {remove}",
    "serving {.servings}",
];

/// The argument that holds a tool's lines, if it takes a batch.
pub fn batch_of(tool: &str) -> Option<&'static str> {
    match tool {
        "stock_add" | "stock_consume" | "stock_count" | "product_create" | "shopping_add"
        | "shopping_update" | "shopping_remove" | "meal_plan_add" => Some("items"),
        "recipe_save" => Some("ingredients"),
        _ => None,
    }
}

/// The verbs whose participle is not the verb with "d" or "ed".
pub const PARTICIPLES: &[(&str, &str)] = &[
    ("bought", "buy"),
    ("done", "do"),
    ("given", "give"),
    ("planned", "plan"),
    ("set", "set"),
    ("written", "write"),
];

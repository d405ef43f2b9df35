//! Chores, records and files.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[
        (
            "mark_done",
            &[
                "do these[ {when}]",
                "do \"{name}\"",
                "(do|skip{skip=yes}) the chore \"{name}\"[ [on ]{when}]{kind=chore}",
                "finish the task \"{name}\"[ [on ]{when}]{kind=task}",
                "charge the battery \"{name}\"[ [on ]{when}]{kind=battery}",
            ],
        ),
        (
            "record_create",
            &[
                "create these[ {entity:kind}{fields:description}]",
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
                "set the {*:field} of these {entity:kind} to {fields/*}",
                "change these[ {entity:kind}]",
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
                "remove these[ {entity:kind}]",
                "remove the {entity:kind} \"{record}\"",
                "delete the {entity:kind} \"{record}\"( with its dependents{delete_dependents=yes}|{delete_dependents=no})",
            ],
        ),
        (
            "record_merge",
            &[
                "merge the {entity:kind} \"{remove}\" into \"{keep}\"[ whatever is lost{confirmed=yes}]",
            ],
        ),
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
            &[
                "fetch (\"{name}\" from the {group:folder}|the file of the {entity:kind} \"{record}\")",
            ],
        ),
        ("file_delete", &["delete \"{name}\" from the {group:folder}"]),
        (
            "export",
            &[
                "export the calendar{what=calendar}",
                "export the [{list} ]list[ as {format}]{what=shopping_list}",
            ],
        ),
    ],
    clauses: &[],
    batches: &[],
    plain_headings: "",
    headings: &[
        ("old minimum", "before/min_stock_amount"),
        ("once empty", "before/empty"),
        ("reason for no undo", "no_undo"),
        ("kind of duty", "kind"),
        ("done by", "by/name"),
        ("assigned to", "assigned_to/name"),
        ("assignee id", "assigned_to/id"),
        ("assignee username", "assigned_to/username"),
        ("next date", "next"),
        ("category", "category_id/name"),
        ("category id", "category_id/id"),
        ("ingredients deleted", "deleted_with_it/recipe_ingredients"),
        ("included recipes deleted", "deleted_with_it/recipe_includes"),
        ("used by stock entries", "used_by/stock_entries"),
        ("used by history", "used_by/history"),
        ("used by chores", "used_by/chores.product_id"),
        ("used by products", "used_by/products"),
    ],
    lists: &[
        ("fields", "fields"),
        ("unlinked records", "unlinked"),
        ("used supplies", "stock_used"),
    ],
};

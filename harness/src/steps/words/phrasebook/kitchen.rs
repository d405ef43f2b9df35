//! Shopping lists, recipes and meals.

use super::Topic;

pub const TOPIC: Topic = Topic {
    phrases: &[
        ("shopping_list", &["look at the [{list} ]list[ for a walk through the {store}]"]),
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
                "fill the list with the usual shop{source=usual}",
                "fill the [{list} ]list for the meal plan{source=meal_plan}",
                "fill the [{list} ]list with what will run out{source=forecast}",
                "fill the [{list} ]list with all that is needed{source=all}",
                "fill the [{list} ]list to cook {recipe}[ for {servings}]{source=recipe}",
            ],
        ),
        (
            "recipe_list",
            &["ask which recipes [with {ingredient} ](there are|I can cook{cookable=yes})"],
        ),
        ("recipe_get", &["read the recipe {recipe}[ for {servings}]"]),
        (
            "recipe_save",
            &[
                "(write down the recipe {name}|revise the recipe {recipe})[ for {servings}][ with these]",
            ],
        ),
        ("recipe_cook", &["cook these", "cook (the planned {meal}|{recipe})[ for {servings}]"]),
        (
            "meal_plan_add",
            &[
                "plan these meals",
                "plan the week from {copy_to} like the one from {copy_from}",
                "plan (a snack of [AMOUNT]{.product}|the note {.note}|{.recipe}) for {.day}",
            ],
        ),
    ],
    clauses: &[
        "with whatever there is{allow_partial=yes}",
        "with the instructions {instructions}",
        "using [AMOUNT]{.product}[ under {.group}]",
        "including [{includes/0/servings} serving of ]{includes/0/recipe}",
        "dropping {remove}",
        "tagged {tags/0}",
        "without {without/0}",
        "told late for {when}",
        "with {changes/0/use} for the {changes/0/product}",
        "scaling the amounts{scale=yes}",
        "serving {.servings}",
        "counted in {.unit}",
        "keeping {leftovers/amount:number} (portions|{leftovers/unit:word})[ as {leftovers/product}][ for the {leftovers/location}][ until {leftovers/due}]",
    ],
    batches: &[
        ("shopping_add", "items"),
        ("shopping_update", "items"),
        ("shopping_remove", "items"),
        ("meal_plan_add", "items"),
        ("recipe_save", "ingredients"),
    ],
    plain_headings: "list, text, amount text, optional, day, product id, reason, when, tags",
    headings: &[
        ("calorie count per serving", "calories_per_serving"),
        ("default list", "default_list/name"),
        ("recipe", "recipe_id/name"),
        ("produce", "produced/name"),
        ("amount produced", "produced/amount"),
        ("packs to buy", "buy/amount"),
        ("pack", "buy/unit"),
        ("open items", "open"),
        ("number left", "left"),
        ("meal closed", "meal_done"),
        ("walk", "in_the_order_of"),
    ],
    lists: &[
        ("ingredients", "ingredients/items"),
        ("former ingredients", "before/ingredients"),
        ("included recipes", "includes"),
        ("recipes left out", "left_out/items"),
        ("shortages", "lacks"),
        ("first recipe's shortages", "items/0/lacks"),
        ("skipped ingredients", "lacked"),
        ("uncounted ingredients", "not_taken"),
        ("text ingredients", "text_ingredients"),
        ("other planned meals", "still_planned"),
        ("other lists", "other_lists"),
        ("items left to buy", "still_open/items"),
    ],
};

//! Every entity and field that the record tools can reach. A new entity is one entry here, and its name in `ENTITIES`.

use crate::model::RecordKind;
use std::ops::RangeInclusive;

use super::field::FileGroup::{EquipmentManuals, ProductPictures, RecipePictures};
use super::field::Kind::*;
use super::field::OnDelete::{Block, Clear, Part, Remove};
use super::field::{Entity, Field, Kind, field};

const NAME: Field = field("name", Name).required();
const TEXT: Field = field("description", Text);
const HTML: Field = field("description", Html);
const NOTE: Field = field("note", Text);
const ACTIVE: Field = field("active", Flag).default("1");
const UNIT: Kind = Reference("quantity_units", Block);
const LOCATION: Kind = Reference("locations", Block);
const DAYS: Kind = Integer(0, 100_000);
pub const SHELF_LIFE: RangeInclusive<i64> = -1..=100_000;
const DAYS_OR_NEVER: Kind = Integer(*SHELF_LIFE.start(), *SHELF_LIFE.end());
const POSITION: Kind = Integer(-1_000_000, 1_000_000);

const fn off(name: &'static str) -> Field {
    field(name, Flag).default("0")
}

const fn named(name: &'static str, kind: RecordKind, fields: &'static [Field]) -> Entity {
    Entity { name, table: name, kind, known_by: &["name"], fields }
}

const PRODUCT: &[Field] = &[
    NAME,
    field("location_id", LOCATION).required().note("where it is usually kept"),
    field("qu_id_stock", UNIT)
        .required()
        .note("changing it converts all amounts, and needs a real conversion"),
    field("qu_id_purchase", UNIT).note("default: the stock unit"),
    field("qu_id_consume", UNIT).note("default: the stock unit"),
    field("qu_id_price", UNIT).note("default: the purchase unit"),
    HTML,
    ACTIVE,
    field("product_group_id", Reference("product_groups", Clear)),
    field("shopping_location_id", Reference("stores", Clear)).note("the usual store"),
    field("parent_product_id", Reference("products", Clear)).note("one level only"),
    field("picture_file_name", File(ProductPictures)),
    field("calories", Number).note("per stock unit"),
    field("min_stock_amount", Amount(None)).default("0"),
    off("cumulate_min_stock_amount_of_sub_products"),
    field("treat_opened_as_out_of_stock", Flag).default("1"),
    field("due_type", Integer(1, 2)).default("1").note("1 best before, 2 expiry"),
    field("default_best_before_days", DAYS_OR_NEVER).default("0").note("shelf life; -1 is never"),
    field("default_best_before_days_after_open", DAYS).default("0"),
    field("default_best_before_days_after_freezing", DAYS_OR_NEVER).default("0"),
    field("default_best_before_days_after_thawing", DAYS).default("0"),
    off("should_not_be_frozen"),
    off("enable_tare_weight_handling"),
    field("tare_weight", Amount(None)).default("0"),
    off("not_check_stock_fulfillment_for_recipes"),
    field("quick_consume_amount", Amount(None)).default("1"),
    field("quick_open_amount", Amount(None)).default("1"),
    off("hide_on_stock_overview"),
    off("no_own_stock"),
    field("default_consume_location_id", LOCATION),
    off("move_on_open").note("to the default consume location"),
    off("disable_open"),
    field("default_purchase_price_type", Integer(1, 3))
        .default("1")
        .note("1 unspecified, 2 unit price, 3 total"),
];

const PERIODS: &[&str] =
    &["manually", "hourly", "daily", "weekly", "monthly", "yearly", "adaptive"];
const ASSIGNMENTS: &[&str] =
    &["no-assignment", "random", "in-alphabetical-order", "who-least-did-first"];

const CHORE: &[Field] = &[
    NAME,
    field("period_type", Choice(PERIODS)).note("default: manually"),
    field("period_interval", Integer(1, 10_000))
        .default("1")
        .note("every so many hours, days, weeks, months or years"),
    field("period_config", Weekdays).note("weekly only"),
    field("period_days", Integer(1, 31)).note("monthly only: the day of the month"),
    field("start_date", Moment)
        .note("first due date; sets a yearly chore's day and a daily chore's time"),
    field("rescheduled_date", Moment).note("moves the next date once"),
    field("assignment_type", Choice(ASSIGNMENTS)).default("no-assignment"),
    field("assignment_config", People).note("who takes turns; the first starts"),
    field("rescheduled_next_execution_assigned_to_user_id", Person)
        .note("reassigns the next turn once"),
    off("track_date_only"),
    off("rollover").note("never overdue"),
    off("consume_product_on_execution"),
    field("product_id", Reference("products", Clear)),
    field("product_amount", Amount(None)),
    TEXT,
    ACTIVE,
    field("next_execution_assigned_to_user_id", Person)
        .read_only()
        .note("set assignment_config instead"),
    field("next_date", Moment).read_only().note("set rescheduled_date to move it"),
    field("last_done", Moment).read_only().note("use mark_done"),
];

const USER_FIELD_TYPES: &[&str] = &[
    "text-single-line",
    "text-multi-line",
    "number-integral",
    "number-decimal",
    "number-currency",
    "date",
    "datetime",
    "checkbox",
    "preset-list",
    "preset-checklist",
    "link",
    "link-with-title",
    "file",
    "image",
];

pub static PRODUCTS: Entity = named("products", RecordKind::Product, PRODUCT);

pub static BARCODES: Entity = Entity {
    known_by: &["barcode"],
    ..named(
        "product_barcodes",
        RecordKind::Barcode,
        &[
            field("barcode", Name).required(),
            field("product_id", Reference("products", Part)).required(),
            field("amount", Size("qu_id")).note("the pack size, in qu_id"),
            field("qu_id", UNIT).note("default: the stock unit"),
            field("shopping_location_id", Reference("stores", Clear)),
            field("last_price", Money),
            NOTE,
        ],
    )
};

pub static GROUPS: Entity =
    named("product_groups", RecordKind::ProductGroup, &[NAME, TEXT, ACTIVE]);

pub static LOCATIONS: Entity =
    named("locations", RecordKind::Location, &[NAME, TEXT, off("is_freezer"), ACTIVE]);

pub static STORES: Entity = Entity {
    table: "shopping_locations",
    ..named("stores", RecordKind::Store, &[NAME, TEXT, ACTIVE])
};

pub static UNITS: Entity = named(
    "quantity_units",
    RecordKind::Unit,
    &[NAME, field("name_plural", Line), field("plural_forms", Text), TEXT, ACTIVE],
);

pub static CONVERSIONS: Entity = Entity {
    known_by: &["product_id", "from_qu_id"],
    ..named(
        "quantity_unit_conversions",
        RecordKind::Conversion,
        &[
            field("from_qu_id", Reference("quantity_units", Remove)).required().fixed(),
            field("to_qu_id", Reference("quantity_units", Remove)).required().fixed(),
            field("factor", Positive)
                .required()
                .note("1 from = factor to; Grocy keeps the inverse row in step"),
            field("product_id", Reference("products", Part))
                .fixed()
                .note("leave out for all products"),
        ],
    )
};

pub static ENTRIES: Entity = Entity {
    table: "stock",
    known_by: &["product_id"],
    ..named(
        "stock_entries",
        RecordKind::StockEntry,
        &[
            field("product_id", Reference("products", Remove)).read_only(),
            field("amount", Amount(None)).required(),
            field("best_before_date", Due).required(),
            field("purchased_date", Date).required(),
            field("price", Price),
            field("location_id", LOCATION).required(),
            field("shopping_location_id", Reference("stores", Block)),
            off("open"),
            field("opened_date", Date).read_only(),
            NOTE,
        ],
    )
};

pub static LISTS: Entity = named("shopping_lists", RecordKind::ShoppingList, &[NAME, HTML]);

pub static SHOPPING_ITEMS: Entity = Entity {
    table: "shopping_list",
    known_by: &["product_id", "note"],
    ..named(
        "shopping_items",
        RecordKind::ShoppingItem,
        &[
            field("shopping_list_id", Reference("shopping_lists", Remove))
                .note("default: the only or the default list"),
            field("product_id", Reference("products", Remove)),
            field("amount", Amount(Some("qu_id"))),
            field("qu_id", UNIT),
            NOTE,
            off("done"),
        ],
    )
};

pub static RECIPES: Entity = named(
    "recipes",
    RecordKind::Recipe,
    &[
        NAME,
        HTML.note("the instructions"),
        field("base_servings", Positive).default("1"),
        field("desired_servings", Positive).note("what Grocy's own page scales to"),
        field("product_id", Reference("products", Clear)).note("what cooking adds to stock"),
        field("picture_file_name", File(RecipePictures)),
        off("not_check_shoppinglist"),
    ],
);

pub static INGREDIENTS: Entity = Entity {
    table: "recipes_pos",
    known_by: &["product_id"],
    ..named(
        "recipe_ingredients",
        RecordKind::Ingredient,
        &[
            field("recipe_id", Reference("recipes", Part)).required(),
            field("product_id", Reference("products", Remove)).required(),
            field("amount", Amount(Some("qu_id"))).note("for the base servings"),
            field("qu_id", UNIT),
            NOTE,
            field("ingredient_group", Line),
            field("variable_amount", Line).note("shown in place of the amount"),
            off("only_check_single_unit_in_stock")
                .note("any stock will do and none is used; amount is then in qu_id"),
            off("not_check_stock_fulfillment"),
            field("price_factor", Number).default("1"),
            off("round_up"),
        ],
    )
};

pub static INCLUSIONS: Entity = Entity {
    table: "recipes_nestings",
    known_by: &["includes_recipe_id"],
    ..named(
        "recipe_includes",
        RecordKind::IncludedRecipe,
        &[
            field("recipe_id", Reference("recipes", Part)).required(),
            field("includes_recipe_id", Reference("recipes", Remove)).required(),
            field("servings", Positive).default("1").note("a new record takes the recipe's own"),
        ],
    )
};

pub static MEALS: Entity = Entity {
    known_by: &["recipe_id", "product_id", "note"],
    ..named(
        "meal_plan",
        RecordKind::PlannedMeal,
        &[
            field("day", Date).required(),
            field("type", Choice(&["recipe", "product", "note"]))
                .fixed()
                .note("default: follows the other fields"),
            field("recipe_id", Reference("recipes", Remove)),
            field("recipe_servings", Positive)
                .default("1")
                .note("a new record takes the recipe's own"),
            field("product_id", Reference("products", Remove)),
            field("product_amount", Amount(Some("product_qu_id"))).default("0"),
            field("product_qu_id", UNIT),
            NOTE,
            field("section_id", Reference("meal_plan_sections", Clear)).default("-1"),
            off("done"),
        ],
    )
};

pub static SECTIONS: Entity = named(
    "meal_plan_sections",
    RecordKind::MealSection,
    &[NAME, field("sort_number", POSITION), field("time_info", TimeOfDay)],
);

pub static CHORES: Entity = named("chores", RecordKind::Chore, CHORE);

pub static TASKS: Entity = named(
    "tasks",
    RecordKind::Task,
    &[
        field("name", Line).required(),
        TEXT,
        field("due_date", Date),
        field("category_id", Reference("task_categories", Clear)),
        field("assigned_to_user_id", Person),
        off("done").read_only().note("use mark_done; undo \"task:ID\" reopens"),
        field("done_timestamp", Moment).read_only(),
    ],
);

pub static CATEGORIES: Entity =
    named("task_categories", RecordKind::TaskCategory, &[NAME, TEXT, ACTIVE]);

pub static BATTERIES: Entity = named(
    "batteries",
    RecordKind::Battery,
    &[
        NAME,
        TEXT,
        field("used_in", Line),
        field("charge_interval_days", DAYS).default("0"),
        ACTIVE,
        field("next_date", Moment).read_only().note("follows charge_interval_days"),
        field("last_done", Moment).read_only().note("use mark_done"),
    ],
);

pub static EQUIPMENT: Entity = named(
    "equipment",
    RecordKind::Equipment,
    &[NAME, HTML, field("instruction_manual_file_name", File(EquipmentManuals))],
);

pub static CUSTOM_ENTITIES: Entity = named(
    "userentities",
    RecordKind::CustomEntity,
    &[
        field("name", Word).required().fixed().note("renaming it would hide its fields and values"),
        field("caption", Line).note("default: the name"),
        TEXT,
        field("show_in_sidebar_menu", Flag).default("1"),
        field("icon_css_class", Line),
    ],
);

pub static USER_FIELDS: Entity = named(
    "userfields",
    RecordKind::UserField,
    &[
        field("entity", Line).required().fixed().note("any entity, custom ones too"),
        field("name", Word).required(),
        field("caption", Line).note("default: the name"),
        field("type", Choice(USER_FIELD_TYPES)).required().fixed(),
        field("config", Text).note("a preset's options, one a line"),
        field("sort_number", POSITION),
        off("show_as_column_in_tables"),
        off("input_required"),
        field("default_value", Line).note("\"now\" for a date"),
    ],
);

/// Only ids and display names are read, and the record tools do not reach them.
pub static PEOPLE: Entity = named("people", RecordKind::Person, &[]);

pub static ENTITIES: &[&Entity] = &[
    &PRODUCTS,
    &BARCODES,
    &GROUPS,
    &LOCATIONS,
    &STORES,
    &UNITS,
    &CONVERSIONS,
    &ENTRIES,
    &LISTS,
    &SHOPPING_ITEMS,
    &RECIPES,
    &INGREDIENTS,
    &INCLUSIONS,
    &MEALS,
    &SECTIONS,
    &CHORES,
    &TASKS,
    &CATEGORIES,
    &BATTERIES,
    &EQUIPMENT,
    &CUSTOM_ENTITIES,
    &USER_FIELDS,
];

/// The objects of any custom entity. All their fields are user fields.
pub static CUSTOM: Entity = Entity {
    table: "userobjects",
    known_by: &[],
    ..named("custom", RecordKind::CustomObject, &[])
};

pub fn entity(name: &str) -> Option<&'static Entity> {
    ENTITIES.iter().copied().find(|entity| entity.name == name)
}

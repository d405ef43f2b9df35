//! Grocy's columns, each named once and with its type, so that a slip does not compile.

use jiff::civil::{Date, DateTime};

use crate::client::{Column, Row};
use crate::model::chores::Duty;
use crate::model::kinds::{CustomEntity, Group, List, Person, Section, Store};
use crate::model::kitchen::Recipe;
use crate::model::stock::Entry;
use crate::model::{Location, Product, Unit};
use crate::values::{Exact, Id};

macro_rules! columns {
    ($list:ident: $($constant:ident: $kind:ty = $name:literal;)+) => {
        $(pub const $constant: Column<$kind> = Column::named($name);)+
        #[cfg(test)]
        const $list: &[&str] = &[$($name),+];
    };
}

columns! { OF_ENTITIES:
    NAME: String = "name";
    DESCRIPTION: String = "description";
    NOTE: String = "note";
    TYPE: String = "type";
    ACTIVE: bool = "active";
    DONE: bool = "done";
    AMOUNT: Exact = "amount";
    PRODUCT: Id<Product> = "product_id";
    UNIT: Id<Unit> = "qu_id";
    LOCATION: Id<Location> = "location_id";
    STORE: Id<Store> = "shopping_location_id";
    PICTURE: String = "picture_file_name";

    STOCK_UNIT: Id<Unit> = "qu_id_stock";
    PURCHASE_UNIT: Id<Unit> = "qu_id_purchase";
    CONSUME_UNIT: Id<Unit> = "qu_id_consume";
    PRICE_UNIT: Id<Unit> = "qu_id_price";
    CONSUME_LOCATION: Id<Location> = "default_consume_location_id";
    GROUP: Id<Group> = "product_group_id";
    PARENT: Id<Product> = "parent_product_id";
    MIN_STOCK: Exact = "min_stock_amount";
    CHILDREN_COUNT: bool = "cumulate_min_stock_amount_of_sub_products";
    OPENED_IS_GONE: bool = "treat_opened_as_out_of_stock";
    DUE_TYPE: i64 = "due_type";
    SHELF_LIFE_DAYS: i64 = "default_best_before_days";
    OPENED_DAYS: i64 = "default_best_before_days_after_open";
    FREEZER_DAYS: i64 = "default_best_before_days_after_freezing";
    THAWED_DAYS: i64 = "default_best_before_days_after_thawing";
    NOT_TO_FREEZE: bool = "should_not_be_frozen";
    HAS_TARE: bool = "enable_tare_weight_handling";
    TARE: Exact = "tare_weight";
    NO_OWN_STOCK: bool = "no_own_stock";
    NOT_TO_OPEN: bool = "disable_open";
    MOVES_ON_OPEN: bool = "move_on_open";
    UNCHECKED_IN_RECIPES: bool = "not_check_stock_fulfillment_for_recipes";
    CALORIES: Exact = "calories";
    QUICK_CONSUME: Exact = "quick_consume_amount";
    QUICK_OPEN: Exact = "quick_open_amount";

    BARCODE: String = "barcode";
    LAST_PRICE: Exact = "last_price";
    IS_FREEZER: bool = "is_freezer";
    PLURAL: String = "name_plural";
    PLURAL_FORMS: String = "plural_forms";
    FROM_UNIT: Id<Unit> = "from_qu_id";
    TO_UNIT: Id<Unit> = "to_qu_id";
    FACTOR: Exact = "factor";

    DUE: Date = "best_before_date";
    PURCHASED: Date = "purchased_date";
    PRICE: Exact = "price";
    OPEN: bool = "open";
    OPENED: Date = "opened_date";
    LIST: Id<List> = "shopping_list_id";

    BASE_SERVINGS: Exact = "base_servings";
    DESIRED_SERVINGS: Exact = "desired_servings";
    RECIPE: Id<Recipe> = "recipe_id";
    ANY_AMOUNT: bool = "only_check_single_unit_in_stock";
    UNCHECKED: bool = "not_check_stock_fulfillment";
    ROUND_UP: bool = "round_up";
    PRICE_FACTOR: Exact = "price_factor";
    AMOUNT_TEXT: String = "variable_amount";
    INGREDIENT_GROUP: String = "ingredient_group";
    INCLUDES: Id<Recipe> = "includes_recipe_id";
    SERVINGS: Exact = "servings";
    DAY: Date = "day";
    MEAL_SERVINGS: Exact = "recipe_servings";
    PRODUCT_AMOUNT: Exact = "product_amount";
    PRODUCT_UNIT: Id<Unit> = "product_qu_id";
    SECTION: Id<Section> = "section_id";

    PERIOD: String = "period_type";
    INTERVAL: i64 = "period_interval";
    WEEKDAYS: String = "period_config";
    DAY_OF_MONTH: i64 = "period_days";
    START: DateTime = "start_date";
    RESCHEDULED: DateTime = "rescheduled_date";
    DATE_ONLY: bool = "track_date_only";
    ROLLOVER: bool = "rollover";
    ROTATION: String = "assignment_type";
    PEOPLE: String = "assignment_config";
    HANDED_TO: Id<Person> = "rescheduled_next_execution_assigned_to_user_id";
    ASSIGNEE: Id<Person> = "next_execution_assigned_to_user_id";
    USES_PRODUCT: bool = "consume_product_on_execution";
    NEXT_DATE: DateTime = "next_date";
    LAST_DONE: DateTime = "last_done";
    DONE_AT: DateTime = "done_timestamp";
    TASK_DUE: DateTime = "due_date";
    TASK_ASSIGNEE: Id<Person> = "assigned_to_user_id";
    CHARGE_DAYS: i64 = "charge_interval_days";

    OWNER: String = "entity";
    CAPTION: String = "caption";
    OPTIONS: String = "config";
    IS_COLUMN: bool = "show_as_column_in_tables";
    IS_REQUIRED: bool = "input_required";
    DEFAULT: String = "default_value";
}

columns! { OF_JOURNALS_AND_LINKS:
    ID: Id = "id";
    USER_VALUES: Row = "userfields";
    CUSTOM_ENTITY: Id<CustomEntity> = "userentity_id";
    DISPLAY_NAME: String = "display_name";
    BOOKED_AT: DateTime = "row_created_timestamp";
    UNDONE: bool = "undone";
    UNDONE_AT: DateTime = "undone_timestamp";

    USER: Id<Person> = "user_id";
    STOCK_ID: String = "stock_id";
    BOOKING_KIND: String = "transaction_type";
    TRANSACTION: String = "transaction_id";
    CORRELATION: String = "correlation_id";
    ENTRY: Id<Entry> = "stock_row_id";
    USED: Date = "used_date";
    SPOILED: bool = "spoiled";

    CHORE: Id<Duty> = "chore_id";
    BATTERY: Id<Duty> = "battery_id";
    TRACKED_AT: DateTime = "tracked_time";
    WAS_DUE: DateTime = "scheduled_execution_time";
    DONE_BY: Id<Person> = "done_by_user_id";
    SKIPPED: bool = "skipped";
}

#[test]
fn the_catalog_has_each_column_of_an_entity_and_no_other() {
    let is_reviewed =
        |name: &str| crate::catalog::ENTITIES.iter().any(|it| it.field(name).is_some());
    OF_ENTITIES.iter().for_each(|name| assert!(is_reviewed(name), "{name}"));
    OF_JOURNALS_AND_LINKS.iter().for_each(|name| assert!(!is_reviewed(name), "{name}"));
}

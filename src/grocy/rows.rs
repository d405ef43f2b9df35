//! Grocy's rows as the model's types, and back.

use jiff::civil::Time;

use super::columns::*;
use crate::catalog::{self, Entity};
use crate::client::{Cell, Row};
use crate::model::chores::{Duty, DutyKind, Execution, Period, Rotation};
use crate::model::kitchen::{Description, Inclusion, Ingredient, Meal, Recipe};
use crate::model::own_fields::{AISLES, LAST_CHECKED, OwnField, TAGS};
use crate::model::shopping::{Aisles, Item};
use crate::model::stock::{Booking, BookingKind, Entry};
use crate::model::{Barcode, Conversion, Label, Location, Product, Unit, UserField};
use crate::values::{Exact, Id, text};

/// A type that tools change as a value and then save as a row.
pub trait Editable: From<Row> {
    const ENTITY: &'static Entity;

    fn row(&self) -> Row;
}

/// Tables without the column have only active rows.
fn is_active(row: &Row) -> bool {
    !row.has(ACTIVE.0) || row.value(ACTIVE)
}

fn own_value<V: Cell>(row: &Row, field: &OwnField) -> Option<V> {
    let values = row.get(USER_VALUES)?;
    values.cell(values.0.keys().find(|name| field.is_named(name))?)
}

impl From<Row> for Aisles {
    fn from(row: Row) -> Self {
        Self { store: row.id(), written: own_value(&row, &AISLES).unwrap_or_default() }
    }
}

fn row_of<T>(id: Id<T>) -> Row {
    Row::default().with(ID, id.cast::<()>())
}

impl<K> From<Row> for Label<K> {
    fn from(row: Row) -> Self {
        let name = row.get(NAME).or_else(|| row.get(DISPLAY_NAME)).unwrap_or_default();
        Self::new(row.id(), name, is_active(&row) && !row.value(DONE))
    }
}

impl From<Row> for Location {
    fn from(row: Row) -> Self {
        Self {
            id: row.id(),
            name: row.value(NAME),
            is_current: is_active(&row),
            is_freezer: row.value(IS_FREEZER),
        }
    }
}

impl From<Row> for Unit {
    fn from(row: Row) -> Self {
        let forms = row.value(PLURAL_FORMS);
        let plurals = row.get(PLURAL).into_iter().chain(forms.lines().map(str::to_owned));
        Self::new(row.id(), row.value(NAME), plurals, is_active(&row))
    }
}

impl From<Row> for Conversion {
    fn from(row: Row) -> Self {
        let (from, to) = (row.value(FROM_UNIT), row.value(TO_UNIT));
        Self { id: row.id(), product: row.get(PRODUCT), from, to, factor: row.value(FACTOR) }
    }
}

impl From<Row> for Product {
    fn from(row: Row) -> Self {
        // 1 is Grocy's default.
        let quick = |column| row.get(column).filter(|it| *it > Exact::ZERO && *it != Exact::ONE);
        Self {
            id: row.id(),
            name: row.value(NAME),
            is_current: is_active(&row),
            location: row.get(LOCATION),
            consume_location: row.get(CONSUME_LOCATION),
            stock_unit: row.value(STOCK_UNIT),
            purchase_unit: row.get(PURCHASE_UNIT).unwrap_or(row.value(STOCK_UNIT)),
            consume_unit: row.get(CONSUME_UNIT),
            price_unit: row.get(PRICE_UNIT),
            quick_consume: quick(QUICK_CONSUME),
            quick_open: quick(QUICK_OPEN),
            store: row.get(STORE),
            created: row.get(BOOKED_AT).map(|moment| moment.date()),
            checked: own_value(&row, &LAST_CHECKED),
            group: row.get(GROUP),
            parent: row.get(PARENT).filter(|parent| *parent != row.id()),
            min_stock: row.value(MIN_STOCK),
            children_count_toward_minimum: row.value(CHILDREN_COUNT),
            opened_counts_as_gone: row.value(OPENED_IS_GONE),
            expires: row.get(DUE_TYPE) == Some(2),
            shelf_life_days: row.value(SHELF_LIFE_DAYS),
            opened_days: row.value(OPENED_DAYS),
            freezer_days: row.value(FREEZER_DAYS),
            thawed_days: row.value(THAWED_DAYS),
            should_not_be_frozen: row.value(NOT_TO_FREEZE),
            tare: row.value(HAS_TARE).then(|| row.value(TARE)),
            holds_no_stock: row.value(NO_OWN_STOCK),
            cannot_be_opened: row.value(NOT_TO_OPEN),
            moves_on_open: row.value(MOVES_ON_OPEN),
            unchecked_in_recipes: row.value(UNCHECKED_IN_RECIPES),
            calories: row.get(CALORIES),
        }
    }
}

impl From<Row> for Barcode {
    fn from(row: Row) -> Self {
        let amount = row.get(AMOUNT).filter(|amount| *amount > Exact::ZERO);
        Self {
            id: row.id(),
            product: row.value(PRODUCT),
            code: row.value(BARCODE),
            amount,
            unit: row.get(UNIT),
            store: row.get(STORE),
            last_price: row.get(LAST_PRICE),
            note: row.get(NOTE),
        }
    }
}

impl From<Row> for UserField {
    fn from(row: Row) -> Self {
        let options = row.value(OPTIONS);
        let options = options.lines().map(str::trim).filter(|line| !line.is_empty());
        Self {
            id: row.id(),
            owner: row.value(OWNER),
            name: row.value(NAME),
            caption: row.value(CAPTION),
            kind: row.value(TYPE),
            options: options.map(str::to_owned).collect(),
            is_required: row.value(IS_REQUIRED),
            default: row.get(DEFAULT),
        }
    }
}

impl From<Row> for Entry {
    fn from(row: Row) -> Self {
        let amount = row.value(AMOUNT);
        Self {
            id: row.id(),
            product: row.value(PRODUCT),
            stock_id: row.value(STOCK_ID),
            amount,
            float: row.raw(AMOUNT.0).as_f64().unwrap_or_else(|| amount.float()),
            due: row.get(DUE),
            purchased: row.get(PURCHASED),
            price: row.get(PRICE),
            is_open: row.value(OPEN),
            opened: row.get(OPENED),
            location: row.get(LOCATION),
            store: row.get(STORE),
            note: row.get(NOTE),
            has_user_values: row.value(USER_VALUES).0.values().any(|value| !value.is_null()),
        }
    }
}

impl From<Row> for Booking {
    fn from(row: Row) -> Self {
        let kind = match row.value(BOOKING_KIND).as_str() {
            "purchase" => BookingKind::Purchase,
            "consume" => BookingKind::Consume,
            "inventory-correction" => BookingKind::Count,
            "product-opened" => BookingKind::Open,
            "transfer_from" => BookingKind::MoveFrom,
            "transfer_to" => BookingKind::MoveTo,
            "stock-edit-old" => BookingKind::EditBefore,
            "stock-edit-new" => BookingKind::EditAfter,
            _ => BookingKind::Produced,
        };
        Self {
            id: row.id(),
            product: row.value(PRODUCT),
            kind,
            amount: row.value(AMOUNT),
            float: row.raw(AMOUNT.0).as_f64().unwrap_or_default(),
            stock_id: row.value(STOCK_ID),
            transaction: row.get(TRANSACTION),
            correlation: row.get(CORRELATION),
            entry: row.get(ENTRY),
            location: row.get(LOCATION),
            store: row.get(STORE),
            price: row.get(PRICE),
            due: row.get(DUE),
            purchased: row.get(PURCHASED),
            used: row.get(USED),
            booked_at: row.get(BOOKED_AT),
            is_open: row.text(OPENED.0).is_some(),
            is_spoiled: row.value(SPOILED),
            is_undone: row.value(UNDONE),
            undone_at: row.get(UNDONE_AT),
            note: row.get(NOTE),
            recipe: row.get(RECIPE).filter(|it| *it != Self::OF_ONE_PLACE),
            user: row.get(USER),
            call: None,
            counts_one_place: row.get(RECIPE) == Some(Self::OF_ONE_PLACE),
        }
    }
}

impl From<Row> for Item {
    fn from(row: Row) -> Self {
        Self {
            id: row.id(),
            list: row.value(LIST),
            product: row.get(PRODUCT),
            amount: row.value(AMOUNT),
            unit: row.get(UNIT),
            note: row.get(NOTE),
            is_done: row.value(DONE),
            listed_at: row.get(BOOKED_AT),
        }
    }
}

impl Editable for Item {
    const ENTITY: &'static Entity = &catalog::SHOPPING_ITEMS;

    fn row(&self) -> Row {
        let row = row_of(self.id).with(LIST, self.list).with(PRODUCT, self.product);
        row.with(AMOUNT, self.amount)
            .with(UNIT, self.unit)
            .with(NOTE, self.note.clone())
            .with(DONE, self.is_done)
    }
}

fn servings(stored: Option<Exact>) -> Exact {
    stored.filter(|servings| *servings >= Exact::CRUMB).unwrap_or(Exact::ONE)
}

impl From<Row> for Recipe {
    fn from(row: Row) -> Self {
        let servings = servings(row.get(BASE_SERVINGS));
        let text_ingredients = Description::read(&row.value(DESCRIPTION)).ingredients;
        let (name, produces) = (row.value(NAME), row.get(PRODUCT));
        let tags = own_value::<String>(&row, &TAGS).unwrap_or_default();
        let tags = text::parts(&tags).map(str::to_owned).collect();
        Self { id: row.id(), name, servings, produces, text_ingredients, tags }
    }
}

impl Editable for Recipe {
    const ENTITY: &'static Entity = &catalog::RECIPES;

    fn row(&self) -> Row {
        row_of(self.id)
            .with(NAME, self.name.clone())
            .with(BASE_SERVINGS, self.servings)
            .with(PRODUCT, self.produces)
    }
}

impl From<Row> for Ingredient {
    fn from(row: Row) -> Self {
        Self {
            id: row.id(),
            recipe: row.value(RECIPE),
            product: row.value(PRODUCT),
            amount: row.value(AMOUNT).max(Exact::ZERO),
            unit: row.get(UNIT),
            any_amount: row.value(ANY_AMOUNT),
            is_unchecked: row.value(UNCHECKED),
            rounds_up: row.value(ROUND_UP),
            price_factor: row.get(PRICE_FACTOR),
            amount_text: row.get(AMOUNT_TEXT),
            group: row.get(INGREDIENT_GROUP),
            note: row.get(NOTE),
        }
    }
}

impl Editable for Ingredient {
    const ENTITY: &'static Entity = &catalog::INGREDIENTS;

    fn row(&self) -> Row {
        row_of(self.id)
            .with(RECIPE, self.recipe)
            .with(PRODUCT, self.product)
            .with(AMOUNT, self.amount)
            .with(UNIT, self.unit)
            .with(ANY_AMOUNT, self.any_amount)
            .with(UNCHECKED, self.is_unchecked)
            .with(ROUND_UP, self.rounds_up)
            .with(PRICE_FACTOR, self.price_factor)
            .with(AMOUNT_TEXT, self.amount_text.clone())
            .with(INGREDIENT_GROUP, self.group.clone())
            .with(NOTE, self.note.clone())
    }
}

impl From<Row> for Inclusion {
    fn from(row: Row) -> Self {
        let servings = row.get(SERVINGS).unwrap_or(Exact::ONE);
        Self { id: row.id(), recipe: row.value(RECIPE), includes: row.value(INCLUDES), servings }
    }
}

impl Editable for Inclusion {
    const ENTITY: &'static Entity = &catalog::INCLUSIONS;

    fn row(&self) -> Row {
        row_of(self.id)
            .with(RECIPE, self.recipe)
            .with(INCLUDES, self.includes)
            .with(SERVINGS, self.servings)
    }
}

impl From<Row> for Meal {
    fn from(row: Row) -> Self {
        let kind = row.value(TYPE);
        Self {
            id: row.id(),
            day: row.get(DAY),
            recipe: row.get(RECIPE).filter(|_| kind == "recipe"),
            servings: servings(row.get(MEAL_SERVINGS)),
            product: row.get(PRODUCT).filter(|_| kind == "product"),
            amount: row.value(PRODUCT_AMOUNT),
            note: row.get(NOTE),
            // Section -1 is Grocy's own, and has no name.
            section: row.get(SECTION).filter(|section| *section > Id::default()),
            is_done: row.value(DONE),
        }
    }
}

pub fn entity_of(kind: DutyKind) -> &'static Entity {
    match kind {
        DutyKind::Chore => &catalog::CHORES,
        DutyKind::Task => &catalog::TASKS,
        DutyKind::Battery => &catalog::BATTERIES,
    }
}

/// For the entities whose records show a next and a last date.
pub fn duty_kind_of(entity: &Entity) -> Option<DutyKind> {
    [DutyKind::Chore, DutyKind::Battery].into_iter().find(|kind| entity_of(*kind) == entity)
}

/// Grocy takes a chore's stock only if its flag is 1. This value is off for Grocy, and unlike 0
/// tells a later call that the household wants it on.
pub(super) const SUPPLY_PAUSED: i64 = 2;

pub fn duty_of(kind: DutyKind, row: &Row) -> Duty {
    let period = match row.value(PERIOD).as_str() {
        _ if kind == DutyKind::Battery => Period::AfterCharge,
        "hourly" => Period::Hourly,
        "daily" => Period::Daily,
        "weekly" => Period::Weekly,
        "monthly" => Period::Monthly,
        "yearly" => Period::Yearly,
        "adaptive" => Period::Adaptive,
        "manually" | "" => Period::Manually,
        _ => Period::Unknown,
    };
    let rotation = match row.value(ROTATION).as_str() {
        "random" => Rotation::Random,
        "in-alphabetical-order" => Rotation::Alphabetical,
        "who-least-did-first" => Rotation::WhoDidLeast,
        _ => Rotation::Nobody,
    };
    let (start, people) = (row.get(START), row.value(PEOPLE));
    Duty {
        kind,
        id: row.id(),
        name: row.value(NAME),
        is_current: is_active(row) && !row.value(DONE),
        period,
        interval: row.get(INTERVAL).or(row.get(CHARGE_DAYS)),
        weekdays: row.value(WEEKDAYS),
        day_of_month: row.get(DAY_OF_MONTH),
        start,
        has_bare_start: start.is_some_and(|start| start.time() == Time::midnight())
            && row.text(START.0).is_some_and(|text| !text.contains(':')),
        fixed_date: row.get(RESCHEDULED).or(row.get(TASK_DUE)),
        tracks_date_only: row.value(DATE_ONLY),
        rolls_over: row.value(ROLLOVER),
        rotation,
        people: people.split(',').filter_map(|id| id.trim().parse().ok()).map(Id::stored).collect(),
        handed_to: row.get(HANDED_TO),
        assignee: row.get(ASSIGNEE).or(row.get(TASK_ASSIGNEE)),
        product: row.get(PRODUCT).filter(|_| row.value(USES_PRODUCT)),
        product_amount: row.value(PRODUCT_AMOUNT),
        is_supply_paused: row.cell(USES_PRODUCT.0) == Some(SUPPLY_PAUSED),
    }
}

impl From<Row> for Execution {
    fn from(row: Row) -> Self {
        Self {
            id: row.id(),
            duty: row.get(CHORE).or(row.get(BATTERY)).unwrap_or_default(),
            when: row.get(TRACKED_AT),
            was_due: row.get(WAS_DUE),
            by: row.get(DONE_BY),
            is_skipped: row.value(SKIPPED),
            is_undone: row.value(UNDONE),
            booked_at: row.get(BOOKED_AT),
            undone_at: row.get(UNDONE_AT),
        }
    }
}

/// A task has no journal, so it stands for its own completion.
pub fn execution_of(task: &Duty) -> Execution {
    Execution {
        id: task.id.cast(),
        duty: task.id,
        is_undone: task.is_current,
        ..Execution::default()
    }
}

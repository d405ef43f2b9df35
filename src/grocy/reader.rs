//! Reads from Grocy. This is all that a tool holds of the client, so a tool cannot write.

use std::ops::ControlFlow;

use jiff::civil::Date;

use super::columns::*;
use super::{duty_of, entity_of};
use crate::catalog::routes::{self, table};
use crate::catalog::{self, Entity};
use crate::client::{Client, Column, Query, Row, not_grocy};
use crate::model::chores::{Due, Duty, DutyKind, Execution};
use crate::model::kinds::{List, Person};
use crate::model::kitchen::{Meal, Recipe};
use crate::model::shopping::{Item, Lists};
use crate::model::stock::{Booking, Shelf};
use crate::model::{Brief, Label, Product, Unit};
use crate::problem::Result;
use crate::values::{Exact, Id, Order, dates};

/// Runs independent reads in parallel and binds each result. All of them finish even if one
/// fails, so the requests that a call makes do not depend on timing.
macro_rules! together {
    ($($name:ident = $read:expr),+ $(,)?) => {
        let ($($name,)+) = tokio::join!($($read),+);
        $(let $name = $name?;)+
    };
}
pub(crate) use together;

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub(super) &'a Client);

/// What was paid for one stock unit.
#[derive(serde::Serialize)]
pub struct PricePaid {
    date: Option<String>,
    pub unit_price: Option<Exact>,
    store: Option<String>,
}

/// The journal of chores or of batteries, and its column that names one.
pub fn journal_of(kind: DutyKind) -> (Query, Column<Id<Duty>>) {
    match kind {
        DutyKind::Battery => (table("battery_charge_cycles"), BATTERY),
        _ => (table("chores_log"), CHORE),
    }
}

impl<'a> Reader<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self(client)
    }

    pub fn is_read_only(self) -> bool {
        self.0.is_read_only()
    }

    /// Visits rows until the table ends or `visit` breaks off.
    pub async fn scan<T: From<Row>>(
        self,
        query: Query,
        mut visit: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        self.0.scan(query, &mut |row| visit(row.into())).await
    }

    pub async fn all<T: From<Row> + Send>(self, query: Query) -> Result<Vec<T>> {
        let mut records = Vec::new();
        let keep = |record| {
            records.push(record);
            ControlFlow::Continue(())
        };
        self.scan(query, keep).await?;
        Ok(records)
    }

    pub async fn first<T: From<Row>>(self, query: Query) -> Result<Option<T>> {
        Ok(self.0.first(query).await?.map(T::from))
    }

    /// The rows whose `column` is one of `keys`.
    pub async fn among<T: From<Row> + Send, V>(
        self,
        query: Query,
        column: Column<V>,
        keys: &[impl ToString + Sync],
    ) -> Result<Vec<T>> {
        let mut records = Vec::new();
        for query in query.among(column.0, keys) {
            records.extend(self.all::<T>(query).await?);
        }
        Ok(records)
    }

    /// One row with its user fields.
    pub async fn row<T>(self, entity: &Entity, id: Id<T>) -> Result<Row> {
        self.0.row(routes::GET_OBJECT.at(entity.table).at(id), ID.0).await
    }

    pub async fn whole_shelf(self) -> Result<Shelf> {
        Ok(Shelf::holding(&[], self.all(catalog::ENTRIES.rows()).await?))
    }

    pub async fn shelf(self, products: &[Id<Product>]) -> Result<Shelf> {
        Ok(Shelf::holding(products, self.among(catalog::ENTRIES.rows(), PRODUCT, products).await?))
    }

    pub async fn items(self, list: Id<List>) -> Result<Vec<Item>> {
        self.all(catalog::SHOPPING_ITEMS.rows().is(LIST, list)).await
    }

    /// A call that does not name its list concerns the others too.
    pub async fn lists(self, chosen: Id<List>, is_named: bool) -> Result<Lists> {
        let items = match is_named {
            true => self.items(chosen).await?,
            false => self.all(catalog::SHOPPING_ITEMS.rows()).await?,
        };
        Ok(Lists { chosen, items })
    }

    pub async fn meals_between(self, from: Date, to: Date) -> Result<Vec<Meal>> {
        let query = catalog::MEALS.rows().filter(DAY, ">=", from).filter(DAY, "<=", to);
        let mut meals: Vec<Meal> = self.all(query).await?;
        meals.order_by(|meal| (meal.day, meal.section));
        Ok(meals)
    }

    pub async fn open_meals_of(self, recipe: Id<Recipe>) -> Result<Vec<Meal>> {
        let mut meals: Vec<Meal> = self.all(catalog::MEALS.rows().is(RECIPE, recipe)).await?;
        meals.retain(|meal| !meal.is_done && meal.recipe == Some(recipe));
        meals.order_by(|meal| (meal.day, meal.section));
        Ok(meals)
    }

    pub async fn newest_booking(self) -> Result<Id<Booking>> {
        let newest: Option<Booking> = self.first(routes::stock_journal().newest_first()).await?;
        Ok(newest.map(|row| row.id).unwrap_or_default())
    }

    /// Newest first. Grocy's "last price" is not used: it outlives an undone purchase.
    pub async fn prices(self, product: Id<Product>) -> Result<Vec<PricePaid>> {
        let history = self.0.json(routes::PRICE_HISTORY.at(product)).await?;
        let paid = |row: Row| PricePaid {
            date: row.text("date"),
            unit_price: row.get(PRICE),
            store: row.cell::<Row>("shopping_location").and_then(|store| store.get(NAME)),
        };
        Ok(history
            .as_array()
            .ok_or_else(not_grocy)?
            .iter()
            .cloned()
            .filter_map(Row::of)
            .map(paid)
            .collect())
    }

    /// The factor that Grocy itself would apply.
    pub async fn resolved_factor(self, product: &Product, to: Id<Unit>) -> Result<Option<Exact>> {
        let query = table("quantity_unit_conversions_resolved").is(PRODUCT, product.id);
        let row: Option<Row> =
            self.first(query.is(FROM_UNIT, product.stock_unit).is(TO_UNIT, to)).await?;
        Ok(row.map(|row| row.value(FACTOR)))
    }

    /// All of a kind, or only those with these ids.
    pub async fn duties(self, kind: DutyKind, ids: Option<&[Id<Duty>]>) -> Result<Vec<Duty>> {
        let rows: Vec<Row> = match ids {
            Some(ids) => self.among(entity_of(kind).rows(), ID, ids).await?,
            None => self.all(entity_of(kind).rows()).await?,
        };
        Ok(rows.iter().map(|row| duty_of(kind, row)).collect())
    }

    /// Undone ones too.
    pub async fn executions(self, duty: &Duty) -> Result<Vec<Execution>> {
        if duty.kind == DutyKind::Task || duty.id.is_planned() {
            return Ok(Vec::new());
        }
        let (journal, column) = journal_of(duty.kind);
        self.all(journal.is(column, duty.id)).await
    }

    /// The active or open ones. Read whole, since paging drops the names that Grocy embeds.
    pub async fn schedule(self, kind: DutyKind) -> Result<Vec<Due>> {
        let (route, next, assignee) = match kind {
            DutyKind::Chore => (
                routes::CHORE_DATES,
                "next_estimated_execution_time",
                "next_execution_assigned_user",
            ),
            DutyKind::Task => (routes::OPEN_TASKS, TASK_DUE.0, "assigned_to_user"),
            DutyKind::Battery => (routes::BATTERY_DATES, "next_estimated_charge_time", ""),
        };
        let due = |row: Row| {
            let name = row.text("chore_name").or(row.get(NAME));
            let person = row.cell::<Row>(assignee).unwrap_or_default();
            Due {
                id: row.id(),
                name: name.or_else(|| row.cell::<Row>("battery")?.get(NAME)).unwrap_or_default(),
                next: row
                    .cell(next)
                    .filter(|moment: &jiff::civil::DateTime| moment.date() < dates::NEVER),
                last: row.cell("last_tracked_time"),
                assignee: person.get(DISPLAY_NAME).map(|name| Brief { id: person.id(), name }),
            }
        };
        Ok(self.0.rows(route.request()).await?.into_iter().map(due).collect())
    }

    /// Only the id and the display name leave these two.
    pub(super) async fn people(self) -> Result<Vec<Label<Person>>> {
        Ok(self.0.rows(routes::USERS.request()).await?.into_iter().map(Label::from).collect())
    }

    pub async fn own_user(self) -> Result<Option<Label<Person>>> {
        Ok(self.0.rows(routes::OWN_USER.request()).await?.pop().map(Label::from))
    }
}

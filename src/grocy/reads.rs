//! The reads that the other loaders are made of, and some that tools use directly.

use futures_util::future::join_all;
use std::ops::ControlFlow;

use jiff::civil::Date;

use super::columns::*;
use super::patterns::{self, Extent};
use super::{Loader, together};
use crate::catalog::routes::{self, table};
use crate::catalog::{self, Entity};
use crate::client::{Column, Query, Row, not_grocy};
use crate::model::kinds::Person;
use crate::model::kitchen::Meal;
use crate::model::stock::{Booking, Shelf};
use crate::model::{Label, Product, Unit, names};
use crate::problem::{Code, Problem, Result};
use crate::values::{Exact, Id};

const REFUSALS: [Code; 3] = [Code::Forbidden, Code::GrocyError, Code::InvalidResponse];

/// What was paid for one stock unit.
#[derive(serde::Serialize)]
pub struct PricePaid {
    date: Option<String>,
    pub unit_price: Option<Exact>,
    store: Option<String>,
}

/// A flag that was cleared is stored as no text, which `done=0` would miss.
pub fn not_done(entity: &Entity) -> Query {
    entity.rows().filter(DONE, "!=", 1)
}

impl Loader<'_> {
    pub fn is_read_only(self) -> bool {
        self.client.is_read_only()
    }

    /// Visits rows until the table ends or `visit` breaks off.
    pub async fn scan<T: From<Row>>(
        self,
        query: Query,
        mut visit: impl FnMut(T) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        // A row that is too large stops only a call that names it.
        let mut may_pass_over = |head: &Row, problem: &Problem| {
            let (name, id) = (names::fold(&head.value(NAME)), head.id::<()>());
            let is_it = |it: &String| names::fold(it) == name || names::explicit_id(it) == Some(id);
            self.call.notes.warn(problem.message.to_string());
            !self.call.words.iter().any(is_it)
        };
        self.client.scan(query, &mut |row| visit(row.into()), &mut may_pass_over).await
    }

    pub async fn all<T: From<Row> + Send>(self, query: Query) -> Result<Vec<T>> {
        let mut records = Vec::new();
        let keep = |record| {
            records.push(record);
            ControlFlow::Continue(())
        };
        self.scan(query.in_parallel(), keep).await?;
        Ok(records)
    }

    pub async fn first<T: From<Row>>(self, query: Query) -> Result<Option<T>> {
        Ok(self.client.first(query).await?.map(T::from))
    }

    /// The rows whose `column` is one of `keys`.
    pub async fn among<T: From<Row> + Send, V>(
        self,
        query: Query,
        column: Column<V>,
        keys: &[impl ToString + Sync],
    ) -> Result<Vec<T>> {
        self.all_of(query.among(column.0, keys)).await
    }

    pub async fn all_of<T: From<Row> + Send>(self, queries: Vec<Query>) -> Result<Vec<T>> {
        let mut records = Vec::new();
        for read in join_all(queries.into_iter().map(|query| self.all::<T>(query))).await {
            records.extend(read?);
        }
        Ok(records)
    }

    /// The rows that may have one of these names in `column`. `None` if no filter
    /// would both find them all and leave out most others.
    pub async fn named_in(
        self,
        query: Query,
        (column, extent): (&'static str, Extent),
        references: &[&str],
    ) -> Result<Option<Vec<Row>>> {
        let Some(patterns) = patterns::covering(references.iter().copied(), extent) else {
            return Ok(None);
        };
        let read = async |(pattern, names): (String, usize)| {
            let (most, column) = (100 + 10 * names, Column::<String>::named(column));
            let rows = self.all(query.clone().filter(column, "§", pattern).at_most(most)).await;
            match rows {
                // A firewall in front of Grocy can take a pattern for an attack.
                Err(it) if REFUSALS.contains(&it.code) => Ok(None),
                rows => rows.map(|rows: Vec<Row>| Some(rows).filter(|rows| rows.len() < most)),
            }
        };
        let reads = join_all(patterns.into_iter().map(read).collect::<Vec<_>>()).await;
        Ok(reads.into_iter().collect::<Result<Option<Vec<_>>>>()?.map(|rows| rows.concat()))
    }

    /// The done rows that have one of these ids or, in `column`, names. Perhaps others too.
    pub async fn done_rows(
        self,
        entity: &Entity,
        column: (&'static str, Extent),
        references: &[&str],
    ) -> Result<Vec<Row>> {
        let done = entity.rows().is(DONE, 1);
        let ids = references.iter().filter_map(|it| names::any_id::<()>(it));
        let ids: Vec<Id> = ids.collect();

        let names = references.iter().filter(|it| names::explicit_id::<()>(it).is_none());
        let names: Vec<&str> = names.copied().collect();
        if !references.iter().all(|it| names::is_latin(it)) {
            return self.all(done).await;
        }
        together!(
            by_id = self.among::<Row, _>(done.clone(), ID, &ids),
            by_name = self.named_in(done.clone(), column, &names)
        );
        let Some(mut rows) = by_name.map(|rows| [rows, by_id].concat()) else {
            return self.all(done).await;
        };
        rows.sort_by_key(Row::id::<()>);
        rows.dedup_by_key(|row| row.id::<()>());
        Ok(rows)
    }

    /// One page in the order of another column than the id.
    pub async fn page_by<T: From<Row>>(self, query: Query, order: &str) -> Result<Vec<T>> {
        Ok(self.client.page_by(query, order).await?.into_iter().map(T::from).collect())
    }

    /// One row with its user fields.
    pub async fn row<T>(self, entity: &Entity, id: Id<T>) -> Result<Row> {
        self.client.record(routes::GET_OBJECT.at(entity.table).at(id)).await
    }

    pub async fn whole_shelf(self) -> Result<Shelf> {
        Ok(Shelf::holding(&[], self.all(catalog::ENTRIES.rows()).await?))
    }

    pub async fn shelf(self, products: &[Id<Product>]) -> Result<Shelf> {
        Ok(Shelf::holding(products, self.among(catalog::ENTRIES.rows(), PRODUCT, products).await?))
    }

    pub async fn meals_between(self, from: Date, to: Date) -> Result<Vec<Meal>> {
        let query = catalog::MEALS.rows().filter(DAY, ">=", from).filter(DAY, "<=", to);
        let mut meals: Vec<Meal> = self.all(query).await?;
        meals.sort_by_key(|meal| (meal.day, meal.section));
        Ok(meals)
    }

    pub async fn newest_booking(self) -> Result<Id<Booking>> {
        let newest: Option<Booking> = self.first(routes::stock_journal().newest_first()).await?;
        Ok(newest.map(|row| row.id).unwrap_or_default())
    }

    /// Newest first. Grocy's "last price" is not used: it outlives an undone purchase.
    pub async fn prices(self, product: Id<Product>) -> Result<Vec<PricePaid>> {
        let history = self.client.json(routes::PRICE_HISTORY.at(product)).await?;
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

    /// The factors from its stock unit that Grocy itself would apply.
    pub async fn resolved_factors(self, product: &Product) -> Result<Vec<(Id<Unit>, Exact)>> {
        let query = table("quantity_unit_conversions_resolved").is(PRODUCT, product.id);
        let rows: Vec<Row> = self.page_by(query.is(FROM_UNIT, product.stock_unit), ID.0).await?;
        Ok(rows.iter().map(|row| (row.value(TO_UNIT), row.value(FACTOR))).collect())
    }

    /// Only the id and the display name leave these two.
    pub(super) async fn people(self) -> Result<Vec<Label<Person>>> {
        Ok(self.client.rows(routes::USERS.request()).await?.into_iter().map(Label::from).collect())
    }

    pub async fn own_user(self) -> Result<Option<Label<Person>>> {
        Ok(self.client.rows(routes::OWN_USER.request()).await?.pop().map(Label::from))
    }
}

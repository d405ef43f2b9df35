//! Reading the stock journal for questions about the past, without keeping its rows.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use futures_util::future::join_all;
use jiff::civil::Date;

use super::columns::{AMOUNT, BOOKED_AT, PRODUCT, PURCHASED};
use super::{Loader, Query, together};
use crate::catalog::{self, routes::stock_journal};
use crate::model::Product;
use crate::model::stock::{Booking, BookingKind, Entry, NotUndone};
use crate::problem::Result;
use crate::values::{Exact, Id};

/// Without what was taken out, but with the edits and marks that bear on purchases.
pub fn arrivals() -> Query {
    stock_journal().filter(AMOUNT, ">", 0)
}

impl Loader<'_> {
    /// The products that were booked lately, the latest first, and then those in stock. Some come twice.
    pub async fn lately_handled(self) -> Result<Vec<Id<Product>>> {
        together!(
            booked = self.all::<Booking>(stock_journal().newest_first().at_most(500)),
            entries = self.all::<Entry>(catalog::ENTRIES.rows()),
        );
        let stocked = entries.iter().rev().map(|it| it.product);
        Ok(booked.iter().map(|it| it.product).chain(stocked).collect())
    }

    /// The purchases of these products that stand, with that day as the day of purchase.
    pub async fn bought_on(self, day: Date, products: &[Id<Product>]) -> Result<Vec<Booking>> {
        let rows: Vec<Booking> =
            self.among(arrivals().is(PURCHASED, day), PRODUCT, products).await?;
        let mut not_undone = NotUndone::default();
        let standing = rows.into_iter().rev().filter_map(|row| not_undone.pass(row));
        Ok(standing.filter(|row| row.kind == BookingKind::Purchase).collect())
    }

    /// The last day on which a count found less of each product, since about this one.
    pub async fn counted_down_since(
        self,
        day: Date,
        products: &[Id<Product>],
    ) -> Result<BTreeMap<Id<Product>, Date>> {
        let mut days = BTreeMap::new();
        let add = |row: Booking| {
            if let Some(moment) = row.booked_at.filter(|_| {
                row.kind == BookingKind::Count && row.amount < Exact::ZERO && !row.is_crumb()
            }) {
                days.entry(row.product).or_insert(moment.date());
            }
        };
        self.not_undone((stock_journal(), Some(day)), Some(products), add).await?;
        Ok(days)
    }

    /// Visits the rows that are not undone, newest first and with their edits applied. `since` is a
    /// day of booking: a row's own day is never much later, but a receipt's can be long before.
    pub async fn not_undone(
        self,
        (rows, since): (Query, Option<Date>),
        products: Option<&[Id<Product>]>,
        mut visit: impl FnMut(Booking) + Send,
    ) -> Result<()> {
        let rows = match since.and_then(|day| day.yesterday().ok()) {
            Some(day) => rows.filter(BOOKED_AT, ">=", day).newest_first(),
            None => rows.newest_first(),
        };
        let (mut not_undone, mut count) = (NotUndone::default(), 0_usize);
        let notes = &self.call.notes;
        notes.report_progress("Reading the journal");
        let mut pass = |row| {
            count += 1;
            if count % 500 == 0 {
                notes.report_progress(format!("Reading the journal, {count} rows so far"));
            }
            not_undone.pass(row).into_iter().for_each(&mut visit);
            ControlFlow::Continue(())
        };
        for query in products.map_or(vec![rows.clone()], |it| rows.among(PRODUCT.0, it)) {
            self.scan(query.in_parallel(), &mut pass).await?;
        }
        Ok(())
    }

    /// Grocy gives a count's surplus the last price and store, and keeps those of an undone
    /// purchase for as long as no other stands.
    pub async fn with_only_undone_additions(
        self,
        products: Vec<Id<Product>>,
    ) -> Result<Vec<Id<Product>>> {
        let check = async |id| Ok(self.has_only_undone_additions(id).await?.then_some(id));
        join_all(products.into_iter().map(check))
            .await
            .into_iter()
            .filter_map(Result::transpose)
            .collect()
    }

    async fn has_only_undone_additions(self, product: Id<Product>) -> Result<bool> {
        let mut last = None;
        let additions = stock_journal().is(PRODUCT, product).filter(AMOUNT, ">", 0);
        let until_one_stands = |row: Booking| {
            last = row.is_addition().then_some(row.is_undone).or(last);
            if last == Some(false) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.scan(additions.page_size(4), until_one_stands).await?;
        Ok(last == Some(true))
    }
}

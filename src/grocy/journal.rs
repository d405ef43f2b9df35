//! The readings of the stock journal that undoing needs.

use std::ops::ControlFlow;

use super::columns::{AMOUNT, ID, NOTE, PRODUCT, PURCHASED};
use super::{Loader, Query, together};
use crate::catalog::routes::stock_journal;
use crate::model::Product;
use crate::model::stock::undo::Mark;
use crate::model::stock::{Booking, Shelf};
use crate::problem::{Code, Result};
use crate::values::Id;
use futures_util::future::join_all;

/// The two halves of a move or an edit lie closer than this.
const HALVES_APART: i64 = 8;

/// Some products' stock and journal, as of one moment.
pub struct Past {
    pub shelf: Shelf,
    /// Oldest first: all from `start` on, and earlier ones about goods that those took.
    pub rows: Vec<Booking>,
    pub start: Id<Booking>,
}

impl Loader<'_> {
    /// Undone ones too, oldest first.
    pub async fn bookings_after(
        self,
        products: &[Id<Product>],
        last: Id<Booking>,
    ) -> Result<Vec<Booking>> {
        let mut rows: Vec<Booking> =
            self.among(stock_journal().filter(ID, ">", last), PRODUCT, products).await?;
        rows.sort_by_key(|row| row.id);
        Ok(rows)
    }

    /// What the marks among the rows of `journal` say.
    pub async fn marks(self, journal: Query) -> Result<Mark> {
        let rows: Vec<Booking> = self.all(journal.filter(NOTE, "~", Mark::START.trim())).await?;
        Ok(Mark::sum_of(&rows))
    }

    /// Goes back to `first`, and on to whatever a later undo has reversed by corrections.
    pub async fn past(self, products: &[Id<Product>], first: Id<Booking>) -> Result<Past> {
        let (mut start, mut tries) = (first, 0);
        loop {
            let before = Id::stored(start.number().unwrap_or_default() - HALVES_APART);
            let mut rows = self.bookings_after(products, before).await?;
            let marked = Mark::sum_of(rows.iter().filter(|row| row.id >= start)).undone;
            if let Some(earlier) = marked.ids().next().filter(|id| *id < start) {
                start = earlier;
                continue;
            }
            together!(shelf = self.shelf(products), sources = self.sources(&rows, before));
            let newest = rows.last().map_or(before, |row| row.id);
            if self.bookings_after(products, newest).await?.is_empty() {
                rows.splice(..0, sources);
                return Ok(Past { shelf, rows, start });
            }
            tries += 1;
            if tries == 3 {
                return Err(Code::Busy
                    .because("Somebody else keeps booking this stock. Try again shortly."));
            }
        }
    }

    /// The rows up to `last` about goods that were bought on the same days as those which `rows` took.
    async fn sources(self, rows: &[Booking], last: Id<Booking>) -> Result<Vec<Booking>> {
        let taken = rows.iter().filter(|row| row.is_removal());
        let (products, days): (Vec<_>, Vec<_>) =
            taken.filter_map(|row| Some((row.product, row.purchased?))).unzip();
        let mut sources: Vec<Booking> = Vec::new();
        for query in stock_journal().filter(ID, "<=", last).among(PRODUCT.0, &products) {
            sources.extend(self.among(query, PURCHASED, &days).await?);
        }
        sources.sort_by_key(|row| row.id);
        Ok(sources)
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

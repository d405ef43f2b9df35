//! The readings of the stock journal that undoing needs.

use std::collections::BTreeSet;

use jiff::civil::Date;

use crate::catalog::routes::stock_journal;
use crate::grocy::columns::{ID, NOTE, PRODUCT, PURCHASED};
use crate::grocy::{Loader, Query, together};
use crate::model::Product;
use crate::model::stock::{Booking, BookingKind, Shelf};
use crate::problem::{Code, Result};
use crate::undo::mark::{OWN_NOTE, UndoMark};
use crate::values::Id;

/// A move or an edit writes two journal rows, whose ids differ by less than this.
const HALVES_APART: i64 = 8;

/// Some products' stock and journal, as of one moment.
pub struct StockHistory {
    pub shelf: Shelf,
    /// Oldest first: every row from `start` on, and earlier rows about the goods that those
    /// removed.
    pub rows: Vec<Booking>,
    pub start: Id<Booking>,
}

impl Loader<'_> {
    /// These products' journal rows after `last`, oldest first, including undone ones.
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

    /// The undo marks among the rows of `journal`, merged into one.
    pub async fn marks(self, journal: Query) -> Result<UndoMark> {
        let rows: Vec<Booking> = self.all(journal.filter(NOTE, "~", OWN_NOTE.trim())).await?;
        Ok(UndoMark::sum_of(&rows))
    }

    /// A product's rows about what was bought on these days, and its marks, oldest first.
    pub async fn purchases_of(self, product: Id<Product>, days: &[Date]) -> Result<Vec<Booking>> {
        let journal = || stock_journal().is(PRODUCT, product);
        together!(
            rows = self.among::<Booking, _>(journal(), PURCHASED, days),
            marks = self.all::<Booking>(journal().filter(NOTE, "~", OWN_NOTE.trim())),
        );
        let halves = |kind| {
            let halves = rows.iter().filter(|row| row.kind == kind);
            BTreeSet::from_iter(halves.map(|row| row.correlation.clone()))
        };
        // An edit that lacks one half has changed the day of a purchase.
        if halves(BookingKind::EditBefore) != halves(BookingKind::EditAfter) {
            return self.bookings_after(&[product], Id::default()).await;
        }
        rows.extend(marks);
        rows.sort_by_key(|row| row.id);
        rows.dedup_by_key(|row| row.id);
        Ok(rows)
    }

    /// Reads the journal from `first` on. If a mark in that range is about earlier rows, it starts
    /// at those instead. It reads again if somebody books meanwhile.
    pub async fn stock_history(
        self,
        products: &[Id<Product>],
        first: Id<Booking>,
    ) -> Result<StockHistory> {
        let (mut start, mut tries) = (first, 0);
        loop {
            let before = Id::stored(start.number().unwrap_or_default() - HALVES_APART);
            let mut rows = self.bookings_after(products, before).await?;
            let marked = UndoMark::sum_of(rows.iter().filter(|row| row.id >= start));
            if let Some(earlier) = marked.reversed().next().filter(|id| *id < start) {
                start = earlier;
                continue;
            }
            together!(shelf = self.shelf(products), sources = self.sources(&rows, before));
            let newest = rows.last().map_or(before, |row| row.id);
            if self.bookings_after(products, newest).await?.is_empty() {
                rows.splice(..0, sources);
                return Ok(StockHistory { shelf, rows, start });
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
}

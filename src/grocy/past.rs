//! Reading the stock journal for questions about the past, without keeping its rows.

use std::ops::ControlFlow;

use jiff::civil::Date;

use super::columns::{AMOUNT, BOOKED_AT, PRODUCT};
use super::{Loader, Query};
use crate::catalog::routes::stock_journal;
use crate::model::Product;
use crate::model::stock::{Booking, Standing};
use crate::problem::Result;
use crate::values::Id;

/// Without what was taken out, but with the edits and marks that bear on purchases.
pub fn arrivals() -> Query {
    stock_journal().filter(AMOUNT, ">", 0)
}

impl Loader<'_> {
    /// Visits the rows that stand, newest first and with their edits applied. `since` is a day of
    /// booking: a row's own day is never much later, but a receipt's can be long before.
    pub async fn standing(
        self,

        (rows, since): (Query, Option<Date>),
        products: Option<&[Id<Product>]>,
        mut visit: impl FnMut(Booking) + Send,
    ) -> Result<()> {
        let rows = match since.and_then(|day| day.yesterday().ok()) {
            Some(day) => rows.filter(BOOKED_AT, ">=", day).newest_first(),
            None => rows.newest_first(),
        };
        let (mut standing, mut count) = (Standing::default(), 0_usize);
        let notes = &self.call.notes;
        notes.report_progress("Reading the journal");
        let mut pass = |row| {
            count += 1;
            if count % 500 == 0 {
                notes.report_progress(format!("Reading the journal, {count} rows so far"));
            }
            standing.pass(row).into_iter().for_each(&mut visit);
            ControlFlow::Continue(())
        };
        for query in products.map_or(vec![rows.clone()], |it| rows.among(PRODUCT.0, it)) {
            self.scan(query.in_parallel(), &mut pass).await?;
        }
        Ok(())
    }
}

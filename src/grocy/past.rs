//! The readings of the stock journal that questions about the past need. None keeps its rows.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use jiff::civil::Date;

use super::columns::{AMOUNT, BOOKED_AT, PRODUCT};
use super::{Home, Query, Reader};
use crate::catalog::routes::stock_journal;
use crate::model::forecast::{self, HISTORY_DAYS, Usage};
use crate::model::prices::LastBought;
use crate::model::stock::{Booking, Shelf, Standing};
use crate::model::{Product, products};
use crate::notes::Notes;
use crate::problem::Result;
use crate::values::{Exact, Id, Order};

/// Long enough to see what is used once a month.
const RECENT_DAYS: i64 = 35;

/// Without what was taken out, but with the edits and marks that bear on purchases.
pub fn arrivals() -> Query {
    stock_journal().filter(AMOUNT, ">", 0)
}

impl Reader<'_> {
    /// `with_price` goes on past purchases that have none.
    pub async fn last_bought(
        self,
        products: &[Id<Product>],
        with_price: bool,
    ) -> Result<LastBought> {
        let (mut last, mut products) = (LastBought::default(), products.to_vec());
        products.retain(|product| !product.is_planned());
        products.order_by(|it| *it);
        products.dedup();
        for products in products.chunks(Query::MOST_IDS) {
            let (mut standing, mut open) = (Standing::default(), products.to_vec());
            let mut visit = |row: Booking| {
                let booked = row.booked_at.map(|moment| moment.date());
                standing.pass(row).inspect(|row| last.add(row));
                open.retain(|product| !last.is_settled(*product, with_price, booked));
                if open.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let rows = arrivals().newest_first().page_size(20 + 4 * products.len());
            for query in rows.among(PRODUCT.0, products) {
                self.scan(query, &mut visit).await?;
            }
        }
        Ok(last)
    }

    /// Visits the rows that stand, newest first and with their edits applied. `since` is a day of
    /// booking: a row's own day is never much later, but a receipt's can be long before.
    pub async fn standing(
        self,
        notes: &Notes,
        (rows, since): (Query, Option<Date>),
        products: Option<&[Id<Product>]>,
        mut visit: impl FnMut(Booking) + Send,
    ) -> Result<()> {
        let rows = match since.and_then(|day| day.yesterday().ok()) {
            Some(day) => rows.filter(BOOKED_AT, ">=", day).newest_first(),
            None => rows.newest_first(),
        };
        let (mut standing, mut count) = (Standing::default(), 0_usize);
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
            self.scan(query, &mut pass).await?;
        }
        Ok(())
    }
}

impl Home<'_> {
    /// Of these products, or of all.
    pub async fn usage(&mut self, products: Option<&[Id<Product>]>) -> Result<Usage> {
        self.read(|it| [&it.clock]).await?;
        let (mut usage, since) = (Usage::default(), self.master().clock.in_days(-HISTORY_DAYS));
        let rows = (stock_journal(), Some(since));
        self.grocy.standing(&self.notes(), rows, products, |row| usage.add(&row)).await?;
        Ok(usage)
    }

    /// Of the products that may run out by `day`: those that have no more than went of late. That
    /// spares half a year of all the others' rows.
    pub async fn usage_of_the_scarce(&mut self, shelf: &Shelf, day: Date) -> Result<Usage> {
        self.read(|it| [&it.clock, &it.products, &it.units]).await?;
        let clock = &self.master().clock;
        let ahead = day.duration_since(clock.today()).as_hours() / 24;
        if 2 * ahead > HISTORY_DAYS {
            return self.usage(None).await;
        }
        let since = clock.in_days(-(2 * ahead).max(RECENT_DAYS));
        let removals = (stock_journal().filter(AMOUNT, "<", 0), Some(since));
        let mut gone: BTreeMap<Id<Product>, Exact> = BTreeMap::new();
        let add = |row: Booking| *gone.entry(row.product).or_default() += row.amount.abs();
        self.grocy.standing(&self.notes(), removals, None, add).await?;
        let scarce = self.work_out(|master| {
            let lasting = |id: Id<Product>| {
                let expires = master.products.by_id(id).is_some_and(|it| it.expires);
                shelf.sum(id, |entry| !expires || entry.due.is_none_or(|due| due > day))
            };
            let scarce = gone.iter().filter(|(id, gone)| lasting(**id) <= **gone);
            let heads = scarce.filter_map(|(id, _)| forecast::head_of(master, *id));
            let members = heads.flat_map(|head| products::stood_for(master, head));
            Ok(members.map(|(member, _)| member.id).collect::<Vec<_>>())
        });
        let scarce = scarce.await?;
        self.usage(Some(&scarce)).await
    }
}

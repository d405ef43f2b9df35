//! Reading the uses that forecasts rest on.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use jiff::ToSpan;
use jiff::civil::Date;

use super::columns::{AMOUNT, BOOKED_AT, PRODUCT};
use super::{Home, Query, Reader};
use crate::catalog::routes::stock_journal;
use crate::model::forecast::{self, HISTORY_DAYS, Usage};
use crate::model::stock::{Booking, Shelf, Standing};
use crate::model::{Master, Product, products};
use crate::problem::Result;
use crate::values::{Id, Order};

/// Long enough to see what is used once a month.
const RECENT_DAYS: i64 = 35;

/// The least history that a product should get. A forecast takes two weeks, and weekdays three.
const ENOUGH_DAYS: i64 = 28;

/// Where the removals that may be read cover less than this, no forecast is more than rough.
const BUSY_BELOW_DAYS: i64 = 21;

fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

/// The most journal rows that a forecast may read.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// To find what may run out.
    pub removals: usize,
    /// For the rates of those.
    pub history: usize,
}

impl Allowance {
    pub const ANY: Self = Self { removals: usize::MAX, history: usize::MAX };
    /// With a large household's stock and products, this comes to about a megabyte.
    pub const SHORT: Self = Self { removals: 200, history: 700 };
}

/// What went of late.
pub struct Gone {
    /// The amount and the number of rows. `None` if `day` is so far off that anything may run out.
    by_product: Option<BTreeMap<Id<Product>, (f64, usize)>>,
    /// The days that those cover, if the allowance cut them short.
    cut_to: Option<i64>,
    day: Date,
    ahead: i64,
    allowance: Allowance,
}

impl Reader<'_> {
    /// What went in the weeks before today, as a sign of what may run out by `day`.
    pub async fn recently_gone(self, today: Date, day: Date, allowance: Allowance) -> Result<Gone> {
        let ahead = days_between(today, day);
        let gone = Gone { by_product: None, cut_to: None, day, ahead, allowance };
        if 2 * ahead > HISTORY_DAYS {
            return Ok(gone);
        }
        let since = today.saturating_sub((2 * ahead).max(RECENT_DAYS).days());
        let mut by_product: BTreeMap<_, (f64, usize)> = BTreeMap::new();
        let add = |row: Booking| {
            let (amount, rows) = by_product.entry(row.product).or_default();
            (*amount, *rows) = (*amount - row.amount.float(), *rows + 1);
        };
        let removals = (stock_journal().filter(AMOUNT, "<", 0), since);
        let cut = self.newest_standing(removals, None, allowance.removals, add).await?;
        let cut_to = cut.map(|cut| days_between(cut, today).max(1));
        let is_busy = cut_to.is_some_and(|days| days < BUSY_BELOW_DAYS);
        let allowance = if is_busy { Allowance::SHORT } else { allowance };
        Ok(Gone { by_product: Some(by_product), cut_to, allowance, ..gone })
    }

    /// As [`Reader::standing`], for `most` rows. If there were more, gives the day that it got to.
    async fn newest_standing(
        self,
        (rows, since): (Query, Date),
        products: Option<&[Id<Product>]>,
        most: usize,
        mut visit: impl FnMut(Booking) + Send,
    ) -> Result<Option<Date>> {
        let rows = rows.filter(BOOKED_AT, ">=", since.saturating_sub(1.day())).newest_first();
        let (rows, mut cut) = (rows.at_most(most).abreast(), None);
        for query in products.map_or(vec![rows.clone()], |it| rows.among(PRODUCT.0, it)) {
            let (mut standing, mut count) = (Standing::default(), 0);
            let pass = |row: Booking| {
                count += 1;
                cut = cut.max(row.booked_at.filter(|_| count == most).map(|it| it.date()));
                standing.pass(row).into_iter().for_each(&mut visit);
                ControlFlow::Continue(())
            };
            self.scan(query, pass).await?;
        }
        Ok(cut)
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

    /// Of the products that may run out: those that have no more than went of late. That spares
    /// half a year of all the others' rows. `shelf` holds all that went.
    pub async fn usage_of_the_scarce(&mut self, shelf: &Shelf, gone: &Gone) -> Result<Usage> {
        let scarce = self.work_out(|master| Ok(gone.scarce(master, shelf))).await?;
        let (mut usage, clock) = (Usage::default(), &self.master().clock);
        let rows = (stock_journal(), clock.in_days(-HISTORY_DAYS));
        let (most, add) = (gone.allowance.history, |row: Booking| usage.add(&row));
        let cut = self.grocy.newest_standing(rows, scarce.as_deref(), most, add).await?;
        usage.is_rough = cut.is_some() || gone.cut_to.is_some_and(|days| days < 3 * gone.ahead);
        Ok(usage)
    }
}

impl Gone {
    /// `None` stands for all.
    pub fn products(&self) -> Option<Vec<Id<Product>>> {
        Some(self.by_product.as_ref()?.keys().copied().collect())
    }

    /// With those whose stock is forecast together with theirs. `None` stands for all.
    pub fn scarce(&self, master: &Master, shelf: &Shelf) -> Option<Vec<Id<Product>>> {
        let lasting = |id: Id<Product>, expires: bool| {
            shelf.sum(id, |entry| !expires || entry.due.is_none_or(|due| due > self.day)).float()
        };
        let scaled_to =
            |days: i64| self.cut_to.map_or(1.0, |seen| (days as f64 / seen as f64).max(1.0));
        let gone = self.by_product.as_ref()?.iter();
        let gone = gone
            .map(|(id, (amount, rows))| (*id, amount * scaled_to(3 * self.ahead) + 1e-9, *rows));
        let mut scarce: Vec<_> = gone.filter(|(id, gone, _)| lasting(*id, true) <= *gone).collect();
        // The allowance goes to what is closest to running out, and last to what has already.
        scarce.order_by(|(id, gone, _)| {
            (!shelf.has_any(*id), (lasting(*id, true) / gone * 1e6) as i64)
        });
        let mut left = self.allowance.history as f64;
        let scarce = scarce.into_iter().take_while(|(.., rows)| {
            let has_room = left > 0.0;
            // About one purchase comes to two uses.
            left -= 1.5 * *rows as f64 * scaled_to(ENOUGH_DAYS);
            has_room
        });
        let expires = |id| master.products.by_id(id).is_some_and(|it| it.expires);
        let scarce = scarce.filter(|(id, gone, _)| lasting(*id, expires(*id)) <= *gone);
        let heads = scarce.filter_map(|(id, ..)| forecast::head_of(master, id));
        let members = heads.flat_map(|head| products::stood_for(master, head));
        Some(members.map(|(member, _)| member.id).collect())
    }
}

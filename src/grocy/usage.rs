//! Reading the uses that forecasts rest on, and the purchases that habits do.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use jiff::ToSpan;
use jiff::civil::Date;

use super::columns::{AMOUNT, BOOKED_AT, PRODUCT};
use super::{Loader, Query};
use crate::catalog::routes::stock_journal;
use crate::model::forecast::{self, HISTORY_DAYS, Usage};
use crate::model::habits::Habits;
use crate::model::stock::{Booking, BookingKind, NotUndone, Shelf};
use crate::model::{Household, Product, products};
use crate::problem::Result;
use crate::values::Id;
use crate::values::dates::{Clock, days_between};

/// Long enough to see what is used once a month.
const RECENT_DAYS: i64 = 35;

/// The least history that a product should get. A forecast takes two weeks, and weekdays three.
const ENOUGH_DAYS: i64 = 28;

/// Where the removals that may be read cover less than this, no forecast is more than rough.
const BUSY_BELOW_DAYS: i64 = 21;

/// The most products, and journal rows, that are read for the few doubts of an overview.
const MOST_SUSPECTS: usize = 40;
const MOST_SUSPECT_ROWS: usize = 1_000;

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
    /// Enough for half a year at some twenty bookings a day.
    pub const USUAL: Self = Self { removals: 450, history: 3_000 };
    /// For a household so busy that more rows would still give only a rough forecast.
    const SHORT: Self = Self { removals: 200, history: 700 };
}

/// What was taken out of stock recently.
pub struct RecentRemovals {
    /// The amount and the number of rows. `None` if `day` is so far off that anything may run out.
    by_product: Option<BTreeMap<Id<Product>, (f64, usize)>>,
    /// The days that those cover, if the allowance cut them short.
    cut_to: Option<i64>,
    day: Date,
    ahead: i64,
    allowance: Allowance,
}

impl<'a> Loader<'a> {
    /// What went in the weeks before today, as a sign of what may run out by `day`.
    pub async fn recently_gone(
        self,
        today: Date,
        day: Date,
        allowance: Allowance,
    ) -> Result<RecentRemovals> {
        let ahead = days_between(today, day);
        let gone = RecentRemovals { by_product: None, cut_to: None, day, ahead, allowance };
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
        let cut = self.newest_not_undone(removals, None, allowance.removals, add).await?;
        let cut_to = cut.map(|cut| days_between(cut, today).max(1));
        let is_busy = cut_to.is_some_and(|days| days < BUSY_BELOW_DAYS);
        let allowance = if is_busy { Allowance::SHORT } else { allowance };
        Ok(RecentRemovals { by_product: Some(by_product), cut_to, allowance, ..gone })
    }

    /// As [`Loader::not_undone`], for `most` rows. If there were more, gives the day that it got to.
    async fn newest_not_undone(
        self,
        (rows, since): (Query, Date),
        products: Option<&[Id<Product>]>,
        most: usize,
        mut visit: impl FnMut(Booking) + Send,
    ) -> Result<Option<Date>> {
        let rows = rows.filter(BOOKED_AT, ">=", since.saturating_sub(1.day())).newest_first();
        let (rows, mut cut) = (rows.at_most(most).in_parallel(), None);
        for query in products.map_or(vec![rows.clone()], |it| rows.among(PRODUCT.0, it)) {
            let (mut not_undone, mut count) = (NotUndone::default(), 0);
            let pass = |row: Booking| {
                count += 1;
                cut = cut.max(row.booked_at.filter(|_| count == most).map(|it| it.date()));
                not_undone.pass(row).into_iter().for_each(&mut visit);
                ControlFlow::Continue(())
            };
            self.scan(query, pass).await?;
        }
        Ok(cut)
    }

    /// Of these products, or of all.
    pub async fn usage(self, clock: &Clock, products: Option<&[Id<Product>]>) -> Result<Usage> {
        let (mut usage, since) = (Usage::default(), clock.in_days(-HISTORY_DAYS));
        self.not_undone((stock_journal(), Some(since)), products, |row| usage.add(&row)).await?;
        Ok(usage)
    }

    /// Of these products, or of all.
    pub async fn habits(self, clock: &Clock, products: Option<&[Id<Product>]>) -> Result<Habits> {
        let (mut habits, since) = (Habits::default(), clock.in_days(-HISTORY_DAYS));
        self.not_undone((stock_journal(), Some(since)), products, |row| habits.add(&row)).await?;
        Ok(habits)
    }

    /// The products that the stock alone makes most doubtful, and their habits.
    pub fn habits_of_suspects(
        self,
        household: &Household,
        shelf: &Shelf,
    ) -> impl Future<Output = Result<(Shelf, Habits)>> + use<'a> {
        let mut habits = Habits::default();
        let entries = shelf.products().into_iter().flat_map(|id| shelf.entries(id));
        entries.for_each(|it| habits.add(&Booking::of(BookingKind::Purchase, it, it.amount)));
        let doubts = habits.doubts(household, shelf, |_, _| true);
        let suspects = Vec::from_iter(doubts.iter().take(MOST_SUSPECTS).map(|it| it.product.id));
        let (mut habits, since) = (Habits::default(), household.clock.in_days(-HISTORY_DAYS));
        let (shelf, rows) = (shelf.only(&suspects), (stock_journal(), since));
        async move {
            let add = |row: Booking| habits.add(&row);
            self.newest_not_undone(rows, Some(&suspects), MOST_SUSPECT_ROWS, add).await?;
            Ok((shelf, habits))
        }
    }

    /// Of the products that may run out: those that have no more than went of late. That spares
    /// half a year of all the others' rows.
    pub fn usage_of_the_scarce(
        self,
        household: &Household,
        shelf: &Shelf,
        gone: &RecentRemovals,
    ) -> impl Future<Output = Result<Usage>> + use<'a> {
        let (scarce, has_more) = gone.scarce(household, shelf).unzip();
        let rows = (stock_journal(), household.clock.in_days(-HISTORY_DAYS));
        let is_rough =
            has_more == Some(true) || gone.cut_to.is_some_and(|days| days < 3 * gone.ahead);
        let most = gone.allowance.history;
        async move {
            let mut usage = Usage::default();
            let add = |row: Booking| usage.add(&row);
            let cut = self.newest_not_undone(rows, scarce.as_deref(), most, add).await?;
            usage.is_rough = is_rough || cut.is_some();
            Ok(usage)
        }
    }
}

impl RecentRemovals {
    /// With those whose stock is forecast together with theirs, and whether the allowance left some
    /// out. `None` stands for all.
    fn scarce(&self, household: &Household, shelf: &Shelf) -> Option<(Vec<Id<Product>>, bool)> {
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
        scarce.sort_by_key(|(id, gone, _)| {
            (!shelf.has_any(*id), (lasting(*id, true) / gone * 1e6) as i64)
        });
        let expires = |id| household.products.by_id(id).is_some_and(|it| it.expires);
        scarce.retain(|(id, gone, _)| lasting(*id, expires(*id)) <= *gone);
        let mut left = self.allowance.history as f64;
        let (scarce, left_out): (Vec<_>, Vec<_>) = scarce.into_iter().partition(|(.., rows)| {
            let has_room = left > 0.0;
            // About one purchase comes to two uses.
            left -= 1.5 * *rows as f64 * scaled_to(ENOUGH_DAYS);
            has_room
        });
        let heads = scarce.into_iter().filter_map(|(id, ..)| forecast::head_of(household, id));
        let members = heads.flat_map(|head| products::stood_for(household, head));
        let has_more = left_out.iter().any(|(id, ..)| shelf.has_any(*id));
        Some((members.map(|(member, _)| member.id).collect(), has_more))
    }
}

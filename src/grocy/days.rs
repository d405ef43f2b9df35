//! Reading the stock journal of some days, without the years that came after them.

use jiff::ToSpan;
use jiff::civil::Date;

use super::columns::{BOOKED_AT, BOOKING_KIND, PRODUCT, PURCHASED, USED};
use super::{Column, Loader, Query, together};
use crate::model::stock::Booking;
use crate::problem::Result;

/// More rows than this of one kind that were booked late are not held in memory.
const MOST_LATE: usize = 1_000;

/// The first and the last; either may be open.
pub type Days = (Option<Date>, Option<Date>);

/// The rows that bear on some days.
pub struct RowsOfDays {
    /// Those that were booked later, newest first.
    pub late: Vec<Booking>,
    /// All others.
    pub rest: Query,
}

impl Loader<'_> {
    /// `journal` already leaves out what was booked before the first day. `with_edits` adds all that
    /// it takes to apply later edits to the rows.
    pub async fn rows_of_days(
        self,
        journal: Query,
        (from, to): Days,
        today: Date,
        with_edits: bool,
    ) -> Result<RowsOfDays> {
        let uncut = || RowsOfDays { late: Vec::new(), rest: journal.clone() };
        // A day more, since the database's clock can be in another zone than Grocy's.
        let ends = to.map(|to| (to.saturating_add(1.day()), to.saturating_add(2.days())));
        let Some((end, cut)) = ends.filter(|(_, cut)| *cut <= today) else { return Ok(uncut()) };
        let later = journal.clone().filter(BOOKED_AT, ">=", cut).at_most(MOST_LATE);
        let within = |name: &'static str| {
            let column = || Column::<Date>::named(name);
            let query = later.clone().filter(column(), "<", end);
            from.into_iter().fold(query, |query, from| query.filter(column(), ">=", from))
        };
        let edits = later.clone().filter(BOOKING_KIND, "~", "edit").filter(PURCHASED, "<", end);
        together!(
            bought = self.all::<Booking>(within(PURCHASED.0).is(BOOKING_KIND, "purchase")),
            used = self.all::<Booking>(within(USED.0)),
            edits = self.all_of::<Booking>(Vec::from_iter(with_edits.then_some(edits))),
        );
        let edited: Vec<_> = edits.iter().map(|row| row.product).collect();
        let kinds = [bought, used, self.among(later, PRODUCT, &edited).await?];
        if kinds.iter().chain([&edits]).any(|rows| rows.len() >= MOST_LATE) {
            return Ok(uncut());
        }
        let mut late = kinds.concat();
        late.sort_by_key(|row| std::cmp::Reverse(row.id));
        late.dedup_by_key(|row| row.id);
        Ok(RowsOfDays { late, rest: journal.filter(BOOKED_AT, "<", cut) })
    }
}

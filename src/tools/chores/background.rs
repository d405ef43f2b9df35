//! What planning a chore needs beyond its own row: its dates, its journal and the stock that it uses.

use std::collections::BTreeMap;

use futures_util::future::join_all;

use crate::grocy::{Tracking, system};
use crate::model::chores::{Due, Duty, DutyKind, Execution};
use crate::model::kinds::Person;
use crate::model::stock::Booking;
use crate::tools::prelude::*;

#[derive(Default)]
pub struct Background {
    /// The chores' dates and turns, if a line skips one or leaves out who did it.
    pub schedule: Vec<Due>,
    /// The latest executions of those that keep a rhythm.
    pub journals: BTreeMap<Id<Duty>, Vec<Execution>>,
    /// The stock of the products that they use.
    pub shelf: Shelf,
    pub newest_booking: Id<Booking>,
    pub skip_uses_stock: bool,
    pub auto_listing: Option<AutoListing>,
}

impl Background {
    pub async fn load(
        grocy: Loader<'_>,
        household: &mut Household,
        trackings: &[Tracking],
    ) -> Result<Self> {
        let needs_schedule = trackings.iter().any(|it| it.is_skipped || is_by_assignee(it));
        let supplies: Vec<_> = trackings.iter().filter_map(|it| it.duty.product).collect();
        let skips_supplies = trackings.iter().any(|it| it.is_skipped && it.duty.product.is_some());
        together!(
            schedule = read_if(needs_schedule, grocy.schedule(DutyKind::Chore)),
            journals = load_journals(grocy, trackings),
            shelf = grocy.add_stock(household, &supplies),
            newest_booking = read_if(!supplies.is_empty(), grocy.newest_booking()),
            skip_uses_stock = read_if(skips_supplies, async {
                Ok(system::version(grocy).await?.uses_stock_on_a_skip())
            }),
        );
        let auto_listing = grocy.auto_listing(household, &shelf).await?;
        let background =
            Self { schedule, journals, shelf, newest_booking, skip_uses_stock, auto_listing };
        // A skip is logged for the day that it passes over, which only planning knows.
        let may_repeat = |it: &Tracking| it.is_skipped || background.earlier_doer(it).is_some();
        if trackings.iter().any(|it| is_by_assignee(it) && may_repeat(it)) {
            grocy.add_tables(household, &[&catalog::PEOPLE]).await?;
        }
        Ok(background)
    }

    pub fn journal(&self, duty: &Duty) -> &[Execution] {
        self.journals.get(&duty.id).filter(|_| duty.has_rhythm()).map_or(&[], Vec::as_slice)
    }

    /// Who has done this very occurrence already.
    pub fn earlier_doer(&self, tracking: &Tracking) -> Option<Id<Person>> {
        let covers = |row: &&Execution| {
            let days = row.done_on().zip(row.when).map(|(done, logged)| done..=logged.date());
            !row.is_undone
                && !row.is_skipped
                && days.is_some_and(|days| days.contains(&tracking.when.date()))
        };
        self.journal(&tracking.duty).iter().filter(covers).max_by_key(|row| row.id)?.by
    }
}

pub fn is_by_assignee(Tracking { duty, by, .. }: &Tracking) -> bool {
    duty.kind == DutyKind::Chore && by.is_none() && duty.assignee.is_some()
}

/// Each goes back to the earliest day that a line gives for it.
async fn load_journals(
    grocy: Loader<'_>,
    trackings: &[Tracking],
) -> Result<BTreeMap<Id<Duty>, Vec<Execution>>> {
    let mut earliest: Vec<&Tracking> = trackings.iter().filter(|it| it.duty.has_rhythm()).collect();
    earliest.sort_by_key(|it| (it.duty.id, it.when));
    earliest.dedup_by_key(|it| it.duty.id);
    let read = async |it: &Tracking| {
        Ok((it.duty.id, grocy.executions_from(&it.duty, it.when.date()).await?))
    };
    join_all(earliest.into_iter().map(read).collect::<Vec<_>>()).await.into_iter().collect()
}

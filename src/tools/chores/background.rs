//! What planning a chore needs beyond its own row: its dates, its journal and the stock that it uses.

use std::collections::BTreeMap;

use futures_util::future::join_all;

use crate::grocy::Tracking;
use crate::model::chores::{Due, Duty, DutyKind, Execution, Logbook};
use crate::model::stock::Booking;
use crate::tools::prelude::*;

#[derive(Default)]
pub struct Background {
    /// The chores' dates and turns, if a line skips one or leaves out who did it.
    pub schedule: Vec<Due>,
    /// The latest executions of the chores whose next date Grocy may get wrong.
    pub journals: BTreeMap<Id<Duty>, Vec<Execution>>,
    /// The stock of the products that they use.
    pub shelf: Shelf,
    pub newest_booking: Id<Booking>,
    pub auto_listing: Option<AutoListing>,
    /// Whom Grocy credits if nobody is named.
    pub own_user: Option<Brief>,
}

impl Background {
    /// All but the schedule and the own user, which need not wait for the names.
    pub async fn load(
        grocy: Loader<'_>,
        household: &mut Household,
        trackings: &[Tracking],
    ) -> Result<Self> {
        let done = trackings.iter().filter(|it| !it.is_skipped);
        let supplies: Vec<_> = done.filter_map(|it| it.duty.product).collect();
        together!(
            journals = load_journals(grocy, trackings),
            shelf = grocy.add_stock(household, &supplies),
            newest_booking = read_if(!supplies.is_empty(), grocy.newest_booking()),
        );
        let auto_listing = grocy.auto_listing(household, &shelf).await?;
        let background = Self { journals, shelf, newest_booking, auto_listing, ..Self::default() };
        // A line that repeats a turn is credited to whoever did that turn.
        let may_repeat = |it: &Tracking| {
            trackings.iter().filter(|other| other.duty.id == it.duty.id).count() > 1
                || background.book(&it.duty).beat(&household.clock, it.when, it.is_skipped).is_extra
        };
        if trackings.iter().any(|it| is_by_assignee(it) && may_repeat(it)) {
            grocy.add_tables(household, &[&catalog::PEOPLE]).await?;
        }
        Ok(background)
    }

    pub fn book(&self, duty: &Duty) -> Logbook {
        let journal = self.journals.get(&duty.id).filter(|_| duty.kind == DutyKind::Chore);
        Logbook { duty: duty.clone(), journal: journal.cloned().unwrap_or_default() }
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
    let needs_journal = |Tracking { duty, .. }: &&Tracking| {
        duty.kind == DutyKind::Chore
            && (duty.has_rhythm() || duty.fixed_date.is_some() || duty.handed_to.is_some())
    };
    let mut earliest: Vec<&Tracking> = trackings.iter().filter(needs_journal).collect();
    earliest.sort_by_key(|it| (it.duty.id, it.when));
    earliest.dedup_by_key(|it| it.duty.id);
    let read = async |it: &Tracking| {
        Ok((it.duty.id, grocy.executions_from(&it.duty, it.when.date()).await?))
    };
    join_all(earliest.into_iter().map(read).collect::<Vec<_>>()).await.into_iter().collect()
}

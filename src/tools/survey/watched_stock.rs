//! Reads the stock that the overview may mention, which in a large household is a small part.

use jiff::ToSpan;

use crate::grocy::columns::{DUE, DUE_TYPE, ID, MIN_STOCK};
use crate::grocy::{Allowance, Gone, Reader};
use crate::model::forecast::Usage;
use crate::model::stock::Entry;
use crate::model::stock::status::{self, Horizon};
use crate::tools::prelude::*;

/// A household with fewer entries and products than these is read whole, in fewer round trips.
const FEW_ENTRIES: usize = 600;
const FEW_PRODUCTS: Id<Product> = Id::stored(500);
/// Enough for half a year at some twenty bookings a day.
const IN_A_SMALL_HOUSEHOLD: Allowance = Allowance { removals: 450, history: 3_000 };

/// The entries that are due first.
pub struct Front(Vec<Entry>);

/// What has been read before any product is looked at.
pub struct Survey {
    due: Shelf,
    shelf: Shelf,
    is_whole: bool,
    with_minimum: Vec<Product>,
    gone: Gone,
}

pub struct Watched {
    /// At least all that is due by the horizon.
    pub due: Shelf,
    /// All of the products that may be low or running out.
    pub shelf: Shelf,
    pub usage: Usage,
}

impl Front {
    pub async fn read(grocy: Reader<'_>) -> Result<Self> {
        Ok(Self(grocy.page_by(catalog::ENTRIES.rows().at_most(FEW_ENTRIES), DUE.0).await?))
    }

    pub fn is_of_a_small_household(&self) -> bool {
        self.0.len() < FEW_ENTRIES && self.0.iter().all(|entry| entry.product <= FEW_PRODUCTS)
    }

    /// `week` is the last day of the forecasts.
    pub async fn survey(self, grocy: Reader<'_>, horizon: Horizon, week: Date) -> Result<Survey> {
        let (is_small, is_whole) = (self.is_of_a_small_household(), self.0.len() < FEW_ENTRIES);
        let allowance = if is_small { IN_A_SMALL_HOUSEHOLD } else { Allowance::SHORT };
        let with_minimum = (!is_small).then(|| catalog::PRODUCTS.rows().filter(MIN_STOCK, ">", 0));
        together!(
            due = self.until(grocy, horizon.soon),
            with_minimum = grocy.all_of::<Product>(Vec::from_iter(with_minimum)),
            gone = grocy.recently_gone(horizon.today, week, allowance),
        );
        let minimums = with_minimum.iter().map(|product| product.id);
        let shelf = match gone.products() {
            _ if is_whole => due.clone(),
            Some(used) => grocy.shelf(&minimums.chain(used).collect::<Vec<_>>()).await?,
            None => grocy.whole_shelf().await?,
        };
        Ok(Survey {
            due,
            shelf,
            is_whole: is_whole || gone.products().is_none(),
            with_minimum,
            gone,
        })
    }

    async fn until(self, grocy: Reader<'_>, day: Date) -> Result<Shelf> {
        let (Self(mut entries), rows) = (self, catalog::ENTRIES.rows());
        let reached = entries.last().and_then(|entry| entry.due);
        if entries.len() >= FEW_ENTRIES && reached <= Some(day) {
            let rest = rows.filter(DUE, "<", day.saturating_add(1.day()));
            let rest = reached.into_iter().fold(rest, |rest, day| rest.filter(DUE, ">=", day));
            entries.extend(grocy.all::<Entry>(rest).await?);
        }
        entries.order_by(|entry| entry.id);
        entries.dedup_by_key(|entry| entry.id);
        Ok(Shelf::holding(&[], entries))
    }
}

impl Survey {
    /// Reads the products of the first lines of each group, and what `also` looks at. `most` says
    /// how many lines a group can show, if at least so many groups of stock have any.
    pub async fn complete(
        self,
        home: &mut Home<'_>,
        (horizon, most): (Horizon, &(dyn Fn(usize) -> usize + Sync)),
        also: impl Fn(&Master) + Send + Sync,
    ) -> Result<Watched> {
        let (grocy, Self { due, mut shelf, is_whole, with_minimum, gone }) = (home.grocy, self);
        let past = soonest_first(&due, |day| day < horizon.today);
        let soon = soonest_first(&due, |day| (horizon.today..=horizon.soon).contains(&day));
        let minimums: Vec<_> = with_minimum.iter().map(|product| product.id).collect();
        home.take_in(with_minimum);
        let watched = |master: &mut Master| {
            also(master);
            let have_lines = [
                look_at_first(master, &past, 1, |_| true),
                look_at_first(master, &soon, 1, |_| true),
                minimums.iter().any(|id| is_plainly_low(master, &shelf, *id)),
            ];
            let most = most(have_lines.into_iter().filter(|it| *it).count().max(1));
            look_at_first(master, &past, most, |product| !product.expires);
            look_at_first(master, &soon, most, |_| true);
            let families = minimums.iter().flat_map(|it| products::with_children(master, *it));
            let families: Vec<_> = families.collect();
            Ok([families, gone.scarce(master, &shelf).unwrap_or_default()].concat())
        };
        let is_narrow = home.master().products.is_read_in_parts();
        // The fewest that are looked at below, whichever groups turn out to have lines.
        let beyond = past.get(most(3)..).filter(|_| is_narrow).unwrap_or_default();
        together!(
            watched = home.work_out(watched),
            expiring = grocy.among(catalog::PRODUCTS.rows().is(DUE_TYPE, 2), ID, beyond)
        );
        home.take_in(expiring);
        let read = shelf.products();
        let unread = watched.into_iter().filter(|it| !is_whole && read.binary_search(it).is_err());
        let unread: Vec<_> = unread.collect();
        together!(usage = home.usage_of_the_scarce(&shelf, &gone), more = grocy.shelf(&unread));
        shelf.adopt(more);
        Ok(Watched { due, shelf, usage })
    }
}

/// The products with stock that is due on such a day.
fn soonest_first(shelf: &Shelf, counts: impl Fn(Date) -> bool) -> Vec<Id<Product>> {
    let first = |id| shelf.entries(id).filter_map(|it| it.due).filter(|day| counts(*day)).min();
    let mut products = shelf.products();
    products.retain(|id| first(*id).is_some());
    products.order_by(|id| first(*id));
    products
}

/// Without the stock of any child, which is not read yet.
fn is_plainly_low(master: &Master, shelf: &Shelf, id: Id<Product>) -> bool {
    let product = master.products.by_id(id).filter(|it| it.is_current);
    products::children(master, id).next().is_none()
        && product.is_some_and(|it| status::lack(master, shelf, it).is_some())
}

/// Until it has seen `most` that make a line, and says whether any does. One that is not read yet
/// is taken to make one.
fn look_at_first(
    master: &Master,
    products: &[Id<Product>],
    most: usize,
    makes_a_line: impl Fn(&Product) -> bool,
) -> bool {
    let lines = products.iter().filter(|id| match master.products.by_id(**id) {
        Some(product) => product.is_current && makes_a_line(product),
        None => master.products.awaits_a_part(),
    });
    lines.take(most).count() > 0
}

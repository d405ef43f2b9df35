//! When things run out. This rests on booked uses and counts: purchases alone predict next to nothing.

mod pace;
#[cfg(test)]
mod simulation_test;

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use serde::Serialize;

use super::stock::{Booking, BookingKind, Entry, Shelf, Want};
use super::{Household, Product, products};
use crate::values::{Exact, Id};
use pace::{Day, Doubt, Pace};

/// Older uses say little about today's.
pub const HISTORY_DAYS: i64 = 182;

/// What became of a product on one day, in stock units.
#[derive(Clone, Copy, Default)]
struct Flow {
    /// What came in, less all that went.
    net: f64,
    used: f64,
    counted: f64,
}

#[derive(Default)]
pub struct Usage {
    flows: BTreeMap<Id<Product>, BTreeMap<Date, Flow>>,
    /// So many rows were left unread that a product may be missing, or its date off.
    pub is_rough: bool,
}

impl Usage {
    /// Takes the rows that stand, in any order.
    pub fn add(&mut self, row: &Booking) {
        let day = if row.is_addition() { row.purchased.or(row.day()) } else { row.day() };
        let Some(day) = day.filter(|_| row.is_addition() || row.is_removal()) else { return };
        let (flow, amount) = (
            self.flows.entry(row.product).or_default().entry(day).or_default(),
            row.amount.float(),
        );
        flow.net += amount;
        if row.is_removal() && !row.is_spoiled && row.amount.abs() >= Exact::CRUMB {
            flow.used -= amount;
            flow.counted -= if row.kind == BookingKind::Count { amount } else { 0.0 };
        }
    }

    /// For a parent with no stock of its own, that of its children together.
    pub fn forecast<'a>(
        &self,
        household: &'a Household,
        product: &'a Product,
        shelf: &Shelf,
    ) -> Forecast<'a> {
        let (family, today) = (products::stood_for(household, product), household.clock.today());
        let mut flows: BTreeMap<Date, Flow> = BTreeMap::new();
        for (member, ratio) in &family {
            for (day, own) in self.flows.get(&member.id).into_iter().flatten() {
                let (flow, ratio) = (flows.entry(today.min(*day)).or_default(), ratio.float());
                flow.net += own.net / ratio;
                flow.used += own.used / ratio;
                flow.counted += own.counted / ratio;
            }
        }
        let stock = shelf.family_sum(&family, |_| true);
        let pace = Pace::of(&days_with_stock(&flows, today, stock.float()));
        let forecast =
            Forecast { product, stock, expiring: Exact::ZERO, last_day: None, today, pace };
        if household.features.ignores_due_dates {
            forecast
        } else {
            forecast.with_expiry(household, shelf)
        }
    }

    /// For each active product that has been used. Children go with a parent that stands for them.
    pub fn forecasts<'a>(&self, household: &'a Household, shelf: &Shelf) -> Vec<Forecast<'a>> {
        let used =
            self.flows.iter().filter(|(_, flows)| flows.values().any(|flow| flow.used > 0.0));
        let mut heads: Vec<_> = used.filter_map(|(id, _)| head_of(household, *id)).collect();
        heads.sort_by_key(|product| product.id);
        heads.dedup_by_key(|product| product.id);
        heads.into_iter().map(|product| self.forecast(household, product, shelf)).collect()
    }
}

/// The active product whose forecast covers this one.
pub fn head_of(household: &Household, id: Id<Product>) -> Option<&Product> {
    let product = household.products.by_id(id).filter(|it| it.is_current)?;
    let stands_for_it = |parent: &&Product| {
        parent.is_current
            && products::stood_for(household, parent).iter().any(|(it, _)| it.id == id)
    };
    Some(household.products.by_id(product.parent).filter(stands_for_it).unwrap_or(product))
}

fn weekday(day: Date) -> usize {
    day.weekday().to_monday_zero_offset().unsigned_abs().into()
}

/// Newest first. Nothing can be used on a day with no stock, so such a day says nothing.
fn days_with_stock(flows: &BTreeMap<Date, Flow>, today: Date, mut stock: f64) -> Vec<Day> {
    let days = today.series((-1).day()).take(HISTORY_DAYS as usize + 1);
    let with_stock = |day: Date| {
        let Flow { net, used, counted } = flows.get(&day).copied().unwrap_or_default();
        stock = (stock - net).max(0.0);
        (stock > 1e-6 || used > 0.0).then_some(Day { weekday: weekday(day), used, counted })
    };
    days.filter_map(with_stock).collect()
}

pub struct Forecast<'a> {
    pub product: &'a Product,
    pub stock: Exact,
    /// The part of that which has expired, or will before its turn comes.
    pub expiring: Exact,
    /// After which all of it has expired.
    last_day: Option<Date>,
    today: Date,
    pace: Result<Pace, Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RunOut {
    pub runs_out: Date,
    pub earliest: Date,
    pub latest: Date,
}

impl Forecast<'_> {
    /// What is past a best-before date is still eaten, and what has expired is not.
    fn with_expiry(self, household: &Household, shelf: &Shelf) -> Self {
        let family = products::stood_for(household, self.product);
        if !family.iter().any(|(it, _)| it.expires) {
            return self;
        }
        let perishes =
            |entry: &Entry| family.iter().find(|(it, _)| it.id == entry.product && it.expires);
        let entries = || family.iter().flat_map(|(it, _)| shelf.entries(it.id));
        let left = self.left_to_spoil(household, shelf).unwrap_or_default();
        let lost = entries().filter(|it| it.is_past(self.today)).chain(&left);
        let ends = entries().map(|it| perishes(it).and(it.due)).collect::<Option<Vec<_>>>();
        Self {
            expiring: lost.filter_map(|it| Some(it.amount / perishes(it)?.1)).sum(),
            last_day: ends.into_iter().flatten().max().map(|day| day.max(self.today)),
            ..self
        }
    }

    pub fn usable(&self) -> Exact {
        self.stock - self.expiring
    }

    /// In stock units, to three digits.
    pub fn per_day(&self) -> Option<Exact> {
        Some(Exact::roughly(self.pace.as_ref().ok()?.per_day))
    }

    /// The error says why there is no date.
    pub fn run_out(&self) -> Result<RunOut, &'static str> {
        let lasting =
            self.pace.clone().and_then(|it| it.lasts(weekday(self.today), self.usable().float()));
        let lasting = lasting.map_err(|doubt| match doubt {
            Doubt::Short => "too few booked uses",
            Doubt::Idle => "not used lately",
            Doubt::Erratic => "use is erratic",
            Doubt::Distant => "lasts over two years",
        })?;
        let [earliest, runs_out, latest] = [lasting.earliest, lasting.likeliest, lasting.latest]
            .map(|days| self.today.saturating_add((days as i64).days()))
            .map(|day| day.min(self.last_day.unwrap_or(day)));
        Ok(RunOut { runs_out, earliest, latest })
    }

    /// What will have been used by the end of that day. `None` where the history cannot tell.
    pub fn use_until(&self, day: Date) -> Option<Exact> {
        let pace = self.pace.as_ref().ok().filter(|pace| !pace.is_erratic())?;
        let days = usize::try_from(day.duration_since(self.today).as_hours() / 24).ok()?;
        Some(Exact::roughly(pace.use_within(weekday(self.today), days)))
    }

    /// What to buy beyond `listed` if it runs out by that day: enough to last past it.
    pub fn lacking(&self, listed: Exact, day: Date) -> Option<Exact> {
        let there = self.usable() + listed;
        self.use_until(day).filter(|used| *used >= there)?;
        Some((self.use_until(day.saturating_add(1.day()))? - there).max(self.per_day()?))
    }

    /// The entries that will be past their date before they are used up, each with what is then left.
    pub fn left_to_spoil(&self, household: &Household, shelf: &Shelf) -> Option<Vec<Entry>> {
        self.use_until(self.today)?;
        let (mut used, mut left) = (Exact::ZERO, Vec::new());
        let family = products::stood_for(household, self.product);
        for (entry, ratio) in shelf.in_family_order(&family, Want::thawed_first(household)) {
            let Some(by_then) = entry.due.and_then(|due| self.use_until(due)) else { continue };
            let share = (by_then - used).clamp(Exact::ZERO, entry.amount / ratio);
            used += share;
            if entry.amount.exceeds(share * ratio) && entry.due < Some(crate::values::dates::NEVER)
            {
                left.push(Entry { amount: entry.amount - share * ratio, ..entry.clone() });
            }
        }
        Some(left)
    }
}

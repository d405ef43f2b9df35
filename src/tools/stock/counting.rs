//! One product's count, the bookings that make the stock agree with it, and the answer about it.

use std::collections::BTreeSet;

use crate::model::Location;
use crate::model::stock::{Action, BookingKind, Entry, Reason, Stated, Stocked, Want, arriving};
use crate::rules::new_things::Past;
use crate::tools::prelude::*;

const MAY_HAVE_MOVED: &str = "If some has moved, use stock_move first, which keeps its price and date. Otherwise add confirmed: true.";

#[derive(Serialize)]
pub struct Counted {
    #[serde(flatten)]
    now: Measured,
    asked: Option<String>,
    was: Exact,
    location: Option<String>,
    /// Of the surplus.
    due: Option<String>,
    in_stock: Option<Exact>,
    /// Where the stock now is, if the count had to choose among places.
    locations: Option<Vec<Stocked>>,
    /// If it took from several.
    taken_from: Vec<String>,
    transaction: Option<String>,
    undo: String,
}

#[derive(Clone)]
pub struct Count {
    pub notes: Diagnostics,
    pub product: Product,
    pub amount: Exact,
    pub was: Exact,
    pub asked: Option<String>,
    /// The entries with packs of the size that was counted, so that others are what is gone.
    pub seen: Vec<Id<Entry>>,
    pub location: Option<Id<Location>>,
    pub due: Option<Date>,
    pub shelf_life_days: Option<i64>,
}

pub fn held(shelf: &Shelf, product: Id<Product>, place: Option<Id<Location>>) -> Exact {
    shelf
        .rows(product)
        .iter()
        .filter(|row| place.is_none() || row.location == place)
        .map(|row| row.amount)
        .sum()
}

impl Count {
    /// "No chocolate left" is about the children of a parent that holds no stock itself.
    pub fn or_its_childrens(self, household: &Household, shelf: &Shelf) -> Vec<Self> {
        let stands_for_them =
            self.product.holds_no_stock && self.amount.is_zero() && self.was.is_zero();
        let children = products::children(household, self.product.id).filter(|it| it.is_current);
        let counts = children.filter(|_| stands_for_them).filter_map(|child| {
            let was = held(shelf, child.id, self.location).unless_zero()?;
            Some(Self { product: child.clone(), was, ..self.clone() })
        });
        Some(counts.collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(vec![self])
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.product.id == other.product.id
            && self.location.zip(other.location).is_none_or(|(one, other)| one == other)
    }

    /// What turns up in a new place may be what is booked in another, and would be there twice.
    pub fn require_unmoved(
        &self,
        household: &Household,
        shelf: &Shelf,
        past: &Past,
        all: &[Self],
    ) -> Result<()> {
        let is_short = |it: &&Self| it.product.id == self.product.id && it.was.exceeds(it.amount);
        if let Some(other) = all.iter().find(is_short).filter(|_| self.amount.exceeds(self.was)) {
            let place = household.locations.name_of(other.location).unwrap_or_default();
            let finding = format!("There is more {} here, and less in {place}.", self.product.name);
            return Err(Code::CheckNeeded.because(finding).with_advice(MAY_HAVE_MOVED));
        }
        if self.location.is_none() || !self.was.is_zero() || self.amount.is_zero() {
            return Ok(());
        }
        let (product, today) = (&self.product, Some(household.clock.today()));
        let is_just_bought = past.last.purchase(product.id).is_some_and(|it| it.purchased == today);
        // What a count found today is another place of the same inventory.
        let older = shelf.entries(product.id).filter(|it| is_just_bought || it.purchased < today);
        let places = BTreeSet::from_iter(older.filter_map(|it| it.location));
        let is_counted =
            |place| all.iter().any(|it| (it.product.id, it.location) == (product.id, Some(place)));
        for place in places.into_iter().filter(|it| !is_counted(*it)) {
            let there = held(shelf, product.id, Some(place));
            let amount = household.units.spell(there, product.stock_unit);
            let place = household.locations.name_of(place).unwrap_or_default();
            let stock = format!("{amount} of {} in {place}", product.name);
            // A receipt puts all in the usual place, whatever part went into the freezer.
            if there.is_same_as(self.amount) || is_just_bought && there.exceeds(self.amount) {
                let finding = format!("Grocy has {stock}.");
                return Err(Code::CheckNeeded.because(finding).with_advice(MAY_HAVE_MOVED));
            }
            self.notes.warn_of("Grocy has more elsewhere", stock);
        }
        Ok(())
    }

    /// Grocy's own count sets the total over all locations and takes from any of them, so it is
    /// used only to add, and not where it would copy the price of an undone purchase.
    pub fn correct(
        &self,
        household: &Household,
        shelf: &mut Shelf,
        past: &Past,
        is_unpriced: bool,
    ) -> Result<Vec<Op>> {
        let (product, surplus) = (&self.product, self.amount - self.was);
        if surplus < Exact::CRUMB {
            if self.due.is_some() && !self.amount.is_zero() {
                self.notes.warn_of("Nothing was added, so due dates nothing; record_update (stock_entries) dates an entry", &product.name);
            }
            let takes = shelf.take(
                product,
                -surplus,
                Want {
                    location: self.location,
                    spared: &self.seen,
                    ..Want::stale_first(household)
                },
            )?;
            let reason = self.location.map_or(Reason::Counted, |_| Reason::CountedThere);
            return Ok(Action::consuming(takes, reason).map(Op::from).collect());
        }
        let location = household.locations.by_id(self.location);
        let stated = Stated { location, due: self.due, shelf_life_days: self.shelf_life_days };
        let (location, due) = arriving(
            household,
            product,
            stated,
            (household.clock.today(), past.last.arrivals(product.id)),
        )?;
        let entry = Entry {
            amount: surplus,
            due: Some(due),
            location: Some(location.id),
            ..Entry::default()
        };
        let plain = Op::surplus(product, Entry { product: product.id, ..entry.clone() }, shelf);
        let counted = shelf.add(product, BookingKind::Count, entry);
        Ok(vec![if is_unpriced { plain } else { counted.into() }])
    }

    pub fn shown(self, report: &Report, step: StepId) -> Counted {
        let product = self.product.id;
        let now = report.shelf().map_or(self.amount, |shelf| held(shelf, product, self.location));
        let emptied = Vec::from_iter(
            report.bookings(step).iter().filter(|it| it.is_removal()).map(|it| it.location),
        );
        let mut left = report.shelf().into_iter().flat_map(|it| it.entries(product));
        let has_chosen = self.location.is_none()
            && left.any(|it| emptied.iter().any(|from| *from != it.location));
        let places = BTreeSet::from_iter(emptied.iter().flatten().copied());
        let named = places.iter().filter_map(|it| report.household.locations.name_of(*it));
        Counted {
            taken_from: named.filter(|_| places.len() > 1).collect(),
            now: Measured::new(&report.household, product, now),
            asked: self.asked,
            was: self.was,
            location: report.household.locations.name_of(self.location),
            due: dates::shown_due(
                report.bookings(step).iter().find(|it| it.is_addition()).and_then(|it| it.due),
            ),
            locations: report
                .shelf()
                .filter(|_| has_chosen)
                .map(|it| it.by_location(&report.household, product)),
            in_stock: report.in_stock(product),
            transaction: report.transaction(step),
            undo: report.undo([step]),
        }
    }
}

//! Moving stock: by Grocy's action where that does it right, and by edits where it does not.

use jiff::civil::Date;

use super::arrival::{arrived, warn_of_freezing};
use super::take::hidden;
use super::{Action, Entry, Shelf, Take, Want};
use crate::model::{Household, Location, Product};
use crate::problem::{Code, Result};
use crate::values::{Exact, Id};

impl Shelf {
    pub fn relocate(
        &mut self,
        household: &Household,
        product: &Product,
        amount: Exact,
        (from, to): (Id<Location>, Id<Location>),
        want: Want,
    ) -> Result<Vec<Action>> {
        self.require_total(product, amount, Some(from))?;
        if let Some(source) = household.locations.by_id(from) {
            household.locations.active(source)?;
        }
        if from != to {
            warn_of_freezing(household, product, to);
        }
        let (want, mut rest) = (Want { location: Some(from), ..want }, self.clone());
        let takes = rest.take(product, amount, want)?;
        if takes.iter().any(Take::needs_edits) {
            return self.move_by_edit(
                household,
                product,
                self.named_part(product, amount, want),
                to,
            );
        }
        *self = rest;
        let action = |take: Take| {
            let arrivals: Vec<Entry> =
                take.parts.iter().map(|part| arrived(household, product, part, to)).collect();
            arrivals.iter().for_each(|arrival| self.put(arrival.clone()));
            Action::Move { take, from, to, arrivals }
        };
        Ok(takes.into_iter().map(action).collect())
    }

    /// The same, for goods that are due on this day afterwards. Grocy's action takes no date, and
    /// puts a part that it moves in a new row, whose id cannot be known. So a part is moved by an edit.
    pub fn relocate_due(
        &mut self,
        household: &Household,
        product: &Product,
        amount: Exact,
        (from, to): (Id<Location>, Id<Location>),
        (want, due): (Want, Date),
    ) -> Result<Vec<Action>> {
        self.require_total(product, amount, Some(from))?;
        warn_of_freezing(household, product, to);
        let (want, mut actions) = (Want { location: Some(from), ..want }, Vec::new());
        let mut moved = Exact::ZERO;
        while let Some(part) = self.next_part(product, (amount, moved), want) {
            moved += part.amount;
            let arrival = arrived(household, product, &part, to);
            let is_whole = self.amount_in(&part) == part.amount;
            // The readback could not hold an edit against a place that has no id yet.
            if (is_whole && !self.has_twin(&part) && !to.is_planned()) || arrival.due == Some(due) {
                actions.extend(self.relocate(
                    household,
                    product,
                    part.amount,
                    (from, to),
                    Want::only(&part),
                )?);
                if arrival.due != Some(due) {
                    actions.extend(self.redate_last(&part, due));
                }
            } else {
                actions.extend(self.split_off(household, product, &part)?);
                let after = Entry { id: part.id, due: Some(due), ..arrival };
                actions.push(Action::Edit(self.edited(&part, after).into()));
            }
        }
        Ok(actions)
    }

    /// For work that goes an entry at a time, because each edit can merge those that are left.
    pub(super) fn next_part(
        &self,
        product: &Product,
        (amount, done): (Exact, Exact),
        want: Want,
    ) -> Option<Entry> {
        let parts = self.allot(&vec![(product, Exact::ONE)], amount - done, want).parts;
        parts.into_iter().next().filter(|_| done.is_zero() || amount.exceeds(done))
    }

    fn amount_in(&self, part: &Entry) -> Exact {
        self.available(part.product, Want::only(part))
    }

    /// Whether Grocy's actions could take another row for this one.
    pub(super) fn has_twin(&self, part: &Entry) -> bool {
        self.rows(part.product).iter().any(|row| row.stock_id == part.stock_id && row.id != part.id)
    }

    /// Leaves just `part` in its row, by moving the rest to where it already is.
    pub(super) fn split_off(
        &mut self,
        household: &Household,
        product: &Product,
        part: &Entry,
    ) -> Result<Vec<Action>> {
        let rest = self.amount_in(part) - part.amount;
        let Some(place) = part.location.filter(|_| rest > Exact::ZERO) else {
            return Ok(Vec::new());
        };
        let is_twin = |row: &Entry| row.stock_id == part.stock_id && row.location == part.location;
        let first = self.in_use_order(product).into_iter().find(is_twin);
        if let Some(twin) = first.filter(|first| first.id != part.id) {
            return Err(hidden(product, part, &twin));
        }
        self.relocate(household, product, rest, (place, place), Want::only(part))
    }

    /// Dates the row that has just been made of `part`. In Grocy it has kept that one's id.
    pub(super) fn redate_last(&mut self, part: &Entry, due: Date) -> Option<Action> {
        let made = self.rows(part.product).last().filter(|row| row.id.is_planned())?.clone();
        if made.due == Some(due) {
            return None;
        }
        let mut edit = self.edited(&made, Entry { due: Some(due), ..made.clone() });
        (edit.before.id, edit.after.id) = (part.id, part.id);
        Some(Action::Edit(edit.into()))
    }

    /// For an entry that hides behind its twin. An edit reaches it, but cannot split it.
    fn move_by_edit(
        &mut self,
        household: &Household,
        product: &Product,
        part: Option<Entry>,
        to: Id<Location>,
    ) -> Result<Vec<Action>> {
        let is_whole = |part: &Entry| {
            self.entries(product.id).any(|it| (it.id, it.amount) == (part.id, part.amount))
        };
        let Some(entry) = part.filter(is_whole) else {
            return Err(Code::Conflict.because(format!(
                "Grocy cannot split that entry of {} while another part of the same purchase comes before it. Move all of it, or leave out entry.",
                product.name
            )));
        };
        let after = Entry { id: entry.id, ..arrived(household, product, &entry, to) };
        Ok(vec![Action::Edit(self.edited(&entry, after).into())])
    }
}

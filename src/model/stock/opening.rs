//! Opening stock. Grocy's action checks the amount against a sum that is often too low, and can
//! fail after it has opened something. Where it would not do, the entry is edited instead.

use jiff::civil::Date;

use super::arrival::arrived;
use super::{Action, Entry, Shelf, Take, Want, floats};
use crate::model::{Household, Location, Product, products};
use crate::problem::{Code, Result};
use crate::values::{Exact, Id};

impl Shelf {
    pub fn open(
        &mut self,
        household: &Household,
        product: &Product,
        amount: Exact,
        want: Want,
    ) -> Result<Vec<Action>> {
        let (mut actions, mut opened) = (Vec::new(), Exact::ZERO);
        while actions.is_empty() || amount.exceeds(opened) {
            let (mut after, most) = (self.clone(), self.most_to_open(household, product));
            // Grocy moves each entry by a figure that it has not yet cut to 14 digits.
            let is_stored_so = |part: &Entry| floats::stored(part.float) == part.float;
            let is_safe = |take: &Take| {
                take.float <= most
                    && take.parts.iter().all(|part| {
                        goes_to(product, part).is_none()
                            || (is_stored_so(part)
                                && self.moved_instead(household, product, part).is_none())
                    })
            };
            let take = match after.take_some(product, amount - opened, want, is_safe) {
                Ok(Some(take)) => take,
                Ok(None) => break,
                // An edit reaches an entry that hides behind its twin.
                Err(problem) => {
                    let part = self.named_part(product, amount, want).ok_or(problem)?;
                    require_places(household, product, &part)?;
                    return self.open_by_edit(household, product, &part, None);
                }
            };
            take.parts.iter().try_for_each(|part| require_places(household, product, part))?;
            opened += take.amount();
            match take.parts.as_slice() {
                [part] if !is_safe(&take) => {
                    actions.extend(self.open_by_edit(household, product, part, None)?)
                }
                parts => {
                    parts.iter().for_each(|part| after.put(once_opened(household, product, part)));
                    *self = after;
                    actions.push(Action::Open(take));
                }
            }
        }
        Ok(actions)
    }

    /// The same, for goods that are due on this day afterwards.
    pub fn open_due(
        &mut self,
        household: &Household,
        product: &Product,
        amount: Exact,
        (want, due): (Want, Date),
    ) -> Result<Vec<Action>> {
        let (mut actions, mut opened) = (Vec::new(), Exact::ZERO);
        while let Some(part) = self.next_part(product, (amount, opened), want) {
            opened += part.amount;
            let mut after = self.clone();
            match after.open(household, product, part.amount, Want { entry: Some(part.id), ..want })
            {
                // The edit that follows must know which row Grocy has opened.
                Ok(own) if matches!(own[..], [Action::Open(_)]) && !self.has_twin(&part) => {
                    *self = after;
                    actions.extend(own.into_iter().chain(self.redate_last(&part, due)));
                }
                _ => {
                    require_places(household, product, &part)?;
                    actions.extend(self.open_by_edit(household, product, &part, Some(due))?);
                }
            }
        }
        Ok(actions)
    }

    /// The same, for goods that are kept in `to` afterwards. Grocy's action cannot be told a place.
    pub fn open_into(
        &mut self,
        household: &Household,
        product: &Product,
        amount: Exact,
        (want, due, to): (Want, Option<Date>, Id<Location>),
    ) -> Result<Vec<Action>> {
        let moving = Product { moves_on_open: true, consume_location: Some(to), ..product.clone() };
        let (mut actions, mut opened) = (Vec::new(), Exact::ZERO);
        while let Some(part) = self.next_part(product, (amount, opened), want) {
            opened += part.amount;
            actions.extend(self.open_by_edit(household, &moving, &part, due)?);
        }
        Ok(actions)
    }

    /// What Grocy surely takes to be unopened. For a parent it adds up what is open of all its
    /// children as if they had one unit, and converts that sum by any one child's factor.
    fn most_to_open(&self, household: &Household, product: &Product) -> f64 {
        let (mut all, mut open, mut greatest) = (Vec::new(), Vec::new(), 0.0_f64);
        let children = products::children(household, product.id).filter(|child| child.is_current);
        for member in children.chain([product]).filter(|it| !self.rows(it.id).is_empty()) {
            let factor = products::grocys_factor(household, member, product);
            all.extend(self.rows(member.id).iter().map(|row| row.float * factor));
            open.extend(floats::of(self.rows(member.id).iter().filter(|row| row.is_open)));
            greatest = greatest.max(factor);
        }
        floats::sum_between(&all).0 - floats::sum_between(&open).1 * greatest
    }

    /// The opened twin that Grocy would move in place of this part.
    fn moved_instead(
        &self,
        household: &Household,
        product: &Product,
        part: &Entry,
    ) -> Option<&Entry> {
        let due = opened_in_place(household, product, part).due;
        self.entries(product.id).find(|row| {
            let is_twin = row.stock_id == part.stock_id && row.location == part.location;
            is_twin && row.is_open && row.due <= due
        })
    }

    fn open_by_edit(
        &mut self,
        household: &Household,
        product: &Product,
        part: &Entry,
        due: Option<Date>,
    ) -> Result<Vec<Action>> {
        let mut actions = self.split_off(household, product, part)?;
        let opened = once_opened(household, product, part);
        let after = Entry { id: part.id, due: due.or(opened.due), ..opened };
        actions.push(Action::Edit(self.edited(part, after).into()));
        Ok(actions)
    }
}

fn goes_to(product: &Product, part: &Entry) -> Option<Id<Location>> {
    product.consume_location.filter(|to| product.moves_on_open && part.location != Some(*to))
}

/// Grocy would open it first, and then fail to move it.
fn require_places(household: &Household, product: &Product, part: &Entry) -> Result<()> {
    let Some(to) = goes_to(product, part) else { return Ok(()) };
    let is_active = |place| household.locations.by_id(place).is_some_and(|it| it.is_current);
    match [part.location, Some(to)].into_iter().find(|place| !is_active(*place)) {
        None => Ok(()),
        Some(place) => Err(Code::Conflict.because(format!(
            "{} moves when it is opened, but {} is inactive. With record_update, set that location active or switch the product's move_on_open off.",
            product.name,
            household.locations.name_of(place).unwrap_or("its location".into())
        ))),
    }
}

/// Opening can only shorten the due date.
fn opened_in_place(household: &Household, product: &Product, part: &Entry) -> Entry {
    let limit = (product.opened_days > 0).then(|| household.clock.in_days(product.opened_days));
    let due = limit.map_or(part.due, |limit| part.due.min(Some(limit)));
    let float = floats::stored(part.float);
    Entry { id: Id::planned(), is_open: true, due, float, ..part.clone() }
}

fn once_opened(household: &Household, product: &Product, part: &Entry) -> Entry {
    let opened = opened_in_place(household, product, part);
    goes_to(product, part).map(|to| arrived(household, product, &opened, to)).unwrap_or(opened)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn opening_only_shortens_the_due_date() {
        for (opened_days, expected) in [(0, 5), (3, 3), (9, 5)] {
            let (household, mut stock) = (household(), shelf(&[(EGGS, "4", 5)]));
            let eggs = Product {
                opened_days,
                moves_on_open: true,
                consume_location: Some(FRIDGE),
                ..product(&household, EGGS)
            };
            stock
                .open(&household, &eggs, Exact::ONE, Want { to_open: true, ..Want::default() })
                .unwrap();
            let gist: Vec<_> = stock
                .entries(EGGS)
                .map(|it| (it.amount, it.is_open, it.location, it.due))
                .collect();
            assert_eq!(
                gist,
                [
                    (exact("3"), false, Some(PANTRY), Some(day(5))),
                    (Exact::ONE, true, Some(FRIDGE), Some(day(expected)))
                ]
            );
        }
    }

    #[test]
    fn an_entry_is_edited_only_where_grocy_would_refuse_to_open_it() {
        // The first entry is open already.
        for (entries, asked, expected) in [
            ([(EGGS, "7", 1), (EGGS, "1", 2)], "1", "open"),
            ([(EGGS, "0.7", 1), (EGGS, "0.1", 2)], "0.1", "edit"),
            ([(EGGS, "0.7", 1), (EGGS, "0.1", 2)], "0.05", "open"),
            ([(DARK, "5", 1), (CHOCOLATE, "2", 2)], "2", "open"),
            ([(CHIPS, "100", 1), (CHOCOLATE, "2", 2)], "2", "edit"),
            ([(CHIPS, "100", 1), (CHOCOLATE, "2", 2)], "1", "split edit"),
        ] {
            let (household, mut stock) = (household(), shelf(&entries));
            stock.rows_mut(entries[0].0)[0].is_open = true;
            let (it, want) =
                (product(&household, entries[1].0), Want { to_open: true, ..Want::default() });
            let actions = stock.open(&household, &it, exact(asked), want).unwrap();
            let words = actions.iter().map(|action| match action {
                Action::Open(_) => "open",
                Action::Edit(_) => "edit",
                _ => "split",
            });
            assert_eq!(words.collect::<Vec<_>>().join(" "), expected, "{entries:?}");
            assert_eq!(stock.available(it.id, want), exact(entries[1].1) - exact(asked));
        }
    }
}

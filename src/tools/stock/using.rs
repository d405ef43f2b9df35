//! One line that uses something up: which product and amount it means, and what that takes.

use super::refund::Refund;
use super::stock_consume::{ConsumeItem, Only};
use crate::model::prices::LastBought;
use crate::model::quantity::{Quantity, Said, StockedPacks};
use crate::model::stock::{Action, Entry, Take, Want};
use crate::model::{Family, Picked};
use crate::tools::prelude::*;

pub struct Taking<'a> {
    pub named: &'a Product,
    /// The amount as it was asked.
    pub asked: Option<String>,
    pub filled_in: Vec<&'static str>,
    pub takes: Vec<Take>,
    /// In place of those, for a refund.
    pub returns: Vec<Action>,
}

impl ConsumeItem {
    /// Takes it off the shelf.
    pub fn resolve<'a>(
        &self,
        household: &'a Household,
        notes: &Diagnostics,
        (shelf, last): (&mut Shelf, &LastBought),
    ) -> Option<Taking<'a>> {
        let picked = notes.check(products::find_active(household, &self.product));
        let amount = input::amount_or_all(self.amount.as_ref(), self.all, self.gross);
        let says_none =
            self.amount.is_none() && !self.all && self.unit.is_none() && self.each.is_none();
        let is_left_to_settings = says_none && !self.gross && !self.returned && picked.is_some();
        let figure = if is_left_to_settings || (says_none && self.returned) {
            Some(None)
        } else {
            notes.check(amount.clone())
        };
        let location = notes.check(household.locations.find_optional(self.location.as_deref()));
        if self.all && self.gross {
            notes.refuse(invalid("gross needs the scale reading as amount, not all."));
        }
        let picked = picked?;
        let entry = notes.check(shelf.named_entry(&picked, self.entry.as_deref()));
        let is_narrowed = self.entry.is_some() || self.location.is_some() || self.only.is_some();
        let purchase = last.purchase(picked.product.id).filter(|_| self.returned && !is_narrowed);
        let want = Want {
            location: location.flatten().map(|location| location.id),
            entry: entry.flatten().map(|entry| entry.id),
            due_before: self.only.map(|_| household.clock.today()),
            bought_with: purchase,
            ..if self.spoiled {
                Want::stale_first(household)
            } else {
                Want::thawed_first(household)
            }
        };
        let there = match self.returned {
            true => shelf.last_purchase(picked.product, want, last.arrivals(picked.product.id)),
            false => {
                shelf.family_sum(&self.family(household, picked.product), |it| want.covers(it))
            }
        };
        let entries = shelf.entries(picked.product.id).filter(|it| want.covers(it));
        let packs = StockedPacks::of(household, picked.product, entries);
        let (unit, each) = (self.unit.as_deref(), self.each.as_deref());
        let said = Said { unit, each, stock: Some(there), packs: Some(&packs) };
        let quantity = self.amount.as_ref().map(|_| {
            let figure = figure.flatten().unwrap_or_default();
            let purpose = if self.returned { Purpose::Counting } else { Purpose::Using };
            quantity::measure_as_said(
                household,
                &picked,
                figure,
                said,
                purpose.or_weighing(self.gross),
            )
        });
        let (mut quantity, ..) = (notes.check(quantity.transpose())?, figure?, location?, entry?);
        let mut filled_in = Vec::new();
        if is_left_to_settings {
            let usual = notes.check(quantity::usual_use(household, picked.product, there))?;
            let (usual, setting) = usual.or_else(|| notes.check(amount).and(None))?;
            (quantity, filled_in) = (Some(usual), vec![setting]);
        }
        let (mut takes, mut returns) = (Vec::new(), Vec::new());
        if self.returned {
            let amount = quantity.as_ref().map(|it| it.or_exactly(there));
            let (product, arrivals) = (picked.product, last.arrivals(picked.product.id));
            let refund = Refund { product, want, there, arrivals };
            returns = notes.check(refund.give_back(household, self, amount, shelf))?;
        } else {
            let rest = quantity.as_ref().filter(|_| !self.gross && !is_left_to_settings);
            match rest.and_then(|it| it.rest_of_open_pack(household, picked.product, &packs)) {
                // Whoever opens the next has finished the open one.
                Some(rest) if self.open_next => quantity = Some(rest),
                Some(rest) => notes.refuse(ask_which_pack(household, picked.product, &rest)),
                None => {}
            }
            let sized = quantity.as_ref().filter(|_| each.is_some());
            let sized = sized.and_then(|it| packs.entry_for(household, picked.product, it));
            let want = Want { entry: want.entry.or(sized), ..want };
            takes = notes.check(self.take(household, &picked, quantity.as_ref(), want, shelf))?;
        }
        Some(Taking {
            named: picked.product,
            asked: quantity.and_then(|it| it.asked),
            filled_in,
            takes,
            returns,
        })
    }

    /// A parent with no stock of its own stands for its children.
    fn family<'a>(&self, household: &'a Household, product: &'a Product) -> Family<'a> {
        match self.substitute || product.holds_no_stock {
            true => products::family(household, product),
            false => vec![(product, Exact::ONE)],
        }
    }

    /// With no amount, all that `want` covers.
    fn take(
        &self,
        household: &Household,
        picked: &Picked<'_>,
        quantity: Option<&Quantity>,
        want: Want,
        shelf: &mut Shelf,
    ) -> Result<Vec<Take>> {
        let product = picked.product;
        let family = self.family(household, product);
        let there = shelf.family_sum(&family, |entry| want.covers(entry));
        let asked = quantity.map(|it| self.net(product, it, there, shelf)).transpose()?;
        if self.only == Some(Only::Expired) && !product.expires && !there.is_zero() {
            household
                .notes
                .warn_of("Past its best-before date, and so taken as expired", &product.name);
        }
        if there.is_zero() || asked.is_some_and(|asked| asked.exceeds(there)) {
            let past = if self.only.is_some() { " past its due date" } else { "" };
            let place = want
                .entry
                .map(|_| "that entry".to_owned())
                .or(household.locations.name_of(want.location));
            let scope =
                format!("{past}{}", place.map(|place| format!(" in {place}")).unwrap_or_default());
            let problem = shelf.shortage(household, product, asked, there, &scope);
            return Err(
                match family.len() == 1
                    && !self.substitute
                    && products::children(household, product.id).next().is_some()
                {
                    true => problem.advising(
                        Code::InsufficientStock,
                        "With substitute: true its child products count too.",
                    ),
                    false => problem,
                },
            );
        }
        let parts = shelf.allot(&family, asked.unwrap_or(there), want).parts;
        let has_expired = |it: &&Entry| Want::fit_to_eat(household).leaves_as_expired(product, it);
        let expired = parts.iter().filter(has_expired).map(|it| it.amount).sum::<Exact>();
        if !self.spoiled && !expired.is_zero() && want.due_before.is_none() && want.entry.is_none()
        {
            let amount = household.units.spell(expired, product.stock_unit);
            household
                .notes
                .warn_of("Some of that had expired", format!("{} ({amount})", product.name));
        }
        shelf.take_parts(household, &parts, want)
    }

    fn net(
        &self,
        product: &Product,
        given: &Quantity,
        there: Exact,
        shelf: &Shelf,
    ) -> Result<Exact> {
        if !self.gross {
            return Ok(given.or_exactly(there));
        }
        let tare = product.container_weight()?;
        let (amount, before) = (given.or_exactly(tare), shelf.total(product.id) + tare);
        if amount < tare || !before.exceeds(amount) {
            return Err(invalid(format!(
                "A gross reading after use must be from {tare} (empty) to below {before} (as it was)."
            )));
        }
        Ok(before - amount)
    }
}

fn ask_which_pack(
    household: &Household,
    product: &Product,
    rest: &Quantity,
) -> crate::problem::Problem {
    let rest = household.units.spell(rest.in_stock_units(), product.stock_unit);
    Code::UnitNeeded
        .because(format!("An open pack of {} has {rest} left.", product.name))
        .with_advice(
            "For that one, give this amount. For a sealed one, give its entry from product_get.",
        )
}

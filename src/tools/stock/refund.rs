//! A line of `stock_consume` whose goods went back to the shop.

use super::stock_consume::ConsumeItem;
use crate::model::prices;
use crate::model::stock::{Action, Booking, Want};
use crate::tools::prelude::*;

pub struct Refund<'a> {
    pub product: &'a Product,
    pub want: Want<'a>,
    /// What is left of the last purchase that `want` covers.
    pub there: Exact,
    pub arrivals: &'a [Booking],
}

impl Refund<'_> {
    /// With no amount, all that is left of the purchase.
    pub fn give_back(
        &self,
        household: &Household,
        line: &ConsumeItem,
        amount: Option<Exact>,
        shelf: &mut Shelf,
    ) -> Result<Vec<Action>> {
        let Self { product, want, there, arrivals } = *self;
        if line.gross || line.substitute || line.open_next || product.tare.is_some() {
            return Err(invalid(
                "returned takes no gross, substitute or open_next, and no tare product. Lower the entry's amount with record_update.",
            ));
        }
        if want.bought_with.is_some() && amount.is_none_or(|it| there.exceeds(it)) {
            self.require_one_price(household, shelf)?;
        }
        let amount = amount.unwrap_or(there);
        let most = want.bought_with.map_or(shelf.available(product.id, want), |_| there);
        if most.is_zero() || amount.exceeds(most) {
            let scope = want.bought_with.map_or("", |_| " from its last purchase");
            let problem = shelf.shortage(household, product, amount.unless_zero(), most, scope);
            return Err(
                problem.with_advice("If it was booked as used or spoiled, undo that first. For another purchase, give entry.")
            );
        }
        Ok(shelf.give_back(product, amount, want, arrivals))
    }

    /// A till's rounding leaves the lines of one receipt one purchase. At other prices, only one may have gone back.
    fn require_one_price(&self, household: &Household, shelf: &Shelf) -> Result<()> {
        let Self { product, want, .. } = *self;
        let entries = Vec::from_iter(shelf.entries(product.id).filter(|it| want.covers(it)));
        let prices = Vec::from_iter(entries.iter().map(|it| it.price.unwrap_or_default()));
        if prices
            .iter()
            .all(|it| prices.first().is_some_and(|first| it == first || it.is_about(*first)))
        {
            return Ok(());
        }
        let shown = entries.iter().map(|it| {
            let amount = household.units.spell(it.amount, product.stock_unit);
            format!("{} ({amount} for {})", it.id.reference(), prices::money(it.value()))
        });
        Err(Code::AmbiguousName
            .because(format!(
                "{} was bought at several prices that day: {}.",
                product.name,
                Vec::from_iter(shown).join(", ")
            ))
            .with_advice("Give the entry that went back, or the amount of them all."))
    }
}

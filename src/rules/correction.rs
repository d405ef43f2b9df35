//! The questions about an edit of a stock entry that may not mean what it says.

use super::StockFacts;
use crate::catalog::Field;
use crate::grocy::Draft;
use crate::grocy::columns::{AMOUNT, PRICE, PURCHASED, STORE};
use crate::model::Household;
use crate::model::prices::{self, PriceUnit};
use crate::model::quantity::TypedPrice;
use crate::model::stock::{Entry, freezes};
use crate::problem::{Code, Result};
use crate::values::{Exact, dates};

/// What the call said, which its draft does not show.
pub struct Correction<'a> {
    pub price: Option<&'a str>,
    pub has_due: bool,
    pub is_confirmed: bool,
}

impl Correction<'_> {
    pub fn check(&self, household: &Household, draft: &Draft, facts: &StockFacts) -> Result<()> {
        if let Some(typed) = self.price.filter(|_| !self.is_confirmed) {
            let typed = TypedPrice::read(household, PRICE.0, typed)?;
            require_plausible_price(household, draft, facts, typed)?;
        }
        if facts.is_by_age {
            require_one_part(household, draft, facts)?;
            if self.price.is_none() && !self.is_confirmed {
                require_price_with_amount(household, draft)?;
            }
        }
        if self.has_due { Ok(()) } else { require_same_climate(household, draft) }
    }
}

/// For an edit that gives no due date. Freezing and thawing change how long goods keep.
fn require_same_climate(household: &Household, draft: &Draft) -> Result<()> {
    let (old, new): (Entry, Entry) = (draft.stored(), draft.typed());
    let is_dated = old.due.is_some_and(|due| due != dates::NEVER);
    if is_dated && freezes(household, old.location) != freezes(household, new.location) {
        return Err(Code::DetailsNeeded
            .because("Into or out of a freezer, the entry's due date no longer holds.")
            .with_advice("Give due too, or use stock_move."));
    }
    Ok(())
}

/// For a corrected price.
fn require_plausible_price(
    household: &Household,
    draft: &Draft,
    facts: &StockFacts,
    typed: TypedPrice<'_>,
) -> Result<()> {
    let (old, new): (Entry, Entry) = (draft.stored(), draft.typed());
    let Some(product) = household.products.by_id(new.product) else { return Ok(()) };
    // With no other purchase to go by, the old price may be the slip. Mostly that was too high.
    let own = old.price.filter(|it| !it.is_zero() && Some(*it) < new.price);
    prices::require_usual(household, product, new.price, facts.usual_price.or(own))?;
    if facts.usual_price.is_none() {
        typed.require_likely(household, product, &new, None)?;
    }
    // Grocy does not keep the size of the pack that was bought.
    let pack = PriceUnit::of(household, product);
    let bought = facts.journal.iter().filter(|it| it.is_addition() && !it.is_undone);
    let bought: Exact = bought.filter(|it| it.stock_id == old.stock_id).map(|it| it.amount).sum();
    let is_pack = pack.id != product.stock_unit && !household.units.is_measure(pack.id);
    let is_odd = is_pack && (bought / pack.size).shown().as_whole().is_none();
    let figure = new.price.unwrap_or_default() * pack.size;
    let is_near = |amount: Exact| {
        old.price.is_some_and(|it| (figure - it * amount).abs() < it * amount / Exact::whole(4))
    };
    // A figure like the old total may be the new one. What was weighed out is mostly told so.
    let paid = old.price.unwrap_or_default() * bought;
    let may_be_total = match household.units.is_measure(pack.id) {
        true => bought != pack.size && (paid / Exact::whole(4)..=paid + paid).contains(&figure),
        false => is_near(bought),
    };
    if !typed.names_an_amount() && (is_odd || may_be_total && !is_near(pack.size)) {
        let spell = |amount| household.units.spell(amount, product.stock_unit);
        let (bought, usual) = (spell(bought), spell(pack.size));
        return Err(Code::CheckNeeded
            .because(format!("That purchase was {bought}, and a price is usually for {usual}."))
            .with_advice(format!(
                "Say what the price is for: \"… per {bought}\" or \"… per {usual}\"."
            )));
    }
    Ok(())
}

/// "newest Bread" names a purchase, and only its price, store and day hold for all of its parts.
fn require_one_part(household: &Household, draft: &Draft, facts: &StockFacts) -> Result<()> {
    let old: Entry = draft.stored();
    let is_of_purchase = |field: &&Field| [PRICE.0, STORE.0, PURCHASED.0].contains(&field.name);
    let product = household.products.by_id(old.product).filter(|_| !old.id.is_planned());
    let Some(product) = product.filter(|_| !draft.changed().iter().all(is_of_purchase)) else {
        return Ok(());
    };
    let is_part = |it: &&Entry| {
        it.terms() == old.terms()
            && (it.stock_id == old.stock_id
                || it.is_open != old.is_open
                || it.location != old.location)
    };
    let parts = Vec::from_iter(facts.shelf()?.entries(old.product).filter(is_part));
    let own = facts.journal.iter().filter(|it| it.is_addition() && it.stock_id == old.stock_id);
    let is_whole = own.map(|it| it.amount).sum::<Exact>().is_same_as(old.amount);
    if parts.len() == 1 && (is_whole || !draft.changes(AMOUNT.0)) {
        return Ok(());
    }
    let shown = |it: &&Entry| {
        let state = if it.is_open { "open" } else { "sealed" };
        let place = household.locations.name_of(it.location).unwrap_or_default();
        format!(
            "{} ({}, {state}, {place})",
            it.id.reference(),
            household.units.spell(it.amount, product.stock_unit)
        )
    };
    Err(Code::CheckNeeded.because(format!(
        "That purchase has been split, used or edited, and is now {}. Give the id of each entry to change, with what it should hold now.",
        Vec::from_iter(parts.iter().map(shown)).join(", ")
    )))
}

/// "It was the 500 g pack" keeps what was paid, and "it was 3 packs" the price of one.
fn require_price_with_amount(household: &Household, draft: &Draft) -> Result<()> {
    let (old, new): (Entry, Entry) = (draft.stored(), draft.typed());
    let product =
        household.products.by_id(new.product).filter(|_| !old.amount.is_same_as(new.amount));
    let Some((product, paid)) = product.zip(old.value().unless_zero()) else { return Ok(()) };
    let (paid, amount) =
        (prices::money(paid), household.units.spell(new.amount, product.stock_unit));
    Err(Code::CheckNeeded
        .because(format!("That makes {} spent, where it was {paid}.", prices::money(new.value())))
        .with_advice(format!("If {paid} was paid, add the price \"{paid} per {amount}\". Otherwise add confirmed: true.")))
}

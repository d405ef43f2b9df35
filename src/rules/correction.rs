//! The questions about an edit of a stock entry that may not mean what it says.

use super::StockFacts;
use crate::catalog::Field;
use crate::grocy::Draft;
use crate::grocy::columns::{AMOUNT, PRICE, PURCHASED, STORE};
use crate::model::Household;
use crate::model::prices::{self, PriceUnit};
use crate::model::quantity::{TypedPrice, noted_size};
use crate::model::stock::{Booking, BookingKind, Entry, freezes};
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
            if !self.is_confirmed {
                require_one_line(household, draft, facts)?;
            }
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
    let is_dated = is_dated && !household.features.ignores_due_dates;
    if is_dated && freezes(household, old.location) != freezes(household, new.location) {
        return Err(Code::DetailsNeeded
            .because("Into or out of a freezer, the entry's due date no longer holds.")
            .with_advice("Estimate due too, or use stock_move.")
            .with("fields", ["due"]));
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
    let pack = PriceUnit::of(household, product);
    let bought = facts.amount_bought(&old);
    let units = &household.units;
    let spell = |amount| units.spell(amount, product.stock_unit);
    let noted = old.note.as_deref().and_then(|it| noted_size(household, product, it, pack.id));
    let is_odd = noted.is_some()
        || !units.is_measure(pack.id) && !bought.is_zero() && !bought.is_multiple_of(pack.size);
    // "Per pack" may be the whole purchase, which came in one large pack.
    let is_per_one =
        typed.names_a_unit() && (pack.id == product.stock_unit || units.is_measure(pack.id));
    let was = old.price.and_then(Exact::unless_zero).or(facts.usual_price);
    let may_be_total = !is_per_one
        && was.zip(new.price).is_some_and(|(was, now)| {
            could_be_total(now * pack.size, was * pack.size, was * bought)
        });
    let pack_unit = units.by_id(pack.id).and_then(|it| it.known).filter(|_| is_odd);
    if (is_odd || may_be_total) && !typed.names_an_amount_beside(pack_unit) {
        let (bought, usual) = (spell(bought), spell(noted.unwrap_or(pack.size)));
        let other =
            if usual == bought { String::new() } else { format!(" or \"… per {usual}\"") };
        return Err(Code::CheckNeeded
            .because(format!("That purchase was {bought}."))
            .with_advice(format!("Say what the price is for: \"… per {bought}\"{other}.")));
    }
    if was.is_none() && bought > pack.size && !typed.names_a_unit() {
        let paid = prices::money(new.price.map(|it| it * bought).unwrap_or_default());
        household.notes.warn(format!("That makes {paid} for all {}.", spell(bought)));
    }
    Ok(())
}

/// Whether a figure is about as likely to correct what was paid as the price of one.
fn could_be_total(figure: Exact, price: Exact, paid: Exact) -> bool {
    let factor = |old: Exact| Some(figure.max(old) / figure.min(old).unless_zero()?);
    let Some((of_price, of_total)) = factor(price).zip(factor(paid)) else { return false };
    // An offer takes up to half off the total, while the price of one is mostly off by a little.
    price != paid && of_total < of_price.max((of_price * of_price).min(Exact::whole(2)))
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
    // An undo brings goods back as a count, which tells nothing of what was bought.
    let is_counted = |it: &Booking| {
        it.stock_id == old.stock_id && it.kind == BookingKind::Count && it.is_addition()
    };
    let is_whole =
        facts.amount_bought(&old).is_same_as(old.amount) && !facts.journal.iter().any(is_counted);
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

/// A receipt can have a product on several lines, which Grocy may have joined into one entry.
fn require_one_line(household: &Household, draft: &Draft, facts: &StockFacts) -> Result<()> {
    let old: Entry = draft.stored();
    let is_alike = |it: &&Booking| {
        it.stock_id == old.stock_id || it.terms() == old.terms() && it.known_price().is_some()
    };
    let lines = facts.journal.iter().filter(|it| it.kind == BookingKind::Purchase && !it.is_undone);
    let lines = Vec::from_iter(lines.filter(is_alike).map(|it| it.amount.to_string()));
    let product = household.products.by_id(old.product);
    let Some(product) =
        product.filter(|_| lines.len() > 1 && draft.changes_any(&[PRICE.0, AMOUNT.0]))
    else {
        return Ok(());
    };
    let unit = household.units.name_of(product.stock_unit).unwrap_or_default();
    Err(Code::CheckNeeded
        .because(format!("That day has several lines of {}: {} {unit}.", product.name, lines.join(" and ")))
        .with_advice("To correct one, undo it by its handle in history and book it anew. If the edit is about them all, add confirmed: true."))
}

/// "It was the 500 g pack" keeps what was paid, and "it was 3 packs" the price of one.
fn require_price_with_amount(household: &Household, draft: &Draft) -> Result<()> {
    let (old, new): (Entry, Entry) = (draft.stored(), draft.typed());
    let product = household
        .products
        .by_id(new.product)
        .filter(|_| new.is_real() && !old.amount.is_same_as(new.amount));
    let Some((product, paid)) = product.zip(old.value().unless_zero()) else { return Ok(()) };
    let (paid, amount) =
        (prices::money(paid), household.units.spell(new.amount, product.stock_unit));
    Err(Code::CheckNeeded
        .because(format!("That makes {} spent, where it was {paid}.", prices::money(new.value())))
        .with_advice(format!("If {paid} was paid, add the price \"{paid} per {amount}\". Otherwise add confirmed: true.")))
}

#[test]
fn a_figure_may_be_the_total_unless_it_is_far_closer_to_the_old_price() {
    use crate::model::fixture::exact;
    for (figure, price, paid, is_in_doubt) in [
        ("1.25", "0.47", "1.88", true),
        ("1.20", "0.89", "1.78", true),
        ("2.50", "10", "6", true),
        ("3", "2", "6", false),
        ("1.05", "1", "2", false),
        ("1.20", "2", "4", false),
        ("1.19", "11.9", "47.6", false),
        ("3", "2", "2", false),
        ("0", "2", "4", false),
    ] {
        assert_eq!(
            could_be_total(exact(figure), exact(price), exact(paid)),
            is_in_doubt,
            "{figure}"
        );
    }
}

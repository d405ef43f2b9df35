//! "One pack" of stock that came in packs of another size than the usual one.
//!
//! Grocy has no column for that size, so a purchase keeps it as a line of the entry's note:
//! "1 Pack = 750 Gram". That is a stored format.

use std::collections::BTreeSet;

use super::pieces::{ANOTHER_THING, is_piece};
use super::{Quantity, TypedAmount, path};
use crate::model::stock::{Entry, Want};
use crate::model::{Household, Known, Product, Unit};
use crate::problem::{Code, Result};
use crate::values::{Exact, Id, number};

/// What tells the size of the packs in some stock of one product.
#[derive(Clone, Default)]
pub struct StockedPacks {
    /// In the order of use.
    entries: Vec<Entry>,
    /// The amount of the latest purchase, if that is among them and was read.
    pub(super) last_bought: Option<Exact>,
}

/// The stock units in one `unit`, if the note says so.
pub fn noted_size(
    household: &Household,
    product: &Product,
    note: &str,
    unit: Id<Unit>,
) -> Option<Exact> {
    let start = format!("1 {} = ", household.units.name_of(unit)?);
    let size = TypedAmount::split(note.lines().find_map(|it| it.strip_prefix(&start))?);
    let inner = household.units.look_up_unit(size.unit?).ok()??;
    let ratio = path(household, product, inner.id, product.stock_unit)?.ratio;
    Some(number::positive("note", size.figure).ok()? * ratio)
}

/// The note of an edited entry. It keeps the size of its packs, unless the edit gives another, or
/// says that whole packs held another amount.
pub fn note_after_edit(household: &Household, old: &Entry, new: &Entry) -> Option<String> {
    let product = household.products.by_id(new.product);
    let size_in = |line: &str| {
        household.units.iter().find_map(|unit| noted_size(household, product?, line, unit.id))
    };
    let mut old_lines = old.note.iter().flat_map(|it| it.lines());
    let Some((stored, size)) = old_lines.find_map(|it| Some((it, size_in(it)?))) else {
        return new.note.clone();
    };
    let mut lines = Vec::from_iter(new.note.iter().flat_map(|it| it.lines()));
    if old.amount.is_multiple_of(size) && !new.amount.is_multiple_of(size) {
        lines.retain(|it| *it != stored);
    } else if lines.iter().all(|it| size_in(it).is_none()) {
        lines.push(stored);
    }
    Some(lines.join("\n")).filter(|it| !it.is_empty())
}

impl StockedPacks {
    /// Of those entries of the product that a line is about.
    pub fn of<'a>(
        household: &Household,
        product: &Product,
        entries: impl Iterator<Item = &'a Entry>,
    ) -> Self {
        let mut entries = Vec::from_iter(entries.cloned());
        entries.sort_by_key(|it| it.use_order(product));
        Self { entries, last_bought: household.last_amounts.get(&product.id).copied() }
    }

    pub(super) fn noted_sizes<'a>(
        &'a self,
        household: &'a Household,
        product: &'a Product,
        unit: Id<Unit>,
    ) -> impl Iterator<Item = Option<Exact>> + 'a {
        self.entries.iter().map(move |it| noted_size(household, product, it.note.as_deref()?, unit))
    }

    /// The unit of its packs, or of its pieces if some came in another size.
    fn sized_unit(
        &self,
        household: &Household,
        product: &Product,
        quantity: &Quantity,
    ) -> Option<Id<Unit>> {
        let is_noted =
            |unit: &Id<Unit>| self.noted_sizes(household, product, *unit).any(|it| it.is_some());
        quantity.pack_unit(household, product).or(quantity.unit.filter(is_noted))
    }

    /// The entries that came in packs of that size.
    pub fn in_size_of(
        &self,
        household: &Household,
        product: &Product,
        packs: &Quantity,
    ) -> Vec<Id<Entry>> {
        let Some(unit) = self.sized_unit(household, product, packs) else { return Vec::new() };
        let usual = path(household, product, unit, product.stock_unit).map(|it| it.ratio);
        let sized = self.entries.iter().zip(self.noted_sizes(household, product, unit));
        let alike =
            sized.filter(|(_, size)| size.or(usual).is_some_and(|it| it.is_about(packs.ratio)));
        alike.map(|(entry, _)| entry.id).collect()
    }

    /// The entry that holds these packs, if the first has another size, or is a remainder beside whole ones.
    pub fn entry_for(
        &self,
        household: &Household,
        product: &Product,
        packs: &Quantity,
    ) -> Option<Id<Entry>> {
        let alike = self.in_size_of(household, product, packs);
        let is_whole = packs.stock.is_multiple_of(packs.ratio);
        let fits =
            |it: &&Entry| alike.contains(&it.id) && !(is_whole && packs.ratio.exceeds(it.amount));
        self.entries.first().filter(|first| !fits(first))?;
        let fit = Want::fit_to_eat(household);
        let mut others = self.entries.iter().filter(fits);
        let holds_them =
            |it: &&Entry| !packs.stock.exceeds(it.amount) && !fit.leaves_as_expired(product, it);
        others.find(holds_them).map(|it| it.id).filter(|it| !it.is_planned())
    }
}

impl Quantity {
    pub fn is_whole_packs(&self, household: &Household, product: &Product) -> bool {
        self.pack_unit(household, product).is_some() && self.stock.is_multiple_of(self.ratio)
    }

    /// A till's piece that holds more than the usual pack is a pack too.
    pub fn or_large_pack(self, household: &Household, product: &Product) -> Self {
        let (units, pack) = (&household.units, product.purchase_unit);
        let usual = path(household, product, pack, product.stock_unit).map(|it| it.ratio);
        let is_pack = self.unit.is_none_or(|it| is_piece(household, it))
            && pack != product.stock_unit
            && units.counts_things(pack)
            && usual.is_some_and(|it| self.ratio.exceeds(it));
        if is_pack { Self { unit: None, is_of_packs: true, ..self } } else { self }
    }

    /// For one pack: what is left of the open one, if that has been started.
    pub fn rest_of_open_pack(
        &self,
        household: &Household,
        product: &Product,
        stock: &StockedPacks,
    ) -> Option<Self> {
        self.pack_unit(household, product).filter(|_| self.stock == self.ratio)?;
        let open = stock.entries.iter().filter(|it| it.is_open).map(|it| it.amount).sum::<Exact>();
        let rest = open.unless_zero().filter(|it| self.stock.exceeds(*it))?;
        Some(Self { stock: rest, asked: Some("the rest of the open one".into()), ..self.clone() })
    }

    /// The unit of which it counts packs, if it does.
    fn pack_unit(&self, household: &Household, product: &Product) -> Option<Id<Unit>> {
        let is_bare = self.asked.is_none();
        let unit = self.unit.or(self.is_of_packs.then_some(product.purchase_unit));
        let unit = unit.or(is_bare.then_some(product.stock_unit))?;
        // A till calls a bag of potatoes a piece, but a cook does not.
        let is_loose = is_piece(household, unit)
            && ![product.stock_unit, product.purchase_unit].contains(&unit);
        (household.units.counts_things(unit) && !is_loose).then_some(unit)
    }

    /// The line for the note of what is bought so. `None` for the usual pack. `is_single`
    /// says that its size is the weight or volume of one thing.
    pub fn pack_note(
        &self,
        household: &Household,
        product: &Product,
        is_single: bool,
    ) -> Option<String> {
        let (units, pack) = (&household.units, self.pack_unit(household, product));
        let unit = pack.or(self.unit.filter(|it| is_single && is_piece(household, *it)))?;
        let usual = path(household, product, unit, product.stock_unit)?.ratio;
        // A heavier chicken is still a piece, and a bag of potatoes is not.
        if pack.is_none() && self.ratio >= usual * ANOTHER_THING {
            return None;
        }
        // Stock that is counted in packs has its size in a weight, or in the pieces of one.
        let own = household.conversions.of(Some(product.id)).iter().map(|row| row.from);
        let mut others = own.filter(|it| *it != unit && !units.is_spoon(*it));
        let is_smaller = |it: &Id<Unit>| {
            units.is_measure(*it)
                || path(household, product, *it, unit).is_some_and(|it| it.ratio < Exact::ONE)
        };
        let inner =
            if unit == product.stock_unit { others.find(is_smaller)? } else { product.stock_unit };
        let size = self.ratio * path(household, product, product.stock_unit, inner)?.ratio;
        // Six bottles in one are still six bottles.
        let is_multipack =
            unit == product.stock_unit && !is_single && self.ratio.as_whole().is_some();
        let line = format!("{} = {}", units.spell(Exact::ONE, unit), units.spell(size, inner));
        let is_loose = self.is_of_packs && self.ratio == Exact::ONE;
        (!self.ratio.is_about(usual) && !is_multipack && !is_loose).then_some(line)
    }

    /// For stock that is taken or counted: in the packs that are there, and not in usual ones.
    pub fn in_packs_of(
        self,
        household: &Household,
        product: &Product,
        stock: &StockedPacks,
    ) -> Result<Self> {
        let units = &household.units;
        let unit = stock.sized_unit(household, product, &self).filter(|_| !self.is_of_packs);
        // A figure such as 1.8 packs is one that a result has shown.
        let Some(unit) = unit.filter(|_| (self.stock + self.stock).is_multiple_of(self.ratio))
        else {
            return Ok(self);
        };
        let sizes = stock.noted_sizes(household, product, unit).map(|it| it.unwrap_or(self.ratio));
        let sizes = Vec::from_iter(BTreeSet::from_iter(sizes));
        let spell = |size: &Exact| units.spell(*size, product.stock_unit);
        let ask = |finding: String| {
            Err(Code::UnitNeeded
                .because(finding)
                .with_advice("Say with each which is meant, or give the weight."))
        };
        // A till's piece may have been a net of two.
        let is_pack = unit != product.stock_unit && self.pack_unit(household, product).is_some();
        match sizes[..] {
            [size] if size != self.ratio && is_pack => {
                let amount = self.stock / self.ratio;
                let asked = Some(format!("{amount} × {}", spell(&size)));
                Ok(Self { unit: self.unit, ..Self::new(product, amount, size, asked)? })
            }
            _ if sizes.iter().any(|it| *it != self.ratio) => {
                let lines = stock.entries.iter().flat_map(|it| &it.note).flat_map(|it| it.lines());
                let lines = BTreeSet::from_iter(
                    lines.filter(|it| noted_size(household, product, it, unit).is_some()),
                );
                ask(format!(
                    "Not all {} came in the usual size: {}.",
                    product.name,
                    Vec::from_iter(lines).join("; ")
                ))
            }
            // What was bought by its weight has no note, but its amount can give it away.
            _ => match stock.last_bought.filter(|it| self.misfits(household, product, *it)) {
                Some(bought) => ask(format!(
                    "The last purchase of {} was {}, which is no usual pack.",
                    product.name,
                    spell(&bought)
                )),
                None => Ok(self),
            },
        }
    }

    /// A purchase of less than a pack shows as a shortage, or was of loose goods.
    fn misfits(&self, household: &Household, product: &Product, bought: Exact) -> bool {
        let piece = household.units.known_as(Known::PIECE).map(|it| it.id);
        self.unit == Some(product.purchase_unit)
            && ![piece, Some(product.stock_unit)].contains(&self.unit)
            && bought > self.ratio
            && !bought.is_multiple_of(self.ratio)
    }
}

#[cfg(test)]
#[path = "packs_test.rs"]
mod tests;

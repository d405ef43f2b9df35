//! One line of a purchase: which product it means, and the entry that it makes.

use super::stock_add::PurchaseItem;
use super::{label, label_text, prefilling};
use crate::model::kinds::Store;
use crate::model::prices::LastBought;
use crate::model::quantity::{Each, Quantity, Said, TypedPrice};
use crate::model::stock::{Entry, Stated, arriving};
use crate::model::{Barcode, Known, Picked};
use crate::rules::new_things::{NewThings, Past, Wanted};
use crate::tools::prelude::*;
use crate::values::number;

/// What holds for all lines.
pub struct Receipt<'a> {
    pub purchased: Date,
    pub location: Option<&'a str>,
    pub store: Option<Id<Store>>,
    pub last: &'a LastBought,
}

/// A line, once it is understood.
pub struct Purchase<'a> {
    pub product: &'a Product,
    pub entry: Entry,
    /// The entry's note without the size of its pack.
    pub wish: Option<String>,
    pub quantity: Quantity,
    pub filled_in: Vec<&'static str>,
    /// Keeps the price with the barcode that was scanned.
    pub repricing: Option<Op>,
}

impl PurchaseItem {
    pub fn reference(&self) -> Option<&str> {
        self.product.as_deref().or(self.label.as_deref())
    }

    pub fn may_create(&self) -> bool {
        self.new || self.each.is_some() || self.label.is_some() || self.group.is_some()
    }

    fn labelled<'a>(&self, household: &'a Household) -> Option<(&'a Product, &'a Barcode)> {
        let label = self.label.as_deref()?;
        let barcode = products::barcode_of_label(household, label)?;
        Some((household.products.by_id(barcode.product)?, barcode))
    }

    /// A label never outranks a name.
    pub fn pick<'a>(&self, household: &'a Household) -> Result<Picked<'a>> {
        let labelled = self.labelled(household);
        let picked = match (&self.product, labelled) {
            (None, Some((product, _))) => household.products.active(product)?.into(),
            (Some(name), _) => products::find_active(household, name)?,
            (None, None) => {
                let label = self.label.as_deref().ok_or_else(|| invalid("product is required."))?;
                let advice = "Give product beside a label that is new.";
                products::find_active(household, label)
                    .map_err(|it| it.advising(Code::NoMatch, advice))?
            }
        };
        match labelled.filter(|(product, _)| product.id == picked.product.id) {
            Some((_, barcode)) if picked.barcode.is_none() => {
                Ok(Picked { barcode: Some(barcode), ..picked })
            }
            _ => Ok(picked),
        }
    }

    /// ORGANIC is milk in one shop and yeast in the next.
    fn require_own_store(&self, household: &Household, store: Option<Id<Store>>) -> Result<()> {
        let alone = self.labelled(household).filter(|_| self.product.is_none());
        let Some((product, barcode)) = alone else { return Ok(()) };
        let other = barcode.store.filter(|it| store.is_some_and(|store| store != *it));
        match household.stores.name_of(other).filter(|_| barcode.code.contains(char::is_alphabetic))
        {
            None => Ok(()),
            Some(other) => Err(Code::NoMatch
                .because(format!(
                    "That label is {} at {other}, which is another store.",
                    product.name
                ))
                .with_advice("Give product beside it.")
                .with("candidates", [product.brief()])),
        }
    }

    pub fn has_price(&self) -> bool {
        self.unit_price.is_some() || self.total_price.is_some()
    }

    pub fn is_bare(&self) -> bool {
        self.unit.is_none() && self.each.is_none()
    }

    pub fn provide(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        new: &mut NewThings,
        (location, past): (Option<&str>, &mut Past),
    ) {
        let location = self.location.as_deref().or(location);
        let by_label = || {
            Some(self.labelled(household)?.0.id).filter(|id| !id.is_planned()).map(Id::reference)
        };
        let Some(product) = &self.product.clone().or_else(by_label) else {
            return new.named(household, notes, &catalog::LOCATIONS, location);
        };
        let (unit, each, group) =
            (self.unit.as_deref(), self.each.as_deref(), self.group.as_deref());
        // A till calls a whole bag a piece. Its label keeps that size, and the product must not.
        let is_stocked = || {
            products::peek(household, product)
                .is_some_and(|it| !past.last.arrivals(it.product.id).is_empty())
        };
        let is_a_bag = self.label.is_some()
            && unit.and_then(Known::named) == Some(Known::PIECE)
            && is_stocked();
        let each = each.filter(|_| !is_a_bag);
        let (shelf_life_days, is_new) = (self.shelf_life_days, Some(self.new));
        new.stocked_line(
            household,
            notes,
            Wanted {
                product,
                unit,
                each,
                location,
                group,
                shelf_life_days,
                is_new,
                is_ingredient: false,
            },
            past,
        );
    }

    /// Whether the two have one label for two products.
    pub fn shares_label_with(&self, other: &Self) -> bool {
        let are_same = |one: &Option<String>, other: &Option<String>| {
            Some(names::fold(one.as_ref()?) == names::fold(other.as_ref()?))
        };
        are_same(&self.label, &other.label) == Some(true)
            && are_same(&self.product, &other.product) == Some(false)
    }

    pub fn keep_label(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        new: &mut NewThings,
        store: Option<Id<Store>>,
    ) {
        let (Some(label), Ok(picked)) = (&self.label, self.pick(household)) else { return };
        let Ok(bought) = self.measure(household, &picked, None) else { return };
        // A known label's size changes only by what the line says of it.
        let is_known =
            self.labelled(household).is_some_and(|(owner, _)| owner.id == picked.product.id);
        if !is_known || self.each.is_some() {
            let product = picked.product.clone();
            let size =
                label::size(household, label, &product, (self.figure(), self.said(None)), &bought);
            new.label(household, notes, label, &product, (size, store));
        }
    }

    fn is_picked_by_label(&self, household: &Household, picked: &Picked<'_>) -> bool {
        let labelled = self.labelled(household).map(|(_, barcode)| barcode.id);
        picked.barcode.is_some_and(|it| self.product.is_none() || Some(it.id) == labelled)
    }

    /// Whether its `each`, or else its label, gives the size of one thing, and not of several.
    fn is_single(&self) -> bool {
        match (&self.each, &self.label) {
            (Some(each), _) => Each::read(each).is_ok_and(|it| it.is_single),
            (None, Some(label)) => {
                label_text::stated(label).next().is_some()
                    && label_text::counts(label).next().is_none()
            }
            (None, None) => false,
        }
    }

    fn figure(&self) -> Exact {
        self.amount.positive("amount").unwrap_or(Exact::ONE)
    }

    fn said(&self, stock: Option<Exact>) -> Said<'_> {
        Said { unit: self.unit.as_deref(), each: self.each.as_deref(), stock, packs: None }
    }

    fn measure(
        &self,
        household: &Household,
        picked: &Picked<'_>,
        stock: Option<Exact>,
    ) -> Result<Quantity> {
        let (amount, mut said) = (self.figure(), self.said(stock));
        if said.unit.is_some_and(|unit| quantity::is_share(household, unit)) {
            said.stock = None;
        } else if self.is_picked_by_label(household, picked)
            && label::is_counted(household, picked, (amount, said), self.product.is_none())?
        {
            said.unit = Some("barcode");
        } else if let Some(label) = self.label.as_deref().filter(|_| said.each.is_none()) {
            label::require_clear(
                household,
                label,
                picked,
                (amount, said.unit),
                self.product.is_none(),
            )?;
        }
        if let Some(grams) = picked.net_grams.filter(|_| said.unit.is_none() && said.each.is_none())
        {
            if amount != Exact::ONE {
                return Err(Code::UnitNeeded.because(format!(
                    "The code's {grams} g is the weight of one pack of {}. For {amount}, give each or unit.",
                    picked.product.name
                )));
            }
            if let Ok(weight) =
                quantity::measure(household, picked, grams, Some("g"), Purpose::Buying)
            {
                return Ok(weight.into_pack());
            }
        }
        // Halves, thirds and tenths are counted, but 0.642 is a weight.
        let is_weight = (amount * Exact::whole(60)).rounded(3).as_whole().is_none();
        let product = picked.product;
        if is_weight
            && self.is_bare()
            && !self.gross
            && household.units.counts_things(product.stock_unit)
        {
            let read = household.units.spell(amount, product.stock_unit);
            return Err(Code::UnitNeeded
                .because(format!("That would be {read} of {}. Give the unit.", product.name)));
        }
        let purpose = Purpose::Buying.or_weighing(self.gross);
        let bought = quantity::measure_as_said(household, picked, amount, said, purpose)?;
        let is_thing =
            |unit| !label_text::is_measure(unit) || Known::named(unit) == Some(Known::PIECE);
        let is_sized = said.each.is_some() && said.unit.is_none_or(is_thing);
        Ok(if is_sized { bought.or_large_pack(household, product) } else { bought })
    }

    fn prices(
        &self,
        household: &Household,
    ) -> (Result<Option<TypedPrice<'_>>>, Result<Option<Exact>>) {
        let each = |it| TypedPrice::read(household, "unit_price", Number::as_typed(it));
        let total = |it: &Number| {
            let figure = quantity::money(household, "total_price", it.as_typed())?;
            number::not_negative("total_price", figure)
        };
        (
            self.unit_price.as_ref().map(each).transpose(),
            self.total_price.as_ref().map(total).transpose(),
        )
    }

    pub fn resolve<'a>(
        &self,
        household: &'a Household,
        notes: &Diagnostics,
        receipt: &Receipt<'_>,
        shelf: &Shelf,
    ) -> Option<Purchase<'a>> {
        let figures = [Some(&self.amount), self.unit_price.as_ref(), self.total_price.as_ref()];
        if figures.into_iter().flatten().any(Number::is_negative) {
            notes.refuse(invalid("A line cannot be negative.").with_advice(
                "A coupon or a deposit that was paid back goes in extras. Goods that were refunded are stock_consume with returned.",
            ));
            return None;
        }
        let picked =
            notes.check(self.require_own_store(household, receipt.store).and(self.pick(household)));
        let amount = notes.check(self.amount.positive("amount"));
        let (unit_price, total_price) = self.prices(household);
        let (unit_price, total_price) = (notes.check(unit_price), notes.check(total_price));
        let due =
            notes.check(self.due.as_deref().map(|due| household.clock.due("due", due)).transpose());
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let picked = picked?;
        let (product, purchased) = (picked.product, receipt.purchased);
        let named =
            household.locations.find_optional(self.location.as_deref().or(receipt.location));
        let quantity = notes.check(self.measure(household, &picked, Some(shelf.total(product.id))));
        let stated = Stated {
            location: notes.check(named)?,
            due: due?.or(picked.due),
            shelf_life_days: self.shelf_life_days,
        };
        let earlier = receipt.last.arrivals(product.id);
        if earlier.is_empty() && self.is_bare() && picked.pack().is_none() && quantity.is_some() {
            notes.check(quantity::require_sold_unit(household, product));
        }
        let (location, due) =
            notes.check(arriving(household, product, stated, (purchased, earlier)))?;
        let (quantity, _) = (quantity?, amount?);
        if due < household.clock.today() {
            notes.warn_of("Already past its due date", format!("{} ({due})", product.name));
        } else {
            prefilling::warn_of_earlier_due(household, product, shelf, due);
        }
        let each = self.each.as_deref().and_then(|it| Each::read(it).ok());
        if each.is_some_and(|it| it.is_odd_piece(household, product, quantity.ratio)) {
            let cause = "Counted and priced by the piece, though not of the usual weight";
            notes.warn_of(cause, &product.name);
        }
        let amount = notes.check(self.net(product, &quantity, shelf))?;
        // A label or a code can say what a bare number counts, and then that is what was asked.
        let priced_size =
            || match self.is_bare() && quantity.asked.is_none() && picked.net_grams.is_none() {
                true => quantity::size_of_unit_price(household, product),
                false => Ok(quantity.ratio),
            };
        let unit_price = unit_price?.map(|it| it.on_a_line_in(self.unit.as_deref()));
        let unit_price = unit_price.map(|it| it.per_stock_unit(household, &picked, priced_size));
        let price =
            notes.check(price(amount, notes.check(unit_price.transpose())?, total_price?))?;
        let whole = quantity::in_whole_pieces(household, product, self.said(None), amount);
        let (price, amount) = (price.map(|it| it * amount / whole), whole);
        let (due, purchased, location, note) =
            (Some(due), Some(purchased), Some(location.id), note?.map(String::from));
        let store = receipt.store;
        let mut entry = Entry {
            product: product.id,
            amount,
            price,
            due,
            purchased,
            location,
            store,
            note,
            ..Entry::default()
        };
        let filled_in = prefilling::complete(household, &picked, &mut entry);
        let wish = entry.note.clone();
        let lines = [entry.note.take(), quantity.pack_note(household, product, self.is_single())]
            .into_iter()
            .flatten();
        entry.note = lines.reduce(|note, size| format!("{note}\n{size}"));
        let scanned = picked.barcode.filter(|_| !self.is_picked_by_label(household, &picked));
        let repricing =
            scanned.and_then(|it| prefilling::last_price(household, it, &entry, quantity.ratio));
        Some(Purchase { product, entry, wish, quantity, filled_in, repricing })
    }

    fn net(&self, product: &Product, quantity: &Quantity, shelf: &Shelf) -> Result<Exact> {
        let amount = quantity.in_stock_units();
        if !self.gross {
            return Ok(amount);
        }
        let before = shelf.total(product.id) + product.container_weight()?;
        if !amount.exceeds(before) {
            return Err(invalid(format!(
                "A gross reading after buying must be above the {before} that it was before."
            )));
        }
        Ok(amount - before)
    }
}

/// Grocy's prices are per stock unit.
fn price(net: Exact, per_stock_unit: Option<Exact>, total: Option<Exact>) -> Result<Option<Exact>> {
    match (per_stock_unit.map(|price| price * net), total) {
        (Some(made), Some(total)) if (made - total).abs() > Exact::one_in(100) => {
            Err(invalid(format!(
                "unit_price makes {} for the line, but total_price is {total}. Give only the one that was paid.",
                made.rounded(2)
            )))
        }
        _ => Ok(total.map(|total| total / net).or(per_stock_unit)),
    }
}

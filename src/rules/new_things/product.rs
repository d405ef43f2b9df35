//! The product of a line.

use super::{Created, NewThings, draft, presets};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op, lay_over};
use crate::model::quantity::{self, Each};
use crate::model::{Conversion, Dimension, Household, Known, Product, Unit, products};
use crate::values::{Exact, Id};

/// What a line says that a new product would take.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub product: &'a str,
    pub unit: Option<&'a str>,
    pub each: Option<&'a str>,
    pub location: Option<&'a str>,
    pub group: Option<&'a str>,
    pub shelf_life_days: Option<i64>,
    /// The caller has settled that it is not one of the like-named products.
    /// `None` for a parent or a field's value, for which the call has no `new`.
    pub is_new: Option<bool>,
    /// Its unit is a recipe's, which need not be what is bought.
    pub is_ingredient: bool,
}

impl NewThings {
    /// Sees to the line's location and product, and keeps its `each`.
    pub fn line(&mut self, household: &mut Household, notes: &Diagnostics, wanted: Wanted<'_>) {
        if let (Some(product), Some(each)) = self.product_and_each(household, notes, wanted) {
            self.learn(household, notes, &product, wanted.unit, (each, false));
        }
    }

    pub(super) fn product_and_each<'a>(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        wanted: Wanted<'a>,
    ) -> (Option<Product>, Option<Each<'a>>) {
        self.named(household, notes, &catalog::LOCATIONS, wanted.location);
        notes.check(presets::check_days(wanted.shelf_life_days));
        let each = wanted.each.and_then(|each| notes.check(Each::read(each)));
        (self.product(household, notes, wanted, each), each)
    }

    /// Only keeps the `each` of a line, whose product must exist.
    pub fn each(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        product: &str,
        unit: Option<&str>,
        each: Option<&str>,
    ) {
        if let Some(each) = each.and_then(|each| notes.check(Each::read(each)))
            && let Ok(product) = products::find(household, product).map(|it| it.product.clone())
        {
            self.learn(household, notes, &product, unit, (each, false));
        }
    }

    fn product(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        wanted: Wanted<'_>,
        each: Option<Each<'_>>,
    ) -> Option<Product> {
        let (name, is_new) = (wanted.product, wanted.is_new);
        // Beside Pepper, "Peppers" may be new.
        let found = match self.may_create || is_new == Some(true) {
            true => products::exactly(household, name),
            false => products::look_up(household, name),
        };
        if let Some(picked) = found.ok()? {
            return Some(picked.product.clone());
        }
        let mut draft = draft(&catalog::PRODUCTS, name)?;
        let labelled = products::peek(household, name).map(|it| it.product);
        let mut near = household.products.nearly(name);
        near.extend(labelled.filter(|it| !near.iter().any(|other| other.id == it.id)));
        let (lack, twin) =
            (household.products.no_match(name), household.products.much_like(name, near));
        let is_permitted = self.permit(notes, lack, twin, &catalog::PRODUCTS, is_new);
        if is_permitted {
            household.notes.check(household.require_names_seen());
        }
        let units = self.permitted(|it| it.units(household, notes, wanted.unit, each));
        let group = wanted.group.filter(|_| is_permitted);
        self.permitted(|it| it.named(household, notes, &catalog::GROUPS, group));
        let (stock_unit, pack) = units?;
        draft.set(STOCK_UNIT, stock_unit);
        let is_bought = !wanted.is_ingredient
            || wanted.unit.and_then(Known::named).is_some_and(Known::is_packaging);
        draft.set(PURCHASE_UNIT, pack.map(|(unit, _)| unit).filter(|_| is_bought));
        draft.set(
            LOCATION,
            household.locations.find_optional(wanted.location).ok()?.map(|it| it.id),
        );
        if !is_permitted {
            // It may well be a stored one, so nothing is asked about its place or its days.
            draft.set_if_lacking(LOCATION, household.locations.current().next()?.id);
            draft.set(SHELF_LIFE_DAYS, -1);
            return Some(self.save_product(household, notes, draft, pack, Vec::new()));
        }
        draft
            .set(GROUP, notes.check(household.groups.find_optional(wanted.group))?.map(|it| it.id));
        let filled_in =
            notes.check(presets::complete(household, &mut draft, wanted.shelf_life_days))?;
        Some(self.save_product(household, notes, draft, pack, filled_in))
    }

    /// The stock unit, and the pack that it is bought in. Dozens are stocked as pieces.
    pub(super) fn units(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        unit: Option<&str>,
        each: Option<Each<'_>>,
    ) -> Option<(Id<Unit>, Option<Pack>)> {
        let measure = |unit: &str| Known::named(unit).and_then(Known::measure);
        let is_counted =
            |unit: &str| measure(unit).is_some_and(|it| it.dimension == Dimension::Count);
        let unit = unit.filter(|unit| !quantity::is_figurative(household, unit));
        let stocked_in = each.map_or(unit, |each| each.unit);
        let stock_unit = self.unit(
            household,
            notes,
            stocked_in.filter(|it| !is_counted(it)).unwrap_or("piece"),
        )?;
        let Some((pack, each)) = unit.filter(|unit| measure(unit).is_none()).zip(each) else {
            return Some((stock_unit, None));
        };
        let pack = self.unit(household, notes, pack)?;
        let pieces = stocked_in.and_then(measure).zip(Known::PIECE.measure());
        let pieces = pieces.and_then(|(unit, piece)| unit.ratio_to(piece, None));
        let size = each.size * pieces.unwrap_or(Exact::ONE);
        Some((stock_unit, (pack != stock_unit && size != Exact::ONE).then_some((pack, size))))
    }

    fn save_product(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        draft: Draft,
        pack: Option<Pack>,
        filled_in: Vec<&'static str>,
    ) -> Product {
        let id = draft.id();
        let stock_unit = draft.row.value(STOCK_UNIT);
        let pack_size = pack.map(|(unit, size)| {
            Op::SetConversion(Conversion::planned(Some(id), (unit, stock_unit), size))
        });
        pack_size.iter().for_each(|op| lay_over(household, op));
        let product: Product = draft.typed();
        let details = Created {
            unit: household.units.name_of(stock_unit),
            location: household
                .locations
                .name_of(product.location.filter(|_| !product.may_be_unplaced())),
            group: household.groups.name_of(draft.row.get(GROUP)),
            shelf_life_days: draft.row.get(SHELF_LIFE_DAYS).or(draft.row.get(FREEZER_DAYS)),
            filled_in,
            ..Created::default()
        };
        self.save(household, notes, draft, details);
        if let Some(made) = self.made.last_mut() {
            made.ops.extend(pack_size);
        }
        product
    }
}

/// A purchase unit, and the stock units in it.
pub(super) type Pack = (Id<Unit>, Exact);

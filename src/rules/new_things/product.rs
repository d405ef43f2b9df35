//! The product of a line, and the receipt's label for it.

use super::{Created, NewThings, draft, presets};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op, Records, lay_over};
use crate::model::kinds::Store;
use crate::model::quantity::{self, Each};
use crate::model::{Conversion, Dimension, Household, Known, Named, Product, Unit, products};
use crate::problem::{Code, invalid};
use crate::values::text::Plain;
use crate::values::{Exact, Id};

const MOST_SIMILAR: usize = 2;

/// What a line says that a new product would take.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub product: &'a str,
    pub unit: Option<&'a str>,
    pub each: Option<&'a str>,
    pub location: Option<&'a str>,
    pub shelf_life_days: Option<i64>,
    /// The caller has settled that it is not one of the like-named products.
    pub is_new: bool,
}

impl NewThings {
    /// Sees to the line's location and product, and keeps its `each`.
    pub fn line(&mut self, household: &mut Household, notes: &Diagnostics, wanted: Wanted<'_>) {
        if let Some(place) = wanted.location {
            self.by_name(household, notes, &catalog::LOCATIONS, place, false);
        }
        if wanted.shelf_life_days.is_some_and(|days| !catalog::SHELF_LIFE.contains(&days)) {
            notes.refuse(invalid("shelf_life_days must be a number of days, or -1 for never."));
        }
        let each = wanted.each.and_then(|each| notes.check(Each::read(each)));
        if let Some((product, each)) = self.product(household, notes, wanted, each).zip(each) {
            self.learn(household, notes, &product, wanted.unit, each);
        }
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
            self.learn(household, notes, &product, unit, each);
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
        let found = match is_new {
            true => products::by_same_words(household, name)
                .and_then(|it| it.ok_or_else(|| household.products.no_match(name))),
            false => products::find(household, name),
        };
        let lack = match found {
            Ok(picked) => return Some(picked.product.clone()),
            // A name that is part of several may still be new.
            Err(lack)
                if lack.code.needs_input() && products::by_same_words(household, name).is_ok() =>
            {
                lack
            }
            Err(_) => return None,
        };
        let near = if is_new { Vec::new() } else { household.products.nearly(name) };
        let near: Vec<_> = near.into_iter().map(Named::brief).collect();
        if lack.code == Code::AmbiguousName && near.is_empty() {
            return None;
        }
        let mut draft = draft(&catalog::PRODUCTS, name)?;
        self.permit(notes, lack, near, (&catalog::PRODUCTS, name), is_new);
        // Whatever a product needs goes with the permission for it.
        let may_create = std::mem::replace(&mut self.may_create, true);
        // A bare number counts things, so a preset weight or volume is not its unit.
        let is_bare = wanted.unit.is_none() && each.is_none();
        let preset = is_bare.then(|| presets::unit(household)).flatten();
        let preset = preset.filter(|unit| !household.units.is_measure(*unit));
        let units = preset
            .map(|unit| (unit, None))
            .or_else(|| self.units(household, notes, wanted.unit, each));
        self.may_create = may_create;
        let (stock_unit, pack) = units?;
        draft.set(STOCK_UNIT, stock_unit);
        draft.set(PURCHASE_UNIT, pack.map(|(unit, _)| unit));
        draft.set(
            LOCATION,
            household.locations.find_optional(wanted.location).ok()?.map(|it| it.id),
        );
        draft.set(SHELF_LIFE_DAYS, wanted.shelf_life_days);
        let mut filled_in = Vec::new();
        match self.is_refused {
            true => {
                draft.set_if_lacking(LOCATION, notes.check(presets::place(household, name, true))?)
            }
            false => filled_in = notes.check(presets::complete(household, &mut draft, true))?,
        }
        filled_in.extend(preset.map(|_| presets::UNIT_SOURCE));
        Some(self.save_product(household, notes, draft, pack, filled_in))
    }

    /// The stock unit, and the pack that it is bought in. Dozens are stocked as pieces.
    fn units(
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
        let pieces = pieces.and_then(|(unit, piece)| unit.ratio_to(piece));
        let size = each.size * pieces.map_or(Exact::ONE, |it| it.elsewhere);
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
        let alike = household.products.near(&draft.row.value(NAME));
        let alike = alike.into_iter().filter(|it| !it.id.is_planned()).take(MOST_SIMILAR);
        let details = Created {
            similar: alike.map(|it| it.name.clone()).collect(),
            unit: household.units.name_of(stock_unit),
            location: household.locations.name_of(draft.row.get(LOCATION)),
            group: household.groups.name_of(draft.row.get(GROUP)),
            shelf_life_days: draft.row.get(SHELF_LIFE_DAYS),
            filled_in,
            ..Created::default()
        };
        let product = draft.typed();
        self.save(household, notes, draft, details);
        if let Some((.., ops)) = self.made.last_mut() {
            ops.extend(pack_size);
        }
        product
    }

    /// Keeps a receipt's text as a barcode. `size` is the stock units in one of what the receipt counts.
    pub fn label(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        label: &str,
        product: &Product,
        (size, store): (Option<Exact>, Option<Id<Store>>),
    ) {
        let Some(label) = notes.check(Plain::name("label", label)) else { return };
        let barcode =
            Draft::new(Records::plain(&catalog::BARCODES)).with(BARCODE, String::from(label));
        let barcode = barcode
            .with(PRODUCT, product.id)
            .with(AMOUNT, size)
            .with(UNIT, size.map(|_| product.stock_unit));
        let details = Created { product: Some(product.name.clone()), ..Created::default() };
        self.save(household, notes, barcode.with(STORE, store), details);
    }
}

/// A purchase unit, and the stock units in it.
type Pack = (Id<Unit>, Exact);

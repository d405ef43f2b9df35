//! What a line that brings goods in teaches their product: its unit, place, group and days.

use super::{Made, MadeKind, NewThings, Wanted};
use crate::catalog::{self, routes};
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Loader, Op, Records, Row, lay_over, together};
use crate::model::kitchen::{Ingredient, amount_text};
use crate::model::prices::LastBought;
use crate::model::quantity::{self, Each};
use crate::model::shopping::Item;
use crate::model::stock::{days_in, freezes, is_sold_frozen};
use crate::model::{Conversion, Household, Product, Unit, products};
use crate::problem::Result;
use crate::values::{Exact, Id};

/// What is known of the earlier purchases of a call's products.
#[derive(Clone, Default)]
pub struct Past {
    pub last: LastBought,
    /// Never stocked, and counted nowhere but in these ingredients and items. So their unit can change.
    pub unstocked: Vec<Id<Product>>,
    pub ingredients: Vec<Ingredient>,
    pub items: Vec<Item>,
    /// The products that get their first shelf life, each with the line that gives it.
    pub first_dated: Vec<(Option<usize>, Id<Product>)>,
}

impl Past {
    pub async fn load(
        grocy: Loader<'_>,
        household: &Household,
        last: LastBought,
        products: &[Id<Product>],
    ) -> Result<Self> {
        let is_bare = |it: &&Product| {
            last.arrivals(it.id).is_empty()
                && (it.purchase_unit, it.min_stock, it.tare, it.parent)
                    == (it.stock_unit, Exact::ZERO, None, None)
                && (it.quick_consume, it.quick_open) == (None, None)
                && it.calories.and_then(Exact::unless_zero).is_none()
                && products::children(household, it.id).next().is_none()
        };
        let bare = products.iter().filter_map(|id| household.products.by_id(*id)).filter(is_bare);
        let bare = bare.map(|it| it.id).collect();
        Ok(Self { last, ..Self::of_uses(grocy, bare).await? })
    }

    /// Only where else these products are counted. Their own settings are the caller's concern.
    pub async fn of_uses(grocy: Loader<'_>, mut ids: Vec<Id<Product>>) -> Result<Self> {
        let recipes = Records::plain(&catalog::RECIPES).query();
        let others =
            [routes::stock_journal(), catalog::MEALS.rows(), catalog::CHORES.rows(), recipes];
        let others: Vec<_> = others.into_iter().flat_map(|it| it.among(PRODUCT.0, &ids)).collect();
        together!(
            ingredients = grocy.among(catalog::INGREDIENTS.rows(), PRODUCT, &ids),
            items = grocy.among(catalog::SHOPPING_ITEMS.rows(), PRODUCT, &ids),
            others = grocy.all_of::<Row>(others),
        );
        ids.retain(|id| others.iter().all(|row| row.get(PRODUCT) != Some(*id)));
        Ok(Self { unstocked: ids, ingredients, items, ..Self::default() })
    }

    /// The edits that put the amounts of `old` into words, since they would mean something else for `new`.
    pub fn keep_as_written(
        &mut self,
        household: &Household,
        old: &Product,
        new: &Product,
    ) -> Vec<Op> {
        let in_words = |amount, unit: Option<_>| {
            let (amount, unit) =
                quantity::expressed(household, old, amount, unit.unwrap_or(old.stock_unit));
            household.units.spell(amount, unit)
        };
        let mut ops = Vec::new();
        for row in self.ingredients.iter().filter(|it| it.product == old.id && !it.any_amount) {
            let words = row.amount_text.clone().unwrap_or_else(|| in_words(row.amount, row.unit));
            let draft = Draft::of(row).with(ANY_AMOUNT, true).with(AMOUNT, Exact::ZERO);
            ops.push(Op::Update(draft.with(UNIT, new.stock_unit).with(AMOUNT_TEXT, words)));
        }
        for item in self.items.iter_mut().filter(|it| it.product == Some(old.id)) {
            let (some, draft) = (Item::some_of(household, new), Draft::of(item));
            // One of what is counted is what a list shows when nobody gave an amount.
            let is_stand_in =
                item.amount == Exact::ONE && !household.units.is_measure(old.stock_unit);
            let words =
                (!is_stand_in && !item.amount.is_zero()).then(|| in_words(item.amount, item.unit));
            let counted = words.as_ref().and_then(|it| amount_text::counted(household, new, it));
            words.filter(|_| counted.is_none()).inspect(|it| item.add_remark(it));
            (item.amount, item.unit) = (counted.unwrap_or(some.amount), some.unit);
            ops.push(Op::Update(
                draft.with(AMOUNT, item.amount).with(UNIT, item.unit).with(NOTE, item.note.clone()),
            ));
        }
        ops
    }
}

impl NewThings {
    /// [`NewThings::line`] for goods that come in. The items in `past` change with their product's unit.
    pub fn stocked_line(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        wanted: Wanted<'_>,
        past: &mut Past,
    ) {
        let (Some(mut product), each) = self.product_and_each(household, notes, wanted) else {
            return;
        };
        let is_first = past.unstocked.extract_if(.., |id| *id == product.id).count() > 0;
        if is_first {
            product = self
                .first_unit(household, notes, &product, (wanted.unit, each), past)
                .unwrap_or(product);
        }
        if let Some(each) = each {
            self.in_passing(|it| {
                _ = it.learn(household, notes, &product, wanted.unit, (each, true))
            });
            if is_first {
                self.first_pack(household, notes, &mut product, wanted.unit);
            }
        }
        self.keep_details(household, notes, product, wanted, past);
    }

    /// Lentils that a recipe made by the gram are bought by the pack that they first came in.
    fn first_pack(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        product: &mut Product,
        unit: Option<&str>,
    ) {
        let is_pack = |it: &&Unit| {
            it.measure().is_none()
                && product.purchase_unit == product.stock_unit
                && quantity::path(household, product, it.id, product.stock_unit)
                    .is_some_and(|it| it.ratio > Exact::ONE)
        };
        let unit = unit.and_then(|it| household.units.look_up_unit(it).ok()?);
        let Some(pack) = unit.filter(is_pack).map(|it| it.id) else { return };
        (product.purchase_unit, product.price_unit) = (pack, None);
        let draft = Draft::at(&catalog::PRODUCTS, product.id).with(PURCHASE_UNIT, pack);
        self.changed(
            notes,
            format!("keep the pack of {}", product.name),
            draft.with(PRICE_UNIT, pack).ops(),
        );
        household.products.put(product.clone());
    }

    /// An answer is kept on the product, so that it is asked for once.
    fn keep_details(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        mut product: Product,
        wanted: Wanted<'_>,
        past: &mut Past,
    ) {
        let named =
            household.locations.find_optional(wanted.location).ok().flatten().map(|it| it.id);
        let mut draft = Draft::at(&catalog::PRODUCTS, product.id);
        let place = named.or(product.location);
        let lacks_days = days_in(household, &product, place) == 0;
        let had_no_days = lacks_days && product.shelf_life_days == 0;
        if named.is_some() && product.may_be_unplaced() && past.last.arrivals(product.id).is_empty()
        {
            (product.location, product.consume_location) = (named, None);
            draft.set(LOCATION, named);
            draft.set_raw(CONSUME_LOCATION.0, Default::default());
            // Days that were estimated for no place are not those in the freezer, so the line is asked.
            // They are those of the thawed goods.
            if lacks_days && product.shelf_life_days > 0 && wanted.shelf_life_days.is_none() {
                let days = std::mem::take(&mut product.shelf_life_days);
                draft.set(SHELF_LIFE_DAYS, 0);
                draft.set(THAWED_DAYS, (product.thawed_days == 0).then_some(days));
            }
        }
        if let Some(days) = wanted.shelf_life_days.filter(|_| lacks_days) {
            let (column, own) = match freezes(household, place) {
                true => (FREEZER_DAYS, &mut product.freezer_days),
                false if is_sold_frozen(household, &product) => {
                    (THAWED_DAYS, &mut product.thawed_days)
                }
                false => (SHELF_LIFE_DAYS, &mut product.shelf_life_days),
            };
            *own = days;
            draft.set(column, days);
        }
        if product.group.is_none() && wanted.group.is_some() && !product.id.is_planned() {
            self.permitted(|it| it.named(household, notes, &catalog::GROUPS, wanted.group));
            let group = notes.check(household.groups.find_optional(wanted.group));
            product.group = group.flatten().map(|it| it.id);
            draft.set(GROUP, product.group);
        }
        // A product that this call creates has the details of its first line.
        if !draft.is_untouched() && !product.id.is_planned() {
            let is_first = had_no_days && days_in(household, &product, place) > 0;
            past.first_dated.extend(is_first.then_some((notes.line(), product.id)));
            self.changed(notes, format!("keep the details of {}", product.name), draft.ops());
            household.products.put(product);
        }
    }

    /// Potatoes that a recipe made by the piece are stocked as they are first bought. `None` if the unit stays.
    fn first_unit(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        old: &Product,
        (unit, each): (Option<&str>, Option<Each<'_>>),
        past: &mut Past,
    ) -> Option<Product> {
        let is_spoon = household.units.is_spoon(old.stock_unit);
        let converts = |unit: Option<&str>| {
            unit.is_some() && quantity::check_unit(household, &old.into(), unit, None).is_ok()
        };
        let inner = each.map(|it| it.unit.unwrap_or("piece"));
        if unit.is_none_or(|it| quantity::is_figurative(household, it))
            || (!is_spoon && (converts(unit) || converts(inner)))
        {
            return None;
        }
        let units = self.permitted(|it| it.units(household, notes, unit, each));
        let (stock_unit, pack) = units.filter(|(unit, _)| *unit != old.stock_unit)?;
        let purchase_unit = pack.map_or(stock_unit, |(unit, _)| unit);
        let conversion = |from, factor| {
            Op::SetConversion(Conversion::planned(Some(old.id), (from, stock_unit), factor))
        };
        let ratio = quantity::path(household, old, old.stock_unit, stock_unit).map(|it| it.ratio);
        // With a conversion, Grocy converts the amounts itself.
        let mut ops: Vec<Op> = ratio.map(|it| conversion(old.stock_unit, it)).into_iter().collect();
        ops.extend(pack.map(|(unit, size)| conversion(unit, size)));
        ops.iter().for_each(|op| lay_over(household, op));
        let draft = Draft::at(&catalog::PRODUCTS, old.id)
            .with(STOCK_UNIT, stock_unit)
            .with(CONSUME_UNIT, stock_unit);
        ops.push(Op::Update(
            draft.with(PURCHASE_UNIT, purchase_unit).with(PRICE_UNIT, purchase_unit),
        ));
        // Grocy converts the 1 that means no quick amount too.
        if ratio.is_some() {
            let quick = Draft::at(&catalog::PRODUCTS, old.id)
                .with(QUICK_CONSUME, Exact::ONE)
                .with(QUICK_OPEN, Exact::ONE);
            ops.push(Op::Update(quick));
        }
        let new = Product {
            stock_unit,
            purchase_unit,
            consume_unit: None,
            price_unit: None,
            ..old.clone()
        };
        match ratio {
            Some(ratio) => past
                .items
                .iter_mut()
                .filter(|it| it.product == Some(old.id))
                .for_each(|it| it.amount = it.amount * ratio),
            None => ops.extend(past.keep_as_written(household, old, &new)),
        }
        let unit = household.units.name_of(stock_unit).unwrap_or_default();
        notes.warn_of(
            "It was never stocked, and is now counted in another unit",
            format!("{} ({unit})", new.name),
        );
        let (what, kind) = (format!("set the unit of {}", new.name), MadeKind::ChangedForGood);
        self.made.push(Made { line: notes.line(), what, ops, kind, is_optional: false });
        household.products.put(new.clone());
        Some(new)
    }
}

#[cfg(test)]
#[path = "first_purchase_test.rs"]
mod tests;

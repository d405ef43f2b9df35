//! A product: its units, its family and its stock.

use super::StockFacts;
use super::stock_unit::UnitChange;
use super::{Revision, conversion};
use crate::catalog;
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op};
use crate::model::{Conversion, Household, Product, Unit, products, quantity};
use crate::problem::{Code, Result, invalid};
use crate::values::{Exact, Id};

pub(super) const OTHER_UNITS: [&str; 3] = [PURCHASE_UNIT.0, CONSUME_UNIT.0, PRICE_UNIT.0];

pub(super) fn save(
    household: &Household,
    notes: &Diagnostics,
    draft: &mut Draft,
) -> Result<Vec<Op>> {
    let product: Product = draft.typed();
    // Grocy cannot store these empty, and fills the last two only on creation.
    draft.set_if_lacking(PURCHASE_UNIT, product.stock_unit);
    let fill = if draft.is_new() { Draft::foresee } else { Draft::set_if_lacking };
    fill(draft, CONSUME_UNIT, product.stock_unit);
    fill(draft, PRICE_UNIT, product.purchase_unit);
    let lacking = new_units(draft)
        .into_iter()
        .map(|unit| lacking_conversion(household, draft, &product, unit));
    let conversions: Vec<Op> =
        lacking.filter_map(|it| notes.check(it)?).map(Op::SetConversion).collect();
    notes.check(family(household, draft, &product));
    if draft.changes(HAS_TARE.0) && product.tare.is_some_and(Exact::is_zero) {
        notes.warn("tare_weight is 0. Set it to the container's weight.");
    }
    let [first, then] =
        if draft.is_new() { [draft.ops(), conversions] } else { [conversions, draft.ops()] };
    Ok(lost_minimums(household, &product).into_iter().chain(first).chain(then).collect())
}

/// Grocy would zero these by itself, and then no undo would know of it.
fn lost_minimums(household: &Household, product: &Product) -> Vec<Op> {
    if !product.children_count_toward_minimum {
        return Vec::new();
    }
    let children = products::children(household, product.id).filter(|it| !it.min_stock.is_zero());
    let zeroed =
        |child: &Product| Draft::at(&catalog::PRODUCTS, child.id).with(MIN_STOCK, Exact::ZERO);
    let edits: Vec<Op> = children.map(zeroed).map(Op::Update).collect();
    if !edits.is_empty() {
        household
            .notes
            .warn("Its children count toward its minimum, so Grocy sets their own minimums to 0.");
    }
    edits
}

pub(super) fn revise(
    household: &mut Household,
    mut draft: Draft,
    facts: &StockFacts,
) -> Result<Revision> {
    let unit_change = UnitChange::plan(household, &mut draft, facts)?;
    let revision = super::saved(household, draft.clone());
    let product: Product = draft.typed();
    let gives_up_stock = (draft.changes(NO_OWN_STOCK.0) && product.holds_no_stock)
        || (draft.changes(ACTIVE.0) && !product.is_current);
    if gives_up_stock && facts.shelf()?.has_any(product.id) {
        let name = &product.name;
        if product.holds_no_stock {
            return Err(Code::InUse.because(format!(
                "{name} has stock of its own. Use that up before setting no_own_stock."
            )));
        }
        household
            .notes
            .warn(format!("{name} still has stock, which is hidden while it is inactive."));
    }
    let mut revision = match unit_change {
        Some(change) => change.around(revision),
        None => revision,
    };
    if draft.changes(SHELF_LIFE_DAYS.0) && product.shelf_life_days > 0 {
        if revision.shelf.products().is_empty() {
            revision.shelf = facts.shelf()?.clone();
        }
        revision
            .ops
            .extend(revision.shelf.date_undated(household, &product).into_iter().map(Op::from));
    }
    Ok(revision)
}

fn new_units(draft: &Draft) -> Vec<Id<Unit>> {
    let changed = OTHER_UNITS.iter().filter(|column| draft.changes(column));
    let mut units: Vec<Id<Unit>> = changed.filter_map(|column| draft.row.cell(column)).collect();
    units.retain(|unit| Some(*unit) != draft.row.get(STOCK_UNIT));
    units.sort_by_key(|it| *it);
    units.dedup();
    units
}

/// The factor that Grocy lacks for this unit, and would replace by a 1:1 placeholder.
fn lacking_conversion(
    household: &Household,
    draft: &Draft,
    product: &Product,
    unit: Id<Unit>,
) -> Result<Option<Conversion>> {
    let (own, units) = (Some(product.id), (unit, product.stock_unit));
    if household
        .conversions
        .stated(own, unit, product.stock_unit)
        .is_some_and(|row| row.id.is_planned() && !row.cannot_be_true(&household.units))
    {
        return Ok(None);
    }
    if quantity::path(household, product, unit, product.stock_unit).is_none()
        && household.conversions.placeholder(&household.units, product).is_none()
    {
        let remedy = match draft.is_new() {
            true => "Use product_create, which takes the pack size.",
            false => "Add it first with record_create (quantity_unit_conversions).",
        };
        return Err(Code::NoConversion
            .because(format!("That unit has no conversion to the stock unit yet. {remedy}")));
    }
    let ours = quantity::ratio(household, product, unit, product.stock_unit)?;
    Ok((!household.conversions.grocy_agrees(product, unit, ours))
        .then(|| Conversion::planned(own, units, ours)))
}

/// Grocy checks nesting only on a later edit, which then fails.
fn family(household: &Household, draft: &Draft, product: &Product) -> Result<()> {
    let children = || products::children(household, product.id);
    if let Some(parent) =
        household.products.by_id(draft.row.get(PARENT)).filter(|_| draft.changes(PARENT.0))
        && (parent.parent.is_some() || children().next().is_some() || parent.id == product.id)
    {
        return Err(invalid(
            "Grocy allows one level of parent and child: a parent cannot have a parent, nor be its own.",
        ));
    }
    if draft.changes_any(&[STOCK_UNIT.0, PARENT.0]) {
        let own = children().filter(|child| child.is_current).map(|child| (child, product));
        let as_child = household.products.by_id(product.parent).map(|parent| (product, parent));
        own.chain(as_child).for_each(|(child, parent)| warn_if_apart(household, child, parent));
    }
    Ok(())
}

fn warn_if_apart(household: &Household, child: &Product, parent: &Product) {
    if quantity::path(household, child, parent.stock_unit, child.stock_unit).is_none() {
        let [from, to] =
            [parent, child].map(|it| household.units.name_of(it.stock_unit).unwrap_or_default());
        household.notes.warn(format!(
            "{0} does not count as {1} until {0} has a conversion from {from} to {to}. Add one with record_create (quantity_unit_conversions).",
            child.name, parent.name
        ));
    }
}

/// The conversion from a new product's purchase unit to its stock unit, unless they are one unit.
pub fn pack_size(
    household: &Household,
    product: &Product,
    stated: Option<Exact>,
) -> Result<Option<Conversion>> {
    let (from, to, units) = (product.purchase_unit, product.stock_unit, &household.units);
    let fixed = units.fixed_ratio(from, to);
    let conversion = |factor| Conversion::planned(Some(product.id), (from, to), factor);
    if let Some(stated) = stated.filter(|_| fixed.is_some()) {
        conversion::require_possible(household, &conversion(stated)).map_err(|problem| {
            problem
                .advising(Code::InvalidArgument, "Or give another purchase_unit, such as a pack.")
        })?;
    }
    let factor = fixed
        .or(stated)
        .or_else(|| Some(household.conversions.path(household, None, from, to)?.ratio));
    match factor.map(conversion).filter(|row| !row.cannot_be_true(units)) {
        _ if from == to => Ok(None),
        Some(row) => Ok(Some(row)),
        None => Err(Code::NoConversion.because(format!(
            "How many {} are in {}? Give the real stock_units_per_purchase_unit.",
            units.name_of(to).unwrap_or_default(),
            units.spell(Exact::ONE, from)
        ))),
    }
}

#[cfg(test)]
#[path = "product_test.rs"]
mod tests;

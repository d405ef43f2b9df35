//! Which new rows an undo must leave, because something else has come to use them.

use std::collections::BTreeMap;

use super::{Key, key};
use crate::catalog::{self, Entity, OnDelete};
use crate::grocy::columns::{PRODUCT, UNIT};
use crate::grocy::{Loader, Records, Row};
use crate::model::Conversion;
use crate::model::Household;
use crate::model::stock::{Entry, Shelf};
use crate::problem::Result;
use crate::rules::deletion::Dependents;
use crate::rules::deletion::{self, History};
use crate::values::{Id, Runs};

/// What the same undo does to the stock.
#[derive(Default)]
pub struct StockEffect {
    pub before: Shelf,
    pub after: Shelf,
}

fn entries(shelf: &Shelf) -> impl Iterator<Item = &Entry> {
    shelf.products().into_iter().flat_map(|product| shelf.rows(product))
}

impl StockEffect {
    fn leaves_stock_with(&self, entity: &Entity, id: Id) -> bool {
        entries(&self.after).any(|entry| {
            (*entity == catalog::PRODUCTS && entry.product == id.cast())
                || (*entity == catalog::LOCATIONS && entry.location == Some(id.cast()))
                || (*entity == catalog::STORES && entry.store == Some(id.cast()))
        })
    }
}

/// What refers to a row that the call made.
pub(super) struct Uses {
    dependents: Vec<Dependents>,
    /// For a product's conversion, the rows whose amount Grocy's pages show by way of it.
    shown: Vec<(&'static Entity, Row)>,
}

impl Uses {
    /// `undone` are the bookings that the same undo takes back.
    pub async fn load(
        grocy: Loader<'_>,
        household: &Household,
        records: &Records,
        row: &Row,
        undone: &Runs,
    ) -> Result<Self> {
        if *records.entity == catalog::CONVERSIONS && row.get(PRODUCT).is_some() {
            let shown = shown_through(grocy, household, &row.clone().into()).await?;
            return Ok(Self { dependents: Vec::new(), shown });
        }
        let history = History::NotUndoneExcept(undone);
        let mut dependents =
            deletion::dependents(grocy, household, records.entity, row, history).await?;
        dependents.extend(deletion::products_needing(household, records.entity, row));
        Ok(Self { dependents, shown: Vec::new() })
    }
}

/// The created rows that must stay, each with what now uses it. The list is empty for a row that
/// stays only as a part of another. `rows` are the other rows as the undo leaves them.
pub(super) fn staying(
    household: &Household,
    uses: &BTreeMap<Key, Uses>,
    made: &[(&Records, &Row)],
    rows: &BTreeMap<Key, Row>,
    stock_effect: &StockEffect,
    mut staying: BTreeMap<Key, Vec<String>>,
) -> BTreeMap<Key, Vec<String>> {
    let is_made = |other: Key| made.iter().any(|(records, row)| key(records, row) == other);
    let mut ties = Vec::new();
    for (records, row) in made {
        let own = key(records, row);
        for group in uses.get(&own).into_iter().flat_map(|it| &it.dependents) {
            let mut is_used = group.rows.is_empty();
            for &(entity, column, id) in &group.rows {
                let other = match *entity == catalog::CONVERSIONS && group.fate != OnDelete::Part {
                    true => maker_of(household, made, id).unwrap_or((entity.table, id)),
                    false => (entity.table, id),
                };
                if is_made(other) {
                    ties.push((other, own, vec![group.what.clone()]));
                    ties.extend((group.fate == OnDelete::Part).then_some((own, other, Vec::new())));
                } else if *entity == catalog::ENTRIES
                    && entries(&stock_effect.before).any(|it| it.id == id.cast())
                {
                    is_used |= stock_effect.leaves_stock_with(records.entity, own.1);
                } else if *entity != catalog::CONVERSIONS || group.fate != OnDelete::Part {
                    is_used |= rows.get(&other).is_none_or(|it| it.cell(column) == Some(own.1));
                }
            }
            let used_by = staying.get(&own).is_some_and(|it| it.contains(&group.what));
            if is_used && !used_by {
                staying.entry(own).or_default().push(group.what.clone());
            }
        }
    }
    for (records, row) in made.iter().filter(|(it, _)| *it.entity == catalog::CONVERSIONS) {
        let conversion = Conversion::from((*row).clone());
        if conversion.product.is_some_and(|it| !is_made((catalog::PRODUCTS.table, it.cast()))) {
            for (entity, shown) in uses.get(&key(records, row)).into_iter().flat_map(|it| &it.shown)
            {
                let other = (entity.table, shown.id());
                if rows.get(&other).is_some_and(|restored| restored.get(UNIT) != shown.get(UNIT)) {
                    continue;
                }
                match is_made(other) {
                    true => ties.push((other, key(records, row), Vec::new())),
                    false => drop(staying.insert(key(records, row), vec![entity.name.to_owned()])),
                }
            }
        }
    }
    let follows = |staying: &BTreeMap<Key, _>| {
        ties.iter()
            .find(|(one, other, _)| staying.contains_key(one) && !staying.contains_key(other))
    };
    while let Some((_, other, used_by)) = follows(&staying) {
        staying.insert(*other, used_by.clone());
    }
    staying
}

/// Grocy adds an inverse to each conversion, and placeholders to a product. Those go with their cause.
fn maker_of(household: &Household, made: &[(&Records, &Row)], id: Id) -> Option<Key> {
    let stored = household.conversions.by_id(id.cast())?;
    let is_owner = |records: &Records, row: &Row| {
        *records.entity == catalog::PRODUCTS && stored.product == Some(row.id())
    };
    let is_twin = |records: &Records, row: &Row| {
        let other = Conversion::from(row.clone());
        *records.entity == catalog::CONVERSIONS
            && other.product == stored.product
            && other.joins_same_units(stored)
    };
    let owner = made.iter().find(|(records, row)| is_owner(records, row));
    let maker = owner.or_else(|| made.iter().find(|(records, row)| is_twin(records, row)));
    maker.map(|(records, row)| key(records, row))
}

/// The rows whose amount Grocy's pages show by way of this conversion of a product's.
async fn shown_through(
    grocy: Loader<'_>,
    household: &Household,
    conversion: &Conversion,
) -> Result<Vec<(&'static Entity, Row)>> {
    let Some(product) = household.products.by_id(conversion.product) else {
        return Ok(Vec::new());
    };
    let unit = if conversion.from == product.stock_unit { conversion.to } else { conversion.from };
    let mut found = Vec::new();
    for entity in [&catalog::INGREDIENTS, &catalog::SHOPPING_ITEMS, &catalog::BARCODES] {
        let rows: Vec<Row> =
            grocy.all(entity.rows().is(PRODUCT, product.id).is(UNIT, unit)).await?;
        let shown = rows.into_iter().filter(|row| !Records::plain(entity).hides(household, row));
        found.extend(shown.map(|row| (entity, row)));
    }
    Ok(found)
}

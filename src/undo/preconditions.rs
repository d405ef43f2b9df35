//! A remembered amount only makes sense in the stock unit of its time. This finds such facts, so
//! that an undo can refuse if they have changed.

use crate::catalog::{self, Entity, Field, Kind};
use crate::grocy::columns::{CALORIES, PRODUCT, STOCK_UNIT};
use crate::grocy::{Op, Row};
use crate::model::{Household, Product, quantity};
use crate::plan::Plan;
use crate::undo::memory::{Precondition, RowChange};
use crate::values::{Id, Ids};

fn counts_stock_units(field: &Field) -> bool {
    matches!(field.kind, Kind::Amount(_)) || field.name == CALORIES.0
}

fn has_amounts(entity: &Entity) -> bool {
    entity.fields.iter().any(counts_stock_units)
}

/// The products whose stock unit the plan changes.
pub(super) fn converted_products(plan: &Plan) -> Vec<Id<Product>> {
    let converted = plan.ops().filter_map(|(_, op)| match op {
        Op::Update(draft) if draft.changes(STOCK_UNIT.0) => Some(draft.id()),
        _ => None,
    });
    converted.collect()
}

/// The factor that a change of stock unit relies on. `op` must be as it was planned, since
/// `household` knows a new unit only by its planned id.
pub(super) fn of_unit_change(household: &Household, op: &Op, ids: &Ids) -> Option<Precondition> {
    let draft = match op {
        Op::Update(draft) if draft.changes(STOCK_UNIT.0) => draft,
        _ => return None,
    };
    let (from, to) = (draft.before.as_ref()?.get(STOCK_UNIT)?, draft.row.get(STOCK_UNIT)?);
    let product = household.products.by_id(draft.id())?;
    let factor = quantity::path(household, product, from, to).map(|path| path.ratio);
    Some(Precondition::Factor { product: product.id, from, to: ids.resolve(to), factor })
}

pub(super) fn of(household: &Household, change: &RowChange) -> Option<Precondition> {
    let owner = |entity: &Entity, row: &Row| match *entity == catalog::PRODUCTS {
        true => Some(row.id()),
        false => row.get(PRODUCT),
    };
    let product = match change {
        RowChange::Edited(draft) if draft.changes(STOCK_UNIT.0) => return None,
        RowChange::Edited(draft) if draft.changed().iter().any(|it| counts_stock_units(it)) => {
            let before = draft.before.as_ref().and_then(|row| row.get(PRODUCT));
            before.or_else(|| owner(draft.records.entity, &draft.row))?
        }
        RowChange::Removed(records, row) if has_amounts(records.entity) => {
            owner(records.entity, row)?
        }
        _ => return None,
    };
    Some(Precondition::StockUnit(product, household.products.by_id(product)?.stock_unit))
}

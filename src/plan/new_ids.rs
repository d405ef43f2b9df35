//! Stock can be booked for a product, place or store that the same call creates. Grocy then knows
//! it by a number, and the plan by its planned id.

use super::Plan;
use crate::catalog::{self, Entity};
use crate::grocy::Op;
use crate::model::stock::{Booking, Entry, Shelf};
use crate::values::{Id, Ids};

/// For each new row, the id to replace and the one to put in its place.
pub(super) struct Renaming(Vec<(&'static Entity, Id, Id)>);

impl Renaming {
    pub fn to_stored(plan: &Plan, ids: &Ids) -> Self {
        let made = plan.ops().filter_map(|(_, op)| match op {
            Op::Create(draft) => Some((draft.records.entity, draft.id(), ids.resolve(draft.id()))),
            _ => None,
        });
        Self(made.collect())
    }

    pub fn to_planned(plan: &Plan, ids: &Ids) -> Self {
        let Self(pairs) = Self::to_stored(plan, ids);
        Self(pairs.into_iter().map(|(entity, planned, stored)| (entity, stored, planned)).collect())
    }

    fn id<T>(&self, entity: &Entity, id: Id<T>) -> Id<T> {
        let pair = self.0.iter().find(|(of, old, _)| *of == entity && *old == id.cast());
        pair.map_or(id, |(.., new)| new.cast())
    }

    pub fn shelf(&self, shelf: &Shelf) -> Shelf {
        let products = shelf.products();
        let entries = products.iter().flat_map(|product| shelf.rows(*product)).map(|it| Entry {
            product: self.id(&catalog::PRODUCTS, it.product),
            location: it.location.map(|id| self.id(&catalog::LOCATIONS, id)),
            store: it.store.map(|id| self.id(&catalog::STORES, id)),
            ..it.clone()
        });
        let renamed: Vec<_> = products.iter().map(|id| self.id(&catalog::PRODUCTS, *id)).collect();
        Shelf::holding(&renamed, entries.collect())
    }

    pub fn booking(&self, row: &mut Booking) {
        row.product = self.id(&catalog::PRODUCTS, row.product);
        row.location = row.location.map(|id| self.id(&catalog::LOCATIONS, id));
        row.store = row.store.map(|id| self.id(&catalog::STORES, id));
    }
}

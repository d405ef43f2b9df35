//! The master data by the catalog's names for it, for code that serves every entity.

use super::{Op, Row};
use crate::catalog::{self, Entity};
use crate::model::{Brief, Demand, Master, Named, OnDemand, Table};
use crate::problem::Result;
use crate::values::Id;

/// A table of any type.
pub trait Directory: Demand {
    /// Wants it whole, unless it is read in parts.
    fn want_at_hand(&self);
    fn name(&self, id: Id) -> Option<String>;
    fn has(&self, id: Id) -> bool;
    fn id_of(&self, reference: &str) -> Result<Id>;
    fn named_alike(&self, name: &str) -> Vec<Brief>;
    fn nearly_named(&self, name: &str) -> Vec<Brief>;
    /// One that does not exist passes.
    fn require_active(&self, id: Id) -> Result<()>;
}

impl<T: Named> Directory for OnDemand<Table<T>> {
    fn want_at_hand(&self) {
        self.at_hand();
    }

    fn name(&self, id: Id) -> Option<String> {
        self.name_of(id.cast())
    }

    fn has(&self, id: Id) -> bool {
        self.by_id(id.cast()).is_some()
    }

    fn id_of(&self, reference: &str) -> Result<Id> {
        Ok(self.find(reference)?.id().cast())
    }

    fn named_alike(&self, name: &str) -> Vec<Brief> {
        self.namesakes(name).into_iter().map(Named::brief).collect()
    }

    fn nearly_named(&self, name: &str) -> Vec<Brief> {
        self.nearly(name).into_iter().map(Named::brief).collect()
    }

    fn require_active(&self, id: Id) -> Result<()> {
        self.by_id(id.cast()).map_or(Ok(()), |record| self.active(record).map(drop))
    }
}

macro_rules! directories {
    ($($entity:ident => $table:ident),+ $(,)?) => {
        /// There is one for each entity that a field can refer to, or whose names are unique.
        pub fn directory<'a>(master: &'a Master, entity: &str) -> Option<&'a dyn Directory> {
            $(if entity == catalog::$entity.name {
                return Some(&master.$table);
            })+
            None
        }

        fn put(master: &mut Master, entity: &Entity, row: &Row) {
            $(if *entity == catalog::$entity {
                master.$table.put(row.clone().into());
            })+
        }
    };
}

directories! {
    PRODUCTS => products,
    BARCODES => barcodes,
    UNITS => units,
    LOCATIONS => locations,
    STORES => stores,
    GROUPS => groups,
    LISTS => lists,
    RECIPES => recipes,
    SECTIONS => sections,
    CATEGORIES => categories,
    CHORES => chores,
    BATTERIES => batteries,
    EQUIPMENT => equipment,
    CUSTOM_ENTITIES => custom_entities,
}

/// Lets the rest of a plan find and use the master data that this operation will make.
pub fn lay_over(master: &mut Master, op: &Op) {
    match op {
        Op::Create(draft) if draft.is_of(&catalog::CONVERSIONS) => {
            master.conversions.put(draft.typed())
        }
        Op::Create(draft) => put(master, draft.records.entity, &draft.row),
        Op::Delete(entity, id) if **entity == catalog::INCLUSIONS => {
            master.recipe_lines.remove_inclusion(id.cast())
        }
        Op::SetConversion(conversion) => master.conversions.put(conversion.clone()),
        _ => {}
    }
}

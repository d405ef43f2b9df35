//! The household data by the catalog's names for it, for code that serves every entity.

use std::sync::Arc;

use super::{Op, Row};
use crate::catalog::{self, Entity};
use crate::model::{Brief, Household, Named, Table};
use crate::problem::{OfferedNames, Problem, Result};
use crate::values::Id;

/// A table of any type.
pub trait Directory {
    fn name(&self, id: Id) -> Option<String>;
    fn has(&self, id: Id) -> bool;
    fn id_of(&self, reference: &str) -> Result<Id>;
    fn named_alike(&self, name: &str) -> Vec<Brief>;
    /// The question about a new name that may be a stored record's.
    fn twin_of(&self, name: &str) -> Option<Problem>;
    fn offered(&self) -> Arc<OfferedNames>;
    /// The refusal, unless a record has just that name or id.
    fn lacks(&self, reference: &str) -> Option<Problem>;
    /// One that does not exist passes.
    fn require_active(&self, id: Id) -> Result<()>;
}

impl<T: Named> Directory for Table<T> {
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

    fn twin_of(&self, name: &str) -> Option<Problem> {
        self.much_like(name, self.nearly(name))
    }

    fn offered(&self) -> Arc<OfferedNames> {
        self.offered_names()
    }

    fn lacks(&self, reference: &str) -> Option<Problem> {
        matches!(self.as_given(reference), Ok(None)).then(|| self.no_match(reference))
    }

    fn require_active(&self, id: Id) -> Result<()> {
        self.by_id(id.cast()).map_or(Ok(()), |record| self.active(record).map(drop))
    }
}

macro_rules! directories {
    ($($entity:ident => $table:ident),+ $(,)?) => {
        /// There is one for each entity that a field can refer to, or whose names are unique.
        pub fn directory<'a>(household: &'a Household, entity: &str) -> Option<&'a dyn Directory> {
            $(if entity == catalog::$entity.name {
                return Some(&household.$table);
            })+
            None
        }

        fn put(household: &mut Household, entity: &Entity, row: &Row) {
            $(if *entity == catalog::$entity {
                household.$table.put(row.clone().into());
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

/// Lets the rest of a plan find and use the household that this operation will make.
pub fn lay_over(household: &mut Household, op: &Op) {
    match op {
        Op::Create(draft) if draft.is_of(&catalog::CONVERSIONS) => {
            household.conversions.put(draft.typed())
        }
        Op::Create(draft) => put(household, draft.records.entity, &draft.row),
        Op::Delete(entity, id) if **entity == catalog::INCLUSIONS => {
            household.recipe_lines.remove_inclusion(id.cast())
        }
        Op::SetConversion(conversion) => household.conversions.put(conversion.clone()),
        _ => {}
    }
}

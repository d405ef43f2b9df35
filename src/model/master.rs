//! The household's master data as one call knows it, with the rows that it plans laid over it.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::civil::Date;

use super::kinds::{Category, CustomEntity, Group, List, Person, Section, Store};
use super::kitchen::{Recipe, RecipeLines};
use super::shopping::Item;
use super::{
    Barcode, Conversions, Features, Label, Location, Named, Product, Settings, Table, Unit,
};
use crate::notes::Notes;
use crate::problem::Result;
use crate::values::Id;
use crate::values::dates::Clock;

#[derive(Clone, Default)]
pub struct Master {
    pub notes: Notes,
    /// The profile's usual shopping list.
    pub default_list: Option<Id<List>>,
    pub clock: OnDemand<Clock>,
    pub features: OnDemand<Features>,
    pub settings: Settings,
    pub products: OnDemand<Table<Product>>,
    pub barcodes: OnDemand<Table<Barcode>>,
    pub units: OnDemand<Table<Unit>>,
    pub conversions: OnDemand<Conversions>,
    pub locations: OnDemand<Table<Location>>,
    pub stores: OnDemand<Table<Label<Store>>>,
    pub groups: OnDemand<Table<Label<Group>>>,
    pub lists: OnDemand<Table<Label<List>>>,
    /// Of all lists.
    pub items: OnDemand<Vec<Item>>,
    pub recipes: OnDemand<Table<Recipe>>,
    pub recipe_lines: OnDemand<RecipeLines>,
    pub sections: OnDemand<Table<Label<Section>>>,
    pub people: OnDemand<Table<Label<Person>>>,
    pub categories: OnDemand<Table<Label<Category>>>,
    pub chores: OnDemand<Table<Label>>,
    pub batteries: OnDemand<Table<Label>>,
    pub equipment: OnDemand<Table<Label>>,
    pub custom_entities: OnDemand<Table<Label<CustomEntity>>>,
    pub user_fields: OnDemand<Vec<UserField>>,
}

impl Master {
    pub fn due(&self, field: &str, typed: &str) -> Result<Date> {
        let due = self.clock.due(field, typed)?;
        if let Some(day) = self.clock.as_a_near_day(typed) {
            self.notes.warn(format!(
                "{} was taken as a month, ending {due}. If {day} was meant, undo this and send that.",
                typed.trim()
            ));
        }
        Ok(due)
    }

    pub fn is_freezer(&self, place: Option<Id<Location>>) -> bool {
        self.locations.by_id(place).is_some_and(|it| it.is_freezer)
    }
}

/// Data that is read from Grocy only if some rule looks at it. Until then it is empty and
/// remembers having been looked at, so that whatever was worked out from it is thrown away.
#[derive(Default)]
pub struct OnDemand<T> {
    value: Arc<T>,
    is_read: bool,
    /// Shared by all clones.
    is_wanted: Arc<AtomicBool>,
}

pub trait Demand {
    fn want(&self);
}

impl<T> Demand for OnDemand<T> {
    fn want(&self) {
        self.is_wanted.store(true, Ordering::Relaxed);
    }
}

impl<T> OnDemand<T> {
    pub fn is_missed(&self) -> bool {
        !self.is_read && self.is_wanted.load(Ordering::Relaxed)
    }
}

impl<T: Named> OnDemand<Table<T>> {
    // These look at the table only if there is something to look for.

    pub fn find_optional(&self, reference: Option<&str>) -> Result<Option<&T>> {
        reference.map(|reference| self.find_active(reference)).transpose()
    }

    pub fn by_id(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<&T> {
        let id = id.into()?;
        self.deref().by_id(id)
    }

    pub fn name_of(&self, id: impl Into<Option<Id<T::Of>>>) -> Option<String> {
        let id = id.into()?;
        self.deref().name_of(id)
    }
}

impl<T> From<T> for OnDemand<T> {
    fn from(value: T) -> Self {
        Self { value: Arc::new(value), is_read: true, is_wanted: Arc::default() }
    }
}

impl<T> Clone for OnDemand<T> {
    fn clone(&self) -> Self {
        let (value, is_wanted) = (Arc::clone(&self.value), Arc::clone(&self.is_wanted));
        Self { value, is_read: self.is_read, is_wanted }
    }
}

impl<T> Deref for OnDemand<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.want();
        &self.value
    }
}

impl<T: Clone> DerefMut for OnDemand<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.want();
        Arc::make_mut(&mut self.value)
    }
}

#[derive(Clone)]
pub struct UserField {
    pub id: Id,
    /// What Grocy calls the entity that it belongs to.
    pub owner: String,
    pub name: String,
    pub caption: String,
    pub kind: String,
    pub options: Vec<String>,
    pub is_required: bool,
    pub default: Option<String>,
}

impl UserField {
    pub fn holds_file(&self) -> bool {
        matches!(self.kind.as_str(), "file" | "image")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn only_a_look_at_unread_data_is_missed() {
        let master = Master::default();
        assert!(
            master.stores.name_of(None).is_none()
                && master.stores.find_optional(None).unwrap().is_none()
        );
        assert!(!master.stores.is_missed());
        assert!(master.clone().stores.is_empty());
        assert!(master.stores.is_missed());
        let read = household();
        assert!(!read.units.is_empty() && !read.units.is_missed());
    }
}

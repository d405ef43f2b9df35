//! The household's master data as one call knows it, with the rows that it plans laid over it.

use jiff::civil::{Date, Time};

use super::kinds::{Category, CustomEntity, Group, List, Person, Section, Store};
use super::kitchen::{Recipe, RecipeLines};
use super::shopping::Item;
use super::{
    Barcode, Conversions, Features, Label, Location, OnDemand, Product, Settings, Table, Unit,
};
use crate::notes::Notes;
use crate::problem::Result;
use crate::values::Id;
use crate::values::dates::{Clock, Looking};

#[derive(Clone, Default)]
pub struct Master {
    pub notes: Notes,
    /// The profile's usual shopping list.
    pub default_list: Option<Id<List>>,
    /// Those of [`Master::ADVISED`] that the tool does not take, and that no message may advise.
    pub lacked_arguments: Vec<&'static str>,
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
    pub const ADVISED: [&'static str; 2] = ["each", "create_missing"];

    pub fn may_advise(&self, argument: &str) -> bool {
        !self.lacked_arguments.contains(&argument)
    }

    pub fn due(&self, field: &str, typed: &str) -> Result<Date> {
        let due = self.clock.due(field, typed)?;
        if let Some(day) = self.clock.as_a_near_day(typed) {
            self.notes.warn(format!(
                "{} was taken as a month, ending {due}. If {day} was meant, undo this and send that.",
                typed.trim()
            ));
        }
        Ok(self.dated(typed, due))
    }

    /// A day to store, and the time if one was given.
    pub fn when(&self, field: &str, typed: &str, looking: Looking) -> Result<(Date, Option<Time>)> {
        let (day, time) = self.clock.read(field, typed, looking)?;
        Ok((self.dated(typed, day), time))
    }

    /// Warns if a day with no year was taken as almost a year away.
    pub fn dated(&self, typed: &str, taken: Date) -> Date {
        if let Some(near) = self.clock.in_the_near_year(typed).filter(|near| *near != taken) {
            // What was done cannot be dated ahead, so that day is no advice.
            let advice = match near > self.clock.today() {
                true => format!("Undo this if {near} was meant, which is still to come."),
                false => format!("If {near} was meant, undo this and send that."),
            };
            self.notes.warn(format!("{} was taken as {taken}. {advice}", typed.trim()));
        }
        taken
    }

    pub fn is_freezer(&self, place: Option<Id<Location>>) -> bool {
        self.locations.by_id(place).is_some_and(|it| it.is_freezer)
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

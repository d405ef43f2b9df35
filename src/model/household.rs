//! What a call knows of the household, with the rows that it plans to create laid over it.

use std::collections::BTreeMap;

use super::kinds::{Category, CustomEntity, Group, List, Person, Section, Store};
use super::kitchen::{Recipe, RecipeLines};
use super::{
    Barcode, Conversions, Coverage, Features, Label, Location, Named, Product, Settings, Table,
    Unit, names,
};
use crate::diagnostics::Diagnostics;
use crate::problem::{Code, Problem, Result};
use crate::values::dates::Clock;
use crate::values::{Exact, Id};

#[derive(Clone, Default)]
pub struct Household {
    pub notes: Diagnostics,
    /// The profile's usual shopping list.
    pub default_list: Option<Id<List>>,
    pub arguments: Arguments,
    /// The mark that the call passed.
    pub names_seen: Option<String>,

    // Every call loads these five.
    pub clock: Clock,
    pub features: Features,
    pub settings: Settings,
    pub units: Table<Unit>,
    pub locations: Table<Location>,

    // These grow with the years, so a call may load only the rows that it is about.
    pub products: Table<Product>,
    /// Says whose children are among `products`.
    pub families: Coverage,
    pub barcodes: Table<Barcode>,
    pub conversions: Conversions,
    pub recipes: Table<Recipe>,
    pub recipe_lines: RecipeLines,
    /// The amount of each product's latest purchase, if some is in stock and the call may count packs.
    pub last_amounts: BTreeMap<Id<Product>, Exact>,

    // These are loaded whole, by the calls that ask for them.
    pub stores: Table<Label<Store>>,
    pub groups: Table<Label<Group>>,
    pub lists: Table<Label<List>>,
    pub sections: Table<Label<Section>>,
    pub people: Table<Label<Person>>,
    pub categories: Table<Label<Category>>,
    pub chores: Table<Label>,
    pub batteries: Table<Label>,
    pub equipment: Table<Label>,
    pub custom_entities: Table<Label<CustomEntity>>,
    pub user_fields: Table<UserField>,
}

/// Which optional arguments the running tool takes. A message advises only those.
#[derive(Clone, Copy, Default)]
pub struct Arguments {
    pub each: bool,
    pub create_missing: bool,
}

impl Household {
    /// A locale such as pt_BR.
    pub fn language(&self) -> &str {
        let chosen = self.settings.language.as_deref().or(self.features.language.as_deref());
        chosen.unwrap_or("en")
    }

    /// Only the caller can tell that "huevos" are Eggs, and only if it has been shown the names.
    pub fn require_names_seen(&self) -> Result<()> {
        let is_fresh = |typed: &str| {
            [0, -1].iter().any(|days| {
                typed.trim().eq_ignore_ascii_case(&names::seen_mark(self.clock.in_days(*days)))
            })
        };
        if self.names_seen.as_deref().is_some_and(is_fresh)
            || self.products.current().all(|it| it.id.is_planned())
        {
            return Ok(());
        }
        let problem = Code::NamesNotSeen.because("This call would create a product.").with_advice(
            "First look for it among names, in any language, and use a stored name that means it. Repeat with names_seen.",
        );
        Err(Problem { names: Some(self.products.offered_names()), ..problem })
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

impl Named for UserField {
    type Of = ();

    fn id(&self) -> Id {
        self.id
    }

    fn name(&self) -> &str {
        &self.name
    }
}

impl UserField {
    pub fn holds_file(&self) -> bool {
        matches!(self.kind.as_str(), "file" | "image")
    }
}

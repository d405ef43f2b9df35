//! Loads the household for one call: the part that every call needs, and whole tables.
//!
//! `selection.rs` loads single products and recipes. The other files here add further reads.

use futures_util::future::OptionFuture;
use tokio::sync::OnceCell;

use super::columns::RECIPE;
use super::{Records, Row, settings, system};
use crate::catalog::{self, Entity};
use crate::client::Client;
use crate::diagnostics::Diagnostics;
use crate::model::kinds::{List, Person};
use crate::model::kitchen::RecipeLines;
use crate::model::{
    Arguments, Conversions, Coverage, Features, Household, Label, Named, Settings, Table, names,
};
use crate::problem::{Code, Result};
use crate::undo::memory::Memory;
use crate::values::Id;
use crate::values::dates::Clock;

/// Runs independent reads side by side, and binds each result to its name. All of them finish
/// even if one fails, so the requests that a call makes do not depend on timing.
macro_rules! together {
    ($($name:ident = $read:expr),+ $(,)?) => {
        // A `match` keeps the reads' temporary arguments alive.
        let ($($name,)+) = match ($($read,)+) {
            ($($name,)+) => tokio::join!(biased; $($name),+),
        };
        $(#[allow(unused_mut)] let mut $name = $name?;)+
    };
}
pub(crate) use together;

/// For a read that only some calls need. Without it, the result is empty.
pub async fn read_if<T: Default>(
    is_needed: bool,
    read: impl Future<Output = Result<T>>,
) -> Result<T> {
    if is_needed { read.await } else { Ok(T::default()) }
}

pub async fn read_any<T>(read: Option<impl Future<Output = Result<T>>>) -> Result<Option<T>> {
    OptionFuture::from(read).await.transpose()
}

/// All that a tool holds of the client. It can only read.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub(super) client: &'a Client,
    pub call: &'a Call<'a>,
}

/// What a call brings along, besides its arguments.
#[derive(Default)]
pub struct Call<'a> {
    pub notes: Diagnostics,
    pub default_list: Option<Id<List>>,
    pub arguments: Arguments,
    pub names_seen: Option<String>,
    /// The texts among its arguments that may name a record.
    pub words: Vec<String>,
    /// Only a server that outlives the call has one.
    pub memory: Option<&'a Memory>,
    /// Read once, for all the reads that need the date.
    pub time: OnceCell<Result<system::Time>>,
}

/// Tables to load whole, such as `&[&catalog::STORES]`. `PRODUCTS` come with their conversions,
/// and `INGREDIENTS` with the recipes that a recipe includes.
pub type Tables<'a> = &'a [&'static Entity];

/// The clock, the features and the settings.
pub struct Basics(Clock, Features, Settings);

impl Basics {
    pub fn complete(self, household: Household) -> Household {
        Household { clock: self.0, features: self.1, settings: self.2, ..household }
    }
}

/// Whatever shows or changes stock needs these.
pub const UNITS_AND_LOCATIONS: Tables<'static> = &[&catalog::UNITS, &catalog::LOCATIONS];

impl<'a> Loader<'a> {
    pub fn new(client: &'a Client, call: &'a Call<'a>) -> Self {
        Self { client, call }
    }

    pub fn instance_mark(self) -> String {
        self.client.instance_mark()
    }

    /// The clock, the settings, the units and the locations, and these tables.
    pub async fn household(self, tables: Tables<'_>) -> Result<Household> {
        self.household_of(&[tables, UNITS_AND_LOCATIONS].concat()).await
    }

    /// The basics and just these tables. Loading a product adds the units and the locations.
    pub async fn household_of(self, tables: Tables<'_>) -> Result<Household> {
        let mut household = self.unloaded_household();
        together!(basics = self.basics(), _tables = self.add_tables(&mut household, tables));
        Ok(basics.complete(household))
    }

    /// For reads that should not wait for the basics. It has no clock until those complete it.
    pub fn unloaded_household(self) -> Household {
        let Call { notes, default_list, arguments, names_seen, .. } = self.call;
        Household {
            units: unloaded(&catalog::UNITS, notes),
            locations: unloaded(&catalog::LOCATIONS, notes),
            notes: notes.clone(),
            default_list: *default_list,
            arguments: *arguments,
            names_seen: names_seen.clone(),
            products: unloaded(&catalog::PRODUCTS, notes),
            barcodes: unloaded(&catalog::BARCODES, notes),
            recipes: unloaded(&catalog::RECIPES, notes),
            stores: unloaded(&catalog::STORES, notes),
            groups: unloaded(&catalog::GROUPS, notes),
            lists: unloaded(&catalog::LISTS, notes),
            sections: unloaded(&catalog::SECTIONS, notes),
            people: unloaded(&catalog::PEOPLE, notes),
            user_fields: unloaded(&catalog::USER_FIELDS, notes),
            ..Household::default()
        }
    }

    pub async fn basics(self) -> Result<Basics> {
        together!(
            time = self.time(),
            config = system::features(self),
            settings = settings::read(self),
        );
        let ((features, week_start), zone_name) = (config, time.zone_name.clone());
        let features = Features { zone_name, clock_warning: time.warning, ..features };
        self.call.notes.mark_names_with(names::seen_mark(time.clock.today()));
        Ok(Basics(Clock { week_start, ..time.clock.clone() }, features, settings))
    }

    pub(super) async fn time(self) -> Result<&'a system::Time> {
        self.call.time.get_or_init(|| system::time(self)).await.as_ref().map_err(Clone::clone)
    }

    /// One that is loaded already costs nothing.
    pub async fn add_tables(self, to: &mut Household, tables: Tables<'_>) -> Result<()> {
        let has = |entity: &Entity| tables.contains(&entity);
        together!(
            _products = self.fill(&mut to.products, &catalog::PRODUCTS, tables),
            _conversions = self.fill_conversions(&mut to.conversions, has(&catalog::PRODUCTS)),
            _barcodes = self.fill(&mut to.barcodes, &catalog::BARCODES, tables),
            _recipes = self.fill(&mut to.recipes, &catalog::RECIPES, tables),
            _lines = self.fill_recipe_lines(&mut to.recipe_lines, has(&catalog::INGREDIENTS)),
            _stores = self.fill(&mut to.stores, &catalog::STORES, tables),
            _groups = self.fill(&mut to.groups, &catalog::GROUPS, tables),
            _lists = self.fill(&mut to.lists, &catalog::LISTS, tables),
            _sections = self.fill(&mut to.sections, &catalog::SECTIONS, tables),
            _people = self.fill_people(&mut to.people, has(&catalog::PEOPLE)),
            _categories = self.fill(&mut to.categories, &catalog::CATEGORIES, tables),
            _chores = self.fill(&mut to.chores, &catalog::CHORES, tables),
            _batteries = self.fill(&mut to.batteries, &catalog::BATTERIES, tables),
            _equipment = self.fill(&mut to.equipment, &catalog::EQUIPMENT, tables),
            _entities = self.fill(&mut to.custom_entities, &catalog::CUSTOM_ENTITIES, tables),
            _units = self.fill(&mut to.units, &catalog::UNITS, tables),
            _locations = self.fill(&mut to.locations, &catalog::LOCATIONS, tables),
            _fields = self.fill(&mut to.user_fields, &catalog::USER_FIELDS, tables),
        );
        if has(&catalog::PRODUCTS) {
            to.families = Coverage::Whole;
        }
        Ok(())
    }

    pub(super) async fn table<T: Named + From<Row> + Send>(
        self,
        entity: &'static Entity,
    ) -> Result<Table<T>> {
        let rows = self.all(Records::plain(entity).query()).await?;
        Ok(Table::new(entity.kind, rows).noting(&self.call.notes))
    }

    pub(super) async fn fill<T: Named + From<Row> + Send>(
        self,
        table: &mut Table<T>,
        entity: &'static Entity,
        wanted: Tables<'_>,
    ) -> Result<()> {
        if wanted.contains(&entity) && !table.coverage.is_whole() {
            *table = self.table(entity).await?;
        }
        Ok(())
    }

    async fn fill_conversions(self, conversions: &mut Conversions, is_wanted: bool) -> Result<()> {
        if is_wanted && !conversions.coverage.is_whole() {
            *conversions = Conversions::new(self.all(catalog::CONVERSIONS.rows()).await?);
        }
        Ok(())
    }

    async fn fill_recipe_lines(self, lines: &mut RecipeLines, is_wanted: bool) -> Result<()> {
        if is_wanted && !lines.coverage.is_whole() {
            // Most rows of hidden recipes have a negative id and can stay in Grocy.
            together!(
                ingredients = self.all(catalog::INGREDIENTS.rows().filter(RECIPE, ">", 0)),
                inclusions = self.all(catalog::INCLUSIONS.rows().filter(RECIPE, ">", 0)),
            );
            *lines = RecipeLines::new(ingredients, inclusions);
        }
        Ok(())
    }

    async fn fill_people(self, table: &mut Table<Label<Person>>, is_wanted: bool) -> Result<()> {
        if !is_wanted || table.coverage.is_whole() {
            return Ok(());
        }
        let people = match self.people().await {
            Err(problem) if problem.code == Code::Forbidden => {
                self.call.notes.warn("Only the key's own user is known. Grant it USERS_READ in Grocy to name other people.");
                Vec::from_iter(self.own_user().await?)
            }
            people => people?,
        };
        *table = Table::new(catalog::PEOPLE.kind, people).noting(&self.call.notes);
        Ok(())
    }
}

fn unloaded<T: Named>(entity: &Entity, notes: &Diagnostics) -> Table<T> {
    Table::unloaded(entity.kind).noting(notes)
}

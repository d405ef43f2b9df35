//! One call's view of the household: a reader, and the master data that has been read so far.

use futures_util::future::{BoxFuture, FutureExt, join_all};

use super::columns::RECIPE;
use super::memory::Memory;
use super::{Reader, Records, Row, settings, system, together};
use crate::catalog::{self, Entity};
use crate::model::kinds::{List, Person};
use crate::model::kitchen::RecipeLines;
use crate::model::shopping::{self, Item, Lists};
use crate::model::stock::Shelf;
use crate::model::{Conversions, Demand, Label, Master, Named, OnDemand, Table, products};
use crate::notes::Notes;
use crate::problem::{Code, Result};
use crate::values::{Exact, Id};

pub struct Home<'a> {
    pub grocy: Reader<'a>,
    /// Only a server that outlives the call has one.
    pub memory: Option<&'a Memory>,
    master: Master,
}

impl<'a> Home<'a> {
    pub fn new(grocy: Reader<'a>, notes: Notes, default_list: Option<Id<List>>) -> Self {
        Self { grocy, memory: None, master: Master { notes, default_list, ..Master::default() } }
    }

    pub fn notes(&self) -> Notes {
        self.master.notes.clone()
    }

    /// Runs a calculation on the master data. If that looked at something unread, it is read, and
    /// the calculation starts afresh; what it had noted or laid over the data is dropped.
    pub async fn work_out<T: Send>(
        &mut self,
        mut work: impl FnMut(&mut Master) -> Result<T> + Send,
    ) -> Result<T> {
        let mut outcome = None;
        self.until_all_is_read(&mut |master| outcome = Some(work(master))).await?;
        outcome.unwrap_or_else(|| Err(Code::bug("A calculation never ran.")))
    }

    /// Not generic, so that the binary holds it once and not for each calculation.
    async fn until_all_is_read(
        &mut self,
        work: &mut (dyn FnMut(&mut Master) + Send),
    ) -> Result<()> {
        self.check_nothing_missed()?;
        loop {
            let (noted, mut master) = (self.master.notes.so_far(), self.master.clone());
            work(&mut master);
            if self.reads().is_empty() {
                self.master = master;
                return Ok(());
            }
            drop(master);
            self.master.notes.restore(noted);
            join_all(self.reads()).await.into_iter().collect::<Result<()>>()?;
        }
    }

    /// Reads these at once, which saves [`Home::work_out`] from finding them one after the other.
    pub async fn read<const N: usize>(
        &mut self,
        pick: impl for<'m> Fn(&'m Master) -> [&'m dyn Demand; N] + Send + Sync,
    ) -> Result<()> {
        self.until_all_is_read(&mut |master| pick(master).into_iter().for_each(Demand::want)).await
    }

    /// For code that runs while rows stream past, and so cannot start afresh. All that it looks
    /// at must have been read.
    pub fn master(&self) -> &Master {
        &self.master
    }

    pub fn check_nothing_missed(&mut self) -> Result<()> {
        match self.reads().is_empty() {
            true => Ok(()),
            false => Err(Code::bug("The call used data that it had not read.")),
        }
    }

    /// The stock of the products that these references name, and of their children.
    pub async fn shelf_of(&mut self, references: &[&str]) -> Result<Shelf> {
        self.read(|it| [&it.products, &it.units]).await?;
        let families = |master: &mut Master| {
            let named = references.iter().filter_map(|it| products::peek(master, it));
            Ok(named
                .flat_map(|picked| products::with_children(master, picked.product.id))
                .collect::<Vec<_>>())
        };
        let products = self.work_out(families).await?;
        self.grocy.shelf(&products).await
    }

    /// The list named, or else the usual one, with all its items.
    pub async fn list(&mut self, reference: Option<&str>) -> Result<(Label<List>, Vec<Item>)> {
        self.read(|it| [&it.products, &it.units, &it.lists]).await?;
        let list = shopping::list(&self.master, reference)?.clone();
        let items = self.grocy.items(list.id).await?;
        Ok((list, items))
    }

    /// The list named, or else all of them.
    pub async fn lists(&mut self, reference: Option<&str>) -> Result<Lists> {
        self.read(|it| [&it.products, &it.units, &it.lists]).await?;
        let chosen = shopping::list(&self.master, reference)?.id;
        self.grocy.lists(chosen, reference.is_some()).await
    }

    /// One read for each thing that was looked at and is not there.
    fn reads(&mut self) -> Vec<BoxFuture<'_, Result<()>>> {
        let (grocy, it) = (self.grocy, &mut self.master);
        let (notes, own) = (&it.notes, &mut it.settings);
        let flag = |name| move || settings::read(grocy, name, false);
        let reads = [
            fill(&mut it.clock, move || async move { Ok(system::time(grocy).await?.clock) }),
            fill(&mut it.features, move || system::features(grocy)),
            fill(&mut own.due_soon_days, move || settings::read(grocy, "stock_due_soon_days", 5)),
            fill(&mut own.presets, move || settings::presets(grocy)),
            fill(&mut own.self_filling_list, move || settings::self_filling_list(grocy)),
            fill(&mut own.consume_amount, move || {
                settings::read(grocy, "stock_default_consume_amount", Exact::ONE)
            }),
            fill(&mut own.rounds_list_up, flag("shopping_list_round_up")),
            fill(&mut own.logs_chores_when_done, flag("chores_overview_swap_tracking_buttons")),
            fill(
                &mut own.warns_of_earlier_due,
                flag("show_warning_on_purchase_when_due_date_is_earlier_than_next"),
            ),
            fill(&mut it.people, move || people(grocy, notes)),
            fill(&mut it.items, move || grocy.all(catalog::SHOPPING_ITEMS.rows())),
            fill(&mut it.recipe_lines, move || recipe_lines(grocy)),
            fill(&mut it.user_fields, move || grocy.all(catalog::USER_FIELDS.rows())),
            fill(&mut it.conversions, move || async move {
                grocy.all(catalog::CONVERSIONS.rows()).await.map(Conversions::new)
            }),
            fill_table(&mut it.products, grocy, notes, &catalog::PRODUCTS),
            fill_table(&mut it.barcodes, grocy, notes, &catalog::BARCODES),
            fill_table(&mut it.units, grocy, notes, &catalog::UNITS),
            fill_table(&mut it.locations, grocy, notes, &catalog::LOCATIONS),
            fill_table(&mut it.stores, grocy, notes, &catalog::STORES),
            fill_table(&mut it.groups, grocy, notes, &catalog::GROUPS),
            fill_table(&mut it.lists, grocy, notes, &catalog::LISTS),
            fill_table(&mut it.recipes, grocy, notes, &catalog::RECIPES),
            fill_table(&mut it.sections, grocy, notes, &catalog::SECTIONS),
            fill_table(&mut it.categories, grocy, notes, &catalog::CATEGORIES),
            fill_table(&mut it.chores, grocy, notes, &catalog::CHORES),
            fill_table(&mut it.batteries, grocy, notes, &catalog::BATTERIES),
            fill_table(&mut it.equipment, grocy, notes, &catalog::EQUIPMENT),
            fill_table(&mut it.custom_entities, grocy, notes, &catalog::CUSTOM_ENTITIES),
        ];
        reads.into_iter().flatten().collect()
    }
}

fn fill<'a, T: Send + Sync, F: Future<Output = Result<T>> + Send + 'a>(
    data: &'a mut OnDemand<T>,
    read: impl FnOnce() -> F,
) -> Option<BoxFuture<'a, Result<()>>> {
    data.is_missed().then(|| read().map(|read| read.map(|value| *data = value.into())).boxed())
}

fn fill_table<'a, T: Named + From<Row> + Send + Sync>(
    table: &'a mut OnDemand<Table<T>>,
    grocy: Reader<'a>,
    notes: &'a Notes,
    entity: &'static Entity,
) -> Option<BoxFuture<'a, Result<()>>> {
    fill(table, move || async move {
        Ok(Table::new(entity.singular, grocy.all(Records::plain(entity).query()).await?)
            .noting(notes))
    })
}

async fn people(grocy: Reader<'_>, notes: &Notes) -> Result<Table<Label<Person>>> {
    let people = match grocy.people().await {
        Err(problem) if problem.code == Code::Forbidden => {
            notes.warn("Only the key's own user is known. Grant it USERS_READ in Grocy to name other people.");
            Vec::from_iter(grocy.own_user().await?)
        }
        people => people?,
    };
    Ok(Table::new("person", people).noting(notes))
}

async fn recipe_lines(grocy: Reader<'_>) -> Result<RecipeLines> {
    // Most rows of hidden recipes have a negative id and can stay in Grocy.
    let of_real_recipes = |entity: &Entity| entity.rows().filter(RECIPE, ">", 0);
    together!(
        ingredients = grocy.all(of_real_recipes(&catalog::INGREDIENTS)),
        inclusions = grocy.all(of_real_recipes(&catalog::INCLUSIONS)),
    );
    Ok(RecipeLines::new(ingredients, inclusions))
}

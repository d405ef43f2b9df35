//! The requests for the master data that a calculation has looked at.

use futures_util::future::{BoxFuture, FutureExt};

use super::columns::{BARCODE, ID, NAME, PARENT, PRODUCT, RECIPE};
use super::patterns::Extent;
use super::{Query, Reader, Records, Row, settings, system, together};
use crate::catalog::{self, Entity};
use crate::model::kinds::Person;
use crate::model::kitchen::RecipeLines;
use crate::model::shopping::Item;
use crate::model::{Conversions, Gather, Label, Master, Missed, Named, OnDemand, Part, Table};
use crate::notes::Notes;
use crate::problem::{Code, Result};
use crate::values::{Exact, Id};

/// Beyond so many parts, the whole table takes no more requests.
const MOST_PARTS: usize = 2 * Query::MOST_IDS;

type Read<'a, T = ()> = BoxFuture<'a, Result<T>>;

pub(super) fn narrow(master: &mut Master) {
    fn empty<T: Named>(entity: &Entity, notes: &Notes) -> Table<T> {
        Table::new(entity.singular, []).noting(notes)
    }
    master.products.read_in_parts(empty(&catalog::PRODUCTS, &master.notes));
    master.barcodes.read_in_parts(empty(&catalog::BARCODES, &master.notes));
    master.recipes.read_in_parts(empty(&catalog::RECIPES, &master.notes));
    master.conversions.read_in_parts(Conversions::default());
    master.recipe_lines.read_in_parts(RecipeLines::default());
    master.items.read_in_parts(Vec::new());
}

/// One for each thing that was looked at and is not there.
pub(super) fn reads<'a>(grocy: Reader<'a>, it: &'a mut Master) -> Vec<Read<'a>> {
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
        fill_in_parts(&mut it.items, move |parts| items(grocy, parts).boxed()),
        fill_in_parts(&mut it.recipe_lines, move |parts| recipe_lines(grocy, parts).boxed()),
        fill(&mut it.user_fields, move || grocy.all(catalog::USER_FIELDS.rows())),
        fill_in_parts(&mut it.conversions, move |parts| conversions(grocy, parts).boxed()),
        fill_large_table(&mut it.products, grocy, notes, &catalog::PRODUCTS),
        fill_large_table(&mut it.barcodes, grocy, notes, &catalog::BARCODES),
        fill_table(&mut it.units, grocy, notes, &catalog::UNITS),
        fill_table(&mut it.locations, grocy, notes, &catalog::LOCATIONS),
        fill_table(&mut it.stores, grocy, notes, &catalog::STORES),
        fill_table(&mut it.groups, grocy, notes, &catalog::GROUPS),
        fill_table(&mut it.lists, grocy, notes, &catalog::LISTS),
        fill_large_table(&mut it.recipes, grocy, notes, &catalog::RECIPES),
        fill_table(&mut it.sections, grocy, notes, &catalog::SECTIONS),
        fill_table(&mut it.categories, grocy, notes, &catalog::CATEGORIES),
        fill_table(&mut it.chores, grocy, notes, &catalog::CHORES),
        fill_table(&mut it.batteries, grocy, notes, &catalog::BATTERIES),
        fill_table(&mut it.equipment, grocy, notes, &catalog::EQUIPMENT),
        fill_table(&mut it.custom_entities, grocy, notes, &catalog::CUSTOM_ENTITIES),
    ];
    reads.into_iter().flatten().collect()
}

fn fill<'a, T: Send + Sync, F: Future<Output = Result<T>> + Send + 'a>(
    data: &'a mut OnDemand<T>,
    read: impl FnOnce() -> F,
) -> Option<Read<'a>> {
    data.missed().map(|_| read().map(|read| read.map(|value| *data = value.into())).boxed())
}

fn fill_table<'a, T: Named + From<Row> + Send + Sync>(
    table: &'a mut OnDemand<Table<T>>,
    grocy: Reader<'a>,
    notes: &'a Notes,
    entity: &'static Entity,
) -> Option<Read<'a>> {
    fill(table, move || whole_table(grocy, notes, entity))
}

async fn whole_table<T: Named + From<Row> + Send>(
    grocy: Reader<'_>,
    notes: &Notes,
    entity: &'static Entity,
) -> Result<Table<T>> {
    Ok(Table::new(entity.singular, grocy.all(Records::plain(entity).query()).await?).noting(notes))
}

/// `read` gets the parts, or `None` for the whole. It answers `None` if only the whole will do.
fn fill_in_parts<'a, T: Clone + Gather + Send + Sync>(
    data: &'a mut OnDemand<T>,
    read: impl Fn(Option<Vec<Part>>) -> Read<'a, Option<T>> + Send + 'a,
) -> Option<Read<'a>> {
    let missed = data.missed()?;
    let read = async move {
        if let Missed::Parts(parts) = &missed
            && parts.len() <= MOST_PARTS
            && let Some(rows) = read(Some(parts.iter().cloned().collect())).await?
        {
            data.supply(missed, rows);
            return Ok(());
        }
        let whole = read(None).await?.ok_or_else(|| Code::bug("A table was not read."))?;
        data.supply(Missed::Whole, whole);
        Ok(())
    };
    Some(read.boxed())
}

fn fill_large_table<'a, T: Named + From<Row> + Clone + Send + Sync>(
    table: &'a mut OnDemand<Table<T>>,
    grocy: Reader<'a>,
    notes: &'a Notes,
    entity: &'static Entity,
) -> Option<Read<'a>> {
    let read = move |parts: Option<Vec<Part>>| async move {
        let Some(parts) = parts else { return whole_table(grocy, notes, entity).await.map(Some) };
        let rows = rows_of(grocy, entity, &parts).await?;
        Ok(rows.map(|rows| Table::new(entity.singular, rows.into_iter().map(T::from))))
    };
    fill_in_parts(table, move |parts| read(parts).boxed())
}

async fn rows_of(
    grocy: Reader<'_>,
    entity: &'static Entity,
    parts: &[Part],
) -> Result<Option<Vec<Row>>> {
    let query = Records::plain(entity).query();
    let (name, owner) =
        if *entity == catalog::BARCODES { (BARCODE.0, PRODUCT.0) } else { (NAME.0, PARENT.0) };
    let ids = parts.iter().filter_map(|it| if let Part::Id(id) = it { Some(*id) } else { None });
    let mut by_ids = query.clone().among(ID.0, &ids.collect::<Vec<_>>());
    by_ids.extend(query.clone().among(owner, &owners(parts)));
    together!(
        by_ids = grocy.all_of::<Row>(by_ids),
        by_names = grocy.named_in(query, (name, Extent::Whole), parts)
    );
    Ok(by_names.map(|rows| [rows, by_ids].concat()))
}

fn owners(parts: &[Part]) -> Vec<Id> {
    parts.iter().filter_map(|it| if let Part::Of(id) = it { Some(*id) } else { None }).collect()
}

/// The rows that belong to these parts by `column`, or all.
fn belonging(all: Query, column: &'static str, parts: Option<&[Part]>) -> Vec<Query> {
    parts.map_or(vec![all.clone()], |parts| all.among(column, &owners(parts)))
}

async fn items(grocy: Reader<'_>, parts: Option<Vec<Part>>) -> Result<Option<Vec<Item>>> {
    let rows = belonging(catalog::SHOPPING_ITEMS.rows(), PRODUCT.0, parts.as_deref());
    grocy.all_of(rows).await.map(Some)
}

async fn conversions(grocy: Reader<'_>, parts: Option<Vec<Part>>) -> Result<Option<Conversions>> {
    let all = catalog::CONVERSIONS.rows();
    let query = match parts.as_deref().map(owners) {
        None => all,
        Some(products) if products.len() > Query::MOST_IDS => return Ok(None),
        // The empty choice matches the global ones, which have no product.
        Some(products) => {
            let choices: String = products.iter().map(|id| format!("{id}|")).collect();
            all.filter(PRODUCT, "§", format!("^({choices})$"))
        }
    };
    Ok(Some(Conversions::new(grocy.all(query).await?)))
}

async fn recipe_lines(grocy: Reader<'_>, parts: Option<Vec<Part>>) -> Result<Option<RecipeLines>> {
    // Most rows of hidden recipes have a negative id and can stay in Grocy.
    let rows = |entity: &Entity| {
        belonging(entity.rows().filter(RECIPE, ">", 0), RECIPE.0, parts.as_deref())
    };
    together!(
        ingredients = grocy.all_of(rows(&catalog::INGREDIENTS)),
        inclusions = grocy.all_of(rows(&catalog::INCLUSIONS)),
    );
    Ok(Some(RecipeLines::new(ingredients, inclusions)))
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

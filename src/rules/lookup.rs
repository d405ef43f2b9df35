//! Finding an entity by its name, and one of its records by whatever it goes by.

use serde::Serialize;

use super::fields;
use crate::catalog::{self, ENTITIES, Kind, OTHER_TABLES};
use crate::grocy::columns::{PRODUCT, PURCHASED, USER_VALUES};
use crate::grocy::{CUSTOM_PREFIX, Home, Records, Row, arrivals, directory, not_done, together};
use crate::model::stock::{Booking, Entry};
use crate::model::{Brief, Demand, Label, Master, Table, names, products};
use crate::problem::{Code, Result, invalid};
use crate::values::Id;
use crate::values::text::{clipped, keyword, quoted};

#[derive(Serialize)]
struct Candidate<'a> {
    name: &'a str,
}

/// An entity by the name that the tools give it.
pub fn entity_named(master: &Master, typed: &str) -> Result<Records> {
    let word = keyword(typed);
    if let Some(entity) = catalog::entity(&word) {
        return Ok(Records::plain(entity));
    }
    if let Some(custom) =
        master.custom_entities.by_id_or_name(typed.trim().trim_start_matches(CUSTOM_PREFIX))?
    {
        return Ok(Records::custom(custom));
    }
    if let Some(entity) = catalog::entity_alias(&word) {
        return Ok(Records::plain(entity));
    }
    if let Some((_, _, why)) = OTHER_TABLES.iter().find(|(name, ..)| *name == word) {
        return Err(invalid(format!("The record tools do not reach {word}: {why}.")));
    }
    let customs = master.custom_entities.iter().map(|custom| custom.name.as_str());
    let all: Vec<&str> = ENTITIES.iter().map(|entity| entity.name).chain(customs).collect();
    let near = names::near_words(&word, &all).into_iter().take(5).map(|name| Candidate { name });
    let message = format!(
        "{} is no entity. record_fields lists them; accounts, keys and permissions are never among them.",
        quoted(typed)
    );
    Err(invalid(message).with("candidates", near.collect::<Vec<_>>()))
}

/// Also reads the names of all that its fields refer to, so that its rows can be shown as they come.
pub async fn open(home: &mut Home<'_>, typed: &str) -> Result<Records> {
    let records = home.work_out(|master| entity_named(master, typed)).await?;
    home.work_out(|master| Ok(ready(master, records.clone()))).await
}

/// Before [`open`], in a call about one record. Of the tables that grow, it may then show only what
/// [`find`] gave or [`look_at`] has seen.
pub async fn narrow_to_one(home: &mut Home<'_>, typed: &str) -> Result<()> {
    let everyday = [&catalog::PRODUCTS, &catalog::ENTRIES, &catalog::MEALS, &catalog::CHORES];
    let entity = |master: &mut Master| Ok(entity_named(master, typed).ok().map(|it| it.entity));
    if home.foresee(entity).await?.is_some_and(|it| everyday.contains(&it)) {
        home.narrow();
    }
    Ok(())
}

/// At all that it takes to show this row, and to undo an edit of it.
pub fn look_at(master: &Master, records: &Records, row: &Row) {
    for field in records.entity.fields {
        if let (Kind::Reference(target, _), Some(id)) = (field.kind, row.cell(field.name)) {
            directory(master, target).map(|it| it.has(id));
        }
    }
    master.products.by_id(Some(row.id()).filter(|_| *records.entity == catalog::PRODUCTS));
}

/// The part of [`open`] that looks at the master data.
pub fn ready(master: &Master, records: Records) -> Records {
    for field in records.entity.fields {
        match field.kind {
            Kind::Reference(target, _) => {
                directory(master, target).into_iter().for_each(|it| it.want_at_hand())
            }
            Kind::Person | Kind::People => master.people.want(),
            Kind::Amount(_) => {
                master.products.at_hand();
                master.units.want();
            }
            _ => {}
        }
    }
    records.with_user_fields(master)
}

pub fn label(master: &Master, records: &Records, row: &Row) -> String {
    let of_field = |name: &&str| match records.entity.field(name)?.kind {
        Kind::Reference(target, _) => directory(master, target)?.name(row.cell(name)?),
        _ => row.text(name),
    };
    let of_custom = || {
        let values = row.value(USER_VALUES);
        let texts = records.user_fields.iter().filter(|field| field.kind == "text-single-line");
        ["name", "title"]
            .into_iter()
            .chain(texts.map(|it| it.name.as_str()))
            .find_map(|name| values.text(name))
    };
    let label = records.entity.known_by.iter().find_map(of_field).or_else(of_custom);
    label.unwrap_or_else(|| row.id::<()>().number().map(|id| format!("#{id}")).unwrap_or_default())
}

pub fn brief(master: &Master, records: &Records, row: &Row) -> Brief {
    Brief { id: row.id(), name: clipped(&label(master, records, row), 200) }
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Loose,
    Strict,
}

pub async fn find(home: &mut Home<'_>, records: &Records, reference: &str) -> Result<Row> {
    find_by(Matching::Loose, home, records, reference).await
}

/// With no loose step, for what deletes or merges.
pub async fn find_strictly(home: &mut Home<'_>, records: &Records, reference: &str) -> Result<Row> {
    find_by(Matching::Strict, home, records, reference).await
}

async fn find_by(
    matching: Matching,
    home: &mut Home<'_>,
    records: &Records,
    reference: &str,
) -> Result<Row> {
    let id = match names::explicit_id(reference) {
        Some(id) => id,
        None if *records.entity == catalog::PRODUCTS => {
            let find = match matching {
                Matching::Loose => products::find,
                Matching::Strict => products::find_strictly,
            };
            home.work_out(|master| Ok(find(master, reference)?.product.id.cast())).await?
        }
        None if *records.entity == catalog::UNITS => {
            home.work_out(|master| unit(matching, master, reference)).await?
        }
        None if *records.entity == catalog::ENTRIES
            && let Some(id) = entry_by_age(home, reference).await? =>
        {
            id
        }
        None => by_label(matching, home, records, reference).await?,
    };
    let row = records.by_ids(home.grocy, &[id]).await?.pop();
    let row = row
        .filter(|row| !records.hides(home.master(), row))
        .ok_or_else(|| names::missing(records.entity.singular, id))?;
    home.look(|master| look_at(master, records, &row)).await?;
    Ok(row)
}

/// A unit's plural and symbol are its own names, so they hold for deleting too.
fn unit(matching: Matching, master: &Master, reference: &str) -> Result<Id> {
    let noted = master.notes.so_far();
    let unit = master.units.find_unit(reference)?;
    if matching == Matching::Strict && master.notes.so_far().matched != noted.matched {
        master.notes.restore(noted);
        return Ok(master.units.find_strictly(reference)?.id.cast());
    }
    Ok(unit.id.cast())
}

/// "newest Bread" or "oldest Bread", by the day of purchase.
async fn entry_by_age(home: &mut Home<'_>, reference: &str) -> Result<Option<Id>> {
    let Some((age, name)) = reference.trim().split_once(' ') else { return Ok(None) };
    let is_newest = match age.to_lowercase().as_str() {
        "newest" => true,
        "oldest" => false,
        _ => return Ok(None),
    };
    let product = home.work_out(|master| match master.products.namesakes(reference).is_empty() {
        true => Ok(Some(products::find(master, name)?.product.id)),
        false => Ok(None),
    });
    let Some(product) = product.await? else { return Ok(None) };
    let shelf = home.grocy.shelf(&[product]).await?;
    let days = shelf.entries(product).map(|entry| entry.purchased);
    let Some(day) = (if is_newest { days.max() } else { days.min() }) else { return Ok(None) };
    let tied: Vec<_> = shelf.entries(product).filter(|entry| entry.purchased == day).collect();
    // Splitting an entry gives it a new id, so only the journal has the order within a day.
    let of_day = day.map(|day| arrivals().is(PRODUCT, product).is(PURCHASED, day));
    let rows: Vec<Booking> =
        home.grocy.all_of(Vec::from_iter(of_day.filter(|_| tied.len() > 1))).await?;
    let booked = |entry: &Entry| {
        let is_its = |row: &&Booking| {
            row.is_addition()
                && !row.is_undone
                && (row.price, row.store) == (entry.price, entry.store)
        };
        let alike = || rows.iter().filter(is_its);
        alike().rfind(|row| row.due == entry.due).or(alike().next_back()).map(|row| row.id)
    };
    // An edit can leave an entry like no purchase. Then the ids are the best there is.
    let is_known = tied.iter().all(|entry| booked(entry).is_some());
    let ages = tied.iter().map(|entry| (booked(entry).filter(|_| is_known), entry.id));
    Ok(if is_newest { ages.max() } else { ages.min() }.map(|(_, id)| id.cast()))
}

async fn by_label(
    matching: Matching,
    home: &mut Home<'_>,
    records: &Records,
    reference: &str,
) -> Result<Id> {
    let (grocy, notes) = (home.grocy, home.notes());
    let labelled = |master: &Master, row: Row| {
        (!records.hides(master, &row))
            .then(|| Label { name: label(master, records, &row), ..Label::from(row) })
    };
    let find_among = |labels: Vec<Label>| {
        let labels = Table::new(records.entity.singular, labels).noting(&notes);
        match matching {
            Matching::Loose => labels.find(reference).cloned(),
            Matching::Strict => labels.find_strictly(reference).cloned(),
        }
    };
    // Done rows pile up for years. Only one of that very name can beat an open one.
    if records.can_be_done() {
        let (is_task, named) = (*records.entity == catalog::TASKS, [reference]);
        together!(
            open = grocy.all::<Row>(not_done(records.entity)),
            done = grocy.done_tasks(if is_task { &named } else { &[] })
        );
        home.look(|master| open.iter().for_each(|row| look_at(master, records, row))).await?;
        let (noted, rows) = (notes.so_far(), open.into_iter().chain(done));
        let found = find_among(rows.filter_map(|row| labelled(home.master(), row)).collect());
        match found.ok().filter(|it| is_task || names::fold(&it.name) == names::fold(reference)) {
            Some(label) => return Ok(label.id),
            None => notes.restore(noted),
        }
    }
    home.look(|master| want_every_label(master, records)).await?;
    let (master, query) = (home.master(), records.query().abreast());
    let found = find_among(records.select(grocy, query, |row| labelled(master, row)).await?);
    match found.map(|label| label.id) {
        // Candidates of one name are told apart by their fields.
        Err(problem) if problem.code == Code::AmbiguousName => {
            let ids: Vec<Id> = problem.candidate_ids().into_iter().map(Id::stored).collect();
            let Ok(rows) = records.by_ids(grocy, &ids).await else { return Err(problem) };
            home.look(|master| rows.iter().for_each(|row| look_at(master, records, row))).await?;
            let detailed = rows.iter().map(|it| fields::named_summary(home.master(), records, it));
            Err(problem.with("candidates", detailed.collect::<Vec<_>>()))
        }
        found => found,
    }
}

/// The tables that its records take their names from.
fn want_every_label(master: &Master, records: &Records) {
    for field in records.entity.known_by.iter().filter_map(|name| records.entity.field(name)) {
        if let Kind::Reference(target, _) = field.kind {
            directory(master, target).into_iter().for_each(|it| it.want());
        }
    }
}

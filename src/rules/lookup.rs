//! Finding an entity by its name, and one of its records by whatever it goes by.

use serde::Serialize;

use super::by_age::{self, Aged};
use super::{fields, stock_entry};
use crate::catalog::Entity;
use crate::catalog::{self, ENTITIES, Kind, OTHER_TABLES};
use crate::grocy::columns::{DAY, USER_VALUES};
use crate::grocy::{CUSTOM_PREFIX, Loader, Records, Row, directory, not_done, together};
use crate::model::kitchen::Meal;
use crate::model::{Brief, Household, Label, Table, names, products};
use crate::problem::{Code, Result, invalid};
use crate::values::Id;
use crate::values::dates::Looking;
use crate::values::text::{clipped, keyword, quoted};

#[derive(Serialize)]
struct Candidate<'a> {
    name: &'a str,
}

/// An entity by the name that the tools give it.
pub fn entity_named(household: &Household, typed: &str) -> Result<Records> {
    let word = keyword(typed);
    if let Some(entity) = catalog::entity(&word) {
        return Ok(Records::plain(entity));
    }
    if let Some(custom) =
        household.custom_entities.by_id_or_name(typed.trim().trim_start_matches(CUSTOM_PREFIX))?
    {
        return Ok(Records::custom(custom));
    }
    if let Some(entity) = catalog::entity_alias(&word) {
        return Ok(Records::plain(entity));
    }
    if let Some((_, _, why)) = OTHER_TABLES.iter().find(|(name, ..)| *name == word) {
        return Err(invalid(format!("The record tools do not reach {word}: {why}.")));
    }
    let customs = household.custom_entities.iter().map(|custom| custom.name.as_str());
    let all: Vec<&str> = ENTITIES.iter().map(|entity| entity.name).chain(customs).collect();
    let near = names::near_words(&word, &all).into_iter().take(5).map(|name| Candidate { name });
    let message = format!(
        "{} is no entity. record_fields lists them; accounts, keys and permissions are never among them.",
        quoted(typed)
    );
    Err(invalid(message).with("candidates", near.collect::<Vec<_>>()))
}

/// With its user fields.
pub fn records_named(household: &Household, typed: &str) -> Result<Records> {
    Ok(entity_named(household, typed)?.with_user_fields(household))
}

/// What it takes to find the entity of this name, and to show its records.
pub fn tables_to_show(typed: &str) -> Vec<&'static Entity> {
    let word = keyword(typed);
    match catalog::entity(&word) {
        Some(entity) => referred_to(entity),
        // A custom entity's name beats an alias.
        None => {
            let entity = catalog::entity_alias(&word).unwrap_or(&catalog::CUSTOM);
            [referred_to(entity), vec![&catalog::CUSTOM_ENTITIES]].concat()
        }
    }
}

/// The same, for a call that names records. A product can also be named by a barcode.
pub fn tables_to_find(typed: &str) -> Vec<&'static Entity> {
    let mut tables = tables_to_show(typed);
    if tables.contains(&&catalog::PRODUCTS) {
        tables.push(&catalog::BARCODES);
    }
    tables
}

/// The same, and what the entity's rules look at.
pub fn tables_to_change(typed: &str) -> Vec<&'static Entity> {
    let word = keyword(typed);
    let entity = catalog::entity(&word).or_else(|| catalog::entity_alias(&word));
    [tables_to_find(typed), entity.map(super::tables).unwrap_or_default()].concat()
}

/// The tables that this entity's fields refer to, and the user fields.
pub fn referred_to(entity: &Entity) -> Vec<&'static Entity> {
    let targets = entity.fields.iter().filter_map(|field| match field.kind {
        Kind::Reference(target, _) => catalog::entity(target),
        Kind::Person | Kind::People => Some(&catalog::PEOPLE),
        _ => None,
    });
    targets.chain([&catalog::USER_FIELDS]).collect()
}

/// The tables that [`label`] looks at.
pub fn named_after(entity: &Entity) -> Vec<&'static Entity> {
    let target = |name: &&str| match entity.field(name)?.kind {
        Kind::Reference(target, _) => catalog::entity(target),
        _ => None,
    };
    entity.known_by.iter().filter_map(target).collect()
}

pub fn label(household: &Household, records: &Records, row: &Row) -> String {
    let of_field = |name: &&str| match records.entity.field(name)?.kind {
        Kind::Reference(target, _) => directory(household, target)?.name(row.cell(name)?),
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

pub fn brief(household: &Household, records: &Records, row: &Row) -> Brief {
    Brief { id: row.id(), name: clipped(&label(household, records, row), 200) }
}

#[derive(Clone, Copy, PartialEq)]
enum Matching {
    Loose,
    /// As loose, and a purchase that is used up is found too.
    ToEdit,
    Strict,
}

pub async fn find_to_edit(
    grocy: Loader<'_>,
    household: &Household,
    records: &Records,
    reference: &str,
) -> Result<Row> {
    find_by(Matching::ToEdit, grocy, household, records, reference).await
}

pub async fn find(
    grocy: Loader<'_>,
    household: &Household,
    records: &Records,
    reference: &str,
) -> Result<Row> {
    find_by(Matching::Loose, grocy, household, records, reference).await
}

/// With no loose step, for what deletes or merges.
pub async fn find_strictly(
    grocy: Loader<'_>,
    household: &Household,
    records: &Records,
    reference: &str,
) -> Result<Row> {
    find_by(Matching::Strict, grocy, household, records, reference).await
}

async fn find_by(
    matching: Matching,
    grocy: Loader<'_>,
    household: &Household,
    records: &Records,
    reference: &str,
) -> Result<Row> {
    let id = match names::explicit_id(reference) {
        Some(id) => id,
        None if *records.entity == catalog::PRODUCTS => {
            let find = match matching {
                Matching::Loose | Matching::ToEdit => products::find,
                Matching::Strict => products::find_strictly,
            };
            find(household, reference)?.product.id.cast()
        }
        None if *records.entity == catalog::UNITS => match matching {
            Matching::Loose | Matching::ToEdit => household.units.find_unit(reference)?.id.cast(),
            Matching::Strict => household.units.find_unit_strictly(reference)?.id.cast(),
        },
        None if *records.entity == catalog::ENTRIES
            && let Some(aged) = by_age::entry(grocy, household, reference).await? =>
        {
            match aged {
                Aged::Entry(id) => id,
                Aged::UsedUp(purchase) if matching == Matching::ToEdit => {
                    return Ok(stock_entry::of_used_up(&purchase));
                }
                Aged::UsedUp(_) => {
                    return Err(Code::Conflict.because(
                        "The newest purchase is used up, so it has no entry. For an older one, give its entry's id from product_get.",
                    ));
                }
            }
        }
        None if *records.entity == catalog::MEALS
            && let Some(id) = meal_by_day(grocy, household, records, reference).await? =>
        {
            id
        }
        None => by_label(matching, grocy, household, records, reference).await?,
    };
    let row = records.by_ids(grocy, &[id]).await?.pop();
    row.filter(|row| !records.hides(household, row))
        .ok_or_else(|| names::missing(records.entity.kind, id))
}

async fn meal_by_day(
    grocy: Loader<'_>,
    household: &Household,
    records: &Records,
    reference: &str,
) -> Result<Option<Id>> {
    let Some(day) = Meal::day_named(household, reference, Looking::Ahead) else { return Ok(None) };
    let nearer = Meal::nearer_day(household, reference, day);
    together!(
        rows = grocy.all::<Row>(records.query().is(DAY, day)),
        others = grocy.among::<Meal, _>(not_done(&catalog::MEALS), DAY, nearer.as_slice()),
    );
    if let Some(other) = others.first() {
        return if rows.is_empty() && others.len() == 1 {
            Ok(Some(other.id.cast()))
        } else {
            Err(other.ask_which_week(day))
        };
    }
    if rows.len() > 1 {
        let candidates = rows.iter().map(|it| fields::named_summary(household, records, it));
        return Err(Code::AmbiguousName
            .because(format!("Several meals are planned for {day}. Give one's \"#id\"."))
            .with("candidates", Vec::from_iter(candidates)));
    }
    Ok(rows.first().map(Row::id))
}

async fn by_label(
    matching: Matching,
    grocy: Loader<'_>,
    household: &Household,
    records: &Records,
    reference: &str,
) -> Result<Id> {
    let labelled = |row: Row| {
        (!records.hides(household, &row))
            .then(|| Label::<()> { name: label(household, records, &row), ..Label::from(row) })
    };
    let find_in = |labels: Table<Label>| match matching {
        Matching::Loose | Matching::ToEdit => {
            labels.noting(&household.notes).find(reference).map(|label| label.id)
        }
        Matching::Strict => labels.find_strictly(reference).map(|label| label.id),
    };
    // Done rows pile up for years. Only one of that very name can beat an open one.
    if records.can_be_done() {
        let (is_task, named) = (*records.entity == catalog::TASKS, [reference]);
        together!(
            open = grocy.all::<Row>(not_done(records.entity)),
            done = grocy.done_tasks(if is_task { &named } else { &[] })
        );
        let labels =
            Table::new(records.entity.kind, open.into_iter().chain(done).filter_map(labelled));
        let is_certain = labels.search(reference).is_ok_and(|found| {
            let is_allowed = !found.is_loose || matching != Matching::Strict;
            is_allowed && (is_task || names::fold(&found.record.name) == names::fold(reference))
        });
        if is_certain {
            return find_in(labels);
        }
    }
    let labels = records.select(grocy, records.query().in_parallel(), labelled).await?;
    match find_in(Table::new(records.entity.kind, labels)) {
        // Candidates of one name are told apart by their fields.
        Err(problem) if problem.code == Code::AmbiguousName => {
            let ids: Vec<Id> = problem.candidate_ids().into_iter().map(Id::stored).collect();
            let Ok(rows) = records.by_ids(grocy, &ids).await else { return Err(problem) };

            let detailed = rows.iter().map(|it| fields::named_summary(household, records, it));
            Err(problem.with("candidates", detailed.collect::<Vec<_>>()))
        }
        found => found,
    }
}

#[cfg(test)]
#[path = "lookup_test.rs"]
mod tests;

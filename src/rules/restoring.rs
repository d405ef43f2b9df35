//! Taking back creations, edits and deletions, while the rows still hold what was written.

use std::collections::BTreeMap;

use super::deletion::{self, History};
use super::{common, lookup};
use crate::catalog::{self, Kind, OnDelete, Write};
use crate::grocy::columns::*;
use crate::grocy::memory::Change;
use crate::grocy::{Draft, Home, Op, Records, Row, directory, files, lay_over};
use crate::model::stock::Shelf;
use crate::model::{Brief, Conversion, Master};
use crate::problem::{Code, Problem, Result};
use crate::values::{Id, Ids};

/// What became of one change.
pub struct Restored {
    /// The change that it was a part of.
    pub number: Id<Change>,
    pub was: &'static str,
    pub entity: String,
    pub record: Brief,
    pub ops: Vec<Op>,
    /// If a new row stays: what has come to use it.
    pub used_by: Vec<String>,
}

type Key = (&'static str, Id);

fn key(records: &Records, row: &Row) -> Key {
    (records.entity.table, row.id())
}

enum Step {
    Remove(Records, Row),
    Edit(Draft),
    Remake(Draft),
    RemoveFile(catalog::FileGroup, String),
}

/// `changes` come newest first. Also returns the stock that this changes, as it will be.
pub async fn plan(
    home: &mut Home<'_>,
    changes: Vec<(Id<Change>, Change)>,
) -> Result<(Vec<Restored>, Shelf)> {
    let mut rows = stored(home, &changes).await?;
    let mut steps = Vec::new();
    for (number, change) in changes {
        match step(&mut rows, change) {
            Ok(step) => steps.extend(step.map(|step| (number, step))),
            Err((records, row, what)) => {
                let name =
                    home.work_out(|master| Ok(lookup::label(master, &records, &row))).await?;
                home.notes().refuse(changed_since(&records, &name, what));
            }
        }
    }
    home.notes().checked()?;
    let staying = staying(home, &steps, &rows).await?;
    let goes = |product: Option<Id<_>>| {
        let is_it = |(_, step): &(_, Step)| matches!(step, Step::Remove(records, row) if Some(key(records, row)) == product.map(|id: Id<crate::model::Product>| (catalog::PRODUCTS.table, id.cast())) && !staying.contains_key(&key(records, row)));
        steps.iter().any(is_it)
    };
    let (mut restored, mut shelf) = (Vec::new(), Shelf::default());
    for (number, step) in &steps {
        let (mut used_by, number) = (Vec::new(), *number);
        let (was, records, row, ops) = match step {
            // Grocy deletes these with their product, and would put a placeholder in their place.
            Step::Remove(records, row) | Step::Edit(Draft { records, row, .. })
                if *records.entity == catalog::CONVERSIONS
                    && (goes(row.get(PRODUCT))
                        || row.get(PRODUCT).is_some_and(|id| {
                            staying.contains_key(&(catalog::PRODUCTS.table, id.cast()))
                        })) =>
            {
                continue;
            }
            Step::Remove(records, row) => {
                let stays = staying.get(&key(records, row));
                if stays.is_some_and(Vec::is_empty) {
                    continue;
                }
                used_by.extend(stays.into_iter().flatten().cloned());
                let delete = stays.is_none().then(|| Op::Delete(records.entity, row.id()));
                ("created", records, row, Vec::from_iter(delete))
            }
            Step::Edit(draft) => {
                ("changed", &draft.records, &draft.row, edit(home, draft, &mut shelf).await?)
            }
            Step::Remake(draft) => ("deleted", &draft.records, &draft.row, remake(draft)),
            Step::RemoveFile(group, name) => {
                let is_there = files::exists(home.grocy, *group, name).await?;
                let delete = is_there.then(|| Op::DeleteFile { group: *group, name: name.clone() });
                let (entity, record) =
                    (group.to_string(), Brief { id: Id::planned(), name: name.clone() });
                restored.push(Restored {
                    number,
                    was: "uploaded",
                    entity,
                    record,
                    ops: Vec::from_iter(delete),
                    used_by,
                });
                continue;
            }
        };
        let record = home.work_out(|master| {
            if let Step::Edit(draft) | Step::Remake(draft) = step {
                require_room(master, draft)?;
                ops.iter().for_each(|op| lay_over(master, op));
            }
            Ok(lookup::brief(master, records, row))
        });
        let (record, entity) = (record.await?, records.name().to_owned());
        restored.push(Restored { number, was, entity, record, ops, used_by });
    }
    Ok((restored, shelf))
}

fn changed_since(records: &Records, name: &str, what: &str) -> Problem {
    Code::Conflict.because(format!(
        "The {} {name} {what} since, so nothing was undone. Look at it, and change it by hand if need be.",
        records.entity.singular
    ))
}

async fn stored(home: &Home<'_>, changes: &[(Id<Change>, Change)]) -> Result<BTreeMap<Key, Row>> {
    let mut tables: BTreeMap<String, (&Records, Vec<Id>)> = BTreeMap::new();
    for (_, change) in changes {
        if let Change::Made(records, row)
        | Change::Removed(records, row)
        | Change::Edited(Draft { records, row, .. }) = change
        {
            tables.entry(records.owner()).or_insert((records, Vec::new())).1.push(row.id());
        }
    }
    let mut rows = BTreeMap::new();
    for (records, ids) in tables.into_values() {
        // A hidden recipe can hold the id of a deleted one.
        let found = match *records.entity == catalog::RECIPES {
            true => home.grocy.among(records.entity.rows(), ID, &ids).await?,
            false => records.by_ids(home.grocy, &ids).await?,
        };
        rows.extend(found.into_iter().map(|row| (key(records, &row), row)));
    }
    Ok(rows)
}

/// Leaves `rows` as they will be. The error names the row, and what has happened to it.
fn step(
    rows: &mut BTreeMap<Key, Row>,
    change: Change,
) -> std::result::Result<Option<Step>, (Records, Row, &'static str)> {
    match change {
        Change::Made(records, made) => match rows.remove(&key(&records, &made)) {
            Some(row) if !is_as_made(&records, &made, &row) => Err((records, row, "was changed")),
            row => Ok(row.map(|row| Step::Remove(records, row))),
        },
        Change::Edited(edit) => match rows.get_mut(&key(&edit.records, &edit.row)) {
            None => Err((edit.records, edit.row, "was deleted")),
            Some(row) if !edit.shows_in(row, &Ids::default()) => {
                Err((edit.records, row.clone(), "was changed"))
            }
            Some(row) => {
                let back = edit.reversed_on(row.clone());
                row.clone_from(&back.row);
                Ok((!back.is_untouched()).then_some(Step::Edit(back)))
            }
        },
        Change::Uploaded(group, name) => Ok(Some(Step::RemoveFile(group, name))),
        Change::Removed(records, row) => {
            // Grocy makes a conversion's inverse by itself.
            let is_inverse = |((table, _), other): (&Key, &Row)| {
                let gist = |row: &Row, from, to| (row.get(PRODUCT), row.get(from), row.get(to));
                *table == catalog::CONVERSIONS.table
                    && gist(other, TO_UNIT, FROM_UNIT) == gist(&row, FROM_UNIT, TO_UNIT)
            };
            if *records.entity == catalog::CONVERSIONS && rows.iter().any(is_inverse) {
                return Ok(None);
            }
            match rows.insert(key(&records, &row), row.clone()) {
                Some(_) => Err((records, row, "has had its id taken")),
                None => Ok(Some(Step::Remake(Draft::again(records, row)))),
            }
        }
    }
}

fn is_as_made(records: &Records, made: &Row, row: &Row) -> bool {
    let mut draft = Draft::edit(records.clone(), made.clone());
    let fields =
        records.entity.fields.iter().filter(|it| it.write != Write::Never || it.name == DONE.0);
    for field in fields.filter(|field| made.has(field.name)) {
        draft.set_raw(field.name, made.raw(field.name).clone());
    }
    let values = made.value(USER_VALUES);
    row.value(USER_VALUES).0.keys().for_each(|name| draft.set_user_value(name, values.text(name)));
    draft.shows_in(row, &Ids::default())
}

/// The new rows that stay, each with what has come to use it. One that is only a part of such a
/// row, or that such a row needs, has nothing.
async fn staying(
    home: &mut Home<'_>,
    steps: &[(Id<Change>, Step)],
    rows: &BTreeMap<Key, Row>,
) -> Result<BTreeMap<Key, Vec<String>>> {
    let made = steps.iter().filter_map(|(_, step)| match step {
        Step::Remove(records, row) => Some((records, row)),
        _ => None,
    });
    let made: Vec<(&Records, &Row)> = made.collect();
    let is_made = |other: Key| made.iter().any(|(records, row)| key(records, row) == other);
    let (mut staying, mut ties) = (BTreeMap::<Key, Vec<String>>::new(), Vec::new());
    for (records, row) in &made {
        let own = key(records, row);
        if *records.entity == catalog::CONVERSIONS && row.get(PRODUCT).is_some() {
            continue;
        }
        for group in deletion::dependents(home, records.entity, row, History::Standing).await? {
            let mut is_used = group.rows.is_empty();
            for &(entity, column, id) in &group.rows {
                let other = (entity.table, id);
                if is_made(other) {
                    ties.push((other, own));
                    ties.extend((group.fate == OnDelete::Part).then_some((own, other)));
                } else if *entity != catalog::CONVERSIONS || group.fate != OnDelete::Part {
                    is_used |= rows.get(&other).is_none_or(|it| it.cell(column) == Some(own.1));
                }
            }
            if is_used {
                staying.entry(own).or_default().push(group.what);
            }
        }
    }
    let follows = |staying: &BTreeMap<Key, _>| {
        ties.iter().find(|(one, other)| staying.contains_key(one) && !staying.contains_key(other))
    };
    while let Some((_, other)) = follows(&staying) {
        staying.insert(*other, Vec::new());
    }
    Ok(staying)
}

/// Most edits are simply written back. These few reach into the stock, so their rules apply.
async fn edit(home: &mut Home<'_>, draft: &Draft, shelf: &mut Shelf) -> Result<Vec<Op>> {
    let is_product = draft.is_of(&catalog::PRODUCTS);
    let mut draft = draft.clone();
    if is_product && draft.changes(STOCK_UNIT.0) {
        // The change of unit converts them back.
        draft.forget(|field| matches!(field.kind, Kind::Amount(_)));
    } else if !(draft.is_of(&catalog::ENTRIES)
        || is_product && draft.changes_any(&[NO_OWN_STOCK.0, PARENT.0]))
    {
        return Ok(draft.ops());
    }
    let revision = super::revise(home, draft).await?;
    shelf.adopt(revision.shelf);
    Ok(revision.ops)
}

fn remake(draft: &Draft) -> Vec<Op> {
    if draft.is_of(&catalog::CONVERSIONS) && !draft.lacks(PRODUCT.0) {
        // Its product may have come back with a placeholder.
        return vec![Op::SetConversion(draft.typed::<Conversion>())];
    }
    // Grocy overwrites this on creation.
    let servings =
        draft.row.get(DESIRED_SERVINGS).filter(|it| Some(*it) != draft.row.get(BASE_SERVINGS));
    let again = servings
        .map(|it| Draft::at(&catalog::RECIPES, draft.id::<()>()).with(DESIRED_SERVINGS, it));
    draft.ops().into_iter().chain(again.map(Op::Update)).collect()
}

/// Its name may have been given away since, and what it refers to deleted.
fn require_room(master: &Master, draft: &Draft) -> Result<()> {
    let name = lookup::label(master, &draft.records, &draft.row);
    common::unique_name(master, draft)
        .map_err(|_| changed_since(&draft.records, &name, "has had its name taken"))?;
    let is_gone = |(target, id): (&str, Id)| {
        id > Id::default()
            && directory(master, target).is_some_and(|table| table.name(id).is_none())
    };
    match common::references(draft).any(is_gone) {
        true => Err(changed_since(&draft.records, &name, "refers to a record that was deleted")),
        false => Ok(()),
    }
}

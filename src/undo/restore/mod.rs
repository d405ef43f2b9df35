//! Taking back creations, edits and deletions, while the rows still hold what was written.

mod in_use;
mod loading;
mod obstacles;
mod uploads;

use std::collections::BTreeMap;

use crate::catalog::{self, Kind, Write};
use crate::grocy::columns::*;
use crate::grocy::{Draft, Op, Records, Row, lay_over};
use crate::model::stock::Shelf;
use crate::model::{Brief, Conversion, Household};
use crate::problem::Result;
use crate::rules::{self, lookup};
use crate::undo::memory::{RowChange, Upload};
use crate::values::{Id, Ids};
pub use in_use::StockEffect;
use in_use::staying;
pub use loading::LoadedChanges;
use obstacles::{changed_since, is_made_again, require_precondition, require_room};

/// What becomes of one record.
pub struct Restored {
    /// The change that it was a part of.
    pub number: Id<RowChange>,
    pub was: &'static str,
    pub entity: String,
    pub record: Brief,
    pub ops: Vec<Op>,
}

#[derive(Default)]
pub struct Restoration {
    pub restored: Vec<Restored>,
    /// New rows that stay, each with what has come to use it.
    pub kept: Vec<(Restored, Vec<String>)>,
    /// The changes that are not undone: those that made the kept rows, their parts and what they
    /// need.
    pub not_undone: Vec<Id<RowChange>>,
    /// The stock that this changes, as it will be.
    pub shelf: Shelf,
}

type Key = (&'static str, Id);

fn key(records: &Records, row: &Row) -> Key {
    (records.entity.table, row.id())
}

enum RowStep {
    Remove(Records, Row),
    Edit(Draft),
    Remake(Draft),
    RemoveFile(Upload),
}

/// `provided` are the changes that their call made only because it needed them. A later edit of one
/// of those keeps that row, and does not stop the undo.
pub fn plan(
    household: &mut Household,
    loaded: &LoadedChanges,
    provided: &[Id<RowChange>],
    stock_effect: &StockEffect,
) -> Result<Restoration> {
    let mut edited = BTreeMap::new();
    let (mut rows, mut steps) = (loaded.rows.clone(), Vec::new());
    for (number, change) in loaded.changes.iter().cloned() {
        let is_creation = matches!(change, RowChange::Made(..));
        if let RowChange::Assumed(precondition) = change {
            household.notes.check(require_precondition(household, precondition));
        }
        if provided.contains(&number)
            && let Some(step) = back_on_the_list(&mut rows, &change)
        {
            steps.push((number, step));
            continue;
        }
        match step(&mut rows, change) {
            Ok(step) => steps.extend(step.map(|step| (number, step))),
            Err(obstacle) if provided.contains(&number) => {
                let (records, row, _) = *obstacle;
                if is_creation {
                    edited.insert(key(&records, &row), vec!["a later edit".to_owned()]);
                    steps.push((number, RowStep::Remove(records, row)));
                }
            }
            Err(obstacle) => {
                let (records, row, what) = *obstacle;
                let name = lookup::label(household, &records, &row);
                household.notes.refuse(changed_since(&records, &name, what));
            }
        }
    }
    household.notes.checked()?;
    for (_, step) in &mut steps {
        if let RowStep::Edit(draft) | RowStep::Remake(draft) = step {
            *draft = without_lost_values(household, draft, &rows);
        }
    }
    let made = steps.iter().filter_map(|(_, step)| match step {
        RowStep::Remove(records, row) => Some((records, row)),
        _ => None,
    });
    let made: Vec<(&Records, &Row)> = made.collect();
    let staying = staying(household, &loaded.uses, &made, &rows, stock_effect, edited);
    let mut plan = Restoration::default();
    for (number, step) in &steps {
        // Grocy deletes a new product's conversions with it, and would put placeholders in their place.
        let owner = step
            .converted_product()
            .filter(|it| made.iter().any(|(records, row)| key(records, row) == *it));
        let used_by = match step {
            RowStep::Remove(records, row) if owner.is_none() => {
                staying.get(&key(records, row)).cloned()
            }
            RowStep::RemoveFile(upload) => {
                Some(uploads::users(&loaded.file(upload)?.holders, upload, &rows))
                    .filter(|it| !it.is_empty())
            }
            _ => None,
        };
        if used_by.is_some() || owner.is_some_and(|product| staying.contains_key(&product)) {
            plan.not_undone.push(*number);
        }
        match used_by {
            _ if owner.is_some() => {}
            Some(used_by) if used_by.is_empty() => {}
            Some(used_by) => plan.kept.push((
                restore(household, loaded, *number, step, &made, &mut plan.shelf)?,
                used_by,
            )),
            None => plan.restored.push(restore(
                household,
                loaded,
                *number,
                step,
                &made,
                &mut plan.shelf,
            )?),
        }
    }
    Ok(plan)
}

impl RowStep {
    fn converted_product(&self) -> Option<Key> {
        match self {
            Self::Remove(records, row) | Self::Edit(Draft { records, row, .. })
                if *records.entity == catalog::CONVERSIONS =>
            {
                Some((catalog::PRODUCTS.table, row.get(PRODUCT)?.cast()))
            }
            _ => None,
        }
    }
}

fn restore(
    household: &mut Household,
    loaded: &LoadedChanges,
    number: Id<RowChange>,
    step: &RowStep,
    going: &[(&Records, &Row)],
    shelf: &mut Shelf,
) -> Result<Restored> {
    let is_back = matches!(step, RowStep::Remake(draft) if is_made_again(household, draft, going));
    if !is_back && let RowStep::Edit(draft) | RowStep::Remake(draft) = step {
        require_room(household, draft, going)?;
    }
    let (was, records, row, ops) = match step {
        RowStep::Remove(records, row) => {
            ("created", records, row, vec![Op::Delete(records.entity, row.id())])
        }
        RowStep::Edit(draft) => {
            ("changed", &draft.records, &draft.row, edit(household, loaded, draft, shelf)?)
        }
        RowStep::Remake(draft) if is_back => ("deleted", &draft.records, &draft.row, Vec::new()),
        RowStep::Remake(draft) => ("deleted", &draft.records, &draft.row, remake(draft)),
        RowStep::RemoveFile(upload) => {
            let (group, name) = (upload.group, upload.name.clone());
            let record = Brief { id: Id::planned(), name: name.clone() };
            let is_there = loaded.file(upload)?.is_there.clone()?;
            let ops = Vec::from_iter(is_there.then_some(Op::DeleteFile { group, name }));
            return Ok(Restored {
                number,
                was: "uploaded",
                entity: group.to_string(),
                record,
                ops,
            });
        }
    };

    ops.iter().for_each(|op| lay_over(household, op));
    // The name that it gives up is free for the next row.
    if let RowStep::Edit(draft) = step
        && draft.changes(NAME.0)
    {
        lay_over(household, &Op::Create(draft.clone()));
    }
    let (record, entity) = (lookup::brief(household, records, row), records.name().to_owned());
    Ok(Restored { number, was, entity, record, ops })
}

/// What a purchase took off an item goes back on top of what the item holds by now, so that
/// purchases can be undone in any order. Beside an item that is ticked by now it gets its own row.
fn back_on_the_list(rows: &mut BTreeMap<Key, Row>, change: &RowChange) -> Option<RowStep> {
    let RowChange::Edited(edit) = change else { return None };
    let before = edit.before.as_ref().filter(|_| edit.is_of(&catalog::SHOPPING_ITEMS))?;
    let bought = before.get(AMOUNT)? - edit.row.value(AMOUNT);
    let row = rows.get_mut(&key(&edit.records, &edit.row))?;
    // An undo whose reply was lost has put it back already.
    let is_back = !row.value(DONE) && row.get(AMOUNT) == before.get(AMOUNT);
    if is_back || row.get(PRODUCT) != edit.row.get(PRODUCT) {
        return None;
    }
    if row.value(DONE) {
        let open = row.clone().with(ID, Id::planned()).with(DONE, false).with(AMOUNT, bought);
        return Some(RowStep::Remake(Draft::again(edit.records.clone(), open)));
    }
    let amount = row.value(AMOUNT) + bought;
    let back = Draft::edit(edit.records.clone(), row.clone()).with(AMOUNT, amount);
    row.clone_from(&back.row);
    Some(RowStep::Edit(back))
}

/// Decides how to reverse one change, and applies that to `rows`. The error names the row, and what
/// has happened to it since.
fn step(
    rows: &mut BTreeMap<Key, Row>,
    change: RowChange,
) -> std::result::Result<Option<RowStep>, Box<(Records, Row, &'static str)>> {
    match change {
        RowChange::Made(records, made) => match rows.remove(&key(&records, &made)) {
            Some(row) if !is_as_made(&records, &made, &row) => {
                Err((records, row, "was changed").into())
            }
            row => Ok(row.map(|row| RowStep::Remove(records, row))),
        },
        RowChange::Edited(edit) => match rows.get_mut(&key(&edit.records, &edit.row)) {
            None => Err((edit.records, edit.row, "was deleted").into()),
            // An undo that stopped part way has put it back already.
            Some(row) if edit.reversed_on(row.clone()).is_untouched() => Ok(None),
            Some(row) if !edit.shows_in(row, &Ids::default()) => {
                Err((edit.records, row.clone(), "was changed").into())
            }
            Some(row) => {
                let back = edit.reversed_on(row.clone());
                row.clone_from(&back.row);
                Ok(Some(RowStep::Edit(back)))
            }
        },
        RowChange::Uploaded(upload) => Ok(Some(RowStep::RemoveFile(upload))),
        RowChange::Marked(..) | RowChange::Assumed(_) => Ok(None),
        RowChange::Removed(records, row) => {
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
                Some(back)
                    if [BOOKED_AT.0, NAME.0].iter().all(|it| back.raw(it) == row.raw(it)) =>
                {
                    Ok(rest_of_remake(records, &row, back).map(RowStep::Edit))
                }
                Some(_) => Err((records, row, "has had its id taken").into()),
                None => Ok(Some(RowStep::Remake(Draft::again(records, row)))),
            }
        }
    }
}

/// What a row still lacks that an undo made again before it stopped.
fn rest_of_remake(records: Records, removed: &Row, back: Row) -> Option<Draft> {
    let (values, has) = (removed.value(USER_VALUES), back.value(USER_VALUES));
    let mut draft =
        Draft::edit(records, back).with(DESIRED_SERVINGS, removed.get(DESIRED_SERVINGS));
    for name in values.0.keys().filter(|it| has.raw(it).is_null() && !values.raw(it).is_null()) {
        draft.set_user_value(name, values.text(name));
    }
    draft.drop_idle_changes();
    (!draft.is_untouched()).then_some(draft)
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

/// Most edits are simply written back. Those that affect the stock go through the usual rules.
fn edit(
    household: &mut Household,
    loaded: &LoadedChanges,
    draft: &Draft,
    shelf: &mut Shelf,
) -> Result<Vec<Op>> {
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
    let facts = loaded.stock.get(&key(&draft.records, &draft.row));
    let revision = rules::revise(household, draft, facts.unwrap_or(&Default::default()))?;
    shelf.adopt(revision.shelf);
    Ok(revision.ops)
}

/// Grocy derives the inverse factor from the one that it is given, so the exact direction is sent:
/// 6, not a rounded 1/6.
fn remake_conversion(draft: &Draft) -> Vec<Op> {
    let (Conversion { from, to, factor, product, .. }, mut draft) = (draft.typed(), draft.clone());
    let back = factor.inverse().shown();
    if back.places() < factor.places() && back.inverse().booked() == factor {
        draft = draft.with(FROM_UNIT, to).with(TO_UNIT, from).with(FACTOR, back);
    }
    match product {
        // Grocy may have added a placeholder conversion when the product was made again.
        Some(_) => vec![Op::SetConversion(draft.typed())],
        None => draft.ops(),
    }
}

fn remake(draft: &Draft) -> Vec<Op> {
    if draft.is_of(&catalog::CONVERSIONS) {
        return remake_conversion(draft);
    }
    // Grocy overwrites this on creation.
    let servings =
        draft.row.get(DESIRED_SERVINGS).filter(|it| Some(*it) != draft.row.get(BASE_SERVINGS));
    let again = servings
        .map(|it| Draft::at(&catalog::RECIPES, draft.id::<()>()).with(DESIRED_SERVINGS, it));
    draft.ops().into_iter().chain(again.map(Op::Update)).collect()
}

/// Grocy refuses a value for a user field that is gone. `back` are the rows that the undo leaves.
fn without_lost_values(household: &Household, draft: &Draft, back: &BTreeMap<Key, Row>) -> Draft {
    let mut draft = draft.clone();
    for name in draft.user_values().clone().keys() {
        let comes_back = |((table, _), row): (&Key, &Row)| {
            *table == catalog::USER_FIELDS.table && row.value(NAME) == *name
        };
        let fields = draft.records.clone().with_user_fields(household).user_fields;
        if !fields.iter().any(|field| field.name == *name) && !back.iter().any(comes_back) {
            household
                .notes
                .warn(format!("The user field {name} is gone, so its value does not come back."));
            draft.forget_user_value(name);
        }
    }
    draft
}

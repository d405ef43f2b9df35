//! Loads what it takes to reverse remembered creations, edits and deletions.

use std::collections::BTreeMap;

use super::in_use::Uses;
use super::uploads::{self, Holder};
use super::{Key, key};
use crate::catalog::{self, Entity};
use crate::grocy::columns::ID;
use crate::grocy::{Draft, Loader, Records, Row, together};
use crate::model::Household;
use crate::problem::{Code, Result};
use crate::rules::{self, StockFacts, deletion, lookup};
use crate::undo::memory::{RowChange, Upload};
use crate::values::{Id, Runs};

/// Remembered changes, and what Grocy holds of them now.
#[derive(Default)]
pub struct LoadedChanges {
    /// Newest first, each with the number that its handle has for it.
    pub(super) changes: Vec<(Id<RowChange>, RowChange)>,
    pub(super) rows: BTreeMap<Key, Row>,
    /// What refers to each row that was created.
    pub(super) uses: BTreeMap<Key, Uses>,
    /// The stock that depends on each row that was edited.
    pub(super) stock: BTreeMap<Key, StockFacts>,
    files: Vec<(Upload, File)>,
}

pub(super) struct File {
    /// Refuses if another file has taken its name.
    pub is_there: Result<bool>,
    pub holders: Vec<Holder>,
}

impl LoadedChanges {
    /// `undone` are the bookings that the same undo takes back.
    pub async fn load(
        grocy: Loader<'_>,
        household: &mut Household,
        changes: Vec<(Id<RowChange>, RowChange)>,
        undone: &Runs,
    ) -> Result<Self> {
        let tables = Vec::from_iter(changes.iter().flat_map(|(_, change)| tables(change)));
        together!(rows = stored(grocy, &changes), _tables = grocy.add_tables(household, &tables));
        let mut loaded = Self::default();
        for (_, change) in &changes {
            match change {
                RowChange::Made(records, made) if let Some(row) = rows.get(&key(records, made)) => {
                    loaded.uses.insert(
                        key(records, row),
                        Uses::load(grocy, household, records, row, undone).await?,
                    );
                }
                RowChange::Edited(Draft { records, row, .. })
                    if let Some(row) = rows.get(&key(records, row)) =>
                {
                    let changes = |column: &str| {
                        changes.iter().any(|(_, it)| matches!(it, RowChange::Edited(edit) if key(&edit.records, &edit.row) == key(records, row) && edit.changes(column)))
                    };
                    loaded.stock.insert(
                        key(records, row),
                        StockFacts::load(grocy, records, row, changes).await?,
                    );
                }
                RowChange::Uploaded(upload) => {
                    let is_there = uploads::is_there(grocy, upload).await;
                    let holders = uploads::holders(grocy, household, upload).await?;
                    loaded.files.push((upload.clone(), File { is_there, holders }));
                }
                _ => {}
            }
        }
        Ok(Self { changes, rows, ..loaded })
    }

    pub(super) fn file(&self, upload: &Upload) -> Result<&File> {
        let found = self.files.iter().find(|(it, _)| it == upload);
        found.map(|(_, file)| file).ok_or_else(|| Code::bug("An upload was not looked at."))
    }
}

fn tables(change: &RowChange) -> Vec<&'static Entity> {
    match change {
        RowChange::Made(Records { entity, .. }, _) if **entity == catalog::CONVERSIONS => {
            vec![&catalog::PRODUCTS, &catalog::RECIPES]
        }
        RowChange::Made(Records { entity, .. }, _) => {
            [lookup::named_after(entity), deletion::tables(entity)].concat()
        }
        RowChange::Removed(Records { entity, .. }, _)
        | RowChange::Edited(Draft { records: Records { entity, .. }, .. }) => {
            let mut tables = [lookup::referred_to(entity), rules::tables(entity)].concat();
            tables.retain(|table| **table != catalog::PEOPLE);
            tables
        }
        RowChange::Uploaded(_) => vec![&catalog::USER_FIELDS, &catalog::CUSTOM_ENTITIES],
        RowChange::Assumed(_) => vec![&catalog::PRODUCTS],
        RowChange::Marked(..) => Vec::new(),
    }
}

async fn stored(
    grocy: Loader<'_>,
    changes: &[(Id<RowChange>, RowChange)],
) -> Result<BTreeMap<Key, Row>> {
    let mut tables: BTreeMap<String, (&Records, Vec<Id>)> = BTreeMap::new();
    for (_, change) in changes {
        if let RowChange::Made(records, row)
        | RowChange::Removed(records, row)
        | RowChange::Edited(Draft { records, row, .. }) = change
        {
            tables.entry(records.owner()).or_insert((records, Vec::new())).1.push(row.id());
        }
    }
    let mut rows = BTreeMap::new();
    for (records, ids) in tables.into_values() {
        // A hidden recipe can hold the id of a deleted one.
        let found = match *records.entity == catalog::RECIPES {
            true => grocy.among(records.entity.rows(), ID, &ids).await?,
            false => records.by_ids(grocy, &ids).await?,
        };
        rows.extend(found.into_iter().map(|row| (key(records, &row), row)));
    }
    Ok(rows)
}

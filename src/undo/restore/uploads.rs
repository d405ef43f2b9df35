//! Takes back an upload. Deleting a file is final, so it is deleted only if its content is
//! unchanged and no record names it.

use std::collections::BTreeMap;

use super::{Key, key};
use crate::catalog::{ENTITIES, FileGroup, Kind};
use crate::grocy::columns::USER_VALUES;
use crate::grocy::{Loader, Records, Row, files};
use crate::model::Household;
use crate::problem::{Code, Result};
use crate::undo::memory::Upload;

/// Refuses if another file has taken its name.
pub(super) async fn is_there(grocy: Loader<'_>, upload: &Upload) -> Result<bool> {
    match files::download(grocy, upload.group, &upload.name).await {
        Ok(bytes) if Upload::of(upload.group, &upload.name, &bytes) == *upload => Ok(true),
        Err(problem) if problem.code == Code::NotFound => Ok(false),
        Err(problem) if problem.code != Code::ResponseTooLarge => Err(problem),
        _ => Err(Code::Conflict.because(format!(
            "The file {} was replaced since, so nothing was undone. file_delete removes the new one.",
            upload.name
        ))),
    }
}

/// A field that can name a file, and the rows that name this one in it.
pub(super) struct Holder {
    records: Records,
    field: String,
    keys: Vec<Key>,
}

impl Holder {
    fn names(&self, row: &Row, upload: &Upload) -> bool {
        let named = match upload.group == FileGroup::UserFiles {
            true => {
                row.value(USER_VALUES).text(&self.field).and_then(|it| files::name_in_field(&it))
            }
            false => row.text(&self.field),
        };
        named.as_ref() == Some(&upload.name)
    }
}

pub(super) async fn holders(
    grocy: Loader<'_>,
    household: &Household,
    upload: &Upload,
) -> Result<Vec<Holder>> {
    let own = ENTITIES.iter().flat_map(|entity| {
        let fields = entity.fields.iter().filter(|it| it.kind == Kind::File(upload.group));
        fields.map(|field| (Records::plain(entity), field.name.to_owned()))
    });
    let of_users = household
        .user_fields
        .iter()
        .filter(|field| field.holds_file() && upload.group == FileGroup::UserFiles);
    let of_users =
        of_users.filter_map(|it| Some((Records::owned_by(household, &it.owner)?, it.name.clone())));
    let mut holders = Vec::new();
    for (records, field) in own.chain(of_users).collect::<Vec<_>>() {
        let holder = Holder { records, field, keys: Vec::new() };
        let names_it = |row: Row| holder.names(&row, upload).then(|| key(&holder.records, &row));
        let keys = holder.records.select(grocy, holder.records.query(), names_it).await?;
        holders.push(Holder { keys, ..holder });
    }
    Ok(holders)
}

/// The entities whose records still name the file after the undo. `rows` are the records that the
/// undo changes, as it leaves them.
pub(super) fn users(holders: &[Holder], upload: &Upload, rows: &BTreeMap<Key, Row>) -> Vec<String> {
    let still_names = |holder: &&Holder| {
        let is_its = |(table, _): &Key| *table == holder.records.entity.table;
        holder.keys.iter().any(|key| !rows.contains_key(key))
            || rows.iter().any(|(key, row)| is_its(key) && holder.names(row, upload))
    };
    holders.iter().filter(still_names).map(|holder| holder.records.name().to_owned()).collect()
}

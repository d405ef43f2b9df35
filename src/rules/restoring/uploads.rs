//! Taking back an upload. A deleted file is lost, so only the very file goes, and only if nothing names it.

use std::collections::BTreeMap;

use super::{Key, key};
use crate::catalog::{ENTITIES, FileGroup, Kind};
use crate::grocy::columns::USER_VALUES;
use crate::grocy::memory::Upload;
use crate::grocy::{Home, Records, Row, files};
use crate::problem::{Code, Result};

/// Refuses if another file has taken its name.
pub(super) async fn is_there(home: &Home<'_>, upload: &Upload) -> Result<bool> {
    match files::download(home.grocy, upload.group, &upload.name).await {
        Ok(bytes) if Upload::of(upload.group, &upload.name, &bytes) == *upload => Ok(true),
        Err(problem) if problem.code == Code::NotFound => Ok(false),
        Err(problem) if problem.code != Code::ResponseTooLarge => Err(problem),
        _ => Err(Code::Conflict.because(format!(
            "The file {} was replaced since, so nothing was undone. file_delete removes the new one.",
            upload.name
        ))),
    }
}

/// The entities whose records name it. `rows` are some of those as the undo leaves them.
pub(super) async fn users(
    home: &mut Home<'_>,
    upload: &Upload,
    rows: &BTreeMap<Key, Row>,
) -> Result<Vec<String>> {
    let is_of_users = upload.group == FileGroup::UserFiles;
    let holders = home.work_out(|master| {
        let own = ENTITIES.iter().flat_map(|entity| {
            let fields = entity.fields.iter().filter(|it| it.kind == Kind::File(upload.group));
            fields.map(|field| (Records::plain(entity), field.name.to_owned()))
        });
        let fields = if is_of_users { master.user_fields.as_slice() } else { &[] };
        let of_users = fields.iter().filter(|field| field.holds_file());
        let of_users = of_users
            .filter_map(|it| Some((Records::owned_by(master, &it.owner)?, it.name.clone())));
        Ok(own.chain(of_users).collect::<Vec<_>>())
    });
    let mut users = Vec::new();
    for (records, field) in holders.await? {
        let names_it = |row: Row| {
            let row = rows.get(&key(&records, &row)).unwrap_or(&row);
            let named = match is_of_users {
                true => files::name_in_field(&row.value(USER_VALUES).text(&field)?),
                false => row.text(&field),
            };
            named.filter(|name| *name == upload.name)
        };
        if !records.select(home.grocy, records.query(), names_it).await?.is_empty() {
            users.push(records.name().to_owned());
        }
    }
    Ok(users)
}

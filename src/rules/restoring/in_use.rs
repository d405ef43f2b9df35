//! Which new rows an undo must leave, because something else has come to use them.

use std::collections::BTreeMap;

use super::{Key, key};
use crate::catalog::{self, OnDelete};
use crate::grocy::columns::PRODUCT;
use crate::grocy::{Home, Records, Row};
use crate::problem::Result;
use crate::rules::deletion::{self, History};

/// Those of the `made` rows that stay, each with what has come to use it. One that is only a part of such a
/// row, or that such a row needs, has nothing. `rows` are others as the undo leaves them.
pub(super) async fn staying(
    home: &mut Home<'_>,
    made: &[(&Records, &Row)],
    rows: &BTreeMap<Key, Row>,
) -> Result<BTreeMap<Key, Vec<String>>> {
    let is_made = |other: Key| made.iter().any(|(records, row)| key(records, row) == other);
    let (mut staying, mut ties) = (BTreeMap::<Key, Vec<String>>::new(), Vec::new());
    for (records, row) in made {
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

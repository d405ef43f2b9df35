//! What becomes of a removed record's own values in a merge. Grocy would drop them all.

use serde::Serialize;
use serde_json::Value;

use super::fields::{self, AnyField};
use crate::catalog::{self, Field, Kind, Write};
use crate::grocy::columns::*;
use crate::grocy::{Draft, Records, Row};
use crate::model::{Household, Product, products};
use crate::values::text::clipped;

pub struct MergedValues {
    /// The edit that gives the kept record those that it has none for.
    pub draft: Draft,
    /// The names of those fields, each with its value as shown.
    pub taken: Vec<(String, Value)>,
    pub lost: Vec<Lost>,
}

#[derive(Serialize)]
pub struct Lost {
    field: String,
    kept: Value,
    removed: Value,
}

pub fn of(household: &Household, records: &Records, keep: &Row, remove: &Row) -> MergedValues {
    let mut draft = Draft::edit(records.clone(), keep.clone());
    let (mut taken, mut lost) = (Vec::new(), Vec::new());
    for field in fields::all(records) {
        let [ours, theirs] = [keep, remove].map(|row| chosen(row, field));
        let is_kept_itself = field.name() == PARENT.0 && remove.get(PARENT) == Some(keep.id());
        if theirs.is_none() || theirs == ours || is_kept_itself {
            continue;
        }
        let [kept, removed] =
            [keep, remove].map(|row| match fields::value(household, row, field) {
                Value::String(long) => clipped(&long, 200).into(),
                value => value,
            });
        match field {
            AnyField::User(user) if ours.is_none() => draft.set_user_value(&user.name, theirs),
            AnyField::Own(own)
                if ours.is_none() && can_move(household, records, own, keep, remove) =>
            {
                draft.set_raw(own.name, remove.raw(own.name).clone())
            }
            _ => {
                lost.push(Lost { field: field.name().into(), kept, removed });
                continue;
            }
        }
        taken.push((field.name().to_owned(), removed));
    }
    MergedValues { draft, taken, lost }
}

impl MergedValues {
    /// For a kept product whose place is only a stand-in.
    pub fn take_place(&mut self, household: &Household, remove: &Product) {
        let Some(place) = household.locations.name_of(remove.location) else { return };
        self.draft.set(LOCATION, remove.location);
        if remove.consume_location.is_none() {
            self.draft.set_raw(CONSUME_LOCATION.0, Value::Null);
        }
        self.taken.push((LOCATION.0.into(), place.into()));
    }
}

/// The value, if somebody chose it. What every record must have is the kept one's without question.
fn chosen(row: &Row, field: AnyField<'_>) -> Option<String> {
    let own = match field {
        AnyField::Own(own) => own,
        AnyField::User(user) => return row.value(USER_VALUES).text(&user.name),
    };
    let usual = match own.name {
        name if own.is_required || own.write == Write::Never || name == START.0 => return None,
        name if name == PRICE_UNIT.0 => row.text(PURCHASE_UNIT.0),
        name if [PURCHASE_UNIT.0, CONSUME_UNIT.0].contains(&name) => row.text(STOCK_UNIT.0),
        // The usual place says nothing here, and may be a stand-in.
        name if name == CONSUME_LOCATION.0 => row.text(LOCATION.0),
        name if name == PERIOD.0 => Some("manually".into()),
        _ => Some(own.default.unwrap_or("0").into()),
    };
    row.text(own.name).filter(|value| Some(value) != usual.as_ref())
}

/// Some values only make sense beside others of their own record, as the parts of a schedule do.
fn can_move(
    household: &Household,
    records: &Records,
    field: &Field,
    keep: &Row,
    remove: &Row,
) -> bool {
    if *records.entity != catalog::PRODUCTS {
        return field.kind == Kind::Text;
    }
    let counts_stock_units = matches!(field.kind, Kind::Amount(_) | Kind::Number)
        || super::product::OTHER_UNITS.contains(&field.name);
    match field.name {
        name if name == PARENT.0 => products::children(household, keep.id()).next().is_none(),
        name if [NO_OWN_STOCK.0, CHILDREN_COUNT.0].contains(&name) => false,
        _ => !counts_stock_units || keep.get(STOCK_UNIT) == remove.get(STOCK_UNIT),
    }
}

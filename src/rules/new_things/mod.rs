//! `create_missing`: makes what a call names and Grocy lacks, before the call looks for it.
//!
//! What may not be made is refused, but still laid over the household. The call then goes on to
//! its other problems, and a name that is on ten lines is reported once.

mod first_purchase;
mod label;
pub mod presets;
mod product;
mod unit;

use serde::Serialize;

pub use first_purchase::Past;
pub use product::Wanted;

use crate::catalog::{self, Entity};
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{CAPTION, IS_COLUMN, IS_FREEZER, NAME, OWNER, TYPE};
use crate::grocy::{Draft, Op, Records, directory};
use crate::model::own_fields::OwnField;
use crate::model::{Household, UserField};
use crate::problem::{Code, Problem, Result};
use crate::values::Id;
use crate::values::text::Plain;

/// Records that need no more than a name. Products and units have their own rules.
static BY_NAME_ALONE: [&Entity; 6] = [
    &catalog::STORES,
    &catalog::LOCATIONS,
    &catalog::GROUPS,
    &catalog::LISTS,
    &catalog::SECTIONS,
    &catalog::CATEGORIES,
];

const SAY_NEW: &str = "Use that one, or if it is really new, say new: true.";

/// For a tool whose job it is to create. The very name is refused when the record is saved.
pub fn require_no_twin(household: &Household, entity: &Entity, name: &str) -> Result<()> {
    let has_twins =
        [&catalog::PRODUCTS, &catalog::UNITS].contains(&entity) || BY_NAME_ALONE.contains(&entity);
    let table = directory(household, entity.name).filter(|_| has_twins);
    let twin = table.filter(|it| it.named_alike(name).is_empty()).and_then(|it| {
        match *entity == catalog::UNITS {
            true => unit::translation_of(household, name),
            false => it.twin_of(name),
        }
    });
    twin.map_or(Ok(()), |it| Err(it.with_advice(SAY_NEW)))
}

/// An entry of the result's `created`.
#[derive(Clone, Default, Serialize)]
pub struct Created {
    entity: &'static str,
    id: Option<Id>,
    pub name: String,
    unit: Option<String>,
    location: Option<String>,
    group: Option<String>,
    shelf_life_days: Option<i64>,
    filled_in: Vec<&'static str>,
    is_freezer: Option<bool>,
    product: Option<String>,
}

#[derive(Clone)]
pub struct NewThings {
    pub may_create: bool,
    /// The call will be refused for lack of permission, so the details of what it lacks do not matter.
    pub is_refused: bool,
    made: Vec<Made>,
}

/// A step that a line needs first.
#[derive(Clone)]
pub struct Made {
    pub line: Option<usize>,
    pub what: String,
    pub ops: Vec<Op>,
    pub kind: MadeKind,
    /// It only spares a later call a question.
    pub is_optional: bool,
}

#[derive(Clone)]
pub enum MadeKind {
    Created(Box<Created>),
    Changed,
    /// No undo takes it back. Grocy refuses that for a stock unit once the product has a booking.
    ChangedForGood,
}

impl NewThings {
    pub fn new(may_create: bool) -> Self {
        Self { may_create, is_refused: false, made: Vec::new() }
    }

    /// What a call must load if it may create anything: by `create_missing`, `new`, `each` or `label`.
    pub fn tables(may_create: bool) -> Vec<&'static Entity> {
        if may_create { vec![&catalog::USER_FIELDS, &catalog::GROUPS] } else { Vec::new() }
    }

    /// Sees to it that `reference` finds a record. An entity that cannot be made so is left alone.
    pub fn named(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        entity: &'static Entity,
        reference: Option<&str>,
    ) {
        let Some(name) = reference else { return };
        if *entity == catalog::PRODUCTS {
            self.line(household, notes, Wanted { product: name, ..Wanted::default() });
        } else if *entity == catalog::UNITS {
            self.unit(household, notes, name);
        } else if BY_NAME_ALONE.contains(&entity) {
            self.by_name(household, notes, entity, name);
        }
    }

    /// One of this program's own user fields, which is made when it is first needed.
    pub fn own_field(&mut self, household: &mut Household, wanted: &OwnField) -> UserField {
        let is_it = |it: &&UserField| it.owner == wanted.owner && wanted.is_named(&it.name);
        if let Some(field) = household.user_fields.iter().find(is_it) {
            return field.clone();
        }
        let OwnField { owner, name, caption, kind } = *wanted;
        let draft = Draft::new(Records::plain(&catalog::USER_FIELDS))
            .with(OWNER, owner.to_owned())
            .with(NAME, name.to_owned())
            .with(CAPTION, caption.to_owned())
            .with(TYPE, kind.to_owned())
            .with(IS_COLUMN, true);
        household.user_fields.put(draft.typed());
        // Deleting it would hide the values that other records have got since.
        let (what, kind) = (format!("create the user field {name}"), MadeKind::ChangedForGood);
        self.made.push(Made { line: None, what, ops: draft.ops(), kind, is_optional: false });
        draft.typed()
    }

    fn by_name(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        entity: &'static Entity,
        name: &str,
    ) {
        let Some(table) = directory(household, entity.name) else { return };
        // Beside Aldi Nord, "Aldi" may be new.
        let lack = match self.may_create {
            true => table.lacks(name),
            false => table.id_of(name).err().filter(|it| it.code == Code::NoMatch),
        };
        let Some((lack, draft)) = lack.zip(draft(entity, name)) else { return };
        self.permit(notes, lack, table.twin_of(name), entity, None);
        self.save(household, notes, draft, Created::default());
    }

    /// Whatever a product needs goes with the permission for it.
    fn permitted<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let may_create = std::mem::replace(&mut self.may_create, true);
        let made = make(self);
        self.may_create = may_create;
        made
    }

    /// Refuses unless the call allows new things, and this name is plainly new.
    fn permit(
        &mut self,
        notes: &Diagnostics,
        lack: Problem,
        twin: Option<Problem>,
        entity: &Entity,
        is_new: Option<bool>,
    ) -> bool {
        let (is_product, is_settled) = (*entity == catalog::PRODUCTS, is_new == Some(true));
        let is_permitted = is_settled || (self.may_create && twin.is_none());
        if !self.may_create && !is_settled {
            self.is_refused = true;
            let needs =
                if is_product { ", given names_seen, location and shelf_life_days" } else { "" };
            notes.refuse(
                lack.with_advice(format!("If it is new, create_missing: true creates it{needs}.")),
            );
        } else if let Some(twin) = twin.filter(|_| !is_permitted) {
            notes.refuse(twin.with_advice(match is_new.is_some() {
                true => SAY_NEW,
                false => {
                    "Use that one, or if it is really new, add it with record_create and new: true."
                }
            }));
        }
        is_permitted
    }

    fn save(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        mut draft: Draft,
        details: Created,
    ) {
        if !self.is_refused {
            draft.records = draft.records.with_user_fields(household);
        }
        let ops = super::save(household, notes, &mut draft);
        let (entity, id) = (draft.records.entity, Some(draft.id()));
        let name =
            entity.known_by.first().and_then(|field| draft.row.text(field)).unwrap_or_default();
        let is_freezer = draft.row.get(IS_FREEZER).filter(|it| *it);
        self.created(notes, Created { entity: entity.name, id, name, is_freezer, ..details }, ops);
    }

    fn created(&mut self, notes: &Diagnostics, created: Created, ops: Vec<Op>) {
        let what = format!("create {}", created.name);
        self.made.push(Made {
            line: notes.line(),
            what,
            ops,
            kind: MadeKind::Created(created.into()),
            is_optional: false,
        });
    }

    fn changed(&mut self, notes: &Diagnostics, what: String, ops: Vec<Op>) {
        self.made.push(Made {
            line: notes.line(),
            what,
            ops,
            kind: MadeKind::Changed,
            is_optional: true,
        });
    }

    /// A booking is in stock units, so it does not need the units and conversions that it teaches.
    pub fn in_passing(&mut self, learn: impl FnOnce(&mut Self)) {
        let first = self.made.len();
        learn(self);
        self.made.iter_mut().skip(first).for_each(|it| it.is_optional = true);
    }

    /// What has been made since the last time.
    pub fn take_made(&mut self) -> Vec<Made> {
        std::mem::take(&mut self.made)
    }
}

/// `None` for what is no name. The call's own look-up then refuses it.
fn draft(entity: &'static Entity, name: &str) -> Option<Draft> {
    let is_code = !name.contains(char::is_alphabetic) || name.to_lowercase().contains("grcy:");
    let name = Plain::name("name", name).ok().filter(|_| !is_code)?;
    Some(Draft::new(Records::plain(entity)).with(NAME, String::from(name)))
}

#[cfg(test)]
#[path = "new_things_test.rs"]
mod tests;

//! `create_missing`: makes what a call names and Grocy lacks, before the call looks for it.
//!
//! What may not be made is refused, but still laid over the household. The call then goes on to
//! its other problems, and a name that is on ten lines is reported once.

mod place;
pub mod presets;
mod product;
mod unit;

use serde::Serialize;

pub use product::Wanted;

use crate::catalog::{self, Entity};
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::{IS_FREEZER, NAME};
use crate::grocy::{Draft, Op, Records, directory};
use crate::model::{Brief, Household, names};
use crate::problem::{Code, Problem};
use crate::values::Id;
use crate::values::text::{Plain, quoted};

/// Records that need no more than a name. Products and units have their own rules.
static BY_NAME_ALONE: [&Entity; 6] = [
    &catalog::STORES,
    &catalog::LOCATIONS,
    &catalog::GROUPS,
    &catalog::LISTS,
    &catalog::SECTIONS,
    &catalog::CATEGORIES,
];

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
    /// Products that the caller may know to be the same thing.
    similar: Vec<String>,
}

#[derive(Clone)]
pub struct NewThings {
    pub may_create: bool,
    /// The call will be refused for lack of permission, so the details of what it lacks do not matter.
    is_refused: bool,
    made: Vec<(Option<usize>, Created, Vec<Op>)>,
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
            self.by_name(household, notes, entity, name, false);
        }
    }

    fn by_name(
        &mut self,
        household: &mut Household,
        notes: &Diagnostics,
        entity: &'static Entity,
        name: &str,
        is_settled: bool,
    ) {
        let Some(table) = directory(household, entity.name) else { return };
        let Some(lack) = table.id_of(name).err().filter(|it| it.code == Code::NoMatch) else {
            return;
        };
        let near = if is_settled { Vec::new() } else { table.nearly_named(name) };
        let Some(mut draft) = draft(entity, name) else { return };
        self.permit(notes, lack, near, (entity, name), is_settled);
        let is_cold = names::keeping_of_place(name) == names::Keeping::Frozen;
        let is_freezer = (*entity == catalog::LOCATIONS && is_cold).then_some(true);
        draft.set(IS_FREEZER, is_freezer);
        self.save(household, notes, draft, Created { is_freezer, ..Created::default() });
    }

    /// Refuses unless the call allows new things, and this name is plainly new.
    fn permit(
        &mut self,
        notes: &Diagnostics,
        lack: Problem,
        mut near: Vec<Brief>,
        (entity, name): (&Entity, &str),
        is_settled: bool,
    ) {
        near.retain(|it| !it.id.is_planned());
        if !self.may_create && !is_settled {
            self.is_refused = true;
            let code = lack.code;
            notes.refuse(lack.advising(code, "If it is new, create_missing: true creates it."));
        } else if !near.is_empty() {
            let way = if *entity == catalog::PRODUCTS {
                "say new: true"
            } else {
                "add it with record_create"
            };
            let (kind, name) = (entity.kind, quoted(name));
            let finding = format!("The {kind} {name} is much like a candidate.");
            let advice = format!("Use that one, or if it is really new, {way}.");
            notes.refuse(lack.reworded(finding).with_advice(advice).with("candidates", near));
        }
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
        self.made.push((notes.line(), Created { entity: entity.name, id, name, ..details }, ops));
    }

    /// What has been made since the last time, each with its line and its requests.
    pub fn take_made(&mut self) -> Vec<(Option<usize>, Created, Vec<Op>)> {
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

//! What holds for a record of any entity.

use super::{amounts, custom_data, fields};
use crate::catalog::FileGroup;
use crate::catalog::{self, Entity, Kind};
use crate::diagnostics::Diagnostics;
use crate::grocy::columns::PRODUCT;
use crate::grocy::{Draft, directory, files};
use crate::model::prices::PriceUnit;
use crate::model::{Household, names};
use crate::problem::{Code, Result, invalid};
use crate::values::{Exact, Id, markup, text};

/// The tools for these take no user fields, so a required one cannot be insisted on.
static MADE_BY_DOMAIN_TOOLS: [&Entity; 8] = [
    &catalog::PRODUCTS,
    &catalog::BARCODES,
    &catalog::CONVERSIONS,
    &catalog::SHOPPING_ITEMS,
    &catalog::RECIPES,
    &catalog::INGREDIENTS,
    &catalog::INCLUSIONS,
    &catalog::MEALS,
];

/// Says whether the draft is whole enough for its entity's own rules.
pub(super) fn settle(household: &Household, notes: &Diagnostics, draft: &mut Draft) -> bool {
    notes.check(unique_name(household, draft));
    notes.check(custom_data::check_values_stay_apart(draft));
    if draft.is_new() && !complete(household, notes, draft) {
        return false;
    }
    keep_what_was_sent_back(household, draft);
    warn_of_inactive_units(household, draft);
    amounts::keep_a_unit(household, draft);
    if let Some(before) = &draft.before {
        notes.check(amounts::keep_meaning(draft, before));
    }
    true
}

/// Results round figures and flatten HTML. Sending those back must not store the poorer copy.
fn keep_what_was_sent_back(household: &Household, draft: &mut Draft) {
    let Some(before) = draft.before.clone() else { return };
    let given = draft.row.clone();
    draft.forget(|field| match field.kind {
        Kind::Price => {
            let product = household.products.by_id(before.get(PRODUCT));
            let size = product.map_or(Exact::ONE, |it| PriceUnit::of(household, it).size);
            let [old, new] = [&before, &given].map(|row| row.cell::<Exact>(field.name));
            old != new && old.map(|it| (it * size).shown()) == new.map(|it| (it * size).shown())
        }
        Kind::Number | Kind::Money => before.cell::<Exact>(field.name).is_some_and(|stored| {
            stored != stored.shown() && given.cell(field.name) == Some(stored.shown())
        }),
        _ => false,
    });
    for field in draft.changed().to_vec().into_iter().filter(|it| it.kind == Kind::Html) {
        let Some((stored, given)) = before.text(field.name).zip(given.text(field.name)) else {
            continue;
        };
        match markup::edited(field.name, &stored, &text::from_html(&given)) {
            Ok(edited) if edited != stored => draft.set_raw(field.name, edited.into()),
            _ if stored != given => draft.forget(|it| it.name == field.name),
            _ => {}
        }
    }
}

fn complete(household: &Household, notes: &Diagnostics, draft: &mut Draft) -> bool {
    let required = draft.records.entity.fields.iter().filter(|field| field.is_required);
    let mut lacking: Vec<String> = required
        .filter(|field| draft.lacks(field.name))
        .map(|field| field.name.to_owned())
        .collect();
    // Only Grocy's forms apply a user field's default and insist on a required one.
    for field in draft.records.user_fields.clone() {
        let name = &field.name;
        match field.default.as_ref().filter(|_| !field.holds_file()) {
            _ if draft.user_values().contains_key(name) => {}
            Some(default) if let Ok(value) = fields::parse_user_value(household, &field, default) => {
                draft.set_user_value(name, Some(value));
            }
            _ if !field.is_required => {}
            _ if MADE_BY_DOMAIN_TOOLS.contains(&draft.records.entity) => notes.warn(format!(
                "The user field {name} is required in Grocy's form, and was left empty. Set it with record_update."
            )),
            _ => lacking.push(format!("The user field {name}")),
        }
    }
    lacking.iter().for_each(|name| notes.refuse(invalid(format!("{name} is required."))));
    lacking.is_empty()
}

/// Grocy would accept "milk" beside "Milk", and neither could then be named with confidence.
pub fn unique_name(household: &Household, draft: &Draft) -> Result<()> {
    let entity = draft.records.entity;
    let Some(name) = draft
        .changed()
        .iter()
        .find(|it| it.kind == Kind::Name)
        .and_then(|it| draft.row.text(it.name))
    else {
        return Ok(());
    };
    if names::explicit_id::<()>(&name).is_some() {
        return Err(invalid(format!(
            "The name {name} would be taken for an id. Add a word to it, or leave the # out."
        )));
    }
    if text::is_word_for_nothing(&name) {
        return Err(invalid(format!(
            "{name} is read as no name. Give the real one, or leave that line out."
        )));
    }
    let alike =
        directory(household, entity.name).map(|table| table.named_alike(&name)).unwrap_or_default();
    let Some(other) = alike.into_iter().find(|other| other.id != draft.id()) else { return Ok(()) };
    let barcode = draft
        .is_of(&catalog::BARCODES)
        .then(|| household.barcodes.by_id(other.id.cast()))
        .flatten();
    let holder = barcode.and_then(|it| household.products.name_of(it.product));
    let (kind, name) = (entity.kind, other.name);
    Err(Code::Conflict.because(match (other.id.number(), holder) {
        (Some(id), Some(product)) => {
            format!("The {kind} {name} (#{id}) exists already, and belongs to {product}.")
        }
        (Some(id), None) => format!(
            "The {kind} {name} (#{id}) exists already. Use or change that one, as \"#{id}\", or choose another name."
        ),
        (None, _) => {
            format!("This call makes the {kind} {name} already. Give it once.")
        }
    }))
}

/// The records that its changed fields refer to, each with its entity's name.
pub fn references(draft: &Draft) -> impl Iterator<Item = (&'static str, Id)> {
    draft.changed().iter().filter_map(|field| match field.kind {
        Kind::Reference(target, _) => Some((target, draft.row.cell(field.name)?)),
        _ => None,
    })
}

/// An amount means the same in a unit that is retired, so that is no reason to refuse.
fn warn_of_inactive_units(household: &Household, draft: &Draft) {
    let units = references(draft).filter(|(target, _)| *target == catalog::UNITS.name);
    for unit in
        units.filter_map(|(_, id)| household.units.by_id(id.cast())).filter(|unit| !unit.is_current)
    {
        household.notes.warn(format!(
            "The unit {} (#{}) is inactive, so Grocy's forms do not offer it. record_update can set it active.",
            unit.name, unit.id
        ));
    }
}

/// For references that were taken as given, without a look-up that admits only active records.
pub fn require_active(household: &Household, draft: &Draft) -> Result<()> {
    let mut others = references(draft).filter(|(target, _)| *target != catalog::UNITS.name);
    others.try_for_each(|(target, id)| {
        directory(household, target).map_or(Ok(()), |it| it.require_active(id))
    })
}

/// The files that the draft newly names.
pub fn named_files(draft: &Draft) -> Vec<(FileGroup, String)> {
    let own = draft.changed().iter().filter_map(|field| match field.kind {
        Kind::File(group) => Some((group, draft.row.text(field.name)?)),
        _ => None,
    });
    let of_users =
        draft.records.user_fields.iter().filter(|field| field.holds_file()).filter_map(|field| {
            let name = files::name_in_field(draft.user_values().get(&field.name)?.as_str()?)?;
            Some((FileGroup::UserFiles, name))
        });
    own.chain(of_users).collect()
}

#[cfg(test)]
#[path = "common_test.rs"]
mod tests;

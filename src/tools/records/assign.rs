//! Puts the fields that a call gives, or clears, into a draft.

use crate::catalog::{Field, Kind, Write};
use crate::grocy::Cell;
use crate::rules::amounts::{self, Bare, Given};
use crate::rules::fields::{self, AnyField};
use crate::tools::prelude::*;
use crate::values::number;

#[derive(Deserialize, JsonSchema)]
pub struct Assignment {
    name: String,
    value: Option<String>,
}

/// Notes every problem.
pub fn assign(master: &Master, draft: &mut Draft, assignments: &Batch<Assignment>) {
    let (notes, records) = (&master.notes, draft.records.clone());
    let (mut seen, mut amounts, mut product) = (Vec::new(), Vec::new(), None);
    for Assignment { name, value } in assignments.each(|assignment| assignment) {
        let Some(field) = notes.check(writable(&records, draft, name)) else { continue };
        if seen.contains(&field.name()) {
            notes.refuse(invalid(format!("{} is given twice. Give it once.", field.name())));
        }
        seen.push(field.name());
        // An empty value is an absent one; only clear_fields removes what is stored.
        let Some(typed) = value.as_deref() else { continue };
        product = product.or((field.name() == columns::PRODUCT.0).then_some(typed));
        notes.check(match field {
            AnyField::Own(own @ Field { kind: Kind::Amount(_) | Kind::Size(_), .. }) => {
                amounts.push((own, typed));
                Ok(())
            }
            AnyField::Own(own) => {
                fields::parse(master, own, typed).map(|value| draft.set_raw(own.name, value))
            }
            AnyField::User(user) => fields::parse_user_value(master, user, typed)
                .map(|value| draft.set_user_value(&user.name, Some(value))),
        });
    }
    // An amount's meaning depends on the product and unit beside it.
    if notes.checked().is_ok() {
        for (field, typed) in amounts {
            notes.check(set_amount(master, draft, field, typed, product));
        }
    }
}

/// Takes "2 kg", or "2" beside a unit field in the same call, or "2" alone for stock units.
fn set_amount(
    master: &Master,
    draft: &mut Draft,
    field: &Field,
    typed: &str,
    product: Option<&str>,
) -> Result<()> {
    let start_of_unit =
        typed.find(char::is_alphabetic).filter(|at| *at > 0 && number::parse("", typed).is_err());
    let (digits, unit) = typed.split_at(start_of_unit.unwrap_or(typed.len()));
    let unit = start_of_unit.map(|_| unit);
    if let Kind::Size(column) = field.kind {
        if let Some(unit) = unit {
            draft.set_raw(column, master.units.find_unit(unit)?.id.write());
        }
        draft.set_raw(field.name, fields::parse(master, field, digits)?);
        return Ok(());
    }
    let (amount, picked) = (
        number::not_negative(field.name, digits)?,
        product.map(|it| products::find(master, it)).transpose()?,
    );
    amounts::assign(
        master,
        draft,
        field.name,
        Given { amount, unit, picked, bare: Bare::StockUnit },
    )
}

pub fn clear(draft: &mut Draft, typed: &str) -> Result<()> {
    let records = draft.records.clone();
    let field = writable(&records, draft, typed)?;
    let name = field.name();
    if draft.changes(name) || draft.user_values().contains_key(name) {
        return Err(invalid(format!("{name} is both set and cleared. Choose one.")));
    }
    match field {
        AnyField::Own(own) if !own.is_required => draft.set_raw(name, own.default.into()),
        AnyField::User(user) if !user.is_required => draft.set_user_value(name, None),
        _ => return Err(invalid(format!("{name} is required, so it cannot be cleared."))),
    }
    Ok(())
}

fn writable<'a>(records: &'a Records, draft: &Draft, typed: &str) -> Result<AnyField<'a>> {
    let field = fields::named(records, typed)?;
    let AnyField::Own(Field { name, write, note, .. }) = field else { return Ok(field) };
    let cause = match write {
        Write::Never => "is read-only",
        Write::OnCreate if !draft.is_new() => "cannot be changed once the record exists",
        _ => return Ok(field),
    };
    let note = if note.is_empty() { String::new() } else { format!(" ({note})") };
    Err(invalid(format!("{name} {cause}{note}.")))
}

/// Ends the checks of what the call gave: it must name only files that exist and records that are active.
pub async fn finish(home: &mut Home<'_>, draft: &Draft) -> Result<()> {
    let notes = home.notes();
    rules::common::require_files(home.grocy, &notes, draft).await;
    notes.checked()?;
    notes.check(rules::common::require_active(home.master(), draft));
    Ok(())
}

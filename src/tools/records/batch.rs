//! The lines of a record tool. Each is planned as a call of its own would be, on what the earlier ones leave.

use futures_util::future::join_all;

use crate::grocy::{Row, lay_over};
use crate::rules::lookup;
use crate::tools::input::required;
use crate::tools::prelude::*;

/// Loads each line side by side. A line's refusal waits for its turn in the plan, so that one answer
/// lists every problem. Only a failure to read ends the call.
pub async fn load_each<T>(lines: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<Result<T>>> {
    let keep_refusal = |loaded: Result<T>| match loaded {
        Err(failure) if !failure.code.is_refusal() => Err(failure),
        loaded => Ok(loaded),
    };
    join_all(lines).await.into_iter().map(keep_refusal).collect()
}

/// The rules stop at any problem that they see, so each line of a batch gets diagnostics of its own.
/// `None` if the line is refused.
pub fn plan_alone<T>(
    household: &mut Household,
    notes: &Diagnostics,
    plan: impl FnOnce(&mut Household) -> Result<T>,
) -> Result<Option<T>> {
    let Some(line) = notes.line() else { return plan(household).map(Some) };
    let shared = std::mem::take(&mut household.notes);
    let outcome = plan(household);
    let own = std::mem::replace(&mut household.notes, shared);
    let planned = own.check(outcome).filter(|_| own.checked().is_ok());
    let own = own.so_far();
    own.problems.into_iter().for_each(|problem| notes.refuse(problem));
    own.warnings.into_iter().for_each(|it| notes.warn(it.of_line(line)));
    own.matched.iter().for_each(|(typed, name)| notes.matched(typed, name));
    Ok(planned)
}

/// `shopping_list` is Grocy's table of items, and what people call a list. `name` is that of the
/// record in question, if the line has one.
pub fn records(household: &Household, entity: &Option<String>, name: Name<'_>) -> Result<Records> {
    let entity = required("entity", entity)?;
    let records = lookup::records_named(household, entity)?;
    if *records.entity != catalog::SHOPPING_ITEMS
        || text::keyword(entity) != catalog::SHOPPING_ITEMS.table
    {
        return Ok(records);
    }
    let is_list = match name {
        Name::New(is_given) => is_given,
        Name::Of(Some(record)) if names::any_id::<()>(record).is_none() => {
            !household.lists.namesakes(record).is_empty()
        }
        Name::Of(_) => {
            return Err(invalid("With an id, say which entity: shopping_lists or shopping_items."));
        }
    };
    if is_list { lookup::records_named(household, catalog::LISTS.name) } else { Ok(records) }
}

pub enum Name<'a> {
    /// Whether the fields hold one.
    New(bool),
    Of(Option<&'a str>),
}

/// Lets later lines see a record as it will be. [`rules::save`] does so only for new named ones.
pub fn show_to_later_lines(household: &mut Household, draft: &Draft) {
    if draft.is_of(&catalog::USER_FIELDS) {
        household.user_fields.put(draft.typed());
    } else if !draft.is_new() {
        lay_over(household, &Op::Create(draft.clone()));
    }
}

pub fn hide_from_later_lines(household: &mut Household, records: &Records, row: &Row) {
    if *records.entity == catalog::CONVERSIONS {
        household.conversions.remove(&row.clone().into());
    }
}

//! The lines of a record tool. Each is planned as a call of its own would be, on what the earlier ones leave.

use crate::grocy::{Row, lay_over};
use crate::rules::lookup;
use crate::tools::lines::required;
use crate::tools::prelude::*;

/// Sets aside what earlier lines have noted, because the rules stop at any problem that they see.
pub struct Turn {
    notes: Notes,
    earlier: crate::notes::Noted,
}

impl Turn {
    pub fn begin(notes: &Notes) -> Self {
        let (earlier, mut blank) = (notes.so_far(), notes.so_far());
        if notes.line().is_some() {
            blank.problems.clear();
            blank.warnings.clear();
            notes.restore(blank);
        }
        Self { notes: notes.clone(), earlier }
    }

    /// `None` if the line is refused. Only a failure to read ends the call.
    pub fn end<T>(self, outcome: Result<T>) -> Result<Option<T>> {
        let Some(line) = self.notes.line() else { return outcome.map(Some) };
        let failure = outcome.as_ref().err().filter(|it| !it.code.is_refusal()).cloned();
        let mut own = self.notes.so_far();
        let refusal = outcome.as_ref().err().filter(|it| !own.problems.contains(it)).cloned();
        own.problems.extend(refusal);
        let problems = std::mem::replace(&mut own.problems, self.earlier.problems);
        let warnings = std::mem::replace(&mut own.warnings, self.earlier.warnings);
        self.notes.restore(own);
        let is_sound = problems.is_empty();
        problems.into_iter().for_each(|problem| self.notes.refuse(problem));
        warnings.iter().for_each(|warning| self.notes.warn(format!("Item {line}: {warning}")));
        failure.map_or(Ok(outcome.ok().filter(|_| is_sound)), Err)
    }
}

/// `shopping_list` is Grocy's table of items, and what people call a list. `name` is that of the
/// record in question, if the line has one.
pub async fn open(home: &mut Home<'_>, entity: &Option<String>, name: Name<'_>) -> Result<Records> {
    let records = lookup::open(home, required("entity", entity)?).await?;
    let table = catalog::SHOPPING_ITEMS.table;
    if *records.entity != catalog::SHOPPING_ITEMS
        || entity.as_deref().map(text::keyword).as_deref() != Some(table)
    {
        return Ok(records);
    }
    let is_list = match name {
        Name::New(is_given) => is_given,
        Name::Of(Some(record)) if names::any_id::<()>(record).is_none() => {
            home.work_out(|master| Ok(!master.lists.namesakes(record).is_empty())).await?
        }
        Name::Of(_) => {
            return Err(invalid("With an id, say which entity: shopping_lists or shopping_items."));
        }
    };
    if is_list { lookup::open(home, catalog::LISTS.name).await } else { Ok(records) }
}

pub enum Name<'a> {
    /// Whether the fields hold one.
    New(bool),
    Of(Option<&'a str>),
}

/// Lets later lines see a record as it will be. [`rules::save`] does so for new master data only.
pub async fn show_to_later_lines(home: &mut Home<'_>, draft: &Draft) -> Result<()> {
    home.work_out(|master| {
        if draft.is_of(&catalog::USER_FIELDS) {
            master.user_fields.retain(|field| field.id != draft.id());
            master.user_fields.push(draft.typed());
        } else if !draft.is_new() {
            lay_over(master, &Op::Create(draft.clone()));
        }
        Ok(())
    })
    .await
}

pub async fn hide_from_later_lines(
    home: &mut Home<'_>,
    records: &Records,
    row: &Row,
) -> Result<()> {
    home.work_out(|master| {
        if *records.entity == catalog::CONVERSIONS {
            master.conversions.remove(&row.clone().into());
        }
        Ok(())
    })
    .await
}

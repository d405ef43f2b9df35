//! The answer about a record that was created or changed.

use serde_json::json;

use crate::catalog::Kind;
use crate::model::stock::Entry;
use crate::rules::fields::{self, AnyField, Shown};
use crate::tools::answers::with_new_rows;
use crate::tools::prelude::*;

const ALWAYS_SHOWN: [&str; 7] = [
    "id",
    "name",
    "amount",
    "amount_unit",
    "price_unit",
    columns::NEXT_DATE.0,
    columns::ASSIGNEE.0,
];

#[derive(Serialize)]
pub struct Saved {
    entity: String,
    id: Option<Id>,
    record: Shown,
    before: Shown,
}

impl Saved {
    /// For a line of a batch: of the record, only its name and what the line has set.
    pub fn changes_of(draft: &Draft, report: &Report) -> Self {
        let mut saved = Self::of(draft, report);
        let is_set = |name: &str| draft.changes(name) || draft.user_values().contains_key(name);
        saved.record.retain(|name, _| is_set(name) || ALWAYS_SHOWN.contains(&name.as_str()));
        saved
    }

    pub fn of(draft: &Draft, report: &Report) -> Self {
        let referred = draft.changed().iter().filter_map(|field| match field.kind {
            Kind::Reference(target, _) => catalog::entity(target).zip(draft.row.cell(field.name)),
            _ => None,
        });
        let (household, records) = (&with_new_rows(report, referred), &draft.records);
        let used_up = Some(&draft.row).filter(|it| !draft.is_new() && it.id::<()>().is_planned());
        let (id, record) =
            match (merged_entry(draft, report), report.row(records.entity, draft.id()).or(used_up))
            {
                (Some(merged), _) => {
                    household.notes.warn("Grocy merged it with an identical entry.");
                    let (id, name) = (
                        merged.map(|entry| entry.id.cast()),
                        rules::lookup::label(household, records, &draft.row),
                    );
                    let facts = [
                        ("id", json!(id)),
                        ("name", name.into()),
                        ("amount", json!(merged.map(|entry| entry.amount))),
                    ];
                    (id, facts.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
                }
                (None, Some(row)) => {
                    let mut record = fields::named_summary(household, records, row);
                    // A field that was set to its default would otherwise not show.
                    if !draft.is_new() {
                        let changed: Vec<AnyField<'_>> =
                            draft.changed().iter().map(|field| AnyField::Own(field)).collect();
                        record.extend(fields::summary(household, records, row, &changed));
                    }
                    (Some(draft.id()), record)
                }
                (None, None) => (
                    Some(draft.id()),
                    Shown::from_iter([("id".to_owned(), draft.id::<()>().into())]),
                ),
            };
        Self {
            entity: records.name().to_owned(),
            id,
            record,
            before: fields::before(household, draft),
        }
    }
}

/// If an edited stock entry no longer stands alone: the entry that holds it now, if that can be told.
fn merged_entry<'a>(draft: &Draft, report: &'a Report) -> Option<Option<&'a Entry>> {
    let (edited, shelf): (Entry, _) =
        (draft.is_of(&catalog::ENTRIES).then(|| draft.typed())?, report.shelf()?);
    let entries = || shelf.entries(edited.product);
    let stands =
        entries().any(|entry| entry.id == edited.id && entry.amount.is_same_as(edited.amount));
    (!stands && !edited.id.is_planned())
        .then(|| entries().filter(|entry| entry.is_like(&edited)).last())
}

//! The report of a plan that is not carried out: what the readback would find.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::{Plan, Report};
use crate::catalog;
use crate::grocy::columns::{ASSIGNEE, LAST_DONE, NEXT_DATE};
use crate::grocy::{Loader, Op, duty_kind_of, duty_of, entity_of};
use crate::model::Household;
use crate::model::chores::{Duty, DutyKind, Execution, Logbook, Period, Rotation};
use crate::model::kinds::Person;
use crate::problem::Result;
use crate::values::Id;

type Journals = BTreeMap<(DutyKind, Id<Duty>), Vec<Execution>>;

pub async fn report(grocy: Loader<'_>, household: &Household, plan: &Plan) -> Result<Report> {
    // A real call learns the next date and turn from Grocy afterwards, so only a preview reads these.
    let (mut journals, mut own_user) = (Journals::new(), None);
    for (op, duty) in plan.ops().filter_map(|(_, op)| Some((op, duty_in(op)?))).collect::<Vec<_>>()
    {
        if let Entry::Vacant(unread) = journals.entry((duty.kind, duty.id)) {
            let counts_all =
                duty.rotation == Rotation::WhoDidLeast || duty.period == Period::Adaptive;
            unread.insert(match op {
                Op::Track(it) if !counts_all => {
                    grocy.executions_from(&duty, it.when.date()).await?
                }
                _ => grocy.executions(&duty).await?,
            });
        }
        if own_user.is_none()
            && matches!(op, Op::Track(it) if it.by.is_none() && duty.rotation != Rotation::Nobody)
        {
            own_user = grocy.own_user().await?.map(|user| user.id);
        }
    }
    let mut household = household.clone();
    let has_people =
        |duty: Duty| !duty.people.is_empty() || duty.assignee.or(duty.handed_to).is_some();
    if plan.ops().filter_map(|(_, op)| duty_in(op)).any(has_people) {
        grocy.add_tables(&mut household, &[&catalog::PEOPLE]).await?;
    }
    Ok(play(&household, plan, &journals, own_user))
}

fn duty_in(op: &Op) -> Option<Duty> {
    match op {
        Op::Track(tracking) => Some(tracking.duty.clone()),
        Op::Untrack(duty, _) | Op::FollowUp(duty, _) | Op::AssignChore(duty) => Some(duty.clone()),
        Op::Create(draft) | Op::Update(draft) => {
            Some(duty_of(duty_kind_of(draft.records.entity)?, &draft.row))
        }
        _ => None,
    }
}

pub(super) fn play(
    household: &Household,
    plan: &Plan,
    journals: &Journals,
    own_user: Option<Id<Person>>,
) -> Report {
    let mut report = Report { shelf: Some(plan.shelf.clone()), ..Report::default() };
    let mut books: BTreeMap<_, Logbook> = BTreeMap::new();
    for (step, op) in plan.ops() {
        let book = duty_in(op).map(|duty| {
            let journal = || journals.get(&(duty.kind, duty.id)).cloned().unwrap_or_default();
            books
                .entry((duty.kind, duty.id))
                .or_insert_with(|| Logbook { duty: duty.clone(), journal: journal() })
        });
        match (op, book) {
            (
                Op::Create(draft)
                | Op::Update(draft)
                | Op::EditEntry(draft)
                | Op::SetUserValues(draft, _),
                _,
            ) => {
                let row = report.rows.entry((draft.records.entity.table, draft.id())).or_default();
                row.0.extend(draft.row.0.clone());
            }
            (Op::Stock(_) | Op::AddSurplus { .. }, _) => {
                report.bookings.entry(step).or_default().extend(op.bookings())
            }
            (Op::Track(tracking), Some(book)) => {
                report
                    .executions
                    .insert(step, book.track(household, tracking.when, tracking.by.or(own_user)));
                report.bookings.insert(step, tracking.uses.clone());
            }
            (Op::Untrack(_, execution), Some(book)) => book.undo(household, execution.id),
            (Op::FollowUp(_, edit), Some(book)) => edit.apply(&mut book.duty),
            (Op::AssignChore(_), Some(book)) => book.assign(household),
            _ => {}
        }
    }
    for ((kind, id), book) in books {
        let due = book.due(household);
        if let Some(row) = report.rows.get_mut(&(entity_of(kind).table, id.cast())) {
            row.set(NEXT_DATE, due.as_ref().and_then(|due| due.next));
            row.set(LAST_DONE, book.last_done().filter(|_| due.is_some()));
            row.set(ASSIGNEE, book.duty.assignee);
        }
        report.dues.extend(due.map(|due| ((kind, id), due)));
    }
    report
}

//! Makes the undo handle of each write. It lists ids from Grocy's journals, or the number under
//! which the memory keeps the rows as they were.

use std::collections::BTreeMap;

use crate::catalog::{self, Entity};
use crate::grocy::columns::{ASSIGNEE, ID, PRODUCT};
use crate::grocy::{Draft, Loader, Op, Records, Row, Tracking};
use crate::model::chores::{DutyKind, Execution};
use crate::model::stock::{Booking, BookingKind};
use crate::model::{Household, Product};
use crate::plan::{Plan, Step};
use crate::problem::Result;
use crate::undo::handle::{Handle, HandleSection};
use crate::undo::memory::{Memory, Precondition, RowChange, Upload, Witness};
use crate::undo::preconditions;
use crate::values::{Id, Ids};

/// What Grocy answered to a write.
#[derive(Default)]
pub struct Reply {
    pub booked: Vec<Booking>,
    pub logged: Option<Execution>,
}

pub struct Inverses<'a> {
    memory: Option<&'a Memory>,
    /// The rows that the plan removes, or changes without having read them.
    before: BTreeMap<(&'static str, Id), Row>,
    household: &'a Household,
    /// The products whose stock unit the plan itself changes.
    converted: Vec<Id<Product>>,
}

/// The rows that an operation makes disappear.
fn removed(op: &Op, step: &Step) -> Vec<(&'static Entity, Id)> {
    match op {
        Op::Delete(entity, id) => step.along.iter().copied().chain([(*entity, *id)]).collect(),
        Op::ClearList { items, .. } => {
            items.iter().map(|id| (&catalog::SHOPPING_ITEMS, *id)).collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Inverses<'a> {
    pub async fn prepare(grocy: Loader<'a>, household: &'a Household, plan: &Plan) -> Result<Self> {
        let memory = grocy.call.memory.filter(|_| plan.has_undo());
        let mut unread: BTreeMap<&str, (&Entity, Vec<Id>)> = BTreeMap::new();
        let ops = plan.steps().iter().flat_map(|step| step.ops.iter().map(move |op| (step, op)));
        for (step, op) in ops.take_while(|(_, op)| memory.is_some() && !op.is_final()) {
            let blind = match op {
                Op::Update(draft) if !draft.knows_what_it_overwrites() => {
                    Some((draft.records.entity, draft.id()))
                }
                _ => None,
            };
            for (entity, id) in removed(op, step).into_iter().chain(blind) {
                let ids = &mut unread.entry(entity.table).or_insert((entity, Vec::new())).1;
                ids.extend(Some(id).filter(|id| !id.is_planned()));
            }
        }
        let mut before = BTreeMap::new();
        for (table, (entity, mut ids)) in unread {
            before.extend(
                ids.iter()
                    .filter_map(|id| Some(((table, *id), plan.row_read(entity, *id)?.clone()))),
            );
            ids.retain(|id| !before.contains_key(&(table, *id)));
            let rows: Vec<Row> = grocy.among(entity.rows(), ID, &ids).await?;
            before.extend(rows.into_iter().map(|row| ((table, row.id()), row)));
        }
        memory.inspect(|memory| memory.begin_call());
        Ok(Self { memory, before, household, converted: preconditions::converted_products(plan) })
    }

    /// Every kind of operation is named, so that a new one cannot be forgotten.
    pub fn of(&self, op: &Op, step: &Step, reply: &Reply, ids: &Ids) -> Handle {
        let (mut handle, mut changes) = (Handle::default(), Vec::new());
        match op {
            Op::Stock(_) | Op::AddSurplus { .. } | Op::EditEntry(_) => {
                handle = Handle::of_bookings(&reply.booked);
                let resolved = |row: Booking| Booking {
                    product: ids.resolve(row.product),
                    location: row.location.map(|id| ids.resolve(id)),
                    ..row
                };
                let foreseen: Vec<_> = op.bookings().into_iter().map(resolved).collect();
                self.witness(&foreseen, &reply.booked, step);
            }
            Op::EditUsedUp { .. } => handle = Handle::of_bookings(&reply.booked),
            Op::MarkDone(mark, id) => {
                handle.add((*mark).into(), [*id]);
                handle.add(HandleSection::Once, self.memory.map(|it| it.remember_mark(*mark, *id)));
            }
            Op::Track(Tracking { duty, when, .. }) => {
                let id = reply.logged.as_ref().map_or(duty.id.cast(), |logged| logged.id);
                if let Some(logged) = &reply.logged {
                    handle = Handle::of_execution(duty.kind, logged);
                }
                handle.add(duty.kind.into(), [id]);
                handle.add(
                    HandleSection::Assignee,
                    duty.handed_to.and_then(|it| Handle::turn(id, it)),
                );
                if duty.kind == DutyKind::Task {
                    handle.add(HandleSection::DoneAt, [Handle::occurrence(*when)]);
                }
            }
            Op::Create(draft) => {
                changes.push(RowChange::Made(draft.records.clone(), draft.resolved(ids).row))
            }
            // Undo deletes a new row, so later edits of it in the same call need no inverse.
            Op::Update(draft) | Op::SetUserValues(draft, _) if draft.id::<()>().is_planned() => {}
            Op::AssignChore(chore) if chore.id.is_planned() => {}
            Op::Update(draft) => {
                let before = self.before.get(&(draft.records.entity.table, draft.id()));
                let mut edit = draft.resolved(ids).own_changes(before);
                edit.row
                    .set(PRODUCT, edit.row.get(PRODUCT).or(before.and_then(|it| it.get(PRODUCT))));
                changes.push(RowChange::Edited(edit));
            }
            Op::SetUserValues(draft, _) => changes.push(RowChange::Edited(draft.user_changes())),
            Op::AssignChore(chore) => {
                let mut draft = Draft::at(&catalog::CHORES, chore.id);
                draft.before.iter_mut().for_each(|row| row.set(ASSIGNEE, chore.assignee));
                changes.push(RowChange::Edited(draft));
            }
            Op::Delete(..) | Op::ClearList { .. } => {
                changes.extend(removed(op, step).into_iter().filter_map(|(entity, id)| {
                    let row = self.before.get(&(entity.table, id))?;
                    Some(RowChange::Removed(Records::plain(entity), row.clone()))
                }))
            }
            Op::Upload { group, name, bytes } => {
                changes.push(RowChange::Uploaded(Upload::of(*group, name, bytes)))
            }
            // It is sent as a creation or an update.
            Op::SetConversion(_) => {}
            // The undo of the tracked chore reverses its follow-up too.
            Op::FollowUp(..) => {}
            // These cannot be undone.
            Op::Merge { .. } | Op::DeleteFile { .. } => {}
            Op::UndoBooking(_)
            | Op::Announce(_)
            | Op::Restate(..)
            | Op::Reconcile(_)
            | Op::Untrack(..)
            | Op::Spend(_)
            | Op::Begin(_) => {}
        }
        let has_changes = !changes.is_empty() && !step.stays;
        if has_changes && self.memory.is_none() {
            handle.add(HandleSection::Unkept, [Id::<()>::stored(1)]);
        }
        let memory = self.memory.filter(|_| has_changes);
        if memory.is_some() {
            let preconditions =
                changes.iter().filter_map(|change| preconditions::of(self.household, change));
            let preconditions =
                preconditions.chain(preconditions::of_unit_change(self.household, op, ids));
            let holds = |it: &Precondition| !matches!(it, Precondition::StockUnit(id, _) if self.converted.contains(id));
            changes.extend(preconditions.filter(holds).map(RowChange::Assumed).collect::<Vec<_>>());
        }
        let section = if step.is_aside { HandleSection::New } else { HandleSection::Change };
        handle.add(section, memory.map(|memory| memory.remember(changes)));
        handle
    }

    /// Remembers what the plan knew about each booking. Grocy's journal leaves out the store of
    /// used goods, and can be wrong about whether they were open.
    pub fn witness(&self, foreseen: &[Booking], booked: &[Booking], step: &Step) {
        let Some(memory) = self.memory else { return };
        let mut foreseen: Vec<&Booking> = foreseen.iter().collect();
        for row in booked.iter().filter(|row| row.kind != BookingKind::Open) {
            let is_it = |it: &&Booking| {
                (it.kind, it.product, it.location) == (row.kind, row.product, row.location)
                    && it.amount.is_same_as(row.amount)
                    && (it.stock_id == row.stock_id || row.is_addition())
            };
            let Some(known) = foreseen.iter().position(is_it).map(|at| foreseen.remove(at)) else {
                continue;
            };
            memory.witness(Witness {
                row: row.id,
                transaction: row.transaction.clone(),
                store: if row.is_removal() { known.store } else { row.store },
                is_open: known.is_open,
                counts_one_place: step.counts_one_place,
            });
        }
    }

    pub fn complete(&self, stored: &BTreeMap<(&'static str, Id), Row>) {
        let whole = |records: &Records, id| stored.get(&(records.entity.table, id)).cloned();
        self.memory.inspect(|memory| memory.complete(whole));
    }
}

//! Reads back all that a plan touched, and holds it against what the operations meant.
//!
//! A failed readback leaves the call `done`: reporting an error would invite a repeat.

use futures_util::future::join_all;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use super::new_ids::Renaming;
use super::{Plan, Report};
use crate::catalog::{self, Entity};
use crate::grocy::columns::{AMOUNT, ID, PRODUCT};
use crate::grocy::{Draft, Loader, Op, Records, Row, files, journal_of};
use crate::model::Conversion;
use crate::model::chores::{Due, Duty, DutyKind, Execution};
use crate::model::stock::{Booking, BookingKind, Lot, Shelf};
use crate::problem::Result;
use crate::values::dates;
use crate::values::{Exact, Id, Ids};
use crate::warning::Warning;

pub struct Readback<'a> {
    grocy: Loader<'a>,
    is_in_doubt: AtomicBool,
    has_failed: AtomicBool,
}

/// For each row of one table, the drafts that it must show; none if it must be gone.
type MeantRows = (Records, BTreeMap<Id, Vec<Draft>>);

impl<'a> Readback<'a> {
    pub fn new(grocy: Loader<'a>) -> Self {
        Self { grocy, is_in_doubt: AtomicBool::new(false), has_failed: AtomicBool::new(false) }
    }

    /// Whether a read has failed.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub fn read<T>(&self, read: Result<T>) -> Option<T> {
        let doubt = |code| {
            self.has_failed.store(true, Ordering::Relaxed);
            self.doubt(format!(
                "Written, but reading it back failed ({code}). Do not repeat the call."
            ))
        };
        read.map_err(|problem| doubt(problem.code)).ok()
    }

    pub fn judge(&self, is_as_meant: bool) {
        if !is_as_meant {
            self.doubt("Written, but Grocy now shows something else; another client may have changed it. Read it before any correction.");
        }
    }

    /// Grocy reads some amounts as a difference from its stock, and an edit overwrites a whole entry.
    /// So the rows that it answers with show whether the stock had changed since the check.
    pub fn bookings(&self, foreseen: &[Booking], booked: &[Booking]) {
        let sum = |rows: &[Booking], kind| -> Exact {
            rows.iter().filter(|row| row.kind == kind).map(|row| row.amount).sum()
        };
        for meant in foreseen {
            let (wanted, got) = (sum(foreseen, meant.kind), sum(booked, meant.kind));
            let is_same_entry =
                |row: &Booking| Lot { is_open: meant.is_open, ..row.into() } == meant.into();
            if meant.kind == BookingKind::EditBefore {
                if !wanted.is_same_as(got)
                    || !booked.iter().any(|row| row.kind == meant.kind && is_same_entry(row))
                {
                    self.doubt("Somebody else changed that entry just before, and this edit overwrote it. history shows both.");
                }
            } else if !wanted.is_same_as(got) {
                self.doubt(format!(
                    "Grocy booked {} where {} was meant, since somebody else changed that stock just before. in_stock is what Grocy holds now.",
                    got.abs(),
                    wanted.abs()
                ));
            }
        }
    }

    pub fn doubt(&self, warning: impl Into<Warning>) {
        self.is_in_doubt.store(true, Ordering::Relaxed);
        self.grocy.call.notes.warn(warning);
    }

    /// Fills the report with what Grocy holds now, but for the stock, which it returns.
    pub async fn fill(&self, plan: &Plan, report: &mut Report) -> Option<Shelf> {
        let products = Renaming::to_stored(plan, &report.ids).shelf(&plan.shelf).products();
        let tables = meant_rows(plan, &report.ids);
        let (shelf, rows, dues, ..) = tokio::join!(
            self.grocy.shelf(&products),
            join_all(tables.values().map(|meant| self.rows(meant, &report.ids))),
            join_all(
                [DutyKind::Chore, DutyKind::Task, DutyKind::Battery]
                    .map(|kind| self.duties(kind, plan, report))
            ),
            self.conversions(plan, &report.ids),
            join_all(plan.ops().map(|(_, op)| self.file(op))),
        );
        report.rows = rows.into_iter().flatten().collect();
        report.dues = dues.into_iter().flatten().collect();
        self.read(shelf)
    }

    /// Adds the stock, and says whether all is as meant.
    pub fn complete(&self, plan: &Plan, stored: Option<Shelf>, report: &mut Report) -> bool {
        let meant = Renaming::to_stored(plan, &report.ids).shelf(&plan.shelf);
        self.judge(stored.as_ref().is_none_or(|stored| meant.agrees_with(stored)));
        // A tool words its answer with the ids that it planned with.
        let renaming = Renaming::to_planned(plan, &report.ids);
        report.shelf = stored.map(|shelf| renaming.shelf(&shelf));
        report.bookings.values_mut().flatten().for_each(|row| renaming.booking(row));
        !self.is_in_doubt.load(Ordering::Relaxed)
    }

    async fn rows(
        &self,
        (records, meant): &MeantRows,
        ids: &Ids,
    ) -> Vec<((&'static str, Id), Row)> {
        let wanted: Vec<Id> = meant.keys().copied().collect();
        let Some(stored) = self.read(records.by_ids(self.grocy, &wanted).await) else {
            return Vec::new();
        };
        for (id, drafts) in meant {
            let row = stored.iter().find(|row| row.id() == *id);
            // An edit can merge an entry with another. Then the shelf alone tells whether it took.
            let is_merged = |draft: &Draft| {
                let has_amount = |row: &Row| row.value(AMOUNT).is_same_as(draft.row.value(AMOUNT));
                draft.is_of(&catalog::ENTRIES) && !row.is_some_and(has_amount)
            };
            let shows =
                |draft: &Draft| is_merged(draft) || row.is_some_and(|row| draft.shows_in(row, ids));
            self.judge(if drafts.is_empty() { row.is_none() } else { drafts.iter().all(shows) });
        }
        stored.into_iter().map(|row| ((records.entity.table, row.id()), row)).collect()
    }

    async fn conversions(&self, plan: &Plan, ids: &Ids) -> Option<()> {
        let meant = plan.ops().filter_map(|(_, op)| match op {
            Op::SetConversion(it) => Some((
                ids.resolve(it.product?),
                ids.resolve(it.from),
                ids.resolve(it.to),
                it.factor,
            )),
            _ => None,
        });
        let meant: Vec<_> = meant.collect();
        let products: Vec<_> = meant.iter().map(|(product, ..)| *product).collect();
        let stored: Vec<Conversion> =
            self.read(self.grocy.among(catalog::CONVERSIONS.rows(), PRODUCT, &products).await)?;
        self.judge(meant.into_iter().all(|(product, from, to, factor)| {
            stored.iter().any(|it| {
                (it.product, it.from, it.to) == (Some(product), from, to)
                    && it.factor.reads_as(factor)
            })
        }));
        Some(())
    }

    async fn duties(
        &self,
        kind: DutyKind,
        plan: &Plan,
        report: &Report,
    ) -> Vec<((DutyKind, Id<Duty>), Due)> {
        let concerned = plan.ops().filter_map(|(step, op)| match op {
            Op::Track(tracking) => Some((step, op, &tracking.duty)),
            Op::Untrack(duty, _) | Op::FollowUp(duty, _) => Some((step, op, duty)),
            _ => None,
        });
        let concerned: Vec<_> = concerned.filter(|(.., duty)| duty.kind == kind).collect();
        if concerned.is_empty() {
            return Vec::new();
        }
        let Some(schedule) = self.read(self.grocy.schedule(kind).await) else { return Vec::new() };
        for (index, &(step, op, duty)) in concerned.iter().enumerate() {
            let mut later = concerned.iter().skip(index + 1).filter(|(.., it)| it.id == duty.id);
            let is_superseded = later.any(|(_, op, _)| !matches!(op, Op::Untrack(..)));
            let due = schedule.iter().find(|due| due.id == report.ids.resolve(duty.id));
            self.judge(match (op, due) {
                (Op::Track(_), _) if kind == DutyKind::Task => due.is_none(),
                (Op::Track(tracking), due) => {
                    // Grocy logs a time that it cannot read as "now", and reports success.
                    let logged = report.execution(step).and_then(|it| it.when);
                    let is_as_sent = logged.is_some_and(|logged| match duty.tracks_date_only {
                        true => logged.date() == tracking.when.date(),
                        false => dates::stamp(logged) == dates::stamp(tracking.when),
                    });
                    is_as_sent && due.is_some_and(|due| due.last >= logged)
                }
                // Only a chore or battery that is inactive is rightly absent from the schedule.
                (_, None) => kind != DutyKind::Task && !duty.is_current,
                (Op::FollowUp(_, edit), Some(due)) => is_superseded || edit.shows_in(duty, due),
                // A task that is on the schedule again is open, and a last date that fell back shows the undo.
                (Op::Untrack(_, execution), Some(due))
                    if kind != DutyKind::Task && due.last >= execution.when =>
                {
                    let stored = self
                        .grocy
                        .first::<Execution>(journal_of(kind).0.is(ID, execution.id))
                        .await;
                    self.read(stored).is_none_or(|stored| stored.is_some_and(|it| it.is_undone))
                }
                _ => true,
            });
        }
        schedule.into_iter().map(|due| ((kind, due.id), due)).collect()
    }

    async fn file(&self, op: &Op) -> Option<()> {
        self.judge(match op {
            Op::Upload { group, name, bytes } => {
                self.read(files::download(self.grocy, *group, name).await)? == *bytes
            }
            Op::DeleteFile { group, name } => {
                !self.read(files::exists(self.grocy, *group, name).await)?
            }
            _ => true,
        });
        Some(())
    }
}

fn meant_rows(plan: &Plan, ids: &Ids) -> BTreeMap<String, MeantRows> {
    let mut tables: BTreeMap<String, MeantRows> = BTreeMap::new();
    let mut expect = |records: &Records, id: Id, draft: Option<Draft>| {
        let (_, rows) =
            tables.entry(records.owner()).or_insert_with(|| (records.clone(), BTreeMap::new()));
        let drafts = rows.entry(ids.resolve(id)).or_default();
        match draft {
            Some(draft) => {
                // Of two writes to one column, the later one shows.
                drafts.iter_mut().for_each(|it| it.forget(|field| draft.changes(field.name)));
                drafts.push(draft)
            }
            None => drafts.clear(),
        }
    };
    let plain = |entity: &'static Entity| Records::plain(entity);
    for (_, op) in plan.ops() {
        match op {
            Op::Create(draft)
            | Op::Update(draft)
            | Op::EditEntry(draft)
            | Op::SetUserValues(draft, _) => {
                expect(&draft.records, draft.id(), Some(draft.clone()));
            }
            Op::MarkDone(mark, id) => {
                expect(&plain(mark.entity()), *id, Some(mark.draft(*id, true)))
            }
            Op::Delete(entity, id) | Op::Merge { entity, remove: id, .. } => {
                expect(&plain(entity), *id, None)
            }
            Op::ClearList { items, .. } => {
                items.iter().for_each(|id| expect(&plain(&catalog::SHOPPING_ITEMS), *id, None));
            }
            // These show in the shelf, the schedule, the conversions or a file.
            Op::Stock(_)
            | Op::AddSurplus { .. }
            | Op::EditUsedUp { .. }
            | Op::UndoBooking(_)
            | Op::Announce(_)
            | Op::Restate(..)
            | Op::Reconcile(_)
            | Op::Spend(_)
            | Op::Begin(_)
            | Op::SetConversion(_)
            | Op::Upload { .. }
            | Op::DeleteFile { .. } => {}
            Op::Track(_) | Op::Untrack(..) | Op::FollowUp(..) | Op::AssignChore(_) => {}
        }
    }
    tables
}

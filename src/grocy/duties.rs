//! Reading chores, tasks and batteries, and as much of their journals as a question needs.

use futures_util::future::join_all;
use std::ops::ControlFlow;

use jiff::civil::Date;

use super::columns::*;
use super::patterns::Extent;
use super::{Column, Loader, Query, Row, duty_of, entity_of, not_done, read_if, together};
use crate::catalog::{self, routes, routes::table};
use crate::model::chores::{Due, Duty, DutyKind, Execution, Period, Roster};
use crate::model::{Brief, Table};
use crate::problem::Result;
use crate::values::{Id, dates};

const FIRST_PAGE: usize = 12;

/// The journal of chores or of batteries, and its column that names one.
pub fn journal_of(kind: DutyKind) -> (Query, Column<Id<Duty>>) {
    match kind {
        DutyKind::Battery => (table("battery_charge_cycles"), BATTERY),
        _ => (table("chores_log"), CHORE),
    }
}

fn own_journal(duty: &Duty) -> Option<Query> {
    let (journal, column) = journal_of(duty.kind);
    (duty.kind != DutyKind::Task && !duty.id.is_planned()).then(|| journal.is(column, duty.id))
}

impl Loader<'_> {
    /// All of a kind, or only those with these ids.
    pub async fn duties(self, kind: DutyKind, ids: Option<&[Id<Duty>]>) -> Result<Vec<Duty>> {
        let rows: Vec<Row> = match ids {
            Some(ids) => self.among(entity_of(kind).rows(), ID, ids).await?,
            None => self.all(entity_of(kind).rows()).await?,
        };
        Ok(rows.iter().map(|row| duty_of(kind, row)).collect())
    }

    /// The duties of these kinds. Done tasks pile up for years, so it has only as many as it takes
    /// to find `names` as it would with all.
    pub async fn roster(
        self,
        kinds: &[DutyKind],
        names: &[(Option<DutyKind>, &str)],
    ) -> Result<Roster> {
        let read = async |kind: DutyKind| -> Result<_> {
            let is_task = kind == DutyKind::Task;
            let rows = if is_task { not_done(&catalog::TASKS) } else { entity_of(kind).rows() };
            let duties = self.all::<Row>(rows).await?.into_iter().map(|row| duty_of(kind, &row));
            Ok((kind, Table::new(kind.record_kind(), duties).noting(&self.call.notes)))
        };
        let tables = join_all(kinds.iter().copied().map(read).collect::<Vec<_>>()).await;
        let mut roster = Roster(tables.into_iter().collect::<Result<_>>()?);
        let unsure = names.iter().filter(|(kind, name)| roster.may_be_a_done_task(*kind, name));
        let unsure: Vec<_> = unsure.copied().collect();
        let references: Vec<&str> = unsure.iter().map(|(_, name)| *name).collect();
        let done = self.done_tasks(&references).await?;
        roster.add_tasks(done.iter().map(|row| duty_of(DutyKind::Task, row)));
        let is_lacking = unsure.iter().any(|(kind, name)| !roster.has(*kind, name));
        // A refusal says so if a task with the same words is done.
        if is_lacking {
            roster.add_tasks(self.duties(DutyKind::Task, None).await?);
        }
        Ok(roster)
    }

    /// Those with one of these names or ids, and perhaps others.
    pub async fn done_tasks(self, references: &[&str]) -> Result<Vec<Row>> {
        self.done_rows(&catalog::TASKS, (NAME.0, Extent::Whole), references).await
    }

    /// Its whole journal, undone rows too.
    pub async fn executions(self, duty: &Duty) -> Result<Vec<Execution>> {
        match own_journal(duty) {
            Some(journal) => self.all(journal).await,
            None => Ok(Vec::new()),
        }
    }

    /// Those logged for that day or later, and back to the last one before it that stands.
    pub async fn executions_from(self, duty: &Duty, day: Date) -> Result<Vec<Execution>> {
        self.latest_executions(duty, |row| row.when.is_none_or(|it| it.date() < day)).await
    }

    /// All that bear on the chore's date once `first` and later ones may be undone.
    pub async fn executions_around(
        self,
        duty: &Duty,
        first: Id<Execution>,
    ) -> Result<Vec<Execution>> {
        let Some(journal) = own_journal(duty) else { return Ok(Vec::new()) };
        if duty.period == Period::Adaptive {
            return self.all(journal).await;
        }
        let mut rows: Vec<Execution> = Vec::new();
        let is_anchor = |row: &Execution| row.id < first && !row.is_undone;
        let until_one_stands = |row: Execution| {
            let flow =
                if is_anchor(&row) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            rows.push(row);
            flow
        };
        self.scan(journal.clone().newest_first().page_size(FIRST_PAGE), until_one_stands).await?;
        if let Some(anchor) = rows.last().filter(|row| is_anchor(row)).cloned() {
            let undone = journal.is(UNDONE, 1);
            let undone = anchor
                .booked_at
                .into_iter()
                .fold(undone, |it, moment| it.filter(UNDONE_AT, ">=", moment.date()));
            together!(
                latest = self.latest_executions(duty, |row| row.id < anchor.id),
                undone = self.all::<Execution>(undone)
            );
            rows.extend(latest.into_iter().chain(undone));
        }
        rows.sort_by_key(|row| row.id);
        rows.dedup_by_key(|row| row.id);
        Ok(rows)
    }

    /// By their logged time, which need not be the order of booking, until one stands and `is_last`.
    async fn latest_executions(
        self,
        duty: &Duty,
        is_last: impl Fn(&Execution) -> bool + Send,
    ) -> Result<Vec<Execution>> {
        let Some(journal) = own_journal(duty) else { return Ok(Vec::new()) };
        let order = format!("{}:desc", TRACKED_AT.0);
        for size in [FIRST_PAGE, 200] {
            let rows: Vec<Execution> =
                self.page_by(journal.clone().page_size(size), &order).await?;
            // The page must reach past it, since several can have one time.
            let ends = rows.iter().find(|row| !row.is_undone && is_last(row));
            if rows.len() < size
                || ends.zip(rows.last()).is_some_and(|(it, end)| end.when < it.when)
            {
                return Ok(rows);
            }
        }
        self.all(journal).await
    }

    /// As [`Loader::schedule`], but `last` is when it was really done. Grocy's own counts skips.
    pub async fn schedule_without_skips(self, kind: DutyKind) -> Result<Vec<Due>> {
        let journal = journal_of(kind).0.is(UNDONE, 0);
        together!(
            schedule = self.schedule(kind),
            skips = read_if(
                kind == DutyKind::Chore,
                self.all::<Execution>(journal.clone().is(SKIPPED, 1))
            ),
        );
        let order = format!("{}:desc", TRACKED_AT.0);
        let mend = async |due: Due| {
            if !skips.iter().any(|skip| (skip.duty, skip.when) == (due.id, due.last)) {
                return Ok(due);
            }
            let done = journal.clone().is(CHORE, due.id).is(SKIPPED, 0).page_size(1);
            let last = self.page_by::<Execution>(done, &order).await?.pop();
            Ok(Due { last: last.and_then(|row| row.when), ..due })
        };
        join_all(schedule.into_iter().map(mend).collect::<Vec<_>>()).await.into_iter().collect()
    }

    /// The active or open ones. Read whole, since paging drops the names that Grocy embeds.
    pub async fn schedule(self, kind: DutyKind) -> Result<Vec<Due>> {
        let (route, next, assignee) = match kind {
            DutyKind::Chore => (
                routes::CHORE_DATES,
                "next_estimated_execution_time",
                "next_execution_assigned_user",
            ),
            DutyKind::Task => (routes::OPEN_TASKS, TASK_DUE.0, "assigned_to_user"),
            DutyKind::Battery => (routes::BATTERY_DATES, "next_estimated_charge_time", ""),
        };
        let due = |row: Row| {
            let name = row.text("chore_name").or(row.get(NAME));
            let person = row.cell::<Row>(assignee).unwrap_or_default();
            Due {
                id: row.id(),
                name: name.or_else(|| row.cell::<Row>("battery")?.get(NAME)).unwrap_or_default(),
                next: row
                    .cell(next)
                    .filter(|moment: &jiff::civil::DateTime| moment.date() < dates::NEVER),
                last: row.cell("last_tracked_time"),
                assignee: person.get(DISPLAY_NAME).map(|name| Brief { id: person.id(), name }),
            }
        };
        Ok(self.client.rows(route.request()).await?.into_iter().map(due).collect())
    }
}

//! The part of an undo that takes back a chore, a completed task or a charge.

use serde::Serialize;

use crate::catalog;
use crate::grocy::{
    Loader, Op, Row, columns, duty_of, execution_of, journal_of, read_if, system, together,
};
use crate::model::chores::{Duty, DutyKind, Execution, FollowUp, Logbook, Outlook};
use crate::model::{Brief, Named};
use crate::plan::Report;
use crate::problem::{Code, Result};
use crate::undo::handle::{Handle, HandleSection};
use crate::values::dates::Clock;

/// A logged chore, charge or task completion that is not undone.
pub struct Logged {
    duty: Duty,
    logged: Execution,
    /// The journal rows that decide a chore's next date.
    journal: Option<Vec<Execution>>,
}

pub struct Untracking {
    pub duty: Duty,
    logged: Execution,
    follow_up: FollowUp,
}

#[derive(Serialize)]
pub struct Undone {
    undone: &'static str,
    #[serde(flatten)]
    duty: Brief,
    stock: Option<&'static str>,
    #[serde(flatten)]
    outlook: Option<Outlook>,
}

impl Logged {
    /// What the handle names and is not undone yet, newest first, and the handle of all its rows.
    pub async fn load(grocy: Loader<'_>, handle: &Handle) -> Result<(Vec<Self>, Handle)> {
        let (mut not_undone, mut found) = (Vec::new(), Handle::default());
        for kind in [DutyKind::Chore, DutyKind::Battery, DutyKind::Task] {
            let ids = handle.ids::<Execution>(kind.into());
            let (executions, duties) = read(grocy, kind, handle).await?;
            let unknown = || {
                Code::NotFound.because(format!(
                    "Grocy has no record of that {}. Take a handle from history.",
                    kind.word()
                ))
            };
            if executions.len() < ids.len() {
                return Err(unknown());
            }
            executions.iter().for_each(|it| found.join(&Handle::of_execution(kind, it)));
            for logged in executions.into_iter().rev().filter(|it| !it.is_undone) {
                let duty =
                    duties.iter().find(|duty| duty.id == logged.duty).ok_or_else(unknown)?.clone();
                let mut journal = None;
                if kind == DutyKind::Chore {
                    let first = ids.iter().copied().min().unwrap_or(logged.id);
                    journal = Some(grocy.executions_around(&duty, first).await?);
                }
                not_undone.push(Self { duty, logged, journal });
            }
        }
        Ok((not_undone, found))
    }
}

impl Untracking {
    pub fn of(clock: &Clock, handle: &Handle, Logged { duty, logged, journal }: Logged) -> Self {
        let follow_up = journal.map(|journal| {
            let book = Logbook { journal, duty: duty.clone() };
            let (going, handed_to) =
                (handle.ids(HandleSection::Chore), handle.handed_to(logged.id));
            FollowUp::after_undoing(&book, clock, &logged, &going, handed_to)
        });
        Self { duty, logged, follow_up: follow_up.unwrap_or_default() }
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> {
        let follow_up =
            self.follow_up.is_needed().then(|| Op::FollowUp(self.duty.clone(), self.follow_up));
        // It goes first, so that an undo which stops between the two still has its execution to find.
        follow_up.into_iter().chain([Op::Untrack(self.duty.clone(), self.logged.clone())])
    }

    pub fn shown(&self, report: &Report, returns_stock: bool) -> Undone {
        let (duty, due) = (&self.duty, report.due(&self.duty));
        let stock = duty.product.filter(|_| !self.logged.is_skipped || returns_stock).map(|_| match returns_stock {
            true => "The stock that it used is put back.",
            false => "The stock that it used stays booked as used. Undo that booking from history, if it still stands.",
        });
        Undone {
            undone: duty.kind.word(),
            duty: duty.brief(),
            stock,
            outlook: due.map(|due| due.outlook()),
        }
    }
}

async fn read(
    grocy: Loader<'_>,
    kind: DutyKind,
    handle: &Handle,
) -> Result<(Vec<Execution>, Vec<Duty>)> {
    if kind == DutyKind::Task {
        return tasks(grocy, handle).await;
    }
    let ids = handle.ids::<()>(kind.into());
    together!(
        executions = grocy.among(journal_of(kind).0, columns::ID, &ids),
        duties = read_if(!ids.is_empty(), grocy.duties(kind, None)),
    );
    Ok((executions, duties))
}

/// A task that was completed at another time than the handle names counts as undone.
async fn tasks(grocy: Loader<'_>, handle: &Handle) -> Result<(Vec<Execution>, Vec<Duty>)> {
    let rows: Vec<Row> = grocy
        .among(catalog::TASKS.rows(), columns::ID, &handle.ids::<()>(HandleSection::Task))
        .await?;
    let (named, mut executions, mut tasks) =
        (handle.ids(HandleSection::DoneAt), Vec::new(), Vec::new());
    for row in &rows {
        let (task, done_at) = (duty_of(DutyKind::Task, row), row.get(columns::DONE_AT));
        let is_named =
            named.is_empty() || done_at.is_some_and(|it| named.contains(&Handle::occurrence(it)));
        executions
            .push(Execution { is_undone: task.is_current || !is_named, ..execution_of(&task) });
        tasks.push(task);
    }
    // Grocy keeps whole seconds, so completing it again in this one would give the same handle.
    let times: Vec<_> =
        rows.iter().filter_map(|row| Some(row.get(columns::DONE_AT)?.time())).collect();
    if !times.is_empty() && times.contains(&system::time(grocy).await?.clock.now.time()) {
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    }
    Ok((executions, tasks))
}

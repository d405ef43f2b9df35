//! Finding a chore, task or battery by its name, with or without its kind.

use serde::Serialize;

use super::{Duty, DutyKind};
use crate::model::{Brief, Named, Table, names};
use crate::problem::{Code, OfferedNames, Problem, Result, invalid};
use crate::values::text::quoted;

/// A table for each kind that a call may mean.
pub struct Roster(pub Vec<(DutyKind, Table<Duty>)>);

#[derive(Serialize)]
struct Candidate {
    kind: &'static str,
    #[serde(flatten)]
    duty: Brief,
}

impl Roster {
    pub fn table(&self, kind: DutyKind) -> Result<&Table<Duty>> {
        let table = self.0.iter().find(|(known, _)| *known == kind);
        table.map(|(_, table)| table).ok_or_else(|| Code::bug("That kind was not read."))
    }

    pub fn find(&self, kind: Option<DutyKind>, name: &str) -> Result<&Duty> {
        self.table_for(kind, name)?.find(name)
    }

    pub fn has(&self, kind: Option<DutyKind>, name: &str) -> bool {
        self.table_for(kind, name).is_ok_and(|table| table.search(name).is_ok())
    }

    fn table_for(&self, kind: Option<DutyKind>, name: &str) -> Result<&Table<Duty>> {
        self.table(kind.map_or_else(|| self.kind_of(name), Ok)?)
    }

    /// Only the very name of something open or active beats the very name of a done task.
    pub fn may_be_a_done_task(&self, kind: Option<DutyKind>, name: &str) -> bool {
        let tables = self.0.iter().filter(|(own, _)| kind.is_none_or(|it| it == *own));
        let is_current = |table: &Table<Duty>| {
            let is_named = kind.is_some() || names::explicit_id::<()>(name).is_none();
            is_named && table.by_id_or_name(name).is_ok_and(|it| it.is_some_and(Named::is_current))
        };
        kind.is_none_or(|it| it == DutyKind::Task)
            && !tables.into_iter().any(|(_, it)| is_current(it))
    }

    pub fn add_tasks(&mut self, tasks: impl IntoIterator<Item = Duty>) {
        if let Some((_, table)) = self.0.iter_mut().find(|(kind, _)| *kind == DutyKind::Task) {
            table.extend(tasks);
        }
    }

    /// The very name beats one that is like it, and what is open or active beats what is not.
    fn kind_of(&self, name: &str) -> Result<DutyKind> {
        let tables = || self.0.iter().map(|(_, table)| table);
        let mut found: Vec<&Duty> = tables().flat_map(|it| it.namesakes(name)).collect();
        if found.is_empty() {
            if names::any_id::<()>(name).is_some() {
                return Err(invalid("An id needs its kind: chore, task or battery."));
            }
            found = tables().flat_map(|table| meant_in(table, name)).collect();
        }
        if found.iter().any(|it| it.is_current) {
            found.retain(|it| it.is_current);
        }
        match found.first() {
            Some(first) if found.iter().all(|it| it.kind == first.kind) => Ok(first.kind),
            Some(_) => {
                let message =
                    format!("More than one thing matches {}. Give its kind.", quoted(name));
                Err(among(Code::AmbiguousName.because(message), found))
            }
            None => {
                let mut near: Vec<&Duty> = tables().flat_map(|it| it.near(name)).collect();
                if near.is_empty() {
                    near = tables().flat_map(|it| it.iter()).collect();
                }
                near.retain(|it| it.is_current);
                let message = format!(
                    "No chore, task or battery is named {}. Pick the candidate that is meant; ask if you cannot tell.",
                    quoted(name)
                );
                let names = tables().flat_map(|it| it.offered_names().names.clone()).collect();
                let names =
                    OfferedNames { kind: "chore, task or battery", are_products: false, names };
                Err(Problem {
                    names: Some(names.into()),
                    ..among(Code::NoMatch.because(message), near)
                })
            }
        }
    }
}

/// The one that a table finds, or those that it cannot choose among.
fn meant_in<'a>(table: &'a Table<Duty>, name: &str) -> Vec<&'a Duty> {
    match table.search(name) {
        Ok(found) => vec![found.record],
        Err(problem) if problem.code == Code::AmbiguousName => {
            let ids = problem.candidate_ids();
            table.iter().filter(|it| it.id.number().is_some_and(|id| ids.contains(&id))).collect()
        }
        Err(_) => Vec::new(),
    }
}

fn among(problem: Problem, duties: Vec<&Duty>) -> Problem {
    let candidates =
        duties.into_iter().take(20).map(|it| Candidate { kind: it.kind.word(), duty: it.brief() });
    problem.with("candidates", candidates.collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::DutyKind::*;
    use super::*;
    use crate::values::Id;

    #[test]
    fn a_name_settles_the_kind_unless_two_kinds_have_it() {
        let table = |kind: DutyKind, names: &[(&str, bool)]| {
            let duty = |(id, &(name, is_current)): (i64, &(&str, bool))| Duty {
                kind,
                id: Id::stored(id),
                name: name.into(),
                is_current,
                ..Duty::default()
            };
            (kind, Table::new(kind.record_kind(), (1..).zip(names).map(duty)))
        };
        let roster = Roster(vec![
            table(Chore, &[("Mop", true), ("Bins", true)]),
            table(Task, &[("Mop", false), ("Bins", true), ("Paint", false)]),
            table(Battery, &[("Torch", true)]),
        ]);
        for (name, expected) in [
            ("mop", Ok(Chore)),
            ("Paint", Ok(Task)),
            ("Torch", Ok(Battery)),
            ("Bins", Err(Code::AmbiguousName)),
            ("Juggle", Err(Code::NoMatch)),
            ("#1", Err(Code::InvalidArgument)),
        ] {
            assert_eq!(
                roster.find(None, name).map(|it| it.kind).map_err(|it| it.code),
                expected,
                "{name}"
            );
        }
    }
}

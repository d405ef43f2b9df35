//! Who did how many chores, and how many of those late.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use futures_util::future::join_all;
use jiff::ToSpan;

use super::Question;
use super::charts;
use super::question::{ROWS, Split};
use crate::chart::{Chart, Plot};
use crate::grocy::columns::{CHORE, DONE_BY, TRACKED_AT, UNDONE};
use crate::grocy::journal_of;
use crate::model::chores::{Duty, DutyKind, Execution, Logbook};
use crate::model::kinds::Person;
use crate::model::{Label, Table};
use crate::tools::prelude::*;
use crate::values::Period;

#[derive(Serialize)]
pub struct Chores {
    total: u32,
    late: u32,
    skipped: Option<u32>,
    #[serde(flatten)]
    period: Period,
    #[serde(flatten)]
    rows: Listing,
}

#[derive(Serialize)]
struct ChoreRow {
    name: String,
    done: u32,
    late: u32,
    skipped: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Person(Option<Id<Person>>),
    Chore(Id<Duty>),
    Month(Date),
}

#[derive(Clone, Copy, Default)]
struct Tally {
    done: u32,
    late: u32,
    skipped: u32,
}

/// The chore or else the person that `name` means, and its name.
fn subject(household: &Household, name: &str) -> Result<(Key, String)> {
    let person = |it: &Label<Person>| (Key::Person(Some(it.id)), it.name.clone());
    if let Some(it) = household.people.namesakes(name).first() {
        return Ok(person(it));
    }
    match household.chores.find(name) {
        Ok(chore) => Ok((Key::Chore(chore.id.cast()), chore.name.clone())),
        Err(problem) => household.people.find(name).map(person).map_err(|_| problem),
    }
}

pub struct Data {
    period: Period,
    subject: Option<(Key, String)>,
    split: Split,
    all: Tally,
    rows: Vec<(Key, Tally)>,
}

pub async fn load(grocy: Loader<'_>, asked: &Question) -> Result<(Household, Data)> {
    together!(
        chores = grocy.duties(DutyKind::Chore, None),
        household = grocy.household(&[&catalog::PEOPLE]),
    );
    let labels = chores.iter().map(|it| Label::new(it.id.cast(), &it.name, it.is_current));
    household.chores = Table::new(catalog::CHORES.kind, labels).noting(&household.notes);
    let period = asked.period(&household, 30.days())?;
    let subject = asked.name.as_deref().map(|it| subject(&household, it)).transpose()?;
    // Grocy logs a chore that has rolled over as due on the day that it was booked.
    let due_dates = async |duty: Duty| -> Result<_> {
        let journal = grocy.executions_from(&duty, period.from).await?;
        Ok(Logbook { duty, journal }.due_dates(&household.clock))
    };
    let rolling: Vec<_> = chores.into_iter().filter(|it| it.rolls_over).map(due_dates).collect();
    let mut really_due = BTreeMap::new();
    for dates in join_all(rolling).await {
        really_due.extend(dates?);
    }
    let rows = journal_of(DutyKind::Chore).0.is(UNDONE, 0).filter(TRACKED_AT, ">=", period.from);
    let (rows, split) = match subject {
        Some((Key::Chore(id), _)) => (rows.is(CHORE, id), Split::Person),
        Some((Key::Person(Some(id)), _)) => (rows.is(DONE_BY, id), Split::Chore),
        _ => (rows, Split::Person),
    };
    let split = asked.split.unwrap_or(split);
    let (mut all, mut tallies) = (Tally::default(), BTreeMap::<Key, Tally>::new());
    let add = |row: Execution| {
        if let Some(day) = row.done_on().filter(|day| period.contains(Some(*day))) {
            let key = match split {
                Split::Person => Key::Person(row.by),
                Split::Chore => Key::Chore(row.duty),
                _ => Key::Month(day.first_of_month()),
            };
            let was_due = really_due.get(&row.id).copied().or(row.was_due);
            for tally in [&mut all, tallies.entry(key).or_default()] {
                tally.skipped += u32::from(row.is_skipped);
                tally.done += u32::from(!row.is_skipped);
                tally.late +=
                    u32::from(!row.is_skipped && was_due.is_some_and(|due| due.date() < day));
            }
        }
        ControlFlow::Continue(())
    };
    grocy.scan(rows, add).await?;
    let mut rows: Vec<_> = tallies.into_iter().collect();
    match asked.group_by() {
        Some(_) => rows.reverse(),
        None => rows.sort_by_key(|(_, it)| std::cmp::Reverse(it.done)),
    }
    Ok((household, Data { period, subject, split, all, rows }))
}

pub fn answer(household: &Household, asked: &Question, data: Data) -> Result<(Chores, Chart)> {
    let Data { period, subject, split, all, rows } = data;
    let name = |key: Key| match key {
        Key::Person(id) => household.people.name_of(id).unwrap_or_else(|| "(none)".into()),
        Key::Chore(id) => household.chores.name_of(id.cast()).unwrap_or_default(),
        Key::Month(first) => first.strftime("%Y-%m").to_string(),
    };
    let of = subject.as_ref().map(|(_, name)| format!(", {name}")).unwrap_or_default();
    let chart = Chart {
        title: format!("Chores done by {}{of}", split.word()),
        caption: format!(
            "{}: {} in all. Orange: the {} done late.",
            charts::days(period),
            all.done,
            all.late
        ),
        plot: plot(asked, period, &rows, name),
    };
    let skips = |tally: &Tally| Some(tally.skipped).filter(|count| *count > 0);
    let line = |(key, it): &(Key, Tally)| ChoreRow {
        name: name(*key),
        done: it.done,
        late: it.late,
        skipped: skips(it),
    };
    let rows = asked.page(ROWS)?.fill(&rows, line);
    Ok((Chores { total: all.done, late: all.late, skipped: skips(&all), period, rows }, chart))
}

fn plot(
    asked: &Question,
    period: Period,
    rows: &[(Key, Tally)],
    name: impl Fn(Key) -> String,
) -> Plot {
    if asked.group_by().is_none() {
        let bars = rows.iter().map(|(key, it)| (name(*key), it.done.into(), it.late.into()));
        return charts::bars(asked, bars.collect(), |done, late| {
            format!("{done} done, {late} late")
        });
    }
    let series = |name, count: fn(&Tally) -> u32| {
        let month = |(key, tally): &(Key, Tally)| match key {
            Key::Month(first) => Some((*first, f64::from(count(tally)))),
            _ => None,
        };
        charts::months(period, name, &rows.iter().filter_map(month).collect())
    };
    Plot::Lines(vec![series("Done", |it| it.done), series("Late", |it| it.late)], charts::BY_MONTH)
}

#[cfg(test)]
#[path = "chores_test.rs"]
mod tests;

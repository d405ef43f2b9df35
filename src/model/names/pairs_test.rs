//! Holds matching to the model-labelled pairs of typed and stored names.

use crate::model::RecordKind::*;
use crate::model::{Label, Table};
use crate::values::Id;

struct Pair {
    line: &'static str,
    typed: &'static str,
    /// The stored name has the highest id, so that it wins no tie.
    table: Table<Label>,
    stored: Id,
}

fn pairs(labels: &[&str]) -> Vec<Pair> {
    let lines = include_str!("pairs.tsv").lines().filter(|line| !line.starts_with('#'));
    let read = |line: &'static str| {
        let [_, kind, label @ ("same" | "plural" | "other"), typed, stored, ref rest @ ..] =
            *line.split('\t').collect::<Vec<_>>()
        else {
            panic!("not a pair: {line}")
        };
        let kinds = [Product, Location, Store, ShoppingList, Recipe, Chore, Task, Person];
        let kind = kinds.into_iter().find(|it| it.noun() == kind).expect(line);
        let names =
            rest.iter().flat_map(|it| it.split(" | ")).filter(|it| !it.is_empty()).chain([stored]);
        let table =
            Table::new(kind, (1..).zip(names).map(|(id, it)| Label::new(Id::stored(id), it, true)));
        let stored = table.last().unwrap().id;
        labels.contains(&label).then_some(Pair { line, typed, table, stored })
    };
    lines.filter_map(read).collect()
}

#[track_caller]
fn fails_at_most(percent: usize, labels: &[&str], fails: impl Fn(&Pair) -> bool) {
    let pairs = pairs(labels);
    let failed: Vec<_> = pairs.iter().filter(|it| fails(it)).map(|it| it.line).collect();
    println!("{} of {} fail:\n{}", failed.len(), pairs.len(), failed.join("\n"));
    assert!(pairs.len() >= 100 && failed.len() * 100 <= pairs.len() * percent);
}

#[test]
fn no_name_books_another_thing() {
    fails_at_most(0, &["other"], |it| it.table.find(it.typed).is_ok());
    fails_at_most(0, &["same", "plural"], |it| {
        it.table.find(it.typed).is_ok_and(|found| found.id != it.stored)
    });
}

#[test]
fn nine_in_ten_names_book_or_are_the_first_candidate() {
    fails_at_most(10, &["same", "plural"], |it| match it.table.find(it.typed) {
        Ok(found) => found.id != it.stored,
        Err(problem) => problem.candidate_ids().first().copied() != it.stored.number(),
    });
}

#[test]
fn hardly_a_plural_becomes_a_twin_unasked() {
    fails_at_most(3, &["plural"], |it| {
        it.table.namesakes(it.typed).is_empty() && it.table.nearly(it.typed).is_empty()
    });
}

//! Holds loose matching to the model-labelled pairs of typed and stored names.

use crate::model::RecordKind::*;
use crate::model::{Label, Table};
use crate::values::Id;

/// The lines with this label, each with whether the typed name finds the stored one.
fn tried(label: &str) -> Vec<(&'static str, bool)> {
    let lines = include_str!("pairs.tsv").lines().filter(|line| !line.starts_with('#'));
    let outcomes = lines.filter_map(|line| {
        let [_, kind, own @ ("same" | "other"), typed, stored] =
            *line.split('\t').collect::<Vec<_>>()
        else {
            panic!("not a pair: {line}")
        };
        let kinds = [Product, Location, Store, ShoppingList, Recipe, Chore, Task, Person];
        let kind = kinds.into_iter().find(|it| it.noun() == kind).expect(line);
        let table = Table::new(kind, [Label::<()>::new(Id::stored(1), stored, true)]);
        (own == label).then(|| (line, table.find(typed).is_ok()))
    });
    outcomes.collect()
}

#[test]
fn no_name_finds_another_thing() {
    let pairs = tried("other");
    let wrong: Vec<_> = pairs.iter().filter(|(_, is_found)| *is_found).collect();
    assert!(pairs.len() >= 100 && wrong.is_empty(), "of {}: {wrong:#?}", pairs.len());
}

#[test]
fn nineteen_in_twenty_names_find_what_they_mean() {
    let pairs = tried("same");
    let missed: Vec<_> = pairs.iter().filter(|(_, is_found)| !is_found).map(|it| it.0).collect();
    println!("{} of {} missed: {missed:#?}", missed.len(), pairs.len());
    assert!(pairs.len() >= 100 && missed.len() * 20 <= pairs.len());
}

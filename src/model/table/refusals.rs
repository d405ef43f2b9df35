//! What to say, and which candidates to offer, when a reference does not give one usable record.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Table;
use crate::model::codes::Grocycode;
use crate::model::names;
use crate::model::{Brief, Named, RecordKind};
use crate::problem::{Code, OfferedNames, Problem, Result};
use crate::values::text::quoted;

const MOST_CANDIDATES: usize = 8;
const PICK: &str = "Repeat with the name or \"#id\" of the candidate that is meant; ask the person only if you cannot tell.";
const ADD_PERSON: &str = "For somebody who is no user of Grocy, leave the person out.";

impl<T: Named> Table<T> {
    pub fn only<'a>(&self, reference: &str, found: Vec<&'a T>) -> Result<Option<&'a T>> {
        if found.len() > 1 {
            let (kind, reference) = (self.kind, quoted(reference));
            let message = format!("More than one {kind} matches {reference}.");
            let problem = Code::AmbiguousName.because(message).with_advice(PICK);
            return Err(self.offering(problem, found));
        }
        Ok(found.first().copied())
    }

    pub fn active<'a>(&self, record: &'a T) -> Result<&'a T> {
        if !record.is_current() {
            let (kind, name, id) = (self.kind, record.name(), record.id());
            return Err(Code::Conflict
                .because(format!("The {kind} {name} (#{id}) is inactive."))
                .with_advice("Set active to true with record_update first."));
        }
        Ok(record)
    }

    /// Active records with a related name, the likeliest first. They are only ever candidates.
    pub fn near(&self, reference: &str) -> Vec<&T> {
        let typed = self.phrase(reference);
        let ways: Vec<_> = names::rewordings(&typed).into_iter().chain([typed]).collect();
        let active = self.with_phrases().filter(|(it, _)| it.is_current());
        let mut near: Vec<_> = active
            .filter_map(|(it, name)| {
                Some((ways.iter().filter_map(|way| names::rank(way, name)).max()?, it))
            })
            .collect();
        near.sort_by_key(|(rank, _)| Reverse(*rank));
        // Beside a likely one, those that only share a word are noise.
        let best = near.first().map_or(0, |(rank, _)| *rank);
        near.into_iter().filter(|(rank, _)| rank + 35 >= best).map(|(_, it)| it).collect()
    }

    /// For a caller who did not find a name, and may have used another language.
    pub fn offered_names(&self) -> Arc<OfferedNames> {
        let collect = || {
            let stored =
                self.current().filter_map(|it| Some((it.id().number()?, it.name().to_owned())));
            Arc::new(OfferedNames {
                kind: self.kind.noun(),
                are_products: self.kind == RecordKind::Product,
                names: stored.collect(),
            })
        };
        Arc::clone(self.offered.get_or_init(collect))
    }

    pub fn no_match(&self, reference: &str) -> Problem {
        if let Some(Grocycode { kind, .. }) = Grocycode::read(reference) {
            return Code::NoMatch
                .because(format!("That Grocycode names a {kind}, and no {}.", self.kind));
        }
        let mut candidates = self.near(reference);
        // The caller may know that the cellar is the Basement, but no food stands for another.
        let is_food = self.kind == RecordKind::Product;
        if candidates.is_empty() && !is_food && self.current().count() <= MOST_CANDIDATES {
            candidates = self.current().collect();
        }
        let advice = match (self.kind, candidates.is_empty()) {
            (RecordKind::Person, true) => ["Check the name.", ADD_PERSON],
            (RecordKind::Person, false) => [PICK, ADD_PERSON],
            (_, true) if self.current().next().is_none() => {
                ["There is none yet. Leave it out, or create it first.", ""]
            }
            (_, true) => ["Look for it among names, in any language, or create it first.", ""],
            (_, false) => [PICK, ""],
        };
        let typed = self.phrase(reference);
        let retired = self
            .with_phrases()
            .find(|(it, name)| !it.is_current() && typed.has_same_words(name))
            .map(|(it, _)| format!(" {} (#{}) is inactive or done.", it.name(), it.id()));
        let (kind, reference, retired) =
            (self.kind, quoted(reference), retired.unwrap_or_default());
        let problem = Code::NoMatch.because(format!("No {kind} is named {reference}.{retired}"));
        let problem = Problem { names: Some(self.offered_names()), ..problem };
        self.offering(advice.into_iter().fold(problem, Problem::with_advice), candidates)
    }

    /// The question about a new name, if it is `near` any record.
    pub fn much_like(&self, name: &str, near: Vec<&T>) -> Option<Problem> {
        let finding = format!("The {} {} is much like a candidate.", self.kind, quoted(name));
        (!near.is_empty()).then(|| self.offering(self.no_match(name).reworded(finding), near))
    }

    pub(in crate::model) fn no_strict_match(&self, reference: &str) -> Problem {
        let (kind, typed) = (self.kind, quoted(reference));
        self.no_match(reference)
            .reworded(format!("No {kind} is named {typed}."))
            .with_advice("Deleting and merging need the whole name or the \"#id\".")
    }

    pub fn offering(&self, problem: Problem, candidates: Vec<&T>) -> Problem {
        let briefs: Vec<Brief> =
            candidates.into_iter().take(MOST_CANDIDATES).map(Named::brief).collect();
        let offers_products = self.kind == RecordKind::Product;
        Problem { offers_products, ..problem.with("candidates", briefs) }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::table::table;

    #[test]
    fn candidates_are_the_likeliest_names() {
        let things = table(&[
            "Potatoes",
            "Tomato paste",
            "Cherry tomatoes",
            "Rice",
            "-Old rice",
            "Licorice",
            "Olivenöl",
            "2% Milk",
        ]);
        for (typed, expected) in [
            ("tomatos", vec![3, 2]),
            ("rcie", vec![4]),
            ("brown rice", vec![4, 6]),
            ("Öl", vec![7]),
            ("whole milk", vec![8]),
            ("Mil", vec![8]),
            ("Caviar", vec![]),
        ] {
            assert_eq!(things.no_match(typed).candidate_ids(), expected, "{typed}");
        }
    }
}

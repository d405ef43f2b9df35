//! The names that a miss carries, so that the next call is right in any language.

use std::collections::HashMap;

use serde_json::{Map, json};

use super::render::Answer;
use crate::diagnostics::Noted;
use crate::model::{Product, names};
use crate::problem::{OfferedNames, Problem};
use crate::tools::page::{joined, pruned};
use crate::values::Id;

/// Of one kind: a few hundred names.
const MOST_CHARACTERS: usize = 7_000;

fn offered(noted: &Noted) -> impl Iterator<Item = &OfferedNames> {
    let of_problems = noted.problems.iter().filter_map(|it| it.names.as_deref());
    of_problems.chain(noted.names.iter().map(|it| &**it))
}

fn size(name: &str) -> usize {
    name.chars().count() + 2
}

/// Then it takes Grocy's stock and journal to tell the likeliest products.
pub fn are_too_many(noted: &Noted) -> bool {
    let products = offered(noted).find(|it| it.are_products);
    products.is_some_and(|it| {
        it.names.iter().map(|(_, name)| size(name)).sum::<usize>() > MOST_CHARACTERS
    })
}

impl Answer {
    /// The candidates come first, and then the products that were handled `lately`.
    pub fn with_names(self, noted: &Noted, lately: &[Id<Product>]) -> Self {
        let (mut all, mut mark, mut is_cut) = (Map::new(), None, false);
        for offer in offered(noted) {
            if all.contains_key(offer.kind) || offer.names.is_empty() {
                continue;
            }
            let of_kind = |it: &&Problem| it.names.as_ref().is_some_and(|it| it.kind == offer.kind);
            let candidates = noted.problems.iter().filter(of_kind).flat_map(Problem::candidate_ids);
            let lately = lately.iter().filter(|_| offer.are_products).filter_map(|it| it.number());
            let likeliest: Vec<i64> = candidates.chain(lately).collect();
            let places: HashMap<i64, usize> =
                likeliest.into_iter().enumerate().rev().map(|(at, id)| (id, at)).collect();
            let mut ordered: Vec<_> = offer.names.iter().collect();
            ordered.sort_by_key(|(id, _)| places.get(id).copied().unwrap_or(usize::MAX));
            let mut used = 0;
            let fitting = ordered.into_iter().take_while(|(_, name)| {
                used += size(name);
                used <= MOST_CHARACTERS
            });
            let shown: Vec<String> = fitting.map(|(_, name)| names::listed(name)).collect();
            is_cut |= shown.len() < offer.names.len();
            mark = mark.or(noted.names_mark.as_ref().filter(|_| offer.are_products));
            all.insert(offer.kind.into(), shown.join(", ").into());
        }
        let (more, all) =
            (is_cut.then_some("household lists the rest."), Some(all).filter(|it| !it.is_empty()));
        let fields = pruned(json!({"names_seen": mark, "more_names": more, "names": all}));
        Self { json: joined(self.json, fields), ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::problem::Code;
    use crate::tools::Effect;

    #[test]
    fn a_large_household_offers_the_candidates_and_what_was_handled_lately() {
        let names = (1..=3000).map(|id| (id, format!("Product {id}"))).collect();
        let names = Some(Arc::new(OfferedNames { kind: "product", are_products: true, names }));
        let miss = Problem {
            names,
            ..Code::NoMatch.because("No.").with("candidates", json!([{"id": 2999}]))
        };
        let noted = Noted {
            problems: vec![miss.clone(), miss],
            names_mark: Some("n1".into()),
            ..Noted::default()
        };
        assert!(are_too_many(&noted));
        let answer = Answer::refused(Effect::Reads, noted.problems.clone())
            .with_names(&noted, &[Id::stored(2500)])
            .json;
        let shown = answer["names"]["product"].as_str().unwrap();
        assert!(
            shown.starts_with("Product 2999, Product 2500, Product 1, ")
                && shown.len() <= MOST_CHARACTERS
        );
        assert_eq!((&answer["names_seen"], answer["more_names"].is_string()), (&json!("n1"), true));
    }
}

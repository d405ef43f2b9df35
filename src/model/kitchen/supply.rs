//! Sets what is needed against what is in stock, counting each unit of stock once.
//! What has expired does not count.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::Need;
use crate::model::stock::{Entry, Measured, Shelf, Want};
use crate::model::{Family, Household, Product, products, quantity};
use crate::values::Exact;

pub struct Supply<'a> {
    /// What cooking would take for each product, from it and from its children.
    pub draws: Vec<(&'a Product, Vec<Entry>)>,
    /// In stock units.
    pub lacking: Vec<(&'a Product, Exact)>,
    /// What unchecked ingredients would take if it were there.
    pub(super) forgone: Vec<(&'a Product, Exact)>,
}

struct Demand<'a> {
    product: &'a Product,
    family: Family<'a>,
    required: Exact,
    optional: Exact,
    /// What to buy if there is none at all, for an "any amount" ingredient.
    token: Exact,
}

impl<'a> Supply<'a> {
    pub fn of(household: &'a Household, needs: &[Need], shelf: &Shelf) -> Self {
        let mut demands = demands(household, needs);
        // A parent takes last, so that it leaves its children what they are needed for themselves.
        demands.sort_by_key(|demand| demand.family.len() > 1);
        let members: Vec<_> =
            demands.iter().flat_map(|demand| &demand.family).map(|(member, _)| member.id).collect();
        let shelf = shelf.only(&members).without_expired(household);
        let (mut rest, want) = (shelf.clone(), Want::thawed_first(household));
        // All that is required comes before anything that is not.
        let required: Vec<_> =
            demands.iter().map(|it| rest.draw(&it.family, it.required, want)).collect();
        let mut supply = Self { draws: Vec::new(), lacking: Vec::new(), forgone: Vec::new() };
        for (Demand { product, family, optional, token, .. }, required) in
            demands.into_iter().zip(required)
        {
            let optional = rest.draw(&family, optional, want);
            let has_any = family.iter().any(|(member, _)| shelf.has_any(member.id));
            let lacking = required.lacking.max(if has_any { Exact::ZERO } else { token });
            supply.lacking.extend(lacking.unless_zero().map(|amount| (product, amount)));
            supply.forgone.extend(optional.lacking.unless_zero().map(|amount| (product, amount)));
            let parts = [required.parts, optional.parts].concat();
            if !parts.is_empty() {
                supply.draws.push((product, parts));
            }
        }
        supply
    }

    pub fn lacks(&self, household: &Household) -> Vec<Measured> {
        self.lacking
            .iter()
            .map(|(product, amount)| Measured::new(household, product.id, *amount))
            .collect()
    }

    pub fn parts(&self) -> impl Iterator<Item = &Entry> {
        self.draws.iter().flat_map(|(_, parts)| parts)
    }

    /// The products of which it would take stock that is due by `day`.
    pub fn due_by(&self, household: &'a Household, day: Date) -> Vec<&'a Product> {
        let is_due = |part: &&Entry| {
            !household.features.ignores_due_dates && part.due.is_some_and(|due| due <= day)
        };
        let mut due: Vec<_> = self.parts().filter(is_due).map(|part| part.product).collect();
        let mut seen = BTreeSet::new();
        due.retain(|product| seen.insert(*product));
        due.into_iter().filter_map(|id| household.products.by_id(id)).collect()
    }
}

fn demands<'a>(household: &'a Household, needs: &[Need]) -> Vec<Demand<'a>> {
    let mut demands: Vec<Demand<'_>> = Vec::new();
    for need in needs {
        let Some(product) = household.products.by_id(need.product) else {
            household.notes.warn(format!(
                "An ingredient's product (#{}) no longer exists and was left out.",
                need.product
            ));
            continue;
        };
        if demands.iter().all(|demand| demand.product.id != product.id) {
            let mut family = products::family(household, product);
            // Grocy refuses to touch the stock of an inactive product.
            family.retain(|(member, _)| member.is_current);
            let [required, optional, token] = [Exact::ZERO; 3];
            demands.push(Demand { product, family, required, optional, token });
        }
        let Some(demand) = demands.iter_mut().find(|demand| demand.product.id == product.id) else {
            continue;
        };
        match (need.any_amount, need.is_unchecked) {
            (true, true) => {}
            (true, false) => {
                let pack =
                    quantity::path(household, product, product.purchase_unit, product.stock_unit);
                demand.token = pack.map_or(Exact::ONE, |pack| pack.ratio);
            }
            (false, true) => demand.optional += need.amount,
            (false, false) => demand.required += need.amount,
        }
    }
    demands
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fixture::*;
    use crate::model::stock::BookingKind;
    use crate::values::Id;

    fn need(product: Id<Product>, amount: &str) -> Need {
        Need { product, amount: exact(amount), ..Need::default() }
    }

    #[test]
    fn each_unit_of_stock_counts_once() {
        let (household, stock) =
            (household(), shelf(&[(EGGS, "3", 9), (DARK, "2", 9), (CHIPS, "100", 9)]));
        for (why, needs, lacking) in [
            ("a product named twice", vec![need(EGGS, "2"), need(EGGS, "2")], vec![(EGGS, "1")]),
            (
                "a parent leaves its child's share",
                vec![need(CHOCOLATE, "2"), need(DARK, "2")],
                vec![(CHOCOLATE, "1")],
            ),
            (
                "an unchecked child leaves its parent's share",
                vec![Need { is_unchecked: true, ..need(DARK, "2") }, need(CHOCOLATE, "3")],
                vec![],
            ),
            ("an unchecked line", vec![Need { is_unchecked: true, ..need(EGGS, "9") }], vec![]),
            (
                "any amount, and there is some",
                vec![Need { any_amount: true, ..need(EGGS, "9") }],
                vec![],
            ),
            (
                "any amount lacks one pack",
                vec![Need { any_amount: true, ..need(FLOUR, "0") }],
                vec![(FLOUR, "1000")],
            ),
        ] {
            let found: Vec<_> = Supply::of(&household, &needs, &stock)
                .lacking
                .iter()
                .map(|(it, amount)| (it.id, *amount))
                .collect();
            assert_eq!(
                found,
                lacking.into_iter().map(|(id, amount)| (id, exact(amount))).collect::<Vec<_>>(),
                "{why}"
            );
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn buying_what_is_lacking_makes_it_cookable(lines in prop::collection::vec((prop::sample::select(vec![EGGS, CHOCOLATE, DARK, CHIPS]), 1..40_u32), 1..6)) {
            let (household, mut stock) = (household(), shelf(&[(EGGS, "3", 9), (DARK, "2", 9), (CHIPS, "100", 9)]));
            let needs: Vec<Need> = lines.iter().map(|(product, thirds)| need(*product, &format!("{thirds}/3"))).collect();
            for (product, amount) in Supply::of(&household, &needs, &stock).lacking {
                stock.add(product, BookingKind::Purchase, Entry { amount, ..Entry::default() });
            }
            prop_assert!(Supply::of(&household, &needs, &stock).lacking.is_empty());
        }
    }
}

//! What to buy so that dishes can be cooked one after the other.
//!
//! Adding up their needs would not do. An earlier dish that calls for a parent takes whichever child
//! is due first, even one that was bought for a later dish. So the plan is played until it works.

use super::{Need, Supply};
use crate::model::stock::{Entry, Shelf};
use crate::model::{Household, Product, products};
use crate::values::{Exact, Id};

/// Each round settles at least one product of each family, and nearly always all of them.
const MOST_ROUNDS: usize = 50;

pub struct Dish {
    pub needs: Vec<Need>,
    /// What cooking it adds to stock.
    pub produces: Option<(Id<Product>, Exact)>,
}

/// Amounts in stock units.
pub type Basket<'a> = Vec<(&'a Product, Exact)>;

/// What is needed beyond the shelf and what is `listed` already.
pub fn to_buy<'a>(
    household: &'a Household,
    dishes: &[Dish],
    shelf: &Shelf,
    listed: &Basket<'_>,
) -> Basket<'a> {
    let mut kitchen = Kitchen { household, dishes, shelf: shelf.clone() };
    for (product, amount) in listed {
        kitchen.shelf.put(kitchen.bought(product, *amount));
    }
    let mut basket = Basket::new();
    for round in 0..MOST_ROUNDS {
        if kitchen.play(&mut basket, round > 0).is_some() {
            break;
        }
    }
    kitchen.without_spare(basket)
}

/// The shelf once all this is bought and the dishes are cooked.
pub fn left_after(
    household: &Household,
    dishes: &[Dish],
    shelf: &Shelf,
    bought: &Basket<'_>,
) -> Shelf {
    let (kitchen, mut stock) =
        (Kitchen { household, dishes, shelf: Shelf::default() }, shelf.clone());
    bought.iter().for_each(|(product, amount)| stock.put(kitchen.bought(product, *amount)));
    for dish in dishes {
        kitchen.cook(dish, &Supply::of(household, &dish.needs, &stock), &mut stock);
    }
    stock
}

struct Kitchen<'a, 'b> {
    household: &'a Household,
    dishes: &'b [Dish],
    shelf: Shelf,
}

impl<'a> Kitchen<'a, '_> {
    /// Its date matters only within a family. Which child is bought for a parent that holds no
    /// stock is not known, so nothing may depend on that being used early.
    fn bought(&self, product: &Product, amount: Exact) -> Entry {
        match self.dishes.len() > 1 && self.is_in_a_family(product) && !product.holds_no_stock {
            true => Entry::fresh(self.household, product, amount),
            false => Entry::imagined(product.id, amount),
        }
    }

    fn is_in_a_family(&self, product: &Product) -> bool {
        product.parent.is_some() || products::children(self.household, product.id).next().is_some()
    }

    /// Buys the basket as a list shows it and cooks. If nothing was lacking, returns what is left
    /// of each purchase; otherwise the basket has grown.
    fn play(&self, basket: &mut Basket<'a>, is_retry: bool) -> Option<Vec<Exact>> {
        let (mut stock, mut earlier, mut works) = (self.shelf.clone(), Vec::new(), true);
        let purchases: Vec<_> =
            basket.iter().map(|(it, amount)| self.bought(it, amount.shown())).collect();
        purchases.iter().for_each(|entry| stock.put(entry.clone()));
        for dish in self.dishes {
            let mut supply = Supply::of(self.household, &dish.needs, &stock);
            if !supply.lacking.is_empty() {
                for (product, lacking) in supply.lacking {
                    let diverted =
                        if is_retry { self.diverted(product, &earlier) } else { Exact::ZERO };
                    match basket.iter_mut().find(|(it, _)| it.id == product.id) {
                        Some((_, amount)) => *amount += lacking + diverted,
                        None => basket.push((product, lacking + diverted)),
                    }
                    stock.put(self.bought(product, lacking));
                    // An inactive product stays lacking, however much is bought.
                    works &= !product.is_current;
                }
                supply = Supply::of(self.household, &dish.needs, &stock);
            }
            self.cook(dish, &supply, &mut stock);
            earlier.push(supply);
        }
        let left = |bought: &Entry| stock.sum(bought.product, |entry| entry.id == bought.id);
        works.then(|| purchases.iter().map(left).collect())
    }

    fn cook(&self, dish: &Dish, supply: &Supply<'_>, stock: &mut Shelf) {
        supply.parts().for_each(|part| stock.reduce(part));
        if let Some((id, amount)) = dish.produces
            && let Some(product) = self.household.products.by_id(id)
        {
            stock.put(self.bought(product, amount));
        }
    }

    /// How much more of a product the earlier dishes would take, were more of it bought.
    fn diverted(&self, product: &Product, earlier: &[Supply<'_>]) -> Exact {
        let head = self.household.products.by_id(product.parent).unwrap_or(product);
        let family = products::family(self.household, head);
        let member = |id| family.iter().find(|(member, _)| member.id == id);
        let Some(&(_, ratio)) = member(product.id) else { return Exact::ZERO };
        let turn = self.bought(product, Exact::ONE).use_order(product);
        let mut diverted = Exact::ZERO;
        for (wanted, amount) in earlier.iter().flat_map(|supply| &supply.forgone) {
            if wanted.id == product.id {
                diverted += *amount;
            } else if wanted.id == head.id {
                diverted += *amount * ratio;
            }
        }
        let for_parent =
            earlier.iter().flat_map(|it| &it.draws).filter(|(it, _)| Some(it.id) == product.parent);
        for part in for_parent.flat_map(|(_, parts)| parts).filter(|it| it.product != product.id) {
            if let Some((other, its_ratio)) = member(part.product)
                && part.use_order(other) > turn
            {
                diverted += part.amount / *its_ratio * ratio;
            }
        }
        diverted
    }

    /// What was added for one member of a family can make what was added for another needless.
    fn without_spare(&self, mut basket: Basket<'a>) -> Basket<'a> {
        let left = self.play(&mut basket.clone(), false).unwrap_or_default();
        for (index, left) in left.into_iter().enumerate().filter(|(_, it)| it.exceeds(Exact::ZERO))
        {
            let mut less = basket.clone();
            if let Some((_, amount)) = less.get_mut(index).filter(|(it, _)| self.is_in_a_family(it))
            {
                *amount = (*amount - left).max(Exact::ZERO);
                if self.play(&mut less.clone(), false).is_some() {
                    basket = less;
                }
            }
        }
        basket.retain(|(_, amount)| amount.exceeds(Exact::ZERO));
        basket
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fixture::*;

    fn need(product: Id<Product>, amount: &str) -> Need {
        Need { product, amount: exact(amount), ..Need::default() }
    }

    /// Dark chocolate keeps for 5 days.
    fn with_dark_chocolate() -> Household {
        let mut household = household();
        let dark = Product { shelf_life_days: 5, ..product(&household, DARK) };
        household.products.put(dark);
        household
    }

    #[test]
    fn a_later_dish_gets_what_an_earlier_one_leaves() {
        let unchecked = Need { is_unchecked: true, ..need(EGGS, "3") };
        let any = Need { any_amount: true, ..need(EGGS, "0") };
        for (why, stock, needs, expected) in [
            (
                "the parent takes the child",
                vec![(DARK, "2", 1), (CHIPS, "200", 2)],
                [need(CHOCOLATE, "2"), need(DARK, "2")],
                vec![(DARK, "2")],
            ),
            (
                "the child comes first",
                vec![(DARK, "2", 1), (CHIPS, "200", 2)],
                [need(DARK, "2"), need(CHOCOLATE, "2")],
                vec![],
            ),
            (
                "the parent takes the purchase",
                vec![(CHIPS, "900", 9)],
                [need(CHOCOLATE, "9"), need(DARK, "0.01")],
                vec![(DARK, "9.01")],
            ),
            (
                "one purchase serves both",
                vec![],
                [need(CHOCOLATE, "3"), need(DARK, "2")],
                vec![(DARK, "5")],
            ),
            (
                "an unchecked line takes too",
                vec![],
                [unchecked, need(EGGS, "2")],
                vec![(EGGS, "5")],
            ),
            (
                "any amount is gone by then",
                vec![(EGGS, "2", 1)],
                [need(EGGS, "2"), any.clone()],
                vec![(EGGS, "10")],
            ),
            ("any amount, twice", vec![], [any.clone(), any], vec![(EGGS, "10")]),
        ] {
            let (household, dishes) =
                (with_dark_chocolate(), needs.map(|it| Dish { needs: vec![it], produces: None }));
            let basket = to_buy(&household, &dishes, &shelf(&stock), &Vec::new());
            assert_eq!(
                basket.iter().map(|(it, amount)| (it.id, *amount)).collect::<Vec<_>>(),
                expected.into_iter().map(|(id, amount)| (id, exact(amount))).collect::<Vec<_>>(),
                "{why}"
            );
        }
    }

    #[test]
    fn what_a_dish_produces_is_not_bought_for_a_later_one() {
        let dishes = [
            Dish { needs: Vec::new(), produces: Some((SUGAR, exact("2"))) },
            Dish { needs: vec![need(SUGAR, "3")], produces: None },
        ];
        assert_eq!(
            to_buy(&with_dark_chocolate(), &dishes, &Shelf::default(), &Vec::new())[0].1,
            Exact::ONE
        );
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn buying_it_as_shown_lets_every_dish_be_cooked_in_turn(
            plan in prop::collection::vec(prop::collection::vec((prop::sample::select(vec![EGGS, CHOCOLATE, DARK, CHIPS]), 1..40_u32, prop::bool::weighted(0.2)), 1..3), 1..6),
            dues in [1..9_i64, 1..9_i64],
        ) {
            let (household, mut stock) = (with_dark_chocolate(), shelf(&[(EGGS, "3", 9), (DARK, "2", dues[0]), (CHIPS, "700", dues[1])]));
            let line = |&(product, thirds, is_unchecked)| Need { is_unchecked, ..need(product, &format!("{thirds}/3")) };
            let dishes: Vec<_> = plan.iter().map(|lines| Dish { needs: lines.iter().map(line).collect(), produces: None }).collect();
            let basket: Basket<'_> = to_buy(&household, &dishes, &stock, &Vec::new()).into_iter().map(|(it, amount)| (it, amount.shown())).collect();
            prop_assert!(to_buy(&household, &dishes, &stock, &basket).is_empty());
            basket.into_iter().for_each(|(it, amount)| stock.put(Entry::fresh(&household, it, amount)));
            for dish in &dishes {
                let supply = Supply::of(&household, &dish.needs, &stock);
                prop_assert!(supply.lacking.is_empty());
                supply.parts().for_each(|part| stock.reduce(part));
            }
        }
    }
}

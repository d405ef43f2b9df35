//! What a purchase ticks off on one list.

use super::{Item, as_products, open_amount};
use crate::model::{Household, Product, products};
use crate::values::{Exact, Id};

/// The items that a purchase has bought, and the products that did so.
#[derive(Default)]
pub struct Ticks {
    /// Each with the product that it lists or names.
    pub items: Vec<(Id<Item>, Id<Product>)>,
    pub products: Vec<Id<Product>>,
}

impl Ticks {
    /// What is bought of a product beyond its own items counts for its parent. Amounts are in stock units.
    pub fn of(household: &Household, items: &[Item], bought: &[(&Product, Exact)]) -> Self {
        let total_of = |id| {
            bought.iter().filter(|(it, _)| it.id == id).map(|(_, amount)| *amount).sum::<Exact>()
        };
        let is_bought = |listed: &Product| {
            bought.iter().any(|(it, _)| it.id == listed.id || it.parent == Some(listed.id))
        };

        let (read, mut ticks) = (as_products(household, items, is_bought), Self::default());
        for (item, stored) in read.iter().zip(items).filter(|(item, _)| !item.is_done) {
            let listed = household.products.by_id(item.product);
            let Some(listed) = listed.filter(|it| is_bought(it)) else { continue };
            let mut total = Exact::ZERO;
            for (member, ratio) in products::family(household, listed) {
                let for_itself = if member.id == listed.id {
                    Exact::ZERO
                } else {
                    open_amount(&read, member.id)
                };
                if total_of(member.id).exceeds(for_itself) {
                    total += (total_of(member.id) - for_itself) / ratio;
                    ticks.products.push(member.id);
                }
            }
            if total.is_zero() {
                continue;
            }
            let has_amount = stored.product.is_some() || stored.amount != Exact::ONE;
            if has_amount && item.amount.exceeds(total) && item.as_bought(household).exceeds(total)
            {
                let [got, wanted] =
                    [total, item.amount].map(|it| household.units.spell(it, listed.stock_unit));
                household.notes.warn(format!(
                    "{} is ticked off, though this is only {got} of the {wanted} listed.",
                    listed.name
                ));
            }
            ticks.items.push((item.id, listed.id));
        }
        ticks
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::item;
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn a_purchase_ticks_off_its_own_item_first_and_then_its_parents() {
        let items = [item(1, CHOCOLATE, "2"), item(2, DARK, "1"), item(3, EGGS, "10")];
        for (id, amount, ticked, is_short) in [
            (DARK, "1", vec![2], false),
            (DARK, "3", vec![1, 2], false),
            (CHIPS, "100", vec![1], true),
            (EGGS, "6", vec![3], true),
            (SUGAR, "1", vec![], false),
        ] {
            let household = household();
            let ticks = Ticks::of(&household, &items, &[(&product(&household, id), exact(amount))]);
            assert_eq!(
                ticks.items.iter().map(|(item, _)| *item).collect::<Vec<_>>(),
                ticked.into_iter().map(Id::stored).collect::<Vec<_>>(),
                "{amount} of {id}"
            );
            assert_eq!(warnings(&household).contains("only"), is_short, "{amount} of {id}");
        }
    }
}

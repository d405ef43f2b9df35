//! What is due or low, worked out from the entries. Grocy's own lists give a product's whole
//! stock as expired when one unit is.

use jiff::civil::Date;

use super::{Entry, Shelf};
use crate::model::{Household, Product, products};
use crate::values::Exact;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    /// Past an expiry date.
    Expired,
    /// Past a best-before date.
    Overdue,
    DueSoon,
    Good,
}

/// Today, and the last day that counts as soon.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub today: Date,
    pub soon: Date,
}

impl Horizon {
    pub fn of(household: &Household) -> Self {
        Self {
            today: household.clock.today(),
            soon: household.clock.in_days(household.settings.due_soon_days),
        }
    }

    /// For a caller that asks only about what is past.
    pub fn today_only(household: &Household) -> Self {
        Self { today: household.clock.today(), soon: household.clock.today() }
    }

    pub fn freshness(self, product: &Product, entry: &Entry) -> Freshness {
        match entry.due {
            _ if entry.is_past(self.today) && product.expires => Freshness::Expired,
            _ if entry.is_past(self.today) => Freshness::Overdue,
            Some(due) if due <= self.soon => Freshness::DueSoon,
            _ => Freshness::Good,
        }
    }
}

pub struct Low<'a> {
    pub product: &'a Product,
    /// What counts toward the minimum.
    pub amount: Exact,
    pub missing: Exact,
}

pub fn low<'a>(household: &'a Household, shelf: &Shelf) -> Vec<Low<'a>> {
    household.products.current().filter_map(|product| lack(household, shelf, product)).collect()
}

/// By Grocy's rules: a parent counts its children, and opened stock may count as gone.
pub fn lack<'a>(household: &'a Household, shelf: &Shelf, product: &'a Product) -> Option<Low<'a>> {
    let parent = || household.products.by_id(product.parent);
    if product.min_stock <= Exact::ZERO
        || parent().is_some_and(|it| it.children_count_toward_minimum)
    {
        return None;
    }
    let is_usable = |entry: &Entry| !(entry.is_open && product.opened_counts_as_gone);
    let amount = shelf.family_sum(&products::family(household, product), is_usable);
    let missing = product.min_stock - amount;
    product.min_stock.exceeds(amount).then_some(Low { product, amount, missing })
}

/// What to buy so that nothing is low. What is bought for a child counts for its parent too.
pub fn to_restock(household: &Household, mut shelf: Shelf) -> Vec<(&Product, Exact)> {
    let mut basket = Vec::new();
    for is_child in [true, false] {
        for Low { product, missing, .. } in low(household, &shelf) {
            if product.parent.is_some() == is_child {
                shelf.put(Entry::imagined(product.id, missing.shown()));
                basket.push((product, missing));
            }
        }
    }
    basket.sort_by_key(|(product, _)| product.id);
    basket
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn an_entry_has_one_freshness() {
        use Freshness::*;
        let horizon = Horizon::of(&household());
        for (due, expires, expected) in [
            (-1, true, Expired),
            (-1, false, Overdue),
            (0, true, DueSoon),
            (5, false, DueSoon),
            (6, false, Good),
        ] {
            let (it, entry) = (
                Product { expires, ..Product::default() },
                Entry { due: Some(day(due)), ..Entry::default() },
            );
            assert_eq!(horizon.freshness(&it, &entry), expected, "{due}");
        }
    }

    #[test]
    fn a_minimum_counts_children_and_perhaps_not_what_is_open() {
        for (opened_counts_as_gone, missing) in [(false, "0.5"), (true, "2.5")] {
            let (mut household, mut stock) =
                (household(), shelf(&[(DARK, "2", 9), (CHIPS, "150", 9)]));
            let parent = Product {
                min_stock: exact("4"),
                opened_counts_as_gone,
                ..product(&household, CHOCOLATE)
            };
            household.products.put(parent);
            stock.rows_mut(DARK)[0].is_open = true;
            let found: Vec<_> =
                low(&household, &stock).iter().map(|it| (it.product.id, it.missing)).collect();
            assert_eq!(found, [(CHOCOLATE, exact(missing))]);
        }
    }
}

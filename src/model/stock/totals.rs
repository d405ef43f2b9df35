//! Sums journal rows as they stream past, so that the journal's size does not matter.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::edits::Edits;
use super::undo::Mark;
use super::{Booking, Kind};
use crate::model::{Master, Product, Unit};
use crate::values::{Exact, Id};

/// Amounts by unit: pieces and grams do not add up.
pub type Amounts = BTreeMap<Option<Id<Unit>>, Exact>;

#[derive(Default)]
pub struct Sums {
    pub bought: Amounts,
    pub used: Amounts,
    pub spoiled: Amounts,
    pub spent: Exact,
    pub spoiled_value: Exact,
    pub unpriced_purchases: usize,
}

pub struct Totals<K> {
    days: RangeInclusive<Option<Date>>,
    marks: Mark,
    edits: Edits,
    pub sums: BTreeMap<K, Sums>,
}

impl<K: Ord> Totals<K> {
    pub fn new(days: RangeInclusive<Option<Date>>, marks: Mark) -> Self {
        Self { days, edits: Edits::new(marks.edits.clone()), marks, sums: BTreeMap::new() }
    }

    /// Takes the journal's rows newest first, undone ones too.
    pub fn add(
        &mut self,
        master: &Master,
        mut row: Booking,
        key: impl Fn(&Booking, Option<&Product>) -> K,
    ) {
        let stands = self.marks.lets_stand(&row);
        self.edits.correct(&mut row, stands);
        let counts = stands && matches!(row.kind, Kind::Purchase | Kind::Consume);
        if !counts || !self.days.contains(&row.day()) {
            return;
        }
        let product = master.products.by_id(row.product);
        let sums = self.sums.entry(key(&row, product)).or_default();
        let value = row.amount.abs() * row.price.unwrap_or_default();
        let amounts = match row.kind {
            Kind::Purchase => {
                sums.spent += value;
                // Grocy writes 0 where nobody gave a price.
                sums.unpriced_purchases += usize::from(row.price.is_none_or(Exact::is_zero));
                &mut sums.bought
            }
            _ if row.is_spoiled => {
                sums.spoiled_value += value;
                &mut sums.spoiled
            }
            _ => &mut sums.used,
        };
        *amounts.entry(product.map(|product| product.stock_unit)).or_default() += row.amount.abs();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    /// Each row is a kind, an amount and a price, oldest first, all of one entry.
    #[test]
    fn an_edit_corrects_the_purchase() {
        use Kind::*;
        for (rows, bought, spent, used) in [
            (vec![(Purchase, "6", "2"), (Consume, "-1", "2")], "6", "12", "1"),
            (
                vec![(Purchase, "6", "20"), (EditBefore, "6", "20"), (EditAfter, "6", "2")],
                "6",
                "12",
                "0",
            ),
            (
                vec![
                    (Purchase, "6", "2"),
                    (Consume, "-1", "2"),
                    (EditBefore, "5", "2"),
                    (EditAfter, "3", "2"),
                ],
                "4",
                "8",
                "1",
            ),
            (vec![(Purchase, "6", "2"), (Count, "-4", "2"), (Open, "1", "2")], "6", "12", "0"),
        ] {
            let mut totals = Totals::new(None..=Some(Date::MAX), Mark::default());
            for &(kind, amount, price) in rows.iter().rev() {
                let row = Booking {
                    kind,
                    product: EGGS,
                    amount: exact(amount),
                    price: Some(exact(price)),
                    ..Booking::default()
                };
                totals.add(&household(), row, |_, _| ());
            }
            let (sums, all) =
                (&totals.sums[&()], |amounts: &Amounts| amounts.values().copied().sum());
            assert_eq!(
                [all(&sums.bought), sums.spent, all(&sums.used)],
                [bought, spent, used].map(exact),
                "{rows:?}"
            );
        }
    }

    /// Grocy gives two lots one stock id, in the journal too, once parts of them look alike.
    #[test]
    fn an_edit_spares_a_purchase_that_only_shares_its_stock_id() {
        use Kind::*;
        let bought = [(Purchase, "4", "1", true), (Purchase, "2", "5", true)];
        for (edits, spent) in [
            (vec![(EditBefore, "2", "5", true), (EditAfter, "2", "3", true)], "10"),
            (vec![(EditBefore, "4", "1", true), (EditAfter, "3", "1", true)], "13"),
            (
                vec![
                    (EditBefore, "2", "5", false),
                    (EditAfter, "2", "4", false),
                    (EditBefore, "2", "4", true),
                    (EditAfter, "2", "3", true),
                ],
                "10",
            ),
        ] {
            let mut totals = Totals::new(None..=Some(Date::MAX), Mark::default());
            for &(kind, amount, price, stands) in bought.iter().chain(&edits).rev() {
                let (amount, price) = (exact(amount), Some(exact(price)));
                let row = Booking { kind, amount, price, is_undone: !stands, ..Booking::default() };
                totals.add(&household(), row, |_, _| ());
            }
            assert_eq!(totals.sums[&()].spent, exact(spent), "{edits:?}");
        }
    }
}

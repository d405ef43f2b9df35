//! Sums journal rows as they stream past, so that the journal's size does not matter.

use std::collections::BTreeMap;

use super::{Booking, BookingKind, NotUndone};
use crate::model::{Household, Product, Unit};
use crate::undo::mark::UndoMark;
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

impl Sums {
    /// Takes a row that stands.
    pub fn add(&mut self, row: &Booking, product: Option<&Product>) {
        let amounts = match row.kind {
            // All of it was refunded.
            BookingKind::Purchase if row.amount < Exact::CRUMB => return,
            BookingKind::Purchase => {
                self.spent += row.value();
                self.unpriced_purchases += usize::from(row.known_price().is_none());
                &mut self.bought
            }
            BookingKind::Consume if row.is_spoiled => {
                self.spoiled_value += row.value();
                &mut self.spoiled
            }
            BookingKind::Consume => &mut self.used,
            _ => return,
        };
        *amounts.entry(product.map(|product| product.stock_unit)).or_default() += row.amount.abs();
    }
}

pub struct Totals<K> {
    not_undone: NotUndone,
    pub sums: BTreeMap<K, Sums>,
}

impl<K: Ord> Totals<K> {
    pub fn new(marks: UndoMark) -> Self {
        Self { not_undone: NotUndone::knowing(marks), sums: BTreeMap::new() }
    }

    /// Takes the journal's rows newest first, undone ones too. A row with no key is left out.
    pub fn add(
        &mut self,
        household: &Household,
        row: Booking,
        key: impl Fn(&Booking, Option<&Product>) -> Option<K>,
    ) {
        let counts =
            |row: &Booking| matches!(row.kind, BookingKind::Purchase | BookingKind::Consume);
        let Some(row) = self.not_undone.pass(row).filter(counts) else { return };
        let product = household.products.by_id(row.product);
        if let Some(key) = key(&row, product) {
            self.sums.entry(key).or_default().add(&row, product);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    /// Each row is a kind, an amount and a price, oldest first, all of one entry.
    #[test]
    fn an_edit_corrects_the_purchase() {
        use BookingKind::*;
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
            let mut totals = Totals::new(UndoMark::default());
            for &(kind, amount, price) in rows.iter().rev() {
                let row = Booking {
                    kind,
                    product: EGGS,
                    amount: exact(amount),
                    price: Some(exact(price)),
                    ..Booking::default()
                };
                totals.add(&household(), row, |_, _| Some(()));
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
        use BookingKind::*;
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
            let mut totals = Totals::new(UndoMark::default());
            for &(kind, amount, price, stands) in bought.iter().chain(&edits).rev() {
                let (amount, price) = (exact(amount), Some(exact(price)));
                let row = Booking { kind, amount, price, is_undone: !stands, ..Booking::default() };
                totals.add(&household(), row, |_, _| Some(()));
            }
            assert_eq!(totals.sums[&()].spent, exact(spent), "{edits:?}");
        }
    }
}

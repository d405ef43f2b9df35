//! Undoing stock bookings safely.
//!
//! Grocy's undo can destroy or invent stock: undoing a purchase deletes every entry that was merged
//! with it. So its undo is first played on a model, and used only if that ends where the true
//! reverse of the bookings would.

use std::collections::BTreeMap;

use super::{Booking, Entry, Kind, Shelf};
use crate::model::{Master, Product, names};
use crate::problem::Result;
use crate::values::Id;

#[derive(Default)]
pub struct Reversal {
    /// What Grocy's undo gets right, newest first.
    pub sound: Vec<Booking>,
    /// What it gets wrong, newest first.
    pub troubled: Vec<Booking>,
    /// The name of the first product that it gets wrong, and why.
    pub trouble: Option<(String, &'static str)>,
    /// What it has no undo for.
    pub staying: Vec<Booking>,
    /// The stock once all is truly reversed. Only its sums mean anything.
    pub expected: Shelf,
}

/// One request's worth.
pub enum Undo {
    Transaction(String),
    Booking(Id<Booking>),
}

impl Reversal {
    /// `journal` holds every row that shares a stock id with one of the `named` rows.
    pub fn of(
        master: &Master,
        named: &[Booking],
        journal: &[Booking],
        shelf: &Shelf,
    ) -> Result<Self> {
        // One half of a move or an edit stands for both.
        let is_named = |row: &Booking| {
            named.iter().any(|it| {
                it.id == row.id || (it.correlation.is_some() && it.correlation == row.correlation)
            })
        };
        let (mut chosen, others): (Vec<Booking>, Vec<Booking>) =
            journal.iter().cloned().partition(|row| is_named(row) && !row.is_undone);
        chosen.sort_by_key(|row| std::cmp::Reverse(row.id));
        let (staying, bookings): (Vec<Booking>, Vec<Booking>) =
            chosen.into_iter().partition(|row| row.kind == Kind::Produced);

        let (mut expected, mut played) = (shelf.clone(), shelf.clone());
        let mut by_product: BTreeMap<Id<Product>, Vec<&Booking>> = BTreeMap::new();
        for row in &bookings {
            by_product.entry(row.product).or_default().push(row);
            reverse(&mut expected, row);
        }
        let mut troubles = Vec::new();
        for (id, rows) in by_product {
            let product = master.products.by_id(id).ok_or_else(|| names::missing("product", id))?;
            let cause = rows.iter().find_map(|row| {
                entanglement(row, &others).or_else(|| play_undo(&mut played, product, row).err())
            });
            let is_right = played.only(&[id]).agrees_with(&expected.only(&[id]));
            troubles.extend(
                cause.or((!is_right).then_some(WRONG_RESULT)).map(|cause| (product, cause)),
            );
        }
        let is_troubled =
            |row: &Booking| troubles.iter().any(|(product, _)| product.id == row.product);
        let (troubled, sound) = bookings.into_iter().partition(is_troubled);
        let trouble = troubles.first().map(|(product, cause)| (product.name.clone(), *cause));
        Ok(Self { sound, troubled, trouble, staying, expected })
    }

    /// Each with the newest row that it undoes. A whole transaction goes in one request; a part of
    /// one goes booking by booking. `standing` are the live rows of these transactions.
    pub fn undos(&self, standing: &[Booking]) -> Vec<(&Booking, Undo)> {
        let same = |left: &Option<String>, right: &Option<String>| left.is_some() && left == right;
        let mut undos = Vec::new();
        for rows in self.sound.chunk_by(|left, right| same(&left.transaction, &right.transaction)) {
            let Some(newest) = rows.first() else { continue };
            let size = standing.iter().filter(|row| row.transaction == newest.transaction).count();
            match &newest.transaction {
                Some(id) if size == rows.len() => {
                    undos.push((newest, Undo::Transaction(id.clone())))
                }
                _ => {
                    let pairs =
                        rows.chunk_by(|left, right| same(&left.correlation, &right.correlation));
                    undos.extend(
                        pairs
                            .filter_map(<[Booking]>::first)
                            .map(|row| (row, Undo::Booking(row.id))),
                    );
                }
            }
        }
        undos
    }
}

const WRONG_RESULT: &str = "it would not put the stock back as it was";

fn entanglement(row: &Booking, others: &[Booking]) -> Option<&'static str> {
    let related = || others.iter().filter(|other| other.stock_id == row.stock_id);
    let mut later = related().filter(|other| !other.is_undone && other.id > row.id);
    if row.is_addition() && related().any(|other| other.is_addition() && !other.is_undone) {
        return Some("it merged this with another purchase and would delete both");
    }
    if row.is_removal() {
        let mut sources =
            related().filter(|other| other.is_addition() && other.id < row.id).peekable();
        if sources.peek().is_some() && sources.all(|source| source.is_undone) {
            return Some("the purchase behind it was undone, so it would invent stock");
        }
        // Putting back what was used is safe after other uses.
        return later
            .any(|other| other.correlation.is_some())
            .then_some("that stock was moved or edited since");
    }
    later.next().map(|_| "that stock was used, opened, moved or edited since")
}

/// The true reverse, as signed entries: only their sums matter.
fn reverse(shelf: &mut Shelf, row: &Booking) {
    match row.kind {
        Kind::Open => {
            shelf.put(Entry { is_open: true, ..row.as_entry(-row.amount) });
            shelf.put(Entry { is_open: false, ..row.as_entry(row.amount) });
        }
        Kind::EditBefore => shelf.put(row.as_entry(row.amount)),
        _ => shelf.put(row.as_entry(-row.amount)),
    }
}

/// What Grocy does when it undoes `row`.
fn play_undo(
    shelf: &mut Shelf,
    product: &Product,
    row: &Booking,
) -> std::result::Result<(), &'static str> {
    let entries = shelf.rows_mut(row.product);
    let at_its_place = entries
        .iter()
        .position(|entry| entry.stock_id == row.stock_id && entry.location == row.location);
    match row.kind {
        _ if row.is_addition() => entries.retain(|entry| entry.stock_id != row.stock_id),
        _ if row.is_removal() && product.holds_no_stock => {
            return Err("the product no longer holds stock of its own");
        }
        Kind::MoveTo | Kind::MoveFrom => {
            match at_its_place.and_then(|index| entries.get_mut(index)) {
                Some(entry) if row.amount.exceeds(entry.amount) || entry.due != row.due => {
                    return Err(WRONG_RESULT);
                }
                Some(entry) => {
                    entry.amount -= row.amount;
                    entries.retain(|entry| !entry.amount.is_zero());
                }
                None if row.kind == Kind::MoveTo => return Err(WRONG_RESULT),
                None => entries.push(Entry {
                    location: product.location,
                    is_open: false,
                    ..row.as_entry(-row.amount)
                }),
            }
        }
        Kind::Open => {
            let is_match = |entry: &&mut Entry| {
                entry.stock_id == row.stock_id
                    && entry.amount == row.amount
                    && entry.purchased == row.purchased
            };
            entries.iter_mut().find(is_match).ok_or(WRONG_RESULT)?.is_open = false;
        }
        Kind::EditBefore => {
            let entry = entries
                .iter_mut()
                .find(|entry| Some(entry.id) == row.entry)
                .ok_or("the entry was merged into another")?;
            if entry.store != row.store {
                return Err("it would not put the store back");
            }
            *entry = Entry { id: entry.id, ..row.as_entry(row.amount) };
        }
        Kind::EditAfter => {}
        _ => entries.push(row.as_entry(-row.amount)),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    /// The journal is of one entry, oldest row first, and ends with `left` of it in stock.
    #[test]
    fn grocys_undo_is_used_only_where_it_ends_right() {
        use Kind::*;
        for (rows, left, undone, outcome) in [
            (vec![(Purchase, "5")], "5", 0, Ok("0")),
            (vec![(Purchase, "5"), (Consume, "-2")], "3", 1, Ok("5")),
            (vec![(Purchase, "5"), (Consume, "-2"), (Consume, "-1")], "2", 1, Ok("4")),
            (
                vec![(Purchase, "5"), (Consume, "-2")],
                "3",
                0,
                Err("used, opened, moved or edited since"),
            ),
            (vec![(Purchase, "2"), (Purchase, "3")], "5", 1, Err("would delete both")),
            (vec![(Produced, "2")], "2", 0, Ok("2")),
        ] {
            let stock = shelf(&[(EGGS, left, 9)]);
            let row = |(id, &(kind, amount)): (i64, &(Kind, &str))| Booking {
                id: Id::stored(id),
                ..Booking::of(kind, &stock.rows(EGGS)[0], exact(amount))
            };
            let journal: Vec<Booking> = (1..).zip(&rows).map(row).collect();
            let reversal =
                Reversal::of(&household(), &journal[undone..=undone], &journal, &stock).unwrap();
            match (reversal.trouble, outcome) {
                (None, Ok(total)) => {
                    assert_eq!(reversal.expected.total(EGGS), exact(total), "{rows:?}")
                }
                (Some((_, cause)), Err(words)) => assert!(cause.contains(words), "{cause}"),
                (trouble, _) => panic!("{rows:?} gave {trouble:?}"),
            }
        }
    }
}

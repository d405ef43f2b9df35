//! The things that can be done to stock, and what each makes of the shelf and the journal.

use super::{Booking, BookingKind, Entry, Shelf, Take, floats};
use crate::model::kitchen::Recipe;
use crate::model::{Location, Product};
use crate::values::{Exact, Id};

#[derive(Clone, Copy)]
pub enum Reason {
    Used,
    Spoiled,
    Counted,
    /// By a count of one location.
    CountedThere,
    Cooked(Id<Recipe>),
}

/// An entry that is changed directly, where none of Grocy's actions would do it right.
#[derive(Clone)]
pub struct Edit {
    pub before: Entry,
    pub after: Entry,
}

/// One request's worth.
#[derive(Clone)]
pub enum Action {
    /// `figure` is the number that makes Grocy add this entry: the new total for a count, and for
    /// a tare product the scale reading afterwards.
    Add {
        kind: BookingKind,
        entry: Entry,
        figure: Exact,
    },
    Consume(Take, Reason),
    Open(Take),
    /// `arrivals` are the take's parts as they will be.
    Move {
        take: Take,
        from: Id<Location>,
        to: Id<Location>,
        arrivals: Vec<Entry>,
    },
    Edit(Box<Edit>),
    /// Removes the crumb that a chore or a return has left of this entry, if there is one.
    Sweep(Entry),
}

impl Action {
    pub fn consuming(takes: Vec<Take>, reason: Reason) -> impl Iterator<Item = Self> {
        takes.into_iter().flat_map(move |take| {
            let [before, after] = take.edits.clone().map(|edit| Some(Self::Edit(edit?.into())));
            [before, Some(Self::Consume(take, reason)), after].into_iter().flatten()
        })
    }

    /// The journal rows that say what it booked, as far as they are known beforehand.
    pub fn bookings(&self) -> Vec<Booking> {
        let rows = |kind, entries: &[Entry], sign: i64| -> Vec<Booking> {
            entries.iter().map(|it| Booking::of(kind, it, it.amount * Exact::whole(sign))).collect()
        };
        match self {
            Self::Add { kind, entry, .. } => vec![Booking::of(*kind, entry, entry.amount)],
            Self::Consume(take, Reason::Counted | Reason::CountedThere) => {
                rows(BookingKind::Count, &take.parts, -1)
            }
            Self::Consume(take, _) => rows(BookingKind::Consume, &take.parts, -1),
            Self::Open(take) => rows(BookingKind::Open, &take.parts, 1),
            Self::Move { take, arrivals, .. } => [
                rows(BookingKind::MoveFrom, &take.parts, -1),
                rows(BookingKind::MoveTo, arrivals, 1),
            ]
            .concat(),
            Self::Edit(edit) => {
                [(BookingKind::EditBefore, &edit.before), (BookingKind::EditAfter, &edit.after)]
                    .map(|(kind, entry)| Booking::of(kind, entry, entry.amount))
                    .into()
            }
            Self::Sweep(_) => Vec::new(),
        }
    }
}

impl Shelf {
    /// `kind` is a purchase, a count's surplus or what a recipe produced.
    pub fn add(&mut self, product: &Product, kind: BookingKind, entry: Entry) -> Action {
        let (amount, float) = (entry.amount.as_stored(), floats::stored(entry.amount.float()));
        let entry = Entry { id: Id::planned(), product: product.id, amount, float, ..entry };
        self.put(entry.clone());
        let figure = match (kind, product.tare) {
            (BookingKind::Count, tare) | (_, tare @ Some(_)) => {
                self.total(product.id) + tare.unwrap_or_default()
            }
            (_, None) => entry.amount,
        };
        Action::Add { kind, entry, figure }
    }

    pub fn edit(&mut self, edited: &Entry) {
        for entry in self.rows_mut(edited.product).iter_mut().filter(|it| it.id == edited.id) {
            entry.clone_from(edited);
        }
        self.compact(edited.product);
    }

    pub(super) fn edited(&mut self, before: &Entry, after: Entry) -> Edit {
        self.edit(&after);
        Edit { before: before.clone(), after }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fixture::*;
    use crate::model::stock::Want;

    #[test]
    fn grocy_is_sent_the_figure_that_it_reads_as_this_addition() {
        for (kind, tare, expected) in [
            (BookingKind::Purchase, None, "2"),
            (BookingKind::Count, None, "7"),
            (BookingKind::Purchase, Some("350"), "357"),
            (BookingKind::Count, Some("350"), "357"),
        ] {
            let it = Product { id: FLOUR, tare: tare.map(exact), ..Product::default() };
            let action = shelf(&[(FLOUR, "5", 1)]).add(
                &it,
                kind,
                Entry { amount: exact("2"), ..Entry::default() },
            );
            assert!(
                matches!(action, Action::Add { figure, .. } if figure == exact(expected)),
                "{kind:?} {tare:?}"
            );
        }
    }

    #[test]
    fn an_edit_merges_like_entries_unless_one_has_user_values() {
        for (has_user_values, expected) in
            [(false, vec![(2, "s1", "5")]), (true, vec![(1, "s1", "2"), (2, "s2", "3")])]
        {
            let mut stock = shelf(&[(EGGS, "2", 1), (EGGS, "3", 9)]);
            stock.edit(&Entry {
                due: Some(day(9)),
                has_user_values,
                ..stock.rows(EGGS)[0].clone()
            });
            let found: Vec<_> =
                stock.entries(EGGS).map(|it| (it.id, it.stock_id.as_str(), it.amount)).collect();
            assert_eq!(
                found,
                expected
                    .into_iter()
                    .map(|(id, code, amount)| (Id::stored(id), code, exact(amount)))
                    .collect::<Vec<_>>()
            );
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn the_shelf_changes_by_exactly_what_the_actions_book(moves in prop::collection::vec((0..3_u8, 1..9_u32), 1..10)) {
            let (household, mut stock) = (household(), shelf(&[(EGGS, "4", 1), (EGGS, "7/3", 2)]));
            let (eggs, mut books) = (product(&household, EGGS), stock.clone());
            for (kind, thirds) in moves {
                let amount = exact(&format!("{thirds}/3"));
                let actions = match kind {
                    0 => Ok(vec![stock.add(&eggs, BookingKind::Purchase, Entry { amount, location: Some(PANTRY), due: Some(day(50)), ..Entry::default() })]),
                    1 => stock.take(&eggs, amount, Want::default()).map(|takes| Action::consuming(takes, Reason::Used).collect()),
                    _ => stock.relocate(&household, &eggs, amount, (PANTRY, FRIDGE), Want::default()),
                };
                actions.unwrap().iter().flat_map(Action::bookings).for_each(|row| books.put(row.as_entry(row.amount)));
                prop_assert!(stock.agrees_with(&books) && stock.rows(EGGS).iter().all(Entry::is_real));
            }
        }
    }
}

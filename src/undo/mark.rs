//! The mark that an undo leaves in the journal when it has made corrections of its own.
//!
//! No client can set a journal row's `undone` flag, or add a row that is only a note. So a trace of
//! stock is added with the mark as its note, and Grocy is at once asked to undo that.

use std::collections::BTreeMap;
use std::fmt;

use crate::model::stock::{Booking, BookingKind};
use crate::values::{Exact, Id, Runs, number};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UndoMark {
    /// The bookings that count as never made.
    pub undone: Runs,
    /// The bookings by which the undo corrected the stock. They count as neither purchases nor
    /// uses.
    pub corrections: Runs,
    /// How much each later edit adds to its entry, now that the undo has changed the amount before
    /// it.
    pub edits: BTreeMap<Id<Booking>, Exact>,
}

impl UndoMark {
    pub const START: &str = "hermes-grocy-mcp undid ";
    pub const TRACE: Exact = Exact::one_in(10_000);

    pub fn in_row(row: &Booking) -> Option<Self> {
        let note =
            row.note.as_deref().filter(|_| row.kind == BookingKind::Count && row.is_addition())?;
        let (mut parts, mut mark) = (note.strip_prefix(Self::START)?.split("; "), Self::default());
        mark.undone.read(parts.next()?)?;
        for part in parts {
            match part.split(' ').collect::<Vec<_>>()[..] {
                ["corrections", runs] => mark.corrections.read(runs)?,
                ["edit", id, "counts", amount] => {
                    let amount = number::stored(&amount.into())?;
                    mark.edits.insert(Id::stored(id.parse().ok()?), amount);
                }
                // A later release may say more.
                _ => {}
            }
        }
        Some(mark)
    }

    /// Merges the marks among these rows. Where two are about the same edit, the later one wins.
    pub fn sum_of<'a>(oldest_first: impl IntoIterator<Item = &'a Booking>) -> Self {
        let mut sum = Self::default();
        for mark in oldest_first.into_iter().filter_map(Self::in_row) {
            sum.undone.add(mark.undone.ids::<Booking>());
            sum.corrections.add(mark.corrections.ids::<Booking>());
            sum.edits.extend(mark.edits);
        }
        sum
    }

    /// Whether a row is neither undone nor a correction made by an undo.
    pub fn is_not_undone(&self, row: &Booking) -> bool {
        !row.is_undone && !self.undone.has(row.id) && !self.corrections.has(row.id)
    }
}

impl fmt::Display for UndoMark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", Self::START, self.undone)?;
        if !self.corrections.is_empty() {
            write!(formatter, "; corrections {}", self.corrections)?;
        }
        let mut edits = self.edits.iter();
        edits.try_for_each(|(id, amount)| write!(formatter, "; edit {id} counts {}", amount.sent()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(note: &str) -> Booking {
        let note = Some(note.to_owned());
        Booking { kind: BookingKind::Count, amount: UndoMark::TRACE, note, ..Booking::default() }
    }

    /// Households keep these notes for good, so this sample must always be read.
    #[test]
    fn a_mark_of_format_1_reads_and_writes_the_same() {
        let note = "hermes-grocy-mcp undid 41-43,50; corrections 52-55; edit 47 counts -0.5";
        let mark = UndoMark::in_row(&row(note)).unwrap();
        assert!(
            mark.undone.has(Id::<()>::stored(42)) && mark.corrections.has(Id::<()>::stored(55))
        );
        assert_eq!(mark.edits[&Id::stored(47)], -Exact::one_in(2));
        assert_eq!(mark.to_string(), note);
    }

    #[test]
    fn other_notes_are_no_marks() {
        assert!(UndoMark::in_row(&row("hermes-grocy-mcp undid it")).is_none());
        let bought = Booking { kind: BookingKind::Purchase, ..row("hermes-grocy-mcp undid 4") };
        assert!(UndoMark::in_row(&bought).is_none());
    }
}

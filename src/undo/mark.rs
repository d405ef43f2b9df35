//! The notes that this program leaves in the stock journal. They are stored formats.
//!
//! An undo that has made corrections of its own leaves a mark. No client can set a journal row's
//! `undone` flag, or add a row that is only a note. So a trace of stock is added with the mark as
//! its note, and Grocy is at once asked to undo that. The same note with another first word goes
//! before work that a fault could leave half done, so that the journal alone tells how to finish it.

use std::collections::BTreeMap;
use std::fmt;

use crate::model::Product;
use crate::model::stock::{Booking, BookingKind, Entry, Shelf};
use crate::values::{Exact, Id, Runs, dates, number};

/// How each of these notes begins.
pub const OWN_NOTE: &str = "hermes-grocy-mcp ";
/// On an edit that is undone at once. The note keeps the entry from merging meanwhile.
pub const PASSING_EDIT: &str = "hermes-grocy-mcp is updating this entry";
const RESTATES: &str = "hermes-grocy-mcp restates ";

pub fn is_own(row: &Booking) -> bool {
    row.note.as_deref().is_some_and(|it| it.starts_with(OWN_NOTE))
}

/// For stock that is counted in and out again, only to put this purchase into Grocy's figures.
pub fn restating(purchase: Id<Booking>) -> String {
    format!("{RESTATES}{purchase}")
}

/// The purchase that such a row is about.
pub fn restated_in(row: &Booking) -> Option<Id<Booking>> {
    let id = row.note.as_deref()?.strip_prefix(RESTATES)?.parse().ok()?;
    (row.kind == BookingKind::Count).then_some(Id::stored(id))
}

/// Takes back, in `rows` and `shelf`, the rows with such notes that a fault has left half done.
/// Returns them, for Grocy to undo.
pub fn take_leftovers(rows: &mut [Booking], shelf: &mut Shelf) -> Vec<Id<Booking>> {
    let mut leftovers = Vec::new();
    for row in Vec::from_iter(rows.iter().filter(|it| is_own(it) && !it.is_undone).cloned()) {
        let is_its = |it: &Entry| it.stock_id == row.stock_id && it.note == row.note;
        let entries = shelf.rows_mut(row.product);
        let is_half = |it: &Booking| it.correlation.is_some() && it.correlation == row.correlation;
        if row.kind == BookingKind::Count && row.is_addition() && entries.iter().any(is_its) {
            entries.retain(|it| !is_its(it));
        } else if row.kind == BookingKind::EditAfter
            && let Some(before) = rows.iter().find(|it| is_half(it) && it.id < row.id)
            && let Some(entry) = entries.iter_mut().find(|it| is_its(it) && it.amount == row.amount)
        {
            entry.note.clone_from(&before.note);
        } else {
            continue;
        }
        rows.iter_mut().for_each(|it| it.is_undone |= it.id == row.id || is_half(it));
        leftovers.push(row.id);
    }
    leftovers
}

/// A use that Grocy was made to undo for a moment, and that a fault has left undone.
pub fn stranded_use(rows: &[Booking]) -> Option<&Booking> {
    let marks = UndoMark::sum_of(rows);
    let intents = rows.iter().filter_map(UndoMark::intended_in).filter(|it| it.undone.is_empty());
    let intended: Runs = intents.flat_map(|it| it.reversed()).collect();
    rows.iter().find(|row| row.is_undone && intended.has(row.id) && !marks.stands.has(row.id))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UndoMark {
    /// The bookings that count as never made.
    pub undone: Runs,
    /// The bookings by which the undo corrected the stock. They count as neither purchases nor
    /// uses.
    pub corrections: Runs,
    /// The bookings that Grocy had to undo on the way, and that count all the same.
    pub stands: Runs,
    /// How much each later edit adds to its entry, now that the undo has changed the amount before
    /// it.
    pub edits: BTreeMap<Id<Booking>, Exact>,
}

impl UndoMark {
    const START: &str = "hermes-grocy-mcp undid ";
    const INTENT: &str = "hermes-grocy-mcp begins ";
    const TRACE: Exact = Exact::one_in(10_000);

    pub fn in_row(row: &Booking) -> Option<Self> {
        Self::read(row, Self::START)
    }

    /// The mark that some work was to end with, if this row went before it.
    pub fn intended_in(row: &Booking) -> Option<Self> {
        Self::read(row, Self::INTENT)
    }

    pub fn as_intent(&self) -> String {
        self.to_string().replacen(Self::START, Self::INTENT, 1)
    }

    fn read(row: &Booking, start: &str) -> Option<Self> {
        let note =
            row.note.as_deref().filter(|_| row.kind == BookingKind::Count && row.is_addition())?;
        let (mut parts, mut mark) = (note.strip_prefix(start)?.split("; "), Self::default());
        match parts.next()? {
            "none" => {}
            runs => mark.undone.read(runs)?,
        }
        for part in parts {
            match part.split(' ').collect::<Vec<_>>()[..] {
                ["corrections", runs] => mark.corrections.read(runs)?,
                ["stands", runs] => mark.stands.read(runs)?,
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
        for row in oldest_first {
            sum.corrections.add(restated_in(row).map(|_| row.id));
            let Some(mark) = Self::in_row(row) else { continue };
            sum.add_rows_of(&mark);
            sum.edits.extend(mark.edits);
        }
        sum
    }

    pub fn add_rows_of(&mut self, other: &Self) {
        self.undone.add(other.undone.ids::<Booking>());
        self.corrections.add(other.corrections.ids::<Booking>());
        self.stands.add(other.stands.ids::<Booking>());
    }

    /// The rows that it gives another meaning than Grocy does, oldest first.
    pub fn reversed(&self) -> impl DoubleEndedIterator<Item = Id<Booking>> + use<> {
        let all: Runs = self.undone.ids::<Booking>().chain(self.stands.ids()).collect();
        Vec::from_iter(all.ids()).into_iter()
    }

    /// Whether a row is neither undone nor a correction made by this program.
    pub fn is_not_undone(&self, row: &Booking) -> bool {
        (!row.is_undone || self.stands.has(row.id))
            && !self.undone.has(row.id)
            && !self.corrections.has(row.id)
            && restated_in(row).is_none()
            && Self::in_row(row).or_else(|| Self::intended_in(row)).is_none()
    }

    /// The entry that carries a note into the journal.
    pub fn trace(product: &Product, note: String) -> Entry {
        Entry {
            id: Id::planned(),
            product: product.id,
            amount: Self::TRACE,
            due: Some(dates::NEVER),
            location: product.location,
            note: Some(note),
            ..Entry::default()
        }
    }
}

impl fmt::Display for UndoMark {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.undone.is_empty() {
            true => write!(formatter, "{}none", Self::START)?,
            false => write!(formatter, "{}{}", Self::START, self.undone)?,
        }
        if !self.stands.is_empty() {
            write!(formatter, "; stands {}", self.stands)?;
        }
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
    fn the_notes_of_format_2_read_and_write_the_same() {
        let note = "hermes-grocy-mcp undid none; stands 44; corrections 52";
        let mark = UndoMark::in_row(&row(note)).unwrap();
        let undone = Booking { id: Id::stored(44), is_undone: true, ..Booking::default() };
        assert!(mark.is_not_undone(&undone) && mark.to_string() == note);
        let restatement = row("hermes-grocy-mcp restates 27");
        assert_eq!(restated_in(&restatement).map(restating), restatement.note);
        assert!(!mark.is_not_undone(&restatement));
    }

    #[test]
    fn an_intent_reads_and_writes_the_same_and_undoes_nothing() {
        let intent = row("hermes-grocy-mcp begins 41-43; stands 44");
        assert_eq!(UndoMark::intended_in(&intent).map(|it| it.as_intent()), intent.note);
        assert!(UndoMark::in_row(&intent).is_none());
    }

    #[test]
    fn a_trace_that_is_still_in_stock_is_a_leftover() {
        let mut rows = [row("hermes-grocy-mcp undid 4"), row("hermes-grocy-mcp restates 2")];
        let trace = Entry { note: rows[0].note.clone(), ..rows[0].as_entry(UndoMark::TRACE) };
        rows[0].id = Id::stored(9);
        let mut shelf = Shelf::holding(&[], vec![trace]);
        assert_eq!(take_leftovers(&mut rows, &mut shelf), [Id::stored(9)]);
        assert!(rows[0].is_undone && !rows[1].is_undone && !shelf.has_any(rows[0].product));
    }

    #[test]
    fn other_notes_are_no_marks() {
        assert!(UndoMark::in_row(&row("hermes-grocy-mcp undid it")).is_none());
        let bought = Booking { kind: BookingKind::Purchase, ..row("hermes-grocy-mcp undid 4") };
        assert!(UndoMark::in_row(&bought).is_none());
    }
}

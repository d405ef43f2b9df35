//! Filters the journal: drops the rows that were undone, and applies later edits to the rest.

use super::Booking;
use super::edits::Edits;
use crate::undo::mark::UndoMark;

#[derive(Default)]
pub struct NotUndone {
    marks: UndoMark,
    edits: Edits,
}

impl NotUndone {
    /// For a selection of rows that may not include the marks about them.
    pub fn knowing(marks: UndoMark) -> Self {
        Self { edits: Edits::new(marks.edits.clone()), marks }
    }

    /// Takes the rows newest first, undone ones too, so a mark comes before what it is about.
    pub fn pass(&mut self, mut row: Booking) -> Option<Booking> {
        if let Some(mark) = UndoMark::in_row(&row) {
            self.marks.add_rows_of(&mark);
            self.edits.restate(mark.edits);
        }
        let stands = self.marks.is_not_undone(&row);
        if row.is_addition() && self.marks.corrections.has(row.id) {
            self.edits.trace_back(&row);
        }
        self.edits.correct(&mut row, stands);
        stands.then_some(row)
    }
}

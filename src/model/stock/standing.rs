//! The journal as it stands: without what was undone, and with later edits applied.

use super::Booking;
use super::edits::Edits;
use super::undo::Mark;

#[derive(Default)]
pub struct Standing {
    marks: Mark,
    edits: Edits,
}

impl Standing {
    /// For rows that are chosen so that their marks may not be among them.
    pub fn knowing(marks: Mark) -> Self {
        Self { edits: Edits::new(marks.edits.clone()), marks }
    }

    /// Takes the rows newest first, undone ones too, so a mark comes before what it is about.
    pub fn pass(&mut self, mut row: Booking) -> Option<Booking> {
        if let Some(mark) = Mark::in_row(&row) {
            self.marks.undone.add(mark.undone.ids::<Booking>());
            self.marks.corrections.add(mark.corrections.ids::<Booking>());
            self.edits.restate(mark.edits);
        }
        let stands = self.marks.lets_stand(&row);
        self.edits.correct(&mut row, stands);
        stands.then_some(row)
    }
}

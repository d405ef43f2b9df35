//! Carries on with an undo that a fault has stopped.

use super::Reversal;
use crate::model::stock::{Booking, Holdings, Shelf};
use crate::undo::mark::UndoMark;
use crate::values::Runs;

impl Reversal {
    /// What is left of it, given the product's journal and stock as they are now. `None` if it is
    /// better planned afresh: it never reached Grocy, or something else was undone meanwhile.
    pub fn resumed(mut self, named: &Runs, rows: &[Booking], shelf: &Shelf) -> Option<Self> {
        let (goal, first) = (&mut self.goal, self.rows.last()?.id);
        let later = || rows.iter().filter(|row| row.id > self.newest);
        let mut marks = rows.iter().filter_map(UndoMark::in_row);
        let is_marked = marks.any(|it| it.undone == goal.mark.undone);
        let own: Runs = goal.mark.reversed().collect();
        let newly_undone = || {
            let known = rows.iter().filter(|row| (first..=self.newest).contains(&row.id));
            known.filter(|row| row.is_undone && !self.undone_before.has(row.id))
        };
        if self.named != *named || (!is_marked && newly_undone().any(|row| !own.has(row.id))) {
            return None;
        }
        for sent in self.sent.drain(..) {
            let is_it = |row: &&Booking| {
                (row.kind, row.location, row.due) == (sent.kind, sent.location, sent.due)
                    && row.amount.is_same_as(sent.amount)
                    && !goal.mark.corrections.has(row.id)
            };
            let made = later().find(is_it).map(|row| row.id);
            goal.mark.corrections.add(made);
        }
        if !is_marked && newly_undone().next().is_none() && goal.mark.corrections.is_empty() {
            return None;
        }
        self.by_grocy.retain(|id| rows.iter().any(|row| row.id == *id && !row.is_undone));
        if is_marked {
            // Only Grocy's own figures can be left to do.
            (goal.must_mark, goal.mark.corrections) = (false, Runs::default());
            goal.target = Holdings::of(shelf.entries(goal.product.id));
            self.newest = rows.last()?.id;
        }
        goal.has_work = true;
        Some(self)
    }
}

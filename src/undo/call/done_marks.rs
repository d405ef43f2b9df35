//! The part of an undo that clears the done mark of a planned meal or a shopping item.

use super::rows;
use super::stock::StockUndo;
use crate::grocy::{DoneMark, Loader, Row, columns};
use crate::undo::handle::{Handle, HandleSection};
use crate::undo::memory::{Recalled, RowChange};
use crate::values::Id;

/// The done marks that this handle set, and that nothing has set or cleared since. `None` if the
/// server no longer remembers them.
pub fn remembered(grocy: Loader<'_>, handle: &Handle) -> Option<Vec<(DoneMark, Id)>> {
    let numbers = Some(handle.ids(HandleSection::Once)).filter(|it| !it.is_empty())?;
    let mut marks = Vec::new();
    for number in numbers {
        match rows::recall(grocy, number) {
            Recalled::NotUndone(changes) => {
                marks.extend(changes.iter().filter_map(|it| match it {
                    RowChange::Marked(mark, id) => Some((*mark, *id)),
                    _ => None,
                }))
            }
            Recalled::Spent => {}
            Recalled::Forgotten => return None,
        }
    }
    Some(marks)
}

pub struct DoneMarks {
    pub done_meals: Vec<Row>,
    pub ticked_items: Vec<Row>,
    pub remembered: Option<Vec<(DoneMark, Id)>>,
}

impl DoneMarks {
    /// The planned meals and shopping items whose done mark is cleared. If the server does not
    /// remember a mark, it is cleared only together with the bookings that set it: if those were
    /// undone earlier, something else must have set it since, and without any it may be another Grocy's.
    pub fn cleared_by(
        self,
        handle: &Handle,
        stock: &StockUndo,
    ) -> Vec<(DoneMark, &'static str, Id)> {
        let (has_bookings, remembered) = (handle.has(HandleSection::Stock), self.remembered);
        if stock.is_empty() && remembered.is_none() {
            return Vec::new();
        }
        let mut marks = Vec::new();
        for (mark, what, rows) in [
            (DoneMark::Meal, "meal done", self.done_meals),
            (DoneMark::Item, "ticked off", self.ticked_items),
        ] {
            let goes_with_it = |row: &&Row| match (mark, row.get(columns::PRODUCT)) {
                _ if let Some(remembered) = &remembered => remembered.contains(&(mark, row.id())),
                (DoneMark::Item, Some(listed)) if has_bookings => {
                    stock.products().any(|it| it.id == listed || it.parent == Some(listed))
                }
                _ => true,
            };
            marks.extend(rows.iter().filter(goes_with_it).map(|row| (mark, what, row.id())));
        }
        marks
    }
}

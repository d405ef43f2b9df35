//! Whether a line of a batch can open or move a product that an earlier line has handled.
//!
//! Grocy gives the rows that it splits new ids, which no plan can know. A request by amount and place
//! needs none.

use super::{Action, Booking};
use crate::model::Product;
use crate::problem::{Code, Problem, Result};
use crate::values::Id;

#[derive(Default)]
pub struct Handled {
    bookings: Vec<Booking>,
    /// An edit can merge any of a product's entries.
    edited: Vec<Id<Product>>,
}

impl Handled {
    pub fn admit(&mut self, product: &Product, actions: &[Action]) -> Result<()> {
        let earlier = || self.bookings.iter().filter(|row| row.product == product.id);
        let is_unsure = |action: &Action| match action {
            Action::Edit(_) => earlier().next().is_some(),
            Action::Open(take) => take.stock_id.as_ref().is_some_and(|stock_id| {
                self.edited.contains(&product.id) || earlier().any(|row| row.stock_id == *stock_id)
            }),
            _ => false,
        };
        if actions.iter().any(is_unsure) {
            return Err(renumbered(product));
        }
        self.bookings.extend(actions.iter().flat_map(Action::bookings));
        self.edited
            .extend(actions.iter().any(|it| matches!(it, Action::Edit(_))).then_some(product.id));
        Ok(())
    }
}

pub(super) fn renumbered(product: &Product) -> Problem {
    Code::Conflict.because(format!(
        "This call has already changed entries of {}, which Grocy then renumbers. Send this part in a second call.",
        product.name
    ))
}

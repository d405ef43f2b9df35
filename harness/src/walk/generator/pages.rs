//! What Grocy's pages send.

use serde_json::json;

use super::Scene;
use crate::walk::step::Action;
use crate::walk::walker::Deed;

impl Scene<'_> {
    pub(super) fn web_booking(&mut self) -> Action {
        let route =
            self.one_of(&["add", "add", "consume", "consume", "open", "transfer", "inventory"]);
        let product = match route {
            "add" | "inventory" => self.product(),
            "consume" => self.stocked(),
            _ => self.loose(),
        };
        let (total, (_, entry)) = (self.books.total(product.id), self.some_entry(product));
        let body = match route {
            "add" => {
                let amount =
                    self.amount(product, f64::MAX) + product.tare.map_or(0.0, |tare| tare + total);
                let mut body = json!({"amount": amount, "best_before_date": self.due(), "price": self.price(product)});
                self.maybe(50, &mut body, "shopping_location_id", |scene| {
                    scene.store()["id"].take()
                });
                self.maybe(30, &mut body, "location_id", |scene| scene.location()["id"].take());
                body
            }
            "consume" => {
                json!({"amount": self.amount(product, total), "exact_amount": true, "spoiled": self.chance(20)})
            }
            "open" => json!({"amount": self.amount(product, total)}),
            "transfer" => json!({
                "amount": self.amount(product, self.books.total_at(product.id, &entry["location_id"])),
                "location_id_from": entry["location_id"],
                "location_id_to": self.elsewhere(entry)["id"],
            }),
            _ => json!({
                "new_amount": self.amount(product, f64::MAX) + product.tare.unwrap_or(0.0),
                "best_before_date": self.due(),
            }),
        };
        Action::WebBooking { route, product: product.id, body }
    }

    /// A purchase with a user value, which is also its note so that Grocy merges it with no other.
    pub(super) fn web_batch(&mut self) -> Action {
        let product = self.product();
        let amount = 2.0 * self.amount(product, f64::MAX)
            + product.tare.map_or(0.0, |tare| tare + self.books.total(product.id));
        let note = format!("B{}", self.rng.u32(..));
        let body = json!({"amount": amount, "best_before_date": self.due(), "price": self.price(product), "note": note});
        Action::WebBooking { route: "add", product: product.id, body }
    }

    pub(super) fn web_edit(&mut self) -> Action {
        let product = self.stocked();
        Action::WebEdit {
            product: product.id,
            nth: self.nth(),
            changes: self.entry_changes(product),
        }
    }

    pub(super) fn web_undo(&mut self) -> Action {
        let is_open = |deed: &&Deed| !deed.bookings.is_empty() && deed.spent_handles.is_empty();
        let recent: Vec<_> = self.deeds.iter().rev().filter(is_open).take(5).collect();
        if recent.is_empty() {
            return self.web_booking();
        }
        Action::WebUndo {
            of: self.one_of(&recent).label,
            nth: self.nth(),
            is_whole_transaction: self.chance(50),
        }
    }
}

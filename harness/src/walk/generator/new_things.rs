//! Calls that name products, stores and places that the household lacks at first.

use serde_json::{Value, json};

use super::{Scene, call};
use crate::stage::names_mark;
use crate::walk::list;
use crate::walk::step::{Action, Handle};

/// Each with units of one kind, so that a line converts whichever of them came first.
const NEWCOMERS: [(&str, &[&str], &str); 3] = [
    ("Quinoa", &["g", "kg", "lb", "oz"], "500 g"),
    ("Kiwis", &["pieces", "dozen"], "6 pieces"),
    ("Vinegar", &["l", "ml", "gallon", "cup"], "0.5 l"),
];
const STORES: [&str; 2] = ["Aldi", "Farm stand"];
const PLACES: [&str; 2] = ["Cellar", "Garage"];

impl Scene<'_> {
    fn newcomer_line(&mut self) -> Value {
        let (product, units, each) = self.one_of(&NEWCOMERS);
        let amount = self.one_of(&[1, 2, 3]);
        if self.chance(25) {
            return json!({"product": product, "amount": amount, "unit": "carton", "each": each});
        }
        let unit = self.one_of(units);
        let scale = if ["g", "ml"].contains(&unit) { 250 } else { 1 };
        json!({"product": product, "amount": amount * scale, "unit": unit})
    }

    fn new_or_old_line(&mut self) -> Value {
        let product = self.product();
        if self.chance(65) { self.newcomer_line() } else { self.line(product, f64::MAX) }
    }

    pub(super) fn create_missing(&mut self) -> Action {
        let place = |scene: &mut Self| Value::from(scene.one_of(&PLACES));
        let (tool, mut arguments) = match self.rng.u32(..10) {
            0..5 => {
                let mut arguments = self.lines(|scene| {
                    let mut line = scene.new_or_old_line();
                    scene.maybe(65, &mut line, "location", place);
                    if scene.current.named(&line["product"]).is_none() {
                        scene.maybe(50, &mut line, "total_price", |_| 3.into());
                        scene.maybe(70, &mut line, "shelf_life_days", |_| 9.into());
                    }
                    line
                });
                self.maybe(50, &mut arguments, "store", |scene| scene.one_of(&STORES).into());
                ("stock_add", arguments)
            }
            5 | 6 => {
                let mut arguments = json!({"items": [self.new_or_old_line()]});
                self.maybe(60, &mut arguments, "location", place);
                ("stock_count", arguments)
            }
            7 => ("shopping_add", self.lines(Self::newcomer_line)),
            8 => {
                let mut arguments = self.move_line();
                arguments["to_location"] = place(self);
                ("stock_move", arguments)
            }
            _ => {
                let (record, fields) = (&self.product().name, json!({"location_id": place(self)}));
                ("record_update", json!({"entity": "products", "record": record, "fields": fields}))
            }
        };
        arguments["create_missing"] = true.into();
        if tool != "stock_move" && self.chance(65) {
            arguments["names_seen"] = names_mark(self.catalog.today).into();
        }
        call(tool, arguments)
    }

    /// The oldest, since what it created is the likeliest to be in use.
    pub(super) fn undo_creation(&mut self) -> Action {
        let mut fresh = self.deeds.iter().filter(|deed| deed.spent_handles.is_empty());
        let is_named = |it: &Value| it["entity"] != "quantity_units" && it.get("id").is_some();
        match fresh.find(|deed| list(&deed.answer["created"]).iter().any(is_named)) {
            Some(deed) => {
                Action::Undo { of: deed.label, handle: Handle::OfCall, takes_advice: false }
            }
            None => self.create_missing(),
        }
    }

    /// So that an undo meets new things that something else has come to use.
    pub(super) fn use_newcomer(&mut self) -> Action {
        let mut products: Vec<_> =
            NEWCOMERS.iter().filter_map(|(name, ..)| self.current.named(&json!(name))).collect();
        products.retain(|product| self.books.total(product.id) > 0.0);
        if products.is_empty() {
            return self.create_missing();
        }
        let line = json!({"product": self.one_of(&products).name, "amount": 50, "unit": "%"});
        call(self.one_of(&["stock_consume", "stock_count", "stock_open"]), json!({"items": [line]}))
    }
}

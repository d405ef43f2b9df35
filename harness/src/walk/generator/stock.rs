//! Calls of the stock tools.

use serde_json::{Value, json};

use super::words::field_amount;
use super::{Scene, call};
use crate::walk::catalog::{Product, name_of};
use crate::walk::meant::{stock_units_in, stock_units_per_unit};
use crate::walk::step::{Action, TARGET};
use crate::walk::{id, number};

impl Scene<'_> {
    pub(super) fn buy(&mut self) -> Action {
        let mut arguments = self.lines(|scene| {
            let product = scene.product();
            let mut line =
                scene.reading(product, 250.0).unwrap_or_else(|| scene.line(product, f64::MAX));
            scene.maybe_price(&mut line, product);
            scene.maybe(40, &mut line, "due", Self::due);
            scene.maybe(30, &mut line, "location", |scene| scene.location()["name"].take());
            line
        });
        self.maybe(45, &mut arguments, "store", |scene| scene.store()["name"].take());
        self.maybe(25, &mut arguments, "tick_off", |_| true.into());
        self.maybe(10, &mut arguments, "purchased", |_| "-3d".into());
        call("stock_add", arguments)
    }

    /// Mostly a part of what is listed, and at times on several lines.
    pub(super) fn buy_what_is_listed(&mut self) -> Action {
        let open = self.books.open_on_list();
        let listed = |product: &Product| open.get(&product.id).or(open.get(&product.family()));
        let mut products: Vec<_> = self.catalog.products.iter().collect();
        products.retain(|it| it.has_own_stock && listed(it).is_some());
        if products.is_empty() {
            let product = self.product();
            let amount = 4.0 * self.amount(product, f64::MAX);
            let unit = &product.unit;
            let listed =
                if self.chance(30) { self.catalog.product(product.family()) } else { product };
            let unit = if listed.factor(unit).is_some() { unit } else { &listed.unit };
            return call(
                "shopping_add",
                json!({"items": [{"product": listed.name, "amount": amount, "unit": unit}]}),
            );
        }
        let mut arguments = self.lines(|scene| {
            let product = scene.one_of(&products);
            scene.line(product, open.get(&product.id).copied().unwrap_or(f64::MAX))
        });
        arguments["tick_off"] = true.into();
        call("stock_add", arguments)
    }

    fn maybe_price(&mut self, line: &mut Value, product: &Product) {
        let (price, product) = (number(&self.price(product)), self.current.product(product.id));
        let amount = stock_units_in(product, line).filter(|_| line["gross"] != true);
        match (self.rng.u32(..100), amount, stock_units_per_unit(product, line)) {
            (0..20, Some(amount), _) => {
                line["total_price"] = ((price * amount * 100.0).ceil() / 100.0).into()
            }
            (0..65, _, Some(size)) => {
                line["unit_price"] = ((price * size * 1e4).ceil() / 1e4).into();
                // With no unit, a unit price may be per pack, and the oracle counts stock units.
                if line.get("unit").is_none() {
                    line["unit"] = product.unit.as_str().into();
                }
            }
            _ => {}
        }
    }

    pub(super) fn consume(&mut self) -> Action {
        if self.chance(15) {
            let product = self.stocked();
            let (target, entry) = self.some_entry(product);
            let line = self.line(product, number(&entry["amount"]));
            let mut line = self.maybe_share(line);
            line["entry"] = TARGET.into();
            return Action::Call {
                tool: "stock_consume",
                arguments: json!({"items": [line]}),
                target: Some(target),
            };
        }
        let arguments = self.lines(|scene| {
            let product = scene.stocked();
            let (most, (_, entry)) = (scene.books.total(product.id), scene.some_entry(product));
            let place = name_of(&scene.current.locations, id(&entry["location_id"]));
            let mut line = match (scene.rng.u32(..20), product.parent) {
                (0, _) => json!({"product": product.name, "all": true}),
                (1, _) => json!({"product": product.name, "all": true, "location": place}),
                (2, _) => json!({"product": product.name, "all": true, "only": "overdue"}),
                (3..12, Some(parent)) => {
                    let most = scene.catalog.in_family_units(product, most);
                    let mut line = scene.line(scene.catalog.product(parent), most);
                    line["substitute"] = true.into();
                    line
                }
                (3..6, None) => {
                    let mut line = scene
                        .line(product, scene.books.total_at(product.id, &entry["location_id"]));
                    line["location"] = place.into();
                    line
                }
                _ => scene.reading(product, -50.0).unwrap_or_else(|| scene.line(product, most)),
            };
            scene.maybe(20, &mut line, "spoiled", |_| true.into());
            scene.maybe_share(line)
        });
        call("stock_consume", arguments)
    }

    pub(super) fn open(&mut self) -> Action {
        let product = self.loose();
        let (target, entry) = self.some_entry(product);
        let target = (entry["open"] == 0 && self.chance(35)).then_some(target);
        let closed = self.books.total(product.id) - self.books.opened(product.id);
        let most = if target.is_some() { number(&entry["amount"]) } else { closed };
        let line = self.line(product, most);
        let mut arguments = self.maybe_share(line);
        self.maybe(35, &mut arguments, "due", Self::due);
        target.inspect(|_| arguments["entry"] = TARGET.into());
        Action::Call { tool: "stock_open", arguments, target }
    }

    pub(super) fn shift(&mut self) -> Action {
        let product = self.loose();
        let (target, entry) = self.some_entry(product);
        let target = self.chance(30).then_some(target);
        let there = self.books.total_at(product.id, &entry["location_id"]);
        let mut arguments = match self.chance(35) {
            true => json!({"product": product.name, "all": true}),
            false => self.line(product, target.map_or(there, |_| number(&entry["amount"]))),
        };
        match target {
            Some(_) => arguments["entry"] = TARGET.into(),
            None => self.maybe(85, &mut arguments, "from_location", |scene| {
                name_of(&scene.current.locations, id(&entry["location_id"])).into()
            }),
        }
        arguments["to_location"] = self.elsewhere(entry)["name"].take();
        Action::Call { tool: "stock_move", arguments: self.maybe_share(arguments), target }
    }

    pub(super) fn open_several(&mut self) -> Action {
        let arguments = self.batch(&["product"], |scene| {
            let product = scene.loose();
            let closed = scene.books.total(product.id) - scene.books.opened(product.id);
            let line = scene.line(product, closed / 2.0);
            scene.maybe_share(line)
        });
        call("stock_open", arguments)
    }

    /// It names both places, so that the oracle can follow a batch from line to line.
    pub(super) fn move_line(&mut self) -> Value {
        let product = self.loose();
        let (_, entry) = self.some_entry(product);
        let line = self.line(product, self.books.total_at(product.id, &entry["location_id"]) / 2.0);
        let mut line = self.maybe_share(line);
        line["from_location"] = name_of(&self.current.locations, id(&entry["location_id"])).into();
        line["to_location"] = self.elsewhere(entry)["name"].take();
        line
    }

    pub(super) fn shift_several(&mut self) -> Action {
        if self.chance(15) {
            let line = self.move_line();
            let (from, to) = (&line["from_location"], &line["to_location"]);
            return call(
                "stock_move",
                json!({"all": true, "from_location": from, "to_location": to}),
            );
        }
        call("stock_move", self.batch(&["from_location", "to_location"], Self::move_line))
    }

    pub(super) fn elsewhere(&mut self, entry: &Value) -> Value {
        let others: Vec<_> =
            self.catalog.locations.iter().filter(|it| it["id"] != entry["location_id"]).collect();
        self.one_of(&others).clone()
    }

    pub(super) fn count(&mut self) -> Action {
        let mut arguments = self.lines(|scene| {
            let product = scene.product();
            let line = scene.line(product, f64::MAX);
            let mut line = scene.maybe_share(line);
            scene.maybe(10, &mut line, "amount", |_| 0.into());
            scene.maybe(30, &mut line, "location", |scene| scene.location()["name"].take());
            scene.maybe(30, &mut line, "due", Self::due);
            scene.reading(product, -100.0).unwrap_or(line)
        });
        // A product that is counted twice is refused.
        if let Some(lines) = arguments["items"].as_array_mut() {
            lines.sort_by_key(|line| line["product"].to_string());
            lines.dedup_by_key(|line| line["product"].clone());
        }
        call("stock_count", arguments)
    }

    pub(super) fn entry_changes(&mut self, product: &Product) -> Value {
        let mut changes = json!({});
        for _ in 0..self.one_of(&[1, 1, 2]) {
            match self.rng.u32(..7) {
                0 | 1 => changes["amount"] = self.amount(product, f64::MAX).into(),
                2 | 3 => changes["price"] = self.price(product),
                4 => changes["best_before_date"] = self.due(),
                5 => changes["location_id"] = self.location()["id"].take(),
                _ => changes["shopping_location_id"] = self.store()["id"].take(),
            }
        }
        changes
    }

    pub(super) fn edit_entry(&mut self) -> Action {
        let product = self.stocked();
        let mut fields = self.entry_changes(product);
        // The server asks for a date where an edit would freeze or thaw.
        if fields.get("location_id").is_some() {
            fields["best_before_date"] = self.due();
        }
        for field in ["location_id", "shopping_location_id"] {
            fields.get_mut(field).into_iter().for_each(|id| *id = format!("#{id}").into());
        }
        if let Some(amount) = fields.get_mut("amount") {
            *amount = field_amount(product, number(amount));
        }
        if let Some(price) = fields.get_mut("price") {
            *price = format!("{price} per {}", product.unit).into();
        }
        self.maybe(10, &mut fields, "open", |scene| scene.chance(50).into());
        let arguments = json!({"entity": "stock_entries", "record": TARGET, "fields": fields});
        Action::Call { tool: "record_update", arguments, target: Some(self.some_entry(product).0) }
    }

    pub(super) fn send_back(&mut self) -> Action {
        let product = self.stocked();
        let mut choices =
            vec![("stock_consume", false), ("stock_consume", true), ("stock_count", false)];
        if product.tare.is_none() {
            choices.extend([("stock_open", true), ("stock_move", true)]);
        }
        let (tool, is_of_entry) = self.one_of(&choices);
        Action::SendBack { product: product.id, entry: is_of_entry.then(|| self.nth()), tool }
    }
}

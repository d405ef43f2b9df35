//! The words of a call: products, amounts, places, dates and prices.

use jiff::ToSpan;
use serde_json::{Value, json};

use super::Scene;
use crate::walk::catalog::Product;
use crate::walk::measures::{Kind, measure_of};
use crate::walk::step::Target;
use crate::walk::{number, text};

/// Whether the server asks about this many stock units if they come with no unit.
fn needs_unit(product: &Product, amount: f64) -> bool {
    match product.unit.as_str() {
        "Gram" => amount < 25.0,
        unit => measure_of(unit).is_some_and(|it| it.kind != Kind::Count),
    }
}

/// An amount of stock units as the value of a record's field.
pub(super) fn field_amount(product: &Product, amount: f64) -> Value {
    match needs_unit(product, amount) {
        true => format!("{amount} {}", product.unit).into(),
        false => amount.into(),
    }
}

impl<'a> Scene<'a> {
    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub(super) fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub(super) fn nth(&mut self) -> usize {
        self.rng.usize(..60)
    }

    pub(super) fn maybe(
        &mut self,
        percent: u32,
        object: &mut Value,
        key: &str,
        draw: impl FnOnce(&mut Self) -> Value,
    ) {
        if self.chance(percent) {
            object[key] = draw(self);
        }
    }

    pub(super) fn lines(&mut self, mut line: impl FnMut(&mut Self) -> Value) -> Value {
        let count = self.one_of(&[1, 1, 1, 1, 2, 2, 3]);
        json!({"items": (0..count).map(|_| line(self)).collect::<Value>()})
    }

    /// Two or three lines, with what they all share at the top level.
    pub(super) fn batch(
        &mut self,
        shared: &[&str],
        mut line: impl FnMut(&mut Self) -> Value,
    ) -> Value {
        let mut lines: Vec<Value> = (0..self.one_of(&[2, 2, 3])).map(|_| line(self)).collect();
        let mut arguments = json!({});
        for key in shared {
            let Some(first) = lines[0].get(key).cloned() else { continue };
            if lines.iter().all(|line| line.get(key).is_some()) && self.chance(70) {
                for line in lines.iter_mut().filter(|line| line[key] == first) {
                    line.as_object_mut().and_then(|line| line.remove(*key));
                }
                arguments[key] = first;
            }
        }
        arguments["items"] = lines.into();
        arguments
    }

    pub(super) fn product(&mut self) -> &'a Product {
        let stocked: Vec<_> = self.catalog.products.iter().filter(|it| it.has_own_stock).collect();
        if self.chance(80) { self.one_of(self.favourites) } else { self.one_of(&stocked) }
    }

    /// Nearly always a product that is in stock.
    pub(super) fn stocked(&mut self) -> &'a Product {
        let drawn: Vec<_> = (0..6).map(|_| self.product()).collect();
        let mut others: Vec<_> = self.catalog.products.iter().collect();
        self.rng.shuffle(&mut others);
        drawn.iter().chain(&others).find(|it| self.books.total(it.id) > 0.0).unwrap_or(&drawn[0])
    }

    /// Nearly always one that Grocy can open and move.
    pub(super) fn loose(&mut self) -> &'a Product {
        let drawn: Vec<_> = (0..12).map(|_| self.stocked()).collect();
        drawn.iter().find(|it| it.tare.is_none()).unwrap_or(&drawn[0])
    }

    pub(super) fn some_entry(&mut self, product: &Product) -> (Target, &'a Value) {
        let nth = self.nth();
        (
            Target::Entry { product: product.id, nth },
            self.books.entry(product.id, nth).unwrap_or(&Value::Null),
        )
    }

    /// In stock units, and mostly no more than `most`.
    pub(super) fn amount(&mut self, product: &Product, most: f64) -> f64 {
        let mut sizes = match product.unit.as_str() {
            "Gram" => vec![12.5, 50.0, 100.0, 200.0, 250.0, 500.0],
            _ => vec![0.1, 0.2, 0.3, 0.7, 1.0, 1.0, 1.0, 2.0, 2.0, 3.0, 5.0],
        };
        if sizes[0] <= most && self.chance(95) {
            sizes.retain(|size| *size <= most);
        }
        let size = self.one_of(&sizes);
        if size > most && most > 0.01 && self.chance(80) {
            (most * 100.0).floor() / 100.0
        } else {
            size
        }
    }

    /// A product and an amount of it, now and then in thirds or in another unit.
    pub(super) fn line(&mut self, product: &Product, most: f64) -> Value {
        let mut line = json!({"product": product.name, "amount": self.amount(product, most)});
        let (unit, factor) = self.one_of(&product.units);
        let (amount, size) =
            self.one_of(&[("1/3", 0.34), ("2/3", 0.67), ("0.1", 0.1), ("1", 1.0), ("2", 2.0)]);
        if self.chance(25) && (1.0 / 16.0..=most).contains(&(size * factor)) {
            (line["amount"], line["unit"]) = (amount.into(), unit.into());
        } else if needs_unit(product, number(&line["amount"])) || self.chance(40) {
            line["unit"] = product.unit.as_str().into();
        }
        match self.rng.u32(..100) {
            0..30 => self.use_built_in_unit(&mut line, product, most),
            30..40 if product.has_own_stock => self.use_each(&mut line, product, most),
            _ => {}
        }
        line
    }

    pub(super) fn reading(&mut self, product: &Product, change: f64) -> Option<Value> {
        let net = (self.books.total(product.id) + change).max(0.0).round();
        let line = json!({"product": product.name, "amount": product.tare? + net, "gross": true});
        self.chance(40).then_some(line)
    }

    pub(super) fn location(&mut self) -> Value {
        self.one_of(&self.catalog.locations)
    }

    pub(super) fn store(&mut self) -> Value {
        self.one_of(&self.catalog.stores)
    }

    /// From a few, so that Grocy often merges entries.
    pub(super) fn due(&mut self) -> Value {
        (self.catalog.today + self.one_of(&[-2, 1, 5, 5, 30]).days()).to_string().into()
    }

    /// Per stock unit, and now and then so high that the server asks.
    pub(super) fn price(&mut self, product: &Product) -> Value {
        let price = if self.chance(5) { 15.0 } else { self.one_of(&[1.0, 2.5, 2.5, 3.0]) };
        (price / if product.unit == "Gram" { 100.0 } else { 1.0 }).into()
    }

    pub(super) fn recipe(&mut self) -> String {
        text(&self.one_of(&self.catalog.recipes)["name"]).into()
    }

    pub(super) fn servings(&mut self) -> f64 {
        self.one_of(&[1.0, 1.0, 2.0, 2.0, 3.0, 4.0, 6.0])
    }
}

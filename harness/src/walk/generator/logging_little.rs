//! The calls of a household that books its receipts and little else.

use serde_json::{Value, json};

use super::{Scene, call};
use crate::walk::number;
use crate::walk::step::{Action, TARGET};

impl Scene<'_> {
    /// With a coupon and a deposit.
    pub(super) fn receipt(&mut self) -> Action {
        let mut total = 0.0;
        let line = |_| {
            let product = self.product();
            let (amount, price) = (self.amount(product, f64::MAX), number(&self.price(product)));
            let paid = (price * amount + 0.5).ceil();
            total += paid;
            json!({"product": product.name, "amount": amount, "unit": product.unit, "total_price": paid})
        };
        let items: Value = (0..3).map(line).collect();
        let extras =
            json!([{"kind": "discount", "amount": 0.75}, {"kind": "deposit", "amount": 0.25}]);
        call("stock_add", json!({"items": items, "extras": extras, "receipt_total": total - 0.5}))
    }

    pub(super) fn take_back_to_shop(&mut self) -> Action {
        let product = self.loose();
        let (target, entry) = self.some_entry(product);
        let mut line = match self.chance(50) {
            true => json!({"product": product.name, "all": true}),
            false => self.line(product, number(&entry["amount"])),
        };
        (line["entry"], line["returned"]) = (TARGET.into(), true.into());
        let arguments = json!({"items": [line]});
        Action::Call { tool: "stock_consume", arguments, target: Some(target) }
    }

    pub(super) fn count_a_place(&mut self) -> Action {
        let (product, place) = (self.loose(), self.location()["name"].take());
        let line = self.line(product, f64::MAX);
        call("stock_count", json!({"items": [line], "location": place, "rest": "gone"}))
    }

    /// `confirmed` takes the ingredients whatever has been counted since.
    pub(super) fn cook_late(&mut self) -> Action {
        let (name, servings) = (self.recipe(), self.servings());
        let mut line = json!({"recipe": name, "servings": servings, "when": "-1d"});
        let recipe = self.catalog.recipes.iter().find(|it| it["name"] == name);
        let needs = recipe.map(|it| self.catalog.needs(it, servings)).unwrap_or_default();
        if let Some((product, _)) = needs.into_iter().next().filter(|_| self.chance(50)) {
            line["changes"] =
                json!([{"product": self.catalog.product(product).name, "skip": true}]);
        }
        call("recipe_cook", json!({"items": [line], "confirmed": true}))
    }

    pub(super) fn copy_meals(&mut self) -> Action {
        let Some((_, meal)) = self.books.open_meals().pop() else { return self.plan() };
        let to = format!("+{}d", 1 + self.rng.u32(..4));
        call("meal_plan_add", json!({"copy_from": meal["day"], "copy_to": to}))
    }
}

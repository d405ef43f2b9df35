//! Calls about meals, lists, chores and records.

use jiff::ToSpan;
use serde_json::{Value, json};

use super::words::field_amount;
use super::{Scene, call};
use crate::walk::step::{Action, NEXT_TARGET, TARGET, Target};
use crate::walk::unmentioned::ADVERBS;

impl Scene<'_> {
    fn row(&mut self, tool: &'static str, table: &'static str, arguments: Value) -> Action {
        Action::Call { tool, arguments, target: Some(Target::Row { table, nth: self.nth() }) }
    }

    pub(super) fn cook(&mut self) -> Action {
        if !self.books.open_meals().is_empty() && self.chance(60) {
            return self.row("recipe_cook", "meal_plan", json!({"meal": TARGET}));
        }
        let mut arguments = json!({"recipe": self.recipe(), "servings": self.servings()});
        self.maybe(30, &mut arguments, "allow_partial", |_| true.into());
        call("recipe_cook", arguments)
    }

    pub(super) fn plan(&mut self) -> Action {
        let meal = |scene: &mut Self| {
            let day = format!("+{}d", scene.rng.u32(..5));
            json!({"day": day, "recipe": scene.recipe(), "servings": scene.servings()})
        };
        call("meal_plan_add", self.lines(meal))
    }

    pub(super) fn change_list(&mut self) -> Action {
        let choices = if self.books.table("shopping_list").is_empty() { 6 } else { 12 };
        let item = |key: &str, value: Value| json!({"items": [{"item": TARGET, key: value}]});
        match self.rng.u32(..choices) {
            0..4 => {
                let line = |scene: &mut Self| {
                    let product = scene.product();
                    scene.line(product, f64::MAX)
                };
                call("shopping_add", self.lines(line))
            }
            4 => call(
                "shopping_fill",
                json!({"source": self.one_of(&["low_stock", "overdue", "meal_plan"])}),
            ),
            5 => call(
                "shopping_fill",
                json!({"source": "recipe", "recipe": self.recipe(), "servings": 6}),
            ),
            6 | 7 => {
                let done = self.chance(70);
                self.row("shopping_update", "shopping_list", item("done", done.into()))
            }
            8 => self.row("shopping_update", "shopping_list", item("amount", 2.into())),
            9 | 10 => {
                self.row("shopping_remove", "shopping_list", json!({"items": [{"item": TARGET}]}))
            }
            _ => call("shopping_remove", json!({"clear": self.one_of(&["done", "all"])})),
        }
    }

    /// Done now or up to three days ago, or skipped.
    fn chore_line(&mut self, chore: &Value) -> Value {
        let mut line = json!({"kind": "chore", "name": chore["name"]});
        match self.rng.i32(0..10) {
            days @ 1..=3 => line["when"] = (self.catalog.today - days.days()).to_string().into(),
            4 | 5 if chore["period_type"] != "manually" => line["skip"] = true.into(),
            _ => {}
        }
        line
    }

    pub(super) fn chore(&mut self) -> Action {
        let mut chores = self.rng.choose_multiple(&self.catalog.chores, 2);
        self.rng.shuffle(&mut chores);
        // So that a chore gathers a history.
        let last = self.books.table("chores_log").pop().map(|(_, row)| &row["chore_id"]);
        let last = self.catalog.chores.iter().find(|it| Some(&it["id"]) == last);
        if let Some(last) = last.filter(|it| *it != chores[1] && self.chance(60)) {
            chores[0] = last;
        }
        let mut items: Vec<_> = chores.iter().map(|chore| self.chore_line(chore)).collect();
        if self.chance(40) {
            return call("mark_done", items.remove(0));
        }
        if self.books.table("tasks").is_empty() {
            return call("mark_done", json!({"items": items}));
        }
        items[1] = json!({"kind": "task", "name": TARGET});
        self.row("mark_done", "tasks", json!({"items": items}))
    }

    /// Of a record whose description has a picture and a link.
    pub(super) fn edit_described(&mut self) -> Action {
        match self.rng.u32(..5) {
            0 => {
                let bread = json!({"product": "Bread", "amount": 1, "note": self.one_of(&["thick", "thin"])});
                call("recipe_save", json!({"recipe": "Toast", "ingredients": [bread]}))
            }
            1 => {
                let fields = json!({"location_id": self.location()["name"]});
                call(
                    "record_update",
                    json!({"entity": "products", "record": "Jam", "fields": fields}),
                )
            }
            _ => Action::Reword {
                name: self.one_of(&["Flour", "Jam", "Toast", "Toast"]).into(),
                adverb: self.one_of(&ADVERBS),
            },
        }
    }

    fn change_records(&mut self) -> Action {
        let both = |key: &str| json!([{key: TARGET}, {key: NEXT_TARGET}]);
        match (self.books.table("tasks").len(), self.rng.u32(..6)) {
            (2.., 0) => self.row(
                "record_delete",
                "tasks",
                json!({"entity": "tasks", "items": both("record")}),
            ),
            (2.., 1 | 2) => {
                self.row("mark_done", "tasks", json!({"kind": "task", "items": both("name")}))
            }
            (_, 0..3) => {
                let task = |scene: &mut Self| json!({"fields": {"name": format!("Errand {}", scene.rng.u32(..1000))}});
                let mut arguments = self.batch(&[], task);
                arguments["entity"] = "tasks".into();
                call("record_create", arguments)
            }
            _ => {
                let stocked = self.catalog.products.iter().filter(|it| it.has_own_stock);
                let products = self.rng.choose_multiple(stocked, 3);
                let mut items: Vec<_> =
                    products.iter().map(|it| json!({"record": it.name})).collect();
                items[0]["fields"] = json!({"min_stock_amount": field_amount(products[0], self.amount(products[0], f64::MAX))});
                items[1]["fields"] = json!({"location_id": self.location()["name"]});
                let fields = json!({"location_id": self.location()["name"]});
                call(
                    "record_update",
                    json!({"entity": "products", "fields": fields, "items": items}),
                )
            }
        }
    }

    pub(super) fn change_record(&mut self) -> Action {
        if self.chance(55) {
            return self.change_records();
        }
        let has = |table| !self.books.table(table).is_empty();
        match (has("tasks"), has("meal_plan"), self.rng.u32(..8)) {
            (true, _, 0) => {
                self.row("record_delete", "tasks", json!({"entity": "tasks", "record": TARGET}))
            }
            (true, _, 1 | 2) => {
                self.row("mark_done", "tasks", json!({"kind": "task", "name": TARGET}))
            }
            (_, _, 0..3) => {
                let name = format!("Errand {}", self.rng.u32(..1000));
                call("record_create", json!({"entity": "tasks", "fields": {"name": name}}))
            }
            (_, true, 3) => self.row(
                "record_delete",
                "meal_plan",
                json!({"entity": "meal_plan", "record": TARGET}),
            ),
            (_, true, 4) => {
                let fields = json!({"recipe_servings": self.servings()});
                self.row(
                    "record_update",
                    "meal_plan",
                    json!({"entity": "meal_plan", "record": TARGET, "fields": fields}),
                )
            }
            _ => {
                let product = self.product();
                let fields = match self.chance(50) {
                    true => {
                        json!({"min_stock_amount": field_amount(product, self.amount(product, f64::MAX))})
                    }
                    false => json!({"location_id": self.location()["name"]}),
                };
                call(
                    "record_update",
                    json!({"entity": "products", "record": product.name, "fields": fields}),
                )
            }
        }
    }

    pub(super) fn fill_buy_cook(&mut self) -> Action {
        let has_meals = !self.books.open_meals().is_empty();
        Action::FillBuyCook { recipe: (!has_meals).then(|| (self.recipe(), 3.0 * self.servings())) }
    }
}

//! The promises that span several calls: what is cookable cooks, and a filled list is enough.

use anyhow::Result;
use serde_json::{Value, json};

use super::walker::Walker;
use super::{list, rules, text};

impl Walker {
    pub(super) async fn cook_as_shown(&mut self, recipe: &str, servings: f64) -> Result<()> {
        let arguments = json!({"recipe": recipe, "servings": servings});
        let is_cookable = self.read("recipe_get", &arguments).await?["cookable"] == true;
        self.tell(format!("recipe_get {arguments} → cookable: {is_cookable}"));
        let made = self.call("recipe_cook", arguments).await?;
        self.check(rules::COOKABLE, made.is_done() == is_cookable, || {
            format!("it gave {}", made.answer)
        });
        Ok(())
    }

    pub(super) async fn fill_buy_cook(&mut self, recipe: Option<&(String, f64)>) -> Result<()> {
        let (fill, cookings) = match recipe {
            Some((recipe, servings)) => (
                json!({"source": "recipe", "recipe": recipe, "servings": servings}),
                vec![json!({"recipe": recipe, "servings": servings})],
            ),
            None => (
                json!({"source": "meal_plan"}),
                self.books
                    .open_meals()
                    .iter()
                    .map(|(id, _)| json!({"meal": format!("#{id}")}))
                    .collect(),
            ),
        };
        if cookings.is_empty() || !self.must_work("shopping_fill", fill).await? {
            return Ok(());
        }
        let shown = self.read("shopping_list", &json!({})).await?;
        let items: Vec<Value> =
            list(&shown["items"]).iter().filter_map(|it| self.bought_for(it)).collect();
        if !items.is_empty()
            && !self.must_work("stock_add", json!({"items": items, "tick_off": true})).await?
        {
            return Ok(());
        }
        for cooking in cookings {
            if !self.must_work("recipe_cook", cooking).await? {
                break;
            }
        }
        Ok(())
    }

    /// For a parent with no stock of its own, a person buys one of its children.
    fn bought_for(&self, item: &Value) -> Option<Value> {
        let listed = self.catalog.named(&item["name"])?;
        let child = || self.catalog.products.iter().find(|it| it.parent == Some(listed.id));
        let product = if listed.has_own_stock { listed } else { child()? };
        if item["amount"].is_null() {
            // A spoonful with no known pack has its need in the note.
            let (need, _) = text(&item["note"]).split_once(" needed")?;
            let (amount, unit) = need.split_once(' ')?;
            let amount = amount.parse::<f64>().ok()?.ceil();
            return Some(json!({"product": product.name, "amount": amount, "unit": unit}));
        }
        Some(json!({"product": product.name, "amount": item["amount"], "unit": item["unit"]}))
    }

    async fn must_work(&mut self, tool: &str, arguments: Value) -> Result<bool> {
        let made = self.call(tool, arguments).await?;
        self.check(rules::FILL_BUY_COOK, made.is_done(), || {
            format!("{tool} gave {}", made.answer["message"])
        });
        Ok(made.is_done())
    }
}

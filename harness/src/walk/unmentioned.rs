//! What a call must keep although it does not mention it: markup, and the user values of stock.

use anyhow::Result;
use serde_json::{Value, json};

use super::books::Holdings;
use super::request::Request;
use super::walker::{Made, Walker};
use super::{CRUMB, rules, text};

/// Each of the household's descriptions holds one of these.
pub const ADVERBS: [&str; 3] = ["gently", "briskly", "slowly"];

fn adverb_in(description: &str) -> Option<&'static str> {
    ADVERBS.into_iter().find(|word| description.contains(word))
}

fn reworded(description: &str, adverb: &str) -> String {
    adverb_in(description).map_or(description.into(), |old| description.replace(old, adverb))
}

/// Whether the amount with some user value changed by more than the product's amount did.
pub fn are_values_lost(before: &Holdings, after: &Holdings) -> bool {
    let change = after.total() - before.total();
    let allowed = change.min(0.0) - 4.0 * CRUMB..=change.max(0.0) + 4.0 * CRUMB;
    before.batch_changes_to(after).any(|it| !allowed.contains(&it))
}

impl Walker {
    /// Sends a description back as it is shown, with one word changed.
    pub(super) async fn reword(&mut self, name: &str, adverb: &str) -> Result<()> {
        let (tool, arguments) = if self.catalog.named(&name.into()).is_some() {
            let shown = self.read("product_get", &json!({"product": name})).await?;
            let fields = json!({"description": reworded(text(&shown["description"]), adverb)});
            ("record_update", json!({"entity": "products", "record": name, "fields": fields}))
        } else {
            let shown = self.read("recipe_get", &json!({"recipe": name})).await?;
            let instructions = reworded(text(&shown["instructions"]), adverb);
            ("recipe_save", json!({"recipe": name, "instructions": instructions}))
        };
        let made = self.call(tool, arguments).await?;
        self.check(rules::MARKUP_STAYS, made.is_done(), || format!("it gave {}", made.answer));
        Ok(())
    }

    pub(super) fn check_descriptions(&mut self, request: &Request, made: &Made) {
        let mut verdicts = Vec::new();
        for (key, row) in made.before.rows.iter().filter(|(_, it)| it["description"].is_string()) {
            let is_about =
                |line: &&Value| [&line["record"], &line["recipe"]].contains(&&row["name"]);
            let line = request.lines.iter().find(is_about);
            let sent =
                line.and_then(|it| it.get("instructions").or(it["fields"].get("description")));
            let was = text(&row["description"]);
            let right = reworded(
                was,
                sent.and_then(|it| adverb_in(text(it))).or(adverb_in(was)).unwrap_or(""),
            );
            let is = self.books.rows.get(key).map_or("", |row| text(&row["description"]));
            if line.is_some() || is != was {
                verdicts.push((is == right, format!("{} has {is}, not {right}", row["name"])));
            }
        }
        for (holds, detail) in verdicts {
            self.check(rules::MARKUP_STAYS, holds, || detail);
        }
    }

    pub(super) fn check_user_values(&mut self, made: &Made) {
        for product in &self.catalog.clone().products {
            let entries = made.before.entries(product.id);
            if entries.iter().any(|it| it["batch"].is_string())
                && entries != self.books.entries(product.id)
            {
                let [before, after] =
                    [&made.before, &self.books].map(|it| it.holdings(&self.catalog, product.id));
                self.check(rules::USER_VALUES_STAY, !are_values_lost(&before, &after), || {
                    format!("{} was {before}\n    and is {after}", product.name)
                });
            }
        }
    }
}

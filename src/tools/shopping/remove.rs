use super::item::{ITEMS, Item};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingRemove {
    #[serde(default)]
    items: Batch<Line>,
    clear: Option<Clear>,
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    item: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Clear {
    Done,
    All,
}

impl Tool for ShoppingRemove {
    const NAME: &'static str = "shopping_remove";
    const EFFECT: Effect = Effect::Destroys { settled_by: "shopping_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Delete items from one shopping list, or clear it. \
        {items:[{item:\"Milk\"}]} or {clear:\"done\"}. No undo.";

    async fn run(&self, call: &Call) -> Result<Value> {
        if self.items.is_empty() == self.clear.is_none() {
            call.refuse(invalid("Give either items or clear."));
        }
        together!(
            _products = call.products(),
            _units = call.units(),
            list = call.list(self.list.as_deref())
        );
        let items = Item::on_list(call, list.id).await?;
        let is_cleared =
            |item: &&Item| self.clear.is_some_and(|clear| clear == Clear::All || item.is_done);
        let mut doomed: Vec<(Option<usize>, &Item)> =
            items.iter().filter(is_cleared).map(|item| (None, item)).collect();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            let item = call.check(Item::find(call, &items, &line.item, false).await);
            doomed.extend(
                item.filter(|item| doomed.iter().all(|(_, other)| other.id != item.id))
                    .map(|item| (Some(number), item)),
            );
        }
        let mut shown = Vec::new();
        for (_, item) in &doomed {
            shown.push(item.shown(call).await?);
        }

        match self.clear {
            Some(_) => call.begin_one(format!("clear {}", list.name))?,
            None => call.begin(
                doomed.iter().zip(&shown).map(|((line, _), item)| Step::new(*line, &item.name)),
            )?,
        }
        let mut left = Some(items.len() - doomed.len());
        if !call.is_preview() && !doomed.is_empty() {
            self.remove(call, list.id, &doomed).await?;
            let stored = call.read_back(Item::on_list(call, list.id).await);
            left = stored.as_ref().map(Vec::len);
            stored.inspect(|stored| {
                call.verify(
                    stored.iter().all(|item| doomed.iter().all(|(_, gone)| gone.id != item.id)),
                )
            });
        }
        Ok(
            json!({"list": list.name, "removed": doomed.len(), "left": left, "items": shown.iter().map(|item| item.to_json()).collect::<Value>()}),
        )
    }
}

impl ShoppingRemove {
    async fn remove(&self, call: &Call, list: Id, doomed: &[(Option<usize>, &Item)]) -> Result<()> {
        if let Some(clear) = self.clear {
            // Without list_id, Grocy would empty list 1.
            return call
                .write(
                    routes::CLEAR_LIST
                        .request()
                        .body(json!({"list_id": list, "done_only": clear == Clear::Done})),
                )
                .await;
        }
        for (_, item) in doomed {
            call.delete(ITEMS, item.id).await?;
            call.step_done();
        }
        Ok(())
    }
}

use super::item::{ITEMS, Item};
use crate::tools::household::Purpose;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingUpdate {
    items: Batch<Line>,
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    item: String,
    done: Option<bool>,
    amount: Option<Number>,
    unit: Option<String>,
    note: Option<String>,
}

impl Tool for ShoppingUpdate {
    const NAME: &'static str = "shopping_update";
    const EFFECT: Effect = Effect::Destroys { settled_by: "shopping_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Tick off or edit shopping list items. Item: {item:\"Milk\",done:true}. \
        No unit means the unit the item is shown in. Books no stock.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(
            _products = call.products(),
            _units = call.units(),
            list = call.list(self.list.as_deref())
        );
        let items = Item::on_list(call, list.id).await?;
        let mut edits: Vec<(usize, &Item, Item)> = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            let Some((before, after)) = line.resolve(call, &items).await else { continue };
            match edits.iter().find(|(_, earlier, _)| earlier.id == before.id) {
                Some((earlier, ..)) => call.refuse(invalid(format!(
                    "Item {earlier} names the same list item. Put its changes together."
                ))),
                None => edits.push((number, before, after)),
            }
        }
        let mut shown = Vec::new();
        for (_, _, after) in &edits {
            shown.push(after.shown(call).await?);
        }

        call.begin(
            edits.iter().zip(&shown).map(|((number, ..), item)| Step::new(*number, &item.name)),
        )?;
        for (_, before, after) in edits.iter().filter(|_| !call.is_preview()) {
            let fields = after.changes_from(before);
            if fields
                .as_object()
                .is_some_and(|fields| fields.values().any(|value| !value.is_null()))
            {
                call.update(ITEMS, after.id, fields).await?;
            }
            call.step_done();
        }
        Item::confirm(call, list.id, &edits.iter().map(|(.., after)| after).collect::<Vec<_>>())
            .await;
        Ok(
            json!({"list": list.name, "items": shown.iter().map(|item| item.to_json()).collect::<Value>()}),
        )
    }
}

impl Line {
    async fn resolve<'a>(&self, call: &Call, items: &'a [Item]) -> Option<(&'a Item, Item)> {
        let before =
            call.check(Item::find(call, items, &self.item, self.done == Some(false)).await);
        let amount = call.check(input::positive("amount", self.amount.as_ref()));
        let note = call.check(Plain::optional("note", self.note.as_deref()));
        let (before, amount, note) = (before?, amount?, note?);
        let mut after = Item { is_done: self.done.unwrap_or(before.is_done), ..before.clone() };
        match amount {
            Some(amount) => call.check(self.set_amount(call, &mut after, amount).await)?,
            None if self.unit.is_some() => call.refuse(invalid("unit needs an amount.")),
            None if self.done.is_none() && note.is_none() => {
                call.refuse(invalid("Give done, amount or note."))
            }
            None => {}
        }
        if let Some(note) = note {
            let name = before.product.is_none().then(|| format!("{}\n", before.text_parts().0));
            after.note = Some(name.unwrap_or_default() + note.as_str());
        }
        Some((before, after))
    }

    async fn set_amount(&self, call: &Call, item: &mut Item, amount: Decimal) -> Result<()> {
        let Some(product) = call.products().await?.by_id(item.product) else {
            if let Some(unit) = &self.unit {
                item.unit = Some(call.units().await?.find_unit(unit)?.id);
            }
            item.amount = amount;
            return Ok(());
        };
        let quantity = match self.unit.as_deref() {
            Some(unit) => {
                call.measure(&product.into(), amount, Some(unit), Purpose::Buying).await?
            }
            None => {
                call.measure_in(
                    product,
                    amount,
                    item.shown(call).await?.unit_id.unwrap_or(product.stock_unit),
                )
                .await?
            }
        };
        (item.amount, item.unit) =
            (quantity.in_stock_units(), Some(call.display_unit(product, &quantity).await?));
        Ok(())
    }
}

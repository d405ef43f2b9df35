use super::additions::Additions;
use super::item::Item;
use crate::tools::household::Purpose;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingAdd {
    items: Batch<Line>,
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    product: Option<String>,
    text: Option<String>,
    amount: Option<Number>,
    unit: Option<String>,
    note: Option<String>,
}

impl Tool for ShoppingAdd {
    const NAME: &'static str = "shopping_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Put things on a shopping list. \
        Item: {product:\"Flour\",amount:2,unit:\"kg\"}, or {text:\"Candles\"} for what is no product. \
        No amount is one purchase unit; no unit means stock units. Adds to an open item.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(_products = call.products(), _units = call.units(), _lists = call.lists());
        let list = call.check(call.list(self.list.as_deref()).await);
        let mut items = Vec::new();
        for (number, line) in self.items.lines() {
            call.at_line(number);
            items.extend(line.resolve(call).await.map(|item| (number, item)));
        }
        call.checked()?;
        let mut additions = Additions::to(call, list.ok_or_else(|| call.refusal())?).await?;
        items.into_iter().for_each(|(number, item)| additions.add(Some(number), item));
        additions.write(call).await
    }
}

impl Line {
    async fn resolve(&self, call: &Call) -> Option<Item> {
        let amount = call.check(input::positive("amount", self.amount.as_ref()));
        let note = call.check(Plain::optional("note", self.note.as_deref()));
        let item = match (&self.product, &self.text) {
            (Some(product), None) => self.of_product(call, product, amount.flatten()).await,
            (None, Some(text)) => self.of_text(call, text, amount.flatten()).await,
            _ => Err(invalid("Give either product or text.")),
        };
        let (item, note, _) = (call.check(item)?, note?, amount?);
        let lines: Vec<&str> =
            item.note.as_deref().into_iter().chain(note.as_ref().map(Plain::as_str)).collect();
        Some(Item { note: (!lines.is_empty()).then(|| lines.join("\n")), ..item })
    }

    async fn of_product(
        &self,
        call: &Call,
        reference: &str,
        amount: Option<Decimal>,
    ) -> Result<Item> {
        let picked = call.active_product(reference).await.map_err(|mut problem| {
            if problem.code == Code::NoMatch {
                problem.message.push_str(" To list something that is no product, give it as text.");
            }
            problem
        })?;
        let product = picked.product;
        let has_pack_size = picked.barcode.is_some_and(|barcode| barcode.amount.is_some());
        let quantity = match (amount, self.unit.as_deref()) {
            (None, None) if has_pack_size => {
                call.measure(&picked, Decimal::ONE, Some("barcode"), Purpose::Buying).await?
            }
            (None, None) => call.measure_in(product, Decimal::ONE, product.purchase_unit).await?,
            (amount, unit) => {
                call.measure(&picked, amount.unwrap_or(Decimal::ONE), unit, Purpose::Buying).await?
            }
        };
        let unit = Some(call.display_unit(product, &quantity).await?);
        Ok(Item {
            product: Some(product.id),
            amount: quantity.in_stock_units(),
            unit,
            ..Item::default()
        })
    }

    async fn of_text(&self, call: &Call, text: &str, amount: Option<Decimal>) -> Result<Item> {
        let name = Plain::name("text", text)?;
        let units = call.units().await?;
        let unit =
            self.unit.as_deref().map(|unit| units.find_unit(unit)).transpose()?.map(|unit| unit.id);
        Ok(Item {
            amount: amount.unwrap_or(Decimal::ONE),
            unit,
            note: Some(name.as_str().to_owned()),
            ..Item::default()
        })
    }
}

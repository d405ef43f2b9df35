use super::additions::{Added, Additions};
use crate::model::shopping::{self, Item};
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

impl WriteTool for ShoppingAdd {
    const NAME: &'static str = "shopping_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Put things on a shopping list. \
        Item: {product:\"Flour\",amount:2,unit:\"kg\"}, or {text:\"Candles\"} for what is no product. \
        No amount is one purchase unit; no unit means stock units. Adds to an open item.";
    type Answer = Added;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Added>> {
        home.read(|it| [&it.products, &it.units, &it.lists]).await?;
        let (list, new) = home
            .work_out(|master| {
                let list =
                    master.notes.check(shopping::list(master, self.list.as_deref())).cloned();
                let lines = self.items.lines(&master.notes);
                let new: Vec<_> = lines
                    .filter_map(|(notes, line)| Some((line.resolve(master, &notes)?, notes)))
                    .collect();
                master.notes.checked()?;
                Ok((list.ok_or_else(|| master.notes.refusal())?, new))
            })
            .await?;
        let items = home.grocy.items(list.id).await?;
        home.work_out(|master| {
            let mut additions = Additions::to(&list, &items);
            new.iter().for_each(|(item, notes)| additions.add(notes, item));
            Ok(additions.plan(master))
        })
        .await
    }
}

impl Line {
    fn resolve(&self, master: &Master, notes: &Notes) -> Option<Item> {
        let amount = notes.check(input::positive("amount", self.amount.as_ref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let item = notes.check(match (&self.product, &self.text) {
            (Some(product), None) => self.of_product(master, product, amount.flatten()),
            (None, Some(text)) => self.of_text(master, text, amount.flatten()),
            _ => Err(invalid("Give either product or text.")),
        });
        let (item, note, _) = (item?, note?, amount?);
        let lines: Vec<&str> =
            item.note.as_deref().into_iter().chain(note.as_ref().map(Plain::as_str)).collect();
        Some(Item { note: (!lines.is_empty()).then(|| lines.join("\n")), ..item })
    }

    fn of_product(&self, master: &Master, reference: &str, amount: Option<Exact>) -> Result<Item> {
        let picked = products::find_active(master, reference).map_err(|it| {
            it.advising(Code::NoMatch, "To list something that is no product, give it as text.")
        })?;
        let quantity = match (amount, self.unit.as_deref()) {
            (None, None) => quantity::one_pack(master, &picked)?,
            (amount, unit) => quantity::measure(
                master,
                &picked,
                amount.unwrap_or(Exact::ONE),
                unit,
                Purpose::Buying,
            )?,
        };
        Ok(Item::of(master, picked.product, &quantity))
    }

    fn of_text(&self, master: &Master, text: &str, amount: Option<Exact>) -> Result<Item> {
        let note = Some(Plain::name("text", text)?.into());
        let unit = self
            .unit
            .as_deref()
            .map(|unit| master.units.find_unit(unit))
            .transpose()?
            .map(|unit| unit.id);
        Ok(Item { amount: amount.unwrap_or(Exact::ONE), unit, note, ..Item::default() })
    }
}

use super::additions::{Added, Additions};
use crate::model::shopping::{self, Item};
use crate::problem::Problem;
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
            new.iter()
                .for_each(|(it, notes)| additions.add(notes, &it.item, it.written.as_deref()));
            let unknown: Vec<&str> =
                new.iter().filter_map(|(it, _)| it.unknown.as_deref()).collect();
            if !unknown.is_empty() {
                master.notes.warn(format!(
                    "Listed as text, since no one product is named so: {}.",
                    unknown.join(", ")
                ));
            }
            Ok(additions.plan(master))
        })
        .await
    }
}

/// A line, worked out.
struct Wanted {
    item: Item,
    /// An amount that only the note can hold.
    written: Option<String>,
    /// The name that was given as a product and is none, with the products that are like it.
    unknown: Option<String>,
}

impl From<Item> for Wanted {
    fn from(item: Item) -> Self {
        Self { item, written: None, unknown: None }
    }
}

impl Line {
    fn resolve(&self, master: &Master, notes: &Notes) -> Option<Wanted> {
        let amount = notes.check(input::positive("amount", self.amount.as_ref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let wanted = notes.check(match (&self.product, &self.text) {
            (Some(product), None) => self.of_product(master, product, amount.flatten()),
            (None, Some(text)) => self.of_text(master, text, amount.flatten()),
            _ => Err(invalid("Give either product or text.")),
        });
        let (mut wanted, note, _) = (wanted?, note?, amount?);
        note.into_iter().for_each(|note| wanted.item.add_remark(note.as_str()));
        Some(wanted)
    }

    fn of_product(
        &self,
        master: &Master,
        reference: &str,
        amount: Option<Exact>,
    ) -> Result<Wanted> {
        let picked = match products::find_active(master, reference) {
            Err(problem) if is_only_words(master, reference, &problem) => {
                let near = problem.candidate_ids().into_iter().take(3).map(Id::stored);
                let near: Vec<String> = near.filter_map(|id| master.products.name_of(id)).collect();
                let near = if near.is_empty() {
                    String::new()
                } else {
                    format!(" (there is {})", near.join("; "))
                };
                let unknown = Some(format!("{}{near}", reference.trim()));
                return Ok(Wanted { unknown, ..self.of_text(master, reference, amount)? });
            }
            picked => picked?,
        };
        let product = picked.product;
        let quantity = match (amount, self.unit.as_deref()) {
            // Nobody means one gram.
            (None, None)
                if picked.pack().is_none()
                    && master
                        .units
                        .metric_of(product.purchase_unit)
                        .is_some_and(|it| it.is_tiny()) =>
            {
                return Ok(Item::some_of(master, product).into());
            }
            (None, None) => quantity::one_pack(master, &picked),
            (amount, unit) => quantity::measure(
                master,
                &picked,
                amount.unwrap_or(Exact::ONE),
                unit,
                Purpose::Buying,
            ),
        };
        match quantity {
            Err(problem) if matches!(problem.code, Code::NoConversion | Code::NoMatch) => {
                let written = self.written(amount)?;
                if let Some(written) = &written {
                    master.notes.warn(format!(
                        "{written} of {} does not convert, so it is in the item's note.",
                        product.name
                    ));
                }
                Ok(Wanted { written, ..Item::some_of(master, product).into() })
            }
            quantity => Ok(Item::of(master, product, &quantity?).into()),
        }
    }

    fn of_text(&self, master: &Master, text: &str, amount: Option<Exact>) -> Result<Wanted> {
        let item = Item {
            amount: Exact::ONE,
            note: Some(Plain::name("text", text)?.into()),
            ..Item::default()
        };
        match self.unit.as_deref().map(|unit| master.units.find_unit(unit)).transpose() {
            Err(problem) if problem.code == Code::NoMatch => {
                Ok(Wanted { written: self.written(amount)?, ..item.into() })
            }
            unit => Ok(Item {
                amount: amount.unwrap_or(Exact::ONE),
                unit: unit?.map(|it| it.id),
                ..item
            }
            .into()),
        }
    }

    fn written(&self, amount: Option<Exact>) -> Result<Option<String>> {
        let unit = self.unit.as_deref().map(|unit| Plain::name("unit", unit)).transpose()?;
        Ok(unit.map(|unit| format!("{} {}", amount.unwrap_or(Exact::ONE), unit.as_str())))
    }
}

/// "Cheese" does for a shopper, however many cheeses there are. A code does not, nor does a name
/// that two products share.
fn is_only_words(master: &Master, reference: &str, problem: &Problem) -> bool {
    matches!(problem.code, Code::NoMatch | Code::AmbiguousName)
        && reference.contains(char::is_alphabetic)
        && master.products.namesakes(reference).is_empty()
}

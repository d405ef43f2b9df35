use super::additions::{Added, Additions};
use crate::model::quantity::Said;
use crate::model::shopping::{self, Item};
use crate::problem::Problem;
use crate::rules::new_things::NewThings;
use crate::tools::new_product::NewProduct;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingAdd {
    items: Batch<ShoppingAddItem>,
    /// Default: the usual list.
    list: Option<String>,
    /// Create a new list and new products.
    #[serde(default)]
    create_missing: bool,
}

#[derive(Deserialize, JsonSchema)]
struct ShoppingAddItem {
    /// Name or barcode. What is no product goes on as text.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("text"))]
    product: Option<String>,
    /// Free text, in place of product.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::GivesWayTo("product"))]
    text: Option<String>,
    /// Default: one pack. A bare number counts things. What is weighed or measured needs unit, or "2
    /// kg".
    #[schemars(transform = Rule::NeverDropped, transform = Rule::ZeroMayBeFiller)]
    amount: Option<Number>,
    /// Only a unit that was said.
    unit: Option<String>,
    /// What one unit holds: "400 g".
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    each: Option<String>,
    #[schemars(transform = Rule::Verbatim)]
    note: Option<String>,
    #[serde(flatten)]
    details: NewProduct,
}

impl WriteTool for ShoppingAdd {
    const NAME: &'static str = "shopping_add";
    const EFFECT: Effect = Effect::Adds { settled_by: "shopping_list" };
    const MAY_CREATE: bool = true;
    const DESCRIPTION: &'static str = "Put things on the shopping list. \
        {items:[{product:\"Flour\",amount:2,unit:\"kg\"},{product:\"Candles\"}]}.";
    type Data = Vec<Item>;
    type Answer = Added;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Vec<Item>)> {
        let lines = self.items.each(|line| line);
        let names = Names::of_products(lines.iter().filter_map(|line| line.product.as_deref()));
        let mut tables = NewThings::tables(
            self.create_missing || lines.iter().any(|it| it.details.new || it.each.is_some()),
        );
        tables.push(&catalog::LISTS);
        together!(named = grocy.household_naming(&names, &tables), open_items = grocy.open_items());
        let (mut household, named) = named;
        grocy.add_products(&mut household, named).await?;
        Ok((household, open_items))
    }

    fn plan(&self, household: &mut Household, items: Vec<Item>) -> Result<Planned<Added>> {
        let (notes, mut things) = (household.notes.clone(), NewThings::new(self.create_missing));
        things.named(household, &notes, &catalog::LISTS, self.list.as_deref());
        let list = notes.check(shopping::list(household, self.list.as_deref())).cloned();
        let mut new = Vec::new();
        for (notes, line) in self.items.lines(&notes) {
            line.provide(household, &notes, &mut things, self.create_missing);
            new.extend(line.resolve(household, &notes).map(|it| (it, notes)));
        }
        notes.checked()?;
        let list = list.ok_or_else(|| notes.refusal())?;
        let items: Vec<Item> = items.into_iter().filter(|item| item.list == list.id).collect();
        let mut additions = Additions::to(&list, &items);
        new.iter().for_each(|(it, notes)| additions.add(notes, &it.item, it.written.as_deref()));
        let unknown: Vec<&str> = new.iter().filter_map(|(it, _)| it.unknown.as_deref()).collect();
        if !unknown.is_empty() {
            household.notes.warn(format!(
                "Listed as text, since no one product is named so: {}.",
                unknown.join(", ")
            ));
        }
        let (plan, added) = additions.plan(household, things.into_plan(Shelf::default()));
        Ok(plan.answer(added))
    }
}

/// A line, worked out.
struct Resolved {
    item: Item,
    /// An amount that only the note can hold.
    written: Option<String>,
    /// The name that was given as a product and is none, with the products that are like it.
    unknown: Option<String>,
}

impl From<Item> for Resolved {
    fn from(item: Item) -> Self {
        Self { item, written: None, unknown: None }
    }
}

impl ShoppingAddItem {
    fn provide(
        &self,
        household: &mut Household,
        notes: &Diagnostics,
        things: &mut NewThings,
        may_create: bool,
    ) {
        let (unit, each) = (self.unit.as_deref(), self.each.as_deref());
        match self.product.as_deref() {
            Some(product) if may_create || self.details.new => {
                things.line(household, notes, self.details.wanted(product, unit, each))
            }
            Some(product) => things.each(household, notes, product, unit, each),
            None if may_create => things.named(household, notes, &catalog::UNITS, unit),
            None => {}
        }
    }

    fn resolve(&self, household: &Household, notes: &Diagnostics) -> Option<Resolved> {
        let amount = notes.check(input::positive("amount", self.amount.as_ref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let wanted = notes.check(match (&self.product, &self.text) {
            (Some(product), None) => self.of_product(household, product, amount.flatten()),
            (None, Some(text)) => self.of_text(household, text, amount.flatten()),
            _ => Err(invalid("Give either product or text.")),
        });
        let (mut wanted, note, _) = (wanted?, note?, amount?);
        note.into_iter().for_each(|note| wanted.item.add_remark(note.as_str()));
        Some(wanted)
    }

    fn of_product(
        &self,
        household: &Household,
        reference: &str,
        amount: Option<Exact>,
    ) -> Result<Resolved> {
        let picked = match products::find_active(household, reference) {
            Err(problem) if is_only_words(household, reference, &problem) => {
                let near = problem.candidate_ids().into_iter().take(3).map(Id::stored);
                let near: Vec<String> =
                    near.filter_map(|id| household.products.name_of(id)).collect();
                let near = if near.is_empty() {
                    String::new()
                } else {
                    format!(" (there is {})", near.join("; "))
                };
                let unknown = Some(format!("{}{near}", reference.trim()));
                return Ok(Resolved { unknown, ..self.of_text(household, reference, amount)? });
            }
            picked => picked?,
        };
        let product = picked.product;
        let said =
            Said { unit: self.unit.as_deref(), each: self.each.as_deref(), ..Said::default() };
        let says_nothing = amount.is_none() && said.unit.is_none() && said.each.is_none();
        // Nobody means one gram.
        if says_nothing
            && picked.pack().is_none()
            && household.units.is_small(product.purchase_unit)
        {
            return Ok(Item::some_of(household, product).into());
        }
        let quantity = match says_nothing {
            true => quantity::one_pack(household, &picked),
            false => quantity::measure_as_said(
                household,
                &picked,
                amount.unwrap_or(Exact::ONE),
                said,
                Purpose::Buying,
            ),
        };
        match quantity {
            Err(problem) if matches!(problem.code, Code::NoConversion | Code::NoMatch) => {
                let written = self.written(amount)?;
                if let Some(written) = &written {
                    household.notes.warn_of(
                        "The amount does not convert, so it is in the item's note",
                        format!("{} ({written})", product.name),
                    );
                }
                Ok(Resolved { written, ..Item::some_of(household, product).into() })
            }
            quantity => Ok(Item::of(household, product, &quantity?).into()),
        }
    }

    fn of_text(
        &self,
        household: &Household,
        text: &str,
        amount: Option<Exact>,
    ) -> Result<Resolved> {
        let item = Item {
            amount: Exact::ONE,
            note: Some(Plain::name("text", text)?.into()),
            ..Item::default()
        };
        let unit =
            self.unit.as_deref().map(|unit| household.units.look_up_unit(unit)).transpose()?;
        if matches!(unit, Some(None)) || self.each.is_some() {
            return Ok(Resolved { written: self.written(amount)?, ..item.into() });
        }
        Ok(Item {
            amount: amount.unwrap_or(Exact::ONE),
            unit: unit.flatten().map(|it| it.id),
            ..item
        }
        .into())
    }

    fn written(&self, amount: Option<Exact>) -> Result<Option<String>> {
        let each = self.each.as_ref().map(|each| format!("× {}", each.trim()));
        let words: Vec<&str> =
            [&self.unit, &each].into_iter().flatten().map(|it| it.trim()).collect();
        let written = format!("{} {}", amount.unwrap_or(Exact::ONE), words.join(" "));
        (!words.is_empty()).then(|| Plain::name("unit", &written).map(String::from)).transpose()
    }
}

/// "Cheese" does for a shopper, however many cheeses there are. A code does not, nor does a name
/// that two products share, nor "12 Eggs", which no purchase of Eggs would tick off.
fn is_only_words(household: &Household, reference: &str, problem: &Problem) -> bool {
    matches!(problem.code, Code::NoMatch | Code::AmbiguousName)
        && reference.contains(char::is_alphabetic)
        && household.products.namesakes(reference).is_empty()
        && !household.products.has_slip(reference)
}

#[cfg(test)]
#[path = "shopping_add_test.rs"]
mod tests;

//! An item on a list: finding it, and showing it in the unit it is bought in.

use crate::tools::household::{Label, Table};
use crate::tools::prelude::*;

pub const ITEMS: &str = "shopping_list";

#[derive(Clone, Default)]
pub struct Item {
    pub id: Id,
    pub product: Option<Id>,
    /// For a product, in stock units whatever `unit` says.
    pub amount: Decimal,
    pub unit: Option<Id>,
    /// An item without a product has its name as the first line.
    pub note: Option<String>,
    pub is_done: bool,
}

impl From<Row> for Item {
    fn from(row: Row) -> Self {
        let (product, unit) = (row.integer("product_id"), row.integer("qu_id"));
        Self {
            id: row.id(),
            product,
            amount: row.amount("amount"),
            unit,
            note: row.text("note"),
            is_done: row.flag("done"),
        }
    }
}

pub struct Shown {
    pub id: Id,
    pub name: String,
    pub product: Option<Id>,
    pub amount: Decimal,
    pub unit_id: Option<Id>,
    pub unit: Option<String>,
    pub note: Option<String>,
    pub is_done: bool,
}

impl Shown {
    pub fn to_json(&self) -> Value {
        json!({
            "id": (self.id != 0).then_some(self.id),
            "name": text::clipped(&self.name, 500),
            "amount": (!self.amount.is_zero()).then(|| figure(self.amount)),
            "unit": self.unit,
            "product_id": self.product,
            "note": self.note.as_deref().map(|note| text::clipped(note, 500)),
            "done": when_true(self.is_done),
        })
    }
}

impl Call {
    pub async fn list(&self, reference: Option<&str>) -> Result<&Label> {
        let lists = self.lists().await?;
        match (reference, &lists[..]) {
            (Some(reference), _) => lists.find(reference),
            (None, [only]) => Ok(only),
            (None, []) => Err(Code::NotFound.because(
                "Grocy has no shopping list. Make one with record_create (shopping_lists).",
            )),
            (None, several) => lists.by_id(self.default_list).ok_or_else(|| {
                Code::AmbiguousName
                    .because("There are several shopping lists. Say which with list.")
                    .with("candidates", several.iter().map(Named::brief).collect::<Value>())
            }),
        }
    }
}

impl Item {
    pub async fn on_list(call: &Call, list: Id) -> Result<Vec<Self>> {
        call.grocy.all(table(ITEMS).is("shopping_list_id", list)).await
    }

    pub async fn open_on(call: &Call, list: Id) -> Result<Vec<Self>> {
        let mut items = Self::on_list(call, list).await?;
        items.retain(|item| !item.is_done);
        Ok(items)
    }

    /// The name and the note of an item that is no product.
    pub fn text_parts(&self) -> (&str, Option<&str>) {
        let note = self.note.as_deref().unwrap_or_default();
        note.split_once('\n').map_or((note, None), |(name, rest)| (name, Some(rest)))
    }

    pub async fn shown(&self, call: &Call) -> Result<Shown> {
        together!(products = call.products(), units = call.units());
        let (mut amount, mut unit) = (self.amount, self.unit);
        if let Some(product) = products.by_id(self.product) {
            let bought_in = self.unit.unwrap_or(product.purchase_unit);
            // Without a real conversion, only the stock unit tells the truth.
            (amount, unit) = match call.path(product, product.stock_unit, bought_in).await? {
                Some(path) => (path.ratio.apply(amount), Some(bought_in)),
                None => (amount, Some(product.stock_unit)),
            };
        }
        let (name, note) = match products.name_of(self.product) {
            Some(name) => (name, self.note.as_deref()),
            None => (self.text_parts().0.to_owned(), self.text_parts().1),
        };
        let (note, is_done) = (note.map(str::to_owned), self.is_done);
        Ok(Shown {
            id: self.id,
            name,
            product: self.product,
            amount,
            unit_id: unit,
            unit: units.name_of(unit),
            note,
            is_done,
        })
    }

    /// By its own id, its text, or any reference to its product. Items whose done mark is
    /// `is_done` are tried first.
    pub async fn find<'a>(
        call: &Call,
        items: &'a [Self],
        reference: &str,
        is_done: bool,
    ) -> Result<&'a Self> {
        let products = call.products().await?;
        let label = |item: &Self| {
            Label::new(
                item.id,
                products.name_of(item.product).unwrap_or_else(|| item.text_parts().0.to_owned()),
                item.is_done == is_done,
            )
        };
        let labels = Table::new("item on this list", items.iter().map(label).collect());
        let id = match labels.find(reference) {
            // Bare digits name an item here, so only longer codes can be a product's.
            Err(problem) if problem.code == Code::NoMatch => match call.product(reference).await {
                Ok(picked) if picked.barcode.is_some() || names::bare_id(reference).is_none() => {
                    labels.find(&picked.product.name)?.id
                }
                Err(failure) if !failure.code.is_refusal() => return Err(failure),
                _ => return Err(problem),
            },
            found => found?.id,
        };
        items.iter().find(|item| item.id == id).ok_or_else(|| names::missing("item", id))
    }

    /// Verifies that the list now holds these items as they are here.
    pub async fn confirm(call: &Call, list: Id, meant: &[&Self]) {
        if call.is_preview() || meant.is_empty() {
            return;
        }
        let is_as_meant = |stored: &Self, meant: &Self| {
            (stored.id, stored.is_done, &stored.note) == (meant.id, meant.is_done, &meant.note)
                && number::same(stored.amount, meant.amount)
        };
        if let Some(stored) = call.read_back(Self::on_list(call, list).await) {
            call.verify(
                meant.iter().all(|meant| stored.iter().any(|stored| is_as_meant(stored, meant))),
            );
        }
    }

    /// The fields in which this differs from `before`.
    pub fn changes_from(&self, before: &Self) -> Value {
        json!({
            "product_id": self.product.filter(|_| self.product != before.product),
            "amount": (self.amount != before.amount).then(|| number::sent(self.amount)),
            "qu_id": self.unit.filter(|_| self.unit != before.unit),
            "note": self.note.as_deref().filter(|_| self.note != before.note).map(text::escape),
            "done": (self.is_done != before.is_done).then_some(u8::from(self.is_done)),
        })
    }
}

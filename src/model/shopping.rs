//! Shopping lists: their items, finding one, and what a purchase ticks off.

use serde::Serialize;

use super::kinds::List;
use super::quantity::Quantity;
use super::{Label, Master, Named, Product, Table, Unit, names, products, quantity};
use crate::problem::{Code, Result};
use crate::values::{Exact, Id, text};

#[derive(Clone, Default)]
pub struct Item {
    pub id: Id<Self>,
    pub list: Id<List>,
    pub product: Option<Id<Product>>,
    /// For a product, in stock units whatever `unit` says.
    pub amount: Exact,
    pub unit: Option<Id<Unit>>,
    /// An item without a product has its name as the first line.
    pub note: Option<String>,
    pub is_done: bool,
}

/// An item in the unit that it is bought in.
#[derive(Serialize)]
pub struct ShownItem {
    id: Id<Item>,
    #[serde(serialize_with = "clipped")]
    pub name: String,
    pub amount: Option<Exact>,
    pub unit: Option<String>,
    product_id: Option<Id<Product>>,
    #[serde(serialize_with = "clipped")]
    pub note: String,
    done: Option<bool>,
    pub group: Option<String>,
}

fn clipped<S: serde::Serializer>(
    long: &str,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&text::clipped(long, 500))
}

/// The list named, or else the only or the usual one.
pub fn list<'a>(master: &'a Master, reference: Option<&str>) -> Result<&'a Label<List>> {
    match (reference, &master.lists[..]) {
        (Some(reference), _) => master.lists.find(reference),
        (None, [only]) => Ok(only),
        (None, []) => Err(Code::NotFound
            .because("Grocy has no shopping list. Make one with record_create (shopping_lists).")),
        (None, several) => master.lists.by_id(master.default_list).ok_or_else(|| {
            Code::AmbiguousName
                .because("There are several shopping lists. Say which with list.")
                .with("candidates", several.iter().map(Named::brief).collect::<Vec<_>>())
        }),
    }
}

impl Item {
    pub fn of(master: &Master, product: &Product, quantity: &Quantity) -> Self {
        let (amount, unit) =
            (quantity.in_stock_units(), Some(quantity.display_unit(master, product)));
        Self { product: Some(product.id), amount, unit, ..Self::default() }
    }

    /// The name and the note of an item that is no product.
    pub fn text_parts(&self) -> (&str, Option<&str>) {
        let note = self.note.as_deref().unwrap_or_default();
        note.split_once('\n').map_or((note, None), |(name, rest)| (name, Some(rest)))
    }

    pub fn name(&self, master: &Master) -> String {
        master.products.name_of(self.product).unwrap_or_else(|| self.text_parts().0.to_owned())
    }

    /// The note, less the name that it may start with.
    pub fn remark(&self) -> Option<&str> {
        if self.product.is_some() { self.note.as_deref() } else { self.text_parts().1 }
    }

    /// Its amount as the list shows it, and the unit that this counts.
    pub fn as_listed(&self, master: &Master) -> (Exact, Option<Id<Unit>>) {
        let Some(product) = master.products.by_id(self.product) else {
            return (self.amount, self.unit);
        };
        let bought_in = self.unit.unwrap_or(product.purchase_unit);
        let (amount, unit) = quantity::expressed(master, product, self.amount, bought_in);
        (amount, Some(unit))
    }

    /// What buying the figure on the list comes to, in stock units.
    pub fn as_bought(&self, master: &Master) -> Exact {
        let (listed, _) = self.as_listed(master);
        listed.unless_zero().map_or(Exact::ZERO, |it| it.shown() * self.amount / it)
    }

    /// Rounds it up if the figure on the list would buy less than `wanted`.
    pub fn cover(&mut self, master: &Master, wanted: Exact) {
        if wanted - self.as_bought(master) >= Exact::CRUMB {
            let ratio = self.amount / self.as_listed(master).0;
            self.amount = (wanted / ratio).shown_at_least() * ratio;
        }
    }

    pub fn shown(&self, master: &Master) -> ShownItem {
        let (amount, unit) = self.as_listed(master);
        ShownItem {
            id: self.id,
            name: self.name(master),
            amount: amount.unless_zero(),
            unit: master.units.name_of(unit),
            product_id: self.product,
            note: self.remark().unwrap_or_default().to_owned(),
            done: self.is_done.then_some(true),
            group: None,
        }
    }

    pub fn is_same_thing(&self, other: &Self) -> bool {
        let name = |item: &Self| names::fold(item.text_parts().0);
        self.product == other.product
            && (self.product.is_some() || (self.unit == other.unit && name(self) == name(other)))
    }

    /// Takes in more of the same thing, with its remark unless that is there already.
    pub fn absorb(&mut self, more: &Self) {
        self.amount += more.amount;
        self.note = match (self.note.take(), more.remark()) {
            (Some(old), Some(remark))
                if !format!("\n{old}\n").contains(&format!("\n{remark}\n")) =>
            {
                Some(format!("{old}\n{remark}"))
            }
            (old, remark) => old.or(remark.map(str::to_owned)),
        };
    }

    /// By its own id, its text, or any reference to its product. Items whose done mark is
    /// `is_done` are tried first.
    pub fn find<'a>(
        master: &Master,
        items: &'a [Self],
        reference: &str,
        is_done: bool,
    ) -> Result<&'a Self> {
        let label = |item: &Self| Label::new(item.id, item.name(master), item.is_done == is_done);
        let labels = Table::new("item on this list", items.iter().map(label));
        let id = match labels.find(reference) {
            // Bare digits name an item here, so only longer codes can be a product's.
            Err(problem) if problem.code == Code::NoMatch => {
                match products::look_up(master, reference) {
                    Ok(Some(picked))
                        if picked.barcode.is_some()
                            || names::bare_id::<Self>(reference).is_none() =>
                    {
                        labels.find(&picked.product.name)?.id
                    }
                    _ => return Err(problem),
                }
            }
            found => found?.id,
        };
        items.iter().find(|item| item.id == id).ok_or_else(|| names::missing("item", id))
    }
}

/// In the order of a walk through the shop: open items first, by group, then by name.
pub fn by_group<'a>(master: &Master, items: impl Iterator<Item = &'a Item>) -> Vec<ShownItem> {
    let grouped = |item: &Item| {
        let group = master.products.by_id(item.product).and_then(|product| product.group);
        ShownItem { group: master.groups.name_of(group), ..item.shown(master) }
    };
    let mut shown: Vec<ShownItem> = items.map(grouped).collect();
    shown.sort_by_cached_key(|it| {
        (it.done, it.group.is_none(), it.group.as_deref().map(names::fold), names::fold(&it.name))
    });
    shown
}

/// In stock units.
pub fn open_amount<'a>(items: impl IntoIterator<Item = &'a Item>, product: Id<Product>) -> Exact {
    items
        .into_iter()
        .filter(|it| !it.is_done && it.product == Some(product))
        .map(|it| it.amount)
        .sum()
}

/// The items that a purchase has bought, and the products that did so.
#[derive(Default)]
pub struct Ticks {
    pub items: Vec<Id<Item>>,
    pub products: Vec<Id<Product>>,
}

impl Ticks {
    /// What is bought of a product beyond its own items counts for its parent. Amounts are in stock units.
    pub fn of(master: &Master, items: &[Item], bought: &[(&Product, Exact)]) -> Self {
        let total_of = |id| {
            bought.iter().filter(|(it, _)| it.id == id).map(|(_, amount)| *amount).sum::<Exact>()
        };
        let mut ticks = Self::default();
        for item in items.iter().filter(|item| !item.is_done) {
            let Some(listed) = master.products.by_id(item.product) else { continue };
            if !bought.iter().any(|(it, _)| it.id == listed.id || it.parent == Some(listed.id)) {
                continue;
            }
            let mut total = Exact::ZERO;
            for (member, ratio) in products::family(master, listed) {
                let for_itself = if member.id == listed.id {
                    Exact::ZERO
                } else {
                    open_amount(items, member.id)
                };
                if total_of(member.id).exceeds(for_itself) {
                    total += (total_of(member.id) - for_itself) / ratio;
                    ticks.products.push(member.id);
                }
            }
            if total.is_zero() {
                continue;
            }
            if item.amount.exceeds(total) && item.as_bought(master).exceeds(total) {
                let [got, wanted] =
                    [total, item.amount].map(|it| master.units.spell(it, listed.stock_unit));
                master.notes.warn(format!(
                    "{} is ticked off, though this is only {got} of the {wanted} listed.",
                    listed.name
                ));
            }
            ticks.items.push(item.id);
        }
        ticks
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    fn item(id: i64, product: Id<Product>, amount: &str) -> Item {
        Item {
            id: Id::stored(id),
            product: Some(product),
            amount: exact(amount),
            ..Item::default()
        }
    }

    #[test]
    fn a_purchase_ticks_off_its_own_item_first_and_then_its_parents() {
        let items = [item(1, CHOCOLATE, "2"), item(2, DARK, "1"), item(3, EGGS, "10")];
        for (id, amount, ticked, is_short) in [
            (DARK, "1", vec![2], false),
            (DARK, "3", vec![1, 2], false),
            (CHIPS, "100", vec![1], true),
            (EGGS, "6", vec![3], true),
            (SUGAR, "1", vec![], false),
        ] {
            let master = household();
            let ticks = Ticks::of(&master, &items, &[(&product(&master, id), exact(amount))]);
            assert_eq!(
                ticks.items,
                ticked.into_iter().map(Id::stored).collect::<Vec<_>>(),
                "{amount} of {id}"
            );
            assert_eq!(warnings(&master).contains("only"), is_short, "{amount} of {id}");
        }
    }

    #[test]
    fn more_of_a_thing_adds_its_remark_once() {
        for (product, old, new, expected) in [
            (Some(EGGS), None, "large", "large"),
            (Some(EGGS), Some("large"), "brown", "large\nbrown"),
            (Some(EGGS), Some("large\nbrown"), "large", "large\nbrown"),
            (None, Some("Candles"), "candles\nred", "Candles\nred"),
        ] {
            let [mut listed, more] = [old, Some(new)].map(|note| Item {
                product,
                note: note.map(Into::into),
                ..item(1, EGGS, "2")
            });
            assert!(listed.is_same_thing(&more));
            listed.absorb(&more);
            assert_eq!((listed.amount, listed.note.as_deref()), (exact("4"), Some(expected)));
        }
    }
}

//! Shopping lists and their items.

mod aisles;
pub mod cart;
mod costs;
mod lists;
pub mod purpose;
mod shown;
mod text_items;
mod ticks;

use jiff::civil::DateTime;

use super::kinds::List;
use super::kitchen::amount_text;
use super::quantity::Quantity;
use super::{Household, Product, Unit, names, quantity};
use crate::values::{Exact, Id};
pub use aisles::Aisles;
pub use costs::{Bill, Cost};
pub use lists::{Lists, OtherList, certain_list, list};
pub use shown::{ShownItem, by_group};
pub use text_items::as_products;
pub use ticks::{Goods, Tick, ticks};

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
    pub listed_at: Option<DateTime>,
}

pub fn is_amount(line: &str) -> bool {
    let unit = amount_text::unit_of(line).filter(|it| it.starts_with(' '));
    unit.is_some_and(|it| it.split_whitespace().count() == 1 || it.contains(" × "))
}

fn is_own_remark(line: &str, with_amounts: bool) -> bool {
    purpose::read(line).is_some() || (with_amounts && is_amount(line))
}

impl Item {
    pub fn of(household: &Household, product: &Product, quantity: &Quantity) -> Self {
        let (amount, unit) =
            (quantity.in_stock_units(), Some(quantity.display_unit(household, product)));
        Self { product: Some(product.id), amount, unit, ..Self::default() }
    }

    /// The name and the note of an item that is no product.
    pub fn text_parts(&self) -> (&str, Option<&str>) {
        let note = self.note.as_deref().unwrap_or_default();
        note.split_once('\n').map_or((note, None), |(name, rest)| (name, Some(rest)))
    }

    pub fn name(&self, household: &Household) -> String {
        household.products.name_of(self.product).unwrap_or_else(|| self.text_parts().0.to_owned())
    }

    /// The note, less the name that it may start with.
    pub fn remark(&self) -> Option<&str> {
        if self.product.is_some() { self.note.as_deref() } else { self.text_parts().1 }
    }

    /// Its amount as the list shows it, and the unit that this counts.
    pub fn as_listed(&self, household: &Household) -> (Exact, Option<Id<Unit>>) {
        let Some(product) = household.products.by_id(self.product) else {
            return (self.amount, self.unit);
        };
        let bought_in = self.unit.unwrap_or(product.purchase_unit);
        let (amount, unit) = quantity::expressed(household, product, self.amount, bought_in);
        (amount, Some(unit))
    }

    /// What buying the figure on the list comes to, in stock units.
    pub fn as_bought(&self, household: &Household) -> Exact {
        let (listed, _) = self.as_listed(household);
        listed.unless_zero().map_or(Exact::ZERO, |it| it.shown() * self.amount / it)
    }

    /// Rounds it up if the figure on the list would buy less than `wanted`.
    pub fn cover(&mut self, household: &Household, wanted: Exact) {
        if wanted - self.as_bought(household) >= Exact::CRUMB {
            let ratio = self.amount / self.as_listed(household).0;
            self.amount = (wanted / ratio).shown_at_least() * ratio;
        }
    }

    pub fn is_same_thing(&self, other: &Self) -> bool {
        let is_named_alike = || names::same_words(self.text_parts().0, other.text_parts().0);
        self.product == other.product
            && (self.product.is_some() || (self.unit == other.unit && is_named_alike()))
    }

    /// Takes in more of the same thing, with the lines of its remark that are not there already.
    pub fn absorb(&mut self, more: &Self) {
        self.amount += more.amount;
        let known = self.remark().unwrap_or_default().to_owned();
        let lines = more.remark().unwrap_or_default().lines();
        lines.filter(|line| known.lines().all(|it| it != *line)).for_each(|it| self.add_remark(it));
    }

    pub fn add_remark(&mut self, line: &str) {
        self.note = Some(match self.note.take() {
            Some(note) => format!("{note}\n{line}"),
            None => line.to_owned(),
        });
    }

    /// The lines of its note that are amounts, such as "2 kg". Its own figure then only stands in.
    pub fn written_amounts(&self) -> impl Iterator<Item = &str> {
        self.remark().unwrap_or_default().lines().filter(|line| is_amount(line))
    }

    pub fn written_amount(&self) -> Option<String> {
        self.written_amounts().map(str::to_owned).reduce(|all, it| format!("{all} and {it}"))
    }

    /// Adds to the written amount in that unit, or else as a line of its own.
    pub fn add_written(&mut self, more: &str) {
        let summed = |line: &str| Some((line.to_owned(), amount_text::sum(line, more)?));
        let Some((old, sum)) = self.written_amounts().find_map(summed) else {
            return self.add_remark(more);
        };
        let mut lines = Vec::from_iter(self.note.iter().flat_map(|it| it.lines()));
        lines.iter_mut().rfind(|it| **it == old).into_iter().for_each(|it| *it = &sum);
        self.note = Some(lines.join("\n"));
    }

    /// A text item such as "6 bananas".
    pub fn leads_with_a_figure(&self) -> bool {
        let name = self.text_parts().0;
        self.product.is_none() && self.has_no_figure() && amount_text::without_amount(name) != name
    }

    /// Whether `more` asks for nothing that this item does not, as "lactose free" would.
    pub fn covers_wishes_of(&self, more: &Self) -> bool {
        let is_known = |line: &str| {
            self.remark()
                .unwrap_or_default()
                .lines()
                .chain(more.own_remarks(true))
                .any(|it| it == line)
        };
        more.remark().unwrap_or_default().lines().all(is_known)
    }

    /// The lines of its note that this program has written and reads again.
    pub fn own_remarks(&self, with_amounts: bool) -> impl Iterator<Item = &str> {
        let lines = self.remark().unwrap_or_default().lines();
        lines.filter(move |line| is_own_remark(line, with_amounts))
    }

    /// What a person has put into its note, such as "gluten free".
    pub fn wish(&self) -> String {
        let lines = self.remark().unwrap_or_default().lines();
        Vec::from_iter(lines.filter(|line| !is_own_remark(line, true))).join(" ")
    }

    /// A product with no amount that counts: one pack, or no figure if it is weighed out.
    pub fn some_of(household: &Household, product: &Product) -> Self {
        let (per_stock_unit, unit) =
            quantity::expressed(household, product, Exact::ONE, product.purchase_unit);
        let amount =
            if is_pack(household, product, unit) { per_stock_unit.inverse() } else { Exact::ZERO };
        let unit = quantity::measure_in(household, product, Exact::ONE, unit)
            .map_or(product.stock_unit, |pack| pack.display_unit(household, product));
        Self { product: Some(product.id), amount, unit: Some(unit), ..Self::default() }
    }
}

/// A cup is a pack of what is stocked in grams, and a measure of what is stocked in cups.
fn is_pack(household: &Household, product: &Product, unit: Id<Unit>) -> bool {
    let units = &household.units;
    !units.is_measure(unit) && (unit != product.stock_unit || units.counts_things(unit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    pub(super) fn item(id: i64, product: Id<Product>, amount: &str) -> Item {
        Item {
            id: Id::stored(id),
            product: Some(product),
            amount: exact(amount),
            ..Item::default()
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

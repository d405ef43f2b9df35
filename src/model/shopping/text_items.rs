//! Reads an item that was listed as text as the product that it names.

use super::{Item, is_pack};
use crate::model::{Household, Product, Table, names, quantity};
use crate::values::{Exact, text};

impl Item {
    /// The product that has a text item's very words, which must be one that `matters`. "Wine" is
    /// not Red wine, even where there is no other.
    pub fn named_product<'a>(
        &self,
        household: &'a Household,
        matters: impl Fn(&Product) -> bool,
    ) -> Option<&'a Product> {
        let (name, products) = (self.open_text()?, &household.products);
        let counts = |product: &&Product| product.is_current && matters(product);
        let reworded = || {
            let is_alike = |it: &&Product| it.is_current && names::same_words(&it.name, name);
            products.loaded().iter().filter(counts).find(is_alike)?;
            let mut alike = products.loaded().iter().filter(is_alike);
            alike.next().filter(|_| alike.next().is_none())
        };
        products.only_named(name).or_else(reworded).filter(counts)
    }

    /// Whether [`Item::named_product`] must compare its text with every product, to tell
    /// whether it means one of the `candidates`.
    pub fn needs_all_products(&self, products: &Table<Product>, candidates: &[Product]) -> bool {
        let name = self.open_text().filter(|name| products.only_named(name).is_none());
        name.is_some_and(|name| candidates.iter().any(|it| names::same_words(name, &it.name)))
    }

    /// One that is too long for a name means no product, and is not compared with them all.
    pub fn open_text(&self) -> Option<&str> {
        let name = (self.product.is_none() && !self.is_done).then(|| self.text_parts().0);
        name.filter(|it| it.len() <= text::LONGEST_WORDS)
    }

    /// Every text item has an amount of 1 unless it was given another.
    pub(super) fn has_no_figure(&self) -> bool {
        self.amount.is_zero()
            || (self.product.is_none() && self.unit.is_none() && self.amount == Exact::ONE)
    }

    /// The item that this text item would be, had it been listed as the product. `None` if its
    /// amount cannot be read as one of that product.
    fn as_item_of(&self, household: &Household, product: &Product) -> Option<Self> {
        let item = if self.has_no_figure() {
            Self::some_of(household, product)
        } else {
            let mut units = [product.stock_unit, product.purchase_unit].into_iter();
            let unit = self.unit.or_else(|| units.find(|it| is_pack(household, product, *it)))?;
            let quantity = quantity::measure_in(household, product, self.amount, unit).ok()?;
            Self::of(household, product, &quantity)
        };
        Some(Self { id: self.id, list: self.list, note: self.remark().map(str::to_owned), ..item })
    }
}

/// The items, with each text that names a product that `matters` read as that product.
pub fn as_products(
    household: &Household,
    items: &[Item],
    matters: impl Fn(&Product) -> bool,
) -> Vec<Item> {
    let read = |item: &Item| item.as_item_of(household, item.named_product(household, &matters)?);
    items.iter().map(|item| read(item).unwrap_or_else(|| item.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;

    #[test]
    fn a_text_item_counts_as_what_a_shopper_would_bring() {
        let household = household();
        for (text, amount, unit, expected, remark) in [
            ("eggs", "1", None, "10", None),
            ("eggs\nbrown", "6", None, "6", Some("brown")),
            ("eggs", "2", Some(PACK), "20", None),
            ("eggs", "2", Some(KILOGRAM), "2", Some("eggs")),
            ("flour", "2", None, "2", Some("flour")),
            ("Egg", "1", None, "10", None),
            ("olive", "3", None, "3", Some("olive")),
        ] {
            let written =
                Item { note: Some(text.into()), amount: exact(amount), unit, ..Item::default() };
            let read = &as_products(&household, &[written], |_| true)[0];
            assert_eq!((read.amount, read.note.as_deref()), (exact(expected), remark), "{text}");
        }
    }

    #[test]
    fn a_text_item_is_priced_only_as_what_it_plainly_is() {
        for (text, unit, product) in [
            ("eggs", None, Some(EGGS)),
            ("eggs", Some(PACK), Some(EGGS)),
            ("eggs", Some(KILOGRAM), None),
            ("olive", None, None),
        ] {
            let written =
                Item { note: Some(text.into()), amount: exact("2"), unit, ..Item::default() };
            assert_eq!(
                as_products(&household(), &[written], |_| true)[0].product,
                product,
                "{text}"
            );
        }
    }
}

//! Shopping lists and their items.

mod aisles;
mod costs;
mod lists;
pub mod purpose;
mod ticks;

use jiff::civil::DateTime;
use serde::Serialize;

use super::kinds::List;
use super::kitchen::amount_text;
use super::quantity::Quantity;
use super::{Dimension, Household, Product, Table, Unit, names, quantity};
use crate::values::{Exact, Id, text};
pub use aisles::Aisles;
pub use costs::{Bill, Cost};
pub use lists::{Lists, OtherList, certain_list, list};
pub use ticks::{Tick, ticks};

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

/// An item in the unit that it is bought in.
#[derive(Serialize)]
pub struct ShownItem {
    pub id: Id<Item>,
    #[serde(serialize_with = "clipped")]
    pub name: String,
    pub amount: Option<Exact>,
    pub unit: Option<String>,
    buy: Option<Packs>,
    product_id: Option<Id<Product>>,
    #[serde(serialize_with = "clipped")]
    pub note: String,
    done: Option<bool>,
    pub group: Option<String>,
    /// If it is not on the list that the answer names.
    list: Option<String>,
}

#[derive(Clone, Default, Serialize)]
struct Packs {
    amount: Exact,
    unit: Option<String>,
}

impl ShownItem {
    /// For a printed list: what to buy, with the exact need moved to the note.
    pub fn in_whole_packs(mut self) -> Self {
        self.unit.take_if(|_| self.amount.is_none());
        match self.buy.clone() {
            None => self,
            packs => self.in_packs(packs),
        }
    }

    fn in_packs(self, packs: Option<Packs>) -> Self {
        let shared =
            packs.as_ref().filter(|it| it.amount.is_zero()).map_or("", |_| ", from the same pack");
        let Packs { amount, unit } = packs.unwrap_or_default();
        let need = format!("{} {}", self.amount.unwrap_or_default(), self.unit.unwrap_or_default());
        let note = format!("{} needed{shared}\n{}", need.trim(), self.note).trim_end().to_owned();
        Self {
            amount: amount.unless_zero(),
            unit: unit.filter(|_| !amount.is_zero()),
            buy: None,
            note,
            ..self
        }
    }
}

pub fn is_amount(line: &str) -> bool {
    let unit = amount_text::unit_of(line).filter(|it| it.starts_with(' '));
    unit.is_some_and(|it| it.split_whitespace().count() == 1 || it.contains(" × "))
}

fn clipped<S: serde::Serializer>(
    long: &str,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&text::clipped(long, 500))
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

    /// Whether it is listed in spoons or cups, or as the fraction of a litre that they come to.
    fn is_spooned(&self, household: &Household) -> bool {
        let ((amount, unit), units) = (self.as_listed(household), &household.units);
        let is_a_splash = |unit| units.measure_of(unit).is_some_and(|it| it.is_a_splash(amount));
        self.product.is_some() && unit.is_some_and(|it| units.is_spoon(it) || is_a_splash(it))
    }

    /// The whole packs that cover it, or for what is weighed out, the listed figure rounded up.
    /// `None` where that says nothing new. The `others` before it may leave a part of their pack.
    fn whole(&self, household: &Household, others: &[Self]) -> Option<(Exact, Id<Unit>)> {
        let product = household.products.by_id(self.product).filter(|_| !self.is_done)?;
        let (listed, listed_in) = self.as_listed(household);
        let (amount, unit) = if let Some(pack) =
            pack_of(household, product, self.is_spooned(household))
        {
            let packs = |amount| {
                let (packs, unit) = quantity::expressed(household, product, amount, pack);
                (unit == pack).then(|| packs.shown().ceil())
            };
            let is_earlier =
                |it: &&Self| !it.is_done && it.product == self.product && it.id < self.id;
            let earlier: Exact = others.iter().filter(is_earlier).map(|it| it.amount).sum();
            (packs(earlier + self.amount.unless_zero()?)? - packs(earlier)?, pack)
        } else {
            let rounds =
                |unit: &_| household.units.is_tiny(*unit) || household.settings.rounds_list_up;
            let unit = listed_in.filter(|_| listed.shown().as_whole().is_none()).filter(rounds)?;
            (listed.shown().ceil(), unit)
        };
        ((amount, Some(unit)) != (listed.shown(), listed_in)).then_some((amount, unit))
    }

    /// For an answer that names `list`.
    pub fn shown_beside(&self, household: &Household, list: Id<List>) -> ShownItem {
        let list = household.lists.name_of(Some(self.list).filter(|own| *own != list));
        ShownItem { list, ..self.shown(household) }
    }

    pub fn shown(&self, household: &Household) -> ShownItem {
        self.shown_among(household, &[])
    }

    fn shown_among(&self, household: &Household, others: &[Self]) -> ShownItem {
        let (amount, unit) = self.as_listed(household);
        let shown = ShownItem {
            id: self.id,
            name: self.name(household),
            amount: amount.unless_zero(),
            unit: household.units.name_of(unit),
            buy: self
                .whole(household, others)
                .map(|(amount, unit)| Packs { amount, unit: household.units.name_of(unit) }),
            product_id: self.product,
            note: self.remark().unwrap_or_default().to_owned(),
            done: self.is_done.then_some(true),
            group: None,
            list: None,
        };
        match shown {
            // No shop sells a spoonful.
            ShownItem { amount: Some(_), .. } if self.is_spooned(household) => {
                let packs = shown
                    .buy
                    .clone()
                    .filter(|_| self.whole(household, others).map(|it| it.1) != unit);
                shown.in_packs(packs)
            }
            _ => shown,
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

    /// The line of its note that is an amount, such as "2 kg". Its own figure then only stands in.
    pub fn written_amount(&self) -> Option<&str> {
        self.remark()?.lines().find(|line| is_amount(line))
    }

    /// The lines of its note that this program has written and reads again.
    pub fn own_remarks(&self, with_amounts: bool) -> impl Iterator<Item = &str> {
        let lines = self.remark().unwrap_or_default().lines();
        lines.filter(move |line| purpose::read(line).is_some() || (with_amounts && is_amount(line)))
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
    fn has_no_figure(&self) -> bool {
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

/// The unit that it is bought in, if that counts things. For what is listed by the spoon, any such unit.
fn pack_of(household: &Household, product: &Product, is_spooned: bool) -> Option<Id<Unit>> {
    if !is_spooned {
        return Some(product.purchase_unit).filter(|it| is_pack(household, product, *it));
    }
    let others = household.conversions.of(Some(product.id)).iter().map(|it| it.from);
    let mut units = [product.purchase_unit, product.stock_unit].into_iter().chain(others);
    units.find(|it| is_pack(household, product, *it) && !household.units.is_spoon(*it))
}

/// A cup is a pack of what is stocked in grams, and a measure of what is stocked in cups.
fn is_pack(household: &Household, product: &Product, unit: Id<Unit>) -> bool {
    let measure = household.units.measure_of(unit).filter(|_| unit == product.stock_unit);
    !household.units.is_measure(unit) && measure.is_none_or(|it| it.dimension == Dimension::Count)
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

/// In the order of a walk through the shop: open items first, by aisle or group, then by name.
pub fn by_group<'a>(
    household: &Household,
    aisles: Option<&Aisles>,
    items: impl Iterator<Item = &'a Item>,
) -> Vec<ShownItem> {
    let items: Vec<Item> = items.cloned().collect();
    let grouped = |item: &Item| {
        let product = household.products.by_id(item.product);
        let group = product.and_then(|it| it.group);
        ShownItem { group: household.groups.name_of(group), ..item.shown_among(household, &items) }
    };
    let mut shown: Vec<ShownItem> = items.iter().map(grouped).collect();
    let aisles = aisles.map(|it| it.names(household)).unwrap_or_default();
    for gone in aisles.iter().filter(|it| household.groups.namesakes(it).is_empty()) {
        household.notes.warn(format!(
            "The store's aisle {} is no product group any more.",
            text::quoted(gone)
        ));
    }
    let aisles: Vec<_> = aisles.iter().map(|it| Some(names::fold(it))).collect();
    shown.sort_by_cached_key(|it| {
        let group = it.group.as_deref().map(names::fold);
        let aisle = aisles.iter().position(|it| *it == group).unwrap_or(aisles.len());
        (it.done, aisle, group.is_none(), group, names::fold(&it.name))
    });
    shown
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
    fn what_to_buy_is_whole_packs_where_it_is_sold_so() {
        let household = household();
        for (product, amount, unit, packs) in [
            (EGGS, "2", PIECE, Some("1")),
            (EGGS, "19.96", PACK, Some("2")),
            (EGGS, "20", PIECE, Some("2")),
            (EGGS, "20", PACK, None),
            (EGGS, "20.000001", PACK, None),
            (FLOUR, "300", GRAM, None),
            (Id::stored(6), "3", GRAM, None),
        ] {
            let listed = Item { unit: Some(unit), ..item(1, product, amount) };
            assert_eq!(listed.whole(&household, &[]).map(|it| it.0), packs.map(exact), "{amount}");
        }
    }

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

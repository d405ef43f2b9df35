//! A list as a shopper reads it: in whole packs, and in walking order.

use serde::Serialize;

use super::{Aisles, Item, is_pack};
use crate::model::kinds::List;
use crate::model::{Household, Product, Unit, names, quantity};
use crate::values::{Exact, Id, text};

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

fn clipped<S: serde::Serializer>(
    long: &str,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_str(&text::clipped(long, 500))
}

impl Item {
    /// Whether it is listed in spoons or cups, or as the fraction of a litre that they come to.
    fn is_spooned(&self, household: &Household) -> bool {
        let ((amount, unit), units) = (self.as_listed(household), &household.units);
        let is_a_splash = |unit| units.measure_of(unit).is_some_and(|it| it.is_a_splash(amount));
        self.product.is_some() && unit.is_some_and(|it| units.is_spoon(it) || is_a_splash(it))
    }

    /// The whole packs that cover it, or for what is weighed out, the listed figure rounded up.
    /// `None` where that says nothing new. The `others` before it may leave a part of their pack.
    pub(super) fn whole(
        &self,
        household: &Household,
        others: &[Self],
    ) -> Option<(Exact, Id<Unit>)> {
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

    /// What [`Item::whole`] comes to, in stock units.
    pub(super) fn in_whole_packs(&self, household: &Household, others: &[Self]) -> Exact {
        let whole = self.whole(household, others).zip(household.products.by_id(self.product));
        whole.map_or(self.amount, |((amount, unit), product)| {
            amount / quantity::expressed(household, product, Exact::ONE, unit).0
        })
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
    use crate::model::shopping::tests::item;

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
}

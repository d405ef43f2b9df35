//! What a purchase takes off the lists: as much as was bought, and no more.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::{Item, Lists, as_products, purpose};
use crate::model::kitchen::amount_text;
use crate::model::quantity::{self, Quantity};
use crate::model::{Household, Product, names, products};
use crate::values::dates::days_between;
use crate::values::{Exact, Id};

/// What one line of a purchase does to one item.
pub struct Tick {
    /// The line's place among those that were bought.
    pub line: usize,
    pub before: Item,
    /// Ticked, or with the amount that is left to buy.
    pub after: Item,
}

/// One line of a purchase.
pub struct Goods<'a> {
    pub product: &'a Product,
    /// In stock units.
    pub amount: Exact,
    /// How they were counted.
    pub quantity: Option<Quantity>,
    pub note: Option<String>,
    pub purchased: Option<Date>,
}

/// Goods go to the chosen list first, and on each list to the product's own items before its parent's.
pub fn ticks(household: &Household, lists: &Lists, bought: &[Goods<'_>]) -> Vec<Tick> {
    let is_bought = |listed: &Product| {
        bought.iter().any(|it| it.product.id == listed.id || it.product.parent == Some(listed.id))
    };
    // "Basil" on the hardware store's list, noted "seeds", is no herb.
    let may_be_meant =
        |it: &&Item| it.list == lists.chosen || it.product.is_some() || it.remark().is_none();
    let open = lists.in_order(household).into_iter().flat_map(|list| lists.on(list.id));
    let open: Vec<Item> = open.filter(|it| !it.is_done).filter(may_be_meant).cloned().collect();
    let read = as_products(household, &open, is_bought);
    let (mut items, mut ticks): (Vec<_>, _) = (open.into_iter().zip(read).collect(), Vec::new());
    let mut in_the_cart = Vec::from_iter(lists.on(lists.chosen).filter(|it| it.is_done).cloned());
    for (line, goods) in bought.iter().enumerate() {
        let (product, mut left) = (goods.product, goods.amount);
        let all = bought.iter().skip(line).filter(|it| it.product.id == product.id);
        let others = other_sorts(household, &items, goods, all.map(|it| it.amount).sum());
        items.sort_by_cached_key(|(stored, read)| {
            let order = (stored.list != lists.chosen, read.product != Some(product.id));
            (!goods.grants(stored), order, stored.has_no_figure())
        });
        for (stored, read) in
            items.iter_mut().filter(|(it, _)| !it.is_done && !others.contains(&it.id))
        {
            let Some(ratio) = ratio(household, product, read) else { continue };
            if !left.exceeds(Exact::ZERO) {
                break;
            }
            if goods.precedes(household, stored) {
                let cause = "Still listed, since it was listed days after that purchase";
                household.notes.warn_of(cause, &product.name);
                continue;
            }
            left = beyond_the_ticked(&mut in_the_cart, product, left);
            if !left.exceeds(Exact::ZERO) {
                let cause = "Still listed, since as much as was bought had been ticked already";
                household.notes.warn_of(cause, &product.name);
                break;
            }
            let ratio = ratio * goods.share_of_a_pack(household, read).unwrap_or(Exact::ONE);
            let (before, got) = (stored.clone(), left / ratio);
            if stored.written_amount().is_some() {
                let Some(used) = tick_written(household, read, stored, got) else { continue };
                left -= used * ratio;
            } else if stored.has_no_figure() {
                (stored.is_done, left) = (true, Exact::ZERO);
            } else if read.amount.exceeds(got) && read.as_bought(household).exceeds(got) {
                // A text item counts its own unit.
                stored.amount = stored.amount * (read.amount - got) / read.amount;
                (read.amount, left) = (read.amount - got, Exact::ZERO);
            } else {
                (stored.is_done, left) = (true, left - read.amount * ratio);
            }
            ticks.push(Tick { line, before, after: stored.clone() });
        }
    }
    ticks
}

/// What was ticked in the shop is part of this purchase, and cannot serve a second item.
fn beyond_the_ticked(ticked: &mut Vec<Item>, product: &Product, mut left: Exact) -> Exact {
    ticked.retain_mut(|item| {
        if item.product != Some(product.id) {
            return true;
        }
        let part = item.amount.unless_zero().map_or(left, |it| it.min(left));
        (left, item.amount) = (left - part, item.amount - part);
        item.amount.exceeds(Exact::ZERO)
    });
    left
}

impl Goods<'_> {
    /// Whoever lists milk days after a shop needs more. A recipe's item only lacked this receipt.
    fn precedes(&self, household: &Household, item: &Item) -> bool {
        let days = self.purchased.zip(item.listed_at).map(|(day, it)| days_between(day, it.date()));
        days.is_some_and(|it| it > 1) && purpose::noted(household, item).is_empty()
    }

    /// Two packs on a list are two packs, also if the shop's are smaller, down to half the usual size.
    /// A recipe's item and a written amount are exact.
    fn share_of_a_pack(&self, household: &Household, item: &Item) -> Option<Exact> {
        let is_exact = item.own_remarks(true).next().is_some();
        let pack = item.as_listed(household).1.filter(|it| *it != self.product.stock_unit)?;
        let size = self.quantity.as_ref()?.size_of(household, pack)?;
        let (share, _) = quantity::expressed(household, self.product, size, pack);
        let is_smaller = share < Exact::ONE && share + share >= Exact::ONE;
        (is_smaller && !is_exact && item.product == Some(self.product.id)).then_some(share)
    }

    /// Whether the two notes say the same, as "rye" and "dark rye" do.
    fn grants(&self, item: &Item) -> bool {
        let Some(note) = &self.note else { return false };
        let wish = item.wish();
        names::has_each_word(note, &wish) || names::has_each_word(&wish, note)
    }
}

/// Where the notes name several sorts of a product, as "rye" and "gluten free", the items that these
/// goods may not be for. `total` is all of it that the purchase has still to hand out.
fn other_sorts(
    household: &Household,
    items: &[(Item, Item)],
    goods: &Goods<'_>,
    total: Exact,
) -> Vec<Id<Item>> {
    let open =
        items.iter().filter(|(it, read)| !it.is_done && read.product == Some(goods.product.id));
    let wishes = BTreeSet::from_iter(open.clone().map(|(it, _)| it.wish()));
    let is_told = open.clone().any(|(it, _)| goods.grants(it));
    let listed: Exact = open.clone().map(|(_, read)| read.amount).sum();
    let buys_them_all = wishes.len() < 2 || !is_told && !listed.exceeds(total);
    if wishes.is_empty() || buys_them_all && goods.note.is_none() {
        return Vec::new();
    }
    if !is_told && !wishes.contains("") {
        household.notes.warn(format!(
            "{} stays on the list, which names its sort: {}. shopping_update ticks an item by its id.",
            goods.product.name,
            Vec::from_iter(wishes).join("; ")
        ));
    }
    let others = open.filter(|(it, _)| !it.wish().is_empty() && !goods.grants(it));
    others.map(|(it, _)| it.id).collect()
}

/// For an item whose amount is in its note. Gives how much of `got` it takes, or `None` if the two
/// cannot be compared.
fn tick_written(
    household: &Household,
    read: &Item,
    stored: &mut Item,
    got: Exact,
) -> Option<Exact> {
    let product = household.products.by_id(read.product)?;
    let written: Vec<&str> = stored.written_amounts().collect();
    let need = |line: &&str| {
        amount_text::counted(household, product, line)
            .or(amount_text::is_little(line).then_some(Exact::ZERO))
    };
    let Some(needed) = written.iter().map(need).sum::<Option<Exact>>() else {
        household.notes.warn_of(
            "Still listed, since what was bought cannot be compared with it",
            format!("{} ({})", product.name, written.join(" and ")),
        );
        return None;
    };
    if needed.exceeds(got) {
        let lowered = |line: &str| match written.contains(&line) {
            true => amount_text::scaled(line, (needed - got) / needed),
            false => line.to_owned(),
        };
        stored.note = Some(Vec::from_iter(stored.note.as_deref()?.lines().map(lowered)).join("\n"));
    } else {
        stored.is_done = true;
    }
    Some(needed.min(got))
}

/// How many stock units of what was bought make one of the item's. `None` if it is another thing.
fn ratio(household: &Household, bought: &Product, item: &Item) -> Option<Exact> {
    if item.product == Some(bought.id) {
        return Some(Exact::ONE);
    }
    let parent = household.products.by_id(bought.parent.filter(|it| item.product == Some(*it)))?;
    let family = products::family(household, parent);
    family.into_iter().find(|(member, _)| member.id == bought.id).map(|(_, ratio)| ratio)
}

#[cfg(test)]
mod tests {
    use super::super::tests::item;
    use super::*;
    use crate::model::fixture::*;
    use crate::model::{Label, RecordKind, Table};

    /// The outcome is each item that is touched, with what is left of it.
    #[test]
    fn a_purchase_covers_its_own_items_first_and_then_its_parents() {
        let list = Label::new(Id::default(), "List", true);
        let household =
            Household { lists: Table::new(RecordKind::ShoppingList, [list]), ..household() };
        let items = vec![
            item(1, CHOCOLATE, "2"),
            item(2, DARK, "1"),
            item(3, EGGS, "10"),
            item(4, EGGS, "2"),
            item(5, FLOUR, "0"),
        ];
        let lists = Lists { chosen: Id::default(), is_named: false, items };
        for (id, amount, expected) in [
            (DARK, "1", "2:0"),
            (DARK, "3", "2:0 1:0"),
            (CHIPS, "100", "1:1"),
            (EGGS, "6", "3:4"),
            (EGGS, "11", "3:0 4:1"),
            (FLOUR, "500", "5:0"),
            (SUGAR, "1", ""),
        ] {
            let left = |Tick { after, .. }| {
                format!("{}:{}", after.id, if after.is_done { Exact::ZERO } else { after.amount })
            };
            let (product, amount) = (&product(&household, id), exact(amount));
            let ticks = ticks(
                &household,
                &lists,
                &[Goods { product, amount, quantity: None, note: None, purchased: None }],
            );
            assert_eq!(Vec::from_iter(ticks.into_iter().map(left)).join(" "), expected);
        }
    }
}

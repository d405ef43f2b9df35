//! Reading shopping lists. Ticked items pile up for years, so they are read only where they count.

use super::columns::{DONE, LIST, NOTE, PRODUCT};
use super::patterns::Extent;
use super::{Home, Query, Reader, Row, not_done, together};
use crate::catalog::SHOPPING_ITEMS;
use crate::model::kinds::List;
use crate::model::shopping::{self, Item, Lists};
use crate::model::{Demand, Label, Master, Product, names};
use crate::problem::Result;
use crate::values::{Id, Order};

/// A reference to an item, and the done mark that it is to get.
type Sought<'a> = (&'a str, Option<bool>);

fn ticked() -> Query {
    SHOPPING_ITEMS.rows().is(DONE, 1)
}

/// An id in a reference is the item's own.
fn product_named(master: &Master, reference: &str) -> Option<Id<Product>> {
    let name = Some(reference).filter(|it| names::explicit_id::<()>(it).is_none())?;
    Some(master.products.by_id_or_name(name).ok()??.id)
}

/// How many more there are up to the id `end`, if they go on as densely. One gap may be chance.
fn rows_until(items: &[Item], end: i64) -> usize {
    let ids: Vec<i64> = items.iter().filter_map(|item| item.id.number()).collect();
    let gaps = || ids.iter().zip(ids.iter().skip(1)).map(|(one, next)| (next - one) as f64);
    let usual = (gaps().sum::<f64>() - gaps().fold(0.0, f64::max)) / (ids.len() as f64 - 2.0);
    ((end - ids.last().unwrap_or(&end)) as f64 / usual) as usize
}

impl Reader<'_> {
    /// Of all lists.
    pub async fn open_items(self) -> Result<Vec<Item>> {
        self.all(not_done(&SHOPPING_ITEMS)).await
    }

    /// Grocy tells no count. So this guesses from the ids where the rows end, and reads there.
    pub async fn count_items(self, list: Id<List>) -> Result<usize> {
        let rows = SHOPPING_ITEMS.rows().is(LIST, list);
        let window = |offset, size| self.all::<Item>(rows.clone().skip(offset).at_most(size));
        let mut size = 20;
        together!(first = window(0, size), last = self.first::<Item>(rows.clone().newest_first()));
        let end = last.and_then(|item| item.id.number()).unwrap_or_default();
        let (mut found, mut offset, mut least, mut most) = (first, 0, 0, None);
        while found.len() == size || (found.is_empty() && offset > least) {
            match found.is_empty() {
                true => most = Some(offset),
                false => least = offset + size,
            }
            let guess =
                most.map_or_else(|| least + rows_until(&found, end), |it| least.midpoint(it));
            size = (size * 2).min(500);
            offset = guess.saturating_sub(size / 2).max(least);
            found = window(offset, size).await?;
        }
        Ok(offset + found.len())
    }
}

impl Home<'_> {
    /// The list named, or else the usual one, with its open items.
    pub async fn list(&mut self, reference: Option<&str>) -> Result<(Label<List>, Vec<Item>)> {
        let lists = self.open_lists(reference, |_| {}).await?;
        let items = lists.on(lists.chosen).cloned().collect();
        Ok((shopping::list(self.master(), reference)?.clone(), items))
    }

    /// The open items of the list named, or else of all. What `also` looks at is read alongside.
    pub async fn open_lists(
        &mut self,
        reference: Option<&str>,
        also: impl Fn(&Master) + Send + Sync,
    ) -> Result<Lists> {
        let grocy = self.grocy;
        let look = |master: &Master| {
            [&master.units as &dyn Demand, &master.lists].into_iter().for_each(Demand::want);
            also(master);
        };
        together!(_read = self.look(look), rows = grocy.all(not_done(&SHOPPING_ITEMS)));
        let chosen = shopping::list(self.master(), reference)?.id;
        let mut lists = Lists { chosen, is_named: reference.is_some(), items: Vec::new() };
        self.add_to(&mut lists, rows);
        Ok(lists)
    }

    /// [`Home::open_lists`] for a call that goes on to [`Home::add_ticked_for`].
    pub async fn lists_naming(
        &mut self,
        reference: Option<&str>,
        sought: &[Sought<'_>],
    ) -> Result<Lists> {
        self.narrow();
        let names = |master: &Master| {
            sought.iter().for_each(|(reference, _)| _ = product_named(master, reference))
        };
        self.open_lists(reference, names).await
    }

    /// Those of that list, or else of all that the call concerns.
    pub async fn add_ticked(&mut self, lists: &mut Lists, list: Option<Id<List>>) -> Result<()> {
        let list = list.or(lists.is_named.then_some(lists.chosen));
        let rows =
            self.grocy.all(list.into_iter().fold(ticked(), |all, it| all.is(LIST, it))).await?;
        self.add_to(lists, rows);
        Ok(())
    }

    /// Adds as many ticked items as [`Lists::find`] needs to give what it would with all of them.
    pub async fn add_ticked_for(&mut self, lists: &mut Lists, sought: &[Sought<'_>]) -> Result<()> {
        let open_ones = |master: &mut Master| {
            let (mut references, mut products) = (Vec::new(), Vec::new());
            for (reference, marking) in sought {
                let named = product_named(master, reference);
                if !lists.has_open(reference, named) || *marking == Some(false) {
                    references.push(*reference);
                    products.extend(master.products.namesakes(reference).iter().map(|it| it.id));
                }
            }
            Ok((references, products))
        };
        let (grocy, (references, products)) = (self.grocy, self.work_out(open_ones).await?);
        together!(
            _read = self.look(|master| shopping::look_at(master, &lists.items)),
            by_product = grocy.among::<Row, _>(ticked(), PRODUCT, &products),
            by_text = grocy.done_rows(&SHOPPING_ITEMS, (NOTE.0, Extent::FirstLine), &references),
        );
        self.add_to(lists, [by_product, by_text].concat());
        let is_settled = |master: &Master, &(reference, marking): &Sought<'_>| {
            lists.find(master, reference, marking).is_ok_and(|item| {
                (!item.is_done && marking != Some(false))
                    || names::any_id(reference) == Some(item.id)
                    || names::fold(&item.name(master)) == names::fold(reference)
            })
        };
        let is_settled =
            self.foresee(|it| Ok(sought.iter().all(|one| is_settled(it, one)))).await?;
        if is_settled { Ok(()) } else { self.add_ticked(lists, None).await }
    }

    fn add_to(&mut self, lists: &mut Lists, rows: Vec<Row>) {
        let is_few = rows.len() <= Query::MOST_IDS;
        for row in rows {
            let item = Item::from(row.clone());
            if !lists.is_named || item.list == lists.chosen {
                self.as_read.extend(is_few.then_some(((SHOPPING_ITEMS.table, row.id()), row)));
                lists.items.push(item);
            }
        }
        lists.items.order_by(|item| item.id);
        lists.items.dedup_by_key(|item| item.id);
    }
}

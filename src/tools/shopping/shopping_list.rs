use std::collections::BTreeMap;

use crate::model::prices::LastBought;
use crate::model::shopping::{self, Bill, Cost, OtherList, ShownItem};
use crate::model::shopping::{Aisles, Item, Lists};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingList {
    /// Default: the usual list.
    list: Option<String>,
    /// The whole list in the order of its aisles. If it has none, only what is bought there.
    store: Option<String>,
    #[serde(default)]
    include_done: bool,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    bill: Bill,
    store: Option<String>,
    in_the_order_of: Option<String>,
    whole_list_total: Option<Exact>,
    /// Open ones that have no usual store, and so may be had there too.
    items_with_no_store: Option<usize>,
    #[serde(flatten)]
    page: Listing,
    list: Option<String>,
    other_lists: Vec<OtherList>,
}

#[derive(Serialize)]
struct ShoppingListRow<'a> {
    #[serde(flatten)]
    item: ShownItem,
    #[serde(flatten)]
    cost: Option<&'a Cost>,
}

impl ReadTool for ShoppingList {
    const NAME: &'static str = "shopping_list";
    const DESCRIPTION: &'static str = "What is on the shopping list, and what it will cost.";
    type Data = (Lists, LastBought, Vec<Aisles>);
    type Answer = Answer;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Self::Data)> {
        self.paging.start()?;
        together!(
            items = grocy.open_items(),
            loaded = grocy.household_and_aisles(&[&catalog::LISTS])
        );
        let (mut household, aisles) = loaded;
        let named = self.list.as_deref();
        if self.include_done {
            let ticked = grocy.ticked_items(Some(shopping::list(&household, named)?.id)).await?;
            items.extend(ticked.into_iter().map(Item::from));
        }
        let lists = Lists::new(&household, named, items)?;
        let items: Vec<Item> = lists.on(lists.chosen).cloned().collect();
        let listed: Vec<_> = items.iter().filter_map(|item| item.product).collect();
        // A text is priced as the product that it names, which can be any.
        let mut tables = vec![&catalog::GROUPS];
        tables.extend(items.iter().find_map(Item::open_text).map(|_| &catalog::PRODUCTS));
        together!(
            _tables = grocy.add_tables(&mut household, &tables),
            last = grocy.last_bought(&listed, true)
        );
        grocy.add_families(&mut household, &listed).await?;
        let priced = shopping::as_products(&household, &items, |_| true);
        let named = priced.iter().filter_map(|item| household.products.by_id(item.product));
        let members = named.flat_map(|product| products::stood_for(&household, product));
        let others: Vec<_> =
            members.map(|(it, _)| it.id).filter(|id| !listed.contains(id)).collect();
        last.extend(grocy.last_bought(&others, true).await?);
        Ok((household, (lists, last, aisles)))
    }

    fn answer(&self, household: &Household, (lists, last, aisles): Self::Data) -> Result<Answer> {
        let items: Vec<Item> = lists.on(lists.chosen).cloned().collect();
        let priced = shopping::as_products(household, &items, |_| true);
        let store = self.store.as_deref().map(|it| household.stores.find(it)).transpose()?;
        let aisles = Aisles::to_follow(&aisles, store.map(|it| it.id));
        // Who walks through a store wants the whole list, wherever each thing was last bought.
        let store = store.filter(|_| aisles.is_none());
        let costs: Vec<_> = items
            .iter()
            .zip(&priced)
            .map(|(item, it)| (item, Cost::of(household, it, &priced, &last)))
            .collect();
        let chosen = || {
            costs.iter().filter(|(_, it)| store.is_none_or(|store| it.store_id == Some(store.id)))
        };
        let by_id: BTreeMap<_, _> = costs.iter().map(|(item, cost)| (item.id, cost)).collect();
        let line = |item: ShownItem| ShoppingListRow { cost: by_id.get(&item.id).copied(), item };
        let shown = shopping::by_group(household, aisles, chosen().map(|(item, _)| *item));
        let storeless = costs.iter().filter(|(item, it)| !item.is_done && it.store_id.is_none());
        Ok(Answer {
            bill: Bill::of(household, chosen()),
            store: store.map(|it| it.name.clone()),
            in_the_order_of: household.stores.name_of(aisles.map(|it| it.store)),
            whole_list_total: store.and_then(|_| Bill::of(household, costs.iter()).estimated_total),
            items_with_no_store: store.map(|_| storeless.count()).filter(|count| *count > 0),
            page: self.paging.start()?.fill(shown, line),
            list: household.lists.name_of(lists.chosen),
            other_lists: lists.others(household),
        })
    }
}

#[cfg(test)]
#[path = "shopping_list_test.rs"]
mod tests;

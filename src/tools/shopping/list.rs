use std::collections::BTreeMap;

use crate::model::shopping::{self, Bill, Cost, OtherList, ShownItem};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingList {
    list: Option<String>,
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
    whole_list_total: Option<Exact>,
    /// Open ones that have no usual store, and so may be had there too.
    items_with_no_store: Option<usize>,
    #[serde(flatten)]
    page: Listing,
    list: Option<String>,
    other_lists: Vec<OtherList>,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    item: ShownItem,
    #[serde(flatten)]
    cost: Option<&'a Cost>,
}

impl ReadTool for ShoppingList {
    const NAME: &'static str = "shopping_list";
    const DESCRIPTION: &'static str =
        "What is on the shopping list, and what it will cost. store: only what is bought there.";
    type Answer = Answer;

    async fn read(&self, home: &mut Home<'_>) -> Result<Answer> {
        self.paging.start()?;
        home.narrow();
        let mut lists =
            home.open_lists(self.list.as_deref(), |master| master.groups.want()).await?;
        if self.include_done {
            let chosen = Some(lists.chosen);
            home.add_ticked(&mut lists, chosen).await?;
        }
        let wanted = lists.on(lists.chosen).filter(|item| self.include_done || !item.is_done);
        let (grocy, items): (_, Vec<_>) = (home.grocy, wanted.cloned().collect());
        let listed: Vec<_> = items.iter().filter_map(|item| item.product).collect();
        let read = |master: &mut Master| {
            shopping::look_at(master, &items);
            // "Milk" that somebody typed on the page costs what the product does.
            let priced = shopping::as_named_products(master, &items);
            let named = priced.iter().filter_map(|item| master.products.by_id(item.product));
            let members = named.flat_map(|product| products::stood_for(master, product));
            let others = members.map(|(member, _)| member.id).filter(|id| !listed.contains(id));
            let others: Vec<_> = others.collect();
            Ok((priced, others))
        };
        together!(read = home.work_out(read), last = grocy.last_bought(&listed, true));
        let ((priced, others), mut last) = (read, last);
        let costs = |master: &Master| priced.iter().for_each(|it| _ = Cost::of(master, it, &last));
        together!(_read = home.look(costs), more = grocy.last_bought(&others, true));
        last.extend(more);
        home.work_out(|master| {
            let store = self.store.as_deref().map(|it| master.stores.find(it)).transpose()?;
            let costs: Vec<_> = items
                .iter()
                .zip(&priced)
                .map(|(item, it)| (item, Cost::of(master, it, &last)))
                .collect();
            let chosen = || {
                costs
                    .iter()
                    .filter(|(_, it)| store.is_none_or(|store| it.store_id == Some(store.id)))
            };
            let by_id: BTreeMap<_, _> = tree_of(costs.iter().map(|(item, cost)| (item.id, cost)));
            let line = |item: ShownItem| Line { cost: by_id.get(&item.id).copied(), item };
            let shown = shopping::by_group(master, chosen().map(|(item, _)| *item));
            let storeless =
                costs.iter().filter(|(item, it)| !item.is_done && it.store_id.is_none());
            Ok(Answer {
                bill: Bill::of(master, chosen()),
                store: store.map(|it| it.name.clone()),
                whole_list_total: store
                    .and_then(|_| Bill::of(master, costs.iter()).estimated_total),
                items_with_no_store: store.map(|_| storeless.count()).filter(|count| *count > 0),
                page: self.paging.start()?.fill(shown, line),
                list: master.lists.name_of(lists.chosen),
                other_lists: lists.others(master),
            })
        })
        .await
    }
}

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
        let lists = home.lists(self.list.as_deref()).await?;
        let wanted = || lists.on(lists.chosen).filter(|item| self.include_done || !item.is_done);
        let items: Vec<_> = wanted().cloned().collect();
        // "Milk" that somebody typed on the page costs what the product does.
        let read = |master: &mut Master| Ok(shopping::as_named_products(master, &items));
        let priced = home.work_out(read).await?;
        let listed = priced.iter().filter_map(|item| item.product);
        let listed: Vec<_> =
            listed.flat_map(|id| products::with_children(home.master(), id)).collect();
        let last = home.grocy.last_bought(&listed, true).await?;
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
            let line = |item: ShownItem| Line {
                cost: chosen().find(|(it, _)| it.id == item.id).map(|(_, cost)| cost),
                item,
            };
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

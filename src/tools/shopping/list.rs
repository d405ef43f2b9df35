use super::item::{Item, Shown};
use crate::tools::household::Label;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingList {
    list: Option<String>,
    #[serde(default)]
    include_done: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl Tool for ShoppingList {
    const NAME: &'static str = "shopping_list";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str =
        "Show a shopping list, in the units things are bought in. Page on with offset.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let page = self.paging.start()?;
        let (list, items) = by_group(call, self.list.as_deref(), self.include_done).await?;
        let page =
            page.fill(items, |(group, item)| joined(item.to_json(), json!({"group": group})));
        Ok(joined(page, json!({"list": list.name})))
    }
}

/// In the order of a walk through the shop: open items first, by group, then by name.
pub async fn by_group<'a>(
    call: &'a Call,
    list: Option<&str>,
    include_done: bool,
) -> Result<(&'a Label, Vec<(Option<String>, Shown)>)> {
    together!(
        products = call.products(),
        _units = call.units(),
        groups = call.groups(),
        list = call.list(list)
    );
    let mut rows = Vec::new();
    for item in
        Item::on_list(call, list.id).await?.iter().filter(|item| include_done || !item.is_done)
    {
        let group = groups.name_of(products.by_id(item.product).and_then(|product| product.group));
        rows.push((group, item.shown(call).await?));
    }
    rows.sort_by_cached_key(|(group, item)| {
        (item.is_done, group.is_none(), group.as_deref().map(names::fold), names::fold(&item.name))
    });
    Ok((list, rows))
}

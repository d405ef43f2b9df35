use crate::model::shopping::{self, OtherList};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingList {
    list: Option<String>,
    #[serde(default)]
    include_done: bool,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
pub struct Answer {
    #[serde(flatten)]
    page: Listing,
    list: Option<String>,
    other_lists: Vec<OtherList>,
}

impl ReadTool for ShoppingList {
    const NAME: &'static str = "shopping_list";
    const DESCRIPTION: &'static str = "What is on the shopping list. \
        {} shows the usual list and names the others. buy is the need in whole packs.";
    type Answer = Answer;

    async fn read(&self, home: &mut Home<'_>) -> Result<Answer> {
        let page = self.paging.start()?;
        let lists = home.lists(self.list.as_deref()).await?;
        let wanted = || lists.on(lists.chosen).filter(|item| self.include_done || !item.is_done);
        let shown = home.work_out(|master| Ok(shopping::by_group(master, wanted()))).await?;
        Ok(Answer {
            page: page.fill(shown, |item| item),
            list: home.master().lists.name_of(lists.chosen),
            other_lists: lists.others(home.master()),
        })
    }
}

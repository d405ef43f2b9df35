use crate::model::shopping;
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
    list: String,
}

impl ReadTool for ShoppingList {
    const NAME: &'static str = "shopping_list";
    const DESCRIPTION: &'static str =
        "Show a shopping list, in the units things are bought in. Page on with offset.";
    type Answer = Answer;

    async fn read(&self, home: &mut Home<'_>) -> Result<Answer> {
        let page = self.paging.start()?;
        let (list, items) = home.list(self.list.as_deref()).await?;
        let wanted = || items.iter().filter(|item| self.include_done || !item.is_done);
        let shown = home.work_out(|master| Ok(shopping::by_group(master, wanted()))).await?;
        Ok(Answer { page: page.fill(shown, |item| item), list: list.name })
    }
}

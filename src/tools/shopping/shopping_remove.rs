use crate::grocy::Row;
use crate::model::shopping::{self, Lists, ShownItem};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingRemove {
    #[serde(default)]
    items: Batch<ShoppingRemoveItem>,
    /// Remove the ticked items or all, in place of naming any.
    clear: Option<Clear>,
    /// Default: any list for an item, the usual one for clear.
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ShoppingRemoveItem {
    /// Its name or "#id".
    #[schemars(transform = Rule::NeverDropped)]
    item: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Clear {
    Done,
    All,
}

pub struct Data {
    lists: Lists,
    /// The items as Grocy holds them, for the undo.
    rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Removed {
    list: Option<String>,
    removed: usize,
    /// Open items.
    left: usize,
    items: Vec<Undoable<ShownItem>>,
}

impl WriteTool for ShoppingRemove {
    const NAME: &'static str = "shopping_remove";
    const EFFECT: Effect = Effect::Destroys { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Take items off the shopping list, or clear it. \
        {item:\"Milk\"}, or {clear:\"done\"}.";
    type Data = Data;
    type Answer = Removed;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let (named, sought) =
            (self.list.as_deref(), self.items.each(|line| (line.item.as_str(), None)));
        let (mut household, mut rows) = grocy.household_and_items().await?;
        let chosen = shopping::list(&household, named)?.id;
        if self.clear.is_some() {
            rows.extend(grocy.ticked_items(Some(chosen)).await?);
            let lists = grocy.lists_of(&mut household, named, &rows).await?;
            return Ok((household, Data { lists, rows }));
        }
        let lists = grocy.lists_naming(&mut household, named, &sought, &mut rows).await?;
        Ok((household, Data { lists, rows }))
    }

    fn plan(
        &self,
        household: &mut Household,
        Data { lists, rows }: Data,
    ) -> Result<Planned<Removed>> {
        if self.items.is_empty() == self.clear.is_none() {
            return Err(invalid("Give either items or clear."));
        }
        let (mut plan, mut doomed, mut steps) = (Plan::default(), Vec::new(), Vec::new());
        plan.has_read(&catalog::SHOPPING_ITEMS, rows);
        if let Some(clear) = self.clear {
            let list = shopping::certain_list(household, self.list.as_deref())?;
            let done_only = clear == Clear::Done;
            doomed.extend(lists.on(list.id).filter(|item| item.is_done || !done_only));
            let op = Op::ClearList {
                list: list.id,
                done_only,
                items: doomed.iter().map(|it| it.id.cast()).collect(),
            };
            plan.step(None, format!("clear {}", list.name), (!doomed.is_empty()).then_some(op));
        }
        for (notes, line) in self.items.lines(&household.notes) {
            let item = notes.check(lists.find_to_remove(household, &line.item));
            if let Some(item) = item.filter(|item| doomed.iter().all(|other| other.id != item.id)) {
                let step = plan.step(
                    notes.line(),
                    item.name(household),
                    [Op::Delete(&catalog::SHOPPING_ITEMS, item.id.cast())],
                );
                steps.push(step);
                doomed.push(item);
            }
        }
        let (shown, removed) = (lists.holding(&doomed), doomed.len());
        let left = lists
            .on(shown)
            .filter(|it| !it.is_done && doomed.iter().all(|other| other.id != it.id))
            .count();
        let list = household.lists.name_of(shown);
        // A cleared list comes back only whole.
        let steps = steps.into_iter().map(Some).chain(std::iter::repeat(None));
        let items =
            steps.zip(doomed.iter().map(|item| item.shown_beside(household, shown))).collect();
        Ok(plan.answer(move |report| Removed {
            list,
            removed,
            left,
            items: report.undoable(items),
        }))
    }
}

#[cfg(test)]
#[path = "shopping_remove_test.rs"]
mod tests;

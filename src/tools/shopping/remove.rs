use crate::model::shopping::{self, Lists, ShownItem};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingRemove {
    #[serde(default)]
    items: Batch<Line>,
    clear: Option<Clear>,
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    item: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Clear {
    Done,
    All,
}

#[derive(Serialize)]
pub struct Removed {
    list: Option<String>,
    removed: usize,
    left: usize,
    items: Vec<Undoable<ShownItem>>,
}

impl WriteTool for ShoppingRemove {
    const NAME: &'static str = "shopping_remove";
    const EFFECT: Effect = Effect::Destroys { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Take items off the shopping list, or clear it. \
        {items:[{item:\"Milk\"}]} finds them on any list; {clear:\"done\"}.";
    type Answer = Removed;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Removed>> {
        if self.items.is_empty() == self.clear.is_none() {
            home.notes().refuse(invalid("Give either items or clear."));
        }
        let sought = self.items.each(|line| (line.item.as_str(), None));
        let mut lists = home.lists_naming(self.list.as_deref(), &sought).await?;
        let all = self.read_ticked(home, &mut lists, &sought).await?;
        home.work_out(|master| {
            let (mut plan, mut doomed, mut steps) = (Plan::default(), Vec::new(), Vec::new());
            if let Some(clear) = self.clear {
                let list = shopping::certain_list(master, self.list.as_deref())?;
                let done_only = clear == Clear::Done;
                doomed.extend(lists.on(list.id).filter(|item| item.is_done || !done_only));
                let op = Op::ClearList {
                    list: list.id,
                    done_only,
                    items: doomed.iter().map(|it| it.id.cast()).collect(),
                };
                plan.step(None, format!("clear {}", list.name), (!doomed.is_empty()).then_some(op));
            }
            for (notes, line) in self.items.lines(&master.notes) {
                let item = notes.check(lists.find(master, &line.item, None));
                if let Some(item) =
                    item.filter(|item| doomed.iter().all(|other| other.id != item.id))
                {
                    let step = plan.step(
                        notes.line(),
                        item.name(master),
                        [Op::Delete(&catalog::SHOPPING_ITEMS, item.id.cast())],
                    );
                    steps.push(step);
                    doomed.push(item);
                }
            }
            let (shown, removed) = (lists.holding(&doomed), doomed.len());
            let left = all.saturating_sub(doomed.iter().filter(|it| it.list == shown).count());
            let list = master.lists.name_of(shown);
            // A cleared list comes back only whole.
            let steps = steps.into_iter().map(Some).chain(std::iter::repeat(None));
            let items =
                steps.zip(doomed.iter().map(|item| item.shown_beside(master, shown))).collect();
            Ok(plan.answer(move |report| Removed {
                list,
                removed,
                left,
                items: report.undoable(items),
            }))
        })
        .await
    }
}

impl ShoppingRemove {
    /// Adds those that the call needs, and counts all items on the list that the answer will name.
    async fn read_ticked(
        &self,
        home: &mut Home<'_>,
        lists: &mut Lists,
        sought: &[(&str, Option<bool>)],
    ) -> Result<usize> {
        let (grocy, chosen) = (home.grocy, lists.chosen);
        if self.clear.is_some() {
            home.add_ticked(lists, Some(chosen)).await?;
            return Ok(lists.on(chosen).count());
        }
        together!(_read = home.add_ticked_for(lists, sought), count = grocy.count_items(chosen));
        let shown = |master: &mut Master| {
            let found = sought.iter().filter_map(|(it, _)| lists.find(master, it, None).ok());
            Ok(lists.holding(&found.collect::<Vec<_>>()))
        };
        match home.work_out(shown).await? {
            other if other != chosen => grocy.count_items(other).await,
            _ => Ok(count),
        }
    }
}

use crate::model::shopping::{self, ShownItem};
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
        let lists = home.lists(self.list.as_deref()).await?;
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
            let left =
                lists.on(shown).filter(|item| doomed.iter().all(|it| it.id != item.id)).count();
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

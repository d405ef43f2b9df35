use crate::model::shopping::{Item, Lists, ShownItem};
use crate::rules::amounts::{self, Bare, Given};
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingUpdate {
    items: Batch<Line>,
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Line {
    item: String,
    done: Option<bool>,
    amount: Option<Number>,
    unit: Option<String>,
    note: Option<String>,
}

#[derive(Serialize)]
pub struct Updated {
    list: Option<String>,
    items: Vec<Undoable<Edited>>,
}

#[derive(Serialize)]
struct Edited {
    #[serde(flatten)]
    item: ShownItem,
    before: Option<ShownItem>,
}

impl WriteTool for ShoppingUpdate {
    const NAME: &'static str = "shopping_update";
    const EFFECT: Effect = Effect::Destroys { settled_by: "shopping_list" };
    const DESCRIPTION: &'static str = "Tick off or edit shopping list items. {items:[{item:\"Milk\",done:true}]} finds them on any list. No unit means the one shown. Books no stock; stock_add does.";
    type Answer = Updated;

    async fn plan(&self, home: &mut Home<'_>) -> Result<Planned<Updated>> {
        let lists = home.lists(self.list.as_deref()).await?;
        home.work_out(|master| {
            let (mut plan, mut items, mut edited) = (Plan::default(), Vec::new(), Vec::new());
            let mut found = Vec::new();
            for (notes, line) in self.items.lines(&master.notes) {
                found.extend(line.draft(master, &notes, &lists).map(|it| (notes, it)));
            }
            let shown =
                lists.holding(&found.iter().map(|(_, (item, _))| *item).collect::<Vec<_>>());
            for (notes, (_, mut draft)) in found {
                if let Some((_, Some(earlier))) =
                    edited.iter().find(|(id, _)| *id == draft.id::<Item>())
                {
                    notes.refuse(invalid(format!(
                        "Item {earlier} names the same list item. Put its changes together."
                    )));
                }
                edited.push((draft.id(), notes.line()));
                let ops = rules::save(master, &notes, &mut draft);
                let item = draft.typed::<Item>().shown_beside(master, shown);
                let before = draft.before.clone().filter(|_| !ops.is_empty());
                let before = before.map(|row| Item::from(row).shown(master));
                items.push((plan.step(notes.line(), &item.name, ops), Edited { item, before }));
            }
            let list = master.lists.name_of(shown);
            Ok(plan.answer(|report| Updated { list, items: report.undoable(items) }))
        })
        .await
    }
}

impl Line {
    fn draft<'a>(
        &self,
        master: &Master,
        notes: &Notes,
        lists: &'a Lists,
    ) -> Option<(&'a Item, Draft)> {
        let item = notes.check(lists.find(master, &self.item, self.done));
        let amount = notes.check(input::positive("amount", self.amount.as_ref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let (item, amount, note) = (item?, amount?, note?);
        let mut draft = Draft::of(item);
        notes.check(match amount {
            Some(amount) => {
                let given = Given {
                    amount,
                    unit: self.unit.as_deref(),
                    picked: None,
                    bare: Bare::ShownUnit,
                };
                amounts::assign(master, &mut draft, columns::AMOUNT.0, given)
            }
            None if self.unit.is_some() => Err(invalid("unit needs an amount.")),
            None if self.done.is_none() && note.is_none() => {
                Err(invalid("Give done, amount or note."))
            }
            None => Ok(()),
        })?;
        let name = item.product.is_none().then(|| format!("{}\n", item.text_parts().0));
        draft.set(columns::NOTE, note.map(|note| name.unwrap_or_default() + note.as_str()));
        draft.set(columns::DONE, self.done);
        draft.drop_idle_changes();
        Some((item, draft))
    }
}

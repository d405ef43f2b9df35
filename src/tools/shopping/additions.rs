//! Adding to a list: merging with open items, and saying what was added.

use crate::model::Label;
use crate::model::kinds::List;
use crate::model::shopping::{Item, ShownItem};
use crate::tools::prelude::*;

#[derive(Serialize)]
pub struct Added {
    list: String,
    items: Vec<Undoable<AddedItem>>,
}

#[derive(Serialize)]
struct AddedItem {
    #[serde(flatten)]
    item: ShownItem,
    /// If it was there before.
    added: Option<Exact>,
}

struct Change<'a> {
    notes: Notes,
    before: Option<&'a Item>,
    after: Item,
}

pub struct Additions<'a> {
    list: &'a Label<List>,
    untouched: Vec<&'a Item>,
    changes: Vec<Change<'a>>,
}

impl<'a> Additions<'a> {
    pub fn to(list: &'a Label<List>, items: &'a [Item]) -> Self {
        Self {
            list,
            untouched: items.iter().filter(|item| !item.is_done).collect(),
            changes: Vec::new(),
        }
    }

    /// Adds so much that buying the item as it is shown gets all of it.
    pub fn top_up(&mut self, master: &Master, new: &Item) {
        self.add(&master.notes, new);
        if let Some(change) = self.changes.iter_mut().find(|it| it.after.is_same_thing(new)) {
            let had = change.before.map(|item| item.as_bought(master)).unwrap_or_default();
            change.after.cover(master, had + new.amount.shown());
        }
    }

    pub fn add(&mut self, notes: &Notes, new: &Item) {
        if let Some(change) = self.changes.iter_mut().find(|change| change.after.is_same_thing(new))
        {
            return change.after.absorb(new);
        }
        let before = self
            .untouched
            .iter()
            .position(|it| it.is_same_thing(new))
            .map(|at| self.untouched.remove(at));
        let mut after = Item { list: self.list.id, ..before.unwrap_or(new).clone() };
        if before.is_some() {
            after.absorb(new);
        }
        self.changes.push(Change { notes: notes.clone(), before, after });
    }

    pub fn plan(self, master: &mut Master) -> Planned<Added> {
        let (mut plan, mut items) = (Plan::default(), Vec::new());
        for Change { notes, before, after } in self.changes {
            let mut draft = rules::shopping_item::draft(before, &after);
            let ops = rules::save(master, &notes, &mut draft);
            let more = before
                .and_then(|it| it.amount.unless_zero())
                .map(|had| Item { amount: after.amount - had, ..after.clone() });
            let item = Item { id: draft.id(), ..after }.shown(master);
            let step = plan.step(notes.line(), &item.name, ops);
            items
                .push((step, AddedItem { item, added: more.map(|more| more.as_listed(master).0) }));
        }
        let list = self.list.name.clone();
        plan.answer(|report| Added { list, items: report.undoable(items) })
    }
}

//! Adding to a list: merging with open items, and saying what was added.

use std::collections::BTreeMap;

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
    reason: Option<String>,
}

struct ItemChange<'a> {
    notes: Diagnostics,
    before: Option<&'a Item>,
    had: Exact,
    after: Item,
}

pub struct Additions<'a> {
    list: &'a Label<List>,
    open: Vec<&'a Item>,
    changes: Vec<ItemChange<'a>>,
    /// Why a product is suggested.
    pub reasons: BTreeMap<Id<Product>, String>,
}

impl<'a> Additions<'a> {
    pub fn to(list: &'a Label<List>, items: &'a [Item]) -> Self {
        Self {
            list,
            open: items.iter().filter(|item| !item.is_done).collect(),
            changes: Vec::new(),
            reasons: BTreeMap::new(),
        }
    }

    /// Adds so much that buying the item as it is shown gets all of it. `read` are the list's
    /// items as they were counted: a text among them that stands for the product becomes it.
    pub fn top_up(&mut self, household: &Household, read: &[Item], new: &Item) {
        let counted = |stored: &Item| read.iter().find(|it| it.id == stored.id);
        let joins = |it: &Item| {
            it.is_same_thing(new)
                && (it.written_amount().is_none() || new.written_amount().is_some())
        };
        let same = self.open.iter().filter(|it| counted(it).is_some_and(joins));
        let before = same.min_by_key(|it| (!it.wish().is_empty(), it.product.is_none())).copied();
        let old = before.and_then(counted);
        let mut after = Item { list: self.list.id, ..old.unwrap_or(new).clone() };
        if old.is_some() {
            warn_of_wish(&household.notes, &after, new);
            after.absorb(new);
        }
        let had = old.map(|item| item.as_bought(household)).unwrap_or_default();
        after.cover(household, had + new.amount.shown());
        let had = old.map(|item| item.amount).unwrap_or_default();
        self.changes.push(ItemChange { notes: household.notes.clone(), before, had, after });
    }

    /// `written` is an amount that only the note can hold. Unlike a remark, it counts each time.
    pub fn add(&mut self, notes: &Diagnostics, new: &Item, written: Option<&str>) {
        // "2 kg" of tomatoes and 3 more do not add up, so they are two items.
        let is_written = written.is_some() || new.written_amount().is_some();
        let joins = |it: &Item| {
            it.is_same_thing(new)
                && it.written_amount().is_some() == is_written
                && it.covers_wishes_of(new)
        };
        // Two lines of one call that differ in their notes are two things.
        let is_its = |it: &ItemChange<'_>| {
            joins(&it.after) && (it.before.is_some() || it.after.wish() == new.wish())
        };
        let at = self.changes.iter().position(is_its).unwrap_or_else(|| {
            let alike = self.open.iter().filter(|it| joins(it));
            let before = alike.min_by_key(|it| it.wish() != new.wish()).copied();
            let empty = Item { list: self.list.id, amount: Exact::ZERO, ..new.clone() };
            let after = before.cloned().unwrap_or(empty);
            self.changes.push(ItemChange {
                notes: notes.clone(),
                before,
                had: after.amount,
                after,
            });
            self.changes.len() - 1
        });
        if let Some(ItemChange { after, .. }) = self.changes.get_mut(at) {
            warn_of_wish(notes, after, new);
            let stands_in = written.is_some() && !after.amount.is_zero();
            after.absorb(&Item {
                amount: if stands_in { Exact::ZERO } else { new.amount },
                ..new.clone()
            });
            written.into_iter().for_each(|amount| after.add_written(amount));
        }
    }

    /// Its steps follow those of `plan`. Gives what words the answer too.
    pub fn plan(
        self,
        household: &mut Household,
        mut plan: Plan,
    ) -> (Plan, impl FnOnce(&Report) -> Added + Send + use<>) {
        let mut items = Vec::new();
        for ItemChange { notes, before, had, after } in self.changes {
            let mut draft = rules::shopping_item::draft(before, &after);
            let ops = rules::save(household, &notes, &mut draft);
            let more =
                had.unless_zero().map(|had| Item { amount: after.amount - had, ..after.clone() });
            let reason = after.product.and_then(|it| self.reasons.get(&it)).cloned();
            let item = Item { id: draft.id(), ..after }.shown(household);
            let step = plan.step(notes.line(), &item.name, ops);
            items.push((
                step,
                AddedItem {
                    item,
                    reason,
                    added: more.and_then(|more| more.as_listed(household).0.unless_zero()),
                },
            ));
        }
        let list = self.list.name.clone();
        (plan, |report: &Report| Added { list, items: report.undoable(items) })
    }
}

/// "Salted" holds for more butter too, but only the caller knows whether "gluten free" does.
fn warn_of_wish(notes: &Diagnostics, item: &Item, more: &Item) {
    if more.wish().is_empty() && !item.wish().is_empty() {
        notes.warn(format!(
            "That joined the item with the note {}. A line with another note is an item of its own.",
            text::quoted(&item.wish())
        ));
    }
}

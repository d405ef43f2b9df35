//! Adding to a list: merging with open items, writing, and saying what was added.

use super::item::{ITEMS, Item};
use crate::tools::household::Label;
use crate::tools::prelude::*;

struct Change {
    line: Option<usize>,
    /// Empty, with id 0, for a new item.
    before: Item,
    after: Item,
}

pub struct Additions<'a> {
    list: &'a Label,
    untouched: Vec<Item>,
    changes: Vec<Change>,
}

impl<'a> Additions<'a> {
    pub async fn to(call: &Call, list: &'a Label) -> Result<Self> {
        let untouched = Item::open_on(call, list.id).await?;
        Ok(Self { list, untouched, changes: Vec::new() })
    }

    pub fn open_amount(&self, product: Id) -> Decimal {
        let items = self.untouched.iter().chain(self.changes.iter().map(|change| &change.after));
        items.filter(|item| item.product == Some(product)).map(|item| item.amount).sum()
    }

    pub fn add(&mut self, line: Option<usize>, new: Item) {
        if !self.changes.iter().any(|change| is_same_thing(&change.after, &new)) {
            let Some(index) = self.untouched.iter().position(|item| is_same_thing(item, &new))
            else {
                return self.changes.push(Change { line, before: Item::default(), after: new });
            };
            let before = self.untouched.remove(index);
            self.changes.push(Change { line, after: before.clone(), before });
        }
        if let Some(Change { after, .. }) =
            self.changes.iter_mut().find(|change| is_same_thing(&change.after, &new))
        {
            after.amount += new.amount;
            let remark =
                if new.product.is_some() { new.note.as_deref() } else { new.text_parts().1 };
            after.note = match (after.note.take(), remark) {
                (Some(old), Some(remark))
                    if !format!("\n{old}\n").contains(&format!("\n{remark}\n")) =>
                {
                    Some(format!("{old}\n{remark}"))
                }
                (old, remark) => old.or(remark.map(str::to_owned)),
            };
        }
    }

    pub async fn write(mut self, call: &Call) -> Result<Value> {
        let mut shown = Vec::new();
        for change in &self.changes {
            let added =
                Item { amount: change.after.amount - change.before.amount, ..change.after.clone() };
            shown.push((change.after.shown(call).await?, added.shown(call).await?.amount));
        }
        call.begin(
            self.changes
                .iter()
                .zip(&shown)
                .map(|(change, (item, _))| Step::new(change.line, &item.name)),
        )?;
        for Change { before, after, .. } in self.changes.iter_mut().filter(|_| !call.is_preview()) {
            let fields = after.changes_from(before);
            if before.id == 0 {
                after.id = call
                    .create(ITEMS, joined(fields, json!({"shopping_list_id": self.list.id})))
                    .await?;
            } else {
                call.update(ITEMS, after.id, fields).await?;
            }
            call.step_done();
        }

        Item::confirm(
            call,
            self.list.id,
            &self.changes.iter().map(|change| &change.after).collect::<Vec<_>>(),
        )
        .await;
        let items = self.changes.iter().zip(shown).map(|(change, (mut item, added))| {
            item.id = change.after.id;
            joined(item.to_json(), json!({"added": (added != item.amount).then(|| figure(added))}))
        });
        Ok(json!({"list": self.list.name, "items": items.collect::<Value>()}))
    }
}

fn is_same_thing(item: &Item, new: &Item) -> bool {
    item.product == new.product
        && (new.product.is_some()
            || (item.unit == new.unit
                && names::fold(item.text_parts().0) == names::fold(new.text_parts().0)))
}

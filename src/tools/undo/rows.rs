//! The part of an undo that takes back creations, edits and deletions.

use crate::grocy::memory::{CALLS_REMEMBERED, Change as RowChange, Recalled};
use crate::plan::{Handle, Part};
use crate::rules::restoring::{self, Restored};
use crate::tools::prelude::*;

#[derive(Default)]
pub struct RowUndo {
    restored: Vec<Restored>,
    shelf: Shelf,
    pub has_forgotten: bool,
}

#[derive(Serialize)]
pub struct Undone {
    undone: &'static str,
    entity: String,
    #[serde(flatten)]
    record: Brief,
}

#[derive(Serialize)]
pub struct Kept {
    entity: String,
    #[serde(flatten)]
    record: Brief,
    used_by: Vec<String>,
}

pub fn recall(home: &Home<'_>, number: Id<RowChange>) -> Recalled {
    home.memory.map_or(Recalled::Forgotten, |memory| memory.recall(number))
}

pub fn forgotten() -> String {
    format!(
        "Edits, creations and deletions are remembered for the running server's last {CALLS_REMEMBERED} calls, \
         and these no longer are. Change the records back by hand."
    )
}

impl RowUndo {
    pub async fn of(home: &mut Home<'_>, handle: &Handle) -> Result<Self> {
        let (mut changes, mut has_forgotten) = (Vec::new(), false);
        for number in handle.ids(Part::Change).into_iter().rev() {
            match recall(home, number) {
                Recalled::Standing(made) => {
                    changes.extend(made.into_iter().rev().map(|it| (number, it)))
                }
                Recalled::Spent => {}
                Recalled::Forgotten => has_forgotten = true,
            }
        }
        let (restored, shelf) = restoring::plan(home, changes).await?;
        Ok(Self { restored, shelf, has_forgotten })
    }

    pub fn is_empty(&self) -> bool {
        self.restored.iter().all(|it| it.ops.is_empty())
    }

    pub fn kept(&self) -> Vec<Kept> {
        let kept = self.restored.iter().filter(|it| !it.used_by.is_empty());
        let shown = |it: &Restored| Kept {
            entity: it.entity.clone(),
            record: it.record.clone(),
            used_by: it.used_by.clone(),
        };
        kept.map(shown).collect()
    }

    /// Returns a line for each record.
    pub fn plan(self, plan: &mut Plan) -> Vec<Undone> {
        // An entry's user values were planned on the stock as it is, not as its undo leaves it.
        let undone = std::mem::replace(&mut plan.shelf, self.shelf);
        plan.shelf.adopt(undone);
        let mut lines: Vec<Undone> = Vec::new();
        let mut restored = self.restored.into_iter().filter(|it| !it.ops.is_empty()).peekable();
        while let Some(Restored { number, was, entity, record, mut ops, .. }) = restored.next() {
            if restored.peek().is_none_or(|next| next.number != number) {
                ops.push(Op::Spend(number));
            }
            plan.step(None, format!("{was} {}", record.name), ops);
            lines.retain(|it| (&it.entity, it.record.id) != (&entity, record.id));
            lines.push(Undone { undone: was, entity, record });
        }
        lines
    }
}

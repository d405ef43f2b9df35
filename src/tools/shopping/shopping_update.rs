use crate::grocy::Cell;
use crate::model::shopping::{self, Item, Lists, ShownItem};
use crate::rules::amounts::{self, Given};
use crate::rules::new_things::NewThings;
use crate::tools::prelude::*;

#[derive(Deserialize, JsonSchema)]
pub struct ShoppingUpdate {
    items: Batch<ShoppingUpdateItem>,
    /// Default: any list.
    list: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ShoppingUpdateItem {
    /// Its name or "#id".
    #[schemars(transform = Rule::NeverDropped)]
    item: String,
    /// true ticks it off; false opens it again.
    #[serde(default)]
    done: Flag,
    /// The new amount. With no unit, in the one that the list shows.
    #[schemars(transform = Rule::NeverDropped, transform = Rule::ZeroMayBeFiller)]
    amount: Option<Number>,
    unit: Option<String>,
    /// What one unit holds: "400 g".
    #[schemars(transform = Rule::GivesWayTo("unit"))]
    each: Option<String>,
    #[schemars(transform = Rule::Verbatim)]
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
    const DESCRIPTION: &'static str = "Tick off or edit shopping list items. \
        {item:\"Milk\",done:true}. Books no stock; stock_add does.";
    type Data = Lists;
    type Answer = Updated;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Lists)> {
        let sought = self.items.each(|line| (line.item.as_str(), line.marking()));
        let (mut household, mut rows) = grocy.household_and_items().await?;
        let lists =
            grocy.lists_naming(&mut household, self.list.as_deref(), &sought, &mut rows).await?;
        let has_each = self.items.each(|line| line.each.is_some()).contains(&true);
        grocy.add_tables(&mut household, &NewThings::tables(has_each)).await?;
        Ok((household, lists))
    }

    fn plan(&self, household: &mut Household, lists: Lists) -> Result<Planned<Updated>> {
        let mut new = NewThings::new(false);
        for (notes, line) in
            self.items.lines(&household.notes).into_iter().filter(|(_, it)| it.each.is_some())
        {
            let item = lists.find(household, &line.item, line.marking()).ok();
            if let Some(product) = item.and_then(|it| it.product).map(Id::reference) {
                new.each(household, &notes, &product, line.unit.as_deref(), line.each.as_deref());
            }
        }
        let (mut plan, mut items) = (new.into_plan(Shelf::default()), Vec::new());
        let mut edited = Vec::new();
        let mut found = Vec::new();
        for (notes, line) in self.items.lines(&household.notes) {
            found.extend(line.draft(household, &notes, &lists).map(|it| (notes, it)));
        }
        let shown = lists.holding(&found.iter().map(|(_, (item, _))| *item).collect::<Vec<_>>());
        for (notes, (_, mut draft)) in found {
            if let Some((_, Some(earlier))) =
                edited.iter().find(|(id, _)| *id == draft.id::<Item>())
            {
                notes.refuse(invalid(format!(
                    "Item {earlier} names the same list item. Put its changes together."
                )));
            }
            edited.push((draft.id(), notes.line()));
            let ops = rules::save(household, &notes, &mut draft);
            let item = draft.typed::<Item>().shown_beside(household, shown);
            let before = draft.before.clone().filter(|_| !ops.is_empty());
            let before = before.map(|row| Item::from(row).shown(household));
            items.push((plan.step(notes.line(), &item.name, ops), Edited { item, before }));
        }
        let list = household.lists.name_of(shown);
        Ok(plan.answer(|report| Updated { list, items: report.undoable(items) }))
    }
}

impl ShoppingUpdateItem {
    fn marking(&self) -> Option<bool> {
        self.done.said(self.amount.is_none() && self.note.is_none())
    }

    fn draft<'a>(
        &self,
        household: &Household,
        notes: &Diagnostics,
        lists: &'a Lists,
    ) -> Option<(&'a Item, Draft)> {
        let item = notes.check(lists.find(household, &self.item, self.marking()));
        let amount = notes.check(input::positive("amount", self.amount.as_ref()));
        let note = notes.check(Plain::optional("note", self.note.as_deref()));
        let (item, amount, note) = (item?, amount?, note?);
        let done = self.marking();
        if item.is_done && done.is_none() && self.done == Flag::MaybeFiller {
            notes.refuse(Code::CheckNeeded.because(format!(
                "{} is ticked off. To keep it so, send this change with done: true. \
                 Otherwise first send done: false with no other change.",
                item.name(household)
            )));
        }
        let mut draft = Draft::of(item);
        notes.check(match amount {
            Some(_) if self.each.is_some() && item.product.is_none() => {
                Err(invalid("each is only for an item that is a product. Put the size in note."))
            }
            Some(_) if let Some(had) = item.written_amount().filter(|_| self.unit.is_none() && note.is_none()) => {
                Err(Code::UnitNeeded.because(format!(
                    "That item's note says {had}. Give the amount's unit, or the new amount as note."
                )))
            }
            Some(_) if self.unit.is_none() && item.leads_with_a_figure() => {
                Err(invalid("That item's text begins with its amount. Remove it, and add it anew."))
            }
            Some(amount) => {
                let (unit, each) = (self.unit.as_deref(), self.each.as_deref());
                let given = Given { unit, each, ..Given::bare(amount) };
                amounts::assign(household, &mut draft, columns::AMOUNT.0, given)
            }
            None if self.unit.is_some() => Err(invalid("unit needs an amount.")),
            None if self.each.is_some() => Err(invalid("each needs an amount.")),
            None if done.is_none() && note.is_none() => {
                Err(invalid("Give done, amount or note."))
            }
            None => Ok(()),
        })?;
        if note.is_some() || amount.is_some() && item.written_amount().is_some() {
            let note = new_note(item, note.as_ref().map(Plain::as_str), amount.is_some());
            draft.set_raw(columns::NOTE.0, note.map(Cell::write).into());
        }
        draft.set(columns::DONE, done);
        draft.drop_idle_changes();
        Some((item, draft))
    }
}

/// A new amount, given as such or in the `note`, replaces one that the old note held.
fn new_note(item: &Item, note: Option<&str>, has_amount: bool) -> Option<String> {
    let name = item.product.is_none().then(|| item.text_parts().0);
    let kept = match note {
        Some(note) => {
            let keeps_amount = !has_amount && !note.lines().any(shopping::is_amount);
            Vec::from_iter(item.own_remarks(keeps_amount).filter(|it| !note.contains(it)))
        }
        None => Vec::from_iter(item.remark()?.lines().filter(|it| !shopping::is_amount(it))),
    };
    Some(Vec::from_iter(name.into_iter().chain(kept).chain(note)).join("\n"))
        .filter(|it| !it.is_empty())
}

#[cfg(test)]
#[path = "shopping_update_test.rs"]
mod tests;

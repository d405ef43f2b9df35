//! Ticking off what a purchase has bought.

use crate::grocy::DoneMark;
use crate::model::kinds::List;
use crate::model::shopping::{self, Goods, Item, Lists, Tick};
use crate::tools::prelude::*;

/// Where a call asks to tick off.
#[derive(Clone, Copy)]
pub struct Scope {
    list: Id<List>,
    is_named: bool,
}

impl Scope {
    pub fn of(household: &Household, tick_off: bool, list: Option<&str>) -> Result<Option<Self>> {
        match (tick_off, list) {
            (true, list) => Ok(Some(Self {
                list: shopping::list(household, list)?.id,
                is_named: list.is_some(),
            })),
            (false, Some(_)) => {
                Err(invalid("list only applies with tick_off: true. Set that, or leave list out."))
            }
            (false, None) => Ok(None),
        }
    }
}

/// The items that a purchase may tick off.
pub struct Ticking(Option<Lists>);

/// The ticks that a plan will make. It is flattened into the answer.
#[derive(Default, Serialize)]
pub struct Ticked {
    /// Each with the place of its line among those that were bought.
    #[serde(skip)]
    steps: Vec<(usize, StepId)>,
    list: Option<String>,
    still_open: Option<Listing>,
    also_ticked_on: Vec<String>,
}

#[derive(Serialize)]
struct StillOpen {
    id: Id<Item>,
    name: String,
    /// What is left, of an item that was bought in part.
    amount: Option<Exact>,
    unit: Option<String>,
    /// The same, where only the note can hold it.
    note: Option<String>,
}

impl Ticking {
    /// `items` are the open ones of all lists, and those that were ticked in the shop.
    pub fn new(scope: Option<Scope>, mut items: Vec<Item>) -> Self {
        Self(scope.map(|Scope { list, is_named }| {
            items.retain(|item| !is_named || item.list == list);
            Lists { chosen: list, is_named, items }
        }))
    }

    pub fn plan(&self, household: &Household, plan: &mut Plan, bought: &[Goods<'_>]) -> Ticked {
        let Some(lists) = &self.0 else { return Ticked::default() };
        let (ticks, mut steps) = (shopping::ticks(household, lists, bought), Vec::new());
        for Tick { line, before, after } in &ticks {
            let what = format!("tick off shopping item #{}", before.id);
            let is_whole = ticks.iter().filter(|it| it.before.id == before.id).count() == 1;
            let step = match after.is_done {
                true if is_whole => {
                    plan.step(None, what, [Op::MarkDone(DoneMark::Item, before.id.cast())])
                }
                true => plan.aside(None, what, Draft::of(before).with(columns::DONE, true).ops()),
                false => {
                    let mut lowered = Draft::of(before)
                        .with(columns::AMOUNT, after.amount)
                        .with(columns::NOTE, after.note.clone());
                    lowered.drop_idle_changes();
                    plan.aside(None, what, lowered.ops())
                }
            };
            steps.push((*line, step));
        }
        let touched: Vec<&Item> = ticks.iter().map(|it| &it.after).collect();
        let shown = lists.holding(&touched);
        let still_open = |item: &Item| {
            let now = touched.iter().rfind(|it| it.id == item.id);
            let written = now.and_then(|it| it.written_amount());
            let left = now.filter(|_| written.is_none()).map(|it| it.as_listed(household));
            (!now.map_or(item.is_done, |it| it.is_done)).then(|| StillOpen {
                id: item.id,
                name: text::clipped(&item.name(household), 80),
                amount: left.map(|(amount, _)| amount),
                unit: left.and_then(|(_, unit)| household.units.name_of(unit)),
                note: written,
            })
        };
        let others = household.lists.iter().filter(|list| list.id != shown);
        let others = others.filter(|list| touched.iter().any(|it| it.list == list.id));
        Ticked {
            steps,
            list: household.lists.name_of(shown),
            still_open: group(lists.on(shown).filter_map(still_open)),
            also_ticked_on: others.map(|list| list.name.clone()).collect(),
        }
    }
}

impl Ticked {
    pub fn unless_left_out(self, report: &Report) -> Self {
        if self.steps.iter().any(|(_, step)| report.is_left_out(*step)) {
            Self::default()
        } else {
            self
        }
    }

    /// The steps that the undo of that line takes back too. Lines count from 0.
    pub fn steps_of(&self, line: usize) -> impl Iterator<Item = StepId> {
        self.steps.iter().filter(move |(buyer, _)| *buyer == line).map(|(_, step)| *step)
    }
}

#[cfg(test)]
#[path = "ticking_test.rs"]
mod tests;

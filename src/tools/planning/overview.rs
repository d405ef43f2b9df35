use crate::tools::chores::schedule::Duty;
use crate::tools::household::system;
use crate::tools::page::group_within;
use crate::tools::prelude::*;
use crate::tools::recipes::{Meal, recipes};
use crate::tools::stock::Shelf;
use crate::tools::stock::status::{self, Horizon, Status};

/// Shared among the groups that have anything to say.
const CHARACTERS: usize = 15_000;

#[derive(Deserialize, JsonSchema)]
pub struct Overview {
    from: Option<String>,
    to: Option<String>,
    #[serde(default)]
    include: Vec<Area>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Area {
    Stock,
    Chores,
    Tasks,
    Batteries,
    Meals,
}

impl Tool for Overview {
    const NAME: &'static str = "overview";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "What needs attention today, or in a date range. \
        Expired, overdue, due soon and low stock; chores, tasks and batteries by next date; the meal plan. \
        from, to: YYYY-MM-DD, tomorrow, +7d, weekday. A group left out is empty; if has_more, use stock_list or record_list.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let clock = call.clock().await?;
        let (from, to) = clock.range(self.from.as_deref(), self.to.as_deref(), 0)?;
        let duties = |area, duty| self.if_included(area, duties(call, duty, clock, to));
        together!(
            stock = self.if_included(Area::Stock, stock(call, clock, to)),
            chores = duties(Area::Chores, Duty::Chore),
            tasks = duties(Area::Tasks, Duty::Task),
            batteries = duties(Area::Batteries, Duty::Battery),
            meals = self.if_included(Area::Meals, meals(call, from, to)),
        );
        let [expired, overdue, due_soon, low] = stock;
        let filled = [&expired, &overdue, &due_soon, &low, &chores, &tasks, &batteries, &meals]
            .iter()
            .filter(|rows| !rows.is_empty())
            .count();
        let group = |rows: Vec<Value>| group_within(CHARACTERS / filled.max(1), rows);
        Ok(json!({
            "from": from.to_string(),
            "to": (to != from).then(|| to.to_string()),
            "stock": {"expired": group(expired), "overdue": group(overdue), "due_soon": group(due_soon), "low": group(low)},
            "chores": group(chores),
            "tasks": group(tasks),
            "batteries": group(batteries),
            "meals": group(meals),
        }))
    }
}

impl Overview {
    async fn if_included<T: Default>(
        &self,
        area: Area,
        read: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if self.include.is_empty() || self.include.contains(&area) {
            read.await
        } else {
            Ok(T::default())
        }
    }
}

async fn stock(call: &Call, clock: &Clock, to: Date) -> Result<[Vec<Value>; 4]> {
    together!(
        products = call.products(),
        units = call.units(),
        shelf = Shelf::whole(call),
        days = system::due_soon_days(&call.grocy)
    );
    let horizon = Horizon { today: clock.today(), soon: clock.in_days(days).max(to) };
    let due = |status: Status| {
        let mut rows = Vec::new();
        for product in products.iter().filter(|product| product.is_current) {
            let entries: Vec<_> = shelf
                .entries(product.id)
                .filter(|entry| status.covers(product, entry, horizon))
                .collect();
            let Some(due) = entries.iter().filter_map(|entry| entry.due).min() else { continue };
            let facts = json!({
                "amount": figure(entries.iter().map(|entry| entry.amount).sum()),
                "unit": units.name_of(product.stock_unit),
                "due": due.to_string(),
                "entry": if let [only] = entries.as_slice() { Some(only.id) } else { None },
            });
            rows.push((due, joined(product.brief(), facts)));
        }
        rows.sort_by_key(|(due, _)| *due);
        rows.into_iter().map(|(_, row)| row).collect()
    };
    let low = status::low(call, &shelf).await?.into_iter().map(|low| {
        joined(low.product.brief(), json!({"amount": figure(low.amount), "unit": units.name_of(low.product.stock_unit), "missing": figure(low.missing)}))
    });
    Ok([due(Status::Expired), due(Status::Overdue), due(Status::DueSoon), low.collect()])
}

async fn duties(call: &Call, duty: Duty, clock: &Clock, to: Date) -> Result<Vec<Value>> {
    let mut schedule = duty.schedule(call).await?;
    // A task with no date is always there to be done; a chore with none is done at will.
    schedule.retain(|due| {
        due.next.map_or(duty == Duty::Task, |next| next.date() <= to.max(clock.in_days(-1)))
    });
    schedule.sort_by_key(|due| (due.next.is_none(), due.next));
    let shown = schedule.into_iter().map(|due| {
        let is_overdue = due.next.is_some_and(|next| next.date() < clock.today());
        json!({"id": due.id, "name": due.name, "due": due.next.map(dates::shown_moment), "overdue": when_true(is_overdue), "assigned_to": due.assignee})
    });
    Ok(shown.collect())
}

async fn meals(call: &Call, from: Date, to: Date) -> Result<Vec<Value>> {
    let (meals, mut shown) = (Meal::between(call, from, to).await?, Vec::new());
    if !meals.is_empty() {
        let recipes = recipes(call).await?;
        for meal in &meals {
            shown.push(meal.shown(call, &recipes).await?);
        }
    }
    Ok(shown)
}

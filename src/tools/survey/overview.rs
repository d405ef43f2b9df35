use crate::grocy::{Allowance, read_any};
use crate::model::Features;
use crate::model::chores::{Due, Duty, DutyKind};
use crate::model::forecast::{RunOut, Usage};
use crate::model::habits::Habits;
use crate::model::kitchen::Meal;
use crate::model::stock::Entry;
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::tools::prelude::*;
use crate::values::Period;

/// Shared among the groups that have anything to say.
const CHARACTERS: usize = 14_200;
/// As many as a person will go and look at.
const MOST_DOUBTS: usize = 5;

const WEEK: i64 = 7;

#[derive(Deserialize, JsonSchema)]
pub struct Overview {
    /// A date, +7d or friday.
    from: Option<String>,
    /// A date, +7d or friday.
    to: Option<String>,
    /// Only these parts.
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

impl Area {
    fn is_on(self, features: &Features) -> bool {
        match self {
            Self::Stock => features.has("stock"),
            Self::Chores => features.has("chores"),
            Self::Tasks => features.has("tasks"),
            Self::Batteries => features.has("batteries"),
            Self::Meals => features.has("recipes") && features.has("recipes_mealplan"),
        }
    }
}

pub struct Data {
    from: Date,
    to: Date,
    stock: Option<(Usage, Shelf)>,
    suspects: (Shelf, Habits),
    chores: Vec<Due>,
    tasks: Vec<Due>,
    batteries: Vec<Due>,
    meals: Vec<Meal>,
}

#[derive(Serialize)]
pub struct Attention {
    from: Date,
    to: Option<Date>,
    stock: Stock,
    chores: Option<Listing>,
    tasks: Option<Listing>,
    batteries: Option<Listing>,
    meals: Option<Listing>,
}

#[derive(Serialize)]
struct Stock {
    expired: Option<Listing>,
    overdue: Option<Listing>,
    due_soon: Option<Listing>,
    low: Option<Listing>,
    running_out: Option<Listing>,
    /// An estimate, for a person to confirm.
    doubtful: Option<Listing>,
}

#[derive(Serialize)]
struct StockLine {
    #[serde(flatten)]
    stock: Measured,
    due: Option<Date>,
    entry: Option<Id<Entry>>,
    missing: Option<Exact>,
    #[serde(flatten)]
    run_out: Option<RunOut>,
}

#[derive(Serialize)]
struct DutyLine {
    id: Id<Duty>,
    name: String,
    due: Option<String>,
    overdue: Option<bool>,
    assigned_to: Option<Brief>,
}

impl ReadTool for Overview {
    const NAME: &'static str = "overview";
    const DESCRIPTION: &'static str = "What needs attention today, or in a date range. \
        Stock that is expired, due, low, running out or probably gone; chores, tasks, batteries, meals.";
    type Data = Data;
    type Answer = Attention;

    async fn load(&self, grocy: Loader<'_>) -> Result<(Household, Data)> {
        let asks_for_stock = self.asks_for(Area::Stock);
        let tables = Vec::from_iter(asks_for_stock.then_some(&catalog::PRODUCTS));
        together!(
            shelf = read_if(asks_for_stock, grocy.whole_shelf()),
            household = grocy.household(&tables),
        );
        let (clock, areas) = (&household.clock, self.areas(&household));
        let Period { from, to } = clock.days_ahead(self.from.as_deref(), self.to.as_deref(), 0)?;
        let (today, week) = (clock.today(), to.max(clock.in_days(WEEK)));
        let (has_stock, has_meals) = (areas.contains(&Area::Stock), areas.contains(&Area::Meals));
        let sections = Vec::from_iter(has_meals.then_some(&catalog::SECTIONS));
        let schedule = |area, kind| read_if(areas.contains(&area), grocy.schedule(kind));
        let gone = async { grocy.recently_gone(today, week, Allowance::USUAL).await.map(Some) };
        let suspects = has_stock.then(|| grocy.habits_of_suspects(&household, &shelf));
        together!(
            gone = read_if(has_stock, gone),
            suspects = read_any(suspects),
            _sections = grocy.add_tables(&mut household, &sections),
            chores = schedule(Area::Chores, DutyKind::Chore),
            tasks = schedule(Area::Tasks, DutyKind::Task),
            batteries = schedule(Area::Batteries, DutyKind::Battery),
            meals = read_if(has_meals, grocy.meals_between(from, to)),
        );
        let usage = gone.map(|gone| grocy.usage_of_the_scarce(&household, &shelf, &gone));
        together!(usage = read_any(usage), _dishes = grocy.add_dishes(&mut household, &meals));
        let (stock, suspects) = (usage.map(|it| (it, shelf)), suspects.unwrap_or_default());
        Ok((household, Data { from, to, stock, suspects, chores, tasks, batteries, meals }))
    }

    fn answer(&self, household: &Household, data: Data) -> Result<Attention> {
        let Data { from, to, stock, suspects: (suspects, habits), chores, tasks, batteries, meals } =
            data;
        let mut doubts = habits.doubts(household, &suspects, |_, _| true);
        let has_more = doubts.drain(doubts.len().min(MOST_DOUBTS)..).count() > 0;
        let doubtful = group(doubts.into_iter().map(|it| it.shown(household)))
            .map(|it| it.with_more(has_more));
        let [chores, tasks, batteries] =
            [(DutyKind::Chore, chores), (DutyKind::Task, tasks), (DutyKind::Battery, batteries)]
                .map(|(kind, schedule)| duty_lines(kind, schedule, household.clock.today(), to));
        let meals: Vec<_> = meals.iter().map(|meal| meal.shown(household)).collect();
        let others = [chores.len(), tasks.len(), batteries.len(), meals.len()];
        let is_rough = stock.as_ref().is_some_and(|(usage, _)| usage.is_rough);
        if is_rough {
            household
                .notes
                .warn("running_out is a quick estimate here. report run_out has the full one.");
        }
        let stock = stock
            .map(|(usage, shelf)| stock_lines(household, &shelf, &usage, to))
            .unwrap_or_default();
        let sizes = stock.iter().map(Vec::len).chain(others);
        let room = CHARACTERS / sizes.filter(|size| *size > 0).count().max(1);
        let [expired, overdue, due_soon, low, running_out] =
            stock.map(|lines| group_within(room, lines));
        let running_out = running_out.map(|listing| listing.with_more(is_rough));
        let [chores, tasks, batteries] =
            [chores, tasks, batteries].map(|lines| group_within(room, lines));
        let (stock, meals) = (
            Stock { expired, overdue, due_soon, low, running_out, doubtful },
            group_within(room, meals),
        );
        Ok(Attention {
            from,
            to: (to != from).then_some(to),
            stock,
            chores,
            tasks,
            batteries,
            meals,
        })
    }
}

impl Overview {
    fn asks_for(&self, area: Area) -> bool {
        self.include.is_empty() || self.include.contains(&area)
    }

    /// Those asked for that this Grocy has switched on.
    fn areas(&self, household: &Household) -> Vec<Area> {
        let mut areas = vec![Area::Stock, Area::Chores, Area::Tasks, Area::Batteries, Area::Meals];
        areas.retain(|area| area.is_on(&household.features) && self.asks_for(*area));
        if self.include.iter().any(|area| !areas.contains(area)) {
            household.notes.warn("What this Grocy has switched off is left out.");
        }
        areas
    }
}

/// What is there, and will be used up by that day.
fn running_out(household: &Household, shelf: &Shelf, usage: &Usage, day: Date) -> Vec<StockLine> {
    let forecasts =
        usage.forecasts(household, shelf).into_iter().filter(|it| !it.usable().is_zero());
    let lines = forecasts.filter_map(|it| {
        let run_out = Some(it.run_out().ok().filter(|it| it.runs_out <= day)?);
        let stock = Measured::new(household, it.product.id, it.stock);
        Some(StockLine { stock, due: None, entry: None, missing: None, run_out })
    });
    let mut lines: Vec<StockLine> = lines.collect();
    lines.sort_by_key(|line| line.run_out.map(|it| it.runs_out));
    lines
}

/// What is expired, overdue, due soon, low and running out.
fn stock_lines(
    household: &Household,
    shelf: &Shelf,
    usage: &Usage,
    to: Date,
) -> [Vec<StockLine>; 5] {
    let (usual, week) = (Horizon::of(household), to.max(household.clock.in_days(WEEK)));
    let horizon = Horizon { soon: usual.soon.max(to), ..usual };
    let lines = |wanted: Freshness| {
        let by_date = |product: &Product| {
            let entries = shelf.entries(product.id);
            let mut entries: Vec<_> =
                entries.filter(|it| horizon.freshness(product, it) == wanted).collect();
            entries.sort_by_key(|entry| entry.due);
            let line = |entries: &[&Entry]| StockLine {
                due: entries.first().and_then(|entry| entry.due),
                stock: Measured::new(
                    household,
                    product.id,
                    entries.iter().map(|it| it.amount).sum(),
                ),
                entry: if let [only] = entries { Some(only.id) } else { None },
                missing: None,
                run_out: None,
            };
            Vec::from_iter(entries.chunk_by(|one, other| one.due == other.due).map(line))
        };
        let mut lines: Vec<StockLine> = household.products.current().flat_map(by_date).collect();
        // With due dates switched off, Grocy's pages book everything as due at once.
        lines.retain(|_| !household.features.ignores_due_dates);
        lines.sort_by_key(|line| line.due);
        lines
    };
    let low = status::low(household, shelf).into_iter().map(|low| StockLine {
        stock: Measured::new(household, low.product.id, low.amount),
        due: None,
        entry: None,
        missing: Some(low.missing),
        run_out: None,
    });
    [
        lines(Freshness::Expired),
        lines(Freshness::Overdue),
        lines(Freshness::DueSoon),
        low.collect(),
        running_out(household, shelf, usage, week),
    ]
}

fn duty_lines(kind: DutyKind, mut schedule: Vec<Due>, today: Date, to: Date) -> Vec<DutyLine> {
    // A task with no date is always there to be done; a chore with none is done at will.
    schedule.retain(|due| {
        due.next.map_or(kind == DutyKind::Task, |next| next.date() <= to || next.date() < today)
    });
    schedule.sort_by_key(|due| (due.next.is_none(), due.next));
    let line = |due: Due| DutyLine {
        id: due.id,
        name: due.name,
        due: due.next.map(dates::shown_moment),
        overdue: when_true(due.next.is_some_and(|next| next.date() < today)),
        assigned_to: due.assignee,
    };
    schedule.into_iter().map(line).collect()
}

#[cfg(test)]
#[path = "overview_test.rs"]
mod tests;

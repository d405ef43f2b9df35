use super::watched_stock::{Front, Watched};
use crate::model::Features;
use crate::model::chores::{Due, Duty, DutyKind};
use crate::model::forecast::{RunOut, Usage};
use crate::model::stock::Entry;
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::tools::prelude::*;

/// Shared among the groups that have anything to say.
const CHARACTERS: usize = 15_000;
const SHORTEST_LINE: usize = 60;
const WEEK: i64 = 7;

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
        Stock that is expired, due, low or running out; chores, tasks, batteries, meals. from, to: a date, +7d, friday.";
    type Answer = Attention;

    async fn read(&self, home: &mut Home<'_>) -> Result<Attention> {
        let (grocy, asks_for_stock) = (home.grocy, self.asks_for(Area::Stock));
        let look = |master: &Master| {
            [&master.clock as &dyn Demand, &master.features].into_iter().for_each(Demand::want);
            if asks_for_stock {
                master.settings.due_soon_days.want();
            }
        };
        let front =
            async { if asks_for_stock { Front::read(grocy).await.map(Some) } else { Ok(None) } };
        together!(_read = home.look(look), front = front);
        let (from, to) =
            home.work_out(|it| it.clock.range(self.from.as_deref(), self.to.as_deref(), 0)).await?;
        let (today, areas) = (home.master().clock.today(), self.areas(home.master()));
        let front = front.filter(|_| areas.contains(&Area::Stock));
        if !front.as_ref().is_some_and(Front::is_of_a_small_household) {
            home.narrow();
        }
        let week = to.max(home.master().clock.in_days(WEEK));
        let front = front.map(|front| (front, horizon(home.master(), to)));
        let look = |master: &Master| {
            if areas.contains(&Area::Stock) {
                master.units.want();
                master.products.at_hand();
            }
        };
        let survey = async {
            let Some((front, horizon)) = front else { return Ok(None) };
            Result::Ok(Some((front.survey(grocy, horizon, week).await?, horizon)))
        };
        let duties = async |area, kind| {
            Result::Ok(duty_lines(
                kind,
                if_among(&areas, area, grocy.schedule(kind)).await?,
                today,
                to,
            ))
        };
        together!(
            survey = survey,
            _read = home.look(look),
            chores = duties(Area::Chores, DutyKind::Chore),
            tasks = duties(Area::Tasks, DutyKind::Task),
            batteries = duties(Area::Batteries, DutyKind::Battery),
            meals = if_among(&areas, Area::Meals, grocy.meals_between(from, to)),
        );
        let planned = |master: &Master| meals.iter().map(|it| it.shown(master)).collect::<Vec<_>>();
        let others = [chores.len(), tasks.len(), batteries.len(), meals.len()];
        let other_groups = others.iter().filter(|it| **it > 0).count();
        let most = |groups: usize| CHARACTERS / SHORTEST_LINE / (groups + other_groups) + 1;
        let watched = match survey {
            Some((survey, horizon)) => {
                Some(survey.complete(home, (horizon, &most), |it| drop(planned(it))).await?)
            }
            None => None,
        };
        let lines = |master: &mut Master| {
            let stock = watched.as_ref().map(|it| stock_lines(master, it, to, week));
            Ok((stock.unwrap_or_default(), planned(master)))
        };
        let (stock, meals) = home.work_out(lines).await?;
        if watched.is_some_and(|it| it.usage.is_rough) {
            home.notes()
                .warn("running_out is a quick estimate here. report run_out has the full one.");
        }
        let sizes = stock.iter().map(Vec::len).chain(others);
        let room = CHARACTERS / sizes.filter(|size| *size > 0).count().max(1);
        let [expired, overdue, due_soon, low, running_out] =
            stock.map(|lines| group_within(room, lines));
        let [chores, tasks, batteries] =
            [chores, tasks, batteries].map(|lines| group_within(room, lines));
        let (stock, meals) =
            (Stock { expired, overdue, due_soon, low, running_out }, group_within(room, meals));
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
    fn areas(&self, master: &Master) -> Vec<Area> {
        let mut areas = vec![Area::Stock, Area::Chores, Area::Tasks, Area::Batteries, Area::Meals];
        areas.retain(|area| area.is_on(&master.features) && self.asks_for(*area));
        if self.include.iter().any(|area| !areas.contains(area)) {
            master.notes.warn("What this Grocy has switched off is left out.");
        }
        areas
    }
}

async fn if_among<T: Default>(
    areas: &[Area],
    area: Area,
    read: impl Future<Output = Result<T>>,
) -> Result<T> {
    if areas.contains(&area) { read.await } else { Ok(T::default()) }
}

/// What is there, and will be used up by that day.
fn running_out(master: &Master, shelf: &Shelf, usage: &Usage, day: Date) -> Vec<StockLine> {
    let forecasts = usage.forecasts(master, shelf).into_iter().filter(|it| !it.usable().is_zero());
    let lines = forecasts.filter_map(|it| {
        let run_out = Some(it.run_out().ok().filter(|it| it.runs_out <= day)?);
        let stock = Measured::new(master, it.product.id, it.stock);
        Some(StockLine { stock, due: None, entry: None, missing: None, run_out })
    });
    let mut lines: Vec<StockLine> = lines.collect();
    lines.order_by(|line| line.run_out.map(|it| it.runs_out));
    lines
}

fn horizon(master: &Master, to: Date) -> Horizon {
    let horizon = Horizon::of(master);
    Horizon { soon: horizon.soon.max(to), ..horizon }
}

/// What is expired, overdue, due soon, low and running out.
fn stock_lines(master: &Master, watched: &Watched, to: Date, week: Date) -> [Vec<StockLine>; 5] {
    let (Watched { due, shelf, usage }, horizon) = (watched, horizon(master, to));
    let lines = |wanted: Freshness| {
        let line = |product: &Product| {
            let entries: Vec<_> = due
                .entries(product.id)
                .filter(|it| horizon.freshness(product, it) == wanted)
                .collect();
            Some(StockLine {
                due: Some(entries.iter().filter_map(|entry| entry.due).min()?),
                stock: Measured::new(
                    master,
                    product.id,
                    entries.iter().map(|entry| entry.amount).sum(),
                ),
                entry: if let [only] = entries.as_slice() { Some(only.id) } else { None },
                missing: None,
                run_out: None,
            })
        };
        let mut lines: Vec<StockLine> =
            master.products.at_hand().current().filter_map(line).collect();
        // With due dates switched off, Grocy's pages book everything as due at once.
        lines.retain(|_| !master.features.ignores_due_dates);
        lines.order_by(|line| line.due);
        lines
    };
    let low = status::low(master, shelf).into_iter().map(|low| StockLine {
        stock: Measured::new(master, low.product.id, low.amount),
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
        running_out(master, shelf, usage, week),
    ]
}

fn duty_lines(kind: DutyKind, mut schedule: Vec<Due>, today: Date, to: Date) -> Vec<DutyLine> {
    // A task with no date is always there to be done; a chore with none is done at will.
    schedule.retain(|due| {
        due.next.map_or(kind == DutyKind::Task, |next| next.date() <= to || next.date() < today)
    });
    schedule.order_by(|due| (due.next.is_none(), due.next));
    let line = |due: Due| DutyLine {
        id: due.id,
        name: due.name,
        due: due.next.map(dates::shown_moment),
        overdue: when_true(due.next.is_some_and(|next| next.date() < today)),
        assigned_to: due.assignee,
    };
    schedule.into_iter().map(line).collect()
}

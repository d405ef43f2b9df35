use crate::model::chores::{Due, Duty, DutyKind};
use crate::model::stock::Entry;
use crate::model::stock::status::{self, Freshness, Horizon};
use crate::tools::prelude::*;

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
}

#[derive(Serialize)]
struct StockLine {
    #[serde(flatten)]
    stock: Measured,
    due: Option<Date>,
    entry: Option<Id<Entry>>,
    missing: Option<Exact>,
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
        Expired, overdue, due soon and low stock; chores, tasks and batteries by next date; the meal plan. \
        from, to: YYYY-MM-DD, tomorrow, +7d, weekday. A group left out is empty.";
    type Answer = Attention;

    async fn read(&self, home: &mut Home<'_>) -> Result<Attention> {
        let (from, to) =
            home.work_out(|it| it.clock.range(self.from.as_deref(), self.to.as_deref(), 0)).await?;
        let (grocy, today) = (home.grocy, home.master().clock.today());
        let duties = async |area, kind| {
            Result::Ok(duty_lines(
                kind,
                self.if_included(area, grocy.schedule(kind)).await?,
                today,
                to,
            ))
        };
        together!(
            _read = self.if_included(
                Area::Stock,
                home.read(|it| [&it.products, &it.units, &it.due_soon_days])
            ),
            shelf = self.if_included(Area::Stock, async { grocy.whole_shelf().await.map(Some) }),
            chores = duties(Area::Chores, DutyKind::Chore),
            tasks = duties(Area::Tasks, DutyKind::Task),
            batteries = duties(Area::Batteries, DutyKind::Battery),
            meals = self.if_included(Area::Meals, grocy.meals_between(from, to)),
        );
        let lines = |master: &mut Master| {
            let stock =
                shelf.as_ref().map(|shelf| stock_lines(master, shelf, to)).unwrap_or_default();
            Ok((stock, meals.iter().map(|meal| meal.shown(master)).collect::<Vec<_>>()))
        };
        let (stock, meals) = home.work_out(lines).await?;
        let sizes = stock.iter().map(Vec::len).chain([
            chores.len(),
            tasks.len(),
            batteries.len(),
            meals.len(),
        ]);
        let room = CHARACTERS / sizes.filter(|size| *size > 0).count().max(1);
        let [expired, overdue, due_soon, low] = stock.map(|lines| group_within(room, lines));
        let [chores, tasks, batteries] =
            [chores, tasks, batteries].map(|lines| group_within(room, lines));
        let (stock, meals) = (Stock { expired, overdue, due_soon, low }, group_within(room, meals));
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

/// What is expired, overdue, due soon and low.
fn stock_lines(master: &Master, shelf: &Shelf, to: Date) -> [Vec<StockLine>; 4] {
    let horizon = Horizon::of(master);
    let horizon = Horizon { soon: horizon.soon.max(to), ..horizon };
    let lines = |wanted: Freshness| {
        let line = |product: &Product| {
            let entries: Vec<_> = shelf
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
            })
        };
        let mut lines: Vec<StockLine> = master.products.current().filter_map(line).collect();
        lines.sort_by_key(|line| line.due);
        lines
    };
    let low = status::low(master, shelf).into_iter().map(|low| StockLine {
        stock: Measured::new(master, low.product.id, low.amount),
        due: None,
        entry: None,
        missing: Some(low.missing),
    });
    [lines(Freshness::Expired), lines(Freshness::Overdue), lines(Freshness::DueSoon), low.collect()]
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

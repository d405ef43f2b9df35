//! The household's dates as iCalendar. Grocy's own feed is not used: it has no date range, holds
//! the instance's address, changes its UIDs on every call and fails whole on one bad date.

use std::collections::BTreeMap;

use ics::parameters::Value as ValueType;
use ics::properties::{DtStart, Summary};
use ics::{Event, ICalendar, escape_text};
use jiff::civil::DateTime;

use crate::model::chores::{Due, DutyKind};
use crate::model::kitchen::Meal;
use crate::tools::prelude::*;

/// A key that stays the same between exports, a start and a title.
type Dated = (String, DateTime, String);

pub struct Dates {
    shelf: Shelf,
    chores: Vec<Due>,
    tasks: Vec<Due>,
    batteries: Vec<Due>,
    meals: Vec<Meal>,
}

impl Dates {
    pub async fn load(
        grocy: Loader<'_>,
        household: &mut Household,
        (from, to): (Date, Date),
    ) -> Result<Self> {
        together!(
            _tables = grocy.add_tables(household, &[&catalog::PRODUCTS, &catalog::SECTIONS]),
            shelf = grocy.whole_shelf(),
            chores = grocy.schedule(DutyKind::Chore),
            tasks = grocy.schedule(DutyKind::Task),
            batteries = grocy.schedule(DutyKind::Battery),
            meals = grocy.meals_between(from, to),
        );
        grocy.add_dishes(household, &meals).await?;
        Ok(Self { shelf, chores, tasks, batteries, meals })
    }
}

pub fn write(household: &Household, loaded: Dates, (from, to): (Date, Date)) -> String {
    let Dates { shelf, chores, tasks, batteries, meals } = loaded;
    let mut dates = of_stock(household, &shelf);
    for (kind, schedule) in [("Chore", chores), ("Task", tasks), ("Charge", batteries)] {
        dates.extend(schedule.iter().filter_map(|due| of_duty(kind, due)));
    }
    dates.extend(meals.iter().filter_map(|it| of_meal(household, it)));
    let clock = &household.clock;
    let in_utc = |moment: DateTime| {
        clock.zone.to_timestamp(moment).unwrap_or_default().strftime("%Y%m%dT%H%M%SZ").to_string()
    };
    let mut calendar = ICalendar::new("2.0", format!("-//{}//EN", crate::PROGRAM));
    dates.retain(|(_, start, _)| (from..=to).contains(&start.date()));
    dates.sort_by_key(|(_, start, _)| *start);
    for (key, start, title) in dates {
        // Stamped with the day alone, so that the parts of a long export fit together.
        let mut event =
            Event::new(format!("{key}@{}", crate::PROGRAM), in_utc(clock.today().into()));
        if dates::is_whole_day(start) {
            let mut day = DtStart::new(start.strftime("%Y%m%d").to_string());
            day.add(ValueType::DATE);
            event.push(day);
        } else {
            event.push(DtStart::new(in_utc(start)));
        }
        event.push(Summary::new(escape_text(title)));
        calendar.add_event(event);
    }
    calendar.to_string()
}

fn of_stock(household: &Household, shelf: &Shelf) -> Vec<Dated> {
    let mut dates = Vec::new();
    for product in household.products.current() {
        let mut amounts: BTreeMap<Date, Exact> = BTreeMap::new();
        for entry in shelf.entries(product.id) {
            if let Some(due) = entry.due.filter(|due| *due != dates::NEVER) {
                *amounts.entry(due).or_default() += entry.amount;
            }
        }
        dates.extend(amounts.into_iter().map(|(due, amount)| {
            let title = format!(
                "Due: {} ({})",
                product.name,
                household.units.spell(amount, product.stock_unit)
            );
            (format!("stock-{}-{due}", product.id), due.into(), title)
        }));
    }
    dates
}

fn of_duty(kind: &str, due: &Due) -> Option<Dated> {
    let person =
        due.assignee.as_ref().map(|person| format!(" ({})", person.name)).unwrap_or_default();
    Some((
        format!("{}-{}", kind.to_lowercase(), due.id),
        due.next?,
        format!("{kind}: {}{person}", due.name),
    ))
}

fn of_meal(household: &Household, meal: &Meal) -> Option<Dated> {
    let section = household.sections.name_of(meal.section).unwrap_or_else(|| "Meal".into());
    Some((
        format!("meal-{}", meal.id),
        meal.day?.into(),
        format!("{section}: {}", meal.name(household)),
    ))
}

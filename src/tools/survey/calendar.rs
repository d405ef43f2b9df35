//! The household's dates as iCalendar. Grocy's own feed is not used: it has no date range, holds
//! the instance's address, changes its UIDs on every call and fails whole on one bad date.

use std::collections::BTreeMap;

use icalendar::{Calendar, Component, Event, Property, ValueType};
use jiff::civil::DateTime;

use crate::model::chores::{Due, DutyKind};
use crate::model::kitchen::Meal;
use crate::tools::prelude::*;

/// A key that stays the same between exports, a start and a title.
type Dated = (String, DateTime, String);

/// A calendar must have a component, and this one shows nothing.
const EMPTY_END: &str = "BEGIN:VTIMEZONE\r\nTZID:UTC\r\nBEGIN:STANDARD\r\nDTSTART:19700101T000000\r\n\
    TZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nEND:VCALENDAR";

#[derive(Default)]
pub struct Dates {
    shelf: Shelf,
    chores: Vec<Due>,
    tasks: Vec<Due>,
    batteries: Vec<Due>,
    meals: Vec<Meal>,
    /// Keeps the UIDs of two households apart in one calendar.
    instance: String,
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
        Ok(Self { shelf, chores, tasks, batteries, meals, instance: grocy.instance_mark() })
    }
}

pub fn write(household: &Household, loaded: Dates, (from, to): (Date, Date)) -> String {
    let Dates { shelf, chores, tasks, batteries, meals, instance } = loaded;
    let mut dates = of_stock(household, &shelf);
    for (kind, schedule) in [("Chore", chores), ("Task", tasks), ("Charge", batteries)] {
        dates.extend(schedule.iter().filter_map(|due| of_duty(kind, due)));
    }
    dates.extend(meals.iter().filter_map(|it| of_meal(household, it)));
    let clock = &household.clock;
    let in_utc = |moment: DateTime| {
        clock.zone.to_timestamp(moment).unwrap_or_default().strftime("%Y%m%dT%H%M%SZ").to_string()
    };
    let mut calendar = Calendar::empty();
    calendar.append_property(("VERSION", "2.0"));
    calendar.append_property(Property::new("PRODID", format!("-//{}//EN", crate::PROGRAM)));
    dates.retain(|(_, start, _)| (from..=to).contains(&start.date()));
    dates.sort_by_key(|(_, start, _)| *start);
    if dates.is_empty() {
        return calendar.to_string().replace("END:VCALENDAR", EMPTY_END);
    }
    for (key, start, title) in dates {
        // The crate escapes line feeds, but would let a carriage return break the line.
        let title = title.replace("\r\n", "\n").replace('\r', "\n");
        let mut event = Event::new();
        event.uid(&format!("{key}-{instance}@{}", crate::PROGRAM)).summary(&title);
        // Stamped with the day alone, so that the parts of a long export fit together.
        event.add_property("DTSTAMP", in_utc(clock.today().into()));
        if dates::is_whole_day(start) {
            let mut day = Property::new("DTSTART", start.strftime("%Y%m%d").to_string());
            event.append_property(day.append_parameter(ValueType::Date).done());
        } else {
            event.add_property("DTSTART", in_utc(start));
        }
        calendar.push(event);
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

#[cfg(test)]
#[path = "calendar_test.rs"]
mod tests;

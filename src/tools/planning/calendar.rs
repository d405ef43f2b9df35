//! The household's dates as iCalendar. Grocy's own feed is not used: it has no date range, holds
//! the instance's address, changes its UIDs on every call and fails whole on one bad date.

use std::collections::BTreeMap;

use ics::parameters::Value as ValueType;
use ics::properties::{DtStart, Summary};
use ics::{Event, ICalendar, escape_text};
use jiff::civil::DateTime;

use crate::tools::chores::schedule::Duty;
use crate::tools::prelude::*;
use crate::tools::recipes::{Meal, recipes};
use crate::tools::stock::Shelf;

pub async fn write(call: &Call, clock: &Clock, from: Date, to: Date) -> Result<String> {
    let in_utc = |moment: DateTime| {
        clock.zone.to_timestamp(moment).unwrap_or_default().strftime("%Y%m%dT%H%M%SZ").to_string()
    };
    let mut calendar = ICalendar::new("2.0", format!("-//{}//EN", crate::PROGRAM));
    let mut dates = dates(call, from, to).await?;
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
    Ok(calendar.to_string())
}

/// Each with a key that stays the same between exports.
async fn dates(call: &Call, from: Date, to: Date) -> Result<Vec<(String, DateTime, String)>> {
    together!(
        products = call.products(),
        units = call.units(),
        shelf = Shelf::whole(call),
        chores = Duty::Chore.schedule(call),
        tasks = Duty::Task.schedule(call),
        batteries = Duty::Battery.schedule(call),
        meals = Meal::between(call, from, to),
        recipes = recipes(call),
    );
    let mut dates = Vec::new();
    for product in products.iter().filter(|product| product.is_current) {
        let mut amounts: BTreeMap<Date, Decimal> = BTreeMap::new();
        for (due, entry) in shelf
            .entries(product.id)
            .filter_map(|entry| Some((entry.due.filter(|due| *due != dates::NEVER)?, entry)))
        {
            *amounts.entry(due).or_default() += entry.amount;
        }
        for (due, amount) in amounts {
            dates.push((
                format!("stock-{}-{due}", product.id),
                due.into(),
                format!("Due: {} ({})", product.name, units.spell(amount, product.stock_unit)),
            ));
        }
    }
    for (kind, schedule) in [("Chore", chores), ("Task", tasks), ("Charge", batteries)] {
        for due in schedule {
            let person = due
                .assignee
                .as_ref()
                .and_then(|person| Some(format!(" ({})", person.get("name")?.as_str()?)));
            let title = format!("{kind}: {}{}", due.name, person.unwrap_or_default());
            dates.extend(
                due.next.map(|next| (format!("{}-{}", kind.to_lowercase(), due.id), next, title)),
            );
        }
    }
    for meal in &meals {
        let section = if meal.section.is_some() {
            call.sections().await?.name_of(meal.section)
        } else {
            None
        };
        let title = format!(
            "{}: {}",
            section.as_deref().unwrap_or("Meal"),
            meal.name(call, &recipes).await?
        );
        dates.extend(meal.day.map(|day| (format!("meal-{}", meal.id), day.into(), title)));
    }
    Ok(dates)
}

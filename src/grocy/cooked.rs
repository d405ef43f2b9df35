//! When each recipe was last on the table.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::columns::{BOOKED_AT, DAY, RECIPE};
use super::{Loader, together};
use crate::catalog::{self, routes::stock_journal};
use crate::model::kitchen::{Meal, Recipe};
use crate::model::stock::Booking;
use crate::problem::Result;
use crate::values::Id;
use crate::values::dates::days_between;

/// How late a meal may be booked and still count as that meal.
const BOOKED_WITHIN_DAYS: i64 = 14;

#[derive(Default)]
pub struct Served {
    booked: BTreeSet<Date>,
    done: BTreeSet<Date>,
    /// The last day up to today for which it was planned and not marked done.
    pub planned: Option<Date>,
}

impl Served {
    /// Grocy dates a use by its booking. So a meal that is marked done gives its own day to the
    /// first booking after it. Grocy's own plan books under a hidden recipe, and leaves only the mark.
    pub fn last_cooked(&self) -> Option<Date> {
        let mut unplanned = self.booked.clone();
        for day in &self.done {
            let own = self
                .booked
                .range(day..)
                .next()
                .filter(|it| days_between(*day, **it) <= BOOKED_WITHIN_DAYS);
            own.map(|it| unplanned.remove(it));
        }
        self.done.last().max(unplanned.last()).copied()
    }
}

impl Loader<'_> {
    /// Of one recipe ever, or of all in the last so many days.
    pub async fn served(
        self,
        named: Option<Id<Recipe>>,
        days: i64,
    ) -> Result<BTreeMap<Id<Recipe>, Served>> {
        let clock = &self.time().await?.clock;
        let (journal, meals, since) =
            (stock_journal(), catalog::MEALS.rows(), clock.in_days(-days));
        let (journal, uses, meals) = match named {
            Some(id) => (journal.clone(), journal.is(RECIPE, id), meals.is(RECIPE, id)),
            None => {
                let recent = journal.filter(BOOKED_AT, ">=", since);
                (recent.clone(), recent.filter(RECIPE, ">", 0), meals.filter(DAY, ">=", since))
            }
        };
        together!(
            marks = self.marks(journal),
            meals = self.all::<Meal>(meals),
            rows = self.all::<Booking>(uses)
        );
        let (mut served, today) = (BTreeMap::<_, Served>::new(), clock.today());
        for row in rows.iter().filter(|row| marks.is_not_undone(row)) {
            if let Some(recipe) = row.recipe {
                served.entry(recipe).or_default().booked.extend(row.day());
            }
        }
        for meal in meals {
            let Some((recipe, day)) = meal.recipe.zip(meal.day) else { continue };
            let own = served.entry(recipe).or_default();
            match meal.is_done {
                true => _ = own.done.insert(day.min(today)),
                false => own.planned = own.planned.max(Some(day).filter(|it| *it <= today)),
            }
        }
        Ok(served)
    }
}

#[test]
fn a_meal_that_is_booked_late_keeps_its_own_day() {
    use crate::model::fixture::day;
    let last = |booked: &[i64], done: &[i64]| {
        let days = |all: &[i64]| all.iter().map(|it| day(*it)).collect();
        Served { booked: days(booked), done: days(done), planned: None }.last_cooked()
    };
    assert_eq!(last(&[0], &[-3]), Some(day(-3)));
    assert_eq!(last(&[-3, 0], &[-3]), Some(day(0)));
    assert_eq!(last(&[0], &[-30]), Some(day(0)));
}

//! The days that `meal_plan_add` copies, and where they go.

use jiff::ToSpan;

use crate::grocy::columns::{
    DAY, MEAL_SERVINGS, NOTE, PRODUCT, PRODUCT_AMOUNT, PRODUCT_UNIT, RECIPE, SECTION,
};
use crate::model::kitchen::Meal;
use crate::tools::prelude::*;
use crate::values::Period;
use crate::values::dates::{Clock, days_between};

const MOST_DAYS: i64 = 31;

#[derive(Clone, Copy)]
pub struct Shift {
    pub source: Period,
    pub target: Period,
}

impl Shift {
    /// Two single days stand for their weeks if they are the same weekday.
    pub fn read(clock: &Clock, from: Option<&str>, to: Option<&str>) -> Result<Option<Self>> {
        let (from, to) = match (from, to) {
            (None, None) => return Ok(None),
            (Some(from), Some(to)) => (from, to),
            _ => {
                return Err(invalid(
                    "Give both copy_from and copy_to, such as \"last week\" and \"next week\".",
                ));
            }
        };
        // A week is the meal plan's own, which is the one that looks ahead.
        let days = |field, typed, looking| match clock.day(field, typed, looking) {
            Ok(day) => Ok(Period::day(day)),
            Err(problem) => clock
                .bound((field, typed), dates::Bound::From, Looking::Ahead)
                .and_then(|(days, _)| if days.from < days.to { Ok(days) } else { Err(problem) }),
        };
        let (from, to) =
            (days("copy_from", from, Looking::Back)?, days("copy_to", to, Looking::Ahead)?);
        let lengths = [from, to].map(|it| days_between(it.from, it.to));
        let usual = if from.from.weekday() == to.from.weekday() { 6 } else { 0 };
        let length = lengths.into_iter().filter(|days| *days > 0).min().unwrap_or(usual);
        if length >= MOST_DAYS {
            return Err(invalid(format!("At most {MOST_DAYS} days are copied at a time.")));
        }
        let [source, target] = [from, to]
            .map(|it| Period { from: it.from, to: it.from.saturating_add(length.days()) });
        if target.to < clock.today() || source == target {
            return Err(invalid(format!(
                "copy_to is {target}, which is past or the same as copy_from. Today is {}.",
                clock.today()
            )));
        }
        Ok(Some(Self { source, target }))
    }

    pub fn new_day(self, meal: &Meal) -> Option<Date> {
        let day = meal.day.filter(|day| self.source.contains(Some(*day)))?;
        Some(self.target.from.saturating_add(days_between(self.source.from, day).days()))
    }
}

/// The same meal on another day, and not yet done.
pub fn copied(row: &crate::grocy::Row, day: Date) -> Draft {
    let meal = Meal::from(row.clone());
    let draft = Draft::new(Records::plain(&catalog::MEALS))
        .with(DAY, day)
        .with(SECTION, meal.section)
        .with(NOTE, meal.note);
    match (meal.recipe, meal.product) {
        (Some(recipe), _) => draft.with(RECIPE, recipe).with(MEAL_SERVINGS, meal.servings),
        (None, Some(product)) => draft
            .with(PRODUCT, product)
            .with(PRODUCT_AMOUNT, meal.amount)
            .with(PRODUCT_UNIT, row.get(PRODUCT_UNIT)),
        (None, None) => draft,
    }
}

//! What purchases say about a household that books few of its uses. All of it is an estimate.
//! docs/benchmarks.md has the method.

mod doubts;
#[cfg(test)]
mod simulation_test;
mod usual;

use std::collections::BTreeMap;

use jiff::civil::Date;

pub use usual::Staple;

use super::Product;
use super::stock::{Booking, BookingKind};
use crate::values::dates::days_between;
use crate::values::{Exact, Id};

/// Purchases that lie closer together belong to one shop.
const SAME_SHOP_DAYS: i64 = 2;

#[derive(Clone, Default)]
pub struct Habits(BTreeMap<Id<Product>, Habit>);

#[derive(Clone, Default)]
struct Habit {
    bought: BTreeMap<Date, Exact>,
    /// What was booked as eaten or spoiled, and in how many rows.
    used: (f64, usize),
    last_counted: Option<Date>,
}

impl Habits {
    /// Takes the rows that stand, in any order.
    pub fn add(&mut self, row: &Booking) {
        let Some(day) = row.day().filter(|_| row.amount.abs() >= Exact::CRUMB) else { return };
        let habit = self.0.entry(row.product).or_default();
        match row.kind {
            BookingKind::Purchase => *habit.bought.entry(day).or_default() += row.amount,
            BookingKind::Consume => {
                habit.used = (habit.used.0 - row.amount.float(), habit.used.1 + 1)
            }
            BookingKind::Count => habit.last_counted = habit.last_counted.max(Some(day)),
            _ => {}
        }
    }
}

impl Habit {
    /// Whether most of what was bought before the last purchase has been booked out again.
    fn logs_uses(&self) -> bool {
        let earlier: f64 = self.bought.values().rev().skip(1).map(|it| it.float()).sum();
        self.used.0 > 0.0 && self.used.0 >= 0.6 * earlier
    }

    /// The usual number of days from one purchase to the next, of late.
    fn gap(&self) -> Option<i64> {
        let days = || self.bought.keys().rev();
        let gaps = days().zip(days().skip(1)).map(|(later, day)| days_between(*day, *later));
        median(gaps.filter(|days| *days >= SAME_SHOP_DAYS).take(7))
    }
}

/// The higher of two in the middle, so that it is always one of the values.
fn median<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort();
    let middle = values.len() / 2;
    values.into_iter().nth(middle)
}

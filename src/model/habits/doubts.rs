//! Stock that is in the books, and probably not in the house.

use jiff::civil::Date;
use serde::Serialize;

use super::{Habit, Habits, SAME_SHOP_DAYS, median};
use crate::model::stock::{Entry, Measured, Shelf};
use crate::model::{Household, Product};
use crate::values::Exact;
use crate::values::dates::{NEVER, days_between};

/// What a count has just confirmed is not asked about again for so long.
const TRUSTED_DAYS: i64 = 10;
/// How long something is taken to last that was bought once, where uses are not booked.
const UNKNOWN_DAYS: f64 = 45.0;

pub struct Doubt<'a> {
    pub product: &'a Product,
    /// From 1 up if all of it may be gone.
    score: f64,
    amount: Exact,
    probably_left: Exact,
    why: String,
}

#[derive(Serialize)]
pub struct ShownDoubt {
    #[serde(flatten)]
    stock: Measured,
    probably_left: Exact,
    why: String,
}

impl Doubt<'_> {
    pub fn shown(self, household: &Household) -> ShownDoubt {
        let stock = Measured::new(household, self.product.id, self.amount);
        ShownDoubt { stock, probably_left: self.probably_left, why: self.why }
    }
}

/// One product's evidence.
struct Case<'a, 'b> {
    household: &'a Household,
    product: &'a Product,
    habit: &'b Habit,
    gap: Option<i64>,
    /// Its uses are booked, so only a date casts doubt.
    is_logged: bool,
}

impl Habits {
    /// The likeliest first. Only entries that `counts` are looked at.
    pub fn doubts<'a>(
        &self,
        household: &'a Household,
        shelf: &Shelf,
        counts: impl Fn(&Product, &Entry) -> bool,
    ) -> Vec<Doubt<'a>> {
        let repeated: Vec<_> = self.0.values().filter(|it| it.bought.len() > 1).collect();
        let logs_most = 2 * repeated.iter().filter(|it| it.logs_uses()).count() > repeated.len();
        let (unknown, mut doubts) = (Habit::default(), Vec::new());
        let stocked = shelf.products().into_iter().filter_map(|id| household.products.by_id(id));
        for product in stocked.filter(|it| it.is_current) {
            let habit = self.0.get(&product.id).unwrap_or(&unknown);
            let is_logged = if habit.bought.len() > 1 { habit.logs_uses() } else { logs_most };
            let case = Case { household, product, habit, gap: habit.gap(), is_logged };
            doubts.extend(case.doubt(shelf.entries(product.id).filter(|it| counts(product, it))));
        }
        doubts.sort_by(|one, other| other.score.total_cmp(&one.score));
        doubts
    }
}

/// How many times longer than expected an entry has been there, and how to say that. 1 is doubtful.
type Sign = (f64, Cause);

#[derive(Clone, Copy)]
enum Cause {
    PastDate(i64),
    BoughtAgain(usize),
    Outlasted { age: i64, gap: Option<i64> },
}

impl Cause {
    fn words(self) -> String {
        match self {
            Self::PastDate(days) => format!("{days} days past its date"),
            Self::BoughtAgain(1) => "bought again since".into(),
            Self::BoughtAgain(times) => format!("bought again {times} times since"),
            Self::Outlasted { age, gap: Some(gap) } => {
                format!("{age} days old, and usually bought every {gap}")
            }
            Self::Outlasted { age, gap: None } => format!("{age} days old"),
        }
    }
}

impl<'a> Case<'a, '_> {
    fn doubt<'e>(&self, entries: impl Iterator<Item = &'e Entry>) -> Option<Doubt<'a>> {
        let (mut amount, mut probably_left) = (Exact::ZERO, Exact::ZERO);
        let mut weakest: Option<Sign> = None;
        for entry in entries {
            amount += entry.amount;
            match self.sign(entry).filter(|(ratio, _)| *ratio >= 1.0) {
                Some(sign) => weakest = weakest.filter(|it| it.0 < sign.0).or(Some(sign)),
                None => probably_left += entry.amount,
            }
        }
        let (ratio, cause) = weakest?;
        // What is only less than the books say comes after all that may be gone altogether.
        let score =
            if probably_left.is_zero() { ratio } else { 1.0 - (probably_left / amount).float() };
        Some(Doubt { product: self.product, score, amount, probably_left, why: cause.words() })
    }

    /// The strongest of the signs that it is gone.
    fn sign(&self, entry: &Entry) -> Option<Sign> {
        let (today, bought) = (self.household.clock.today(), entry.purchased?);
        let checked = self.habit.last_counted.max(self.product.checked).filter(|day| *day > bought);
        if checked.is_some_and(|day| days_between(day, today) < TRUSTED_DAYS) {
            return None;
        }
        let seen = checked.unwrap_or(bought);
        // What was put by in the freezer is not used at the pace of the rest.
        let is_put_by =
            self.household.is_freezer(entry.location) && entry.location != self.product.location;
        let by_habit = [self.bought_again(seen), Some(self.outlasted(entry, seen))];
        let by_habit = by_habit.into_iter().filter(|_| !self.is_logged && !is_put_by);
        let signs = by_habit.chain([self.past_date(entry, seen)]).flatten();
        signs.max_by(|one, other| one.0.total_cmp(&other.0))
    }

    fn past_date(&self, entry: &Entry, seen: Date) -> Option<Sign> {
        let due =
            entry.due.filter(|due| *due < NEVER && !self.household.features.ignores_due_dates)?;
        let today = self.household.clock.today();
        let ratio = days_between(due.max(seen), today) as f64 / entry.days_of_grace() as f64;
        Some((ratio, Cause::PastDate(days_between(due, today))))
    }

    fn bought_again(&self, seen: Date) -> Option<Sign> {
        let later = self.habit.bought.range(seen..).map(|(day, _)| days_between(seen, *day));
        let times = later.filter(|days| *days > SAME_SHOP_DAYS).count();
        (times > 0).then_some((times as f64, Cause::BoughtAgain(times)))
    }

    fn outlasted(&self, entry: &Entry, seen: Date) -> Sign {
        let today = self.household.clock.today();
        let usual = median(self.habit.bought.values().rev().take(8)).filter(|it| !it.is_zero());
        let packs = usual.map_or(1.0, |usual| (entry.amount / *usual).float().clamp(0.5, 4.0));
        // People buy again a little before they run out.
        let lasts = self.gap.map_or(UNKNOWN_DAYS, |gap| (1.2 * gap as f64 * packs).max(7.0));
        let age = days_between(entry.purchased.unwrap_or(seen), today);
        (days_between(seen, today) as f64 / lasts, Cause::Outlasted { age, gap: self.gap })
    }
}

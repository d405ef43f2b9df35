//! Half a year of seeded households that book every receipt and a fifth of their uses.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::*;
use crate::model::fixture::{self, day};
use crate::model::stock::{Entry, Shelf};
use crate::model::{Household, RecordKind, Table};

const HOUSEHOLDS: u64 = 8;
const PRODUCTS: usize = 80;
const DAYS: i64 = 182;
/// The first weeks fill an empty house, and are not measured.
const SETTLED: i64 = 56;
const CHECKED: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Check {
    Never,
    Oldest,
    Doubtful,
    /// Knows what is gone, which shows the most that ten a week can do.
    Knowing,
}

/// A product as it really is. It is bought and used in whole packs.
struct Good {
    per_day: f64,
    keeps: i64,
    /// Bought when it runs short. Anything else is bought on a whim, if there is none.
    is_staple: bool,
    is_in_a_burst: bool,
    /// The day on which each pack goes off.
    packs: VecDeque<i64>,
}

impl Good {
    fn drawn(rng: &mut Rng) -> Self {
        let is_fresh = rng.f64() < 0.45;
        let (shortest, longest): (f64, f64) = if is_fresh { (2.0, 10.0) } else { (4.0, 60.0) };
        Self {
            per_day: 1.0 / (shortest * (longest / shortest).powf(rng.f64())),
            keeps: if is_fresh { rng.i64(5..22) } else { rng.i64(180..700) },
            is_staple: rng.f64() < 0.55,
            is_in_a_burst: false,
            packs: VecDeque::new(),
        }
    }

    fn to_buy(&self, rng: &mut Rng) -> usize {
        let week = (7.0 * self.per_day).ceil() as usize;
        match self.is_staple {
            true if rng.f64() < 0.9 => week.saturating_sub(self.packs.len()),
            false if rng.f64() < 0.08 && self.packs.is_empty() => 1,
            _ => 0,
        }
    }
}

#[derive(Default)]
struct Outcome {
    /// Products that are in the books and not in the house, summed over the days.
    ghosts: usize,
    /// The same just after each check, which is when the list is made.
    ghosts_at_shops: usize,
    shops: usize,
    checked: usize,
    found_gone: usize,
    bought: usize,
    /// Products suggested, and those among them that were then bought.
    usual: [usize; 2],
    last_again: [usize; 2],
}

struct Home {
    household: Household,
    goods: Vec<Good>,
    shelf: Shelf,
    habits: Habits,
}

fn id(index: usize) -> Id<Product> {
    Id::stored(index as i64 + 1)
}

impl Home {
    fn book(&mut self, index: usize, kind: BookingKind, packs: i64) {
        let (product, today, amount) =
            (id(index), self.household.clock.today(), Exact::whole(packs));
        let (purchased, used) = (Some(today), Some(today));
        self.habits.add(&Booking { product, kind, amount, purchased, used, ..Booking::default() });
        let due = Some(self.household.clock.in_days(self.goods[index].keeps));
        let rows = self.shelf.rows_mut(product);
        if packs > 0 {
            return rows.push(Entry { product, amount, purchased, due, ..Entry::default() });
        }
        for _ in 0..-packs {
            rows.iter_mut().take(1).for_each(|it| it.amount -= Exact::ONE);
            rows.retain(Entry::is_real);
        }
    }

    fn is_ghost(&self, index: usize) -> bool {
        self.goods[index].packs.is_empty() && self.shelf.has_any(id(index))
    }

    fn suspects(&self, check: Check) -> Vec<usize> {
        let mut stocked: Vec<usize> =
            (0..PRODUCTS).filter(|it| self.shelf.has_any(id(*it))).collect();
        stocked.sort_by_key(|it| self.shelf.rows(id(*it))[0].purchased);
        let doubts = || self.habits.doubts(&self.household, &self.shelf, |_, _| true).into_iter();
        match check {
            Check::Never => Vec::new(),
            Check::Oldest => stocked,
            Check::Knowing => stocked.into_iter().filter(|it| self.is_ghost(*it)).collect(),
            Check::Doubtful => {
                doubts().map(|it| it.product.id.number().unwrap() as usize - 1).collect()
            }
        }
    }

    /// As `stock_count` books it.
    fn count(&mut self, index: usize) {
        let booked = self.shelf.total(id(index)).as_whole().unwrap();
        match self.goods[index].packs.len() as i64 - booked {
            0 => {
                let product = self.household.products.by_id(id(index)).unwrap().clone();
                let checked = Some(self.household.clock.today());
                self.household.products.put(Product { checked, ..product });
            }
            difference => self.book(index, BookingKind::Count, difference),
        }
    }
}

/// What happens in the house follows from the seed alone, whatever is checked.
fn play(habit: &str, seed: u64, check: Check, outcome: &mut Outcome) {
    let mut rng = Rng::with_seed(seed);
    let product = |index| Product {
        id: id(index),
        name: format!("P{index}"),
        is_current: true,
        ..Product::default()
    };
    let products = Table::new(RecordKind::Product, (0..PRODUCTS).map(product));
    let mut home = Home {
        household: Household { products, ..fixture::household() },
        goods: (0..PRODUCTS).map(|_| Good::drawn(&mut rng)).collect(),
        shelf: Shelf::default(),
        habits: Habits::default(),
    };
    let (mut next_shop, mut last_shop) = (0, BTreeSet::new());
    for today in 0..DAYS {
        home.household.clock = home.household.clock.on(day(today));
        let measured = usize::from(today >= SETTLED);
        if today == next_shop {
            for index in home.suspects(check).into_iter().take(CHECKED) {
                outcome.checked += measured;
                outcome.found_gone += measured * usize::from(home.goods[index].packs.is_empty());
                home.count(index);
            }
            outcome.shops += measured;
            outcome.ghosts_at_shops +=
                measured * (0..PRODUCTS).filter(|it| home.is_ghost(*it)).count();
            let basket = home.goods.iter().map(|it| it.to_buy(&mut rng)).enumerate();
            let basket: Vec<_> = basket.filter(|(_, packs)| *packs > 0).collect();
            let bought: BTreeSet<_> = basket.iter().map(|(index, _)| id(*index)).collect();
            let by = home.household.clock.in_days(Staple::DUE_WITHIN_DAYS);
            let staples = home.habits.staples(&home.household).into_iter();
            let usual = staples.filter(|it| it.due <= by || !home.shelf.has_any(it.product.id));
            let usual: BTreeSet<_> = usual.map(|it| it.product.id).collect();
            for (score, list) in
                [(&mut outcome.usual, &usual), (&mut outcome.last_again, &last_shop)]
            {
                score[0] += measured * list.len();
                score[1] += measured * list.intersection(&bought).count();
            }
            outcome.bought += measured * bought.len();
            for (index, packs) in basket {
                let good = &mut home.goods[index];
                good.packs.extend(vec![today + good.keeps; packs]);
                home.book(index, BookingKind::Purchase, packs as i64);
            }
            (next_shop, last_shop) = ((today + 1) / 7 * 7 + 7 + rng.i64(-1..=1), bought);
        }
        for index in 0..PRODUCTS {
            let good = &mut home.goods[index];
            if habit == "Changing" && rng.f64() < 1.0 / 180.0 {
                let other = Good::drawn(&mut rng);
                good.is_staple = other.is_staple;
                good.per_day = (good.per_day * (0.5 + 1.5 * rng.f64())).min(0.9);
            }
            good.is_in_a_burst ^= rng.f64() < if good.is_in_a_burst { 0.2 } else { 0.1 };
            let pace = if habit != "Bursty" {
                1.0
            } else if good.is_in_a_burst {
                3.0
            } else {
                0.0
            };
            let is_used = rng.f64() < pace * good.per_day && good.packs.pop_front().is_some();
            good.packs.retain(|off| *off + 2 > today);
            if rng.f64() < 0.2 && is_used {
                home.book(index, BookingKind::Consume, -1);
            }
            outcome.ghosts += measured * usize::from(home.is_ghost(index));
        }
    }
}

#[test]
fn a_weekly_check_of_the_doubtful_keeps_the_books_near_and_the_usual_shop_beats_the_last() {
    let (mut checks, mut shops) = (String::new(), String::new());
    for habit in ["Steady", "Bursty", "Changing"] {
        let [never, oldest, doubtful, knowing] =
            [Check::Never, Check::Oldest, Check::Doubtful, Check::Knowing].map(|check| {
                let mut outcome = Outcome::default();
                (0..HOUSEHOLDS).for_each(|seed| play(habit, 100 + seed, check, &mut outcome));
                outcome
            });
        let ghosts = |it: &Outcome| {
            let daily = it.ghosts as f64 / (HOUSEHOLDS as i64 * (DAYS - SETTLED)) as f64;
            format!("{:.1} ({daily:.1})", it.ghosts_at_shops as f64 / it.shops as f64)
        };
        let percent =
            |part: usize, whole: usize| format!("{:.0}%", 100.0 * part as f64 / whole as f64);
        let found = |it: &Outcome| percent(it.found_gone, it.checked);
        checks += &format!(
            "| {habit} | {} | {} | {} | {} | {} | {} |\n",
            ghosts(&never),
            ghosts(&oldest),
            ghosts(&doubtful),
            ghosts(&knowing),
            found(&oldest),
            found(&doubtful)
        );
        let score = |[listed, right]: [usize; 2]| {
            format!("{} | {}", percent(right, listed), percent(right, never.bought))
        };
        shops += &format!("| {habit} | {} | {} |\n", score(never.usual), score(never.last_again));
        assert!(doubtful.ghosts < oldest.ghosts && oldest.ghosts < never.ghosts, "{checks}{shops}");
        assert!(
            never.usual[1] * never.last_again[0] > never.last_again[1] * never.usual[0],
            "{checks}{shops}"
        );
    }
    let page = include_str!("../../../docs/benchmarks.md");
    assert!(
        page.contains(&checks) && page.contains(&shops),
        "the page should say:\n{checks}\n{shops}"
    );
}

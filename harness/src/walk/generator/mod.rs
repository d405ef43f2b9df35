//! Draws steps. It looks at the stock so that most calls can be done, but judges nothing.

mod household;
mod logging_little;
mod new_things;
mod pages;
mod stock;
mod wording;
mod words;

use fastrand::Rng;
use serde_json::Value;

use super::books::Books;
use super::catalog::{Catalog, Product};
use super::step::{Action, Handle, Step};
use super::walker::Deed;

type Draw = fn(&mut Scene) -> Action;

/// Each kind of step, and its weight.
const STEPS: [(u32, Draw); 34] = [
    (14, |scene| scene.buy()),
    (10, |scene| scene.consume()),
    (4, |scene| scene.open()),
    (5, |scene| scene.shift()),
    (3, |scene| scene.open_several()),
    (4, |scene| scene.shift_several()),
    (12, |scene| scene.create_missing()),
    (3, |scene| scene.undo_creation()),
    (2, |scene| scene.use_newcomer()),
    (5, |scene| scene.count()),
    (7, |scene| scene.edit_entry()),
    (3, |scene| scene.cook()),
    (2, |scene| scene.plan()),
    (5, |scene| scene.change_list()),
    (7, |scene| scene.chore()),
    (6, |scene| scene.buy_what_is_listed()),
    (2, |scene| scene.edit_described()),
    (4, |scene| scene.web_batch()),
    (5, |scene| scene.change_record()),
    (34, |scene| scene.undo()),
    (4, |scene| scene.undo_ticking()),
    (6, |scene| scene.web_booking()),
    (1, |scene| scene.web_edit()),
    (2, |scene| scene.web_undo()),
    (1, |_| Action::Restart),
    (2, |scene| Action::Look { product: scene.product().id }),
    (3, |scene| scene.send_back()),
    (2, |scene| Action::CookAsShown { recipe: scene.recipe(), servings: scene.servings() }),
    (1, |scene| scene.fill_buy_cook()),
    (3, |scene| scene.receipt()),
    (3, |scene| scene.take_back_to_shop()),
    (1, |scene| scene.count_a_place()),
    (2, |scene| scene.cook_late()),
    (1, |scene| scene.copy_meals()),
];

pub struct Generator<'a> {
    catalog: &'a Catalog,
    rng: Rng,
    /// Most steps of an episode are about these, so that they get in each other's way.
    favourites: Vec<&'a Product>,
}

impl<'a> Generator<'a> {
    pub fn new(catalog: &'a Catalog, seed: u64, episode: usize) -> Self {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ episode as u64);
        let stocked = catalog.products.iter().filter(|product| product.has_own_stock);
        let count = [1, 1, 2, 3][rng.usize(..4)];
        Self { catalog, favourites: rng.choose_multiple(stocked, count), rng }
    }

    pub fn step(&mut self, index: usize, books: &Books, deeds: &[Deed]) -> Step {
        let weighted = STEPS.iter().flat_map(|(weight, draw)| (0..*weight).map(move |_| draw));
        let draw = self.rng.choice(weighted.collect::<Vec<_>>()).expect("a kind of step");
        let (catalog, rng, favourites) = (self.catalog, self.rng.fork(), &self.favourites);
        let current = &catalog.following(books);
        let mut scene = Scene { catalog, current, rng, favourites, books, deeds };
        let mut action = draw(&mut scene);
        if let Action::Call { arguments, .. } = &mut action
            && scene.chance(45)
        {
            scene.loosen_names(arguments);
        }
        Step { label: index + 1, action, is_previewed: scene.chance(15) }
    }
}

struct Scene<'a> {
    /// As it was at first. Only its ids may go into a step.
    catalog: &'a Catalog,
    current: &'a Catalog,
    rng: Rng,
    favourites: &'a [&'a Product],
    books: &'a Books,
    deeds: &'a [Deed],
}

fn call(tool: &'static str, arguments: Value) -> Action {
    Action::Call { tool, arguments, target: None }
}

impl Scene<'_> {
    fn undo_ticking(&mut self) -> Action {
        let has_ticked = |deed: &&Deed| {
            !deed.bookings.is_empty()
                && deed.spent_handles.len() < deed.bookings.len()
                && deed.rows.keys().any(|(table, _)| *table == "shopping_list")
        };
        let recent: Vec<_> = self.deeds.iter().rev().filter(has_ticked).take(2).collect();
        if recent.is_empty() {
            return self.buy_what_is_listed();
        }
        let nth = self.nth();
        let handle = self.one_of(&[Handle::OfCall, Handle::OfLine(nth), Handle::FromHistory(nth)]);
        Action::Undo { of: self.one_of(&recent).label, handle, takes_advice: false }
    }

    fn undo(&mut self) -> Action {
        let (spent, fresh): (Vec<_>, Vec<_>) =
            self.deeds.iter().partition(|it| !it.spent_handles.is_empty());
        let deed = match self.rng.u32(..20) {
            0..3 if !spent.is_empty() => self.one_of(&spent),
            _ if fresh.is_empty() => return self.buy(),
            0..8 => fresh[fresh.len() - 1],
            8..15 => self.one_of(&fresh[fresh.len().saturating_sub(5)..]),
            _ => self.one_of(&fresh),
        };
        let handle = match self.rng.u32(..10) {
            _ if deed.answer.is_null() => Handle::FromHistory(self.nth()),
            0 if !deed.bookings.is_empty() => Handle::FromHistory(self.nth()),
            0..5 => Handle::OfLine(self.nth()),
            _ => Handle::OfCall,
        };
        Action::Undo { of: deed.label, handle, takes_advice: self.chance(50) }
    }
}

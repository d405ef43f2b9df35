//! What stays open on the list after purchases and their undos.

use std::collections::BTreeMap;

use super::books::Books;
use super::catalog::Catalog;
use super::meant::slack;
use super::request::Request;
use super::walker::{Made, Walker};
use super::{id, number, rules};

/// By product, in its stock unit.
type Amounts = BTreeMap<i64, f64>;

/// The purchases that have ticked the list since it was last changed in another way.
#[derive(Default)]
pub struct Ticks {
    open_at_first: Amounts,
    purchases: Vec<Purchase>,
}

struct Purchase {
    booking: i64,
    product: i64,
    amount: f64,
    took: Amounts,
}

impl Ticks {
    pub fn starting_from(books: &Books) -> Self {
        Self { open_at_first: books.open_on_list(), purchases: Vec::new() }
    }
}

/// The product's own items first, and then its parent's. Returns what it took off.
fn tick(catalog: &Catalog, open: &mut Amounts, product: i64, amount: f64) -> Amounts {
    let mut take = |listed: i64, most: f64| {
        let left = open.entry(listed).or_default();
        let taken = left.min(most);
        *left -= taken;
        (listed, taken)
    };
    let (own, product) = (take(product, amount), catalog.product(product));
    let rest = catalog.in_family_units(product, amount - own.1);
    product.parent.map(|parent| take(parent, rest)).into_iter().chain([own]).collect()
}

impl Walker {
    pub(super) fn check_list_after_call(&mut self, request: &Request, made: &Made) {
        let mut open = made.before.open_on_list();
        if request.tool.starts_with("shopping_") {
            self.ticks = Ticks::starting_from(&self.books);
        } else if request.exact["tick_off"] == true {
            let (was_open, items) = (open.clone(), made.before.table("shopping_list"));
            let mut may_tick_less = request.exact["purchased"].is_string();
            for row in made.journal.iter().filter(|row| row["transaction_type"] == "purchase") {
                let (product, amount) = (id(&row["product_id"]), number(&row["amount"]));
                let took = tick(&self.catalog, &mut open, product, amount);
                may_tick_less |=
                    items.iter().any(|(_, it)| it["done"] == 1 && it["product_id"] == product);
                let booking = id(&row["id"]);
                self.ticks.purchases.push(Purchase { booking, product, amount, took });
            }
            // An old receipt, or a tick by hand, leaves more open. The oracle does not know how much.
            if may_tick_less {
                self.check_open_amounts(rules::TICKS_BY_AMOUNT, &open, &was_open);
                self.ticks = Ticks::starting_from(&self.books);
            } else if !was_open.is_empty() {
                self.check_open_amounts(rules::TICKS_BY_AMOUNT, &open, &open);
            }
        } else if !open.is_empty() {
            self.check_open_amounts(rules::TICKS_BY_AMOUNT, &open, &open);
        }
    }

    /// What the other purchases had to spare may cover what is put back, or may not.
    pub(super) fn check_list_after_undo(&mut self, undone: &[i64], made: &Made) {
        let Ticks { open_at_first, purchases } = &mut self.ticks;
        if purchases.extract_if(.., |it| undone.contains(&it.booking)).count() == 0 {
            if made.before.open_on_list() != self.books.open_on_list() {
                self.ticks = Ticks::starting_from(&self.books);
            }
            return;
        }
        if open_at_first.is_empty() {
            return;
        }
        let (mut least, mut most) = (open_at_first.clone(), open_at_first.clone());
        for purchase in purchases {
            tick(&self.catalog, &mut least, purchase.product, purchase.amount);
            for (listed, taken) in &purchase.took {
                *most.entry(*listed).or_default() -= taken;
            }
        }
        self.check_open_amounts(rules::UNDO_REOPENS, &least, &most);
    }

    fn check_open_amounts(&mut self, rule: rules::Rule, least: &Amounts, most: &Amounts) {
        let open = self.books.open_on_list();
        let wrong = self.catalog.products.iter().find_map(|product| {
            let [is, least, most] =
                [&open, least, most].map(|it| it.get(&product.id).copied().unwrap_or_default());
            (is < least - slack(product) || is > most + slack(product))
                .then(|| format!("{is} of {} is open, not {least} to {most}", product.name))
        });
        if wrong.is_some() {
            self.ticks = Ticks::starting_from(&self.books);
        }
        self.check(rule, wrong.is_none(), || wrong.unwrap_or_default());
    }
}

//! Holds Grocy's own spending, prices and spoil rate to the ledger.

use super::books::Books;
use super::ledger::{Account, CENT, FOUND, PRICED, SPENT, SPOILED, USED};
use super::rules::{self, Rule};
use super::walker::Walker;
use super::{CRUMB, number};
use serde_json::Value;

/// What the spendings page sums, and what `GET /stock/products/ID` gives.
pub const FIGURES: &str =
    "SELECT id, last_purchased_price, average_price, spoil_rate, spent, priced,
        (SELECT -total(amount) FROM stock_log WHERE product_id = details.id AND transaction_type = 'consume' AND undone = 0) AS consumed
    FROM uihelper_product_details AS details LEFT JOIN (
        SELECT product_id, total(amount * price) AS spent, total(amount) AS priced
        FROM products_price_history GROUP BY product_id
    ) ON product_id = id";

impl Walker {
    /// For each journal row that Grocy deletes with a product, it drops the cached prices of the
    /// product that has the row's number.
    pub(super) fn excuse_forgotten_prices(&mut self, before: &Books) {
        if before.table("products").len() <= self.books.table("products").len() {
            return;
        }
        for shown in self.books.figures.iter().filter(|it| number(&it["average_price"]) == 0.0) {
            if let Some(account) = self.accounts.get_mut(&super::id(&shown["id"])) {
                account
                    .right_figures
                    .retain(|it| ![rules::AVERAGE_PRICE, rules::LAST_PRICE].contains(it));
            }
        }
    }

    /// A figure is judged only if it was right before, since Grocy's own pages spoil them too.
    pub(super) fn check_grocys_figures(&mut self, is_servers_doing: bool) {
        let mut verdicts = Vec::new();
        for shown in &self.books.figures {
            let product = super::id(&shown["id"]);
            let Some(account) = self.accounts.get_mut(&product) else { continue };
            if account.judged.as_ref() == Some(&(shown.clone(), account.standing())) {
                continue;
            }
            account.judged = Some((shown.clone(), account.standing()));
            let was_right = std::mem::take(&mut account.right_figures);
            if is_servers_doing && was_right.contains(rules::SPENDING) {
                self.outcome.tally.unchecked += adopt_unknown_totals(account, shown);
            }
            for (rule, column, right) in right_figures(account) {
                let is = number(&shown[column]);
                let holds = right.iter().any(|(real, slack)| (is - real).abs() <= *slack);
                account.right_figures.extend(holds.then_some(rule));
                if is_servers_doing && was_right.contains(rule) {
                    let right: Vec<f64> = right.iter().map(|(real, _)| *real).collect();
                    let name = &self.catalog.product(product).name;
                    let detail = format!("{column} of {name} is {is}, not {right:?}");
                    verdicts.push((rule, holds, detail));
                }
            }
            // Among wrong purchases, a price is right only by chance.
            if !account.right_figures.contains(rules::SPENDING) {
                account.right_figures.remove(rules::AVERAGE_PRICE);
                account.right_figures.remove(rules::LAST_PRICE);
            }
            // So is a rate of 0, if a use that Grocy could not undo still counts there.
            let consumed = account.totals[USED].zip(account.totals[SPOILED]).map(|it| it.0 + it.1);
            if consumed.is_some_and(|it| (it - number(&shown["consumed"])).abs() > 4.0 * CRUMB) {
                account.right_figures.remove(rules::SPOIL_RATE);
            }
            // With no purchase there is no price, so the first one must be right.
            if number(&shown["priced"]) == 0.0 && account.right_figures.contains(rules::SPENDING) {
                account.right_figures.extend([rules::AVERAGE_PRICE, rules::LAST_PRICE]);
            }
        }
        for (rule, holds, detail) in verdicts {
            self.check(rule, holds, || detail);
        }
    }
}

/// Returns how many there were.
fn adopt_unknown_totals(account: &mut Account, shown: &Value) -> usize {
    let found = account.totals[SPENT].map(|spent| number(&shown["spent"]) - spent);
    let unknown = account.totals.iter().filter(|total| total.is_none()).count();
    account.totals[FOUND] = account.totals[FOUND].or(found);
    account.totals[PRICED].get_or_insert(number(&shown["priced"]));
    unknown
}

/// A rule, its column, and each value that would be right with its slack.
type Figure = (Rule, &'static str, Vec<(f64, f64)>);

/// Without those that the oracle cannot tell.
fn right_figures(account: &Account) -> Vec<Figure> {
    let (totals, mut figures) = (account.totals, Vec::new());
    if let (Some(spent), Some(found)) = (totals[SPENT], totals[FOUND]) {
        figures.push((rules::SPENDING, "spent", vec![(spent + found, CENT)]));
        if let Some(amount) = totals[PRICED].filter(|amount| *amount > CRUMB) {
            let average = ((spent + found) / amount, CENT / amount);
            // SQLite divides whole numbers without a remainder.
            let cut = ((average.0 + CRUMB).floor(), CRUMB);
            let is_whole = |it: f64| (it - it.round()).abs() < CRUMB;
            let cut = Some(cut).filter(|_| is_whole(spent + found) && is_whole(amount));
            figures.push((
                rules::AVERAGE_PRICE,
                "average_price",
                [average].into_iter().chain(cut).collect(),
            ));
        }
    }
    let prices: Vec<_> = account.last_prices().into_iter().map(|price| (price, CRUMB)).collect();
    if !prices.is_empty() {
        figures.push((rules::LAST_PRICE, "last_purchased_price", prices));
    }
    if let (Some(used), Some(spoiled)) = (totals[USED], totals[SPOILED]) {
        let rate = if spoiled > 4.0 * CRUMB { 100.0 * spoiled / (used + spoiled) } else { 0.0 };
        figures.push((rules::SPOIL_RATE, "spoil_rate", vec![(rate, 0.1)]));
    }
    figures
}

//! Another writer: the requests that Grocy's own pages make.

use anyhow::Result;
use serde_json::{Value, json};

use super::ledger::Intent;
use super::unmentioned::are_values_lost;
use super::walker::{Made, Walker};
use super::{id, list, text};
use crate::grocy::{Exchange, OWNER_KEY};

impl Walker {
    async fn web(&mut self, method: &str, path: String, body: Value, about: &str) -> Result<Made> {
        let exchange = Exchange::new(method, &path, OWNER_KEY, Some(body.clone()));
        let status = self.stage.upstream.send(&exchange).await?.status;
        self.tell(format!("web {method} {path} {body} ({about}) → {status}"));
        self.outcome
            .tally
            .calls
            .note(if path.ends_with("undo") { "web undo" } else { "web" }, status < 300);
        let before = self.books.clone();
        let journal = self.books.catch_up(&mut self.watch).await?;
        // The purchase page saves the user values next, under the transaction's id.
        if let (Some(batch), Some(row)) =
            (body.get("note").filter(|_| method == "POST"), journal.first())
        {
            let path = format!("/userfields/stock/{}", text(&row["transaction_id"]));
            self.stage.ask("PUT", &path, Some(json!({"batch": batch}))).await?;
            self.books.catch_up(&mut self.watch).await?;
        }
        for product in &self.catalog.products {
            let [was, is] = [&before, &self.books].map(|it| it.holdings(&self.catalog, product.id));
            self.unbatched.extend(are_values_lost(&was, &is).then_some(product.id));
        }
        self.writes += 1;
        let products = self.catalog.products.iter().map(|product| product.id);
        self.crumbled.extend(products.filter(|product| self.books.crumbs(*product) > 0));
        let made = Made { answer: Value::Null, before, journal };
        self.note_uses(&made);
        Ok(made)
    }

    pub(super) async fn web_booking(
        &mut self,
        route: &str,
        product: i64,
        body: &Value,
    ) -> Result<()> {
        let (path, name) = (
            format!("/stock/products/{product}/{route}"),
            self.catalog.product(product).name.clone(),
        );
        let made = self.web("POST", path, body.clone(), &name).await?;
        // The journal does not say whether a surplus was found in one place or in all.
        let is_whole = made.journal.iter().all(|row| row["amount"].as_f64() < Some(0.0));
        let intent = if route == "inventory" { Intent::Count { is_whole } } else { Intent::Other };
        self.note_deed(&made, |_| intent);
        self.settle_after(false).await
    }

    pub(super) async fn web_edit(
        &mut self,
        product: i64,
        nth: usize,
        changes: &Value,
    ) -> Result<()> {
        let Some(entry) = self.books.entry(product, nth) else { return Ok(()) };
        // The route replaces the whole entry.
        let mut body = json!({"open": entry["open"] == 1});
        for field in [
            "amount",
            "best_before_date",
            "purchased_date",
            "price",
            "location_id",
            "shopping_location_id",
            "note",
        ] {
            let value = changes.get(field).unwrap_or(&entry[field]);
            if !value.is_null() {
                body[field] = value.clone();
            }
        }
        let path = format!("/stock/entry/{}", entry["id"]);
        let about = format!("{changes} for {}", self.catalog.product(product).name);
        let made = self.web("PUT", path, body, &about).await?;
        self.note_deed(&made, |_| Intent::Edit);
        self.settle_after(false).await
    }

    pub(super) async fn web_undo(
        &mut self,
        of: usize,
        nth: usize,
        is_whole_transaction: bool,
    ) -> Result<()> {
        let Some(deed) = self.deeds.iter().rfind(|deed| deed.label == of) else { return Ok(()) };
        let bookings = self.bookings_of(deed);
        // Grocy would undo a booking once more that the server has reversed by a correction.
        if bookings.is_empty() || bookings.iter().any(|booking| !booking.stands) {
            return Ok(());
        }
        let booking = bookings[nth % bookings.len()];
        let rows = format!("/objects/stock_log?query[]=transaction_id={}", booking.transaction);
        let path = match is_whole_transaction {
            true => format!("/stock/transactions/{}/undo", booking.transaction),
            false => format!("/stock/bookings/{}/undo", booking.id),
        };
        let made = self.web("POST", path, json!({}), &format!("of step {of}")).await?;
        // Even a refusal may have undone a part.
        for row in list(&self.stage.ask("GET", &rows, None).await?) {
            let product = id(&row["product_id"]);
            let is_changed =
                row["undone"] == 1 || made.before.entries(product) != self.books.entries(product);
            if let Some(account) = self.accounts.get_mut(&product).filter(|_| is_changed) {
                let undone = account
                    .bookings
                    .iter_mut()
                    .filter(|it| row["id"] == it.id && row["undone"] == 1);
                undone.for_each(|booking| booking.stands = false);
                account.rebase();
            }
        }
        self.settle_after(false).await
    }
}

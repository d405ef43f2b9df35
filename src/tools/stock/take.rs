//! Picks the entries that an action takes from.
//!
//! Grocy checks only a product's grand total and silently falls short of anything narrower, so the
//! entries are chosen here, and the requests are shaped so that Grocy takes exactly those.

use super::{Bookings, Entry, Shelf};
use crate::client::Request;
use crate::tools::household::{Product, Ratio};
use crate::tools::prelude::*;

/// One request's worth.
pub struct Take<'a> {
    pub product: &'a Product,
    pub amount: Decimal,
    /// The entries concerned, each with the amount that is taken from it.
    pub parts: Vec<Entry>,
    float: f64,
    location: Option<Id>,
    stock_id: Option<String>,
    /// The product's total just before this take.
    total_before: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Want<'a> {
    pub location: Option<Id>,
    pub entry: Option<&'a Entry>,
    pub due_before: Option<Date>,
    /// Grocy's open action sees only closed entries, and cannot be told a location.
    pub to_open: bool,
}

impl Want<'_> {
    fn grocy_reaches(&self, entry: &Entry) -> bool {
        if self.to_open {
            !entry.is_open
        } else {
            self.location.is_none() || entry.location == self.location
        }
    }

    pub fn covers(&self, entry: &Entry) -> bool {
        self.grocy_reaches(entry)
            && entry.is_real()
            && self.entry.is_none_or(|wanted| wanted.id == entry.id)
            && self.due_before.is_none_or(|day| entry.is_past(day))
    }
}

impl Shelf {
    pub fn available(&self, product: Id, want: Want<'_>) -> Decimal {
        self.sum(product, |entry| want.covers(entry))
    }

    /// Takes up to `amount` off this model.
    pub fn take<'a>(
        &mut self,
        product: &'a Product,
        amount: Decimal,
        want: Want<'_>,
    ) -> Result<Vec<Take<'a>>> {
        let mut reached: Vec<Entry> = self
            .in_use_order(product)
            .into_iter()
            .filter(|entry| want.grocy_reaches(entry))
            .collect();
        let parts = choose(&reached, amount, want);
        let together = Take {
            product,
            amount: parts.iter().map(|part| part.amount).sum(),
            float: number::float(parts.iter().map(|part| part.amount).sum()),
            parts,
            location: want.location,
            stock_id: None,
            total_before: number::float(self.total(product.id)),
        };
        if together.parts.is_empty() {
            return Ok(Vec::new());
        }
        if together.lands_exactly(&reached) {
            together.parts.iter().for_each(|part| self.reduce(part));
            return Ok(vec![together]);
        }
        let mut takes = Vec::new();
        for part in together.parts {
            let is_twin = |row: &Entry| {
                row.stock_id == part.stock_id && (want.to_open || row.location == part.location)
            };
            let is_alike = |row: &Entry| {
                (row.due, row.is_open, row.location) == (part.due, part.is_open, part.location)
            };
            if reached
                .iter()
                .find(|row| is_twin(row) && row.is_real())
                .is_some_and(|first| !is_alike(first))
            {
                return Err(Code::Conflict.because(format!(
                    "Grocy cannot tell entry {} of {} from another one that it would use first. Leave out entry, or edit it with record_update.",
                    part.id, product.name
                )));
            }
            reached.retain(|row| row.id != part.id);
            let total_before = number::float(self.total(product.id));
            self.reduce(&part);
            let (location, stock_id) =
                (part.location.filter(|_| !want.to_open), Some(part.stock_id.clone()));
            takes.push(Take {
                product,
                amount: part.amount,
                float: part.float,
                parts: vec![part],
                location,
                stock_id,
                total_before,
            });
        }
        Ok(takes)
    }

    /// Takes from the product, then from its children, each in its own unit. Returns what is lacking too.
    pub fn take_from_family<'a>(
        &mut self,
        family: &[(&'a Product, Ratio)],
        amount: Decimal,
        want: Want<'_>,
    ) -> Result<(Vec<Take<'a>>, Decimal)> {
        let (mut takes, mut lacking) = (Vec::new(), amount);
        for (member, ratio) in family {
            if lacking >= number::CRUMB {
                let taken = self.take(member, ratio.apply(lacking), want)?;
                lacking -= ratio.inverse().apply(taken.iter().map(|take| take.amount).sum());
                takes.extend(taken);
            }
        }
        Ok((takes, if lacking >= number::CRUMB { lacking } else { Decimal::ZERO }))
    }

    fn reduce(&mut self, part: &Entry) {
        self.rows_mut(part.product).retain_mut(|row| {
            if row.id != part.id {
                return true;
            }
            row.amount -= part.amount;
            // PHP stores 14 digits.
            row.float = format!("{:.13e}", row.float - part.float).parse().unwrap_or_default();
            row.is_real()
        });
    }
}

fn choose(reached: &[Entry], amount: Decimal, want: Want<'_>) -> Vec<Entry> {
    let (mut parts, mut left) = (Vec::new(), amount);
    for entry in reached.iter().filter(|entry| want.covers(entry)) {
        if left < number::CRUMB {
            break;
        }
        let is_whole = !number::exceeds(entry.amount, left);
        parts.push(if is_whole {
            entry.clone()
        } else {
            Entry { amount: left, float: number::float(left), ..entry.clone() }
        });
        left -= entry.amount;
    }
    parts
}

#[derive(Clone, Copy)]
pub enum Reason {
    Used,
    Spoiled,
    Counted,
    Cooked { recipe: Id },
}

impl Take<'_> {
    /// Plays Grocy's float loop: 0.3 from entries of 0.1 and 0.2 would leave a crumb of the second.
    fn lands_exactly(&self, reached: &[Entry]) -> bool {
        let mut left = self.float;
        for (part, row) in self.parts.iter().zip(reached) {
            let is_whole = part.amount == row.amount;
            if part.id != row.id || is_whole != (left >= row.float) {
                return false;
            }
            left = if is_whole { left - row.float } else { 0.0 };
        }
        left == 0.0
    }

    /// What consume, open and transfer share. The amount is a string, which Grocy does not round.
    pub fn fields(&self) -> Value {
        json!({"amount": self.float.to_string(), "stock_entry_id": self.stock_id})
    }

    fn consume_request(&self, reason: Reason) -> Request {
        let why = match reason {
            Reason::Used => json!({}),
            Reason::Spoiled => json!({"spoiled": true}),
            // Grocy tests for one spelling of this key and reads the other.
            Reason::Counted => {
                json!({"transaction_type": "inventory-correction", "transactiontype": "inventory-correction"})
            }
            Reason::Cooked { recipe } => json!({"recipe_id": recipe}),
        };
        let fields = joined(joined(self.fields(), json!({"location_id": self.location})), why);
        routes::CONSUME_STOCK.at(self.product.id).body(joined(fields, self.tare_fields()))
    }

    fn tare_fields(&self) -> Value {
        let Some(tare) = self.product.tare.map(number::float) else { return Value::Null };
        let reading = self.total_before + tare - self.float;
        let taken = (reading - self.total_before - tare).abs();
        if reading >= tare && taken >= self.float {
            return json!({"exact_amount": true});
        }
        // Rounding would leave a crumb, or dip below the tare and be refused. Grocy takes the
        // distance from the current reading in either direction, so a reading above it is exact.
        let nudge = (self.total_before + tare) * 1e-14;
        json!({"amount": (self.total_before + tare + self.float + nudge).to_string()})
    }
}

impl Bookings {
    pub async fn consume(call: &Call, takes: &[Take<'_>], reason: Reason) -> Result<Self> {
        let mut bookings = Self::default();
        for take in takes.iter().filter(|_| !call.is_preview()) {
            bookings.book(call, take.consume_request(reason)).await?;
        }
        Ok(bookings)
    }
}

impl Call {
    /// The product, then the active children that convert from its stock unit. Grocy would count
    /// any other child 1:1, whatever its unit.
    pub async fn family<'a>(&'a self, product: &'a Product) -> Result<Vec<(&'a Product, Ratio)>> {
        let mut family = vec![(product, Ratio::ONE)];
        for child in self
            .products()
            .await?
            .iter()
            .filter(|child| child.parent == Some(product.id) && child.is_current)
        {
            match self.ratio(child, product.stock_unit, child.stock_unit).await {
                Ok(ratio) => family.push((child, ratio)),
                Err(problem) if problem.code == Code::NoConversion => {
                    self.warn(format!(
                        "{} does not count as {}: their units have no conversion.",
                        child.name, product.name
                    ));
                }
                Err(problem) => return Err(problem),
            }
        }
        Ok(family)
    }

    /// Says how much there is where it was asked for, and where the rest is.
    pub async fn shortage(
        &self,
        shelf: &Shelf,
        product: &Product,
        asked: Option<Decimal>,
        there: Decimal,
        scope: &str,
    ) -> Problem {
        let (units, locations) = match (self.units().await, self.locations().await) {
            (Ok(units), Ok(locations)) => (units, locations),
            (Err(problem), _) | (_, Err(problem)) => return problem,
        };
        let spell = |amount| units.spell(amount, product.stock_unit);
        let wanted =
            asked.map(|asked| format!(", not {}", number::shown(asked))).unwrap_or_default();
        let message = format!(
            "{} has {}{scope}{wanted}. Take less, or correct the stock with stock_count.",
            product.name,
            spell(there)
        );
        Code::InsufficientStock
            .because(message)
            .with("in_stock", super::status::by_location(shelf, product.id, locations))
    }
}

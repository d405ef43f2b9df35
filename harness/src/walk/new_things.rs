//! What `create_missing` and `each` must create, and what an undo must make of it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::books::{Books, RowKey};
use super::catalog::Catalog;
use super::meant::{each_of, stock_units_per_unit};
use super::measures::{Kind, measure_of};
use super::request::Request;
use super::walker::{Made, Walker};
use super::{id, rules, text};

const CONVERSIONS: &str = "quantity_unit_conversions";

/// The columns that refer to something that a call can create.
const REFERENCES: [(&str, &str); 10] = [
    ("product_id", "products"),
    ("location_id", "locations"),
    ("shopping_location_id", "shopping_locations"),
    ("qu_id", "quantity_units"),
    ("qu_id_stock", "quantity_units"),
    ("qu_id_purchase", "quantity_units"),
    ("qu_id_consume", "quantity_units"),
    ("qu_id_price", "quantity_units"),
    ("from_qu_id", "quantity_units"),
    ("to_qu_id", "quantity_units"),
];

/// A write that referred to a record, or changed it.
pub struct Use {
    of: RowKey,
    write: usize,
    booking: Option<i64>,
}

fn references(row: &Value) -> impl Iterator<Item = RowKey> {
    let keys = REFERENCES.iter().map(|(column, table)| (*table, id(&row[column])));
    keys.filter(|(_, id)| *id > 0)
}

fn all_references(books: &Books) -> BTreeSet<RowKey> {
    books.stock.iter().chain(books.rows.values()).flat_map(references).collect()
}

pub fn is_new_thing((table, _): &RowKey, before: Option<&Value>) -> bool {
    before.is_none() && (*table == CONVERSIONS || REFERENCES.iter().any(|(_, it)| it == table))
}

impl Walker {
    pub(super) fn note_uses(&mut self, made: &Made) {
        let write = self.writes;
        for row in &made.journal {
            self.uses.extend(references(row).map(|of| Use {
                of,
                write,
                booking: Some(id(&row["id"])),
            }));
        }
        for (key, (_, after)) in made.before.changes_to(&self.books) {
            let keys = after.iter().flat_map(references).chain([key]);
            self.uses.extend(keys.map(|of| Use { of, write, booking: None }));
        }
    }

    /// `old` is the catalog from before the call.
    pub(super) fn check_creations(&mut self, request: &Request, old: &Catalog, made: &Made) {
        let named = [
            ("product", "products"),
            ("store", "shopping_locations"),
            ("location", "locations"),
            ("to_location", "locations"),
            ("location_id", "locations"),
        ];
        let mut wanted = BTreeSet::new();
        for line in request.lines.iter().filter(|_| request.may_create()) {
            for (argument, table) in named {
                let Some(name) = line.get(argument).or(line["fields"].get(argument)) else {
                    continue;
                };
                if made.before.table(table).iter().all(|(_, row)| row["name"] != *name) {
                    wanted.insert((table, text(name).to_owned()));
                }
            }
        }
        let mut created = Vec::new();
        for ((table, _), change) in made.before.changes_to(&self.books) {
            if let (None, Some(row)) = change
                && named.iter().any(|(_, it)| *it == table)
            {
                created.push((table, text(&row["name"]).to_owned()));
            }
        }
        created.sort();
        if !wanted.is_empty() || !created.is_empty() {
            self.outcome.tally.features.note("create_missing, and something was new", true);
            let listed = made.answer["created"].to_string();
            let is_right = created.iter().eq(&wanted)
                && created.iter().all(|(_, name)| listed.contains(name.as_str()));
            self.check(rules::CREATES_WHAT_IS_MISSING, is_right, || {
                format!("it made {created:?} for {wanted:?}, and lists {listed}")
            });
        }
        self.check_units(request, old);
    }

    /// The first line about a product settles its stock unit, and the first `each` a conversion.
    fn check_units(&mut self, request: &Request, old: &Catalog) {
        let (catalog, mut products, mut units) = (self.catalog.clone(), Vec::new(), Vec::new());
        for line in &request.lines {
            let Some(product) = catalog.named(&line["product"]) else { continue };
            let (unit, was) = (text(&line["unit"]), old.named(&line["product"]));
            if was.is_none() && !products.contains(&product.id) {
                products.push(product.id);
                let given = measure_of(each_of(line).map_or(unit, |(_, unit)| unit));
                let wanted = given.filter(|it| it.kind != Kind::Count).or(measure_of("piece"));
                self.check(
                    rules::CREATES_WHAT_IS_MISSING,
                    measure_of(&product.unit) == wanted,
                    || format!("{} is stocked in {}", product.name, product.unit),
                );
            }
            if each_of(line).is_some() && !units.contains(&(product.id, unit)) {
                units.push((product.id, unit));
                let wanted =
                    was.and_then(|it| it.factor(unit)).or(stock_units_per_unit(product, line));
                let is = product.factor(unit);
                let is_right =
                    is.zip(wanted).is_some_and(|(is, wanted)| (is / wanted - 1.0).abs() < 1e-6);
                self.check(rules::EACH_IS_KEPT, is_right, || {
                    format!("a {unit} of {} is {is:?}, not {wanted:?}", product.name)
                });
            }
        }
    }

    /// After any undo, once the ledger has taken it back.
    pub(super) fn check_nothing_used_is_gone(&mut self, made: &Made) {
        let bookings = self.accounts.values().flat_map(|account| &account.bookings);
        let standing: BTreeSet<i64> = bookings.filter(|it| it.stands).map(|it| it.id).collect();
        let booked =
            self.uses.iter().filter(|it| it.booking.is_some_and(|id| standing.contains(&id)));
        let mut used = all_references(&self.books);
        used.extend(booked.map(|it| it.of));
        used.retain(|key| !self.books.rows.contains_key(key));
        let is_news = |key: &RowKey| {
            made.before.rows.contains_key(key)
                || !all_references(&made.before).contains(key)
                    && all_references(&self.books).contains(key)
        };
        let lost: Vec<_> = used.into_iter().filter(is_news).collect();
        self.check(rules::USED_THINGS_STAY, lost.is_empty(), || format!("{lost:?} is gone"));
    }

    /// After the undo of a whole call. What was used since, but is no longer, may stay or go.
    pub(super) fn check_new_things_are_gone(&mut self, deed: usize, made: &Made) {
        let deed = &self.deeds[deed];
        let (since, in_use) = (deed.writes + 1..self.writes, all_references(&self.books));
        let was_used =
            |key: &RowKey| self.uses.iter().any(|it| it.of == *key && since.contains(&it.write));
        let mut findings = Vec::new();
        for (key, _) in deed.rows.iter().filter(|(key, it)| is_new_thing(key, it.0.as_ref())) {
            let flaw = self.books.rows.get(key).and_then(|row| {
                if key.0 == CONVERSIONS {
                    let is_needed = |it: RowKey| {
                        was_used(&it) && (it.0 != "products" || deed.rows.contains_key(&it))
                    };
                    return (!references(row).any(is_needed)).then(|| format!("{row} is left"));
                }
                if !in_use.contains(key) && !was_used(key) {
                    return Some(format!("{} is left, and nothing has used it", row["name"]));
                }
                let is_named = made.answer["kept"].to_string().contains(text(&row["name"]));
                (!is_named)
                    .then(|| format!("{} is left, and not named in {}", row["name"], made.answer))
            });
            findings.push((self.books.rows.contains_key(key), flaw));
        }
        for (is_kept, flaw) in findings {
            let fate = if is_kept {
                "a new thing that an undo kept"
            } else {
                "a new thing that an undo removed"
            };
            self.outcome.tally.features.note(fate, true);
            self.check(rules::UNDO_REMOVES_NEW_THINGS, flaw.is_none(), || flaw.unwrap_or_default());
        }
    }
}

//! What a call's arguments ask of lists and records, held against what it wrote.

use std::collections::BTreeMap;

use serde_json::Value;

use super::books::Books;
use super::catalog::Catalog;
use super::meant::stock_units_in;
use super::request::Request;
use super::{CRUMB, id, is_near, number, text};

/// `None` if the oracle cannot tell; otherwise what was written differently, if anything.
pub fn differences(
    catalog: &Catalog,
    request: &Request,
    books: (&Books, &Books),
) -> Option<Vec<String>> {
    let (entity, lines) = (text(&request.exact["entity"]), &request.lines);
    match (request.tool, entity) {
        ("shopping_add", _) => on_the_list(catalog, lines, books),
        ("record_update", "products") => in_products(catalog, lines, books),
        ("record_create" | "record_delete", "tasks") | ("mark_done", _) => {
            Some(in_tasks_and_chores(catalog, request, books))
        }
        _ => None,
    }
}

fn on_the_list(
    catalog: &Catalog,
    lines: &[Value],
    (before, after): (&Books, &Books),
) -> Option<Vec<String>> {
    let mut wanted: BTreeMap<i64, f64> = BTreeMap::new();
    for line in lines {
        let product = catalog.named(&line["product"])?;
        *wanted.entry(product.id).or_default() += stock_units_in(product, line)?;
    }
    let differences = catalog.products.iter().filter_map(|product| {
        let listed =
            |books: &Books| books.open_on_list().get(&product.id).copied().unwrap_or_default();
        let added = listed(after) - listed(before);
        let wanted = wanted.get(&product.id).copied().unwrap_or_default();
        ((added - wanted).abs() > 4.0 * CRUMB)
            .then(|| format!("the list gained {added} of {}, not {wanted}", product.name))
    });
    Some(differences.collect())
}

fn in_products(
    catalog: &Catalog,
    lines: &[Value],
    (before, after): (&Books, &Books),
) -> Option<Vec<String>> {
    let mut wanted: BTreeMap<i64, Value> =
        before.table("products").into_iter().map(|(id, row)| (id, row.clone())).collect();
    for line in lines {
        let product = catalog.named(&line["record"])?.id;
        let row = wanted.get_mut(&product)?;
        for (field, value) in line["fields"].as_object()? {
            row[field] = match field.as_str() {
                "location_id" => catalog.location_named(value)?.into(),
                "min_stock_amount" => number(value).into(),
                // It is sent as plain text, and has a rule of its own.
                "description" => after.rows.get(&("products", product))?["description"].clone(),
                _ => value.clone(),
            };
        }
    }
    let mut found = Vec::new();
    for (product, row) in after.table("products") {
        for (field, wanted) in wanted.get(&product)?.as_object()? {
            let is = &row[field];
            if is != wanted && !(wanted.is_number() && is_near(number(is), number(wanted))) {
                found.push(format!("{field} of {} is {is}, not {wanted}", row["name"]));
            }
        }
    }
    Some(found)
}

/// Each line is one task made, removed or completed, or one execution of a chore.
fn in_tasks_and_chores(
    catalog: &Catalog,
    request: &Request,
    (before, after): (&Books, &Books),
) -> Vec<String> {
    let mut wanted: Vec<String> = Vec::new();
    for line in &request.lines {
        let task = |reference: &Value| {
            before.rows.get(&("tasks", text(reference).strip_prefix('#')?.parse().ok()?))
        };
        wanted.extend(match (request.tool, task(&line["name"])) {
            ("record_create", _) => Some(format!("made {}", line["fields"]["name"])),
            ("record_delete", _) => {
                task(&line["record"]).map(|it| format!("removed {}", it["name"]))
            }
            (_, Some(task)) => (task["done"] != 1).then(|| format!("did {}", task["name"])),
            (_, None) => Some(format!("did {}", line["name"])),
        });
    }
    let mut written: Vec<String> = Vec::new();
    for ((table, _), change) in before.changes_to(after) {
        written.extend(match (table, change) {
            ("tasks", (None, Some(task))) => Some(format!("made {}", task["name"])),
            ("tasks", (Some(task), None)) => Some(format!("removed {}", task["name"])),
            ("tasks", (_, Some(task))) if task["done"] == 1 => {
                Some(format!("did {}", task["name"]))
            }
            ("chores_log", (None, Some(row))) => {
                let chore = catalog.chores.iter().find(|it| it["id"] == id(&row["chore_id"]));
                chore.map(|chore| format!("did {}", chore["name"]))
            }
            _ => None,
        });
    }
    wanted.sort();
    written.sort();
    Vec::from_iter((wanted != written).then(|| format!("it {written:?}, not {wanted:?}")))
}

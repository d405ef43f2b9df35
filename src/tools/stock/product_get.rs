use super::{Shelf, status};
use crate::tools::household::Product;
use crate::tools::page::{group_within, text_part};
use crate::tools::prelude::*;
use crate::tools::records::user_values;

#[derive(Deserialize, JsonSchema)]
pub struct ProductGet {
    product: String,
    text_offset: Option<i64>,
}

impl Tool for ProductGet {
    const NAME: &'static str = "product_get";
    const EFFECT: Effect = Effect::Reads;
    const DESCRIPTION: &'static str = "One product in detail, by name or barcode. \
        Settings, stock entries, locations, barcodes, conversions, prices per stock unit, user fields.";

    async fn run(&self, call: &Call) -> Result<Value> {
        together!(
            products = call.products(),
            units = call.units(),
            locations = call.locations(),
            groups = call.groups()
        );
        let product = call.product(&self.product).await?.product;
        let children: Vec<&Product> =
            products.iter().filter(|child| child.parent == Some(product.id)).collect();
        let family: Vec<Id> = children.iter().map(|child| child.id).chain([product.id]).collect();
        together!(
            row = call.grocy.row(routes::GET_OBJECT.at("products").at(product.id), "id"),
            shelf = Shelf::of(call, &family),
            barcodes = call.barcodes(),
            conversions = call.conversions(),
            stores = call.stores(),
            prices = prices(call, product),
        );
        let entries =
            shelf.in_use_order(product).into_iter().filter(|entry| entry.is_real()).map(|entry| {
                json!({
                    "entry": entry.id,
                    "amount": figure(entry.amount),
                    "due": dates::shown_due(entry.due),
                    "location": locations.name_of(entry.location),
                    "opened": when_true(entry.is_open),
                    "purchased": entry.purchased.map(|day| day.to_string()),
                    "unit_price": entry.price.map(figure),
                    "store": stores.name_of(entry.store),
                    "note": entry.note.map(|note| text::clipped(&note, 200)),
                })
            });
        let barcodes = barcodes.iter().filter(|barcode| barcode.product == product.id).map(|barcode| {
            json!({"barcode": barcode.code, "pack": barcode.amount.map(|size| units.spell(size, barcode.unit.unwrap_or(product.stock_unit)))})
        });
        let convertible = units.iter().filter(|unit| unit.id != product.stock_unit).filter_map(|unit| {
            let path = conversions.path(units, Some(product.id), unit.id, product.stock_unit)?;
            let factor = figure(path.ratio.apply(Decimal::ONE));
            Some(joined(unit.brief(), json!({"stock_units": factor, "maybe_placeholder": when_true(path.doubtful.is_some())})))
        });
        if conversions
            .path(units, Some(product.id), product.purchase_unit, product.stock_unit)
            .is_none()
        {
            call.warn(
                conversions
                    .missing(
                        units,
                        product,
                        &units.name_of(product.purchase_unit).unwrap_or_default(),
                        product.stock_unit,
                    )
                    .message,
            );
        }
        let children = children.iter().map(|child| {
            joined(child.brief(), json!({"amount": figure(shelf.total(child.id)), "unit": units.name_of(child.stock_unit)}))
        });
        let (description, text_offset) = text_part(
            &text::from_html(&row.text("description").unwrap_or_default()),
            self.text_offset,
        )?;
        let days = |column: &str| {
            row.integer(column)
                .filter(|days| *days != 0)
                .map(|days| if days < 0 { json!("never") } else { json!(days) })
        };
        let facts = json!({
            "active": (!product.is_current).then_some(false),
            "amount": figure(shelf.total(product.id)),
            "unit": units.name_of(product.stock_unit),
            "purchase_unit": units.name_of(product.purchase_unit),
            "location": locations.name_of(product.location),
            "group": groups.name_of(product.group),
            "store": stores.name_of(row.integer("shopping_location_id")),
            "parent": products.by_id(product.parent).map(Named::brief),
            "min_stock": (!product.min_stock.is_zero()).then(|| figure(product.min_stock)),
            "due_type": if product.expires { "expiry" } else { "best_before" },
            "shelf_life_days": days("default_best_before_days"),
            "days_after_opening": days("default_best_before_days_after_open"),
            "days_in_freezer": days("default_best_before_days_after_freezing"),
            "days_after_thawing": days("default_best_before_days_after_thawing"),
            "tare_weight": product.tare.map(figure),
            "calories": product.calories.map(figure),
            "picture": row.text("picture_file_name"),
            "locations": status::by_location(&shelf, product.id, locations),
            "entries": group_within(4_000, entries),
            "children": group(children),
            "barcodes": group(barcodes),
            "conversions": group(convertible),
            "prices": group_within(600, prices),
            "user_fields": user_values::of_row(call, "products", &row).await?,
            "description": description,
            "text_offset": text_offset,
        });
        Ok(joined(product.brief(), facts))
    }
}

/// Newest first. Grocy's "last price" is not used: it outlives an undone purchase.
async fn prices(call: &Call, product: &Product) -> Result<Vec<Value>> {
    if !product.is_current {
        return Ok(Vec::new());
    }
    let history = match call.grocy.json(routes::PRICE_HISTORY.at(product.id)).await {
        Err(problem) if problem.code == Code::ResponseTooLarge => {
            call.warn("Its price history is too long to read at once; history pages through it.");
            return Ok(Vec::new());
        }
        history => history?,
    };
    let rows = history
        .as_array()
        .ok_or_else(crate::client::not_grocy)?
        .iter()
        .cloned()
        .filter_map(Row::of);
    let shown = |row: Row| json!({"date": row.text("date"), "unit_price": row.number("price").map(figure), "store": row.nested("shopping_location").text("name")});
    Ok(rows.map(shown).collect())
}

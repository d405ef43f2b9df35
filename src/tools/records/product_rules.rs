//! What must hold for a product.

use super::Draft;
use crate::tools::household::Product;
use crate::tools::prelude::*;
use crate::tools::stock::Shelf;
use crate::tools::stock::product_create::set_conversion;

pub const OTHER_UNITS: [&str; 3] = ["qu_id_purchase", "qu_id_consume", "qu_id_price"];

pub async fn apply(draft: &mut Draft<'_>) -> Result<()> {
    let (call, product) = (draft.store.call, Product::from(draft.row.clone()));
    // Grocy cannot store these empty.
    draft.set_if_lacking("qu_id_purchase", product.stock_unit);
    if !draft.is_new() {
        draft.set_if_lacking("qu_id_consume", product.stock_unit);
        draft.set_if_lacking("qu_id_price", product.purchase_unit);
    }
    for unit in new_units(draft) {
        call.check(converts(draft, &product, unit).await);
    }
    call.check(family(draft, &product).await);
    if draft.row.flag("enable_tare_weight_handling")
        && draft.changes("enable_tare_weight_handling")
        && draft.row.amount("tare_weight").is_zero()
    {
        call.warn("tare_weight is 0. Set it to the container's weight.");
    }
    let gives_up_stock = (draft.changes("no_own_stock") && product.holds_no_stock)
        || (draft.changes("active") && !product.is_current);
    if !draft.is_new()
        && gives_up_stock
        && Shelf::of(call, &[product.id]).await?.entries(product.id).next().is_some()
    {
        if product.holds_no_stock {
            return Err(Code::InUse.because(format!(
                "{} has stock of its own. Use that up before setting no_own_stock.",
                product.name
            )));
        }
        call.warn(format!(
            "{} still has stock, which is hidden while it is inactive.",
            product.name
        ));
    }
    Ok(())
}

fn new_units(draft: &Draft<'_>) -> Vec<Id> {
    let mut units: Vec<Id> = OTHER_UNITS
        .iter()
        .filter(|column| draft.changes(column))
        .filter_map(|column| draft.row.integer(column))
        .collect();
    units.retain(|unit| Some(*unit) != draft.row.integer("qu_id_stock"));
    units.sort_unstable();
    units.dedup();
    units
}

/// Grocy checks nesting only on a later edit, which then fails.
async fn family(draft: &Draft<'_>, product: &Product) -> Result<()> {
    let (call, products) = (draft.store.call, draft.store.call.products().await?);
    let children =
        || products.iter().filter(|child| !draft.is_new() && child.parent == Some(product.id));
    if let Some(parent) = products
        .by_id(draft.row.integer("parent_product_id"))
        .filter(|_| draft.changes("parent_product_id"))
        && (parent.parent.is_some()
            || children().next().is_some()
            || (!draft.is_new() && parent.id == product.id))
    {
        return Err(invalid(
            "Grocy allows one level of parent and child: a parent cannot have a parent, nor be its own.",
        ));
    }
    if product.children_count_toward_minimum && children().any(|child| !child.min_stock.is_zero()) {
        call.warn("Its children count toward its minimum, so Grocy sets their own minimums to 0.");
    }
    Ok(())
}

/// A copy still has its source's id here, and so its conversions.
async fn converts(draft: &Draft<'_>, product: &Product, unit: Id) -> Result<()> {
    let call = draft.store.call;
    if call.path(product, unit, product.stock_unit).await?.is_none()
        && call.conversions().await?.placeholder(call.units().await?, product).is_none()
    {
        let remedy = match draft.is_new() {
            true => "Use product_create, which takes the pack size.",
            false => "Add it first with record_create (quantity_unit_conversions).",
        };
        return Err(Code::NoConversion
            .because(format!("That unit has no conversion to the stock unit yet. {remedy}")));
    }
    call.ratio(product, unit, product.stock_unit).await.map(drop)
}

/// The metric factors that Grocy lacks, and would replace by a 1:1 placeholder once these units are set.
pub async fn missing_multiples(draft: &Draft<'_>) -> Result<Vec<((Id, Id), Decimal)>> {
    let (call, mut missing) = (draft.store.call, Vec::new());
    let Some(product) = draft.product().filter(|_| draft.store.entity.name == "products") else {
        return Ok(missing);
    };
    for unit in new_units(draft) {
        let ours = call.ratio(&product, unit, product.stock_unit).await?;
        if !call
            .conversions()
            .await?
            .as_grocy_sees_it(product.id, unit, product.stock_unit)
            .is_some_and(|theirs| theirs.agrees_with(ours))
        {
            missing.push(((unit, product.stock_unit), ours.apply(Decimal::ONE)));
        }
    }
    Ok(missing)
}

pub async fn write_conversions(
    call: &Call,
    product: Id,
    conversions: &[((Id, Id), Decimal)],
) -> Result<()> {
    for (units, factor) in conversions {
        set_conversion(call, product, *units, *factor).await?;
    }
    Ok(())
}

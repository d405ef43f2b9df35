//! What must hold for a record as a whole, and the defaults that depend on its other fields.

use super::store::{entity_named, field_owner};
use super::{Draft, chore_rules, product_rules};
use crate::catalog::{self, Kind};
use crate::tools::household::{Conversion, Ratio};
use crate::tools::prelude::*;
use crate::tools::recipes::Cookbook;

pub async fn apply(draft: &mut Draft<'_>) -> Result<()> {
    let call = draft.store.call;
    if draft.is_new() {
        complete_new(draft).await;
    }
    call.checked()?;
    call.check(unique_name(draft).await);
    call.check(active_references(draft));
    show_in_stock_unit(draft);
    call.check(
        draft.before.as_ref().map_or(Ok(()), |before| amount_follows_its_meaning(draft, before)),
    );
    match draft.store.entity.name {
        "products" => product_rules::apply(draft).await,
        "chores" => chore_rules::apply(draft).await,
        "product_barcodes" => barcode(draft).await,
        "quantity_unit_conversions" => conversion(draft).await,
        "shopping_items" => shopping_item(draft).await,
        "recipe_ingredients" => ingredient(draft).await,
        "recipe_includes" => inclusion(draft).await,
        "meal_plan" => meal(draft).await,
        "userentities" => custom_entity(draft).await,
        "userfields" => user_field(draft).await,
        _ => Ok(()),
    }
}

async fn complete_new(draft: &mut Draft<'_>) {
    let (store, call) = (draft.store, draft.store.call);
    // A field that was refused has its own problem already.
    if call.checked().is_err() {
        return;
    }
    for field in
        store.entity.fields.iter().filter(|field| field.is_required && draft.lacks(field.name))
    {
        call.refuse(invalid(format!("{} is required.", field.name)));
    }
    // Only Grocy's forms apply a user field's default and insist on a required one.
    for field in &store.user_fields {
        match &field.default {
            _ if draft.user_values.contains_key(&field.name) => {}
            Some(default) if let Ok(value) = field.parse(call, default).await => {
                drop(draft.user_values.insert(field.name.clone(), value.into()))
            }
            _ if field.is_required => {
                call.refuse(invalid(format!("The user field {} is required.", field.name)))
            }
            _ => {}
        }
    }
}

/// Grocy would accept "milk" beside "Milk", and neither could then be named with confidence.
async fn unique_name(draft: &Draft<'_>) -> Result<()> {
    let store = draft.store;
    let Some(field) = store
        .entity
        .fields
        .iter()
        .find(|field| field.kind == Kind::Name && draft.changes(field.name))
    else {
        return Ok(());
    };
    let folded = names::fold(&draft.row.text(field.name).unwrap_or_default());
    match store.labels().await?.iter().find(|other| {
        Some(other.id) != draft.before.as_ref().map(Row::id) && names::fold(&other.name) == folded
    }) {
        Some(other) => Err(Code::Conflict.because(format!(
            "The {} {} (#{}) exists already. Change that one, or choose another name.",
            store.entity.singular, other.name, other.id
        ))),
        None => Ok(()),
    }
}

fn active_references(draft: &Draft<'_>) -> Result<()> {
    for field in draft.store.entity.fields.iter().filter(|field| draft.changes(field.name)) {
        if let Kind::Reference(target, _) = field.kind {
            let table = draft.store.directory.table(target)?;
            table
                .by_id(draft.row.integer(field.name))
                .map(|record| table.active(record))
                .transpose()?;
        }
    }
    Ok(())
}

/// An amount whose unit is cleared still counts stock units, and has to say so.
fn show_in_stock_unit(draft: &mut Draft<'_>) {
    for field in draft.store.entity.fields {
        if let Kind::Amount(Some(column)) = field.kind
            && draft.loses(column)
            && !draft.row.flag("only_check_single_unit_in_stock")
            && let Some(product) = draft.product()
        {
            draft.set(column, product.stock_unit);
        }
    }
}

/// 500 of flour must not become 500 of eggs.
pub fn amount_follows_its_meaning(draft: &Draft<'_>, before: &Row) -> Result<()> {
    let Some(amount) =
        draft.store.entity.fields.iter().find(|field| matches!(field.kind, Kind::Amount(_)))
    else {
        return Ok(());
    };
    let mut meanings = ["product_id", "only_check_single_unit_in_stock"].into_iter();
    match meanings
        .find(|column| before.integer(column) != draft.row.integer(column) && !draft.lacks(column))
    {
        Some(column) if !draft.changes(amount.name) && !before.amount(amount.name).is_zero() => {
            Err(invalid(format!(
                "Changing {column} changes what {0} counts. Give {0} too.",
                amount.name
            )))
        }
        _ => Ok(()),
    }
}

/// Grocy's pages would show the amount unconverted beside a unit that they cannot convert to.
async fn convertible_unit(draft: &Draft<'_>, column: &str) -> Result<()> {
    let call = draft.store.call;
    let Some(unit) =
        draft.row.integer(column).filter(|_| draft.changes_any(&[column, "product_id"]))
    else {
        return Ok(());
    };
    let Some(product) = call.products().await?.by_id(draft.row.integer("product_id")) else {
        return Ok(());
    };
    let ratio = call.ratio(product, unit, product.stock_unit).await?;
    let conversions = call.conversions().await?;
    if !conversions
        .as_grocy_sees_it(product.id, unit, product.stock_unit)
        .is_some_and(|theirs| theirs.agrees_with(ratio))
    {
        let units = call.units().await?;
        return Err(conversions.missing(
            units,
            product,
            &units.name_of(unit).unwrap_or_default(),
            product.stock_unit,
        ));
    }
    Ok(())
}

async fn barcode(draft: &Draft<'_>) -> Result<()> {
    if draft.loses("qu_id") && !draft.lacks("amount") && !draft.changes("amount") {
        return Err(invalid(
            "Without qu_id, the pack size would count stock units. Give amount too, or clear it.",
        ));
    }
    let call = draft.store.call;
    if draft.changes("amount")
        && !draft.lacks("amount")
        && !draft.changes("qu_id")
        && let Some(unit) = draft.row.integer("qu_id")
        && let Some(product) = call.products().await?.by_id(draft.row.integer("product_id"))
        && unit != product.stock_unit
    {
        return Err(call.units().await?.ask_which(
            &[unit, product.stock_unit],
            "That pack size is in another unit than the stock. Write the unit with the amount.",
        ));
    }
    convertible_unit(draft, "qu_id").await
}

async fn conversion(draft: &mut Draft<'_>) -> Result<()> {
    together!(units = draft.store.call.units(), known = draft.store.call.conversions());
    let new = Conversion::from(draft.row.clone());
    if new.from == new.to {
        return Err(invalid("from_qu_id and to_qu_id must differ."));
    }
    if new.cannot_be_true(units)
        || units
            .fixed_ratio(new.from, new.to)
            .is_some_and(|fixed| !fixed.agrees_with(Ratio::of(new.factor)))
    {
        return Err(invalid(format!(
            "{} cannot be {}. Check the factor.",
            units.spell(Decimal::ONE, new.from),
            units.spell(new.factor, new.to)
        )));
    }
    match known
        .of(new.product)
        .iter()
        .find(|old| draft.is_new() && (old.from, old.to) == (new.from, new.to))
    {
        Some(old) => Err(Code::Conflict.because(format!(
            "That conversion exists, with factor {}. Change it with record_update, record \"#{}\".",
            number::shown(old.factor),
            old.id
        ))),
        None => Ok(()),
    }
}

async fn shopping_item(draft: &mut Draft<'_>) -> Result<()> {
    let call = draft.store.call;
    if draft.loses("product_id") {
        return Err(invalid(
            "The amount is in that product's stock unit. Remove the item, and list a text with shopping_add.",
        ));
    }
    if draft.lacks("product_id") && draft.lacks("note") {
        return Err(invalid("A shopping item needs a product_id or a note."));
    }
    if draft.lacks("shopping_list_id") {
        draft.set("shopping_list_id", call.list(None).await?.id);
    }
    if let Some(amount) = draft.store.entity.field("amount").filter(|_| draft.lacks("amount")) {
        if let Some(product) = draft.product() {
            draft.set_if_lacking("qu_id", product.purchase_unit);
        }
        draft.set_amount(amount, "1").await?;
    }
    convertible_unit(draft, "qu_id").await
}

async fn ingredient(draft: &mut Draft<'_>) -> Result<()> {
    if draft.row.flag("only_check_single_unit_in_stock") {
        return Ok(());
    }
    if draft.lacks("amount") {
        return Err(invalid("amount is required, unless only_check_single_unit_in_stock is true."));
    }
    if draft.is_new() && draft.product().is_some_and(|product| product.unchecked_in_recipes) {
        draft.set_if_lacking("not_check_stock_fulfillment", 1);
    }
    convertible_unit(draft, "qu_id").await
}

async fn inclusion(draft: &mut Draft<'_>) -> Result<()> {
    let cookbook = Cookbook::read(draft.store.call).await?;
    let id = |column| draft.row.integer(column).unwrap_or_default();
    if let Some((old, _)) = cookbook.inclusions(id("recipe_id")).find(|(old, inner)| {
        Some(old.id) != draft.before.as_ref().map(Row::id) && inner.id == id("includes_recipe_id")
    }) {
        return Err(Code::Conflict.because(format!("That recipe is included already. Change its servings with record_update, record \"#{}\".", old.id)));
    }
    cookbook.refuse_loop(id("recipe_id"), id("includes_recipe_id"))
}

async fn meal(draft: &mut Draft<'_>) -> Result<()> {
    // Left to itself, Grocy calls everything a recipe.
    let implied = match (draft.lacks("recipe_id"), draft.lacks("product_id"), draft.lacks("note")) {
        (false, true, _) => "recipe",
        (true, false, _) => "product",
        (true, true, false) => "note",
        _ => {
            return Err(invalid(
                "A planned meal needs one of recipe_id, product_id or a note alone.",
            ));
        }
    };
    draft.set_if_lacking("type", implied);
    if draft.row.get("type") != implied {
        return Err(invalid(format!(
            "Those fields make it a {implied} entry, which its type is not. Delete it and plan anew."
        )));
    }
    if implied == "product" && draft.row.amount("product_amount").is_zero() {
        return Err(invalid("A planned product needs a product_amount."));
    }
    convertible_unit(draft, "product_qu_id").await
}

async fn custom_entity(draft: &mut Draft<'_>) -> Result<()> {
    let name = draft.row.text("name").unwrap_or_default();
    let is_taken = catalog::entity(&name.to_lowercase()).is_some()
        || draft.store.labels().await?.iter().any(|other| other.name.eq_ignore_ascii_case(&name));
    if draft.is_new() && is_taken {
        return Err(Code::Conflict
            .because(format!("There is an entity {name} already. Choose another name.")));
    }
    draft.set_if_lacking("caption", name);
    Ok(())
}

async fn user_field(draft: &mut Draft<'_>) -> Result<()> {
    let (call, name) = (draft.store.call, draft.row.text("name").unwrap_or_default());
    if draft.changes("name") {
        let typed = draft.row.text("entity").unwrap_or_default();
        let (entity, custom) = match catalog::ENTITIES
            .iter()
            .find(|entity| entity.table == typed && !draft.is_new())
        {
            Some(entity) => (entity, None),
            None => entity_named(call, &typed).await?,
        };
        let owner = field_owner(entity, custom.as_ref());
        let siblings = super::user_values::UserField::of(call, &owner).await?;
        let is_taken = siblings.iter().any(|other| {
            Some(other.id) != draft.before.as_ref().map(Row::id)
                && other.name.eq_ignore_ascii_case(&name)
        });
        if is_taken
            || name.eq_ignore_ascii_case("id")
            || entity.field(&name.to_lowercase()).is_some()
        {
            return Err(Code::Conflict
                .because(format!("{typed} has a field {name} already. Choose another name.")));
        }
        draft.set("entity", owner);
    }
    draft.set_if_lacking("caption", name);
    if draft.row.text("type").is_some_and(|kind| kind.starts_with("preset"))
        && (draft.is_new() || draft.changes("config"))
    {
        let config = draft
            .row
            .text("config")
            .ok_or_else(|| invalid("A preset needs its options in config."))?;
        // Grocy joins the ticked options with commas, so an option cannot hold one.
        draft.set("config", super::parse::parts(&config).collect::<Vec<_>>().join("\n"));
    }
    Ok(())
}

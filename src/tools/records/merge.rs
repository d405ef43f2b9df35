use super::{Draft, Store};
use crate::tools::household::{Conversion, Product, Ratio, Table, Unit};
use crate::tools::prelude::*;
use crate::tools::stock::{Entry, Shelf};

#[derive(Deserialize, JsonSchema)]
pub struct RecordMerge {
    entity: Mergeable,
    keep: String,
    remove: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mergeable {
    Products,
    Chores,
}

/// What Grocy's merge of two products leaves undone, or trips over.
#[derive(Default)]
struct ProductMerge {
    duplicate_conversions: Vec<Id>,
    /// Table, row and column that still name the removed product.
    pointers: Vec<(&'static str, Id, &'static str)>,
    expected: Shelf,
}

impl Tool for RecordMerge {
    const NAME: &'static str = "record_merge";
    const EFFECT: Effect = Effect::Destroys { settled_by: "record_list" };
    const PREVIEWS: bool = true;
    const DESCRIPTION: &'static str = "Merge two duplicate products or chores. \
        remove is deleted; its stock and history go to keep. No undo. Products need the same stock unit.";

    async fn run(&self, call: &Call) -> Result<Value> {
        let (name, route) = match self.entity {
            Mergeable::Products => ("products", routes::MERGE_PRODUCTS),
            Mergeable::Chores => ("chores", routes::MERGE_CHORES),
        };
        let store = Store::open(call, name).await?;
        let (keep, remove) =
            (call.check(store.find(&self.keep).await), call.check(store.find(&self.remove).await));
        let (Some(keep), Some(remove)) = (keep, remove) else { return Err(call.refusal()) };
        if keep.id() == remove.id() {
            return Err(invalid(
                "keep and remove are the same record. Use \"#id\" to tell two apart.",
            ));
        }
        let products = match self.entity {
            Mergeable::Products => {
                ProductMerge::plan(call, &keep.clone().into(), &remove.clone().into()).await?
            }
            Mergeable::Chores => ProductMerge::default(),
        };
        // Grocy would drop the removed record's user fields.
        let mut draft = Draft::new(&store, Some(keep.clone()));
        let own = keep.nested("userfields");
        for (name, value) in remove.nested("userfields").0 {
            match own.get(&name) {
                kept if value.is_null() || *kept == value => {}
                Value::Null => drop(draft.user_values.insert(name, value)),
                _ => call
                    .warn(format!("Both have a {name}. That of {} is lost.", store.label(&remove))),
            }
        }

        call.begin_one(format!("merge {} into {}", store.label(&remove), store.label(&keep)))?;
        let mut stock = Some(products.expected.clone());
        if !call.is_preview() {
            for id in &products.duplicate_conversions {
                call.delete("quantity_unit_conversions", *id).await?;
            }
            draft.write_changes().await?;
            for (table, id, column) in &products.pointers {
                call.update(table, *id, json!({*column: keep.id()})).await?;
            }
            call.write::<()>(route.at(keep.id()).at(remove.id())).await?;
            call.read_back(call.grocy.first(store.query().is("id", remove.id())).await)
                .inspect(|left| call.verify(left.is_none()));
            stock = products.expected.confirm(call).await;
        }
        let unit = store.measures.and_then(|(_, units)| units.name_of(keep.integer("qu_id_stock")));
        let in_stock = stock.filter(|_| unit.is_some()).map(|shelf| figure(shelf.total(keep.id())));
        Ok(
            json!({"kept": store.brief(&keep), "removed": store.brief(&remove), "in_stock": in_stock, "unit": unit}),
        )
    }
}

impl ProductMerge {
    async fn plan(call: &Call, keep: &Product, remove: &Product) -> Result<Self> {
        let both = [keep.id, remove.id];
        together!(
            products = call.products(),
            units = call.units(),
            conversions = call.conversions(),
            shelf = Shelf::of(call, &both),
            chores = call.grocy.all::<Row>(table("chores").is("product_id", remove.id)),
        );
        products.active(keep).and(products.active(remove))?;
        let conflict = |cause: String| Err(Code::Conflict.because(cause));
        if keep.stock_unit != remove.stock_unit {
            let unit = |product: &Product| units.name_of(product.stock_unit).unwrap_or_default();
            return conflict(format!(
                "{} is stocked in {} and {} in {}, and Grocy would mix up amounts or prices. Change one's qu_id_stock first.",
                keep.name,
                unit(keep),
                remove.name,
                unit(remove)
            ));
        }
        let children: Vec<Id> = products
            .iter()
            .filter(|child| child.parent == Some(remove.id))
            .map(|child| child.id)
            .collect();
        if keep.parent.is_some() && !children.is_empty() {
            return conflict(format!(
                "{} has child products, and {} is a child itself. Keep the parent instead.",
                remove.name, keep.name
            ));
        }
        if keep.holds_no_stock && shelf.entries(remove.id).next().is_some() {
            return conflict(format!(
                "{} holds no stock of its own, so it cannot take that of {}.",
                keep.name, remove.name
            ));
        }
        // Afterwards each one's own rows hold for both, and beat the way that the other converts now.
        for (owner, other) in [(remove, keep), (keep, remove)] {
            for row in conversions.of(Some(owner.id)).iter().filter(|row| row.from < row.to) {
                if let Some(path) = conversions
                    .path(units, Some(other.id), row.from, row.to)
                    .filter(|path| !path.ratio.agrees_with(Ratio::of(row.factor)))
                {
                    return conflict(disagreement(units, (other, path.ratio), (owner, row)));
                }
            }
        }
        let is_duplicate = |theirs: &&Conversion| {
            theirs.from < theirs.to
                && conversions
                    .of(Some(keep.id))
                    .iter()
                    .any(|ours| (ours.from, ours.to) == (theirs.from, theirs.to))
        };
        let duplicate_conversions =
            conversions.of(Some(remove.id)).iter().filter(is_duplicate).map(|row| row.id).collect();
        let pointers = children
            .into_iter()
            .map(|id| ("products", id, "parent_product_id"))
            .chain(chores.iter().map(|row| ("chores", row.id(), "product_id")));
        let mut expected = shelf.only(&[keep.id]);
        shelf
            .rows(remove.id)
            .iter()
            .for_each(|entry| expected.put(Entry { product: keep.id, ..entry.clone() }));
        Ok(Self { duplicate_conversions, pointers: pointers.collect(), expected })
    }
}

fn disagreement(
    units: &Table<Unit>,
    (other, ratio): (&Product, Ratio),
    (owner, row): (&Product, &Conversion),
) -> String {
    let (mut pair, mut ratios) = ((row.from, row.to), [ratio, Ratio::of(row.factor)]);
    // A crate is 12 bottles; nobody says that a bottle is 0.083 crates.
    if ratio.apply(Decimal::ONE) < Decimal::ONE {
        (pair, ratios) = ((pair.1, pair.0), ratios.map(Ratio::inverse));
    }
    let [others, owners] = ratios.map(|ratio| units.spell(ratio.apply(Decimal::ONE), pair.1));
    format!(
        "Their conversions disagree: {} is {others} for {}, but {owners} for {} (#{}). Correct or delete the wrong one first.",
        units.spell(Decimal::ONE, pair.0),
        other.name,
        owner.name,
        row.id
    )
}

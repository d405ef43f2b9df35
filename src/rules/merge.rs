//! Merging two records: what Grocy's own merge leaves undone, or trips over.

use super::lookup;
use crate::catalog;
use crate::grocy::columns::{PARENT, PRODUCT, USER_VALUES};
use crate::grocy::{Draft, Home, Op, Records, Row, together};
use crate::model::stock::Shelf;
use crate::model::{Conversion, Label, Master, Product, products};
use crate::problem::{Code, Result, invalid};
use crate::values::Exact;

/// The writes, and the stock as it will be.
pub async fn plan(
    home: &mut Home<'_>,
    records: &Records,
    keep: &Row,
    remove: &Row,
) -> Result<(Vec<Op>, Shelf)> {
    if keep.id::<()>() == remove.id() {
        return Err(invalid("keep and remove are the same record. Use \"#id\" to tell two apart."));
    }
    let (mut ops, shelf) = match *records.entity == catalog::PRODUCTS {
        true => of_products(home, &keep.clone().into(), &remove.clone().into()).await?,
        false => Default::default(),
    };
    // Grocy would drop the removed record's user fields.
    let mut draft = Draft::edit(records.clone(), keep.clone());
    let (ours, theirs) = (keep.value(USER_VALUES), remove.value(USER_VALUES));
    for name in theirs.0.keys() {
        match (ours.text(name), theirs.text(name)) {
            (None, value @ Some(_)) => draft.set_user_value(name, value),
            (kept, lost @ Some(_)) if kept != lost => {
                let label = lookup::label(home.master(), records, remove);
                home.notes().warn(format!("Both have a {name}. That of {label} is lost."));
            }
            _ => {}
        }
    }
    ops.extend(draft.ops());
    ops.push(Op::Merge { entity: records.entity, keep: keep.id(), remove: remove.id() });
    Ok((ops, shelf))
}

async fn of_products(
    home: &mut Home<'_>,
    keep: &Product,
    remove: &Product,
) -> Result<(Vec<Op>, Shelf)> {
    let (grocy, both) = (home.grocy, [keep.id, remove.id]);
    together!(
        _read = home.read(|it| [&it.products, &it.units, &it.conversions]),
        shelf = grocy.shelf(&both),
        chores = grocy.all::<Label>(catalog::CHORES.rows().is(PRODUCT, remove.id)),
    );
    let master = home.master();
    master.products.active(keep).and(master.products.active(remove))?;
    if let Some(cause) = obstacle(master, keep, remove, &shelf) {
        return Err(Code::Conflict.because(cause));
    }
    let is_duplicate = |it: &&Conversion| {
        it.from < it.to && master.conversions.stated(Some(keep.id), it.from, it.to).is_some()
    };
    let duplicates = master.conversions.of(Some(remove.id)).iter().filter(is_duplicate);
    let children = products::children(master, remove.id)
        .map(|it| Draft::at(&catalog::PRODUCTS, it.id).with(PARENT, keep.id));
    let chores = chores.iter().map(|it| Draft::at(&catalog::CHORES, it.id).with(PRODUCT, keep.id));
    let deletes = duplicates.map(|row| Op::Delete(&catalog::CONVERSIONS, row.id.cast()));
    Ok((
        deletes.chain(children.chain(chores).map(Op::Update)).collect(),
        shelf.renamed(|_| keep.id),
    ))
}

fn obstacle(master: &Master, keep: &Product, remove: &Product, shelf: &Shelf) -> Option<String> {
    let (kept, removed) = (&keep.name, &remove.name);
    if keep.stock_unit != remove.stock_unit {
        let [ours, theirs] =
            [keep, remove].map(|it| master.units.name_of(it.stock_unit).unwrap_or_default());
        return Some(format!(
            "{kept} is stocked in {ours} and {removed} in {theirs}, and Grocy would mix up amounts or prices. Change one's qu_id_stock first."
        ));
    }
    if keep.parent.is_some() && products::children(master, remove.id).next().is_some() {
        return Some(format!(
            "{removed} has child products, and {kept} is a child itself. Keep the parent instead."
        ));
    }
    if keep.holds_no_stock && shelf.has_any(remove.id) {
        return Some(format!(
            "{kept} holds no stock of its own, so it cannot take that of {removed}."
        ));
    }
    disagreement(master, remove, keep).or_else(|| disagreement(master, keep, remove))
}

/// Afterwards the owner's own rows hold for both, and beat the way that the other converts now.
fn disagreement(master: &Master, owner: &Product, other: &Product) -> Option<String> {
    let mut own = master.conversions.of(Some(owner.id)).iter().filter(|row| row.from < row.to);
    let (row, ratio) = own.find_map(|row| {
        let path = master.conversions.path(&master.units, Some(other.id), row.from, row.to)?;
        (!path.ratio.agrees_with(row.factor)).then_some((row, path.ratio))
    })?;
    // A crate is 12 bottles; nobody says that a bottle is 0.083 crates.
    let ((large, small), ratios) = match ratio < Exact::ONE {
        true => ((row.to, row.from), [ratio, row.factor].map(Exact::inverse)),
        false => ((row.from, row.to), [ratio, row.factor]),
    };
    let [others, owners] = ratios.map(|ratio| master.units.spell(ratio, small));
    Some(format!(
        "Their conversions disagree: {} is {others} for {}, but {owners} for {} (#{}). Correct or delete the wrong one first.",
        master.units.spell(Exact::ONE, large),
        other.name,
        owner.name,
        row.id
    ))
}

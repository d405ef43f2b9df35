//! Merging two records: what Grocy's own merge leaves undone, or trips over.

use super::new_things::Past;
use super::{lookup, merged_values};
use crate::catalog::{self, routes};
use crate::grocy::columns::{PARENT, PRODUCT};
use crate::grocy::{Draft, Loader, Op, Records, Row, read_if, together};
use crate::model::stock::Shelf;
use crate::model::{Conversion, Household, Label, Product, products};
use crate::problem::{Code, Result, invalid};
use crate::values::Exact;
use crate::values::Id;

/// Grocy works out a product's prices afresh for each journal row that it moves.
const MANY_JOURNAL_ROWS: usize = 100;

#[derive(Default)]
pub struct Merger {
    /// One step, so that the time budget cannot part the merge from the edits around it.
    pub ops: Vec<Op>,
    /// Names each of them, since after a failure the caller may have to finish them.
    parts: Vec<String>,
    /// The stock as it will be.
    pub shelf: Shelf,
    /// The fields in which the kept record takes the removed one's value.
    pub taken_over: Vec<String>,
}

impl Merger {
    fn add(&mut self, what: String, ops: impl IntoIterator<Item = Op>) {
        self.parts.push(what);
        self.ops.extend(ops);
    }

    pub fn what(&self) -> String {
        self.parts.join(", then ")
    }
}

/// What hangs on two products that are to be merged.
#[derive(Default)]
pub struct Facts {
    shelf: Shelf,
    /// Those that use the one to be removed.
    chores: Vec<Label>,
    has_long_journal: bool,
    /// The kept one has only a stand-in for its place.
    is_unplaced: bool,
    past: Past,
}

impl Facts {
    pub async fn load(
        grocy: Loader<'_>,
        household: &Household,
        keep: Id<Product>,
        remove: Id<Product>,
    ) -> Result<Self> {
        let (both, journal) = ([keep, remove], routes::stock_journal().is(PRODUCT, remove));
        let may_be_unplaced = household.products.by_id(keep).is_some_and(Product::may_be_unplaced);
        let unit_of = |id| household.products.by_id(id).map(|it| it.stock_unit);
        let of_kept = routes::stock_journal().is(PRODUCT, keep);
        together!(
            booked = read_if(may_be_unplaced, grocy.first::<Row>(of_kept)),
            shelf = grocy.shelf(&both),
            chores = grocy.all(catalog::CHORES.rows().is(PRODUCT, remove)),
            past = read_if(unit_of(keep) != unit_of(remove), Past::of_uses(grocy, vec![remove])),
            beyond_many = grocy.first::<Row>(journal.skip(MANY_JOURNAL_ROWS)),
        );
        let is_unplaced = may_be_unplaced && booked.is_none();
        Ok(Self { shelf, chores, has_long_journal: beyond_many.is_some(), is_unplaced, past })
    }
}

/// Grocy's merge is the write most likely to fail, and is rolled back then. So all that can comes after it.
pub fn plan(
    household: &Household,
    records: &Records,
    keep: &Row,
    remove: &Row,
    facts: &Facts,
    may_lose: bool,
) -> Result<Merger> {
    if keep.id::<()>() == remove.id() {
        return Err(invalid("keep and remove are the same record. Use \"#id\" to tell two apart."));
    }
    let merge = Op::Merge { entity: records.entity, keep: keep.id(), remove: remove.id() };
    let [kept, removed] = [keep, remove].map(|row| lookup::label(household, records, row));
    let (what, mut merger) = (format!("merge {removed} into {kept}"), Merger::default());
    if *records.entity == catalog::PRODUCTS {
        let (keep, remove): (Product, Product) = (keep.clone().into(), remove.clone().into());
        prepare_products(household, &keep, &remove, facts, &mut merger)?;
        merger.add(what, [merge]);
        if keep.stock_unit != remove.stock_unit {
            let edits = facts.past.clone().keep_as_written(household, &remove, &keep);
            merger.add(format!("keep the amounts of {removed} as written"), edits);
        }
        for child in products::children(household, remove.id) {
            let edit = Draft::at(&catalog::PRODUCTS, child.id).with(PARENT, keep.id);
            merger.add(format!("make {kept} the parent of {}", child.name), [Op::Update(edit)]);
        }
        for chore in &facts.chores {
            let edit = Draft::at(&catalog::CHORES, chore.id).with(PRODUCT, keep.id);
            merger.add(format!("point the chore {} at {kept}", chore.name), [Op::Update(edit)]);
        }
    } else {
        merger.add(what, [merge]);
    }
    let mut values = merged_values::of(household, records, keep, remove);
    let placed = facts.is_unplaced.then(|| Product::from(remove.clone()));
    if let Some(placed) = placed.filter(|it| !it.may_be_unplaced()) {
        values.take_place(household, &placed);
    }
    if !values.lost.is_empty() && !may_lose {
        return Err(Code::CheckNeeded
            .because(format!(
                "These values of {removed} would be lost for good. Set those that matter on {kept} \
                 first, swap keep and remove, or repeat with confirmed: true."
            ))
            .with("lost", values.lost));
    }
    for (field, value) in values.taken {
        merger.parts.push(format!("set the {field} of {kept} to {value}"));
        merger.taken_over.push(field);
    }
    merger.ops.extend(values.draft.ops());
    Ok(merger)
}

/// Checks the two, and adds what must come before the merge.
fn prepare_products(
    household: &Household,
    keep: &Product,
    remove: &Product,
    facts: &Facts,
    merger: &mut Merger,
) -> Result<()> {
    let (shelf, removed) = (&facts.shelf, &remove.name);
    household.products.active(keep).and(household.products.active(remove))?;
    if let Some(cause) = obstacle(household, keep, remove, facts) {
        return Err(Code::Conflict.because(cause));
    }
    merger.shelf = shelf.renamed(|_| keep.id);
    if facts.has_long_journal {
        household.notes.warn(format!(
            "{removed} has over {MANY_JOURNAL_ROWS} journal rows. Grocy can take minutes over such a merge and \
             books nothing else meanwhile. If it reaches PHP's time limit, it merges nothing."
        ));
    }
    // Grocy refuses the merge while both have a conversion between the same units.
    let is_duplicate = |it: &&Conversion| {
        it.from < it.to && household.conversions.stated(Some(keep.id), it.from, it.to).is_some()
    };
    for row in household.conversions.of(Some(remove.id)).iter().filter(is_duplicate) {
        // From the larger unit, since a rounded sixth could not be put back.
        let sides = match row.factor < Exact::ONE {
            true => [(Exact::ONE, row.to), (row.factor.inverse(), row.from)],
            false => [(Exact::ONE, row.from), (row.factor, row.to)],
        };
        let [one, worth] = sides.map(|(amount, unit)| household.units.spell(amount, unit));
        merger.add(
            format!("delete the conversion {one} = {worth} of {removed}"),
            [Op::Delete(&catalog::CONVERSIONS, row.id.cast())],
        );
    }
    Ok(())
}

fn obstacle(
    household: &Household,
    keep: &Product,
    remove: &Product,
    Facts { shelf, past, .. }: &Facts,
) -> Option<String> {
    let (kept, removed) = (&keep.name, &remove.name);
    if keep.stock_unit != remove.stock_unit && !past.unstocked.contains(&remove.id) {
        let [ours, theirs] =
            [keep, remove].map(|it| household.units.name_of(it.stock_unit).unwrap_or_default());
        return Some(format!(
            "{kept} is stocked in {ours} and {removed} in {theirs}, and Grocy would mix up amounts or prices. Change one's qu_id_stock first, or remove one that was never stocked and is in no meal or chore."
        ));
    }
    if keep.parent.is_some() && products::children(household, remove.id).next().is_some() {
        return Some(format!(
            "{removed} has child products, and {kept} is a child itself. Keep the parent instead."
        ));
    }
    if keep.holds_no_stock && shelf.has_any(remove.id) {
        return Some(format!(
            "{kept} holds no stock of its own, so it cannot take that of {removed}."
        ));
    }
    disagreement(household, remove, keep).or_else(|| disagreement(household, keep, remove))
}

/// Afterwards the owner's own rows hold for both, and beat the way that the other converts now.
fn disagreement(household: &Household, owner: &Product, other: &Product) -> Option<String> {
    let mut own = household.conversions.of(Some(owner.id)).iter().filter(|row| row.from < row.to);
    let (row, ratio) = own.find_map(|row| {
        let path = household.conversions.path(household, Some(other.id), row.from, row.to)?;
        (!path.ratio.agrees_with(row.factor)).then_some((row, path.ratio))
    })?;
    // A crate is 12 bottles; nobody says that a bottle is 0.083 crates.
    let ((large, small), ratios) = match ratio < Exact::ONE {
        true => ((row.to, row.from), [ratio, row.factor].map(Exact::inverse)),
        false => ((row.from, row.to), [ratio, row.factor]),
    };
    let [others, owners] = ratios.map(|ratio| household.units.spell(ratio, small));
    Some(format!(
        "Their conversions disagree: {} is {others} for {}, but {owners} for {} (#{}). Correct or delete the wrong one first.",
        household.units.spell(Exact::ONE, large),
        other.name,
        owner.name,
        row.id
    ))
}

#[cfg(test)]
#[path = "merge_test.rs"]
mod tests;

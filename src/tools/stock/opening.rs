//! One line that opens something, and the answer about it.

use super::freezing;
use super::sources::Sources;
use super::stock_open::OpenItem;
use crate::model::quantity::{Said, StockedPacks};
use crate::model::stock::{Action, BookingKind, Entry, Handled, Holdings, Want};
use crate::rules::new_things::presets;
use crate::tools::input::required;
use crate::tools::prelude::*;

#[derive(Serialize)]
pub struct Opened {
    #[serde(flatten)]
    booked: Measured,
    instead_of: Option<String>,
    asked: Option<String>,
    filled_in: Vec<&'static str>,
    due: Option<String>,
    location: Option<String>,
    opened: Option<Exact>,
    in_stock: Option<Exact>,
    transaction: Option<String>,
}

/// What a line does to one product.
pub struct Opening {
    pub step: StepId,
    product: Id<Product>,
    instead_of: Option<String>,
    asked: Option<String>,
    filled_in: Vec<&'static str>,
    due: Option<Date>,
    location: Option<String>,
    /// What is edited after Grocy has opened it, and so is in the journal twice.
    redated: Exact,
}

pub fn one_of(product: Id<Product>, entry: Option<Id<Entry>>) -> OpenItem {
    let (product, entry) = (Some(product.reference()), entry.map(Id::reference));
    OpenItem { product, entry, ..OpenItem::default() }
}

impl OpenItem {
    /// `None` if its problems are noted already.
    pub fn open(
        &self,
        household: &Household,
        notes: &Diagnostics,
        plan: &mut Plan,
        handled: &mut Handled,
    ) -> Result<Option<Vec<Opening>>> {
        let picked =
            required("product", &self.product).and_then(|it| products::find_active(household, it));
        let picked = notes.check(picked);
        let amount = notes.check(input::positive("amount", self.amount.as_ref()));
        let due =
            notes.check(self.due.as_deref().map(|it| household.clock.due("due", it)).transpose());
        let to = notes.check(household.locations.find_optional(self.to_location.as_deref()));
        let days = notes.check(presets::check_days(self.shelf_life_days)).flatten();
        let Some(picked) = picked else { return Ok(None) };
        let (unit, each) = (self.unit.as_deref(), self.each.as_deref());
        let check_unit = || _ = notes.check(quantity::check_unit(household, &picked, unit, each));
        let (Some(amount), Some(due), Some(to)) = (amount, due, to) else {
            check_unit();
            return Ok(None);
        };
        let scope = (self.entry.as_deref(), self.substitute);
        let sources = Sources::of(household, &plan.shelf, &picked, scope, obstacle);
        let Sources { family, entry } = sources.inspect_err(|_| check_unit())?;
        let want =
            Want { entry: entry.map(|it| it.id), to_open: true, ..Want::thawed_first(household) };
        let (named, closed) =
            (picked.product, plan.shelf.family_sum(&family, |it| want.covers(it)));
        let packs = StockedPacks::of(
            household,
            named,
            plan.shelf.entries(named.id).filter(|it| want.covers(it)),
        );
        let said = Said { unit, each, stock: Some(closed), packs: Some(&packs) };
        let (quantity, setting) = match amount.or(said.each.map(|_| Exact::ONE)) {
            Some(amount) => {
                (quantity::measure_as_said(household, &picked, amount, said, Purpose::Using)?, None)
            }
            None => match quantity::usual_opening(&picked, closed)?.filter(|_| said.unit.is_none())
            {
                Some((quantity, setting)) => (quantity, Some(setting)),
                None => {
                    let one = quantity::measure_or_one(household, &picked, None, said.unit)?;
                    (one.in_packs_of(household, named, &packs)?, None)
                }
            },
        };
        let asked = quantity.or_exactly(closed);
        if closed.is_zero() || asked.exceeds(closed) {
            let scope = if want.entry.is_some() { " unopened in that entry" } else { " unopened" };
            let problem = plan.shelf.shortage(household, named, Some(asked), closed, scope);
            return Err(
                match family.len() == 1 && products::children(household, named.id).next().is_some()
                {
                    true => problem.advising(
                        Code::InsufficientStock,
                        "With substitute: true its child products count too.",
                    ),
                    false => problem,
                },
            );
        }
        let want =
            Want { entry: want.entry.or(packs.entry_for(household, named, &quantity)), ..want };
        let want = plan.shelf.preferring_fresh(household, &family, asked, want);
        let mut openings = Vec::new();
        for (product, share) in plan.shelf.shares(&family, asked, want) {
            let usual_place = product.consume_location.filter(|_| product.moves_on_open);
            let place = to.map(|it| it.id).or(usual_place);
            let parts = plan.shelf.allot(&vec![(product, Exact::ONE)], share, want).parts;
            let from = parts.iter().map(|it| it.location).find(|from| {
                place.is_some() && household.is_freezer(*from) != household.is_freezer(place)
            });
            let (mut product, mut due, ends) =
                (product.clone(), due, [from.unwrap_or(place), place]);
            if let Some(draft) =
                freezing::settle_date(household, &mut product, ends, (&mut due, days))?
            {
                freezing::keep_days(plan, notes.line(), &product, &draft);
            }
            // Only thawing or freezing lets an estimate pass the date that the goods have.
            if self.due.is_none() && from.is_none() {
                let dates = || parts.iter().filter_map(|it| it.due);
                let soonest = due.map(|due| dates().fold(due, Date::min));
                due = soonest.filter(|due| parts.iter().any(|it| it.due != Some(*due)));
            }
            let product = &product;
            let open =
                |shelf: &Shelf| Holdings::of(shelf.entries(product.id).filter(|it| it.is_open));
            let open_before = open(&plan.shelf);
            let actions = match (to, due) {
                (Some(to), _) => {
                    plan.shelf.open_into(household, product, share, (want, due, to.id))?
                }
                (None, Some(due)) => plan.shelf.open_due(household, product, share, (want, due))?,
                (None, None) => plan.shelf.open(household, product, share, want)?,
            };
            handled.admit(product, &actions)?;
            let redated = actions.iter().filter_map(|action| match action {
                Action::Edit(edit) if edit.before.is_open => Some(edit.before.amount),
                _ => None,
            });
            let just_opened = open(&plan.shelf).beyond(&open_before);
            let due = due.or(just_opened.iter().filter_map(|(lot, _)| lot.due).min());
            openings.push(Opening {
                redated: redated.sum(),
                step: plan.step(notes.line(), &product.name, actions),
                product: product.id,
                instead_of: (product.id != named.id).then(|| named.name.clone()),
                asked: quantity.asked.clone(),
                filled_in: Vec::from_iter(setting),
                due,
                location: household.locations.name_of(place),
            });
        }
        Ok(Some(openings))
    }
}

fn obstacle(product: &Product) -> Result<()> {
    let cause = match product.tare {
        Some(_) => "has a tare weight",
        None if product.cannot_be_opened => "has opening switched off",
        None => return Ok(()),
    };
    Err(invalid(format!("{} {cause}, so Grocy cannot mark it as opened.", product.name)))
}

impl Opening {
    pub fn shown(self, report: &Report) -> Opened {
        let Self { step, product, instead_of, asked, filled_in, due, location, redated } = self;
        let booked = report
            .booked(step, |row| matches!(row.kind, BookingKind::Open | BookingKind::EditAfter));
        Opened {
            booked: Measured::new(&report.household, product, booked - redated),
            instead_of,
            asked,
            filled_in,
            due: dates::shown_due(due),
            location,
            opened: report.shelf().map(|shelf| shelf.sum(product, |entry| entry.is_open)),
            in_stock: report.in_stock(product),
            transaction: report.transaction(step),
        }
    }
}

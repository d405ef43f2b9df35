//! The things that can be done to stock, and what each makes of the shelf and the journal.

use jiff::civil::Date;

use super::{Booking, Entry, Kind, Shelf, Take, Want, floats};
use crate::model::kitchen::Recipe;
use crate::model::{Location, Master, Named, Product, products};
use crate::problem::{Code, Result, invalid};
use crate::values::dates::{Clock, NEVER};
use crate::values::{Exact, Id};

#[derive(Clone, Copy)]
pub enum Reason {
    Used,
    Spoiled,
    Counted,
    Cooked(Id<Recipe>),
}

/// An entry that is changed directly, where none of Grocy's actions would do it right.
#[derive(Clone)]
pub struct Edit {
    pub before: Entry,
    pub after: Entry,
}

/// One request's worth.
#[derive(Clone)]
pub enum Action {
    /// `figure` is the number that makes Grocy add this entry: the new total for a count, and for
    /// a tare product the scale reading afterwards.
    Add {
        kind: Kind,
        entry: Entry,
        figure: Exact,
    },
    Consume(Take, Reason),
    Open(Take),
    /// `arrivals` are the take's parts as they will be.
    Move {
        take: Take,
        from: Id<Location>,
        to: Id<Location>,
        arrivals: Vec<Entry>,
    },
    Edit(Box<Edit>),
    /// Removes the crumb that a chore has left of this entry, if it has left one.
    Sweep(Entry),
}

impl Action {
    pub fn consuming(takes: Vec<Take>, reason: Reason) -> impl Iterator<Item = Self> {
        takes.into_iter().flat_map(move |take| {
            let [before, after] = take.edits.clone().map(|edit| Some(Self::Edit(edit?.into())));
            [before, Some(Self::Consume(take, reason)), after].into_iter().flatten()
        })
    }

    /// The journal rows that say what it booked, as far as they are known beforehand.
    pub fn bookings(&self) -> Vec<Booking> {
        let rows = |kind, entries: &[Entry], sign: i64| -> Vec<Booking> {
            entries.iter().map(|it| Booking::of(kind, it, it.amount * Exact::whole(sign))).collect()
        };
        match self {
            Self::Add { kind, entry, .. } => vec![Booking::of(*kind, entry, entry.amount)],
            Self::Consume(take, Reason::Counted) => rows(Kind::Count, &take.parts, -1),
            Self::Consume(take, _) => rows(Kind::Consume, &take.parts, -1),
            Self::Open(take) => rows(Kind::Open, &take.parts, 1),
            Self::Move { take, arrivals, .. } => {
                [rows(Kind::MoveFrom, &take.parts, -1), rows(Kind::MoveTo, arrivals, 1)].concat()
            }
            Self::Edit(edit) => [(Kind::EditBefore, &edit.before), (Kind::EditAfter, &edit.after)]
                .map(|(kind, entry)| Booking::of(kind, entry, entry.amount))
                .into(),
            Self::Sweep(_) => Vec::new(),
        }
    }
}

impl Shelf {
    /// `kind` is a purchase, a count's surplus or what a recipe produced.
    pub fn add(&mut self, product: &Product, kind: Kind, entry: Entry) -> Action {
        let (amount, float) = (entry.amount.as_stored(), floats::stored(entry.amount.float()));
        let entry = Entry { id: Id::planned(), product: product.id, amount, float, ..entry };
        self.put(entry.clone());
        let figure = match (kind, product.tare) {
            (Kind::Count, tare) | (_, tare @ Some(_)) => {
                self.total(product.id) + tare.unwrap_or_default()
            }
            (_, None) => entry.amount,
        };
        Action::Add { kind, entry, figure }
    }

    pub fn relocate(
        &mut self,
        master: &Master,
        product: &Product,
        amount: Exact,
        (from, to): (Id<Location>, Id<Location>),
        entry: Option<Id<Entry>>,
    ) -> Result<Vec<Action>> {
        self.require_total(product, amount, Some(from))?;
        if let Some(source) = master.locations.by_id(from) {
            master.locations.active(source)?;
        }
        if from != to {
            warn_of_freezing(master, product, to);
        }
        let (want, mut rest) =
            (Want { location: Some(from), entry, ..Want::default() }, self.clone());
        let takes = rest.take(product, amount, want)?;
        if takes.iter().any(Take::needs_edits) {
            return self.move_by_edit(master, product, self.named_part(product, amount, want), to);
        }
        *self = rest;
        let action = |take: Take| {
            let arrivals: Vec<Entry> =
                take.parts.iter().map(|part| arrived(master, product, part, to)).collect();
            arrivals.iter().for_each(|arrival| self.put(arrival.clone()));
            Action::Move { take, from, to, arrivals }
        };
        Ok(takes.into_iter().map(action).collect())
    }

    /// For an entry that hides behind its twin. An edit reaches it, but cannot split it.
    fn move_by_edit(
        &mut self,
        master: &Master,
        product: &Product,
        part: Option<Entry>,
        to: Id<Location>,
    ) -> Result<Vec<Action>> {
        let is_whole = |part: &Entry| {
            self.entries(product.id).any(|it| (it.id, it.amount) == (part.id, part.amount))
        };
        let Some(entry) = part.filter(is_whole) else {
            return Err(Code::Conflict.because(format!(
                "Grocy cannot split that entry of {} while another part of the same purchase comes before it. Move all of it, or leave out entry.",
                product.name
            )));
        };
        let after = Entry { id: entry.id, ..arrived(master, product, &entry, to) };
        Ok(vec![Action::Edit(self.edited(&entry, after).into())])
    }

    pub fn edit(&mut self, edited: &Entry) {
        for entry in self.rows_mut(edited.product).iter_mut().filter(|it| it.id == edited.id) {
            entry.clone_from(edited);
        }
        self.compact(edited.product);
    }

    pub(super) fn edited(&mut self, before: &Entry, after: Entry) -> Edit {
        self.edit(&after);
        Edit { before: before.clone(), after }
    }
}

/// Freezing and thawing set a new due date, even a later one.
pub(super) fn arrived(master: &Master, product: &Product, part: &Entry, to: Id<Location>) -> Entry {
    let days = match (master.is_freezer(part.location), master.is_freezer(Some(to))) {
        (false, true) => product.freezer_days,
        (true, false) => product.thawed_days.max(0),
        _ => 0,
    };
    let due = if days != 0 && master.features.freezing {
        Some(due_in(&master.clock, days))
    } else {
        part.due
    };
    let float = floats::stored(part.float);
    Entry { id: Id::planned(), location: Some(to), due, float, ..part.clone() }
}

fn due_in(clock: &Clock, days: i64) -> Date {
    if days > 0 { clock.in_days(days) } else { NEVER }
}

/// Worked out here and always sent: left to itself, Grocy makes such stock due today.
pub fn default_due(master: &Master, product: &Product, location: &Location, from: Date) -> Date {
    let is_frozen = location.is_freezer && product.freezer_days != 0;
    let days = if is_frozen { product.freezer_days } else { product.shelf_life_days };
    if days == 0 {
        master
            .notes
            .warn(format!("{} has no shelf life, so it was booked as never due.", product.name));
    }
    due_in(&master.clock.on(from), days)
}

impl Entry {
    /// What buying this today would add, with no date and no place given.
    pub fn fresh(master: &Master, product: &Product, amount: Exact) -> Self {
        let is_frozen = product.freezer_days != 0 && master.is_freezer(product.location);
        let days = if is_frozen { product.freezer_days } else { product.shelf_life_days };
        Self {
            due: Some(due_in(&master.clock, days)),
            purchased: Some(master.clock.today()),
            location: product.location,
            ..Self::imagined(product.id, amount)
        }
    }

    /// Stock that only counts toward sums, and is used last.
    pub fn imagined(product: Id<Product>, amount: Exact) -> Self {
        let (due, purchased) = (Some(NEVER), Some(NEVER));
        Self { id: Id::planned(), product, amount, due, purchased, ..Self::default() }
    }
}

/// Where stock of a product goes: to the location named, or else to its usual one.
pub fn destination<'a>(
    master: &'a Master,
    product: &Product,
    named: Option<&'a Location>,
) -> Result<&'a Location> {
    if product.holds_no_stock {
        let children = products::children(master, product.id).filter(|child| child.is_current);
        return Err(invalid(format!(
            "{} holds no stock of its own. Book one of its child products.",
            product.name
        ))
        .with("candidates", children.map(Named::brief).collect::<Vec<_>>()));
    }
    let usual = || master.locations.by_id(product.location).filter(|usual| usual.is_current);
    let location = named.or_else(usual).ok_or_else(|| {
        invalid(format!(
            "The usual location of {} is gone or inactive. Give a location.",
            product.name
        ))
    })?;
    warn_of_freezing(master, product, location.id);
    Ok(location)
}

pub fn warn_of_freezing(master: &Master, product: &Product, to: Id<Location>) {
    if product.should_not_be_frozen && master.is_freezer(Some(to)) {
        master.notes.warn(format!("{} is marked as not to be frozen.", product.name));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Features;
    use crate::model::fixture::*;

    #[test]
    fn with_no_due_date_the_shelf_life_decides() {
        for (shelf_life_days, freezer_days, place, expected, is_warned) in [
            (10, 90, FRIDGE, day(8), false),
            (10, 90, FREEZER, day(88), false),
            (10, 0, FREEZER, day(8), false),
            (10, -1, FREEZER, NEVER, false),
            (-1, 0, PANTRY, NEVER, false),
            (0, 0, PANTRY, NEVER, true),
        ] {
            let (master, it) =
                (household(), Product { shelf_life_days, freezer_days, ..Product::default() });
            assert_eq!(
                default_due(&master, &it, master.locations.by_id(place).unwrap(), day(-2)),
                expected
            );
            assert_eq!(warnings(&master).contains("never due"), is_warned);
        }
    }

    #[test]
    fn freezing_and_thawing_set_the_due_date() {
        for (from, to, freezer_days, thawed_days, freezing, expected) in [
            (PANTRY, FRIDGE, 90, 2, true, day(5)),
            (PANTRY, FREEZER, 90, 2, true, day(90)),
            (PANTRY, FREEZER, 90, 2, false, day(5)),
            (PANTRY, FREEZER, 0, 2, true, day(5)),
            (PANTRY, FREEZER, -1, 2, true, NEVER),
            (FREEZER, FRIDGE, 90, 7, true, day(7)),
            (FREEZER, FRIDGE, 90, 0, true, day(5)),
        ] {
            let master = Master {
                features: Features { freezing, ..Features::default() }.into(),
                ..household()
            };
            let (it, part) = (
                Product { freezer_days, thawed_days, ..Product::default() },
                Entry { location: Some(from), due: Some(day(5)), ..Entry::default() },
            );
            assert_eq!(
                arrived(&master, &it, &part, to).due,
                Some(expected),
                "{from} to {to}, {freezer_days} and {thawed_days} days"
            );
        }
    }

    #[test]
    fn grocy_is_sent_the_figure_that_it_reads_as_this_addition() {
        for (kind, tare, expected) in [
            (Kind::Purchase, None, "2"),
            (Kind::Count, None, "7"),
            (Kind::Purchase, Some("350"), "357"),
            (Kind::Count, Some("350"), "357"),
        ] {
            let it = Product { id: FLOUR, tare: tare.map(exact), ..Product::default() };
            let action = shelf(&[(FLOUR, "5", 1)]).add(
                &it,
                kind,
                Entry { amount: exact("2"), ..Entry::default() },
            );
            assert!(
                matches!(action, Action::Add { figure, .. } if figure == exact(expected)),
                "{kind:?} {tare:?}"
            );
        }
    }

    #[test]
    fn an_edit_merges_like_entries_unless_one_has_user_values() {
        for (has_user_values, expected) in
            [(false, vec![(2, "s1", "5")]), (true, vec![(1, "s1", "2"), (2, "s2", "3")])]
        {
            let mut stock = shelf(&[(EGGS, "2", 1), (EGGS, "3", 9)]);
            stock.edit(&Entry {
                due: Some(day(9)),
                has_user_values,
                ..stock.rows(EGGS)[0].clone()
            });
            let found: Vec<_> =
                stock.entries(EGGS).map(|it| (it.id, it.stock_id.as_str(), it.amount)).collect();
            assert_eq!(
                found,
                expected
                    .into_iter()
                    .map(|(id, code, amount)| (Id::stored(id), code, exact(amount)))
                    .collect::<Vec<_>>()
            );
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn the_shelf_changes_by_exactly_what_the_actions_book(moves in prop::collection::vec((0..3_u8, 1..9_u32), 1..10)) {
            let (master, mut stock) = (household(), shelf(&[(EGGS, "4", 1), (EGGS, "7/3", 2)]));
            let (eggs, mut books) = (product(&master, EGGS), stock.clone());
            for (kind, thirds) in moves {
                let amount = exact(&format!("{thirds}/3"));
                let actions = match kind {
                    0 => Ok(vec![stock.add(&eggs, Kind::Purchase, Entry { amount, location: Some(PANTRY), due: Some(day(50)), ..Entry::default() })]),
                    1 => stock.take(&eggs, amount, Want::default()).map(|takes| Action::consuming(takes, Reason::Used).collect()),
                    _ => stock.relocate(&master, &eggs, amount, (PANTRY, FRIDGE), None),
                };
                actions.unwrap().iter().flat_map(Action::bookings).for_each(|row| books.put(row.as_entry(row.amount)));
                prop_assert!(stock.agrees_with(&books) && stock.rows(EGGS).iter().all(Entry::is_real));
            }
        }
    }
}

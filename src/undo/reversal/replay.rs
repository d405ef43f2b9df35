//! Plays the journal in two worlds at once: the actual one, and the wanted one, in which the undone
//! bookings never happened. Each parcel of goods is followed through both, so that a later event
//! applies to the same goods in each.

use std::collections::{BTreeMap, BTreeSet};

use super::events::{Cause, Event, Role};
use crate::model::stock::{Booking, Entry, Holdings, Lot, arrived};
use crate::model::{Household, Product};
use crate::values::{Exact, Id, Runs};

#[derive(Clone)]
struct Parcel {
    /// `None` where the goods do not exist.
    actual: Option<Lot>,
    wanted: Option<Lot>,
    amount: Exact,
    /// Whether the present undo, rather than an earlier one, makes its two worlds differ.
    is_concerned: bool,
}

impl Parcel {
    fn shared(lot: Lot, amount: Exact) -> Self {
        Self { actual: Some(lot.clone()), wanted: Some(lot), amount, is_concerned: false }
    }

    fn is_shared(&self) -> bool {
        self.actual == self.wanted
    }

    /// In how many properties the wanted lot differs from `lot`.
    fn distance(&self, lot: Option<&Lot>) -> usize {
        match (&self.wanted, lot) {
            (Some(wanted), Some(lot)) => wanted.differences(lot),
            (None, None) => 0,
            _ => usize::MAX,
        }
    }
}

/// What later events have made of the goods concerned.
#[derive(Clone, Default)]
pub struct Since {
    pub was_touched: bool,
    pub was_counted: bool,
    pub was_resized: bool,
    pub was_lost: bool,
    /// How much of the undone goods was used since, and is now taken from other stock instead.
    pub charged_elsewhere: Exact,
    /// How much of them was used since, with no other stock to take it from.
    pub eaten: Exact,
    pub uses: Runs,
    /// How much each edit that is not undone changes the amount, and whether that is as it was
    /// booked.
    pub edits: BTreeMap<Id<Booking>, (Exact, bool)>,
}

struct Worlds<'a> {
    household: &'a Household,
    product: &'a Product,
    /// The goods that are the same in both worlds, which are nearly all.
    shared: Holdings,
    /// The others, and the shared ones that the event in play is about.
    parcels: Vec<Parcel>,
    since: Since,
}

/// The stock that is wanted in the end.
pub fn replay(
    household: &Household,
    product: &Product,
    (start, events): (Holdings, Vec<Event>),
) -> (Holdings, Since) {
    let (parcels, since) = (Vec::new(), Since::default());
    let mut worlds = Worlds { household, product, shared: start, parcels, since };
    events.into_iter().for_each(|event| worlds.play(event));
    worlds.unpack_all();
    let wanted = worlds.parcels.into_iter().filter_map(|it| Some((it.wanted?, it.amount)));
    (wanted.collect(), worlds.since)
}

impl Worlds<'_> {
    fn unpack(&mut self, lots: impl IntoIterator<Item = Lot>) {
        let found = lots.into_iter().filter_map(|lot| self.shared.remove(&lot));
        self.parcels.splice(..0, found.map(|(lot, amount)| Parcel::shared(lot, amount)));
    }

    fn unpack_all(&mut self) {
        self.unpack(Vec::from_iter(self.shared.lots().map(|(lot, _)| lot.clone())));
    }

    fn play(&mut self, mut event: Event) {
        if event.cause == Cause::Edited {
            self.unpack(Vec::from_iter(self.parcels.iter().filter_map(|it| it.wanted.clone())));
        }
        self.unpack(event.from.clone());
        match (event.role, event.cause) {
            (Role::NotUndone, Cause::Counted { is_of_one_place }) => {
                self.keep_count(&event, is_of_one_place)
            }
            (Role::NotUndone, Cause::Edited) => self.keep_edit(&mut event),
            _ => {}
        }
        let mut staying = self.select(&event);
        let leaving = if event.to.is_some() { -event.growth } else { event.amount };
        for parcel in split_off(&mut staying, leaving, |_| true) {
            self.leave(parcel, &event);
        }
        for parcel in staying {
            let wanted = match event.role {
                Role::NotUndone => parcel.wanted.as_ref().map(|lot| self.following(lot, &event)),
                _ => parcel.wanted.clone(),
            };
            self.parcels.push(Parcel { actual: event.to.clone(), wanted, ..parcel });
        }
        self.arrive(if event.from.is_some() { event.growth } else { event.amount }, &event);
        self.tidy();
    }

    /// Picks the parcels that an event acts on. Identical goods cannot be told apart, so an event
    /// that is not undone is assumed to have taken goods that exist in both worlds, where it can.
    fn select(&mut self, event: &Event) -> Vec<Parcel> {
        if event.from.is_none() {
            return Vec::new();
        }
        match (event.role, event.cause, &event.to) {
            (Role::NotUndone, Cause::Repaired, None) => self.parcels.sort_by_key(Parcel::is_shared),
            (Role::NotUndone, ..) => {
                self.parcels.sort_by_key(|it| (!it.is_shared(), it.wanted.is_none()))
            }
            (_, Cause::Repaired | Cause::UndoneByGrocy, _) if event.growth < Exact::ZERO => {
                self.parcels.sort_by_key(|it| (it.is_shared(), it.wanted.is_some()))
            }
            (.., to) => self.parcels.sort_by_key(|it| (it.is_shared(), it.distance(to.as_ref()))),
        }
        let mut selected = split_off(&mut self.parcels, event.amount, |it| it.actual == event.from);
        for parcel in &mut selected {
            self.since.was_touched |= parcel.is_concerned && event.role != Role::UndoneNow;
            parcel.is_concerned |= event.role == Role::UndoneNow;
        }
        selected
    }

    fn leave(&mut self, parcel: Parcel, event: &Event) {
        match (event.role, &parcel.wanted) {
            (Role::NotUndone, None) if event.cause == Cause::Used => self.charge(&parcel, event),
            (Role::NotUndone, _) => {}
            _ if event.has_lost_its_source => self.since.was_lost |= parcel.is_concerned,
            _ => self.parcels.push(Parcel { actual: None, ..parcel }),
        }
    }

    fn arrive(&mut self, amount: Exact, event: &Event) {
        let Some(lot) = event.to.clone().filter(|_| amount >= Exact::CRUMB) else { return };
        if event.role == Role::NotUndone {
            let parcel = match event.cause {
                Cause::Counted { .. } => self.surplus(lot, amount),
                _ => Parcel::shared(lot, amount),
            };
            self.since.was_touched |= parcel.is_concerned && !parcel.is_shared();
            return self.parcels.push(parcel);
        }
        let mut returned = Vec::new();
        if matches!(event.cause, Cause::Repaired | Cause::UndoneByGrocy) {
            self.parcels.sort_by_key(|it| (it.is_concerned, it.distance(Some(&lot))));
            returned = split_off(&mut self.parcels, amount, |it| it.actual.is_none());
        }
        let (amount, is_concerned) = (amount - total(&returned), event.role == Role::UndoneNow);
        returned.push(Parcel { actual: None, wanted: None, amount, is_concerned });
        let actual = |parcel| Parcel { actual: Some(lot.clone()), ..parcel };
        self.parcels.extend(returned.into_iter().map(actual));
    }

    /// What was used of goods that never came must have come from other stock.
    fn charge(&mut self, used: &Parcel, event: &Event) {
        self.unpack_all();
        let place = used.actual.as_ref().and_then(|lot| lot.location);
        self.parcels.sort_by_key(|it| {
            let order = |lot: &Lot| (lot.location != place, !lot.is_open, lot.due, lot.purchased);
            it.wanted.as_ref().map(order)
        });
        let others = split_off(&mut self.parcels, used.amount, |it| it.wanted.is_some());
        let (found, is_concerned) = (total(&others), used.is_concerned);
        if is_concerned {
            self.since.charged_elsewhere += found;
        }
        self.since.eaten += used.amount - found;
        self.since.uses.add([event.row]);
        let unwanted = |parcel| Parcel { wanted: None, is_concerned, ..parcel };
        self.parcels.extend(others.into_iter().map(unwanted));
    }

    /// A count records what was really there, so from here on both worlds hold that amount.
    fn keep_count(&mut self, count: &Event, is_of_one_place: Option<bool>) {
        let place = count.from.as_ref().or(count.to.as_ref()).map(|lot| lot.location);
        for parcel in self.parcels.iter_mut().filter(|it| !it.is_shared()) {
            let [actual, wanted] =
                [&parcel.actual, &parcel.wanted].map(|it| it.as_ref().map(|lot| lot.location));
            // Finding more than was booked in one place confirms no purchase in another.
            let would_differ = match is_of_one_place.unwrap_or(wanted.is_none()) {
                true => (actual == place) != (wanted == place),
                false => actual.is_none() || wanted.is_none(),
            };
            if would_differ {
                self.since.was_counted |= parcel.is_concerned;
                parcel.wanted = parcel.actual.clone();
            }
        }
    }

    /// An edit applies to a whole entry, and so also to goods that would still be in it in the
    /// wanted world. A new amount is kept like a count, unless the entry would never have existed.
    fn keep_edit(&mut self, edit: &mut Event) {
        let (Some(from), Some(to)) = (edit.from.clone(), edit.to.clone()) else { return };
        let mut gone = self.take_gone_from(&from);
        self.since.was_touched |= gone.iter().any(|it| it.is_concerned);
        if edit.growth.is_same_as(Exact::ZERO) {
            let wanted = gone.iter_mut().filter_map(|it| it.wanted.as_mut());
            wanted.for_each(|lot| *lot = lot.changed_like(&from, &to));
            return self.parcels.extend(gone);
        }
        let mut entry = self.select(edit);
        let wanted = total(&gone) + total(entry.iter().filter(|it| it.wanted.is_some()));
        if wanted.is_same_as(Exact::ZERO) && !entry.is_empty() {
            let is_concerned = entry.iter().any(|it| it.is_concerned);
            edit.role = if is_concerned { Role::UndoneNow } else { Role::UndoneBefore };
            self.since.edits.insert(edit.row, (Exact::ZERO, false));
            return self.parcels.extend(entry);
        }
        let growth = edit.result() - wanted;
        self.since.edits.insert(edit.row, (growth, growth.is_same_as(edit.growth)));
        // The added amount is more of the same goods, so an undone price is taken off them too.
        let like = entry.iter().find(|it| it.wanted.is_some());
        let like = like.filter(|it| !it.is_shared()).cloned();
        for parcel in entry.iter_mut().filter(|it| it.wanted.is_none()).chain(&mut gone) {
            self.since.was_resized |= parcel.is_concerned;
            parcel.wanted = like.as_ref().map_or(&parcel.actual, |it| &it.wanted).clone();
        }
        if let Some(like) = like.filter(|_| edit.growth > Exact::ZERO) {
            entry.push(Parcel { amount: edit.growth, ..like });
            (edit.amount, edit.growth) = (edit.result(), Exact::ZERO);
        }
        self.parcels.extend(entry);
    }

    /// Takes out the parcels that are gone, but would still be in this entry in the wanted world.
    fn take_gone_from(&mut self, entry: &Lot) -> Vec<Parcel> {
        let is_its_own = |wanted: &&Lot| {
            let mut alike = self.parcels.iter().filter(|it| it.wanted.as_ref() == Some(wanted));
            alike.all(|it| it.actual.as_ref().is_none_or(|actual| actual == entry))
        };
        let own = self.parcels.iter().filter(|it| it.actual.as_ref() == Some(entry));
        let looks = own.filter_map(|it| it.wanted.as_ref()).filter(is_its_own).chain([entry]);
        let looks: Vec<_> = looks.cloned().map(Some).collect();
        self.parcels
            .extract_if(.., |it| it.actual.is_none() && looks.contains(&it.wanted))
            .collect()
    }

    /// A count's surplus copies the last price and store, which may be those of an undone edit.
    fn surplus(&mut self, lot: Lot, amount: Exact) -> Parcel {
        let terms = |it: &Lot| Lot { price: it.price, store: it.store, ..lot.clone() };
        let is_source = |it: &&Parcel| it.actual.as_ref().is_some_and(|it| terms(it) == lot);
        if self.parcels.iter().any(|it| is_source(&it)) {
            self.unpack_all();
        }
        let sources = self.parcels.iter().filter(is_source);
        let wanted = sources.filter_map(|it| Some((terms(it.wanted.as_ref()?), it.is_concerned)));
        let (wanted, is_concerned) =
            wanted.min_by_key(|(it, _)| it.differences(&lot)).unwrap_or((lot.clone(), false));
        Parcel { actual: Some(lot), wanted: Some(wanted), amount, is_concerned }
    }

    /// What an event that is not undone does to goods that are wanted as `lot`.
    fn following(&self, lot: &Lot, event: &Event) -> Lot {
        let (Some(from), Some(to)) = (&event.from, &event.to) else { return lot.clone() };
        let is_dated_alike = lot.due == from.due;
        match event.cause {
            Cause::Opened { due_by } if !is_dated_alike => {
                let due = due_by.map_or(lot.due, |limit| lot.due.min(Some(limit)));
                Lot { is_open: true, due, ..lot.clone() }
            }
            Cause::Moved { day: Some(day) }
                if let Some(place) = to.location
                    && (!is_dated_alike || lot.location != from.location) =>
            {
                let then =
                    Household { clock: self.household.clock.on(day), ..self.household.clone() };
                let entry = lot.entry(&Entry::default(), Exact::ONE);
                Lot::from(&arrived(&then, self.product, &entry, place))
            }
            _ => lot.changed_like(from, to),
        }
    }

    fn tidy(&mut self) {
        let (mut kept, mut seen) = (Vec::<Parcel>::new(), BTreeSet::new());
        for parcel in std::mem::take(&mut self.parcels) {
            if let Some(lot) = parcel.actual.as_ref().filter(|_| parcel.is_shared()) {
                self.shared.add(lot, parcel.amount);
                continue;
            }
            let is_alike = |it: &&mut Parcel| {
                (&it.actual, &it.wanted, it.is_concerned)
                    == (&parcel.actual, &parcel.wanted, parcel.is_concerned)
            };
            let is_new =
                seen.insert([&parcel.actual, &parcel.wanted].map(|it| it.as_ref().map(Lot::key)));
            match if is_new { None } else { kept.iter_mut().find(is_alike) } {
                Some(alike) => alike.amount += parcel.amount,
                None => kept.push(parcel),
            }
        }
        kept.retain(|it| it.amount >= Exact::CRUMB && (it.actual.is_some() || it.wanted.is_some()));
        self.parcels = kept;
    }
}

fn total<'a>(parcels: impl IntoIterator<Item = &'a Parcel>) -> Exact {
    parcels.into_iter().map(|it| it.amount).sum()
}

/// Takes up to `amount` from the first parcels that fit.
fn split_off(
    parcels: &mut Vec<Parcel>,
    amount: Exact,
    fits: impl Fn(&Parcel) -> bool,
) -> Vec<Parcel> {
    let (mut left, mut taken) = (amount, Vec::new());
    for parcel in parcels.iter_mut().filter(|it| fits(it)) {
        if !left.exceeds(Exact::ZERO) {
            break;
        }
        let amount = if parcel.amount.exceeds(left) { left } else { parcel.amount };
        taken.push(Parcel { amount, ..parcel.clone() });
        (left, parcel.amount) = (left - amount, parcel.amount - amount);
    }
    parcels.retain(|it| !it.amount.is_zero());
    taken
}

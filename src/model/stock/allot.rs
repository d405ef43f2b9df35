//! Chooses the entries that an amount comes from, across a product and its children.

use jiff::ToSpan;
use jiff::civil::Date;

use super::{Booking, Entry, Shelf, floats};
use crate::model::{Family, Household, Location, Product};
use crate::values::{Exact, Id};

/// Which entries a call may take from. [`Want::covers`] applies it.
#[derive(Clone, Copy, Default)]
pub struct Want<'a> {
    pub location: Option<Id<Location>>,
    pub entry: Option<Id<Entry>>,
    pub due_before: Option<Date>,
    /// Leaves what is stale on this day. The flag says that it expires, and so has no days of grace.
    pub fresh_on: Option<(Date, bool)>,
    pub is_sealed: bool,
    /// The entries of that purchase: of its day and store.
    pub bought_with: Option<&'a Booking>,
    /// Grocy's open action sees only closed entries, and cannot be told a location.
    pub to_open: bool,
    /// What lies in a freezer among these is taken last. Grocy's own order knows no freezers.
    pub places: &'a [Location],
    /// These are taken last of all.
    pub spared: &'a [Id<Entry>],
    /// So is what came in after this day.
    pub used_on: Option<Date>,
    /// What has expired by this day is left.
    pub fit_on: Option<Date>,
    /// What is sealed, and long past its date on this day, is probably gone and is taken late.
    pub stale_on: Option<Date>,
    /// What is stale is taken first instead, even before what is open.
    pub discards: bool,
}

impl<'a> Want<'a> {
    pub fn only(entry: &Entry) -> Self {
        Self { entry: Some(entry.id), ..Self::default() }
    }

    /// Any entry, and what is thawed before what is frozen.
    pub fn thawed_first(household: &'a Household) -> Self {
        Self {
            places: &household.locations,
            used_on: Some(household.clock.today()),
            stale_on: (!household.features.ignores_due_dates).then(|| household.clock.today()),
            ..Self::default()
        }
    }

    /// The same, without what has expired.
    pub fn fit_to_eat(household: &'a Household) -> Self {
        let any = Self::thawed_first(household);
        Self { fit_on: any.stale_on, ..any }
    }

    /// For what is missing or thrown away, which is likelier an old pack than a fresh open one.
    pub fn stale_first(household: &'a Household) -> Self {
        Self { discards: true, ..Self::thawed_first(household) }
    }

    pub fn leaves_as_expired(self, product: &Product, entry: &Entry) -> bool {
        product.expires && self.fit_on.is_some_and(|day| entry.is_past(day))
    }

    pub fn came_too_late(self, entry: &Entry) -> bool {
        self.used_on.is_some_and(|day| entry.purchased > Some(day))
    }

    /// Ice cream is used from the freezer, and its place of use says so.
    fn takes_last(self, product: &Product, entry: &Entry) -> bool {
        entry.location != product.consume_location && self.is_frozen(entry)
    }

    fn puts_off(self, product: &Product, entry: &Entry) -> bool {
        self.stale_on.is_some_and(|day| match self.discards {
            true => !is_stale(entry, day, product.expires),
            false => !entry.is_open && is_stale(entry, day, false),
        })
    }

    pub(super) fn grocy_reaches(self, entry: &Entry) -> bool {
        if self.to_open {
            !entry.is_open
        } else {
            self.location.is_none() || entry.location == self.location
        }
    }

    pub(super) fn is_frozen(self, entry: &Entry) -> bool {
        self.places.iter().any(|it| it.is_freezer && Some(it.id) == entry.location)
    }

    pub fn covers(self, entry: &Entry) -> bool {
        self.grocy_reaches(entry)
            && entry.is_real()
            && self.entry.is_none_or(|wanted| wanted == entry.id)
            && self
                .bought_with
                .is_none_or(|it| (it.purchased, it.store) == (entry.purchased, entry.store))
            && !(self.is_sealed && entry.is_open)
            && self.due_before.is_none_or(|day| entry.is_past(day))
            && self.fresh_on.is_none_or(|(day, expires)| !is_stale(entry, day, expires))
    }
}

fn is_stale(entry: &Entry, day: Date, expires: bool) -> bool {
    let grace = if expires { 0 } else { entry.days_of_grace() };
    entry.is_past(day.saturating_sub(grace.days()))
}

pub struct Allotment {
    /// The entries, each with the amount that comes from it, in its own product's unit.
    pub parts: Vec<Entry>,
    /// In the stock unit of the family's head.
    pub lacking: Exact,
}

impl Shelf {
    pub fn available(&self, product: Id<Product>, want: Want) -> Exact {
        self.sum(product, |entry| want.covers(entry))
    }

    /// The family's entries that `want` covers, in the order in which they are used, each with
    /// its member's ratio.
    pub fn in_family_order(&self, family: &Family<'_>, want: Want) -> Vec<(&Entry, Exact)> {
        let mut entries = Vec::new();
        for (member, ratio) in family {
            entries.extend(self.entries(member.id).map(|it| (*member, it, *ratio)));
        }
        entries.retain(|(member, it, _)| want.covers(it) && !want.leaves_as_expired(member, it));
        entries.sort_by_key(|(member, it, _)| {
            (
                want.spared.contains(&it.id) || want.came_too_late(it),
                want.takes_last(member, it),
                want.puts_off(member, it),
                it.use_order(member),
            )
        });
        entries.into_iter().map(|(_, entry, ratio)| (entry, ratio)).collect()
    }

    /// Nobody opens or freezes what has expired, or is long past its date, while there is enough else.
    pub fn preferring_fresh<'a>(
        &self,
        household: &Household,
        family: &Family<'_>,
        amount: Exact,
        want: Want<'a>,
    ) -> Want<'a> {
        let expires = family.first().is_some_and(|(head, _)| head.expires);
        let fresh_on = Want::fit_to_eat(household).fit_on.map(|day| (day, expires));
        let fresh = Want { fresh_on, ..want };
        if self.has_enough(family, amount, fresh) { fresh } else { want }
    }

    pub fn has_enough(&self, family: &Family<'_>, amount: Exact, want: Want) -> bool {
        !amount.exceeds(self.family_sum(family, |it| want.covers(it)))
    }

    /// The stock that can cover a need.
    pub fn without_expired(mut self, household: &Household) -> Self {
        let want = Want::fit_to_eat(household);
        for product in self.products().into_iter().filter_map(|id| household.products.by_id(id)) {
            self.rows_mut(product.id).retain(|entry| !want.leaves_as_expired(product, entry));
        }
        self
    }

    /// An amount that ends where an entry does, as far as a result shows, ends exactly there.
    pub fn allot(&self, family: &Family<'_>, amount: Exact, want: Want) -> Allotment {
        let (mut parts, mut found) = (Vec::new(), Exact::ZERO);
        for (entry, ratio) in self.in_family_order(family, want) {
            let (wanted, had) = (amount * ratio, found * ratio);
            let is_met = !parts.is_empty() && !amount.exceeds(found) && !wanted.exceeds(had);
            if is_met || wanted - had < Exact::CRUMB {
                break;
            }
            let mut part = entry.clone();
            if (had + entry.amount).exceeds(wanted) {
                part.amount = wanted - had;
                part.float = floats::stored(part.amount.float());
            }
            found += part.amount / ratio;
            parts.push(part);
        }
        Allotment {
            parts,
            lacking: if amount.exceeds(found) { amount - found } else { Exact::ZERO },
        }
    }

    /// Allots it and takes it off this model, for a caller that sends no request of its own.
    pub fn draw(&mut self, family: &Family<'_>, amount: Exact, want: Want) -> Allotment {
        let allotment = self.allot(family, amount, want);
        allotment.parts.iter().for_each(|part| self.reduce(part));
        allotment
    }

    pub fn reduce(&mut self, part: &Entry) {
        self.rows_mut(part.product).retain_mut(|row| {
            if row.id != part.id {
                return true;
            }
            row.amount = (row.amount - part.amount).as_stored();
            row.float = floats::stored(row.float - part.float);
            row.is_real()
        });
    }

    /// How much of `amount` each member of a family gives, in its own unit and in Grocy's order.
    pub fn shares<'a>(
        &self,
        family: &Family<'a>,
        amount: Exact,
        want: Want,
    ) -> Vec<(&'a Product, Exact)> {
        if let [(only, ratio)] = family[..]
            && ratio == Exact::ONE
        {
            return vec![(only, amount)];
        }
        let mut shares: Vec<(&Product, Exact)> = Vec::new();
        for part in self.allot(family, amount, want).parts {
            match shares.iter_mut().find(|(member, _)| member.id == part.product) {
                Some((_, share)) => *share += part.amount,
                None => shares.extend(
                    family.iter().find(|it| it.0.id == part.product).map(|it| (it.0, part.amount)),
                ),
            }
        }
        shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixture::*;
    use crate::model::products;

    #[test]
    fn stock_is_used_in_grocys_order() {
        let mut eggs = product(&household(), EGGS);
        let mut stock = shelf(&[(EGGS, "1", 9), (EGGS, "1", 2), (EGGS, "1", 20), (EGGS, "1", 30)]);
        (stock.rows_mut(EGGS)[2].is_open, stock.rows_mut(EGGS)[3].location) = (true, Some(FRIDGE));
        let order = |eggs: &Product| {
            let entries = stock.in_family_order(&vec![(eggs, Exact::ONE)], Want::default());
            entries.iter().map(|(it, _)| it.stock_id.clone()).collect::<Vec<_>>()
        };
        assert_eq!(order(&eggs), ["s3", "s2", "s1", "s4"]);
        eggs.consume_location = Some(FRIDGE);
        assert_eq!(order(&eggs), ["s4", "s3", "s2", "s1"]);
    }

    #[test]
    fn a_family_gives_in_one_order_and_in_its_own_units() {
        let household = household();
        let chocolate = product(&household, CHOCOLATE);
        for (asked, is_dark_open, dark_left, chips_left, lacking) in [
            ("1", false, "2", "50", "0"),
            ("1", true, "1", "150", "0"),
            ("2", false, "1.5", "0", "0"),
            ("2.5", true, "0", "100", "0"),
            ("5", false, "0", "0", "1.5"),
        ] {
            let mut stock = shelf(&[(DARK, "2", 9), (CHIPS, "150", 1)]);
            stock.rows_mut(DARK)[0].is_open = is_dark_open;
            let short = stock
                .draw(&products::family(&household, &chocolate), exact(asked), Want::default())
                .lacking;
            assert_eq!(
                [stock.total(DARK), stock.total(CHIPS), short],
                [dark_left, chips_left, lacking].map(exact),
                "{asked}"
            );
        }
    }

    #[test]
    fn the_figure_shown_for_an_entry_takes_that_entry_and_no_other() {
        let eggs = product(&household(), EGGS);
        for (first, asked, left) in [
            ("2/3", "0.666667", "1"),
            ("1/3", "0.333333", "1"),
            ("0.333333", "1/3", "1"),
            ("0.000002", "0.000001", "1.000001"),
            ("1", "0.0000002", "1.9999998"),
        ] {
            let mut stock = shelf(&[(EGGS, first, 1), (EGGS, "1", 2)]);
            stock.draw(&vec![(&eggs, Exact::ONE)], exact(asked), Want::default());
            assert_eq!(stock.total(EGGS), exact(left), "{asked} of {first}");
        }
    }
}

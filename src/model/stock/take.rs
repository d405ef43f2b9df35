//! Shapes the requests that make Grocy take exactly the entries that were allotted.
//!
//! Grocy checks only a product's grand total and silently falls short of anything narrower. It then
//! subtracts entry after entry in floats, which leaves crumbs unless the amount suits them.

use super::batch_conflicts::renumbered;
use super::{Edit, Entry, Shelf, Want, floats};
use crate::model::{Household, Location, Product};
use crate::problem::{Code, Problem, Result};
use crate::values::{Exact, Id};

/// One request's worth.
#[derive(Clone)]
pub struct Take {
    pub product: Id<Product>,
    /// The entries concerned, each with the amount that is taken from it.
    pub parts: Vec<Entry>,
    /// What makes Grocy take exactly those: the amount as its float, and how far it may reach.
    pub float: f64,
    pub location: Option<Id<Location>>,
    pub stock_id: Option<String>,
    /// For a tare product, its total just before this take and its container's weight.
    pub weighed: Option<(f64, f64)>,
    /// For an entry that no request reaches: the edit that puts it first, and the one that puts
    /// its rest back.
    pub(super) edits: Box<[Option<Edit>; 2]>,
}

impl Take {
    pub fn amount(&self) -> Exact {
        self.parts.iter().map(|part| part.amount).sum()
    }

    pub fn needs_edits(&self) -> bool {
        self.edits.iter().any(Option::is_some)
    }

    /// Plays Grocy's loop on the rows that the request reaches. `None` if that leaves a crumb, as
    /// 0.3 from entries of 0.1 and 0.2 does, or takes one, or falls short.
    fn play(&self, reached: &[Entry]) -> Option<Vec<Entry>> {
        let (mut left, mut wanted, mut parts) = (self.float, self.amount(), Vec::new());
        for row in reached.iter().filter(|row| row.float != 0.0) {
            if left == 0.0 {
                break;
            }
            let is_whole = left >= row.float;
            let is_first = parts.is_empty();
            let is_meant = row.is_real() && (is_first || wanted.exceeds(Exact::ZERO));
            if !is_meant || is_whole == row.amount.exceeds(wanted) {
                return None;
            }
            let (amount, float) = if is_whole { (row.amount, row.float) } else { (wanted, left) };
            (left, wanted) = (left - float, wanted - amount);
            parts.push(Entry { amount, float, ..row.clone() });
        }
        (left == 0.0).then_some(parts)
    }
}

impl Shelf {
    /// Takes up to `amount` off this model.
    pub fn take(&mut self, product: &Product, amount: Exact, want: Want) -> Result<Vec<Take>> {
        let (mut takes, mut taken) = (Vec::new(), Exact::ZERO);
        while takes.is_empty() || amount.exceeds(taken) {
            let Some(take) = self.take_some(product, amount - taken, want, |_| true)? else {
                break;
            };
            taken += take.amount();
            takes.push(take);
        }
        Ok(takes)
    }

    /// That much of the entry that `want` names, if it names one.
    pub(super) fn named_part(&self, product: &Product, amount: Exact, want: Want) -> Option<Entry> {
        want.entry?;
        self.allot(&vec![(product, Exact::ONE)], amount, want).parts.pop()
    }

    /// Takes what was allotted across a family, a member at a time.
    pub fn take_parts(
        &mut self,
        household: &Household,
        parts: &[Entry],
        want: Want,
    ) -> Result<Vec<Take>> {
        let mut takes: Vec<Take> = Vec::new();
        for member in parts.iter().filter_map(|part| household.products.by_id(part.product)) {
            if takes.iter().all(|take| take.product != member.id) {
                let own = parts.iter().filter(|part| part.product == member.id);
                let amount = own.map(|part| part.amount).sum();
                self.require_total(member, amount, None)?;
                takes.extend(self.take(member, amount, want)?);
            }
        }
        Ok(takes)
    }

    /// Grocy's pages let an entry's amount be negative, and its checks count that.
    pub(super) fn require_total(
        &self,
        product: &Product,
        amount: Exact,
        place: Option<Id<Location>>,
    ) -> Result<()> {
        let rows =
            || self.rows(product.id).iter().filter(|it| place.is_none() || it.location == place);
        match rows().find(|row| Exact::ZERO.exceeds(row.amount)) {
            Some(negative) if amount.exceeds(rows().map(|row| row.amount).sum()) => {
                Err(Code::Conflict.because(format!(
                    "Entry {} of {} has a negative amount, so Grocy would refuse this. Correct it with record_update (stock_entries).",
                    negative.id, product.name
                )))
            }
            _ => Ok(()),
        }
    }

    /// As much of `amount` as one request can take: all of it if Grocy's floats and `allows` let
    /// it, and else its first entry.
    pub(super) fn take_some(
        &mut self,
        product: &Product,
        amount: Exact,
        want: Want,
        allows: impl Fn(&Take) -> bool,
    ) -> Result<Option<Take>> {
        let parts = self.allot(&vec![(product, Exact::ONE)], amount, want).parts;
        let Some(first) = parts.first().cloned() else { return Ok(None) };
        let take = match self.together(product, parts, want).filter(allows) {
            Some(together) => together,
            None => match self.alone(product, &first, want) {
                Ok(alone) => alone,
                Err(twin) if !want.to_open && twin.is_real() => {
                    return self.take_from_behind(product, &first, &twin).map(Some);
                }
                Err(twin) => return Err(hidden(product, &first, &twin)),
            },
        };
        take.parts.iter().for_each(|part| self.reduce(part));
        Ok(Some(take))
    }

    fn request(&self, product: &Product, parts: Vec<Entry>, want: Want) -> Take {
        let float = match parts.as_slice() {
            [only] => only.float,
            _ => parts.iter().map(|part| part.amount).sum::<Exact>().float(),
        };
        let total = || floats::of(self.rows(product.id)).iter().sum();
        Take {
            product: product.id,
            parts,
            float,
            location: want.location,
            stock_id: None,
            weighed: product.tare.map(|tare| (total(), tare.float())),
            edits: Box::default(),
        }
    }

    fn together(&self, product: &Product, parts: Vec<Entry>, want: Want) -> Option<Take> {
        let mut reached = self.in_use_order(product);
        reached.retain(|row| want.grocy_reaches(row));
        let take = self.request(product, parts, want);
        let parts = take.play(&reached)?;
        let terms = floats::of(&reached);
        let is_weighed_exactly = take.weighed.is_none_or(|(_, tare)| {
            floats::of(self.rows(product.id))
                .into_iter()
                .chain([tare, take.float])
                .all(floats::is_plain)
        });
        let is_right = parts.iter().map(|it| it.id).eq(take.parts.iter().map(|it| it.id));
        let passes = parts.len() == 1 || take.float <= floats::sum_between(&terms).0;
        (is_right && passes && is_weighed_exactly).then_some(Take { parts, ..take })
    }

    /// A request names an entry by its stock id and place, and Grocy takes the first row that has
    /// those. The error is that row, if it differs from the one that is meant.
    fn alone(
        &self,
        product: &Product,
        part: &Entry,
        want: Want,
    ) -> std::result::Result<Take, Box<Entry>> {
        let mut twins = self.in_use_order(product);
        twins.retain(|row| row.stock_id == part.stock_id && row.float != 0.0);
        twins.retain(|row| want.grocy_reaches(row));
        // Grocy refuses a place that is inactive, so one is named only where it is needed.
        let location = match twins.first() {
            Some(first) if first.location != part.location && !want.to_open => part.location,
            _ => want.location,
        };
        twins.retain(|row| location.is_none() || row.location == location);
        let request = |part: &Entry| Take {
            location,
            stock_id: Some(part.stock_id.clone()),
            ..self.request(product, vec![part.clone()], want)
        };
        let first = twins.first().unwrap_or(part);
        let is_as_good = |rows: Vec<Entry>| rows.iter().all(|row| row.is_like(part));
        let take = match request(part) {
            take if first.id == part.id => take,
            take if product.tare.is_none() && take.play(&twins).is_some_and(is_as_good) => take,
            // A crumb in front has to go first.
            _ if first.float > 0.0 && !first.is_real() => request(first),
            _ if !first.is_like(part) || !first.is_real() => return Err(first.clone().into()),
            _ if first.amount.exceeds(part.amount) => {
                request(&Entry { amount: part.amount, float: part.float, ..first.clone() })
            }
            _ => request(first),
        };
        Ok(weighed(take, &twins))
    }

    /// An entry can hide behind an opened twin, or one that is due sooner. Once it is opened too
    /// and due before those, Grocy uses it first.
    fn take_from_behind(&mut self, product: &Product, part: &Entry, twin: &Entry) -> Result<Take> {
        let row = |shelf: &Self| shelf.entries(product.id).find(|row| row.id == part.id).cloned();
        let refusal = || hidden(product, part, twin);
        let was = row(self).ok_or_else(refusal)?;
        let opened = self.entries(product.id).filter(|it| it.is_open && it.id != part.id);
        let due =
            opened.map(|it| it.due.and_then(|due| due.yesterday().ok())).fold(was.due, Ord::min);
        let before = self.edited(&was, Entry { is_open: true, due, ..was.clone() });
        let want = Want { entry: Some(part.id), ..Want::default() };
        let first = row(self).map(|row| Entry { amount: part.amount, float: part.float, ..row });
        let take =
            first.and_then(|first| self.alone(product, &first, want).ok()).ok_or_else(refusal)?;
        take.parts.iter().for_each(|part| self.reduce(part));
        let after = row(self).map(|rest| {
            self.edited(&rest, Entry { is_open: was.is_open, due: was.due, ..rest.clone() })
        });
        Ok(Take { edits: Box::new([Some(before), after]), ..take })
    }

    /// Says how much there is where it was asked for, and where the rest is.
    pub fn shortage(
        &self,
        household: &Household,
        product: &Product,
        asked: Option<Exact>,
        there: Exact,
        scope: &str,
    ) -> Problem {
        let wanted = asked.map(|asked| format!(", not {asked}")).unwrap_or_default();
        let message = format!(
            "{} has {}{scope}{wanted}. Take less, or correct the stock with stock_count.",
            product.name,
            household.units.spell(there, product.stock_unit)
        );
        Code::InsufficientStock
            .because(message)
            .with("in_stock", self.by_location(household, product.id))
    }
}

/// Grocy works a tare product's amount out of scale readings, and so gets it slightly wrong. An
/// entry that is to go is asked for with a little to spare, which falls on its next twin, if any.
fn weighed(mut take: Take, twins: &[Entry]) -> Take {
    let (Some((total, tare)), [part]) = (take.weighed, take.parts.as_mut_slice()) else {
        return take;
    };
    match twins {
        [row, ..] if row.amount > part.amount => {
            part.float = (total + tare - part.float - total - tare).abs();
        }
        [_] => take.float += 1e-9 + (total + tare) * 1e-12,
        _ => take.float += (total + tare) * 8.0 * f64::EPSILON,
    }
    take
}

pub(super) fn hidden(product: &Product, part: &Entry, twin: &Entry) -> Problem {
    if part.id.is_planned() || twin.id.is_planned() {
        return renumbered(product);
    }
    Code::Conflict.because(format!(
        "Grocy cannot tell entry {} of {} from entry {}, which it would use first. Take that one first, or edit either with record_update.",
        part.id, product.name, twin.id
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fixture::*;

    /// Grocy's own loop, in its floats.
    fn as_grocy_takes(mut rows: Vec<Entry>, takes: &[Take]) -> Vec<f64> {
        for take in takes {
            let total: f64 = floats::of(&rows).iter().sum();
            let mut left = match take.weighed {
                Some((_, tare)) => (total + tare - take.float - total - tare).abs(),
                None => take.float,
            };
            assert!(take.weighed.is_some() || left <= total);
            for row in rows
                .iter_mut()
                .filter(|row| take.stock_id.as_ref().is_none_or(|id| *id == row.stock_id))
            {
                let taken = left.min(row.float);
                (row.float, left) = (floats::stored(row.float - taken), left - taken);
            }
        }
        rows.iter().map(|row| row.float).filter(|float| *float != 0.0).collect()
    }

    /// Entries of Eggs under one stock id.
    fn twins(entries: &[(&str, i64)]) -> Shelf {
        let entries: Vec<_> = entries.iter().map(|&(amount, due)| (EGGS, amount, due)).collect();
        let mut stock = shelf(&entries);
        stock.rows_mut(EGGS).iter_mut().for_each(|row| row.stock_id = "s".into());
        stock
    }

    #[test]
    fn an_entry_behind_a_different_twin_is_opened_for_as_long_as_it_is_taken() {
        let eggs = product(&household(), EGGS);
        let named = Want { entry: Some(Id::stored(2)), ..Want::default() };
        for want in [named, Want { due_before: Some(TODAY), ..Want::default() }] {
            let mut stock = twins(&[("2", 5), ("3", -1)]);
            stock.rows_mut(EGGS)[0].is_open = true;
            let takes = stock.take(&eggs, Exact::ONE, want).unwrap();
            let edits =
                takes[0].edits.iter().flatten().map(|it| (it.after.amount, it.after.is_open));
            assert_eq!(edits.collect::<Vec<_>>(), [(exact("3"), true), (exact("2"), false)]);
        }
    }

    #[test]
    fn an_entry_behind_like_twins_is_taken_without_a_crumb() {
        let mut stock = twins(&[("0.1", 5), ("0.2", 5), ("0.3", 5)]);
        let rows = stock.rows(EGGS).to_vec();
        let named = Want { entry: Some(Id::stored(3)), ..Want::default() };
        let takes = stock.take(&product(&household(), EGGS), exact("0.3"), named).unwrap();
        assert_eq!((as_grocy_takes(rows, &takes), stock.total(EGGS)), (vec![0.3], exact("0.3")));
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn grocy_is_left_with_the_models_entries_and_no_crumb(tenths in prop::collection::vec(1..30_u32, 1..6), share in 1..=12_u32, has_tare: bool) {
            let amounts: Vec<String> = tenths.iter().map(|it| format!("{it}/10")).collect();
            let mut stock = shelf(&(1..).zip(&amounts).map(|(due, it)| (SUGAR, it.as_str(), due)).collect::<Vec<_>>());
            let (rows, total) = (stock.rows(SUGAR).to_vec(), stock.total(SUGAR));
            let asked = exact(&format!("{}/10", (tenths.iter().sum::<u32>() * share).div_ceil(12)));
            let sugar = Product { tare: has_tare.then(|| exact("350")), ..product(&household(), SUGAR) };
            let takes = stock.take(&sugar, asked, Want::default()).unwrap();
            prop_assert_eq!(takes.iter().map(Take::amount).sum::<Exact>(), asked);
            prop_assert_eq!(stock.total(SUGAR), total - asked);
            let left = as_grocy_takes(rows, &takes);
            prop_assert_eq!(left.len(), stock.rows(SUGAR).len());
            prop_assert!(left.iter().zip(stock.rows(SUGAR)).all(|(theirs, ours)| (theirs - ours.amount.float()).abs() < 1e-9));
        }
    }
}

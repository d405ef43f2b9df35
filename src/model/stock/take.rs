//! Picks the entries that an action takes from.
//!
//! Grocy checks only a product's grand total and silently falls short of anything narrower, so the
//! entries are chosen here, and the requests are shaped so that Grocy takes exactly those.

use jiff::civil::Date;

use super::{Entry, Shelf};
use crate::model::{Family, Location, Master, Product};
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
}

#[derive(Clone, Copy, Default)]
pub struct Want {
    pub location: Option<Id<Location>>,
    pub entry: Option<Id<Entry>>,
    pub due_before: Option<Date>,
    /// Grocy's open action sees only closed entries, and cannot be told a location.
    pub to_open: bool,
}

impl Want {
    fn grocy_reaches(self, entry: &Entry) -> bool {
        if self.to_open {
            !entry.is_open
        } else {
            self.location.is_none() || entry.location == self.location
        }
    }

    pub fn covers(self, entry: &Entry) -> bool {
        self.grocy_reaches(entry)
            && entry.is_real()
            && self.entry.is_none_or(|wanted| wanted == entry.id)
            && self.due_before.is_none_or(|day| entry.is_past(day))
    }
}

impl Take {
    pub fn amount(&self) -> Exact {
        self.parts.iter().map(|part| part.amount).sum()
    }

    /// Plays Grocy's float loop: 0.3 from entries of 0.1 and 0.2 would leave a crumb of the second.
    fn lands_exactly(&self, reached: &[Entry]) -> bool {
        let mut left = self.float;
        for (part, row) in self.parts.iter().zip(reached) {
            let is_whole = part.amount == row.amount;
            if part.id != row.id || is_whole != (left >= row.float) {
                return false;
            }
            left = if is_whole { left - row.float } else { 0.0 };
        }
        left == 0.0
    }
}

impl Shelf {
    pub fn available(&self, product: Id<Product>, want: Want) -> Exact {
        self.sum(product, |entry| want.covers(entry))
    }

    /// Takes up to `amount` off this model.
    pub fn take(&mut self, product: &Product, amount: Exact, want: Want) -> Result<Vec<Take>> {
        let mut reached = self.in_use_order(product);
        reached.retain(|entry| want.grocy_reaches(entry));
        let parts = choose(&reached, amount, want);
        if parts.is_empty() {
            return Ok(Vec::new());
        }
        let weighed =
            |shelf: &Self| product.tare.map(|tare| (shelf.total(product.id).float(), tare.float()));
        let together = Take {
            product: product.id,
            float: parts.iter().map(|part| part.amount).sum::<Exact>().float(),
            parts,
            location: want.location,
            stock_id: None,
            weighed: weighed(self),
        };
        if together.lands_exactly(&reached) {
            together.parts.iter().for_each(|part| self.reduce(part));
            return Ok(vec![together]);
        }
        let mut takes = Vec::new();
        for part in together.parts {
            refuse_hidden_entry(product, &part, &reached, want)?;
            reached.retain(|row| row.id != part.id);
            let weighed = weighed(self);
            self.reduce(&part);
            takes.push(Take {
                product: product.id,
                float: part.float,
                location: part.location.filter(|_| !want.to_open),
                stock_id: Some(part.stock_id.clone()),
                parts: vec![part],
                weighed,
            });
        }
        Ok(takes)
    }

    /// Takes from the product, then from its children, each in its own unit. Returns what is lacking too.
    pub fn take_from_family(
        &mut self,
        family: &Family<'_>,
        amount: Exact,
        want: Want,
    ) -> Result<(Vec<Take>, Exact)> {
        let (mut takes, mut lacking) = (Vec::new(), amount);
        for (member, ratio) in family {
            if lacking >= Exact::CRUMB {
                let taken = self.take(member, lacking * *ratio, want)?;
                lacking -= taken.iter().map(Take::amount).sum::<Exact>() / *ratio;
                takes.extend(taken);
            }
        }
        Ok((takes, if lacking >= Exact::CRUMB { lacking } else { Exact::ZERO }))
    }

    /// What Grocy takes when it chooses by itself, as for a chore: the whole family's entries in one order.
    pub fn take_as_grocy_would(&mut self, family: &Family<'_>, amount: Exact) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (member, ratio) in family {
            entries.extend(
                self.entries(member.id).map(|it| (it.use_order(member), it.clone(), *ratio)),
            );
        }
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        let (mut parts, mut left) = (Vec::new(), amount);
        for (_, entry, ratio) in entries {
            for part in choose(&[entry], left * ratio, Want::default()) {
                left -= part.amount / ratio;
                self.reduce(&part);
                parts.push(part);
            }
        }
        parts
    }

    fn reduce(&mut self, part: &Entry) {
        self.rows_mut(part.product).retain_mut(|row| {
            if row.id != part.id {
                return true;
            }
            row.amount -= part.amount;
            // PHP stores 14 digits.
            row.float = format!("{:.13e}", row.float - part.float).parse().unwrap_or_default();
            row.is_real()
        });
    }

    /// Says how much there is where it was asked for, and where the rest is.
    pub fn shortage(
        &self,
        master: &Master,
        product: &Product,
        asked: Option<Exact>,
        there: Exact,
        scope: &str,
    ) -> Problem {
        let wanted = asked.map(|asked| format!(", not {asked}")).unwrap_or_default();
        let message = format!(
            "{} has {}{scope}{wanted}. Take less, or correct the stock with stock_count.",
            product.name,
            master.units.spell(there, product.stock_unit)
        );
        Code::InsufficientStock
            .because(message)
            .with("in_stock", self.by_location(master, product.id))
    }
}

fn choose(reached: &[Entry], amount: Exact, want: Want) -> Vec<Entry> {
    let (mut parts, mut left) = (Vec::new(), amount);
    for entry in reached.iter().filter(|entry| want.covers(entry)) {
        if left < Exact::CRUMB {
            break;
        }
        parts.push(match entry.amount.exceeds(left) {
            true => Entry { amount: left, float: left.float(), ..entry.clone() },
            false => entry.clone(),
        });
        left -= entry.amount;
    }
    parts
}

/// A request names an entry by its stock id and place, and Grocy takes the first row that has those.
fn refuse_hidden_entry(
    product: &Product,
    part: &Entry,
    reached: &[Entry],
    want: Want,
) -> Result<()> {
    let is_twin = |row: &&Entry| {
        row.is_real()
            && row.stock_id == part.stock_id
            && (want.to_open || row.location == part.location)
    };
    let gist = |row: &Entry| (row.due, row.is_open, row.location);
    if reached.iter().find(is_twin).is_some_and(|first| gist(first) != gist(part)) {
        return Err(Code::Conflict.because(format!(
            "Grocy cannot tell entry {} of {} from another one that it would use first. Leave out entry, or edit it with record_update.",
            part.id, product.name
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::fixture::*;
    use crate::model::products;

    /// Grocy's own loop, in its floats.
    fn as_grocy_takes(mut rows: Vec<Entry>, takes: &[Take]) -> Vec<f64> {
        for take in takes {
            let mut left = take.float;
            for row in rows
                .iter_mut()
                .filter(|row| take.stock_id.as_ref().is_none_or(|id| *id == row.stock_id))
            {
                let taken = left.min(row.float);
                (row.float, left) = (row.float - taken, left - taken);
            }
        }
        rows.iter().map(|row| row.float).filter(|float| *float != 0.0).collect()
    }

    #[test]
    fn stock_is_used_in_grocys_order() {
        let mut eggs = product(&household(), EGGS);
        let mut stock = shelf(&[(EGGS, "1", 9), (EGGS, "1", 2), (EGGS, "1", 20), (EGGS, "1", 30)]);
        (stock.rows_mut(EGGS)[2].is_open, stock.rows_mut(EGGS)[3].location) = (true, Some(FRIDGE));
        let order = |eggs: &Product| {
            stock.in_use_order(eggs).iter().map(|it| it.stock_id.clone()).collect::<Vec<_>>()
        };
        assert_eq!(order(&eggs), ["s3", "s2", "s1", "s4"]);
        eggs.consume_location = Some(FRIDGE);
        assert_eq!(order(&eggs), ["s4", "s3", "s2", "s1"]);
    }

    #[test]
    fn a_family_gives_in_its_own_units_and_says_what_is_lacking() {
        let master = household();
        let chocolate = product(&master, CHOCOLATE);
        let family = products::family(&master, &chocolate);
        for (asked, dark_left, chips_left, lacking) in
            [("1", "1", "150", "0"), ("2.5", "0", "100", "0"), ("5", "0", "0", "1.5")]
        {
            let mut stock = shelf(&[(DARK, "2", 9), (CHIPS, "150", 1)]);
            let (_, short) =
                stock.take_from_family(&family, exact(asked), Want::default()).unwrap();
            assert_eq!(
                [stock.total(DARK), stock.total(CHIPS), short],
                [dark_left, chips_left, lacking].map(exact),
                "{asked}"
            );
        }
        let mut stock = shelf(&[(DARK, "2", 9), (CHIPS, "150", 1)]);
        stock.take_as_grocy_would(&family, exact("2"));
        assert_eq!([stock.total(DARK), stock.total(CHIPS)], ["1.5", "0"].map(exact));
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn grocy_is_left_with_the_models_entries_and_no_crumb(tenths in prop::collection::vec(1..30_u32, 1..6), share in 1..=12_u32) {
            let amounts: Vec<String> = tenths.iter().map(|it| format!("{it}/10")).collect();
            let mut stock = shelf(&(1..).zip(&amounts).map(|(due, it)| (SUGAR, it.as_str(), due)).collect::<Vec<_>>());
            let (rows, total) = (stock.rows(SUGAR).to_vec(), stock.total(SUGAR));
            let asked = exact(&format!("{}/10", (tenths.iter().sum::<u32>() * share).div_ceil(12)));
            let takes = stock.take(&product(&household(), SUGAR), asked, Want::default()).unwrap();
            prop_assert_eq!(takes.iter().map(Take::amount).sum::<Exact>(), asked);
            prop_assert_eq!(stock.total(SUGAR), total - asked);
            let left = as_grocy_takes(rows, &takes);
            prop_assert_eq!(left.len(), stock.rows(SUGAR).len());
            prop_assert!(left.iter().zip(stock.rows(SUGAR)).all(|(theirs, ours)| (theirs - ours.amount.float()).abs() < 1e-9));
        }
    }
}

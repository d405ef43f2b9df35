//! What things last cost, and prices as people read them: in the product's price unit.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Serialize;

use super::kinds::Store;
use super::quantity::Quantity;
use super::stock::{Booking, BookingKind, Shelf};
use super::{Household, Product, Unit, products, quantity};
use crate::problem::{Code, Result};
use crate::values::{Exact, Id};

pub fn money(value: Exact) -> Exact {
    value.rounded(2)
}

/// As a whole number. `None` if there is no whole.
pub fn percent(part: Exact, whole: Exact) -> Option<Exact> {
    Some((part * Exact::whole(100) / whole.unless_zero()?).rounded(0))
}

#[derive(Clone)]
pub struct PriceUnit {
    pub id: Id<Unit>,
    pub name: Option<String>,
    /// In stock units.
    pub size: Exact,
}

/// A price beside one that is per stock unit.
#[derive(Clone, Serialize)]
pub struct Price {
    price: Exact,
    price_unit: Option<String>,
}

impl PriceUnit {
    /// The stock unit stands in for one that does not convert.
    pub fn of(household: &Household, product: &Product) -> Self {
        let unit = product.price_unit.unwrap_or(product.purchase_unit);
        let (per_stock_unit, unit) = quantity::expressed(household, product, Exact::ONE, unit);
        Self { id: unit, name: household.units.name_of(unit), size: per_stock_unit.inverse() }
    }

    /// With the size of the pack that this note keeps, if it does.
    pub fn of_noted(household: &Household, product: &Product, note: Option<&str>) -> Self {
        Self::of_pack(household, product, |unit| {
            quantity::noted_size(household, product, note?, unit)
        })
    }

    fn of_pack(
        household: &Household,
        product: &Product,
        size_of: impl Fn(Id<Unit>) -> Option<Exact>,
    ) -> Self {
        let usual = Self::of(household, product);
        let size = size_of(usual.id).filter(|_| usual.id != product.stock_unit);
        Self { size: size.unwrap_or(usual.size), ..usual }
    }

    /// A price under 1 keeps more places, since it may be that of a gram.
    pub fn figure(&self, per_stock_unit: Exact) -> Exact {
        let price = per_stock_unit * self.size;
        match () {
            () if price >= Exact::ONE => money(price),
            () if price >= Exact::one_in(100) => price.rounded(4),
            () => price.shown(),
        }
    }
}

impl Price {
    /// `None` where it would say the same again.
    pub fn beside(household: &Household, product: &Product, paid: Option<Exact>) -> Option<Self> {
        Self::per(PriceUnit::of(household, product), paid)
    }

    /// With the size of the pack that was bought, which need not be the usual one.
    pub fn of_purchase(
        household: &Household,
        product: &Product,
        bought: &Quantity,
        paid: Option<Exact>,
    ) -> Option<Self> {
        Self::per(
            PriceUnit::of_pack(household, product, |unit| bought.size_of(household, unit)),
            paid,
        )
    }

    /// As [`Price::of_purchase`], by the size that the row's note keeps.
    pub fn of_booking(household: &Household, row: &Booking) -> Option<Self> {
        let product = household.products.by_id(row.product)?;
        Self::per(PriceUnit::of_noted(household, product, row.note.as_deref()), row.price)
    }

    fn per(unit: PriceUnit, paid: Option<Exact>) -> Option<Self> {
        let paid = paid?.unless_zero()?;
        (unit.size != Exact::ONE).then(|| Self { price: unit.figure(paid), price_unit: unit.name })
    }
}

/// For an answer that compares purchases by the usual pack: what this one really cost, if it came in another.
pub fn other_pack(household: &Household, row: &Booking) -> Option<String> {
    let product = household.products.by_id(row.product)?;
    let usual = PriceUnit::of(household, product);
    let size = quantity::noted_size(household, product, row.note.as_deref()?, usual.id)?;
    let spell = |size| household.units.spell(size, product.stock_unit);
    Some(format!(
        "Prices are for the usual pack, which is {}. The one of {} was {}, and cost {}.",
        spell(usual.size),
        row.purchased?,
        spell(size),
        money(row.known_price()? * size)
    ))
}

/// A price far from the usual one is more likely a slip than meant. Both are per stock unit. What
/// was free is no slip.
pub fn require_usual(
    household: &Household,
    product: &Product,
    price: Option<Exact>,
    usual: Option<Exact>,
) -> Result<()> {
    const STEEP: Exact = Exact::whole(4);
    let Some((price, usual)) = price.and_then(Exact::unless_zero).zip(usual) else { return Ok(()) };
    if (usual / STEEP..=usual * STEEP).contains(&price) {
        return Ok(());
    }
    let unit = PriceUnit::of(household, product);
    let (price, usual, unit) =
        (unit.figure(price), unit.figure(usual), unit.name.unwrap_or_default());
    Err(Code::CheckNeeded
        .because(format!(
            "That makes {price} per {unit} of {}, which last cost {usual}.",
            product.name
        ))
        .with_advice(
            "Check the amount, unit and price. If they are right, repeat with confirmed: true.",
        ))
}

/// Each product's latest purchase, and its latest with a price. As in Grocy, a count's surplus is one too.
#[derive(Clone, Default)]
pub struct LastBought {
    stores: BTreeMap<Id<Product>, Latest<Option<Id<Store>>>>,
    prices: BTreeMap<Id<Product>, Latest<Exact>>,
    /// The newest first.
    rows: BTreeMap<Id<Product>, Vec<Booking>>,
}

type Latest<T> = (Option<Date>, T);

fn keep_latest<T>(all: &mut BTreeMap<Id<Product>, Latest<T>>, row: &Booking, value: T) {
    if all.get(&row.product).is_none_or(|(day, _)| row.purchased > *day) {
        all.insert(row.product, (row.purchased, value));
    }
}

impl LastBought {
    /// Takes the rows that stand, newest first.
    pub fn add(&mut self, row: &Booking) {
        if row.is_addition() && !row.amount.is_zero() {
            self.rows.entry(row.product).or_default().push(row.clone());
            keep_latest(&mut self.stores, row, row.store);
            row.known_price().into_iter().for_each(|it| keep_latest(&mut self.prices, row, it));
        }
    }

    /// With that of other products.
    pub fn extend(&mut self, other: Self) {
        self.stores.extend(other.stores);
        self.prices.extend(other.prices);
        self.rows.extend(other.rows);
    }

    /// The last few, or none if it was never stocked.
    pub fn arrivals(&self, product: Id<Product>) -> &[Booking] {
        self.rows.get(&product).map_or(&[], Vec::as_slice)
    }

    /// Of the last few arrivals, the latest that was really bought.
    pub fn purchase(&self, product: Id<Product>) -> Option<&Booking> {
        let bought = self.arrivals(product).iter().filter(|it| it.kind == BookingKind::Purchase);
        bought.max_by_key(|it| (it.purchased, it.id))
    }

    /// For [`Household::last_amounts`].
    pub fn amounts_on(&self, shelf: &Shelf) -> BTreeMap<Id<Product>, Exact> {
        let latest = self.rows.keys().filter_map(|it| self.purchase(*it));
        let there =
            latest.filter(|row| shelf.entries(row.product).any(|it| it.terms() == row.terms()));
        there.map(|row| (row.product, row.amount)).collect()
    }

    /// That of the latest purchase so far, if there is one.
    pub fn day(&self, product: Id<Product>, with_price: bool) -> Option<Option<Date>> {
        match with_price {
            true => self.prices.get(&product).map(|(day, _)| *day),
            false => self.stores.get(&product).map(|(day, _)| *day),
        }
    }

    /// Whether no row that was booked by this day can be later.
    pub fn is_settled(&self, product: Id<Product>, with_price: bool, booked: Option<Date>) -> bool {
        self.day(product, with_price).is_some_and(|day| day >= booked)
    }

    pub fn store(&self, product: Id<Product>) -> Option<Id<Store>> {
        self.stores.get(&product)?.1
    }

    /// Per stock unit. For a parent with no stock of its own, that of the child last bought.
    pub fn price(&self, household: &Household, product: &Product) -> Option<Exact> {
        let prices =
            products::stood_for(household, product).into_iter().filter_map(|(it, ratio)| {
                self.prices.get(&it.id).map(|(day, price)| (*day, *price * ratio))
            });
        Some(prices.max_by_key(|(day, _)| *day)?.1)
    }
}

#[test]
fn a_comparison_by_the_usual_pack_says_what_another_cost() {
    use super::fixture::*;
    let usual = Booking {
        product: EGGS,
        price: Some(exact("0.25")),
        purchased: Some(day(0)),
        ..Booking::default()
    };
    assert_eq!(other_pack(&household(), &usual), None);
    let large = Booking { note: Some("1 Pack = 18 Piece".into()), ..usual };
    assert!(other_pack(&household(), &large).unwrap().ends_with("was 18 Piece, and cost 4.5."));
}

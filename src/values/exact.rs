//! Amounts, prices and factors as fractions, so that three thirds of a pack are one pack.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, Signed};
use rust_decimal::Decimal;
use serde::{Serialize, Serializer};

const BOOKED_PLACES: u32 = 12;
const SHOWN_PLACES: u32 = 6;

/// Exact while its terms fit 128 bits. Absurd data goes on in decimals, which saturate at a size
/// that later checks refuse, so no operation overflows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exact(Ratio<i128>);

impl Exact {
    pub const ZERO: Self = Self::whole(0);
    pub const ONE: Self = Self::whole(1);
    /// Grocy adds binary floats, so less than this is no amount at all.
    pub const CRUMB: Self = Self::one_in(100_000_000);
    /// The least difference that a result can show.
    const STEP: Self = Self::one_in(10_u32.pow(SHOWN_PLACES));
    pub const LARGEST: Self = Self::whole(1_000_000_000);

    pub const fn whole(number: i64) -> Self {
        Self(Ratio::new_raw(number as i128, 1))
    }

    pub const fn one_in(parts: u32) -> Self {
        Self(Ratio::new_raw(1, parts as i128))
    }

    /// An estimate, to three digits or the nearest whole number.
    pub fn roughly(estimate: f64) -> Self {
        let places = (2.0 - estimate.abs().log10().floor()).clamp(0.0, SHOWN_PLACES.into());
        Decimal::try_from(estimate).unwrap_or_default().round_dp(places as u32).into()
    }

    pub fn is_zero(self) -> bool {
        *self.0.numer() == 0
    }

    pub fn unless_zero(self) -> Option<Self> {
        (!self.is_zero()).then_some(self)
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn inverse(self) -> Self {
        Self::ONE / self
    }

    /// What is shown as a whole number is not rounded up, unless that is 0.
    pub fn ceil(self) -> Self {
        let places = if self < Self::ONE { BOOKED_PLACES } else { SHOWN_PLACES };
        self.decimal(places).ceil().into()
    }

    pub fn rounded(self, places: u32) -> Self {
        self.decimal(places).into()
    }

    /// At the precision that is sent to Grocy.
    pub fn booked(self) -> Self {
        self.rounded(BOOKED_PLACES)
    }

    /// At the precision of results and messages.
    pub fn shown(self) -> Self {
        self.rounded(SHOWN_PLACES)
    }

    /// The least figure that a result can show and that is not below this.
    pub fn shown_at_least(self) -> Self {
        if self.shown() < self.booked() { self.shown() + Self::STEP } else { self.shown() }
    }

    /// A large amount as PHP's 14 digits keep it. What those cut from a small one never shows.
    pub fn as_stored(self) -> Self {
        match self.whole_part().and_then(|whole| whole.unsigned_abs().checked_ilog10()) {
            Some(magnitude @ 4..) => self.rounded(13_u32.saturating_sub(magnitude)),
            _ => self,
        }
    }

    pub fn as_whole(self) -> Option<i64> {
        self.whole_part().filter(|_| self.0.is_integer())
    }

    pub fn whole_part(self) -> Option<i64> {
        self.0.to_integer().try_into().ok()
    }

    /// How many decimals it takes to write.
    pub fn places(self) -> u32 {
        self.decimal(BOOKED_PLACES).scale()
    }

    /// For a request body. Grocy cuts JSON numbers to 14 digits but keeps strings whole.
    pub fn sent(self) -> String {
        self.decimal(BOOKED_PLACES).to_string()
    }

    /// The float that PHP makes of this number when it is sent.
    pub fn float(self) -> f64 {
        self.sent().parse().unwrap_or_default()
    }

    /// Whether two amounts differ by no more than showing one of them, or storing it, can change it.
    pub fn is_same_as(self, other: Self) -> bool {
        self == other || (self - other).abs() <= Self::STEP / Self::whole(2) + self.noise(other)
    }

    /// Within a twentieth, as a size that a label or a person has rounded.
    pub fn is_about(self, size: Self) -> bool {
        (self / size).rounded(1) == Self::ONE
    }

    /// One or more whole times the other, as far as a result could show.
    pub fn is_multiple_of(self, other: Self) -> bool {
        (self / other).shown().as_whole() > Some(0)
    }

    pub fn exceeds(self, other: Self) -> bool {
        self > other && !self.is_same_as(other)
    }

    /// For figures of any kind, such as a price per gram: the same, or one is the other as shown.
    pub fn reads_as(self, other: Self) -> bool {
        (self - other).abs() < self.noise(other) || self.shown() == other || other.shown() == self
    }

    /// What Grocy's floats can make of figures of this size, over a call's hundred lines.
    fn noise(self, other: Self) -> Self {
        let size = self.abs().max(other.abs()).whole_part().unwrap_or(i64::MAX);
        Self::CRUMB * Self::whole(1 + size / 10_000)
    }

    /// Whether two factors are one, given that Grocy stores inverses rounded.
    pub fn agrees_with(self, other: Self) -> bool {
        (self / other - Self::ONE).abs() < Self::one_in(1_000_000)
    }

    fn decimal(self, places: u32) -> Decimal {
        let (above, below) = (*self.0.numer(), *self.0.denom());
        // A decimal holds 96 bits.
        let excess = 33_u32.saturating_sub(below.leading_zeros());
        let part = |term: i128| Decimal::try_from_i128_with_scale(term, 0);
        let rest = part((above % below) >> excess).ok().zip(part(below >> excess).ok());
        let rest = rest.and_then(|(above, below)| above.checked_div(below)).unwrap_or_default();
        let whole =
            part(above / below).unwrap_or(if above < 0 { Decimal::MIN } else { Decimal::MAX });
        whole.saturating_add(rest).round_dp(places).normalize()
    }

    fn or_rounded(
        exact: Option<Ratio<i128>>,
        [left, right]: [Self; 2],
        operation: fn(Decimal, Decimal) -> Decimal,
    ) -> Self {
        let rounded = |term: Self| term.decimal(Decimal::MAX_SCALE);
        // The least integer has no negative.
        let exact = exact.filter(|exact| *exact.numer() != i128::MIN);
        exact.map_or_else(|| operation(rounded(left), rounded(right)).into(), Self)
    }
}

impl From<Decimal> for Exact {
    fn from(decimal: Decimal) -> Self {
        Self(Ratio::new(decimal.mantissa(), 10_i128.pow(decimal.scale())))
    }
}

impl Add for Exact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::or_rounded(self.0.checked_add(&other.0), [self, other], Decimal::saturating_add)
    }
}

impl Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::or_rounded(self.0.checked_mul(&other.0), [self, other], Decimal::saturating_mul)
    }
}

impl Div for Exact {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::or_rounded(self.0.checked_div(&other.0), [self, other], |left, right| {
            left.checked_div(right).unwrap_or(Decimal::MAX)
        })
    }
}

impl Neg for Exact {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Exact {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.neg())
    }
}

impl AddAssign for Exact {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Exact {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Exact {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.decimal(SHOWN_PLACES).fmt(formatter)
    }
}

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shown = self.shown();
        match shown.as_whole() {
            Some(whole) => serializer.serialize_i64(whole),
            None => serializer.serialize_f64(shown.float()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_size() -> impl Strategy<Value = Exact> {
        (any::<i64>(), 0..28_u32).prop_map(|(digits, scale)| Decimal::new(digits, scale).into())
    }

    #[test]
    fn a_figure_is_rounded_only_when_it_leaves() {
        let third = Exact::one_in(3);
        assert_eq!(third + third + third, Exact::ONE);
        assert_eq!((third.sent(), third.to_string()), ("0.333333333333".into(), "0.333333".into()));
        assert_eq!(
            serde_json::json!([-third * Exact::whole(2), third * Exact::whole(6)]).to_string(),
            "[-0.666667,2]"
        );
    }

    #[test]
    fn amounts_are_the_same_if_only_showing_or_storing_tells_them_apart() {
        let figure = |typed: &str| Exact::from(typed.parse::<Decimal>().unwrap());
        for (one, other, is_same, reads_as) in [
            ("0.666666666667", "0.666667", true, true),
            ("0.000002", "0.000001", false, false),
            ("0.0000012", "0.0000014", true, false),
            ("1499999.666666666667", "1499999.6666667", true, true),
            ("2999999999.666666666667", "2999999999.6667", true, true),
            ("2999999999.6", "2999999999.7", false, false),
        ] {
            let (one, other) = (figure(one), figure(other));
            assert_eq!((one.is_same_as(other), one.reads_as(other)), (is_same, reads_as), "{one}");
            assert_eq!(one.exceeds(other) || other.exceeds(one), !is_same, "{one}");
        }
        for (amount, whole) in [("2.000000000001", 2), ("2.000001", 3), ("0.0000001", 1)] {
            assert_eq!(figure(amount).ceil(), Exact::whole(whole), "{amount}");
        }
    }

    proptest! {
        #![proptest_config(crate::properties::seeded())]

        #[test]
        fn dividing_and_multiplying_again_loses_nothing(amount in 1..1_000_000_i64, by in 1..1_000_000_u32) {
            let amount = Exact::whole(amount) * Exact::one_in(1_000);
            prop_assert_eq!(amount * Exact::one_in(by) / Exact::one_in(by), amount);
            prop_assert_eq!(amount + Exact::one_in(by) - Exact::one_in(by), amount);
        }

        #[test]
        fn absurd_sizes_keep_their_sign_and_never_overflow(terms in prop::collection::vec(any_size(), 1..8)) {
            let product = terms.iter().fold(Exact::ONE, |product, term| product * term.abs());
            let mixed = terms.iter().fold(Exact::ONE, |so_far, term| so_far / term.abs() + term.abs());
            prop_assert!(product.float() >= 0.0 && mixed.float() >= 0.0);
        }
    }
}

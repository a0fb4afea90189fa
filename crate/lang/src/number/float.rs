//! Finite binary floating point of any precision. Like Go's `big.Float`, it rounds to the nearest
//! value, and ties to even.

use std::cell::OnceCell;

use num_bigint::{BigInt, Sign};
use num_traits::{ToPrimitive, Zero};

use super::Decimal;
use crate::budget::{meter, price};

const F64_PRECISION: u32 = f64::MANTISSA_DIGITS;

/// The number `mantissa × 2^exponent`. The mantissa is odd or zero, so each number has one form.
#[derive(Debug)]
pub(crate) struct Float {
    pub(super) mantissa: BigInt,
    pub(super) exponent: i64,
    /// The most bits that the mantissa may have.
    pub(super) precision: u32,
    shortest: OnceCell<Decimal>,
}

impl Float {
    /// Makes the float that is nearest to `mantissa × 2^exponent`.
    pub fn rounded(mantissa: BigInt, mut exponent: i64, precision: u32) -> Float {
        let (sign, mut digits) = mantissa.into_parts();
        let excess = digits.bits().saturating_sub(precision.into());
        if excess > 0 {
            let drops_at_least_half = digits.bit(excess - 1);
            let is_tie = digits.trailing_zeros() == Some(excess - 1);
            let is_odd = digits.bit(excess);
            let rounds_up = drops_at_least_half && (!is_tie || is_odd);

            digits = (digits >> excess) + u32::from(rounds_up);
            exponent += excess as i64;
        }

        let zeros = digits.trailing_zeros();
        Float {
            exponent: zeros.map_or(0, |zeros| exponent + zeros as i64),
            mantissa: BigInt::from_biguint(sign, digits >> zeros.unwrap_or(0)),
            precision,
            shortest: OnceCell::new(),
        }
    }

    /// Makes the float that is nearest to `numerator / denominator × 2^exponent`.
    pub fn ratio(numerator: &BigInt, denominator: &BigInt, exponent: i64, precision: u32) -> Float {
        // Scaling the numerator gives the quotient two more bits than rounding will keep.
        let shift =
            (u64::from(precision) + 2 + denominator.bits()).saturating_sub(numerator.bits());
        let scaled = numerator.magnitude() << shift;
        let quotient = &scaled / denominator.magnitude();
        // A last bit records any remainder, so that rounding does not mistake it for a tie.
        let inexact = &quotient * denominator.magnitude() != scaled;
        let digits = (quotient << 1u64) + u32::from(inexact);
        let mantissa = BigInt::from_biguint(numerator.sign() * denominator.sign(), digits);
        Float::rounded(mantissa, exponent - shift as i64 - 1, precision)
    }

    pub fn from_f64(value: f64) -> Float {
        let (fraction, exponent) = libm::frexp(value);
        let mantissa = libm::scalbn(fraction, F64_PRECISION as i32) as i64;
        Float::rounded(
            mantissa.into(),
            i64::from(exponent) - i64::from(F64_PRECISION),
            F64_PRECISION,
        )
    }

    pub fn to_f64(&self) -> f64 {
        let short = Float::rounded(self.mantissa.clone(), self.exponent, F64_PRECISION);
        libm::scalbn(
            short.mantissa.to_i64().unwrap_or(0) as f64,
            short.exponent as i32,
        )
    }

    /// The exponent of the least power of two that exceeds the absolute value.
    pub fn magnitude(&self) -> i64 {
        self.exponent + self.mantissa.bits() as i64
    }

    pub fn is_whole(&self) -> bool {
        self.exponent >= 0
    }

    pub fn is_negative(&self) -> bool {
        self.mantissa.sign() == Sign::Minus
    }

    pub fn floor(&self) -> BigInt {
        let shift = self.exponent.unsigned_abs();
        if self.is_whole() {
            &self.mantissa << shift
        } else {
            &self.mantissa >> shift
        }
    }

    pub fn truncated(&self) -> BigInt {
        self.floor() + u32::from(self.is_negative() && !self.is_whole())
    }

    pub fn negated(&self) -> Float {
        Float::rounded(-&self.mantissa, self.exponent, self.precision)
    }

    /// The mantissa as it would be with the lower of the two exponents.
    fn aligned(&self, other: &Float) -> BigInt {
        meter::spend(price::OPERATION);
        &self.mantissa << (self.exponent - other.exponent).max(0) as u64
    }

    /// A number with the sign of `self - other`.
    pub fn difference(&self, other: &Float) -> BigInt {
        self.aligned(other) - other.aligned(self)
    }

    pub fn add(&self, other: &Float) -> Float {
        let sum = self.aligned(other) + other.aligned(self);
        Float::rounded(
            sum,
            self.exponent.min(other.exponent),
            self.precision.max(other.precision),
        )
    }

    /// The product keeps up to `most_bits`, and has at least the precision of its factors.
    pub fn multiply(&self, other: &Float, most_bits: u32) -> Float {
        let mut product = Float::rounded(
            &self.mantissa * &other.mantissa,
            self.exponent + other.exponent,
            most_bits,
        );
        product.precision = self
            .precision
            .max(other.precision)
            .max(product.mantissa.bits() as u32);
        product
    }

    pub fn divide(&self, other: &Float) -> Float {
        debug_assert!(!other.mantissa.is_zero());
        let precision = self.precision.max(other.precision);
        Float::ratio(
            &self.mantissa,
            &other.mantissa,
            self.exponent - other.exponent,
            precision,
        )
    }

    pub fn shortest(&self) -> &Decimal {
        self.shortest.get_or_init(|| Decimal::shortest(self))
    }
}

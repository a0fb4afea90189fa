//! Numbers as Terraform has them, which is binary floating point with 512 bits.
//!
//! An `f64` would print and compare differently, as in `0.1 + 0.2 == 0.3`. Nearly every real number
//! is a small integer, so those have a fast path.

mod decimal;
mod float;

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

pub(crate) use decimal::Decimal;
use float::Float;

use crate::budget::{meter, price};
use crate::limits;

/// The bits of precision in a number literal, and in what is computed from one.
const PRECISION: u32 = 512;

const OUT_OF_RANGE: &str = "the number is too large or too small";
const UNDEFINED: &str = "the result is not a number";

/// A number, or a clause that says why there is none.
pub(crate) type Arithmetic = Result<Number, &'static str>;

#[derive(Clone, Debug)]
pub(crate) enum Number {
    Int(i64),
    Float(Rc<Float>),
    Infinite { negative: bool },
}

impl Number {
    /// Reads decimal notation with an optional sign, fraction and exponent.
    pub fn parse(text: &str) -> Arithmetic {
        meter::try_spend(price::PARSED_BYTE * text.len())?;
        if let Ok(whole) = text.parse() {
            return Ok(Number::Int(whole));
        }
        match text.strip_prefix(['+', '-']).unwrap_or(text) {
            "Inf" | "inf" => Ok(Number::Infinite {
                negative: text.starts_with('-'),
            }),
            _ => Number::from_float(decimal::parse(text)?),
        }
    }

    pub fn from_f64(value: f64) -> Arithmetic {
        match value {
            _ if value.is_nan() => Err(UNDEFINED),
            _ if value.is_infinite() => Ok(Number::Infinite {
                negative: value < 0.0,
            }),
            _ => Number::from_float(Float::from_f64(value)),
        }
    }

    pub fn from_big(whole: BigInt) -> Arithmetic {
        let precision = PRECISION.max(whole.bits() as u32);
        Number::from_float(Float::rounded(whole, 0, precision))
    }

    fn from_float(float: Float) -> Arithmetic {
        let magnitude = float.magnitude();
        // A power of ten is about 10/3 powers of two.
        if magnitude.abs() > limits::NUMBER_EXPONENT * 10 / 3 {
            return Err(OUT_OF_RANGE);
        }

        // A whole number beyond its precision prints with trailing zeros, so it stays a float.
        let small = float.is_whole() && magnitude <= i64::from(float.precision.min(64));
        Ok(match small.then(|| float.truncated().to_i64()).flatten() {
            Some(whole) => Number::Int(whole),
            None => Number::Float(Rc::new(float)),
        })
    }

    /// The number as a float, unless it is an infinity.
    fn float(&self) -> Option<Rc<Float>> {
        match self {
            Number::Int(whole) => Some(Rc::new(Float::rounded((*whole).into(), 0, PRECISION))),
            Number::Float(float) => Some(float.clone()),
            Number::Infinite { .. } => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Number::Int(whole) => Some(*whole),
            _ => self.as_big()?.to_i64(),
        }
    }

    /// The number, if it is whole.
    pub fn as_big(&self) -> Option<BigInt> {
        self.float()
            .filter(|float| float.is_whole())
            .map(|float| float.truncated())
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(whole) => *whole as f64,
            Number::Float(float) => float.to_f64(),
            Number::Infinite { .. } => f64::INFINITY * self.signum() as f64,
        }
    }

    pub fn signum(&self) -> i64 {
        match self {
            Number::Int(whole) => whole.signum(),
            Number::Float(float) if float.is_negative() => -1,
            Number::Infinite { negative: true } => -1,
            _ => 1,
        }
    }

    /// What the number adds to the size of a value. It reflects the work of computing with it or
    /// printing it, which is far more for a float than for an integer.
    pub fn size(&self) -> u64 {
        match self {
            Number::Float(float) => 256 + 8 * float.magnitude().unsigned_abs(),
            _ => 0,
        }
    }

    pub fn negated(&self) -> Number {
        match self {
            Number::Int(whole) if *whole != i64::MIN => Number::Int(-whole),
            _ => match self.float() {
                Some(float) => Number::Float(Rc::new(float.negated())),
                None => Number::Infinite {
                    negative: self.signum() > 0,
                },
            },
        }
    }

    /// The fast path of an operation. It gives `None` unless both numbers and the result fit an
    /// `i64`.
    fn both_whole(
        &self,
        other: &Number,
        operation: impl Fn(i64, i64) -> Option<i64>,
    ) -> Option<Number> {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => operation(*a, *b).map(Number::Int),
            _ => None,
        }
    }

    pub fn add(&self, other: &Number) -> Arithmetic {
        if let Some(sum) = self.both_whole(other, i64::checked_add) {
            return Ok(sum);
        }
        match (self.float(), other.float()) {
            (Some(a), Some(b)) => Number::from_float(a.add(&b)),
            (None, None) if self.signum() != other.signum() => Err(UNDEFINED),
            (None, _) => Ok(self.clone()),
            (_, None) => Ok(other.clone()),
        }
    }

    pub fn subtract(&self, other: &Number) -> Arithmetic {
        self.add(&other.negated())
    }

    pub fn multiply(&self, other: &Number) -> Arithmetic {
        if let Some(product) = self.both_whole(other, i64::checked_mul) {
            return Ok(product);
        }
        match (self.float(), other.float(), self.signum() * other.signum()) {
            (Some(a), Some(b), _) => Number::from_float(a.multiply(&b, PRECISION)),
            (_, _, 0) => Err(UNDEFINED),
            (_, _, sign) => Ok(Number::Infinite { negative: sign < 0 }),
        }
    }

    pub fn divide(&self, other: &Number) -> Arithmetic {
        if let Some(quotient) =
            self.both_whole(other, |a, b| (a.checked_rem(b)? == 0).then(|| a / b))
        {
            return Ok(quotient);
        }

        match (self.float(), other.float()) {
            (Some(_), None) => Ok(Number::Int(0)),
            (Some(a), Some(b)) if other.signum() != 0 => Number::from_float(a.divide(&b)),
            (None, None) => Err(UNDEFINED),
            _ if self.signum() == 0 => Err("zero cannot be divided by zero"),
            _ => Ok(Number::Infinite {
                negative: (self.signum() < 0) != (other.signum() < 0),
            }),
        }
    }

    /// The remainder has the sign of `self`. As in Terraform, dividing by zero leaves `self`.
    pub fn remainder(&self, other: &Number) -> Arithmetic {
        if let Some(remainder) = self.both_whole(other, i64::checked_rem) {
            return Ok(remainder);
        }
        if other.signum() == 0 {
            return Ok(self.clone());
        }
        let times = self.divide(other)?.float().ok_or(UNDEFINED)?.truncated();
        self.subtract(&other.multiply(&Number::from_big(times)?)?)
    }

    pub fn floor(&self) -> Arithmetic {
        match self {
            Number::Float(float) => Number::from_big(float.floor()),
            _ => Ok(self.clone()),
        }
    }

    pub fn compare(&self, other: &Number) -> Ordering {
        if let (Number::Int(a), Number::Int(b)) = (self, other) {
            return a.cmp(b);
        }

        let sign_of_infinity = |number: &Number| {
            if matches!(number, Number::Infinite { .. }) {
                number.signum()
            } else {
                0
            }
        };

        match (self.float(), other.float()) {
            (Some(a), Some(b)) => a.difference(&b).cmp(&BigInt::zero()),
            _ => sign_of_infinity(self).cmp(&sign_of_infinity(other)),
        }
    }

    /// The fewest digits that identify the number. `None` for an infinity.
    pub fn shortest(&self) -> Option<Decimal> {
        self.float().map(|float| float.shortest().clone())
    }

    /// Every digit of the number. `None` for an infinity.
    pub fn exact(&self) -> Option<Decimal> {
        self.float().map(|float| Decimal::exact(&float))
    }
}

/// Fractions of different precisions are equal if they print the same.
impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        match (self, other) {
            (Number::Float(a), Number::Float(b)) if a.precision != b.precision && !a.is_whole() => {
                a.shortest() == b.shortest()
            }
            _ => self.compare(other).is_eq(),
        }
    }
}

/// Plain decimal notation, never with an exponent.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int(whole) => whole.fmt(f),
            Number::Float(float) => f.write_str(&float.shortest().plain(None)),
            Number::Infinite { negative } => f.write_str(if *negative { "-Inf" } else { "+Inf" }),
        }
    }
}

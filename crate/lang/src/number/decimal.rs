//! Converts between binary floating point and decimal digits, and writes those as Go does.

use num_bigint::{BigInt, BigUint};

use super::{Float, OUT_OF_RANGE, PRECISION};
use crate::budget::{meter, price};
use crate::limits;

/// The number `0.digits × 10^point`. The digits are ASCII, and have no zero at either end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    negative: bool,
    digits: Vec<u8>,
    point: i64,
}

pub(super) fn parse(text: &str) -> Result<Float, &'static str> {
    const MALFORMED: &str = "it is not a decimal number";
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(MALFORMED);
    }

    let exponent =
        i64::from(exponent.parse::<i32>().map_err(|_| MALFORMED)?) - fraction.len() as i64;
    if exponent.abs().max(digits.len() as i64) > 2 * limits::NUMBER_EXPONENT {
        return Err(OUT_OF_RANGE);
    }

    let written_out = exponent.unsigned_abs() + digits.len() as u64;
    meter::try_spend(price::RECORD + price::TEXT_BYTE * written_out)?;
    let magnitude = BigInt::parse_bytes(digits.as_bytes(), 10).ok_or(MALFORMED)?;
    let mantissa = if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    };

    // A power of ten is a power of five times a power of two, and the latter is just the exponent.
    let fives = BigInt::from(5).pow(exponent.unsigned_abs() as u32);
    Ok(match exponent {
        0.. => Float::rounded(mantissa * fives, exponent, PRECISION),
        _ => Float::ratio(&mantissa, &fives, exponent, PRECISION),
    })
}

/// Writes `2^exponent` as a whole number times `10^min(exponent, 0)`, and returns that number.
fn decimal_unit(exponent: i64) -> BigUint {
    BigUint::from(if exponent < 0 { 5u32 } else { 2 }).pow(exponent.unsigned_abs() as u32)
}

fn digits_of(whole: &BigUint) -> Vec<u8> {
    meter::spend(price::ITEM + price::PARSED_BYTE * whole.bits().div_ceil(u8::BITS.into()));
    whole.to_str_radix(10).into_bytes()
}

impl Decimal {
    /// Makes the number `digits × 10^scale`.
    fn new(negative: bool, mut digits: Vec<u8>, scale: i64) -> Decimal {
        let point = digits.len() as i64 + scale;
        let last_significant = digits.iter().rposition(|digit| *digit != b'0');
        digits.truncate(last_significant.map_or(0, |last| last + 1));
        Decimal {
            negative,
            point: if digits.is_empty() { 1 } else { point },
            digits,
        }
    }

    pub(super) fn exact(float: &Float) -> Decimal {
        let digits = digits_of(&(float.mantissa.magnitude() * decimal_unit(float.exponent)));
        Decimal::new(float.is_negative(), digits, float.exponent.min(0))
    }

    /// The shortest decimal that reads back as the same float. It must lie within half a unit in
    /// the last place.
    pub(super) fn shortest(float: &Float) -> Decimal {
        // Widen the mantissa to one bit more than its precision, so that its last bit is half a
        // unit.
        let spare = u64::from(float.precision).saturating_sub(float.mantissa.bits()) + 1;
        let exponent = float.exponent - spare as i64;
        let half = decimal_unit(exponent);
        let middle = (float.mantissa.magnitude() << spare) * &half;
        let decimal =
            |whole: &BigUint| Decimal::new(float.is_negative(), digits_of(whole), exponent.min(0));
        let exact = decimal(&middle);
        if exact.digits.is_empty() {
            return exact;
        }

        let (low, high) = (decimal(&(&middle - &half)), decimal(&(&middle + &half)));
        let within =
            |candidate: &Decimal| low.key() < candidate.key() && candidate.key() < high.key();

        // No decimal between the two ends can be shorter than the digits that they share.
        let shared = low
            .digits
            .iter()
            .zip(&high.digits)
            .take_while(|(a, b)| a == b)
            .count();

        (shared.max(1) as i64..exact.digits.len() as i64)
            .map(|count| exact.rounded(count))
            .find(within)
            .unwrap_or_else(|| exact.clone())
    }

    /// A key that orders numbers other than zero by their absolute value.
    fn key(&self) -> (i64, &[u8]) {
        (self.point, &self.digits)
    }

    /// Rounds to `count` significant digits, with ties to even.
    fn rounded(&self, count: i64) -> Decimal {
        let Ok(count) = usize::try_from(count) else {
            return Decimal::new(self.negative, Vec::new(), 0);
        };

        let Some((kept, rest)) = self.digits.split_at_checked(count) else {
            return self.clone();
        };

        let mut digits = kept.to_vec();
        let is_odd = kept.last().is_some_and(|digit| digit % 2 == 1);
        if rest > &b"5"[..] || (rest == b"5" && is_odd) {
            // Adding one carries through the nines at the end.
            let first_nine = digits
                .iter()
                .rposition(|digit| *digit != b'9')
                .map_or(0, |last| last + 1);
            digits[first_nine..].fill(b'0');
            match first_nine {
                0 => digits.insert(0, b'1'),
                _ => digits[first_nine - 1] += 1,
            }
        }
        Decimal::new(self.negative, digits, self.point - count as i64)
    }

    /// Writes the number without an exponent. It gets this many decimal places, or else all that it
    /// has.
    pub fn plain(&self, places: Option<usize>) -> String {
        let number = places.map_or_else(
            || self.clone(),
            |places| self.rounded(self.point + places as i64),
        );
        let places = places.map_or(number.digits.len() as i64 - number.point, |places| {
            places as i64
        });
        let length = number.point.unsigned_abs() + places.unsigned_abs();
        meter::spend(price::OPERATION + price::TEXT_BYTE * length);
        let digit = |index: i64| {
            usize::try_from(index)
                .ok()
                .and_then(|index| number.digits.get(index))
                .map_or('0', |digit| *digit as char)
        };

        let mut text = String::from(if self.negative { "-" } else { "" });
        text.extend((0.min(number.point - 1)..number.point).map(digit));
        if places > 0 {
            text.push('.');
            text.extend((number.point..number.point + places).map(digit));
        }
        text
    }

    /// Writes the number with an exponent, as in `1.5e+06`.
    pub fn scientific(&self, places: Option<usize>) -> String {
        let number = places.map_or_else(|| self.clone(), |places| self.rounded(places as i64 + 1));
        let exponent = number.point - 1;
        format!(
            "{}e{exponent:+03}",
            Decimal { point: 1, ..number }.plain(places)
        )
    }

    /// Writes the number as Go's `%g` does, with an exponent only if it is very large or very
    /// small.
    pub fn general(&self, significant: Option<usize>) -> String {
        let significant = significant.map(|count| count.max(1) as i64);
        let number = significant.map_or_else(|| self.clone(), |count| self.rounded(count));
        if (-4..significant.unwrap_or(6)).contains(&(number.point - 1)) {
            number.plain(None)
        } else {
            number.scientific(None)
        }
    }
}

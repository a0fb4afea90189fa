//! Functions of numbers.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::number::{Arithmetic, Number};
use crate::{Type, Value, limits};

pub(super) const FUNCTIONS: &[Function] = &[
    function("abs", &[NUMBER], NUMBER, absolute),
    function("ceil", &[NUMBER], NUMBER, |call| {
        number(
            call.number(0)
                .negated()
                .floor()
                .map(|floor| floor.negated()),
        )
    }),
    function("floor", &[NUMBER], NUMBER, |call| {
        number(call.number(0).floor())
    }),
    function("log", &[NUMBER, NUMBER], NUMBER, |call| {
        on_floats(call, |a, base| libm::log(a) / libm::log(base))
    }),
    function("max", &[NUMBER], NUMBER, |call| {
        extreme(call, Ordering::Greater)
    })
    .at_least(1),
    function("min", &[NUMBER], NUMBER, |call| {
        extreme(call, Ordering::Less)
    })
    .at_least(1),
    function("parseint", &[ANY, NUMBER], NUMBER, parse_int).typed(|_| Ok(Type::Number)),
    function("pow", &[NUMBER, NUMBER], NUMBER, |call| {
        on_floats(call, libm::pow)
    }),
    function(
        "range",
        &[NUMBER],
        Parameter::of(SimpleType::List(&SimpleType::Number)),
        range,
    )
    .between(1, 3),
    function("signum", &[NUMBER], NUMBER, |call| {
        Ok(Value::int(call.whole_number(0)?.signum()))
    }),
    function("sum", &[ANY], NUMBER, sum).typed(|_| Ok(Type::Number)),
];

fn number(result: Arithmetic) -> CallResult {
    Ok(Value::number(result?))
}

fn absolute(call: &mut Call) -> CallResult {
    let given = call.number(0);
    Ok(Value::number(if given.signum() < 0 {
        given.negated()
    } else {
        given.clone()
    }))
}

/// Computes with 64-bit floats, as Terraform does for `log` and `pow`.
fn on_floats(call: &Call, compute: fn(f64, f64) -> f64) -> CallResult {
    number(Number::from_f64(compute(
        call.number(0).to_f64(),
        call.number(1).to_f64(),
    )))
}

/// The greatest or the least of the arguments.
fn extreme(call: &Call, wanted: Ordering) -> CallResult {
    let numbers = (1..call.arguments.len()).map(|index| call.number(index));
    let best = numbers.fold(call.number(0), |best, next| {
        if next.compare(best) == wanted {
            next
        } else {
            best
        }
    });
    Ok(Value::number(best.clone()))
}

fn parse_int(call: &mut Call) -> CallResult {
    let written = call[0]
        .as_str()
        .ok_or_else(|| call.mismatch(0, "a string"))?;
    let Ok(base @ 2..=62) = u32::try_from(call.whole_number(1)?) else {
        return Err(call.mismatch(1, "a base from 2 to 62"));
    };

    let Some(whole) = parse_in_base(written, base) else {
        let why = format!(
            "{} is not a whole number in base {base}",
            call[0].describe_briefly()
        );
        return Err(Failure::argument(0, why));
    };
    number(Number::from_big(whole))
}

fn parse_in_base(written: &str, base: u32) -> Option<BigInt> {
    /// A decimal digit is worth less than four binary ones, so more are out of range in any base.
    const MOST_DIGITS: usize = 4 * limits::NUMBER_EXPONENT as usize;

    // Beyond base 36, capital letters are digits of their own that follow `z`.
    let digit_value = |character: char| {
        let value = character.to_digit(36)? as u8;
        let follows_z = base > 36 && character.is_ascii_uppercase();
        Some(if follows_z { value + 26 } else { value })
    };

    let unsigned = written.strip_prefix(['+', '-']).unwrap_or(written);
    let digits: Vec<u8> = unsigned.chars().map(digit_value).collect::<Option<_>>()?;
    if !(1..=MOST_DIGITS).contains(&digits.len()) {
        return None;
    }

    let sign = if written.starts_with('-') {
        Sign::Minus
    } else {
        Sign::Plus
    };
    BigInt::from_radix_be(sign, &digits, base)
}

fn range(call: &mut Call) -> CallResult {
    const MOST_NUMBERS: usize = 1024;
    let (mut next, end) = match call.arguments.len() {
        1 => (Number::Int(0), call.number(0)),
        _ => (call.number(0).clone(), call.number(1)),
    };

    let direction = Number::Int(if end.compare(&next).is_lt() { -1 } else { 1 });
    let step = if call.arguments.len() == 3 {
        call.number(2)
    } else {
        &direction
    };

    // This is how `next` compares with the end until it gets there.
    let before_end = if step.signum() < 0 {
        Ordering::Greater
    } else {
        Ordering::Less
    };
    if next.compare(end) == before_end.reverse() {
        return Err("the step leads away from the end".into());
    }

    let mut numbers = Vec::new();
    while next.compare(end) == before_end {
        if numbers.len() == MOST_NUMBERS {
            return Err(format!("it gives at most {MOST_NUMBERS} numbers, as in Terraform").into());
        }
        numbers.push(Value::number(next.clone()));
        next = next.add(step)?;
    }
    Ok(Value::list_of(Type::Number, numbers))
}

fn sum(call: &mut Call) -> CallResult {
    let mut total: Option<Number> = None;
    for element in call.elements(0)? {
        let element = element
            .convert(&Type::Number)
            .map_err(|why| Failure::argument(0, why))?;
        let next = element
            .as_number()
            .ok_or_else(|| Failure::argument(0, "an element is null"))?;
        total = Some(total.map_or(Ok(next.clone()), |total| total.add(next))?);
    }

    total
        .map(Value::number)
        .ok_or_else(|| Failure::argument(0, "an empty list has no sum"))
}

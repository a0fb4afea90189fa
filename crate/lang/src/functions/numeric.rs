//! Functions of numbers.

use num_bigint::{BigInt, Sign};

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::number::{Arithmetic, Number};
use crate::{Type, Value, limits};

pub(super) const FUNCTIONS: &[Function] = &[
    function("abs", &[NUMBER], NUMBER, |call| {
        Ok(Value::number(if call.number(0).signum() < 0 {
            call.number(0).negated()
        } else {
            call.number(0).clone()
        }))
    }),
    function("ceil", &[NUMBER], NUMBER, |call| {
        number(call.number(0).negated().floor().map(|n| n.negated()))
    }),
    function("floor", &[NUMBER], NUMBER, |call| {
        number(call.number(0).floor())
    }),
    function("log", &[NUMBER, NUMBER], NUMBER, |call| {
        on_floats(call, |a, base| libm::log(a) / libm::log(base))
    }),
    function("max", &[NUMBER], NUMBER, |call| {
        extreme(call, std::cmp::Ordering::Greater)
    })
    .at_least(1),
    function("min", &[NUMBER], NUMBER, |call| {
        extreme(call, std::cmp::Ordering::Less)
    })
    .at_least(1),
    function("parseint", &[ANY, NUMBER], NUMBER, parse_int).typed(|_| Ok(Type::Number)),
    function("pow", &[NUMBER, NUMBER], NUMBER, |call| {
        on_floats(call, libm::pow)
    }),
    function(
        "range",
        &[NUMBER],
        Parameter::of(Simple::List(&Simple::Number)),
        range,
    )
    .between(1, 3),
    function("signum", &[NUMBER], NUMBER, |call| {
        Ok(Value::int(call.whole(0)?.signum()))
    }),
    function("sum", &[ANY], NUMBER, sum).typed(|_| Ok(Type::Number)),
];

fn number(result: Arithmetic) -> CallResult {
    Ok(Value::number(result?))
}

fn on_floats(call: &Call, compute: fn(f64, f64) -> f64) -> CallResult {
    number(Number::from_f64(compute(
        call.number(0).to_f64(),
        call.number(1).to_f64(),
    )))
}

fn extreme(call: &Call, wanted: std::cmp::Ordering) -> CallResult {
    let numbers = (1..call.arguments.len()).map(|at| call.number(at));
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
    let written = call[0].as_str().ok_or_else(|| call.unfit(0, "a string"))?;
    let base = u32::try_from(call.whole(1)?)
        .ok()
        .filter(|base| (2..=62).contains(base));
    let base = base.ok_or_else(|| call.unfit(1, "a base from 2 to 62"))?;
    let digit = |character: char| match character {
        'A'..='Z' if base > 36 => character.to_digit(36).map(|digit| digit as u8 + 26),
        _ => character.to_digit(36).map(|digit| digit as u8),
    };
    let digits: Option<Vec<u8>> = written
        .strip_prefix(['+', '-'])
        .unwrap_or(written)
        .chars()
        .map(digit)
        .collect();
    let digits =
        digits.filter(|digits| (1..=4 * limits::NUMBER_EXPONENT as usize).contains(&digits.len()));
    let sign = if written.starts_with('-') {
        Sign::Minus
    } else {
        Sign::Plus
    };
    let whole = digits.and_then(|digits| BigInt::from_radix_be(sign, &digits, base));
    let why = || {
        Failure::argument(
            0,
            format!("{} is not a whole number in base {base}", call[0].brief()),
        )
    };
    number(Number::from_big(whole.ok_or_else(why)?))
}

fn range(call: &mut Call) -> CallResult {
    const MOST: usize = 1024;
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
    let onward = if step.signum() < 0 {
        std::cmp::Ordering::Greater
    } else {
        std::cmp::Ordering::Less
    };
    if next.compare(end) == onward.reverse() {
        return Err("the step leads away from the end".into());
    }
    let mut numbers = Vec::new();
    while next.compare(end) == onward {
        if numbers.len() == MOST {
            return Err(format!("it gives at most {MOST} numbers, as in Terraform").into());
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

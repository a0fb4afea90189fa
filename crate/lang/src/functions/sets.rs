//! Functions of sets.

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::types::unify;
use crate::value::{Flags, Members};
use crate::{Type, Value, limits};

pub(super) const FUNCTIONS: &[Function] = &[
    function("setintersection", &[SET], ANY, |call| filter(call, true))
        .at_least(1)
        .typed(common_type)
        .moving(),
    function("setproduct", &[ANY.partly_known().marked()], ANY, product)
        .at_least(2)
        .typed(product_type)
        .moving(),
    function("setsubtract", &[SET, SET], ANY, |call| filter(call, false))
        .typed(common_type)
        .moving(),
    function("setunion", &[SET.partly_known()], ANY, union)
        .at_least(1)
        .typed(common_type)
        .moving(),
];

const MIXED: &str = "the elements of all sets must be of one type";

/// Converting to a type with a dynamic part can leave values of different types, as with an object
/// and a null.
fn types_differ(values: &[Value]) -> bool {
    !values.iter().any(|value| value.has(Flags::UNTYPED))
        && values.iter().any(|value| value.ty() != values[0].ty())
}

/// An empty set of no particular type has no say.
fn common_type(call: &mut Call) -> Result<Type, Failure> {
    let open = Type::set(Type::Dynamic);
    let typed = call
        .arguments
        .iter()
        .filter(|set| set.ty() != open || set.elements().is_none_or(|e| !e.is_empty()));
    let types: Vec<Type> = typed.map(Value::ty).collect();
    let untyped = types.is_empty() || call.arguments.iter().any(|set| set.has(Flags::UNTYPED));
    Ok(unify(&types).or(untyped.then_some(open)).ok_or(MIXED)?)
}

/// The type of the elements, and the sets converted to it.
fn converted(call: &mut Call) -> Result<(Type, Vec<Value>), Failure> {
    let ty = common_type(call)?;
    let sets =
        (0..call.arguments.len()).map(|at| call.spend_on(at).and_then(|()| call.convert(at, &ty)));
    let sets: Vec<Value> = sets.collect::<Result<_, _>>()?;
    if types_differ(&sets) {
        return Err(MIXED.into());
    }
    Ok((ty.element().cloned().unwrap_or(Type::Dynamic), sets))
}

fn union(call: &mut Call) -> CallResult {
    let (element, sets) = converted(call)?;
    Ok(Value::set_of(
        element,
        sets.iter().flat_map(Value::children).cloned().collect(),
    ))
}

/// The elements of the first set that are in all the others, or in none.
fn filter(call: &mut Call, in_others: bool) -> CallResult {
    let (element, sets) = converted(call)?;
    let mut kept: Vec<Value> = sets[0].children().cloned().collect();
    for set in &sets[1..] {
        call.spend(price::STEP * kept.len())?;
        let others = Members::of(set.children().cloned().collect());
        let mut found = Members::of(kept.clone()).are_among(&others).into_iter();
        kept.retain(|_| found.next() == Some(in_others));
    }
    Ok(Value::set_of(element, kept))
}

/// A list if no argument is a set.
fn product_type(call: &mut Call) -> Result<Type, Failure> {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    let elements = types.iter().enumerate().map(|(at, ty)| match ty {
        Type::Tuple(parts) if parts.is_empty() || call[at].has(Flags::UNTYPED) => {
            Ok(unify(ty.parts()).unwrap_or(Type::Dynamic))
        }
        _ if ty.is_sequence() => {
            unify(ty.parts()).ok_or(Failure::argument(at, "all elements must be of one type"))
        }
        _ => Err(call.unfit(at, "a list or set")),
    });
    let combination = Type::Tuple(elements.collect::<Result<Vec<_>, _>>()?.into());
    Ok(if types.iter().any(|ty| matches!(ty, Type::Set(_))) {
        Type::set(combination)
    } else {
        Type::list(combination)
    })
}

fn product(call: &mut Call) -> CallResult {
    let ty = product_type(call)?;
    if !call.arguments.iter().all(Value::has_length) {
        return Ok(call.unknown(ty));
    }
    let count = call.arguments.iter().fold(1usize, |count, set| {
        count.saturating_mul(set.children().len())
    });
    if count > limits::SET_PRODUCT {
        return Err(call.refuse(format!(
            "setproduct gives at most {} combinations.",
            limits::SET_PRODUCT
        )));
    }
    let combination = ty.element().cloned().unwrap_or(Type::Dynamic);
    let mut columns: Vec<Vec<Value>> = Vec::new();
    for (at, element) in combination.parts().enumerate() {
        // A set of combinations is sorted, which reads each element in every one of them.
        let average_size = call[at].size() / call[at].children().len().max(1) as u64;
        let each = if matches!(ty, Type::Set(_)) {
            price::TEXT_BYTE * average_size
        } else {
            price::STEP
        };
        call.spend(each * count)?;
        call.spend_on(at)?;
        columns.push(
            call[at]
                .children()
                .map(|given| given.convert(element))
                .collect::<Result<_, _>>()?,
        );
        if count > 0 && element.has_dynamic() && types_differ(&columns[at]) {
            return Err(Failure::argument(at, "all elements must be of one type"));
        }
    }
    let combinations = (0..count).map(|number| {
        let mut period = count;
        let row = columns.iter().map(|column| {
            period /= column.len();
            column[number / period % column.len()].clone()
        });
        Value::tuple(row.collect())
    });
    let collect = if matches!(ty, Type::Set(_)) {
        Value::set_of
    } else {
        Value::list_of
    };
    Ok(collect(combination, combinations.collect()))
}

//! Functions of sets.

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::types::unify;
use crate::value::{Flags, InSetOrder};
use crate::{Type, Value, limits};

pub(super) const FUNCTIONS: &[Function] = &[
    function("setintersection", &[SET], ANY, intersection)
        .at_least(1)
        .typed(common_type)
        .rearranging(),
    function("setproduct", &[ANY.partly_known().marked()], ANY, product)
        .at_least(2)
        .typed(product_type)
        .rearranging(),
    function("setsubtract", &[SET, SET], ANY, difference)
        .typed(common_type)
        .rearranging(),
    function("setunion", &[SET.partly_known()], ANY, union)
        .at_least(1)
        .typed(common_type)
        .rearranging(),
];

const MIXED: &str = "the elements of all sets must be of one type";

/// Converting to a type with a dynamic part can leave values of different types, as with an object
/// and a null.
fn types_differ(values: &[Value]) -> bool {
    !values.iter().any(|value| value.has(Flags::UNTYPED))
        && values.iter().any(|value| value.ty() != values[0].ty())
}

/// The type that all the sets convert to. An empty set whose element type is dynamic fits any.
fn common_type(call: &mut Call) -> Result<Type, Failure> {
    let set_of_any = Type::set(Type::Dynamic);
    let fits_any =
        |set: &Value| set.ty() == set_of_any && set.elements().is_some_and(<[Value]>::is_empty);
    let types: Vec<Type> = call
        .arguments
        .iter()
        .filter(|set| !fits_any(set))
        .map(Value::ty)
        .collect();

    let lacks_schema = call.arguments.iter().any(|set| set.has(Flags::UNTYPED));
    match unify(&types) {
        Some(ty) => Ok(ty),
        None if types.is_empty() || lacks_schema => Ok(set_of_any),
        None => Err(MIXED.into()),
    }
}

/// Converts the sets to their common type. Returns the type of the elements, and the sets.
fn converted(call: &mut Call) -> Result<(Type, Vec<Value>), Failure> {
    let ty = common_type(call)?;
    let sets = (0..call.arguments.len()).map(|index| {
        call.spend_on_size(index)
            .and_then(|()| call.convert(index, &ty))
    });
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

fn intersection(call: &mut Call) -> CallResult {
    filter_first_set(call, |is_in_other| is_in_other)
}

fn difference(call: &mut Call) -> CallResult {
    filter_first_set(call, |is_in_other| !is_in_other)
}

/// Compares the first set with each of the others. `keeps` decides about an element from whether
/// the other set has it.
fn filter_first_set(call: &mut Call, keeps: fn(bool) -> bool) -> CallResult {
    let (element, sets) = converted(call)?;
    let mut kept: Vec<Value> = sets[0].children().cloned().collect();

    for other in &sets[1..] {
        call.spend(price::STEP * kept.len())?;
        let other = InSetOrder::of(other.children().cloned().collect());
        let mut is_in_other = InSetOrder::of(kept.clone()).are_among(&other).into_iter();
        kept.retain(|_| is_in_other.next().is_some_and(keeps));
    }
    Ok(Value::set_of(element, kept))
}

/// The result is a set of tuples if any argument is a set, and otherwise a list of them.
fn product_type(call: &mut Call) -> Result<Type, Failure> {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    let elements = types.iter().enumerate().map(|(index, ty)| match ty {
        Type::Tuple(parts) if parts.is_empty() || call[index].has(Flags::UNTYPED) => {
            Ok(unify(ty.parts()).unwrap_or(Type::Dynamic))
        }
        _ if ty.is_sequence() => {
            unify(ty.parts()).ok_or(Failure::argument(index, "all elements must be of one type"))
        }
        _ => Err(call.mismatch(index, "a list or set")),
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

    let lengths = call.arguments.iter().map(|set| set.children().len());
    let count = lengths.fold(1, usize::saturating_mul);
    if count > limits::SET_PRODUCT {
        let detail = format!(
            "setproduct gives at most {} combinations.",
            limits::SET_PRODUCT
        );
        return Err(call.refuse(detail));
    }

    let is_set = matches!(ty, Type::Set(_));
    let combination_type = ty.element().cloned().unwrap_or(Type::Dynamic);
    let mut factors: Vec<Vec<Value>> = Vec::new();
    for (index, element_type) in combination_type.parts().enumerate() {
        // A set is sorted, which reads the whole element in every combination.
        let average_size = call[index].size() / call[index].children().len().max(1) as u64;
        let each = if is_set {
            price::TEXT_BYTE * average_size
        } else {
            price::STEP
        };
        call.spend(each * count)?;
        call.spend_on_size(index)?;

        let elements = call[index]
            .children()
            .map(|given| given.convert(element_type));
        let elements: Vec<Value> = elements.collect::<Result<_, _>>()?;
        if count > 0 && element_type.has_dynamic() && types_differ(&elements) {
            return Err(Failure::argument(index, "all elements must be of one type"));
        }
        factors.push(elements);
    }

    let combinations = (0..count)
        .map(|number| combination(&factors, number, count))
        .collect();
    Ok(if is_set {
        Value::set_of(combination_type, combinations)
    } else {
        Value::list_of(combination_type, combinations)
    })
}

/// Builds one of the `count` combinations. They are numbered like an odometer, so the element from
/// the last factor changes fastest.
fn combination(factors: &[Vec<Value>], number: usize, count: usize) -> Value {
    let mut period = count;
    let elements = factors.iter().map(|factor| {
        period /= factor.len();
        factor[number / period % factor.len()].clone()
    });
    Value::tuple(elements.collect())
}

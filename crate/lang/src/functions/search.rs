//! Functions that find or pick one thing in a collection. Where they can, they avoid going through
//! all of it, because every instance of a resource may call them on the same large list.

use super::signature::*;
use super::{Call, CallResult, Failure, strings};
use crate::budget::{meter, price};
use crate::number::Number;
use crate::types::unify;
use crate::value::{Bounds, Data, Flags, Notes};
use crate::{Type, Value};

const BOOLS: &[Parameter] = &[Parameter::of(SimpleType::List(&SimpleType::Bool)).partly_known()];
const CANDIDATES: &[Parameter] = &[ANY.or_null().or_unknown()];
const SEARCH: &[Parameter] = &[ANY.partly_known(), ANY.partly_known()];

pub(super) const FUNCTIONS: &[Function] = &[
    function("alltrue", BOOLS, BOOL, all_true),
    function("anytrue", BOOLS, BOOL, any_true),
    function("coalesce", CANDIDATES, ANY, coalesce)
        .at_least(1)
        .picking(),
    function("coalescelist", CANDIDATES, ANY, coalesce_list)
        .at_least(1)
        .picking(),
    function("contains", SEARCH, BOOL, contains)
        .typed(|_| Ok(Type::Bool))
        .picking(),
    function(
        "element",
        &[ANY.partly_known().marked(), NUMBER],
        ANY,
        element,
    )
    .typed(element_type)
    .picking()
    .nullable(),
    function("index", SEARCH, NUMBER, index)
        .typed(|_| Ok(Type::Number))
        .picking(),
    function("length", &[ANY.or_unknown().marked()], NUMBER, length).picking(),
    function("one", &[ANY.partly_known()], ANY, one)
        .typed(one_type)
        .picking()
        .nullable(),
];

fn all_true(call: &mut Call) -> CallResult {
    let first_not_true = call[0]
        .children()
        .find(|element| element.as_bool() != Some(true));
    Ok(match first_not_true {
        None => Value::bool(true),
        Some(element) if element.is_known() => Value::bool(false),
        Some(_) => call.unknown(Type::Bool),
    })
}

fn any_true(call: &mut Call) -> CallResult {
    let found = call[0]
        .children()
        .any(|element| element.as_bool() == Some(true));
    Ok(if found || call[0].is_wholly_known() {
        Value::bool(found)
    } else {
        call.unknown(Type::Bool)
    })
}

/// The result when the argument at `first` is unknown. It may turn out empty, so the result depends
/// on the later arguments too.
fn undecided(call: &Call, first: usize, ty: Type) -> Value {
    Value::unknown_from(ty, &call.arguments[first..])
}

fn coalesce(call: &mut Call) -> CallResult {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    let untyped = call
        .arguments
        .iter()
        .any(|argument| argument.has(Flags::UNTYPED));
    let ty = unify(&types)
        .or(untyped.then_some(Type::Dynamic))
        .ok_or("all arguments must be of one type")?;
    let skips_empty_strings = ty == Type::String || untyped;

    for index in 0..call.arguments.len() {
        let candidate = call.convert(index, &ty)?;
        if !candidate.is_known() {
            return Ok(undecided(call, index, ty));
        }

        let is_skipped =
            candidate.is_null() || (skips_empty_strings && candidate.as_str() == Some(""));
        if !is_skipped {
            return Ok(candidate);
        }
    }
    Err("every argument is null or an empty string".into())
}

fn coalesce_list(call: &mut Call) -> CallResult {
    for (index, candidate) in call.arguments.iter().enumerate() {
        match candidate.ty() {
            _ if !candidate.is_known() => break,
            Type::List(_) | Type::Tuple(_) => {}
            _ if candidate.is_made_up() => {}
            _ => return Err(call.mismatch(index, "a list")),
        }
    }

    let is_empty =
        |list: &Value| list.is_null() || list.elements().is_some_and(<[Value]>::is_empty);
    let index = call
        .arguments
        .iter()
        .position(|list| !is_empty(list))
        .ok_or("every argument is empty")?;

    Ok(if call[index].is_known() {
        call[index].clone()
    } else {
        undecided(call, index, Type::Dynamic)
    })
}

/// What a search does when it cannot tell whether an element matches.
#[derive(PartialEq)]
enum OnUnknown {
    /// A later match still answers whether the list contains the value.
    Continue,
    /// A later match might not be the first.
    Stop,
}

enum Found {
    At(usize),
    Nowhere,
    Undecided,
}

/// Looks for the second argument in the first.
fn find(call: &mut Call, on_unknown: OnUnknown) -> Result<Found, Failure> {
    // A long list of strings keeps an index, so that each search after the first is quick.
    const WORTH_AN_INDEX: usize = 32;
    if let (Data::Sequence(sequence), Some(wanted)) = (&call[0].data, call[1].as_str())
        && sequence.items.len() >= WORTH_AN_INDEX
        && let Some(positions) = sequence.positions()
    {
        meter::spend(price::TEXT_BYTE * wanted.len());
        return Ok(positions
            .get(wanted)
            .map_or(Found::Nowhere, |index| Found::At(*index)));
    }

    call.spend_on_size(0)?;
    let mut otherwise = Found::Nowhere;
    for (index, element) in call[0].children().enumerate() {
        match element.equals(&call[1]) {
            Some(true) => return Ok(Found::At(index)),
            Some(false) => {}
            None if on_unknown == OnUnknown::Continue => otherwise = Found::Undecided,
            None => return Ok(Found::Undecided),
        }
    }
    Ok(otherwise)
}

fn contains(call: &mut Call) -> CallResult {
    call.elements(0)?;
    Ok(match find(call, OnUnknown::Continue)? {
        Found::At(index) => found(call, index, Value::bool(true))?,
        Found::Nowhere => Value::bool(false).with_notes(&Notes::within(&call.arguments)),
        Found::Undecided => call.unknown(Type::Bool),
    })
}

/// Gives the result of a search the notes of the list, the matching element and the wanted value.
fn found(call: &Call, index: usize, result: Value) -> CallResult {
    Ok(result
        .inherit(&call[0])
        .with_notes(&Notes::within([&call.elements(0)?[index], &call[1]])))
}

fn index(call: &mut Call) -> CallResult {
    call.ordered(0)?;
    match find(call, OnUnknown::Stop)? {
        Found::At(index) => found(call, index, Value::int(index as i64)),
        // The real value of a made-up element might have matched.
        Found::Nowhere if call[0].contains_made_up() => {
            Ok(Value::int(0).with_notes(&Notes::within(&call.arguments)))
        }
        Found::Nowhere => {
            Err(format!("the list does not hold {}", call[1].describe_briefly()).into())
        }
        Found::Undecided => Ok(call.unknown(Type::Number)),
    }
}

/// The index that the second argument gives. Beyond either end of the list, it wraps around.
fn wrapped(call: &Call, length: usize) -> Result<usize, Failure> {
    Ok(call
        .whole_number(1)?
        .checked_rem_euclid(length as i64)
        .ok_or("the list is empty")? as usize)
}

fn element_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::List(element) => Ok((*element).clone()),
        Type::Tuple(types) if call[1].is_known() => Ok(types[wrapped(call, types.len())?].clone()),
        Type::Tuple(_) => Ok(Type::Dynamic),
        _ => Err(call.mismatch(0, "a list")),
    }
}

fn element(call: &mut Call) -> CallResult {
    let elements = call.ordered(0)?;
    Ok(elements[wrapped(call, elements.len())?]
        .clone()
        .inherit(&call[0])
        .inherit(&call[1]))
}

fn length(call: &mut Call) -> CallResult {
    call.spend(price::TEXT_BYTE * call.text(0).len())?;
    let value = &call[0];
    let bounds = match (value.as_str(), value.kind()) {
        (Some(text), _) => {
            let length = strings::length(text);
            Bounds::between(length, length)
        }
        (_, Some(_)) => value.bounds(),
        _ => match value.ty() {
            Type::Dynamic => return Ok(call.unknown(Type::Number).inherit(value)),
            Type::String => Bounds {
                low: Number::Int(strings::length(value.prefix()) as i64),
                ..value.bounds()
            },
            Type::Number | Type::Bool => return Err(call.mismatch(0, "a string or a collection")),
            _ => value.bounds(),
        },
    };

    let length = if bounds.low == bounds.high {
        Value::number(bounds.low)
    } else {
        call.unknown(Type::Number).bounded(bounds)
    };
    Ok(length.inherit(value))
}

fn one_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::List(element) | Type::Set(element) => Ok((*element).clone()),
        Type::Tuple(types) if types.len() < 2 => {
            Ok(types.first().cloned().unwrap_or(Type::Dynamic))
        }
        _ => Err(call.mismatch(0, "a list of at most one element")),
    }
}

fn one(call: &mut Call) -> CallResult {
    match call.elements(0)? {
        [only] => Ok(only.clone().inherit(&call[0])),
        [] => Ok(Value::null_of(one_type(call)?).inherit(&call[0])),
        _ if !call[0].has_length() => one_type(call).map(|ty| call.unknown(ty)),
        several => Err(Failure::argument(
            0,
            format!("at most one element is allowed, not {}", several.len()),
        )),
    }
}

//! Functions that make a list from the elements of other lists.

use std::ops::Range;

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::types::unify;
use crate::value::{Flags, InSetOrder, Kind, Notes};
use crate::{Type, Value};

const SEQUENCE: Parameter = ANY.partly_known().marked();

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "chunklist",
        &[LIST.partly_known().marked(), NUMBER],
        ANY,
        chunks,
    )
    .typed(|call| Ok(Type::list(call[0].ty())))
    .rearranging(),
    function("compact", &[STRINGS], STRINGS, compact).rearranging(),
    function("concat", &[SEQUENCE], ANY, concat)
        .at_least(1)
        .typed(concat_type)
        .rearranging(),
    function("distinct", &[LIST], ANY, distinct)
        .typed(|call| Ok(call[0].ty()))
        .rearranging(),
    function("flatten", &[SEQUENCE], ANY, flatten).rearranging(),
    function(
        "matchkeys",
        &[LIST.partly_known(), LIST, LIST.partly_known()],
        ANY,
        match_keys,
    )
    .typed(|call| Ok(call[0].ty()))
    .rearranging(),
    function("reverse", &[SEQUENCE], ANY, reverse)
        .typed(reverse_type)
        .rearranging(),
    function("slice", &[SEQUENCE, NUMBER, NUMBER], ANY, slice)
        .typed(slice_type)
        .rearranging(),
    function("sort", &[STRINGS.or_unknown()], STRINGS, sort).rearranging(),
];

/// Makes a tuple of the elements if `model` is a tuple, and otherwise a list with its element type.
fn sequence_like(model: &Value, elements: Vec<Value>) -> CallResult {
    Ok(match model.kind() {
        Some(Kind::Uniform(ty)) => {
            Value::list_of(ty.element().cloned().unwrap_or(Type::Dynamic), elements)
        }
        _ => Value::tuple(elements),
    })
}

fn chunks(call: &mut Call) -> CallResult {
    let size =
        usize::try_from(call.whole_number(1)?).map_err(|_| "the size must not be negative")?;
    call.spend_on_elements(0)?;
    let chunks = call
        .elements(0)?
        .chunks(if size == 0 { usize::MAX } else { size });
    let chunks = chunks.map(|chunk| sequence_like(&call[0], chunk.to_vec()));
    Ok(Value::list_of(
        call[0].ty(),
        chunks.collect::<Result<_, _>>()?,
    ))
}

fn compact(call: &mut Call) -> CallResult {
    call.spend_on_elements(0)?;
    let has_text = |element: &&Value| element.as_str().is_some_and(|text| !text.is_empty());
    let kept = call[0].children().filter(has_text).cloned().collect();
    sequence_like(&call[0], kept)
}

/// The result is a list if all the arguments are lists that fit one type, and otherwise a tuple.
fn concat_type(call: &mut Call) -> Result<Type, Failure> {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    for (index, ty) in types.iter().enumerate() {
        if !matches!(ty, Type::List(_) | Type::Tuple(_)) {
            // This has a more helpful message for a set.
            call.ordered(index)?;
            return Err(call.mismatch(index, "a list"));
        }
    }

    Ok(if types.iter().all(|ty| matches!(ty, Type::List(_))) {
        unify(&types).unwrap_or(Type::Dynamic)
    } else if types.iter().all(|ty| matches!(ty, Type::Tuple(_))) {
        Type::Tuple(types.iter().flat_map(Type::parts).cloned().collect())
    } else {
        Type::Dynamic
    })
}

fn concat(call: &mut Call) -> CallResult {
    let count = (0..call.arguments.len())
        .map(|index| Ok(call.ordered(index)?.len()))
        .sum::<Result<usize, Failure>>()?;
    call.spend(price::STEP * count)?;
    let all_lists = call
        .arguments
        .iter()
        .all(|argument| argument.kind() != Some(&Kind::Mixed));

    let ty = if all_lists {
        concat_type(call)?
    } else {
        Type::Dynamic
    };

    let mut elements = Vec::with_capacity(count);
    for index in 0..call.arguments.len() {
        elements.extend(call.convert(index, &ty)?.children().cloned());
    }

    Ok(match ty {
        Type::Dynamic => Value::tuple(elements),
        _ if ty.has_dynamic() && !elements.is_empty() => Value::list(with_typed_nulls(elements)),
        _ => Value::sequence(Kind::Uniform(ty), elements),
    })
}

/// Gives each null that has no type the type of the other elements.
fn with_typed_nulls(mut elements: Vec<Value>) -> Vec<Value> {
    let ty = elements
        .iter()
        .map(Value::ty)
        .find(|ty| !ty.is_dynamic())
        .unwrap_or(Type::Dynamic);

    for element in elements.iter_mut().filter(|element| element.is_null()) {
        if let Ok(typed) = element.convert(&ty) {
            *element = typed;
        }
    }
    elements
}

fn distinct(call: &mut Call) -> CallResult {
    call.spend_on_size(0)?;

    // The sort is stable, so the first of equal elements is the one that stays.
    let InSetOrder(mut members) = InSetOrder::of(call.elements(0)?.to_vec());
    members.dedup_by(|repeat, first| first.compare(repeat).is_eq());

    let mut in_given_order = vec![None; call[0].children().len()];
    for member in members {
        in_given_order[member.position as usize] = Some(member.value);
    }
    sequence_like(&call[0], in_given_order.into_iter().flatten().collect())
}

/// The elements found so far, and the marks of the lists that held them.
#[derive(Default)]
struct Flattened {
    elements: Vec<Value>,
    secrecy: Notes,
    /// How many elements were looked at, including the lists.
    visited: u64,
}

impl Flattened {
    /// Adds the elements of a list, and of the lists within it. Returns false if their number is
    /// not known yet.
    fn add(&mut self, list: &Value, outer_provenance: &Notes) -> bool {
        let mut provenance = outer_provenance.clone();
        provenance.add(&list.notes.only(Flags::PROVENANCE));
        self.secrecy.add(&list.notes.only(Flags::SECRECY));
        self.visited += list.children().len() as u64;

        list.has_length()
            && list
                .children()
                .all(|element| self.add_element(element, &provenance))
    }

    fn add_element(&mut self, element: &Value, provenance: &Notes) -> bool {
        match element.as_unknown() {
            Some(unknown) if unknown.ty.is_dynamic() || unknown.ty.is_sequence() => false,
            None if element.elements().is_some() => self.add(element, provenance),
            _ => {
                self.elements.push(element.clone().with_notes(provenance));
                true
            }
        }
    }
}

fn flatten(call: &mut Call) -> CallResult {
    call.elements(0)?;
    let mut flattened = Flattened::default();
    let known = flattened.add(&call[0], &Notes::default());
    call.spend(price::STEP * flattened.visited)?;
    let result = if known {
        Value::tuple(flattened.elements)
    } else {
        call.unknown(Type::Dynamic)
    };
    Ok(result.with_notes(&flattened.secrecy))
}

fn match_keys(call: &mut Call) -> CallResult {
    let ty = unify([&call[1].ty(), &call[2].ty()])
        .ok_or("the keys and the search set must be of one type")?;
    if call[0].children().len() != call[1].children().len() {
        return Err("there must be as many keys as values".into());
    }
    if !call[0].is_wholly_known() {
        return Ok(call.unknown(call[0].ty()));
    }
    call.spend_on_size(1)?;
    call.spend_on_size(2)?;
    let (keys, wanted) = (call.convert(1, &ty)?, call.convert(2, &ty)?);
    let sorted = |list: &Value| InSetOrder::of(list.children().cloned().collect());
    let is_wanted = sorted(&keys).are_among(&sorted(&wanted));

    let mut matching = Vec::new();
    for ((value, key), is_wanted) in call[0].children().zip(keys.children()).zip(is_wanted) {
        if is_wanted {
            matching.push(value.clone().inherit(key));
        }
    }

    let made_up = Notes::within(&call.arguments[1..]).only(Flags::MADE_UP);
    Ok(sequence_like(&call[0], matching)?.with_notes(&made_up))
}

fn reverse_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Tuple(types) => Ok(Type::Tuple(types.iter().rev().cloned().collect())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        _ => Err(call.mismatch(0, "a list")),
    }
}

fn reverse(call: &mut Call) -> CallResult {
    sequence_like(&call[0], call.elements(0)?.iter().rev().cloned().collect())
}

/// Checks the two indexes of `slice` against the length of the list, if that is known.
fn slice_range(call: &Call, length: Option<usize>) -> Result<Range<usize>, Failure> {
    let index_argument =
        |position: usize, least: usize| match usize::try_from(call.whole_number(position)?) {
            Ok(index) if index >= least && length.is_none_or(|length| index <= length) => Ok(index),
            _ => {
                let most = length.map_or("the length".to_owned(), |length| length.to_string());
                Err(call.mismatch(position, &format!("an index from {least} to {most}")))
            }
        };

    let start = index_argument(1, 0)?;
    let end = index_argument(2, start)?;
    Ok(start..end)
}

fn slice_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Tuple(types) if call[1].is_known() && call[2].is_known() => Ok(Type::Tuple(
            types[slice_range(call, Some(types.len()))?].into(),
        )),
        Type::Tuple(_) => Ok(Type::Dynamic),
        list @ Type::List(_) if call[1].is_known() && call[2].is_known() => {
            slice_range(call, None).map(|_| list)
        }
        list @ Type::List(_) => Ok(list),
        _ => Err(call.mismatch(0, "a list")),
    }
}

fn slice(call: &mut Call) -> CallResult {
    let elements = call.ordered(0)?;
    let range = slice_range(call, Some(elements.len()))?;
    sequence_like(&call[0], elements[range].to_vec())
}

fn sort(call: &mut Call) -> CallResult {
    if !call[0].is_wholly_known() {
        return Ok(call
            .unknown(Type::list(Type::String))
            .not_null()
            .bounded(call[0].bounds()));
    }

    call.spend_on_size(0)?;
    if call[0].children().any(Value::is_null) {
        return Err("an element is null".into());
    }

    let InSetOrder(members) = InSetOrder::of(call.elements(0)?.to_vec());
    sequence_like(
        &call[0],
        members.into_iter().map(|member| member.value).collect(),
    )
}

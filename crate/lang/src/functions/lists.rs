//! Functions that make lists of lists.

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::types::unify;
use crate::value::{Flags, Kind, Members, Notes};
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
    .moving(),
    function("compact", &[STRINGS], STRINGS, compact).moving(),
    function("concat", &[SEQUENCE], ANY, concat)
        .at_least(1)
        .typed(concat_type)
        .moving(),
    function("distinct", &[LIST], ANY, distinct)
        .typed(|call| Ok(call[0].ty()))
        .moving(),
    function("flatten", &[SEQUENCE], ANY, flatten).moving(),
    function(
        "matchkeys",
        &[LIST.partly_known(), LIST, LIST.partly_known()],
        ANY,
        match_keys,
    )
    .typed(|call| Ok(call[0].ty()))
    .moving(),
    function("reverse", &[SEQUENCE], ANY, reverse)
        .typed(reverse_type)
        .moving(),
    function("slice", &[SEQUENCE, NUMBER, NUMBER], ANY, slice)
        .typed(slice_type)
        .moving(),
    function("sort", &[STRINGS.or_unknown()], STRINGS, sort).moving(),
];

/// A list or tuple like `model`, with other elements. A set gives a list.
fn like(model: &Value, elements: Vec<Value>) -> CallResult {
    Ok(match model.kind() {
        Some(Kind::Uniform(ty)) => {
            Value::list_of(ty.element().cloned().unwrap_or(Type::Dynamic), elements)
        }
        _ => Value::tuple(elements),
    })
}

fn chunks(call: &mut Call) -> CallResult {
    let size = usize::try_from(call.whole(1)?).map_err(|_| "the size must not be negative")?;
    call.spend_on_parts(0)?;
    let chunks = call
        .elements(0)?
        .chunks(if size == 0 { usize::MAX } else { size });
    let chunks = chunks.map(|chunk| like(&call[0], chunk.to_vec()));
    Ok(Value::list_of(
        call[0].ty(),
        chunks.collect::<Result<_, _>>()?,
    ))
}

fn compact(call: &mut Call) -> CallResult {
    call.spend_on_parts(0)?;
    like(
        &call[0],
        call[0]
            .children()
            .filter(|text| !text.as_str().unwrap_or_default().is_empty())
            .cloned()
            .collect(),
    )
}

/// A list if all the arguments are lists that fit one type, else a tuple.
fn concat_type(call: &mut Call) -> Result<Type, Failure> {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    if let Some(at) = types
        .iter()
        .position(|ty| !matches!(ty, Type::List(_) | Type::Tuple(_)))
    {
        return Err(call
            .ordered(at)
            .err()
            .unwrap_or_else(|| call.unfit(at, "a list")));
    }
    let list = types
        .iter()
        .all(|ty| matches!(ty, Type::List(_)))
        .then(|| unify(&types))
        .flatten();
    Ok(list.unwrap_or_else(
        || match types.iter().all(|ty| matches!(ty, Type::Tuple(_))) {
            true => Type::Tuple(types.iter().flat_map(Type::parts).cloned().collect()),
            false => Type::Dynamic,
        },
    ))
}

fn concat(call: &mut Call) -> CallResult {
    let count = (0..call.arguments.len())
        .map(|at| Ok(call.ordered(at)?.len()))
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
    for at in 0..call.arguments.len() {
        elements.extend(call.convert(at, &ty)?.children().cloned());
    }
    Ok(match ty {
        Type::Dynamic => Value::tuple(elements),
        _ if ty.has_dynamic() && !elements.is_empty() => {
            // A null of no type takes that of the other elements.
            let typed = elements
                .iter()
                .map(Value::ty)
                .find(|ty| !ty.is_dynamic())
                .unwrap_or(Type::Dynamic);
            let retype = |element: Value| {
                if element.is_null() {
                    element.convert(&typed).unwrap_or(element)
                } else {
                    element
                }
            };
            Value::list(elements.into_iter().map(retype).collect())
        }
        _ => Value::sequence(Kind::Uniform(ty), elements),
    })
}

fn distinct(call: &mut Call) -> CallResult {
    call.spend_on(0)?;
    let Members(mut members) = Members::of(call.elements(0)?.to_vec());
    members.dedup_by(|repeat, first| first.compare(repeat).is_eq());
    let mut firsts = vec![None; call[0].children().len()];
    for member in members {
        firsts[member.position as usize] = Some(member.value);
    }
    like(&call[0], firsts.into_iter().flatten().collect())
}

/// The elements found so far, and the marks of the lists that held them.
#[derive(Default)]
struct Flattened {
    elements: Vec<Value>,
    secrecy: Notes,
    visited: u64,
}

impl Flattened {
    /// False if it is not known how many elements there are.
    fn add(&mut self, list: &Value, provenance: &Notes) -> bool {
        let mut provenance = provenance.clone();
        provenance.add(&list.notes.only(Flags::PROVENANCE));
        self.secrecy.add(&list.notes.only(Flags::SECRECY));
        self.visited += list.children().len() as u64;
        list.has_length()
            && list.children().all(|element| match element.as_unknown() {
                Some(unknown) if unknown.ty.is_dynamic() || unknown.ty.is_sequence() => false,
                None if element.elements().is_some() => self.add(element, &provenance),
                _ => {
                    self.elements.push(element.clone().noted(&provenance));
                    true
                }
            })
    }
}

fn flatten(call: &mut Call) -> CallResult {
    call.elements(0)?;
    let mut flattened = Flattened::default();
    let known = flattened.add(&call[0], &Notes::default());
    call.spend(price::STEP * flattened.visited)?;
    Ok(if known {
        Value::tuple(flattened.elements)
    } else {
        call.unknown(Type::Dynamic)
    }
    .noted(&flattened.secrecy))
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
    call.spend_on(1)?;
    call.spend_on(2)?;
    let (keys, wanted) = (call.convert(1, &ty)?, call.convert(2, &ty)?);
    let members = |list: &Value| Members::of(list.children().cloned().collect());
    let pairs = call[0]
        .children()
        .zip(keys.children())
        .zip(members(&keys).are_among(&members(&wanted)));
    let matching = pairs
        .filter(|(_, is_wanted)| *is_wanted)
        .map(|((value, key), _)| value.clone().inherit(key));
    Ok(like(&call[0], matching.collect())?
        .noted(&Notes::within(&call.arguments[1..]).only(Flags::MADE_UP)))
}

fn reverse_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Tuple(types) => Ok(Type::Tuple(types.iter().rev().cloned().collect())),
        Type::List(element) | Type::Set(element) => Ok(Type::List(element)),
        _ => Err(call.unfit(0, "a list")),
    }
}

fn reverse(call: &mut Call) -> CallResult {
    like(&call[0], call.elements(0)?.iter().rev().cloned().collect())
}

fn slice_range(call: &Call, length: usize) -> Result<std::ops::Range<usize>, Failure> {
    let bound = |at: usize, least: usize| {
        let bound = usize::try_from(call.whole(at)?)
            .ok()
            .filter(|bound| (least..=length).contains(bound));
        let most = if length == usize::MAX {
            "the length".to_owned()
        } else {
            length.to_string()
        };
        bound.ok_or_else(|| call.unfit(at, &format!("an index from {least} to {most}")))
    };
    let start = bound(1, 0)?;
    Ok(start..bound(2, start)?)
}

fn slice_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Tuple(types) if call[1].is_known() && call[2].is_known() => {
            Ok(Type::Tuple(types[slice_range(call, types.len())?].into()))
        }
        Type::Tuple(_) => Ok(Type::Dynamic),
        list @ Type::List(_) if call[1].is_known() && call[2].is_known() => {
            slice_range(call, usize::MAX).map(|_| list)
        }
        list @ Type::List(_) => Ok(list),
        _ => Err(call.unfit(0, "a list")),
    }
}

fn slice(call: &mut Call) -> CallResult {
    let elements = call.ordered(0)?;
    like(
        &call[0],
        elements[slice_range(call, elements.len())?].to_vec(),
    )
}

fn sort(call: &mut Call) -> CallResult {
    if !call[0].is_wholly_known() {
        return Ok(call
            .unknown(Type::list(Type::String))
            .not_null()
            .bounded(call[0].bounds()));
    }
    call.spend_on(0)?;
    if call[0].children().any(Value::is_null) {
        return Err("an element is null".into());
    }
    let Members(members) = Members::of(call.elements(0)?.to_vec());
    like(
        &call[0],
        members.into_iter().map(|member| member.value).collect(),
    )
}

//! Functions of maps and objects.

use std::rc::Rc;

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::value::{Data, Kind};
use crate::{Type, Value, sort};

const MAPPING: Parameter = ANY.partly_known().marked();
const LISTS_BY_NAME: Parameter =
    Parameter::of(SimpleType::Map(&SimpleType::List(&SimpleType::String)));

pub(super) const FUNCTIONS: &[Function] = &[
    function("keys", &[MAPPING.or_unknown()], ANY, keys).rearranging(),
    function(
        "lookup",
        &[
            MAPPING.or_unknown(),
            STRING.or_unknown().marked(),
            MAPPING.or_null().or_unknown(),
        ],
        ANY,
        lookup,
    )
    .between(2, 3)
    .picking()
    .nullable(),
    function("merge", &[MAPPING.or_null()], ANY, merge)
        .at_least(0)
        .typed(merge_type)
        .rearranging(),
    function("transpose", &[LISTS_BY_NAME], LISTS_BY_NAME, transpose),
    function("values", &[MAPPING], ANY, values)
        .typed(values_type)
        .rearranging(),
    function("zipmap", &[STRINGS.marked(), MAPPING], ANY, zip)
        .typed(zip_type)
        .rearranging(),
];

fn keys(call: &mut Call) -> CallResult {
    let name = |name: &Rc<str>| Value::from(Data::String(name.clone()));
    if let Some(entries) = call[0].entries() {
        let names = entries.iter().map(|(key, _)| name(key)).collect();
        let is_map = matches!(call[0].kind(), Some(Kind::Uniform(_)));
        return Ok(if is_map {
            Value::list_of(Type::String, names)
        } else {
            Value::tuple(names)
        });
    }

    match call[0].ty() {
        Type::Object(attributes) => Ok(Value::tuple(
            attributes.iter().map(|(key, _)| name(key)).collect(),
        )),
        Type::Map(_) => Ok(call.unknown(Type::list(Type::String))),
        Type::Dynamic if !call[0].is_known() => Ok(call.unknown(Type::Dynamic)),
        _ => Err(call.mismatch(0, "a map or object")),
    }
}

fn values_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Map(element) => Ok(Type::List(element)),
        object @ Type::Object(_) => Ok(Type::Tuple(object.parts().cloned().collect())),
        _ if call[0].rest().is_some() => Ok(Type::Dynamic),
        _ => Err(call.mismatch(0, "a map or object")),
    }
}

fn values(call: &mut Call) -> CallResult {
    let values = call
        .entries(0)?
        .iter()
        .map(|(_, value)| value.clone())
        .collect();
    Ok(match call[0].kind() {
        Some(Kind::Uniform(Type::Map(element))) => Value::list_of((**element).clone(), values),
        _ => Value::tuple(values),
    })
}

fn lookup_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Map(element) if call.arguments.len() < 3 => Ok((*element).clone()),
        Type::Map(element) => call.convert(2, &element).map(|_| (*element).clone()),
        object @ Type::Object(_) if call[1].is_known() => {
            let default = || call.arguments.get(2).map(Value::ty);
            object
                .attribute(call.text(1))
                .cloned()
                .or_else(default)
                .ok_or_else(|| no_such_key(call))
        }
        Type::Object(_) | Type::Dynamic => Ok(Type::Dynamic),
        _ => Err(call.mismatch(0, "a map or object")),
    }
}

fn no_such_key(call: &Call) -> Failure {
    Failure::argument(
        0,
        format!(
            "it has no key {}, and no default is given",
            call[1].describe_briefly()
        ),
    )
}

fn lookup(call: &mut Call) -> CallResult {
    if !call[0].is_known() || !call[1].is_known() {
        return lookup_type(call).map(|ty| call.unknown(ty).inherit(&call[0]).inherit(&call[1]));
    }

    call.entries(0)?;
    let default = match call[0].kind().cloned() {
        _ if call.arguments.len() < 3 => None,
        Some(Kind::Uniform(Type::Map(element))) => Some(call.convert(2, &element)?),
        _ => Some(call[2].clone()),
    };

    let found = call[0]
        .member(call.text(1))
        .or(default)
        .ok_or_else(|| no_such_key(call))?;
    Ok(found.inherit(&call[0]).inherit(&call[1]))
}

/// The type of the result when an argument is unknown.
fn merge_type(call: &mut Call) -> Result<Type, Failure> {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    if let Some(index) = types
        .iter()
        .position(|ty| !matches!(ty, Type::Map(_) | Type::Object(_) | Type::Dynamic))
    {
        return Err(call.mismatch(index, "a map or object"));
    }

    let mut attributes = Vec::new();
    for (argument, ty) in call.arguments.iter().zip(&types) {
        match (ty, argument.entries()) {
            (Type::Dynamic, _) => return Ok(Type::Dynamic),
            _ if types.iter().all(|other| other == ty) => return Ok(ty.clone()),
            _ if argument.is_null() => {}
            (Type::Object(own), _) => attributes.extend(own.iter().cloned()),
            (_, Some(entries)) => attributes.extend(
                entries
                    .iter()
                    .map(|(name, value)| (name.clone(), value.ty())),
            ),
            _ => return Ok(Type::Dynamic),
        }
    }
    Ok(Type::object(attributes))
}

fn merge(call: &mut Call) -> CallResult {
    let entry_counts = call.arguments.iter().map(|map| map.children().len());
    call.spend(entry_counts.map(|count| price::STEP * count).sum())?;

    let mut entries = Vec::new();
    for (index, argument) in call.arguments.iter().enumerate() {
        let is_null_map = argument.is_null()
            && matches!(
                argument.ty(),
                Type::Dynamic | Type::Map(_) | Type::Object(_)
            );
        if !is_null_map {
            entries.extend_from_slice(call.entries(index)?);
        }
    }

    // A null adds nothing to the result, so it does not make the result sensitive either.
    for argument in &mut call.arguments {
        if argument.is_null() {
            *argument = argument.without_marks();
        }
    }

    let kind = match shared_map_type(&call.arguments) {
        Some(ty) => Kind::Uniform(ty),
        None => call
            .arguments
            .iter()
            .rev()
            .find_map(Value::rest)
            .cloned()
            .map_or(Kind::Mixed, Kind::Open),
    };
    Ok(Value::mapping(kind, entries))
}

/// The type of the values, if they are all maps of one type. They may be null.
fn shared_map_type(values: &[Value]) -> Option<Type> {
    let map_type = |value: &Value| match (&value.data, value.kind()) {
        (Data::Null(ty @ Type::Map(_)), _) | (_, Some(Kind::Uniform(ty))) => Some(ty.clone()),
        _ => None,
    };

    let first = map_type(values.first()?)?;
    values
        .iter()
        .all(|value| map_type(value).as_ref() == Some(&first))
        .then_some(first)
}

fn transpose(call: &mut Call) -> CallResult {
    let mut pairs = Vec::new();
    for (key, list) in call.entries(0)? {
        for element in list.elements().ok_or("a list is null")? {
            pairs.push((element.as_rc_str().ok_or("an element is null")?, key));
        }
    }

    // The sort is stable, so the keys for each element stay in order.
    sort::sort_by_text(&mut pairs, |(name, _)| name);
    let entries = pairs.chunk_by(|a, b| a.0 == b.0).map(|pairs| {
        let keys = pairs
            .iter()
            .map(|(_, key)| Data::String(Rc::clone(key)).into());
        (
            pairs[0].0.clone(),
            Value::list_of(Type::String, keys.collect()),
        )
    });
    Ok(Value::map_of(Type::list(Type::String), entries.collect()))
}

fn zip_type(call: &mut Call) -> Result<Type, Failure> {
    match call[1].ty() {
        Type::List(element) => Ok(Type::Map(element)),
        Type::Tuple(_) => Ok(Type::Dynamic),
        _ => Err(call.mismatch(1, "a list")),
    }
}

fn zip(call: &mut Call) -> CallResult {
    call.spend_on_elements(0)?;
    let (keys, values) = (call.elements(0)?, call.ordered(1)?);
    if keys.len() != values.len() {
        return Err(format!("there are {} keys for {} values", keys.len(), values.len()).into());
    }
    if keys.iter().any(Value::is_null) {
        return Err("a key is null".into());
    }

    let kind = match call[1].kind() {
        Some(Kind::Uniform(Type::List(element))) => Kind::Uniform(Type::Map(element.clone())),
        _ => Kind::Mixed,
    };
    Ok(Value::from_keyed_items(
        kind,
        keys.iter().cloned().zip(values.iter().cloned()),
    ))
}

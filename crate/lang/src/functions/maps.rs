//! Functions of maps and objects.

use std::rc::Rc;

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::budget::price;
use crate::value::{Data, Kind};
use crate::{Type, Value, sort};

const MAPPING: Parameter = ANY.partly_known().marked();
const LISTS_BY_NAME: Parameter = Parameter::of(Simple::Map(&Simple::List(&Simple::String)));

pub(super) const FUNCTIONS: &[Function] = &[
    function("keys", &[MAPPING.or_unknown()], ANY, keys).moving(),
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
        .moving(),
    function("transpose", &[LISTS_BY_NAME], LISTS_BY_NAME, transpose),
    function("values", &[MAPPING], ANY, values)
        .typed(values_type)
        .moving(),
    function("zipmap", &[STRINGS.marked(), MAPPING], ANY, zip)
        .typed(zip_type)
        .moving(),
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
        _ => Err(call.unfit(0, "a map or object")),
    }
}

fn values_type(call: &mut Call) -> Result<Type, Failure> {
    match call[0].ty() {
        Type::Map(element) => Ok(Type::List(element)),
        object @ Type::Object(_) => Ok(Type::Tuple(object.parts().cloned().collect())),
        _ if call[0].rest().is_some() => Ok(Type::Dynamic),
        _ => Err(call.unfit(0, "a map or object")),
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
        _ => Err(call.unfit(0, "a map or object")),
    }
}

fn no_such_key(call: &Call) -> Failure {
    Failure::argument(
        0,
        format!("it has no key {}, and no default is given", call[1].brief()),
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

fn merge_type(call: &mut Call) -> Result<Type, Failure> {
    let types: Vec<Type> = call.arguments.iter().map(Value::ty).collect();
    if let Some(at) = types
        .iter()
        .position(|ty| !matches!(ty, Type::Map(_) | Type::Object(_) | Type::Dynamic))
    {
        return Err(call.unfit(at, "a map or object"));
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
    let count = call.arguments.iter().fold(0usize, |count, map| {
        count.saturating_add(map.children().len())
    });
    call.spend(price::STEP * count)?;
    let mut entries = Vec::new();
    for (at, argument) in call.arguments.iter().enumerate() {
        match argument.is_null().then(|| argument.ty()) {
            Some(Type::Dynamic | Type::Map(_) | Type::Object(_)) => {}
            _ => entries.extend_from_slice(call.entries(at)?),
        }
    }
    for null in call
        .arguments
        .iter_mut()
        .filter(|argument| argument.is_null())
    {
        *null = null.without_marks();
    }
    let map = |argument: &Value| match (&argument.data, argument.kind()) {
        (Data::Null(ty @ Type::Map(_)), _) | (_, Some(Kind::Uniform(ty))) => Some(ty.clone()),
        _ => None,
    };
    let shared = call.arguments.first().and_then(map);
    let shared = shared.filter(|ty| {
        call.arguments
            .iter()
            .all(|argument| map(argument).as_ref() == Some(ty))
    });
    let rest = call.arguments.iter().rev().find_map(Value::rest);
    Ok(Value::mapping(
        shared
            .map(Kind::Uniform)
            .or(rest.map(Kind::Open))
            .unwrap_or(Kind::Mixed),
        entries,
    ))
}

fn transpose(call: &mut Call) -> CallResult {
    let mut pairs = Vec::new();
    for (key, list) in call.entries(0)? {
        for element in list.elements().ok_or("a list is null")? {
            pairs.push((element.as_rc_str().ok_or("an element is null")?, key));
        }
    }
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
        _ => Err(call.unfit(1, "a list")),
    }
}

fn zip(call: &mut Call) -> CallResult {
    call.spend_on_parts(0)?;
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
    Ok(Value::keyed(
        kind,
        keys.iter().cloned().zip(values.iter().cloned()),
    ))
}

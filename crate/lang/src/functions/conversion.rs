//! Types, marks and catching errors.

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::value::Flags;
use crate::{Type, Value};

const ANYTHING: &[Parameter] = &[ANY.or_null().or_unknown().marked()];

pub(super) const FUNCTIONS: &[Function] = &[
    lazy("can", Catch::Can),
    lazy("try", Catch::Try),
    // A call with a valid type is lowered to a node of its own. Otherwise the second argument says
    // what is wrong.
    function(
        "convert",
        &[ANY.or_null().or_unknown(), STRING],
        ANY,
        |call| Err(Failure::argument(1, call.text(1).trim_end_matches('.'))),
    ),
    conversion("tobool", BOOL),
    conversion("tolist", LIST),
    conversion("tomap", Parameter::of(Simple::Map(&Simple::Any))),
    conversion("tonumber", NUMBER),
    conversion("toset", SET),
    conversion("tostring", STRING),
    marking("ephemeralasnull", |call| {
        call.spend_on(0).map(|()| ephemeral_as_null(&call[0]))
    }),
    marking("issensitive", is_sensitive),
    marking("nonsensitive", |call| {
        Ok(call[0].without_own(Flags::SENSITIVE))
    }),
    marking("sensitive", |call| Ok(call[0].clone().sensitive())),
];

const fn marking(name: &'static str, compute: fn(&mut Call) -> CallResult) -> Function {
    function(name, ANYTHING, ANY, compute).picking().nullable()
}

/// An unknown argument gives an unknown of the new type, of which nothing more is known.
const fn conversion(name: &'static str, to: Parameter) -> Function {
    function(name, ANYTHING, to, convert).picking().nullable()
}

fn convert(call: &mut Call) -> CallResult {
    let Returns::Fixed(to) = call.function.returns else {
        return Ok(call[0].clone());
    };
    let converted = call.convert(0, &to.ty())?;
    Ok(if call[0].is_known() {
        converted
    } else {
        call[0].unknown_part(to.ty())
    })
}

fn is_sensitive(call: &mut Call) -> CallResult {
    Ok(match call[0].is_sensitive() || call[0].is_known() {
        true => Value::bool(call[0].is_sensitive()),
        false => call.unknown(Type::Bool),
    })
}

fn ephemeral_as_null(value: &Value) -> Value {
    match value.kind() {
        _ if value.is_ephemeral() => {
            Value::null_of(value.ty()).inherit(&value.without_own(Flags::EPHEMERAL))
        }
        Some(_) if value.contains_ephemeral() => value.map_children(&mut ephemeral_as_null),
        _ => value.clone(),
    }
}

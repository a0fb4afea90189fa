//! Functions that convert types, change marks, or catch errors.

use super::signature::*;
use super::{Call, CallResult, Failure};
use crate::value::Flags;
use crate::{Type, Value};

const ANYTHING: &[Parameter] = &[ANY.or_null().or_unknown().marked()];

pub(super) const FUNCTIONS: &[Function] = &[
    lazy("can", Catch::Can),
    lazy("try", Catch::Try),
    // The parser makes a `convert` with a valid type into a node of its own. Only an invalid one
    // gets here, and the parser has replaced its type with the reason.
    function(
        "convert",
        &[ANY.or_null().or_unknown(), STRING],
        ANY,
        |call| Err(Failure::argument(1, call.text(1).trim_end_matches('.'))),
    ),
    conversion("tobool", BOOL),
    conversion("tolist", LIST),
    conversion("tomap", Parameter::of(SimpleType::Map(&SimpleType::Any))),
    conversion("tonumber", NUMBER),
    conversion("toset", SET),
    conversion("tostring", STRING),
    marking("ephemeralasnull", |call| {
        call.spend_on_size(0).map(|()| ephemeral_as_null(&call[0]))
    }),
    marking("issensitive", is_sensitive),
    marking("nonsensitive", |call| {
        Ok(call[0].without_own(Flags::SENSITIVE))
    }),
    marking("sensitive", |call| Ok(call[0].clone().sensitive())),
];

/// Declares a function that reads or changes marks, and so must see them.
const fn marking(name: &'static str, compute: fn(&mut Call) -> CallResult) -> Function {
    function(name, ANYTHING, ANY, compute).picking().nullable()
}

/// Declares a function that converts its argument to the type `to`.
const fn conversion(name: &'static str, to: Parameter) -> Function {
    function(name, ANYTHING, to, convert).picking().nullable()
}

fn convert(call: &mut Call) -> CallResult {
    let Returns::Fixed(to) = call.function.returns else {
        return Ok(call[0].clone());
    };
    // An unknown argument loses all that was known about it, as in Terraform.
    let converted = call.convert(0, &to.ty())?;
    Ok(if call[0].is_known() {
        converted
    } else {
        call[0].unknown_part(to.ty())
    })
}

fn is_sensitive(call: &mut Call) -> CallResult {
    Ok(if call[0].is_sensitive() || call[0].is_known() {
        Value::bool(call[0].is_sensitive())
    } else {
        call.unknown(Type::Bool)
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

//! Whether configured arguments differ from a stored object's.

pub(crate) mod difference;
pub(crate) mod ignore;
pub(crate) mod portable;

use std::rc::Rc;

use planground_lang::{MemoryFiles, Sources, Type, Value, is_same_gzip, json};

use crate::{
    builtin::{Builtin, shared_name},
    state::{Object, marks::sensitive_paths},
};

/// The names of the arguments that were or are set, sorted.
pub(crate) fn argument_names(object: &Object, arguments: &Value) -> Vec<Rc<str>> {
    if let Some(builtin) = Builtin::of(&object.address.resource) {
        return builtin
            .arguments()
            .iter()
            .map(|name| shared_name(name))
            .collect();
    }
    let names = |value: &Value| {
        value
            .entries()
            .unwrap_or_default()
            .iter()
            .map(|(name, _)| name.clone())
            .collect::<Vec<_>>()
    };
    let mut all = names(arguments);
    if let Some(computed) = &object.computed {
        all.extend(
            names(&object.attributes)
                .into_iter()
                .filter(|name| !computed.contains(name)),
        );
        all.sort();
        all.dedup();
    }
    all
}

pub(crate) fn differs(object: &Object, name: &str, arguments: &Value) -> bool {
    let is_builtin = Builtin::of(&object.address.resource).is_some();
    let is_real = object.computed.is_none();
    let present = |value: &&Value| !value.is_null();
    match (
        object.attributes.get(name),
        arguments.get(name).filter(present),
    ) {
        (_, Some(new)) if !new.is_wholly_known() => true,
        (Some(old), None)
            if old.is_null() && is_builtin && Builtin::type_of(name) == Type::Dynamic =>
        {
            // The state keeps the type of such an argument, so a null of another type is a change.
            old.written_type()
                != arguments
                    .get(name)
                    .map_or(Type::Dynamic, Value::written_type)
        }
        (old, None) => old.filter(present).is_some(),
        // Real providers keep some arguments to themselves.
        (None, Some(_)) => !is_real,
        (Some(old), Some(new)) if is_builtin => !is_identical(old, new),
        (Some(old), Some(new)) if is_real => !could_be_stored_as(new, old),
        (Some(old), Some(new)) => !is_equivalent(old, new),
    }
}

/// Whether an argument becomes sensitive, or stops being so. That alone is an update.
pub(crate) fn marks_differ(object: &Object, name: &str, arguments: &Value) -> bool {
    // A real state also marks what the provider's schema calls sensitive.
    let is_comparable =
        object.computed.is_some() || Builtin::of(&object.address.resource).is_some();
    let paths = |value: &Value| value.get(name).map(sensitive_paths).unwrap_or_default();
    is_comparable && paths(&object.attributes) != paths(arguments)
}

/// Equal, and of the same type.
pub(crate) fn is_identical(a: &Value, b: &Value) -> bool {
    if a.is_null() || b.is_null() {
        return a.is_null() && b.is_null();
    }
    let is_open = a.ty() != a.written_type() || b.ty() != b.written_type();
    a.is_wholly_known()
        && b.is_wholly_known()
        && if is_open {
            is_equivalent(a, b)
        } else {
            a.ty() == b.ty() && a.same_as(b)
        }
}

/// Equal once converted to whatever type a schema would give both.
pub(crate) fn is_equivalent(a: &Value, b: &Value) -> bool {
    let present = |entry: &&(Rc<str>, Value)| !entry.1.is_null();
    match (a.entries().zip(b.entries()), a.elements().zip(b.elements())) {
        _ if !a.is_known() || !b.is_known() => false,
        (Some((a, b)), _) => {
            a.iter().filter(present).count() == b.iter().filter(present).count()
                && a.iter()
                    .filter(present)
                    .zip(b.iter().filter(present))
                    .all(|(a, b)| a.0 == b.0 && is_equivalent(&a.1, &b.1))
        }
        (_, Some((left, right))) => {
            left.len() == right.len()
                && (std::ptr::eq(left, right) && a.is_wholly_known()
                    || left.iter().zip(right).all(|(a, b)| is_equivalent(a, b))
                    || (a.is_set() || b.is_set())
                        && a.is_wholly_known()
                        && b.is_wholly_known()
                        && sorted_json(left) == sorted_json(right))
        }
        _ => {
            a.same_as(b)
                || (a.is_null() && b.is_null())
                || as_text(a).is_some_and(|text| Some(text) == as_text(b))
        }
    }
}

fn sorted_json(values: &[Value]) -> Vec<String> {
    let mut texts: Vec<String> = values.iter().map(Value::to_json).collect();
    texts.sort();
    texts
}

fn as_text(value: &Value) -> Option<Rc<str>> {
    value.convert(&Type::String).ok()?.as_rc_str().cloned()
}

/// Whether a real provider might have stored `stored` for `configured`. It adds defaults, sorts
/// sets, writes empty for null and reformats JSON, and what the simulation made up stands for
/// anything.
pub(crate) fn could_be_stored_as(configured: &Value, stored: &Value) -> bool {
    let is_empty = |value: &Value| {
        value.is_null()
            || value.as_str() == Some("")
            || value.entries().is_some_and(<[_]>::is_empty)
            || value.elements().is_some_and(<[_]>::is_empty)
    };
    if configured.is_made_up() || configured.is_null() || (is_empty(configured) && is_empty(stored))
    {
        return true;
    }
    match (
        configured.entries(),
        configured.elements(),
        stored.elements(),
    ) {
        (Some(entries), ..) if stored.entries().is_some() => entries.iter().all(|(name, value)| {
            could_be_stored_as(value, stored.get(name).unwrap_or(&Value::null()))
        }),
        (Some(_), _, Some([only])) => could_be_stored_as(configured, only),
        (_, Some([only]), None) if stored.entries().is_some() => could_be_stored_as(only, stored),
        (_, Some(elements), Some(kept)) => {
            let has_match = |(position, element): (usize, &Value)| {
                kept[position..]
                    .iter()
                    .chain(&kept[..position])
                    .any(|other| could_be_stored_as(element, other))
            };
            elements.len() == kept.len() && elements.iter().enumerate().all(has_match)
        }
        _ => {
            is_equivalent(configured, stored)
                || configured
                    .as_str()
                    .zip(stored.as_str())
                    .is_some_and(|(a, b)| is_same_gzip(a, b))
                || as_document(configured)
                    .zip(as_document(stored))
                    .is_some_and(|(a, b)| is_equivalent(&a, &b))
        }
    }
}

/// The JSON object or array that a string holds.
fn as_document(value: &Value) -> Option<Value> {
    let text = value
        .as_rc_str()
        .filter(|text| text.trim_start().starts_with(['{', '[']))?;
    let sources = Sources::new(Rc::new(MemoryFiles::new()));
    Some(
        json::parse(&sources, sources.add("", text.clone()))
            .ok()?
            .to_value(),
    )
}

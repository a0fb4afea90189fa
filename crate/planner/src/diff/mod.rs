//! Tells whether the configured arguments of an instance differ from its stored object.
//!
//! There are three ways to compare, depending on how much is known about the type: [`is_identical`]
//! for a built-in schema, [`is_equivalent`] for a simulated object without one, and
//! [`could_be_stored_as`] for an object that a real provider stored.

pub(crate) mod difference;
pub(crate) mod ignore;
pub(crate) mod portable;

use std::rc::Rc;

use planground_lang::{MemoryFiles, Sources, Type, Value, is_same_gzip, json};

use crate::{
    builtin::{Builtin, shared_name},
    state::{Object, paths::sensitive_paths},
};

/// The sorted names of the arguments that are set now, or that are known to have been set before.
pub(crate) fn argument_names(stored: &Object, arguments: &Value) -> Vec<Rc<str>> {
    if let Some(builtin) = Builtin::of(&stored.address.resource) {
        return builtin
            .arguments()
            .iter()
            .map(|name| shared_name(name))
            .collect();
    }

    let mut names: Vec<Rc<str>> = attribute_names(arguments).cloned().collect();
    if let Some(computed) = &stored.computed {
        let set_before =
            attribute_names(&stored.attributes).filter(|name| !computed.contains(name));
        names.extend(set_before.cloned());
        names.sort();
        names.dedup();
    }
    names
}

pub(crate) fn attribute_names(object: &Value) -> impl Iterator<Item = &Rc<str>> {
    object
        .entries()
        .unwrap_or_default()
        .iter()
        .map(|(name, _)| name)
}

/// Whether one of the arguments differs from the stored attribute of the same name.
pub(crate) fn differs(stored: &Object, name: &str, arguments: &Value) -> bool {
    let is_builtin = stored.address.resource.has_schema();
    let configured = arguments.get(name);

    match (
        stored.attributes.get(name),
        configured.filter(|value| !value.is_null()),
    ) {
        (_, Some(new)) if !new.is_wholly_known() => true,
        // The state keeps the type of such an argument, so a null of another type is a change.
        (Some(old), None)
            if old.is_null() && is_builtin && Builtin::type_of(name) == Type::Dynamic =>
        {
            old.written_type() != configured.map_or(Type::Dynamic, Value::written_type)
        }
        (old, None) => old.is_some_and(|old| !old.is_null()),
        // Real providers do not store every argument.
        (None, Some(_)) => !stored.is_real(),
        (Some(old), Some(new)) if is_builtin => !is_identical(old, new),
        (Some(old), Some(new)) if stored.is_real() => !could_be_stored_as(new, old),
        (Some(old), Some(new)) => !is_equivalent(old, new),
    }
}

/// Whether an argument becomes sensitive or stops being so. That alone makes Terraform plan an
/// update.
pub(crate) fn sensitivity_differs(stored: &Object, name: &str, arguments: &Value) -> bool {
    // A real state also marks what the provider's schema calls sensitive, which is not known here.
    let is_comparable = !stored.is_real() || stored.address.resource.has_schema();
    let paths = |object: &Value| object.get(name).map(sensitive_paths).unwrap_or_default();
    is_comparable && paths(&stored.attributes) != paths(arguments)
}

/// Whether two values are equal and have the same type.
pub(crate) fn is_identical(a: &Value, b: &Value) -> bool {
    if a.is_null() || b.is_null() {
        return a.is_null() && b.is_null();
    }
    if !a.is_wholly_known() || !b.is_wholly_known() {
        return false;
    }

    // Open objects and made-up values have no definite type, and lose what they have in a state
    // file.
    let has_definite_type = |value: &Value| value.ty() == value.written_type();
    if has_definite_type(a) && has_definite_type(b) {
        a.ty() == b.ty() && a.same_as(b)
    } else {
        is_equivalent(a, b)
    }
}

/// Whether two values would be equal once converted to whatever type a schema gives them.
pub(crate) fn is_equivalent(a: &Value, b: &Value) -> bool {
    if !a.is_known() || !b.is_known() {
        return false;
    }
    if let Some((a, b)) = a.entries().zip(b.entries()) {
        return are_entries_equivalent(a, b);
    }
    if let Some((left, right)) = a.elements().zip(b.elements()) {
        if left.len() != right.len() {
            return false;
        }
        let is_shared = std::ptr::eq(left, right) && a.is_wholly_known();
        if is_shared || left.iter().zip(right).all(|(a, b)| is_equivalent(a, b)) {
            return true;
        }

        let ignores_order =
            (a.is_set() || b.is_set()) && a.is_wholly_known() && b.is_wholly_known();
        return ignores_order && sorted_json(left) == sorted_json(right);
    }

    a.same_as(b)
        || (a.is_null() && b.is_null())
        || as_text(a).is_some_and(|text| Some(text) == as_text(b))
}

/// An entry that is null is the same as none.
fn are_entries_equivalent(a: &[(Rc<str>, Value)], b: &[(Rc<str>, Value)]) -> bool {
    let a = a.iter().filter(|(_, value)| !value.is_null());
    let b = b.iter().filter(|(_, value)| !value.is_null());

    a.clone().count() == b.clone().count()
        && a.zip(b)
            .all(|((a_name, a), (b_name, b))| a_name == b_name && is_equivalent(a, b))
}

/// Whether a real provider might have stored `stored` for `configured`.
///
/// Providers add defaults, sort sets, store an empty value for null and reformat JSON. A value that
/// the simulation made up could be anything.
pub(crate) fn could_be_stored_as(configured: &Value, stored: &Value) -> bool {
    if configured.is_made_up() || configured.is_null() || (is_empty(configured) && is_empty(stored))
    {
        return true;
    }

    let is_stored_as_object = stored.entries().is_some();
    match (
        configured.entries(),
        configured.elements(),
        stored.elements(),
    ) {
        (Some(entries), ..) if is_stored_as_object => entries.iter().all(|(name, value)| {
            could_be_stored_as(value, stored.get(name).unwrap_or(&Value::null()))
        }),
        // A single nested block may be an object on one side and a list of one on the other.
        (Some(_), _, Some([only])) => could_be_stored_as(configured, only),
        (_, Some([only]), None) if is_stored_as_object => could_be_stored_as(only, stored),
        (_, Some(elements), Some(stored_elements)) => {
            // The search starts at the element's own position, where it is most likely to be.
            let has_match = |(position, element): (usize, &Value)| {
                let (before, from_here) = stored_elements.split_at(position);
                from_here
                    .iter()
                    .chain(before)
                    .any(|other| could_be_stored_as(element, other))
            };
            elements.len() == stored_elements.len() && elements.iter().enumerate().all(has_match)
        }
        _ => is_equivalent(configured, stored) || encode_same_content(configured, stored),
    }
}

/// Whether two strings are the same text compressed differently, or the same JSON formatted
/// differently.
fn encode_same_content(a: &Value, b: &Value) -> bool {
    let Some((a, b)) = a.as_rc_str().zip(b.as_rc_str()) else {
        return false;
    };
    is_same_gzip(a, b)
        || decode_json(a)
            .zip(decode_json(b))
            .is_some_and(|(a, b)| is_equivalent(&a, &b))
}

/// The JSON object or array that a string holds, if it holds one.
fn decode_json(text: &Rc<str>) -> Option<Value> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }

    let sources = Sources::new(Rc::new(MemoryFiles::new()));
    let document = json::parse(&sources, sources.add("", text.clone())).ok()?;
    Some(document.to_value())
}

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_str() == Some("")
        || value.entries().is_some_and(<[_]>::is_empty)
        || value.elements().is_some_and(<[_]>::is_empty)
}

fn sorted_json(values: &[Value]) -> Vec<String> {
    let mut texts: Vec<String> = values.iter().map(Value::to_json).collect();
    texts.sort();
    texts
}

fn as_text(value: &Value) -> Option<Rc<str>> {
    value.convert(&Type::String).ok()?.as_rc_str().cloned()
}

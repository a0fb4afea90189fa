//! Tells whether the configured arguments of an instance differ from its stored object.
//!
//! This is for types without a schema. A simulated object is compared with [`is_equivalent`], and
//! one that a real provider stored with [`could_be_stored_as`].

pub(crate) mod difference;
pub(crate) mod ignore;
pub(crate) mod portable;

use std::rc::Rc;

use planground_lang::{MemoryFiles, Sources, Value, is_same_gzip, json};
use planground_provider::{has_same_marks, is_equivalent};

use crate::state::Object;

/// The sorted names of the arguments that are set now, or that are known to have been set before.
pub(crate) fn argument_names(stored: &Object, arguments: &Value) -> Vec<Rc<str>> {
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
    let configured = arguments.get(name);

    match (
        stored.attributes.get(name),
        configured.filter(|value| !value.is_null()),
    ) {
        (_, Some(new)) if !new.is_wholly_known() => true,
        (old, None) => old.is_some_and(|old| !old.is_null()),
        // Real providers do not store every argument.
        (None, Some(_)) => !stored.is_real(),
        (Some(old), Some(new)) if stored.is_real() => !could_be_stored_as(new, old),
        (Some(old), Some(new)) => !is_equivalent(old, new),
    }
}

/// Whether an argument becomes sensitive or stops being so. That alone makes Terraform plan an
/// update.
pub(crate) fn sensitivity_differs(stored: &Object, name: &str, arguments: &Value) -> bool {
    // A real state also marks what the provider's schema calls sensitive, which is not known here.
    let null = Value::null();
    let (old, new) = (stored.attributes.get(name), arguments.get(name));
    !stored.is_real() && !has_same_marks(old.unwrap_or(&null), new.unwrap_or(&null))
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

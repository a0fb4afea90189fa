//! JSON has no unknown or sensitive values. A plan leaves those parts out or hides them, and says
//! where they are in a mask of the same shape.

use planground_lang::Value;
use serde::{Serialize, Serializer};

use crate::{render::sensitive_if, serialize::JsonValue};

/// This stands in for a secret. It is not null, so that a policy can still tell that the value is
/// set.
const HIDDEN: &str = "(sensitive value)";

/// A value without its unknown attributes. Unknown elements are written as null, so that the others
/// keep their positions.
pub(super) struct KnownParts(pub Value);

impl Serialize for KnownParts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = &self.0;
        match value.entries() {
            Some(entries) if !value.is_wholly_known() => {
                let known = entries.iter().filter(|(_, part)| part.is_known());
                serializer
                    .collect_map(known.map(|(name, part)| (&**name, KnownParts(part.clone()))))
            }
            _ => match value.elements() {
                Some(elements) if !value.is_wholly_known() => {
                    serializer.collect_seq(elements.iter().cloned().map(KnownParts))
                }
                _ => JsonValue(value.clone()).serialize(serializer),
            },
        }
    }
}

/// The shape of a value, with `true` for each part that passes a test. Attributes that would be
/// `false` are left out.
pub(super) struct Mask {
    value: Value,
    test: fn(&Value) -> bool,
}

impl Mask {
    pub fn of_unknown(value: &Value) -> Mask {
        Mask {
            value: value.clone(),
            test: |part| !part.is_known(),
        }
    }

    pub fn of_sensitive(value: &Value) -> Mask {
        Mask {
            value: value.clone(),
            test: Value::is_sensitive,
        }
    }

    fn of_part(&self, part: &Value) -> Mask {
        Mask {
            value: part.clone(),
            test: self.test,
        }
    }
}

impl Serialize for Mask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if (self.test)(&self.value) {
            serializer.serialize_bool(true)
        } else if let Some(entries) = self.value.entries() {
            let is_listed = |part: &Value| {
                (self.test)(part) || part.entries().is_some() || part.elements().is_some()
            };
            let listed = entries.iter().filter(|(_, part)| is_listed(part));
            serializer.collect_map(listed.map(|(name, part)| (&**name, self.of_part(part))))
        } else if let Some(elements) = self.value.elements() {
            serializer.collect_seq(elements.iter().map(|element| self.of_part(element)))
        } else {
            serializer.serialize_bool(false)
        }
    }
}

/// The value with a placeholder for each sensitive or ephemeral part that is known and not null.
pub(super) fn without_secrets(value: &Value) -> Value {
    let has_secret = value.contains_sensitive() || value.contains_ephemeral();
    if !has_secret || !value.is_known() || value.is_null() {
        return value.clone();
    }
    if value.is_sensitive() || value.is_ephemeral() {
        return Value::string(HIDDEN);
    }

    match value.entries() {
        Some(entries) => Value::object(
            entries
                .iter()
                .map(|(name, part)| (name.clone(), without_secrets(part))),
        ),
        None => Value::tuple(
            value
                .elements()
                .unwrap_or_default()
                .iter()
                .map(without_secrets)
                .collect(),
        ),
    }
}

/// The value without its secret parts, or just the placeholder if all of it is secret.
pub(super) fn hidden_if(is_secret: bool, value: &Value) -> JsonValue {
    JsonValue(without_secrets(&sensitive_if(is_secret, value)))
}

//! Writes values as JSON, in the form that Terraform's states and plans have.

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{Data, Value};
use crate::json;
use crate::number::Number;

impl Value {
    /// Writes compact JSON. Unknown values and infinities become `null`, and sensitive values are
    /// not hidden.
    pub fn to_json(&self) -> String {
        json::to_text(&Unmasked(self))
    }

    /// Appends what [`Value::to_json`] gives.
    pub fn write_json(&self, out: &mut String) {
        json::append(out, &Unmasked(self));
    }

    /// Whether there is an infinity at any depth. Neither a plan nor a state can hold one.
    pub fn contains_infinity(&self) -> bool {
        match &self.data {
            Data::Sequence(sequence) => sequence.measures.has_infinity,
            Data::Mapping(mapping) => mapping.measures.has_infinity,
            data => matches!(data, Data::Number(Number::Infinite { .. })),
        }
    }
}

/// Serializes a value as [`Value::to_json`] writes it.
///
/// [`Value`] itself is not `Serialize`, so that a derived implementation cannot write a sensitive
/// value by accident.
pub struct Unmasked<'a>(pub &'a Value);

impl Serialize for Unmasked<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0.data {
            Data::Null(_) | Data::Unknown(_) | Data::Number(Number::Infinite { .. }) => {
                serializer.serialize_none()
            }
            Data::Bool(value) => serializer.serialize_bool(*value),
            Data::Number(Number::Int(whole)) => serializer.serialize_i64(*whole),
            // These have more digits than an `f64`, and Terraform never gives them an exponent.
            Data::Number(number) => RawValue::from_string(number.to_string())
                .map_err(Error::custom)?
                .serialize(serializer),
            Data::String(text) | Data::MadeUp(text) => serializer.serialize_str(text),
            Data::Sequence(sequence) => serializer.collect_seq(sequence.items.iter().map(Unmasked)),
            Data::Mapping(mapping) => {
                let entries = mapping.items.iter();
                serializer.collect_map(entries.map(|(name, value)| (&**name, Unmasked(value))))
            }
        }
    }
}

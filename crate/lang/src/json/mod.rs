//! JSON, as states, plans, logs and `.tf.json` files have it.

mod read;
mod write;

use std::rc::Rc;

pub(crate) use read::parse_text;
pub use read::{parse, parse_span};
pub use write::quote;
pub(crate) use write::{append, to_text};

use crate::value::normalized;
use crate::{Span, Value};

/// A JSON value, and where it is in its file.
#[derive(Clone, Debug)]
pub struct Json {
    pub span: Span,
    pub kind: JsonKind,
}

#[derive(Clone, Debug)]
pub enum JsonKind {
    Null,
    Bool(bool),
    Number(Value),
    String(Rc<str>),
    Array(Vec<Json>),
    Object(Vec<Member>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: Rc<str>,
    pub key_span: Span,
    pub value: Json,
}

impl Json {
    /// Converts to a value as `jsondecode` does. An array becomes a tuple.
    pub fn to_value(&self) -> Value {
        match &self.kind {
            JsonKind::Null => Value::null(),
            JsonKind::Bool(value) => Value::bool(*value),
            JsonKind::Number(number) => number.clone(),
            JsonKind::String(text) => Value::string(text.clone()),
            JsonKind::Array(elements) => {
                Value::tuple(elements.iter().map(Json::to_value).collect())
            }
            JsonKind::Object(members) => Value::object(
                members
                    .iter()
                    .map(|member| (normalized(member.key.clone()), member.value.to_value())),
            ),
        }
    }

    /// The value of this key in an object. If the key is repeated, the last one counts.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.as_object()?
            .iter()
            .rfind(|member| &*member.key == key)
            .map(|member| &member.value)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let JsonKind::String(text) = &self.kind {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let JsonKind::Bool(value) = self.kind {
            Some(value)
        } else {
            None
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let JsonKind::Number(number) = &self.kind {
            number.as_i64()
        } else {
            None
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let JsonKind::Number(number) = &self.kind {
            number.as_f64()
        } else {
            None
        }
    }

    pub fn as_array(&self) -> Option<&[Json]> {
        if let JsonKind::Array(elements) = &self.kind {
            Some(elements)
        } else {
            None
        }
    }

    pub fn as_object(&self) -> Option<&[Member]> {
        if let JsonKind::Object(members) = &self.kind {
            Some(members)
        } else {
            None
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, JsonKind::Null)
    }
}

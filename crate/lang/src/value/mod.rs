//! Terraform's values.
//!
//! A [`Value`] is cheap to clone, and any part of it may be unknown. Besides its data, it carries
//! [`Notes`] that say whether it is sensitive and which resource instances it came from.
//!
//! planground runs no providers, which takes two ideas that Terraform does not have. An *open
//! object* is a resource whose other attributes are supplied on demand, and a *made-up* value
//! stands in for one that only a provider could know. Both are in `made_up`.

mod access;
mod collection;
mod convert;
mod equality;
mod json;
mod made_up;
mod notes;
mod origins;
mod print;
mod set;
mod unknown;

use std::rc::Rc;

pub(crate) use collection::{Kind, Mapping, Sequence, sort_entries};
pub use json::Unmasked;
pub use made_up::{Rest, Shape};

pub(crate) use notes::{Flags, Notes};
pub use origins::{OriginId, OriginUnion, Origins};
pub use print::{Quoted, is_identifier, quote};
pub(crate) use set::InSetOrder;
pub use unknown::Cause;
pub(crate) use unknown::{Bounds, Unknown};

use crate::Diagnostic;
use crate::Type;
use crate::budget::{meter, price};
use crate::limits::{ELEMENT_SIZE, VALUE_DEPTH, VALUE_SIZE};
use crate::number::Number;

#[derive(Clone, Debug)]
pub struct Value {
    pub(crate) data: Data,
    pub(crate) notes: Notes,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    /// A made-up value that has not been converted to any type yet. As a string, it is this text.
    MadeUp(Rc<str>),
    Unknown(Rc<Unknown>),
    /// A tuple, a list or a set.
    Sequence(Rc<Sequence>),
    /// An object or a map.
    Mapping(Rc<Mapping>),
}

/// How large a value is, as the limits measure it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// See [`Value::size`].
    pub size: u64,
    /// How many levels of collections it has.
    pub depth: u32,
}

impl Extent {
    fn flat(size: u64) -> Extent {
        Extent { size, depth: 0 }
    }

    /// Adds an element or an attribute to the extent of a collection.
    pub fn add_part(&mut self, name: &str, part: Extent) {
        let added = part.size.saturating_add(name.len() as u64 + ELEMENT_SIZE);
        self.size = self.size.saturating_add(added);
        self.depth = self.depth.max(part.depth + 1);
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Value {
        Value {
            data,
            notes: Notes::default(),
        }
    }
}

impl Value {
    pub fn null() -> Value {
        Value::null_of(Type::Dynamic)
    }

    pub fn null_of(ty: Type) -> Value {
        Data::Null(ty.or_dynamic_if_huge()).into()
    }

    pub fn bool(value: bool) -> Value {
        Data::Bool(value).into()
    }

    pub fn int(value: i64) -> Value {
        Value::number(Number::Int(value))
    }

    pub(crate) fn number(number: Number) -> Value {
        Data::Number(number).into()
    }

    /// Makes a string. Like all of Terraform's strings, it is normalized to Unicode's composed form
    /// (NFC).
    pub fn string(text: impl Into<Rc<str>>) -> Value {
        Data::String(normalized(text.into())).into()
    }

    /// The type of the value. It is dynamic for an open object, and for a made-up value that has
    /// not been converted.
    pub fn ty(&self) -> Type {
        match &self.data {
            Data::Null(ty) => ty.clone(),
            Data::Bool(_) => Type::Bool,
            Data::Number(_) => Type::Number,
            Data::String(_) => Type::String,
            Data::MadeUp(_) => Type::Dynamic,
            Data::Unknown(unknown) => unknown.ty.clone(),
            Data::Sequence(sequence) => sequence.ty().clone(),
            Data::Mapping(mapping) => mapping.ty().clone(),
        }
    }

    /// The type of what [`Value::to_json`] writes. An open object is written as an object, a
    /// made-up value as a string, and a collection whose elements differ in type as a tuple or an
    /// object.
    pub fn written_type(&self) -> Type {
        match &self.data {
            Data::MadeUp(_) => Type::String,
            _ if !self.has(Flags::UNTYPED) && self.fits_own_type() => self.ty(),
            Data::Sequence(sequence) => {
                Type::Tuple(sequence.items.iter().map(Value::written_type).collect())
            }
            Data::Mapping(mapping) => Type::Object(
                mapping
                    .items
                    .iter()
                    .map(|(name, value)| (name.clone(), value.written_type()))
                    .collect(),
            ),
            _ => self.ty(),
        }
    }

    /// This is false if a collection holds elements of several types under a dynamic element type.
    fn fits_own_type(&self) -> bool {
        match self.kind() {
            Some(Kind::Uniform(ty)) if !ty.has_dynamic() => true,
            Some(Kind::Uniform(ty))
                if self
                    .children()
                    .any(|child| Some(&child.ty()) != ty.element()) =>
            {
                false
            }
            _ => self.children().all(Value::fits_own_type),
        }
    }

    /// What kind of value this is, for a message: "a string", "null".
    pub(crate) fn describe(&self) -> String {
        match &self.data {
            Data::Null(_) => "null".to_owned(),
            _ if self.rest().is_some() => "an object".to_owned(),
            _ => self.ty().with_article(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_rc_str().map(|text| &**text)
    }

    pub fn as_rc_str(&self) -> Option<&Rc<str>> {
        match &self.data {
            Data::String(text) | Data::MadeUp(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            Data::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<&Number> {
        match &self.data {
            Data::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    pub fn as_f64(&self) -> Option<f64> {
        self.as_number().map(Number::to_f64)
    }

    /// The bytes of text in the value, plus a fixed amount for each element. A part that is shared
    /// counts each time that it appears.
    pub fn size(&self) -> u64 {
        self.extent().size
    }

    /// Refuses a value that is too large or too deep. An expression checks the values that it
    /// builds, but not those that it only refers to.
    #[inline]
    pub fn check_limits(&self) -> Result<(), Diagnostic> {
        let Extent { size, depth } = self.extent();
        let detail = if size > VALUE_SIZE {
            format!(
                "The value is larger than the limit of {} MB.",
                VALUE_SIZE >> 20
            )
        } else if depth as usize > VALUE_DEPTH {
            format!("The value is nested more than {VALUE_DEPTH} deep.")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error("Value too large", detail))
    }

    pub(crate) fn extent(&self) -> Extent {
        match &self.data {
            Data::Bool(_) => Extent::default(),
            Data::Number(number) => Extent::flat(number.size()),
            Data::String(text) | Data::MadeUp(text) => Extent::flat(text.len() as u64),
            Data::Null(ty) => ty.extent(),
            Data::Unknown(unknown) => unknown.ty.extent(),
            Data::Sequence(sequence) => sequence.measures.extent,
            Data::Mapping(mapping) => mapping.measures.extent,
        }
    }
}

/// Puts text in Unicode's composed form (NFC).
pub(crate) fn normalized(text: Rc<str>) -> Rc<str> {
    if text.is_ascii() {
        return text;
    }
    meter::spend(price::ITEM + price::PARSED_BYTE * text.len());
    composed(&text).into()
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn composed(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}

/// Asks the JavaScript host, which already has Unicode's tables. They would be a tenth of the
/// download.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn composed(text: &str) -> String {
    // Some hosts drop a byte order mark at the start of a string that crosses over.
    String::from(js_sys::JsString::from(format!(" {text}")).normalize("NFC")).split_off(1)
}

//! Values: cheap to clone, typed, perhaps unknown at any depth, and with notes on where they came
//! from.

mod access;
mod collection;
mod convert;
mod equality;
mod made_up;
mod notes;
mod origins;
mod print;
mod set;
mod unknown;

use std::rc::Rc;

pub(crate) use access::Miss;
pub(crate) use collection::{Kind, Mapping, Sequence, sort_entries};
pub use made_up::Rest;

pub(crate) use notes::{Flags, Notes};
pub use origins::{OriginUnion, Origins};
pub use print::{Quoted, is_identifier, quote};
pub(crate) use set::Members;
pub use unknown::Cause;
pub(crate) use unknown::{Bounds, Unknown};

use crate::Diagnostic;
use crate::Type;
use crate::budget::{meter, price};
use crate::limits::{VALUE_DEPTH, VALUE_SIZE};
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
    /// Stands for a value of any type, and reads as this text.
    MadeUp(Rc<str>),
    Unknown(Rc<Unknown>),
    Sequence(Rc<Sequence>),
    Mapping(Rc<Mapping>),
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

    /// The text is put in Unicode's composed form, as all of Terraform's strings are.
    pub fn string(text: impl Into<Rc<str>>) -> Value {
        Data::String(normalized(text.into())).into()
    }

    /// Dynamic for open objects and bare made-up values.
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

    /// The type of what `to_json` writes: open objects as objects, made-up values as strings, and a
    /// collection whose elements differ in type as a tuple or an object.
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

    /// Not so if a collection has gathered elements of several types under a dynamic one.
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

    /// Bytes of text plus a fixed amount for each element, with shared parts counted each time they
    /// appear.
    pub fn size(&self) -> u64 {
        self.extent().0
    }

    /// Refuses a value that is too large or too deep. An expression does that for what it builds,
    /// but not for what it only refers to.
    #[inline]
    pub fn check_limits(&self) -> Result<(), Diagnostic> {
        let detail = match self.extent() {
            (size, _) if size > VALUE_SIZE => format!(
                "The value is larger than the limit of {} MB.",
                VALUE_SIZE >> 20
            ),
            (_, depth) if depth as usize > VALUE_DEPTH => {
                format!("The value is nested more than {VALUE_DEPTH} deep.")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::error("Value too large", detail))
    }

    /// The size, and the levels of collections.
    pub(crate) fn extent(&self) -> (u64, u32) {
        match &self.data {
            Data::Bool(_) => (0, 0),
            Data::Number(number) => (number.size(), 0),
            Data::String(text) | Data::MadeUp(text) => (text.len() as u64, 0),
            Data::Null(ty) => ty.extent(),
            Data::Unknown(unknown) => unknown.ty.extent(),
            Data::Sequence(sequence) => (sequence.summary.size, sequence.summary.depth),
            Data::Mapping(mapping) => (mapping.summary.size, mapping.summary.depth),
        }
    }
}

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

/// The host has the tables already, and they would be a tenth of the download.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn composed(text: &str) -> String {
    // Some hosts drop a byte order mark at the start of a string that crosses over.
    String::from(js_sys::JsString::from(format!(" {text}")).normalize("NFC")).split_off(1)
}

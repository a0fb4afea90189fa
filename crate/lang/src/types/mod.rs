//! Terraform's types, and how they are written in messages and in JSON.

mod constraint;
mod unify;

use std::fmt::{self, Write};
use std::rc::Rc;

use serde::{Serialize, Serializer};

pub use constraint::TypeConstraint;
pub(crate) use unify::{convertible, unify};

use crate::budget::{meter, price};
use crate::sort::{compare_names, find_entry};
use crate::value::{Extent, sort_entries};
use crate::{Diagnostic, Json, JsonKind, is_identifier, json, limits, quote};

#[derive(Clone, Debug, Eq)]
pub enum Type {
    /// Any type, or one that is not known yet.
    Dynamic,
    String,
    Number,
    Bool,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    /// The attributes are sorted by name.
    Object(Rc<[(Rc<str>, Type)]>),
}

/// This is written by hand so that it pays for its work, and skips the parts that two types share.
impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::List(a), Type::List(b))
            | (Type::Set(a), Type::Set(b))
            | (Type::Map(a), Type::Map(b)) => a == b,
            (Type::Tuple(a), Type::Tuple(b)) => Rc::ptr_eq(a, b) || same_parts(a, b),
            (Type::Object(a), Type::Object(b)) => Rc::ptr_eq(a, b) || same_parts(a, b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

fn same_parts<Part: PartialEq>(a: &[Part], b: &[Part]) -> bool {
    a.len() == b.len()
        && a.iter()
            .zip(b)
            .inspect(|_| meter::spend(price::COMPARISON))
            .all(|(a, b)| a == b)
}

impl Type {
    pub fn list(element: Type) -> Type {
        Type::List(Rc::new(element))
    }

    pub fn set(element: Type) -> Type {
        Type::Set(Rc::new(element))
    }

    pub fn map(element: Type) -> Type {
        Type::Map(Rc::new(element))
    }

    /// The attributes may come in any order.
    pub fn object(attributes: impl IntoIterator<Item = (Rc<str>, Type)>) -> Type {
        Type::Object(sort_entries(attributes.into_iter().collect()).into())
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        matches!(self, Type::Dynamic)
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::String | Type::Number | Type::Bool)
    }

    pub(crate) fn is_sequence(&self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    /// The element type of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    /// A list, set or map like this one, of other elements.
    pub(crate) fn with_element(&self, element: Type) -> Type {
        match self {
            Type::Set(_) => Type::set(element),
            Type::Map(_) => Type::map(element),
            _ => Type::list(element),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Type> {
        let Type::Object(attributes) = self else {
            return None;
        };
        find_entry(attributes, name)
    }

    /// The types directly within this one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Type> {
        let (elements, attributes): (&[Type], &[(Rc<str>, Type)]) = match self {
            Type::Tuple(elements) => (elements, &[]),
            Type::Object(attributes) => (&[], attributes),
            _ => (self.element().map_or(&[], std::slice::from_ref), &[]),
        };
        elements
            .iter()
            .chain(attributes.iter().map(|(_, ty)| ty))
            .inspect(|_| meter::spend(price::COMPARISON))
    }

    pub(crate) fn has_dynamic(&self) -> bool {
        self.is_dynamic() || self.parts().any(Type::has_dynamic)
    }

    /// Whether both are of one kind, with the same length or names.
    pub(crate) fn same_shape(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
            (Type::Object(a), Type::Object(b)) => {
                let mut pairs = a
                    .iter()
                    .zip(b.iter())
                    .inspect(|_| meter::spend(price::COMPARISON));
                a.len() == b.len() && pairs.all(|(a, b)| compare_names(&a.0, &b.0).is_eq())
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Whether the two could be the same type once their dynamic parts are known.
    pub(crate) fn could_be(&self, other: &Type) -> bool {
        self.is_dynamic()
            || other.is_dynamic()
            || (self.same_shape(other)
                && self.parts().zip(other.parts()).all(|(a, b)| a.could_be(b)))
    }

    /// Returns this type, or the dynamic type if it has too many parts.
    ///
    /// A null or an unknown value costs almost nothing to make, so a chain of them could otherwise
    /// double the size of a type at every link.
    pub(crate) fn or_dynamic_if_huge(self) -> Type {
        let mut parts_left = limits::TYPE_PARTS;
        if self.is_primitive() || self.fits_within(&mut parts_left) {
            self
        } else {
            Type::Dynamic
        }
    }

    /// Counts down for each part at every depth, and gives up when none are left.
    fn fits_within(&self, parts_left: &mut usize) -> bool {
        self.parts().all(|part| {
            if *parts_left == 0 {
                return false;
            }
            *parts_left -= 1;
            part.fits_within(parts_left)
        })
    }

    /// The extent of the type itself. It is that of a null or an unknown value of this type.
    pub(crate) fn extent(&self) -> Extent {
        let mut extent = Extent::default();
        for part in self.parts() {
            extent.add_part("", part.extent());
        }
        extent
    }

    fn keyword(&self) -> &'static str {
        match self {
            Type::Dynamic => "dynamic",
            Type::String => "string",
            Type::Number => "number",
            Type::Bool => "bool",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Tuple(_) => "tuple",
            Type::Object(_) => "object",
        }
    }

    /// Describes the type briefly in words, such as "list of string" or "object".
    pub fn describe(&self) -> String {
        match self.element() {
            Some(element) if !element.is_dynamic() => {
                format!("{} of {}", self.keyword(), element.describe())
            }
            _ => self.keyword().to_owned(),
        }
    }

    /// Describes the type with an article, such as "a list of string" or "an object".
    pub(crate) fn with_article(&self) -> String {
        match self {
            Type::Dynamic => "a value of any type".to_owned(),
            Type::Object(_) => "an object".to_owned(),
            _ => format!("a {}", self.describe()),
        }
    }

    /// Writes the type as a state does, such as `["list","string"]`.
    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// Reads what [`Type::to_json`] writes.
    pub fn from_json(json: &Json) -> Result<Type, Diagnostic> {
        let invalid = || {
            let detail = "A type is written like \"string\" or [\"list\", \"string\"].";
            Diagnostic::error("Invalid type", detail).at(json.span)
        };

        let Some([keyword, inner, ..]) = json.as_array() else {
            return match json.as_str() {
                Some("dynamic") => Ok(Type::Dynamic),
                Some("string") => Ok(Type::String),
                Some("number") => Ok(Type::Number),
                Some("bool") => Ok(Type::Bool),
                _ => Err(invalid()),
            };
        };

        match (keyword.as_str(), &inner.kind) {
            (Some("list"), _) => Type::from_json(inner).map(Type::list),
            (Some("set"), _) => Type::from_json(inner).map(Type::set),
            (Some("map"), _) => Type::from_json(inner).map(Type::map),
            (Some("tuple"), JsonKind::Array(elements)) => {
                let elements: Result<_, _> = elements.iter().map(Type::from_json).collect();
                elements.map(Type::Tuple)
            }
            (Some("object"), JsonKind::Object(members)) => {
                let mut attributes = Vec::with_capacity(members.len());
                for member in members {
                    attributes.push((member.key.clone(), Type::from_json(&member.value)?));
                }
                Ok(Type::object(attributes))
            }
            _ => Err(invalid()),
        }
    }
}

impl Serialize for Type {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keyword = self.keyword();
        match self {
            Type::Dynamic | Type::String | Type::Number | Type::Bool => {
                keyword.serialize(serializer)
            }
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                (keyword, &**element).serialize(serializer)
            }
            Type::Tuple(elements) => (keyword, &**elements).serialize(serializer),
            Type::Object(attributes) => (keyword, AttributeTypes(attributes)).serialize(serializer),
        }
    }
}

/// Serializes the attributes of an object type as a map.
struct AttributeTypes<'a>(&'a [(Rc<str>, Type)]);

impl Serialize for AttributeTypes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, ty)| (&**name, ty)))
    }
}

/// Writes the type as a variable would declare it, such as `list(string)`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_dynamic() {
            "any"
        } else {
            self.keyword()
        })?;

        match self {
            Type::Tuple(elements) => {
                let elements: Vec<String> = elements.iter().map(Type::to_string).collect();
                write!(f, "([{}])", elements.join(", "))
            }
            Type::Object(attributes) => {
                f.write_str("({")?;
                for (index, (name, ty)) in attributes.iter().enumerate() {
                    let name = if is_identifier(name) {
                        name.to_string()
                    } else {
                        quote(name)
                    };
                    write!(f, "{} {name} = {ty}", if index > 0 { "," } else { "" })?;
                }
                if !attributes.is_empty() {
                    f.write_char(' ')?;
                }
                f.write_str("})")
            }
            _ => self
                .element()
                .map_or(Ok(()), |element| write!(f, "({element})")),
        }
    }
}

//! The types of values.

mod constraint;
mod unify;

use std::fmt::{self, Write};
use std::rc::Rc;

pub use constraint::TypeConstraint;
pub(crate) use unify::{convertible, unify};

use crate::budget::{meter, price};
use crate::sort::{compare_names, find_entry};
use crate::value::sort_entries;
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
    /// Sorted by name.
    Object(Rc<[(Rc<str>, Type)]>),
}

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

    pub(crate) fn is_primitive(&self) -> bool {
        matches!(self, Type::String | Type::Number | Type::Bool)
    }

    pub(crate) fn is_sequence(&self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    /// The element type of a list, set or map.
    pub(crate) fn element(&self) -> Option<&Type> {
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

    pub(crate) fn attribute(&self, name: &str) -> Option<&Type> {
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

    /// This type, or dynamic if it is too large to carry around without a value that pays for it.
    pub(crate) fn or_dynamic_if_huge(self) -> Type {
        fn fits(ty: &Type, left: &mut usize) -> bool {
            ty.parts().all(|part| {
                left.checked_sub(1).map(|less| *left = less).is_some() && fits(part, left)
            })
        }
        if self.is_primitive() || fits(&self, &mut { limits::TYPE_PARTS }) {
            self
        } else {
            Type::Dynamic
        }
    }

    /// The size and depth that a value of this type has at least.
    pub(crate) fn extent(&self) -> (u64, u32) {
        self.parts()
            .map(Type::extent)
            .fold((0, 0), |(size, depth), (part_size, part_depth)| {
                (
                    size + part_size + limits::ELEMENT_SIZE,
                    depth.max(part_depth + 1),
                )
            })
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

    /// In words: "list of string", "object".
    pub fn describe(&self) -> String {
        match self.element() {
            Some(element) if !element.is_dynamic() => {
                format!("{} of {}", self.keyword(), element.describe())
            }
            _ => self.keyword().to_owned(),
        }
    }

    /// In words, with an article: "a list of string", "an object".
    pub(crate) fn with_article(&self) -> String {
        match self {
            Type::Dynamic => "a value of any type".to_owned(),
            Type::Object(_) => "an object".to_owned(),
            _ => format!("a {}", self.describe()),
        }
    }

    /// JSON text, such as `["list","string"]`.
    pub fn to_json(&self) -> String {
        let inner = match self {
            Type::Tuple(elements) => format!(
                "[{}]",
                elements
                    .iter()
                    .map(Type::to_json)
                    .collect::<Vec<_>>()
                    .join(",")
            ),
            Type::Object(attributes) => {
                let members = attributes
                    .iter()
                    .map(|(name, ty)| format!("{}:{}", json::quote(name), ty.to_json()));
                format!("{{{}}}", members.collect::<Vec<_>>().join(","))
            }
            _ => match self.element() {
                Some(element) => element.to_json(),
                None => return json::quote(self.keyword()),
            },
        };
        format!("[\"{}\",{inner}]", self.keyword())
    }

    /// Reads what [`Type::to_json`] writes.
    pub fn from_json(json: &Json) -> Result<Type, Diagnostic> {
        let (keyword, inner) = match json.as_array() {
            Some([keyword, inner, ..]) => (keyword.as_str(), Some(inner)),
            _ => (json.as_str(), None),
        };
        Ok(
            match (
                keyword.unwrap_or_default(),
                inner,
                inner.map(|inner| &inner.kind),
            ) {
                ("dynamic", None, _) => Type::Dynamic,
                ("string", None, _) => Type::String,
                ("number", None, _) => Type::Number,
                ("bool", None, _) => Type::Bool,
                ("list", Some(element), _) => Type::list(Type::from_json(element)?),
                ("set", Some(element), _) => Type::set(Type::from_json(element)?),
                ("map", Some(element), _) => Type::map(Type::from_json(element)?),
                ("tuple", _, Some(JsonKind::Array(elements))) => Type::Tuple(
                    elements
                        .iter()
                        .map(Type::from_json)
                        .collect::<Result<Vec<_>, _>>()?
                        .into(),
                ),
                ("object", _, Some(JsonKind::Object(members))) => {
                    let attributes = members
                        .iter()
                        .map(|member| Ok((member.key.clone(), Type::from_json(&member.value)?)));
                    Type::object(attributes.collect::<Result<Vec<_>, Diagnostic>>()?)
                }
                _ => {
                    let detail = "A type is written like \"string\" or [\"list\", \"string\"].";
                    return Err(Diagnostic::error("Invalid type", detail).at(json.span));
                }
            },
        )
    }
}

/// As a constraint: `list(string)`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_dynamic() {
            "any"
        } else {
            self.keyword()
        })?;
        match self {
            Type::Tuple(elements) => {
                write!(
                    f,
                    "([{}])",
                    elements
                        .iter()
                        .map(Type::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Type::Object(attributes) => {
                f.write_str("({")?;
                for (at, (name, ty)) in attributes.iter().enumerate() {
                    let name = if is_identifier(name) {
                        name.to_string()
                    } else {
                        quote(name)
                    };
                    write!(f, "{} {name} = {ty}", if at > 0 { "," } else { "" })?;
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

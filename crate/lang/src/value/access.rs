//! Reads part of a value, as `.name` and `[key]` do, and explains why that fails.

use super::{Data, Flags, Kind, Value};
use crate::{Diagnostic, Type, quote};

/// Why a part could not be read. `try` often discards the error, so the message is written
/// separately.
#[derive(Clone, Copy, Debug)]
pub(crate) enum AccessError {
    NullContainer,
    WrongContainer,
    WrongKey,
    Absent,
}

/// How a container takes `[key]`.
struct Indexing {
    key_type: Type,
    /// This is `None` for a tuple or an object, whose parts differ in type.
    element_type: Option<Type>,
}

impl Value {
    /// Reads `.name` as an expression does. The result gets the container's marks and origins.
    pub fn attribute(&self, name: &str) -> Result<Value, Diagnostic> {
        self.try_attribute(name)
            .map_err(|error| error.explain_attribute(self, name))
    }

    /// Reads `[key]` as an expression does.
    pub fn index(&self, key: &Value) -> Result<Value, Diagnostic> {
        self.try_index(key)
            .map_err(|error| error.explain_index(self, key))
    }

    /// The stored entry of this name, or else the attribute that an open object supplies.
    pub(crate) fn member(&self, name: &str) -> Option<Value> {
        self.get(name)
            .cloned()
            .or_else(|| self.rest().map(|rest| rest.attribute(name)))
    }

    pub(crate) fn try_attribute(&self, name: &str) -> Result<Value, AccessError> {
        let found = match &self.data {
            // An ordinary object has just the attributes that were written down, so a missing one
            // is an error even if a made-up value chose the object.
            Data::Mapping(mapping) if mapping.kind == Kind::Mixed => {
                return self
                    .get(name)
                    .map(|member| member.clone().inherit(self))
                    .ok_or(AccessError::Absent);
            }
            Data::Mapping(_) => self
                .member(name)
                .map(|member| member.inherit(self))
                .ok_or(AccessError::Absent),
            Data::Unknown(unknown) => match &unknown.ty {
                Type::Dynamic => Ok(self.clone()),
                Type::Map(element) => Ok(self.unknown_part((**element).clone())),
                ty @ Type::Object(_) => ty
                    .attribute(name)
                    .map(|ty| self.unknown_part(ty.clone()))
                    .ok_or(AccessError::Absent),
                _ => Err(AccessError::WrongContainer),
            },
            Data::Null(_) => Err(AccessError::NullContainer),
            _ => Err(AccessError::WrongContainer),
        };

        // The real value might have had the attribute.
        match found {
            Err(_) if self.is_made_up() => Ok(Value::made_up_from(name, [self])),
            found => found,
        }
    }

    pub(crate) fn try_index(&self, key: &Value) -> Result<Value, AccessError> {
        let error = match self.find_element(key) {
            Ok(found) => return Ok(found),
            Err(error) => error,
        };

        // With the real key or the real collection, the element might have been there.
        let is_object = self.entries().is_some() && self.kind() == Some(&Kind::Mixed);
        let is_guess = key.is_made_up() || (self.is_made_up() && !is_object);
        if !is_guess {
            Err(error)
        } else if key.is_known() {
            Ok(Value::made_up_from("element", [self, key]))
        } else {
            Ok(Value::unknown_from(Type::Dynamic, [self, key]))
        }
    }

    fn find_element(&self, key: &Value) -> Result<Value, AccessError> {
        if self.is_null() {
            return Err(AccessError::NullContainer);
        }
        if key.is_null() {
            return Err(AccessError::WrongKey);
        }
        if key.is_untyped_unknown() {
            return Ok(Value::unknown_from(Type::Dynamic, [key, self]).inherit(self));
        }
        if self.is_untyped_unknown() {
            return Ok(self.clone().inherit(key));
        }

        let Indexing {
            key_type,
            element_type,
        } = self.indexing()?;
        let mut key = key.convert(&key_type).map_err(|_| AccessError::WrongKey)?;

        // In Terraform, a sensitive key does not make the result sensitive if it names an attribute
        // of an object, or if the container is unknown.
        let is_object = matches!(key_type, Type::String) && element_type.is_none();
        if is_object || !self.is_known() {
            key = key.without_own(Flags::SECRECY);
        }

        let found = if !key.is_known() {
            Value::unknown_from(element_type.unwrap_or(Type::Dynamic), [&key, self]).inherit(self)
        } else if let Some(name) = key.as_str() {
            self.try_attribute(name)?
        } else {
            self.element_at(&key, element_type)?
        };
        Ok(found.inherit(&key))
    }

    fn indexing(&self) -> Result<Indexing, AccessError> {
        let (key_type, element_type) = match self.kind() {
            // Building the type of a large tuple or object would be slow, and is not needed.
            Some(Kind::Mixed) if self.elements().is_some() => (Type::Number, None),
            Some(Kind::Mixed | Kind::Open(_)) => (Type::String, None),
            _ => match self.ty() {
                Type::List(element) => (Type::Number, Some(Type::clone(&element))),
                Type::Map(element) => (Type::String, Some(Type::clone(&element))),
                Type::Tuple(_) => (Type::Number, None),
                Type::Object(_) => (Type::String, None),
                _ => return Err(AccessError::WrongContainer),
            },
        };

        Ok(Indexing {
            key_type,
            element_type,
        })
    }

    /// The element of a list or a tuple at a known index. The list or tuple may be unknown.
    fn element_at(&self, key: &Value, element_type: Option<Type>) -> Result<Value, AccessError> {
        let index = key.as_i64().and_then(|index| usize::try_from(index).ok());

        let found = match (self.elements(), element_type) {
            (Some(elements), _) => index
                .and_then(|index| elements.get(index))
                .map(|element| element.clone().inherit(self)),
            (None, Some(ty)) => Some(self.unknown_part(ty)),
            (None, None) => index
                .and_then(|index| self.ty().parts().nth(index).cloned())
                .map(|ty| self.unknown_part(ty)),
        };
        found.ok_or(AccessError::Absent)
    }
}

impl AccessError {
    pub fn explain_attribute(self, container: &Value, name: &str) -> Diagnostic {
        let unsupported = |detail: String| Diagnostic::error("Unsupported attribute", detail);
        match self {
            AccessError::NullContainer => {
                let detail = format!(
                    "This value is null, so it has no attribute {}.",
                    quote(name)
                );
                Diagnostic::error("Attempt to get attribute from null value", detail)
            }
            AccessError::Absent if matches!(container.kind(), Some(Kind::Uniform(_))) => {
                let detail = format!("This map has no element with the key {}.", quote(name));
                suggest_entry(
                    Diagnostic::error("Missing map element", detail),
                    container,
                    name,
                )
            }
            AccessError::Absent => suggest_entry(
                unsupported(format!("This object has no attribute {}.", quote(name))),
                container,
                name,
            ),
            _ => {
                let error = unsupported(format!(
                    "This value is {}, which has no attributes.",
                    container.describe()
                ));
                if container
                    .children()
                    .next()
                    .is_some_and(|first| first.member(name).is_some())
                {
                    error.hint(format!(
                        "Write [0].{name} for one element, or [*].{name} for all of them."
                    ))
                } else {
                    error
                }
            }
        }
    }

    pub fn explain_index(self, container: &Value, key: &Value) -> Diagnostic {
        let invalid = |detail: String| Diagnostic::error("Invalid index", detail);
        let what = container.describe();
        match (self, container.elements()) {
            (AccessError::NullContainer, _) => Diagnostic::error(
                "Attempt to index null value",
                "This value is null, so it has no elements.",
            ),
            (AccessError::WrongContainer, Some(_)) => {
                invalid("The elements of a set have no index or key.".to_owned())
                    .hint("Use a for expression, or tolist(…) to number them.")
            }
            (AccessError::WrongContainer, _) => {
                invalid(format!("This value is {what}, which has no elements."))
            }
            (AccessError::WrongKey, _) => invalid(format!(
                "This value is {what}, and {} is no key of one.",
                key.describe_briefly()
            )),
            (AccessError::Absent, Some([])) => invalid(format!(
                "There is no element {}: the list is empty.",
                key.describe_briefly()
            )),
            (AccessError::Absent, Some(elements)) => invalid(format!(
                "There is no element {}: the last is {}.",
                key.describe_briefly(),
                elements.len() - 1
            )),
            (AccessError::Absent, None) => {
                let error = invalid(format!(
                    "This value is {what} with no key {}.",
                    key.describe_briefly()
                ));
                suggest_entry(
                    error,
                    container,
                    key.as_str()
                        .filter(|_| !key.is_sensitive())
                        .unwrap_or_default(),
                )
            }
        }
    }
}

/// Suggests a similar name from the container, unless its names are sensitive.
fn suggest_entry(error: Diagnostic, container: &Value, name: &str) -> Diagnostic {
    const CANDIDATES: usize = 500;
    let entries = container
        .entries()
        .filter(|_| !container.is_sensitive())
        .unwrap_or_default();
    error.suggest(
        name,
        entries.iter().take(CANDIDATES).map(|(name, _)| &**name),
    )
}

//! `.name` and `[key]`.

use super::{Data, Flags, Kind, Value};
use crate::{Diagnostic, Type, quote};

/// Why a part could not be read. It becomes a message only if somebody will see it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Miss {
    NullContainer,
    WrongContainer,
    WrongKey,
    Absent,
}

impl Value {
    /// `.name` as an expression reads it: with the container's marks and origin, and the rest of an
    /// open object.
    pub fn attribute(&self, name: &str) -> Result<Value, Diagnostic> {
        self.try_attribute(name)
            .map_err(|miss| miss.of_attribute(self, name))
    }

    /// `[key]` as an expression reads it.
    pub fn index(&self, key: &Value) -> Result<Value, Diagnostic> {
        self.try_index(key).map_err(|miss| miss.of_index(self, key))
    }

    /// A stored entry, or what the rest of an open object has under that name.
    pub(crate) fn member(&self, name: &str) -> Option<Value> {
        self.get(name)
            .cloned()
            .or_else(|| self.rest().map(|rest| rest.attribute(name)))
    }

    pub(crate) fn try_attribute(&self, name: &str) -> Result<Value, Miss> {
        let found = match &self.data {
            // The attributes of an object were written down, even if a guess chose it.
            Data::Mapping(mapping) if mapping.kind == Kind::Mixed => {
                return self
                    .get(name)
                    .map(|member| member.clone().inherit(self))
                    .ok_or(Miss::Absent);
            }
            Data::Mapping(_) => self
                .member(name)
                .map(|member| member.inherit(self))
                .ok_or(Miss::Absent),
            Data::Unknown(unknown) => match &unknown.ty {
                Type::Dynamic => Ok(self.clone()),
                Type::Map(element) => Ok(self.unknown_part((**element).clone())),
                ty @ Type::Object(_) => ty
                    .attribute(name)
                    .map(|ty| self.unknown_part(ty.clone()))
                    .ok_or(Miss::Absent),
                _ => Err(Miss::WrongContainer),
            },
            Data::Null(_) => Err(Miss::NullContainer),
            _ => Err(Miss::WrongContainer),
        };
        found.or_else(|miss| {
            if self.is_made_up() {
                Ok(Value::made_up_from(name, [self]))
            } else {
                Err(miss)
            }
        })
    }

    pub(crate) fn try_index(&self, key: &Value) -> Result<Value, Miss> {
        let is_object = self.entries().is_some() && self.kind() == Some(&Kind::Mixed);
        self.find(key).or_else(
            |miss| match key.is_made_up() || (self.is_made_up() && !is_object) {
                true if key.is_known() => Ok(Value::made_up_from("element", [self, key])),
                true => Ok(Value::unknown_from(Type::Dynamic, [self, key])),
                false => Err(miss),
            },
        )
    }

    fn find(&self, key: &Value) -> Result<Value, Miss> {
        let (by_number, element) = match (&self.data, self.kind()) {
            (Data::Null(_), _) => return Err(Miss::NullContainer),
            _ if key.is_null() => return Err(Miss::WrongKey),
            _ if key.is_untyped_unknown() => {
                return Ok(Value::unknown_from(Type::Dynamic, [key, self]).inherit(self));
            }
            (_, Some(Kind::Mixed | Kind::Open(_))) => (self.elements().is_some(), None),
            _ => match self.ty() {
                Type::Dynamic if !self.is_known() => return Ok(self.clone().inherit(key)),
                Type::List(element) => (true, Some(element)),
                Type::Map(element) => (false, Some(element)),
                Type::Tuple(_) => (true, None),
                Type::Object(_) => (false, None),
                _ => return Err(Miss::WrongContainer),
            },
        };
        let key = key
            .convert(if by_number {
                &Type::Number
            } else {
                &Type::String
            })
            .map_err(|_| Miss::WrongKey)?;
        // Terraform lets the name of an object's attribute, or a key of an unknown, be secret
        // without the result being so.
        let key = if self.is_known() && (by_number || element.is_some()) {
            key
        } else {
            key.without_own(Flags::SECRECY)
        };
        if !key.is_known() {
            let ty = element.map_or(Type::Dynamic, |element| (*element).clone());
            return Ok(Value::unknown_from(ty, [&key, self])
                .inherit(self)
                .inherit(&key));
        }
        let position = || {
            key.as_i64()
                .and_then(|at| usize::try_from(at).ok())
                .ok_or(Miss::Absent)
        };
        let found = match (key.as_str(), self.elements(), element) {
            (Some(name), ..) => self.try_attribute(name)?,
            (_, Some(elements), _) => elements
                .get(position()?)
                .ok_or(Miss::Absent)?
                .clone()
                .inherit(self),
            (_, _, Some(element)) => self.unknown_part((*element).clone()),
            _ => self.unknown_part(
                self.ty()
                    .parts()
                    .nth(position()?)
                    .ok_or(Miss::Absent)?
                    .clone(),
            ),
        };
        Ok(found.inherit(&key))
    }
}

impl Miss {
    pub fn of_attribute(self, container: &Value, name: &str) -> Diagnostic {
        let unsupported = |detail: String| Diagnostic::error("Unsupported attribute", detail);
        match self {
            Miss::NullContainer => {
                let detail = format!(
                    "This value is null, so it has no attribute {}.",
                    quote(name)
                );
                Diagnostic::error("Attempt to get attribute from null value", detail)
            }
            Miss::Absent if matches!(container.kind(), Some(Kind::Uniform(_))) => {
                let detail = format!("This map has no element with the key {}.", quote(name));
                suggest_entry(
                    Diagnostic::error("Missing map element", detail),
                    container,
                    name,
                )
            }
            Miss::Absent => suggest_entry(
                unsupported(format!("This object has no attribute {}.", quote(name))),
                container,
                name,
            ),
            _ => {
                let error = unsupported(format!(
                    "This value is {}, which has no attributes.",
                    container.describe()
                ));
                match container
                    .children()
                    .next()
                    .is_some_and(|first| first.member(name).is_some())
                {
                    true => error.hint(format!(
                        "Write [0].{name} for one element, or [*].{name} for all of them."
                    )),
                    false => error,
                }
            }
        }
    }

    pub fn of_index(self, container: &Value, key: &Value) -> Diagnostic {
        let invalid = |detail: String| Diagnostic::error("Invalid index", detail);
        let what = container.describe();
        match (self, container.elements()) {
            (Miss::NullContainer, _) => Diagnostic::error(
                "Attempt to index null value",
                "This value is null, so it has no elements.",
            ),
            (Miss::WrongContainer, Some(_)) => {
                invalid("The elements of a set have no index or key.".to_owned())
                    .hint("Use a for expression, or tolist(…) to number them.")
            }
            (Miss::WrongContainer, _) => {
                invalid(format!("This value is {what}, which has no elements."))
            }
            (Miss::WrongKey, _) => invalid(format!(
                "This value is {what}, and {} is no key of one.",
                key.brief()
            )),
            (Miss::Absent, Some([])) => invalid(format!(
                "There is no element {}: the list is empty.",
                key.brief()
            )),
            (Miss::Absent, Some(elements)) => invalid(format!(
                "There is no element {}: the last is {}.",
                key.brief(),
                elements.len() - 1
            )),
            (Miss::Absent, None) => {
                let error = invalid(format!("This value is {what} with no key {}.", key.brief()));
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

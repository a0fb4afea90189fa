//! The arguments, attributes and nested blocks of a type.

use std::rc::Rc;

use planground_lang::{Shape, Type, Value, sort::compare_names};
use serde::Deserialize;

use crate::{Effect, Facts, template::Format};

/// The fields of a type, or of one of its nested blocks.
#[derive(Default)]
pub struct Block {
    /// They are sorted by name.
    fields: Vec<Field>,
    /// The positions of the fields that the provider gives a value when they are left out.
    filled: Vec<usize>,
    /// The positions of the fields that have a format, each after those that its format uses.
    formatted: Vec<usize>,
}

/// An attribute, or a type of nested block.
#[derive(Clone)]
pub struct Field {
    pub name: Rc<str>,
    pub contents: Contents,
    pub is_required: bool,
    pub is_optional: bool,
    pub is_computed: bool,
    pub is_sensitive: bool,
    pub is_write_only: bool,
    pub facts: Facts,
}

#[derive(Clone)]
pub enum Contents {
    Value(Type),
    Nested(Nested),
}

#[derive(Clone)]
pub struct Nested {
    pub nesting: Nesting,
    pub syntax: Syntax,
    pub block: Rc<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nesting {
    Single,
    List,
    Set,
}

/// How a nested field is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    Block,
    Attribute,
    Either,
}

impl Block {
    pub fn new(mut fields: Vec<Field>) -> Block {
        fields.sort_by(|a, b| compare_names(&a.name, &b.name));
        let filled = (0..fields.len()).filter(|position| fields[*position].facts.fills_in());

        // Many formats use the id, but an id may also be the ARN.
        let format_at = |position: usize| fields[position].facts.format();
        let mut formatted: Vec<usize> = (0..fields.len())
            .filter(|it| format_at(*it).is_some())
            .collect();
        formatted.sort_by_key(|position| {
            let uses = |name| format_at(*position).is_some_and(|format| format.uses(name));
            (uses("id"), uses("arn"))
        });

        Block {
            formatted,
            filled: filled.collect(),
            fields,
        }
    }

    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        let position = self
            .fields
            .binary_search_by(|field| compare_names(&field.name, name));
        Some(&self.fields[position.ok()?])
    }

    /// The fields that a configuration can set.
    pub fn arguments(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.is_argument())
    }

    /// Follows the names through nested blocks.
    pub fn field_at<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Option<&Field> {
        let mut names = names.into_iter();
        let first = self.field(names.next()?)?;
        names.try_fold(first, |field, name| field.nested()?.block.field(name))
    }

    pub(crate) fn filled_fields(&self) -> impl Iterator<Item = &Field> {
        self.filled.iter().map(|position| &self.fields[*position])
    }

    pub(crate) fn formatted_fields(&self) -> impl Iterator<Item = (&Field, &Format)> {
        let fields = self
            .formatted
            .iter()
            .map(|position| &self.fields[*position]);
        fields.filter_map(|field| Some((field, field.facts.format()?)))
    }

    /// Gives the attributes of a stored object their types and their sensitive marks, which a state
    /// file does not keep.
    pub fn restore(&self, object: &Value) -> Value {
        self.map_values(object, &|ty, value| {
            let is_as_stored = ty.is_primitive() || value.contains_made_up();
            let converted = (!is_as_stored).then(|| value.convert(ty).ok());
            converted.flatten().unwrap_or_else(|| value.clone())
        })
    }

    /// Gives the attributes of an object their sensitive marks.
    pub fn mark(&self, object: &Value) -> Value {
        self.map_values(object, &|_, value| value.clone())
    }

    /// Changes the value of each attribute at any depth, and marks those that are sensitive.
    fn map_values(&self, object: &Value, change: &dyn Fn(&Type, &Value) -> Value) -> Value {
        let mut names = object.entries().unwrap_or_default().iter();
        object.map_children(&mut |value| {
            let Some(field) = names.next().and_then(|(name, _)| self.field(name)) else {
                return value.clone();
            };
            field.mark(match &field.contents {
                Contents::Value(ty) => change(ty, value),
                Contents::Nested(nested) if value.entries().is_some() => {
                    nested.block.map_values(value, change)
                }
                Contents::Nested(nested) => {
                    value.map_children(&mut |inner| nested.block.map_values(inner, change))
                }
            })
        })
    }

    /// Converts an object that is written as a value in place of a block.
    fn convert(&self, object: &Value) -> Result<Value, String> {
        if !object.is_known() || object.is_made_up() {
            return Ok(object.clone());
        }
        let entries = object.entries().ok_or("an object is required")?;

        let mut converted = Vec::with_capacity(entries.len());
        for (name, value) in entries.iter().filter(|(_, value)| !value.is_null()) {
            match self.field(name) {
                Some(field) if field.is_write_only => {}
                Some(field) => converted.push((name.clone(), field.convert(value)?)),
                None => converted.push((name.clone(), value.clone())),
            }
        }
        Ok(Value::object(converted).inherit(object))
    }
}

impl Field {
    /// A field that is neither an argument nor computed, and of which no facts are known.
    pub(crate) fn new(name: &str, contents: Contents) -> Field {
        Field {
            name: name.into(),
            contents,
            is_required: false,
            is_optional: false,
            is_computed: false,
            is_sensitive: false,
            is_write_only: false,
            facts: Facts::default(),
        }
    }

    pub fn is_argument(&self) -> bool {
        self.is_required || self.is_optional
    }

    pub fn nested(&self) -> Option<&Nested> {
        match &self.contents {
            Contents::Nested(nested) => Some(nested),
            Contents::Value(_) => None,
        }
    }

    /// The type of the value. That of a nested field is dynamic, because its objects are open.
    pub fn ty(&self) -> &Type {
        match &self.contents {
            Contents::Value(ty) => ty,
            Contents::Nested(_) => &Type::Dynamic,
        }
    }

    /// Whether it may be written as `name { … }`.
    pub fn takes_blocks(&self) -> bool {
        self.nested()
            .is_some_and(|nested| nested.syntax != Syntax::Attribute)
    }

    /// Whether it may be written as `name = …`.
    pub fn takes_value(&self) -> bool {
        self.nested()
            .is_none_or(|nested| nested.syntax != Syntax::Block)
    }

    /// Converts a configured value to the field's type. An error is a clause that says what is
    /// required.
    pub fn convert(&self, value: &Value) -> Result<Value, String> {
        let converted = match &self.contents {
            // Converting would make up another value, which would differ from one stored earlier.
            _ if value.is_made_up() && value.ty() == Type::Dynamic => value.clone(),
            Contents::Value(ty) => value.convert(ty)?,
            Contents::Nested(_) if value.is_null() || !value.is_known() => value.clone(),
            Contents::Nested(nested) if nested.nesting == Nesting::Single => {
                nested.block.convert(value)?
            }
            Contents::Nested(nested) => {
                let elements = value.elements().ok_or("a list of objects is required")?;
                let converted = elements.iter().map(|object| nested.block.convert(object));
                Value::tuple(converted.collect::<Result<_, _>>()?).inherit(value)
            }
        };
        Ok(self.mark(converted))
    }

    /// Whether planning has to go through this value: to convert its elements, or to parse its text.
    /// Any other value is only compared.
    pub fn is_costly(&self, value: &Value) -> bool {
        value.as_str().is_none() || !self.facts.same.is_empty()
    }

    /// Whether the value is sensitive, or is written as one value with a sensitive part in it.
    pub fn holds_secret(&self) -> bool {
        let mut inner = self
            .nested()
            .into_iter()
            .flat_map(|nested| nested.block.fields());
        self.is_sensitive
            || self.is_write_only
            || (self.takes_value() && inner.any(Field::holds_secret))
    }

    /// Marks a value as sensitive if the schema says that it is.
    pub fn mark(&self, value: Value) -> Value {
        if self.is_sensitive && !value.is_null() {
            value.sensitive()
        } else {
            value
        }
    }

    /// Whether the field is known to stay empty when it is left out. Otherwise the provider may fill
    /// it in, or has a default that nobody has probed.
    pub(crate) fn stays_empty(&self) -> bool {
        let is_probed = match &self.contents {
            Contents::Value(_) => self.facts.change.is_some() || self.is_write_only,
            Contents::Nested(_) => {
                self.facts.set.is_some() && self.facts.unset != Some(Effect::None)
            }
        };
        self.is_optional && !self.is_computed && is_probed
    }
}

impl Shape for Block {
    fn absent_attribute(&self, name: &str, stand_in: Value) -> Value {
        let Some(field) = self.field(name) else {
            return stand_in;
        };

        let is_list_of_blocks =
            |nested: &Nested| nested.syntax == Syntax::Block && nested.nesting != Nesting::Single;
        if !field.stays_empty() {
            field.mark(stand_in.convert(field.ty()).unwrap_or(stand_in))
        } else if field.nested().is_some_and(is_list_of_blocks) {
            Value::tuple(Vec::new())
        } else {
            Value::null_of(field.ty().clone())
        }
    }
}

/// The objects of a nested field, whether it holds one or a list of them.
pub(crate) fn objects_in(value: &Value) -> &[Value] {
    match value.entries() {
        Some(_) => std::slice::from_ref(value),
        None => value.elements().unwrap_or_default(),
    }
}

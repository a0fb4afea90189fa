//! The questions that the planner asks about a type of resource or data source.

use std::{fmt, rc::Rc};

use planground_lang::{OriginId, Value};

use crate::Block;

/// The provider and version that a type's facts are from.
#[derive(Debug)]
pub struct Release {
    /// The last part of the provider's source, such as `aws`.
    pub name: Rc<str>,
    /// A schema that the user gives does not tell its version.
    pub version: Option<Rc<str>>,
}

impl fmt::Display for Release {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(out, "{} {version}", self.name),
            None => out.write_str(&self.name),
        }
    }
}

pub type Attributes = Vec<(Rc<str>, Value)>;

pub trait ResourceType {
    fn schema(&self) -> &Rc<Block>;

    /// The provider release that the type is known from. A built-in type has none.
    fn release(&self) -> Option<&Rc<Release>>;

    /// Whether the type is known so exactly that a mistake in its use is an error. For any other it
    /// is a warning, since the user may have another version of the provider.
    fn is_exact(&self) -> bool {
        self.release().is_none()
    }

    /// Checks what the schema cannot say about an argument's value. The error is a sentence.
    fn check_value(&self, _name: &str, _value: &Value) -> Result<(), String> {
        Ok(())
    }

    /// Checks what the schema cannot say about which arguments are set. The error is a sentence.
    fn check_presence(&self, _is_set: &dyn Fn(&str) -> bool) -> Result<(), String> {
        Ok(())
    }

    /// The object as it is planned while it is still to be created or read.
    fn planned(&self, request: &Request<'_>) -> Value;

    /// The object just after it has been created or read. `provided` are attributes that the
    /// scenario gives.
    fn created(&self, request: &Request<'_>, creation: Creation, provided: Attributes) -> Value;

    /// Compares the arguments with a stored object. `applied` is `None` while planning, and says
    /// when the update takes place during the apply.
    fn update(
        &self,
        stored: Stored<'_>,
        request: &Request<'_>,
        applied: Option<Creation>,
    ) -> Update;

    /// What importing an object with this id gives.
    fn import(&self, _id: &Value) -> Import {
        Import::Unknown
    }

    /// The attributes of an object of another type that is moved to this one, or `None` if it
    /// cannot be.
    fn adopt(&self, _type_name: &str, _attributes: &Value) -> Option<Value> {
        None
    }

    /// An argument, and an attribute that repeats it without its sensitive mark.
    fn unmarked_copy(&self) -> Option<(&'static str, &'static str)> {
        None
    }
}

/// The instance that a question is about.
pub struct Request<'a> {
    /// The arguments, already converted to the schema's types.
    pub arguments: &'a Value,
    /// Gives the arguments of the instance's `provider` block.
    pub provider_arguments: &'a dyn Fn() -> Value,
    /// Unknown and made-up attributes remember this, so that a message can name the instance that
    /// they came from.
    pub instance: OriginId,
}

/// What the generated values of a new object, such as its id, are derived from.
#[derive(Clone, Copy)]
pub struct Creation {
    pub seed: u64,
    /// When the object is created or read, in seconds since 1970.
    pub time: i64,
}

/// An object in a state.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub attributes: &'a Value,
    /// Its made-up attributes are derived from this.
    pub seed: u64,
    pub writer: Writer,
}

/// Who stored an object, which decides what can be expected of its attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// It has every attribute, and their values are real.
    RealProvider,
    /// It has the arguments, the defaults and a few made-up attributes.
    SimulationWithSchema,
    /// It has no defaults, and its made-up attributes have no types. It has to stay so, because
    /// other objects have stored those very values.
    SimulationWithoutSchema,
}

pub struct Update {
    /// The object as it is if it is kept.
    pub object: Value,
    /// What has changed, in the order of the arguments' names.
    pub parts: Vec<ChangedPart>,
}

/// An argument, or an argument within nested blocks, that has changed.
#[derive(Clone, Debug)]
pub struct ChangedPart {
    pub argument: Rc<str>,
    /// The way from the argument to the part.
    pub path: Vec<PathStep>,
    /// Whether the new value is not known yet.
    pub is_unknown: bool,
    /// Whether the change replaces the object, if that is known.
    pub replaces: Option<bool>,
    /// Whether it is only assumed to be a change, because the simulation does not know which value
    /// the cloud had chosen.
    pub is_assumed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    Name(Rc<str>),
    Index(usize),
}

pub enum Import {
    Unsupported,
    Gives(Value),
    /// Only the real cloud could tell.
    Unknown,
}

//! The names of modules, resources, instances and providers.

pub(crate) mod index;
mod provider;
mod target;
pub(crate) mod targets;

use std::{
    cmp::Ordering,
    fmt::{self, Display},
    rc::Rc,
};

use planground_lang::{Quoted, Value, sort::compare_names};

pub use provider::ProviderAddress;
pub(crate) use provider::full_source;
pub use target::Target;

/// What tells the instances of one resource or module call apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    #[default]
    None,
    Index(u32),
    Name(Rc<str>),
}

impl Key {
    /// The key that a known string or whole number stands for.
    pub(crate) fn from_value(value: &Value) -> Option<Key> {
        match value.as_rc_str() {
            Some(name) => Some(Key::Name(name.clone())),
            None => u32::try_from(value.as_i64()?).ok().map(Key::Index),
        }
    }

    pub(crate) fn to_value(&self) -> Option<Value> {
        match self {
            Key::None => None,
            Key::Index(index) => Some(Value::int(i64::from(*index))),
            Key::Name(name) => Some(Value::string(name.clone())),
        }
    }
}

impl Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Key::None => Ok(()),
            Key::Index(index) => write!(out, "[{index}]"),
            Key::Name(name) => write!(out, "[{}]", Quoted(name)),
        }
    }
}

/// One `module.name[key]` of an address.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleStep {
    pub name: Rc<str>,
    pub key: Key,
}

/// A module instance. The root module has no steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(Rc<[ModuleStep]>);

impl ModulePath {
    pub fn steps(&self) -> &[ModuleStep] {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn child(&self, name: Rc<str>, key: Key) -> ModulePath {
        self.0
            .iter()
            .cloned()
            .chain([ModuleStep { name, key }])
            .collect()
    }

    /// The same path with no keys: the module as the configuration names it.
    pub fn without_keys(&self) -> ModulePath {
        self.0
            .iter()
            .map(|step| ModuleStep {
                name: step.name.clone(),
                key: Key::None,
            })
            .collect()
    }

    /// `module.a.module.b.name`, or just the name in the root module.
    pub fn qualify(&self, name: impl Display) -> String {
        if self.is_root() {
            name.to_string()
        } else {
            format!("{self}.{name}")
        }
    }
}

impl FromIterator<ModuleStep> for ModulePath {
    fn from_iter<Steps: IntoIterator<Item = ModuleStep>>(steps: Steps) -> Self {
        ModulePath(steps.into_iter().collect())
    }
}

impl Display for ModulePath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            write!(
                out,
                "{}module.{}{}",
                if position == 0 { "" } else { "." },
                step.name,
                step.key
            )?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Managed,
    Data,
    /// Opened and closed within one run, and never part of a plan or a state.
    Ephemeral,
}

impl Mode {
    /// The word that an address of this mode starts with.
    pub fn prefix(self) -> Option<&'static str> {
        match self {
            Mode::Managed => None,
            Mode::Data => Some("data"),
            Mode::Ephemeral => Some("ephemeral"),
        }
    }
}

/// A resource or data source within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ResourceName {
    pub mode: Mode,
    /// The type, such as `aws_instance`.
    pub kind: Rc<str>,
    pub name: Rc<str>,
}

impl Display for ResourceName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(prefix) = self.mode.prefix() {
            write!(out, "{prefix}.")?;
        }
        write!(out, "{}.{}", self.kind, self.name)
    }
}

/// One resource instance. Addresses sort segment by segment, with indices as numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub module: ModulePath,
    pub resource: Rc<ResourceName>,
    pub key: Key,
}

impl Address {
    /// The address of the block: no key on any module or on the resource.
    pub fn without_keys(&self) -> Address {
        let keyless = self.module.steps().iter().all(|step| step.key == Key::None);
        let module = if keyless {
            self.module.clone()
        } else {
            self.module.without_keys()
        };
        Address {
            module,
            resource: self.resource.clone(),
            key: Key::None,
        }
    }

    /// What follows the first `depth` module steps, as three words and two keys.
    pub fn segments_at(&self, depth: usize) -> (&str, &str, &str, &Key) {
        let ResourceName { mode, kind, name } = &*self.resource;
        match (self.module.steps().get(depth), mode.prefix()) {
            (Some(step), _) => ("module", &step.name, "", &step.key),
            (None, Some(prefix)) => (prefix, kind, name, &self.key),
            (None, None) => (kind, name, "", &self.key),
        }
    }
}

impl Ord for Address {
    fn cmp(&self, other: &Self) -> Ordering {
        if Rc::ptr_eq(&self.module.0, &other.module.0)
            && Rc::ptr_eq(&self.resource, &other.resource)
        {
            return self.key.cmp(&other.key);
        }
        let shared = self
            .module
            .steps()
            .iter()
            .zip(other.module.steps())
            .take_while(|(a, b)| a == b)
            .count();
        let depths = || self.module.steps().len().cmp(&other.module.steps().len());
        let (own, others) = (self.segments_at(shared), other.segments_at(shared));
        compare_names(own.0, others.0)
            .then_with(|| compare_names(own.1, others.1))
            .then_with(|| compare_names(own.2, others.2))
            .then_with(|| own.3.cmp(others.3))
            .then_with(depths)
    }
}

impl PartialOrd for Address {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.module.is_root() {
            write!(out, "{}.", self.module)?;
        }
        write!(out, "{}{}", self.resource, self.key)
    }
}

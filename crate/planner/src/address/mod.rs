//! The names of modules, resources, instances and providers.

pub(crate) mod index;
mod provider;
mod target;
pub(crate) mod targets;
mod text;

use std::{
    cmp::Ordering,
    fmt::{self, Display},
    ops::Range,
    rc::Rc,
};

use planground_lang::{Quoted, Value, sort::compare_names};
use planground_provider::Mode;

pub use provider::ProviderAddress;
pub(crate) use provider::{full_source, without_host};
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

    /// The position in a list that this key stands for, if it is an index.
    pub(crate) fn position(&self) -> Option<usize> {
        match self {
            Key::Index(index) => usize::try_from(*index).ok(),
            Key::None | Key::Name(_) => None,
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

/// The address of a module instance. The root module has no steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModulePath(Rc<[ModuleStep]>);

impl ModulePath {
    pub fn steps(&self) -> &[ModuleStep] {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn unless_root(&self) -> Option<&ModulePath> {
        (!self.is_root()).then_some(self)
    }

    pub(crate) fn has_keys(&self) -> bool {
        self.0.iter().any(|step| step.key != Key::None)
    }

    /// How many module calls the two paths go through together, whatever their keys.
    pub(crate) fn shared_depth(&self, other: &ModulePath) -> usize {
        let pairs = self.steps().iter().zip(other.steps());
        pairs.take_while(|(a, b)| a.name == b.name).count()
    }

    /// The positions of the items that lie in the same instances as this path of the modules that
    /// they share with it. The items must all be in instances of one module, and in address order.
    pub(crate) fn nearby<'a, Item>(
        &self,
        items: &'a [Item],
        module_of: impl Fn(&'a Item) -> &'a ModulePath,
    ) -> Range<usize> {
        let depth = items
            .first()
            .map_or(0, |first| self.shared_depth(module_of(first)));
        let compare = |item| module_of(item).steps()[..depth].cmp(&self.steps()[..depth]);

        let boundary = |tie| {
            items
                .binary_search_by(|item| compare(item).then(tie))
                .unwrap_or_else(|position| position)
        };
        boundary(Ordering::Greater)..boundary(Ordering::Less)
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
        for (position, ModuleStep { name, key }) in self.0.iter().enumerate() {
            let separator = if position == 0 { "" } else { "." };
            write!(out, "{separator}module.{name}{key}")?;
        }
        Ok(())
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
        let module = if self.module.has_keys() {
            self.module.without_keys()
        } else {
            self.module.clone()
        };
        Address {
            module,
            resource: self.resource.clone(),
            key: Key::None,
        }
    }

    pub(crate) fn with_key(&self, key: Key) -> Address {
        Address {
            module: self.module.clone(),
            resource: self.resource.clone(),
            key,
        }
    }

    /// Whether both are instances of the same block in the same module instance.
    pub(crate) fn is_sibling_of(&self, other: &Address) -> bool {
        self.resource == other.resource && self.module == other.module
    }

    /// The part of the address that follows its first `depth` module steps, in the form by which
    /// addresses are sorted: up to three words, such as `module`, `app` and nothing, and then the
    /// key.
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
        // Most comparisons are between instances of one block, which share these allocations.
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
        let (first, second, third, key) = self.segments_at(shared);
        let (other_first, other_second, other_third, other_key) = other.segments_at(shared);

        compare_names(first, other_first)
            .then_with(|| compare_names(second, other_second))
            .then_with(|| compare_names(third, other_third))
            .then_with(|| key.cmp(other_key))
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

//! Replaces the names that people chose with numbers, so that an import can be shared in public.

use std::cell::RefCell;
use std::rc::Rc;

use planground_planner::{Address, Key, ModuleStep, ResourceName};
use rustc_hash::FxHashMap;

const PUBLIC_REGISTRIES: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

/// Says how to write each name. At first it returns every name unchanged and remembers it. After
/// [`Names::into_numbered`], it returns numbers instead.
#[derive(Default)]
pub(crate) struct Names {
    replacements: RefCell<FxHashMap<Name, Rc<str>>>,
    is_numbered: bool,
}

/// The kind of thing that a name belongs to. Each kind is numbered on its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Namespace {
    Resource,
    Module,
    Key,
    Variable,
    Local,
    Output,
    Alias,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Name {
    namespace: Namespace,
    text: Rc<str>,
}

impl Names {
    /// Numbers the names that have been seen so far. The numbers sort as the names do, because the
    /// order of addresses decides which of several ready operations starts first.
    pub fn into_numbered(mut self) -> Names {
        let mut entries: Vec<_> = self.replacements.get_mut().iter_mut().collect();
        entries.sort_by_key(|(name, _)| *name);

        for group in entries.chunk_by_mut(|(a, _), (b, _)| a.namespace == b.namespace) {
            let width = group.len().to_string().len();
            for (number, (name, replacement)) in (1..).zip(group) {
                **replacement = format!("{}{number:0width$}", name.namespace.prefix()).into();
            }
        }

        self.is_numbered = true;
        self
    }

    pub fn name(&self, namespace: Namespace, text: &Rc<str>) -> Rc<str> {
        let name = Name {
            namespace,
            text: text.clone(),
        };
        // Even a name that was not seen before the numbering must not be written as it is.
        let first_replacement = || {
            if self.is_numbered {
                namespace.prefix().into()
            } else {
                text.clone()
            }
        };

        let mut replacements = self.replacements.borrow_mut();
        let replacement = replacements.entry(name).or_insert_with(first_replacement);
        replacement.clone()
    }

    pub fn key(&self, key: &Key) -> Key {
        match key {
            Key::Name(name) => Key::Name(self.name(Namespace::Key, name)),
            _ => key.clone(),
        }
    }

    /// The resource's type stays, because profiles and selectors need it.
    pub fn resource(&self, resource: &ResourceName) -> ResourceName {
        ResourceName {
            name: self.name(Namespace::Resource, &resource.name),
            ..resource.clone()
        }
    }

    pub fn address(&self, address: &Address) -> Address {
        let step = |step: &ModuleStep| ModuleStep {
            name: self.name(Namespace::Module, &step.name),
            key: self.key(&step.key),
        };
        Address {
            module: address.module.steps().iter().map(step).collect(),
            resource: Rc::new(self.resource(&address.resource)),
            key: self.key(&address.key),
        }
    }

    /// A provider's source, without the host if that is a public registry. When names are numbered,
    /// any host and owner are dropped, because they may name a company.
    pub fn provider<'a>(&self, source: &'a str) -> &'a str {
        if source.starts_with("terraform.io/builtin/") {
            source
        } else if self.is_numbered {
            source.rsplit('/').next().unwrap_or_default()
        } else {
            PUBLIC_REGISTRIES
                .iter()
                .find_map(|host| source.strip_prefix(host))
                .unwrap_or(source)
        }
    }
}

impl Namespace {
    fn prefix(self) -> &'static str {
        match self {
            Namespace::Resource => "r",
            Namespace::Module => "m",
            Namespace::Key => "k",
            Namespace::Variable => "v",
            Namespace::Local => "l",
            Namespace::Output => "o",
            Namespace::Alias => "a",
        }
    }
}

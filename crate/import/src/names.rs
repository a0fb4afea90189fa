//! Replaces the names that people chose, for sharing in public.

use std::cell::RefCell;
use std::rc::Rc;

use planground_planner::{Address, Key, ModuleStep, ResourceName};
use rustc_hash::FxHashMap;

/// What a name belongs to. Each has its own numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Namespace {
    Resource,
    Module,
    Key,
    Variable,
    Local,
    Output,
    Alias,
}

type Name = (Namespace, Rc<str>);

/// Gives each name back as it is, and remembers it, until [`Names::anonymous`] has numbered them.
#[derive(Default)]
pub(super) struct Names {
    known: RefCell<FxHashMap<Name, Rc<str>>>,
    is_anonymous: bool,
}

impl Names {
    /// Numbers the names seen so far in their order, so that instances which tie start in the order
    /// they did.
    pub fn anonymous(self) -> Names {
        let mut known = self.known.into_inner();
        let mut entries: Vec<_> = known.iter_mut().collect();
        entries.sort_by(|a, b| a.0.cmp(b.0));
        for group in entries.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
            let width = group.len().to_string().len();
            for (number, ((namespace, _), name)) in (1..).zip(group) {
                **name = format!("{}{number:0width$}", namespace.prefix()).into();
            }
        }
        Names {
            known: RefCell::new(known),
            is_anonymous: true,
        }
    }

    pub fn name(&self, namespace: Namespace, name: &Rc<str>) -> Rc<str> {
        let unseen = || {
            if self.is_anonymous {
                namespace.prefix().into()
            } else {
                name.clone()
            }
        };
        self.known
            .borrow_mut()
            .entry((namespace, name.clone()))
            .or_insert_with(unseen)
            .clone()
    }

    pub fn key(&self, key: &Key) -> Key {
        if let Key::Name(name) = key {
            Key::Name(self.name(Namespace::Key, name))
        } else {
            key.clone()
        }
    }

    /// The type stays, since profiles and selectors need it.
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

    /// A provider's source without its public registry. Its host and owner may name a company, so
    /// they go too when names are replaced.
    pub fn provider<'a>(&self, source: &'a str) -> &'a str {
        let public = ["registry.terraform.io/", "registry.opentofu.org/"];
        match public.iter().find_map(|host| source.strip_prefix(host)) {
            _ if source.starts_with("terraform.io/builtin/") => source,
            _ if self.is_anonymous => source.rsplit('/').next().unwrap_or_default(),
            short => short.unwrap_or(source),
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

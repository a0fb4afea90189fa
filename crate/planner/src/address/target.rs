//! Addresses as people write them in `-target`, in `moved` blocks and in selectors. Unlike an
//! [`Address`], such an address may stand for many instances.

use std::{
    fmt::{self, Display},
    rc::Rc,
};

use super::{
    Address, Key, Mode, ModulePath, ModuleStep, ResourceName,
    text::{read_key, read_name},
};

/// A module, a module instance, a resource or a resource instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub module: ModulePath,
    pub resource: Option<Rc<ResourceName>>,
    /// The resource's key. A module's key is on the last step of `module`.
    pub key: Key,
}

/// One of the names between the dots of an address, with the key that follows it.
pub(crate) type Segment = (Rc<str>, Key);

impl Target {
    /// Reads an address. The error is a sentence that says what to write instead.
    pub fn parse(text: &str) -> Result<Target, String> {
        let text = text.trim();
        let mut segments = Vec::new();
        let mut rest = text;
        loop {
            let (name, after_name) = read_name(rest);
            if name.is_empty() {
                return Err(
                    "A name is missing. An address looks like aws_instance.web[0] or module.app."
                        .into(),
                );
            }
            if name.bytes().all(|byte| byte.is_ascii_digit()) {
                let before = text[..text.len() - rest.len()].trim_end_matches('.');
                return Err(format!(
                    "An index goes in brackets: write {before}[{name}]{after_name}."
                ));
            }

            let (key, after_key) = read_key(after_name)?;
            segments.push((Rc::from(name), key));
            if after_key.is_empty() {
                return Target::from_segments(&segments);
            }
            rest = after_key.strip_prefix('.').ok_or_else(|| {
                format!("Expected a dot or the end of the address, but found {after_key}.")
            })?;
        }
    }

    /// The error is a sentence that says what to write instead.
    pub(crate) fn from_segments(mut segments: &[Segment]) -> Result<Target, String> {
        let mut steps = Vec::new();
        while let [(word, Key::None), (name, key), rest @ ..] = segments
            && &**word == "module"
        {
            steps.push(ModuleStep {
                name: name.clone(),
                key: key.clone(),
            });
            segments = rest;
        }
        let module: ModulePath = steps.into_iter().collect();

        let (mode, segments) = match segments {
            [] if !module.is_root() => return Ok(Target::of_module(module)),
            [(word, Key::None), rest @ ..] if &**word == "data" => (Mode::Data, rest),
            [(word, Key::None), rest @ ..] if &**word == "ephemeral" => (Mode::Ephemeral, rest),
            _ => (Mode::Managed, segments),
        };
        match segments {
            [(kind, Key::None), (name, key)] => {
                let resource = ResourceName {
                    mode,
                    kind: kind.clone(),
                    name: name.clone(),
                };
                Ok(Target {
                    module,
                    resource: Some(Rc::new(resource)),
                    key: key.clone(),
                })
            }
            [_, _, (extra, _), ..] => Err(format!(
                "An address ends at the resource or its key: remove .{extra}."
            )),
            _ => Err(
                "A resource address has a type and a name, as in aws_instance.web or \
                 data.aws_ami.linux."
                    .into(),
            ),
        }
    }

    pub(crate) fn of_module(module: ModulePath) -> Target {
        Target {
            module,
            resource: None,
            key: Key::None,
        }
    }

    /// The module instance around a resource instance that is `depth` calls down from the root.
    pub fn module_around(instance: &Address, depth: usize) -> Target {
        Target::of_module(
            instance
                .module
                .steps()
                .iter()
                .take(depth)
                .cloned()
                .collect(),
        )
    }

    /// The single instance that this names, unless it names a module.
    pub fn instance(&self) -> Option<Address> {
        Some(Address {
            module: self.module.clone(),
            resource: self.resource.clone()?,
            key: self.key.clone(),
        })
    }

    /// The mode of the resource that this names, unless it names a module.
    pub(crate) fn mode(&self) -> Option<Mode> {
        self.resource.as_ref().map(|resource| resource.mode)
    }

    /// Whether the resource or any of the modules has a key.
    pub(crate) fn has_keys(&self) -> bool {
        self.key != Key::None || self.module.has_keys()
    }

    /// Turns an address that is written inside `module` into one that starts at the root module.
    pub(crate) fn within(&self, module: &ModulePath) -> Target {
        let steps = module.steps().iter().chain(self.module.steps());
        Target {
            module: steps.cloned().collect(),
            ..self.clone()
        }
    }

    /// Whether `-target` with this address covers the instance. Only the last key may be left out.
    pub fn contains(&self, address: &Address) -> bool {
        let is_last = |depth| self.resource.is_none() && depth + 1 == self.module.steps().len();
        self.matches(address, is_last)
    }

    /// Like [`Target::contains`], but any module written without a key stands for all its
    /// instances.
    pub fn selects(&self, address: &Address) -> bool {
        self.matches(address, |_| true)
    }

    /// Whether this names the block or a module around it, whatever the keys.
    pub fn names_block(&self, module: &ModulePath, resource: &ResourceName) -> bool {
        let depth = self.module.steps().len();
        if self.module.shared_depth(module) < depth {
            return false;
        }

        match &self.resource {
            Some(name) => **name == *resource && depth == module.steps().len(),
            None => true,
        }
    }

    /// `may_omit_key` tells whether the module at a depth stands for all its instances if it has no
    /// key.
    fn matches(&self, address: &Address, may_omit_key: impl Fn(usize) -> bool) -> bool {
        let mut steps = self
            .module
            .steps()
            .iter()
            .zip(address.module.steps())
            .enumerate();

        self.names_block(&address.module, &address.resource)
            && (self.key == Key::None || self.key == address.key)
            && steps.all(|(depth, (wanted, found))| {
                wanted.key == found.key || (wanted.key == Key::None && may_omit_key(depth))
            })
    }
}

impl From<&Address> for Target {
    fn from(address: &Address) -> Target {
        Target {
            module: address.module.clone(),
            resource: Some(address.resource.clone()),
            key: address.key.clone(),
        }
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.instance() {
            Some(address) => address.fmt(out),
            None => self.module.fmt(out),
        }
    }
}

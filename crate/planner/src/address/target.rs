//! Addresses as people write them: in `-target`, in `moved` and in selectors.

use std::{
    fmt::{self, Display},
    rc::Rc,
};

use super::{Address, Key, Mode, ModulePath, ModuleStep, ResourceName};

/// A module, a module instance, a resource or a resource instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub module: ModulePath,
    pub resource: Option<Rc<ResourceName>>,
    /// The resource's key. A module's is on its last step.
    pub key: Key,
}

/// A name with the key that follows it, if any.
pub(crate) type Segment = (Rc<str>, Key);

impl Target {
    /// Reads an address. The error is a sentence that says what to write instead.
    pub fn parse(text: &str) -> Result<Target, String> {
        let mut segments = Vec::new();
        let mut rest = text.trim();
        loop {
            let (name, after) = read_name(rest);
            if !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit()) {
                let before = text
                    .trim()
                    .strip_suffix(rest)
                    .unwrap_or_default()
                    .trim_end_matches('.');
                return Err(format!(
                    "An index goes in brackets: write {before}[{name}]{after}."
                ));
            }
            if name.is_empty() {
                return Err(
                    "A name is missing. An address looks like aws_instance.web[0] or module.app."
                        .into(),
                );
            }
            let (key, after) = read_key(after)?;
            segments.push((Rc::from(name), key));
            match after.strip_prefix('.') {
                Some(next) => rest = next,
                None if after.is_empty() => return Target::from_segments(&segments),
                None => {
                    return Err(format!(
                        "Expected a dot or the end of the address, but found {after}."
                    ));
                }
            }
        }
    }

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
            [] if !module.is_root() => {
                return Ok(Target {
                    module,
                    resource: None,
                    key: Key::None,
                });
            }
            [(word, Key::None), rest @ ..] if &**word == "data" => (Mode::Data, rest),
            [(word, Key::None), rest @ ..] if &**word == "ephemeral" => (Mode::Ephemeral, rest),
            _ => (Mode::Managed, segments),
        };
        match segments {
            [(kind, Key::None), (name, key)] => {
                let resource = Rc::new(ResourceName { mode, kind: kind.clone(), name: name.clone() });
                Ok(Target { module, resource: Some(resource), key: key.clone() })
            }
            [_, _, (extra, _), ..] => Err(format!("An address ends at the resource or its key: remove .{extra}.")),
            _ => Err("A resource address has a type and a name, as in aws_instance.web or data.aws_ami.linux.".into()),
        }
    }

    /// The single instance that this names, unless it is a module.
    pub fn instance(&self) -> Option<Address> {
        Some(Address {
            module: self.module.clone(),
            resource: self.resource.clone()?,
            key: self.key.clone(),
        })
    }

    /// The module instance that holds an instance, so many calls down from the root.
    pub fn module_around(instance: &Address, depth: usize) -> Target {
        Target {
            module: instance
                .module
                .steps()
                .iter()
                .take(depth)
                .cloned()
                .collect(),
            resource: None,
            key: Key::None,
        }
    }

    /// This address, written inside `module`, as the root module would write it.
    pub(crate) fn within(&self, module: &ModulePath) -> Target {
        Target {
            module: module
                .steps()
                .iter()
                .chain(self.module.steps())
                .cloned()
                .collect(),
            ..self.clone()
        }
    }

    /// Whether `-target` with this address covers the instance. Only the last key may be left out.
    pub fn contains(&self, address: &Address) -> bool {
        let last = self.module.steps().len().wrapping_sub(1);
        self.matches(address, |depth| self.resource.is_none() && depth == last)
    }

    /// Like [`Target::contains`], but any module written without a key stands for all its
    /// instances.
    pub fn selects(&self, address: &Address) -> bool {
        self.matches(address, |_| true)
    }

    /// Whether this names the block at all, whatever the keys.
    pub fn names_block(&self, module: &ModulePath, resource: &ResourceName) -> bool {
        let (wanted, found) = (self.module.steps(), module.steps());
        let inside =
            wanted.len() <= found.len() && wanted.iter().zip(found).all(|(a, b)| a.name == b.name);
        inside
            && self
                .resource
                .as_ref()
                .is_none_or(|name| **name == *resource && wanted.len() == found.len())
    }

    fn matches(&self, address: &Address, key_is_optional: impl Fn(usize) -> bool) -> bool {
        let mut steps = self
            .module
            .steps()
            .iter()
            .zip(address.module.steps())
            .enumerate();
        self.names_block(&address.module, &address.resource)
            && (self.key == Key::None || self.key == address.key)
            && steps.all(|(depth, (a, b))| {
                a.key == b.key || (a.key == Key::None && key_is_optional(depth))
            })
    }
}

pub(super) fn read_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '-'))
            .unwrap_or(text.len()),
    )
}

pub(super) fn read_key(text: &str) -> Result<(Key, &str), String> {
    let Some(inside) = text.strip_prefix('[').map(str::trim_start) else {
        return Ok((Key::None, text));
    };
    let (key, rest) = match inside.strip_prefix('"') {
        Some(quoted) => {
            let (name, rest) = read_quoted(quoted)
                .ok_or("A quoted key is not closed, or has an invalid escape.")?;
            (Key::Name(name.into()), rest)
        }
        None => {
            let (digits, rest) = inside.split_at(inside.find(']').unwrap_or(inside.len()));
            let advice = || {
                format!(
                    "A key is a whole number or a quoted string, such as [\"{digits}\"]. \
                     In a shell, put the whole address in single quotes."
                )
            };
            (
                Key::Index(digits.trim_end().parse().map_err(|_| advice())?),
                rest,
            )
        }
    };
    Ok((
        key,
        rest.trim_start()
            .strip_prefix(']')
            .ok_or("A key has no closing bracket.")?,
    ))
}

/// Reads up to the closing quote.
pub(super) fn read_quoted(mut rest: &str) -> Option<(String, &str)> {
    let mut name = String::new();
    loop {
        if rest.starts_with("$${") || rest.starts_with("%%{") {
            rest = &rest[1..];
        }
        let mut characters = rest.chars();
        let character = match characters.next()? {
            '"' => return Some((name, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                plain @ ('"' | '\\') => plain,
                size @ ('u' | 'U') => {
                    let (digits, after) =
                        characters
                            .as_str()
                            .split_at_checked(if size == 'u' { 4 } else { 8 })?;
                    characters = after.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                _ => return None,
            },
            character => character,
        };
        name.push(character);
        rest = characters.as_str();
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

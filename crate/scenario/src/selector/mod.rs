//! Selectors, with which `simulate`, `limit` and `rolling` blocks and a service's `members` pick
//! resources.

mod search;

use std::fmt::{self, Display};
use std::rc::Rc;

use planground_lang::is_identifier;
use planground_planner::{Address, Key, Mode, Plan, ProviderAddress, ResourceName, Target};
use planground_sim::InstanceId;

pub(crate) use search::InstanceIndex;

use crate::instances::Instances;

/// The cases go from the least specific to the most specific.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// `*`, which selects everything.
    All,
    /// `provider.aws`, with all its aliases, or `provider.aws.west`.
    Provider {
        name: Rc<str>,
        alias: Option<Rc<str>>,
    },
    /// One `provider` block, as a state file names it:
    /// `provider["registry.terraform.io/hashicorp/aws"]`.
    ProviderBlock(ProviderAddress),
    /// `aws_iam_*`, which selects the types that start with a prefix.
    Types { mode: Mode, prefix: Rc<str> },
    /// `aws_instance` or `data.aws_ami`, in any module.
    Type { mode: Mode, kind: Rc<str> },
    /// An address as `-target` takes it. A module without a key stands for all its instances.
    Address(Target),
}

/// Of two selectors that match an instance, the one with the greater specificity wins. The cases
/// and their fields are compared in the order in which they are declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Specificity {
    All,
    Provider {
        has_alias: bool,
    },
    ProviderBlock,
    Types {
        prefix_length: usize,
    },
    Type,
    Address {
        has_resource: bool,
        has_key: bool,
        module_depth: usize,
        modules_with_key: usize,
    },
}

impl Selector {
    /// The error is a sentence that says what to write instead.
    pub fn parse(text: &str) -> Result<Selector, String> {
        let text = without_note(text.trim());
        if let Some(provider) = ProviderAddress::parse(text) {
            return Ok(Selector::ProviderBlock(provider));
        }

        let words: Vec<&str> = text.split('.').collect();
        let of_type = match words[..] {
            ["*"] => return Ok(Selector::All),
            ["provider", ref rest @ ..] => return parse_provider(rest),
            ["data", word] => parse_type(Mode::Data, word),
            [word] => parse_type(Mode::Managed, word),
            _ => None,
        };
        if let Some(selector) = of_type {
            return Ok(selector);
        }

        match Target::parse(text) {
            Ok(target) => Ok(Selector::Address(target)),
            Err(_) if text.contains('*') => Err(MISPLACED_STAR.into()),
            Err(problem) => Err(problem),
        }
    }

    /// The selector for a provider under the alias of this configuration of it.
    pub fn for_provider(provider: &ProviderAddress) -> Selector {
        Selector::Provider {
            name: provider.name().into(),
            alias: provider.alias.clone(),
        }
    }

    pub(crate) fn address(&self) -> Option<&Target> {
        match self {
            Selector::Address(target) => Some(target),
            _ => None,
        }
    }

    /// Whether it is the address of a resource or of one of its instances.
    pub(crate) fn names_a_resource(&self) -> bool {
        self.address()
            .is_some_and(|target| target.resource.is_some())
    }

    pub(crate) fn selects_instance(&self, plan: &Plan, instance: InstanceId) -> bool {
        let provider = &plan.resource_of(instance).provider;
        self.selects(plan.address_of(instance), provider)
    }

    pub fn selects(&self, address: &Address, provider: &ProviderAddress) -> bool {
        match self {
            Selector::All => true,
            Selector::Provider { name, alias } => {
                **name == *provider.name() && (alias.is_none() || *alias == provider.alias)
            }
            Selector::ProviderBlock(block) => block == provider,
            Selector::Types { .. } | Selector::Type { .. } => self.may_select(&address.resource),
            Selector::Address(target) => target.selects(address),
        }
    }

    /// Whether a resource of this name could be selected, given the right module, key and provider.
    pub fn may_select(&self, resource: &ResourceName) -> bool {
        match self {
            Selector::Types { mode, prefix } => {
                *mode == resource.mode && resource.kind.starts_with(&**prefix)
            }
            Selector::Type { mode, kind } => *mode == resource.mode && *kind == resource.kind,
            Selector::Address(target) => target
                .resource
                .as_deref()
                .is_none_or(|name| name == resource),
            _ => true,
        }
    }

    pub fn specificity(&self) -> Specificity {
        match self {
            Selector::All => Specificity::All,
            Selector::Provider { alias, .. } => Specificity::Provider {
                has_alias: alias.is_some(),
            },
            Selector::ProviderBlock(_) => Specificity::ProviderBlock,
            Selector::Types { prefix, .. } => Specificity::Types {
                prefix_length: prefix.len(),
            },
            Selector::Type { .. } => Specificity::Type,
            Selector::Address(target) => {
                let modules = target.module.steps();
                Specificity::Address {
                    has_resource: target.resource.is_some(),
                    has_key: target.key != Key::None,
                    module_depth: modules.len(),
                    modules_with_key: modules.iter().filter(|step| step.key != Key::None).count(),
                }
            }
        }
    }
}

const MISPLACED_STAR: &str = "A * can only stand alone or at the end of a type, as in aws_iam_*. \
                              To select every instance of a resource, leave out the key.";

/// Reads the words that follow `provider.`.
fn parse_provider(words: &[&str]) -> Result<Selector, String> {
    match words {
        [name, alias @ ..] if alias.len() < 2 && words.iter().all(|word| is_identifier(word)) => {
            Ok(Selector::Provider {
                name: Rc::from(*name),
                alias: alias.first().map(|alias| Rc::from(*alias)),
            })
        }
        _ => Err("Select a provider as provider.aws, or one alias as provider.aws.west.".into()),
    }
}

/// Reads a type, or the start of one followed by `*`.
fn parse_type(mode: Mode, word: &str) -> Option<Selector> {
    match word.strip_suffix('*') {
        Some(prefix) if prefix.is_empty() || is_identifier(prefix) => Some(Selector::Types {
            mode,
            prefix: prefix.into(),
        }),
        _ => is_identifier(word).then(|| Selector::Type {
            mode,
            kind: word.into(),
        }),
    }
}

/// Drops the ` (destroy)` or ` (deposed object 1a2b)` that follows an address in plans and logs.
fn without_note(text: &str) -> &str {
    text.strip_suffix(')')
        .and_then(|text| text.rsplit_once(" ("))
        .map_or(text, |(address, _)| address)
}

impl Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let data = |mode: &Mode| if *mode == Mode::Data { "data." } else { "" };
        match self {
            Selector::All => out.write_str("*"),
            Selector::Provider { name, alias: None } => write!(out, "provider.{name}"),
            Selector::Provider {
                name,
                alias: Some(alias),
            } => write!(out, "provider.{name}.{alias}"),
            Selector::ProviderBlock(provider) => provider.fmt(out),
            Selector::Types { mode, prefix } => write!(out, "{}{prefix}*", data(mode)),
            Selector::Type { mode, kind } => write!(out, "{}{kind}", data(mode)),
            Selector::Address(target) => target.fmt(out),
        }
    }
}

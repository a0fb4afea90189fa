//! The one way in which `simulate`, `limit`, `rolling` and `members` pick resources.

mod search;

use std::fmt::{self, Display};
use std::rc::Rc;

use planground_lang::is_identifier;
use planground_planner::{Address, Key, Mode, ProviderAddress, ResourceName, Target};

pub(crate) use search::{Index, runs};

/// From least to most specific.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// `*`
    All,
    /// `provider.aws`, with all its aliases, or `provider.aws.west`.
    Provider {
        name: Rc<str>,
        alias: Option<Rc<str>>,
    },
    /// One `provider` block, as a state file names it:
    /// `provider["registry.terraform.io/hashicorp/aws"]`.
    ProviderBlock(ProviderAddress),
    /// `aws_iam_*`: the types that start so.
    Types { mode: Mode, prefix: Rc<str> },
    /// `aws_instance` or `data.aws_ami`, in any module.
    Type { mode: Mode, kind: Rc<str> },
    /// As `-target` takes it. A module written without a key stands for all its instances.
    Address(Target),
}

impl Selector {
    /// The error is a sentence that says what to write instead.
    pub fn parse(text: &str) -> Result<Selector, String> {
        let text = without_note(text.trim());
        if let Some(provider) = ProviderAddress::parse(text) {
            return Ok(Selector::ProviderBlock(provider));
        }
        let of_type = |mode, word: &str| match word.strip_suffix('*') {
            Some(prefix) if prefix.is_empty() || is_identifier(prefix) => Some(Selector::Types {
                mode,
                prefix: prefix.into(),
            }),
            _ => is_identifier(word).then(|| Selector::Type {
                mode,
                kind: word.into(),
            }),
        };
        let simple = match text.split('.').collect::<Vec<_>>()[..] {
            ["*"] => Some(Selector::All),
            ["provider", name, ref alias @ ..]
                if alias.len() < 2
                    && [name].iter().chain(alias).all(|word| is_identifier(word)) =>
            {
                Some(Selector::Provider {
                    name: name.into(),
                    alias: alias.first().map(|alias| Rc::from(*alias)),
                })
            }
            ["provider", ..] => {
                return Err("A provider is selected as provider.aws, or provider.aws.west.".into());
            }
            ["data", word] => of_type(Mode::Data, word),
            [word] => of_type(Mode::Managed, word),
            _ => None,
        };
        if let Some(selector) = simple {
            return Ok(selector);
        }
        Target::parse(text).map(Selector::Address).map_err(|problem| match text.contains('*') {
            true => {
                "A * stands alone or ends a type, as in aws_iam_*. An address without a key selects every instance."
                    .into()
            }
            false => problem,
        })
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

    /// False if no resource of this name is selected, whatever its module, key and provider.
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

    /// Of two selectors that match an instance, the greater is the more specific.
    pub fn specificity(&self) -> impl Ord + Copy + use<> {
        match self {
            Selector::All => (0, 0, 0),
            Selector::Provider { alias, .. } => (1, usize::from(alias.is_some()), 0),
            Selector::ProviderBlock(_) => (1, 2, 0),
            Selector::Types { prefix, .. } => (2, prefix.len(), 0),
            Selector::Type { .. } => (3, 0, 0),
            Selector::Address(target) => {
                let steps = target.module.steps();
                let rank =
                    4 + u8::from(target.resource.is_some()) + u8::from(target.key != Key::None);
                (
                    rank,
                    steps.len(),
                    steps.iter().filter(|step| step.key != Key::None).count(),
                )
            }
        }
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

//! The names of providers and of their configurations.

use std::{
    fmt::{self, Display},
    rc::Rc,
};

use planground_lang::Quoted;
use planground_provider::{ResourceType, built_in_type};

use super::{ModulePath, ModuleStep, ResourceName, text};

/// One configuration of a provider.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderAddress {
    /// The module, without keys, that holds the `provider` block.
    pub module: ModulePath,
    /// The full source, such as `registry.terraform.io/hashicorp/aws`.
    pub source: Rc<str>,
    pub alias: Option<Rc<str>>,
}

impl ProviderAddress {
    /// The root module's configuration without an alias. The source may lack its host and its
    /// owner.
    pub(crate) fn default_of(source: &str) -> ProviderAddress {
        ProviderAddress {
            module: ModulePath::default(),
            source: full_source(source),
            alias: None,
        }
    }

    /// The last part of the source, such as `aws`.
    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
    }

    /// Reads the form that [`Display`] writes, which is the one in state files.
    pub fn parse(written: &str) -> Option<ProviderAddress> {
        let mut steps = Vec::new();
        let mut rest = written;
        while let Some(step) = rest.strip_prefix("module.") {
            let (name, after) = text::read_name(step);
            let (key, after) = text::read_key(after).ok().filter(|_| !name.is_empty())?;
            steps.push(ModuleStep {
                name: name.into(),
                key,
            });
            rest = after.strip_prefix('.')?;
        }

        let (source, alias) = text::read_quoted(rest.strip_prefix("provider[\"")?)?;
        let alias = alias
            .strip_prefix(']')
            .filter(|alias| alias.is_empty() || alias.starts_with('.'))?;

        // OpenTofu adds an instance key to an alias that has for_each.
        let alias = alias
            .strip_prefix('.')
            .and_then(|alias| alias.split('[').next());
        let alias = alias.filter(|alias| planground_lang::is_identifier(alias));

        Some(ProviderAddress {
            module: steps.into_iter().collect(),
            source: source.into(),
            alias: alias.map(Rc::from),
        })
    }
}

impl Display for ProviderAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.module.is_root() {
            write!(out, "{}.", self.module)?;
        }
        write!(out, "provider[{}]", Quoted(&self.source))?;
        if let Some(alias) = &self.alias {
            write!(out, ".{alias}")?;
        }
        Ok(())
    }
}

/// Adds the default host and owner to a provider's source, if it leaves them out.
pub(crate) fn full_source(written: &str) -> Rc<str> {
    let prefix = match written.matches('/').count() {
        0 if written == "terraform" => "terraform.io/builtin/",
        0 => "registry.terraform.io/hashicorp/",
        1 => "registry.terraform.io/",
        _ => "",
    };
    [prefix, written].concat().into()
}

/// The owner and the name in a full source, such as `hashicorp/aws`.
pub(crate) fn without_host(source: &str) -> &str {
    source.split_once('/').map_or("", |(_, rest)| rest)
}

impl ProviderAddress {
    /// The owner and the name of the provider, such as `hashicorp/aws`.
    pub fn source_without_host(&self) -> &str {
        without_host(&self.source)
    }
}

impl ResourceName {
    /// The type, if it is one of those that are built in.
    pub fn built_in_type(&self) -> Option<Rc<dyn ResourceType>> {
        built_in_type(self.mode, &self.kind)
    }

    /// The provider that its type implies, such as `aws`.
    pub fn implied_provider(&self) -> &str {
        self.kind.split('_').next().unwrap_or_default()
    }
}

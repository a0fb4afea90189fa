//! The names of providers and of their configurations.

use std::{
    fmt::{self, Display},
    rc::Rc,
};

use planground_lang::Quoted;

use super::{ModulePath, ModuleStep, ResourceName, target};

/// One configuration of a provider.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderAddress {
    /// The module, without keys, that holds the `provider` block.
    pub module: ModulePath,
    /// Such as `registry.terraform.io/hashicorp/aws`.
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
    pub fn parse(text: &str) -> Option<ProviderAddress> {
        let (mut steps, mut rest) = (Vec::new(), text);
        while let Some(step) = rest.strip_prefix("module.") {
            let (name, after) = target::read_name(step);
            let (key, after) = target::read_key(after).ok().filter(|_| !name.is_empty())?;
            steps.push(ModuleStep {
                name: name.into(),
                key,
            });
            rest = after.strip_prefix('.')?;
        }
        let (source, alias) = target::read_quoted(rest.strip_prefix("provider[\"")?)?;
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
        out.write_str(
            &self
                .module
                .qualify(format_args!("provider[{}]", Quoted(&self.source))),
        )?;
        self.alias
            .as_ref()
            .map_or(Ok(()), |alias| write!(out, ".{alias}"))
    }
}

/// A provider's source with the host and the owner that it leaves out.
pub(crate) fn full_source(written: &str) -> Rc<str> {
    let prefix = match written.matches('/').count() {
        0 if written == "terraform" => "terraform.io/builtin/",
        0 => "registry.terraform.io/hashicorp/",
        1 => "registry.terraform.io/",
        _ => "",
    };
    [prefix, written].concat().into()
}

impl ResourceName {
    /// The provider that its type implies, such as `aws`.
    pub fn implied_provider(&self) -> &str {
        self.kind.split('_').next().unwrap_or_default()
    }
}

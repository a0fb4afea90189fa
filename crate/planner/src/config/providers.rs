//! Which provider configuration each resource uses.

use std::rc::Rc;

use planground_lang::Diagnostic;
use rustc_hash::FxHashMap;

use super::{
    NodeId,
    model::{Item, Module, ProviderName},
    tree::{Site, SiteId},
};
use crate::{ProviderAddress, address::full_source, builtin::check_type, problems::Problems};

/// A provider configuration, and its block unless it is the empty default.
#[derive(Clone)]
pub(crate) struct Configured {
    pub address: Rc<ProviderAddress>,
    pub block: Option<NodeId>,
}

pub(crate) fn source_of(module: &Module, name: &str) -> Rc<str> {
    module
        .provider_sources
        .get(name)
        .cloned()
        .unwrap_or_else(|| full_source(name))
}

/// What tells the provider blocks of a module apart. It has no host, since Terraform's and
/// OpenTofu's differ.
pub(super) fn identity(source: &str, alias: Option<&Rc<str>>) -> Rc<str> {
    format!(
        "{} {}",
        source.split_once('/').map_or("", |(_, rest)| rest),
        alias.map_or("", |alias| alias)
    )
    .into()
}

fn block_in(site: &Site, source: &str, alias: Option<&Rc<str>>) -> Option<(usize, Configured)> {
    let index = *site.module.provider_blocks.get(&identity(source, alias))?;
    let source = source_of(
        &site.module,
        &site.module.providers[index as usize].name.name,
    );
    let address = Rc::new(ProviderAddress {
        module: site.path.clone(),
        source,
        alias: alias.cloned(),
    });
    Some((
        index as usize,
        Configured {
            address,
            block: Some(site.node(Item::Provider(index))),
        },
    ))
}

fn implied(source: &str) -> Configured {
    Configured {
        address: Rc::new(ProviderAddress::default_of(source)),
        block: None,
    }
}

/// Follows `providers` arguments and inheritance up from a module. The error has no place.
fn resolve(sites: &[Site], from: SiteId, name: &ProviderName) -> Result<Configured, Diagnostic> {
    let mut site = &sites[from as usize];
    let (mut source, mut alias) = (source_of(&site.module, &name.name), name.alias.clone());
    loop {
        let caller = site
            .parent
            .map(|(parent, call)| (&sites[parent as usize], call as usize));
        let passed = caller.and_then(|(parent, call)| {
            let mut passed = parent.module.calls[call].providers.iter();
            passed.find(|(inside, ..)| {
                inside.alias == alias && source_of(&site.module, &inside.name) == source
            })
        });
        if let Some((index, found)) = block_in(site, &source, alias.as_ref()) {
            // An empty block in a called module only says that it expects to be given one.
            let template = &site.module.providers[index].template;
            let is_empty = template.arguments.is_empty() && template.blocks.is_empty();
            if !is_empty || passed.is_none() {
                return Ok(found);
            }
        }
        match (caller, passed, &alias) {
            (Some((parent, _)), Some((_, outside, _)), _) => {
                (site, source, alias) = (
                    parent,
                    source_of(&parent.module, &outside.name),
                    outside.alias.clone(),
                );
            }
            (Some((parent, _)), None, None) => site = parent,
            (None, _, None) => return Ok(implied(&source)),
            (_, _, Some(alias)) => {
                let name = &name.name;
                let error = Diagnostic::error(
                    "Provider configuration not present",
                    format!("There is no {name}.{alias}."),
                );
                return Err(error.hint(match caller {
                    Some(_) => format!(
                        "Pass it to {}: providers = {{ {name}.{alias} = … }}",
                        site.path
                    ),
                    None => format!("Add it: provider \"{name}\" {{ alias = \"{alias}\" }}"),
                }));
            }
        }
    }
}

/// The configuration that the state names for an object, if it is still there.
pub(super) fn stored(site: Option<&Site>, address: &ProviderAddress) -> Option<Configured> {
    let block = site.and_then(|site| block_in(site, &address.source, address.alias.as_ref()));
    let is_default = address.module.is_root() && address.alias.is_none();
    block
        .map(|(_, found)| found)
        .or_else(|| is_default.then(|| implied(&address.source)))
}

/// By node, for resources.
pub(super) fn resolve_all(sites: &[Site], problems: &mut Problems) -> Vec<Option<Configured>> {
    let mut found = Vec::new();
    for (id, site) in (0..).zip(sites) {
        let mut known = FxHashMap::default();
        found.extend(site.module.items().map(|item| {
            let Item::Resource(index) = item else {
                return None;
            };
            let block = &site.module.resources[index as usize];
            let resolve = || {
                problems.take(
                    resolve(sites, id, &block.provider)
                        .map_err(|error| error.at(block.provider_span)),
                )
            };
            let configured = known
                .entry(&block.provider)
                .or_insert_with(resolve)
                .clone()?;
            problems.take(
                check_type(&configured.address.source, &block.name)
                    .map_err(|error| error.at(block.header)),
            );
            Some(configured)
        }));
        check_passed_providers(sites, site, problems);
        check_callers(sites, site, problems);
    }
    found
}

/// A module must be given a configuration of the very provider that its own name for it stands for.
fn check_passed_providers(sites: &[Site], site: &Site, problems: &mut Problems) {
    let Some((parent, call)) = site.parent else {
        return;
    };
    let caller = &sites[parent as usize].module;

    for (inside, outside, span) in &caller.calls[call as usize].providers {
        let expected = identity(&source_of(&site.module, &inside.name), None);
        let given = identity(&source_of(caller, &outside.name), None);
        if expected != given {
            let (expected, given) = (expected.trim_end(), given.trim_end());
            let detail = format!(
                "{} is {given} here, but {} in {} is {expected}.",
                outside.name, inside.name, site.path
            );
            let hint = format!(
                "Pass a configuration of {expected}, or give both the same source in required_providers."
            );
            problems.add(
                Diagnostic::error("Provider type mismatch", detail)
                    .at(*span)
                    .hint(hint),
            );
        }
    }
}

fn check_callers(sites: &[Site], site: &Site, problems: &mut Problems) {
    let Some(provider) = site
        .module
        .providers
        .iter()
        .find(|block| !block.template.arguments.is_empty())
    else {
        return;
    };
    for (parent, call) in site.and_callers(sites).filter_map(|site| site.parent) {
        let call = &sites[parent as usize].module.calls[call as usize];
        if let Some(expr) = call.repetition.expr().or(call.depends_on.first()) {
            let detail =
                "A module with its own provider block cannot take count, for_each or depends_on.";
            let error = Diagnostic::error(
                "Module is incompatible with count, for_each, and depends_on",
                detail,
            );
            let error = error
                .at(expr.span())
                .related(provider.header, "The provider is configured here.");
            problems.add(error.hint("Move the provider block to the root module, and pass it in."));
        }
    }
}

//! Which provider configuration each resource uses.

use std::rc::Rc;

use planground_lang::Diagnostic;

use super::{
    NodeId,
    model::{Item, Module, ProviderName},
    tree::{Site, SiteId},
};
use crate::{ModulePath, ProviderAddress};

/// A provider configuration, and its block unless it is the empty default.
#[derive(Clone)]
pub(crate) struct Configured {
    pub address: Rc<ProviderAddress>,
    pub block: Option<NodeId>,
}

pub(crate) fn source_of(module: &Module, name: &str) -> Rc<str> {
    module.provider_sources.get(name).cloned().unwrap_or_else(|| match name {
        "terraform" => "terraform.io/builtin/terraform".into(),
        _ => format!("registry.terraform.io/hashicorp/{name}").into(),
    })
}

/// Terraform and OpenTofu write the same provider with different hosts.
fn is_same_source(a: &str, b: &str) -> bool {
    a.split('/').skip(1).eq(b.split('/').skip(1))
}

fn block_in(site: &Site, source: &str, alias: Option<&Rc<str>>) -> Option<(usize, Configured)> {
    site.module.providers.iter().enumerate().find_map(|(index, block)| {
        let own = source_of(&site.module, &block.name.name);
        (block.name.alias.as_ref() == alias && is_same_source(&own, source)).then(|| {
            let address = Rc::new(ProviderAddress { module: site.path.clone(), source: own, alias: alias.cloned() });
            (index, Configured { address, block: Some(site.node(Item::Provider(index as u32))) })
        })
    })
}

fn implied(source: Rc<str>) -> Configured {
    Configured { address: Rc::new(ProviderAddress { module: ModulePath::default(), source, alias: None }), block: None }
}

/// Follows `providers` arguments and inheritance up from a module. The error has no place.
pub(super) fn resolve(sites: &[Site], from: SiteId, name: &ProviderName) -> Result<Configured, Diagnostic> {
    let mut site = &sites[from as usize];
    let (mut source, mut alias) = (source_of(&site.module, &name.name), name.alias.clone());
    loop {
        let caller = site.parent.map(|(parent, call)| (&sites[parent as usize], call as usize));
        let passed = caller.and_then(|(parent, call)| {
            let mut passed = parent.module.calls[call].providers.iter();
            passed.find(|(inside, ..)| inside.alias == alias && source_of(&site.module, &inside.name) == source)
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
                (site, source, alias) = (parent, source_of(&parent.module, &outside.name), outside.alias.clone());
            }
            (Some((parent, _)), None, None) => site = parent,
            (None, _, None) => return Ok(implied(source)),
            (_, _, Some(alias)) => {
                let name = &name.name;
                let error =
                    Diagnostic::error("Provider configuration not present", format!("There is no {name}.{alias}."));
                return Err(error.hint(match caller {
                    Some(_) => format!("Pass it to {}: providers = {{ {name}.{alias} = … }}", site.path),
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
    block.map(|(_, found)| found).or_else(|| is_default.then(|| implied(address.source.clone())))
}

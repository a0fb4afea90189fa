//! Works out which provider configuration each resource uses.

use std::rc::Rc;

use planground_lang::Diagnostic;
use planground_provider::check_built_in_type;
use rustc_hash::FxHashMap;

use super::{
    DeclarationId, PerDeclaration,
    contents::{Item, ModuleContents, ProviderBlockId, ProviderIdentity, ProviderName},
    tree::{Module, Modules},
};
use crate::{
    ProviderAddress,
    address::{full_source, without_host},
    problems::Problems,
};

/// A provider configuration that resources can use.
#[derive(Clone)]
pub(crate) struct ResolvedProvider {
    pub address: Rc<ProviderAddress>,
    /// The `provider` block. There is none for the empty configuration that Terraform implies.
    pub block: Option<DeclarationId>,
}

impl ResolvedProvider {
    fn implied(source: &str) -> ResolvedProvider {
        ResolvedProvider {
            address: Rc::new(ProviderAddress::default_of(source)),
            block: None,
        }
    }

    fn of_block(module: &Module, id: ProviderBlockId) -> ResolvedProvider {
        let ProviderName { name, alias } = &module.contents.providers[id].name;
        let address = ProviderAddress {
            module: module.path.clone(),
            source: module.contents.provider_source(name),
            alias: alias.clone(),
        };
        ResolvedProvider {
            address: Rc::new(address),
            block: Some(module.declaration(Item::Provider(id))),
        }
    }
}

impl ProviderIdentity {
    pub(super) fn new(source: &str, alias: Option<&Rc<str>>) -> ProviderIdentity {
        ProviderIdentity {
            source_without_host: without_host(source).to_owned(),
            // An empty alias is the same as none.
            alias: alias.filter(|alias| !alias.is_empty()).cloned(),
        }
    }
}

impl ModuleContents {
    /// The full source of the provider that has this local name in the module.
    pub fn provider_source(&self, local_name: &str) -> Rc<str> {
        let required = self.provider_sources.get(local_name).cloned();
        required.unwrap_or_else(|| full_source(local_name))
    }

    fn find_provider_block(
        &self,
        source: &str,
        alias: Option<&Rc<str>>,
    ) -> Option<ProviderBlockId> {
        self.providers_by_identity
            .get(&ProviderIdentity::new(source, alias))
            .copied()
    }
}

/// Finds the provider configuration of every resource, and reports providers that are passed or
/// configured wrongly.
pub(super) fn resolve_all(
    modules: &Modules,
    problems: &mut Problems,
) -> PerDeclaration<Option<ResolvedProvider>> {
    let mut providers = PerDeclaration::new();
    for module in modules {
        let mut resolved_names = FxHashMap::default();
        for item in module.contents.items() {
            let Item::Resource(id) = item else {
                providers.push(None);
                continue;
            };

            let block = &module.contents.resources[id];
            let provider = resolved_names.entry(&block.provider).or_insert_with(|| {
                let resolved = resolve(modules, module, &block.provider);
                problems.ok(resolved.map_err(|error| error.at(block.provider_span)))
            });
            if let Some(provider) = provider
                && let Err(error) = check_built_in_type(
                    provider.address.source_without_host(),
                    block.name.mode,
                    &block.name.kind,
                )
            {
                problems.add(error.at(block.header));
            }
            providers.push(provider.clone());
        }

        check_passed_providers(modules, module, problems);
        check_callers(modules, module, problems);
    }
    providers
}

/// Finds the configuration that a state names for an object, if it is still there. `module` is the
/// one at the address's path.
pub(super) fn find_stored(
    module: Option<&Module>,
    address: &ProviderAddress,
) -> Option<ResolvedProvider> {
    if let Some(module) = module
        && let Some(block) = module
            .contents
            .find_provider_block(&address.source, address.alias.as_ref())
    {
        return Some(ResolvedProvider::of_block(module, block));
    }

    let is_default = address.module.is_root() && address.alias.is_none();
    is_default.then(|| ResolvedProvider::implied(&address.source))
}

/// Follows `providers` arguments and inheritance from a module towards the root. The caller adds
/// the error's position.
fn resolve<'a>(
    modules: &'a Modules,
    mut module: &'a Module,
    wanted: &ProviderName,
) -> Result<ResolvedProvider, Diagnostic> {
    let mut source = module.contents.provider_source(&wanted.name);
    let mut alias = wanted.alias.clone();
    loop {
        let passed = module.caller.and_then(|caller| {
            caller.block(modules).providers.iter().find(|passed| {
                passed.in_module.alias == alias
                    && module.contents.provider_source(&passed.in_module.name) == source
            })
        });

        if let Some(block) = module.contents.find_provider_block(&source, alias.as_ref()) {
            // An empty block in a called module only says that the module expects to be given a
            // configuration.
            let body = &module.contents.providers[block].body;
            let is_empty = body.arguments.is_empty() && body.blocks.is_empty();
            if !is_empty || passed.is_none() {
                return Ok(ResolvedProvider::of_block(module, block));
            }
        }

        // Only a configuration without an alias is inherited or implied.
        if let (None, Some(alias)) = (passed, &alias) {
            return Err(missing_alias(module, &wanted.name, alias));
        }
        let Some(caller) = module.caller else {
            return Ok(ResolvedProvider::implied(&source));
        };

        module = &modules[caller.module];
        if let Some(passed) = passed {
            source = module.contents.provider_source(&passed.in_caller.name);
            alias = passed.in_caller.alias.clone();
        }
    }
}

fn missing_alias(module: &Module, name: &str, alias: &str) -> Diagnostic {
    let hint = if module.is_root() {
        format!("Add it: provider \"{name}\" {{ alias = \"{alias}\" }}")
    } else {
        format!(
            "Pass it to {}: providers = {{ {name}.{alias} = … }}",
            module.path
        )
    };
    let detail = format!("There is no provider configuration {name}.{alias}.");
    Diagnostic::error("Provider configuration not present", detail).hint(hint)
}

/// Checks that each configuration which is passed to a module is of the provider that the module's
/// own name for it stands for.
fn check_passed_providers(modules: &Modules, module: &Module, problems: &mut Problems) {
    let Some(caller) = module.caller else {
        return;
    };

    for passed in &caller.block(modules).providers {
        let (inner_name, outer_name) = (&passed.in_module.name, &passed.in_caller.name);
        let expected = module.contents.provider_source(inner_name);
        let given = modules[caller.module].contents.provider_source(outer_name);
        let (expected, given) = (without_host(&expected), without_host(&given));
        if expected == given {
            continue;
        }

        let detail = format!(
            "{outer_name} is {given} here, but {inner_name} in {} is {expected}.",
            module.path
        );
        let hint = format!(
            "Pass a configuration of {expected}, or give both the same source in \
             required_providers."
        );
        problems.add(
            Diagnostic::error("Provider type mismatch", detail)
                .at(passed.span)
                .hint(hint),
        );
    }
}

/// Checks that a module which configures a provider itself is not repeated or held back by any call
/// that leads to it.
fn check_callers(modules: &Modules, module: &Module, problems: &mut Problems) {
    let mut blocks = module.contents.providers.iter();
    let Some(provider) = blocks.find(|block| !block.body.arguments.is_empty()) else {
        return;
    };

    for caller in module
        .and_callers(modules)
        .filter_map(|module| module.caller)
    {
        let call = caller.block(modules);
        if let Some(expr) = call.repetition.expr().or(call.depends_on.first()) {
            let summary = "Module is incompatible with count, for_each, and depends_on";
            let detail = "A module with its own provider block cannot take count, for_each or \
                          depends_on.";
            let error = Diagnostic::error(summary, detail)
                .at(expr.span())
                .related(provider.header, "The provider is configured here.")
                .hint("Move the provider block to the root module, and pass it in.");
            problems.add(error);
        }
    }
}

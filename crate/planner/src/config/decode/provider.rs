//! Decodes `provider` blocks, `required_providers` and references to provider configurations.

use std::collections::hash_map::Entry;

use planground_lang::{Block, Diagnostic, Expression, Type, is_identifier};
use planground_provider::Provider;
use rustc_hash::FxHashMap;

use super::{AllowedNames, Decoder, fields::Fields, schema_check::Expected};
use crate::{
    address::full_source,
    config::contents::{
        ModuleContents, ProposedSettings, ProviderBlock, ProviderIdentity, ProviderName,
    },
};

impl Decoder<'_> {
    pub(super) fn provider(&mut self, block: Block, known: Option<&dyn Provider>) -> ProviderBlock {
        let name = block.labels[0].text.clone();
        let mut fields = Fields::new(block);
        let alias = fields
            .take_argument("alias")
            .and_then(|alias| self.constant(&alias, &Type::String)?.as_rc_str().cloned());
        fields.take_argument("version");

        for reserved in ["count", "depends_on"] {
            if let Some(attribute) = fields.take_argument(reserved) {
                let detail = format!("A provider block cannot have \"{reserved}\".");
                let error = Diagnostic::error("Unsupported argument", detail)
                    .at(attribute.name_span)
                    .hint("Write one block with an alias for each configuration.");
                self.problems.add(error);
            }
        }

        let mut parallelism = fields.take_argument("parallelism");
        if let Some(block) = self.single_block(&mut fields, "lifecycle") {
            let mut lifecycle = Fields::new(block);
            parallelism = lifecycle.take_argument("parallelism").or(parallelism);
            self.reject_remaining(lifecycle, "The lifecycle block of a provider");
        }
        let proposed = ProposedSettings {
            parallelism: parallelism.map(|limit| self.argument(limit, &AllowedNames::default())),
            rolling: None,
        };

        let for_each = fields.body.attribute("for_each");
        if let Some(for_each) = for_each {
            let detail = "OpenTofu's instances of a provider configuration share one simulated \
                          provider and its limits.";
            let warning = Diagnostic::warning("Provider instances are simulated as one", detail);
            self.problems.add(warning.at(for_each.name_span));
        }
        let allowed = AllowedNames {
            each: for_each.is_some(),
            ..AllowedNames::default()
        };

        let body = self.provider_body(fields.body, &allowed);
        if let Some(known) = known.filter(|_| !allowed.each) {
            // Nothing is required here, since a provider also reads its environment.
            let expected = Expected {
                release: known.release(),
                schema: &known.settings(),
                subject: "The provider block",
                header: None,
            };
            self.resolver.warnings.check_body(expected, &body);
        }

        ProviderBlock {
            name: ProviderName { name, alias },
            header: fields.header,
            body,
            proposed,
        }
    }

    /// Drops the provider blocks that repeat a name, and indexes the others.
    pub(super) fn index_providers(&mut self, contents: &mut ModuleContents) {
        let mut first_headers = FxHashMap::default();
        for block in std::mem::take(&mut contents.providers) {
            let ProviderName { name, alias } = &block.name;

            // An empty alias is the same as none.
            let alias = alias.clone().filter(|alias| !alias.is_empty());
            match first_headers.entry((name.clone(), alias.clone())) {
                Entry::Occupied(first) => {
                    let detail = format!("The provider {name} is already configured.");
                    let error = Diagnostic::error("Duplicate provider configuration", detail)
                        .at(block.header)
                        .related(*first.get(), "The first is here.")
                        .hint("Give each further configuration its own alias.");
                    self.problems.add(error);
                }
                Entry::Vacant(entry) => {
                    entry.insert(block.header);
                    let identity =
                        ProviderIdentity::new(&contents.provider_source(name), alias.as_ref());
                    let id = contents.providers.push(block);
                    contents.providers_by_identity.entry(identity).or_insert(id);
                }
            }
        }
    }

    /// Reads a reference to a provider configuration from the source text, since the provider
    /// `null` would otherwise be parsed as a value.
    ///
    /// An OpenTofu instance key, as in `aws.west[each.key]`, is dropped, because all instances of a
    /// configuration are simulated as one.
    pub(super) fn provider_name(&mut self, syntax: &Expression) -> Option<ProviderName> {
        let text = self.evaluator.sources().snippet(syntax.span());
        let without_key = text.trim_matches('"').split('[').next().unwrap_or_default();
        let (name, alias) = match without_key.split_once('.') {
            Some((name, alias)) => (name, Some(alias)),
            None => (without_key, None),
        };

        if !is_identifier(name) || !alias.is_none_or(is_identifier) {
            let detail = "A provider configuration is named as aws, or with its alias as aws.west.";
            self.problems.error(
                syntax.span(),
                "Invalid provider configuration reference",
                detail,
            );
            return None;
        }
        Some(ProviderName {
            name: name.into(),
            alias: alias.map(Into::into),
        })
    }
}

/// Records the `required_providers` of a `terraform` block.
pub(super) fn add_requirements(block: &Block, contents: &mut ModuleContents) {
    let lists = block
        .body
        .blocks
        .iter()
        .filter(|nested| &*nested.kind == "required_providers");
    for requirement in lists.flat_map(|list| &list.body.attributes) {
        let entries = requirement.value.as_object().unwrap_or_default();
        let setting = |name: &str| {
            let (_, value) = entries
                .iter()
                .find(|(key, _)| key.as_string() == Some(name))?;
            value.as_string()
        };

        if let Some(source) = setting("source") {
            let source = full_source(&source.to_lowercase());
            contents
                .provider_sources
                .insert(requirement.name.clone(), source);
        }

        // Before Terraform 0.13, a requirement was only a version constraint.
        let version = setting("version").or(requirement.value.as_string());
        if let Some(constraint) = version {
            let name = requirement.name.clone();
            contents
                .provider_constraints
                .push((name, constraint.into(), requirement.span));
        }
        contents
            .provider_versions
            .insert(requirement.name.clone(), version.map(Into::into));
    }
}

//! Module calls, provider blocks and provider requirements.

use std::rc::Rc;

use planground_lang::{Block, Diagnostic, Type};
use rustc_hash::FxHashMap;

use super::{Context, Decoder, fields::Fields};
use crate::{
    address::full_source,
    config::{
        model::{Call, Module, Proposed, ProviderBlock, ProviderName},
        providers::{identity, source_of},
    },
};

impl Decoder<'_> {
    pub(super) fn call(&mut self, block: Block) -> Call {
        let (name, span) = (block.labels[0].text.clone(), block.span);
        let mut fields = Fields::new(block);
        let header = fields.header;
        let source_span = fields
            .body
            .attribute("source")
            .map_or(header, |source| source.value.span());
        let is_written = fields.body.attribute("source").is_some();
        let source_expr = self.required_expr(&mut fields, "source", &Context::default());
        // One that is computed from variables is found through the manifest, like any that is not
        // local.
        let source: Option<Rc<str>> = is_written.then(|| {
            source_expr
                .syntax
                .as_string()
                .unwrap_or("(computed)")
                .into()
        });
        let version = fields
            .argument("version")
            .map(|version| self.expr(version.value, &Context::default()));
        fields.argument("ignore_nested_deprecations");
        let (mut repetition, context) = self.repetition(&mut fields, &Context::default());
        let depends_on = self.depends_on(&mut fields, &context);
        let mut providers = Vec::new();
        if let Some(attribute) = fields.argument("providers") {
            let entries = attribute.value.as_object();
            if entries.is_none() {
                self.problems.error(
                    attribute.value.span(),
                    "Invalid expression",
                    "Write providers = { aws = aws.west }.",
                );
            }
            for (inside, outside) in entries.unwrap_or_default() {
                let span = outside.span();
                let names = self
                    .provider_name(&inside)
                    .zip(self.provider_name(&outside));
                providers.extend(names.map(|(inside, outside)| (inside, outside, span)));
            }
        }
        let proposed =
            self.single_block(&mut fields, "lifecycle")
                .map_or_else(Proposed::default, |block| {
                    let mut lifecycle = Fields::new(block);
                    self.enabled(&mut lifecycle, &mut repetition);
                    let proposed = self.proposed(&mut lifecycle);
                    self.finish(lifecycle, "The lifecycle block of a module call", &[]);
                    proposed
                });
        let attributes = std::mem::take(&mut fields.body.attributes);
        let arguments = attributes
            .into_iter()
            .map(|attribute| self.argument(attribute, &context))
            .collect();
        self.finish(fields, "A module call", &[]);
        if source.as_deref() == Some("") {
            let detail = "The source is empty. For a module in the scenario, write a path such as \"./network\".";
            self.problems
                .error(source_span, "Invalid module source address", detail);
        }
        let source = source.unwrap_or_default();
        Call {
            name,
            header,
            span,
            source,
            source_span,
            source_expr,
            version,
            repetition,
            arguments,
            depends_on,
            providers,
            proposed,
        }
    }

    pub(super) fn provider(&mut self, block: Block) -> ProviderBlock {
        let name = block.labels[0].text.clone();
        let mut fields = Fields::new(block);
        let alias = fields
            .argument("alias")
            .and_then(|alias| self.constant(&alias, &Type::String)?.as_rc_str().cloned());
        let name = ProviderName { name, alias };
        fields.argument("version");
        for attribute in ["count", "depends_on"]
            .into_iter()
            .filter_map(|name| fields.argument(name))
        {
            let detail = format!("A provider block cannot have \"{}\" here.", attribute.name);
            let error = Diagnostic::error("Unsupported argument", detail).at(attribute.name_span);
            self.problems
                .add(error.hint("Write one block with an alias for each configuration."));
        }
        let mut parallelism = fields.argument("parallelism");
        if let Some(block) = self.single_block(&mut fields, "lifecycle") {
            let mut lifecycle = Fields::new(block);
            parallelism = lifecycle.argument("parallelism").or(parallelism);
            self.finish(lifecycle, "The lifecycle block of a provider", &[]);
        }
        let context = Context::default();
        let proposed = Proposed {
            parallelism: parallelism.map(|limit| self.argument(limit, &context)),
            rolling: None,
        };
        let repeats = fields
            .body
            .attribute("for_each")
            .map(|attribute| attribute.name_span);
        if let Some(span) = repeats {
            let detail = "OpenTofu's instances of a provider configuration share one simulated provider and its limits.";
            self.problems.add(
                Diagnostic::warning("Provider instances are simulated as one", detail).at(span),
            );
        }
        let template = self.template(
            fields.body,
            &Context {
                each: repeats.is_some(),
                ..context
            },
        );
        ProviderBlock {
            name,
            header: fields.header,
            template,
            proposed,
        }
    }

    /// Numbers the provider blocks, once their sources are known, and drops those that repeat a
    /// name.
    pub(super) fn index_providers(&mut self, module: &mut Module) {
        let mut headers = FxHashMap::default();
        for block in std::mem::take(&mut module.providers) {
            let ProviderName { name, alias } = &block.name;
            let first = *headers
                .entry(Rc::<str>::from(
                    [name, " ", alias.as_deref().unwrap_or_default()].concat(),
                ))
                .or_insert(block.header);
            if first != block.header {
                let error = Diagnostic::error(
                    "Duplicate provider configuration",
                    format!("{name} is already configured."),
                );
                let error = error.at(block.header).related(first, "The first is here.");
                self.problems
                    .add(error.hint("Give each further configuration its own alias."));
                continue;
            }
            let identity = identity(&source_of(module, name), alias.as_ref());
            module
                .provider_blocks
                .entry(identity)
                .or_insert(module.providers.len() as u32);
            module.providers.push(block);
        }
    }

    pub(super) fn requirements(&mut self, block: &Block, module: &mut Module) {
        let lists = block
            .body
            .blocks
            .iter()
            .filter(|nested| &*nested.kind == "required_providers");
        for requirement in lists.flat_map(|list| &list.body.attributes) {
            let entries = requirement.value.as_object().unwrap_or_default();
            let text = |name: &str| {
                entries
                    .iter()
                    .find(|(key, _)| key.as_string() == Some(name))?
                    .1
                    .as_string()
            };
            if let Some(source) = text("source") {
                module.provider_sources.insert(
                    requirement.name.clone(),
                    full_source(&source.to_lowercase()),
                );
            }

            // Before Terraform 0.13, a requirement was only a version constraint.
            let version = text("version").or(requirement.value.as_string());
            module
                .provider_versions
                .insert(requirement.name.clone(), version.map(Into::into));
        }
    }
}

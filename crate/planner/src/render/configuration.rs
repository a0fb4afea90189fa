//! The `configuration` of a JSON plan: the blocks as they are written, with nothing evaluated.

use std::collections::BTreeMap;

use planground_lang::{Block, Evaluator, Settings, json::quote};
use rustc_hash::FxHashMap;

use super::expressions::Expressions;
use super::json_values::hidden_if;
use crate::{
    Configuration, KnownSecrets, Mode,
    config::{
        expr::Expr,
        model::{Call, Item, Output, ProviderName, Repetition, ResourceBlock, Variable},
        providers::source_of,
        tree::Site,
    },
    json_document::{Document, joined},
};

pub(super) fn configuration_json(configuration: &Configuration, secrets: &KnownSecrets) -> String {
    let evaluator = Evaluator::new(configuration.sources.clone(), Settings::default());
    let mut writer = Writer {
        configuration,
        expressions: Expressions { evaluator, secrets },
        providers: BTreeMap::new(),
    };
    let root = writer.module(&configuration.sites[0]);

    let mut providers = Document::default();
    for (key, entry) in &writer.providers {
        providers.raw(key, entry);
    }
    Document::default()
        .filled("provider_config", providers.finish())
        .raw("root_module", root)
        .finish()
}

struct Writer<'a> {
    configuration: &'a Configuration,
    expressions: Expressions<'a>,
    /// The entries of `provider_config`, by key.
    providers: BTreeMap<String, String>,
}

impl Writer<'_> {
    fn module(&mut self, site: &Site) -> String {
        let module = &*site.module;
        for block in &module.providers {
            self.provider(site, &block.name);
        }
        for name in module
            .provider_versions
            .keys()
            .filter(|_| site.parent.is_none())
        {
            self.provider(
                site,
                &ProviderName {
                    name: name.clone(),
                    alias: None,
                },
            );
        }

        let mut resources: Vec<(u32, &ResourceBlock)> = (0..).zip(&module.resources).collect();
        resources.retain(|(_, block)| block.name.mode != Mode::Ephemeral);
        resources.sort_by_key(|(_, block)| {
            (
                block.name.mode == Mode::Data,
                &block.name.kind,
                &block.name.name,
            )
        });
        let mut keys = FxHashMap::default();
        let resources = joined(resources.into_iter().map(|(index, block)| {
            let key = keys
                .entry(&block.provider)
                .or_insert_with(|| self.provider_key(site, index, block));
            self.resource(block, key)
        }));

        let (mut outputs, mut calls, mut variables) = (
            Document::default(),
            Document::default(),
            Document::default(),
        );
        for output in &module.outputs {
            outputs.raw(&output.name, self.output(output));
        }
        for (call, child) in module.calls.iter().zip(&site.children) {
            calls.raw(
                &call.name,
                self.call(call, &self.configuration.sites[*child as usize]),
            );
        }
        for declared in &module.variables {
            variables.raw(&declared.name, variable(declared, self.expressions.secrets));
        }

        let mut entry = Document::default();
        entry
            .filled("outputs", outputs.finish())
            .filled("resources", resources);
        entry
            .filled("module_calls", calls.finish())
            .filled("variables", variables.finish())
            .finish()
    }

    /// Adds a provider configuration to `provider_config` unless it is there, and gives its key.
    fn provider(&mut self, site: &Site, name: &ProviderName) -> String {
        let local = name.alias.as_ref().map_or_else(
            || name.name.to_string(),
            |alias| format!("{}.{alias}", name.name),
        );
        let key = if site.parent.is_none() {
            local
        } else {
            format!("{}:{local}", site.path)
        };
        if self.providers.contains_key(&key) {
            return key;
        }

        let module = &site.module;
        let mut entry = Document::default();
        entry
            .text("name", &name.name)
            .text("full_name", source_of(module, &name.name));
        entry.text_if("alias", name.alias.as_ref());
        entry.text_if(
            "version_constraint",
            module.provider_versions.get(&name.name).cloned().flatten(),
        );
        entry.text_if("module_address", site.parent.map(|_| &site.path));
        if let Some(block) = module.providers.iter().find(|block| block.name == *name) {
            entry.filled("expressions", self.expressions.body(&block.template));
        }
        self.providers.insert(key.clone(), entry.finish());
        key
    }

    /// The key of the provider block that a resource uses. With no block, it is that of the
    /// outermost module that needs the provider.
    fn provider_key(&mut self, site: &Site, index: u32, block: &ResourceBlock) -> String {
        let configuration = self.configuration;
        let configured = configuration
            .provider_of(site.node(Item::Resource(index)))
            .and_then(|provider| provider.block);
        if let Some((node, Item::Provider(position))) =
            configured.map(|node| (node, configuration.links[node].1))
        {
            let owner = configuration.site_of(node);
            return self.provider(owner, &owner.module.providers[position as usize].name);
        }

        let name = ProviderName {
            alias: None,
            ..block.provider.clone()
        };
        let needs_it = |caller: &&Site| {
            caller.module.provider_versions.contains_key(&name.name)
                || caller
                    .module
                    .resources
                    .iter()
                    .any(|other| other.provider.name == name.name)
        };
        self.provider(
            site.and_callers(&configuration.sites)
                .filter(needs_it)
                .last()
                .unwrap_or(site),
            &name,
        )
    }

    fn resource(&self, block: &ResourceBlock, provider_key: &str) -> String {
        let mut entry = Document::default();
        entry
            .text("address", &block.name)
            .text("mode", block.name.mode.prefix().unwrap_or("managed"));
        entry
            .text("type", &block.name.kind)
            .text("name", &block.name.name);
        entry.text("provider_config_key", provider_key);
        entry.filled(
            "provisioners",
            joined(
                block
                    .provisioner_blocks
                    .iter()
                    .map(|block| self.provisioner(block)),
            ),
        );

        entry.filled("expressions", self.expressions.body(&block.template));
        self.add_repetition(entry.raw("schema_version", 0), &block.repetition);
        entry
            .filled("depends_on", addresses(&block.depends_on))
            .finish()
    }

    fn provisioner(&self, block: &Block) -> String {
        let mut expressions = Document::default();
        for argument in block
            .body
            .attributes
            .iter()
            .filter(|argument| !matches!(&*argument.name, "when" | "on_failure"))
        {
            expressions.raw(
                &argument.name,
                self.expressions.expression(&argument.value, false),
            );
        }

        let mut entry = Document::default();
        entry.text_if("type", block.labels.first().map(|label| &label.text));
        entry.filled("expressions", expressions.finish()).finish()
    }

    fn output(&self, output: &Output) -> String {
        let mut entry = Document::default();
        entry.raw_if("sensitive", output.sensitive.then_some(true));
        entry.raw(
            "expression",
            self.expressions
                .expression(&output.value.syntax, output.sensitive || output.ephemeral),
        );
        entry
            .filled("depends_on", addresses(&output.depends_on))
            .text_if("description", output.description.as_ref());
        entry.finish()
    }

    fn call(&mut self, call: &Call, child: &Site) -> String {
        let mut arguments = Document::default();
        for (variable, position) in child.module.variables.iter().zip(&child.inputs) {
            if let Some(argument) = position.map(|position| &call.arguments[position as usize]) {
                arguments.raw(
                    &argument.name,
                    self.expressions
                        .expression(&argument.value.syntax, variable.is_secret()),
                );
            }
        }

        let mut entry = Document::default();
        entry
            .text("source", without_credentials(&call.source))
            .filled("expressions", arguments.finish());
        self.add_repetition(&mut entry, &call.repetition);
        entry.raw("module", self.module(child));
        entry.text_if(
            "version_constraint",
            call.version
                .as_ref()
                .and_then(|version| version.syntax.as_string()),
        );
        entry
            .filled("depends_on", addresses(&call.depends_on))
            .finish()
    }

    fn add_repetition(&self, entry: &mut Document, repetition: &Repetition) {
        let (name, expr) = match repetition {
            Repetition::Count(expr) => ("count_expression", expr),
            Repetition::ForEach(expr) => ("for_each_expression", expr),
            Repetition::Single | Repetition::Enabled(_) => return,
        };
        entry.filled(name, self.expressions.expression(&expr.syntax, false));
    }
}

fn variable(variable: &Variable, secrets: &KnownSecrets) -> String {
    let default = variable.default.as_ref().map(|(written, value)| {
        hidden_if(
            variable.is_secret() || secrets.has_any_within(written.span()),
            value,
        )
        .to_json()
    });
    let mut entry = Document::default();
    entry
        .raw_if("default", default)
        .text_if("description", variable.description.as_ref());
    entry
        .raw_if("sensitive", variable.sensitive.then_some(true))
        .finish()
}

/// A module's address can hold a token before its host, and keys among its settings.
fn without_credentials(source: &str) -> String {
    let (location, settings) = source.split_once('?').unwrap_or((source, ""));
    let location = match location.split_once("://") {
        Some((scheme, rest)) if !scheme.ends_with("ssh") => {
            let authority = rest.split('/').next().unwrap_or_default();
            format!(
                "{scheme}://{}",
                &rest[authority.rfind('@').map_or(0, |at| at + 1)..]
            )
        }
        _ => location.to_owned(),
    };

    let is_plain = |setting: &&str| {
        ["ref=", "rev=", "depth=", "archive=", "version="]
            .iter()
            .any(|name| setting.starts_with(name))
    };
    let settings: Vec<&str> = settings.split('&').filter(is_plain).collect();
    if settings.is_empty() {
        location
    } else {
        format!("{location}?{}", settings.join("&"))
    }
}

fn addresses(depends_on: &[Expr]) -> String {
    joined(
        depends_on
            .iter()
            .filter_map(|expr| expr.syntax.as_reference())
            .map(|address| quote(&address.to_string())),
    )
}

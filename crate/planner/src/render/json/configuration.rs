//! The `configuration` of a JSON plan, which has the blocks as they are written, with nothing
//! evaluated.

use std::collections::BTreeMap;

use planground_lang::{Block, Evaluator, Settings};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{
    expressions::{BodyJson, ExpressionJson, ExpressionWriter},
    masks::hidden_if,
};
use crate::{
    Configuration, KnownSecrets, Mode, ModulePath, ResourceName,
    config::{
        contents::{
            Call, Item, Output, ProviderName, Repetition, ResourceBlock, ResourceBlockId, Variable,
        },
        expr::Expr,
        tree::Module,
    },
    serialize::{JsonValue, Members, Text, is_false},
};

#[derive(Serialize)]
pub(super) struct ConfigurationJson<'a> {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    provider_config: BTreeMap<String, ProviderJson<'a>>,
    root_module: ModuleJson<'a>,
}

#[derive(Serialize)]
struct ProviderJson<'a> {
    name: &'a str,
    full_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    alias: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version_constraint: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module_address: Option<Text<&'a ModulePath>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expressions: Option<BodyJson<'a>>,
}

#[derive(Serialize)]
struct ModuleJson<'a> {
    #[serde(skip_serializing_if = "Members::is_empty")]
    outputs: Members<'a, OutputJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resources: Vec<ResourceJson<'a>>,
    #[serde(skip_serializing_if = "Members::is_empty")]
    module_calls: Members<'a, CallJson<'a>>,
    #[serde(skip_serializing_if = "Members::is_empty")]
    variables: Members<'a, VariableJson<'a>>,
}

#[derive(Serialize)]
struct ResourceJson<'a> {
    address: Text<&'a ResourceName>,
    mode: &'static str,
    r#type: &'a str,
    name: &'a str,
    provider_config_key: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    provisioners: Vec<ProvisionerJson<'a>>,
    #[serde(skip_serializing_if = "Members::is_empty")]
    expressions: BodyJson<'a>,
    schema_version: u8,
    #[serde(flatten)]
    repetition: Option<RepetitionJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum RepetitionJson {
    CountExpression(ExpressionJson),
    ForEachExpression(ExpressionJson),
}

#[derive(Serialize)]
struct ProvisionerJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<&'a str>,
    #[serde(skip_serializing_if = "Members::is_empty")]
    expressions: Members<'a, ExpressionJson>,
}

#[derive(Serialize)]
struct OutputJson<'a> {
    #[serde(skip_serializing_if = "is_false")]
    sensitive: bool,
    expression: ExpressionJson,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
}

#[derive(Serialize)]
struct CallJson<'a> {
    source: String,
    #[serde(skip_serializing_if = "Members::is_empty")]
    expressions: Members<'a, ExpressionJson>,
    #[serde(flatten)]
    repetition: Option<RepetitionJson>,
    module: ModuleJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version_constraint: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    depends_on: Vec<String>,
}

#[derive(Serialize)]
struct VariableJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<JsonValue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "is_false")]
    sensitive: bool,
}

impl<'a> ConfigurationJson<'a> {
    pub fn new(configuration: &'a Configuration, secrets: &'a KnownSecrets) -> Self {
        let evaluator = Evaluator::new(configuration.sources.clone(), Settings::default());
        let mut writer = Writer {
            configuration,
            expressions: ExpressionWriter { evaluator, secrets },
            provider_config: BTreeMap::new(),
        };

        let root_module = writer.module(configuration.root());
        ConfigurationJson {
            provider_config: writer.provider_config,
            root_module,
        }
    }
}

struct Writer<'a> {
    configuration: &'a Configuration,
    expressions: ExpressionWriter<'a>,
    /// The provider configurations that have come up so far, by their keys.
    provider_config: BTreeMap<String, ProviderJson<'a>>,
}

impl<'a> Writer<'a> {
    fn module(&mut self, module: &'a Module) -> ModuleJson<'a> {
        let contents = &*module.contents;
        for ProviderName { name, alias } in contents.providers.iter().map(|block| &block.name) {
            self.add_provider(module, name, alias.as_deref());
        }
        if module.is_root() {
            for name in contents.provider_versions.keys() {
                self.add_provider(module, name, None);
            }
        }

        let modules = &self.configuration.modules;
        ModuleJson {
            resources: self.resources(module),
            outputs: contents
                .outputs
                .iter()
                .map(|output| (&*output.name, self.output(output)))
                .collect(),
            module_calls: contents
                .calls
                .iter()
                .zip(&module.children)
                .map(|(call, child)| (&*call.name, self.call(call, &modules[*child])))
                .collect(),
            variables: contents
                .variables
                .iter()
                .map(|variable| (&*variable.name, self.variable(variable)))
                .collect(),
        }
    }

    /// Adds a provider configuration to `provider_config` unless it is there already, and gives its
    /// key.
    fn add_provider(
        &mut self,
        module: &'a Module,
        name: &'a str,
        alias: Option<&'a str>,
    ) -> String {
        let mut key = match module.path.unless_root() {
            Some(path) => format!("{path}:{name}"),
            None => name.to_owned(),
        };
        if let Some(alias) = alias {
            key = format!("{key}.{alias}");
        }

        let contents = &*module.contents;
        self.provider_config.entry(key.clone()).or_insert_with(|| {
            let mut blocks = contents.providers.iter();
            let block = blocks
                .find(|block| *block.name.name == *name && block.name.alias.as_deref() == alias);
            ProviderJson {
                name,
                full_name: contents.provider_source(name).to_string(),
                alias,
                version_constraint: contents
                    .provider_versions
                    .get(name)
                    .and_then(Option::as_deref),
                module_address: module.path.unless_root().map(Text),
                expressions: block
                    .map(|block| self.expressions.body(&block.body))
                    .filter(|body| !body.is_empty()),
            }
        });
        key
    }

    /// The key of the provider block that a resource uses. If there is no such block, the key
    /// belongs to the outermost module that needs the provider.
    fn provider_key(&mut self, module: &'a Module, resource: ResourceBlockId) -> String {
        let configuration = self.configuration;
        let provider = configuration.provider_of(module.declaration(Item::Resource(resource)));
        if let Some(block) = provider.and_then(|provider| provider.block)
            && let Item::Provider(id) = configuration.item(block)
        {
            let owner = configuration.module_of(block);
            let ProviderName { name, alias } = &owner.contents.providers[id].name;
            return self.add_provider(owner, name, alias.as_deref());
        }

        let name = &module.contents.resources[resource].provider.name;
        let needs_provider = |caller: &&Module| {
            let mut resources = caller.contents.resources.iter();
            caller.contents.provider_versions.contains_key(name)
                || resources.any(|block| block.provider.name == *name)
        };
        let outermost = module
            .and_callers(&configuration.modules)
            .filter(needs_provider)
            .last();
        self.add_provider(outermost.unwrap_or(module), name, None)
    }

    /// The managed resources and then the data sources, each sorted by address.
    fn resources(&mut self, module: &'a Module) -> Vec<ResourceJson<'a>> {
        let mut blocks: Vec<_> = module.contents.resources.iter_enumerated().collect();
        blocks.retain(|(_, block)| block.name.mode != Mode::Ephemeral);
        blocks.sort_by_key(|&(_, block)| {
            (
                block.name.mode == Mode::Data,
                &block.name.kind,
                &block.name.name,
            )
        });

        let mut provider_keys = FxHashMap::default();
        let mut resources = Vec::with_capacity(blocks.len());
        for (id, block) in blocks {
            let key = provider_keys
                .entry(&block.provider)
                .or_insert_with(|| self.provider_key(module, id));
            resources.push(self.resource(block, key.clone()));
        }
        resources
    }

    fn resource(&self, block: &'a ResourceBlock, provider_config_key: String) -> ResourceJson<'a> {
        ResourceJson {
            address: Text(&block.name),
            mode: block.name.mode.name(),
            r#type: &block.name.kind,
            name: &block.name.name,
            provider_config_key,
            provisioners: block
                .provisioner_blocks
                .iter()
                .map(|block| self.provisioner(block))
                .collect(),
            expressions: self.expressions.body(&block.body),
            schema_version: 0,
            repetition: self.repetition(&block.repetition),
            depends_on: addresses(&block.depends_on),
        }
    }

    fn provisioner(&self, block: &'a Block) -> ProvisionerJson<'a> {
        let arguments = block
            .body
            .attributes
            .iter()
            .filter(|argument| !matches!(&*argument.name, "when" | "on_failure"));
        ProvisionerJson {
            r#type: block.labels.first().map(|label| &*label.text),
            expressions: arguments
                .map(|argument| {
                    (
                        &*argument.name,
                        self.expressions.expression(&argument.value),
                    )
                })
                .collect(),
        }
    }

    fn output(&self, output: &'a Output) -> OutputJson<'a> {
        let is_secret = output.sensitive || output.ephemeral;
        OutputJson {
            sensitive: output.sensitive,
            expression: self
                .expressions
                .expression_hidden_if(is_secret, &output.value.syntax),
            depends_on: addresses(&output.depends_on),
            description: output.description.as_deref(),
        }
    }

    fn call(&mut self, call: &'a Call, child: &'a Module) -> CallJson<'a> {
        let inputs = child
            .contents
            .variables
            .iter_enumerated()
            .filter_map(|(id, variable)| {
                let input = self.configuration.input_of(child, id)?;
                Some((
                    &*variable.name,
                    self.expressions
                        .expression_hidden_if(variable.is_secret(), &input.syntax),
                ))
            });

        CallJson {
            source: without_credentials(&call.source),
            expressions: inputs.collect(),
            repetition: self.repetition(&call.repetition),
            module: self.module(child),
            version_constraint: call
                .version
                .as_ref()
                .and_then(|version| version.syntax.as_string()),
            depends_on: addresses(&call.depends_on),
        }
    }

    fn variable(&self, variable: &'a Variable) -> VariableJson<'a> {
        let default = variable.default.as_ref().map(|default| {
            let has_known_secret = self
                .expressions
                .secrets
                .has_any_within(default.written.span());
            hidden_if(variable.is_secret() || has_known_secret, &default.value)
        });
        VariableJson {
            default,
            description: variable.description.as_deref(),
            sensitive: variable.sensitive,
        }
    }

    fn repetition(&self, repetition: &Repetition) -> Option<RepetitionJson> {
        let unless_empty = |expr: &Expr| {
            Some(self.expressions.expression(&expr.syntax)).filter(|json| !json.is_empty())
        };
        match repetition {
            Repetition::Count(expr) => unless_empty(expr).map(RepetitionJson::CountExpression),
            Repetition::ForEach(expr) => unless_empty(expr).map(RepetitionJson::ForEachExpression),
            Repetition::Single | Repetition::Enabled(_) => None,
        }
    }
}

/// A module's source can hold a token before its host, and keys in its query string. This leaves
/// those out.
fn without_credentials(source: &str) -> String {
    const HARMLESS_SETTINGS: [&str; 5] = ["ref=", "rev=", "depth=", "archive=", "version="];

    let (location, query) = source.split_once('?').unwrap_or((source, ""));
    let location = match location.split_once("://") {
        // With SSH, what comes before the host is only a user name.
        Some((scheme, rest)) if !scheme.ends_with("ssh") => {
            let authority = rest.split('/').next().unwrap_or_default();
            let host_start = authority.rfind('@').map_or(0, |at| at + 1);
            format!("{scheme}://{}", &rest[host_start..])
        }
        _ => location.to_owned(),
    };

    let is_harmless = |setting: &&str| {
        HARMLESS_SETTINGS
            .iter()
            .any(|name| setting.starts_with(name))
    };
    let settings: Vec<&str> = query.split('&').filter(is_harmless).collect();
    if settings.is_empty() {
        location
    } else {
        format!("{location}?{}", settings.join("&"))
    }
}

fn addresses(depends_on: &[Expr]) -> Vec<String> {
    depends_on
        .iter()
        .filter_map(|expr| Some(expr.syntax.as_reference()?.to_string()))
        .collect()
}

//! The parts of a JSON plan that hold whole values: `variables`, `planned_values.root_module` and
//! `prior_state`.

use std::collections::BTreeMap;

use planground_lang::Value;

use super::hidden::Hidden;
use super::json::{instance, known_parts, mask};
use crate::{
    Action, Address, KnownSecrets, Mode, ModulePath, Plan,
    config::model::Variable,
    json_document::{Document, joined},
    state::existing::Existing,
};

/// Stands in for a secret. It is not null, so that a policy can still tell that the value is set.
const HIDDEN: &str = "(sensitive value)";

/// The value with text in place of each sensitive or ephemeral part that is known and not null.
pub(super) fn without_secrets(value: &Value) -> Value {
    if !value.is_known()
        || value.is_null()
        || !(value.contains_sensitive() || value.contains_ephemeral())
    {
        return value.clone();
    }
    if value.is_sensitive() || value.is_ephemeral() {
        return Value::string(HIDDEN);
    }
    match value.entries() {
        Some(entries) => Value::object(
            entries
                .iter()
                .map(|(name, part)| (name.clone(), without_secrets(part))),
        ),
        None => Value::tuple(
            value
                .elements()
                .unwrap_or_default()
                .iter()
                .map(without_secrets)
                .collect(),
        ),
    }
}

impl Variable {
    pub(super) fn is_secret(&self) -> bool {
        self.sensitive || self.ephemeral
    }
}

/// The value, or text in its place if it is a secret.
pub(super) fn hidden_if(is_secret: bool, value: &Value) -> Value {
    without_secrets(&if is_secret {
        value.clone().sensitive()
    } else {
        value.clone()
    })
}

impl Plan {
    /// As in Terraform, each value is as it was given, before it is converted to the variable's
    /// type.
    pub(super) fn variables_json(&self, secrets: &KnownSecrets) -> String {
        let mut all = Document::default();
        for (variable, given) in self.configuration().sites[0]
            .module
            .variables
            .iter()
            .zip(&self.basis.roots)
        {
            if let Some(value) = given
                .value
                .as_ref()
                .or(variable.default.as_ref().map(|(_, default)| default))
            {
                let written = given
                    .span
                    .or(variable.default.as_ref().map(|(default, _)| default.span()));
                let is_found = secrets.has_variable(&variable.name)
                    || written.is_some_and(|span| secrets.has_any_within(span));
                let shown = hidden_if(variable.is_secret() || is_found, value);
                all.raw(
                    &variable.name,
                    Document::default().value("value", &shown).finish(),
                );
            }
        }
        all.finish()
    }

    /// Every object that is left after the apply, and the data sources that it reads.
    pub(super) fn planned_module_json(&self, hidden: &Hidden) -> String {
        let mut tree = ModuleTree::default();
        for change in &self.changes {
            let is_read_already =
                change.address.resource.mode != Mode::Managed && change.action == Action::NoOp;
            let is_gone = matches!(change.action, Action::Delete | Action::Forget)
                || change.deposed.is_some();
            if let Some(after) = change
                .after
                .as_ref()
                .filter(|_| !is_read_already && !is_gone)
            {
                let provider = &self.resources[change.resource.0 as usize].provider.source;
                tree.add(
                    &change.address,
                    object(hidden, &change.address, provider, after).finish(),
                );
            }
        }
        tree.finish(&ModulePath::default())
    }

    /// What exists, under the addresses that it moves to, and the data sources that were read while
    /// planning.
    pub(super) fn prior_state_json(&self, hidden: &Hidden) -> Option<String> {
        let state = &self.basis.state;
        let mut tree = ModuleTree::default();
        for change in self
            .changes
            .iter()
            .filter(|change| change.address.resource.mode == Mode::Data)
        {
            if let Some(answer) = change
                .after
                .as_ref()
                .filter(|_| change.action == Action::NoOp)
            {
                let provider = &self.resources[change.resource.0 as usize].provider.source;
                tree.add(
                    &change.address,
                    object(hidden, &change.address, provider, answer).finish(),
                );
            }
        }

        let dependencies = state.flat_dependencies().unwrap_or_default();
        for Existing { object: stored, .. } in &self.basis.existing {
            let mut entry = object(
                hidden,
                &stored.address,
                &stored.provider.source,
                &stored.attributes,
            );
            entry.raw_if(
                "depends_on",
                stored
                    .dependencies
                    .and_then(|set| Some(&dependencies.get(&set)?.1)),
            );
            entry
                .raw_if("tainted", stored.tainted.then_some(true))
                .text_if("deposed_key", stored.deposed.as_ref());
            tree.add(&stored.address, entry.finish());
        }

        let mut outputs = Document::default();
        for (name, value, is_sensitive) in state.outputs() {
            let mut entry = Document::default();
            entry
                .raw("sensitive", is_sensitive)
                .value("value", &hidden_if(is_sensitive, value));
            // The type of an object would tell its keys.
            outputs.raw(
                name,
                entry
                    .raw_if(
                        "type",
                        (!is_sensitive).then(|| value.written_type().to_json()),
                    )
                    .finish(),
            );
        }
        if tree.is_empty() && state.outputs.is_empty() {
            return None;
        }

        let mut values = Document::default();
        values
            .filled("outputs", outputs.finish())
            .raw("root_module", tree.finish(&ModulePath::default()));
        let mut prior = Document::default();
        prior
            .text("format_version", "1.0")
            .text("terraform_version", crate::TERRAFORM_VERSION);
        Some(prior.raw("values", values.finish()).finish())
    }
}

fn object(
    hidden: &Hidden,
    address: &Address,
    provider_source: &str,
    attributes: &Value,
) -> Document {
    let marked = hidden.mark(&address.resource, attributes);
    let mut entry = instance(address, provider_source);
    entry
        .raw("schema_version", 0)
        .raw("values", known_parts(&without_secrets(&marked)));
    entry.raw("sensitive_values", mask(&marked, Value::is_sensitive));
    entry
}

/// The entries of one module instance and of those below it.
#[derive(Default)]
struct ModuleTree {
    resources: Vec<String>,
    children: BTreeMap<ModulePath, ModuleTree>,
}

impl ModuleTree {
    fn add(&mut self, address: &Address, entry: String) {
        let (mut tree, mut path) = (self, ModulePath::default());
        for step in address.module.steps() {
            path = path.child(step.name.clone(), step.key.clone());
            tree = tree.children.entry(path.clone()).or_default();
        }
        tree.resources.push(entry);
    }

    fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.children.is_empty()
    }

    fn finish(&self, path: &ModulePath) -> String {
        let mut module = Document::default();
        module
            .filled("resources", joined(self.resources.iter()))
            .text_if("address", (!path.is_root()).then_some(path));
        module
            .filled(
                "child_modules",
                joined(self.children.iter().map(|(path, child)| child.finish(path))),
            )
            .finish()
    }
}

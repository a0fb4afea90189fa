//! Terraform's JSON plan format.

use planground_lang::{Value, json::quote};

use super::configuration::configuration_json;
use super::hidden::Hidden;
use crate::{
    Action, Address, Change, KnownSecrets, Mode, Plan,
    json_document::{Document, joined},
};

impl Action {
    /// As the JSON plan format lists it.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Action::NoOp => &["no-op"],
            Action::Create => &["create"],
            Action::Read => &["read"],
            Action::Update => &["update"],
            Action::DeleteThenCreate => &["delete", "create"],
            Action::CreateThenDelete => &["create", "delete"],
            Action::Delete => &["delete"],
            Action::Forget => &["forget"],
        }
    }
}

impl Plan {
    /// Terraform's JSON plan format. `guessed_arguments` is an addition: whether these force
    /// replacement is a guess.
    pub fn to_json(&self, secrets: &KnownSecrets) -> String {
        let (mut planned, mut changed) = (Document::default(), Document::default());
        for output in &self.outputs {
            let marked = |value: &Value| {
                if output.sensitive {
                    value.clone().sensitive()
                } else {
                    value.clone()
                }
            };
            let (before, after) = (
                output.before.as_ref().map(marked),
                output.after.as_ref().map(marked),
            );
            changed.raw(
                &output.name,
                difference(output.action, before.as_ref(), after.as_ref()).finish(),
            );
            if let Some(value) = &output.after {
                let mut entry = Document::default();
                entry.raw("sensitive", output.sensitive);
                if value.is_wholly_known() {
                    entry
                        .raw("type", value.written_type().to_json())
                        .value("value", value);
                }
                planned.raw(&output.name, entry.finish());
            }
        }
        let listed = self.changes.iter().filter(|change| {
            change.address.resource.mode == Mode::Managed || change.action != Action::NoOp
        });

        let hidden = Hidden::in_plan(self);
        let mut plan = Document::default();
        plan.text("format_version", "1.2")
            .text("terraform_version", crate::TERRAFORM_VERSION);
        plan.raw("variables", self.variables_json(secrets));
        let mut planned_values = Document::default();
        planned_values
            .raw("outputs", planned.finish())
            .raw("root_module", self.planned_module_json(&hidden));
        plan.raw("planned_values", planned_values.finish());
        plan.raw(
            "resource_changes",
            joined(listed.map(|change| self.resource_change(change))),
        );
        plan.raw("output_changes", changed.finish())
            .raw_if("prior_state", self.prior_state_json(&hidden));
        plan.raw(
            "configuration",
            configuration_json(self.configuration(), secrets),
        );
        plan.raw("applyable", self.has_changes())
            .raw("errored", false)
            .finish()
    }

    fn resource_change(&self, change: &Change) -> String {
        let address = &change.address;
        let arguments = |wanted: fn(&crate::Cause) -> bool| {
            let names = change
                .causes
                .iter()
                .filter(|cause| wanted(cause))
                .filter_map(|cause| cause.argument.as_deref());
            Some(names.map(quote).collect::<Vec<_>>()).filter(|names| !names.is_empty())
        };
        let mut body = difference(change.action, change.before.as_ref(), change.after.as_ref());
        let forcing = arguments(|cause| cause.forces_replacement);
        body.raw_if(
            "replace_paths",
            forcing.map(|names| joined(names.iter().map(|name| format!("[{name}]")))),
        );
        body.raw_if(
            "guessed_arguments",
            arguments(|cause| cause.guessed).map(|names| joined(names.iter())),
        );
        body.raw_if(
            "importing",
            change
                .importing
                .as_ref()
                .map(|id| Document::default().text("id", id).finish()),
        );
        let mut entry = instance(
            address,
            &self.resources[change.resource.0 as usize].provider.source,
        );
        entry.text_if("previous_address", change.moved_from.as_ref());
        entry.text_if(
            "module_address",
            (!address.module.is_root()).then_some(&address.module),
        );
        entry
            .text_if("deposed", change.deposed.as_ref())
            .raw("change", body.finish());
        entry
            .text_if("action_reason", change.reason.map(|reason| reason.name()))
            .finish()
    }
}

/// The members that say which instance an entry is about.
pub(super) fn instance(address: &Address, provider_source: &str) -> Document {
    let mut entry = Document::default();
    entry
        .text("address", address)
        .text("mode", address.resource.mode.prefix().unwrap_or("managed"));
    entry
        .text("type", &address.resource.kind)
        .text("name", &address.resource.name);
    entry
        .raw_if("index", address.key.to_value().map(|key| key.to_json()))
        .text("provider_name", provider_source);
    entry
}

fn difference(action: Action, before: Option<&Value>, after: Option<&Value>) -> Document {
    let null = Value::null();
    let (before, after) = (before.unwrap_or(&null), after.unwrap_or(&null));
    let mut body = Document::default();
    body.raw(
        "actions",
        joined(action.names().iter().map(|name| quote(name))),
    )
    .value("before", before);
    body.raw_if("after", after.is_known().then(|| known_parts(after)));
    body.raw("after_unknown", mask(after, |part| !part.is_known()));
    body.raw("before_sensitive", mask(before, Value::is_sensitive))
        .raw("after_sensitive", mask(after, Value::is_sensitive));
    body
}

/// Unknown entries are left out, and unknown elements are null.
pub(super) fn known_parts(value: &Value) -> String {
    match (value.entries(), value.elements()) {
        _ if value.is_wholly_known() => value.to_json(),
        (Some(entries), _) => {
            let mut object = Document::default();
            for (name, part) in entries.iter().filter(|(_, part)| part.is_known()) {
                object.raw(name, known_parts(part));
            }
            object.finish()
        }
        (_, Some(elements)) => joined(elements.iter().map(known_parts)),
        _ => "null".into(),
    }
}

/// The shape of a value, with `true` where the test holds.
pub(super) fn mask(value: &Value, test: fn(&Value) -> bool) -> String {
    match (value.entries(), value.elements()) {
        _ if test(value) => "true".into(),
        (Some(entries), _) => {
            let mut object = Document::default();
            for (name, part) in entries {
                object.raw_if(
                    name,
                    Some(mask(part, test)).filter(|inner| inner != "false"),
                );
            }
            object.finish()
        }
        (_, Some(elements)) => joined(elements.iter().map(|element| mask(element, test))),
        _ => "false".into(),
    }
}

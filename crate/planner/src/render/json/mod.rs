//! Writes Terraform's JSON plan format. The structs in this module have the format's fields, in its
//! order.

mod configuration;
mod expressions;
pub(crate) mod known_secrets;
mod masks;
mod size;
mod values;

use planground_lang::Value;
use serde::Serialize;
use serde_json::ser::CompactFormatter;

use super::{credential_marks::CredentialMarker, sensitive_if};
use crate::{
    Action, ActionReason, Address, Cause, Change, KnownSecrets, ModulePath, OutputChange, Plan,
    TERRAFORM_VERSION,
    serialize::{JsonKey, JsonValue, Members, Streamed, Text, to_json_text},
};
use configuration::ConfigurationJson;
use masks::{KnownParts, Mask};
use values::{PlannedValues, PriorState, VariableValue};

impl Plan {
    /// The plan in Terraform's JSON format. The only addition is `guessed_arguments`, which lists
    /// the arguments for which it is a guess whether they force a replacement.
    pub fn to_json(&self, secrets: &KnownSecrets) -> String {
        let marker = CredentialMarker::new(self);
        let dependency_lists = self.basis.state.dependency_lists().unwrap_or_default();
        let resource_changes = || {
            let listed = self
                .changes
                .iter()
                .filter(|change| !change.was_read_while_planning());
            listed.map(|change| ResourceChange::new(self, change))
        };

        let document = PlanJson {
            format_version: "1.2",
            terraform_version: TERRAFORM_VERSION,
            variables: values::variables(self, secrets),
            planned_values: PlannedValues::new(self, &marker),
            resource_changes: Streamed(resource_changes),
            output_changes: self
                .outputs
                .iter()
                .map(|output| (&*output.name, ChangeJson::of_output(output)))
                .collect(),
            prior_state: PriorState::new(self, &marker, &dependency_lists),
            configuration: ConfigurationJson::new(self.configuration(), secrets),
            applyable: self.has_changes(),
            errored: false,
        };
        to_json_text(&document, CompactFormatter)
    }
}

#[derive(Serialize)]
struct PlanJson<'a, ResourceChanges> {
    format_version: &'static str,
    terraform_version: &'static str,
    variables: Members<'a, VariableValue>,
    planned_values: PlannedValues<'a>,
    resource_changes: ResourceChanges,
    output_changes: Members<'a, ChangeJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prior_state: Option<PriorState<'a>>,
    configuration: ConfigurationJson<'a>,
    applyable: bool,
    errored: bool,
}

/// The fields that say which instance an entry is about.
#[derive(Serialize)]
struct InstanceFields<'a> {
    address: Text<&'a Address>,
    mode: &'static str,
    r#type: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<JsonKey<'a>>,
    provider_name: &'a str,
}

impl<'a> InstanceFields<'a> {
    fn new(address: &'a Address, provider_source: &'a str) -> Self {
        InstanceFields {
            address: Text(address),
            mode: address.resource.mode.name(),
            r#type: &address.resource.kind,
            name: &address.resource.name,
            index: JsonKey::of(&address.key),
            provider_name: provider_source,
        }
    }

    fn of_change(plan: &'a Plan, change: &'a Change) -> Self {
        InstanceFields::new(
            &change.address,
            &plan.resources[change.resource].provider.source,
        )
    }
}

#[derive(Serialize)]
struct ResourceChange<'a> {
    #[serde(flatten)]
    instance: InstanceFields<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_address: Option<Text<&'a Address>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    module_address: Option<Text<&'a ModulePath>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed: Option<&'a str>,
    change: ChangeJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    action_reason: Option<&'static str>,
}

impl<'a> ResourceChange<'a> {
    fn new(plan: &'a Plan, change: &'a Change) -> Self {
        let arguments = |is_wanted: fn(&&Cause) -> bool| {
            change
                .causes
                .iter()
                .filter(is_wanted)
                .filter_map(|cause| cause.argument.as_deref())
        };

        ResourceChange {
            instance: InstanceFields::of_change(plan, change),
            previous_address: change.moved_from.as_deref().map(Text),
            module_address: change.address.module.unless_root().map(Text),
            deposed: change.deposed.as_deref(),
            change: ChangeJson {
                replace_paths: arguments(|cause| cause.forces_replacement)
                    .map(|name| [name])
                    .collect(),
                guessed_arguments: arguments(|cause| cause.guess.is_some()).collect(),
                importing: change.importing.as_deref().map(|id| Importing { id }),
                ..ChangeJson::new(change.action, change.before.clone(), change.after.clone())
            },
            action_reason: change.reason.map(ActionReason::name),
        }
    }
}

/// The change of a resource instance or of an output.
#[derive(Serialize)]
struct ChangeJson<'a> {
    actions: &'static [&'static str],
    before: JsonValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<KnownParts>,
    after_unknown: Mask,
    before_sensitive: Mask,
    after_sensitive: Mask,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    replace_paths: Vec<[&'a str; 1]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    guessed_arguments: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    importing: Option<Importing<'a>>,
}

#[derive(Serialize)]
struct Importing<'a> {
    id: &'a str,
}

impl ChangeJson<'_> {
    fn new(action: Action, before: Option<Value>, after: Option<Value>) -> Self {
        let before = before.unwrap_or_else(Value::null);
        let after = after.unwrap_or_else(Value::null);

        ChangeJson {
            actions: action.names(),
            after_unknown: Mask::of_unknown(&after),
            before_sensitive: Mask::of_sensitive(&before),
            after_sensitive: Mask::of_sensitive(&after),
            before: JsonValue(before),
            after: after.is_known().then_some(KnownParts(after)),
            replace_paths: Vec::new(),
            guessed_arguments: Vec::new(),
            importing: None,
        }
    }

    fn of_output(output: &OutputChange) -> Self {
        let mark = |value: &Value| sensitive_if(output.sensitive, value);
        ChangeJson::new(
            output.action,
            output.before.as_ref().map(mark),
            output.after.as_ref().map(mark),
        )
    }
}

//! The parts of a JSON plan that hold whole values: `variables`, `planned_values` and
//! `prior_state`.

use std::collections::BTreeMap;

use planground_lang::{Type, Value};
use serde::{Serialize, Serializer};

use super::{
    InstanceFields,
    masks::{KnownParts, Mask, hidden_if, without_secrets},
};
use crate::{
    Action, Change, KnownSecrets, ModulePath, OutputChange, Plan, TERRAFORM_VERSION,
    render::credential_marks::CredentialMarker,
    serialize::{JsonValue, Members, is_false},
    state::{Object, StoredOutput, write::DependencyLists},
};

#[derive(Serialize)]
pub(super) struct VariableValue {
    value: JsonValue,
}

/// As in Terraform, each value is as it was given, before it is converted to the variable's type.
pub(super) fn variables<'a>(plan: &'a Plan, secrets: &KnownSecrets) -> Members<'a, VariableValue> {
    let declared = plan.configuration().root().contents.variables.iter();
    declared
        .zip(&plan.basis.root_values)
        .filter_map(|(variable, given)| {
            let default = variable.default.as_ref();
            let value = given
                .value
                .as_ref()
                .or(default.map(|default| &default.value))?;
            let span = given.span.or(default.map(|default| default.written.span()));

            let is_secret = variable.is_secret()
                || secrets.has_variable(&variable.name)
                || span.is_some_and(|span| secrets.has_any_within(span));
            Some((
                &*variable.name,
                VariableValue {
                    value: hidden_if(is_secret, value),
                },
            ))
        })
        .collect()
}

#[derive(Serialize)]
pub(super) struct PlannedValues<'a> {
    outputs: Members<'a, PlannedOutput>,
    root_module: ModuleValues<'a>,
}

impl<'a> PlannedValues<'a> {
    /// Lists every object that is left after the apply, and the data sources that the apply reads.
    pub fn new(plan: &'a Plan, marker: &CredentialMarker) -> Self {
        let mut root_module = ModuleValues::default();
        for change in &plan.changes {
            let is_gone = matches!(change.action, Action::Delete | Action::Forget)
                || change.deposed.is_some();
            if !is_gone && !change.was_read_while_planning() {
                root_module.add_planned(plan, change, marker);
            }
        }

        let outputs = plan
            .outputs
            .iter()
            .filter_map(|output| Some((&*output.name, PlannedOutput::new(output)?)));
        PlannedValues {
            outputs: outputs.collect(),
            root_module,
        }
    }
}

#[derive(Serialize)]
struct PlannedOutput {
    sensitive: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<Type>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<JsonValue>,
}

impl PlannedOutput {
    fn new(output: &OutputChange) -> Option<PlannedOutput> {
        let known = Some(output.after.as_ref()?).filter(|value| value.is_wholly_known());
        Some(PlannedOutput {
            sensitive: output.sensitive,
            r#type: known.map(Value::written_type),
            value: known.cloned().map(JsonValue),
        })
    }
}

#[derive(Serialize)]
pub(super) struct PriorState<'a> {
    format_version: &'static str,
    terraform_version: &'static str,
    values: PriorValues<'a>,
}

#[derive(Serialize)]
struct PriorValues<'a> {
    #[serde(skip_serializing_if = "Members::is_empty")]
    outputs: Members<'a, PriorOutput>,
    root_module: ModuleValues<'a>,
}

impl<'a> PriorState<'a> {
    /// Lists the data sources that were read while planning, and the existing objects under the
    /// addresses that they move to. This gives `None` if there is nothing to list.
    pub fn new(
        plan: &'a Plan,
        marker: &CredentialMarker,
        dependency_lists: &'a DependencyLists,
    ) -> Option<Self> {
        let mut root_module = ModuleValues::default();
        for change in plan
            .changes
            .iter()
            .filter(|change| change.was_read_while_planning())
        {
            root_module.add_planned(plan, change, marker);
        }
        for prior in &plan.basis.prior_objects {
            root_module.add(ObjectValues::of_stored(
                &prior.object,
                marker,
                dependency_lists,
            ));
        }

        let stored_outputs = plan.basis.state.outputs.iter();
        let outputs: Members<'_, _> = stored_outputs
            .map(|(name, output)| (&**name, PriorOutput::new(output)))
            .collect();
        if root_module.is_empty() && outputs.is_empty() {
            return None;
        }
        Some(PriorState {
            format_version: "1.0",
            terraform_version: TERRAFORM_VERSION,
            values: PriorValues {
                outputs,
                root_module,
            },
        })
    }
}

#[derive(Serialize)]
struct PriorOutput {
    sensitive: bool,
    value: JsonValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<Type>,
}

impl PriorOutput {
    fn new(output: &StoredOutput) -> PriorOutput {
        PriorOutput {
            sensitive: output.sensitive,
            value: hidden_if(output.sensitive, &output.value),
            // The type of a sensitive object would give away its keys.
            r#type: (!output.sensitive).then(|| output.value.written_type()),
        }
    }
}

#[derive(Serialize)]
struct ObjectValues<'a> {
    #[serde(flatten)]
    instance: InstanceFields<'a>,
    schema_version: u8,
    values: KnownParts,
    sensitive_values: Mask,
    #[serde(skip_serializing_if = "Option::is_none")]
    depends_on: Option<&'a Vec<String>>,
    #[serde(skip_serializing_if = "is_false")]
    tainted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    deposed_key: Option<&'a str>,
}

impl<'a> ObjectValues<'a> {
    fn new(instance: InstanceFields<'a>, attributes: &Value, marker: &CredentialMarker) -> Self {
        let marked = marker.mark(&instance.address.0.resource, attributes);
        ObjectValues {
            instance,
            schema_version: 0,
            values: KnownParts(without_secrets(&marked)),
            sensitive_values: Mask::of_sensitive(&marked),
            depends_on: None,
            tainted: false,
            deposed_key: None,
        }
    }

    fn of_stored(
        object: &'a Object,
        marker: &CredentialMarker,
        dependency_lists: &'a DependencyLists,
    ) -> Self {
        let instance = InstanceFields::new(&object.address, &object.provider.source);
        ObjectValues {
            depends_on: object
                .dependencies
                .and_then(|set| dependency_lists.get(&set)),
            tainted: object.tainted,
            deposed_key: object.deposed.as_deref(),
            ..ObjectValues::new(instance, &object.attributes, marker)
        }
    }
}

/// The objects of one module instance, and of those inside it.
#[derive(Default, Serialize)]
struct ModuleValues<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    resources: Vec<ObjectValues<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty", serialize_with = "as_list")]
    child_modules: BTreeMap<ModulePath, ModuleValues<'a>>,
}

impl<'a> ModuleValues<'a> {
    fn add_planned(&mut self, plan: &'a Plan, change: &'a Change, marker: &CredentialMarker) {
        if let Some(after) = &change.after {
            self.add(ObjectValues::new(
                InstanceFields::of_change(plan, change),
                after,
                marker,
            ));
        }
    }

    /// Adds an object to its module instance. `self` must be the root module.
    fn add(&mut self, object: ObjectValues<'a>) {
        let mut module = self;
        let mut path = ModulePath::default();
        for step in object.instance.address.0.module.steps() {
            path = path.child(step.name.clone(), step.key.clone());
            module = module
                .child_modules
                .entry(path.clone())
                .or_insert_with(|| ModuleValues {
                    address: Some(path.to_string()),
                    ..ModuleValues::default()
                });
        }
        module.resources.push(object);
    }

    fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.child_modules.is_empty()
    }
}

fn as_list<S: Serializer>(
    modules: &BTreeMap<ModulePath, ModuleValues<'_>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(modules.values())
}

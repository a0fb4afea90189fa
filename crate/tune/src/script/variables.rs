//! How each variable's value reaches Terraform. A secret one is never written into the script.

use std::rc::Rc;

use planground_lang::Value;
use planground_planner::{Configuration, Input, automatic_variable_files};
use planground_scenario::{Scenario, Variant};
use planground_secrets::{Secrets, looks_secret};
use rustc_hash::FxHashSet;

pub(super) struct Variables {
    /// A later source wins over an earlier one.
    pub sources: Vec<VariableSource>,
    /// A saved plan does not keep ephemeral values, so the apply needs the variables again.
    pub has_ephemeral: bool,
}

pub(super) enum VariableSource {
    /// A variable file, by its path from the scenario's folder.
    File(Rc<str>),
    /// Text as `-var` takes it.
    Text { name: Rc<str>, text: Rc<str> },
    /// A value from `scenario.hcl`.
    Value { name: Rc<str>, value: Value },
    /// The script takes the value from the environment, as an HCL expression or as plain text.
    Secret { name: Rc<str>, is_expression: bool },
}

impl Variables {
    pub fn of(scenario: &Scenario, configuration: &Configuration, variant: &Variant) -> Variables {
        let declared = configuration.variables();
        let takes_expression = |name: &str| {
            let variable = declared.iter().find(|variable| *variable.name == *name);
            variable.is_some_and(|variable| variable.takes_expression)
        };

        // The script takes an empty environment variable for a missing one. So an empty value,
        // which gives nothing away, is always written out.
        let secret_names = Secrets::of_run(&scenario.sources).variables;
        let is_secret_text = |name: &str, text: &str| {
            !text.is_empty() && (secret_names.contains(name) || looks_secret(text))
        };
        let is_secret_value = |name: &str, value: &Value| match value.as_str() {
            _ if value.is_null() => false,
            Some("") => false,
            Some(text) => value.contains_sensitive() || is_secret_text(name, text),
            None => value.contains_sensitive() || is_secret_text(name, &value.to_json()),
        };

        let source_of = |input: Input| match input {
            Input::File(path) => VariableSource::File(path),
            Input::Text { name, text } if is_secret_text(&name, &text) => {
                let is_expression = takes_expression(&name);
                VariableSource::Secret {
                    name,
                    is_expression,
                }
            }
            Input::Value { name, value, .. } if is_secret_value(&name, &value) => {
                // A variable without a type would take a list or a number for text.
                let is_expression = takes_expression(&name) || value.as_str().is_none();
                VariableSource::Secret {
                    name,
                    is_expression,
                }
            }
            Input::Text { name, text } => VariableSource::Text { name, text },
            Input::Value { name, value, .. } => VariableSource::Value { name, value },
        };

        let inputs =
            without_overridden(all_inputs(scenario, configuration, variant), configuration);
        Variables {
            sources: inputs.into_iter().map(source_of).collect(),
            has_ephemeral: declared.iter().any(|variable| variable.ephemeral),
        }
    }
}

/// Everything that gives the variables values, from the weakest to the strongest, except for the
/// files that Terraform loads by itself.
fn all_inputs(scenario: &Scenario, configuration: &Configuration, variant: &Variant) -> Vec<Input> {
    let mut inputs = Vec::new();

    // The script passes TF_VAR_ values as flags, which would win over the automatic files. So a
    // value that one of those files overrides is left out.
    let files = scenario.sources.files();
    let set_automatically: FxHashSet<Rc<str>> =
        automatic_variable_files(&**files, configuration.folder())
            .iter()
            .flat_map(|path| configuration.variables_set_by(path))
            .collect();
    for (name, text) in variant.environment.variables.iter() {
        if configuration.declares_variable(name) && !set_automatically.contains(name) {
            inputs.push(Input::Text {
                name: name.clone(),
                text: text.clone(),
            });
        }
    }

    inputs.extend(variant.module_of_change().inputs());
    inputs.extend(variant.inputs.iter().cloned());
    inputs
}

/// Leaves out each single value that a stronger input overrides.
fn without_overridden(inputs: Vec<Input>, configuration: &Configuration) -> Vec<Input> {
    let mut already_set = FxHashSet::default();
    let has_effect = |input: &Input| match input {
        Input::File(path) => {
            already_set.extend(configuration.variables_set_by(path));
            true
        }
        Input::Text { name, .. } | Input::Value { name, .. } => already_set.insert(name.clone()),
    };

    let mut kept: Vec<Input> = inputs.into_iter().rev().filter(has_effect).collect();
    kept.reverse();
    kept
}

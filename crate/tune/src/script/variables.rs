//! How each variable's value reaches Terraform. A secret one is never written into the script.

use std::rc::Rc;

use planground_lang::Value;
use planground_planner::{Configuration, Input, automatic_variable_files};
use planground_scenario::{Given, Scenario, Variant};
use planground_secrets::{Secrets, looks_secret};
use rustc_hash::FxHashSet;

pub(super) struct Variables {
    /// Later ones win.
    pub sources: Vec<Source>,
    /// A saved plan does not keep ephemeral values, so the apply needs the variables again.
    pub has_ephemeral: bool,
}

pub(super) enum Source {
    /// A path from the scenario's folder.
    File(Rc<str>),
    Text {
        name: Rc<str>,
        text: Rc<str>,
    },
    Value {
        name: Rc<str>,
        value: Value,
    },
    /// The script takes the value from the environment.
    Secret {
        name: Rc<str>,
        is_expression: bool,
    },
}

pub(super) fn of(
    scenario: &Scenario,
    configuration: &Configuration,
    variant: &Variant,
) -> Variables {
    let declared = configuration.variables();
    let secret_variables = Secrets::of_run(&scenario.sources).variables;
    let source = |input: Input| {
        let variable = |name: &str| declared.iter().find(|variable| *variable.name == *name);
        let has_secret =
            |name: &str, text: &str| secret_variables.contains(name) || looks_secret(text);
        let takes_expression =
            |name: &str| variable(name).is_some_and(|variable| variable.takes_expression);

        // The script takes an empty environment variable for a missing one, so an empty value is
        // written out.
        match input {
            Input::File(path) => Source::File(path),
            Input::Text { name, text } if has_secret(&name, &text) && !text.is_empty() => {
                Source::Secret {
                    is_expression: takes_expression(&name),
                    name,
                }
            }
            Input::Text { name, text } => Source::Text { name, text },
            Input::Value { name, value, .. }
                if (has_secret(
                    &name,
                    &value
                        .as_str()
                        .map_or_else(|| value.to_json(), str::to_owned),
                ) || value.contains_sensitive())
                    && !value.is_null()
                    && value.as_str() != Some("") =>
            {
                // A variable without a type would take a list or a number for text.
                Source::Secret {
                    is_expression: takes_expression(&name) || value.as_str().is_none(),
                    name,
                }
            }
            Input::Value { name, value, .. } => Source::Value { name, value },
        }
    };

    Variables {
        sources: inputs(scenario, configuration, variant)
            .into_iter()
            .map(source)
            .collect(),
        has_ephemeral: declared.iter().any(|variable| variable.ephemeral),
    }
}

/// Everything that gives the variables values, weakest first, but for the files that Terraform
/// finds by itself. A value that a stronger source overrides is left out. So what is left of the
/// `TF_VAR_` settings can be passed like flags.
fn inputs(scenario: &Scenario, configuration: &Configuration, variant: &Variant) -> Vec<Input> {
    let automatic = automatic_variable_files(&**scenario.sources.files(), configuration.folder());
    let in_automatic: FxHashSet<Rc<str>> = automatic
        .iter()
        .flat_map(|path| configuration.variables_set_by(path))
        .collect();
    let from_environment = (variant.environment.variables.iter())
        .filter(|(name, _)| configuration.declares_variable(name) && !in_automatic.contains(name))
        .map(|(name, text)| Input::Text {
            name: name.clone(),
            text: text.clone(),
        });

    let mut inputs: Vec<Input> = from_environment.collect();
    inputs.extend(
        variant
            .change
            .names("var_files")
            .unwrap_or_default()
            .iter()
            .cloned()
            .map(Input::File),
    );
    if let Some(Given::Variables(variables)) = variant.change.value("variables") {
        inputs.extend(
            variables
                .into_iter()
                .map(|(name, value, span)| Input::Value { name, value, span }),
        );
    }
    inputs.extend(variant.inputs.iter().cloned());

    let mut is_set = FxHashSet::default();
    inputs.reverse();
    inputs.retain(|input| match input {
        Input::File(path) => {
            is_set.extend(configuration.variables_set_by(path));
            true
        }
        Input::Text { name, .. } | Input::Value { name, .. } => is_set.insert(name.clone()),
    });
    inputs.reverse();
    inputs
}

//! Works out what a plan does to the root module's outputs.

use planground_lang::Value;
use planground_provider::is_identical;

use crate::{
    Action, Options, OutputChange, State, config::contents::Output, eval::Walker,
    state::StoredOutput, targeting::Coverage,
};

/// The changes, in the order of the outputs' names.
pub(super) fn changes(
    walker: &Walker<'_>,
    state: &State,
    options: &Options,
    coverage: &Coverage,
) -> Vec<OutputChange> {
    let root = &walker.configuration.root().contents;
    let mut changes = Vec::new();

    if !options.destroy {
        for (id, output) in root.outputs.iter_enumerated() {
            if let Some(value) = walker.root_output(id) {
                changes.push(declared_output(
                    output,
                    state.outputs.get(&output.name),
                    value,
                ));
            }
        }
    }

    // A plan with targets or exclusions never removes an output.
    if !coverage.is_partial() {
        for (name, stored) in &state.outputs {
            if options.destroy || !root.names.outputs.contains_key(name) {
                changes.push(OutputChange {
                    name: name.clone(),
                    action: Action::Delete,
                    before: Some(stored.value.clone()),
                    after: None,
                    sensitive: stored.sensitive,
                });
            }
        }
    }

    changes.sort_by(|a, b| a.name.cmp(&b.name));
    changes
}

fn declared_output(output: &Output, stored: Option<&StoredOutput>, value: Value) -> OutputChange {
    let is_unchanged = |stored: &StoredOutput| {
        is_identical(&stored.value, &value) && stored.sensitive == output.sensitive
    };
    let action = match stored {
        // A state does not store an output that is null.
        None if value.is_null() => Action::NoOp,
        None => Action::Create,
        Some(stored) if is_unchanged(stored) => Action::NoOp,
        Some(_) => Action::Update,
    };

    OutputChange {
        name: output.name.clone(),
        action,
        before: stored.map(|stored| stored.value.clone()),
        after: Some(value),
        sensitive: output.sensitive,
    }
}

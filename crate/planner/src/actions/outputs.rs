//! What a plan does to the root module's outputs.

use crate::{
    Action, OutputChange, State, config::model::Item, diff::is_identical, eval::Walker,
    targeting::Coverage,
};

pub(super) fn changes(
    walker: &Walker<'_>,
    state: &State,
    destroy: bool,
    coverage: &Coverage,
) -> Vec<OutputChange> {
    let root = &walker.configuration.sites[0];
    let mut changes = Vec::new();
    for (index, output) in (0..).zip(&root.module.outputs).filter(|_| !destroy) {
        let Some(after) = walker
            .value(0, Item::Output(index))
            .map(|value| value.without_origins())
        else {
            continue;
        };
        let stored = state.outputs.get(&output.name);
        let action = match stored {
            None if after.is_null() => Action::NoOp,
            None => Action::Create,
            Some(stored)
                if is_identical(&stored.value, &after) && stored.sensitive == output.sensitive =>
            {
                Action::NoOp
            }
            Some(_) => Action::Update,
        };
        let (name, before) = (
            output.name.clone(),
            stored.map(|stored| stored.value.clone()),
        );
        changes.push(OutputChange {
            name,
            action,
            before,
            after: Some(after),
            sensitive: output.sensitive,
        });
    }
    for (name, stored) in &state.outputs {
        if !coverage.is_partial() && (destroy || !root.module.names.outputs.contains_key(name)) {
            let (name, before) = (name.clone(), Some(stored.value.clone()));
            changes.push(OutputChange {
                name,
                action: Action::Delete,
                before,
                after: None,
                sensitive: stored.sensitive,
            });
        }
    }
    changes.sort_by(|a, b| a.name.cmp(&b.name));
    changes
}

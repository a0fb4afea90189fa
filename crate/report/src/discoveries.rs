//! Tells the user what planground found in and around a folder, such as a state or a workspace.

use planground_lang::quote;
use planground_scenario::Discovery;

/// One sentence that lists what was read, if anything was.
pub fn what_was_read(discoveries: &[Discovery]) -> Option<String> {
    let describe = |discovery: &Discovery| match discovery {
        Discovery::Variable(name) => Some(format!("TF_VAR_{name}")),
        Discovery::HiddenVariableFile(file) => Some(file.clone()),
        Discovery::Workspace { name, selected_by } => {
            Some(format!("the workspace {} from {selected_by}", quote(name)))
        }
        Discovery::State(file) => Some(format!("the state in {file}")),
        Discovery::RemoteBackend(_) | Discovery::StateOutOfReach(_) => None,
    };
    let items: Vec<String> = discoveries.iter().filter_map(describe).collect();

    Some(match items.split_last()? {
        (only, []) => format!("Read {only}."),
        (last, others) => format!("Read {} and {last}.", others.join(", ")),
    })
}

/// One sentence that says why the plan starts from nothing although a state may exist, if it does.
pub fn why_no_state_was_read(discoveries: &[Discovery]) -> Option<String> {
    let location = discoveries.iter().find_map(|discovery| match discovery {
        Discovery::RemoteBackend(kind) => Some(format!("in the {} backend", quote(kind))),
        Discovery::StateOutOfReach(file) => Some(format!("outside the folder, in {}", quote(file))),
        _ => None,
    })?;
    Some(format!(
        "The state is kept {location}, which planground does not read, \
         so this plans from nothing."
    ))
}

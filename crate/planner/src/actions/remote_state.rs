//! Reads the outputs for a `terraform_remote_state` data source whose backend is `local`, so that
//! its state is a file.

use std::rc::Rc;

use planground_lang::{Diagnostic, Span, Value};
use planground_provider::reads_another_state;

use crate::{Address, DEFAULT_WORKSPACE, LocalBackend, State, eval::Walker};

/// Whether an instance is a local remote state, and nothing that decides its path is made up.
pub(super) fn is_local(address: &Address, arguments: &Value) -> bool {
    reads_another_state(address.resource.mode, &address.resource.kind)
        && arguments.get("backend").and_then(Value::as_str) == Some("local")
        && !["config", "workspace"]
            .iter()
            .any(|name| arguments.get(name).is_some_and(Value::contains_made_up))
}

/// The attributes that the data source gives. There are none if its outputs have to be made
/// up.
pub(super) fn read(
    walker: &Walker<'_>,
    address: &Address,
    arguments: &Value,
    header: Span,
) -> Result<Vec<(Rc<str>, Value)>, Diagnostic> {
    let settings = arguments.get("config").cloned().unwrap_or_else(Value::null);
    let workspace = arguments
        .get("workspace")
        .and_then(Value::as_str)
        .unwrap_or(DEFAULT_WORKSPACE);
    let path = walker
        .evaluator
        .locate(&LocalBackend::new(&settings).state_file(workspace));
    let is_whole_disk = walker
        .surroundings
        .is_some_and(|surroundings| surroundings.is_whole_disk);
    if is_whole_disk {
        check_settings(&settings).map_err(|error| error.at(header))?;
    }

    let Some(stored) = stored_outputs(walker, &path).map_err(|error| error.or_at(header))? else {
        // The path is not shown if it may have been built from a secret.
        let shown = if arguments.contains_sensitive() {
            "its path"
        } else {
            &path
        };
        let problem = not_found(address, shown, is_whole_disk).at(header);
        if problem.is_error() {
            return Err(problem);
        }
        walker.other_problems.borrow_mut().add(problem);
        return Ok(Vec::new());
    };

    // A stored output wins over its default, even if it is null.
    let defaults = arguments
        .get("defaults")
        .and_then(Value::entries)
        .unwrap_or_default();
    let outputs = defaults
        .iter()
        .chain(stored.entries().unwrap_or_default())
        .cloned();
    Ok(vec![("outputs".into(), Value::object(outputs))])
}

fn check_settings(settings: &Value) -> Result<(), Diagnostic> {
    let mut names = settings
        .entries()
        .unwrap_or_default()
        .iter()
        .map(|(name, _)| &**name);
    let Some(unknown) = names.find(|name| !LocalBackend::SETTINGS.contains(name)) else {
        return Ok(());
    };

    let detail =
        format!("The local backend has no setting \"{unknown}\". It has path and workspace_dir.");
    Err(Diagnostic::error("Invalid backend configuration", detail)
        .suggest(unknown, LocalBackend::SETTINGS))
}

/// The outputs in a state file, as an object. As in Terraform, those that are sensitive there are
/// not so here.
fn stored_outputs(walker: &Walker<'_>, path: &str) -> Result<Option<Value>, Diagnostic> {
    if let Some(outputs) = walker.remote_outputs.borrow().get(path) {
        return Ok(Some(outputs.clone()));
    }
    let sources = walker.evaluator.sources();
    if sources
        .files()
        .read(path)
        .is_none_or(|bytes| bytes.is_empty())
    {
        return Ok(None);
    }

    let state = State::read(sources, path)?;
    let outputs = Value::object(
        state
            .outputs()
            .map(|(name, value, _)| (name.into(), value.clone())),
    );
    walker
        .remote_outputs
        .borrow_mut()
        .insert(path.to_owned(), outputs.clone());
    Ok(Some(outputs))
}

fn not_found(address: &Address, path: &str, is_whole_disk: bool) -> Diagnostic {
    const SUMMARY: &str = "Unable to find remote state";

    let problem = if !is_whole_disk {
        let detail = format!(
            "The scenario has no state at {path}, so the outputs of {address} are made up."
        );
        Diagnostic::warning(SUMMARY, detail).hint("Add that file to the scenario.")
    } else if path.starts_with('/') {
        Diagnostic::error(
            SUMMARY,
            format!("{address} has an absolute path, and planground reads only relative ones."),
        )
        .hint("Write the path relative to the root module.")
    } else {
        Diagnostic::error(
            SUMMARY,
            format!("There is no state at {path} for {address} to read."),
        )
        .hint("Apply that configuration first, or correct the path.")
    };
    let selector = address.without_keys();
    problem.hint(format!(
        "Or give the outputs in scenario.hcl: simulate \"{selector}\" {{ values = {{ outputs = {{ \
         … }} }} }}"
    ))
}

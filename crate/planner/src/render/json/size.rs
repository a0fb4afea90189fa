//! Refuses to write JSON that would be too large. Instances share a value in memory, but JSON
//! repeats it for each of them.

use planground_lang::{Diagnostic, Value};

use crate::{Plan, State, config::contents::ModuleContents, limits::MAX_JSON_BYTES};

impl Plan {
    /// Refuses a plan for which [`Plan::to_json`] could run out of memory.
    pub fn check_json_size(&self) -> Result<(), Diagnostic> {
        let objects = self
            .changes
            .iter()
            .flat_map(|change| change.before.iter().chain(&change.after));
        let outputs = self
            .outputs
            .iter()
            .flat_map(|output| output.before.iter().chain(&output.after));
        // Each of these appears in its change, and again in `planned_values` or `prior_state`.
        let changed = objects
            .chain(outputs)
            .map(|value| value.size().saturating_mul(2));

        let variables = self
            .basis
            .root_values
            .iter()
            .filter_map(|given| given.value.as_ref())
            .map(Value::size);
        let modules = self.configuration().all_contents().map(configuration_size);
        check_total("Plan", changed.chain(variables).chain(modules))
    }
}

impl State {
    /// Refuses a state for which [`State::to_json`] could run out of memory.
    pub fn check_json_size(&self) -> Result<(), Diagnostic> {
        let objects = self
            .objects
            .iter()
            .chain(&self.data_results)
            .map(|object| &object.attributes);
        let outputs = self.outputs.values().map(|output| &output.value);
        check_total("State", objects.chain(outputs).map(Value::size))
    }
}

/// Roughly how much one call of a module adds to the plan's `configuration`.
fn configuration_size(contents: &ModuleContents) -> u64 {
    let resources = contents.resources.iter().map(|block| block.span);
    let calls = contents.calls.iter().map(|call| call.span);
    let outputs = contents.outputs.iter().map(|output| output.value.span());
    let source_bytes: usize = resources
        .chain(calls)
        .chain(outputs)
        .map(|span| span.range().len())
        .sum();

    let of_variables = contents
        .variables
        .iter()
        .map(|variable| &variable.description);
    let of_outputs = contents.outputs.iter().map(|output| &output.description);
    let description_bytes: usize = of_variables
        .chain(of_outputs)
        .flatten()
        .map(|text| text.len())
        .sum();

    let defaults = contents
        .variables
        .iter()
        .filter_map(|variable| variable.default.as_ref());
    let default_bytes: u64 = defaults.map(|default| default.value.size()).sum();
    (source_bytes + description_bytes) as u64 + default_bytes
}

fn check_total(document: &str, sizes: impl Iterator<Item = u64>) -> Result<(), Diagnostic> {
    if sizes.fold(0, u64::saturating_add) <= MAX_JSON_BYTES {
        return Ok(());
    }

    let detail = format!(
        "Its values would take more than {} MB as JSON.",
        MAX_JSON_BYTES >> 20
    );
    let error = Diagnostic::error(format!("{document} too large to write"), detail);
    Err(error.hint("Plan one part of it, with -target."))
}

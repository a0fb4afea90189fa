//! A plan shares a value among its instances, but JSON repeats it for each.

use planground_lang::{Diagnostic, Value};

use crate::{Plan, State, config::model::Module, limits::MAX_JSON_BYTES};

impl Plan {
    /// Refuses a plan for which [`Plan::to_json`] could run out of memory.
    pub fn check_json_size(&self) -> Result<(), Diagnostic> {
        let changes = self
            .changes
            .iter()
            .flat_map(|change| change.before.iter().chain(&change.after));
        let outputs = self
            .outputs
            .iter()
            .flat_map(|output| output.before.iter().chain(&output.after));
        // Each value appears once more, in `planned_values` or in `prior_state`.
        let values = changes.chain(outputs);
        let given = self
            .basis
            .roots
            .iter()
            .filter_map(|root| root.value.as_ref());
        let sizes = values.clone().chain(values).chain(given).map(Value::size);
        check(
            "Plan",
            sizes.chain(
                self.configuration()
                    .sites
                    .iter()
                    .map(|site| written_size(&site.module)),
            ),
        )
    }
}

impl State {
    /// Refuses a state for which [`State::to_json`] could run out of memory.
    pub fn check_json_size(&self) -> Result<(), Diagnostic> {
        let objects = self
            .objects
            .iter()
            .chain(&self.readings)
            .map(|object| &object.attributes);
        check(
            "State",
            objects
                .chain(self.outputs.values().map(|output| &output.value))
                .map(Value::size),
        )
    }
}

/// About how much a module adds to `configuration`, which repeats it for each call.
fn written_size(module: &Module) -> u64 {
    let blocks = module
        .resources
        .iter()
        .map(|block| block.span)
        .chain(module.calls.iter().map(|call| call.span));
    let spans = blocks.chain(module.outputs.iter().map(|output| output.value.span()));
    let defaults = module
        .variables
        .iter()
        .filter_map(|variable| variable.default.as_ref())
        .map(|(_, value)| value.size());
    let descriptions = (module
        .variables
        .iter()
        .map(|variable| &variable.description))
    .chain(module.outputs.iter().map(|output| &output.description));

    let lengths = spans
        .map(|span| span.range().len())
        .chain(descriptions.flatten().map(|text| text.len()));
    lengths.map(|length| length as u64).chain(defaults).sum()
}

fn check(what: &str, sizes: impl Iterator<Item = u64>) -> Result<(), Diagnostic> {
    if sizes.fold(0, u64::saturating_add) <= MAX_JSON_BYTES {
        return Ok(());
    }
    let detail = format!(
        "Its values would take more than {} MB as JSON.",
        MAX_JSON_BYTES >> 20
    );
    Err(
        Diagnostic::error(format!("{what} too large to write"), detail)
            .hint("Plan one part of it, with -target."),
    )
}

//! A plan shares a value among its instances, but JSON repeats it for each.

use planground_lang::{Diagnostic, Value};

use crate::{Plan, State, limits::MAX_JSON_BYTES};

impl Plan {
    /// Refuses a plan for which [`Plan::to_json`] could run out of memory.
    pub fn check_json_size(&self) -> Result<(), Diagnostic> {
        let changes = self.changes.iter().flat_map(|change| change.before.iter().chain(&change.after));
        let outputs = self.outputs.iter().flat_map(|output| output.before.iter().chain(&output.after));
        check("Plan", changes.chain(outputs))
    }
}

impl State {
    /// Refuses a state for which [`State::to_json`] could run out of memory.
    pub fn check_json_size(&self) -> Result<(), Diagnostic> {
        let objects = self.objects.iter().chain(&self.readings).map(|object| &object.attributes);
        check("State", objects.chain(self.outputs.values().map(|output| &output.value)))
    }
}

fn check<'a>(what: &str, values: impl Iterator<Item = &'a Value>) -> Result<(), Diagnostic> {
    if values.map(Value::size).fold(0, u64::saturating_add) <= MAX_JSON_BYTES {
        return Ok(());
    }
    let detail = format!("Its values would take more than {} MB as JSON.", MAX_JSON_BYTES >> 20);
    Err(Diagnostic::error(format!("{what} too large to write"), detail).hint("Plan one part of it, with -target."))
}

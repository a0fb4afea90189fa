//! A sweep runs a variant with many seeds, for each of several values of one setting.

mod axis;
mod spread;
#[cfg(test)]
pub(crate) mod tests;
mod values;

use planground_lang::Diagnostic;
use planground_scenario::words::first_error;

pub use axis::Axis;
pub use spread::Spread;
pub(crate) use spread::{has_downtime, is_random};
pub(crate) use values::widening_steps;

use crate::Study;

/// The most values on one axis.
pub const MAX_VALUES: usize = 100;
/// The most seeds for one value.
pub const MAX_RUNS: u32 = 10_000;

/// The runs at one value of the axis.
#[derive(Clone, Debug, PartialEq)]
pub struct SweepPoint {
    /// The value as it was given, such as `4`, `30s` or `25%`.
    pub value: String,
    /// Absent if the variant cannot run with this value.
    pub spread: Option<Spread>,
    /// Why the variant cannot run.
    pub refusal: Option<String>,
    /// The whole text of `scenario.hcl`, with one more variant that has this value.
    pub scenario: String,
    /// The name of that variant.
    pub variant: String,
}

impl Study {
    /// Runs the variant with the scenario's seed and those that follow it. An error means that the
    /// axis does not take this value.
    pub fn point(&self, axis: &Axis, value: &str, runs: u32) -> Result<SweepPoint, Diagnostic> {
        if !(1..=MAX_RUNS).contains(&runs) {
            let detail = format!("The number of runs must be from 1 to {MAX_RUNS}.");
            return Err(Diagnostic::error("Invalid number of runs", detail));
        }

        let short_name = axis.setting.rsplit('.').next().unwrap_or_default();
        let assignment = self.assignment_on(axis, value)?;
        let experiment = self.experiment(vec![assignment], &format!("{short_name}_{value}"))?;

        let (spread, refusal) = match Spread::of(&experiment, self.seed(), runs) {
            Ok(spread) => (Some(spread), None),
            Err(refused) => (None, Some(first_error(&refused.diagnostics))),
        };
        Ok(SweepPoint {
            value: value.to_owned(),
            spread,
            refusal,
            variant: experiment.variant().name.to_string(),
            scenario: experiment.text,
        })
    }
}

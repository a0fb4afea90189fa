//! One setting against many seeds.

mod axis;
mod spread;
#[cfg(test)]
pub(crate) mod tests;

use planground_lang::Diagnostic;
use planground_scenario::words::first_error;
use serde::Serialize;

pub use axis::Axis;
pub(crate) use axis::ladder;
pub use spread::Spread;
pub(crate) use spread::{has_chance, is_down};

use crate::Study;

/// The most values on one axis.
pub const MAX_VALUES: usize = 100;
/// The most seeds for one value.
pub const MAX_RUNS: u32 = 10_000;

/// The runs at one value of the axis.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SweepPoint {
    /// As it was given: `4`, `30s` or `25%`.
    pub value: String,
    /// Absent if the variant is refused with this value.
    pub spread: Option<Spread>,
    /// Why it is refused.
    pub refusal: Option<String>,
    /// The whole of `scenario.hcl`, with one more variant that has this value.
    #[serde(skip)]
    pub scenario: String,
    /// That variant's name.
    #[serde(skip)]
    pub variant: String,
}

impl Study {
    /// Runs the scenario's seed and those after it. An error means that the axis does not take this
    /// value.
    pub fn point(&self, axis: &Axis, value: &str, runs: u32) -> Result<SweepPoint, Diagnostic> {
        if !(1..=MAX_RUNS).contains(&runs) {
            return Err(Diagnostic::error(
                "Invalid number of runs",
                format!("It must be from 1 to {MAX_RUNS}."),
            ));
        }
        let name = format!(
            "{}_{value}",
            axis.setting.rsplit('.').next().unwrap_or_default()
        );
        let trial = self.trial(vec![self.edit_for(axis, value)?], &name)?;
        let (spread, refusal) = match trial
            .prepared()
            .and_then(|it| Spread::of(&it, self.seed(), runs))
        {
            Ok(spread) => (Some(spread), None),
            Err(refused) => (None, Some(first_error(&refused.diagnostics))),
        };
        Ok(SweepPoint {
            value: value.to_owned(),
            spread,
            refusal,
            scenario: trial.text,
            variant: trial.name,
        })
    }
}

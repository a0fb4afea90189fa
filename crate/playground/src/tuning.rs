//! Sweeps, advice and scripts, as the page's Sweep tab shows them.

use std::rc::Rc;

use planground_lang::{Diagnostic, MemoryFiles};
use planground_report::{AdviceJson, ScriptJson, SweepPointJson};
use planground_scenario::{Overrides, Refused};
use planground_tune::advice::Recommendation;
use planground_tune::script::ScriptLane;
use planground_tune::{Study, sweep};

use crate::wire::{Addition, Advised, Axis, PickDetails, Scripted, Swept, Timeline};

/// One variant, open for the tools of the Sweep tab.
pub struct Tuning {
    study: Study,
}

impl Tuning {
    pub fn open(files: MemoryFiles, variant: &str) -> Result<Tuning, Diagnostic> {
        let study = Study::open(Rc::new(files), &Overrides::default(), Some(variant))?;
        Ok(Tuning { study })
    }

    /// See [`Study::values`].
    pub fn values(&self, axis: Axis, given: &[String]) -> Result<Vec<String>, Diagnostic> {
        self.study.values(&axis.into(), given)
    }

    /// See [`Study::point`].
    pub fn point(&self, axis: Axis, value: &str, runs: u32) -> Result<Swept, Diagnostic> {
        let point = self.study.point(&axis.into(), value, runs)?;
        Ok(Swept {
            point: SweepPointJson::new(&point),
            addition: Addition {
                scenario: point.scenario,
                variant: point.variant,
            },
        })
    }

    /// See [`Study::advise`].
    pub fn advise(&self, runs: u32, progress: &mut dyn FnMut(u32)) -> Result<Advised, Diagnostic> {
        let advice = self.study.advise(runs, progress)?;
        Ok(Advised {
            advice: AdviceJson::new(&advice),
            details: advice.picks.into_iter().map(details_of).collect(),
        })
    }

    /// The text is there even if the script has warnings. The page shows it only once the user has
    /// accepted those.
    pub fn script(&self) -> Result<Scripted, Diagnostic> {
        let script = self.study.script_despite_warnings().map_err(first_error)?;
        Ok(Scripted {
            script: ScriptJson::new(&script),
            timelines: [script.variant, script.script].map(timeline_of),
        })
    }
}

impl From<Axis> for sweep::Axis {
    fn from(Axis { setting, on }: Axis) -> Self {
        Self { setting, on }
    }
}

fn details_of(pick: Recommendation) -> PickDetails {
    PickDetails {
        title: pick.kind.title().to_owned(),
        needs_proposal: pick.needs_proposal,
        addition: Addition {
            scenario: pick.scenario,
            variant: pick.variant,
        },
    }
}

fn timeline_of(lane: ScriptLane) -> Timeline {
    Timeline {
        end_ms: lane.timeline.end_ms,
        load: lane.timeline.load,
        health: lane.timeline.health,
    }
}

fn first_error(refused: Refused) -> Diagnostic {
    let error = refused.diagnostics.into_iter().find(Diagnostic::is_error);
    error.unwrap_or_else(|| Diagnostic::error("The variant cannot run", ""))
}

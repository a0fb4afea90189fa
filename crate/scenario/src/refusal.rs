//! Why a variant has no run.

use planground_lang::Diagnostic;
use planground_planner::CycleStep;

/// Why a variant has no run.
#[derive(Clone, Debug)]
pub struct Refused {
    pub stage: Stage,
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The loop, if the planner found a cycle.
    pub cycle: Vec<CycleStep>,
}

/// How far a variant got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A configuration or state file could not be read.
    Reading,
    /// What exists before could not be planned or applied.
    Before,
    Planning,
    /// A limit or rollout is invalid, or could get stuck.
    Ordering,
    /// The simulation went past its limits.
    Running,
}

impl Refused {
    pub fn new(stage: Stage, diagnostics: Vec<Diagnostic>) -> Refused {
        Refused {
            stage,
            diagnostics,
            cycle: Vec::new(),
        }
    }
}

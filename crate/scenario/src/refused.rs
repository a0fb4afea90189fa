//! The reason that a variant cannot run.

use planground_lang::Diagnostic;
use planground_planner::{self as planner, CycleStep};

/// Why a variant has no run.
#[derive(Clone, Debug)]
pub struct Refused {
    /// The phase in which it stopped.
    pub phase: RunPhase,
    /// At least one error, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The steps of the loop, if the planner found a cycle.
    pub cycle: Vec<CycleStep>,
}

/// The phases that lead from a variant to its run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunPhase {
    /// Reading the configuration, variable files and state files.
    Reading,
    /// Planning and applying what exists before the change.
    Before,
    /// Planning the change.
    Planning,
    /// Adding the variant's limits and rollouts, which may be invalid or able to get stuck.
    Ordering,
    /// Simulating the apply, which may go past the simulator's limits.
    Running,
}

impl Refused {
    pub fn new(phase: RunPhase, diagnostics: Vec<Diagnostic>) -> Refused {
        Refused {
            phase,
            diagnostics,
            cycle: Vec::new(),
        }
    }

    pub(crate) fn with_error(phase: RunPhase, error: Diagnostic) -> Refused {
        Refused::new(phase, vec![error])
    }

    pub(crate) fn by_planner(phase: RunPhase, refusal: planner::Refusal) -> Refused {
        Refused {
            phase,
            diagnostics: refusal.diagnostics,
            cycle: refusal.cycle,
        }
    }
}

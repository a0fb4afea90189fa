//! What became of one variant.

use std::rc::Rc;

use planground_lang::Diagnostic;
use planground_planner::{CycleStep, Ending, State};
use planground_sim::{self as sim, Failure, Millis, Outcome, Run};
use serde::Serialize;

use crate::{Planned, Prepared, Service, Variant};

/// One variant's run, or why there is none.
pub struct Lane {
    pub variant: Variant,
    /// There may be a plan even where the run is refused.
    pub planned: Option<Rc<Planned>>,
    pub result: Result<Ran, Refused>,
    pub summary: Summary,
    /// Why it was refused, and the warnings of its plan and its own blocks. See [`Ran::errors`] for why it failed.
    pub diagnostics: Vec<Diagnostic>,
}

/// A finished run. Instances are numbered as the plan's changes, and operations as the plan's, with refreshes after.
#[derive(Clone)]
pub struct Ran {
    pub prepared: Rc<Prepared>,
    /// The same `Rc` for as long as edits leave the run alone.
    pub run: Rc<Run>,
}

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Succeeded,
    Failed,
    #[default]
    Refused,
}

/// The figures of one run. It serialises as `planground compare --json` prints it, but for the diagnostics.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    pub name: String,
    pub status: Status,
    pub duration_ms: Millis,
    pub lower_bound_ms: Millis,
    pub completed: u32,
    pub failed: u32,
    pub skipped: u32,
    pub throttled: u32,
    pub conflicts: u32,
    pub timeouts: u32,
    pub peak_in_flight: u32,
    /// In the order written.
    #[serde(serialize_with = "by_name")]
    pub services: Vec<ServiceSummary>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ServiceSummary {
    #[serde(skip)]
    pub name: String,
    pub min_healthy: u32,
    pub lowest_healthy: u32,
    pub most_objects: u32,
    pub downtime_ms: Millis,
}

fn by_name<Out: serde::Serializer>(services: &[ServiceSummary], out: Out) -> Result<Out::Ok, Out::Error> {
    out.collect_map(services.iter().map(|service| (&service.name, service)))
}

impl Refused {
    pub(crate) fn new(stage: Stage, diagnostics: Vec<Diagnostic>) -> Refused {
        Refused { stage, diagnostics, cycle: Vec::new() }
    }
}

impl Summary {
    pub(crate) fn new(name: &str, status: Status, services: &[Service], figures: &sim::Summary) -> Summary {
        let measured = figures.services.iter().copied().chain(std::iter::repeat(sim::ServiceSummary::default()));
        let services = services.iter().zip(measured).map(|(service, measured)| ServiceSummary {
            name: service.name.to_string(),
            min_healthy: service.min_healthy,
            lowest_healthy: measured.lowest_healthy,
            most_objects: measured.most_objects,
            downtime_ms: measured.downtime,
        });
        Summary {
            name: name.to_owned(),
            status,
            duration_ms: figures.duration,
            lower_bound_ms: figures.lower_bound,
            completed: figures.completed,
            failed: figures.failed,
            skipped: figures.skipped,
            throttled: figures.throttled,
            conflicts: figures.conflicts,
            timeouts: figures.timeouts,
            peak_in_flight: figures.peak_in_flight,
            services: services.collect(),
        }
    }
}

impl Ran {
    /// What exists once the run has ended, also after a failure.
    pub fn state_after(&self) -> State {
        let trace = self.run.trace();
        self.prepared.planned.plan.state_after(&|operation| match trace.outcome[operation.0 as usize] {
            Outcome::Completed => Ending::Completed,
            Outcome::Skipped => Ending::Skipped,
            // An operation that ran out of time before the cloud accepted it has left nothing.
            Outcome::Failed(Failure::Timeout) if trace.accepted[operation.0 as usize] != sim::NEVER => Ending::TimedOut,
            Outcome::Failed(_) => Ending::Failed,
        })
    }
}

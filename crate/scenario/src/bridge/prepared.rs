//! A variant in the simulator's terms, with the names behind its numbers.

use std::rc::Rc;
use std::sync::Arc;

use planground_lang::Diagnostic;
use planground_planner::{Change, Target};
use planground_sim::{self as sim, Action, InstanceId, OperationId, Simulation, Stopped};

use super::refusal::Names;
use crate::cloud::Assignment;
use crate::{Planned, Pool, Ran, Refused, Rollout, Rules, Service, Stage, Status, Summary};

/// A variant that is ready to run with any seed. Its lists are numbered as those of the simulator's
/// input.
pub struct Prepared {
    pub name: Rc<str>,
    pub planned: Rc<Planned>,
    pub simulation: Arc<Simulation>,
    pub limits: Vec<Pool>,
    pub buckets: Vec<Pool>,
    pub capacities: Vec<Pool>,
    pub quotas: Vec<Pool>,
    pub rollouts: Vec<Rollout>,
    pub services: Vec<Service>,
    /// Whether it is an imported plan's real run.
    pub replays: bool,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(super) assignment: Assignment,
}

impl Prepared {
    /// The change that an operation belongs to, and what it does. Refreshes are included.
    pub fn operation(&self, operation: OperationId) -> (&Change, Action) {
        let operation = self.simulation.graph().work().operations[operation as usize];
        (
            &self.planned.plan.changes[operation.instance as usize],
            operation.action,
        )
    }

    /// The resource instance or module instance that a step of a rollout changes.
    pub fn member(&self, step: &sim::Step) -> Target {
        let address = &self.planned.plan.changes[step.member.start as usize].address;
        let rolling = &self.rollouts[step.rollout as usize].target;
        if rolling.resource.is_some() {
            return address.into();
        }
        Target::module_around(address, rolling.module.steps().len())
    }

    /// The `simulate` settings of an instance, each with where it comes from.
    pub fn rules(&self, instance: InstanceId) -> &Rules {
        self.assignment.rules(instance)
    }

    /// Runs without a trace. This is all that a sweep over seeds repeats.
    pub fn summarize(&self, seed: u64) -> Result<Summary, Refused> {
        self.simulation
            .summarize(seed)
            .map(|figures| self.summary(&figures))
            .map_err(|stopped| self.stopped(stopped))
    }

    pub fn run(self: &Rc<Self>, seed: u64) -> Result<Ran, Refused> {
        let run = self
            .simulation
            .run(seed)
            .map_err(|stopped| self.stopped(stopped))?;
        Ok(Ran {
            prepared: self.clone(),
            run: Rc::new(run),
        })
    }

    /// The simulator's figures for a run of this variant, with their names.
    pub fn summary(&self, figures: &sim::Figures) -> Summary {
        let succeeded = figures.succeeded() && self.planned.plan.outcome().errors.is_empty();
        Summary::new(
            &self.name,
            if succeeded {
                Status::Succeeded
            } else {
                Status::Failed
            },
            &self.services,
            figures,
        )
    }

    fn stopped(&self, stopped: Stopped) -> Refused {
        let names = Names {
            plan: &self.planned.plan,
            work: self.simulation.graph().work(),
        };
        Refused::new(Stage::Running, vec![names.stopped(stopped)])
    }
}

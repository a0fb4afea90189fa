//! The result of the second phase: a variant in the simulator's terms, together with the names
//! behind the simulator's numbers.

use std::rc::Rc;
use std::sync::Arc;

use index_vec::IndexVec;
use planground_lang::Diagnostic;
use planground_planner::{Change, Target};
use planground_sim::{
    self as sim, Action, BucketId, CapacityId, InstanceId, LimitId, OperationId, RolloutId,
    ServiceId, Simulation, Stopped,
};

use super::obstacles::Wording;
use super::{Planned, Pool, Ran, Rollout};
use crate::cloud::Assignment;
use crate::file::{LimitBlock, ServiceBlock, SimulateBlock};
use crate::instances::Instances;
use crate::{Refused, Rules, RunPhase, Status, Summary};

/// A variant that is ready to run with any seed.
pub struct Prepared {
    pub name: Rc<str>,
    pub planned: Rc<Planned>,
    pub simulation: Arc<Simulation>,
    pub limits: IndexVec<LimitId, Pool<LimitBlock>>,
    pub buckets: IndexVec<BucketId, Pool<SimulateBlock>>,
    pub capacities: IndexVec<CapacityId, Pool<SimulateBlock>>,
    pub rollouts: IndexVec<RolloutId, Rollout>,
    pub services: IndexVec<ServiceId, Rc<ServiceBlock>>,
    /// Whether it shows an imported plan's real run.
    pub replays: bool,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(super) assignment: Assignment,
}

impl Prepared {
    pub fn run(self: &Rc<Self>, seed: u64) -> Result<Ran, Refused> {
        match self.simulation.run(seed) {
            Ok(run) => Ok(Ran {
                prepared: self.clone(),
                run: Rc::new(run),
            }),
            Err(stopped) => Err(self.stopped(stopped)),
        }
    }

    /// Runs without keeping a trace. This is all that a sweep over seeds has to repeat.
    pub fn summarize(&self, seed: u64) -> Result<Summary, Refused> {
        match self.simulation.summarize(seed) {
            Ok(figures) => Ok(self.summary(figures)),
            Err(stopped) => Err(self.stopped(stopped)),
        }
    }

    /// Adds the names and the status to the simulator's figures for a run of this variant.
    pub fn summary(&self, figures: sim::Figures) -> Summary {
        // An apply can fail although all its operations succeed, such as on an output's condition.
        let status = if figures.succeeded() && self.planned.plan.outcome().errors.is_empty() {
            Status::Succeeded
        } else {
            Status::Failed
        };
        Summary::new(&self.name, status, &self.services.raw, figures)
    }

    /// The change that an operation belongs to, and what the operation does. Unlike the plan's own
    /// list of operations, this also knows the refreshes.
    pub fn operation(&self, operation: OperationId) -> (&Change, Action) {
        let operation = self.simulation.graph().work().operations[operation];
        let change = self.planned.plan.change_of(operation.instance);
        (change, operation.action)
    }

    /// The resource instance or module instance that a step of a rollout changes.
    pub fn member(&self, step: &sim::Step) -> Target {
        let address = self.planned.plan.address_of(step.member.start);
        let rolled = &self.rollouts[step.rollout].target;

        match rolled.resource {
            Some(_) => address.into(),
            None => Target::module_around(address, rolled.module.steps().len()),
        }
    }

    /// The `simulate` blocks that select an instance.
    pub fn rules(&self, instance: InstanceId) -> &Rules {
        self.assignment.rules(instance)
    }

    fn stopped(&self, stopped: Stopped) -> Refused {
        let wording = Wording {
            plan: &self.planned.plan,
            work: self.simulation.graph().work(),
        };
        Refused::with_error(RunPhase::Running, wording.stopped(stopped))
    }
}

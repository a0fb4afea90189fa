//! From a plan to the simulator's input.
//!
//! An instance has the number of its change, and an operation that of the plan's. A reason in
//! [`planground_sim::Reason::Terraform`] is an edge index of the plan's `graph`, and any other one of its `uses()`.

use std::rc::Rc;
use std::sync::Arc;

use planground_lang::{Diagnostic, Value};
use planground_planner::{Change, Configuration, Plan, State, Target};
use planground_sim::{Action, InstanceId, OperationId, Simulation};

use crate::{Block, Ran, Refused, Rules, Selector, Service, Summary, Variant};

/// A plan, with what the later stages keep about it.
pub struct Planned {
    pub plan: Plan,
    /// What exists before the change.
    pub before: Rc<State>,
}

impl Planned {
    /// The instances that a selector picks, in address order.
    pub fn select(&self, selector: &Selector) -> Vec<InstanceId> {
        todo!()
    }

    /// The `limit` blocks in force: the variant's, then those of the configuration that it does not replace or ignore.
    pub fn limits(&self, variant: &Variant) -> Vec<Rc<Block>> {
        todo!()
    }

    /// The `rolling` blocks in force, likewise.
    pub fn rollouts(&self, variant: &Variant) -> Vec<Rc<Block>> {
        todo!()
    }
}

/// A variant that is ready to run with any seed. Its lists are numbered as those of the simulator's input.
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
}

/// A limit, bucket, capacity or quota.
#[derive(Clone, Debug)]
pub struct Pool {
    /// The `limit` or `simulate` block that it comes from.
    pub block: Rc<Block>,
    /// Which of that block's pools it is, if there can be several: `network_id = "net-1"`, or `aws_instance create`.
    pub part: Option<String>,
}

impl Pool {
    /// The selector, and the part in brackets.
    pub fn label(&self) -> String {
        match &self.part {
            Some(part) => format!("{} ({part})", self.block.label),
            None => self.block.label.to_string(),
        }
    }
}

/// One resource or module call that rolls.
#[derive(Clone, Debug)]
pub struct Rollout {
    pub block: Rc<Block>,
    pub target: Target,
}

impl Prepared {
    /// The change that an operation belongs to, and what it does. Refreshes are included.
    pub fn operation(&self, operation: OperationId) -> (&Change, Action) {
        todo!()
    }

    /// The `simulate` settings of an instance, each with where it comes from.
    pub fn rules(&self, instance: InstanceId) -> &Rules {
        todo!()
    }

    /// Runs without a trace. This is all that a sweep over seeds repeats.
    pub fn summarize(&self, seed: u64) -> Result<Summary, Refused> {
        todo!()
    }

    pub fn run(self: &Rc<Self>, seed: u64) -> Result<Ran, Refused> {
        todo!()
    }
}

//! A finished run, read in the planner's terms.

use std::rc::Rc;

use planground_planner::{self as planner, Ending, Plan, State};
use planground_sim::{self as sim, Failure, OperationResult, Reason, Run};

use crate::Prepared;

/// A finished run. Instances are numbered as the plan's changes, and operations as the plan's, with
/// refreshes after.
#[derive(Clone)]
pub struct Ran {
    pub prepared: Rc<Prepared>,
    /// The same `Rc` for as long as edits leave the run alone.
    pub run: Rc<Run>,
}

impl Ran {
    /// What exists once the run has ended, also after a failure.
    pub fn state_after(&self) -> State {
        let trace = self.run.trace();
        self.prepared
            .planned
            .plan
            .state_after(&|operation| match trace.outcome[operation.0 as usize] {
                OperationResult::Completed => Ending::Completed,
                OperationResult::Skipped => Ending::Skipped,
                // An operation that ran out of time before the cloud accepted it has left nothing.
                OperationResult::Failed(Failure::Timeout)
                    if trace.accepted[operation.0 as usize] != sim::NEVER =>
                {
                    Ending::TimedOut
                }
                OperationResult::Failed(_) => Ending::Failed,
            })
    }
}

/// The planner's reason behind one of the simulator's.
pub fn planned_reason(plan: &Plan, reason: Reason) -> Option<planner::Reason> {
    let (graph, edge) = match reason {
        Reason::Terraform(edge) => (&plan.graph, edge),
        Reason::Uses(edge)
        | Reason::DestroyOrder(edge)
        | Reason::DestroyFirst(edge)
        | Reason::MovedOver(edge) => (plan.uses(), edge),
        _ => return None,
    };
    graph.edge_weight(edge.into()).copied()
}

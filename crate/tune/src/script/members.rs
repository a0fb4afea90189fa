//! Which member of which rollout each instance belongs to.

use planground_scenario::Ran;
use planground_sim::InstanceId;

/// One member of a rollout. If a module rolls, a member has several instances.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Member {
    pub rollout: usize,
    pub first_instance: InstanceId,
}

/// One entry for each instance of the baseline's plan.
pub(super) fn member_of_each_instance(baseline: &Ran) -> Vec<Option<Member>> {
    let rollouts = &baseline.run.simulation().graph().variant().rollouts;

    let mut members = vec![None; baseline.prepared.planned.plan.changes.len()];
    for (index, rollout) in rollouts.iter().enumerate() {
        for instances in &rollout.members {
            let member = Member {
                rollout: index,
                first_instance: instances.start,
            };
            members[instances.start.index()..instances.end.index()].fill(Some(member));
        }
    }
    members
}

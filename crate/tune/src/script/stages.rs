//! Decides what a script targets, and in which order, before its last apply of everything.

use planground_planner::{Action, Change, Key, Plan, Target};
use planground_scenario::{Ran, Variant};
use planground_sim::{self as sim, InstanceId, Millis, OperationId, Step};

use super::scope::Scope;
use crate::reachability::reachable;

/// One targeted apply, as it is intended. What its targets pull in shows only once it is planned.
#[derive(Clone, Default)]
pub(super) struct ScriptStage {
    pub targets: Vec<Target>,
    /// The members to wait for afterwards.
    pub wait_for: Vec<Target>,
    /// How much longer to wait once they are healthy.
    pub pause: Millis,
}

/// The stages that carry out the rollouts one after the other, each in batches of members.
pub(super) fn for_rollouts(baseline: &Ran) -> Vec<ScriptStage> {
    let graph = baseline.run.simulation().graph();

    let mut stages = Vec::new();
    for steps in steps_of_each_rollout(baseline) {
        let pause = graph.variant().rollouts[steps[0].rollout].pause;
        for batch in steps.chunks(batch_size(baseline, steps)) {
            stages.push(stage_for_batch(baseline, batch, pause));
        }

        // The pause is only between the batches of one rollout.
        if let Some(last) = stages.last_mut() {
            last.pause = 0;
        }
    }
    stages
}

/// The steps of each rollout, with the rollouts in the order for the script.
///
/// Targeting a dependent would pull in all the members of its dependency, so the dependency has to
/// come first. It also finishes first in the baseline, which gives the order. A rollout's destroys
/// count only if it has no other operations, since destroys run in the opposite order.
fn steps_of_each_rollout(baseline: &Ran) -> Vec<&[Step]> {
    let graph = baseline.run.simulation().graph();
    let end_of = |&operation: &OperationId| {
        let is_destroy = graph.work().operations[operation].action == sim::Action::Delete;
        (!is_destroy, baseline.run.trace().ended[operation])
    };

    let same_rollout = |a: &Step, b: &Step| a.rollout == b.rollout;
    let mut rollouts: Vec<&[Step]> = graph.steps().raw.chunk_by(same_rollout).collect();
    rollouts.sort_by_key(|steps| {
        let operations = steps.iter().flat_map(|step| &step.operations);
        operations.map(end_of).max()
    });
    rollouts
}

/// How many members one stage changes. `max_surge` adds to that only if no member goes down when
/// Terraform changes it.
fn batch_size(baseline: &Ran, steps: &[Step]) -> usize {
    let graph = baseline.run.simulation().graph();
    let allowance = graph.allowance(steps[0].rollout);
    let mut operations = steps.iter().flat_map(|step| &step.operations);

    let size = if operations.any(|operation| takes_member_down(baseline, *operation)) {
        allowance.unavailable
    } else {
        allowance.unavailable.saturating_add(allowance.surge)
    };
    size.max(1) as usize
}

fn takes_member_down(baseline: &Ran, operation: OperationId) -> bool {
    let simulation = baseline.run.simulation();
    let (change, _) = baseline.prepared.operation(operation);

    match change.action {
        Action::DeleteThenCreate => true,
        // Terraform destroys the old object as soon as the new one exists, healthy or not.
        Action::CreateThenDelete => {
            let settings = simulation.settings();
            let behaviour = settings.operations[operation].behaviour;
            settings.behaviours[behaviour].ready_after > 0
        }
        _ => {
            let instance = simulation.graph().work().operations[operation].instance;
            restarts(baseline, instance)
        }
    }
}

/// Whether an update of the instance makes it unhealthy for a while.
fn restarts(baseline: &Ran, instance: InstanceId) -> bool {
    let restarting = &baseline.run.simulation().graph().variant().restarting;
    restarting.binary_search(&instance).is_ok()
}

fn stage_for_batch(baseline: &Ran, batch: &[Step], pause: Millis) -> ScriptStage {
    let changes = &baseline.prepared.planned.plan.changes;
    let work = baseline.run.simulation().graph().work();

    let mut targets = Vec::new();
    let mut wait_for = Vec::new();
    for step in batch {
        let member = baseline.prepared.member(step);
        targets.push(member.clone());

        let mut must_become_healthy = false;
        for &id in &step.operations {
            let operation = work.operations[id];
            must_become_healthy |=
                operation.action == sim::Action::Create || restarts(baseline, operation.instance);

            // A dependent that changes along with the member needs a target of its own.
            if !step.member.contains(operation.instance) {
                targets.push(Target::from(&changes[operation.instance.index()].address));
            }
        }
        if must_become_healthy {
            wait_for.push(member);
        }
    }

    targets.dedup();
    ScriptStage {
        targets,
        wait_for,
        pause,
    }
}

/// Two stages for the limits of each size. The first applies what the limited resources need, so
/// that it is not slowed down with them. The second applies the limited resources.
pub(super) fn for_limits(baseline: &Ran, variant: &Variant, scope: &Scope) -> Vec<ScriptStage> {
    let plan = &baseline.prepared.planned.plan;
    let graph = plan.resource_graph();

    let mut stages = Vec::new();
    for operations in operations_by_size_of_limit(baseline, variant) {
        let mut is_limited = vec![false; plan.resources.len()];
        for operation in operations {
            let (change, _) = baseline.prepared.operation(operation);
            is_limited[change.resource.index()] = true;
        }

        let is_needed = reachable(&graph, &is_limited, scope.pull_direction());
        let comes_later = reachable(&graph, &is_limited, scope.pull_direction().opposite());
        let comes_first = |resource: usize| is_needed[resource] && !comes_later[resource];
        stages.push(stage_for_resources(plan, scope, comes_first));
        stages.push(stage_for_resources(plan, scope, |index| is_limited[index]));
    }

    stages.retain(|stage| !stage.targets.is_empty());
    stages
}

/// Groups the operations of the limits that hold anything back by the parallelism of those limits.
/// The groups come in the order in which they end in the baseline.
fn operations_by_size_of_limit(baseline: &Ran, variant: &Variant) -> Vec<Vec<OperationId>> {
    let holds_back = |limit: &&sim::Limit| {
        limit.parallelism < variant.parallelism().min(limit.operations.len() as u32)
    };
    let all_limits = baseline.run.simulation().settings().limits.iter();
    let mut limits: Vec<&sim::Limit> = all_limits.filter(holds_back).collect();
    limits.sort_by_key(|limit| limit.parallelism);

    let mut groups: Vec<Vec<OperationId>> = Vec::new();
    for same_size in limits.chunk_by(|a, b| a.parallelism == b.parallelism) {
        let operations = same_size.iter().flat_map(|limit| &limit.operations);
        groups.push(operations.copied().collect());
    }

    let ended = &baseline.run.trace().ended;
    groups.sort_by_key(|group| group.iter().map(|id| ended[*id]).max());
    groups
}

fn stage_for_resources(
    plan: &Plan,
    scope: &Scope,
    is_wanted: impl Fn(usize) -> bool,
) -> ScriptStage {
    // In a partial plan, a target for the whole resource would also cover instances that the plan
    // leaves alone.
    let target_for = |change: &Change| {
        let mut target = Target::from(&change.address);
        if !scope.is_partial() {
            target.key = Key::None;
        }
        target
    };

    let mut targets: Vec<Target> = (plan.changes.iter())
        .filter(|change| change.apply.or(change.delete).is_some())
        .filter(|change| is_wanted(change.resource.index()))
        .map(target_for)
        .collect();
    targets.dedup();
    ScriptStage {
        targets,
        ..ScriptStage::default()
    }
}

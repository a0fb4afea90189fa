//! What to target, and in which order, before the full apply.

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use planground_planner::{Action, Change, EdgeKind, Graph, Key, Plan, Target};
use planground_scenario::{Ran, Variant};
use planground_sim::{self as sim, InstanceId, Millis, Step};

use super::scope::Scope;

/// One targeted apply, as it is meant. What it pulls in shows once it is planned.
#[derive(Clone, Default)]
pub(super) struct ScriptStage {
    pub targets: Vec<Target>,
    /// The members to wait for afterwards.
    pub wait_for: Vec<Target>,
    pub pause: Millis,
}

/// The rollouts one after the other, each in batches.
pub(super) fn for_rollouts(model: &Ran) -> Vec<ScriptStage> {
    let (graph, trace) = (model.run.simulation().graph(), model.run.trace());
    let mut rollouts: Vec<&[Step]> = graph
        .steps()
        .chunk_by(|a, b| a.rollout == b.rollout)
        .collect();
    // Targeting a dependent would pull in all of its dependency, so that comes first, as it ended
    // first.
    rollouts.sort_by_key(|steps| {
        let end = |id: &u32| {
            (
                graph.work().operations[*id as usize].action != sim::Action::Delete,
                trace.ended[*id as usize],
            )
        };
        steps
            .iter()
            .flat_map(|step| &step.operations)
            .map(end)
            .max()
    });
    let mut stages = Vec::new();
    for steps in rollouts {
        let pause = graph.variant().rollouts[steps[0].rollout as usize].pause;
        stages.extend(
            steps
                .chunks(batch_size(model, steps))
                .map(|batch| ScriptStage {
                    pause,
                    ..stage(model, batch)
                }),
        );
        stages
            .last_mut()
            .into_iter()
            .for_each(|last| last.pause = 0);
    }
    stages
}

/// A surge place is of use only where Terraform itself keeps the old object until the new one is
/// healthy.
fn batch_size(model: &Ran, steps: &[Step]) -> usize {
    let simulation = model.run.simulation();
    let (places, settings) = (
        simulation.graph().places(steps[0].rollout),
        simulation.settings(),
    );
    let goes_down = |&id: &u32| {
        let instance = simulation.graph().work().operations[id as usize].instance;
        match model.prepared.operation(id).0.action {
            Action::DeleteThenCreate => true,
            Action::CreateThenDelete => {
                settings.behaviours[settings.operations[id as usize].behaviour as usize].ready_after
                    > 0
            }
            _ => restarts(model, instance),
        }
    };
    let surge = if steps
        .iter()
        .flat_map(|step| &step.operations)
        .any(goes_down)
    {
        0
    } else {
        places.surge
    };
    places.unavailable.saturating_add(surge).max(1) as usize
}

fn restarts(model: &Ran, instance: InstanceId) -> bool {
    model
        .run
        .simulation()
        .graph()
        .variant()
        .restarting
        .binary_search(&instance)
        .is_ok()
}

fn stage(model: &Ran, batch: &[Step]) -> ScriptStage {
    let (plan, work) = (
        &model.prepared.planned.plan,
        model.run.simulation().graph().work(),
    );
    let mut stage = ScriptStage::default();
    for step in batch {
        let member = model.prepared.member(step);
        let operations = step
            .operations
            .iter()
            .map(|id| work.operations[*id as usize]);
        let warms_up =
            |it: sim::Operation| it.action == sim::Action::Create || restarts(model, it.instance);
        stage
            .wait_for
            .extend(operations.clone().any(warms_up).then(|| member.clone()));
        stage.targets.push(member);
        let dependents = operations.filter(|operation| !step.member.contains(&operation.instance));
        stage
            .targets
            .extend(dependents.map(|it| Target::from(&plan.changes[it.instance as usize].address)));
    }
    stage.targets.dedup();
    stage
}

/// For the limits of each size: first what their resources need, so that it is not slowed with
/// them, then those.
pub(super) fn for_limits(model: &Ran, variant: &Variant, scope: &Scope) -> Vec<ScriptStage> {
    let (plan, simulation) = (&model.prepared.planned.plan, model.run.simulation());
    let resource_of = |id: &u32| model.prepared.operation(*id).0.resource.0 as usize;
    let mut limits: Vec<&sim::Limit> = simulation.settings().limits.iter().collect();
    limits.retain(|limit| {
        limit.parallelism < variant.parallelism().min(limit.operations.len() as u32)
    });
    limits.sort_by_key(|limit| limit.parallelism);
    let operations = |limits: &[&sim::Limit]| {
        limits
            .iter()
            .flat_map(|it| it.operations.clone())
            .collect::<Vec<_>>()
    };
    let mut groups: Vec<Vec<u32>> = limits
        .chunk_by(|a, b| a.parallelism == b.parallelism)
        .map(operations)
        .collect();
    groups.sort_by_key(|group| {
        group
            .iter()
            .map(|id| model.run.trace().ended[*id as usize])
            .max()
    });

    let (graph, needs) = (plan.resource_graph(), scope.pull());
    let mut stages = Vec::new();
    for group in groups {
        let mut is_limited = vec![false; plan.resources.len()];
        group
            .iter()
            .for_each(|id| is_limited[resource_of(id)] = true);
        let (needed, following) = (
            reach(&graph, &is_limited, needs),
            reach(&graph, &is_limited, needs.opposite()),
        );
        stages.push(whole_resources(plan, scope, &|resource| {
            needed[resource] && !following[resource]
        }));
        stages.push(whole_resources(plan, scope, &|resource| {
            is_limited[resource]
        }));
    }
    stages.retain(|stage| !stage.targets.is_empty());
    stages
}

fn whole_resources(plan: &Plan, scope: &Scope, is_wanted: &dyn Fn(usize) -> bool) -> ScriptStage {
    let changes = plan
        .changes
        .iter()
        .filter(|it| it.apply.or(it.delete).is_some() && is_wanted(it.resource.0 as usize));
    // In a partial plan, a target for the whole block would also cover instances that the plan
    // leaves alone.
    let target = |change: &Change| match scope.is_partial() {
        true => Target::from(&change.address),
        false => Target {
            key: Key::None,
            ..Target::from(&change.address)
        },
    };
    let mut targets: Vec<Target> = changes.map(target).collect();
    targets.dedup();
    ScriptStage {
        targets,
        ..ScriptStage::default()
    }
}

/// For each node, whether it is one of these or can be reached from one.
pub(crate) fn reach(graph: &Graph, from: &[bool], direction: Direction) -> Vec<bool> {
    let mut reached = from.to_vec();
    reached.resize(graph.node_count().max(from.len()), false);
    let mut pending: Vec<usize> = (0..from.len()).filter(|node| from[*node]).collect();
    while let Some(node) = pending.pop() {
        for edge in graph.edges_directed(NodeIndex::new(node), direction) {
            let other = if direction == Direction::Outgoing {
                edge.target()
            } else {
                edge.source()
            }
            .index();
            if edge.weight().kind != EdgeKind::Stored
                && !std::mem::replace(&mut reached[other], true)
            {
                pending.push(other);
            }
        }
    }
    reached
}

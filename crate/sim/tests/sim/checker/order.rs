//! No operation starts before its dependencies end.

use index_vec::IndexVec;
use planground_sim::*;

use super::Case;
use super::rollouts::Step;
use crate::stack::{instance_pairs, order};

pub fn check(case: &Case, steps: &IndexVec<StepId, Step>) {
    let (work, trace) = (case.work, case.trace);
    let (configured, stored) = (instance_pairs(work, false), instance_pairs(work, true));
    let action = |id: OperationId| work.operations[id].action;
    let instance = |id: OperationId| work.operations[id].instance;
    let narrow = case.variant.dependencies == Dependencies::Instance;
    let mut waits = match narrow || !case.variant.rollouts.is_empty() {
        true => order(work, &configured, &stored),
        false => work
            .order
            .iter()
            .map(|edge| {
                (
                    OperationId::from_foreign(edge.earlier),
                    OperationId::from_foreign(edge.later),
                )
            })
            .collect(),
    };
    if !steps.is_empty() {
        // Which of a destroy and a create comes first is up to the rollout.
        waits.retain(|&(earlier, later)| {
            (action(earlier) == Action::Delete) == (action(later) == Action::Delete)
        });
    }
    let all = case.operations();
    for refresh in all.clone().filter(|&id| action(id) == Action::Refresh) {
        let follows = |later: OperationId| match narrow {
            true => configured.contains(&(instance(later), instance(refresh))),
            false => work.refresh_order.iter().any(|edge| {
                edge.earlier == UseNodeId::from(instance(refresh))
                    && edge.later == UseNodeId::from(instance(later))
            }),
        };
        waits.extend(
            all.clone()
                .filter(|&id| action(id) != Action::Refresh || follows(id))
                .map(|id| (refresh, id)),
        );
    }
    for id in case.operations() {
        let earlier = waits
            .iter()
            .filter(|wait| wait.1 == id)
            .map(|wait| case.completed_at(wait.0));
        let mut earliest = earlier
            .max()
            .unwrap_or(0)
            .max(case.settings.operations[id].not_before.unwrap_or(0));
        if work.operations[id].failing == Some(Condition::Blocked) {
            earliest = NEVER;
        }
        assert!(
            trace.ready[id] >= earliest,
            "operation {id:?} is ready before its dependencies end"
        );
        assert!(
            trace.started[id] >= trace.ready[id],
            "operation {id:?} starts before it is ready"
        );
        if narrow && steps.is_empty() || case.variant.rollouts.is_empty() {
            assert_eq!(
                trace.ready[id], earliest,
                "operation {id:?} waits for something that it does not depend on"
            );
        }
    }

    for step in steps {
        for &delete in step
            .operations
            .iter()
            .filter(|&&id| action(id) == Action::Delete)
        {
            let own = instance(delete);
            let writes = all
                .clone()
                .filter(|&id| matches!(action(id), Action::Create | Action::Update));
            let Some(create) = writes.clone().find(|&id| instance(id) == own) else {
                continue;
            };
            if step.record.mode == Some(StepMode::Surge)
                || work.instances[own].create_before_destroy
            {
                assert!(
                    trace.ready[delete] >= trace.healthy[create],
                    "{delete:?} goes before its successor is healthy"
                );
                for dependent in writes.filter(|&id| stored.contains(&(instance(id), own))) {
                    let moved = case.completed_at(dependent);
                    assert!(
                        trace.ready[delete] >= moved,
                        "{delete:?} goes before {dependent:?} has moved over"
                    );
                }
            } else {
                assert!(
                    trace.ready[create] >= case.completed_at(delete),
                    "{create:?} comes first although its step does not surge"
                );
            }
        }
    }

    for rollout in case.variant.rollouts.indices() {
        let steps: Vec<&Step> = steps
            .iter()
            .filter(|step| step.rollout == rollout)
            .collect();
        let in_rollout = || {
            steps
                .iter()
                .flat_map(|step| &step.operations)
                .map(|&id| instance(id))
        };
        for id in all
            .clone()
            .filter(|&id| matches!(action(id), Action::Create | Action::Update | Action::Read))
        {
            let own = instance(id);
            let uses_it = |step: &&&Step| {
                step.operations
                    .iter()
                    .any(|&user| stored.contains(&(instance(user), own)))
            };
            let follows =
                in_rollout().any(|member| member == own || stored.contains(&(own, member)));
            if steps.iter().filter(uses_it).count() > 1 && !follows {
                assert!(
                    steps[0].record.opened >= case.completed_at(id),
                    "a step opens before shared {id:?}"
                );
            }
        }
    }
}

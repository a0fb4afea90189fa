//! No rollout has more in progress than its places, or fewer than it could.

use std::collections::BTreeSet;
use std::ops::Range;

use planground_sim::*;

use super::Case;

pub struct Step {
    pub rollout: usize,
    member: Range<InstanceId>,
    pub operations: Vec<usize>,
    pub record: StepRecord,
}

pub fn check(case: &Case) -> Vec<Step> {
    let (steps, trace) = (steps(case), case.trace);
    for step in &steps {
        let done = |&id: &usize| {
            case.completed_at(id).max(if case.warms_up(id) {
                trace.healthy[id]
            } else {
                0
            })
        };
        let done = step.operations.iter().map(done).max().unwrap();
        assert_eq!(
            step.record.closed,
            done.saturating_add(case.variant.rollouts[step.rollout].pause),
            "closing"
        );
        assert!(
            step.operations
                .iter()
                .all(|&id| trace.ready[id] >= step.record.opened),
            "work in a closed step"
        );
    }
    (0..case.variant.rollouts.len()).for_each(|rollout| check_places(case, &steps, rollout));
    steps
}

fn planned<'a>(
    case: &'a Case,
    member: &'a Range<InstanceId>,
) -> impl Iterator<Item = usize> + Clone + 'a {
    let operations = &case.work.operations;
    case.operations().filter(|&id| {
        operations[id].action != Action::Refresh && member.contains(&operations[id].instance)
    })
}

fn steps(case: &Case) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for (rollout, settings) in case.variant.rollouts.iter().enumerate() {
        for member in settings
            .members
            .iter()
            .filter(|member| planned(case, member).count() > 0)
        {
            let (operations, record) = (
                planned(case, member).collect(),
                case.trace.steps[steps.len()],
            );
            steps.push(Step {
                rollout,
                member: member.clone(),
                operations,
                record,
            });
        }
    }
    assert_eq!(steps.len(), case.trace.steps.len());
    let rollout_of = |id| {
        case.variant
            .rollouts
            .iter()
            .position(|it| it.members.iter().any(|range| range.contains(&id)))
    };
    for dependent in (0..case.work.instances.len() as u32).filter(|&id| rollout_of(id).is_none()) {
        let (mut used, mut unchanged, mut seen) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let mut found = vec![dependent];
        while let Some(node) = found.pop() {
            if let Some(step) = steps.iter().position(|step| step.member.contains(&node)) {
                used.insert(step);
            } else if seen.insert(node) {
                unchanged.extend(
                    rollout_of(node).filter(|&id| steps.iter().any(|step| step.rollout == id)),
                );
                found.extend(
                    case.work
                        .uses
                        .iter()
                        .filter(|edge| edge.dependent == node)
                        .map(|edge| edge.dependency),
                );
            }
        }
        if let [step] = *Vec::from_iter(used)
            && unchanged.len() < 2
            && !unchanged.contains(&steps[step].rollout)
        {
            steps[step]
                .operations
                .extend(planned(case, &(dependent..dependent + 1)));
        }
    }
    steps
}

/// Surge and unavailable.
fn places(case: &Case, rollout: &Rollout) -> (usize, usize) {
    let goes = |member: &&Range<InstanceId>| {
        let has = |id: u32, action| {
            planned(case, &(id..id + 1)).any(|it| case.work.operations[it].action == action)
        };
        let existed = |id: u32| case.work.instances[id as usize].before != Before::Absent;
        let stays = |id: u32| has(id, Action::Create) || existed(id) && !has(id, Action::Delete);
        (*member).clone().any(|id| has(id, Action::Delete)) && !(*member).clone().any(stays)
    };
    let desired = rollout.members.len() - rollout.members.iter().filter(goes).count();
    let resolve = |amount, up: usize| match amount {
        None => 0,
        Some(Amount::Count(count)) => count as usize,
        Some(Amount::Percent(percent)) => (desired * percent as usize + up) / 100,
    };
    match (
        resolve(rollout.max_surge, 99),
        resolve(rollout.max_unavailable, 0),
    ) {
        (0, 0) => (0, 1),
        places => places,
    }
}

fn check_places(case: &Case, steps: &[Step], rollout: usize) {
    let (settings, trace) = (&case.variant.rollouts[rollout], case.trace);
    let (surge, unavailable) = places(case, settings);
    let is_down = |member: &Range<u32>| {
        member
            .clone()
            .any(|id| case.work.instances[id as usize].before == Before::Tainted)
    };
    let mut down = settings
        .members
        .iter()
        .filter(|member| is_down(member))
        .count();
    let own: Vec<usize> = (0..steps.len())
        .filter(|&id| steps[id].rollout == rollout)
        .collect();
    let (mut open, mut opened): (Vec<usize>, usize) = (Vec::new(), 0);
    let free_place = |open: &[usize], down: usize, step: &Step| {
        let in_place = |place| {
            open.iter()
                .map(|&id| &steps[id])
                .filter(move |step| step.record.place == Some(place))
        };
        let taken_down = in_place(Place::Unavailable)
            .filter(|step| !is_down(&step.member))
            .count();
        let fits = is_down(&step.member) || down + taken_down < unavailable;
        if in_place(Place::Surge).count() < surge
            && !step.operations.iter().any(|&id| case.restarts(id))
        {
            Some(Place::Surge)
        } else {
            (in_place(Place::Unavailable).count() < unavailable && fits)
                .then_some(Place::Unavailable)
        }
    };
    let (mut halted, mut batch_is_filling) = (false, false);
    for instant in trace.events.chunk_by(|a, b| a.at == b.at) {
        for event in instant {
            match event.kind {
                EventKind::Opened(id) if own.contains(&(id as usize)) => {
                    let step = &steps[id as usize];
                    assert_eq!(id as usize, own[opened], "steps open out of order");
                    assert!(!halted, "step {id} opens after a failure");
                    assert!(
                        !settings.batch || open.is_empty() || batch_is_filling,
                        "step {id} joins a running batch"
                    );
                    assert_eq!(
                        step.record.place,
                        free_place(&open, down, step),
                        "step {id} has no such place"
                    );
                    open.push(id as usize);
                    opened += 1;
                }
                EventKind::Closed(id) if own.contains(&(id as usize)) => {
                    open.retain(|&other| other != id as usize);
                    down -= usize::from(is_down(&steps[id as usize].member));
                }
                EventKind::Ended(id)
                    if trace.outcome[id as usize] != OperationResult::Completed =>
                {
                    halted |= own
                        .iter()
                        .any(|&step| steps[step].operations.contains(&(id as usize)));
                }
                _ => {}
            }
            batch_is_filling = matches!(event.kind, EventKind::Opened(_));
        }
        if let Some(&next) = own.get(opened)
            && (opened > 0 && case.summary.succeeded() && (!settings.batch || open.is_empty()))
        {
            assert_eq!(
                free_place(&open, down, &steps[next]),
                None,
                "a place idles while step {next} waits"
            );
        }
    }
}

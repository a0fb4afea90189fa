//! The answers derived from a trace.

use index_vec::index_vec;
use planground_sim::*;

use crate::stack::{Change, GROUP_REASON, Stack, creates, rolling, run};

/// Holds the analysis of any run to its trace.
pub fn check(run: &Run) {
    let (trace, figures) = (run.trace(), run.figures());
    let mut spent = TimeSpent::default();
    for id in trace.ended.indices() {
        let mut at = 0;
        for segment in run.segments(id) {
            assert!(
                segment.from == at && segment.to > at,
                "operation {id:?} has a gap at {at}"
            );
            for moment in [segment.from, segment.to - 1] {
                assert_eq!(run.cause_at(id, moment), Some(segment.cause));
                check_cause(run, id, moment, segment.cause);
            }
            if trace.started[id] != NEVER {
                *share(&mut spent, segment.cause) += segment.to - segment.from;
            }
            at = segment.to;
        }
        assert_eq!(
            at,
            trace.ended[id].min(figures.duration),
            "the time of operation {id:?} does not add up"
        );
        assert_eq!(run.cause_at(id, at).is_none(), trace.started[id] != NEVER);
    }
    assert_eq!(run.time_spent(), spent);
    assert_eq!(run.critical_time().total(), figures.duration);

    let path: Vec<OperationId> = run
        .critical_path()
        .iter()
        .map(|link| link.operation)
        .collect();
    assert_eq!(
        path.last().map_or(0, |&last| trace.ended[last]),
        figures.duration
    );
    assert!(
        path.windows(2)
            .all(|pair| trace.ended[pair[0]] <= trace.accepted[pair[1]].min(trace.ended[pair[1]]))
    );
    if let Some(&first) = path.first() {
        assert!(
            trace.started[first] == 0
                || run.simulation().settings().operations[first]
                    .not_before
                    .is_some()
        );
    }
    if let (Bound::Chain(chain), true) = (run.bound(), figures.succeeded()) {
        assert!(
            chain
                .windows(2)
                .all(|pair| trace.ended[pair[0]] <= trace.started[pair[1]])
        );
    }

    assert_eq!(
        run.slot_rows()
            .iter()
            .flatten()
            .max()
            .map_or(0, |row| row + 1),
        figures.peak_in_flight
    );
    let area: f64 = run
        .in_flight()
        .windows(2)
        .map(|pair| pair[0].value * (pair[1].at - pair[0].at) as f64)
        .sum();
    assert_eq!(area as Millis, spent.working + spent.lock + spent.backoff);
    let (health, minimum) = (
        run.health(0.into()),
        run.simulation().settings().services[0].min_healthy,
    );
    let ends = health
        .iter()
        .skip(1)
        .map(|point| point.at)
        .chain([figures.settled]);
    let down = health
        .iter()
        .zip(ends)
        .filter(|(point, _)| point.healthy < minimum);
    assert_eq!(
        down.map(|(point, end)| end - point.at).sum::<Millis>(),
        figures.services[0].downtime
    );
    assert!([0, 1].iter().all(|&bucket| {
        run.tokens(BucketId::new(bucket))
            .is_sorted_by_key(|point| point.at)
    }));
}

fn share(spent: &mut TimeSpent, cause: Cause) -> &mut Millis {
    match cause {
        Cause::Dependency { .. } | Cause::Recorded | Cause::Skipped { .. } => &mut spent.dependency,
        Cause::WarmingUp { .. } => &mut spent.warming_up,
        Cause::Step { .. } => &mut spent.rollout,
        Cause::Slot => &mut spent.slot,
        Cause::Limit { .. } => &mut spent.limit,
        Cause::Lock => &mut spent.lock,
        Cause::Backoff { .. } => &mut spent.backoff,
        Cause::Working => &mut spent.working,
    }
}

fn check_cause(run: &Run, id: OperationId, at: Millis, cause: Cause) {
    let (trace, settings) = (run.trace(), run.simulation().settings());
    let holders = run.holders(id, at).len() as u32;
    let is_true = match cause {
        Cause::Dependency { operation, .. } => at < trace.ended[operation],
        Cause::WarmingUp { operation } => {
            (trace.ended[operation]..trace.healthy[operation]).contains(&at)
        }
        Cause::Step { step, .. } => at < trace.steps[step].opened,
        Cause::Recorded => Some(at) < settings.operations[id].not_before,
        Cause::Slot => holders == settings.parallelism,
        Cause::Limit { limit } => holders == settings.limits[limit].parallelism,
        Cause::Lock => holders == 1,
        Cause::Backoff { .. } => (trace.started[id]..trace.accepted[id]).contains(&at),
        Cause::Working => trace.accepted[id] <= at,
        Cause::Skipped { .. } => trace.started[id] == NEVER,
    };
    assert!(
        is_true,
        "operation {id:?} does not wait for {cause:?} at {at}"
    );
}

fn causes(run: &Run, operation: usize) -> Vec<(Millis, Cause)> {
    run.segments(operation.into())
        .iter()
        .map(|segment| (segment.to, segment.cause))
        .collect()
}

#[test]
fn a_surge_waits_for_its_step_then_its_successor_then_health() {
    let mut stack = Stack::default();
    let nodes = stack.resource(&[Change::Replace; 2]);
    let rollouts = index_vec![Rollout {
        pause: 500,
        ..rolling(&nodes, 0, 1)
    }];
    let graph = stack
        .graph(Variant {
            rollouts,
            ..Variant::default()
        })
        .unwrap();
    let run = run(graph, |settings| settings.behaviours[0].ready_after = 2000);
    let step = Cause::Step {
        step: 1.into(),
        after: Some(0.into()),
    };
    let warming = |operation| Cause::WarmingUp {
        operation: OperationId::new(operation),
    };
    let successor = Cause::Dependency {
        operation: 3.into(),
        reason: Reason::CreateFirst,
    };
    assert_eq!(
        causes(&run, 2),
        [
            (4500, step),
            (5500, successor),
            (7500, warming(3)),
            (8500, Cause::Working)
        ]
    );
    let path: Vec<_> = run
        .critical_path()
        .iter()
        .map(|link| (link.operation.index(), link.cause))
        .collect();
    assert_eq!(
        path,
        [
            (1, None),
            (0, Some(warming(1))),
            (3, Some(step)),
            (2, Some(warming(3)))
        ]
    );
    assert_eq!(
        run.critical_time(),
        TimeSpent {
            working: 4000,
            warming_up: 4000,
            rollout: 500,
            ..TimeSpent::default()
        }
    );
    assert_eq!(
        (run.figures().lower_bound, run.bound()),
        (
            8500,
            Bound::Chain([1, 0, 3, 2].map(OperationId::new).to_vec())
        )
    );
    let first: Vec<_> = run
        .objects()
        .iter()
        .take(4)
        .map(|point| (point.at, point.healthy, point.objects))
        .collect();
    assert_eq!(first, [(0, 1, 2), (3000, 2, 2), (3000, 1, 2), (4000, 1, 1)]);
}

#[test]
fn the_number_of_open_steps_bounds_the_duration_of_a_rollout() {
    let mut stack = Stack::default();
    let nodes = stack.resource(&[Change::Replace; 6]);
    let rollouts = index_vec![Rollout {
        pause: 500,
        ..rolling(&nodes, 1, 1)
    }];
    let run = run(
        stack
            .graph(Variant {
                rollouts,
                ..Variant::default()
            })
            .unwrap(),
        |_| {},
    );
    assert_eq!(
        (
            run.figures().duration,
            run.figures().lower_bound,
            run.bound()
        ),
        (7000, 7000, Bound::Rollout(0.into()))
    );
}

#[test]
fn a_full_limit_is_named_before_the_global_slots() {
    let run = run(creates(4), |settings| {
        settings.parallelism = 2;
        settings.limits.push(Limit {
            parallelism: 1,
            operations: [0, 1, 3].map(OperationId::new).to_vec(),
        });
    });
    assert_eq!(
        causes(&run, 3),
        [
            (2000, Cause::Limit { limit: 0.into() }),
            (3000, Cause::Working)
        ]
    );
    assert_eq!(run.holders(3.into(), 1500), [1]);
    assert_eq!(
        run.critical_path()
            .iter()
            .map(|link| link.operation)
            .collect::<Vec<_>>(),
        [0, 1, 3]
    );
    assert_eq!(
        (run.figures().lower_bound, run.bound()),
        (3000, Bound::Limit(0.into()))
    );
    assert_eq!(
        run.limit_use(0.into()),
        [
            Point { at: 0, value: 1.0 },
            Point {
                at: 3000,
                value: 0.0
            }
        ]
    );
}

#[test]
fn the_reason_of_a_wait_is_found_across_joins() {
    let mut stack = Stack::default();
    let (disks, machines) = (
        stack.resource(&[Change::Replace; 2]),
        stack.resource(&[Change::Replace]),
    );
    stack.all_use(&machines, &disks);
    let graph = stack
        .graph(Variant {
            dependencies: Dependencies::Instance,
            ..Variant::default()
        })
        .unwrap();
    let run = run(graph, |settings| {
        settings.operations[1].duration = Some(5000)
    });
    assert_eq!(
        run.cause_at(0.into(), 0),
        Some(Cause::Dependency {
            operation: 4.into(),
            reason: Reason::DestroyOrder(GROUP_REASON)
        })
    );
    assert_eq!(
        run.cause_at(5.into(), 0),
        Some(Cause::Dependency {
            operation: 1.into(),
            reason: Reason::Uses(GROUP_REASON)
        })
    );
}

#[test]
fn tokens_drop_and_refill() {
    let line = |bucket| {
        let run = run(creates(2), |settings| {
            settings.buckets.push(bucket);
            settings.behaviours[0] = Behaviour {
                latency: Latency::Fixed(3000),
                bucket: Some(0.into()),
                ..Behaviour::default()
            };
        });
        run.tokens(0.into())
            .iter()
            .map(|point| (point.at, point.value))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        line(Bucket::Continuous {
            per_second: 1.0,
            burst: 3
        }),
        [(0, 3.0), (0, 1.0), (2000, 3.0), (3000, 3.0)]
    );
    let window = line(Bucket::Window {
        requests: 3,
        window: 2500,
    });
    assert_eq!(
        window,
        [(0, 3.0), (0, 1.0), (2500, 1.0), (2500, 3.0), (3000, 3.0)]
    );
}

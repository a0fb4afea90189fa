//! Worked examples of the cloud's behaviour.

use planground_sim::*;

use crate::stack::{Change, Stack, creates, run, starts, try_run};

const FOREVER: Retry = Retry {
    attempts: None,
    delay: 500,
    growth: Growth::Fibonacci,
    max_delay: None,
    jitter: Jitter::None,
    retry_after: false,
};

fn throttle(settings: &mut Settings, bucket: Bucket, retry: Retry) {
    settings.buckets.push(bucket);
    settings.behaviours[0].bucket = Some(0.into());
    settings.behaviours[0].retry = Some(retry);
}

#[test]
fn retries_go_on_until_the_deadline() {
    let run = run(creates(2), |settings| {
        throttle(
            settings,
            Bucket::Window {
                requests: 1,
                window: 60_000,
            },
            FOREVER,
        );
        settings.behaviours[0].timeout = Some(9000);
    });
    let throttled = run
        .trace()
        .events
        .iter()
        .filter(|event| event.kind == EventKind::Throttled(1.into()));
    assert_eq!(
        throttled.map(|event| event.at).collect::<Vec<_>>(),
        [0, 500, 1500, 3000, 5500]
    );
    assert_eq!(
        (run.trace().result[1], run.trace().ended[1]),
        (OperationResult::Failed(Failure::Timeout), 9000)
    );
}

#[test]
fn retry_after_waits_just_for_the_next_token() {
    let accepted = |bucket| {
        let run = run(creates(3), |settings| {
            throttle(
                settings,
                bucket,
                Retry {
                    retry_after: true,
                    ..FOREVER
                },
            )
        });
        (run.trace().accepted.raw.clone(), run.figures().throttled)
    };
    assert_eq!(
        accepted(Bucket::Continuous {
            per_second: 0.3,
            burst: 1
        }),
        (vec![0, 3334, 6668], 3)
    );
    assert_eq!(
        accepted(Bucket::Window {
            requests: 2,
            window: 60_000
        }),
        (vec![0, 0, 60_000], 1)
    );
}

#[test]
fn a_lock_is_queued_for_in_the_slot_with_the_timeout_running() {
    let run = run(creates(4), |settings| {
        settings.parallelism = 3;
        settings.behaviours[0].timeout = Some(2000);
        settings.operations.raw[..3]
            .iter_mut()
            .for_each(|operation| operation.lock = Some(0.into()));
    });
    assert_eq!(starts(&run), "+0@0 +1@0 +2@0 +3@1");
    assert_eq!(run.trace().accepted, [0, 1000, NEVER, 1000]);
    assert_eq!(
        run.trace().result.raw[1..3],
        [
            OperationResult::Completed,
            OperationResult::Failed(Failure::Timeout)
        ]
    );
}

#[test]
fn thirds_of_a_capacity_add_up_to_a_whole() {
    let run = run(creates(3), |settings| {
        settings.capacities.push(1);
        settings.behaviours[0].capacity = Some(0.into());
        settings.behaviours[0].timeout = Some(3000);
    });
    assert_eq!(
        (run.figures().completed, run.figures().duration, run.bound()),
        (3, 3000, Bound::Capacity(0.into()))
    );
}

#[test]
fn critical_path_order_starts_the_longest_chain_first() {
    let mut stack = Stack::default();
    let ids = stack.resource(&[Change::Create; 4]);
    stack.uses(ids[3], ids[2]);
    let run = run(stack.graph(Variant::default()).unwrap(), |settings| {
        (settings.parallelism, settings.order) = (1, Order::CriticalPath);
        settings.operations[1].duration = Some(500);
    });
    assert_eq!(starts(&run), "+0@1 +1@3 +2@0 +3@2");
}

#[test]
fn latencies_follow_their_distributions() {
    let percentiles = |latency| {
        let run = run(creates(20_000), |settings| {
            settings.behaviours[0].latency = latency
        });
        let mut times: Vec<Millis> = run
            .trace()
            .ended
            .iter()
            .zip(&run.trace().started)
            .map(|(a, b)| a - b)
            .collect();
        times.sort_unstable();
        [1000, 10_000, 19_000].map(|rank| (times[rank] + 50) / 100)
    };
    assert_eq!(
        percentiles(Latency::Uniform {
            min: 1000,
            max: 3000
        }),
        [11, 20, 29]
    );
    assert_eq!(
        percentiles(Latency::LogNormal {
            median: 1000,
            p95: 2000
        }),
        [5, 10, 20]
    );
    assert_eq!(
        percentiles(Latency::Samples(vec![100, 700, 9000])),
        [1, 7, 90]
    );
}

/// Saved links replay only as long as these stay as they are.
#[test]
fn a_seed_always_gives_the_same_run() {
    let run = run(creates(4), |settings| {
        throttle(
            settings,
            Bucket::Continuous {
                per_second: 1.0,
                burst: 1,
            },
            Retry {
                jitter: Jitter::Full,
                ..FOREVER
            },
        );
        settings.behaviours[0].latency = Latency::LogNormal {
            median: 10_000,
            p95: 30_000,
        };
        settings.order = Order::Random;
    });
    assert_eq!(
        (&run.trace().accepted.raw[..], &run.trace().ended.raw[..]),
        (
            &[1385, 0, 2818, 4331][..],
            &[20_054, 2914, 15_735, 11_688][..]
        )
    );
}

#[test]
fn a_run_that_cannot_end_is_stopped() {
    let stopped = |adjust: &dyn Fn(&mut Settings)| try_run(creates(2), adjust).unwrap_err();
    let empty = Bucket::Continuous {
        per_second: 1e-30,
        burst: 1,
    };
    assert_eq!(
        stopped(&|settings| throttle(settings, empty, FOREVER)),
        Stopped::TooLong {
            operation: 1.into()
        }
    );
    assert_eq!(
        stopped(&|settings| settings.operations[1].duration = Some(NEVER)),
        Stopped::TooLong {
            operation: 1.into()
        }
    );
    assert_eq!(
        stopped(&|settings| settings.behaviours[0].ready_after = NEVER),
        Stopped::TooLong {
            operation: 0.into()
        }
    );
    let pooled = |settings: &mut Settings| {
        settings.capacities.push(1);
        settings.behaviours[0] = Behaviour {
            latency: Latency::Fixed(MAX_TIME),
            capacity: Some(0.into()),
            ..Behaviour::default()
        };
    };
    assert_eq!(
        stopped(&pooled),
        Stopped::TooLong {
            operation: 0.into()
        }
    );

    let mut settings = Settings::new(2);
    throttle(
        &mut settings,
        empty,
        Retry {
            delay: 0,
            growth: Growth::Factor(1.0),
            ..FOREVER
        },
    );
    let spinning = Simulation::new(creates(2).into(), settings).summarize(1);
    let attempts = MAX_ATTEMPTS + 2 * MAX_ATTEMPTS_PER_OPERATION;
    assert_eq!(
        spinning,
        Err(Stopped::TooManyAttempts {
            operation: 1.into(),
            at: 0,
            attempts
        })
    );
}

//! Times the three layers and the analysis on plans of 1,000 to 100,000 instances:
//! `cargo bench -p planground-sim`. A word after `--` picks the shapes that have it in their names.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use planground_sim::*;

/// Groups of equal size, in which each instance uses the one at its index in the group before.
const GROUPS: u32 = 2;
const TRIES: u32 = 9;

type Shape = (&'static str, bool, fn(u32, &mut Variant, &mut Settings));

const SHAPES: [Shape; 10] = [
    ("create", false, |_, _, _| {}),
    ("replace", true, |_, _, _| {}),
    ("instance edges", true, |_, variant, _| {
        variant.dependencies = Dependencies::Instance
    }),
    ("critical path", false, |_, _, settings| {
        settings.order = Order::CriticalPath
    }),
    ("rollout", true, |size, variant, _| {
        variant.rollouts.push(rollout(0..size / GROUPS))
    }),
    ("many rollouts", true, |size, variant, _| {
        variant
            .rollouts
            .extend((0..size / GROUPS / 5).map(|index| rollout(index * 5..index * 5 + 5)));
    }),
    ("limit per key", false, |size, _, settings| {
        limit_per_key(settings, size, 4)
    }),
    ("nested limits", false, |size, _, settings| {
        limit_per_key(settings, size, 4);
        settings.limits.push(Limit {
            parallelism: 8,
            operations: (0..size).collect(),
        });
        settings.limits.extend([0, 1].map(|odd| Limit {
            parallelism: 5,
            operations: (odd..size).step_by(2).collect(),
        }));
    }),
    ("throttled", false, |_, _, settings| {
        settings.parallelism = 1000;
        settings.buckets.push(Bucket::Continuous {
            per_second: 5.0,
            burst: 50,
        });
        settings.behaviours[0].bucket = Some(0);
        settings.behaviours[0].retry = Some(Retry {
            attempts: None,
            delay: 500,
            growth: Growth::Factor(2.0),
            max_delay: Some(300_000),
            jitter: Jitter::Half,
            retry_after: false,
        });
    }),
    ("capacity", false, |size, _, settings| {
        (settings.parallelism, settings.capacities) = (size, vec![1000]);
        settings.behaviours[0].capacity = Some(0);
    }),
];

fn rollout(instances: std::ops::Range<InstanceId>) -> Rollout {
    let members = instances.map(|id| id..id + 1).collect();
    Rollout {
        members,
        max_unavailable: Some(Amount::Count(2)),
        max_surge: Some(Amount::Count(2)),
        ..Rollout::default()
    }
}

fn limit_per_key(settings: &mut Settings, size: u32, sharing: u32) {
    let limit = |key| Limit {
        parallelism: 1,
        operations: (key * sharing..(key + 1) * sharing).collect(),
    };
    settings.limits.extend((0..size / sharing).map(limit));
}

fn work(size: u32, replace: bool) -> Work {
    let width = size / GROUPS;
    let before = if replace {
        Before::Healthy
    } else {
        Before::Absent
    };
    let instance = |id| Instance {
        hash: u64::from(id),
        resource: id / width,
        before,
        create_before_destroy: false,
    };
    let actions: &[Action] = if replace {
        &[Action::Create, Action::Delete]
    } else {
        &[Action::Create]
    };
    let operations = actions
        .iter()
        .flat_map(|&action| (0..size).map(move |id| Operation::new(id, action)));
    let mut work = Work {
        instances: (0..size).map(instance).collect(),
        operations: operations.collect(),
        ..Work::default()
    };
    let joins = work.operations.len() as u32;
    let mut wait = |earlier, later| {
        work.order.push(Edge {
            earlier,
            later,
            reason: 0,
        })
    };
    for id in width..size {
        work.uses.push(Use {
            dependency: id - width,
            dependent: id,
            reason: 0,
            state_only: false,
        });
        let join = joins + 2 * (id / width - 1);
        wait(id - width, join);
        wait(join, id);
        if replace {
            wait(size + id, join + 1);
            wait(join + 1, size + id - width);
        }
    }
    (0..size)
        .filter(|_| replace)
        .for_each(|id| wait(size + id, id));
    work
}

/// The milliseconds of the fastest try, and its result.
fn time<T>(mut task: impl FnMut() -> T) -> (f64, T) {
    let timed = |_| {
        let start = Instant::now();
        let result = black_box(task());
        (start.elapsed().as_secs_f64() * 1000.0, result)
    };
    (0..TRIES)
        .map(timed)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("at least one try")
}

fn main() {
    println!(
        "| shape | instances | graph, ms | summary, ms | trace, ms | trace and analysis, ms | operations a second |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let wanted = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    for (name, replace, adjust) in SHAPES.into_iter().filter(|shape| shape.0.contains(&wanted)) {
        for size in [1000, 10_000, 100_000] {
            let work = Arc::new(work(size, replace));
            let (mut variant, mut settings) =
                (Variant::default(), Settings::new(work.operations.len()));
            settings.behaviours[0].latency = Latency::LogNormal {
                median: 5000,
                p95: 15_000,
            };
            adjust(size, &mut variant, &mut settings);
            let (ordering, graph) =
                time(|| Graph::new(work.clone(), variant.clone()).expect("not refused"));
            let simulation = Arc::new(Simulation::new(Arc::new(graph), settings));
            let (summary, _) = time(|| simulation.summarize(1).expect("ends"));
            let (trace, _) = time(|| simulation.run(1).expect("ends"));
            let (analysis, _) = time(|| {
                let run = simulation.run(1).expect("ends");
                (
                    run.time_spent(),
                    run.critical_time(),
                    run.critical_path(),
                    run.slot_rows(),
                    run.in_flight(),
                )
            });
            let millions = work.operations.len() as f64 / summary / 1000.0;
            println!(
                "| {name} | {size} | {ordering:.1} | {summary:.1} | {trace:.1} | {analysis:.1} | {millions:.1} million |"
            );
        }
    }
}

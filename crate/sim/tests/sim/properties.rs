//! Seeded random cases. `SIM_CASES=100000` runs more of them, and `SIM_SEED=n` one alone.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use planground_sim::*;

use crate::checker::Case;
use crate::random::Random;

fn for_each_seed(mut test: impl FnMut(u64, Random)) {
    let number = |name| {
        std::env::var(name)
            .ok()
            .map(|value| value.parse::<u64>().unwrap())
    };
    for seed in number("SIM_SEED").map_or(0..number("SIM_CASES").unwrap_or(1500), |seed| {
        seed..seed + 1
    }) {
        let result = catch_unwind(AssertUnwindSafe(|| test(seed, Random::new(seed))));
        assert!(result.is_ok(), "fails with SIM_SEED={seed}");
    }
}

/// Every other seed has faults. Without them, whatever is not refused has to succeed.
fn run(seed: u64, random: &mut Random) -> Result<Run, Refusal> {
    let faults = seed % 2 == 1;
    let (work, variant) = random.plan(faults);
    let settings = random.settings(&work, faults);
    let graph = Graph::new(Arc::new(work), variant)?;
    let run = Arc::new(Simulation::new(Arc::new(graph), settings))
        .run(seed)
        .unwrap();
    assert!(
        faults || run.figures().succeeded(),
        "a run without faults does not finish"
    );
    Ok(run)
}

#[test]
fn every_trace_follows_the_rules() {
    let mut seen = BTreeSet::new();
    for_each_seed(|seed, mut random| {
        let Ok(run) = run(seed, &mut random) else {
            return;
        };
        let (simulation, trace, figures) = (run.simulation(), run.trace(), run.figures());
        let (work, variant) = (simulation.graph().work(), simulation.graph().variant());
        Case {
            work,
            variant,
            settings: simulation.settings(),
            trace,
            figures,
        }
        .check();
        assert_eq!(&simulation.summarize(seed).unwrap(), figures);
        seen.extend(trace.result.iter().map(|result| format!("{result:?}")));
        seen.extend(trace.steps.iter().map(|step| format!("{:?}", step.mode)));
    });
    // There are nine failures, two other results, two modes, and the steps that never open.
    assert!(
        seen.len() == 14 || std::env::var("SIM_SEED").is_ok(),
        "the cases only cover {seen:?}"
    );
}

#[test]
fn waits_and_work_add_up() {
    for_each_seed(|seed, mut random| {
        if let Ok(run) = run(seed, &mut random) {
            crate::analysis::check(&run);
        }
    });
}

#[test]
fn a_refusal_names_a_rollout_and_its_advice_helps() {
    for_each_seed(|_, mut random| {
        let (work, mut variant) = random.plan(false);
        let work = Arc::new(work);
        let Err(refusal) = Graph::new(work.clone(), variant.clone()) else {
            return;
        };
        let rollout = &mut variant.rollouts[refusal.rollout.expect("refused without a rollout")];
        match refusal.obstacle {
            Obstacle::AlreadyDown { ref down, .. } => assert!(!down.is_empty()),
            Obstacle::RestartNeedsUnavailable { .. } | Obstacle::WaitsForLaterStep { .. } => {}
            Obstacle::Cycle { ref operations } => return assert!(operations.len() > 1),
            _ => return,
        }
        rollout.max_unavailable = Some(Amount::Count(100));
        assert_ne!(Graph::new(work, variant).err(), Some(refusal));
    });
}

#[test]
fn an_operation_takes_the_same_time_under_any_limits() {
    for_each_seed(|seed, mut random| {
        let Ok(first) = run(seed & !1, &mut random) else {
            return;
        };
        let (graph, settings) = (first.simulation().graph(), first.simulation().settings());
        let graph = Graph::new(Arc::new(graph.work().clone()), Variant::default()).unwrap();
        let other = Settings {
            parallelism: 7,
            order: Order::Random,
            limits: Default::default(),
            ..settings.clone()
        };
        let second = Arc::new(Simulation::new(Arc::new(graph), other))
            .run(seed & !1)
            .unwrap();
        for (id, own) in settings.operations.iter_enumerated() {
            let worked = |run: &Run| run.trace().ended[id] - run.trace().accepted[id];
            assert!(
                settings.behaviours[own.behaviour].capacity.is_some()
                    || worked(&first) == worked(&second)
            );
        }
    });
}

//! The figures of many runs of one variant.

use planground_scenario::{Prepared, Refused, Status, Summary};
use planground_sim::{Behaviour, Jitter, Latency, Millis, Order};

use crate::study::Experiment;

/// How long the runs take, and how often they go wrong.
///
/// A run that fails may end early. So the times are those of the runs that succeed, unless none
/// does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spread {
    pub runs: u32,
    /// The number of runs in which the apply fails.
    pub failed: u32,
    /// The number of runs in which a service has downtime.
    pub down: u32,
    pub median_ms: Millis,
    pub p5_ms: Millis,
    pub p95_ms: Millis,
    /// The median of the runs' lower bounds.
    pub lower_bound_ms: Millis,
    /// The first seed whose run takes the median time.
    pub median_seed: u64,
    /// The first seed whose run fails or has downtime.
    pub trouble_seed: Option<u64>,
}

/// Runs sort by their duration, and then by their seed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TimedRun {
    duration: Millis,
    seed: u64,
}

impl Spread {
    /// Runs the experiment with `runs` consecutive seeds, which must be at least one.
    pub(crate) fn of(
        experiment: &Experiment,
        first_seed: u64,
        runs: u32,
    ) -> Result<Spread, Refused> {
        let prepared = experiment.prepared()?;

        // If nothing is random, one run stands for all of them.
        let distinct_runs = if is_random(&prepared) { runs } else { 1 };
        let weight = runs / distinct_runs;

        let (mut failed, mut down) = (0, 0);
        let mut trouble_seed = None;
        let mut all_runs = Vec::new();
        let mut successful_runs = Vec::new();
        let mut lower_bounds = Vec::new();
        for offset in 0..distinct_runs {
            let seed = first_seed.wrapping_add(offset.into());
            let summary = prepared.summarize(seed)?;
            let duration = summary.figures.duration;

            if summary.status == Status::Succeeded {
                successful_runs.push(TimedRun { duration, seed });
            } else {
                failed += weight;
                trouble_seed.get_or_insert(seed);
            }
            if has_downtime(&summary) {
                down += weight;
                trouble_seed.get_or_insert(seed);
            }
            all_runs.push(TimedRun { duration, seed });
            lower_bounds.push(summary.figures.lower_bound);
        }

        let mut timed = if successful_runs.is_empty() {
            all_runs
        } else {
            successful_runs
        };
        timed.sort();
        lower_bounds.sort();

        let median_ms = percentile(&timed, 50).duration;
        let first_median = timed.partition_point(|run| run.duration < median_ms);
        Ok(Spread {
            runs,
            failed,
            down,
            median_ms,
            p5_ms: percentile(&timed, 5).duration,
            p95_ms: percentile(&timed, 95).duration,
            lower_bound_ms: percentile(&lower_bounds, 50),
            median_seed: timed[first_median].seed,
            trouble_seed,
        })
    }
}

/// Uses the nearest rank and never interpolates, so that the result is a run that can be opened.
fn percentile<T: Copy>(sorted: &[T], percent: usize) -> T {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

pub(crate) fn has_downtime(summary: &Summary) -> bool {
    let mut services = summary.figures.services.iter();
    services.any(|service| service.downtime > 0)
}

/// Whether the seed can make a difference to the run.
pub(crate) fn is_random(prepared: &Prepared) -> bool {
    let varies = |behaviour: &Behaviour| {
        let has_random_time = !matches!(behaviour.latency, Latency::Fixed(_));
        let has_jitter = behaviour
            .retry
            .is_some_and(|retry| retry.jitter != Jitter::None);
        let fails_sometimes = behaviour.fail_rate.fract() != 0.0;
        has_random_time || has_jitter || fails_sometimes
    };

    let settings = prepared.simulation.settings();
    settings.order == Order::Random || settings.behaviours.iter().any(varies)
}

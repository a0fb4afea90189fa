//! The figures of many runs of one variant.

use planground_scenario::{Prepared, Refused, Status, Summary};
use planground_sim::{Behaviour, Jitter, Latency, Millis, Order};
use serde::Serialize;

/// A run that fails may end early, so the times are of the runs that succeed, unless none does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Spread {
    pub runs: u32,
    /// Runs in which the apply fails.
    pub failed: u32,
    /// Runs in which a service has downtime.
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

impl Spread {
    /// Of `runs` seeds in a row, at least one.
    pub(crate) fn of(prepared: &Prepared, first_seed: u64, runs: u32) -> Result<Spread, Refused> {
        // Without chance, one run stands for all.
        let (distinct, weight) = if has_chance(prepared) {
            (runs, 1)
        } else {
            (1, runs)
        };
        let (mut failed, mut down, mut trouble_seed) = (0, 0, None);
        let (mut succeeded, mut all, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
        for seed in (0..distinct).map(|offset| first_seed.wrapping_add(offset.into())) {
            let summary = prepared.summarize(seed)?;
            let has_failed = summary.status != Status::Succeeded;
            failed += weight * u32::from(has_failed);
            down += weight * u32::from(is_down(&summary));
            trouble_seed = trouble_seed.or((has_failed || is_down(&summary)).then_some(seed));
            succeeded.extend((!has_failed).then_some((summary.duration_ms, seed)));
            all.push((summary.duration_ms, seed));
            bounds.push(summary.lower_bound_ms);
        }
        let mut times = if succeeded.is_empty() { all } else { succeeded };
        times.sort();
        bounds.sort();
        let median_ms = percentile(&times, 50).0;
        Ok(Spread {
            runs,
            failed,
            down,
            median_ms,
            p5_ms: percentile(&times, 5).0,
            p95_ms: percentile(&times, 95).0,
            lower_bound_ms: percentile(&bounds, 50),
            median_seed: times[times.partition_point(|(time, _)| *time < median_ms)].1,
            trouble_seed,
        })
    }
}

/// By nearest rank, so that it is always a run that can be opened.
fn percentile<T: Copy>(sorted: &[T], percent: usize) -> T {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

pub(crate) fn is_down(summary: &Summary) -> bool {
    summary
        .services
        .iter()
        .any(|service| service.downtime_ms > 0)
}

/// Whether the seed can make a difference.
pub(crate) fn has_chance(prepared: &Prepared) -> bool {
    let draws = |behaviour: &Behaviour| {
        !matches!(behaviour.latency, Latency::Fixed(_))
            || behaviour
                .retry
                .is_some_and(|retry| retry.jitter != Jitter::None)
            || behaviour.fail_rate.fract() != 0.0
    };
    let settings = prepared.simulation.settings();
    settings.order == Order::Random || settings.behaviours.iter().any(draws)
}

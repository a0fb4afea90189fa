//! Chance as a pure function of the seed and the operation, so that variants differ only by their
//! settings.

use super::MAX_TIME;
use crate::{Action, Graph, Jitter, Latency, Millis, OperationId};

/// The 95th percentile of the standard normal distribution.
const Z_95: f64 = 1.644_853_626_951_472_2;

/// What a number is drawn for.
#[derive(Clone, Copy)]
pub(super) enum Draw {
    Latency,
    Angle,
    Failure,
    Tie,
    Jitter { attempt: u32 },
}

/// The dice of one operation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64, graph: &Graph, id: OperationId) -> Self {
        let operation = graph.operation(id);
        // Spelt out, since reordering the enum must not change what a saved seed gives.
        let action = match operation.action {
            Action::Create => 1,
            Action::Update => 2,
            Action::Delete => 3,
            Action::Read => 4,
            Action::Refresh => 5,
        };
        Self(stir(
            stir(
                stir(0, seed),
                graph.work().instances[operation.instance as usize].hash,
            ),
            action,
        ))
    }

    pub fn bits(self, draw: Draw) -> u64 {
        let purpose = match draw {
            Draw::Latency => 1,
            Draw::Angle => 2,
            Draw::Failure => 3,
            Draw::Tie => 4,
            Draw::Jitter { attempt } => u64::from(attempt) << 8,
        };
        stir(self.0, purpose)
    }

    /// At least 0 and less than 1.
    pub fn fraction(self, draw: Draw) -> f64 {
        (self.bits(draw) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// `spread` is that of the latency, which is worked out once for all its operations.
    pub fn latency(self, latency: &Latency, spread: f64) -> Millis {
        let fraction = self.fraction(Draw::Latency);
        match *latency {
            Latency::Fixed(time) => time,
            Latency::Uniform { min, max } => {
                round_up(min as f64 + fraction * max.saturating_sub(min) as f64)
            }
            Latency::LogNormal { median: 0, .. } => 0,
            Latency::LogNormal { median, .. } => {
                let radius = libm::sqrt(-2.0 * libm::log(1.0 - fraction));
                let normal = radius * libm::cos(std::f64::consts::TAU * self.fraction(Draw::Angle));
                round_up(median as f64 * libm::exp(spread * normal))
            }
            Latency::Samples(ref samples) => samples
                .get((fraction * samples.len() as f64) as usize)
                .map_or(0, |&t| t),
        }
    }

    /// How much of `wait` it waits after attempt number `attempt`.
    pub fn jitter(self, jitter: Jitter, wait: f64, attempt: u32) -> Millis {
        let fraction = || self.fraction(Draw::Jitter { attempt });
        round_up(match jitter {
            Jitter::None => wait,
            Jitter::Full => wait * fraction(),
            Jitter::Half => wait * (1.0 + fraction()) / 2.0,
        })
    }
}

/// The standard deviation of the logarithm of a log-normal latency.
pub(super) fn spread(latency: &Latency) -> f64 {
    let Latency::LogNormal { median, p95 } = *latency else {
        return 0.0;
    };
    libm::log(p95.max(median) as f64 / median as f64) / Z_95
}

/// One round of SplitMix64 over the state and a new word.
fn stir(state: u64, word: u64) -> u64 {
    let mut bits = (state ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// Whole milliseconds, such that the last bit of 1000 × 1.1 does not add one.
pub(super) fn round_up(time: f64) -> Millis {
    let time = (time - 1e-6).clamp(0.0, (MAX_TIME + 1) as f64);
    let whole = time as i64;
    whole as Millis + Millis::from((whole as f64) < time)
}

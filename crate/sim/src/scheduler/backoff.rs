//! How the wait grows from one attempt to the next.

use crate::{Growth, Millis, Retry};

/// The first waits of one retry policy, before jitter. Working out a power would be much of an
/// attempt's cost.
#[derive(Clone, Debug, Default)]
pub(super) struct Waits(Vec<f64>);

impl Waits {
    /// The wait after attempt number `attempt`, counted from 1.
    pub fn after(&mut self, retry: &Retry, attempt: u32) -> f64 {
        const KEPT: usize = 1024;
        let position = attempt as usize - 1;
        if position == self.0.len() && position < KEPT {
            self.0.push(wait(retry, attempt));
        }
        self.0
            .get(position)
            .copied()
            .unwrap_or_else(|| wait(retry, attempt))
    }
}

fn wait(retry: &Retry, attempt: u32) -> f64 {
    let growth = match retry.growth {
        Growth::Factor(1.0) => 1.0,
        Growth::Factor(factor) => libm::pow(factor, f64::from(attempt - 1)),
        // The sixtieth term is already beyond the end of time.
        Growth::Fibonacci => {
            (1..attempt.min(60))
                .fold((1.0, 2.0), |(term, next), _| (next, term + next))
                .0
        }
    };
    (retry.delay as f64 * growth.min(f64::MAX)).min(retry.max_delay.unwrap_or(Millis::MAX) as f64)
}

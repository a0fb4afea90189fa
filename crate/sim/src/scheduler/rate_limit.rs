//! The tokens of a rate limit.

use super::chance::round_up;
use crate::{Bucket, Millis};

/// Keeps the last bit of a product from costing a token.
const NOISE: f64 = 1e-9;

/// Counts from the last moment at which the bucket was full, so that rounding never adds up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tokens {
    bucket: Bucket,
    full_at: Millis,
    taken: u32,
}

impl Tokens {
    pub fn new(bucket: Bucket) -> Self {
        Self {
            bucket,
            full_at: 0,
            taken: 0,
        }
    }

    pub fn size(&self) -> f64 {
        let (Bucket::Continuous { burst: size, .. } | Bucket::Window { requests: size, .. }) =
            self.bucket;
        f64::from(size)
    }

    pub fn left(&self, now: Millis) -> f64 {
        let refilled = match self.bucket {
            Bucket::Continuous { per_second, .. } => {
                (now - self.full_at) as f64 * per_second / 1000.0
            }
            Bucket::Window { .. } if now >= self.time_of(self.size()) => f64::INFINITY,
            Bucket::Window { .. } => 0.0,
        };
        self.size()
            .min(self.size() - f64::from(self.taken) + refilled)
    }

    pub fn take(&mut self, now: Millis) -> bool {
        let left = self.left(now);
        if left >= self.size() {
            (self.full_at, self.taken) = (now, 0);
        }
        let granted = left >= 1.0 - NOISE;
        self.taken += u32::from(granted);
        granted
    }

    /// When it has refilled to `level`, if nothing more is taken.
    pub fn time_of(&self, level: f64) -> Millis {
        match self.bucket {
            Bucket::Continuous { per_second, .. } => {
                self.full_at
                    + round_up((level - self.size() + f64::from(self.taken)) * 1000.0 / per_second)
            }
            Bucket::Window { window, .. } => {
                (self.full_at / window.max(1) + 1).saturating_mul(window.max(1))
            }
        }
    }
}

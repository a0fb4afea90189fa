//! Counts the tokens of a rate limit. `attempts` takes them, and decides what follows when there is
//! none.

use super::round_up;
use crate::{Bucket, Millis};

/// A refill that is too low in its last bit must not cost a token.
const TOLERANCE: f64 = 1e-9;

/// The level of one bucket. It is computed from the last moment at which the bucket was full, and
/// not from the last attempt, so that rounding errors never add up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tokens {
    bucket: Bucket,
    full_at: Millis,
    taken_since: u32,
}

impl Tokens {
    pub fn new(bucket: Bucket) -> Self {
        Self {
            bucket,
            full_at: 0,
            taken_since: 0,
        }
    }

    /// Takes a token if there is one. If there is none, the attempt is throttled.
    pub fn take(&mut self, now: Millis) -> bool {
        let level = self.level(now);
        if level >= self.size() {
            self.full_at = now;
            self.taken_since = 0;
        }

        let is_granted = level >= 1.0 - TOLERANCE;
        self.taken_since += u32::from(is_granted);
        is_granted
    }

    /// The number of tokens in the bucket when it is full.
    pub fn size(&self) -> f64 {
        match self.bucket {
            Bucket::Continuous { burst, .. } => f64::from(burst),
            Bucket::Window { requests, .. } => f64::from(requests),
        }
    }

    /// The number of tokens in the bucket now, which may include a part of one.
    pub fn level(&self, now: Millis) -> f64 {
        let refilled = match self.bucket {
            Bucket::Continuous { per_second, .. } => {
                (now - self.full_at) as f64 * per_second / 1000.0
            }
            Bucket::Window { .. } if now >= self.refills_to(self.size()) => return self.size(),
            Bucket::Window { .. } => 0.0,
        };
        let level = self.size() - f64::from(self.taken_since) + refilled;
        self.size().min(level)
    }

    /// When the bucket has refilled to `level`, if nothing more is taken.
    pub fn refills_to(&self, level: f64) -> Millis {
        match self.bucket {
            Bucket::Continuous { per_second, .. } => {
                let missing = level - self.size() + f64::from(self.taken_since);
                self.full_at + round_up(missing * 1000.0 / per_second)
            }
            Bucket::Window { window, .. } => {
                let window = window.max(1);
                (self.full_at / window + 1).saturating_mul(window)
            }
        }
    }
}

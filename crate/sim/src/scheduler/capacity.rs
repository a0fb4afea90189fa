//! Operations that share a backend and slow each other down.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MAX_TIME;
use crate::{Millis, NEVER, OperationId};

/// Progress is counted in whole fractions of a millisecond, so that it is the same on every
/// machine.
const UNITS_PER_MILLISECOND: u128 = 1 << 32;

/// All its operations advance at one speed, so one counter of progress serves them all.
#[derive(Debug)]
pub(super) struct Pool {
    capacity: u32,
    running: u32,
    progress: u128,
    updated: Millis,
    /// The progress at which an operation is done, above its id. One that has left stays until it
    /// would be first.
    finishes: BinaryHeap<Reverse<u128>>,
    /// When the agenda has the pool looked at next.
    pub watched: Millis,
}

impl Pool {
    pub fn new(capacity: u32) -> Self {
        Self {
            capacity: capacity.max(1),
            running: 0,
            progress: 0,
            updated: 0,
            finishes: BinaryHeap::new(),
            watched: NEVER,
        }
    }

    pub fn join(&mut self, now: Millis, operation: OperationId, duration: Millis) {
        self.advance(now);
        self.running += 1;
        let done = self.progress + u128::from(duration) * UNITS_PER_MILLISECOND;
        self.finishes
            .push(Reverse(done << 32 | u128::from(operation)));
    }

    /// `has_left` holds for the one that leaves now, and for all that did before.
    pub fn leave(&mut self, now: Millis, has_left: impl Fn(OperationId) -> bool) {
        self.advance(now);
        self.running -= 1;
        while self
            .finishes
            .peek()
            .is_some_and(|first| has_left(first.0 as OperationId))
        {
            self.finishes.pop();
        }
    }

    /// The operation that is done next, and when, if none joins or leaves.
    pub fn next(&self) -> Option<(OperationId, Millis)> {
        let Reverse(first) = *self.finishes.peek()?;
        let left =
            ((first >> 32).saturating_sub(self.progress) * self.load()).div_ceil(self.full_speed());
        Some((
            first as OperationId,
            (u128::from(self.updated) + left).min(u128::from(MAX_TIME + 1)) as Millis,
        ))
    }

    fn load(&self) -> u128 {
        self.capacity.max(self.running).into()
    }

    fn full_speed(&self) -> u128 {
        u128::from(self.capacity) * UNITS_PER_MILLISECOND
    }

    fn advance(&mut self, now: Millis) {
        if now > self.updated {
            // Rounding up keeps three thirds from falling short of one.
            self.progress +=
                (u128::from(now - self.updated) * self.full_speed()).div_ceil(self.load());
            self.updated = now;
        }
    }
}

//! Simulates operations that share a backend and slow each other down.
//!
//! With n operations and a capacity of c, each advances at c/n of its normal speed. They all
//! advance at the same speed, so one counter of progress serves them all, and nothing has to be
//! rescheduled when an operation joins or leaves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::PAST_MAX_TIME;
use crate::{Millis, OperationId};

/// Progress is counted in whole fractions of a millisecond, and not in floating point, so that it
/// is the same on every machine.
const UNITS_PER_MILLISECOND: u128 = 1 << 32;

#[derive(Debug)]
pub(super) struct Backend {
    capacity: u32,
    working: u32,
    /// The work that an operation would have done if it had been here from the start.
    progress: u128,
    /// The moment up to which `progress` has been counted.
    updated: Millis,
    /// An operation that has left early, because of a timeout, stays here until it would be first.
    finishes: BinaryHeap<Reverse<Finish>>,
    /// The earliest check of this backend that is on the agenda.
    pub next_check: Option<Millis>,
}

impl Backend {
    pub fn new(capacity: u32) -> Self {
        Self {
            capacity: capacity.max(1),
            working: 0,
            progress: 0,
            updated: 0,
            finishes: BinaryHeap::new(),
            next_check: None,
        }
    }

    pub fn join(&mut self, now: Millis, operation: OperationId, duration: Millis) {
        self.advance(now);
        self.working += 1;

        let done = self.progress + u128::from(duration) * UNITS_PER_MILLISECOND;
        self.finishes.push(Reverse(Finish::new(done, operation)));
    }

    /// Takes one operation out. `has_left` must hold for that one, and for all that left before.
    pub fn leave(&mut self, now: Millis, has_left: impl Fn(OperationId) -> bool) {
        self.advance(now);
        self.working -= 1;

        while let Some(Reverse(first)) = self.finishes.peek()
            && has_left(first.operation())
        {
            self.finishes.pop();
        }
    }

    /// The operation that finishes next, and when it does so unless another joins or leaves.
    pub fn next_finish(&self) -> Option<(OperationId, Millis)> {
        let Reverse(first) = *self.finishes.peek()?;
        let work_left = first.progress().saturating_sub(self.progress);
        let time_left = (work_left * self.load()).div_ceil(self.units_per_millisecond());

        let at = (u128::from(self.updated) + time_left).min(u128::from(PAST_MAX_TIME));
        Some((first.operation(), at as Millis))
    }

    /// The number of shares into which the backend's work is divided. Spare capacity does not make
    /// an operation faster.
    fn load(&self) -> u128 {
        self.capacity.max(self.working).into()
    }

    /// The work that the whole backend can do in a millisecond.
    fn units_per_millisecond(&self) -> u128 {
        u128::from(self.capacity) * UNITS_PER_MILLISECOND
    }

    fn advance(&mut self, now: Millis) {
        if now > self.updated {
            // Rounding up keeps three thirds from falling short of one.
            let work = u128::from(now - self.updated) * self.units_per_millisecond();
            self.progress += work.div_ceil(self.load());
            self.updated = now;
        }
    }
}

/// The progress at which an operation is done, with its id in the lowest 32 bits. One number takes
/// half the memory of a pair, and is faster to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Finish(u128);

impl Finish {
    fn new(progress: u128, operation: OperationId) -> Self {
        Self(progress << 32 | u128::from(operation.raw()))
    }

    fn progress(self) -> u128 {
        self.0 >> 32
    }

    fn operation(self) -> OperationId {
        OperationId::from_raw(self.0 as u32)
    }
}

//! Operations that share a backend and slow each other down.

use std::collections::BTreeSet;

use crate::{Millis, OperationId};

/// Progress is counted in whole fractions of a millisecond, so that it is the same on every machine.
const UNITS_PER_MILLISECOND: u128 = 1 << 32;

/// All its operations advance at one speed, so one counter of progress serves them all.
#[derive(Debug)]
pub(super) struct Pool {
    capacity: u128,
    progress: u128,
    updated: Millis,
    /// The progress at which each running operation is done.
    running: BTreeSet<(u128, OperationId)>,
}

impl Pool {
    pub fn new(capacity: u32) -> Self {
        Self { capacity: u128::from(capacity.max(1)), progress: 0, updated: 0, running: BTreeSet::new() }
    }

    /// Returns the ticket with which the operation leaves.
    pub fn join(&mut self, now: Millis, operation: OperationId, duration: Millis) -> u128 {
        self.advance(now);
        let done = self.progress + u128::from(duration) * UNITS_PER_MILLISECOND;
        self.running.insert((done, operation));
        done
    }

    pub fn leave(&mut self, now: Millis, operation: OperationId, ticket: u128) {
        self.advance(now);
        self.running.remove(&(ticket, operation));
    }

    /// The operation that is done next, and when, if none joins or leaves.
    pub fn next(&self) -> Option<(OperationId, Millis)> {
        let &(done, operation) = self.running.first()?;
        let left = (done.saturating_sub(self.progress) * self.load()).div_ceil(self.capacity * UNITS_PER_MILLISECOND);
        Some((operation, self.updated.saturating_add(Millis::try_from(left).unwrap_or(Millis::MAX))))
    }

    fn load(&self) -> u128 {
        self.capacity.max(self.running.len() as u128)
    }

    fn advance(&mut self, now: Millis) {
        // Rounding up keeps three thirds from falling short of one.
        self.progress += (u128::from(now - self.updated) * UNITS_PER_MILLISECOND * self.capacity).div_ceil(self.load());
        self.updated = now;
    }
}

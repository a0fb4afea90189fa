//! What is due, and when.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::MAX_TIME;
use crate::Millis;

/// Within an instant, these happen in the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Due {
    Finish,
    /// An operation in a pool of capacity may be done.
    Pool,
    Healthy,
    Close,
    /// An operation that was held back becomes ready.
    Ready,
    Timeout,
    Attempt,
}

const KINDS: [Due; 7] = [
    Due::Finish,
    Due::Pool,
    Due::Healthy,
    Due::Close,
    Due::Ready,
    Due::Timeout,
    Due::Attempt,
];

/// Each entry is one number that sorts by time, kind, turn and subject.
#[derive(Debug, Default)]
pub(super) struct Agenda {
    entries: BinaryHeap<Reverse<u128>>,
    /// The first entry has been taken. Most events lead to another, which takes its place in one
    /// step instead of two.
    first_is_taken: bool,
}

impl Agenda {
    /// Anything beyond the end of time is due just after it.
    pub fn add(&mut self, at: Millis, due: Due, turn: u32, subject: u32) {
        let when = at.min(MAX_TIME + 1) << 8 | due as u64;
        let entry = Reverse(u128::from(when) << 64 | u128::from(turn) << 32 | u128::from(subject));
        if std::mem::take(&mut self.first_is_taken)
            && let Some(mut first) = self.entries.peek_mut()
        {
            *first = entry;
            return;
        }
        self.entries.push(entry);
    }

    pub fn next_time(&mut self) -> Option<Millis> {
        self.first().map(|entry| (entry >> 72) as Millis)
    }

    /// Takes the first entry if it is due now and of no later kind than `last`.
    pub fn take(&mut self, now: Millis, last: Due) -> Option<(Due, u32)> {
        let entry = self.first()?;
        let when = (entry >> 64) as u64;
        self.first_is_taken = when <= now << 8 | last as u64;
        self.first_is_taken
            .then(|| (KINDS[(when & 0xff) as usize], entry as u32))
    }

    fn first(&mut self) -> Option<u128> {
        if std::mem::take(&mut self.first_is_taken) {
            self.entries.pop();
        }
        self.entries.peek().map(|entry| entry.0)
    }
}

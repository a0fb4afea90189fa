//! The operations that wait for slots.
//!
//! They wait in a tree of lanes. The path to an operation's lane lists its limits, the widest
//! first. A full limit sets a whole lane aside, so finding the first operation that may start never
//! looks at those that may not.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use crate::lists::Lists;
use crate::{Limit, OperationId};

/// The lane of the operations with no limit, in which all other lanes wait too.
pub(crate) const ROOT: u32 = 0;
/// Marks an entry as a lane rather than an operation.
const LANE: u32 = 1 << 31;

/// A place in the queue. The lowest goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Turn(u64, u64);

impl Turn {
    /// Sorts by `urgency`, then `ready`, which both take 48 bits, then `tie`.
    pub fn new(urgency: u64, ready: u64, tie: u32) -> Self {
        let inverted = (1 << 48) - 1 - urgency.min((1 << 48) - 1);
        Self(inverted << 16 | ready >> 32, ready << 32 | u64::from(tie))
    }
}

#[derive(Clone, Copy, Debug)]
struct Lane {
    parent: u32,
    limit: u32,
}

/// The tree of lanes, which is the same for every run.
#[derive(Debug)]
pub(crate) struct Lanes {
    lanes: Vec<Lane>,
    of_operation: Vec<u32>,
}

impl Lanes {
    pub fn new(operations: usize, limits: &[Limit]) -> Self {
        let mut widest_first: Vec<u32> = (0..limits.len() as u32).collect();
        widest_first.sort_by_key(|&limit| Reverse(limits[limit as usize].operations.len()));
        let selected = |&limit: &u32| {
            limits[limit as usize]
                .operations
                .iter()
                .map(move |&id| (id, limit))
        };
        let limits_of = Lists::new(operations, widest_first.iter().flat_map(selected));
        let mut lanes = vec![Lane {
            parent: ROOT,
            limit: u32::MAX,
        }];
        let mut children = FxHashMap::default();
        let mut descend = |parent: u32, &limit: &u32| {
            if lanes[parent as usize].limit == limit {
                return parent;
            }
            *children.entry((parent, limit)).or_insert_with(|| {
                lanes.push(Lane { parent, limit });
                lanes.len() as u32 - 1
            })
        };
        let of_operation = (0..operations as u32)
            .map(|id| limits_of[id].iter().fold(ROOT, &mut descend))
            .collect();
        Self {
            lanes,
            of_operation,
        }
    }

    pub fn len(&self) -> usize {
        self.lanes.len()
    }

    pub fn of(&self, operation: OperationId) -> u32 {
        self.of_operation[operation as usize]
    }

    /// The lanes from this one up to the root, which is left out, each with its limit.
    pub fn path(&self, lane: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
        let upwards =
            std::iter::successors(Some(lane), |&lane| Some(self.lanes[lane as usize].parent));
        upwards
            .take_while(|&lane| lane != ROOT)
            .map(|lane| (lane, self.lanes[lane as usize].limit))
    }

    /// The limits that select an operation, the narrowest first.
    pub fn limits(&self, operation: OperationId) -> impl Iterator<Item = u32> + Clone {
        self.path(self.of(operation)).map(|(_, limit)| limit)
    }
}

/// An operation or a lane, under its turn.
type Entry = (Turn, u32);

/// A priority queue that is fast when entries arrive in order, as most do.
#[derive(Debug, Default)]
struct Entries {
    in_order: VecDeque<Entry>,
    others: BinaryHeap<Reverse<Entry>>,
}

impl Entries {
    fn push(&mut self, entry: Entry) {
        match self.in_order.back() {
            Some(&last) if entry < last => self.others.push(Reverse(entry)),
            _ => self.in_order.push_back(entry),
        }
    }

    fn is_empty(&self) -> bool {
        self.in_order.is_empty() && self.others.is_empty()
    }

    fn first(&self) -> Option<Entry> {
        match (self.in_order.front(), self.others.peek()) {
            (Some(&front), Some(other)) => Some(front.min(other.0)),
            (front, other) => front.copied().or(other.map(|other| other.0)),
        }
    }

    fn pop(&mut self) {
        // Many that arrived out of order are sorted once, which is faster than taking each from a
        // large heap.
        if self.others.len() > self.in_order.len().max(1024) {
            self.in_order
                .extend(self.others.drain().map(|entry| entry.0));
            self.in_order.make_contiguous().sort_unstable();
        }
        if self.in_order.front().copied() == self.first() {
            self.in_order.pop_front();
        } else {
            self.others.pop();
        }
    }
}

#[derive(Debug, Default)]
struct Waiting {
    entries: Entries,
    /// The turn under which the lane waits in its parent. None of its entries is earlier.
    listed: Option<Turn>,
    set_aside: bool,
}

#[derive(Debug)]
pub(super) struct Queue<'a> {
    lanes: &'a Lanes,
    waiting: Vec<Waiting>,
    /// For each limit, its free slots and the lanes that wait for one.
    free: Vec<u32>,
    set_aside: Vec<Vec<u32>>,
}

impl<'a> Queue<'a> {
    pub fn new(lanes: &'a Lanes, limits: &[Limit]) -> Self {
        Self {
            lanes,
            waiting: std::iter::repeat_with(Waiting::default)
                .take(lanes.len())
                .collect(),
            free: limits
                .iter()
                .map(|limit| limit.parallelism.max(1))
                .collect(),
            set_aside: vec![Vec::new(); limits.len()],
        }
    }

    pub fn push(&mut self, operation: OperationId, turn: Turn) {
        let lane = self.lanes.of(operation);
        self.waiting[lane as usize].entries.push((turn, operation));
        self.list(lane, turn);
    }

    /// Cheap enough to ask after every event.
    pub fn is_empty(&self) -> bool {
        self.waiting[ROOT as usize].entries.is_empty()
    }

    /// Takes the first operation whose limits all have a free slot, and takes those slots.
    pub fn pop(&mut self) -> Option<OperationId> {
        let mut lane = ROOT;
        loop {
            let waiting = &mut self.waiting[lane as usize];
            let first = waiting.entries.first();
            let turn = first.map(|(turn, _)| turn);
            if lane != ROOT && turn != waiting.listed {
                // Its first operation has left, so it goes back to the turn of the next.
                waiting.listed = turn;
                let parent = self.lanes.lanes[lane as usize].parent;
                let siblings = &mut self.waiting[parent as usize].entries;
                siblings.pop();
                turn.into_iter()
                    .for_each(|turn| siblings.push((turn, lane | LANE)));
                lane = parent;
                continue;
            }
            let (_, entry) = first?;
            if entry & LANE == 0 {
                waiting.entries.pop();
                self.lanes
                    .limits(entry)
                    .for_each(|limit| self.free[limit as usize] -= 1);
                return Some(entry);
            }
            let child = entry & !LANE;
            let limit = self.lanes.lanes[child as usize].limit as usize;
            let waiting = &mut self.waiting[child as usize];
            if waiting.listed == turn {
                if self.free[limit] > 0 {
                    lane = child;
                    continue;
                }
                (waiting.listed, waiting.set_aside) = (None, true);
                self.set_aside[limit].push(child);
            }
            self.waiting[lane as usize].entries.pop();
        }
    }

    /// Gives back the slots of an operation's limits.
    pub fn release(&mut self, operation: OperationId) {
        for limit in self.lanes.limits(operation) {
            self.free[limit as usize] += 1;
            while let Some(lane) = self.set_aside[limit as usize].pop() {
                let waiting = &mut self.waiting[lane as usize];
                waiting.set_aside = false;
                if let Some((turn, _)) = waiting.entries.first() {
                    self.list(lane, turn);
                }
            }
        }
    }

    /// Tells the lanes above that this one holds something with that turn.
    fn list(&mut self, lane: u32, turn: Turn) {
        for (lane, _) in self.lanes.path(lane) {
            let waiting = &mut self.waiting[lane as usize];
            if waiting.set_aside || waiting.listed.is_some_and(|listed| listed <= turn) {
                return;
            }
            waiting.listed = Some(turn);
            let parent = self.lanes.lanes[lane as usize].parent;
            self.waiting[parent as usize]
                .entries
                .push((turn, lane | LANE));
        }
    }
}

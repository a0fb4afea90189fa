//! The operations that are ready and wait for slots, and the free slots of each limit.
//!
//! Each branch of the [`LimitTree`] has a queue of its own, and itself waits in its parent's queue
//! with the priority of its first entry. A branch whose limit is full is set aside until a slot is
//! free again. Finding the first operation that may start thus never looks at those that may not.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use index_vec::IndexVec;

use super::{BranchId, LimitTree};
use crate::{Limit, LimitId, Millis, OperationId};

#[derive(Debug)]
pub(super) struct Queue<'a> {
    tree: &'a LimitTree,
    branches: IndexVec<BranchId, BranchQueue>,
    limits: IndexVec<LimitId, LimitState>,
}

#[derive(Debug, Default)]
struct BranchQueue {
    entries: Entries,
    /// The priority with which the branch waits in its parent. None of its entries comes before
    /// that. An entry for this branch with any other priority is out of date.
    listed_as: Option<Priority>,
    is_set_aside: bool,
}

#[derive(Debug)]
struct LimitState {
    free_slots: u32,
    /// The branches that wait for one of its slots.
    set_aside: Vec<BranchId>,
}

impl<'a> Queue<'a> {
    pub fn new(tree: &'a LimitTree, limits: &IndexVec<LimitId, Limit>) -> Self {
        let unused = |limit: &Limit| LimitState {
            free_slots: limit.parallelism.max(1),
            set_aside: Vec::new(),
        };
        Self {
            tree,
            branches: tree.ids().iter().map(|_| BranchQueue::default()).collect(),
            limits: limits.iter().map(unused).collect(),
        }
    }

    pub fn push(&mut self, operation: OperationId, priority: Priority) {
        let branch = self.tree.branch_of(operation);
        self.branches[branch]
            .entries
            .push(priority, Waiter::Operation(operation));
        self.list_in_ancestors(branch, priority);
    }

    /// Whether `pop` is certain to find nothing. This is cheap enough to ask after every event.
    pub fn is_empty(&self) -> bool {
        self.branches[LimitTree::ROOT].entries.is_empty()
    }

    /// Takes the first operation whose limits all have a free slot, and takes those slots.
    pub fn pop(&mut self) -> Option<OperationId> {
        let mut current = LimitTree::ROOT;
        loop {
            let first = self.branches[current].entries.first();
            let first_priority = first.map(|entry| entry.priority);

            // If the branch's first operation has left, the branch moves back in its parent.
            if let Some(branch) = self.tree.branch(current)
                && first_priority != self.branches[current].listed_as
            {
                self.branches[current].listed_as = first_priority;
                let siblings = &mut self.branches[branch.parent].entries;
                siblings.pop();
                if let Some(priority) = first_priority {
                    siblings.push(priority, Waiter::Branch(current));
                }
                current = branch.parent;
                continue;
            }

            match first?.waiter {
                Waiter::Operation(operation) => {
                    self.branches[current].entries.pop();
                    for limit in self.tree.limits_of(operation) {
                        self.limits[limit].free_slots -= 1;
                    }
                    return Some(operation);
                }
                Waiter::Branch(child) => {
                    let is_up_to_date = self.branches[child].listed_as == first_priority;
                    if is_up_to_date && !self.set_aside_if_full(child) {
                        current = child;
                    } else {
                        self.branches[current].entries.pop();
                    }
                }
            }
        }
    }

    /// Sets a branch aside if its limit has no free slot, and returns whether it did.
    fn set_aside_if_full(&mut self, id: BranchId) -> bool {
        let Some(branch) = self.tree.branch(id) else {
            return false;
        };
        let limit = &mut self.limits[branch.limit];
        if limit.free_slots > 0 {
            return false;
        }

        limit.set_aside.push(id);
        self.branches[id].listed_as = None;
        self.branches[id].is_set_aside = true;
        true
    }

    /// Gives back the slots of an operation's limits, and brings back what waited for them.
    pub fn release(&mut self, operation: OperationId) {
        for limit in self.tree.limits_of(operation) {
            self.limits[limit].free_slots += 1;
            while let Some(branch) = self.limits[limit].set_aside.pop() {
                self.branches[branch].is_set_aside = false;
                if let Some(first) = self.branches[branch].entries.first() {
                    self.list_in_ancestors(branch, first.priority);
                }
            }
        }
    }

    /// Tells the branches above this one that it holds something with this priority.
    fn list_in_ancestors(&mut self, id: BranchId, priority: Priority) {
        for branch in self.tree.path_to_root(id) {
            let queue = &mut self.branches[branch.id];
            if queue.is_set_aside || queue.listed_as.is_some_and(|listed| listed <= priority) {
                return;
            }

            queue.listed_as = Some(priority);
            self.branches[branch.parent]
                .entries
                .push(priority, Waiter::Branch(branch.id));
        }
    }
}

/// The position of an operation in the queue. The lowest goes first.
///
/// It sorts by the length of the chain ahead, longest first (48 bits), then by the time at which
/// the operation became ready (48 bits), then by a tie break (32 bits). These are packed so that
/// comparing two priorities is fast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Priority {
    high: u64,
    low: u64,
}

impl Priority {
    pub fn first_come(ready: Millis, tie_break: u32) -> Self {
        Self::longest_chain(0, ready, tie_break)
    }

    pub fn longest_chain(chain: Millis, ready: Millis, tie_break: u32) -> Self {
        const LONGEST_CHAIN: Millis = (1 << 48) - 1;
        let shorter_by = LONGEST_CHAIN.saturating_sub(chain);
        Self {
            high: shorter_by << 16 | ready >> 32,
            low: ready << 32 | u64::from(tie_break),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    priority: Priority,
    waiter: Waiter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Waiter {
    Operation(OperationId),
    Branch(BranchId),
}

/// A priority queue that is fast when entries arrive in order, as most do.
#[derive(Debug, Default)]
struct Entries {
    in_order: VecDeque<Entry>,
    out_of_order: BinaryHeap<Reverse<Entry>>,
}

impl Entries {
    /// Sorting a heap of more entries than this once is faster than taking them out one by one.
    const LARGE_HEAP: usize = 1024;

    fn push(&mut self, priority: Priority, waiter: Waiter) {
        let entry = Entry { priority, waiter };
        match self.in_order.back() {
            Some(&last) if entry < last => self.out_of_order.push(Reverse(entry)),
            _ => self.in_order.push_back(entry),
        }
    }

    fn is_empty(&self) -> bool {
        self.in_order.is_empty() && self.out_of_order.is_empty()
    }

    fn first(&self) -> Option<Entry> {
        match (self.in_order.front(), self.out_of_order.peek()) {
            (Some(&front), Some(&Reverse(top))) => Some(front.min(top)),
            (Some(&only), None) | (None, Some(&Reverse(only))) => Some(only),
            (None, None) => None,
        }
    }

    /// Removes the first entry.
    fn pop(&mut self) {
        if self.out_of_order.len() > self.in_order.len().max(Self::LARGE_HEAP) {
            let unsorted = self.out_of_order.drain().map(|Reverse(entry)| entry);
            self.in_order.extend(unsorted);
            self.in_order.make_contiguous().sort_unstable();
        }

        if self.in_order.front().copied() == self.first() {
            self.in_order.pop_front();
        } else {
            self.out_of_order.pop();
        }
    }
}

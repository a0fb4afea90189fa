//! Sorts the nodes of a graph so that each comes after all that it waits for.

use std::collections::VecDeque;

use index_vec::{Idx, IndexVec, index_vec};

use crate::lists::Lists;

/// Decides which node comes next when several wait for nothing more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Traversal {
    BreadthFirst,
    /// Neighbours in this order are mostly neighbours in memory, which makes it faster to walk.
    DepthFirst,
}

/// Sorts `count` nodes by edges that lead from an earlier node to a later one. The nodes that are
/// on a cycle, or that wait for one, are left out.
pub(crate) fn topological_order<Id: Idx>(
    count: usize,
    edges: impl Iterator<Item = (Id, Id)> + Clone,
    traversal: Traversal,
) -> Vec<Id> {
    let mut pending: IndexVec<Id, u32> = index_vec![0; count];
    for (_, later) in edges.clone() {
        pending[later] += 1;
    }
    let successors = Lists::new(count, edges);

    let mut free: VecDeque<Id> = pending
        .indices()
        .filter(|&node| pending[node] == 0)
        .collect();
    let mut order = Vec::with_capacity(count);
    while let Some(node) = match traversal {
        Traversal::BreadthFirst => free.pop_front(),
        Traversal::DepthFirst => free.pop_back(),
    } {
        order.push(node);
        for &later in &successors[node] {
            pending[later] -= 1;
            if pending[later] == 0 {
                free.push_back(later);
            }
        }
    }
    order
}

/// The position of each of `count` ids in `order`. Those that it leaves out come after all others.
pub(crate) fn positions<Id: Idx>(count: usize, order: &[Id]) -> IndexVec<Id, u32> {
    let mut positions: IndexVec<Id, u32> = index_vec![order.len() as u32; count];
    for (position, &id) in (0..).zip(order) {
        positions[id] = position;
    }
    positions
}

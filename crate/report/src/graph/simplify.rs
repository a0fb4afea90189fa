//! Shows the same order with fewer edges and joins, so that a drawing of it can be read.

use index_vec::{IndexVec, index_vec};
use planground_sim::NodeId;
use rustc_hash::FxHashSet;

use super::Wait;
use crate::edges::{Reasoned, reduce, through_joins};

/// A plan with up to this many operations is drawn without any joins, provided that this takes no
/// more than [`MAX_EDGES_PER_OPERATION`].
const SMALL_PLAN: usize = 300;
const MAX_EDGES_PER_OPERATION: usize = 3;

/// A join stays if it would take more edges than this to bypass it. Otherwise a long chain of joins
/// would pass the same edges along again and again.
const MAX_BYPASSED_EDGES: usize = 1000;

/// The first `operations` of the `nodes` are operations, and the rest are joins.
pub(super) fn fewer_edges(operations: usize, nodes: usize, edges: &[Wait]) -> Vec<Wait> {
    let edges = without_needless_joins(operations, nodes, edges);
    let reduced = |edges: &[Reasoned<()>]| -> Vec<Wait> {
        let as_wait = |edge: &Reasoned<()>| Wait {
            earlier: NodeId::from_raw(edge.from),
            later: NodeId::from_raw(edge.to),
        };
        reduce(nodes as u32, edges).iter().map(as_wait).collect()
    };

    if operations <= SMALL_PLAN {
        let shown = operations as u32;
        let with_joins = edges.iter().map(|edge| with_reason(edge, None));
        let direct = reduced(&through_joins(shown, 0..shown, with_joins, ()));
        if direct.len() <= MAX_EDGES_PER_OPERATION * operations {
            return direct;
        }
    }

    let with_joins: Vec<_> = edges.iter().map(|edge| with_reason(edge, ())).collect();
    reduced(&with_joins)
}

fn with_reason<R>(edge: &Wait, reason: R) -> Reasoned<R> {
    Reasoned {
        from: edge.earlier.raw(),
        to: edge.later.raw(),
        reason,
    }
}

/// Bypasses each join that saves no edges.
///
/// Whatever comes out of a hash set is sorted, so that the picture does not depend on its order.
fn without_needless_joins(operations: usize, nodes: usize, edges: &[Wait]) -> Vec<Wait> {
    let mut before: IndexVec<NodeId, FxHashSet<NodeId>> = index_vec![FxHashSet::default(); nodes];
    let mut after = before.clone();
    for edge in edges {
        before[edge.later].insert(edge.earlier);
        after[edge.earlier].insert(edge.later);
    }

    let mut pending: Vec<NodeId> = (operations..nodes).rev().map(NodeId::new).collect();
    while let Some(join) = pending.pop() {
        let with_join = before[join].len() + after[join].len();
        let without_join = before[join].len().saturating_mul(after[join].len());
        if without_join > with_join.min(MAX_BYPASSED_EDGES) {
            continue;
        }

        let sources = std::mem::take(&mut before[join]);
        let targets = std::mem::take(&mut after[join]);
        for &earlier in &sources {
            after[earlier].remove(&join);
            after[earlier].extend(&targets);
        }
        for &later in &targets {
            before[later].remove(&join);
            before[later].extend(&sources);
        }

        // The neighbouring joins now have other edges, so they may have become needless too.
        let mut neighbours: Vec<NodeId> = sources.into_iter().chain(targets).collect();
        neighbours.retain(|node| node.index() >= operations);
        neighbours.sort();
        pending.extend(neighbours);
    }

    let mut kept = Vec::new();
    for (earlier, waiters) in after.into_iter_enumerated() {
        kept.extend(waiters.into_iter().map(|later| Wait { earlier, later }));
    }
    kept.sort();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(operations: usize, nodes: usize, pairs: &[(usize, usize)]) -> Vec<(u32, u32)> {
        let edges: Vec<Wait> = pairs
            .iter()
            .map(|&(earlier, later)| Wait {
                earlier: NodeId::new(earlier),
                later: NodeId::new(later),
            })
            .collect();
        let drawn = fewer_edges(operations, nodes, &edges);
        drawn.into_iter().map(Into::into).collect()
    }

    #[test]
    fn a_small_plan_has_direct_edges_only() {
        assert_eq!(
            simplified(3, 5, &[(0, 3), (3, 1), (3, 2), (1, 2), (2, 4)]),
            [(0, 1), (1, 2)]
        );
    }

    #[test]
    fn a_chain_of_joins_between_groups_becomes_one() {
        let gather = (0..200).map(|operation| (operation, 400));
        let spread = (200..400).map(|operation| (402, operation));
        let edges: Vec<_> = gather
            .chain(spread)
            .chain([(400, 401), (401, 402), (401, 403), (404, 0)])
            .collect();
        let drawn = simplified(400, 405, &edges);
        assert_eq!(drawn.len(), 400);
        let joins: FxHashSet<u32> = drawn
            .iter()
            .map(|&(earlier, later)| earlier.max(later))
            .collect();
        assert_eq!(joins.len(), 1);
    }
}

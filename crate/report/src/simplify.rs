//! The same order in fewer edges, for drawing.

use rustc_hash::FxHashSet;

use crate::edges::{Reasoned, reduce, through_joins};

/// Up to this many operations, a picture without joins is tried. It is taken if it has few edges
/// for each.
const SMALL_PLAN: u32 = 300;
const EDGES_PER_OPERATION: usize = 3;

/// A join with more edges stays, so that a long chain of joins does not pass the same edges along
/// again and again.
const MAX_BYPASSED_EDGES: usize = 1000;

/// Nodes from `operations` on are joins. Edges are earlier, then later.
pub fn fewer_edges(operations: u32, nodes: usize, edges: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let edges = without_needless_joins(operations, nodes, edges);
    let reduced = |edges: &[Reasoned<()>]| -> Vec<(u32, u32)> {
        reduce(nodes as u32, edges)
            .iter()
            .map(|edge| (edge.from, edge.to))
            .collect()
    };
    if operations <= SMALL_PLAN {
        let joined = edges.iter().map(|&(from, to)| Reasoned {
            from,
            to,
            reason: None,
        });
        let direct = reduced(&through_joins(operations, 0..operations, joined, ()));
        if direct.len() <= EDGES_PER_OPERATION * operations as usize {
            return direct;
        }
    }
    reduced(
        &edges
            .iter()
            .map(|&(from, to)| Reasoned {
                from,
                to,
                reason: (),
            })
            .collect::<Vec<_>>(),
    )
}

/// Bypasses each join that saves no edges.
fn without_needless_joins(operations: u32, nodes: usize, edges: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let (mut before, mut after) = (
        vec![FxHashSet::default(); nodes],
        vec![FxHashSet::default(); nodes],
    );
    for &(earlier, later) in edges {
        before[later as usize].insert(earlier);
        after[earlier as usize].insert(later);
    }
    let mut pending: Vec<u32> = (operations..nodes as u32).rev().collect();
    while let Some(join) = pending.pop() {
        let (ins, outs) = (before[join as usize].len(), after[join as usize].len());
        if ins.saturating_mul(outs) > (ins + outs).min(MAX_BYPASSED_EDGES) {
            continue;
        }
        let [sources, targets] =
            [&mut before, &mut after].map(|side| std::mem::take(&mut side[join as usize]));
        for &earlier in &sources {
            after[earlier as usize].remove(&join);
            after[earlier as usize].extend(&targets);
        }
        for &later in &targets {
            before[later as usize].remove(&join);
            before[later as usize].extend(&sources);
        }
        // Sorted, here and below, so that the picture does not depend on the order of a hash set.
        let mut neighbours: Vec<u32> = sources
            .into_iter()
            .chain(targets)
            .filter(|node| *node >= operations)
            .collect();
        neighbours.sort();
        pending.extend(neighbours);
    }
    let mut kept: Vec<(u32, u32)> = (0..)
        .zip(after)
        .flat_map(|(earlier, all)| all.into_iter().map(move |later| (earlier, later)))
        .collect();
    kept.sort();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_plan_has_direct_edges_only() {
        assert_eq!(
            fewer_edges(3, 5, &[(0, 3), (3, 1), (3, 2), (1, 2), (2, 4)]),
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
        let drawn = fewer_edges(400, 405, &edges);
        assert_eq!(drawn.len(), 400);
        let joins: FxHashSet<u32> = drawn
            .iter()
            .map(|&(earlier, later)| earlier.max(later))
            .collect();
        assert_eq!(joins.len(), 1);
    }
}

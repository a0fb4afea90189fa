//! From a graph with join nodes to the few edges that are worth drawing.

use std::collections::VecDeque;
use std::ops::Range;

use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeRef};

/// The most edges visited in one pass. Past it, a huge graph is drawn with some edges missing or
/// redundant.
const MAX_VISITS: usize = 10_000_000;
/// The most edges that a picture has.
const MAX_EDGES: usize = 500_000;

/// `to` waits for `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reasoned<R> {
    pub from: u32,
    pub to: u32,
    pub reason: R,
}

/// The edges into `targets` from the first `shown` nodes, directly or through later nodes, once for
/// each pair.
///
/// An edge without a reason only gathers. A path has the reason that is nearest to its end, or
/// `otherwise`.
pub fn through_joins<R: Copy>(
    shown: u32,
    targets: Range<u32>,
    edges: impl Iterator<Item = Reasoned<Option<R>>>,
    otherwise: R,
) -> Vec<Reasoned<R>> {
    let graph =
        DiGraph::<(), Option<R>>::from_edges(edges.map(|edge| (edge.from, edge.to, edge.reason)));
    let mut last_seen_from = vec![u32::MAX; graph.node_count()];
    let (mut found, mut visits) = (Vec::new(), 0);
    for to in targets.start..targets.end.min(graph.node_count() as u32) {
        last_seen_from[to as usize] = to;
        let mut queue = VecDeque::from([(NodeIndex::from(to), None)]);
        while let Some((node, reason)) = queue.pop_front() {
            for edge in graph.edges_directed(node, Incoming) {
                visits += 1;
                let (from, reason) = (edge.source(), reason.or(*edge.weight()));
                if std::mem::replace(&mut last_seen_from[from.index()], to) == to {
                    continue;
                }
                if from.index() < shown as usize {
                    found.push(Reasoned {
                        from: from.index() as u32,
                        to,
                        reason: reason.unwrap_or(otherwise),
                    });
                } else if visits < MAX_VISITS && found.len() < MAX_EDGES {
                    queue.push_back((from, reason));
                }
            }
        }
    }
    found
}

/// Drops each edge that a longer path implies. In a cycle, the edge that closes it is kept and
/// implies nothing.
pub fn reduce<R: Copy>(nodes: u32, edges: &[Reasoned<R>]) -> Vec<Reasoned<R>> {
    let rank = ranks(nodes, edges);
    let is_forward = |edge: &Reasoned<R>| rank[edge.from as usize] < rank[edge.to as usize];
    let mut incoming = vec![Vec::new(); nodes as usize];
    let (forward, mut kept): (Vec<Reasoned<R>>, Vec<_>) =
        edges.iter().partition(|edge| is_forward(edge));
    forward
        .iter()
        .for_each(|edge| incoming[edge.to as usize].push(*edge));
    let mut in_order = vec![0; nodes as usize];
    (0..nodes).for_each(|node| in_order[rank[node as usize] as usize] = node);

    let (mut implied_for, mut visits) = (vec![u32::MAX; nodes as usize], 0);
    for to in in_order {
        let mut direct = std::mem::take(&mut incoming[to as usize]);
        let lowest = direct
            .iter()
            .map(|edge| rank[edge.from as usize])
            .min()
            .unwrap_or_default();
        let mut stack: Vec<u32> = direct.iter().map(|edge| edge.from).collect();
        while let Some(node) = stack
            .pop()
            .filter(|_| direct.len() > 1 && visits < MAX_VISITS)
        {
            for &Reasoned { from, .. } in &incoming[node as usize] {
                visits += 1;
                if rank[from as usize] >= lowest
                    && std::mem::replace(&mut implied_for[from as usize], to) != to
                {
                    stack.push(from);
                }
            }
        }
        direct.retain(|edge| implied_for[edge.from as usize] != to);
        kept.extend_from_slice(&direct);
        incoming[to as usize] = direct;
    }
    kept.sort_by_key(|edge| (edge.to, edge.from));
    kept
}

/// Each node's position in an order in which only the edges that close a cycle point backwards.
fn ranks<R>(nodes: u32, edges: &[Reasoned<R>]) -> Vec<u32> {
    let mut backwards =
        DiGraph::<(), ()>::from_edges(edges.iter().map(|edge| (edge.to, edge.from)));
    while backwards.node_count() < nodes as usize {
        backwards.add_node(());
    }
    let (mut rank, mut next) = (vec![0; nodes as usize], 0);
    let mut walk = DfsPostOrder::empty(&backwards);
    for start in backwards.node_indices() {
        walk.move_to(start);
        while let Some(node) = walk.next(&backwards) {
            rank[node.index()] = next;
            next += 1;
        }
    }
    rank
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reduced(nodes: u32, pairs: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let edges: Vec<_> = pairs
            .iter()
            .map(|&(from, to)| Reasoned {
                from,
                to,
                reason: (),
            })
            .collect();
        reduce(nodes, &edges)
            .iter()
            .map(|edge| (edge.from, edge.to))
            .collect()
    }

    #[test]
    fn an_edge_that_a_path_implies_is_dropped() {
        assert_eq!(
            reduced(5, &[(3, 2), (2, 1), (1, 0), (3, 0), (3, 1), (4, 0)]),
            [(1, 0), (4, 0), (2, 1), (3, 2)]
        );
    }

    #[test]
    fn what_follows_a_cycle_stays_attached_to_it() {
        assert_eq!(
            reduced(3, &[(0, 1), (1, 0), (0, 2), (1, 2)]),
            [(1, 0), (0, 1), (0, 2)]
        );
    }

    #[test]
    fn a_path_through_joins_has_the_reason_nearest_to_its_end() {
        let edges = [
            (0, 3, Some('a')),
            (1, 4, None),
            (3, 4, Some('b')),
            (4, 2, None),
            (2, 2, Some('c')),
        ];
        let found = through_joins(
            3,
            0..3,
            edges
                .into_iter()
                .map(|(from, to, reason)| Reasoned { from, to, reason }),
            '?',
        );
        assert_eq!(
            found,
            [
                Reasoned {
                    from: 1,
                    to: 2,
                    reason: '?'
                },
                Reasoned {
                    from: 0,
                    to: 2,
                    reason: 'b'
                }
            ]
        );
    }
}

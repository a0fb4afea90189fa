//! Reduces a graph to the few edges that are worth drawing.
//!
//! These functions serve several graphs, of operations, instances and boxes, so their nodes are
//! plain numbers.

use std::collections::VecDeque;
use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use petgraph::Direction::Incoming;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, EdgeRef};

/// The most edges that one pass visits. A graph that needs more is drawn with some edges missing or
/// redundant, which is better than a page that hangs.
const MAX_VISITS: usize = 10_000_000;
/// The most edges that a picture has.
const MAX_EDGES: usize = 500_000;

/// An edge with the reason for it: `to` waits for `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reasoned<R> {
    pub from: u32,
    pub to: u32,
    pub reason: R,
}

index_vec::define_index_type! {
    /// A node's position in the tables of this module.
    struct Vertex = u32;
}

impl<R> Reasoned<R> {
    fn source(&self) -> Vertex {
        Vertex::from_raw(self.from)
    }

    fn target(&self) -> Vertex {
        Vertex::from_raw(self.to)
    }
}

/// Replaces the paths that lead through joins with direct edges, one for each pair of nodes.
///
/// The nodes below `shown` are drawn, and the rest are joins. Only the edges that end in `targets`
/// are returned. Each gets the reason that is nearest to the end of its path, or `otherwise` if no
/// edge on the path has one.
pub fn through_joins<R: Copy>(
    shown: u32,
    targets: Range<u32>,
    edges: impl Iterator<Item = Reasoned<Option<R>>>,
    otherwise: R,
) -> Vec<Reasoned<R>> {
    let graph =
        DiGraph::<(), Option<R>>::from_edges(edges.map(|edge| (edge.from, edge.to, edge.reason)));
    // For each node, the target of the last search that reached it. This saves clearing a table for
    // every search.
    let mut reached_for = vec![None; graph.node_count()];
    let mut found = Vec::new();
    let mut visits = 0;

    for to in targets.start..targets.end.min(graph.node_count() as u32) {
        let target = NodeIndex::from(to);
        reached_for[target.index()] = Some(target);

        let mut queue = VecDeque::from([(target, None)]);
        while let Some((node, nearer_reason)) = queue.pop_front() {
            for edge in graph.edges_directed(node, Incoming) {
                visits += 1;
                let source = edge.source();
                if reached_for[source.index()].replace(target) == Some(target) {
                    continue;
                }

                let from = source.index() as u32;
                let reason = nearer_reason.or(*edge.weight());
                if from < shown {
                    let reason = reason.unwrap_or(otherwise);
                    found.push(Reasoned { from, to, reason });
                } else if visits < MAX_VISITS && found.len() < MAX_EDGES {
                    queue.push_back((source, reason));
                }
            }
        }
    }
    found
}

/// Drops each edge that a longer path implies, which is known as the transitive reduction. An edge
/// that closes a cycle is kept, and implies nothing.
pub fn reduce<R: Copy>(nodes: u32, edges: &[Reasoned<R>]) -> Vec<Reasoned<R>> {
    let order = order_despite_cycles(nodes, edges);
    let mut rank: IndexVec<Vertex, usize> = index_vec![0; order.len()];
    for (position, &node) in order.iter().enumerate() {
        rank[node] = position;
    }

    let mut kept = Vec::new();
    let mut incoming: IndexVec<Vertex, Vec<Reasoned<R>>> = index_vec![Vec::new(); order.len()];
    for &edge in edges {
        if rank[edge.source()] < rank[edge.target()] {
            incoming[edge.target()].push(edge);
        } else {
            kept.push(edge);
        }
    }

    // For each node, the last target to which it was found to lead through another node.
    let mut implied_for: IndexVec<Vertex, Option<Vertex>> = index_vec![None; order.len()];
    let mut visits = 0;
    for target in order {
        let mut direct = std::mem::take(&mut incoming[target]);
        let mut stack: Vec<Vertex> = direct.iter().map(Reasoned::source).collect();

        // The search need not go further back than the earliest node that has a direct edge.
        let earliest = stack.iter().map(|&node| rank[node]).min().unwrap_or(0);
        while direct.len() > 1
            && visits < MAX_VISITS
            && let Some(node) = stack.pop()
        {
            for source in incoming[node].iter().map(Reasoned::source) {
                visits += 1;
                if rank[source] >= earliest && implied_for[source].replace(target) != Some(target) {
                    stack.push(source);
                }
            }
        }

        direct.retain(|edge| implied_for[edge.source()] != Some(target));
        kept.extend_from_slice(&direct);
        incoming[target] = direct;
    }

    kept.sort_by_key(|edge| (edge.to, edge.from));
    kept
}

/// All the nodes, in an order in which only the edges that close a cycle point backwards.
fn order_despite_cycles<R>(nodes: u32, edges: &[Reasoned<R>]) -> Vec<Vertex> {
    let mut reversed = DiGraph::<(), ()>::from_edges(edges.iter().map(|edge| (edge.to, edge.from)));
    while reversed.node_count() < nodes as usize {
        reversed.add_node(());
    }

    let mut order = Vec::with_capacity(reversed.node_count());
    let mut walk = DfsPostOrder::empty(&reversed);
    for start in reversed.node_indices() {
        walk.move_to(start);
        while let Some(node) = walk.next(&reversed) {
            order.push(Vertex::new(node.index()));
        }
    }
    order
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

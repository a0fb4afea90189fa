//! Which resources depend on which, directly or not.

use petgraph::Direction;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use planground_planner::{EdgeKind, Graph};

/// For each node of a plan's resource graph, whether it is one of the `starts` or can be reached
/// from one. `Incoming` leads to dependencies, and `Outgoing` to dependents.
///
/// Dependencies that only the state remembers are left out, since `-target` does not follow them.
pub(crate) fn reachable(graph: &Graph, starts: &[bool], direction: Direction) -> Vec<bool> {
    let mut is_reached = starts.to_vec();
    is_reached.resize(graph.node_count().max(starts.len()), false);

    let mut pending: Vec<usize> = (0..starts.len()).filter(|node| starts[*node]).collect();
    while let Some(node) = pending.pop() {
        for edge in graph.edges_directed(NodeIndex::new(node), direction) {
            let neighbour = match direction {
                Direction::Outgoing => edge.target().index(),
                Direction::Incoming => edge.source().index(),
            };
            if edge.weight().kind != EdgeKind::Stored && !is_reached[neighbour] {
                is_reached[neighbour] = true;
                pending.push(neighbour);
            }
        }
    }
    is_reached
}

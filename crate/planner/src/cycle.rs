//! Sorts a graph topologically, or finds a short cycle in it to show to the user.

use std::collections::VecDeque;

use petgraph::{
    Direction::Incoming,
    algo::kosaraju_scc,
    graph::{DiGraph, Edge, EdgeIndex, NodeIndex},
    visit::EdgeRef,
};

/// Every node after all the nodes that point to it, or `None` if there is a cycle.
///
/// Unlike petgraph's own sort, this keeps nodes in their original order where it can. The order of
/// planning, and so of error messages, follows from that.
pub(crate) fn topological_order<N, E>(graph: &DiGraph<N, E>) -> Option<Vec<NodeIndex>> {
    let mut unmet = vec![0u32; graph.node_count()];
    for edge in graph.raw_edges() {
        unmet[edge.target().index()] += 1;
    }

    let mut ready: Vec<NodeIndex> = graph
        .node_indices()
        .rev()
        .filter(|node| unmet[node.index()] == 0)
        .collect();
    let mut order = Vec::with_capacity(graph.node_count());
    while let Some(node) = ready.pop() {
        order.push(node);
        for later in graph.neighbors(node) {
            unmet[later.index()] -= 1;
            if unmet[later.index()] == 0 {
                ready.push(later);
            }
        }
    }
    (order.len() == graph.node_count()).then_some(order)
}

/// For each node, whether it lies on a cycle.
pub(crate) fn nodes_on_cycles<N, E>(graph: &DiGraph<N, E>) -> Vec<bool> {
    let mut is_on_cycle = vec![false; graph.node_count()];
    for component in kosaraju_scc(graph) {
        if component.len() > 1 || graph.contains_edge(component[0], component[0]) {
            for node in component {
                is_on_cycle[node.index()] = true;
            }
        }
    }
    is_on_cycle
}

/// The shortest cycle through the first preferred node that lies on one, or nothing if there is no
/// cycle. Each edge's source is the next edge's target, so the list reads as "a waits for b, b
/// waits for c".
pub(crate) fn find<N, E>(
    graph: &DiGraph<N, E>,
    is_preferred_start: impl Fn(NodeIndex) -> bool,
) -> Vec<&Edge<E>> {
    let is_on_cycle = nodes_on_cycles(graph);
    let candidates = || {
        graph
            .node_indices()
            .filter(|node| is_on_cycle[node.index()])
    };
    let preferred = candidates().find(|node| is_preferred_start(*node));
    let Some(start) = preferred.or_else(|| candidates().next()) else {
        return Vec::new();
    };

    // A breadth-first search against the edges finds each node's shortest way back to the start.
    let mut towards_start: Vec<Option<EdgeIndex>> = vec![None; graph.node_count()];
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for edge in graph.edges_directed(node, Incoming) {
            if towards_start[edge.source().index()].is_none() {
                towards_start[edge.source().index()] = Some(edge.id());
                queue.push_back(edge.source());
            }
        }
    }

    let mut cycle = Vec::new();
    let mut node = start;
    while let Some(edge) = towards_start[node.index()] {
        let edge = &graph.raw_edges()[edge.index()];
        cycle.push(edge);
        node = edge.target();
        if node == start {
            break;
        }
    }
    cycle.reverse();
    cycle
}

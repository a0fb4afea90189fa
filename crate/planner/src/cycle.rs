//! Finds a short loop in a graph.

use std::collections::VecDeque;

use petgraph::{
    Direction::Incoming,
    algo::kosaraju_scc,
    graph::{DiGraph, EdgeIndex, NodeIndex},
    visit::EdgeRef,
};

/// Every node after all that point to it, or `None` if there is a loop. Nodes keep their order
/// where they can.
pub(crate) fn sorted<N, E>(graph: &DiGraph<N, E>) -> Option<Vec<NodeIndex>> {
    let mut waiting = vec![0u32; graph.node_count()];
    graph
        .raw_edges()
        .iter()
        .for_each(|edge| waiting[edge.target().index()] += 1);
    let mut ready: Vec<NodeIndex> = graph
        .node_indices()
        .rev()
        .filter(|node| waiting[node.index()] == 0)
        .collect();
    let mut order = Vec::with_capacity(graph.node_count());
    while let Some(node) = ready.pop() {
        order.push(node);
        for later in graph.neighbors(node) {
            waiting[later.index()] -= 1;
            if waiting[later.index()] == 0 {
                ready.push(later);
            }
        }
    }
    (order.len() == graph.node_count()).then_some(order)
}

/// Whether each node lies on a loop.
pub(crate) fn tangled<N, E>(graph: &DiGraph<N, E>) -> Vec<bool> {
    let mut tangled = vec![false; graph.node_count()];
    for component in kosaraju_scc(graph) {
        if component.len() > 1 || graph.contains_edge(component[0], component[0]) {
            component
                .iter()
                .for_each(|node| tangled[node.index()] = true);
        }
    }
    tangled
}

/// The shortest loop through the first `preferred` node that lies on one. Each edge's source is the
/// next one's target, so the list reads "waits for". Empty if there is no loop.
pub(crate) fn find<N, E>(
    graph: &DiGraph<N, E>,
    preferred: impl Fn(NodeIndex) -> bool,
) -> Vec<EdgeIndex> {
    let tangled = tangled(graph);
    let candidates = || graph.node_indices().filter(|node| tangled[node.index()]);
    let Some(start) = candidates()
        .find(|node| preferred(*node))
        .or_else(|| candidates().next())
    else {
        return vec![];
    };
    let mut reached_by: Vec<Option<(EdgeIndex, NodeIndex)>> = vec![None; graph.node_count()];
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for edge in graph.edges_directed(node, Incoming) {
            if reached_by[edge.source().index()].is_none() {
                reached_by[edge.source().index()] = Some((edge.id(), node));
                queue.push_back(edge.source());
            }
        }
    }
    let mut path = Vec::new();
    let mut node = start;
    while let Some((edge, later)) = reached_by[node.index()] {
        path.push(edge);
        node = later;
        if node == start {
            break;
        }
    }
    path.reverse();
    path
}

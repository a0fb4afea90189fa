//! Finds everything that comes before or after some vertices of a graph.

use index_vec::index_vec;
use petgraph::Direction;

use super::builder::{PerVertex, Vertex};
use crate::Graph;

/// For each vertex, whether it is one of `starts` or comes before one.
pub(super) fn at_or_before(graph: &Graph, starts: Vec<Vertex>) -> PerVertex<bool> {
    reach(graph, starts, Direction::Incoming)
}

/// For each vertex, whether it is one of `starts` or comes after one.
pub(super) fn at_or_after(graph: &Graph, starts: Vec<Vertex>) -> PerVertex<bool> {
    reach(graph, starts, Direction::Outgoing)
}

fn reach(graph: &Graph, mut unvisited: Vec<Vertex>, direction: Direction) -> PerVertex<bool> {
    let mut is_reached: PerVertex<bool> = index_vec![false; graph.node_count()];
    while let Some(vertex) = unvisited.pop() {
        if !is_reached[vertex] {
            is_reached[vertex] = true;
            unvisited.extend(
                graph
                    .neighbors_directed(vertex.node(), direction)
                    .map(Vertex::at),
            );
        }
    }
    is_reached
}

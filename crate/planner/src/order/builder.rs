//! Builds a [`Graph`]. Callers add as many joins as is convenient, and those that save no edges are
//! removed at the end.

use index_vec::{IndexVec, define_index_type, index_vec};
use petgraph::graph::NodeIndex;

use crate::{ChangeId, EdgeKind, Graph, OperationId, Reason, ResourceId, cycle, ids::IdRange};

define_index_type! {
    /// A node of the graph that is being built. The first ones stand for the operations, changes or
    /// resources that the graph is about, and have their numbers. The rest are joins.
    pub(super) struct Vertex = u32;
}

pub(super) type PerVertex<Entry> = IndexVec<Vertex, Entry>;

impl Vertex {
    pub fn at(node: NodeIndex) -> Vertex {
        Vertex::new(node.index())
    }

    pub fn node(self) -> NodeIndex {
        NodeIndex::new(self.index())
    }
}

impl From<OperationId> for Vertex {
    fn from(id: OperationId) -> Vertex {
        Vertex::from_raw(id.raw())
    }
}

impl From<ChangeId> for Vertex {
    fn from(id: ChangeId) -> Vertex {
        Vertex::from_raw(id.raw())
    }
}

impl From<ResourceId> for Vertex {
    fn from(id: ResourceId) -> Vertex {
        Vertex::from_raw(id.raw())
    }
}

#[derive(Clone, Copy)]
struct Edge {
    from: Vertex,
    to: Vertex,
    reason: Reason,
}

#[derive(Clone)]
pub(super) struct Builder {
    first_join: Vertex,
    next_join: Vertex,
    edges: Vec<Edge>,
}

impl Builder {
    /// Starts a graph with this many nodes that are not joins.
    pub fn new(node_count: usize) -> Builder {
        let first_join = Vertex::new(node_count);
        Builder {
            first_join,
            next_join: first_join,
            edges: Vec::new(),
        }
    }

    pub fn add_join(&mut self) -> Vertex {
        let join = self.next_join;
        self.next_join += 1;
        join
    }

    pub fn add_edge(
        &mut self,
        earlier: impl Into<Vertex>,
        later: impl Into<Vertex>,
        reason: Reason,
    ) {
        self.edges.push(Edge {
            from: earlier.into(),
            to: later.into(),
            reason,
        });
    }

    /// A vertex that follows each of these for its reason, or `None` if there are none.
    pub fn after(&mut self, earlier: impl IntoIterator<Item = (Vertex, Reason)>) -> Option<Vertex> {
        let mut earlier = earlier.into_iter().peekable();
        let (first, first_reason) = earlier.next()?;
        if earlier.peek().is_none() && first_reason == Reason::JOIN {
            return Some(first);
        }

        let join = self.add_join();
        self.add_edge(first, join, first_reason);
        for (vertex, reason) in earlier {
            self.add_edge(vertex, join, reason);
        }
        Some(join)
    }

    /// A vertex that follows all of these, or `None` if there are none.
    pub fn after_all(&mut self, earlier: impl IntoIterator<Item = Vertex>) -> Option<Vertex> {
        self.after(earlier.into_iter().map(|vertex| (vertex, Reason::JOIN)))
    }

    /// A vertex that precedes all of these, or `None` if there are none.
    pub fn before_all(&mut self, later: &[Vertex]) -> Option<Vertex> {
        if later.len() < 2 {
            return later.first().copied();
        }

        let join = self.add_join();
        for &vertex in later {
            self.add_edge(join, vertex, Reason::JOIN);
        }
        Some(join)
    }

    /// The graph as it is now, with every join.
    pub fn to_graph(&self) -> Graph {
        let mut graph = Graph::with_capacity(self.next_join.index(), self.edges.len());
        for _ in self.vertices() {
            graph.add_node(());
        }
        for edge in &self.edges {
            graph.add_edge(edge.from.node(), edge.to.node(), edge.reason);
        }
        graph
    }

    /// The graph with only those joins that have several edges on both sides. No cycle may consist
    /// of joins alone.
    pub fn finish(mut self) -> Graph {
        // Removing joins with one outgoing edge can leave others with one incoming edge, hence the
        // third pass.
        let joins = self.joins_in_order();
        self.bypass_joins_with_one_source(&joins);
        self.bypass_joins_with_one_target(&joins);
        self.bypass_joins_with_one_source(&joins);

        // Of parallel edges, one with a real reason is kept.
        self.edges
            .sort_by_key(|edge| (edge.to, edge.from, edge.reason.kind == EdgeKind::Join));
        self.edges.dedup_by_key(|edge| (edge.from, edge.to));

        self.renumber_joins();
        self.to_graph()
    }

    fn vertices(&self) -> IdRange<Vertex> {
        IdRange::new(Vertex::new(0), self.next_join)
    }

    /// Every join, each after those that lead to it directly.
    fn joins_in_order(&self) -> Vec<Vertex> {
        let offset = self.first_join.index();
        let mut among_joins = Builder::new(self.next_join.index() - offset);
        for edge in &self.edges {
            if edge.from >= self.first_join && edge.to >= self.first_join {
                among_joins.add_edge(edge.from - offset, edge.to - offset, edge.reason);
            }
        }

        let order = cycle::topological_order(&among_joins.to_graph()).unwrap_or_default();
        order
            .into_iter()
            .map(|node| Vertex::at(node) + offset)
            .collect()
    }

    fn bypass_joins_with_one_source(&mut self, joins: &[Vertex]) {
        self.bypass_joins(joins.iter().copied(), reason_of_path);
    }

    /// This is the same as for sources, on the reversed graph.
    fn bypass_joins_with_one_target(&mut self, joins: &[Vertex]) {
        self.reverse_edges();
        self.bypass_joins(joins.iter().rev().copied(), |second, first| {
            reason_of_path(first, second)
        });
        self.reverse_edges();
    }

    fn reverse_edges(&mut self) {
        for edge in &mut self.edges {
            std::mem::swap(&mut edge.from, &mut edge.to);
        }
    }

    /// Removes each join whose incoming edges all come from the same vertex, and lets its outgoing
    /// edges start there instead. A join with no incoming edges is removed with its outgoing ones.
    /// `combine` gives the reason for two consecutive edges.
    fn bypass_joins(
        &mut self,
        joins_in_order: impl Iterator<Item = Vertex>,
        combine: impl Fn(Reason, Reason) -> Reason,
    ) {
        let mut into_joins: Vec<Edge> = self
            .edges
            .iter()
            .filter(|edge| edge.to >= self.first_join)
            .copied()
            .collect();
        into_joins.sort_by_key(|edge| edge.to);

        // For each vertex, what takes its place and the reason of the path from there to it.
        let mut replacements: PerVertex<Option<(Vertex, Reason)>> = self
            .vertices()
            .iter()
            .map(|vertex| Some((vertex, Reason::JOIN)))
            .collect();
        for join in joins_in_order {
            let start = into_joins.partition_point(|edge| edge.to < join);
            let incoming = into_joins[start..]
                .iter()
                .take_while(|edge| edge.to == join);
            let mut sources = incoming.filter_map(|edge| {
                let (source, reason) = replacements[edge.from]?;
                Some((source, combine(reason, edge.reason)))
            });

            let first = sources.next();
            if first.is_none_or(|(source, _)| sources.all(|(other, _)| other == source)) {
                replacements[join] = first;
            }
        }

        self.edges.retain_mut(
            |edge| match (replacements[edge.from], replacements[edge.to]) {
                (Some((source, reason)), Some((target, _))) if target == edge.to => {
                    edge.from = source;
                    edge.reason = combine(reason, edge.reason);
                    true
                }
                _ => false,
            },
        );
    }

    /// Closes the gaps that removed joins have left in the numbers.
    fn renumber_joins(&mut self) {
        let mut new_numbers: PerVertex<Option<Vertex>> = index_vec![None; self.next_join.index()];
        let mut next = self.first_join;
        for edge in &mut self.edges {
            for vertex in [&mut edge.from, &mut edge.to] {
                if *vertex >= self.first_join {
                    *vertex = *new_numbers[*vertex].get_or_insert_with(|| {
                        next += 1;
                        next - 1
                    });
                }
            }
        }
        self.next_join = next;
    }
}

/// Of the reasons of two consecutive edges, the one nearer to what waits explains the path better.
fn reason_of_path(first: Reason, second: Reason) -> Reason {
    if second.kind == EdgeKind::Join {
        first
    } else {
        second
    }
}

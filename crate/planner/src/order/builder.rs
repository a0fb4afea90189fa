//! Builds a graph with as many joins as is convenient, and then drops those that save nothing.

use petgraph::graph::NodeIndex;

use crate::{EdgeKind, Graph, Reason};

pub(super) type Vertex = u32;

#[derive(Clone)]
pub(super) struct Builder {
    /// Nodes below this are the graph's own, and the rest are joins.
    own: Vertex,
    nodes: Vertex,
    pub edges: Vec<(Vertex, Vertex, Reason)>,
}

impl Builder {
    pub fn new(own: usize) -> Builder {
        Builder {
            own: own as Vertex,
            nodes: own as Vertex,
            edges: Vec::new(),
        }
    }

    pub fn join(&mut self) -> Vertex {
        self.nodes += 1;
        self.nodes - 1
    }

    pub fn edge(&mut self, earlier: Vertex, later: Vertex, reason: Reason) {
        self.edges.push((earlier, later, reason));
    }

    /// A node that follows all of these, if there are any.
    pub fn after(&mut self, earlier: impl IntoIterator<Item = (Vertex, Reason)>) -> Option<Vertex> {
        let mut earlier = earlier.into_iter().peekable();
        let (first, reason) = earlier.next()?;
        if earlier.peek().is_none() && reason == Reason::JOIN {
            return Some(first);
        }
        let join = self.join();
        self.edges.extend(
            [(first, reason)]
                .into_iter()
                .chain(earlier)
                .map(|(node, reason)| (node, join, reason)),
        );
        Some(join)
    }

    pub fn after_all(&mut self, earlier: impl IntoIterator<Item = Vertex>) -> Option<Vertex> {
        self.after(earlier.into_iter().map(|node| (node, Reason::JOIN)))
    }

    /// A node that precedes all of these, if there are any.
    pub fn before_all(&mut self, later: &[Vertex]) -> Option<Vertex> {
        if later.len() < 2 {
            return later.first().copied();
        }
        let join = self.join();
        self.edges
            .extend(later.iter().map(|node| (join, *node, Reason::JOIN)));
        Some(join)
    }

    /// As it is, with every join.
    pub fn graph(&self) -> Graph {
        let mut graph = Graph::with_capacity(self.nodes as usize, self.edges.len());
        (0..self.nodes).for_each(|_| _ = graph.add_node(()));
        for (earlier, later, reason) in &self.edges {
            graph.add_edge(
                NodeIndex::new(*earlier as usize),
                NodeIndex::new(*later as usize),
                *reason,
            );
        }
        graph
    }

    /// Keeps only joins with several edges on both sides. No loop may consist of joins alone.
    pub fn finish(mut self) -> Graph {
        let order = self.joins_in_order();
        self.contract(order.iter().copied(), false);
        self.contract(order.iter().rev().copied(), true);
        self.contract(order.iter().copied(), false);
        self.edges.sort_by_key(|(earlier, later, reason)| {
            (*later, *earlier, reason.kind == EdgeKind::Join)
        });
        self.edges
            .dedup_by_key(|(earlier, later, _)| (*earlier, *later));
        let mut numbers: Vec<Option<Vertex>> = (0..self.nodes)
            .map(|node| (node < self.own).then_some(node))
            .collect();
        self.nodes = self.own;
        for node in self
            .edges
            .iter_mut()
            .flat_map(|(earlier, later, _)| [earlier, later])
        {
            *node = *numbers[*node as usize].get_or_insert_with(|| {
                self.nodes += 1;
                self.nodes - 1
            });
        }
        self.graph()
    }

    fn joins_in_order(&self) -> Vec<Vertex> {
        let between = self
            .edges
            .iter()
            .filter(|(earlier, later, _)| *earlier >= self.own && *later >= self.own);
        let edges = between
            .map(|(earlier, later, reason)| (earlier - self.own, later - self.own, *reason))
            .collect();
        let joins = Builder {
            own: 0,
            nodes: self.nodes - self.own,
            edges,
        }
        .graph();
        crate::cycle::sorted(&joins)
            .unwrap_or_default()
            .into_iter()
            .map(|join| join.index() as Vertex + self.own)
            .collect()
    }

    /// Removes each join that has at most one edge coming in, or with `backwards`, going out.
    fn contract(&mut self, joins: impl Iterator<Item = Vertex>, backwards: bool) {
        let flip = |edges: &mut Vec<(Vertex, Vertex, Reason)>| {
            edges
                .iter_mut()
                .filter(|_| backwards)
                .for_each(|edge| (edge.0, edge.1) = (edge.1, edge.0))
        };
        flip(&mut self.edges);
        let mut into_joins: Vec<(Vertex, Vertex, Reason)> = self
            .edges
            .iter()
            .filter(|edge| edge.1 >= self.own)
            .copied()
            .collect();
        into_joins.sort_by_key(|edge| edge.1);
        // The reason that is nearest to the one who waits explains a path best.
        let combine = |far: Reason, near: Reason| {
            let (first, second) = if backwards { (far, near) } else { (near, far) };
            if first.kind == EdgeKind::Join {
                second
            } else {
                first
            }
        };
        let mut stand_ins: Vec<Option<(Vertex, Reason)>> = (0..self.nodes)
            .map(|node| Some((node, Reason::JOIN)))
            .collect();
        for join in joins {
            let incoming = &into_joins[into_joins.partition_point(|edge| edge.1 < join)..];
            let resolve = |edge: &(Vertex, Vertex, Reason)| {
                stand_ins[edge.0 as usize].map(|(node, far)| (node, combine(far, edge.2)))
            };
            let mut sources = incoming
                .iter()
                .take_while(|edge| edge.1 == join)
                .filter_map(resolve);
            let first = sources.next();
            if first.is_none_or(|(node, _)| sources.all(|(other, _)| other == node)) {
                stand_ins[join as usize] = first;
            }
        }
        self.edges.retain_mut(|(earlier, later, reason)| {
            let is_kept = stand_ins[*later as usize].is_some_and(|(node, _)| node == *later);
            let source = stand_ins[*earlier as usize].filter(|_| is_kept);
            source
                .map(|(node, far)| (*earlier, *reason) = (node, combine(far, *reason)))
                .is_some()
        });
        flip(&mut self.edges);
    }
}

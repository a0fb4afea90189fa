//! The graph of which instance uses which, sorted so that it can be walked in either direction.

use index_vec::{IndexVec, index_vec};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::ids::table_length;
use crate::lists::Lists;
use crate::topological::{Traversal, positions, topological_order};
use crate::{IdRange, ReasonId, Use, UseNodeId};

/// The direction of a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    ToDependents,
    ToDependencies,
}

impl Flow {
    pub fn reversed(self) -> Self {
        match self {
            Self::ToDependents => Self::ToDependencies,
            Self::ToDependencies => Self::ToDependents,
        }
    }
}

/// The far end of an edge, and the reason for the edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub node: UseNodeId,
    pub reason: Option<ReasonId>,
}

/// Which instance uses which. An edge that would close a cycle is left out.
#[derive(Debug)]
pub(super) struct UseGraph {
    /// Every node, with dependencies before their dependents.
    order: Vec<UseNodeId>,
    position: IndexVec<UseNodeId, u32>,
    dependents: Lists<UseNodeId, Neighbour>,
    dependencies: Lists<UseNodeId, Neighbour>,
}

impl UseGraph {
    pub fn new(instance_count: usize, uses: impl Iterator<Item = Use> + Clone) -> Self {
        let higher_ends = uses.clone().map(|edge| edge.dependency.max(edge.dependent));
        let count = table_length(higher_ends).max(instance_count);

        let mut order = topological_order(count, uses.clone().map(ends), Traversal::BreadthFirst);
        if order.len() < count {
            let uses: Vec<Use> = uses.clone().collect();
            order = order_despite_cycles(instance_count, count, &uses);
        }
        let position = positions(count, &order);

        let forward = uses.filter(|edge| position[edge.dependency] < position[edge.dependent]);
        let entry = |from, node, reason| (from, Neighbour { node, reason });
        let dependents = forward
            .clone()
            .map(|edge| entry(edge.dependency, edge.dependent, edge.reason));
        let dependencies = forward.map(|edge| entry(edge.dependent, edge.dependency, edge.reason));

        Self {
            dependents: Lists::new(count, dependents),
            dependencies: Lists::new(count, dependencies),
            order,
            position,
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = UseNodeId> {
        IdRange::below(self.order.len()).iter()
    }

    /// A table that has this value for every node.
    pub fn table<T: Clone>(&self, value: T) -> IndexVec<UseNodeId, T> {
        index_vec![value; self.order.len()]
    }

    /// A dependency has a lower position than its dependents.
    pub fn position(&self, node: UseNodeId) -> u32 {
        self.position[node]
    }

    /// Visits every node after all those from which the flow leads to it.
    pub fn walk(&self, flow: Flow) -> impl Iterator<Item = UseNodeId> {
        let mut order = self.order.iter().copied();
        std::iter::from_fn(move || match flow {
            Flow::ToDependents => order.next(),
            Flow::ToDependencies => order.next_back(),
        })
    }

    pub fn neighbours(&self, flow: Flow, node: UseNodeId) -> &[Neighbour] {
        match flow {
            Flow::ToDependents => &self.dependents[node],
            Flow::ToDependencies => &self.dependencies[node],
        }
    }

    /// Passes values along the flow, and returns what each node received. `send` turns what a node
    /// received into what it passes on, and `merge` combines the values that arrive at one node.
    pub fn propagate<T: Copy + Default>(
        &self,
        flow: Flow,
        merge: fn(T, T) -> T,
        send: impl Fn(UseNodeId, T) -> T,
    ) -> IndexVec<UseNodeId, T> {
        let mut received = self.table(T::default());
        for node in self.walk(flow) {
            let sent = send(node, received[node]);
            for neighbour in self.neighbours(flow, node) {
                received[neighbour.node] = merge(received[neighbour.node], sent);
            }
        }
        received
    }

    /// For each node, whether the flow leads to it from another node that `is_source`.
    pub fn reachable_from(
        &self,
        flow: Flow,
        is_source: &dyn Fn(UseNodeId) -> bool,
    ) -> IndexVec<UseNodeId, bool> {
        self.propagate(
            flow,
            |first, second| first || second,
            |node, is_reached| is_reached || is_source(node),
        )
    }
}

fn ends(edge: Use) -> (UseNodeId, UseNodeId) {
    (edge.dependency, edge.dependent)
}

/// Sorts a graph that has cycles.
///
/// When the configuration reverses a dependency, the new edge forms a cycle with the one in the
/// state. The old objects were built in the order of the state, so each cycle is cut at a
/// configured edge.
fn order_despite_cycles(instance_count: usize, count: usize, uses: &[Use]) -> Vec<UseNodeId> {
    let mut pending: IndexVec<UseNodeId, u32> = index_vec![0; count];
    for edge in uses {
        pending[edge.dependent] += 1;
    }
    let dependents = Lists::new(count, uses.iter().copied().map(ends));

    // Each candidate that is still left is placed as if it waited for nothing, and is followed by
    // all the nodes that this frees.
    let mut is_placed: IndexVec<UseNodeId, bool> = index_vec![false; count];
    let mut order = Vec::with_capacity(count);
    for candidate in candidates_for_cuts(instance_count, count, uses) {
        let mut free = vec![candidate];
        while let Some(node) = free.pop() {
            if is_placed[node] {
                continue;
            }
            is_placed[node] = true;
            order.push(node);

            for &dependent in &dependents[node] {
                pending[dependent] -= 1;
                if pending[dependent] == 0 {
                    free.push(dependent);
                }
            }
        }
    }
    order
}

/// Every node, sorted by how good it is to cut a cycle in front of it.
fn candidates_for_cuts(instance_count: usize, count: usize, uses: &[Use]) -> Vec<UseNodeId> {
    let raw_ends = |edge: &Use| (edge.dependency.raw(), edge.dependent.raw());
    let graph = DiGraph::<(), ()>::from_edges(uses.iter().map(raw_ends));
    let mut component: IndexVec<UseNodeId, usize> = index_vec![0; count];
    for (position, nodes) in kosaraju_scc(&graph).iter().rev().enumerate() {
        for node in nodes {
            component[UseNodeId::new(node.index())] = position;
        }
    }

    let mut cuts_state_edge: IndexVec<UseNodeId, bool> = index_vec![false; count];
    for edge in uses {
        if edge.state_only && component[edge.dependency] == component[edge.dependent] {
            cuts_state_edge[edge.dependent] = true;
        }
    }

    let configured = uses.iter().copied().filter(|edge| !edge.state_only);
    let configured_order = topological_order(count, configured.map(ends), Traversal::BreadthFirst);
    let configured_position = positions(count, &configured_order);

    let mut candidates: Vec<UseNodeId> = component.indices().collect();
    candidates.sort_by_key(|&node| {
        let is_join = node.index() >= instance_count;
        (
            component[node],
            cuts_state_edge[node],
            is_join,
            configured_position[node],
        )
    });
    candidates
}

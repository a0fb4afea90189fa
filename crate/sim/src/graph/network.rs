//! A graph over instances and joins, walked in dependency order.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::lists::{First, Lists, positions, topological};
use crate::{NodeId, Use};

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

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hop {
    pub node: NodeId,
    pub reason: u32,
}

/// None, one or several distinct values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Few {
    #[default]
    None,
    One(u32),
    Several,
}

impl Few {
    pub fn of(value: Option<u32>) -> Self {
        value.map_or(Self::None, Self::One)
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            _ if self == other => self,
            _ => Self::Several,
        }
    }

    pub fn may_hold(self, value: u32) -> bool {
        self == Self::Several || self == Self::One(value)
    }
}

/// Which instance uses which, without cycles.
#[derive(Debug)]
pub(super) struct Network {
    order: Vec<NodeId>,
    position: Vec<u32>,
    dependents: Lists<Hop>,
    dependencies: Lists<Hop>,
}

impl Network {
    pub fn new(instances: usize, uses: impl Iterator<Item = Use> + Clone) -> Self {
        let highest = uses
            .clone()
            .map(|edge| edge.dependency.max(edge.dependent) as usize + 1)
            .max();
        let count = highest.unwrap_or(0).max(instances);
        let mut order = topological(count, uses.clone().map(ends), First::Breadth);
        if order.len() < count {
            order = order_despite_cycles(instances, count, &uses.clone().collect::<Vec<_>>());
        }
        let position = positions(count, &order);
        let kept = uses
            .filter(|edge| position[edge.dependency as usize] < position[edge.dependent as usize]);
        let hop = |from, node, reason| (from, Hop { node, reason });
        let dependents = Lists::new(
            count,
            kept.clone()
                .map(|edge| hop(edge.dependency, edge.dependent, edge.reason)),
        );
        let dependencies = Lists::new(
            count,
            kept.map(|edge| hop(edge.dependent, edge.dependency, edge.reason)),
        );
        Self {
            order,
            position,
            dependents,
            dependencies,
        }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// A dependency has a lower position than its dependents.
    pub fn position(&self, node: NodeId) -> u32 {
        self.position[node as usize]
    }

    pub fn walk(&self, flow: Flow) -> impl Iterator<Item = NodeId> {
        let count = self.len();
        (0..count).map(move |at| {
            self.order[if flow == Flow::ToDependents {
                at
            } else {
                count - 1 - at
            }]
        })
    }

    pub fn next(&self, flow: Flow, node: NodeId) -> &[Hop] {
        match flow {
            Flow::ToDependents => &self.dependents[node],
            Flow::ToDependencies => &self.dependencies[node],
        }
    }

    /// What reaches each node, when each sends on what `send` makes of what reached it.
    pub fn spread<T: Copy + Default>(
        &self,
        flow: Flow,
        merge: fn(T, T) -> T,
        send: impl Fn(NodeId, T) -> T,
    ) -> Vec<T> {
        let mut reached = vec![T::default(); self.len()];
        for node in self.walk(flow) {
            let sent = send(node, reached[node as usize]);
            for hop in self.next(flow, node) {
                reached[hop.node as usize] = merge(reached[hop.node as usize], sent);
            }
        }
        reached
    }

    /// Whether each node lies beyond one that is marked.
    pub fn beyond(&self, flow: Flow, marked: &dyn Fn(NodeId) -> bool) -> Vec<bool> {
        self.spread(flow, |a, b| a || b, |node, reached| reached || marked(node))
    }
}

fn ends(edge: Use) -> (NodeId, NodeId) {
    (edge.dependency, edge.dependent)
}

/// A dependency that the configuration reverses forms a cycle with the one in state. The old
/// objects were built in the order of the state, so each cycle is cut at a configured edge.
fn order_despite_cycles(instances: usize, count: usize, uses: &[Use]) -> Vec<NodeId> {
    let graph = DiGraph::<(), ()>::from_edges(uses.iter().copied().map(ends));
    let mut component = vec![0; count];
    for (index, nodes) in kosaraju_scc(&graph).iter().rev().enumerate() {
        nodes
            .iter()
            .for_each(|node| component[node.index()] = index);
    }
    let mut held_by_state = vec![false; count];
    let mut pending = vec![0u32; count];
    for edge in uses {
        let (dependency, dependent) = (edge.dependency as usize, edge.dependent as usize);
        held_by_state[dependent] |=
            edge.state_only && component[dependency] == component[dependent];
        pending[dependent] += 1;
    }
    let configured = uses
        .iter()
        .copied()
        .filter(|edge| !edge.state_only)
        .map(ends);
    let configured = positions(count, &topological(count, configured, First::Breadth));
    let mut cuts: Vec<usize> = (0..count).collect();
    cuts.sort_by_key(|&node| {
        (
            component[node],
            held_by_state[node],
            node >= instances,
            configured[node],
        )
    });

    let dependents = Lists::new(count, uses.iter().copied().map(ends));
    let mut placed = vec![false; count];
    let mut order = Vec::with_capacity(count);
    for cut in cuts {
        let mut free = vec![cut as NodeId];
        while let Some(node) = free.pop() {
            if std::mem::replace(&mut placed[node as usize], true) {
                continue;
            }
            order.push(node);
            for &dependent in &dependents[node] {
                pending[dependent as usize] -= 1;
                if pending[dependent as usize] == 0 {
                    free.push(dependent);
                }
            }
        }
    }
    order
}

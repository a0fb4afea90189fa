//! Tables that answer a question about one operation without reading the whole trace.

use super::fullness::{self, Span};
use crate::lists::Lists;
use crate::{EventKind, Graph, Node, NodeId, Reason, Simulation, StepId, Trace};

/// What a node waited for longest, looking through joins.
#[derive(Clone, Copy, Debug)]
pub(super) struct Origin {
    pub node: NodeId,
    pub reason: Reason,
}

#[derive(Debug)]
pub(super) struct Index {
    /// For each operation, its start, attempts and end, as positions in the trace's events.
    pub events: Lists<u32>,
    /// For each limit, when it was full.
    pub full: Lists<Span>,
    pub origins: Vec<Option<Origin>>,
    /// For each step, the step whose closing let it open.
    pub opened_after: Vec<Option<StepId>>,
}

impl Index {
    pub fn new(simulation: &Simulation, trace: &Trace) -> Self {
        use EventKind::{Accepted, Conflicted, Ended, Rejected, Started, Throttled};
        let of_operations =
            (0..)
                .zip(&trace.events)
                .filter_map(|(position, event)| match event.kind {
                    Started(id) | Throttled(id) | Conflicted(id) | Rejected(id) | Accepted(id)
                    | Ended(id) => Some((id, position)),
                    _ => None,
                });
        Self {
            events: Lists::new(trace.ended.len(), of_operations),
            full: fullness::spans(simulation, trace),
            origins: origins(simulation.graph(), trace),
            opened_after: opened_after(simulation.graph(), trace),
        }
    }
}

fn origins(graph: &Graph, trace: &Trace) -> Vec<Option<Origin>> {
    let link_of =
        |node: NodeId| trace.released_by[node as usize].map(|link| graph.links()[link as usize]);
    let is_passage = |node: NodeId| {
        matches!(
            graph.nodes()[node as usize],
            Node::Join | Node::IfSurge(_) | Node::IfUnavailable(_)
        )
    };
    let mut origins: Vec<Option<Origin>> = vec![None; graph.nodes().len()];
    let mut known = vec![false; origins.len()];
    let mut trail = Vec::new();
    for first in 0..origins.len() as NodeId {
        let mut next = Some(first);
        while let Some(node) =
            next.filter(|&node| !std::mem::replace(&mut known[node as usize], true))
        {
            trail.extend(link_of(node));
            next = link_of(node)
                .map(|link| link.earlier)
                .filter(|&earlier| is_passage(earlier));
        }
        while let Some(link) = trail.pop() {
            let direct = Origin {
                node: link.earlier,
                reason: link.reason,
            };
            origins[link.later as usize] = match origins[link.earlier as usize] {
                _ if !is_passage(link.earlier) => Some(direct),
                Some(origin) if link.reason != Reason::Join => Some(Origin {
                    reason: link.reason,
                    ..origin
                }),
                origin => origin,
            };
        }
    }
    origins
}

fn opened_after(graph: &Graph, trace: &Trace) -> Vec<Option<StepId>> {
    let mut last_closed = vec![None; graph.variant().rollouts.len()];
    let mut after = vec![None; graph.steps().len()];
    for event in &trace.events {
        match event.kind {
            EventKind::Closed(step) => last_closed[graph.steps.rollout(step) as usize] = Some(step),
            EventKind::Opened(step) => {
                after[step as usize] = last_closed[graph.steps.rollout(step) as usize]
            }
            _ => {}
        }
    }
    after
}

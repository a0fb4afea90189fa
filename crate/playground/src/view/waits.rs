//! Which operation waited for which, in one run.

use std::ops::Range;

use planground_planner::{self as planner};
use planground_report::edges::{Reasoned, reduce, through_joins};
use planground_scenario::Ran;
use planground_scenario::planned_reason;
use planground_sim::{EventKind, Node, NodeId, OperationId, Place, Reason};

use super::picture::edge_kind;
use crate::wire::{Edge, EdgeKind};

/// A plan with more operations is not offered unfolded.
const MAX_UNFOLDED: u32 = 400;

/// All that these operations wait for directly, with the steps of rollouts as they followed each
/// other in this run.
pub fn waits(ran: &Ran, operations: Range<OperationId>) -> Vec<Reasoned<Reason>> {
    let (graph, trace) = (ran.run.simulation().graph(), ran.run.trace());
    let place_of = |operation| trace.steps[graph.step_of(operation)? as usize].place;
    let held = |node: NodeId| match graph.nodes()[node as usize] {
        Node::IfSurge(operation) => place_of(operation) == Some(Place::Surge),
        Node::IfUnavailable(operation) => place_of(operation) != Some(Place::Surge),
        _ => true,
    };
    let is_telling = |reason: &Reason| match planned_reason(&ran.prepared.planned.plan, *reason) {
        Some(planned) => planned.kind != planner::EdgeKind::Join,
        None => !matches!(reason, Reason::Rollout | Reason::Join),
    };
    let links = graph
        .links()
        .iter()
        .filter(|link| held(link.earlier) && held(link.later));
    let links = links.map(|link| Reasoned {
        from: link.earlier,
        to: link.later,
        reason: Some(link.reason).filter(is_telling),
    });
    through_joins(
        trace.outcome.len() as u32,
        operations,
        links.chain(handovers(ran)),
        Reason::Rollout,
    )
}

/// From the closing of a step to the opening of the one that took its place.
fn handovers(ran: &Ran) -> Vec<Reasoned<Option<Reason>>> {
    let graph = ran.run.simulation().graph();
    let (mut opens, mut closes) = (vec![0; graph.steps().len()], vec![0; graph.steps().len()]);
    for (id, node) in (0..).zip(graph.nodes()) {
        match *node {
            Node::Open(step) => opens[step as usize] = id,
            Node::Close(step) => closes[step as usize] = id,
            _ => {}
        }
    }
    let rollout = |step: u32| graph.steps()[step as usize].rollout as usize;
    let mut last_closed = vec![None; ran.prepared.rollouts.len()];
    let handover = |event: &planground_sim::Event| match event.kind {
        EventKind::Closed(step) => {
            last_closed[rollout(step)] = Some((step, event.at));
            None
        }
        EventKind::Opened(step) => {
            let (closed, _) = last_closed[rollout(step)].filter(|(_, at)| *at == event.at)?;
            Some(Reasoned {
                from: closes[closed as usize],
                to: opens[step as usize],
                reason: Some(Reason::Rollout),
            })
        }
        _ => None,
    };
    ran.run.trace().events.iter().filter_map(handover).collect()
}

pub fn operation_edges(ran: &Ran) -> Option<Vec<Edge>> {
    let count =
        Some(ran.run.trace().outcome.len() as u32).filter(|count| *count <= MAX_UNFOLDED)?;
    let kind = |reason: Reason| match reason {
        Reason::Terraform(_) | Reason::Uses(_) | Reason::Join => {
            planned_reason(&ran.prepared.planned.plan, reason)
                .map_or(EdgeKind::Reference, |planned| edge_kind(planned.kind))
        }
        Reason::DestroyOrder(_) | Reason::DestroyFirst(_) => EdgeKind::DestroyOrder,
        Reason::MovedOver(_) | Reason::CreateFirst => EdgeKind::CreateBeforeDestroy,
        Reason::Replacement => EdgeKind::Replacement,
        Reason::Health | Reason::Rollout | Reason::SharedDependency => EdgeKind::Rollout,
        Reason::Refresh => EdgeKind::State,
    };
    let edges = reduce(count, &waits(ran, 0..count));
    Some(
        edges
            .iter()
            .map(|edge| Edge {
                from: edge.from,
                to: edge.to,
                kind: kind(edge.reason),
            })
            .collect(),
    )
}

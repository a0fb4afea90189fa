//! Which operation waited for which, in one run.

use std::ops::Range;

use planground_planner as planner;
use planground_report::edges::{Reasoned, reduce, through_joins};
use planground_scenario::{Ran, planned_reason};
use planground_sim::{EventKind, Node, NodeId, OperationId, Place, Reason, StepId};

use super::picture::edge_kind;
use crate::wire::{Edge, EdgeKind};

/// The most operations for which the page offers the graph of operations.
const MAX_DRAWN_OPERATIONS: u32 = 400;

/// The edges of the graph of operations, unless it is too large to draw.
pub fn operation_edges(ran: &Ran) -> Option<Vec<Edge>> {
    let count = ran.run.trace().outcome.len() as u32;
    if count > MAX_DRAWN_OPERATIONS {
        return None;
    }

    let draw = |edge: &Reasoned<Reason>| Edge {
        from: edge.from,
        to: edge.to,
        kind: kind_of(ran, edge.reason),
    };
    let edges = reduce(count, &direct_waits(ran, 0..count));
    Some(edges.iter().map(draw).collect())
}

fn kind_of(ran: &Ran, reason: Reason) -> EdgeKind {
    match reason {
        Reason::Terraform(_) | Reason::Uses(_) | Reason::Join => {
            let planned = planned_reason(&ran.prepared.planned.plan, reason);
            planned.map_or(EdgeKind::Reference, |planned| edge_kind(planned.kind))
        }
        Reason::DestroyOrder(_) | Reason::DestroyFirst(_) => EdgeKind::DestroyOrder,
        Reason::MovedOver(_) | Reason::CreateFirst => EdgeKind::CreateBeforeDestroy,
        Reason::Replacement => EdgeKind::Replacement,
        Reason::Health | Reason::Rollout | Reason::SharedDependency => EdgeKind::Rollout,
        Reason::Refresh => EdgeKind::State,
    }
}

/// The operations that these ones wait for directly. The members of a rollout wait for each other
/// as they happened to follow each other in this run.
pub fn direct_waits(ran: &Ran, operations: Range<OperationId>) -> Vec<Reasoned<Reason>> {
    let graph = ran.run.simulation().graph();
    let trace = ran.run.trace();

    // The graph has the edges for both ways of replacing a member, and the run took only one.
    let created_first = |operation| {
        let step = graph.step_of(operation);
        step.is_some_and(|step| trace.steps[step as usize].place == Some(Place::Surge))
    };
    let was_in_effect = |node: NodeId| match graph.nodes()[node as usize] {
        Node::IfSurge(operation) => created_first(operation),
        Node::IfUnavailable(operation) => !created_first(operation),
        _ => true,
    };

    // A path through join nodes takes its reason from an edge that has one worth telling.
    let is_worth_telling =
        |reason: &Reason| match planned_reason(&ran.prepared.planned.plan, *reason) {
            Some(planned) => planned.kind != planner::EdgeKind::Join,
            None => !matches!(reason, Reason::Rollout | Reason::Join),
        };

    let edges = (graph.links().iter())
        .filter(|link| was_in_effect(link.earlier) && was_in_effect(link.later))
        .map(|link| Reasoned {
            from: link.earlier,
            to: link.later,
            reason: Some(link.reason).filter(is_worth_telling),
        })
        .chain(handovers(ran));
    let operation_count = trace.outcome.len() as u32;
    through_joins(operation_count, operations, edges, Reason::Rollout)
}

/// An edge from the end of each step of a rollout to the start of the step that it made room for.
fn handovers(ran: &Ran) -> Vec<Reasoned<Option<Reason>>> {
    let graph = ran.run.simulation().graph();
    let rollout_of = |step: StepId| graph.steps()[step as usize].rollout as usize;

    let mut start_nodes = vec![0; graph.steps().len()];
    let mut end_nodes = vec![0; graph.steps().len()];
    for (id, node) in (0..).zip(graph.nodes()) {
        match *node {
            Node::Open(step) => start_nodes[step as usize] = id,
            Node::Close(step) => end_nodes[step as usize] = id,
            _ => {}
        }
    }

    let mut edges = Vec::new();
    let mut last_finished = vec![None; ran.prepared.rollouts.len()];
    for event in &ran.run.trace().events {
        if let EventKind::Closed(step) = event.kind {
            last_finished[rollout_of(step)] = Some((step, event.at));
        } else if let EventKind::Opened(step) = event.kind
            && let Some((finished, finished_at)) = last_finished[rollout_of(step)]
            && finished_at == event.at
        {
            edges.push(Reasoned {
                from: end_nodes[finished as usize],
                to: start_nodes[step as usize],
                reason: Some(Reason::Rollout),
            });
        }
    }
    edges
}

//! Which operation waited for which, in one run.

use std::ops::Range;

use planground_planner as planner;
use planground_report::edges::{Reasoned, reduce, through_joins};
use planground_scenario::{Ran, planned_reason};
use planground_sim::{EventKind, OperationId, Reason, StepId};

use super::picture::edge_kind;
use crate::wire::{Edge, EdgeKind};

/// The most operations for which the page offers the graph of operations.
const MAX_DRAWN_OPERATIONS: u32 = 400;

/// The edges of the graph of operations, unless it is too large to draw.
pub fn operation_edges(ran: &Ran) -> Option<Vec<Edge>> {
    let count = ran.run.trace().result.len() as u32;
    if count > MAX_DRAWN_OPERATIONS {
        return None;
    }

    let draw = |edge: &Reasoned<Reason>| Edge {
        from: edge.from,
        to: edge.to,
        kind: kind_of(ran, edge.reason),
    };
    let edges = reduce(count, &edges_into(ran, 0..count));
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

/// An operation that another one waits for directly.
pub struct Wait {
    pub from: OperationId,
    pub reason: Reason,
}

/// The operations that this one waits for directly. The members of a rollout wait for each other as
/// they happened to follow each other in this run.
pub fn direct_waits(ran: &Ran, operation: OperationId) -> Vec<Wait> {
    let as_wait = |edge: &Reasoned<Reason>| Wait {
        from: OperationId::from_raw(edge.from),
        reason: edge.reason,
    };
    let edges = edges_into(ran, operation.raw()..operation.raw() + 1);
    edges.iter().map(as_wait).collect()
}

fn edges_into(ran: &Ran, operations: Range<u32>) -> Vec<Reasoned<Reason>> {
    // A path through join nodes takes its reason from an edge that has one worth telling.
    let is_worth_telling =
        |reason: &Reason| match planned_reason(&ran.prepared.planned.plan, *reason) {
            Some(planned) => planned.kind != planner::EdgeKind::Join,
            None => !matches!(reason, Reason::Rollout | Reason::Join),
        };

    let edges = ran
        .run
        .links_in_effect()
        .map(|link| Reasoned {
            from: link.earlier.raw(),
            to: link.later.raw(),
            reason: Some(link.reason).filter(is_worth_telling),
        })
        .chain(handovers(ran));
    let operation_count = ran.run.trace().result.len() as u32;
    through_joins(operation_count, operations, edges, Reason::Rollout)
}

/// An edge from the end of each step of a rollout to the start of the step that it made room for.
fn handovers(ran: &Ran) -> Vec<Reasoned<Option<Reason>>> {
    let graph = ran.run.simulation().graph();
    let rollout_of = |step: StepId| graph.steps()[step].rollout.index();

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
                from: graph.close_node(finished).raw(),
                to: graph.open_node(step).raw(),
                reason: Some(Reason::Rollout),
            });
        }
    }
    edges
}

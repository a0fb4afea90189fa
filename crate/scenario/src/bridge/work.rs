//! Translates a plan's instances, operations and dependencies into the simulator's [`Work`].

use index_vec::Idx;
use planground_lang::hash::fnv;
use planground_planner::{
    self as planner, Change, EdgeKind, FailurePoint, Mode, OperationKind, Plan,
};
use planground_sim::{
    Action, Before, Condition, Edge, Instance, InstanceId, Operation, OperationId, ReasonId,
    ResourceId, Use, UseNodeId, Work,
};

/// How much of the plan a variant needs. Finding which instance uses which is the expensive part.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// Just Terraform's order of operations.
    OrderOnly,
    /// Also which instance uses which, for rollouts and for dependencies between instances.
    Uses,
    /// Also the reads that refresh the existing objects.
    UsesAndRefresh,
}

impl Extent {
    pub const COUNT: usize = 3;
}

pub(super) fn work_of(plan: &Plan, extent: Extent) -> Work {
    let mut work = Work {
        instances: plan.changes.iter().map(instance).collect(),
        operations: plan.operations.iter().map(operation).collect(),
        order: order_edges(&plan.graph),
        uses: match extent {
            Extent::OrderOnly => Vec::new(),
            Extent::Uses | Extent::UsesAndRefresh => use_edges(plan.uses()),
        },
        refresh_order: Vec::new(),
    };

    // All values are known before the clock starts, so it is known which conditions will fail.
    for failure in &plan.outcome().failures {
        let id = OperationId::from_raw(failure.operation.raw());
        work.operations[id].failing = Some(match failure.point {
            FailurePoint::Before => Condition::Precondition,
            FailurePoint::After => Condition::Postcondition,
            FailurePoint::Blocked => Condition::Blocked,
        });
    }

    if extent == Extent::UsesAndRefresh {
        work.add_refresh(order_edges(&plan.refresh_graph()));
    }
    work
}

fn instance(change: &Change) -> Instance {
    let before = if change.before.is_none() || change.address.resource.mode != Mode::Managed {
        Before::Absent
    } else if change.deposed.is_some() {
        Before::Deposed
    } else if change.tainted {
        Before::Tainted
    } else {
        Before::Healthy
    };

    // Random times are derived from this hash. It depends only on the address, so an operation
    // takes the same time in every variant.
    let deposed_key = change.deposed.as_deref().unwrap_or_default();
    let hash = fnv(format_args!("{}{deposed_key}", change.address));

    Instance {
        hash,
        resource: ResourceId::from_raw(change.resource.raw()),
        before,
        create_before_destroy: change.create_before_destroy || change.deposed.is_some(),
    }
}

fn operation(operation: &planner::Operation) -> Operation {
    let action = match operation.kind {
        OperationKind::Create => Action::Create,
        OperationKind::Update => Action::Update,
        OperationKind::Delete => Action::Delete,
        OperationKind::Read => Action::Read,
    };
    Operation::new(InstanceId::from_raw(operation.change.raw()), action)
}

fn order_edges<Node: Idx>(graph: &planner::Graph) -> Vec<Edge<Node>> {
    let edges = graph.raw_edges().iter().enumerate();
    edges
        .map(|(position, edge)| Edge {
            earlier: Node::from_usize(edge.source().index()),
            later: Node::from_usize(edge.target().index()),
            reason: reason(position, edge.weight.kind),
        })
        .collect()
}

fn use_edges(graph: &planner::Graph) -> Vec<Use> {
    let edges = graph.raw_edges().iter().enumerate();
    edges
        .map(|(position, edge)| Use {
            dependency: UseNodeId::new(edge.source().index()),
            dependent: UseNodeId::new(edge.target().index()),
            reason: reason(position, edge.weight.kind),
            state_only: edge.weight.kind == EdgeKind::Stored,
        })
        .collect()
}

/// The number that [`super::planned_reason`] later turns back into the planner's reason.
fn reason(position: usize, kind: EdgeKind) -> Option<ReasonId> {
    match kind {
        EdgeKind::Join => None,
        _ => Some(ReasonId::new(position)),
    }
}

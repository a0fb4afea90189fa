//! Orders the refreshes of a run, and makes everything else wait until they are done.

use super::builder::{Builder, Rule};
use super::changes::Changes;
use super::steps::Steps;
use super::uses::{Flow, UseGraph};
use crate::{Action, ApplyNode, NodeId, Operation, Reason, Use, UseNodeId, Work};

/// The refreshes follow `instance_uses` if that is given, and otherwise Terraform's order.
pub(super) fn link_refreshes(
    builder: &mut Builder,
    work: &Work,
    instance_uses: Option<&UseGraph>,
    steps: &Steps,
) {
    let is_refresh = |operation: &Operation| operation.action == Action::Refresh;
    if !work.operations.iter().any(is_refresh) {
        return;
    }

    let uses = match instance_uses {
        Some(uses) => uses,
        None => &terraforms_order(work),
    };
    let changes = Changes::new(work);
    let refresh = &|node: UseNodeId| changes.of(node).refresh.map(NodeId::from);
    builder.connect(Rule {
        uses,
        flow: Flow::ToDependents,
        earlier: refresh,
        later: refresh,
        reason: |_| Reason::Refresh,
    });

    // An operation in a step needs no link of its own, because the rollout's first step waits.
    let all_refreshed = builder.add(ApplyNode::Join);
    for (id, operation) in work.operations.iter_enumerated() {
        if is_refresh(operation) {
            builder.link(id, all_refreshed, Reason::Join);
        } else if steps.of(operation.instance).is_none() {
            builder.link(all_refreshed, id, Reason::Refresh);
        }
    }
    for schedule in &steps.schedules {
        if let Some(first) = schedule.steps.iter().next() {
            builder.link(all_refreshed, steps.open_node(first), Reason::Refresh);
        }
    }
}

fn terraforms_order(work: &Work) -> UseGraph {
    let uses = work.refresh_order.iter().map(|edge| Use {
        dependency: edge.earlier,
        dependent: edge.later,
        reason: edge.reason,
        state_only: false,
    });
    UseGraph::new(work.instances.len(), uses)
}
